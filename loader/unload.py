"""Take a source out of the graph, and bring it back from the copy that the workspace keeps."""

import dataclasses
from dataclasses import dataclass

from ..workspace.errors import InputError, WorkspaceError
from ..workspace.folder import Workspace, new_id
from ..workspace.manifest import Build, Part
from ..workspace.result import Result
from .copies import (
    Copy,
    copy_folders,
    copy_note,
    delete_copy,
    keep_copies,
    kept_copies,
    link_part,
    unreadable_table,
)
from .load import LoadReport
from .publish import changing, publish
from .sources import Arrival, Changes, admit, check_source_name


@dataclass(frozen=True)
class UnloadReport:
    removed: tuple[Part, ...]
    copy: str  # the name to give `reload`
    build: Build | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class KeptCopy:
    name: str
    source: str
    files: list[str]
    rows: int
    bytes: int
    folder: str


def unload(workspace: Workspace, name: str) -> UnloadReport:
    """Take the source `name`, or one of its files, out of the graph, and keep a copy of it.

    `reload` brings the copy back, without the original files.
    """
    _parts_named(workspace, name)  # a wrong name neither waits for a load nor makes a workspace
    with changing(workspace) as build_id:
        leaving = _parts_named(workspace, name)
        staying = [part for part in workspace.manifest().parts if part not in leaving]
        [copy] = keep_copies(workspace, leaving)
        changes = Changes(parts=staying, replaced=leaving)
        build, notes = publish(workspace, changes, build_id)
    return UnloadReport(tuple(leaving), copy.name, build, (*notes, copy_note(workspace, copy)))


def reload(
    workspace: Workspace, copy: str, *, name: str | None = None, replace: bool = False
) -> LoadReport:
    """Bring back what `unload` or `replace` dropped. Verdicts return to their place in the order.

    `copy` names a copy, or a source with one copy. `name` and `replace` are as in `load`.
    """
    check_source_name(name)
    _copy_named(workspace, copy)
    with changing(workspace) as build_id:
        before, found = workspace.manifest(), _copy_named(workspace, copy)
        if table := unreadable_table(found.folder, found.parts):
            raise WorkspaceError(f"{table} is missing or damaged. Load the original files again.")
        arrivals = [_arrival(workspace, found, part, name or part.source) for part in found.parts]
        changes = admit(workspace, before.parts, arrivals, replace)
        build, notes = publish(workspace, changes, build_id)
        delete_copy(workspace, found.folder)
    return LoadReport(
        added=tuple(changes.added),
        replaced=tuple(changes.replaced),
        unchanged=tuple(changes.unchanged),
        skipped=(),
        rejected_files=(),
        build=build,
        rebuilt=build != before.build,
        notes=(*changes.notes, *notes),
    )


def copies(workspace: Workspace, *, delete: str | None = None) -> Result[KeptCopy]:
    """List the copies of what was unloaded or replaced. `delete` first deletes one, for good."""
    notes = []
    if delete is not None:
        folders = {folder.name: folder for folder in copy_folders(workspace)}
        if delete not in folders:
            raise InputError(f'No copy is called "{delete}". {_choices("copies", list(folders))}')
        delete_copy(workspace, folders[delete])
        notes.append(f"Deleted the copy {delete}.")
    rows = [
        KeptCopy(
            copy.name,
            copy.source,
            [part.file for part in copy.parts],
            sum(part.kept for part in copy.parts),
            sum(file.stat().st_size for file in copy.folder.glob("*/*")),
            str(copy.folder),
        )
        for copy in kept_copies(workspace, workspace.manifest())
    ]
    if rows:
        notes.append("`sempath reload NAME` brings one back; `copies --delete NAME` deletes it.")
    return Result(KeptCopy, rows, notes=notes)


def _parts_named(workspace: Workspace, name: str) -> list[Part]:
    held = workspace.manifest().parts
    parts = [part for part in held if part.source == name]
    parts = parts or [part for part in held if part.file == name]
    if not parts:
        sources = sorted({part.source for part in held})
        raise InputError(f'No source is called "{name}". {_choices("sources", sources)}')
    if len(sources := sorted({part.source for part in parts})) > 1:
        raise InputError(f'Several sources hold a "{name}". Name one: {", ".join(sources)}.')
    return parts


def _copy_named(workspace: Workspace, name: str) -> Copy:
    kept = kept_copies(workspace, workspace.manifest())
    found = [copy for copy in kept if name in (copy.name, str(copy.folder))]
    found = found or [copy for copy in kept if copy.source == name]
    if not found:
        names = [copy.name for copy in kept]
        raise InputError(f'No copy is called "{name}". {_choices("copies", names)}')
    if found[1:]:
        names = ", ".join(copy.name for copy in found)
        raise InputError(f'The source "{name}" has several copies. Name one: {names}.')
    return found[0]


def _arrival(workspace: Workspace, copy: Copy, part: Part, source: str) -> Arrival:
    def take(_: list[str]) -> Part:
        returned = dataclasses.replace(part, source=source, folder=new_id())
        link_part(copy.folder / part.folder, workspace.sources / returned.folder)
        return returned

    return Arrival(
        source=source,
        kind=part.kind,
        file=part.file,
        release=part.release,
        vocabularies=part.vocabularies,
        content_hash=lambda: part.content_hash,
        error=lambda cause: InputError(f"{copy.name}: {cause}"),
        take=take,
    )


def _choices(things: str, names: list[str]) -> str:
    return f"The workspace's {things}: {', '.join(names) or 'none'}."
