"""What lets a load skip files that it has read before, even if that load never ended."""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .atomic import flush_to_disk, replacing
from .errors import WorkspaceError
from .folder import Workspace
from .manifest import MALFORMED, Manifest, Part

RECEIPT_FILE = "receipt.json"
_UNPUBLISHED = ".unpublished"
_KEPT_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Receipt:
    folder: Path
    part: Part
    stamp: str  # of the file, as it was read
    notes: list[str]

    @property
    def is_unpublished(self) -> bool:
        return (self.folder / _UNPUBLISHED).exists()

    def write(self) -> None:
        """Call it once the part's tables are whole."""
        flush_to_disk(self.folder)
        stored = {"manifest": Manifest((self.part,)).text(), "stamp": self.stamp}
        with replacing(self.folder / RECEIPT_FILE) as draft:
            draft.write_text(json.dumps({**stored, "notes": self.notes}), encoding="utf-8")
        (self.folder / _UNPUBLISHED).touch()


def receipts(workspace: Workspace) -> Iterator[Receipt]:
    for parent in (workspace.sources, workspace.resume):
        for file in sorted(parent.glob(f"*/{RECEIPT_FILE}")):
            with suppress(WorkspaceError, *MALFORMED):  # without it, the file is read again
                stored = json.loads(file.read_bytes())
                [part] = Manifest.parse(stored["manifest"], file).parts
                yield Receipt(file.parent, part, stored["stamp"], stored["notes"])


def settle_receipts(workspace: Workspace) -> None:
    """Mark the manifest's parts as published, and drop what has waited a week for a rerun."""
    for part in workspace.manifest().parts:
        (workspace.sources / part.folder / _UNPUBLISHED).unlink(missing_ok=True)
    for mark in workspace.resume.glob(f"*/{_UNPUBLISHED}"):
        if time.time() - mark.stat().st_mtime > _KEPT_SECONDS:
            shutil.rmtree(mark.parent)


def discard(workspace: Workspace, folder: Path) -> None:
    """Delete a folder that no manifest names, unless it is a finished part that a rerun can use."""
    if (folder / _UNPUBLISHED).exists():
        with suppress(OSError):  # on a full disk, the room matters more
            workspace.resume.mkdir(exist_ok=True)
            folder.rename(workspace.resume / folder.name)
            return
    shutil.rmtree(folder)
