#!/usr/bin/env bash
# For maintainers, after resolve_jars.sh: record the classes that the demo loads, for Java's class
# archive, and put the jars that hold most of them first in jars.txt. Run it with .venv active.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'sempath --workspace "$work/demo" db stop; rm -r "$work"' EXIT
SEMPATH_JAVA_OPTIONS="-Xshare:off -XX:DumpLoadedClassList=$work/%p.list" \
  sempath --workspace "$work/demo" demo >/dev/null

# Generated classes cannot be archived, nor those of a signed jar (Eclipse Collections).
cat "$work"/*.list | grep -vE '^[#@]|source:|\$Proxy|^org/eclipse/collections/' | cut -d' ' -f1 |
  LC_ALL=C sort -u | xz -9 >classes.txt.xz

python -P - <<'PYTHON'
import lzma
from zipfile import ZipFile
from sempath.graph.runtime import CLASS_LIST, JAR_LIST, listed_jars, runtime_folder

loaded = {f"{name}.class" for name in lzma.decompress(CLASS_LIST.read_bytes()).decode().split()}
folder = runtime_folder()
jars = sorted(listed_jars(), key=lambda jar: -len(loaded & set(ZipFile(folder / jar.file).namelist())))
JAR_LIST.write_text("".join(f"{jar.coordinates} {jar.sha256}\n" for jar in jars))
PYTHON
