"""Every query, as a named file that also runs in Neo4j Browser.

A file opens with comments. The first line is its purpose; of the rest, these have a meaning:

    // :param {"concept": "aspirin", "limit": 20}   an example of every parameter, for Browser too
    // defaults: {"limit": 20}                      the optional parameters
    // kind: internal                               see `Kind`

Browser sends every number of a `:param` line as a float, hence `LIMIT toInteger($limit)`.
"""

import json
import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any


class Kind(StrEnum):
    QUESTION = "question"  # for researchers; a file that states no kind
    INTERNAL = "internal"  # only reads, and is listed only on request
    WRITES = "writes"  # changes a database or the server's state, so users cannot run it by name


@dataclass(frozen=True)
class NamedQuery:
    name: str
    text: str
    purpose: str
    kind: Kind
    examples: dict[str, Any]
    defaults: dict[str, Any]

    @property
    def body(self) -> str:
        """The text without its comments."""
        return re.sub(r"^ *//.*\n", "", self.text, flags=re.MULTILINE).strip()

    @property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys(re.findall(r"\$(\w+)", self.body)))


@cache
def query_names() -> tuple[str, ...]:
    return tuple(sorted(file.stem for file in Path(__file__).parent.glob("*.cypher")))


@cache
def named_query(name: str) -> NamedQuery:
    text = Path(__file__).with_name(f"{name}.cypher").read_text(encoding="utf-8")
    header = dict(re.findall(r"^// (:param|defaults:|kind:) (.*)$", text, re.MULTILINE))
    return NamedQuery(
        name,
        text,
        purpose=text.partition("\n")[0].removeprefix("// "),
        kind=Kind(header.get("kind:", Kind.QUESTION)),
        examples=json.loads(header.get(":param", "{}")),
        defaults=json.loads(header.get("defaults:", "{}")),
    )
