"""How two concepts are linked."""

from dataclasses import dataclass

from ..graph.connection import connect
from ..workspace.errors import InputError
from ..workspace.folder import Workspace
from ..workspace.result import Result, fetch_limit
from .lookup import resolve
from .routes import MORE_STEPS, describe_routes

MAX_HOPS = 3


@dataclass(frozen=True)
class Path:
    rank: int
    score: float
    hops: int
    ids: list[str]
    path: str
    support: list[int]  # of each hop's best edge


def paths(
    workspace: Workspace,
    source: str,
    target: str,
    *,
    hops: int = MAX_HOPS,
    generic: bool = False,
    negated: bool = False,
    top: int = 10,
) -> Result[Path]:
    """Rank the routes that visit no concept twice, walking edges in either direction.

    A route's score multiplies log2(1 + support) for each hop and 2/3 / sqrt(degree) for each middle
    concept. `generic` and `negated` let generic concepts and negated edges be steps.
    """
    if not 1 <= hops <= MAX_HOPS:
        raise InputError(
            f"--hops takes 1 to {MAX_HOPS}. Longer paths join nearly every pair of concepts, "
            "and most of them hold a wrong claim."
        )
    limit = fetch_limit(top)
    with connect(workspace) as graph:
        a, b = resolve(graph, source), resolve(graph, target)
        if a.id == b.id:
            raise InputError(f'"{source}" and "{target}" are the same concept, {a}.')
        steps = {"hops": hops, "generic": generic, "negated": negated}
        found = graph.run("paths", source=a.id, target=b.id, limit=limit, **steps)
        routes = describe_routes(graph, [row["ids"] for row in found], negated=negated)
    rows = [
        Path(rank, row["score"], len(route.support), row["ids"], route.text, route.support)
        for rank, (row, route) in enumerate(zip(found, routes, strict=True), start=1)
    ]
    notes = (
        [] if rows else [f"No path joins {a.name} and {b.name} within --hops {hops}. {MORE_STEPS}"]
    )
    return Result(Path, rows, top=top, notes=notes)
