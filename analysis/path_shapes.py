"""From a user's constraints on a path to the shapes that it may have."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ..workspace.errors import InputError
from .path_pattern import Arrow, PathPattern
from .path_search import Shape
from .type_filter import TypeFilter
from .view import View

_ANY = Arrow(frozenset(), None)


class Constraints:
    def __init__(
        self,
        view: View,
        hops: int,
        types: Sequence[str],
        via: Sequence[str],
        pattern: PathPattern | None,
    ) -> None:
        self._view, self._pattern = view, pattern
        lengths = [len(pattern.arrows)] if pattern else range(1, hops + 1)
        if lengths[-1] > hops:
            raise InputError(f"The pattern has {lengths[-1]} hops, and the limit is {hops}.")
        scopes = {scope.concept.id: scope for scope in map(view.scope, via)}
        if len(scopes) >= lengths[-1]:
            raise InputError(
                f"A path of {lengths[-1]} hops has no room for {len(scopes)} --via concepts."
            )
        apart = list(scopes.values())
        apart = apart[0].apart_from(apart[1]) if len(apart) == 2 else apart
        self.via_ids = set(scopes)
        self._via = [view.marks(view.members(scope)) for scope in apart]
        self._free = view.passable & self._of_type(types) if types else view.passable
        if types:  # a direct edge passes through nothing of that type
            lengths = [length for length in lengths if length > 1]
        named = [name for arrow in pattern.arrows for name in arrow.predicates] if pattern else []
        view.check_predicates([*view.filter.predicate, *named])
        self.shapes = [shape for length in lengths for shape in self._shapes(length)]

    def may_take(self, hop: int, predicate: str, forward: bool) -> bool:
        arrow, chosen = self._pattern.arrows[hop] if self._pattern else _ANY, self._view.filter
        if not arrow.predicates:
            return chosen.may_step(predicate) and arrow.runs(predicate, forward)
        is_named = predicate in arrow.predicates and predicate in (chosen.predicate or [predicate])
        return is_named and arrow.runs(predicate, forward)

    def _shapes(self, length: int) -> Iterator[Shape]:
        steps = tuple(self._view.arcs.steps(partial(self.may_take, hop)) for hop in range(length))
        types = self._pattern.middles if self._pattern else [()] * (length - 1)
        for middles in self._placings(length - 1):
            pairs = zip(middles, types, strict=True)
            yield Shape(steps, tuple(m & self._of_type(t) if t else m for m, t in pairs))

    def _placings(self, middles: int) -> list[list[np.ndarray]]:
        """The ways to place the --via concepts among so many middles, with no route in two."""
        free, via = self._free, self._via
        if len(via) > middles:
            return []
        if len(via) == 2:
            return [via, via[::-1]]
        if via and middles == 2:
            return [[via[0], free | via[0]], [free & ~via[0], via[0]]]
        return [via or [free] * middles]

    def _of_type(self, types: Sequence[str]) -> np.ndarray:
        edition = self._view.graph.edition
        return self._view.arcs.of_type([TypeFilter.parse(edition, text) for text in types])
