"""What a reader declares about its format."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..workspace.input_file import InputFile
from .batches import Layout, release_batches

if TYPE_CHECKING:
    from .part_writer import PartWriter

Reader = Callable[[InputFile, "PartWriter"], None]


@dataclass(frozen=True)
class Format:
    kind: str
    recognises: Callable[[InputFile], bool]  # by the first records
    read: Reader
    standard_name: str | None = None  # a pattern for the file's whole name, less .gz
    source: str | None = None  # where there is none, the file's name serves
    curated: bool = False
    has_vocabularies: bool = False  # its rows can be chosen with --sab
    disk_share: float = 0.01  # the room that a load takes at its fullest, per unpacked byte

    def is_named(self, file: InputFile) -> bool:
        return bool(self.standard_name and re.fullmatch(self.standard_name, file.name))


@dataclass(frozen=True)
class Rules:
    """How rows become tables, in SQL over a batch of text columns and `line`."""

    tables: Mapping[str, str]  # table: a query of `rows`, the sound ones
    reject: Mapping[str, str] = field(default_factory=dict)  # cause: condition
    leave_out: Mapping[str, str] = field(default_factory=dict)


def has_record(pattern: str) -> Callable[[InputFile], bool]:
    """Recognise a file by the start of one of its first lines."""
    return lambda file: any(re.match(pattern, line) for line in file.head)


def release_reader(layout: Layout, rules: Rules) -> Reader:
    return lambda file, out: out.add(release_batches(file, layout), rules)
