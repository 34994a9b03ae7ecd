"""A file that a user names, plain or gzipped, read in blocks of whole lines."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from isal import igzip, isal_zlib

from .errors import InputError

BLOCK_BYTES = 16 << 20
HEAD_BYTES = 1 << 16
HEAD_LINES = 30
MAX_LINE_BYTES = 16 << 20
_BAD_GZIP: Any = (EOFError, igzip.BadGzipFile, isal_zlib.error)


class InputFile:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file.")
        self.path = path
        self.size = path.stat().st_size  # what `on_progress` adds up to
        self.name = path.name[:-3] if path.suffix.lower() == ".gz" else path.name
        self.on_progress: Callable[[float], None] = lambda _: None
        # Known once the file has been read to its end.
        self.unterminated_line: int | None = None
        self._hash: str | None = None

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}" if line else f"{self.path}: {cause}")

    def truncated(self) -> InputError:
        cause = "the last row stops short, so the file looks truncated."
        return self.error(cause, self.unterminated_line)

    @cached_property
    def head_bytes(self) -> bytes:
        return next(self.chunks(HEAD_BYTES), b"")

    @cached_property
    def head(self) -> list[str]:
        """The first lines, for telling the format."""
        lines = self.head_bytes.splitlines()[:HEAD_LINES]
        return [line.decode("utf-8-sig", errors="replace") for line in lines]

    @property
    def stamp(self) -> str:
        """Changes whenever the content may have. It reads nothing."""
        status = self.path.stat()
        return f"{self.path.resolve()}|{status.st_size}|{status.st_mtime_ns}|{status.st_ctime_ns}"

    def assume_hash(self, content_hash: str) -> None:
        """Take the hash from an earlier reading of a file with this `stamp`."""
        self._hash = content_hash

    def content_hash(self) -> str:
        """SHA-256 of the unpacked content. It costs no reading once `blocks` has run."""
        if self._hash is None:
            for _ in self.chunks(BLOCK_BYTES):
                pass
        assert self._hash is not None
        return self._hash

    def blocks(self, *, escaped_newlines: bool = False) -> Iterator[tuple[int, bytes]]:
        """Yield runs of whole lines, each with the number of its first line."""
        line, rest = 1, b""
        for chunk in self.chunks(BLOCK_BYTES):
            data = rest + chunk
            end = data.rfind(b"\n")
            while escaped_newlines and end > 0 and data[end - 1] == ord("\\"):
                end = data.rfind(b"\n", 0, end)
            block, rest = data[: end + 1], data[end + 1 :]
            if len(rest) > MAX_LINE_BYTES:
                raise self.error(f"a line is longer than {MAX_LINE_BYTES >> 20} MB.", line)
            if block:
                yield line, block
                line += block.count(b"\n")
        if rest:
            self.unterminated_line = None if rest.endswith(b"\r") else line
            yield line, rest

    def chunks(self, size: int) -> Iterator[bytes]:
        digest, position = hashlib.sha256(), 0
        with self.path.open("rb") as raw:
            stream = igzip.open(raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            try:
                while chunk := stream.read(size):
                    assert isinstance(chunk, bytes)
                    digest.update(chunk)
                    self.on_progress(raw.tell() - position)
                    position = raw.tell()
                    yield chunk
            except _BAD_GZIP as error:
                raise self.error(
                    f"the gzip file is truncated or damaged ({error}). Download or copy it again."
                ) from error
        self._hash = digest.hexdigest()
