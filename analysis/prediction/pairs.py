"""Pairs of concepts from a user's file or list, and from the graph's own edges."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...graph.connection import Graph
from ...graph.snapshot import Snapshot
from ...workspace.folder import Edition
from ...workspace.predicates import SYMMETRIC, family
from ...workspace.rejections import rejected_edges
from ..given import PairsGiven, resolve_pairs
from .patterns import among


@dataclass(frozen=True)
class Pairs:
    numbers: np.ndarray  # distinct (subject, object) rows
    notes: list[str]


def stated_pairs(snapshot: Snapshot, predicates: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The (subject, object) of each edge with one of `predicates`, and its support."""
    arcs, pairs = snapshot.arcs_with(snapshot.steps_of(predicates, both_ways=False))
    return pairs, snapshot.support[snapshot.edges[arcs]]


def known_pairs(
    snapshot: Snapshot, relation: str, positives: np.ndarray, test: np.ndarray | None = None
) -> np.ndarray:
    """The positives, and the pairs that any source gives the relation, apart from `test`."""
    stated, _ = stated_pairs(snapshot, family(relation))
    if test is not None:
        stated = stated[~among(stated, test)]
    return np.concatenate([positives, stated])


def are_rejected(
    edition: Edition, snapshot: Snapshot, relation: str, pairs: np.ndarray
) -> np.ndarray:
    """Mark the pairs that verdicts deny the relation.

    Its edge was rejected as a whole, or verdicts took the last edge that stated it in any wording.
    """
    predicates, either_way = family(relation), relation in SYMMETRIC
    edges = rejected_edges(edition, predicates)
    if not edges:
        return np.zeros(len(pairs), bool)
    gone = np.array([(snapshot.numbers[s], snapshot.numbers[o]) for s, _, o, _ in edges])
    denied = np.array(
        [outright and name in (relation, predicates[0]) for _, name, _, outright in edges]
    )
    denied |= ~among(gone, stated_pairs(snapshot, predicates)[0], either_way=either_way)
    return among(pairs, gone[denied], either_way=either_way)


def distinct_pairs(pairs: np.ndarray, relation: str = "") -> np.ndarray:
    """Drop repeats, keeping the order. A symmetric relation's pair is the same either way round."""
    alike = np.sort(pairs, axis=1) if relation in SYMMETRIC else pairs
    return pairs[np.sort(np.unique(alike, axis=0, return_index=True)[1])]


def given_pairs(
    graph: Graph,
    snapshot: Snapshot,
    given: PairsGiven,
    *,
    expected: tuple[Collection[str], Collection[str]],
) -> Pairs:
    """Resolve a user's pairs. Those with an unknown concept are left out, and counted in a note."""
    pairs, notes = resolve_pairs(graph, given, expected)
    return Pairs(np.array([[snapshot.numbers[id_] for id_ in pair] for pair in pairs]), notes)
