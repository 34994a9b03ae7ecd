"""What the literature says of two concepts, claim by claim, and what speaks against it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

from ..workspace.errors import InputError
from ..workspace.folder import Workspace
from ..workspace.predicates import NEGATION
from ..workspace.result import DEFAULT_TOP, NO_COLUMN, Drawn, Result, fetch_limit, recorded
from .claims import Claim, claims_of, rejected_between
from .edges import Edge, counters, edges_of
from .filter import Filter, FilterOptions
from .relations import relations_of
from .view import Scope, View, viewing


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
    counter: bool  # whether it speaks against the statement in question
    highlights: Sequence[str] = field(**NO_COLUMN)

    @property
    def drawn(self) -> Drawn:
        return Drawn([(self.subject, self.object)], [(self.subject, self.predicate, self.object)])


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


@recorded
def evidence(
    workspace: Workspace,
    concept: str,
    other: str,
    *,
    counter: bool = False,
    top: int = DEFAULT_TOP,
    offset: int = 0,
    mentions: bool = False,
    **filters: Unpack[FilterOptions],
) -> Result[Evidence]:
    """List each claim between two concepts, in either direction, negated ones too.

    The statement in question is `predicate`, or else the best supported one that is not negated.
    With `counter`, only the claims against it are listed.
    `offset` skips that many rows, for paging. With `mentions`, the rows are `Mentions`.
    """
    if not 0 <= offset < 2**31:
        raise InputError(f"--offset takes a number of rows to skip; not {offset}.")
    limit = fetch_limit(top)
    with viewing(workspace, filters) as view:
        own, far = view.scope(concept).apart_from(view.scope(other))
        edges, edition, chosen = _edges_between(view, own, far), view.graph.edition, view.filter
        questioned, against = _in_question(edges, set(own.ids), chosen)
        listed = against if counter else [e for e in edges if chosen.admits(e.predicate, e.support)]
        claims = claims_of(edition, listed, chosen, limit=limit, offset=offset)
        struck = rejected_between(edition, own.ids, far.ids)
    contrary = {edge.statement for edge in against}
    rows = [_row(claim, claim.edge.statement in contrary, mentions) for claim in claims]

    notes = view.notes
    if not edges:
        notes.append("No claim joins them. `sempath paths` finds indirect links.")
    elif not listed and not counter:
        notes.append(f"The claims that join them are {_supports(edges)}.")
    elif offset or 0 < top < len(rows):
        is_whole = chosen.until is None and chosen.curated
        total = f"{sum(edge.mentions for edge in listed):,} claims in all. " * is_whole
        notes.append(f"{total}--offset N skips the first N.")
    if against or (counter and questioned):
        told = f"Counter-evidence to {', '.join(questioned)}: {_supports(against) or 'none'}."
        notes.append(told if counter else f"{told} --counter lists it.")
    if struck:
        notes.append(f"Claims between them that a verdict rejects, and so left out: {struck:,}.")
    if mentions and not any("spans" in part.tables for part in edition.manifest.parts):
        notes.append("No source has mentions. SemMedDB's are in its table PREDICATION_AUX.")
    return Result(Mentions if mentions else Evidence, rows, top=top, notes=notes)


def _edges_between(view: View, own: Scope, far: Scope) -> list[Edge]:
    hops = [(own.concept.id, far.concept.id)]
    if view.filter.descendants:
        stated = relations_of(view, own, far, limit=fetch_limit(0))
        hops = [(min(r.subject, r.object), max(r.subject, r.object)) for r in stated]
    found = edges_of(view.graph, hops, view.filter, papers=True)
    edges = (edge for parallel in found.values() for edge in parallel)
    return sorted(edges, key=lambda e: (-e.support, e.predicate, e.subject, e.object))


def _in_question(edges: list[Edge], own: set[str], chosen: Filter) -> tuple[list[str], list[Edge]]:
    """The predicates in question, and the edges against them, however little their support."""
    affirmed = [edge for edge in edges if not edge.predicate.startswith(NEGATION)][:1]
    asked = {(edge.predicate, edge.subject in own) for edge in affirmed if not chosen.predicate}
    for predicate in chosen.predicate:
        ways = {edge.subject in own for edge in edges if edge.predicate == predicate}
        asked |= {(predicate, way) for way in ways or (True, False)}
    against = [
        edge
        for edge in edges
        if any(
            counters(p, edge.predicate, same_way=way == (edge.subject in own)) for p, way in asked
        )
    ]
    return sorted({predicate for predicate, _ in asked}), against


def _supports(edges: list[Edge]) -> str:
    support: Counter[str] = Counter()
    for edge in edges:
        support[edge.predicate] += edge.support
    return ", ".join(f"{name} (support {count:,})" for name, count in support.most_common())


def _row(claim: Claim, is_counter: bool, mentions: bool) -> Evidence:
    edge = claim.edge
    statement = edge.subject, edge.subject_name, edge.predicate, edge.object, edge.object_name
    cells = *statement, claim.pmid, claim.year, claim.sentence, claim.source, is_counter
    row: Any = Mentions if mentions else Evidence
    return row(*cells, *(claim.subject + claim.object) * mentions, highlights=claim.highlights)
