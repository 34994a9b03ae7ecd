"""What a user's database holds, as far as sempath can tell.

While a push is under way, one SempathPush node records how far it has come. A finished copy has no
such node. Its mark is the name of an empty index, which neither `MATCH (n)` nor GDS can see.
"""

import re
from dataclasses import dataclass
from enum import Enum

from ..workspace.manifest import Build
from .database import Database

_MARK = re.compile(r"sempath_build_(\w+)_(\d+)_(\d+)")


class Fault(Enum):
    """Why a database cannot answer for a build."""

    EMPTY = "holds no graph"
    OTHER_DATA = "holds other data, which sempath did not put there"
    OTHER_BUILD = "holds another build than this workspace's"
    UNFINISHED = "holds an unfinished copy of the graph"
    ADDED_TO = "holds a sempath graph and other data, added since the push"
    DAMAGED = "holds a copy of the graph from which concepts or edges were deleted"


@dataclass(frozen=True)
class Copy:
    """What a push has recorded of its own work."""

    fingerprint: str
    concepts: int
    edges: int
    complete: bool = False
    clearing: bool = False  # the counts are those of an earlier build, which is being deleted


@dataclass(frozen=True)
class Holding:
    concepts: int
    other_nodes: int
    edges: int
    edges_from_concepts: int
    edges_to_concepts: int
    copy: Copy | None

    @property
    def has_other_data(self) -> bool:
        """Whether emptying the database would lose something that no push put there."""
        concepts, edges = (self.copy.concepts, self.copy.edges) if self.copy else (0, 0)
        return self.other_nodes > 0 or self.concepts > concepts or self.edges > edges

    @property
    def has_lost_data(self) -> bool:
        copy = self.copy
        if copy is None or copy.clearing:
            return False
        return self.concepts < copy.concepts or self.edges_from_concepts < copy.edges

    def fault(self, build: Build) -> Fault | None:
        """Data that touches no concept may stand beside a copy: no analysis meets it."""
        copy = self.copy
        if copy and not copy.complete:
            return Fault.UNFINISHED if copy.fingerprint == build.fingerprint else Fault.OTHER_BUILD
        # The mark outlives `MATCH (n) DETACH DELETE n`.
        if not copy or not self.concepts:
            return Fault.OTHER_DATA if self.concepts or self.other_nodes else Fault.EMPTY
        if copy.fingerprint != build.fingerprint:
            return Fault.OTHER_BUILD
        touching = max(self.edges_from_concepts, self.edges_to_concepts)
        if self.concepts > copy.concepts or touching > copy.edges:
            return Fault.ADDED_TO
        return Fault.DAMAGED if self.has_lost_data else None


def mark_of(build: Build) -> str:
    return f"sempath_build_{build.fingerprint}_{build.concepts}_{build.edges}"


def marks_in(database: Database) -> list[str]:
    return [row["name"] for row in database.run("copy_marks") if _MARK.fullmatch(row["name"])]


def holding_of(database: Database) -> Holding:
    """Read in the order in which a push writes, so that its work is never taken for other data."""
    [counts] = database.run("copy_counts")
    if under_way := database.run("copy_progress"):
        return Holding(**counts, copy=Copy(**under_way[0]))
    for mark in filter(None, map(_MARK.fullmatch, marks_in(database))):
        return Holding(**counts, copy=Copy(mark[1], int(mark[2]), int(mark[3]), complete=True))
    return Holding(**counts, copy=None)
