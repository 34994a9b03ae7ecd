"""From the paths that a user names to files of known formats."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..workspace.errors import InputError
from ..workspace.input_file import InputFile
from ..workspace.user_table import find_pair_header
from .format import Format
from .readers import FORMATS

# What a file that cannot be read may be, by its first bytes.
_HINTS = {
    rb"PK\x03\x04": "it is a zip or Excel file. Unpack it, or save it as CSV.",
    rb"(?s).{257}ustar": "it is a tar archive. Unpack it first.",
    rb"\xff\xfe|\xfe\xff": "it is UTF-16 text. Save it as UTF-8.",
    rb"-- (MySQL|MariaDB) dump": "it is a database dump. Load NLM's CSV files instead.",
}


@dataclass(frozen=True)
class Input:
    file: InputFile
    format: Format
    vocabularies: tuple[str, ...] = ()  # the UMLS vocabularies to read, if not all

    @property
    def source(self) -> str:
        return self.format.source or re.sub(r"[,\s]+", "-", Path(self.file.name).stem)

    @property
    def release(self) -> str:
        """The release that NLM's file or folder name gives, such as VER43_2024 or 2025AA."""
        if self.format.source == "semmeddb":
            found = re.search(r"VER\d+(_\d{4})?", self.file.name)
        elif self.format.source == "umls":
            found = re.search(r"\d{4}A[A-D](?=/META$)", self.file.path.resolve().parent.as_posix())
        else:
            found = None
        return found[0] if found else ""


def find_inputs(
    paths: Iterable[Path], kind: str | None, workspace_folder: Path
) -> tuple[list[Input], list[Path]]:
    """Return the files to read, and those in folders that are of no known format."""
    if kind is not None and kind.lower() not in FORMATS:
        raise InputError(f'"{kind}" is not a kind of file. Choose from {", ".join(FORMATS)}.')
    forced = FORMATS[kind.lower()] if kind else None
    inputs, skipped = [], []
    for path in paths:
        if not path.is_dir():
            inputs.append(_named_input(InputFile(path), forced))
            continue
        found = len(inputs)
        for below in _files_below(path, {workspace_folder}):
            file = InputFile(below) if below.is_file() else None
            format_ = file and _recognise(file)
            if file and format_ and forced in (None, format_):
                inputs.append(_named_input(file, format_))
            else:
                skipped.append(below)
        if len(inputs) == found:
            raise InputError(f"{path}: this folder holds no file that sempath can read.")
    return inputs, skipped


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
        "unknown format. A table of triples needs a header with subject, predicate and object; "
        "one of concepts, with id, name and types. For another format, name it with --kind: "
        f"{', '.join(FORMATS)}."
    )


def _recognise(file: InputFile) -> Format | None:
    """Go by the first records, and then by the file's name."""
    if file.head and "\0" in file.head[0]:
        return None
    by_records = (format_ for format_ in FORMATS.values() if format_.recognises(file))
    by_name = (format_ for format_ in FORMATS.values() if format_.is_named(file))
    return next(by_records, None) or next(by_name, None)


def _files_below(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Walk a folder, through links too, without hidden files or the `visited` folders."""
    visited.add(folder.resolve())
    for path in sorted(path for path in folder.iterdir() if not path.name.startswith(".")):
        if not path.is_dir():
            yield path
        elif path.resolve() not in visited:
            yield from _files_below(path, visited)
