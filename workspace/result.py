"""What every command returns."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any, Generic, TypeVar

from .errors import InputError

DEFAULT_TOP = 20

R = TypeVar("R")


class Result(list[R], Generic[R]):
    """A list of rows, with what a reader must know about them.

    `cut` tells whether `top` left rows out. `notes` says so too, and how the rows were found.
    """

    def __init__(
        self,
        columns: type[R] | Sequence[str],
        rows: Iterable[R],
        *,
        top: int = 0,
        notes: Iterable[str] = (),
    ) -> None:
        super().__init__(rows)
        described: Any = columns
        names = (
            [field.name for field in fields(described)] if isinstance(columns, type) else columns
        )
        self.columns = tuple(names)
        self.notes = list(notes)
        self.cut = 0 < top < len(self)
        if self.cut:
            del self[top:]
            self.notes.append(f"Showing the first {top:,} rows; there are more. --top 0 gives all.")

    def records(self) -> list[dict[str, Any]]:
        """The rows as dictionaries."""
        return [row if isinstance(row, dict) else vars(row).copy() for row in self]


def fetch_limit(top: int) -> int:
    """How many rows to fetch: one more than `top`, to tell whether the list is cut."""
    if top < 0:
        raise InputError(f"--top takes a number of rows, or 0 for all; not {top}.")
    most = 2**31 - 2
    return min(top + 1, most) if top else most
