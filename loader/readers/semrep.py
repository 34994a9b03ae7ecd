"""SemRep's full-fielded output (-F), versions 1.7 and later."""

import re
from collections.abc import Iterator

from ...workspace.input_file import InputFile
from ...workspace.predicates import NEGATION
from ...workspace.user_table import Row
from ..arguments import YES
from ..batches import decode_lossily, row_batches
from ..format import Format, Rules, has_record
from ..part_writer import PartWriter

_RELATION_FIELDS = 41
_SUBJECT_FIELD, _PREDICATE_FIELD, _OBJECT_FIELD = 8, 22, 28
_LEFT_OUT_FIELDS = {"entity": 16, "coreference": 31}  # the fewest that such a line has

_SIDE = ("id", "name", "types", "type", "score", "start", "end")
_COLUMNS = [
    *("document", "sentence", "start", "text", "predicate"),
    *(f"{side}_{field}" for side in ("subject", "object") for field in _SIDE),
]
_PMID = "if(is_pmid(document), try_cast(document AS INTEGER), NULL) AS pmid"


def _argument(side: str) -> str:
    return (
        f"argument({side}_id, name := {side}_name, type := {side}_type, types := {side}_types, "
        f"piped := {YES}) AS {side}"
    )


_RULES = Rules(
    reject={
        "an id is not a CUI or gene number": "NOT (is_piped_id(subject_id) "
        "AND is_piped_id(object_id))",
        "no predicate": f"predicate IN ('', '{NEGATION}')",
    },
    tables={
        "claims": f"""
            SELECT line AS claim, {_argument("subject")}, predicate, {_argument("object")}, {_PMID},
                try_cast(sentence AS BIGINT) AS sentence
            FROM rows""",
        "sentences": f"""
            SELECT DISTINCT sentence::BIGINT AS sentence, {_PMID},
                try_cast(start AS INTEGER) AS start, text
            FROM rows WHERE sentence <> ''""",
        "spans": """
            SELECT line AS claim, try_cast(COLUMNS('_(start|end|score)$') AS INTEGER) FROM rows""",
    },
)


def _side(fields: list[str]) -> list[str]:
    """One argument, with its gene list joined to its CUI as in SemMedDB."""
    cui, name, types, stated_type, genes, symbols = fields[:6]
    ids, names = [cui] if cui else [], [name] if cui else []
    if genes:
        ids, names = ids + genes.split(","), names + symbols.split(",")
    return ["|".join(ids), "|".join(names), types, stated_type, *fields[10:13]]


def _relations(file: InputFile, out: PartWriter) -> Iterator[Row]:
    """Yield each relation with the sentence above it. Other lines are context, not rows."""
    place: list[str] = []
    sentence = ["", "", ""]
    for first_line, block in file.blocks():
        text, bad_byte_rows = decode_lossily(block)
        out.bad_byte_rows += bad_byte_rows
        for number, line in enumerate(text.lstrip("\ufeff").split("\n"), start=first_line):
            if not line.startswith("SE|"):
                continue
            fields = line.rstrip("\r").split("|")
            kind = fields[5] if len(fields) > 6 else ""
            if number == file.unterminated_line and len(fields) != _RELATION_FIELDS:
                raise file.truncated()
            if kind == "text":
                has_offsets = len(fields) > 8 and fields[6].isdigit() and fields[7].isdigit()
                words = "|".join(fields[8 if has_offsets else 6 :]).rstrip()
                place, sentence = fields[1:5], [str(number), fields[6] * has_offsets, words]
            elif kind == "relation" and len(fields) == _RELATION_FIELDS:
                stated, negation = fields[_PREDICATE_FIELD : _PREDICATE_FIELD + 2]
                predicate = NEGATION * bool(negation) + re.sub(r"\((SPEC|INFER)\)", "", stated)
                own = sentence if fields[1:5] == place else ["", "", ""]
                sides = _side(fields[_SUBJECT_FIELD:]) + _side(fields[_OBJECT_FIELD:])
                yield Row(number, [fields[1], *own, predicate, *sides])
            elif len(fields) < _LEFT_OUT_FIELDS.get(kind, len(fields) + 1):
                yield Row(number, fields, "the wrong number of fields")


def _read(file: InputFile, out: PartWriter) -> None:
    out.add(row_batches(_relations(file, out), _COLUMNS), _RULES)


FORMATS = [Format("semrep", has_record(r"SE\|([^|]*\|){4}(text|entity|relation)\|"), _read)]
