"""sempath's guide and style for Neo4j Browser."""

import hashlib
import json
import shutil
from html import escape
from pathlib import Path
from string import Template
from zipfile import ZipFile

from ..cypher import named_query
from ..workspace.atomic import replacing
from ..workspace.group_colours import COLOURS
from ..workspace.semantic_types import NO_GROUP
from . import catalogue

_GUIDE = "sempath.html"
_TEMPLATE = Path(__file__).parent.with_name("cypher") / "guide.html"
_RECIPES = ("treatments", "contested", "shared_genes", "drugs_for_genes", "support_as_of")


def opening_commands(browser_url: str) -> str:
    """What Browser runs after a login.

    With autoComplete, it would add every other edge among a drawing's nodes. A style from a file
    would arrive last, and its frame would cover the guide.
    """
    return f"config autoComplete: false; style {_style()}; play {browser_url}{_GUIDE}"


def with_guide(jar: Path) -> Path:
    """Return a copy of Browser's jar that also holds the guide, making it if need be.

    Neo4j serves Browser from one jar, and Browser may fetch from no other host.
    """
    guide = _guide()
    copy = jar.parent.with_name(f"browser-{hashlib.sha256(guide.encode()).hexdigest()[:10]}.jar")
    if not copy.exists():
        with replacing(copy) as draft:
            shutil.copyfile(jar, draft)
            with ZipFile(draft, "a") as archive:
                archive.writestr(f"browser/{_GUIDE}", guide)
    return copy


def _guide() -> str:
    legend = " ".join(
        f'<span style="background: {colour}; color: #000; padding: 0 8px; margin-bottom: 4px; '
        f'border-radius: 12px; display: inline-block">{group}</span>'
        for group, colour in COLOURS.items()
    )
    recipes = "\n".join(
        f"<slide><h3>{query.name}</h3><p>Click the query, put in your own concept, and run it.</p>"
        f'<pre class="code runnable">{escape(catalogue.for_browser(query, {}))}</pre>'
        "</slide>"
        for query in map(named_query, _RECIPES)
    )
    template = Template(_TEMPLATE.read_text(encoding="utf-8"))
    return template.substitute(legend=legend, recipes=recipes)


def _style() -> str:
    """Later rules win. Concept needs a colour, or Browser adds a last rule that gives it one."""
    node = {
        "diameter": "66px",
        "border-color": "#5f6670",
        "border-width": "1px",
        "text-color-internal": "#000000",
        "font-size": "9px",
    }
    edge = {
        "color": "#8d949e",
        "shaft-width": "1px",
        "font-size": "8px",
        "padding": "3px",
        "text-color-external": "#000000",
        "text-color-internal": "#ffffff",
        "caption": "<type>",
    }
    rules = {
        "node": node | {"color": COLOURS[NO_GROUP]},
        "relationship": edge,
        "node.Concept": {"color": COLOURS[NO_GROUP], "caption": "{name}"},
    }
    rules |= {f"node.{group}": {"color": colour} for group, colour in COLOURS.items()}
    return json.dumps(rules)
