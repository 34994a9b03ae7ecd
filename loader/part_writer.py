"""Write one file's rows as the workspace's tables."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from pyarrow import parquet

from ..workspace.input_file import InputFile
from ..workspace.predicates import canonical
from ..workspace.tables import columns_of, database
from .arguments import ARGUMENT_MACRO, CUI, PIPED_ID, ArgumentIndex
from .batches import Batch
from .format import Rules
from .ledger import Ledger
from .records import Records

MAX_PREDICATES = 5_000
_FEW_VALUES = ("predicate", "type", "types", "year", "count")
_MOSTLY_ASCENDING = ("claim", "sentence", "pmid")

_ARROW_TYPES = {
    "VARCHAR": pa.string(),
    "BOOLEAN": pa.bool_(),
    "TINYINT": pa.int8(),
    "SMALLINT": pa.int16(),
    "INTEGER": pa.int32(),
    "BIGINT": pa.int64(),
}
_MACROS = rf"""
CREATE MACRO is_pmid(text) AS regexp_full_match(text, '0*[1-9]\d{{0,8}}');
CREATE MACRO is_number(text) AS regexp_full_match(text, '\d{{1,18}}');
CREATE MACRO is_year(text) AS regexp_full_match(text, '(1[5-9]|20)\d\d');
CREATE MACRO is_cui(text) AS regexp_full_match(text, '{CUI.pattern}');
CREATE MACRO is_piped_id(text) AS regexp_full_match(text, '{PIPED_ID.pattern}');
"""


def is_pmid(numbers: np.ndarray) -> np.ndarray:
    return (numbers > 0) & (numbers < 10**9)


def is_year(numbers: np.ndarray) -> np.ndarray:
    return (numbers >= 1500) & (numbers < 2100)


class PartWriter(Ledger):
    """A reader gives text with `Rules` in SQL or, for a big file, numbers that it has sifted."""

    def __init__(self, file: InputFile, folder: Path, vocabularies: tuple[str, ...] = ()) -> None:
        super().__init__(file, folder)
        self.vocabularies = vocabularies
        self.bad_byte_rows = 0
        self.notes: list[str] = []
        self.writers: dict[str, parquet.ParquetWriter] = {}
        self.arguments = ArgumentIndex()
        self.predicates: dict[str, int] = {}
        self._folder = folder
        self._open = ExitStack()
        self._pen = ThreadPoolExecutor(1)  # compresses one batch while the next is read
        self._written: Future[None] = self._pen.submit(lambda: None)

    def __enter__(self) -> Self:
        self._folder.mkdir(parents=True)
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        with self._open, self._pen:
            if failure is None:
                self.check_mostly_sound()
                for tables in self.arguments.tables():
                    self.write_rows(tables)
                self._written.result()

    @cached_property
    def db(self) -> DuckDBPyConnection:
        db = self._open.enter_context(database(self._folder))
        return db.execute(_MACROS + ARGUMENT_MACRO)

    def add(self, batches: Iterable[Batch], rules: Rules) -> None:
        for batch in batches:
            self.select(batch, rules)
            for table, query in rules.tables.items():
                self.write(table, self.db.sql(query).to_arrow_table())

    def select(self, batch: Batch, rules: Rules) -> None:
        """Count a batch's rows, and register the sound ones as `rows`."""
        self.bad_byte_rows += batch.bad_byte_rows
        # DuckDB gives each chunk to one thread.
        rows = pa.Table.from_batches(batch.rows.to_batches(1 << 15), batch.rows.schema)
        conditions = {**rules.leave_out, **rules.reject}
        numbers = {cause: number for number, cause in enumerate(conditions, start=1)}
        cases = "".join(f"WHEN {test} THEN {numbers[cause]} " for cause, test in conditions.items())
        self.db.register("rows", rows)
        judged = self.db.sql(f"SELECT CASE {cases} WHEN true THEN 0 END FROM rows")
        verdicts = judged.to_arrow_table().column(0).to_numpy()
        keep = self.judge(
            rows["line"].to_numpy(),
            batch.misshapen,
            lambda row: _cells_text(batch.rows.slice(row, 1)),
            {cause: verdicts == numbers[cause] for cause in rules.reject},
            {cause: verdicts == numbers[cause] for cause in rules.leave_out},
        )
        if not keep.all():
            self.db.register("rows", rows.filter(keep))

    def sift(
        self,
        records: Records,
        reject: Mapping[str, np.ndarray],
        leave_out: Mapping[str, np.ndarray] | None = None,
    ) -> np.ndarray | slice:
        """Count records, once their fields have been read, and return an index of those kept."""
        self.bad_byte_rows += int(np.count_nonzero(records.has_bad_bytes))
        keep = self.judge(records.lines, records.misshapen, records.raw, reject, leave_out or {})
        return slice(None) if keep.all() else keep

    def predicate(self, stated: str) -> int:
        """A predicate's number, for `write_claims`."""
        number = self.predicates.setdefault(canonical(stated), len(self.predicates))
        if number == MAX_PREDICATES:
            raise self._file.error(
                f"more than {MAX_PREDICATES:,} different predicates. Are the columns in order?"
            )
        return number

    def write(self, table: str, rows: pa.Table) -> None:
        """Append rows, by column name. Columns that they lack are null."""
        if not len(rows):
            return
        given: dict[str, Any] = dict(zip(rows.column_names, rows.columns, strict=True))
        if table != "claims":
            self._append(table, given, len(rows))
            return
        stated = rows["predicate"].combine_chunks().dictionary_encode()
        numbers = np.array([self.predicate(text) for text in stated.dictionary.to_pylist()])
        given["predicate"] = numbers[stated.indices.to_numpy()]
        given |= {side: self.arguments.keys(rows[side]) for side in ("subject", "object")}
        self.write_claims(**given)

    def write_claims(
        self, subject: np.ndarray, predicate: np.ndarray, object: np.ndarray, **others: Any
    ) -> None:
        """Append claims whose arguments and predicates are numbered."""
        if not len(subject):
            return
        counts = np.asarray(others.setdefault("count", np.ones(len(subject), np.int32)), np.int64)
        self.arguments.count(subject, counts)
        self.arguments.count(object, counts)
        names = pa.DictionaryArray.from_arrays(predicate, list(self.predicates), safe=False)
        given = {"subject": subject, "predicate": names, "object": object, **others}
        self._append("claims", given, len(subject))

    def write_rows(self, tables: Mapping[str, list[tuple]]) -> None:
        """Append rows that have all of their table's columns."""
        for table, rows in tables.items():
            if rows:
                names = enumerate(columns_of(table))
                self.write(table, pa.table({name: [row[n] for row in rows] for n, name in names}))

    def _append(self, table: str, given: Mapping[str, Any], size: int) -> None:
        types = {name: _ARROW_TYPES[kind] for name, kind in columns_of(table).items()}
        if table == "claims":
            types["predicate"] = pa.dictionary(pa.int32(), pa.string())
        schema = pa.schema(types)
        if table not in self.writers:
            writer = _open_writer(self._folder / f"{table}.parquet", schema)
            self.writers[table] = self._open.enter_context(writer)
        columns = [given[n] if n in given else pa.nulls(size, kind) for n, kind in types.items()]
        rows = pa.table(columns, names=schema.names).cast(schema)
        self._written.result()
        self._written = self._pen.submit(self.writers[table].write_table, rows)


def _cells_text(row: pa.Table) -> str:
    [cells] = row.drop_columns("line").to_pylist()
    return ", ".join(f"{column}={text}" for column, text in cells.items() if text)


def _open_writer(file: Path, schema: pa.Schema) -> parquet.ParquetWriter:
    options: dict[str, Any] = {
        "use_dictionary": [name for name in schema.names if name in _FEW_VALUES],
        "column_encoding": {
            n: "DELTA_BINARY_PACKED" for n in schema.names if n in _MOSTLY_ASCENDING
        },
        "write_statistics": [field.name for field in schema if pa.types.is_integer(field.type)],
    }
    return parquet.ParquetWriter(file, schema, compression="zstd", store_schema=False, **options)
