"""Load files into a workspace: read them, build the graph once, and publish it in one rename."""

import dataclasses
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..workspace.errors import InputError
from ..workspace.folder import Workspace
from ..workspace.manifest import Build, Part
from .disk_space import check_room_to_load
from .inputs import Input, find_inputs
from .ledger import REJECTED_FILE
from .part_reader import recall_hashes
from .publish import changing, publish
from .sources import read_sources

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
    sab: str | Iterable[str] = (),
) -> LoadReport:
    """Add files and folders to the workspace. If anything fails, it stays as it was.

    `kind` names the format, where a file's name and first records do not. `name` names the source.
    `replace` lets new content take the place of what that source holds.
    `sab` chooses UMLS vocabularies, such as MSH and MED-RT.
    """
    named = [
        Path(path).expanduser()
        for item in paths
        for path in ([item] if isinstance(item, str | os.PathLike) else item)
    ]
    if not named:
        raise InputError("Name at least one file or folder to load.")
    inputs, skipped = find_inputs(named, kind, workspace.folder)
    inputs, repeats = _without_repeated_dumps(_choose_vocabularies(inputs, sab))
    with changing(workspace) as build_id:
        before = workspace.manifest()
        check_room_to_load(workspace, recall_hashes(workspace, inputs))
        changes = read_sources(workspace, before.parts, inputs, name, replace)
        build, notes = publish(workspace, changes, build_id)
    rejects = [workspace.sources / p.folder / REJECTED_FILE for p in changes.added if p.rejected]
    return LoadReport(
        added=tuple(changes.added),
        replaced=tuple(changes.replaced),
        unchanged=tuple(changes.unchanged),
        skipped=tuple(skipped),
        rejected_files=tuple(rejects),
        build=build,
        rebuilt=build != before.build,
        notes=(*repeats, *changes.notes, *notes),
    )


def _without_repeated_dumps(inputs: list[Input]) -> tuple[list[Input], list[str]]:
    """NLM ships each table as CSV and as a dump. Reading both would count each row twice."""
    names = {item.file.name for item in inputs}
    repeats = [
        item
        for item in inputs
        if item.file.name.endswith(".sql") and item.file.name[:-4] + ".csv" in names
    ]
    notes = [f"Skipped {item.file.path}: the same table is there as CSV." for item in repeats]
    return [item for item in inputs if item not in repeats], notes


def _choose_vocabularies(inputs: list[Input], sab: str | Iterable[str]) -> list[Input]:
    listed = sab if isinstance(sab, str) else ",".join(sab)
    chosen = tuple(sorted(set(re.findall(r"[^,\s]+", listed.upper()))))
    if chosen and not any(item.format.has_vocabularies for item in inputs):
        raise InputError("--sab chooses rows of MRCONSO and MRREL, and neither is being loaded.")
    return [
        dataclasses.replace(item, vocabularies=chosen) if item.format.has_vocabularies else item
        for item in inputs
    ]
