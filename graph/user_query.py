"""Run a user's own Cypher, or a query of cypher/ by its name."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

from ..cypher import Kind
from ..workspace.errors import InputError
from ..workspace.folder import Workspace
from ..workspace.result import Result, fetch_limit, recorded
from . import catalogue
from .connection import connect

_NO_ROWS = (
    "Built-in queries match a concept exactly, as `sempath find` spells it. "
    "Those about years need dated papers."
)


@recorded
def cypher(
    workspace: Workspace,
    query: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    *,
    top: int = 0,
    all: bool = False,
    show: bool = False,
) -> Result[dict[str, Any]]:
    """Return the rows of a read-only query, with nodes, edges and paths as plain data.

    `query` is Cypher, or the name of a built-in query. With none, the rows list the built-in
    questions, and with `all` sempath's internal queries too. With `show` nothing runs: the one
    row's `query` is the built-in query with its values written in, to paste into Browser.
    """
    values, limit, advice = dict(parameters or {}), fetch_limit(top), []
    if query is None:
        if values or show:
            raise InputError("Name a query too. `sempath cypher` alone lists them.")
        return catalogue.listing(internal=all, top=top)
    if all:
        raise InputError("--all lists the queries, so give it no query. For all rows, use --top 0.")
    if re.fullmatch(r"[\w./-]*", query.strip()):
        named = catalogue.look_up(query)
        if show:
            return Result(["query"], [{"query": catalogue.for_browser(named, values)}])
        query, values = named.text, catalogue.values_to_run(named, values)
        advice = [_NO_ROWS] if named.kind == Kind.QUESTION else []
    elif show:
        raise InputError("--show takes the name of a built-in query. `sempath cypher` lists them.")
    with connect(workspace) as graph, graph.execute(query, values) as records:
        columns = records.keys()
        rows = [
            dict(zip(columns, map(_plain, record), strict=True))
            for record in islice(records, limit)
        ]
    return Result(columns, rows, top=top, notes=[] if rows else advice)


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    from neo4j.graph import Node, Path, Relationship

    match value:
        case Node():
            return {"labels": sorted(value.labels), **value}
        case Relationship():
            # An end's id is known only if the query returns that node too.
            ends = zip(("subject", "object"), value.nodes, strict=True)
            known = {side: node["id"] for side, node in ends if node}
            return {**known, "predicate": value.type, **value}
        case Path():
            nodes, edges = map(_plain, value.nodes), map(_plain, value.relationships)
            return {"nodes": list(nodes), "edges": list(edges)}
        case list():
            return list(map(_plain, value))
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case _:
            return str(value)
