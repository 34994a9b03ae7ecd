"""The files in a zip or tar archive, read where they lie."""

import io
import re
import struct
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from .errors import InputError
from .progress import progress
from .seekable import GZIP, RAW_DEFLATE, Checkpoints, Inflated, Window
from .stored_file import GZIP_MAGIC, Opener, StoredFile

MAX_DEPTH = 3
ZIP_MAGIC = b"PK"
_NAME = re.compile(r"(?i).+\.(zip|nlm|(?P<tar>tar|tar\.gz|tgz))")
_SIGNATURE = re.compile(rb"(?s)PK\x03\x04|PK\x05\x06|(?P<tar>.{257}ustar(\x0000|  \0))")
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_LOCAL_HEADER = struct.Struct("<4s22xHH")  # signature; lengths of the name and the extra field


def has_archive_name(file: StoredFile) -> bool:
    return bool(_NAME.fullmatch(file.path.name))


def has_archive_signature(head: bytes) -> bool:
    return bool(_SIGNATURE.match(head))


def members_of(archive: StoredFile) -> list[StoredFile]:
    """The ordinary files, in order of name. Of two with one name the later counts."""
    if len(archive.archives) >= MAX_DEPTH:
        raise InputError(
            f"{archive.path}: archives are nested more than {MAX_DEPTH} deep. Unpack the outer one."
        )
    magic, named = archive.first_bytes(2), _NAME.fullmatch(archive.path.name)
    is_zip = magic != GZIP_MAGIC and (not named["tar"] if named else magic == ZIP_MAGIC)
    with (
        progress(f"Listing {archive.path.name}"),
        archive.reporting_damage("zip file" if is_zip else "tar archive"),
    ):
        members = _zip_members(archive) if is_zip else _tar_members(archive, magic == GZIP_MAGIC)
        by_path = {member.path: member for member in members}
    return [by_path[path] for path in sorted(by_path)]


def _member(
    archive: StoredFile, name: str, size: int, open_: Opener, open_for_seeking: Opener
) -> StoredFile:
    path = archive.path.joinpath(*re.split(r"[/\\]", name))
    return StoredFile(path, size, open_, open_for_seeking, (*archive.archives, archive.path))


def _zip_members(archive: StoredFile) -> Iterator[StoredFile]:
    @contextmanager
    def packed(entry: zipfile.ZipInfo) -> Iterator[io.BufferedReader]:
        if entry.flag_bits & 1:
            raise InputError(
                f"{archive.path}: {entry.filename} is encrypted. Unpack it with its password first."
            )
        if entry.compress_type not in _ZIP_METHODS:
            raise InputError(
                f"{archive.path}: {entry.filename} is packed by a method that sempath cannot read "
                f"(number {entry.compress_type}). Unpack it first."
            )
        with archive.open_for_seeking() as stream:
            stream.seek(max(entry.header_offset, 0))
            header = stream.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size)
            signature, *lengths = _LOCAL_HEADER.unpack(header)
            if signature != b"PK\x03\x04":
                raise zipfile.BadZipFile("the member is not where the index says")
            stream.seek(sum(lengths), io.SEEK_CUR)
            yield io.BufferedReader(Window(stream, entry.compress_size))

    # ZipFile.open would need the whole index read again for each member.
    @contextmanager
    def checked(entry: zipfile.ZipInfo) -> Iterator[Any]:
        with packed(entry) as stream, zipfile.ZipExtFile(stream, "r", entry) as member:
            yield member

    # In Python's own reader, each seek starts again from the member's first byte.
    @contextmanager
    def seekable(entry: zipfile.ZipInfo, checkpoints: Checkpoints) -> Iterator[io.BufferedReader]:
        if entry.compress_type == zipfile.ZIP_DEFLATED:
            with packed(entry) as stream:
                yield io.BufferedReader(Inflated(stream, checkpoints, entry.file_size))
        else:
            with (packed if entry.compress_type == zipfile.ZIP_STORED else checked)(entry) as found:
                yield found

    try:
        with archive.open_for_seeking() as stream, zipfile.ZipFile(stream) as index:
            entries = [entry for entry in index.infolist() if entry.filename[-1:] not in "/\\"]
    except (NotImplementedError, UnicodeDecodeError) as error:
        raise zipfile.BadZipFile(error) from error
    if any(entry.filename == "xl/workbook.xml" for entry in entries):
        raise InputError(f"{archive.path}: this is an Excel file. Give it a name ending in .xlsx.")
    for entry in entries:
        openers = partial(checked, entry), partial(seekable, entry, Checkpoints(RAW_DEFLATE))
        yield _member(archive, entry.filename, entry.file_size, *openers)


def _tar_members(archive: StoredFile, is_gzipped: bool) -> Iterator[StoredFile]:
    checkpoints = Checkpoints(GZIP)

    @contextmanager
    def opened() -> Iterator[tuple[io.BufferedIOBase, tarfile.TarFile]]:
        with archive.open_for_seeking() as stored:
            stream = io.BufferedReader(Inflated(stored, checkpoints)) if is_gzipped else stored
            with tarfile.open(fileobj=stream, mode="r:", errors="replace") as tar:
                yield stream, tar

    @contextmanager
    def member(entry: tarfile.TarInfo) -> Iterator[Any]:
        with opened() as (_, tar):
            yield tar.extractfile(entry)

    with opened() as (stream, tar):
        entries = tar.getmembers()
        # tarfile takes a cut or damaged header for the end, which is in truth a block of zeros.
        stream.seek(tar.offset)
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("its list of files breaks off")
        while stream.read(1 << 20):  # gzip's checksum comes last
            pass
    for entry in entries:
        if entry.isfile():
            open_ = partial(member, entry)
            yield _member(archive, entry.name, entry.size, open_, open_)
