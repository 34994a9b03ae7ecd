"""A few columns of a table that is too big for the csv module, or has cells of many megabytes."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyarrow import csv

from ..workspace.input_file import MAX_LINE_BYTES, InputFile
from ..workspace.user_table import Header, Row
from .batches import Batch, row_batches

_QUOTED = rb'"(?:[^"]++|"")*+'  # up to the closing mark
_FAULT = "the wrong number of cells, or a quoted cell does not end where it should"


def big_table_batches(file: InputFile, header: Header) -> Iterator[Batch]:
    """Arrow reads each block whose lines are all whole rows; a pattern walks through any other."""
    grammar = _Grammar(header)
    open_line, open_row = 0, b""  # a row whose quoted cell goes on in the next block
    for line, block in file.blocks():
        if line <= header.line:
            *above, block = block.split(b"\n", header.line - line + 1)
            line += len(above)
        if open_row:
            line, block, open_row = open_line, open_row + block, b""
        if not block or line <= header.line:
            continue
        if batch := _whole_rows(header, grammar, line, block):
            yield batch
            continue
        if line == file.unterminated_line and block.strip():
            raise file.truncated()
        rows, open_line, open_row = grammar.walk(line, block)
        yield from row_batches(iter(rows), list(header.positions))
    if open_row:
        raise file.error("a quoted cell never ends, so the file looks truncated.", open_line)


def _whole_rows(header: Header, grammar: "_Grammar", line: int, block: bytes) -> Batch | None:
    if not block.endswith(b"\n"):
        block += b"\n"
    if grammar.open_row.match(block, block.rfind(b"\n", 0, -1) + 1):
        return None
    used = [str(position) for position in header.positions.values()]
    try:
        cells = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(
                column_names=[str(position) for position in range(len(header.cells))],
                use_threads=False,
                block_size=len(block) + 1,
            ),
            csv.ParseOptions(delimiter=header.separator, newlines_in_values=True),
            csv.ConvertOptions(column_types=dict.fromkeys(used, pa.string()), include_columns=used),
        )
    except pa.ArrowInvalid:
        return None
    if len(cells) != np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")):
        return None
    cells = cells.rename_columns(list(header.positions))
    return Batch(cells.add_column(0, "line", pa.array(line + np.arange(len(cells)))), [])


class _Grammar:
    def __init__(self, header: Header) -> None:
        mark = re.escape(header.separator.encode())
        cell = rb'(?:%b"|(?!")[^%b\r\n]*+)' % (_QUOTED, mark)
        needed = max(header.positions.values()) + 1
        first_cells = mark.join([b"(%b)" % cell] * needed)
        others = b"(?:%b%b){0,%d}+" % (mark, cell, len(header.cells) - needed)
        self.open_row = re.compile(rb"(?:%b%b)*+%b\Z" % (cell, mark, _QUOTED))
        self._row = re.compile(rb"%b%b%b*+\r?(?:\n|\Z)" % (first_cells, others, mark))
        self._groups = [position + 1 for position in header.positions.values()]

    def walk(self, line: int, block: bytes) -> tuple[list[Row], int, bytes]:
        """Return the rows; then the line and text of a last one that is still open."""
        rows, start = [], 0
        while start < len(block):
            if found := self._row.match(block, start):
                cells = [found[group].decode(errors="replace") for group in self._groups]
                rows.append(Row(line, [_unquoted(cell) for cell in cells]))
                end = found.end()
            elif len(block) - start <= MAX_LINE_BYTES and self.open_row.match(block, start):
                break
            else:
                end = block.find(b"\n", start) + 1 or len(block)
                if text := block[start:end].decode(errors="replace").strip():
                    rows.append(Row(line, [text], _FAULT))
            line += block.count(b"\n", start, end)
            start = end
        return rows, line, block[start:]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell
