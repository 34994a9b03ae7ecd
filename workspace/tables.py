"""The Parquet tables that every reader fills, and DuckDB views over all of a workspace's parts."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING

from .folder import Edition
from .manifest import Part

if TYPE_CHECKING:
    import duckdb

GENE_PREFIX = "NCBIGene:"

SCHEMAS = {
    # What the file says of a concept, apart from any claim. `types` is a list as it was given.
    "concepts": "id VARCHAR, types VARCHAR, generic BOOLEAN, origin TINYINT",
    "names": "id VARCHAR, name VARCHAR, rank TINYINT, rows BIGINT",
    "xrefs": "id VARCHAR, xref VARCHAR",
    # An id that its vocabulary has withdrawn. Unless it was `merged`, a successor is only related.
    "retired": "id VARCHAR, successor VARCHAR, merged BOOLEAN",
    # Each distinct way in which claims name a concept. `902|903` is one key with two ids.
    "arguments": "key INTEGER, given VARCHAR, id VARCHAR, type VARCHAR, rows BIGINT",
    # `subject` and `object` are keys of arguments. A paper's year is in papers.
    "claims": "claim BIGINT, subject INTEGER, predicate VARCHAR, object INTEGER, pmid INTEGER, "
    "year SMALLINT, count INTEGER, sentence BIGINT",
    # Offsets count from the start of the document.
    "spans": "claim BIGINT, subject_start INTEGER, subject_end INTEGER, subject_score SMALLINT, "
    "object_start INTEGER, object_end INTEGER, object_score SMALLINT",
    "sentences": "sentence BIGINT, pmid INTEGER, start INTEGER, text VARCHAR",
    "papers": "pmid INTEGER, year SMALLINT",
    # A curator's word on a claim. Concepts are as given; `date` is YYYYMMDD, where the row has one.
    "verdicts": "line BIGINT, subject VARCHAR, predicate VARCHAR, object VARCHAR, pmid INTEGER, "
    "rejected BOOLEAN, date INTEGER",
    # The Semantic Network. `status` is empty in the inherited closure.
    "network": "subject VARCHAR, predicate VARCHAR, object VARCHAR, status VARCHAR",
    "definitions": "id VARCHAR, name VARCHAR",
}
GRAPH_TABLES = frozenset(
    {"concepts", "names", "xrefs", "retired", "arguments", "claims", "papers", "verdicts"}
)


class Origin(IntEnum):
    """Who describes a concept. The lowest with any types gives them all."""

    UMLS = 0
    TABLE = 1
    MENTION = 2  # does not make a concept by itself
    DICTIONARY = 3  # nor does this


class NameRank(IntEnum):
    """What kind of name a row gives. Workspaces store these numbers, so they never change.

    Those below SYNONYM are some source's first choice. loader/sql/labels.sql picks the one on show.
    """

    HEADING = -1  # of a dictionary, or of one UMLS vocabulary
    UMLS = 0
    TABLE = 1
    MENTION = 2
    SYNONYM = 3
    FOREIGN = 4


def columns_of(table: str) -> dict[str, str]:
    return dict(column.split() for column in SCHEMAS[table].split(", "))


def literal(text: object) -> str:
    """Quote text for the places where DuckDB takes no parameter."""
    return "'" + str(text).replace("'", "''") + "'"


def parquet(path: Path) -> str:
    """SQL that reads one file, whatever characters its path holds."""
    escaped = "".join(f"[{char}]" if char in "*?[" else char for char in str(path))
    return f"read_parquet({literal(escaped)}, hive_partitioning = false)"


@contextmanager
def database(scratch: Path | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    """An empty DuckDB that downloads nothing and spills below `scratch`."""
    import duckdb

    with tempfile.TemporaryDirectory(dir=scratch) as spill:
        settings = {"temp_directory": spill, "autoinstall_known_extensions": False}
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection


def attach_parts(
    db: duckdb.DuckDBPyConnection, sources: Path, parts: Sequence[Part], tables: Iterable[str]
) -> None:
    """Create a view of each table over all `parts`, with a `part` column, and the table `parts`.

    A claim's sentence is in the part with the same `scope`: its own, or another of its source.
    """
    db.execute("CREATE TABLE parts (part INT, curated BOOLEAN, source TEXT, kind TEXT, scope TEXT)")
    rows = []
    for number, part in enumerate(parts):
        whole = {"claims", "sentences"} <= set(part.tables)
        scope = f"part {part.folder}" if whole else f"source {part.source}"
        texts = ", ".join(map(literal, (part.source, part.kind, scope)))
        rows.append(f"({number}, {part.curated}, {texts})")
    if rows:
        db.execute(f"INSERT INTO parts VALUES {', '.join(rows)}")
    for table in tables:
        nulls = ", ".join(f"NULL::{kind} AS {name}" for name, kind in columns_of(table).items())
        selects = [f"SELECT {nulls}, 0 AS part WHERE false"] + [
            f"SELECT *, {number} FROM {parquet(sources / part.folder / f'{table}.parquet')}"
            for number, part in enumerate(parts)
            if table in part.tables
        ]
        db.execute(f"CREATE VIEW {table} AS {' UNION ALL '.join(selects)}")


@contextmanager
def open_tables(edition: Edition, *tables: str) -> Iterator[duckdb.DuckDBPyConnection]:
    """Query source tables, and the build's own: aliases, concept_totals, predicate_rows."""
    with database() as db:
        db.execute("SET parquet_metadata_cache = true")  # a big file's footer takes 30 ms to read
        of_sources = [table for table in tables if table in SCHEMAS]
        attach_parts(db, edition.workspace.sources, edition.manifest.parts, of_sources)
        for table in set(tables) - set(of_sources):
            file = edition.build_folder / f"{table}.parquet"
            db.execute(f"CREATE VIEW {table} AS FROM {parquet(file)}")
        yield db


def numbers_from(db: duckdb.DuckDBPyConnection, query: str, *parameters: object) -> str:
    """A query's integers as SQL constants. With those, DuckDB skips most of a big file."""
    rows = db.execute(query, parameters).fetchall()
    return (
        "(" + (", ".join(str(number) for (number,) in rows if number is not None) or "NULL") + ")"
    )


def argument_keys(db: duckdb.DuckDBPyConnection, *ids: str) -> str:
    """The keys under which any part's claims name these concepts, as SQL constants."""
    query = "SELECT DISTINCT key FROM arguments JOIN aliases ON alias = arguments.id"
    return numbers_from(db, f"{query} WHERE aliases.id IN $1", list(ids))


def resolve_aliases(edition: Edition, ids: Iterable[str]) -> dict[str, str]:
    """Map ids, as any source gave them, to the concepts of this build. Unknown ids are absent."""
    with open_tables(edition, "aliases") as db:
        query = "SELECT alias, id FROM aliases WHERE alias IN (SELECT unnest($1::VARCHAR[]))"
        return dict(db.execute(query, [list(ids)]).fetchall())
