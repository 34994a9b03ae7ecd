"""A result as one HTML page that opens offline: a picture, the rows, the evidence, the sources."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..analysis.claims import Claim, claims_of
from ..analysis.edges import Edge, counters
from ..analysis.view import View
from ..workspace.folder import DEMO_SOURCE
from ..workspace.group_colours import COLOURS
from ..workspace.progress import printable
from ..workspace.result import Result
from .demo_tour import DISCLAIMER
from .highlights import mention_pattern
from .picture import BOX_HEIGHT, BOX_WIDTH, picture_of
from .provenance import Provenance
from .subgraph import Subgraph, subgraph_of, view_of
from .terminal import shown_cell, shown_columns

ROUTES_SHOWN = 40
EDGES_SHOWN = 3  # of each hop
CLAIMS_SHOWN = 3  # of each edge
_TITLES = ("text", "concept", "source", "seed", "subject", "other", "target", "object")


@dataclass(frozen=True)
class Link:
    """A hop's evidence."""

    edges: list[Edge]
    against: list[Edge]
    more: list[Edge]  # named, without their claims


def write_page(result: Result, out: TextIO) -> None:
    shown = _rows_to_draw(result)
    with view_of(result) as view:
        subgraph = subgraph_of(view, result[:shown], papers=True)
        links = [] if "sentence" in result.columns else _links(subgraph)
        claims = _claims(view, links)
    assert result.origin is not None
    made_by, records = Provenance.of(result.origin), result.records()
    is_demo = any(source["source"] == DEMO_SOURCE for source in made_by.sources)
    names = [made_by.options[name] for name in _TITLES if name in made_by.options]
    page = _templates().get_template("page.html")
    page = page.render(
        names=[c.name if (c := subgraph.concepts.get(name)) else name for name in names],
        made_by=made_by,
        notes=result.notes + [DISCLAIMER] * is_demo,
        picture=picture_of(subgraph),
        rows_drawn=shown if shown < len(result) else 0,
        columns=shown_columns(result.columns, records) if records else [],
        rows=list(zip(result, records, strict=True)),
        links=links,
        claims=claims,
    )
    out.write(page + "\n")


def _rows_to_draw(result: Result) -> int:
    routes = set()
    for number, row in enumerate(result):
        routes |= set(map(tuple, row.drawn.routes)) if hasattr(row, "drawn") else {number}
        if len(routes) > ROUTES_SHOWN:
            return number
    return len(result)


def _links(subgraph: Subgraph) -> list[Link]:
    links = {}
    for hop, taken in subgraph.hops.items():
        if taken and frozenset(hop) not in links:
            best = taken[0]
            against = [
                edge
                for edge in subgraph.parallel[hop]
                if counters(best.predicate, edge.predicate, same_way=edge.subject == best.subject)
            ]
            others = {e.statement: e for e in taken + subgraph.hops.get((hop[1], hop[0]), [])}
            edges = [edge for edge in others.values() if edge not in against]
            links[frozenset(hop)] = Link(edges[:EDGES_SHOWN], against, edges[EDGES_SHOWN:])
    return list(links.values())


def _claims(view: View, links: list[Link]) -> dict[tuple, list[Claim]]:
    edges = [edge for link in links for edge in link.edges + link.against]
    found = defaultdict(list)
    for claim in claims_of(view.graph.edition, edges, view.filter, limit=CLAIMS_SHOWN, each=True):
        found[claim.edge.statement].append(claim)
    return found


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    templates.filters |= {"cell": shown_cell, "count": "{:,}".format}
    templates.filters["split_at"] = lambda text, mentions: mention_pattern(mentions).split(text)
    templates.globals.update(colours=COLOURS, box_width=BOX_WIDTH, box_height=BOX_HEIGHT)
    templates.globals.update(claims_shown=CLAIMS_SHOWN)
    return templates
