"""Write one file's rows as the workspace's tables, and account for every row that is not kept."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self, TextIO

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from ..workspace.input_file import InputFile
from ..workspace.manifest import Tally
from ..workspace.predicates import canonical
from ..workspace.tables import columns_of, database
from .arguments import ARGUMENT_MACRO, ArgumentIndex
from .batches import Batch
from .format import Rules

REJECTED_FILE = "rejected.txt"
MAX_PREDICATES = 5_000

_ARROW_TYPES = {
    "VARCHAR": pa.string(),
    "BOOLEAN": pa.bool_(),
    "TINYINT": pa.int8(),
    "SMALLINT": pa.int16(),
    "INTEGER": pa.int32(),
    "BIGINT": pa.int64(),
}
_MACROS = r"""
CREATE MACRO is_pmid(text) AS regexp_full_match(text, '0*[1-9]\d{0,8}');
CREATE MACRO is_number(text) AS regexp_full_match(text, '\d{1,18}');
CREATE MACRO is_year(text) AS regexp_full_match(text, '(1[5-9]|20)\d\d');
CREATE MACRO is_cui(text) AS regexp_full_match(text, 'C[A-Z]?\d+');
CREATE MACRO is_piped_id(text) AS regexp_full_match(text, '(C[A-Z]?\d+|\|*\d+)(\|\d*)*');
"""


class PartWriter:
    def __init__(self, file: InputFile, folder: Path, vocabularies: tuple[str, ...] = ()) -> None:
        self.vocabularies = vocabularies
        self.kept = 0
        self.bad_byte_rows = 0
        self.notes: list[str] = []
        self.rejected: dict[str, Tally] = {}
        self.left_out: dict[str, Tally] = {}
        self.writers: dict[str, parquet.ParquetWriter] = {}
        self._file = file
        self._folder = folder
        self._arguments = ArgumentIndex()
        self._predicates: set[str] = set()
        self._rejects: TextIO | None = None
        self._open = ExitStack()

    def __enter__(self) -> Self:
        self._folder.mkdir(parents=True)
        self.db = self._open.enter_context(database(self._folder))
        self.db.execute(_MACROS + ARGUMENT_MACRO)
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        with self._open:
            if failure is None:
                self.write_rows(self._arguments.tables())

    def add(self, batches: Iterable[Batch], rules: Rules) -> None:
        for batch in batches:
            self.select(batch, rules)
            for table, query in rules.tables.items():
                self.write(table, self.db.sql(query).to_arrow_table())

    def select(self, batch: Batch, rules: Rules) -> None:
        """Count a batch's rows, and register the sound ones as `rows`."""
        self.bad_byte_rows += batch.bad_byte_rows
        faults = [(row.line, row.fault or "", "|".join(row.cells)) for row in batch.misshapen]
        # DuckDB gives each chunk to one thread.
        rows = pa.Table.from_batches(batch.rows.to_batches(1 << 15), batch.rows.schema)
        blank = " AND ".join(f"\"{name}\" = ''" for name in rows.column_names[1:])
        causes = [*rules.leave_out, *rules.reject]
        conditions = [blank, *rules.leave_out.values(), *rules.reject.values()]
        cases = " ".join(f"WHEN {test} THEN {n}" for n, test in enumerate(conditions, start=1))
        self.db.register("rows", rows)
        judged = self.db.sql(f"SELECT CASE {cases} ELSE 0 END FROM rows").to_arrow_table()
        verdicts = judged.column(0).to_numpy()
        for verdict in np.unique(verdicts[verdicts > 1]):
            cause, failed = causes[verdict - 2], rows.filter(verdicts == verdict)
            if cause in rules.leave_out:
                _count(self.left_out, cause, failed["line"][0].as_py(), len(failed))
                continue
            for line, *cells in map(dict.values, failed.to_pylist()):
                faults.append((line, cause, "|".join(cells)))
        for fault in sorted(faults):
            self._reject(*fault)
        if verdicts.any():
            rows = rows.filter(verdicts == 0)
            self.db.register("rows", rows)
        self.kept += len(rows)

    def write(self, table: str, rows: pa.Table) -> None:
        """Append rows, by column name. Columns that they lack are null."""
        if not len(rows):
            return
        given = dict(zip(rows.column_names, rows.columns, strict=True))
        if table == "claims":
            given |= self._encode_claims(rows)
        schema = pa.schema((name, _ARROW_TYPES[kind]) for name, kind in columns_of(table).items())
        if table not in self.writers:
            writer = parquet.ParquetWriter(
                self._folder / f"{table}.parquet",
                schema,
                compression="zstd",
                use_dictionary=["predicate", "type", "types", "year"],  # pyright: ignore[reportArgumentType]
            )
            self.writers[table] = self._open.enter_context(writer)
        columns = [
            given[field.name] if field.name in given else pa.nulls(len(rows), field.type)
            for field in schema
        ]
        self.writers[table].write_table(pa.table(columns, names=schema.names).cast(schema))

    def write_rows(self, tables: Mapping[str, list[tuple]]) -> None:
        """Append rows that have all of their table's columns."""
        for table, rows in tables.items():
            if rows:
                columns = map(pa.array, zip(*rows, strict=True))
                self.write(table, pa.table(list(columns), names=list(columns_of(table))))

    def _encode_claims(self, claims: pa.Table) -> dict[str, object]:
        has_counts = "count" in claims.column_names
        counts = claims["count"].to_numpy() if has_counts else np.ones(len(claims), np.int32)
        stated = claims["predicate"].combine_chunks().dictionary_encode()
        predicates = [canonical(predicate) for predicate in stated.dictionary.to_pylist()]
        self._predicates.update(predicates)
        if len(self._predicates) > MAX_PREDICATES:
            raise self._file.error(
                f"more than {MAX_PREDICATES:,} different predicates. Are the columns in order?"
            )
        return {
            "subject": self._arguments.encode(claims["subject"], counts),
            "predicate": pa.array(predicates).take(stated.indices),
            "object": self._arguments.encode(claims["object"], counts),
            "count": counts,
        }

    def _reject(self, line: int, cause: str, text: str) -> None:
        _count(self.rejected, cause, line, 1)
        if self._rejects is None:
            rejects = (self._folder / REJECTED_FILE).open("w", encoding="utf-8", errors="replace")
            self._rejects = self._open.enter_context(rejects)
        self._rejects.write(f"{self._file.path.name}, line {line}: {cause}: {text!r}\n")


def _count(tallies: dict[str, Tally], cause: str, line: int, rows: int) -> None:
    tally = tallies.get(cause, Tally(cause, 0, line))
    tallies[cause] = replace(tally, rows=tally.rows + rows)
