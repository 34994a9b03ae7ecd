"""One database behind a driver: its queries and transactions, with failures put into words."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..cypher import named_query
from ..workspace.errors import QueryError, ServerError
from ..workspace.folder import new_id

if TYPE_CHECKING:
    from neo4j import Driver, Result, Session

Rows = list[dict[str, Any]]
Run = Callable[..., Rows]  # takes the name of a query in cypher/, and its parameters

_READ_ONLY_CODES = ("AccessMode", "ForbiddenOnReadOnlyDatabase", "WriteOnReadOnlyAccessDatabase")
_UNKNOWN_GDS = ("There is no procedure with the name `gds.", "Unknown function 'gds.")


@dataclass(frozen=True)
class Wording:
    """What to tell the user about each failure, which depends on whose server it is."""

    login_refused: str
    connection_lost: str
    no_such_database: str = "Neo4j has lost its database. Run `sempath db stop`, and try again."
    no_gds: str = "Neo4j started without GDS. Run `sempath db stop`, and try again."
    read_only: str = (
        "The graph is read-only. To add edges, put them in a table and `sempath load` it."
    )


@dataclass
class Database:
    driver: "Driver"
    name: str | None  # None for the user's home database
    wording: Wording
    writable: bool = False  # only a push writes

    def run(self, name: str, /, **parameters: Any) -> Rows:
        """Run a query of cypher/ and return its rows."""
        with self.stream(name, **parameters) as records:
            return _rows(records)

    @contextmanager
    def stream(self, name: str, /, **parameters: Any) -> Iterator["Result"]:
        query = named_query(name)
        with self.execute(query.text, query.defaults | parameters) as records:
            yield records

    @contextmanager
    def execute(
        self, text: Any, parameters: Mapping[str, Any], seconds: float | None = None
    ) -> Iterator["Result"]:
        """Run any Cypher in a transaction of its own. Ctrl-C ends it on the server too."""
        from neo4j import Query

        tag = new_id()
        with self._session() as session:
            try:
                yield session.run(Query(text, {"sempath": tag}, timeout=seconds), dict(parameters))
            except KeyboardInterrupt:
                self.run("terminate_query", tag=tag)
                raise

    @contextmanager
    def transaction(self) -> Iterator[Run]:
        """Yield a `run` whose queries all take effect if the block ends well, or else none."""
        with self._session() as session, session.begin_transaction() as transaction:

            def run(name: str, /, **parameters: Any) -> Rows:
                query: Any = named_query(name)
                return _rows(transaction.run(query.text, query.defaults | parameters))

            yield run

    def has_gds(self) -> bool:
        return bool(self.run("gds_present"))

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn the driver's errors into sempath's."""
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        try:
            yield
        except AuthError as error:
            raise ServerError(self.wording.login_refused) from error
        except Neo4jError as error:
            raise self._explain(error.code or "", error.message or str(error)) from error
        except (OverflowError, UnicodeEncodeError) as error:
            raise QueryError(f"Neo4j cannot take this query or parameter: {error}.") from error
        except DriverError as error:
            raise ServerError(self.wording.connection_lost) from error

    @contextmanager
    def _session(self) -> Iterator["Session"]:
        from neo4j import READ_ACCESS, WRITE_ACCESS

        with (
            self.explaining(),
            self.driver.session(
                database=self.name,
                default_access_mode=WRITE_ACCESS if self.writable else READ_ACCESS,
                notifications_min_severity="OFF",
            ) as session,
        ):
            yield session

    def _explain(self, code: str, message: str) -> QueryError | ServerError:
        if code.endswith(_READ_ONLY_CODES):
            return QueryError(self.wording.read_only)
        if code.endswith("DatabaseNotFound"):
            return ServerError(self.wording.no_such_database)
        if message.startswith(_UNKNOWN_GDS) and not self.has_gds():
            return ServerError(self.wording.no_gds)
        return QueryError(f"Neo4j: {message}")


def _rows(records: "Result") -> Rows:
    columns = records.keys()
    return [dict(zip(columns, record, strict=True)) for record in records]
