"""Put all that a workspace cannot derive into one file, and make a workspace of it again."""

import dataclasses
import filecmp
import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ..graph.store import clear_unused
from ..workspace.atomic import flush_to_disk, replacing
from ..workspace.errors import InputError, WorkspaceError
from ..workspace.folder import Workspace, new_id
from ..workspace.manifest import Build, Manifest, Part
from .backup_archive import Archive, open_archive, refusing_damage, write_archive
from .copies import (
    PARTS_FILE,
    Copy,
    copy_note,
    holding_copies,
    keep_copies,
    kept_copies,
    link_part,
    part_files,
    shelve,
    unreadable_table,
)
from .publish import changing, publish
from .sources import Changes


@dataclass(frozen=True)
class Backup:
    """What a backup holds. After a restore, `build` is the graph made from it."""

    file: Path
    parts: tuple[Part, ...]
    copies: tuple[str, ...]
    models: tuple[str, ...]
    build: Build | None = None
    notes: tuple[str, ...] = ()


def write_backup(workspace: Workspace, file: str | os.PathLike[str], replace: bool) -> Backup:
    """Back up one manifest's parts. The lease keeps them, whatever a load publishes meanwhile."""
    path = Path(file).expanduser().resolve()
    _check_destination(workspace, path, replace)
    if not _contents(workspace):
        raise WorkspaceError(f"The workspace {workspace.folder} holds nothing to back up.")
    with holding_copies(workspace), workspace.lease(new_id()):
        manifest, models = workspace.manifest(), workspace.model_names()
        copies = kept_copies(workspace, manifest)
        files = _files_of(workspace.sources, manifest.parts)
        for copy in copies:
            files += [copy.folder / PARTS_FILE, *_files_of(copy.folder, copy.parts)]
        files += [workspace.models / f"{name}.parquet" for name in models]
        names = {file.relative_to(workspace.folder).as_posix(): file for file in files}
        try:
            with replacing(path) as draft:
                write_archive(draft, Manifest(manifest.parts), names)
                _check_destination(workspace, path, replace)
        except OSError as error:
            raise WorkspaceError(f"{path} was not written: {error}") from error
    if workspace.manifest() != manifest:
        clear_unused(workspace)
    return Backup(path, manifest.parts, tuple(copy.name for copy in copies), models)


def restore_backup(workspace: Workspace, file: str | os.PathLike[str], replace: bool) -> Backup:
    """Check the whole backup and build its graph, before anything of the workspace's is moved."""
    path = Path(file).expanduser()
    with open_archive(path) as archive:
        _check_vacant(workspace, replace)
        with changing(workspace) as build_id, workspace.scratch() as scratch:
            _check_vacant(workspace, replace)  # a load may have ended meanwhile
            unpacked = Workspace(scratch)
            copies, models = _unpack(archive, unpacked), unpacked.model_names()
            changes = _swap_parts(workspace, unpacked, archive.manifest.parts)
            build, notes = publish(workspace, changes, build_id)
            # From here on there are only renames.
            changes.notes += _swap_models(workspace, unpacked)
            names = _add_copies(workspace, copies)
    return Backup(path, tuple(changes.parts), names, models, build, (*notes, *changes.notes))


def _check_destination(workspace: Workspace, path: Path, replace: bool) -> None:
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    if workspace.manages(path):
        raise InputError(f"{path} is among the workspace's own files. Put the backup elsewhere.")
    if path.exists() and not replace:
        raise InputError(f"{path} exists. Name another file, or use --replace to overwrite it.")


def _check_vacant(workspace: Workspace, replace: bool) -> None:
    if (contents := _contents(workspace)) and not replace:
        raise WorkspaceError(
            f"The workspace {workspace.folder} already holds {contents}. Restore into a new "
            "folder with --workspace, or use --replace to set those aside."
        )


def _contents(workspace: Workspace) -> str:
    manifest = workspace.manifest()
    held = {
        "sources": sorted({part.source for part in manifest.parts}),
        "unloaded copies": [copy.name for copy in kept_copies(workspace, manifest)],
        "models": workspace.model_names(),
    }
    return " and ".join(f"{kind} ({', '.join(names)})" for kind, names in held.items() if names)


def _files_of(parent: Path, parts: Sequence[Part]) -> list[Path]:
    if table := unreadable_table(parent, parts):
        raise WorkspaceError(
            f"{table} is missing or damaged, so a backup could not be restored. Unload its source "
            "if it is loaded, delete the copy (`sempath copies`), and load the files again."
        )
    return [file for part in parts for file in part_files(parent / part.folder)]


def _unpack(archive: Archive, unpacked: Workspace) -> list[Copy]:
    """Unpack and check everything, and return the copies."""
    archive.unpack(unpacked.folder)
    with refusing_damage(archive.path):
        copies = kept_copies(unpacked, Manifest())
        lists = [(copy.folder, copy.parts) for copy in copies]
        for parent, parts in [(unpacked.sources, archive.manifest.parts), *lists]:
            if table := unreadable_table(parent, parts):
                raise ValueError(f"{table.relative_to(unpacked.folder)} cannot be read")
    flush_to_disk(unpacked.folder)
    return copies


def _swap_parts(workspace: Workspace, unpacked: Workspace, parts: Sequence[Part]) -> Changes:
    """Put the backup's parts beside the workspace's, and copy those that it does not hold."""
    changes = Changes(replaced=list(workspace.manifest().parts))
    for part in parts:
        changes.added.append(dataclasses.replace(part, folder=new_id()))
        link_part(unpacked.sources / part.folder, workspace.sources / changes.added[-1].folder)
    changes.parts = list(changes.added)
    returning = _anywhere(parts)
    lost = [part for part in changes.replaced if not _anywhere([part]) <= returning]
    changes.notes += [copy_note(workspace, copy) for copy in keep_copies(workspace, lost)]
    return changes


def _swap_models(workspace: Workspace, unpacked: Workspace) -> list[str]:
    aside = workspace.models / f"replaced-{datetime.now():%Y%m%d-%H%M%S-%f}"
    for file in sorted(workspace.models.glob("*.parquet")):
        restored = unpacked.models / file.name
        if not (restored.exists() and filecmp.cmp(file, restored, shallow=False)):
            aside.mkdir(exist_ok=True)
            file.rename(aside / file.name)
    for file in sorted(unpacked.models.glob("*.parquet")):
        workspace.models.mkdir(exist_ok=True)
        file.replace(workspace.models / file.name)
    return [f"The models that the backup lacks were moved to {aside}"] * aside.exists()


def _add_copies(workspace: Workspace, copies: list[Copy]) -> tuple[str, ...]:
    """Add those that the workspace lacks, and return the names of all."""
    with holding_copies(workspace):
        held = {copy.parts: copy.folder for copy in kept_copies(workspace, workspace.manifest())}
        folders = [held.get(c.parts) or shelve(workspace, c.folder, c.name) for c in copies]
    return tuple(folder.name for folder in folders)


def _anywhere(parts: Sequence[Part]) -> set[Part]:
    """The parts, whatever folders they are in."""
    return {dataclasses.replace(part, folder="") for part in parts}
