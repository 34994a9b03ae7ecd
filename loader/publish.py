"""Change a workspace's parts: build their graph, and publish it in one rename."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
import pyarrow as pa
from filelock import Timeout

from ..graph.server import Server
from ..graph.store import clear_unused, create_store
from ..workspace.atomic import flush_to_disk
from ..workspace.errors import ServerError, WorkspaceError
from ..workspace.folder import Workspace, new_id
from ..workspace.manifest import Build, Manifest
from ..workspace.progress import say
from ..workspace.receipts import settle_receipts
from ..workspace.tables import GRAPH_TABLES
from .disk_space import check_room_to_import, ran_out_of_room
from .merge import merge
from .sources import Changes


@contextmanager
def changing(workspace: Workspace) -> Iterator[str]:
    """Be the workspace's only load, and clear up whatever is not published by the end."""
    workspace.create()
    lock, build_id = workspace.lock("load"), new_id()
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say("Waiting for another load of this workspace to end.")
        lock.acquire()
    try:
        settle_receipts(workspace)
        clear_unused(workspace)
        with workspace.lease(build_id):
            yield build_id
    except (OSError, ServerError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        if ran_out_of_room(workspace, error):
            raise WorkspaceError(
                f"The disk of {workspace.folder} is full, so nothing was changed. Make room and "
                "run it again: the files that were finished need no second reading."
            ) from error
        if isinstance(error, duckdb.Error):
            raise WorkspaceError(f"The load failed, and changed nothing: {error}") from error
        raise
    finally:
        try:
            clear_unused(workspace)
        finally:
            lock.release()


def publish(
    workspace: Workspace, changes: Changes, build_id: str
) -> tuple[Build | None, list[str]]:
    """Make `changes.parts` the workspace's parts. Call it inside `changing`."""
    before = workspace.manifest()
    build, notes = _build(workspace, before.build, changes, build_id)
    after = Manifest(tuple(changes.parts), build)
    if after != before:
        for part in changes.added:
            flush_to_disk(workspace.sources / part.folder)
        with workspace.lock("manifest"):
            after.write(workspace.manifest_file)
        settle_receipts(workspace)
    return build, notes


def _build(
    workspace: Workspace, current: Build | None, changes: Changes, build_id: str
) -> tuple[Build | None, list[str]]:
    """Return the build for the changed parts, with its server answering if it is a new one."""
    touched = any(GRAPH_TABLES & set(part.tables) for part in changes.added + changes.replaced)
    if current and not Server(workspace, current.id).store.is_dir():
        current, touched = None, True
    if not touched:
        return current, []
    folder = workspace.builds / build_id
    merged = merge(workspace.sources, changes.parts, folder)
    if merged is None:
        return None, []
    if current and current.fingerprint == merged.build.fingerprint:
        return current, merged.notes
    check_room_to_import(workspace, merged.build.edges)
    pa.default_memory_pool().release_unused()  # the importer needs it
    server = Server(workspace, build_id)
    create_store(server, merged.nodes, merged.edges)
    shutil.rmtree(merged.nodes.parent)
    flush_to_disk(folder)
    server.start()
    return merged.build, merged.notes
