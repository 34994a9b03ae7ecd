"""The claims, papers and sentences behind the edges between two concepts."""

from dataclasses import dataclass

from ..graph.connection import connect
from ..workspace.errors import InputError
from ..workspace.folder import Edition, Workspace
from ..workspace.predicates import canonical
from ..workspace.rejections import attach_rejections
from ..workspace.result import DEFAULT_TOP, Result, fetch_limit
from ..workspace.tables import argument_keys, numbers_from, open_tables
from .lookup import Concept, resolve

_MATCHING_CLAIMS = """
CREATE TABLE found AS
WITH ends AS MATERIALIZED (
    SELECT DISTINCT part, key, aliases.id FROM arguments JOIN aliases ON alias = arguments.id
    WHERE aliases.id IN ($a, $b)
)
SELECT s.id AS subject, predicate, o.id AS object, pmid, year, claim, sentence, claims.part
FROM claims
JOIN ends AS s ON s.part = claims.part AND s.key = claims.subject
JOIN ends AS o ON o.part = claims.part AND o.key = claims.object
WHERE claims.subject IN {keys} AND claims.object IN {keys}
    AND (s.id <> o.id OR $a = $b)
"""
_STRIKE = """
DELETE FROM found USING struck_claims AS struck
WHERE (struck.subject, struck.predicate, struck.object)
        = (found.subject, found.predicate, found.object)
    AND struck.pmid IS NOT DISTINCT FROM found.pmid
"""
# The commonest statement first, and within it the newest paper.
_PAGE = """
CREATE TABLE page AS
WITH years AS (
    SELECT pmid, min(year) AS year FROM papers SEMI JOIN found USING (pmid) GROUP BY pmid
), dated AS (
    SELECT found.* REPLACE (coalesce(years.year, found.year) AS year),
        count(*) OVER (PARTITION BY subject, predicate, object) AS alike
    FROM found LEFT JOIN years USING (pmid)
)
SELECT *, row_number() OVER (
    ORDER BY alike DESC, predicate, subject, year DESC NULLS LAST, pmid DESC NULLS LAST, part, claim
) AS position
FROM dated QUALIFY position - $offset BETWEEN 1 AND $limit
"""
_WITH_SENTENCES = """
WITH texts AS (
    SELECT scope, sentence, pmid, min(text) AS text FROM sentences JOIN parts USING (part)
    WHERE sentence IN {wanted} GROUP BY ALL
)
SELECT subject, predicate, object, page.pmid, year, text, source
FROM page JOIN parts USING (part)
LEFT JOIN texts ON texts.scope = parts.scope AND texts.sentence = page.sentence
    AND texts.pmid IS NOT DISTINCT FROM page.pmid
ORDER BY position
"""


@dataclass(frozen=True)
class Evidence:
    subject: str
    subject_name: str
    predicate: str
    object: str
    object_name: str
    pmid: int | None
    year: int | None
    sentence: str | None
    source: str


def evidence(
    workspace: Workspace,
    concept: str,
    other: str,
    *,
    predicate: str | None = None,
    top: int = DEFAULT_TOP,
    offset: int = 0,
) -> Result[Evidence]:
    """List each claim between two concepts, in either direction, negated ones too.

    `offset` skips that many rows, for paging.
    """
    with connect(workspace) as graph:
        ends = resolve(graph, concept), resolve(graph, other)
        return claims_between(graph.edition, *ends, predicate=predicate, top=top, offset=offset)


def claims_between(
    edition: Edition, a: Concept, b: Concept, *, predicate: str | None, top: int, offset: int
) -> Result[Evidence]:
    if not 0 <= offset < 2**31:
        raise InputError(f"--offset takes a number of rows to skip; not {offset}.")
    with open_tables(edition, "aliases", "arguments", "claims", "papers", "sentences") as db:
        matching = _MATCHING_CLAIMS.format(keys=argument_keys(db, a.id, b.id))
        db.execute(matching, {"a": a.id, "b": b.id})
        attach_rejections(db, edition)
        [(struck,)] = db.execute(_STRIKE).fetchall()
        stated = db.execute("SELECT DISTINCT predicate FROM found ORDER BY ALL").fetchall()
        if predicate is not None:
            db.execute("DELETE FROM found WHERE predicate <> $1", [canonical(predicate)])
        db.execute(_PAGE, {"offset": offset, "limit": fetch_limit(top)})
        listed = numbers_from(db, "SELECT DISTINCT sentence FROM page")
        page = db.execute(_WITH_SENTENCES.format(wanted=listed)).fetchall()
        [(total,)] = db.execute("SELECT count(*) FROM found").fetchall()
    names = {a.id: a.name, b.id: b.name}
    rows = [Evidence(s, names[s], verb, o, names[o], *rest) for s, verb, o, *rest in page]
    notes = []
    if stated and not total:
        notes.append(f"The claims that join them are {', '.join(name for (name,) in stated)}.")
    elif not total:
        notes.append("No claim joins them. `sempath paths` finds indirect links.")
    elif offset or 0 < top < total:
        notes.append(f"{total:,} claims in all. --offset N skips the first N.")
    if struck:
        notes.append(f"Claims between them that a verdict rejects, and so left out: {struck:,}.")
    return Result(Evidence, rows, top=top, notes=notes)
