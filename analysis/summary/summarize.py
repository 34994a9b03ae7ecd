"""A summary of a disease, drug or gene (Wu et al. 2015): salience, deep search, weighted walk."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from ...graph.connection import Graph
from ...graph.walk import personalised_page_rank
from ...workspace.errors import InputError
from ...workspace.folder import Workspace
from ...workspace.predicates import SYMMETRIC
from ...workspace.result import DEFAULT_TOP, NO_COLUMN, Drawn, Result, fetch_limit, recorded
from ..lookup import Concept, resolve
from ..routes import MORE_STEPS, describe_routes
from ..type_filter import TypeFilter
from ..view import viewing
from .general_concepts import general_concepts
from .options import DEFAULT_BUDGET, DEPTHS, METHODS, MIN_IDF
from .salience import SalientPair, salience_of
from .search import Reached, Surroundings, search

RESTART = 0.7
FLOOR = 0.01  # of the largest KM: the least that any category weighs
_NAMED_IN_NOTES = 5


@dataclass(frozen=True)
class Finding:
    rank: int
    id: str
    name: str
    types: list[str]
    score: float
    hops: int
    path: str
    drawn: Drawn = field(**NO_COLUMN)


class Summary(Result[Finding]):
    """Findings, with the `salient` pairs that weighted the walk and the ids `excluded` by IDF."""

    salient: list[SalientPair]
    excluded: list[str]


@recorded
def summarize(
    workspace: Workspace,
    seed: str,
    *,
    depth: int = 4,
    type: str | None = None,
    method: str = "km",
    directed: bool = False,
    generic: bool = False,
    negated: bool = False,
    descendants: bool = False,
    min_idf: float = MIN_IDF,
    budget: int = DEFAULT_BUDGET,
    top: int = DEFAULT_TOP,
) -> Summary:
    """Rank the concepts around `seed` by a random walk with restart, each with its best path.

    `depth` counts predicates as nodes, so 4 is two hops and 6 is three. With `method="km"` an arc
    weighs its support times the KM of its category; with `"pagerank"`, its support alone.
    `type` chooses what is listed, not what is walked. `directed` follows edges forwards only.
    """
    if depth not in DEPTHS:
        raise InputError(f"--depth takes 4 (two hops) or 6 (three hops); not {depth}.")
    if method not in METHODS:
        raise InputError(f'--method takes {" or ".join(METHODS)}; not "{method}".')
    if budget < 0 or not min_idf >= 0:
        raise InputError("--budget and --min-idf take 0 or more.")
    limit = fetch_limit(top)
    with viewing(workspace, {"descendants": descendants}, negated=negated) as view:
        graph, scope = view.graph, view.scope(seed, expected=["Disorder"])
        concept, (_, *others) = scope.concept, scope.ids
        seeds = [concept, *map(view.concept, view.snapshot.numbers_of(others) if others else ())]
        wanted = TypeFilter.parse(graph.edition, type)
        salient = salience_of(graph.edition, concept, *others) if method == "km" else []
        excluded = [id_ for id_ in general_concepts(graph.edition, min_idf) if id_ not in scope.ids]
        steps = {"directed": directed, "generic": generic, "negated": negated}
        steps |= {"excluded": excluded, "symmetric": sorted(SYMMETRIC), **_weights(salient)}
        found = search(graph, seeds, hops=depth // 2, budget=budget, **steps)
        ranked = [(score, node) for score, node in _walk(graph, found) if len(node.route) > 1]
        ranked = [(s, n) for s, n in ranked if wanted.admits(n.concept.group, n.concept.types)]
        del ranked[limit:]

        def may_take(_: int, predicate: str, forward: bool) -> bool:
            is_ahead = forward or not directed or predicate in SYMMETRIC
            return is_ahead and view.filter.may_step(predicate)

        routes = describe_routes(graph, [node.route for _, node in ranked], view.filter, may_take)
        notes = [f"Seed: {concept}.", *view.notes, _weights_note(concept, method, salient)]
        notes.append(_search_note(found, depth // 2))
        if excluded:
            notes.append(_excluded_note(graph, excluded, min_idf))
    scores, concepts = [score for score, _ in ranked], [node.concept for _, node in ranked]
    rows = [
        Finding(
            rank, c.id, c.name, c.types, score, len(route.support), route.text, drawn=route.drawn
        )
        for rank, (score, c, route) in enumerate(zip(scores, concepts, routes, strict=True), 1)
    ]
    summary = Summary(Finding, rows, top=top, notes=notes)
    summary.salient, summary.excluded = salient, excluded
    return summary


def _weights(salient: list[SalientPair]) -> dict[str, Any]:
    km: dict[str, dict[str, float]] = defaultdict(dict)
    for pair in salient:
        km[pair.predicate][pair.type] = pair.km
    return {"km": dict(km), "floor": FLOOR * salient[0].km if salient else 1.0}


def _walk(graph: Graph, found: Surroundings) -> list[tuple[float, Reached]]:
    """Rank the concepts. Scores are rounded, so that equal ones fall in the order of their ids."""
    if not found.sources:
        return []
    arcs = found.sources, found.targets, found.weights
    # GDS knows only the nodes that have an arc.
    walked = [found.reached[number] for number in sorted({*found.sources, *found.targets})]
    seeds = [node.number for node in walked if len(node.route) == 1]
    scores = personalised_page_rank(graph, *arcs, seeds=seeds, restart=RESTART)
    scored = [(float(f"{scores[node.number]:.9g}"), node) for node in walked]
    return sorted(scored, key=lambda item: (-item[0], item[1].concept.id))


def _weights_note(seed: Concept, method: str, salient: list[SalientPair]) -> str:
    if method != "km":
        return f"Arcs around {seed.name} weigh their support alone."
    against = f"All claims about {seed.name}, set against those about every {seed.group} concept,"
    if not salient:
        return f"{against} show no salient pair, so arcs weigh their support alone."
    best = ", ".join(f"{pair.predicate} {pair.type}" for pair in salient[:_NAMED_IN_NOTES])
    return f"{against} show {len(salient)} salient pairs, led by {best}."


def _excluded_note(graph: Graph, excluded: list[str], min_idf: float) -> str:
    names = ", ".join(resolve(graph, id_).name for id_ in excluded[:_NAMED_IN_NOTES])
    if len(excluded) > _NAMED_IN_NOTES:
        names += f" and {len(excluded) - _NAMED_IN_NOTES} more"
    return f"Left out as too general (--min-idf {min_idf:g}): {names}."


def _search_note(found: Surroundings, hops: int) -> str:
    if not found.sources:
        return f"No edge leads from the seed. {MORE_STEPS}"
    reached = sum(len(node.route) > 1 for node in found.reached)
    note = f"Searched {reached:,} concepts and {len(found.sources):,} arcs."
    if waiting := len(found.waiting(hops)):
        note += f" The --budget left {waiting:,} of the least likely concepts unexpanded."
    return note
