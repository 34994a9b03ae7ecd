"""The IDF cut, which keeps concepts that occur nearly everywhere out of a summary."""

from math import exp

from ...workspace.folder import Edition
from ...workspace.tables import open_tables

# In a small graph every concept has a large share, so a general one must have many edges too.
MIN_DEGREE = 50


def general_concepts(edition: Edition, min_idf: float) -> list[str]:
    """The ids with ln(D / Di) below `min_idf`, commonest first.

    D and Di count papers. For a concept that no paper names, they count edges.
    """
    query = """
        SELECT id FROM (
            SELECT id, degree, if(papers > 0, papers / $papers, degree / $edges) AS share
            FROM concept_totals
        ) WHERE degree >= $least AND share > $most ORDER BY share DESC, id"""
    totals = {"papers": edition.build.papers, "edges": edition.build.edges}
    with open_tables(edition, "concept_totals") as db:
        rows = db.execute(query, totals | {"least": MIN_DEGREE, "most": exp(-min_idf)})
        return [id_ for (id_,) in rows.fetchall()]
