"""Every file that a path holds: in folders, archives and workbooks."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..workspace.archives import has_archive_name, has_archive_signature, members_of
from ..workspace.input_file import InputFile
from ..workspace.stored_file import StoredFile
from ..workspace.workbooks import is_workbook, sheets_of
from .umls_release import extras_holding

# What systems leave beside users' files, such as Excel's lock file.
_HIDDEN = re.compile(r"\.(?!\.$)|~\$|__MACOSX$")
_CHECKSUM = re.compile(r"(?i)\.(md5|sha1|sha256)(sum)?$")

Found = StoredFile | Path  # a bare path is passed over unopened


def holds_files(file: StoredFile) -> bool:
    """Whether a file that the user named is an archive or a workbook, whatever its name."""
    if has_archive_name(file) or is_workbook(file):
        return True
    return has_archive_signature(InputFile(file).head_bytes)


def is_checksum(path: Path) -> bool:
    return bool(_CHECKSUM.search(path.name))


def files_below(folder: Path, visited: set[Path]) -> Iterator[Found]:
    """Walk a folder, through links too, without hidden files or the `visited` folders."""
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if _HIDDEN.match(path.name) or is_checksum(path):
            continue
        if extras_holding(path.absolute()) == path.absolute():
            yield path
        elif path.is_file():
            yield from _opened(StoredFile.on_disk(path))
        elif not path.is_dir():
            yield path
        elif path.resolve() not in visited:
            yield from files_below(path, visited)


def files_within(holder: StoredFile) -> Iterator[Found]:
    """A workbook's sheets, or an archive's files."""
    if is_workbook(holder):
        yield from (sheet.path if sheet.is_hidden else sheet for sheet in sheets_of(holder))
        return
    for member in members_of(holder):
        inside = member.path.relative_to(holder.path)
        if any(map(_HIDDEN.match, inside.parts)) or is_checksum(inside):
            continue
        if extras := extras_holding(inside):
            yield holder.path / extras
        else:
            yield from _opened(member)


def _opened(file: StoredFile) -> Iterator[Found]:
    """Only its name makes a file an archive here, as documents and programs are zips too."""
    if has_archive_name(file) or is_workbook(file):
        yield from files_within(file)
    else:
        yield file
