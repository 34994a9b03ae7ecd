"""SemMedDB's tables: NLM's CSV files and MySQL dumps, or exported again with a header."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...workspace.input_file import InputFile
from ...workspace.user_table import Header, find_header, read_rows
from ..batches import ROWS_PER_BATCH, UNUSED, Layout, release_records
from ..dump import dump_records, tables_in_head
from ..format import Format, has_record
from ..part_writer import PartWriter
from ..records import Records
from ..scanner import records_of
from .semmeddb_rows import SemMedDBRows

_PREDICATION = (
    "predication_id sentence_id pmid predicate "
    "subject_cui subject_name subject_semtype subject_novelty "
    "object_cui object_name object_semtype object_novelty"
)
_AUX = (
    "- predication_id - - - subject_start_index subject_end_index subject_score - - - "
    "- - - object_start_index object_end_index object_score -"
)
_OPTIONAL = {UNUSED, "sent_start_index"}  # early VER30 has no offsets
_OLD_TABLES = {"CONCEPT", "CONCEPT_SEMTYPE", "PREDICATION_ARGUMENT", "SENTENCE_PREDICATION"}
_TOO_OLD = "releases before VER30 have another schema, which sempath does not read."


def _first_records(file: InputFile) -> list[list[str]]:
    return list(csv.reader((line + "\n" for line in file.head), escapechar="\\"))


def _predication_columns(file: InputFile) -> str:
    """VER42 added three columns, which are null."""
    widths = [len(record) for record in _first_records(file)]
    return _PREDICATION + " - - -" * (widths.count(15) >= widths.count(12))


def _sentence_columns(file: InputFile) -> str:
    """The text is sixth in VER43's CSV, and last in NLM's table definition."""
    records = _first_records(file)
    if 2 * sum(len(record) == 5 for record in records) > len(records):
        return "sentence_id pmid - - sentence"
    sixth = [record[5] for record in records if len(record) == 9]
    text_is_last = 2 * sum(map(str.isdigit, sixth)) >= len(sixth)
    return "sentence_id pmid - - sent_start_index " + (
        "- - - sentence" if text_is_last else "sentence - - -"
    )


@dataclass(frozen=True)
class _Table:
    name: str
    record: str  # a pattern for the start of a line
    columns: Callable[[InputFile], str]
    add: Callable[[SemMedDBRows, Records], None]
    marks: tuple[str, ...] = ()  # unread headings that tell it from a user's table
    disk_share: float = 0.01

    def needed(self, file: InputFile) -> set[str]:
        return set(self.columns(file).split()) - _OPTIONAL

    def header(self, file: InputFile) -> Header | None:
        names = [name for name in self.columns(file).split() if name != UNUSED] + list(self.marks)
        headings = {name: (name.replace("_", " "),) for name in names}
        needed = set(names) - _OPTIONAL
        return find_header(file, headings, needed.issubset)

    def recognises(self, file: InputFile) -> bool:
        if dumped := tables_in_head(file):
            return dumped == [self.name] and not _is_whole_database(file)
        return has_record(self.record)(file) or self.header(file) is not None

    def read(self, file: InputFile, out: PartWriter) -> None:
        if tables_in_head(file):
            _read_dump(file, out)
            return
        _check_release(file)
        rows = SemMedDBRows(out)
        for records in self._csv_records(file):
            self.add(rows, records)

    def _csv_records(self, file: InputFile) -> Iterator[Records]:
        header = self.header(file)
        # MySQL's null shows that backslashes are escapes; other programs double their quotes.
        if header and not re.search(rb",\\N[,\r\n]", file.head_bytes):
            rows = read_rows(file, header)
            while some := list(islice(rows, ROWS_PER_BATCH)):
                yield from records_of(file, some, list(header.positions))
            return
        columns = self.columns(file)
        if header:
            named = {position: column for column, position in header.positions.items()}
            columns = " ".join(named.get(at, UNUSED) for at in range(len(header.cells)))
        for records in release_records(file, Layout(columns, ",", quoted=True)):
            if header:
                records.misshapen[:] = [row for row in records.misshapen if row.line > header.line]
            yield records.take(records.lines > header.line) if header else records


def _read_dump(file: InputFile, out: PartWriter) -> None:
    """Read every table that sempath uses. The others' rows are counted."""
    _check_release(file)
    rows, checked = SemMedDBRows(out), set()
    for name, records in dump_records(file):
        table = _TABLES.get(name)
        if name in _OLD_TABLES:
            raise file.error(_TOO_OLD)
        if table is None:
            out.sift(records, {}, {f"in the table {name}": np.ones(len(records), bool)})
            continue
        if name not in checked and (missing := table.needed(file) - set(records.fields)):
            raise file.error(
                f"{name} has no {', '.join(sorted(missing)).upper()}. Note that {_TOO_OLD}"
            )
        checked.add(name)
        table.add(rows, records)


def _check_release(file: InputFile) -> None:
    if re.search(r"VER[12]\d(?!\d)", file.name) or _OLD_TABLES & set(tables_in_head(file)):
        raise file.error(_TOO_OLD)


def _is_whole_database(file: InputFile) -> bool:
    dumped = tables_in_head(file)
    is_semmeddb = not {*_TABLES, *_OLD_TABLES}.isdisjoint(dumped)
    return is_semmeddb and (len(dumped) > 1 or "WHOLEDB" in file.name.upper())


def _fields(*patterns: str) -> str:
    return ",".join(f'"?(?:{pattern})"?' for pattern in patterns)


_TABLES = {
    table.name: table
    for table in (
        _Table(
            "PREDICATION",
            _fields(r"\d+", r"\d+", r"\d+", r"[A-Za-z_]{3,}", r"C?\d[\d|]*") + ",",
            _predication_columns,
            SemMedDBRows.predications,
            disk_share=0.4,
        ),
        _Table(
            "PREDICATION_AUX",
            _fields(r"\d+", r"\d+", '[^"]*', *[r"\d+"] * 5, r"[A-Z/]+", r"\d+", r"\d+") + ",",
            lambda _: _AUX,
            SemMedDBRows.spans,
            disk_share=0.05,
            marks=("predication_aux_id",),
        ),
        _Table(
            "SENTENCE",
            _fields(r"\d+", r"\d+", "ti|ab", r"\d+") + ",",
            _sentence_columns,
            SemMedDBRows.sentences,
            disk_share=0.2,
        ),
        _Table(
            "CITATIONS",
            _fields(r"\d+", r"\d{4}-\d{3}[\dXx]", '[^",]*', r"\d{4}-[\d-]+", r"\d{4}") + "$",
            lambda _: "pmid - - - pyear",
            SemMedDBRows.citations,
            marks=("issn",),
        ),
        _Table(
            "GENERIC_CONCEPT",
            # Any numbered list of CUIs looks like this table, so only its name or header tells.
            "(?!)",
            lambda _: "- cui -",
            SemMedDBRows.generic_concepts,
            marks=("concept_id", "preferred_name"),
        ),
    )
}

FORMATS = [
    Format("semmeddb-dump", _is_whole_database, _read_dump, source="semmeddb", disk_share=0.05),
    *(
        Format(
            name.lower().replace("_", "-"),
            table.recognises,
            table.read,
            standard_name=rf"(.*_)?{name}([._]\d+)?\.(?i:csv|sql)",
            source="semmeddb",
            disk_share=table.disk_share,
        )
        for name, table in _TABLES.items()
    ),
]
