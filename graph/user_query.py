"""Run a user's own Cypher, or a query of cypher/ by its name."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

from ..cypher import named_query, query_names
from ..workspace.errors import InputError
from ..workspace.folder import Workspace
from ..workspace.result import Result, fetch_limit
from .connection import connect


def cypher(
    workspace: Workspace, query: str, parameters: Mapping[str, Any] | None = None, *, top: int = 0
) -> Result[dict[str, Any]]:
    """Return the rows of a read-only query, with nodes, edges and paths as plain data."""
    values = dict(parameters or {})
    if query in query_names():
        query, values = named_query(query).text, named_query(query).defaults | values
    elif re.fullmatch(r"[\w.-]*", query.strip()):
        raise InputError(
            f'No query is named "{query}". Give Cypher, or {", ".join(query_names())}.'
        )
    with connect(workspace) as graph, graph.execute(query, values) as records:
        columns = records.keys()
        rows = [
            dict(zip(columns, map(_plain, record), strict=True))
            for record in islice(records, fetch_limit(top))
        ]
    return Result(columns, rows, top=top)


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
