"""What a user should know about the merged concepts."""

from duckdb import DuckDBPyConnection

from ..workspace.semantic_types import NO_GROUP
from ..workspace.tables import NameRank

_EXAMPLES = 3
_UNMATCHED = "as not one-to-one or of another type"
_RETIRED = "SELECT id FROM retired SEMI JOIN numbered USING (id) GROUP BY id"
_QUERIES = {
    f"Ids kept apart from CUIs that list them, {_UNMATCHED}": """
        SELECT alias FROM apart WHERE family NOT IN ('DOID', 'HGNC')""",
    f"DOIDs kept apart from concepts that they list, {_UNMATCHED}": """
        SELECT alias FROM apart WHERE family = 'DOID'""",
    "Genes whose HGNC and NCBI ids are kept apart, as not one-to-one": """
        SELECT alias FROM apart WHERE family = 'HGNC'""",
    "Retired ids kept with their claims, as deleted with no successor": f"""
        {_RETIRED} HAVING count(successor) = 0""",
    "Retired ids kept with their claims, as not merged into one successor": f"""
        {_RETIRED} HAVING count(successor) > 0""",
    "Ids that differ only in letter case, kept as separate concepts": """
        WITH mixed AS (SELECT lower(id) AS folded FROM numbered WHERE id <> upper(id)),
        alike AS (SELECT lower(id) AS folded, id FROM numbered WHERE lower(id) IN (FROM mixed))
        SELECT string_agg(id, ' / ' ORDER BY id) FROM alike
        WHERE folded IN (SELECT folded FROM alike GROUP BY folded HAVING count(*) > 1)
        GROUP BY folded""",
    "Ids that are another concept's name, kept apart from it (give its id to join them)": f"""
        WITH clashes AS MATERIALIZED (
            SELECT names.id AS alias, name, node FROM names JOIN numbered ON numbered.id = name
            WHERE name <> names.id AND rank < {NameRank.SYNONYM}
        )
        SELECT DISTINCT name FROM clashes JOIN aliases USING (alias)
        WHERE aliases.node <> clashes.node""",
    f"Types of no known group, whose concepts are {NO_GROUP}": f"""
        SELECT DISTINCT unnest(types) FROM kinds WHERE label = '{NO_GROUP}'""",
}


def merge_notes(db: DuckDBPyConnection) -> list[str]:
    notes = []
    for subject, query in _QUERIES.items():
        summary = f"SELECT count(*), min(text, {_EXAMPLES}) FROM ({query}) AS found(text)"
        [(count, examples)] = db.execute(summary).fetchall()
        if count:
            more = ", ..." if count > _EXAMPLES else ""
            notes.append(f"{subject}: {count:,} ({', '.join(examples)}{more}).")
    return notes
