"""Merge all parts into one graph's nodes and edges, whatever order they were loaded in."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from ..graph.java import machine_memory
from ..graph.snapshot_columns import keep_concepts
from ..workspace.folder import COLUMNS_FOLDER
from ..workspace.manifest import Build, Part
from ..workspace.progress import progress
from ..workspace.tables import GRAPH_TABLES, attach_parts, database
from .concepts import node_batches, settle_concepts
from .edges import write_edges
from .import_files import write_import_file
from .merge_notes import merge_notes
from .shards import Dealer
from .statements import named_sql
from .threads import in_parallel
from .verdicts import strike_claims

MEMORY_LIMIT = 1536 << 20  # for DuckDB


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
        dealer = Dealer(db, sources, parts, work)
        dealer.deal()
        edges = write_edges(db, dealer, work)
        with progress("Naming concepts"):
            totals = {"degree": edges.degrees, "papers": edges.concept_papers}
            db.register("degrees", pa.table({"node": np.arange(concepts), **totals}))
            nodes = work / "nodes.parquet"
            write_import_file(node_batches(db), nodes)
            with nodes.open("rb") as written:
                keep_concepts(parquet.ParquetFile(written), folder / COLUMNS_FOLDER)
            _write(dealer.predicate_rows(), folder / "predicate_rows.parquet")
            queries = {"aliases": "FROM aliases ORDER BY alias"}
            queries["concept_totals"] = named_sql("concept_totals")
            for name, query in queries.items():
                _write(db.sql(query).to_arrow_table(), folder / f"{name}.parquet")
        notes = merge_notes(db) + verdict_notes
    fingerprint = _fingerprint([nodes, *edges.files, *sorted(folder.glob("*.parquet"))])
    build = Build(folder.name, fingerprint, concepts, int(edges.degrees.sum()) // 2, edges.papers)
    return Merged(build, nodes, edges.files, notes)


def _write(rows: pa.Table, file: Path) -> None:
    """Write through Arrow, whose bytes depend on the rows alone."""
    parquet.write_table(rows.combine_chunks(), file, row_group_size=100_000)


def _fingerprint(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(in_parallel(_digest, files))).hexdigest()


def _digest(file: Path) -> bytes:
    with file.open("rb") as handle:
        return hashlib.file_digest(handle, "sha256").digest()
