"""The named queries as users meet them: the list, and the check of names and parameters."""

import json
import shlex
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from ..cypher import Kind, NamedQuery, named_query, query_names
from ..workspace.errors import InputError
from ..workspace.result import Result
from .literals import filled_in

_SORTS: dict[type, str] = {
    str: "text",
    bool: "true or false",
    int: "a number",
    float: "a number",
    list: "a list",
    tuple: "a list",
    dict: "a map",
}


def listing(*, internal: bool, top: int) -> Result[dict[str, Any]]:
    """`parameters` has an example of each one that is needed, and `optional` the defaults."""
    rows = [
        {
            "name": query.name,
            "purpose": query.purpose,
            "parameters": _needed(query),
            "optional": query.defaults,
        }
        | ({"kind": query.kind.value} if internal else {})
        for query in map(named_query, query_names())
        if internal or query.kind == Kind.QUESTION
    ]
    notes = [
        f"Run one as in: {_example_command(named_query('treatments'))}",
        "--show prints it for Browser."
        + " --all adds sempath's internal queries." * (not internal),
    ]
    return Result(list(rows[0]), rows, top=top, notes=notes)


def look_up(text: str) -> NamedQuery:
    name = text.strip().removeprefix("cypher/").removesuffix(".cypher").replace("-", "_")
    if name not in query_names():
        raise InputError(
            f'No query is named "{text}".{_guess(name, query_names())} '
            "Give Cypher, or a name that `sempath cypher` lists."
        )
    return named_query(name)


def values_to_run(query: NamedQuery, given: Mapping[str, Any]) -> dict[str, Any]:
    if query.kind == Kind.WRITES:
        raise InputError(
            f"{query.name} changes the database or its server, so only sempath itself runs it. "
            "--show prints it."
        )
    values = query.defaults | _checked(query, given)
    if missing := [name for name in query.parameters if name not in values]:
        raise InputError(
            f"{query.name} needs a value for {' and '.join(missing)}, "
            f"as in: {_example_command(query)}"
        )
    return values


def for_browser(query: NamedQuery, given: Mapping[str, Any]) -> str:
    """The query with its values written in. Examples stand in for those that are missing."""
    text = filled_in(query, query.examples | query.defaults | _checked(query, given))
    if query.kind == Kind.WRITES:
        text = "EXPLAIN " + text.replace(";\n", ";\nEXPLAIN ")
    return f"// {query.purpose}\n{text}"


def _checked(query: NamedQuery, given: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for name, value in given.items():
        if name not in query.parameters:
            raise InputError(
                f'{query.name} has no parameter "{name}".{_guess(name, query.parameters)} '
                f"It takes {', '.join(query.parameters) or 'none'}."
            )
        example = query.examples.get(name)
        # An example of null stands for optional text.
        wanted = _SORTS.get(type(example), "text") if name in query.examples else None
        if wanted == "text" and type(value) is int:
            value = str(value)  # an id of digits
        if wanted and (value, example) != (None, None) and _SORTS.get(type(value)) != wanted:
            raise InputError(f"{name} takes {wanted}; not {json.dumps(value, default=str)}.")
        values[name] = value
    return values


def _needed(query: NamedQuery) -> dict[str, Any]:
    return {name: value for name, value in query.examples.items() if name not in query.defaults}


def _example_command(query: NamedQuery) -> str:
    words = ["sempath", "cypher", query.name]
    for name, value in _needed(query).items():
        words += ["--param", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    return shlex.join(words)


def _guess(word: str, choices: Sequence[str]) -> str:
    return "".join(
        f' Did you mean "{near}"?' for near in get_close_matches(word.lower(), choices, 1)
    )
