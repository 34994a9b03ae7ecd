"""Parquet as Neo4j's importer reads it fastest."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

_ROWS_PER_GROUP = 50_000  # the importer's threads take a group each


def write_import_file(tables: Iterable[pa.Table], file: Path) -> None:
    """Write through Arrow, whose bytes depend on the rows alone and whose lists are nullable.

    The importer drops the empty lists of a column that is marked as required, and all those of a
    CSV file. It prints and parses again each value under a typed heading (`support:long`). It
    takes a list under a plain heading if the members are of a marked type, such as uint32.
    """
    pieces = iter(tables)
    first = next(pieces)
    options: dict[str, Any] = {"compression": "none", "write_statistics": False}
    options["use_dictionary"] = [f.name for f in first.schema if pa.types.is_dictionary(f.type)]
    with parquet.ParquetWriter(file, first.schema, store_schema=False, **options) as writer:
        for table in chain([first], pieces):
            writer.write_table(table.combine_chunks(), _ROWS_PER_GROUP)
