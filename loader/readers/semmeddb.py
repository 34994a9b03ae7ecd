"""SemMedDB's CSV tables, as NLM ships them or exported again with a header."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ...workspace.input_file import InputFile
from ...workspace.tables import Origin
from ...workspace.user_table import Header, find_header
from ..arguments import YES
from ..batches import UNUSED, Batch, Layout, release_batches, table_batches
from ..format import Format, Rules, has_record
from ..part_writer import PartWriter

_PREDICATION = (
    "predication_id sentence_id pmid predicate "
    "subject_cui subject_name subject_semtype subject_novelty "
    "object_cui object_name object_semtype object_novelty"
)


def _argument(side: str) -> str:
    return (
        f"argument({side}_cui, name := {side}_name, type := {side}_semtype, piped := {YES}, "
        f"generic := if({side}_novelty = '0', {YES}, '')) AS {side}"
    )


_PMID = {"the PMID is not a number": "NOT is_pmid(pmid)"}
_PREDICATION_RULES = Rules(
    reject={
        "an id is not a CUI or gene number": "NOT (is_piped_id(subject_cui) "
        "AND is_piped_id(object_cui))",
        "the predicate is not one": "predicate = 'PREP' "
        r"OR NOT regexp_full_match(predicate, '[A-Za-z]\w+')",
        **_PMID,
    },
    tables={
        "claims": f"""
            SELECT try_cast(predication_id AS BIGINT) AS claim, {_argument("subject")}, predicate,
                {_argument("object")}, pmid::INTEGER AS pmid,
                try_cast(sentence_id AS BIGINT) AS sentence
            FROM rows"""
    },
)
_SENTENCE_RULES = Rules(
    reject={"the sentence id is not a number": "NOT is_number(sentence_id)", **_PMID},
    tables={
        "sentences": """
            SELECT sentence_id::BIGINT AS sentence, pmid::INTEGER AS pmid,
                try_cast(sent_start_index AS INTEGER) AS start, sentence AS text
            FROM rows"""
    },
)
_CITATION_RULES = Rules(
    # The parser reads the null \N as an escaped N.
    leave_out={"no year": "is_pmid(pmid) AND pyear IN ('', 'N', 'NA', '0')"},
    reject={**_PMID, "the year is not one": "NOT is_year(pyear)"},
    tables={"papers": "SELECT pmid::INTEGER AS pmid, pyear::SMALLINT AS year FROM rows"},
)
_GENERIC_RULES = Rules(
    reject={"the CUI is not one": "NOT is_cui(cui)"},
    tables={"concepts": f"SELECT cui AS id, true AS generic, {Origin.MENTION} AS origin FROM rows"},
)


def _first_records(file: InputFile) -> list[list[str]]:
    return [next(csv.reader([line], escapechar="\\"), []) for line in file.head]


def _predication_columns(file: InputFile) -> str:
    """VER42 added three columns, which are null."""
    widths = [len(record) for record in _first_records(file)]
    return _PREDICATION + " - - -" * (widths.count(15) >= widths.count(12))


def _sentence_columns(file: InputFile) -> str:
    """The text is sixth in VER43's CSV, and last in NLM's table definition."""
    sixth = [record[5] for record in _first_records(file) if len(record) == 9]
    text_is_last = 2 * sum(map(str.isdigit, sixth)) >= max(len(sixth), 1)
    return "sentence_id pmid - - sent_start_index " + (
        "- - - sentence" if text_is_last else "sentence - - -"
    )


@dataclass(frozen=True)
class _Table:
    name: str
    record: str  # a pattern for the start of a line
    columns: Callable[[InputFile], str]
    rules: Rules
    marks: tuple[str, ...] = ()  # unread headings that tell it from a user's table

    def header(self, file: InputFile) -> Header | None:
        names = [name for name in self.columns(file).split() if name != UNUSED] + list(self.marks)
        headings = {name: (name.replace("_", " "),) for name in names}
        return find_header(file, headings, lambda found: len(found) == len(headings))

    def recognises(self, file: InputFile) -> bool:
        return has_record(self.record)(file) or self.header(file) is not None

    def read(self, file: InputFile, out: PartWriter) -> None:
        out.add(self._batches(file), self.rules)

    def _batches(self, file: InputFile) -> Iterator[Batch]:
        header = self.header(file)
        # MySQL's null shows that backslashes are escapes; other programs double their quotes.
        if header and not re.search(rb",\\N[,\r\n]", file.head_bytes):
            yield from table_batches(file, header, ())
            return
        layout = Layout(self.columns(file), ",", quoted=True)
        for batch in release_batches(file, layout):
            below = batch.rows["line"].to_numpy() > (header.line if header else 0)
            yield batch if below.all() else replace(batch, rows=batch.rows.filter(below))


def _fields(*patterns: str) -> str:
    return ",".join(f'"?(?:{pattern})"?' for pattern in patterns)


_TABLES = [
    _Table(
        "PREDICATION",
        _fields(r"\d+", r"\d+", r"\d+", r"[A-Za-z_]{3,}", r"C?\d[\d|]*") + ",",
        _predication_columns,
        _PREDICATION_RULES,
    ),
    _Table(
        "SENTENCE",
        _fields(r"\d+", r"\d+", "ti|ab", r"\d+", r"\d+") + ",",
        _sentence_columns,
        _SENTENCE_RULES,
    ),
    _Table(
        "CITATIONS",
        _fields(r"\d+", r"\d{4}-\d{3}[\dXx]", '[^",]*', r"\d{4}-[\d-]+", r"\d{4}") + "$",
        lambda _: "pmid - - - pyear",
        _CITATION_RULES,
        marks=("issn",),
    ),
    _Table(
        "GENERIC_CONCEPT",
        # Any numbered list of CUIs looks like this table, so only its name or header tells.
        "(?!)",
        lambda _: "- cui -",
        _GENERIC_RULES,
        marks=("concept_id", "preferred_name"),
    ),
]

FORMATS = [
    Format(
        table.name.lower().replace("_", "-"),
        table.recognises,
        table.read,
        standard_name=rf"(.*_)?{table.name}([._]\d+)?\.(?i:csv)",
        source="semmeddb",
    )
    for table in _TABLES
]
