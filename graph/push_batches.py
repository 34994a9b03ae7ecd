"""A graph's concepts and edges, cut into batches of bounded size.

They go in the order of the concepts' ids, and edges in that of their subjects, so two counts tell
where to resume in any store of the build. Python does the sorting: Neo4j's ORDER BY and its `>`
disagree about some characters.
"""

from bisect import bisect_right
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import accumulate
from typing import Any, TypeVar

from .database import Database

R = TypeVar("R")
Row = list[Any]
Batches = Generator[list[Row], None, None]

BATCH_ROWS = 10_000
BATCH_BYTES = 4 << 20
# The most that Bolt takes for a character, a PMID with its year, and the rest of a row.
_CHARACTER_BYTES, _PAPER_BYTES, _ROW_BYTES = 4, 12, 100


def outline_of(database: Database) -> dict[str, int]:
    """The concepts' ids in order, each with the number of edges of which it is the subject."""
    with database.stream("push_outline") as records:
        return dict(sorted(map(tuple, records)))


def concept_batches(source: Database, outline: dict[str, int], done: int) -> Batches:
    """The concepts that follow the first `done`."""
    yield from batches(_read(source, "push_read_concepts", list(outline)[done:]), _concept_bytes)


def edge_batches(source: Database, target: Database, outline: dict[str, int], done: int) -> Batches:
    """The edges that follow the first `done`. Only one subject can have arrived in part."""
    subjects = list(outline)[bisect_right(list(accumulate(outline.values())), done) :]
    if not subjects:
        return
    first = subjects[0]
    held = {tuple(row.values()) for row in target.run("push_held_edges", subject=first)}
    groups = _read(source, "push_read_edges", [id_ for id_ in subjects if outline[id_]])
    rows = (row for group in groups for row in group)
    missing = (row for row in rows if row[0] != first or (row[1], row[2]) not in held)
    yield from batches(missing, _edge_bytes)


def id_batches(ids: Iterable[str]) -> Iterator[list[str]]:
    return batches(ids, lambda id_: _CHARACTER_BYTES * len(id_))


def batches(rows: Iterable[R], size_of: Callable[[R], int]) -> Iterator[list[R]]:
    """A row that alone is larger than BATCH_BYTES is a batch of its own."""
    batch, size = [], 0
    for row in rows:
        own = size_of(row)
        if batch and (len(batch) == BATCH_ROWS or size + own > BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(row)
        size += own
    if batch:
        yield batch


def _read(source: Database, query: str, ids: list[str]) -> Iterator[Row]:
    for some in id_batches(ids):
        with source.stream(query, ids=some) as records:
            yield from (row for (row,) in records)


def _concept_bytes(row: Row) -> int:
    return _ROW_BYTES + _CHARACTER_BYTES * len(str(row))


def _edge_bytes(row: Row) -> int:
    subject, predicate, object_, properties = row
    characters = len(subject) + len(predicate) + len(object_) + len(properties["source"])
    return _ROW_BYTES + _CHARACTER_BYTES * characters + _PAPER_BYTES * len(properties["pmids"])
