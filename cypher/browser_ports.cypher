// The settings that tell where the server offers Browser.
// kind: internal
SHOW SETTINGS 'server.http.enabled', 'server.http.advertised_address',
  'server.https.enabled', 'server.https.advertised_address'
YIELD name, value
