"""Read one file into a part."""

import shutil

from ..workspace.folder import Workspace, new_id
from ..workspace.manifest import Part
from ..workspace.progress import progress
from .inputs import Input
from .part_writer import PartWriter


def read_part(workspace: Workspace, item: Input, source: str, notes: list[str]) -> Part:
    file, folder = item.file, workspace.sources / new_id()
    try:
        with (
            progress(f"Reading {file.path.name}", file.size) as file.on_progress,
            PartWriter(file, folder, item.vocabularies) as out,
        ):
            item.format.read(file, out)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    notes += out.notes
    return Part(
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
