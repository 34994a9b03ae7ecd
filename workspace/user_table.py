"""Tables as people save them: any usual separator, a title above the header, empty rows."""

import csv
import re
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from .input_file import InputFile
from .workbooks import SHEET_SEPARATOR

SEPARATORS = "\t,;|"
MAX_CELL_CHARACTERS = 1 << 20
csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))

# For each column, the headings that mean it, best first.
Headings = Mapping[str, tuple[str, ...]]

# What tables call their two ends. `source` comes last, as it often names a row's provenance.
_END_NAMES = [
    *(("subject", "object"), ("head", "tail"), ("drug", "disease"), ("compound", "disease")),
    *(("drug", "target"), ("source", "target")),
]
_SIDE_HEADINGS = {
    "": ("{} id", "{} cui", "{}"),
    "_name": ("{} name", "{}"),
    "_type": ("{} type", "{} semtype"),
    "_novelty": ("{} novelty",),
}
SIDE_COLUMNS = [side + ending for side in ("subject", "object") for ending in _SIDE_HEADINGS]
VERDICT_HEADINGS = ("verdict", "verdicts", "curator verdict", "judgment", "judgement", "decision")
# A table of triples may have such a column too, so these alone do not make it one of verdicts.
LOOSE_VERDICT_HEADINGS = ("correct", "is correct", "valid", "label", "status", "review")
_OPEN_QUOTE = "a quoted cell does not end where it should, or is over 1 MB"
_SWALLOWED = "a quoted cell holds what look like rows (if it is one cell, take out its line breaks)"


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    cells: tuple[str, ...]  # in lower case, with spaces between words
    positions: Mapping[str, int]

    def heading(self, column: str) -> str | None:
        return self.cells[self.positions[column]] if column in self.positions else None


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]  # in the order of the header's `positions`; as they stand if there is a fault
    fault: str | None = None


def find_header(
    file: InputFile, headings: Headings, suffices: Callable[[Collection[str]], bool]
) -> Header | None:
    """Find the first line whose known headings `suffices` accepts."""
    for number, line in enumerate(file.head, start=1):
        for separator in SHEET_SEPARATOR if file.sheet else SEPARATORS:
            row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            cells = tuple(map(_plain_heading, row))
            positions = {}
            for column, choices in headings.items():
                found = [cells.index(choice) for choice in choices if choice in cells]
                if found and found[0] not in positions.values():
                    positions[column] = found[0]
            if suffices(positions):
                return Header(number, separator, cells, positions)
    return None


def find_pair_header(
    file: InputFile, others: Headings | None = None, required: Collection[str] = ()
) -> Header | None:
    """Find a header with an id or a name for both ends, and the `required` of the `others`."""

    def suffices(found: Collection[str]) -> bool:
        ends = all(side in found or f"{side}_name" in found for side in ("subject", "object"))
        return ends and all(column in found for column in required)

    for words in _END_NAMES:
        headings = {
            side + ending: tuple(choice.format(word) for choice in choices)
            for side, word in zip(("subject", "object"), words, strict=True)
            for ending, choices in _SIDE_HEADINGS.items()
        }
        if header := find_header(file, {**headings, **(others or {})}, suffices):
            return header
    return None


def read_rows(file: InputFile, header: Header) -> Iterator[Row]:
    """Yield the rows below the header, stripped, without the empty ones."""
    for column in header.positions:
        if header.cells.count(header.heading(column) or "") > 1:
            raise file.error(f'two columns are headed "{header.heading(column)}".', header.line)
    width = max(position for position, cell in enumerate(header.cells, start=1) if cell)
    positions = list(header.positions.values())
    headings = {header.cells[at] for at in positions}
    lengths = set(map(len, headings))
    for row in _records(file, header):
        line, cells = row.line, row.cells
        if row.fault:
            yield row
            continue
        if not any(cells) or cells[0].startswith("```") or _is_rule(cells):
            continue
        if len(cells) < width and line == file.unterminated_line:
            raise file.truncated()
        cells += [""] * (width - len(cells))
        if any(cells[len(header.cells) :]):
            yield Row(
                line, cells, "more cells than the header has (an unquoted separator, or row names?)"
            )
        elif cells[0].startswith("# "):
            yield Row(line, cells, "a comment")
        elif (
            len(cells[positions[0]]) in lengths
            and _plain_heading(cells[positions[0]]) in headings
            and _repeats(file, header, row)
        ):
            continue
        else:
            # Text pasted from the web has no-break spaces, which would make a second id look alike.
            yield Row(line, [cells[position].replace("\xa0", " ") for position in positions])


def _plain_heading(cell: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", cell)
    return " ".join(re.findall(r"[^\W_]+", words.lower()))


def _is_rule(cells: list[str]) -> bool:
    """The line below a Markdown table's header."""
    return "--" in (cells[0] or cells[-1] or cells[-2]) and not "".join(cells).strip("-: ")


def _repeats(file: InputFile, header: Header, row: Row) -> bool:
    """Whether this is the header again, as in files that were joined end to end."""
    own = [header.cells[at] for at in header.positions.values()]
    again = [_plain_heading(row.cells[at]) for at in header.positions.values()]
    if again != own and set(own) <= set(map(_plain_heading, row.cells)):
        raise file.error("a second header has the columns in another order.", row.line)
    return again == own


def _lines(file: InputFile) -> Iterator[str]:
    for first, block in file.blocks():
        for number, line in enumerate(block.splitlines(keepends=True), start=first):
            try:
                yield line.decode()
            except UnicodeDecodeError as error:
                raise file.error("this is not UTF-8 text. Save it as UTF-8.", number) from error


def _records(file: InputFile, header: Header) -> Iterator[Row]:
    """Split records. One with an open quote costs its first line alone, never those after it."""
    if file.sheet:
        rows = enumerate(file.sheet.rows[header.line :], start=header.line + 1)
        yield from (Row(number, list(cells)) for number, cells in rows)
        return
    lines = _lines(file)
    for _ in range(header.line):
        next(lines)
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, "")):
            taken.append(line)
            yield line

    number, tabs = header.line + 1, header.separator == "\t"
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=header.separator, skipinitialspace=True, strict=True
            ):
                if len(taken) == 1 or not any(_swallowed_row(cell, header) for cell in cells):
                    yield Row(number, [cell.strip() for cell in cells])
                elif tabs:
                    raise csv.Error
                else:  # either reading could state what nobody wrote
                    for line, text in enumerate(taken, start=number):
                        yield Row(line, [text.rstrip()], _SWALLOWED)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # Most programs write tab-separated text with no quoting, so there the marks are data.
            if tabs:
                yield Row(number, [cell.strip() for cell in taken[0].split("\t")])
            else:
                yield Row(number, [taken[0].rstrip()], _OPEN_QUOTE)
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _swallowed_row(cell: str, header: Header) -> bool:
    """Whether two stray quote marks made one cell of several rows."""
    # In prose, a space follows a comma.
    later_lines, mark = cell.partition("\n")[2], header.separator
    return later_lines.count(mark) - later_lines.count(mark + " ") >= len(header.cells) - 1
