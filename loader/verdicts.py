"""Find the claims that curators' verdicts take out of the graph."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from ..workspace.manifest import Part


def strike_claims(db: DuckDBPyConnection, parts: Sequence[Part], folder: Path) -> list[str]:
    """Create `struck`, the claims that leave, by node. A null PMID means the rows with none."""
    db.execute("CREATE TABLE struck (subject INT, predicate TEXT, object INT, pmid INT)")
    return []
