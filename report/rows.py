"""Write a result's rows as JSON, CSV or TSV."""

import csv
import json
import math
import re
from typing import Any, TextIO

from ..workspace.result import Result
from .terminal import cell_text

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def write_json(result: Result, out: TextIO) -> None:
    json.dump(_finite(result.records()), out, indent=2, ensure_ascii=False)
    out.write("\n")


def write_separated(result: Result, out: TextIO, separator: str) -> None:
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    writer.writerow(map(_spreadsheet_cell, result.columns))
    writer.writerows(map(_spreadsheet_cell, record.values()) for record in result.records())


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
