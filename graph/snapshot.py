"""The graph as memory-mapped arrays, pulled from Neo4j once for each build."""

import json
import shutil
from array import array
from collections import defaultdict
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from ..workspace.atomic import flush_to_disk
from ..workspace.progress import progress
from .connection import Graph


@dataclass(frozen=True)
class Snapshot:
    """Concepts are numbered in the order of their ids, and predicates in that of their names.

    Each edge that is no self-loop stands twice, as an arc from either end. The arcs of concept c
    are `offsets[c]:offsets[c + 1]`, sorted by the concept that they lead to.
    """

    ids: list[str]
    names: list[str]
    predicates: list[str]
    kinds: list[tuple[str, tuple[str, ...]]]  # each distinct group and set of types
    # By concept:
    kind: np.ndarray
    generic: np.ndarray
    offsets: np.ndarray
    # By arc:
    ends: np.ndarray
    steps: np.ndarray  # twice the predicate's number, plus 1 if the arc runs against its edge
    edges: np.ndarray
    # By edge:
    support: np.ndarray
    curated: np.ndarray
    first_year: np.ndarray  # 0 if undated
    year_offsets: np.ndarray  # into `years`, which has one entry for each dated paper
    years: np.ndarray

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {id_: number for number, id_ in enumerate(self.ids)}

    def steps_of(self, predicates: tuple[str, ...], *, both_ways: bool) -> list[int]:
        numbers = [n for n, predicate in enumerate(self.predicates) if predicate in predicates]
        return [2 * number + back for number in numbers for back in range(1 + both_ways)]

    def arcs_with(self, steps: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """Find the arcs that take one of `steps`: their positions, and their (start, end) pairs."""
        arcs = np.flatnonzero(np.isin(self.steps, steps))
        starts = np.searchsorted(self.offsets, arcs, side="right") - 1
        return arcs, np.column_stack([starts, self.ends[arcs]])


_LISTS = ("ids", "names", "predicates", "kinds")
_ARRAYS = tuple(field.name for field in fields(Snapshot) if field.name not in _LISTS)


def snapshot_of(graph: Graph) -> Snapshot:
    """Open the build's snapshot, pulling it at first use.

    A copy on another server can be edited, so its snapshot never stands in for the workspace's own.
    """
    folder = graph.edition.build_folder / ("remote-snapshot" if graph.remote else "snapshot")
    if not folder.exists():
        with graph.edition.workspace.lock("snapshot"):
            if not folder.exists():
                pulled = _pull(graph)
                graph.confirm_build()
                _save(pulled, folder)
    lists: dict[str, Any] = json.loads((folder / "lists.json").read_bytes())
    lists["kinds"] = [(group, tuple(types)) for group, types in lists["kinds"]]
    arrays: dict[str, Any] = {
        name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS
    }
    return Snapshot(**(lists | arrays))


def _save(snapshot: Snapshot, folder: Path) -> None:
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    (draft / "lists.json").write_text(json.dumps({key: getattr(snapshot, key) for key in _LISTS}))
    for name in _ARRAYS:
        np.save(draft / f"{name}.npy", getattr(snapshot, name))
    flush_to_disk(draft)
    draft.rename(folder)


def _pull(graph: Graph) -> Snapshot:
    with graph.stream("snapshot_concepts") as records:
        concepts = sorted(map(tuple, records), key=lambda concept: concept[1])
    nodes, ids, names, types, groups, generic = zip(*concepts, strict=True)
    own_kinds = list(zip(groups, map(tuple, types), strict=True))
    kinds = {kind: number for number, kind in enumerate(sorted(set(own_kinds)))}

    columns, seen = _pull_edges(graph, {node: number for number, node in enumerate(nodes)})
    predicates = sorted(seen)
    step = 2 * np.array([predicates.index(name) for name in seen], np.int16)[columns["predicate"]]
    subjects, objects = columns["subject"], columns["object"]
    edges = np.flatnonzero(subjects != objects).astype(np.int32)
    starts = np.concatenate([subjects[edges], objects[edges]])
    ends = np.concatenate([objects[edges], subjects[edges]])
    steps = np.concatenate([step[edges], step[edges] + 1])
    order = np.argsort((starts.astype(np.int64) * len(ids) + ends) * 2 * len(predicates) + steps)
    return Snapshot(
        ids=list(ids),
        names=list(names),
        predicates=predicates,
        kinds=list(kinds),
        kind=np.array([kinds[kind] for kind in own_kinds], np.int32),
        generic=np.array(generic, bool),
        offsets=_offsets(np.bincount(starts, minlength=len(ids))),
        ends=ends[order],
        steps=steps[order],
        edges=np.tile(edges, 2)[order],
        support=columns["support"],
        curated=columns["curated"].astype(bool),
        first_year=columns["first_year"],
        year_offsets=_offsets(columns["dated"]),
        years=columns["years"],
    )


def _pull_edges(graph: Graph, numbers: dict[int, int]) -> tuple[dict[str, np.ndarray], list[str]]:
    """Return the edges' columns, and the predicates in the order in which they were numbered.

    `numbers` maps the server's own node ids, which may be of any size and order, to the concepts'.
    """
    codes = {"subject": "i", "object": "i", "predicate": "h", "support": "q", "curated": "b"}
    codes |= {"first_year": "h", "dated": "i", "years": "h"}
    columns = {name: array(code) for name, code in codes.items()}
    seen: dict[str, int] = defaultdict(count().__next__)
    with (
        progress("Taking a snapshot of the graph", graph.edition.build.edges) as advance,
        graph.stream("snapshot_edges") as records,
    ):
        for subject, predicates, objects, supports, curated, first_years, years in records:
            columns["subject"].extend([numbers[subject]] * len(objects))
            columns["object"].extend(map(numbers.__getitem__, objects))
            columns["predicate"].extend(map(seen.__getitem__, predicates))
            columns["support"].extend(supports)
            columns["curated"].extend(curated)
            columns["first_year"].extend(first_years)
            columns["dated"].extend(map(len, years))
            columns["years"].extend(chain.from_iterable(years))
            advance(len(objects))
    return {name: np.asarray(column) for name, column in columns.items()}, list(seen)


def _offsets(sizes: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
