"""The copies that a workspace keeps of what was unloaded or replaced.

A copy is a folder of parts with their list. It is made before the manifest lets the parts go, and
counts only once it has, so one rename both drops the parts and keeps them.
"""

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, count
from pathlib import Path

from filelock import Timeout
from pyarrow import ArrowException, parquet

from ..workspace.atomic import flush_to_disk
from ..workspace.errors import WorkspaceError
from ..workspace.folder import Workspace
from ..workspace.manifest import MALFORMED, Manifest, Part
from ..workspace.progress import say

PARTS_FILE = "parts.json"
COPY_NAME = r"\w[\w.-]*"
_RECEIPT_FILE = "receipt.json"  # describes a file of this machine


@dataclass(frozen=True)
class Copy:
    folder: Path
    parts: tuple[Part, ...]  # all of one source

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def source(self) -> str:
        return self.parts[0].source

    def command(self, workspace: Workspace) -> str:
        """The command that brings it back."""
        return f"{workspace.command} reload {shlex.quote(self.name)}"

    @staticmethod
    def read(folder: Path) -> "Copy":
        try:
            if parts := Manifest.parse((folder / PARTS_FILE).read_bytes(), folder).parts:
                return Copy(folder, parts)
            raise ValueError("it lists no file")
        except MALFORMED as error:
            raise WorkspaceError(
                f"The copy {folder} is damaged ({error!r}). Delete it, or move it away."
            ) from error


def copy_folders(workspace: Workspace) -> list[Path]:
    folders = (file.parent for file in workspace.unloaded.glob(f"*/{PARTS_FILE}"))
    return sorted(folder for folder in folders if re.fullmatch(COPY_NAME, folder.name))


def kept_copies(workspace: Workspace, manifest: Manifest) -> list[Copy]:
    """The copies of what `manifest` no longer holds."""
    held = {part.folder for part in manifest.parts}
    every = map(Copy.read, copy_folders(workspace))
    return [copy for copy in every if any(part.folder not in held for part in copy.parts)]


@contextmanager
def holding_copies(workspace: Workspace) -> Iterator[None]:
    """Let no other command add or delete a copy."""
    lock = workspace.lock("copies")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say("Waiting for another command, such as a backup, to finish with the unloaded copies.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def keep_copies(workspace: Workspace, parts: Sequence[Part]) -> list[Copy]:
    """Copy parts that are about to leave, source by source. Call it inside `changing`."""
    if not parts:
        return []
    copies = []
    with holding_copies(workspace), workspace.scratch() as scratch:
        kept = {copy.folder for copy in kept_copies(workspace, workspace.manifest())}
        for left_by_failure in set(copy_folders(workspace)) - kept:
            left_by_failure.rename(scratch / left_by_failure.name)
        for source in sorted({part.source for part in parts}):
            own, draft = tuple(part for part in parts if part.source == source), scratch / ".draft"
            for part in own:
                link_part(workspace.sources / part.folder, draft / part.folder)
            Manifest(own).write(draft / PARTS_FILE)
            stem = re.sub(r"[^\w.]+", "-", source)[:50].strip(".-") or "source"
            folder = shelve(workspace, draft, f"{stem}-{datetime.now():%Y%m%d-%H%M%S}")
            copies.append(Copy(folder, own))
    return copies


def copy_note(workspace: Workspace, copy: Copy, options: str = "") -> str:
    files = ", ".join(dict.fromkeys(part.file for part in copy.parts))
    return f"Kept a copy of {files}. To bring it back: {copy.command(workspace)}{options}"


def shelve(workspace: Workspace, draft: Path, name: str) -> Path:
    """Make a finished folder a copy, under `name` or the next that is free."""
    flush_to_disk(draft)
    workspace.unloaded.mkdir(exist_ok=True)
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    free = next(name for name in names if not (workspace.unloaded / name).exists())
    return draft.rename(workspace.unloaded / free)


def delete_copy(workspace: Workspace, folder: Path) -> None:
    """Move it out first, so that a kill leaves no half of it."""
    with holding_copies(workspace), workspace.scratch() as scratch:
        folder.rename(scratch / folder.name)


def part_files(folder: Path) -> list[Path]:
    files = (file for file in folder.glob("[!.]*") if file.is_file())
    return sorted(file for file in files if file.name != _RECEIPT_FILE)


def link_part(folder: Path, target: Path) -> None:
    """Parts never change, so hard links copy one at no cost, on the disks that have them."""
    target.mkdir(parents=True)
    for file in part_files(folder):
        try:
            os.link(file, target / file.name)
        except OSError:
            shutil.copyfile(file, target / file.name)


def unreadable_table(parent: Path, parts: Iterable[Part]) -> Path | None:
    """The first table of the parts below `parent` that is missing or cut off."""
    for part in parts:
        for file in (parent / part.folder / f"{table}.parquet" for table in part.tables):
            try:
                with file.open("rb") as handle:
                    parquet.read_metadata(handle)
            except (OSError, ArrowException):
                return file
    return None
