"""The IDF cut, which keeps concepts that occur nearly everywhere out of a summary."""

from math import exp

from ...workspace.folder import Edition
from ...workspace.tables import open_tables

# In a small graph every concept has a large share, so that alone proves nothing.
MIN_OCCURRENCES = 100


def general_concepts(edition: Edition, min_idf: float) -> list[str]:
    """The ids with ln(D / Di) below `min_idf`, commonest first.

    D and Di count papers. For a concept that no paper names, they count edges.
    """
    query = """
        SELECT id FROM (
            SELECT id, if(papers > 0, papers, degree) AS occurrences,
                occurrences / if(papers > 0, $papers, $edges) AS share
            FROM concept_totals
        ) WHERE occurrences >= $least AND share > $most ORDER BY share DESC, id"""
    totals = {"papers": edition.build.papers, "edges": edition.build.edges}
    with open_tables(edition, "concept_totals") as db:
        rows = db.execute(query, totals | {"least": MIN_OCCURRENCES, "most": exp(-min_idf)})
        return [id_ for (id_,) in rows.fetchall()]
