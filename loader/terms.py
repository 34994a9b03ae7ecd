"""Read each distinct value of some fields once, however many rows repeat it."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from . import record_kernels as kernels
from .records import Records

UNSOUND = -1


class Terms:
    """`meaning` turns the fields' texts into a number, or into UNSOUND."""

    def __init__(self, meaning: Callable[..., int]) -> None:
        self._meaning = meaning
        self._tables: dict[tuple[int, ...], _Table] = defaultdict(_Table)

    def read(self, records: Records, *columns: str) -> np.ndarray:
        fields = [records.fields[column] for column in columns]
        # Equal bytes mean the same only if the fields lie in the same order.
        table = self._tables[tuple(field - min(fields) for field in fields)]
        codes, newcomers = table.number(records, min(fields), max(fields))
        if len(newcomers):
            new = records.take(newcomers)
            texts = [new.texts(column).to_pylist() for column in columns]
            table.learn(np.fromiter(map(self._meaning, *texts), np.int32), new.has_bad_bytes)
        if table.any_bad_bytes:
            records.has_bad_bytes[table.has_bad_bytes[codes]] = True
        return table.meanings.take(codes)


class _Table:
    def __init__(self) -> None:
        self.meanings = np.zeros(0, np.int32)
        self.has_bad_bytes = np.zeros(0, bool)
        self.any_bad_bytes = False
        self._slots = np.zeros(1, np.uint64)
        self._store = np.zeros(1, np.uint64)
        self._used = np.array([0, 1], np.int64)

    def number(self, records: Records, first: int, last: int) -> tuple[np.ndarray, np.ndarray]:
        """Return each record's code, and the records whose terms are new."""
        terms, words = self._used.tolist()
        if len(self._slots) < (needed := 2 * (terms + len(records))):
            old, self._slots = self._slots, np.zeros(1 << needed.bit_length(), np.uint64)
            kernels.spread_slots(old, self._slots)
        self._store = with_room(self._store, words + 2 * len(records) + len(records.data) // 8)
        codes, newcomers = np.empty((2, len(records)), np.int64)
        state = self._slots, self._store, self._used
        new = kernels.number_terms(
            records.data, records.bounds, first, last, *state, codes, newcomers
        )
        return codes, newcomers[:new]

    def learn(self, meanings: np.ndarray, has_bad_bytes: np.ndarray) -> None:
        end = self._used[0]
        self.meanings = with_room(self.meanings, end)
        self.has_bad_bytes = with_room(self.has_bad_bytes, end)
        self.meanings[end - len(meanings) : end] = meanings
        self.has_bad_bytes[end - len(meanings) : end] = has_bad_bytes
        self.any_bad_bytes |= bool(has_bad_bytes.any())


def with_room(array: np.ndarray, size: int) -> np.ndarray:
    """The array, with zeros after it if it is shorter than `size`."""
    if len(array) >= size:
        return array
    larger = np.zeros(2 * size, array.dtype)
    larger[: len(array)] = array
    return larger
