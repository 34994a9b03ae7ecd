"""The merge's SQL, kept as named files in sql/."""

from pathlib import Path

from duckdb import DuckDBPyConnection


def named_sql(name: str) -> str:
    return (Path(__file__).parent / "sql" / f"{name}.sql").read_text(encoding="utf-8")


def number_from(db: DuckDBPyConnection, query: str) -> int:
    return db.execute(query).fetchall()[0][0]
