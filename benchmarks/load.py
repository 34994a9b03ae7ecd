"""Time `sempath load` on a release, beside `gzip -dc` and MariaDB, in one run.

    python benchmarks/load.py RELEASE WORKSPACE [--mariadb | --only-load]

RELEASE is a folder of SemMedDB's .csv.gz files and UMLS's .RRF files. If it has an expected.json
of counts, the graph is checked against that. WORKSPACE must be new.
"""

import json
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import psutil
import sempath
from mariadb_way import load_group_export
from sempath.loader import publish

COUNTS = """
CALL () { MATCH ()-[r]->() WHERE NOT r.curated
  RETURN count(*) AS triples, sum(r.mentions) AS good_rows,
    count(CASE WHEN startNode(r) = endNode(r) THEN 1 END) AS self_loops }
CALL () { MATCH ()-[r:MAY_TREAT]->() RETURN count(r) AS may_treat_pairs }
CALL () { MATCH (c:Concept) WITH c.degree - COUNT { (c)-[:MAY_TREAT]-() } AS degree
  WHERE degree > 0
  RETURN count(*) AS concepts_in_triples, max(degree) AS top_degree,
    toInteger(percentileCont(degree, 0.5)) AS median_degree }
RETURN *"""


def run(*command: object) -> tuple[float, float]:
    """A command's seconds, and the most gigabytes that it and its children held at once."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.2)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode())
    return time.perf_counter() - start, peak / 1e9


def unpack(file: Path) -> float:
    return run("sh", "-c", 'gzip -dcf "$1" | wc -l', "sh", file)[0]


def row(job: str, seconds: float, gigabytes: float, plain: str = "", base: float = 0) -> None:
    against = f"{plain}: {base:.3g} | {seconds / base:.2f}" if plain else " | "
    print(f"| {job} | {seconds:.3g} | {gigabytes:.1f} | {against} |", flush=True)


def check_counts(workspace: sempath.Workspace, expected: dict[str, int]) -> None:
    [found] = sempath.cypher(workspace, COUNTS)
    status = sempath.status(workspace)
    found["papers"] = status.build.papers
    found["bad_rows"] = sum(tally.rows for part in status.parts for tally in part.rejected)
    if found != expected:
        sys.exit(f"Expected {expected}, but found {found}.")


def import_seconds(files: list[Path], folder: Path) -> float:
    """The part of a load from the importer's start until the server answers."""
    begun, create_store = [], publish.create_store

    def noting_the_time(*arguments: object) -> None:
        begun.append(time.perf_counter())
        create_store(*arguments)

    workspace = sempath.open(folder)
    with patch.object(publish, "create_store", noting_the_time):
        sempath.load(workspace, files)
    seconds = time.perf_counter() - begun[0]
    sempath.db.stop(workspace)
    return seconds


def main(release: Path, workspace: sempath.Workspace) -> None:
    def load(*files: Path) -> tuple[float, float]:
        program = Path(sys.executable).with_name("sempath")
        return run(program, "--workspace", workspace.folder, "load", *files)

    sentences = list(release.glob("*_SENTENCE.*"))
    files = [file for file in release.glob("*.*") if file.suffix in (".gz", ".RRF")]
    files = sorted(set(files) - set(sentences))
    [predications] = release.glob("*_PREDICATION.*")
    print("| Job | Seconds | GB | Plain way, s | sempath ÷ plain |\n|---|---|---|---|---|")
    unpacking, loading = unpack(predications), load(*files)
    row("Load", *loading, "`gzip -dc`", unpacking)
    if (release / "expected.json").exists():
        check_counts(workspace, json.loads((release / "expected.json").read_bytes()))
    if "--only-load" in sys.argv:
        return
    row("The same files again", *load(*files))
    for file in sentences:
        row("Add sentences", *load(file), "`gzip -dc`", unpack(file))
    with tempfile.TemporaryDirectory(dir=workspace.folder.parent) as scratch:
        small = Path(scratch, "small.csv")
        small.write_text("subject,predicate,object\nfish oil,TREATS,Raynaud disease\n")
        row("Add one edge", *load(small))
        sempath.db.stop(workspace)
        if "--mariadb" in sys.argv:
            [citations] = release.glob("*_CITATIONS.*")
            seconds = load_group_export(predications, citations, Path(scratch))
            seconds += import_seconds(files, Path(scratch, "workspace"))
            row("Load", *loading, "MariaDB, then the same import", seconds)


if __name__ == "__main__":
    timed = sempath.open(sys.argv[2])
    try:
        main(Path(sys.argv[1]), timed)
    finally:
        sempath.db.stop(timed)
