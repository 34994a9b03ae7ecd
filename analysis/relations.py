"""The edges of one concept, or between two."""

from typing import Unpack

from ..workspace.folder import Workspace
from ..workspace.result import DEFAULT_TOP, Result, fetch_limit, recorded
from .edges import Relation
from .filter import FilterOptions
from .view import Scope, View, viewing


@recorded
def relations(
    workspace: Workspace,
    concept: str,
    other: str | None = None,
    *,
    top: int = DEFAULT_TOP,
    **filters: Unpack[FilterOptions],
) -> Result[Relation]:
    """List edges in either direction, negated ones too, best supported first."""
    limit = fetch_limit(top)
    with viewing(workspace, filters) as view:
        own, far = view.scope(concept), None
        if other is not None:
            own, far = own.apart_from(view.scope(other))
        chosen = {"min_support": view.filter.min_support, "predicates": view.filter.predicate}
        rows = relations_of(view, own, far, limit=limit, **chosen)
        if view.filter.predicate:
            view.check_predicates(view.filter.predicate)
    if far and not rows:
        view.notes.append("No edge joins them. `sempath paths` finds indirect links.")
    return Result(Relation, rows, top=top, notes=view.notes)


def relations_of(view: View, own: Scope, far: Scope | None, **options: object) -> list[Relation]:
    rows = view.graph.run(
        "relations",
        concept=view.members(own),
        other=far and view.members(far),
        until=view.filter.until,
        curated=view.filter.curated,
        hidden=[] if far else _hidden_neighbours(view, own),
        **options,
    )
    return [Relation(**row) for row in rows]


def _hidden_neighbours(view: View, own: Scope) -> list[str]:
    if not view.filter.hides_concepts:
        return []
    hidden = ~view.shown & ~view.marks(own.ids[:1])
    hops = view.arcs.hops(view.snapshot.numbers_of(own.ids), view.arcs.every_step, hidden)
    return [view.snapshot.ids[number] for number in set(hops.ends.tolist())]
