"""How two concepts are linked."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Unpack

from ..workspace.errors import InputError
from ..workspace.folder import Workspace
from ..workspace.progress import progress
from ..workspace.result import NO_COLUMN, Drawn, Result, fetch_limit, recorded
from .filter import Filter, FilterOptions, several
from .given import PairsGiven, resolve_pairs
from .path_pattern import PathPattern
from .path_search import best_routes
from .path_shapes import Constraints
from .routes import MORE_STEPS, describe_routes
from .view import Scope, View, viewing

MAX_HOPS = 3
_NAMED_IN_NOTES = 3


@dataclass(frozen=True)
class Path:
    rank: int
    score: float
    hops: int
    ids: list[str]
    path: str
    support: list[int]  # of each hop's best edge
    against: list[int]  # and of that edge's negation
    drawn: Drawn = field(**NO_COLUMN)


@dataclass(frozen=True)
class PairPath(Path):
    """A path of one pair in a batch. Ranks start again with each pair."""

    source: str
    target: str


@recorded
def paths(
    workspace: Workspace,
    source: str | None = None,
    target: str | None = None,
    *,
    pairs: PairsGiven | None = None,
    hops: int = MAX_HOPS,
    type: str | Iterable[str] | None = None,
    via: str | Iterable[str] | None = None,
    pattern: str | None = None,
    generic: bool = False,
    negated: bool = False,
    top: int = 10,
    **filters: Unpack[FilterOptions],
) -> Result[Path]:
    """Rank the routes that visit no concept twice, walking edges in either direction.

    A route's score multiplies log2(1 + support) for each hop and 2/3 / sqrt(degree) for each middle
    concept. It passes through each `via` concept, and otherwise through concepts of any `type`.
    `generic` and `negated` let generic concepts and negated edges be steps.
    With `pairs`, the rows are `PairPath`s: the best `top` of each pair.
    """
    if not 1 <= hops <= MAX_HOPS:
        raise InputError(
            f"--hops takes 1 to {MAX_HOPS}. Longer paths join nearly every pair of concepts, "
            "and most of them hold a wrong claim."
        )
    if [source, target].count(None) != (0 if pairs is None else 2):
        raise InputError("Give two concepts, or else --pairs FILE.")
    limit = fetch_limit(top)
    shape = None if pattern is None else PathPattern.parse(pattern)
    with viewing(workspace, filters, generic=generic, negated=negated) as view:
        constraints = Constraints(view, hops, several(type), several(via), shape)
        if pairs is not None:
            return _batch(view, pairs, constraints, top)
        a, b = view.scope(source or ""), view.scope(target or "")
        if a.concept.id == b.concept.id:
            raise InputError(f'"{source}" and "{target}" are the same concept, {a.concept}.')
        if constraints.via_ids & {a.concept.id, b.concept.id}:
            raise InputError("--via names a concept between the two ends, not one of them.")
        rows = _paths(view, a, b, constraints, limit)
    if not rows:
        is_narrowed = type or via or pattern or Filter.parse(filters) != Filter()
        advice = "Try with fewer options." if is_narrowed else MORE_STEPS
        ends = f"{a.concept.name} and {b.concept.name}"
        view.notes.append(f"No path joins {ends} within --hops {hops}. {advice}")
    return Result(Path, rows, top=top, notes=view.notes)


def _paths(view: View, a: Scope, b: Scope, constraints: Constraints, limit: int) -> list[Path]:
    graph = view.snapshot
    ends = [graph.numbers_of(view.members(scope)) for scope in a.apart_from(b)]
    found = best_routes(view.arcs, ends[0], ends[1], constraints.shapes, limit)
    ids = [[graph.ids[number] for number in route] for _, route in found]
    routes = describe_routes(view.graph, ids, view.filter, constraints.may_take)
    return [
        Path(rank, score, len(own) - 1, own, r.text, r.support, r.against, drawn=r.drawn)
        for rank, ((score, _), own, r) in enumerate(zip(found, ids, routes, strict=True), start=1)
    ]


def _batch(view: View, given: PairsGiven, constraints: Constraints, top: int) -> Result[Path]:
    pairs, notes = resolve_pairs(view.graph, given)
    rows, unlinked, cut = [], [], 0
    with progress("Finding paths", len(pairs)) as advance:
        for pair in pairs:
            a, b = (view.widened(view.concept(n)) for n in view.snapshot.numbers_of(pair))
            found = [] if a == b else _paths(view, a, b, constraints, fetch_limit(top))
            cut += 0 < top < len(found)
            rows += [
                PairPath(**vars(p), source=pair[0], target=pair[1]) for p in found[: top or None]
            ]
            unlinked += [f"{a.concept.name} and {b.concept.name}"] * (not found)
            advance(1)
    if unlinked:
        examples = "; ".join(unlinked[:_NAMED_IN_NOTES])
        notes.append(f"No path joins {len(unlinked):,} of the pairs, such as {examples}.")
    if cut:
        notes.append(f"Pairs with more paths than are shown: {cut:,}. --top 0 gives all.")
    result: Result[Path] = Result(PairPath, rows, notes=view.notes + notes)
    result.cut = bool(cut)
    return result
