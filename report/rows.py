"""Write a result as a table, JSON, CSV or TSV."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Any, TextIO

from ..workspace.atomic import replacing
from ..workspace.errors import InputError
from ..workspace.progress import printable
from ..workspace.result import Result

_UNBOUNDED_WIDTH = 100_000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


class RowFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"


def choose_format(given: RowFormat | None, output: Path | None) -> RowFormat:
    """The format asked for, else the one that the output file's name ends in."""
    if output is not None and (output.is_dir() or not output.parent.is_dir()):
        raise InputError(f"Cannot write {output}: name a file in a folder that exists.")
    if given or output is None:
        return given or RowFormat.TABLE
    ending = output.suffix.lower().lstrip(".")
    if ending not in ("json", "csv", "tsv", "txt"):
        raise InputError(f"End {output} in .json, .csv, .tsv or .txt, or give --format.")
    return RowFormat.TABLE if ending == "txt" else RowFormat(ending)


def write_rows(result: Result, format_: RowFormat, output: Path | None = None) -> None:
    records = result.records()
    with _destination(output) as out:
        if format_ == RowFormat.JSON:
            json.dump(_finite(records), out, indent=2, ensure_ascii=False)
            out.write("\n")
        elif format_ == RowFormat.TABLE:
            write_table(result.columns, records, out)
        else:
            separator = "\t" if format_ == RowFormat.TSV else ","
            writer = csv.writer(out, delimiter=separator, lineterminator="\n")
            writer.writerow(map(_spreadsheet_cell, result.columns))
            writer.writerows(map(_spreadsheet_cell, record.values()) for record in records)


def write_table(columns: Sequence[str], records: list[dict[str, Any]], out: TextIO) -> None:
    """Wrap cells to fit a terminal, cutting none. Elsewhere each row is one line."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not records:
        return
    console = Console(file=out, width=None if out.isatty() else _UNBOUNDED_WIDTH)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    shown = [column for column in columns if not _repeats_a_name(column, records)]
    for column in shown:
        numeric = all(type(record[column]) in (int, float, type(None)) for record in records)
        table.add_column(
            Text(printable(column)), justify="right" if numeric else "left", overflow="fold"
        )
    for record in records:
        table.add_row(*(Text(_table_cell(record[column])) for column in shown))
    with console.capture() as captured:
        console.print(table)
    out.writelines(line.rstrip() + "\n" for line in captured.get().splitlines())


@contextmanager
def _destination(output: Path | None) -> Iterator[TextIO]:
    if output is None:
        yield sys.stdout
        return
    if output.exists() and not output.is_file():  # a pipe or a device cannot be replaced
        with output.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    with (
        replacing(output.resolve()) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        yield file


def _repeats_a_name(column: str, records: list[dict[str, Any]]) -> bool:
    """Whether this is a column of ids in a graph whose ids are its names."""
    twin = {"id": "name", "subject": "subject_name", "object": "object_name"}.get(column)
    return all(twin in record and record[column] == record[twin] for record in records)


def _text(value: Any, separator: str) -> str:
    if value is None:
        return ""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return separator.join(_text(item, separator) for item in value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _table_cell(value: Any) -> str:
    text = f"{value:.4g}" if isinstance(value, float) else _text(value, ", ")
    return printable(" ".join(text.split()))


def _spreadsheet_cell(value: Any) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = _text(value, "|")
    return "'" + text if _FORMULA.match(text) and not isinstance(value, int | float) else text


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, list):
        return list(map(_finite, value))
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
