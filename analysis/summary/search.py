"""The deep search around a seed: Cypher extends its paths a hop at a time, within a budget."""

from dataclasses import dataclass, field
from typing import Any

from ...graph.connection import Graph
from ..lookup import Concept


@dataclass
class Reached:
    concept: Concept
    number: int
    route: list[str]  # the likeliest of the paths by which it was first reached
    best: float  # the chance of walking that path
    reach: float  # the chance of arriving by any path so far
    expanded: bool = False


@dataclass
class Surroundings:
    """The concepts reached, the seeds first, and the weighted arcs between their numbers."""

    reached: list[Reached]
    sources: list[int] = field(default_factory=list)
    targets: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    edges_read: int = 0

    def waiting(self, hops: int) -> list[Reached]:
        """The concepts whose paths could be extended, and have not been."""
        return [node for node in self.reached if not node.expanded and len(node.route) <= hops]


def search(
    graph: Graph, seeds: list[Concept], *, hops: int, budget: int, **steps: Any
) -> Surroundings:
    """Follow simple paths of up to `hops` edges from the seeds. `steps` goes to the query.

    The seeds' own edges are always read. `budget` bounds the further edges read (0 for no bound).
    """
    found = Surroundings([Reached(seed, n, [seed.id], 1.0, 1.0) for n, seed in enumerate(seeds)])
    by_id = {node.concept.id: node for node in found.reached}
    seed_ids = list(by_id)
    for hop in range(hops):
        frontier = found.waiting(hops)
        if hop and budget:
            frontier = _affordable(frontier, (budget - found.edges_read) // (hops - hop))
        starts = []
        for node in frontier:
            node.expanded = True
            found.edges_read += node.concept.degree if hop else 0
            starts.append(
                {
                    "id": node.concept.id,
                    "number": node.number,
                    "reach": node.reach,
                    "best": node.best,
                }
            )
        [columns] = graph.run("summary_search", frontier=starts, seed=seed_ids, **steps)
        for *traits, reach, best, sources, weights in zip(*columns.values(), strict=True):
            node = by_id.get(traits[0])
            if node is None:
                route = [*found.reached[sources[0]].route, traits[0]]
                node = Reached(Concept(*traits), len(found.reached), route, best, 0.0)
                by_id[traits[0]] = node
                found.reached.append(node)
            node.reach += reach
            found.sources += sources
            found.targets += [node.number] * len(sources)
            found.weights += weights
    return found


def _affordable(waiting: list[Reached], allowance: int) -> list[Reached]:
    """Choose the concepts that carry the most of the walk for each edge read."""
    chosen = []
    for node in sorted(waiting, key=lambda node: (-node.reach / node.concept.degree, node.number)):
        if node.concept.degree <= allowance:
            allowance -= node.concept.degree
            chosen.append(node)
    return chosen
