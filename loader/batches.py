"""Cut a file into batches of text columns, each row with its line number."""

import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
from pyarrow import csv

from ..workspace.input_file import InputFile
from ..workspace.user_table import Header, Row, read_rows

ROWS_PER_BATCH = 100_000
UNUSED = "-"
# In SemMedDB's CSV, each record starts with a number.
_RECORD_BREAK = re.compile(rb'(?<!\\)\n(?="?\d+"?,)')
_WELL_QUOTED = re.compile(
    rb'(?:(?:"(?:[^"\\]++|\\.|"")*+"|(?!")[^,]*+)(?:,|\Z|(?=\r?\n)\s+))*+', re.DOTALL
)


@dataclass(frozen=True)
class Batch:
    rows: pa.Table
    misshapen: list[Row]
    bad_byte_rows: int = 0


@dataclass(frozen=True)
class Layout:
    """A release file's fields. `columns` is their names, with `-` for those not read."""

    columns: str
    separator: str
    quoted: bool  # with MySQL's backslash escapes


def release_batches(file: InputFile, layout: Layout) -> Iterator[Batch]:
    """Read a machine-written file. The next block is parsed while the caller works on this one."""
    batches = (
        _parse(file, layout, first_line, block)
        for first_line, block in file.blocks(escaped_newlines=layout.quoted)
    )
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while batch := coming.result():
            coming = pool.submit(next, batches, None)
            yield batch


def table_batches(file: InputFile, header: Header, columns: Iterable[str]) -> Iterator[Batch]:
    """Read a user's table. Those of `columns` that it lacks are empty."""
    absent = [column for column in columns if column not in header.positions]
    for batch in row_batches(read_rows(file, header), list(header.positions)):
        rows = batch.rows
        for column in absent:
            rows = rows.append_column(column, pa.repeat("", len(rows)))
        yield Batch(rows, batch.misshapen)


def row_batches(rows: Iterator[Row], columns: Sequence[str]) -> Iterator[Batch]:
    while chunk := list(islice(rows, ROWS_PER_BATCH)):
        sound = [row for row in chunk if row.fault is None]
        table = {"line": pa.array([row.line for row in sound], pa.int64())}
        for position, column in enumerate(columns):
            table[column] = pa.array([row.cells[position] for row in sound], pa.string())
        yield Batch(pa.table(table), [row for row in chunk if row.fault])


def decode_lossily(block: bytes) -> tuple[str, int]:
    """Read UTF-8, and count the lines that held a bad byte. Ids are ASCII, so no fact is lost."""
    text = block.decode(errors="replace")
    return text, len(re.findall("\ufffd.*", text))


def _parse(
    file: InputFile,
    layout: Layout,
    first_line: int,
    block: bytes,
    misquoted: list[Row] | None = None,
) -> Batch:
    bad_byte_rows = 0
    if not block.isascii():
        text, bad_byte_rows = decode_lossily(block)
        block = text.encode()
    names = [f"{UNUSED}{n}" if c == UNUSED else c for n, c in enumerate(layout.columns.split())]
    used = [name for name in names if not name.startswith(UNUSED)]
    invalid: list[csv.InvalidRow] = []
    rows = csv.read_csv(
        pa.BufferReader(block + b"\n" * (not block.endswith(b"\n"))),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 2),
        csv.ParseOptions(
            delimiter=layout.separator,
            quote_char='"' if layout.quoted else False,
            escape_char="\\" if layout.quoted else False,
            newlines_in_values=layout.quoted,
            ignore_empty_lines=False,
            invalid_row_handler=lambda row: invalid.append(row) or "skip",
        ),
        csv.ConvertOptions(
            column_types=dict.fromkeys(used, pa.string()), include_columns=used, check_utf8=False
        ),
    )
    if first_line == file.unterminated_line and (invalid or _ends_in_quotes(block, layout)):
        raise file.truncated()

    is_valid = np.ones(len(rows) + len(invalid), bool)
    is_valid[[row.number - 1 for row in invalid]] = False
    lines = first_line + np.arange(len(is_valid))
    if len(lines) < np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")):
        if misquoted is None and layout.quoted:
            mended, misquoted = _without_misquoted(block, first_line)
            if misquoted:
                return _parse(file, layout, first_line, mended, misquoted)
        breaks = np.zeros(len(lines), np.int64)
        breaks[is_valid] = sum(_line_breaks(column) for column in rows.columns)
        breaks[~is_valid] = [row.text.count("\n") for row in invalid]
        lines += np.cumsum(breaks) - breaks
    misshapen = [
        Row(int(line), [row.text], "the wrong number of fields")
        for line, row in zip(lines[~is_valid], invalid, strict=True)
        if row.text.strip()
    ]
    rows = rows.add_column(0, "line", pa.array(lines[is_valid]))
    return Batch(rows, misshapen + (misquoted or []), bad_byte_rows)


def _without_misquoted(block: bytes, line: int) -> tuple[bytes, list[Row]]:
    """Blank each record whose quote mark would swallow the records after it."""
    records, faults = _RECORD_BREAK.split(block), []
    for position, record in enumerate(records):
        if not _WELL_QUOTED.fullmatch(record.rstrip(b"\r\n")):
            faults.append(Row(line, [record.decode()], "a quoted field does not end"))
            records[position] = b"\n" * record.count(b"\n")
        line += record.count(b"\n") + 1
    return b"\n".join(records), faults


def _line_breaks(column: pa.ChunkedArray) -> np.ndarray:
    from pyarrow import compute

    options = compute.MatchSubstringOptions("\n")
    return compute.call_function("count_substring", [column], options).to_numpy()


def _ends_in_quotes(line: bytes, layout: Layout) -> bool:
    return layout.quoted and re.sub(rb"\\.", b"", line).count(b'"') % 2 == 1
