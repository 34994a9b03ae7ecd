"""The usual way to a graph: load SemMedDB into MariaDB, group its rows, and export the edges.

MariaDB gets 4 GB, no flush at commit, and no index but the primary keys.
"""

import getpass
import subprocess
import sys
import time
from pathlib import Path

TABLES = """
CREATE DATABASE semmed; USE semmed;
CREATE TABLE PREDICATION (
  PREDICATION_ID INT UNSIGNED PRIMARY KEY, SENTENCE_ID INT UNSIGNED, PMID VARCHAR(20),
  PREDICATE VARCHAR(50),
  SUBJECT_CUI VARCHAR(255), SUBJECT_NAME VARCHAR(999), SUBJECT_SEMTYPE VARCHAR(50),
  SUBJECT_NOVELTY TINYINT,
  OBJECT_CUI VARCHAR(255), OBJECT_NAME VARCHAR(999), OBJECT_SEMTYPE VARCHAR(50),
  OBJECT_NOVELTY TINYINT, FACT_VALUE CHAR(20), MOD_SCALE CHAR(20), MOD_VALUE FLOAT
) CHARSET utf8mb3;
CREATE TABLE CITATIONS (
  PMID VARCHAR(20) PRIMARY KEY, ISSN VARCHAR(10), DP VARCHAR(50), EDAT VARCHAR(50), PYEAR INT
) CHARSET utf8mb3;"""
LOAD = """
USE semmed; LOAD DATA LOCAL INFILE '/dev/stdin' IGNORE INTO TABLE {} CHARACTER SET utf8mb3
FIELDS TERMINATED BY ',' ENCLOSED BY '"';"""
EDGES = """
USE semmed;
SELECT SUBJECT_CUI, PREDICATE, OBJECT_CUI, COUNT(DISTINCT PMID), COUNT(*), MIN(PYEAR),
  GROUP_CONCAT(DISTINCT PYEAR, ':', PMID ORDER BY PYEAR)
FROM PREDICATION LEFT JOIN CITATIONS USING (PMID)
GROUP BY SUBJECT_CUI, PREDICATE, OBJECT_CUI INTO OUTFILE '{}/edges.tsv';"""
NODES = """
USE semmed;
SELECT SUBJECT_CUI, SUBJECT_NAME, SUBJECT_SEMTYPE FROM PREDICATION
UNION SELECT OBJECT_CUI, OBJECT_NAME, OBJECT_SEMTYPE FROM PREDICATION
INTO OUTFILE '{}/nodes.tsv';"""
SETTINGS = [
    *("--skip-networking", "--skip-grant-tables", "--innodb-buffer-pool-size=4G"),
    *("--innodb-log-file-size=1G", "--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=0"),
    *("--sort-buffer-size=512M", "--tmp-table-size=1G", "--max-heap-table-size=1G"),
]


def load_group_export(predications: Path, citations: Path, scratch: Path) -> float:
    """Seconds from the gzipped files to the exported ones, less the server's start."""
    own = ["--no-defaults", f"--datadir={scratch}/data", f"--user={getpass.getuser()}"]
    socket = f"--socket={scratch}/socket"
    client = ["mariadb", "--no-defaults", socket, "--local-infile", "--execute"]
    subprocess.run(["mariadb-install-db", *own], check=True, capture_output=True)
    command = ["mariadbd", *own, socket, f"--tmpdir={scratch}", *SETTINGS]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while subprocess.run([*client, "SELECT 1"], capture_output=True).returncode:
                if server.poll() is not None:
                    sys.exit("MariaDB did not start.")
                time.sleep(0.2)
            start = time.perf_counter()
            subprocess.run([*client, TABLES], check=True)
            for table, file in (("PREDICATION", predications), ("CITATIONS", citations)):
                with subprocess.Popen(["gzip", "-dc", file], stdout=subprocess.PIPE) as rows:
                    subprocess.run([*client, LOAD.format(table)], stdin=rows.stdout, check=True)
            for query in (EDGES, NODES):
                subprocess.run([*client, query.format(scratch)], check=True)
            return time.perf_counter() - start
        finally:
            server.terminate()
