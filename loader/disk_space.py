"""Refuse, before the work, a load that the disk has no room for."""

import errno
import shutil

from ..workspace.errors import WorkspaceError
from ..workspace.folder import Workspace
from .inputs import Input

# Measured on SemMedDB-style files. They err low, so as not to refuse a load that would fit.
GZIP_RATIO = 4
STORE_BYTES_PER_EDGE = 200
IMPORTER_BYTES = 300 << 20  # its transaction log and padding, whatever the graph
_EVIDENCE_KINDS = ("sentence", "predication-aux")  # these build no graph


def check_room_to_load(workspace: Workspace, unread: list[Input]) -> None:
    """The old graph stays until the new one answers, so both must fit."""
    if not unread:
        return
    needed = sum(
        item.file.size * item.format.disk_share * (GZIP_RATIO if item.file.is_gzipped else 1)
        for item in unread
    )
    build = workspace.manifest().build
    if build and any(item.format.kind not in _EVIDENCE_KINDS for item in unread):
        needed += _store_bytes(build.edges)
    _check_room(workspace, needed)


def check_room_to_import(workspace: Workspace, edges: int) -> None:
    _check_room(workspace, _store_bytes(edges))


def ran_out_of_room(workspace: Workspace, error: Exception) -> bool:
    """Neo4j and DuckDB may fail in many words when they do, so look at the disk."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return shutil.disk_usage(workspace.folder).free < IMPORTER_BYTES


def _store_bytes(edges: int) -> int:
    return IMPORTER_BYTES + STORE_BYTES_PER_EDGE * edges


def _check_room(workspace: Workspace, needed: float) -> None:
    free = shutil.disk_usage(workspace.folder).free
    if free < needed:
        raise WorkspaceError(
            f"This needs about {needed / 1e9:.1f} GB on the disk of {workspace.folder}, which has "
            f"{free / 1e9:.1f} GB free. Make room, or choose another folder with --workspace."
        )
