"""Merge all parts into one graph's nodes and edges, whatever order they were loaded in."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from pyarrow import parquet as arrow_parquet

from ..graph.java import machine_memory
from ..workspace.manifest import Build, Part
from ..workspace.progress import progress
from ..workspace.tables import GRAPH_TABLES, attach_parts, database, literal, parquet
from .concepts import settle_concepts
from .merge_notes import merge_notes
from .statements import named_sql, number_from
from .verdicts import strike_claims

# Lists cannot spill to disk while they are gathered, so edges are made a shard at a time.
CLAIMS_PER_SHARD = 4_000_000
MEMORY_LIMIT = 3 << 30
_BUILD_TABLES = ("aliases", "predicate_rows", "concept_totals")


@dataclass(frozen=True)
class Merged:
    build: Build
    nodes: Path
    edges: list[Path]
    notes: list[str]


def merge(sources: Path, parts: Sequence[Part], folder: Path) -> Merged | None:
    """Write the build's tables into `folder`, and the importer's files into its `import`.

    Returns None if the parts name no concept.
    """
    work = folder / "import"
    work.mkdir(parents=True)
    with database(work) as db:
        db.execute(f"SET memory_limit = '{min(MEMORY_LIMIT, machine_memory() // 2)}B'")
        db.execute("SET preserve_insertion_order = false")
        attach_parts(db, sources, parts, GRAPH_TABLES)
        with progress("Merging concepts"):
            concepts = settle_concepts(db)
        if not concepts:
            return None
        verdict_notes = strike_claims(db, parts, folder)
        shards = _stage_claims(db, work / "staged")
        edges, degree = _write_edges(db, shards, concepts, work)
        with progress("Counting papers"):
            db.register("degrees", pa.table({"node": np.arange(concepts), "degree": degree}))
            nodes = _write(db, named_sql("nodes"), work / "nodes.parquet")
            queries = ("FROM aliases ORDER BY alias", *map(named_sql, _BUILD_TABLES[1:]))
            for name, query in zip(_BUILD_TABLES, queries, strict=True):
                _write(db, query, folder / f"{name}.parquet")
            papers = number_from(db, "SELECT count(DISTINCT pmid) FROM staged")
        notes = merge_notes(db) + verdict_notes
    shutil.rmtree(work / "staged")
    fingerprint = _fingerprint([nodes, *edges, *sorted(folder.glob("*.parquet"))])
    build = Build(folder.name, fingerprint, concepts, int(degree.sum()) // 2, papers)
    return Merged(build, nodes, edges, notes)


def _stage_claims(db: DuckDBPyConnection, folder: Path) -> list[list[Path]]:
    """Write the claims in shards, create the view `staged`, and return each shard's files."""
    count = number_from(db, "SELECT count(*) FROM claims") // CLAIMS_PER_SHARD + 1
    query = named_sql("stage_claims").replace("$shards", str(count))
    with progress("Dating claims"):
        db.execute(f"COPY ({query}) TO {literal(folder)} (FORMAT parquet, PARTITION_BY shard)")
    shards = [sorted(folder.glob(f"shard={number}/*")) for number in range(count)]
    files = [file for shard in shards for file in shard]
    folder.mkdir(exist_ok=True)
    db.execute(f"CREATE VIEW staged AS {_union(files) if files else query}")
    return [shard for shard in shards if shard]


def _write_edges(
    db: DuckDBPyConnection, shards: list[list[Path]], concepts: int, folder: Path
) -> tuple[list[Path], np.ndarray]:
    """Write a file of edges for each shard, and count each concept's edges."""
    files, degree = [], np.zeros(concepts, np.int64)
    with progress("Merging claims into edges", len(shards)) as advance:
        for number, shard in enumerate(shards):
            db.execute(f"CREATE OR REPLACE VIEW shard AS {_union(shard)}")
            files.append(_write(db, named_sql("edges"), folder / f"edges-{number}.parquet"))
            with files[-1].open("rb") as file:
                for ends in arrow_parquet.read_table(file, columns=[":START_ID", ":END_ID"]):
                    degree += np.bincount(ends.to_numpy(), minlength=concepts)
            advance(1)
    return files, degree


def _write(db: DuckDBPyConnection, query: str, file: Path) -> Path:
    """Write through Arrow, whose bytes depend on the rows alone and whose lists are nullable.

    The importer drops the empty lists of a column that DuckDB has marked as required.
    """
    rows = db.sql(query).to_arrow_table().combine_chunks()
    arrow_parquet.write_table(rows, file, row_group_size=100_000)
    return file


def _fingerprint(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as handle:
            digest.update(hashlib.file_digest(handle, "sha256").digest())
    return digest.hexdigest()


def _union(files: list[Path]) -> str:
    return " UNION ALL ".join(f"FROM {parquet(file)}" for file in files)
