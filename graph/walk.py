"""Personalised PageRank, run by GDS."""

from collections.abc import Sequence

import numpy as np

from ..workspace.folder import new_id
from .connection import Graph


def personalised_page_rank(
    graph: Graph,
    sources: Sequence[int],
    targets: Sequence[int],
    weights: Sequence[float],
    *,
    seeds: Sequence[int],
    restart: float,
    iterations: int = 50,
) -> np.ndarray:
    """Score the nodes 0, 1, 2... of weighted arcs by a walk that restarts at the `seeds`.

    GDS drops the score that reaches a dead end. Scaling to sum 1 returns it to the seeds.
    """
    name = f"sempath-{new_id()}"
    try:
        graph.run("project_arcs", name=name, sources=sources, targets=targets, weights=weights)
        [walk] = graph.run(
            "page_rank", name=name, seed=list(seeds), damping=1 - restart, iterations=iterations
        )
    finally:
        graph.run("drop_projection", name=name)
    scores = np.bincount(walk["nodes"], walk["scores"])
    return scores / scores.sum()
