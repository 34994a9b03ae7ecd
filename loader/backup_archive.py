"""A backup's file: a zip of workspace files, led by an index that names the format and the rest."""

import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..workspace.errors import InputError
from ..workspace.manifest import FOLDER_ID, FORMAT, MALFORMED, Manifest, refuse_newer
from ..workspace.progress import progress
from .copies import COPY_NAME, PARTS_FILE

INDEX = "sempath-backup.json"
MANIFEST = "manifest.json"
MAX_LIST_BYTES = 64 << 20
_BLOCK_BYTES = 4 << 20
_FILE = r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]*"
# No other path is ever written, so none leads outside.
_MEMBER = re.compile(
    rf"(sources|unloaded/{COPY_NAME})/{FOLDER_ID}/{_FILE}"
    rf"|unloaded/{COPY_NAME}/{re.escape(PARTS_FILE)}|models/{_FILE}\.parquet"
)
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# zipfile raises RuntimeError for a member that is encrypted.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, *MALFORMED)


def write_archive(path: Path, manifest: Manifest, files: Mapping[str, Path]) -> None:
    """Store `files` under their names. Parquet is packed already, so nothing is packed again."""
    if odd := next((file for name, file in files.items() if not _MEMBER.fullmatch(name)), None):
        raise InputError(f"{odd} has a name that a backup cannot hold. Rename it, or move it away.")
    total = sum(file.stat().st_size for file in files.values())
    _check_room(path.parent, total)
    with zipfile.ZipFile(path, "w") as archive, progress("Backing up", total) as advance:
        archive.writestr(INDEX, json.dumps({"format": FORMAT, "files": list(files)}, indent=1))
        archive.writestr(MANIFEST, manifest.text())
        for name, file in files.items():
            member = zipfile.ZipInfo.from_file(file, name, strict_timestamps=False)
            with file.open("rb") as source, archive.open(member, "w", force_zip64=True) as target:
                _copy(source, target, advance)


class Archive:
    """A backup whose index is sound. Its files are checked as they are unpacked."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path, self._archive = path, archive
        if any(not 0 <= file.header_offset < archive.start_dir for file in archive.infolist()):
            raise ValueError("a part of it is missing")
        if any(file.compress_type not in _METHODS for file in archive.infolist()):
            raise ValueError("a file is packed in an unknown way")
        index = json.loads(self._read_list(INDEX))
        refuse_newer(index["format"], path)
        self.manifest = Manifest.parse(self._read_list(MANIFEST), path)
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
        self._names = sorted(name for name in names if name not in (INDEX, MANIFEST))
        if stray := next((name for name in self._names if not _MEMBER.fullmatch(name)), None):
            raise InputError(
                f'{path} holds "{stray}", a path outside a workspace\'s sources, copies and '
                "models. Nothing was restored."
            )
        if self._names != sorted(index["files"]):
            raise ValueError("its files are not those that it lists")

    def unpack(self, folder: Path) -> None:
        total = sum(self._archive.getinfo(name).file_size for name in self._names)
        _check_room(folder, total)
        with refusing_damage(self.path), progress("Unpacking the backup", total) as advance:
            for name in self._names:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with self._archive.open(name) as source, (folder / name).open("wb") as target:
                    _copy(source, target, advance)

    def _read_list(self, name: str) -> bytes:
        if self._archive.getinfo(name).file_size > MAX_LIST_BYTES:
            raise ValueError(f"{name} is over {MAX_LIST_BYTES >> 20} MB")
        return self._archive.read(name)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    with path.open("rb") as file:
        # The first member's name tells a backup that is cut off from any other file.
        begins_as_backup = INDEX.encode() in file.read(64)
        with refusing_damage(path):
            zipped = zipfile.ZipFile(file) if begins_as_backup or zipfile.is_zipfile(file) else None
            if zipped is None or not (begins_as_backup or INDEX in zipped.namelist()):
                raise InputError(f"{path} is not a backup made by `sempath db backup`.")
            archive = Archive(path, zipped)
        yield archive


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(
            f"{path}: the backup is cut off or damaged ({error}). Nothing was restored. "
            "Copy it again, or use another."
        ) from error


def _check_room(folder: Path, size: int) -> None:
    if size > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"The backup takes {size / 1e6:,.0f} MB, and the disk of {folder} has "
            f"{free / 1e6:,.0f} MB free."
        )


def _copy(source: IO[bytes], target: IO[bytes], advance: Callable[[float], None]) -> None:
    while block := source.read(_BLOCK_BYTES):
        target.write(block)
        advance(len(block))
