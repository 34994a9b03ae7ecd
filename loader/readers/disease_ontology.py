"""The Disease Ontology, in OBO format. Its rows are the terms."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...workspace.input_file import InputFile
from ...workspace.user_table import Row
from ..batches import decode_lossily, row_batches
from ..format import Format, Rules
from ..part_writer import PartWriter
from .entries import SEPARATOR, add_entries, entry_tables, members

_COLUMNS = ("id", "name", "obsolete", "synonyms", "xrefs", "old_ids")
_TAGS = {"id", "name", "is_obsolete", "synonym", "xref", "alt_id"}
# A value ends where its {modifiers} or ! comment begin.
_VALUE = re.compile(r"(?:[^\\{!]++|\\.)*+")
_EXACT_SYNONYM = re.compile(r'"((?:[^\\"]++|\\.)*+)"\s+EXACT\b')
_XREF = re.compile(r"(MESH|MSH|UMLS_CUI|UMLS|OMIM|MIM|ORDO|GARD):(\w+)")
_PREFIXES = {"MSH": "MESH:", "UMLS_CUI": "", "UMLS": "", "MIM": "OMIM:"}

_RULES = Rules(
    leave_out={
        "obsolete": "obsolete = 'true'",
        "of other ontologies": r"regexp_full_match(id, '\w+:\w+') AND id NOT LIKE 'DOID:%'",
    },
    reject={
        "the id is not DOID:number": r"NOT regexp_full_match(id, 'DOID:\d+')",
        "no name": "name = ''",
    },
    tables={
        **entry_tables(
            id="id",
            name="name",
            type="'disease'",
            synonyms=members("synonyms"),
            xrefs=members("xrefs"),
        ),
        "retired": f"""
            SELECT old AS id, id AS successor, true AS merged
            FROM (SELECT id, unnest({members("old_ids")}) AS old FROM rows)
            WHERE old LIKE 'DOID:%'""",
    },
)


@dataclass
class _Term:
    line: int
    values: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    fault: str | None = None

    def row(self) -> Row:
        synonyms = filter(None, map(_EXACT_SYNONYM.match, self.values["synonym"]))
        xrefs = filter(None, map(_XREF.match, self.values["xref"]))
        cells = [
            *(self._plain(tag)[:1] for tag in ("id", "name", "is_obsolete")),
            [_unescaped(synonym[1]) for synonym in synonyms],
            [_PREFIXES.get(xref[1], f"{xref[1]}:") + xref[2] for xref in xrefs],
            self._plain("alt_id"),
        ]
        fault = "two ids in one term" if len(self.values["id"]) > 1 else self.fault
        return Row(self.line, [*map(SEPARATOR.join, cells)], fault)

    def _plain(self, tag: str) -> list[str]:
        values = filter(None, map(_VALUE.match, self.values[tag]))
        return [_unescaped(value[0]).strip() for value in values]


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "ntW" else escape[1], text)


def _terms(file: InputFile, out: PartWriter) -> Iterator[Row]:
    term = None
    for first_line, block in file.blocks():
        text, bad_byte_rows = decode_lossily(block)
        out.bad_byte_rows += bad_byte_rows
        for number, line in enumerate(text.lstrip("\ufeff").split("\n"), start=first_line):
            tag, colon, value = line.strip().partition(":")
            if re.fullmatch(r"\[\w+\]", tag):
                if term:
                    yield term.row()
                term = _Term(number) if tag == "[Term]" else None
            elif tag and not colon and not tag.startswith("!"):
                if number == file.unterminated_line:
                    raise file.truncated()
                if term:
                    term.fault = 'a line of the term is not "tag: value"'
            elif term and tag in _TAGS:
                term.values[tag].append(value.strip())
    if term:
        yield term.row()


def _read(file: InputFile, out: PartWriter) -> None:
    add_entries(file, out, row_batches(_terms(file, out), _COLUMNS), _RULES)


def _recognises(file: InputFile) -> bool:
    return bool(re.search(rb"\[Term\]\s+id: *DOID:", file.head_bytes))


FORMATS = [Format("doid", _recognises, _read, r"(doid.*|HumanDO)\.obo", "doid")]
