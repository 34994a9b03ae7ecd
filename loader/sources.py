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
    notes: list[str] = field(default_factory=list)


def read_sources(
    workspace: Workspace, held: Sequence[Part], inputs: list[Input], name: str | None, replace: bool
) -> Changes:
    """Read each file whose content is new. Every clash is found before any file is read."""
    if name is not None and not re.fullmatch(r"[^,\s]([^,\n]*[^,\s])?", name):
        raise InputError(f'"{name}" cannot name a source: leave out commas and outer spaces.')
    changes = Changes()
    for item in inputs:
        source = name or item.source
        beside = [other for other in inputs if (name or other.source) == source]
        for other in beside:
            if _differ(other.release, item.release):
                raise item.file.error(
                    f"{item.release} and {other.release} are two releases. "
                    "Load one at a time, the second with --name."
                )
        displaced = _displaced(item, beside, held, source)
        if displaced and not replace:
            files = ", ".join(part.file for part in displaced)
            raise item.file.error(
                f'the source "{source}" already holds other content, from {files}. '
                "Use --replace to drop that, or --name NAME to keep both."
            )
        changes.replaced += [part for part in displaced if part not in changes.replaced]

    changes.parts = [part for part in held if part not in changes.replaced]
    for item in inputs:
        if twin := _twin(item, changes.parts):
            changes.unchanged.append((item.file.path.name, twin))
        else:
            changes.added.append(_read(workspace, item, name or item.source, changes.notes))
            changes.parts.append(changes.added[-1])
    changes.parts.sort(key=lambda part: (part.source, part.kind, part.content_hash))
    return changes


def _displaced(item: Input, beside: list[Input], held: Sequence[Part], source: str) -> list[Part]:
    """The parts of `source` that cannot stay if `item` joins it, with the files `beside`."""
    own = [part for part in held if part.source == source]
    alike = [part for part in own if part.kind == item.format.kind]
    namesakes = [part for part in alike if part.file.removesuffix(".gz") == item.file.name]
    if namesakes:  # a new version of a file displaces only the old one
        alike, beside = namesakes, [other for other in beside if other.file.name == item.file.name]
    elif _twin(item, held):
        return []
    outdated = [part for part in alike if not any(_twin(other, [part]) for other in beside)]
    return outdated + [p for p in own if _differ(p.release, item.release) and p not in outdated]


def _differ(release: str, other: str) -> bool:
    return bool(release and other) and release != other


def _twin(item: Input, parts: Sequence[Part]) -> Part | None:
    """The part with this file's content. The file is hashed only if one is of its kind."""
    alike = (part for part in parts if part.kind == item.format.kind)
    return next((part for part in alike if part.content_hash == item.file.content_hash()), None)


def _read(workspace: Workspace, item: Input, source: str, notes: list[str]) -> Part:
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
    )


def _check_mostly_sound(item: Input, out: PartWriter) -> None:
    rejected = sum(tally.rows for tally in out.rejected.values())
    total = rejected + out.kept + sum(tally.rows for tally in out.left_out.values())
    if not total:
        raise item.file.error("the file is empty: it has no rows of data.")
    if 2 * rejected > total:
        worst = max(out.rejected.values(), key=lambda tally: tally.rows)
        raise item.file.error(
            f"{worst.cause}. {rejected:,} of its {total:,} rows are faulty as {item.format.kind} "
            "rows, so nothing was loaded.",
            worst.first_line,
        )
