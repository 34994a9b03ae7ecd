"""Write a route, a list of concept ids, as text with the edges of each hop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..graph.connection import Graph
from ..workspace.errors import ServerError
from ..workspace.predicates import arrow
from ..workspace.result import Drawn
from .edges import edges_of
from .filter import Filter

PARALLEL_EDGES_SHOWN = 3
MORE_STEPS = "Generic concepts and negated edges are steps only with --generic and --negated."

# Whether a route's hop of this number may take a predicate, forward or back.
MayTake = Callable[[int, str, bool], bool]


@dataclass(frozen=True)
class Route:
    text: str
    support: list[int]  # of each hop's best edge
    against: list[int]  # and of that edge's negation
    drawn: Drawn


def describe_routes(
    graph: Graph, routes: Sequence[Sequence[str]], filter_: Filter, may_take: MayTake
) -> list[Route]:
    hops = edges_of(graph, (hop for route in routes for hop in pairwise(route)), filter_)
    described = []
    for route in routes:
        words, bests, statements = [], [], []
        for number, (start, end) in enumerate(pairwise(route)):
            edges = [
                edge
                for edge in hops[start, end]
                if edge.support >= filter_.min_support
                and may_take(number, edge.predicate, edge.subject == start)
            ]
            if not edges:
                raise ServerError(
                    f"The server lacks the workspace's edge between {start} and {end}. "
                    "If it holds a copy that was edited, run `sempath db push --replace`."
                )
            arrows = [*dict.fromkeys(arrow(e.predicate, forward=e.subject == start) for e in edges)]
            if len(arrows) > PARALLEL_EDGES_SHOWN:
                arrows[PARALLEL_EDGES_SHOWN:] = [f"{len(arrows) - PARALLEL_EDGES_SHOWN} more"]
            best = edges[0]
            names = {best.subject: best.subject_name, best.object: best.object_name}
            words = words or [names[start]]
            words += [arrows[0] if len(arrows) == 1 else f"[{', '.join(arrows)}]", names[end]]
            bests.append(best)
            statements += [edge.statement for edge in edges]
        support, against = [e.support for e in bests], [e.against for e in bests]
        described.append(Route(" ".join(words), support, against, Drawn([route], statements)))
    return described
