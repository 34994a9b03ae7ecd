"""Choose the pairs that a model learns from."""

import numpy as np

from ...graph.connection import Graph
from ...graph.snapshot import Snapshot
from ...workspace.errors import InputError
from ...workspace.predicates import NEGATION, family
from ..given import PairsGiven
from .pairs import Pairs, are_rejected, distinct_pairs, given_pairs, stated_pairs
from .patterns import PatternCounter

MIN_POSITIVES = 10
MAX_GRAPH_POSITIVES = 7_000  # as many as the paper had


def choose_positives(
    graph: Graph, snapshot: Snapshot, relation: str, given: PairsGiven | None, *, from_graph: bool
) -> Pairs:
    """Take the user's pairs; else MRREL's, if there are enough; else the graph's best supported."""
    stated, *twins = family(relation)
    connected = PatternCounter(snapshot, relation, level="predicates", length=1).degree > 0
    edges, support = stated_pairs(snapshot, (stated,))
    curated, _ = stated_pairs(snapshot, tuple(twins))

    def unrejected(pairs: np.ndarray) -> np.ndarray:
        pairs = distinct_pairs(pairs, relation)
        return pairs[~are_rejected(graph.edition, snapshot, relation, pairs)]

    def usable(pairs: np.ndarray) -> np.ndarray:
        return pairs[connected[pairs].all(axis=1) & (pairs[:, 0] != pairs[:, 1])]

    notes = []
    if given is not None:
        known = np.concatenate([edges, curated])
        groups = [{snapshot.kinds[k][0] for k in np.unique(snapshot.kind[c])} for c in known.T]
        found = given_pairs(graph, snapshot, given, expected=(groups[0], groups[1]))
        offered, notes, origin = found.numbers, found.notes, "the pairs given"
    elif not len(edges) and not len(curated):
        names = [name for name in snapshot.predicates if not name.startswith(NEGATION)]
        raise InputError(
            f"The graph has no {relation} edge. Give --positives FILE, or another --relation. "
            f"Its predicates: {', '.join(names) or 'none'}."
        )
    elif not len(edges) or (not from_graph and len(usable(unrejected(curated))) >= MIN_POSITIVES):
        offered, origin = curated, f"MRREL's {relation} pairs"
    else:
        # Equal supports fall in a fixed order that has nothing to do with the ids.
        order = np.lexsort([np.random.default_rng(0).random(len(edges)), -support])
        offered = edges[order][~snapshot.generic[edges[order]].any(axis=1)]
        origin = f"the graph's {stated} edges"
        if len(offered) > MAX_GRAPH_POSITIVES:
            origin = f"the best supported of the graph's {len(offered):,} {stated} edges"
            offered = offered[:MAX_GRAPH_POSITIVES]

    standing = unrejected(offered)
    if rejected := len(distinct_pairs(offered, relation)) - len(standing):
        notes.append(f"Pairs that a verdict rejects, and so left out: {rejected:,}.")
    positives = usable(standing)
    if lost := len(standing) - len(positives):
        notes.append(f"{lost:,} pairs are left out: no path could join their concepts.")
    if len(positives) < MIN_POSITIVES:
        shortage = f"Training needs {MIN_POSITIVES} positives, and {origin} give {len(positives)}."
        raise InputError(" ".join([shortage, *notes, "Load more, or give --positives FILE."]))
    return Pairs(np.unique(positives, axis=0), [f"{len(positives):,} positives: {origin}.", *notes])
