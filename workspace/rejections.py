"""What verdicts took out of a build, by concept id, for the analyses that read source tables."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from .folder import Edition
from .tables import database, parquet

# A build holds each of these tables only if it has rows.
REJECTION_TABLES = {
    # A null PMID means the edge's rows that name no paper.
    "struck_claims": "subject VARCHAR, predicate VARCHAR, object VARCHAR, pmid INTEGER",
    # Edges with no claim left. `outright`: rejected as a whole, not paper by paper.
    "rejected_edges": "subject VARCHAR, predicate VARCHAR, object VARCHAR, outright BOOLEAN",
}


def attach_rejections(db: DuckDBPyConnection, edition: Edition) -> None:
    """Make the build's REJECTION_TABLES known to `db`."""
    for table, columns in REJECTION_TABLES.items():
        file = edition.build_folder / f"{table}.parquet"
        if file.exists():
            db.execute(f"CREATE VIEW {table} AS FROM {parquet(file)}")
        else:
            db.execute(f"CREATE TABLE {table} ({columns})")


def rejected_edges(edition: Edition, predicates: Sequence[str]) -> list[tuple[str, str, str, bool]]:
    """The rows of `rejected_edges` with one of `predicates`."""
    with database() as db:
        attach_rejections(db, edition)
        query = "FROM rejected_edges WHERE predicate IN $1"
        return db.execute(query, [list(predicates)]).fetchall()
