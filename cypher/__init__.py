"""Every query, as a named file that also runs in Neo4j Browser.

A file opens with comments: its purpose, then `// defaults: {...}` for its optional parameters.
"""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class NamedQuery:
    text: str
    defaults: dict[str, Any]


@cache
def query_names() -> tuple[str, ...]:
    return tuple(sorted(file.stem for file in Path(__file__).parent.glob("*.cypher")))


@cache
def named_query(name: str) -> NamedQuery:
    text = Path(__file__).with_name(f"{name}.cypher").read_text(encoding="utf-8")
    defaults = re.search(r"^// defaults: (.*)$", text, re.MULTILINE)
    return NamedQuery(text, json.loads(defaults[1]) if defaults else {})
