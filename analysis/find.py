"""The choices for what a user types."""

from typing import Unpack

import numpy as np

from ..workspace.errors import UnknownConcept
from ..workspace.folder import Workspace
from ..workspace.result import DEFAULT_TOP, Result, fetch_limit, recorded
from .filter import Filter, FilterOptions
from .lookup import Concept, Match, cleaned, search
from .type_filter import TypeFilter
from .view import View, viewing


@recorded
def find(
    workspace: Workspace,
    text: str,
    *,
    type: str | None = None,
    top: int = DEFAULT_TOP,
    **filters: Unpack[FilterOptions],
) -> Result[Concept]:
    """List the concepts whose id, name, xref or synonym holds the words of `text`.

    Whole matches come first, then the concepts with the most edges.
    With `descendants`, list instead the one concept that `text` names, and those that it includes.
    """
    text, limit = cleaned(text), fetch_limit(top)
    with viewing(workspace, filters) as view:
        wanted, is_plain = TypeFilter.parse(view.graph.edition, type), view.filter == Filter()
        if view.filter.descendants:
            scope = view.scope(text, [wanted.group] if wanted.group else [])
            family = enumerate(map(view.concept, view.snapshot.numbers_of(scope.ids)))
            matches = [(min(n, 1), c) for n, c in family if wanted.admits(c.group, c.types)]
        else:
            most = limit if is_plain else fetch_limit(0)
            matches = search(view.graph, text, limit=most, type=wanted.type, group=wanted.group)
        if not matches:
            raise UnknownConcept(f'No concept matches "{text}". Try fewer words, or another name.')
        shown = matches if is_plain else _filtered(view, matches)
    if hidden := len(matches) - len(shown):
        view.notes.append(f"The filter hides {hidden:,} of the concepts that match.")
    return Result(Concept, [concept for _, concept in shown], top=top, notes=view.notes)


def _filtered(view: View, matches: list[Match]) -> list[Match]:
    """Where the filter chooses edges, a concept needs one of them."""
    numbers, arcs = view.snapshot.numbers_of(c.id for _, c in matches), view.arcs
    shown = view.shown
    if view.filter.chooses_edges:
        view.check_predicates(view.filter.predicate)
        steps = arcs.steps(lambda name, _: view.filter.admits(name, view.filter.min_support))
        found = arcs.all_hops(numbers, steps, np.ones_like(shown))
        shown = shown & arcs.marks(np.concatenate([np.unique(hops.starts) for hops in found]))
    kept = [
        (matched, view.concept(number))
        for (matched, _), number in zip(matches, numbers, strict=True)
        if shown[number]
    ]
    return sorted(kept, key=lambda match: (match[0], -match[1].degree, match[1].id))
