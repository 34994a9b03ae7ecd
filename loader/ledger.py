"""Account for every row of a file: kept, left out, or rejected and written out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..workspace.input_file import InputFile
from ..workspace.manifest import Tally
from ..workspace.user_table import Row

REJECTED_FILE = "rejected.txt"
# A file that begins with this many faulty rows and next to no sound ones is not read to its end.
HOPELESS_ROWS = 100_000


class Ledger:
    def __init__(self, file: InputFile, folder: Path) -> None:
        self.kept = 0
        self.rejected: dict[str, Tally] = {}
        self.left_out: dict[str, Tally] = {}
        self._file = file
        self._rejected_file = folder / REJECTED_FILE

    def judge(
        self,
        lines: np.ndarray,
        misshapen: list[Row],
        text_of: Callable[[int], str],
        reject: Mapping[str, np.ndarray],
        leave_out: Mapping[str, np.ndarray],
    ) -> np.ndarray:
        """Mark the rows to keep. Each other row counts under the first cause that marks it."""
        keep = np.ones(len(lines), bool)
        faults = [(row.line, row.fault or "", "|".join(row.cells)) for row in misshapen]
        for cause, marked in (*leave_out.items(), *reject.items()):
            failed = np.flatnonzero(marked & keep)
            keep[failed] = False
            if cause in reject:
                faults += [(int(lines[row]), cause, text_of(row)) for row in failed.tolist()]
            elif len(failed):
                _count(self.left_out, cause, int(lines[failed[0]]), len(failed))
        self.kept += int(np.count_nonzero(keep))
        if faults:
            self._write(sorted(faults))
        return keep

    def check_mostly_sound(self) -> None:
        rejected, total = self._totals()
        if not total:
            raise self._file.error("the file is empty: it has no rows of data.")
        if 2 * rejected > total:
            worst = max(self.rejected.values(), key=lambda tally: tally.rows)
            raise self._file.error(
                f"{worst.cause}. {rejected:,} of its {total:,} rows read are faulty, "
                "so nothing was loaded.",
                worst.first_line,
            )

    def _totals(self) -> tuple[int, int]:
        rejected = sum(tally.rows for tally in self.rejected.values())
        return rejected, rejected + self.kept + sum(t.rows for t in self.left_out.values())

    def _write(self, faults: list[tuple[int, str, str]]) -> None:
        with self._rejected_file.open("a", encoding="utf-8", errors="replace") as listing:
            for line, cause, text in faults:
                _count(self.rejected, cause, line, 1)
                place = f"{self._file.path.name}, {self._file.place(line)}"
                listing.write(f"{place}: {cause}: {text!r}\n")
        rejected, total = self._totals()
        if rejected > max(HOPELESS_ROWS, 0.99 * total):
            self.check_mostly_sound()


def _count(tallies: dict[str, Tally], cause: str, line: int, rows: int) -> None:
    tally = tallies.get(cause, Tally(cause, 0, line))
    tallies[cause] = replace(tally, rows=tally.rows + rows)
