"""Find exactly the best routes between two sets of concepts, reading few of the others."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..workspace.errors import InputError
from .arcs import ARCS_AT_A_TIME, Arcs, reversed_steps

MAX_ROUTES = 1_000_000
_DECIMALS = 12  # scores that differ less are equal, and fall in the order of their ids
_FIRST_ARCS = 1 << 12
_WIDTH = 4  # concepts in the longest route


@dataclass(frozen=True)
class Shape:
    """What a route may use: marks of the steps for each hop, and of concepts for each middle."""

    steps: tuple[np.ndarray, ...]
    middles: tuple[np.ndarray, ...]


def best_routes(
    arcs: Arcs, sources: np.ndarray, targets: np.ndarray, shapes: Iterable[Shape], limit: int
) -> list[tuple[float, list[int]]]:
    """Scores and concepts. No route may have two of the `shapes`.

    A route leaves a set by the member that has the best hop, and passes through no other.
    """
    best = _Best(limit)
    is_inner = ~arcs.marks(np.append(sources, targets))
    for shape in shapes:
        if not shape.middles:
            hops = arcs.hops(sources, shape.steps[0], arcs.marks(targets))
            best.add(hops.strength, hops.starts, hops.ends)
            continue
        near = _Ring(arcs, sources, shape.steps[0], shape.middles[0] & is_inner)
        far = _Ring(arcs, targets, reversed_steps(shape.steps[-1]), shape.middles[-1] & is_inner)
        if len(shape.middles) == 1:
            shared = np.flatnonzero(near.is_waiting & far.is_waiting)
            scores = near.strength[shared] * far.strength[shared] * arcs.specificity(shared)
            best.add(scores, near.end[shared], shared, far.end[shared])
        else:
            _bridge(arcs, near, far, shape.steps[1], best)
    return best.listed()


def _bridge(arcs: Arcs, near: "_Ring", far: "_Ring", steps: np.ndarray, best: "_Best") -> None:
    """Read the rings' arcs by turns, the most promising concepts first.

    A route is still unseen only if both of its middles are waiting. Its middle hop is no stronger
    than either's strongest edge, so its score is at most the product of their promises.
    """
    budget = _FIRST_ARCS
    while True:
        for own, other, marks in ((near, far, steps), (far, near, reversed_steps(steps))):
            bound = near.promise * far.promise
            if not bound or bound * (1 + 1e-9) + 10**-_DECIMALS < best.threshold:
                return
            hops = arcs.hops(own.take(budget), marks, other.is_waiting)
            first, second = (hops.starts, hops.ends) if own is near else (hops.ends, hops.starts)
            scores = near.weight(first) * far.weight(second) * hops.strength
            best.add(scores, near.end[first], first, second, far.end[second])
        budget = min(2 * budget, ARCS_AT_A_TIME)


class _Ring:
    """The concepts one hop from an end. Arrays are by concept."""

    def __init__(self, arcs: Arcs, ends: np.ndarray, steps: np.ndarray, marks: np.ndarray) -> None:
        hops = arcs.hops(ends, steps, marks)
        hops = hops.best_to_each_end() if len(ends) > 1 else hops
        self._arcs = arcs
        self.is_waiting = arcs.marks(hops.ends)
        self.end, self.strength = np.zeros(len(marks), np.int32), np.zeros(len(marks))
        self.end[hops.ends], self.strength[hops.ends] = hops.starts, hops.strength
        promises = self.weight(hops.ends) * np.sqrt(np.log2(1 + arcs.snapshot.strongest[hops.ends]))
        order = np.argsort(-promises)
        self._queue, self._promises = hops.ends[order], np.append(promises[order], 0)
        self._costs = np.append(0, np.cumsum(arcs.sizes(self._queue)))
        self._taken = 0

    @property
    def promise(self) -> float:
        """That of the next concept, or 0 if none waits."""
        return self._promises[self._taken]

    def weight(self, middles: np.ndarray) -> np.ndarray:
        return self.strength[middles] * self._arcs.specificity(middles)

    def take(self, budget: int) -> np.ndarray:
        """The next concepts, with about `budget` arcs."""
        stop = int(np.searchsorted(self._costs, self._costs[self._taken] + budget))
        taken = self._queue[self._taken : stop]
        self._taken += len(taken)
        self.is_waiting[taken] = False
        return taken


class _Best:
    def __init__(self, limit: int) -> None:
        self.threshold = 0.0  # no lower score can be among the best
        self._limit = limit
        self._scores = np.zeros(0)
        self._routes = np.zeros((0, _WIDTH), np.int64)  # short ones end in -1

    def add(self, scores: np.ndarray, *concepts: np.ndarray) -> None:
        scores = np.round(scores, _DECIMALS)
        if len(scores) > self._limit:
            self.threshold = max(self.threshold, np.partition(scores, -self._limit)[-self._limit])
        kept = np.flatnonzero(scores >= self.threshold)
        routes = np.full((len(kept), _WIDTH), -1)
        routes[:, : len(concepts)] = np.column_stack([column[kept] for column in concepts])
        self._scores = np.append(self._scores, scores[kept])
        self._routes = np.concatenate([self._routes, routes])
        if len(self._scores) >= self._limit:
            self._trim()
            self.threshold = self._scores[-1]
        if len(self._scores) > MAX_ROUTES:
            raise InputError(
                f"Over {MAX_ROUTES:,} routes join them. Ask for fewer with --top, or narrow them "
                "with --hops, --type or --min-support."
            )

    def listed(self) -> list[tuple[float, list[int]]]:
        self._trim()
        routes = ([c for c in route if c >= 0] for route in self._routes.tolist())
        return list(zip(self._scores.tolist(), routes, strict=True))

    def _trim(self) -> None:
        order = np.lexsort((*self._routes.T[::-1], -self._scores))[: self._limit]
        self._scores, self._routes = self._scores[order], self._routes[order]
