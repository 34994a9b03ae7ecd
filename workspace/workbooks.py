"""A spreadsheet's sheets, each as the tab-separated text that it would be saved as."""

import csv
import datetime
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass

from .errors import InputError
from .stored_file import StoredFile

SHEET_SEPARATOR = "\t"
MAX_CELLS = 30_000_000
_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, kw_only=True)
class Sheet(StoredFile):
    name: str
    rows: list[list[str]]  # from the sheet's first row, without empty cells at their ends
    is_hidden: bool

    def lines(self, count: int) -> list[str]:
        """The first rows, one to a line even if a cell has several."""
        rows = ([" ".join(cell.split()) for cell in row] for row in self.rows[:count])
        return _as_text(rows).splitlines()


def is_workbook(file: StoredFile) -> bool:
    """Many a file named .xls is plain text, so the first bytes must agree."""
    return file.path.suffix.lower() in _SUFFIXES and file.first_bytes(4) in _SIGNATURES


def sheets_of(workbook: StoredFile) -> list[Sheet]:
    """The sheets that hold anything."""
    import python_calamine as calamine

    sheets, tells_merges = [], workbook.path.suffix.lower() != ".ods"
    try:
        with workbook.reporting_damage("archive"), workbook.open() as stream:
            book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(stream.read()))
        for about in book.sheets_metadata:
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=tells_merges)
            if sheet.start is None:
                continue
            if sheet.height * sheet.width > MAX_CELLS:
                raise InputError(
                    f"{workbook.path}, sheet {about.name}: {sheet.height:,} rows by "
                    f"{sheet.width:,} columns is over {MAX_CELLS:,} cells. Delete any stray cell "
                    "far from the table, or save it as CSV."
                )
            rows = list(map(_row, sheet.iter_rows(preserve_errors=True)))
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if tells_merges else ():
                _fill_down(rows[top : bottom + 1], left - sheet.start[1])
            if any(rows):
                is_hidden = about.visible != calamine.SheetVisibleEnum.Visible
                sheets.append(_sheet(workbook, about.name, rows, is_hidden))
    except calamine.PasswordError as error:
        raise InputError(f"{workbook.path} is encrypted. Save it without a password.") from error
    except calamine.CalamineError as error:
        raise InputError(
            f"{workbook.path}: this zip or Excel file is damaged, encrypted or too large "
            f"({error}). Copy it again, or save it as CSV."
        ) from error
    if not sheets:
        raise InputError(f"{workbook.path}: the file is empty.")
    return sheets


def only_table_of(workbook: StoredFile) -> Sheet:
    """The sheet that is meant where one table is asked for. One with a single column is notes."""
    sheets = sheets_of(workbook)
    shown = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
    tables = [sheet for sheet in shown if any(row[1:] for row in sheet.rows)] or shown
    if len(tables) > 1:
        raise InputError(
            f"{workbook.path} has several tables, in the sheets "
            f"{', '.join(sheet.name for sheet in tables)}. Hide or delete all but one."
        )
    return tables[0]


def _sheet(workbook: StoredFile, name: str, rows: list[list[str]], is_hidden: bool) -> Sheet:
    text = _as_text(rows).encode()

    def open_() -> io.BufferedReader:
        return io.BufferedReader(io.BytesIO(text))  # pyright: ignore[reportReturnType]

    label = re.sub(r"[/\\]", "-", name)
    path = workbook.path.with_name(f"{workbook.path.name}, sheet {label}")
    archives = (*workbook.archives, workbook.path)
    return Sheet(path, len(text), open_, open_, archives, name=name, rows=rows, is_hidden=is_hidden)


def _as_text(rows: Iterable[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=SHEET_SEPARATOR, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _row(values: Iterable[object]) -> list[str]:
    cells = ["" if value == "" else _cell(value) for value in values]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _fill_down(rows: list[list[str]], column: int) -> None:
    """Give a merged cell's text, which only its first row holds, to each row that it spans."""
    if rows and 0 <= column < len(rows[0]):
        for row in filter(None, rows[1:]):
            row += [""] * (column + 1 - len(row))
            row[column] = rows[0][column]


def _cell(value: object) -> str:
    """A spreadsheet stores every number as a float. Dates become ISO dates, errors `#N/A`."""
    match value:
        case str():
            return value.strip()
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case bool():
            return str(value).upper()
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
        case _:
            return str(getattr(value, "value", value))
