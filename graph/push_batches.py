"""A graph's concepts and edges, in one fixed order, cut into batches of bounded size."""

from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any

from .database import Database

Row = list[Any]
Batches = Generator[list[Row], None, None]

BATCH_ROWS = 10_000
BATCH_BYTES = 4 << 20
# The most that Bolt takes for a character, a PMID with its year, and the rest of a row.
_CHARACTER_BYTES, _PAPER_BYTES, _ROW_BYTES = 4, 12, 100


def concept_batches(source: Database, after: str) -> Batches:
    with source.stream("push_read_concepts", after=after) as records:
        yield from batches((row for (row,) in records), _concept_bytes)


def edge_batches(source: Database, after: list[str]) -> Batches:
    with source.stream("push_read_edges", after=after) as records:
        yield from batches((row for (rows,) in records for row in rows), _edge_bytes)


def batches(rows: Iterable[Row], size_of: Callable[[Row], int]) -> Iterator[list[Row]]:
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


def _concept_bytes(row: Row) -> int:
    return _ROW_BYTES + _CHARACTER_BYTES * len(str(row))


def _edge_bytes(row: Row) -> int:
    subject, predicate, object_, properties = row
    characters = len(subject) + len(predicate) + len(object_) + len(properties["source"])
    return _ROW_BYTES + _CHARACTER_BYTES * characters + _PAPER_BYTES * len(properties["pmids"])
