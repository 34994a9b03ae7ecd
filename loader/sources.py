"""Decide which parts a workspace holds after a load, and read the new ones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..workspace.errors import InputError
from ..workspace.folder import Workspace
from ..workspace.manifest import Part
from .inputs import Input
from .part_reader import read_part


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
            changes.added.append(read_part(workspace, item, name or item.source, changes.notes))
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
    alike = (
        part
        for part in parts
        if (part.kind, part.vocabularies) == (item.format.kind, item.vocabularies)
    )
    return next((part for part in alike if part.content_hash == item.file.content_hash()), None)
