"""Pairs of concepts from a user's file or list, and from the graph's own edges."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...graph.connection import Graph
from ...graph.snapshot import Snapshot
from ...workspace.errors import AmbiguousConcept, InputError, UnknownConcept
from ...workspace.folder import Edition
from ...workspace.input_file import InputFile
from ...workspace.predicates import SYMMETRIC, family
from ...workspace.rejections import rejected_edges
from ...workspace.tables import resolve_aliases
from ...workspace.user_table import Header, find_pair_header, read_rows
from ..lookup import resolve
from .patterns import among

PairsGiven = str | os.PathLike[str] | Iterable[tuple[str, str]]

_EXAMPLES = 3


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
    if isinstance(given, str | os.PathLike):
        rows = _read(InputFile(Path(given).expanduser()))
    else:
        rows = [(f"pair {n}", s, o) for n, (s, o) in enumerate(given, start=1)]
    aliases = resolve_aliases(graph.edition, {text for _, *texts in rows for text in texts})

    @cache
    def number(text: str, side: int) -> int | None:
        try:
            id_ = aliases.get(text) or resolve(graph, text, expected=expected[side], hint=False).id
        except UnknownConcept:
            return None
        return snapshot.numbers[id_]

    numbers, unknown, left_out = [], {}, 0
    for place, *texts in rows:
        try:
            pair = [number(text, side) for side, text in enumerate(texts)]
        except AmbiguousConcept as error:
            raise AmbiguousConcept(f"{place}: {error}", error.choices) from error
        if None not in pair:
            numbers.append(pair)
            continue
        left_out += 1
        unknown.setdefault(texts[pair.index(None)], place)
    examples = "; ".join(f'"{text}" ({place})' for text, place in list(unknown.items())[:_EXAMPLES])
    note = f"{left_out:,} of {len(rows):,} pairs name a concept that the graph lacks: {examples}"
    if not numbers:
        raise InputError(f"{note}." if rows else "No pairs were given.")
    notes = [f"{note}. They are left out."] if left_out else []
    return Pairs(distinct_pairs(np.array(numbers)), notes)


def _read(file: InputFile) -> list[tuple[str, str, str]]:
    """Read a table with subject and object columns, or two columns with no header."""
    header = find_pair_header(file)
    if header is None:
        first = next((line for line in file.head if line.strip()), None)
        if first is None:
            raise file.error("the file is empty.")
        separator = next((mark for mark in "\t,;" if first.count(mark) == 1), None)
        if separator is None:
            raise file.error("give two columns, or a header with subject and object.")
        header = Header(0, separator, ("subject", "object"), {"subject": 0, "object": 1})
    rows = []
    for row in read_rows(file, header):
        cells = dict(zip(header.positions, row.cells, strict=False))
        subject, object_ = (cells.get(s) or cells.get(f"{s}_name") for s in ("subject", "object"))
        if row.fault or not subject or not object_:
            cause = row.fault or "the subject or object is missing"
            raise file.error(f"{cause}. Give one subject and one object on each line.", row.line)
        rows.append((f"{file.path}, line {row.line}", subject, object_))
    return rows
