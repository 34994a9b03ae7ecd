"""From the paths that a user names to files of known formats."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..workspace.errors import InputError
from ..workspace.input_file import InputFile
from ..workspace.stored_file import StoredFile
from ..workspace.user_table import find_pair_header
from ..workspace.workbooks import is_workbook
from .file_search import Found, files_below, files_within, holds_files, is_checksum
from .format import Format
from .readers import FORMATS
from .split_files import SplitFiles, companions, whole_name
from .umls_release import is_other_table, release_of

# What a file that cannot be read may be, by its first bytes.
_HINTS = {
    rb"\xff\xfe|\xfe\xff": "it is UTF-16 text. Save it as UTF-8.",
    rb"\xd0\xcf\x11\xe0": "it is an Office file. If it is a workbook, end its name in .xls.",
    rb"BZh|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd": "it is packed in a way that sempath "
    "does not read. Unpack it, or use gzip, zip or tar.",
    rb"(?s).{0,200}-- (MySQL|MariaDB) dump": "this dump does not begin with a table of SemMedDB's. "
    "If they come later, give --kind semmeddb-dump.",
    rb"(?i)\s*<(!doctype html|html)": "it is a web page, perhaps saved by a download that failed.",
}
_HEADER_ADVICE = (
    "A table of triples needs a header with subject, predicate and object; "
    "one of concepts, with id, name and types"
)


@dataclass(frozen=True)
class Input:
    file: InputFile
    format: Format
    vocabularies: tuple[str, ...] = ()  # the UMLS vocabularies to read, if not all

    @property
    def source(self) -> str:
        return self.format.source or re.sub(r"[,\s]+", "-", self.file.stem)

    @property
    def release(self) -> str:
        """The release that NLM's file or folder name gives, such as VER43_2024 or 2025AA."""
        if self.format.source == "umls":
            return release_of(self.file.path)
        found = re.search(r"VER\d+(_\d{4})?", self.file.name)
        return found[0] if found and self.format.source == "semmeddb" else ""


@dataclass(frozen=True)
class _Named:
    """A path that the user gave, and its files."""

    path: Path
    files: list[Found]
    holder: str | None  # the word for it, if it holds files and is not itself one to read


def find_inputs(
    paths: Iterable[Path], kind: str | None, workspace_folder: Path
) -> tuple[list[Input], list[Path]]:
    """Return the files to read, and those in folders and archives that are of no known format."""
    if kind is not None and kind.lower() not in FORMATS:
        raise InputError(f'"{kind}" is not a kind of file. Choose from {", ".join(FORMATS)}.')
    forced = FORMATS[kind.lower()] if kind else None
    paths = list(paths)
    # A shell's * names NLM's checksums along with the files.
    paths = [path for path in paths if not is_checksum(path)] or paths
    given = [_search(path, workspace_folder) for path in paths]
    split = SplitFiles(f for named in given for f in named.files if isinstance(f, StoredFile))
    inputs: dict[Path, Input] = {}  # by path, as each part of a split file leads to all of it
    skipped: dict[Path, None] = {}
    for named in given:
        found = [_identify(file, named, split, forced) for file in named.files]
        if not any(isinstance(item, Input) for item in found):
            found = [_sole_input(named, forced)]
        for item in found:
            if isinstance(item, Input):
                inputs.setdefault(item.file.path, item)
            else:
                skipped[item] = None
    return list(inputs.values()), [path for path in skipped if path not in inputs]


def _identify(
    stored: Found, named: _Named, split: SplitFiles, forced: Format | None
) -> Input | Path:
    """The input that a file is, or is part of; or else the path to list as skipped."""
    if isinstance(stored, Path):
        return stored
    whole = whole_name(stored.path)
    if _is_unread_table(whole or stored.path.name):
        if named.holder:
            return stored.path.with_name(whole or stored.path.name)
        if not forced:
            raise InputError(f"{named.path}: sempath has no use for this UMLS table.")
    file = split.join(stored) if whole else InputFile(stored)
    if not named.holder:
        return _named_input(file, forced)
    format_ = _recognise(file)
    return _named_input(file, format_) if format_ and forced in (None, format_) else file.path


def _search(path: Path, workspace_folder: Path) -> _Named:
    if path.is_dir():
        return _Named(path, list(files_below(path, {workspace_folder})), "folder")
    file = StoredFile.on_disk(path)
    if whole_name(path):
        return _Named(path, [file, *companions(path)], None)
    if holds_files(file):
        holder = "workbook" if is_workbook(file) else "archive"
        return _Named(path, list(files_within(file)), holder)
    return _Named(path, [file], None)


def _sole_input(named: _Named, forced: Format | None) -> Input:
    """Where nothing was recognised, a lone sheet or member is treated as if it had been named."""
    only = named.files[0] if len(named.files) == 1 and named.holder != "folder" else None
    if isinstance(only, StoredFile) and not whole_name(only.path):
        return _named_input(InputFile(only), forced)
    if named.holder == "workbook":
        raise InputError(f"{named.path}: no visible sheet is a table to load. {_HEADER_ADVICE}.")
    raise InputError(f"{named.path}: this {named.holder} holds no file that sempath can read.")


def _is_unread_table(name: str) -> bool:
    """Tell by name alone, as these are big, and their rows look like those of other tables."""
    name = re.sub(r"(?i)\.gz$", "", name)
    patterns = (format_.standard_name for format_ in FORMATS.values())
    return is_other_table(name) and not any(re.fullmatch(p, name) for p in patterns if p)


def _named_input(file: InputFile, format_: Format | None) -> Input:
    if not file.head_bytes.strip(b" \t\r\n\xef\xbb\xbf"):
        raise file.error("the file is empty.")
    if format_ := format_ or _recognise(file):
        return Input(file, format_)
    hints = [hint for pattern, hint in _HINTS.items() if re.match(pattern, file.head_bytes)]
    if find_pair_header(file):
        hints.append("the header names both ends of an edge, but no column is the predicate.")
    if hints:
        raise file.error(hints[0])
    raise file.error(
        f"unknown format. {_HEADER_ADVICE}. For another format, name it with --kind: "
        f"{', '.join(FORMATS)}."
    )


def _recognise(file: InputFile) -> Format | None:
    """Go by the first records, and then by the file's name."""
    if file.head and "\0" in file.head[0]:
        return None
    by_records = (format_ for format_ in FORMATS.values() if format_.recognises(file))
    by_name = (format_ for format_ in FORMATS.values() if format_.is_named(file))
    return next(by_records, None) or next(by_name, None)
