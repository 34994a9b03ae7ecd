"""Load files into a workspace: read them, build the graph once, and publish it in one rename."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
from filelock import Timeout

from ..graph.server import Server
from ..graph.store import clear_unused, create_store
from ..workspace.atomic import flush_to_disk
from ..workspace.errors import InputError, WorkspaceError
from ..workspace.folder import Workspace, new_id
from ..workspace.manifest import Build, Manifest, Part
from ..workspace.progress import say
from ..workspace.tables import GRAPH_TABLES
from .inputs import find_inputs
from .merge import merge
from .part_writer import REJECTED_FILE
from .sources import Changes, read_sources

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class LoadReport:
    added: tuple[Part, ...]
    replaced: tuple[Part, ...]
    unchanged: tuple[tuple[str, Part], ...]  # a file's name, and the part with its content
    skipped: tuple[Path, ...]  # files in folders, of no known format
    rejected_files: tuple[Path, ...]  # each rejected row, with its line and cause
    build: Build | None
    rebuilt: bool
    notes: tuple[str, ...]

    @property
    def kept(self) -> int:
        return sum(part.kept for part in self.added)

    @property
    def rejected(self) -> int:
        return sum(tally.rows for part in self.added for tally in part.rejected)


def load(
    workspace: Workspace,
    *paths: PathLike | Iterable[PathLike],
    kind: str | None = None,
    name: str | None = None,
    replace: bool = False,
) -> LoadReport:
    """Add files and folders to the workspace. If anything fails, it stays as it was.

    `kind` names the format, where a file's name and first records do not. `name` names the source.
    `replace` lets new content take the place of what that source holds.
    """
    named = [
        Path(path).expanduser()
        for item in paths
        for path in ([item] if isinstance(item, str | os.PathLike) else item)
    ]
    if not named:
        raise InputError("Name at least one file or folder to load.")
    inputs, skipped = find_inputs(named, kind, workspace.folder)
    with _loading(workspace) as build_id:
        before = workspace.manifest()
        changes = read_sources(workspace, before.parts, inputs, name, replace)
        build, notes = _build(workspace, before.build, changes, build_id)
        after = Manifest(tuple(changes.parts), build)
        if after != before:
            for part in changes.added:
                flush_to_disk(workspace.sources / part.folder)
            with workspace.lock("manifest"):
                after.write(workspace.manifest_file)
    rejects = [workspace.sources / p.folder / REJECTED_FILE for p in changes.added if p.rejected]
    return LoadReport(
        added=tuple(changes.added),
        replaced=tuple(changes.replaced),
        unchanged=tuple(changes.unchanged),
        skipped=tuple(skipped),
        rejected_files=tuple(rejects),
        build=build,
        rebuilt=build != before.build,
        notes=(*changes.notes, *notes),
    )


@contextmanager
def _loading(workspace: Workspace) -> Iterator[str]:
    """Be the workspace's only load, and clear up whatever is not published by the end."""
    workspace.create()
    lock, build_id = workspace.lock("load"), new_id()
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say("Waiting for another load of this workspace to end.")
        lock.acquire()
    try:
        clear_unused(workspace)
        with workspace.lease(build_id):
            yield build_id
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        raise WorkspaceError(f"The load failed, and changed nothing: {error}") from error
    finally:
        clear_unused(workspace)
        lock.release()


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
    server = Server(workspace, build_id)
    create_store(server, merged.nodes, merged.edges)
    shutil.rmtree(merged.nodes.parent)
    flush_to_disk(folder)
    server.start()
    return merged.build, merged.notes
