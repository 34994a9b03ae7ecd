"""A file's bytes as they are stored: on disk, or inside archives."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from isal import igzip, isal_zlib

from .errors import InputError

GZIP_MAGIC = b"\x1f\x8b"
_DAMAGE: Any = (
    *(EOFError, igzip.BadGzipFile, isal_zlib.error, zlib.error, lzma.LZMAError),
    *(zipfile.BadZipFile, tarfile.TarError),
)

Opener = Callable[[], AbstractContextManager[io.BufferedReader]]


@dataclass(frozen=True)
class StoredFile:
    path: Path  # for messages. An archive's members lie below it, as if it were a folder
    size: int
    open: Opener
    open_for_seeking: Opener  # cheap to seek in, but it may not verify a checksum
    archives: tuple[Path, ...] = ()  # those that hold it, outermost first

    @staticmethod
    def on_disk(path: Path) -> "StoredFile":
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file.")

        def open_() -> io.BufferedReader:
            return path.open("rb")

        return StoredFile(path, path.stat().st_size, open_, open_)

    @property
    def stamp(self) -> str:
        """Changes whenever the content may have. It reads nothing."""
        outermost = self.archives[0] if self.archives else self.path
        status = outermost.stat()
        member = str(self.path).removeprefix(str(outermost))
        times = f"{status.st_mtime_ns}|{status.st_ctime_ns}"
        return f"{outermost.resolve()}{member}|{status.st_size}|{times}"

    def first_bytes(self, count: int) -> bytes:
        with self.reporting_damage("archive"), self.open() as stream:
            return stream.read(count)

    @contextmanager
    def reporting_damage(self, kind: str) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise self.damaged(kind, error) from error

    def damaged(self, kind: str, cause: object) -> InputError:
        detail = str(cause) or "it ends too soon"
        return InputError(
            f"{self.path}: the {kind} is truncated or damaged ({detail}). "
            "Download or copy it again."
        )
