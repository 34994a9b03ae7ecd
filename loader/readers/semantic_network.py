"""The UMLS Semantic Network, which says what types a predicate may join."""

from ..batches import Layout
from ..format import Format, Rules, has_record, release_reader

_INCOMPLETE = {"no type or relation": "subject = '' OR predicate = ''"}
_NAME = r"[A-Z][a-z][^|]*\|"
_RELATION = r"[a-z_-]+\|"


def _format(table: str, record: str, columns: str, rules: Rules) -> Format:
    read = release_reader(Layout(columns, "|", quoted=False), rules)
    return Format(table.lower(), has_record(record), read, table, "semantic-network")


_CLOSURE = Rules(reject=_INCOMPLETE, tables={"network": "SELECT *, '' AS status FROM rows"})

FORMATS = [
    _format(
        "SRDEF",
        r"(STY|RL)\|T\d{3}\|",
        "- id name - - - - - - - -",
        Rules(reject={"no name": "name = ''"}, tables={"definitions": "FROM rows"}),
    ),
    _format(
        "SRSTR",
        rf"{_NAME}{_RELATION}[^|]*\|(D|DNI|B)\|$",
        "subject predicate object status -",
        Rules(reject=_INCOMPLETE, tables={"network": "FROM rows"}),
    ),
    _format("SRSTRE1", r"(T\d{3}\|){3}$", "subject predicate object -", _CLOSURE),
    _format("SRSTRE2", rf"{_NAME}{_RELATION}{_NAME}$", "subject predicate object -", _CLOSURE),
]
