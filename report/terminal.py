"""Rows for people to read: a table, or on a narrow terminal a block for each row."""

import json
import shutil
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TextIO

from ..workspace.progress import printable
from .highlights import mention_pattern

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_UNBOUNDED_WIDTH = 100_000
_GAP = 2
_NARROWEST_PROSE = 30  # wrapped any narrower, a path or sentence cannot be read


def write_table(
    columns: Sequence[str],
    records: list[dict[str, Any]],
    out: TextIO,
    highlights: Sequence[Sequence[str]] = (),
) -> None:
    """No cell is cut, and no word is split. Off a terminal, each row is one line.

    On a terminal, a row's `highlights` stand out in its sentence.
    """
    if not records:
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = shown_columns(columns, records)
    cells = {column: [shown_cell(record[column]) for record in records] for column in shown}
    width = shutil.get_terminal_size().columns if out.isatty() else _UNBOUNDED_WIDTH
    widths = _column_widths(cells, width)
    console = Console(file=out, width=_UNBOUNDED_WIDTH)
    rows = [
        dict(zip(shown, map(Text, row), strict=True)) for row in zip(*cells.values(), strict=True)
    ]
    for row, mentions in zip(rows, highlights, strict=False):
        if mentions and out.isatty():
            row["sentence"].highlight_regex(mention_pattern(mentions), "bold underline")
    if widths is None:
        for row in rows:
            console.print(*_block(row, console, width), sep="\n", end="\n\n")
        return

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column in shown:
        numeric = all(type(record[column]) in (int, float, type(None)) for record in records)
        table.add_column(
            Text(printable(column)),
            justify="right" if numeric else "left",
            max_width=widths[column] if out.isatty() else None,
            overflow="fold",
        )
    for row in rows:
        table.add_row(*row.values())
    with console.capture() as captured:
        console.print(table)
    out.writelines(line.rstrip() + "\n" for line in captured.get().splitlines())


def cell_text(value: Any, separator: str) -> str:
    if value is None:
        return ""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return separator.join(cell_text(item, separator) for item in value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _column_widths(cells: dict[str, list[str]], width: int) -> dict[str, int] | None:
    """Narrow the widest columns until the table fits; None if it cannot be read that way."""
    widths, least = {}, {}
    for column, texts in cells.items():
        widths[column] = max(map(len, [column, *texts]))
        longest_word = max(map(len, " ".join([column, *texts]).split()), default=1)
        least[column] = max(longest_word, min(widths[column] // 2, _NARROWEST_PROSE))
    room = width - _GAP * (len(cells) - 1)
    if sum(least.values()) > room:
        return None
    for _ in range(sum(widths.values()) - room):
        widths[max((c for c in widths if widths[c] > least[c]), key=widths.__getitem__)] -= 1
    return widths


def _block(cells: dict[str, "Text"], console: "Console", width: int) -> list["Text"]:
    """Short cells share lines; a long one has its own."""
    from rich.text import Text

    lines: list[Text] = []
    for field in (Text(f"{printable(column)}: ") + text for column, text in cells.items() if text):
        if lines and len(lines[-1]) + len(field) + 3 <= width:
            lines[-1] += Text("   ") + field
        else:
            first, *others = field.wrap(console, width - 2)
            lines += [first, *(Text("  ") + line for line in others)]
    for line in lines:
        line.rstrip()
    return lines


def shown_columns(columns: Sequence[str], records: list[dict[str, Any]]) -> list[str]:
    return [column for column in columns if not _repeats_names(column, records)]


def _repeats_names(column: str, records: list[dict[str, Any]]) -> bool:
    """Whether this is a column of ids in a graph whose ids are its names."""
    if column == "ids" and "path" in records[0] and "hops" in records[0]:
        return all(str(id_) in str(r["path"]) for r in records for id_ in r["ids"] or ())
    twin = {"id": "name", "subject": "subject_name", "object": "object_name"}.get(column)
    return all(twin in record and record[column] == record[twin] for record in records)


def shown_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    return printable(" ".join(cell_text(value, ", ").split()))
