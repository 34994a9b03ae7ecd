"""Write a result in any format, or hand it to pandas."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from ..workspace.atomic import replacing
from ..workspace.errors import InputError
from ..workspace.result import Result
from .rows import write_json, write_separated
from .terminal import write_table

if TYPE_CHECKING:
    import pandas as pd


class RowFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"
    HTML = "html"
    GRAPHML = "graphml"
    CYTOSCAPE = "cytoscape"


_ENDINGS = {name: RowFormat(name) for name in ("json", "csv", "tsv", "html", "graphml")}
_ENDINGS |= {"cyjs": RowFormat.CYTOSCAPE, "txt": RowFormat.TABLE}


def export(result: Result, file: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Write a command's result, in the format that the file's name ends in."""
    if format is not None and format.lower() not in list(RowFormat):
        raise InputError(f'"{format}" is no format. Choose from {", ".join(RowFormat)}.')
    path = Path(file).expanduser()
    write_result(result, choose_format(RowFormat(format.lower()) if format else None, path), path)


def to_pandas(result: Result) -> "pd.DataFrame":
    """The rows, with `cut` and `notes` in the frame's `attrs`. Whole numbers stay whole."""
    import pandas as pd

    records = result.records()
    frame = pd.DataFrame(records, columns=list(result.columns))
    for name in result.columns:
        if {type(record[name]) for record in records} == {int, type(None)}:
            frame[name] = pd.array([record[name] for record in records], "Int64")
    frame.attrs = {"cut": result.cut, "notes": list(result.notes)}
    return frame


def choose_format(given: RowFormat | None, output: Path | None) -> RowFormat:
    """The format asked for, else the one that the output file's name ends in."""
    if output is not None and (output.is_dir() or not output.parent.is_dir()):
        raise InputError(f"Cannot write {output}: name a file in a folder that exists.")
    if output is not None and output.is_file() and _holds_verdicts(output):
        raise InputError(f"{output} has a column of verdicts, which would be lost. Name another.")
    if given or output is None:
        return given or RowFormat.TABLE
    if found := _ENDINGS.get(output.suffix.lower().lstrip(".")):
        return found
    raise InputError(f"End {output} in .{', .'.join(_ENDINGS)}, or give --format.")


def _holds_verdicts(file: Path) -> bool:
    """Curators add them to an earlier output, in place."""
    from ..workspace.input_file import InputFile
    from ..workspace.user_table import LOOSE_VERDICT_HEADINGS, VERDICT_HEADINGS, find_pair_header

    headings = {"verdict": VERDICT_HEADINGS + LOOSE_VERDICT_HEADINGS}
    try:
        return find_pair_header(InputFile(file), headings, required=["verdict"]) is not None
    except InputError:
        return False


def write_result(result: Result, format_: RowFormat, output: Path | None = None) -> None:
    with _destination(output) as out:
        match format_:
            case RowFormat.TABLE:
                highlights = [getattr(row, "highlights", ()) for row in result]
                write_table(result.columns, result.records(), out, highlights)
            case RowFormat.JSON:
                write_json(result, out)
            case RowFormat.CSV | RowFormat.TSV:
                write_separated(result, out, "\t" if format_ == RowFormat.TSV else ",")
            case RowFormat.HTML:
                from .page import write_page

                write_page(result, out)
            case RowFormat.GRAPHML | RowFormat.CYTOSCAPE:
                from .graph_exports import write_cytoscape, write_graphml

                (write_graphml if format_ == RowFormat.GRAPHML else write_cytoscape)(result, out)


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
