# sempath beside the official Neo4j image with GDS. See docs/remote.md.
name: sempath

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  neo4j:
    <<: *confined
    image: neo4j:5.26.30-community
    user: "7474:7474" # the image's own user, neo4j
    environment:
      NEO4J_AUTH: neo4j/${SEMPATH_NEO4J_PASSWORD:?choose a password of 8 or more letters and digits}
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_server_memory_heap_max__size: ${SEMPATH_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${SEMPATH_PAGE_CACHE:-2g}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474 # Browser
      - 127.0.0.1:7687:7687 # Bolt
    volumes:
      - neo4j-data:/data
      - neo4j-logs:/logs
    healthcheck:
      # Asks for no login, so that no password stands in a command line.
      test: [CMD, wget, --quiet, --no-proxy, --output-document=/dev/null, "http://127.0.0.1:7474/"]
      interval: 10s
      timeout: 5s
      retries: 6
      start_period: 5m # GDS is downloaded first
    stop_grace_period: 2m

  sempath:
    <<: *confined
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # It waits for `docker compose exec`, so that commands share one local server for load and push.
    entrypoint: [sleep, infinity]
    init: true
    environment:
      SEMPATH_NEO4J_URI: bolt://neo4j:7687
      SEMPATH_NEO4J_PASSWORD: ${SEMPATH_NEO4J_PASSWORD:?choose a password of 8 or more letters and digits}
    volumes:
      - workspace:/workspace
      - cache:/cache
      - ${SEMPATH_DATA:-./data}:/data:ro
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  neo4j-data:
  neo4j-logs:
  workspace:
  cache:
