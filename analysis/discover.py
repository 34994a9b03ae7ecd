"""Swanson's A-B-C search: the concepts that the literature links to A only through others."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Unpack

import numpy as np

from ..workspace.folder import Workspace
from ..workspace.result import DEFAULT_TOP, NO_COLUMN, Drawn, Result, fetch_limit, recorded
from .arcs import Hops, reversed_steps
from .filter import FilterOptions
from .given import ConceptsGiven, resolve_concepts
from .routes import MORE_STEPS
from .type_filter import TypeFilter
from .view import View, viewing

LINKS_SHOWN = 5


@dataclass(frozen=True)
class Discovery:
    rank: int
    id: str
    name: str
    types: list[str]
    score: float
    links: int
    via: list[str]  # the names of the best links
    drawn: Drawn = field(**NO_COLUMN)


@recorded
def discover(
    workspace: Workspace,
    concept: str,
    *,
    type: str | None = None,
    via_type: str | None = None,
    candidates: ConceptsGiven | None = None,
    generic: bool = False,
    negated: bool = False,
    top: int = DEFAULT_TOP,
    **filters: Unpack[FilterOptions],
) -> Result[Discovery]:
    """Rank the concepts that are two hops from `concept`, and share no edge with it.

    A score is the sum of those of the two-hop paths, over the square root of the concept's degree.
    `type` and `candidates` choose what is ranked, and `via_type` what may link it.
    """
    limit = fetch_limit(top)
    with viewing(workspace, filters, generic=generic, negated=negated) as view:
        scope, arcs, edition = view.scope(concept), view.arcs, view.graph.edition
        view.check_predicates(view.filter.predicate)
        own = view.snapshot.numbers_of(view.members(scope))
        others = ~view.marks(scope.ids)
        # An edge that the filter does not choose still shows that the link is known.
        known = arcs.marks(arcs.hops(own, arcs.every_step, others, min_support=1).ends)
        wanted = TypeFilter.parse(edition, type)
        ranked = others & ~known & arcs.of_type([wanted])
        listed = None if candidates is None else _listed(view, candidates, wanted)
        ranked &= view.passable if listed is None else listed & view.shown
        middles = others & view.passable & arcs.of_type([TypeFilter.parse(edition, via_type)])
        ring = arcs.hops(own, view.steps, middles).best_to_each_end()
        rows, scores = _discoveries(view, ring, ranked, limit)
        if listed is not None:
            _note_unranked(view, listed & known, f"already share an edge with {scope.concept.name}")
            _note_unranked(view, listed & ~known & (scores == 0), "have no link that counts")
        elif not rows:
            view.notes.append(f"Nothing is linked to {scope.concept.name} only indirectly.")
            view.notes.append(MORE_STEPS)
    if rows:
        view.notes.append("These are hypotheses. `sempath paths A C --hops 2` shows each link.")
    return Result(Discovery, rows, top=top, notes=view.notes)


def _discoveries(
    view: View, ring: Hops, ranked: np.ndarray, limit: int
) -> tuple[list[Discovery], np.ndarray]:
    """The best rows, and the score of every concept."""
    arcs, size = view.arcs, len(ranked)
    weights, scores = np.zeros(size), np.zeros(size)
    weights[ring.ends] = ring.strength * arcs.specificity(ring.ends)
    # That a link belongs to a class is no lead on the class.
    onward = view.steps & arcs.steps(lambda predicate, ahead: predicate != "ISA" or not ahead)
    for hops in arcs.all_hops(ring.ends, onward, ranked):
        scores += np.bincount(hops.ends, weights.take(hops.starts) * hops.strength, size)
    found = np.flatnonzero(scores)
    scores[found] = np.round(scores[found] / np.sqrt(arcs.degree[found]), 10)
    best = found[np.argsort(-scores[found], kind="stable")[:limit]]

    links, via = np.zeros(size, np.int64), defaultdict(list)
    for hops in arcs.all_hops(best, reversed_steps(onward), weights > 0):
        links += np.bincount(hops.starts, minlength=size)
        worth = np.round(weights[hops.ends] * hops.strength, 12)
        hops = hops.take(np.lexsort((hops.ends, -worth, hops.starts)))
        places = np.arange(len(hops.starts)) - np.searchsorted(hops.starts, hops.starts)
        hops = hops.take(places < LINKS_SHOWN)
        for end, middle in zip(hops.starts.tolist(), hops.ends.tolist(), strict=True):
            via[end].append(middle)

    rows, ids, names = [], view.snapshot.ids, view.snapshot.names
    for rank, number in enumerate(best.tolist(), start=1):
        c, middles = view.concept(number), via[number]
        starts = ring.starts[np.searchsorted(ring.ends, middles)]
        drawn = Drawn([(ids[a], ids[b], c.id) for a, b in zip(starts, middles, strict=True)])
        figures = float(scores[number]), int(links[number])
        linking = [names[middle] for middle in middles]
        rows.append(Discovery(rank, c.id, c.name, c.types, *figures, linking, drawn=drawn))
    return rows, scores


def _listed(view: View, candidates: ConceptsGiven, wanted: TypeFilter) -> np.ndarray:
    ids, notes = resolve_concepts(view.graph, candidates, [wanted.group] if wanted.group else [])
    view.notes += notes
    return view.marks(ids)


def _note_unranked(view: View, marks: np.ndarray, cause: str) -> None:
    if marks.any():
        names = view.some_names(np.flatnonzero(marks).tolist())
        view.notes.append(f"{marks.sum():,} of the candidates {cause}: {names}.")
