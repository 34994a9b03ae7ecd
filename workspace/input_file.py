"""A file that a user names, however it is stored, read in blocks of whole lines."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from isal import igzip

from .errors import InputError
from .stored_file import GZIP_MAGIC, StoredFile
from .workbooks import Sheet, is_workbook, only_table_of

BLOCK_BYTES = 16 << 20
HEAD_BYTES = 1 << 16
HEAD_LINES = 30
MAX_LINE_BYTES = 16 << 20


class InputFile:
    """Text that is plain or gzipped, on disk or in an archive; or a spreadsheet's sheet."""

    def __init__(self, given: Path | StoredFile) -> None:
        stored = StoredFile.on_disk(given) if isinstance(given, Path) else given
        if not isinstance(stored, Sheet) and is_workbook(stored):
            stored = only_table_of(stored)
        self.sheet = stored if isinstance(stored, Sheet) else None
        self.path = stored.path  # for messages: there may be no such file on disk
        self.on_progress: Callable[[float], None] = lambda _: None
        # Known once the file has been read to its end.
        self.unterminated_line: int | None = None
        self._hash: str | None = None
        self._pieces: Sequence[StoredFile] = [stored]

    @property
    def name(self) -> str:
        return self.path.name[:-3] if self.path.suffix.lower() == ".gz" else self.path.name

    @property
    def stem(self) -> str:
        """The name without its ending. A workbook's sheets share theirs."""
        return self.sheet.archives[-1].stem if self.sheet else Path(self.name).stem

    @property
    def size(self) -> int:
        """What `on_progress` adds up to: the bytes once out of any archive, but still gzipped."""
        return sum(piece.size for piece in self._pieces)

    @property
    def is_gzipped(self) -> bool:
        """Whether the content is larger than `size` says."""
        return self._pieces[0].first_bytes(2) == GZIP_MAGIC

    def error(self, cause: str, line: int | None = None) -> InputError:
        place = f", {self.place(line)}" if line else ""
        return InputError(f"{self.path}{place}: {cause}")

    def place(self, line: int) -> str:
        return f"{'row' if self.sheet else 'line'} {line}"

    def truncated(self) -> InputError:
        cause = "the last row stops short, so the file looks truncated."
        return self.error(cause, self.unterminated_line)

    @cached_property
    def head_bytes(self) -> bytes:
        head = b""
        for chunk in self.chunks(HEAD_BYTES):
            head += chunk
            if len(head) >= HEAD_BYTES:
                break
        return head[:HEAD_BYTES]

    @cached_property
    def head(self) -> list[str]:
        """The first lines, for telling the format."""
        if self.sheet:
            return self.sheet.lines(HEAD_LINES)
        lines = self.head_bytes.splitlines()[:HEAD_LINES]
        return [line.decode("utf-8-sig", errors="replace") for line in lines]

    @property
    def stamp(self) -> str:
        """Changes whenever the content may have. It reads nothing."""
        return "|".join(piece.stamp for piece in self._pieces)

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

    def blocks(self) -> Iterator[tuple[int, bytes]]:
        """Yield runs of whole lines, each with the number of its first line."""
        line, rest = 1, b""
        for chunk in self.chunks(BLOCK_BYTES):
            data = rest + chunk
            end = data.rfind(b"\n")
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
        """Yield the unpacked content, at most `size` bytes at a time."""
        digest = hashlib.sha256()
        for chunk in self._unpacked(size):
            digest.update(chunk)
            yield chunk
        self._hash = digest.hexdigest()

    def _unpacked(self, size: int) -> Iterator[bytes]:
        for piece in self._pieces:
            kind = "archive" if piece.archives else "gzip file"
            with piece.reporting_damage(kind), piece.open() as raw:
                stream = igzip.open(raw) if raw.peek(2)[:2] == GZIP_MAGIC else raw
                position = 0
                while chunk := stream.read(size):
                    assert isinstance(chunk, bytes)
                    self.on_progress(raw.tell() - position)
                    position = raw.tell()
                    yield chunk


class SplitFile(InputFile):
    """Parts that were cut at any byte, and then perhaps gzipped one by one."""

    def __init__(self, name: str, parts: Sequence[StoredFile]) -> None:
        super().__init__(parts[0])
        self.path = self.path.with_name(name)
        self._pieces = parts
        self.stated_bytes = 0  # by MRFILES.RRF, where there is one

    def _unpacked(self, size: int) -> Iterator[bytes]:
        total, ends_line = 0, True
        for chunk in super()._unpacked(size):
            total, ends_line = total + len(chunk), chunk.endswith(b"\n")
            yield chunk
        if total < self.stated_bytes:
            cause = f"its parts hold {total:,} bytes, and MRFILES.RRF gives {self.stated_bytes:,}"
        elif not ends_line:
            cause = "it ends in the middle of a line"
        else:
            return
        last = self._pieces[-1].path.name
        raise self.incomplete(f"{cause}, so the part after {last} is missing")

    def incomplete(self, cause: str) -> InputError:
        advice = "Load the archives that hold its parts together"
        if not self._pieces[0].archives:
            advice = "Put all of its parts in one folder"
        return self.error(f"the file is incomplete: {cause}. {advice}.")
