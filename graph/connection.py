"""The connection through which every query runs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..cypher import named_query
from ..workspace.errors import QueryError, ServerError
from ..workspace.folder import Edition, Workspace, new_id
from .server import DATABASE, Server
from .store import clear_unused

if TYPE_CHECKING:
    from neo4j import Driver, Result


class Graph:
    """One build's graph, and through `edition` the tables behind it."""

    def __init__(self, edition: Edition, server: Server, driver: "Driver") -> None:
        self.edition = edition
        self._server = server
        self._driver = driver

    def run(self, name: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run a query of cypher/ and return its rows."""
        with self.stream(name, **parameters) as records:
            columns = records.keys()
            return [dict(zip(columns, record, strict=True)) for record in records]

    @contextmanager
    def stream(self, name: str, /, **parameters: Any) -> Iterator["Result"]:
        query = named_query(name)
        with self.execute(query.text, query.defaults | parameters) as records:
            yield records

    @contextmanager
    def execute(self, text: Any, parameters: Mapping[str, Any]) -> Iterator["Result"]:
        """Run any Cypher, read-only. Ctrl-C ends it on the server too."""
        from neo4j import READ_ACCESS, Query
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        tag = new_id()
        try:
            with self._driver.session(
                database=DATABASE, default_access_mode=READ_ACCESS
            ) as session:
                try:
                    yield session.run(Query(text, metadata={"sempath": tag}), dict(parameters))
                except KeyboardInterrupt:
                    self.run("terminate_query", tag=tag)
                    raise
        except AuthError as error:
            raise ServerError(
                "Neo4j's password was changed. `sempath db stop` resets it at the next start."
            ) from error
        except Neo4jError as error:
            raise QueryError(_explain(error.code or "", error.message or str(error))) from error
        except (OverflowError, UnicodeEncodeError) as error:
            raise QueryError(f"Neo4j cannot take this query or parameter: {error}.") from error
        except DriverError as error:
            raise ServerError(
                "Neo4j stopped during the query; it may have run out of memory. The next command "
                f"starts it again. Its log is {self._server.home / 'console.log'}."
            ) from error


@contextmanager
def connect(workspace: Workspace) -> Iterator[Graph]:
    """Pin the published build and reach its server, starting that if need be."""
    with workspace.pin() as edition:
        server = Server(workspace, edition.build.id)
        with server.driver(server.start()) as driver:
            yield Graph(edition, server, driver)
    if workspace.manifest() != edition.manifest:
        clear_unused(workspace)


def _explain(code: str, message: str) -> str:
    if code.endswith(
        ("AccessMode", "ForbiddenOnReadOnlyDatabase", "WriteOnReadOnlyAccessDatabase")
    ):
        return "The graph is read-only. To add edges, put them in a table and `sempath load` it."
    return f"Neo4j: {message}"
