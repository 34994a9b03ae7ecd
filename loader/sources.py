"""Decide which parts a workspace holds after a load, and read the new ones."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from ..workspace.errors import InputError
from ..workspace.folder import Workspace
from ..workspace.manifest import Part
from .copies import copy_note, keep_copies
from .inputs import Input
from .part_reader import read_part
from .readers.verdicts import KIND as VERDICTS


@dataclass
class Changes:
    parts: list[Part] = field(default_factory=list)  # all that the workspace will hold
    added: list[Part] = field(default_factory=list)
    replaced: list[Part] = field(default_factory=list)
    unchanged: list[tuple[str, Part]] = field(default_factory=list)  # file name, what holds it
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Arrival:
    """A file, or a part of a copy, that asks for a place in a source."""

    source: str
    kind: str
    file: str
    release: str
    vocabularies: tuple[str, ...]
    content_hash: Callable[[], str]
    error: Callable[[str], InputError]
    take: Callable[[list[str]], Part]  # makes its part, and may add to the notes


def read_sources(
    workspace: Workspace, held: Sequence[Part], inputs: list[Input], name: str | None, replace: bool
) -> Changes:
    """Read each file whose content is new. Every clash is found before any file is read."""

    def arrival(item: Input) -> Arrival:
        source = name or item.source
        return Arrival(
            source=source,
            kind=item.format.kind,
            file=item.file.path.name,
            release=item.release,
            vocabularies=item.vocabularies,
            content_hash=item.file.content_hash,
            error=item.file.error,
            take=lambda notes: read_part(workspace, item, source, notes),
        )

    check_source_name(name)
    changes = admit(workspace, held, list(map(arrival, inputs)), replace)
    _put_verdicts_last(changes)
    return changes


def check_source_name(name: str | None) -> None:
    if name is not None and not re.fullmatch(r"[^,\s]([^,\n]*[^,\s])?", name):
        raise InputError(f'"{name}" cannot name a source: leave out commas and outer spaces.')


def admit(
    workspace: Workspace, held: Sequence[Part], arrivals: list[Arrival], replace: bool
) -> Changes:
    """Take the arrivals whose content is new, and keep a copy of the parts that they replace."""
    changes = Changes()
    # Verdicts accumulate: replacing the data beside them is no reason to drop any.
    replace_verdicts = replace and all(item.kind == VERDICTS for item in arrivals)
    for item in arrivals:
        if item.kind != VERDICTS or replace_verdicts:
            displaced = _make_room(item, arrivals, held, replace)
            changes.replaced += [part for part in displaced if part not in changes.replaced]

    changes.parts = [part for part in held if part not in changes.replaced]
    for item in arrivals:
        if twin := _twin(item, changes.parts):
            changes.unchanged.append((item.file, twin))
        else:
            changes.added.append(item.take(changes.notes))
            changes.parts.append(changes.added[-1])
    changes.parts.sort(key=lambda part: (part.source, part.kind, part.content_hash))
    for copy in keep_copies(workspace, changes.replaced):
        changes.notes.append(copy_note(workspace, copy, " --replace"))
    return changes


def _make_room(
    item: Arrival, arrivals: list[Arrival], held: Sequence[Part], replace: bool
) -> list[Part]:
    """The parts that must go for `item`. It is an error if there are any, unless `replace`."""
    beside = [other for other in arrivals if other.source == item.source]
    for other in beside:
        if _differ(other.release, item.release):
            raise item.error(
                f"{item.release} and {other.release} are two releases. "
                "Load one at a time, the second with --name."
            )
    displaced = _displaced(item, beside, held)
    if displaced and not replace:
        files = ", ".join(_described(part, item) for part in displaced)
        raise item.error(
            f'the source "{item.source}" already holds other content, from {files}. '
            "Use --replace to drop that, or --name NAME to keep both."
        )
    return displaced


def _displaced(item: Arrival, beside: list[Arrival], held: Sequence[Part]) -> list[Part]:
    """The parts of its source that cannot stay if `item` joins it, with the files `beside`."""
    own = [part for part in held if part.source == item.source]
    alike = [part for part in own if part.kind == item.kind]
    # A new version of a file displaces only the old one: of the same name, else of another year.
    if namesakes := [part for part in alike if _unzipped(part.file) == _unzipped(item.file)]:
        alike = namesakes
        beside = [other for other in beside if _unzipped(other.file) == _unzipped(item.file)]
    elif _twin(item, held):
        return []
    else:
        alike = [part for part in alike if _yearless(part.file) == _yearless(item.file)] or alike
    outdated = [part for part in alike if not any(_twin(other, [part]) for other in beside)]
    return outdated + [p for p in own if _differ(p.release, item.release) and p not in outdated]


def _put_verdicts_last(changes: Changes) -> None:
    """Make this load's verdicts the latest: any loaded before, in their order, then the new."""
    earlier = _by_time(part for part in changes.parts if part.judged_at)
    again = _by_time({part for _, part in changes.unchanged if part.judged_at})
    if again == earlier[len(earlier) - len(again) :]:
        again = []  # they are the latest as it is
    fresh = [part for part in changes.added if part.kind == VERDICTS]
    time = datetime.now().astimezone()
    if earlier:  # the clock may have been set back
        time = max(time, datetime.fromisoformat(earlier[-1].judged_at))
    for turn, part in enumerate(again + fresh, start=1):
        judged_at = (time + timedelta(microseconds=turn)).isoformat()
        latest = dataclasses.replace(part, judged_at=judged_at)
        changes.parts[changes.parts.index(part)] = latest
        changes.added = [other for other in changes.added if other != part] + [latest]
    changes.unchanged = [(file, part) for file, part in changes.unchanged if part not in again]
    for part in again:
        changes.notes.append(f"{part.file} was loaded before. Its verdicts are the latest again.")
    if fresh and not any("claims" in part.tables for part in changes.parts):
        changes.notes.append("The verdicts match nothing yet: the workspace holds no claims.")


def _by_time(verdict_parts: Iterable[Part]) -> list[Part]:
    return sorted(verdict_parts, key=lambda part: datetime.fromisoformat(part.judged_at))


def _described(part: Part, item: Arrival) -> str:
    if part.kind != item.kind or part.vocabularies == item.vocabularies:
        return part.file
    choice = f"--sab {','.join(part.vocabularies)}" if part.vocabularies else "no --sab"
    return f"{part.file} (read with {choice})"


def _unzipped(file: str) -> str:
    return re.sub(r"(?i)\.gz$", "", file)


def _yearless(file: str) -> str:
    """What desc2026.xml and desc2027.gz have in common."""
    return re.sub(r"(?<!\d)(19|20)\d\d(?!\d)", "YEAR", Path(_unzipped(file)).stem)


def _differ(release: str, other: str) -> bool:
    return bool(release and other) and release != other


def _twin(item: Arrival, parts: Sequence[Part]) -> Part | None:
    """The part with this file's content. The file is hashed only if one is of its kind."""
    alike = (
        part for part in parts if (part.kind, part.vocabularies) == (item.kind, item.vocabularies)
    )
    return next((part for part in alike if part.content_hash == item.content_hash()), None)
