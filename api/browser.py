"""Open Neo4j Browser on one concept, or on the paths between two."""

from ..analysis.lookup import resolve
from ..analysis.paths import paths
from ..cypher import named_query
from ..graph import db
from ..graph.connection import connect
from ..graph.literals import filled_in
from ..workspace.errors import InputError
from ..workspace.folder import Workspace
from ..workspace.progress import say

_LONGEST_LINK = 6_000  # Neo4j's web server refuses a request whose headers pass 8 KB


def browser(
    workspace: Workspace,
    concept: str | None = None,
    other: str | None = None,
    *,
    launch: bool = True,
) -> db.Login | db.RemoteLogin:
    """Open Neo4j Browser on the graph. With `launch` off, only tell where it is.

    A query waits in its editor, which draws the best supported edges of `concept`, or the best
    paths from it to `other`.
    """
    names = [name for name in (concept, other) if name is not None]
    if not names:
        return db.browser(workspace, launch=launch)
    with connect(workspace) as graph:
        ids = [resolve(graph, name).id for name in names]
    if len(ids) == 1:
        query = _drawing("draw_concept", concept=ids[0])
    else:
        query = _paths_drawing(workspace, *ids)
    if not _fits(query):
        raise InputError("The ids are too long for a link. Run `sempath browser` with no concept.")
    return db.browser(workspace, query=query, launch=launch)


def _paths_drawing(workspace: Workspace, source: str, target: str) -> str:
    found = paths(workspace, source, target)
    if not found:
        for note in found.notes:
            say(note)
        return _drawing("draw_routes", routes=[[source], [target]])
    routes = [path.ids for path in found]
    while not _fits(query := _drawing("draw_routes", routes=routes)) and len(routes) > 1:
        routes.pop()
    if found.cut or len(routes) < len(found):
        say(f"Drawing the best {len(routes)} paths; `sempath paths` lists more.")
    return query


def _drawing(name: str, **values: object) -> str:
    query = named_query(name)
    return filled_in(query, query.defaults | values)


def _fits(query: str) -> bool:
    return len(db.editor_link(query)) <= _LONGEST_LINK
