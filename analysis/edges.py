"""The edges that join given pairs of concepts, with their support as a filter has it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from ..graph.connection import Graph
from ..workspace.predicates import NEGATION, SYMMETRIC, contraries
from ..workspace.result import Drawn, Statement
from .filter import Filter

Hop = tuple[str, str]
_HOPS_AT_A_TIME = 10_000


@dataclass(frozen=True)
class Relation:
    subject: str
    subject_name: str
    predicate: str
    object: str
    object_name: str
    support: int
    against: int
    first_year: int | None
    source: str

    @property
    def statement(self) -> Statement:
        return self.subject, self.predicate, self.object

    @property
    def drawn(self) -> Drawn:
        return Drawn([(self.subject, self.object)], [self.statement])


@dataclass(frozen=True)
class Edge(Relation):
    """`pmids` and `years` are whole, whatever the filter, and empty unless asked for."""

    mentions: int
    pmids: list[int]
    years: list[int]
    has_paperless_rows: bool


def edges_of(
    graph: Graph, hops: Iterable[Hop], filter_: Filter, *, papers: bool = False
) -> dict[Hop, list[Edge]]:
    """Each hop's edges in either direction, best supported first, of every predicate."""
    found: dict[Hop, list[Edge]] = {}
    waiting = iter(dict.fromkeys(hops))
    options = {"until": filter_.until, "curated": filter_.curated, "papers": papers}
    while some := list(islice(waiting, _HOPS_AT_A_TIME)):
        found |= {hop: [] for hop in some}
        for row in graph.run("hops", hops=some, **options):
            ends = list(zip(row["hop"], row["names"], strict=True))
            support = {(name, ahead): count for name, ahead, count, *_ in row["edges"]}
            for name, ahead, count, *others in row["edges"]:
                subject, object_ = ends if ahead else ends[::-1]
                against = support.get((NEGATION + name, ahead), 0)
                edge = Edge(*subject, name, *object_, count, against, *others)
                found[tuple(row["hop"])].append(edge)
    return found


def counters(predicate: str, other: str, *, same_way: bool) -> bool:
    """Whether a claim of `other` speaks against one of `predicate` between the same concepts."""
    return (same_way or predicate in SYMMETRIC) and other in contraries(predicate)
