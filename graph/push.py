"""Copy a workspace's graph over Bolt into a user's own Neo4j.

Every write first locks the SempathPush node and commits together with its new position there. So a
push that is killed resumes exactly, and of two at once only the later one goes on.
"""

import os
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace

from ..cypher import named_query
from ..workspace.errors import QueryError, ServerError
from ..workspace.folder import Edition, Workspace, new_id
from ..workspace.manifest import Build
from ..workspace.progress import progress
from . import push_batches
from .connection import local_graph, pinned
from .database import Database, Run
from .holding import Copy, Fault, Holding, holding_of, mark_of, marks_in
from .push_batches import Batches, Row
from .remote import Remote

_PATIENCE_SECONDS = 20


@dataclass(frozen=True)
class Pushed:
    """`concepts` and `edges` count what this push sent: all, the rest of a copy, or nothing."""

    remote: Remote
    build: Build
    concepts: int
    edges: int
    seconds: float
    has_gds: bool


def push(
    workspace: Workspace,
    uri: str | None = None,
    *,
    user: str | None = None,
    database: str | None = None,
    password_file: str | os.PathLike[str] | None = None,
    replace: bool = False,
) -> Pushed:
    """Copy the graph into an empty database of Neo4j 5.26 or later, or finish such a copy.

    What is not given comes from SEMPATH_NEO4J_URI and its sister variables. `replace` lets another
    sempath build there be deleted first. A database that holds any other data is always refused.
    """
    remote = Remote.at(uri, user, database, password_file)
    with pinned(workspace) as edition, remote.reach(writable=True) as target:
        began = time.monotonic()
        concepts, edges = _Push(edition, remote, target, replace).run()
        seconds = time.monotonic() - began
        return Pushed(remote, edition.build, concepts, edges, seconds, target.has_gds())


class _Push:
    def __init__(self, edition: Edition, remote: Remote, target: Database, replacing: bool) -> None:
        self.edition, self.build = edition, edition.build
        self.remote, self.target, self.replacing = remote, target, replacing
        self.owner = new_id()

    def run(self) -> tuple[int, int]:
        """Return the numbers of concepts and edges sent."""
        # A first look, so that a refusal writes nothing and starts nothing. The counts of a copy
        # under way are judged later, when they hold still.
        found = holding_of(self.target)
        under_way = found.copy and not found.copy.complete
        if not under_way and self._starting_point(found) is None:
            return 0, 0
        with local_graph(self.edition) as source:
            copy = self._take_over()
            if copy is None:
                return 0, 0
            if copy.clearing:
                copy = self._clear(copy)
            sent = self.build.concepts - copy.concepts, self.build.edges - copy.edges
            outline = push_batches.outline_of(source)
            with progress("Copying concepts", sent[0]) as advance:
                concepts = push_batches.concept_batches(source, outline, copy.concepts)
                self._send("push_concepts", concepts, advance)
            with progress("Copying edges", sent[1]) as advance:
                edges = push_batches.edge_batches(source, self.target, outline, copy.edges)
                self._send("push_edges", edges, advance)
        self._finish()
        return sent

    def _starting_point(self, found: Holding) -> Copy | None:
        """Where to go on from; None if the build is there already."""
        fault = found.fault(self.build)
        if fault is None:
            return None
        if found.has_other_data:
            raise self._refusal(
                Fault.ADDED_TO if found.copy and found.concepts else Fault.OTHER_DATA
            )
        if fault is Fault.UNFINISHED:
            if not found.has_lost_data:
                return found.copy
            fault = Fault.DAMAGED
        if found.concepts and not self.replacing:
            raise self._refusal(fault)
        return Copy(
            self.build.fingerprint, found.concepts, found.edges, clearing=found.concepts > 0
        )

    def _take_over(self) -> Copy | None:
        with progress("Preparing the database"):
            # Queued behind another push's turn, this would block that push's own reads for ever.
            self._create("push_constraint", seconds=_PATIENCE_SECONDS)
            with self.target.transaction() as run:
                run("push_lock")
                # Other transactions do not see what this one has changed.
                copy = self._starting_point(holding_of(self.target))
                if copy is None:
                    run("push_end")
                # Counts cannot show additions that were made in the place of deletions.
                elif copy.clearing and self.target.run("copy_strangers"):
                    raise self._refusal(Fault.OTHER_DATA)
                else:
                    self._create("create_indexes")
                    run("push_record", record=asdict(copy) | {"owner": self.owner})
        return copy

    def _create(self, name: str, seconds: float | None = None) -> None:
        """Make a query's indexes. IF NOT EXISTS would pass over a user's that is in the way."""
        statements = named_query(name).text.split(";")
        while statements:
            try:
                with self.target.execute(statements[0], {}, seconds) as result:
                    result.consume()
            except QueryError as error:
                code = getattr(error.__cause__, "code", "")
                if code.endswith("DeadlockDetected"):
                    continue  # another push is making the same one, and Neo4j let that one win
                if seconds and re.search("TimedOut|LockClientStopped", code):
                    continue
                if not code.endswith("EquivalentSchemaRuleAlreadyExists"):
                    raise
            del statements[0]

    @contextmanager
    def _turn(self) -> Iterator[Run]:
        """A transaction in which no other push can write."""
        with self.target.transaction() as run:
            if run("push_lock") != [{"owner": self.owner}]:
                raise ServerError(
                    f"Another push has taken over the copy at {self.remote}, so this one stops."
                )
            yield run

    def _clear(self, copy: Copy) -> Copy:
        """Delete an earlier build. Edges go first, since one concept may have too many at once."""
        with progress("Deleting the earlier build", copy.edges + copy.concepts) as advance:
            outline, limit = push_batches.outline_of(self.target), push_batches.BATCH_ROWS
            for ids in push_batches.id_batches(id_ for id_ in outline if outline[id_]):
                deleted = limit
                while deleted == limit:
                    with self._turn() as run:
                        deleted = run("push_delete_edges", ids=ids, limit=limit)[0]["deleted"]
                    advance(deleted)
            for ids in push_batches.id_batches(outline):
                with self._turn() as run:
                    run("push_delete_concepts", ids=ids)
                advance(len(ids))
        empty = replace(copy, concepts=0, edges=0, clearing=False)
        with self._turn() as run:
            run("push_record", record=asdict(empty))
        return empty

    def _send(self, query: str, batches: Batches, advance: Callable[[float], None]) -> None:
        """Write each batch while the next is being read."""

        def write(rows: list[Row]) -> None:
            with self._turn() as run:
                run(query, rows=rows)
            advance(len(rows))

        with closing(batches), ThreadPoolExecutor(1) as writer:
            writing = writer.submit(lambda: None)
            for rows in batches:
                writing.result()
                writing = writer.submit(write, rows)
            writing.result()

    def _finish(self) -> None:
        """Check the counts, and only then mark the build complete."""
        with self._turn() as run:
            found = holding_of(self.target)
            whole = Copy(self.build.fingerprint, self.build.concepts, self.build.edges, True)
            if fault := replace(found, copy=whole).fault(self.build):
                raise self._refusal(fault)
            for mark in marks_in(self.target):
                self.target.run("push_unmark", name=mark)
            self.target.run("push_mark", name=mark_of(self.build))
            run("push_end")

    def _refusal(self, fault: Fault) -> ServerError:
        return ServerError(self.remote.advice(fault, self.edition.workspace))
