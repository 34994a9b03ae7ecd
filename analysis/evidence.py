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
    SELECT scope, sentence, pmid, min(text) AS text, arg_min(start, text) AS start
    FROM sentences JOIN parts USING (part)
    WHERE sentence IN {sentences} GROUP BY ALL
), mentions AS (
    -- Only SemMedDB keeps them in a file apart.
    SELECT DISTINCT ON (owner.part, claim) spans.* REPLACE (owner.part AS part)
    FROM spans JOIN parts USING (part) JOIN parts AS owner ON owner.part = parts.part
        OR (parts.kind, owner.kind, owner.source) = ('predication-aux', 'predication', parts.source)
    WHERE claim IN {claims} ORDER BY ALL
)
SELECT subject, predicate, object, page.pmid, year, text, source, start,
    subject_start, subject_end, subject_score, object_start, object_end, object_score
FROM page JOIN parts USING (part)
LEFT JOIN texts ON texts.scope = parts.scope AND texts.sentence = page.sentence
    AND texts.pmid IS NOT DISTINCT FROM page.pmid
LEFT JOIN mentions ON mentions.part = page.part AND mentions.claim = page.claim
ORDER BY position
"""
_TABLES = ("aliases", "arguments", "claims", "papers", "sentences", "spans")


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


@dataclass(frozen=True)
class Mentions(Evidence):
    """A claim with the words that name its concepts. Offsets count from the document's start."""

    subject_text: str | None
    subject_start: int | None
    subject_end: int | None
    subject_score: int | None
    object_text: str | None
    object_start: int | None
    object_end: int | None
    object_score: int | None


def evidence(
    workspace: Workspace,
    concept: str,
    other: str,
    *,
    predicate: str | None = None,
    top: int = DEFAULT_TOP,
    offset: int = 0,
    mentions: bool = False,
) -> Result[Evidence]:
    """List each claim between two concepts, in either direction, negated ones too.

    `offset` skips that many rows, for paging. With `mentions`, the rows are `Mentions`.
    """
    with connect(workspace) as graph:
        ends = resolve(graph, concept), resolve(graph, other)
        return claims_between(
            graph.edition, *ends, predicate=predicate, top=top, offset=offset, mentions=mentions
        )


def claims_between(
    edition: Edition,
    a: Concept,
    b: Concept,
    *,
    predicate: str | None,
    top: int,
    offset: int,
    mentions: bool = False,
) -> Result[Evidence]:
    if not 0 <= offset < 2**31:
        raise InputError(f"--offset takes a number of rows to skip; not {offset}.")
    with open_tables(edition, *_TABLES) as db:
        matching = _MATCHING_CLAIMS.format(keys=argument_keys(db, a.id, b.id))
        db.execute(matching, {"a": a.id, "b": b.id})
        attach_rejections(db, edition)
        [(struck,)] = db.execute(_STRIKE).fetchall()
        stated = db.execute("SELECT DISTINCT predicate FROM found ORDER BY ALL").fetchall()
        if predicate is not None:
            db.execute("DELETE FROM found WHERE predicate <> $1", [canonical(predicate)])
        db.execute(_PAGE, {"offset": offset, "limit": fetch_limit(top)})
        sentences = numbers_from(db, "SELECT DISTINCT sentence FROM page")
        claims = numbers_from(db, "SELECT DISTINCT claim FROM page WHERE $1", mentions)
        page = db.execute(_WITH_SENTENCES.format(sentences=sentences, claims=claims)).fetchall()
        [(total,)] = db.execute("SELECT count(*) FROM found").fetchall()
    names = {a.id: a.name, b.id: b.name}
    rows: list[Evidence] = []
    for s, verb, o, pmid, year, text, source, start, *spans in page:
        claim = (s, names[s], verb, o, names[o], pmid, year, text, source)
        if mentions:
            sides = (*_mention(text, start, *spans[:3]), *_mention(text, start, *spans[3:]))
            rows.append(Mentions(*claim, *sides))
        else:
            rows.append(Evidence(*claim))
    notes = []
    if stated and not total:
        notes.append(f"The claims that join them are {', '.join(name for (name,) in stated)}.")
    elif not total:
        notes.append("No claim joins them. `sempath paths` finds indirect links.")
    elif offset or 0 < top < total:
        notes.append(f"{total:,} claims in all. --offset N skips the first N.")
    if struck:
        notes.append(f"Claims between them that a verdict rejects, and so left out: {struck:,}.")
    if mentions and not any("spans" in part.tables for part in edition.manifest.parts):
        notes.append("No source has mentions. SemMedDB's are in its table PREDICATION_AUX.")
    return Result(Mentions if mentions else Evidence, rows, top=top, notes=notes)


def _mention(
    sentence: str | None, origin: int | None, start: int | None, end: int | None, score: int | None
) -> tuple[str | None, int | None, int | None, int | None]:
    """The span's words, if it lies within the sentence that begins at `origin`, and the span."""
    if sentence is None or origin is None or start is None or end is None:
        return None, start, end, score
    is_within = origin <= start < end <= origin + len(sentence)
    return sentence[start - origin : end - origin] if is_within else None, start, end, score
