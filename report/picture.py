"""Lay out a subgraph's routes from left to right, each in a lane of its own."""

import textwrap
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

from ..analysis.edges import Edge
from ..analysis.lookup import Concept
from ..workspace.predicates import SYMMETRIC
from .subgraph import Subgraph

BOX_WIDTH, BOX_HEIGHT = 150, 36
_GAP, _LANE, _BEND, _MARGIN = 230, 46, 44, 8
_LINE_CHARACTERS = 22
_Place = tuple[int, str, int]  # a box's column, concept and first lane


@dataclass(frozen=True)
class Box:
    concept: Concept
    x: float  # of its left side
    y: float  # of its centre
    lines: list[str]


@dataclass(frozen=True)
class Line:
    edges: list[Edge]
    path: str
    x: float  # of its label
    y: float
    head: str  # "start", "end", or empty


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    boxes: list[Box]
    lines: list[Line]


def picture_of(subgraph: Subgraph) -> Picture | None:
    """Neighbouring lanes share a box. Others draw the concept again, so that no lines tangle."""
    routes = [route for route in subgraph.routes if len(route) > 1]
    if not routes:
        return None
    last = max(map(len, routes)) - 1
    ends = Counter(id_ for route in routes for id_ in (route[0], route[-1]))
    # Single edges fan out from the concept that they share.
    routes = [r[::-1] if last == 1 and ends[r[1]] > ends[r[0]] else r for r in routes]
    lone = {
        (c, routes[0][at]) for c, at in ((0, 0), (last, -1)) if len({r[at] for r in routes}) == 1
    }
    latest: dict[tuple[int, str], _Place] = {}
    lanes_of: dict[_Place, list[int]] = defaultdict(list)
    drawn: dict[frozenset, tuple] = {}
    lanes = 0
    for route in routes:
        spots = [*enumerate(route[:-1]), (last, route[-1])]
        for spot in spots:
            if spot not in latest or (spot not in lone and lanes - lanes_of[latest[spot]][-1] > 1):
                latest[spot] = (*spot, lanes)
        new = [
            hop for hop in pairwise(map(latest.__getitem__, spots)) if frozenset(hop) not in drawn
        ]
        drawn |= {frozenset(hop): (*hop, lanes) for hop in new}
        for spot in spots if new else ():
            lanes_of[latest[spot]].append(lanes)
        lanes += bool(new)

    boxes = {}
    for place, own in lanes_of.items():
        concept = subgraph.concepts[place[1]]
        words = textwrap.wrap(concept.name, _LINE_CHARACTERS, max_lines=2, placeholder="…")
        x = _MARGIN + place[0] * (BOX_WIDTH + _GAP)
        boxes[place] = Box(
            concept, x, _height(mean(own) if place[0] in (0, last) else own[0]), words
        )
    lines = [_line(subgraph, boxes[a], boxes[b], _height(lane)) for a, b, lane in drawn.values()]
    width = 2 * _MARGIN + last * (BOX_WIDTH + _GAP) + BOX_WIDTH
    return Picture(width, 2 * _MARGIN + lanes * _LANE, list(boxes.values()), lines)


def _height(lane: float) -> float:
    return round(_MARGIN + (lane + 0.5) * _LANE, 1)


def _line(subgraph: Subgraph, left: Box, right: Box, y: float) -> Line:
    hop = left.concept.id, right.concept.id
    edges = subgraph.hops.get(hop) or subgraph.hops.get((hop[1], hop[0]), [])
    start, end, half = left.x + BOX_WIDTH, right.x, _BEND / 2
    path = (
        f"M{start},{left.y} C{start + half},{left.y} {start + half},{y} {start + _BEND},{y} "
        f"H{end - _BEND} C{end - half},{y} {end - half},{right.y} {end},{right.y}"
    )
    is_directed = edges and edges[0].predicate not in SYMMETRIC
    head = ("end" if edges[0].subject == hop[0] else "start") if is_directed else ""
    return Line(edges, path, (start + end) / 2, y, head)
