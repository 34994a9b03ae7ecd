"""Decide which parts a workspace holds after a load, and read the new ones."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..workspace.errors import InputError
from ..workspace.folder import Workspace, new_id
from ..workspace.manifest import Part
from ..workspace.progress import progress
from .inputs import Input
from .part_writer import PartWriter


@dataclass
class Changes:
    parts: list[Part] = field(default_factory=list)  # all that the workspace will hold
    added: list[Part] = field(default_factory=list)
    replaced: list[Part] = field(default_factory=list)
    unchanged: list[tuple[str, Part]] = field(default_factory=list)  # file name, what holds it


def read_sources(
    workspace: Workspace, held: Sequence[Part], inputs: list[Input], name: str | None, replace: bool
) -> Changes:
    """Read each file whose content is new. Every clash is found before any file is read."""
    if name is not None and not re.fullmatch(r"[^,\s]([^,\n]*[^,\s])?", name):
        raise InputError(f'"{name}" cannot name a source: leave out commas and outer spaces.')
    changes, new = Changes(), []
    for item in inputs:
        if twin := _twin(item, held):
            changes.unchanged.append((item.file.path.name, twin))
        else:
            new.append(item)

    named_again = [part for _, part in changes.unchanged]
    for item in new:
        source = name or item.source
        for other in new:
            if (name or other.source) == source and _differ(other.release, item.release):
                raise item.file.error(
                    f"{item.release} and {other.release} are two releases. "
                    "Load one at a time, the second with --name."
                )
        for part in held:
            same_slot = part.kind == item.format.kind and part not in named_again
            if part.source != source or not (same_slot or _differ(part.release, item.release)):
                continue
            if not replace:
                raise item.file.error(
                    f'the source "{source}" already holds other content, from {part.file}. '
                    "Use --replace to swap it, or --name NAME to keep both."
                )
            if part not in changes.replaced:
                changes.replaced.append(part)

    for item in new:
        if twin := _twin(item, changes.added):
            changes.unchanged.append((item.file.path.name, twin))
        else:
            changes.added.append(_read(workspace, item, name or item.source))
    kept = [part for part in held if part not in changes.replaced]
    changes.parts = sorted(kept + changes.added, key=lambda p: (p.source, p.kind, p.content_hash))
    return changes


def _differ(release: str, other: str) -> bool:
    return bool(release and other) and release != other


def _twin(item: Input, parts: Sequence[Part]) -> Part | None:
    """The part with this file's content. The file is hashed only if one is of its kind."""
    alike = (part for part in parts if part.kind == item.format.kind)
    return next((part for part in alike if part.content_hash == item.file.content_hash()), None)


def _read(workspace: Workspace, item: Input, source: str) -> Part:
    file, folder = item.file, workspace.sources / new_id()
    try:
        with (
            progress(f"Reading {file.path.name}", file.path.stat().st_size) as file.on_progress,
            PartWriter(file, folder) as out,
        ):
            item.format.read(file, out)
            _check_mostly_sound(item, out)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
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
    )


def _check_mostly_sound(item: Input, out: PartWriter) -> None:
    rejected = sum(tally.rows for tally in out.rejected.values())
    total = rejected + out.kept + sum(tally.rows for tally in out.left_out.values())
    if not total:
        raise item.file.error(f"the file is empty of {item.format.kind} rows.")
    if 2 * rejected > total:
        worst = max(out.rejected.values(), key=lambda tally: tally.rows)
        raise item.file.error(
            f"{worst.cause}. {rejected:,} of its {total:,} rows are faulty as {item.format.kind} "
            "rows, so nothing was loaded.",
            worst.first_line,
        )
