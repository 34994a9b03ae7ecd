#!/usr/bin/env bash
# For maintainers: rewrite jars.txt after changing a version below. Needs Maven.
set -euo pipefail
neo4j=5.26.30 gds=2.13.9 browser=5.24.0
roots=("org.neo4j:neo4j:$neo4j" "org.neo4j.client:neo4j-browser:$browser")
for name in proc proc-sysinfo opengds-extension open-model-catalog open-write-services; do
  roots+=("org.neo4j.gds:$name:$gds")
done

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
{
  echo '<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId>'
  echo '<version>1</version><dependencies>'
  for root in "${roots[@]}"; do
    IFS=: read -r group name version <<<"$root"
    echo "<dependency><groupId>$group</groupId><artifactId>$name</artifactId>"
    echo "<version>$version</version></dependency>"
  done
  echo '</dependencies></project>'
} >"$work/pom.xml"
mvn -B -q -f "$work/pom.xml" dependency:list -DincludeScope=runtime \
  -DoutputAbsoluteArtifactFilename=true -DoutputFile="$work/resolved"

# Lines read group:name:jar[:classifier]:version:scope:path.
# With hadoop-common on the class path, the importer cannot read Parquet.
grep -o '[^ ]*:/.*\.jar' "$work/resolved" | grep -v ':hadoop-common:' | LC_ALL=C sort |
  awk -F: '{ print $1 ":" $2 ":" $(NF-2) (NF == 7 ? ":" $4 : ""), $NF }' |
  while read -r coordinates path; do
    echo "$coordinates $(sha256sum <"$path" | cut -d' ' -f1)"
  done >"$(dirname "$0")/jars.txt"
