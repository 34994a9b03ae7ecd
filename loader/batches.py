"""Cut a file into batches of text columns, each row with its line number."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa

from ..workspace.input_file import InputFile
from ..workspace.user_table import Header, Row, read_rows
from .records import Dialect, Records
from .scanner import Scanner

ROWS_PER_BATCH = 100_000
UNUSED = "-"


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


def release_records(file: InputFile, layout: Layout) -> Iterator[Records]:
    """Split a machine-written file, for a reader that picks out numbers and repeated terms."""
    dialect = Dialect(layout.separator, '"') if layout.quoted else Dialect(layout.separator)
    return Scanner(file, dialect).records(layout.columns.split())


def release_batches(file: InputFile, layout: Layout) -> Iterator[Batch]:
    """Read a machine-written file as text."""
    for records in release_records(file, layout):
        texts = {name: records.texts(name) for name in records.fields if name != UNUSED}
        rows = pa.table({"line": records.lines, **texts})
        yield Batch(rows, records.misshapen, int(records.has_bad_bytes.sum()))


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
