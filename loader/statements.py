"""The merge's SQL, kept as named files in sql/."""

import re
from pathlib import Path

from duckdb import DuckDBPyConnection

from ..workspace.tables import NameRank, Origin

_ENUMS = {"Origin": Origin, "NameRank": NameRank}


def named_sql(name: str) -> str:
    """A file's text, with the numbers for constants such as `Origin.UMLS`."""
    text = (Path(__file__).parent / "sql" / f"{name}.sql").read_text(encoding="utf-8")
    return re.sub(r"\b(Origin|NameRank)\.([A-Z]+)", lambda at: str(_ENUMS[at[1]][at[2]]), text)


def number_from(db: DuckDBPyConnection, query: str) -> int:
    return db.execute(query).fetchall()[0][0]
