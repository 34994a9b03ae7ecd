"""Write a result as a table, JSON, CSV or TSV."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Any, TextIO

from ..workspace.atomic import replacing
from ..workspace.errors import InputError
from ..workspace.result import Result
from .terminal import cell_text, write_table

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
    if output is not None and output.is_file() and _holds_verdicts(output):
        raise InputError(f"{output} has a column of verdicts, which would be lost. Name another.")
    if given or output is None:
        return given or RowFormat.TABLE
    ending = output.suffix.lower().lstrip(".")
    if ending not in ("json", "csv", "tsv", "txt"):
        raise InputError(f"End {output} in .json, .csv, .tsv or .txt, or give --format.")
    return RowFormat.TABLE if ending == "txt" else RowFormat(ending)


def _holds_verdicts(file: Path) -> bool:
    """Curators add them to an earlier output, in place."""
    from ..workspace.input_file import InputFile
    from ..workspace.user_table import LOOSE_VERDICT_HEADINGS, VERDICT_HEADINGS, find_pair_header

    headings = {"verdict": VERDICT_HEADINGS + LOOSE_VERDICT_HEADINGS}
    try:
        return find_pair_header(InputFile(file), headings, required=["verdict"]) is not None
    except InputError:
        return False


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


@contextmanager
def _destination(output: Path | None) -> Iterator[TextIO]:
    if output is None or str(output) in ("-", "/dev/stdout"):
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


def _spreadsheet_cell(value: Any) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = cell_text(value, "|")
    return "'" + text if _FORMULA.match(text) and not isinstance(value, int | float) else text


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, list):
        return list(map(_finite, value))
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
