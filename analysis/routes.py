"""Write a route, a list of concept ids, as text with the edges of each hop."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..graph.connection import Graph
from ..workspace.predicates import SYMMETRIC, arrow

PARALLEL_EDGES_SHOWN = 3
MORE_STEPS = "Generic concepts and negated edges are steps only with --generic and --negated."


@dataclass(frozen=True)
class Route:
    text: str
    support: list[int]  # of each hop's best edge


def describe_routes(
    graph: Graph, routes: Sequence[Sequence[str]], *, negated: bool, directed: bool = False
) -> list[Route]:
    pairs = sorted({hop for route in routes for hop in pairwise(route)})
    hops = {tuple(row["hop"]): row for row in graph.run("hops", hops=pairs, negated=negated)}
    described = []
    for route in routes:
        words, support = [hops[route[0], route[1]]["names"][0]], []
        for hop in map(hops.__getitem__, pairwise(route)):
            edges = [e for e in hop["edges"] if not directed or e[1] or e[0] in SYMMETRIC]
            arrows = list(dict.fromkeys(arrow(name, forward=ahead) for name, ahead, _ in edges))
            if len(arrows) > PARALLEL_EDGES_SHOWN:
                arrows[PARALLEL_EDGES_SHOWN:] = [f"{len(arrows) - PARALLEL_EDGES_SHOWN} more"]
            words += [arrows[0] if len(arrows) == 1 else f"[{', '.join(arrows)}]", hop["names"][1]]
            support.append(edges[0][2])
        described.append(Route(" ".join(words), support))
    return described
