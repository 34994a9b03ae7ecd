"""The connection through which every analysis runs, always in read transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..workspace.errors import ServerError
from ..workspace.folder import Edition, Workspace
from .database import Database, Wording
from .holding import holding_of
from .remote import Remote
from .server import DATABASE, Server
from .store import clear_unused


@dataclass(kw_only=True)
class Graph(Database):
    """One build's graph, and through `edition` the tables behind it."""

    edition: Edition
    remote: Remote | None = None  # None on the workspace's own server

    def confirm_build(self) -> None:
        """Fail unless the server holds this build, whole. The workspace's own always does."""
        if self.remote and (fault := holding_of(self).fault(self.edition.build)):
            raise ServerError(self.remote.advice(fault, self.edition.workspace))


@contextmanager
def connect(workspace: Workspace) -> Iterator[Graph]:
    """Pin the published build, and reach it on the server of SEMPATH_NEO4J_URI, else on its own."""
    remote = Remote.chosen_for(workspace)
    with (
        pinned(workspace) as edition,
        remote_graph(edition, remote) if remote else local_graph(edition) as graph,
    ):
        yield graph


@contextmanager
def pinned(workspace: Workspace) -> Iterator[Edition]:
    """Hold the published build, and clear it away afterwards if a load has replaced it."""
    with workspace.pin() as edition:
        yield edition
    if workspace.manifest() != edition.manifest:
        clear_unused(workspace)


@contextmanager
def local_graph(edition: Edition) -> Iterator[Graph]:
    """Reach the workspace's own server, starting that if need be."""
    server = Server(edition.workspace, edition.build.id)
    wording = Wording(
        login_refused=(
            "Neo4j's password was changed. `sempath db stop` resets it at the next start."
        ),
        connection_lost=(
            "Neo4j stopped during the query; it may have run out of memory. The next command "
            f"starts it again. Its log is {server.home / 'console.log'}."
        ),
    )
    with server.driver(server.start()) as driver:
        yield Graph(driver, DATABASE, wording, edition=edition)


@contextmanager
def remote_graph(edition: Edition, remote: Remote) -> Iterator[Graph]:
    """Reach the build's copy. No lease holds there, so it is checked again before any answer."""
    with remote.reach() as copy:
        graph = Graph(copy.driver, copy.name, copy.wording, edition=edition, remote=remote)
        graph.confirm_build()
        try:
            yield graph
        except ServerError:
            raise
        except Exception:
            graph.confirm_build()  # a graph swapped meanwhile is the real cause
            raise
        graph.confirm_build()
