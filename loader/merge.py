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
from ..workspace.semantic_types import NO_GROUP, group_of, groups_among, parse_types
from ..workspace.tables import GRAPH_TABLES, Origin, attach_parts, database, literal, parquet
from .merge_notes import merge_notes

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
            concepts = _settle_concepts(db)
        if not concepts:
            return None
        shards = _stage_claims(db, work / "staged")
        edges, degree = _write_edges(db, shards, concepts, work)
        with progress("Counting papers"):
            db.register("degrees", pa.table({"node": np.arange(concepts), "degree": degree}))
            nodes = _write(db, _sql("nodes"), work / "nodes.parquet")
            queries = ("FROM aliases ORDER BY alias", *map(_sql, _BUILD_TABLES[1:]))
            tables = [
                _write(db, query, folder / f"{name}.parquet")
                for name, query in zip(_BUILD_TABLES, queries, strict=True)
            ]
            papers = _number(db, "SELECT count(DISTINCT pmid) FROM staged")
        notes = merge_notes(db)
    shutil.rmtree(work / "staged")
    fingerprint = _fingerprint([nodes, *edges, *tables])
    build = Build(folder.name, fingerprint, concepts, int(degree.sum()) // 2, papers)
    return Merged(build, nodes, edges, notes)


def _settle_concepts(db: DuckDBPyConnection) -> int:
    """Create `aliases` and `traits`, and count the concepts."""
    texts = db.execute("SELECT types FROM concepts UNION SELECT type FROM arguments").fetchall()
    pairs = [(text, type_) for (text,) in texts if text for type_ in parse_types(text)]
    db.register("type_lists", _text_table(pairs, text=pa.string(), type=pa.string()))
    db.execute(f"""
        CREATE TABLE aliases AS
        SELECT id AS alias, id, 0 AS node FROM (
            SELECT id FROM arguments UNION SELECT id FROM concepts WHERE origin < {Origin.MENTION}
        )""")
    _describe(db)
    db.execute(_sql("identity"))
    _describe(db)
    _settle_doubtful_groups(db)
    return _number(db, "SELECT count(*) FROM traits")


def _describe(db: DuckDBPyConnection) -> None:
    """Create `traits`: the types and group of each concept in `aliases`."""
    db.execute(_sql("types"))
    kinds = db.execute("SELECT DISTINCT leading_types, declared_types FROM typed").fetchall()
    texts = pa.list_(pa.string())
    labelled = [(leading, declared, group_of(leading, declared)) for leading, declared in kinds]
    db.register(
        "labels",
        _text_table(labelled, leading_types=texts, declared_types=texts, label=pa.string()),
    )
    db.execute(f"""
        CREATE OR REPLACE TABLE traits AS
        SELECT id, node, coalesce(types, []) AS types, coalesce(label, '{NO_GROUP}') AS label,
            coalesce(is_gene, false) AS is_gene
        FROM (SELECT DISTINCT id, node FROM aliases)
        LEFT JOIN (FROM typed JOIN labels USING (leading_types, declared_types)) USING (id)""")


def _settle_doubtful_groups(db: DuckDBPyConnection) -> None:
    query = f"SELECT id, types FROM typed WHERE origin = {Origin.TABLE} AND len(types) > 1"
    choices = {id_: groups_among(tuple(types)) for id_, types in db.execute(query).fetchall()}
    options = [(id_, group) for id_, groups in choices.items() if groups[1:] for group in groups]
    if options:
        db.register("options", _text_table(options, id=pa.string(), label=pa.string()))
        db.execute(_sql("regroup"))


def _stage_claims(db: DuckDBPyConnection, folder: Path) -> list[list[Path]]:
    """Write the claims in shards, create the view `staged`, and return each shard's files."""
    count = _number(db, "SELECT count(*) FROM claims") // CLAIMS_PER_SHARD + 1
    query = _sql("stage_claims").replace("$shards", str(count))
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
            files.append(_write(db, _sql("edges"), folder / f"edges-{number}.parquet"))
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


def _text_table(rows: list[tuple], **types: pa.DataType) -> pa.Table:
    columns = [pa.array([row[n] for row in rows], kind) for n, kind in enumerate(types.values())]
    return pa.table(columns, names=list(types))


def _union(files: list[Path]) -> str:
    return " UNION ALL ".join(f"FROM {parquet(file)}" for file in files)


def _number(db: DuckDBPyConnection, query: str) -> int:
    return db.execute(query).fetchall()[0][0]


def _sql(name: str) -> str:
    return (Path(__file__).parent / "sql" / f"{name}.sql").read_text(encoding="utf-8")
