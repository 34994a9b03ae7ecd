"""A snapshot's arcs, as a filter lets an analysis see them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..graph.snapshot import Snapshot
from .filter import Filter
from .type_filter import TypeFilter

ARCS_AT_A_TIME = 1 << 20
_SOUND_SHARE = 2 / 3  # about one extracted claim in three is wrong


@dataclass(frozen=True)
class Hops:
    """Pairs of concepts, each once, with the support of the best edge that joins them."""

    starts: np.ndarray
    ends: np.ndarray
    support: np.ndarray

    @property
    def strength(self) -> np.ndarray:
        return np.log2(1 + self.support)

    def take(self, places: np.ndarray) -> "Hops":
        return Hops(self.starts[places], self.ends[places], self.support[places])

    def best_to_each_end(self) -> "Hops":
        order = np.lexsort((self.starts, -self.support, self.ends))
        return self.take(order[np.unique(self.ends[order], return_index=True)[1]])


def reversed_steps(steps: np.ndarray) -> np.ndarray:
    """The same marks, for walking the other way."""
    return steps.reshape(-1, 2)[:, ::-1].ravel()


class Arcs:
    def __init__(self, snapshot: Snapshot, filter_: Filter) -> None:
        self.snapshot = snapshot
        self.every_step = np.ones(2 * len(snapshot.predicates), bool)
        self._filter = filter_

    @cached_property
    def degree(self) -> np.ndarray:
        until = self._filter.until
        return self.snapshot.degree if until is None else self.snapshot.degree_until(until)

    def specificity(self, middles: np.ndarray) -> np.ndarray:
        """What a middle concept multiplies a path's score by."""
        return _SOUND_SHARE / np.sqrt(self.degree[middles])

    def marks(self, concepts: np.ndarray) -> np.ndarray:
        marks = np.zeros(len(self.snapshot.ids), bool)
        marks[concepts] = True
        return marks

    def of_type(self, wanted: list[TypeFilter]) -> np.ndarray:
        """Mark the concepts of any of these types."""
        kinds = [any(one.admits(*kind) for one in wanted) for kind in self.snapshot.kinds]
        return np.array(kinds, bool)[self.snapshot.kind]

    def steps(self, admits: Callable[[str, bool], bool]) -> np.ndarray:
        """Mark the snapshot's steps by their predicate, and by whether they run forward."""
        names = self.snapshot.predicates
        return np.array([admits(name, ahead) for name in names for ahead in (True, False)], bool)

    def hops(
        self,
        starts: np.ndarray,
        steps: np.ndarray,
        ends: np.ndarray,
        min_support: int | None = None,
    ) -> Hops:
        """The hops from `starts`, by an arc that `steps` marks, to a concept that `ends` marks."""
        graph = self.snapshot
        sizes = self.sizes(starts)
        stops = np.cumsum(sizes)
        arcs = np.repeat(graph.offsets[starts + 1] - stops, sizes)
        arcs += np.arange(len(arcs))
        places = np.flatnonzero(ends.take(graph.ends.take(arcs)))
        places = places[steps.take(graph.steps.take(arcs.take(places)))]
        support = self.support(graph.edges.take(arcs.take(places)))
        is_seen = support >= max(1, min_support or self._filter.min_support)
        places, support = places[is_seen], support[is_seen]
        near = np.repeat(starts, np.diff(np.searchsorted(places, stops), prepend=0))
        far = graph.ends.take(arcs.take(places))
        is_first = np.ones(len(far), bool)
        is_first[1:] = (far[1:] != far[:-1]) | (near[1:] != near[:-1])
        firsts = np.flatnonzero(is_first)
        return Hops(near[firsts], far[firsts], np.maximum.reduceat(support, firsts))

    def all_hops(self, starts: np.ndarray, steps: np.ndarray, ends: np.ndarray) -> Iterator[Hops]:
        """The same, for so many arcs that they must be read in pieces."""
        piece = np.cumsum(self.sizes(starts)) // ARCS_AT_A_TIME
        for some in np.split(starts, np.flatnonzero(np.diff(piece)) + 1):
            yield self.hops(some, steps, ends)

    def sizes(self, concepts: np.ndarray) -> np.ndarray:
        return self.snapshot.offsets[concepts + 1] - self.snapshot.offsets[concepts]

    def support(self, edges: np.ndarray) -> np.ndarray:
        """As hops.cypher has it."""
        graph, until = self.snapshot, self._filter.until
        if until is not None:
            first = graph.first_year.take(edges)
            stated = np.flatnonzero((first > 0) & (first <= until))
            support = np.zeros(len(edges), np.int64)
            support[stated] = np.maximum(self._papers_until(edges[stated], until), 1)
            return support
        if self._filter.curated:
            return graph.support.take(edges)
        return np.where(graph.curated[edges], graph.papers[edges], graph.support[edges])

    def _papers_until(self, edges: np.ndarray, year: int) -> np.ndarray:
        """Bisect every edge's years at once."""
        offsets, years = self.snapshot.year_offsets, self.snapshot.years
        start, high = offsets.take(edges), offsets.take(edges + 1)
        low = start.copy()
        unsettled = np.flatnonzero(high - low > 1)  # one paper gives a support of 1 either way
        while len(unsettled):
            middle = low[unsettled] + (high[unsettled] - low[unsettled] >> 1)
            is_early = years.take(middle) <= year
            low[unsettled[is_early]] = middle[is_early] + 1
            high[unsettled[~is_early]] = middle[~is_early]
            unsettled = unsettled[low[unsettled] < high[unsettled]]
        return low - start
