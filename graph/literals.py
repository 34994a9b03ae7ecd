"""Write values into a query, since Browser shows no rows for `:param` and a query run together."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from ..cypher import NamedQuery
from ..workspace.errors import InputError

# Browser cuts a link's query at & or #, even if they are percent-encoded, and splits scripts at ;.
_BROWSER_SYNTAX = "&#;"


def filled_in(query: NamedQuery, values: Mapping[str, Any]) -> str:
    """The query's statements, with a literal in place of each parameter."""

    def spell(match: re.Match[str]) -> str:
        index, name = match.groups()
        return index + _name(values[name]) if index else literal(values[name])

    return re.sub(r"(INDEX )?\$(\w+)", spell, query.body)


def literal(value: Any) -> str:
    """Cypher for a value of JSON. Text stays text, whatever it holds."""
    match value:
        case str():
            return '"' + "".join(map(_escaped, value)) + '"'
        case list() | tuple():
            return "[" + ", ".join(map(literal, value)) + "]"
        case dict():
            return "{" + ", ".join(f"{_name(k)}: {literal(v)}" for k, v in value.items()) + "}"
        case None | bool() | int():
            return json.dumps(value)
        case float() if math.isfinite(value):
            return repr(value).replace("e+", "e")
        case _:
            raise InputError(f"{value!r} cannot be written into a query.")


def _escaped(character: str) -> str:
    # Neo4j decodes \u0022 before it parses, so that form would end the string.
    if character in '"\\':
        return "\\" + character
    if character.isprintable() and character not in _BROWSER_SYNTAX:
        return character
    units = memoryview(character.encode("utf-16", "surrogatepass")).cast("H")[1:]
    return "".join(f"\\u{unit:04X}" for unit in units)


def _name(name: Any) -> str:
    if not re.fullmatch(r"[\w /:.-]+", str(name)):
        raise InputError(f"The name {name!r} cannot be written into a query.")
    return f"`{name}`"
