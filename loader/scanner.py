"""Walk through a machine-written file, a block of records at a time."""

import codecs
from collections.abc import Iterator, Sequence
from dataclasses import astuple

import numpy as np

from ..workspace import input_file
from ..workspace.input_file import MAX_LINE_BYTES, InputFile
from ..workspace.user_table import Row
from . import record_kernels as kernels
from .byte_search import PADDING
from .records import DUMP, NLM_CSV, Dialect, Records
from .threads import ahead

_MAX_FAULTS = 1 << 16  # in one block of records
_CAUSES = {
    kernels.WRONG_WIDTH: "the wrong number of fields",
    kernels.OPEN_QUOTE: "a quoted field does not end",
}


class Scanner:
    def __init__(
        self, file: InputFile, dialect: Dialect, chunks: Iterator[bytes] | None = None
    ) -> None:
        self.line = 1
        self.last_mark = b""  # the last byte so far that is no space
        self._file = file
        self._dialect = dialect
        self._chunks = chunks or ahead(file.chunks(input_file.BLOCK_BYTES))
        self._data = np.zeros(0, np.uint8)
        self._at = self._end = 0
        self._ended = False
        self._fill()
        self._at += len(codecs.BOM_UTF8) * (self._data[:3].tobytes() == codecs.BOM_UTF8)

    def records(self, columns: Sequence[str], statement: bytes = b"") -> Iterator[Records]:
        """Yield records to the file's end; in a dump, as long as `statement` repeats."""
        return ahead(self._records(columns, statement))

    def peek_line(self) -> bytes:
        """The rest of this line, up to 64 kB of it. Empty at the file's end."""
        while self._end - self._at < input_file.HEAD_BYTES and self._fill():
            pass
        text = self._data[self._at : min(self._at + input_file.HEAD_BYTES, self._end)].tobytes()
        return text[: text.find(b"\n") + 1 or None]

    def skip(self, text: bytes) -> None:
        """Move past the start of what `peek_line` gave."""
        self._at += len(text)
        self.line += text.count(b"\n")

    def _records(self, columns: Sequence[str], statement: bytes) -> Iterator[Records]:
        while True:
            start, records = self._at, self._split(columns, statement)
            if len(records) or records.misshapen:
                if self._ended and self._dialect != DUMP and records.misshapen:
                    raise self._truncated(records.misshapen[-1].line)
                yield records
            if self._at > start:
                continue
            rest = self._end - self._at
            in_record = self._dialect != DUMP or self._data[self._at] == kernels.OPEN
            if not in_record and rest > len(statement):
                return
            if rest > MAX_LINE_BYTES:
                raise self._file.error(
                    f"a row is longer than {MAX_LINE_BYTES >> 20} MB.", self.line
                )
            if not self._fill():
                if rest and in_record:
                    raise self._truncated(self.line)
                return

    def _truncated(self, line: int) -> Exception:
        self._file.unterminated_line = line
        return self._file.truncated()

    def _split(self, columns: Sequence[str], statement: bytes) -> Records:
        room = (self._end - self._at) // max(len(columns), 32) + 64
        bounds = np.empty((room, len(columns) + 1), np.int32)
        lines, faults = np.empty(room, np.int64), np.empty((min(room, _MAX_FAULTS), 4), np.int64)
        dialect, data = self._dialect, self._data
        separator, quote, closer = map(ord, astuple(dialect))
        prefix = np.frombuffer(statement, np.uint8)
        count, faulty, self._at, self.line = kernels.split_records(
            data,
            self._at,
            self._end,
            self.line,
            separator,
            quote,
            closer,
            prefix,
            bounds,
            lines,
            faults,
        )
        misshapen = [
            Row(line, [text], _CAUSES[cause])
            for start, stop, line, cause in faults[:faulty].tolist()
            if (text := data[start:stop].tobytes().decode(errors="replace")).strip()
        ]
        fields = {column: number for number, column in enumerate(columns)}
        sound = bounds[:count], lines[:count]
        return Records(data, dialect, fields, *sound, misshapen, np.zeros(count, bool))

    def _fill(self) -> bool:
        """Add the next chunk to what is left. After the last comes a line break, if one is due."""
        if self._ended:
            return False
        rest, chunk = self._data[self._at : self._end], next(self._chunks, b"")
        if not chunk:
            self._ended = True
            if not len(rest) or rest[-1] == kernels.LF:
                return False
            chunk = b"\n"
        self.last_mark = chunk[-1024:].rstrip()[-1:] or self.last_mark
        padding = np.full(PADDING + 8, kernels.LF, np.uint8)
        self._data = np.concatenate([rest, np.frombuffer(chunk, np.uint8), padding])
        self._at, self._end = 0, len(rest) + len(chunk)
        return True


def records_of(file: InputFile, rows: Sequence[Row], columns: Sequence[str]) -> Iterator[Records]:
    """Rows that another parser has split, so that one set of rules judges both."""
    sound = [row for row in rows if row.fault is None]
    text = "".join('"' + '","'.join(map(_escaped, row.cells)) + '"\n' for row in sound)
    lines, misshapen = np.array([row.line for row in sound], np.int64), [r for r in rows if r.fault]
    scanner = Scanner(file, NLM_CSV, iter([text.encode()]))
    while True:
        records = scanner._split(columns, b"")
        if not len(records) and not misshapen:
            return
        records.lines[:] = lines[records.lines - 1]
        records.misshapen[:], misshapen = misshapen, []
        yield records


def _escaped(cell: str) -> str:
    return cell.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
