"""Read one file into a part, unless a load that did not end has done so."""

import shutil
from dataclasses import replace

from ..workspace.folder import Workspace, new_id
from ..workspace.manifest import Part
from ..workspace.progress import progress
from ..workspace.receipts import Receipt, receipts
from .inputs import Input
from .part_writer import PartWriter

# A smaller file is hashed in no time, and could be rewritten within one tick of the clock.
_STAMPED_BYTES = 1 << 20


def recall_hashes(workspace: Workspace, inputs: list[Input]) -> list[Input]:
    """Spare the files that are as they were when read a second reading. Returns the others."""
    hashes = {receipt.stamp: receipt.part.content_hash for receipt in receipts(workspace)}
    unknown = []
    for item in inputs:
        if item.file.size >= _STAMPED_BYTES and item.file.stamp in hashes:
            item.file.assume_hash(hashes[item.file.stamp])
        else:
            unknown.append(item)
    return unknown


def read_part(workspace: Workspace, item: Input, source: str, notes: list[str]) -> Part:
    if receipt := _finished_before(workspace, item):
        notes.append(f"{receipt.part.file} was not read again: an earlier load had finished it.")
        receipt.folder.rename(workspace.sources / receipt.folder.name)
    else:
        receipt = _read(workspace, item, source)
    notes += receipt.notes
    return replace(receipt.part, source=source, release=item.release)


def _finished_before(workspace: Workspace, item: Input) -> Receipt | None:
    held = {part.folder for part in workspace.manifest().parts}
    for receipt in receipts(workspace):
        part = receipt.part
        if (
            receipt.is_unpublished
            and part.folder not in held
            and (part.file, part.kind) == (item.file.path.name, item.format.kind)
            and part.vocabularies == item.vocabularies
            and part.content_hash == item.file.content_hash()
        ):
            return receipt
    return None


def _read(workspace: Workspace, item: Input, source: str) -> Receipt:
    file, folder, stamp = item.file, workspace.sources / new_id(), item.file.stamp
    try:
        with (
            progress(f"Reading {file.path.name}", file.size) as file.on_progress,
            PartWriter(file, folder, item.vocabularies) as out,
        ):
            item.format.read(file, out)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    part = Part(
        source=source,
        kind=item.format.kind,
        file=file.path.name,
        content_hash=file.content_hash(),
        release=item.release,
        curated=item.format.curated,
        folder=folder.name,
        tables=tuple(sorted(out.writers)),
        kept=out.kept,
        rejected=tuple(out.rejected.values()),
        left_out=tuple(out.left_out.values()),
        bad_byte_rows=out.bad_byte_rows,
        vocabularies=item.vocabularies,
    )
    receipt = Receipt(folder, part, stamp, out.notes)
    receipt.write()
    return receipt
