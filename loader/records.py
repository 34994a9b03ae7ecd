"""A block of a machine-written file, split into fields that are read only when asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from ..workspace.user_table import Row
from . import record_kernels as kernels


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = "\0"  # with one, MySQL's backslash escapes and nulls hold too
    closer: str = "\n"


NLM_CSV = Dialect(",", '"')
DUMP = Dialect(",", "'", ")")


@dataclass(frozen=True)
class Records:
    data: np.ndarray
    dialect: Dialect
    fields: Mapping[str, int]
    bounds: np.ndarray
    lines: np.ndarray
    misshapen: list[Row]
    has_bad_bytes: np.ndarray  # marked as fields are read

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, chosen: np.ndarray) -> "Records":
        return replace(
            self,
            bounds=self.bounds[chosen],
            lines=self.lines[chosen],
            has_bad_bytes=self.has_bad_bytes[chosen],
        )

    def raw(self, record: int) -> str:
        start, stop = self.bounds[record, [0, -1]]
        return self.data[start : stop - 1].tobytes().decode(errors="replace")

    def numbers(self, column: str) -> np.ndarray:
        """Whole numbers. A field that is none gives EMPTY or NOT_A_NUMBER, which are negative."""
        if column not in self.fields:
            return np.full(len(self), kernels.EMPTY)
        numbers = np.empty(len(self), np.int64)
        kernels.read_numbers(*self._field(column), numbers)
        return numbers

    def texts(self, column: str) -> pa.Array:
        """Read UTF-8, lossily. Ids are ASCII, so no fact is lost."""
        field = self.fields[column]
        size = int((self.bounds[:, field + 1] - self.bounds[:, field]).sum())
        data, offsets = np.empty(size, np.uint8), np.empty(len(self) + 1, np.int32)
        kernels.read_texts(*self._field(column), data, offsets)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
        texts = pa.Array.from_buffers(pa.string(), len(self), buffers)
        try:
            texts.validate(full=True)
        except pa.ArrowInvalid:
            return self._mended(texts, data[: offsets[-1]], offsets)
        return texts

    def _mended(self, texts: pa.Array, data: np.ndarray, offsets: np.ndarray) -> pa.Array:
        unusual = np.unique(np.searchsorted(offsets, np.flatnonzero(data >= 128), "right") - 1)
        raw = texts.view(pa.binary()).take(unusual).to_pylist()
        mended = [text.decode(errors="replace") for text in raw]
        self.has_bad_bytes[unusual] |= ["\ufffd" in text for text in mended]
        order = np.arange(len(texts))
        order[unusual] = len(texts) + np.arange(len(unusual))
        return pa.concat_arrays([texts, pa.array(mended, pa.string())]).take(order)

    def _field(self, column: str) -> tuple[np.ndarray, np.ndarray, int, int, bool]:
        quote, tuples = ord(self.dialect.quote), self.dialect == DUMP
        return self.data, self.bounds, self.fields[column], quote, tuples
