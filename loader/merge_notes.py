"""What a user should know about the merged concepts."""

from duckdb import DuckDBPyConnection

from ..workspace.semantic_types import NO_GROUP

_EXAMPLES = 3
_QUERIES = {
    "Ids kept apart from CUIs that list them, as not one-to-one or of another type": """
        SELECT DISTINCT alias FROM matches ANTI JOIN merges USING (alias)""",
    "Ids that differ only in letter case, kept as separate concepts": """
        SELECT string_agg(id, ' / ' ORDER BY id) FROM traits
        GROUP BY lower(id) HAVING count(*) > 1""",
    "Ids that are another concept's name, kept apart from it (give its id to join them)": """
        SELECT id FROM traits WHERE id IN (SELECT name FROM names WHERE name <> id AND rank < 3)""",
    f"Types of no known group, whose concepts are {NO_GROUP}": f"""
        SELECT DISTINCT unnest(types) FROM traits WHERE label = '{NO_GROUP}'""",
}


def merge_notes(db: DuckDBPyConnection) -> list[str]:
    notes = []
    for subject, query in _QUERIES.items():
        if found := sorted(text for (text,) in db.execute(query).fetchall()):
            more = ", ..." if len(found) > _EXAMPLES else ""
            notes.append(f"{subject}: {len(found):,} ({', '.join(found[:_EXAMPLES])}{more}).")
    return notes
