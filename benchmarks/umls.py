"""Write a UMLS of full size with random content, and time its load beside DuckDB's reading of it.

    python benchmarks/umls.py FOLDER [MILLIONS_OF_MRREL_ROWS]

FOLDER must be new, with 15 GB free.
"""

import sys
import time
from pathlib import Path

import duckdb
import sempath
from load import row, run
from sempath.loader.inputs import find_inputs
from sempath.loader.sources import read_sources

# Low CUIs are hubs. Each fact has its mirror row, as in NLM's file.
MRREL = """
WITH facts AS (
    SELECT n, cui(pow(hash(n, 1) % 1000003 / 1000003, 3) * $concepts) AS a,
        cui(hash(n, 2) % $concepts) AS b, hash(n, 3) % 300 AS relation,
        'VOCABULARY_' || hash(n, 4) % 5 + relation % 20 AS sab
    FROM range($rows // 2) AS numbers(n)
)
SELECT if(back, a, b), 'A' || n, 'SCUI', if(relation < 60, if(back, 'PAR', 'CHD'), 'RO'),
    if(back, b, a), 'A' || n + 1, 'SCUI',
    if(relation < 30, NULL, format(if(back, 'has_part_{}', 'part_{}_of'), relation)),
    'R' || 2 * n + back::INT, NULL, sab, sab, NULL, NULL, 'N', NULL, NULL
FROM facts, (VALUES (false), (true)) AS sides(back)"""
MRCONSO = """
SELECT cui(n // 4), if(n % 4 = 3, 'SPA', 'ENG'), if(n % 4 = 0, 'P', 'S'), 'L' || n, 'PF', 'S' || n,
    'Y', 'A' || n, NULL, NULL, NULL, if(n % 40 = 0, 'MSH', 'NCI'), if(n % 40 = 0, 'MH', 'SY'),
    'D' || n, md5(n::TEXT)[:9] || ' of ' || md5(n::TEXT)[10:], 0, 'N', NULL, NULL
FROM range(4 * $concepts) AS numbers(n)"""
MRSTY = """
SELECT cui(n), ['T047', 'T121', 'T028', 'T061'][n % 4 + 1], 'A1', 'A type', 'AT' || n, NULL, NULL
FROM range($concepts) AS numbers(n)"""
PLAIN = """
SELECT count(*) FROM (
    SELECT DISTINCT #1, #4, #5, #8, #11
    FROM read_csv($1, sep = '|', header = false, quote = '', all_varchar = true))"""


def main(folder: Path, rows: int) -> None:
    files = folder / "META"
    files.mkdir(parents=True)
    duckdb.execute("SET enable_progress_bar = false")
    duckdb.execute("CREATE MACRO cui(n) AS format('C{:07d}', floor(n)::INT)")
    for table, query in (("MRREL", MRREL), ("MRCONSO", MRCONSO), ("MRSTY", MRSTY)):
        sized = query.replace("$rows", str(rows)).replace("$concepts", str(rows // 12))
        duckdb.sql(sized).to_csv(str(files / f"{table}.RRF"), sep="|", header=False)

    print("| Job | Seconds | GB | Plain way, s | sempath ÷ plain |\n|---|---|---|---|---|")
    start = time.perf_counter()
    duckdb.execute(PLAIN, [str(files / "MRREL.RRF")])
    plain = time.perf_counter() - start
    duckdb.close()
    row("Read MRREL", *run(sys.executable, __file__, folder, "--read"), "DuckDB", plain)
    workspace = sempath.open(folder / "workspace")
    program = Path(sys.executable).with_name("sempath")
    row("Load all three", *run(program, "--workspace", workspace.folder, "load", files))
    print(sempath.status(workspace).build)
    sempath.db.stop(workspace)


def read_only(folder: Path) -> None:
    workspace = sempath.open(folder / "read")
    inputs, _ = find_inputs([folder / "META/MRREL.RRF"], None, workspace.folder)
    read_sources(workspace, (), inputs, None, False)


if __name__ == "__main__":
    if "--read" in sys.argv:
        read_only(Path(sys.argv[1]))
    else:
        main(Path(sys.argv[1]), int(float([*sys.argv, 40][2]) * 1e6))
