"""The concepts and edges that a snapshot is made from, as two Arrow tables.

A load leaves them beside the store, since pulling SemMedDB's from Neo4j takes minutes. A build of
version 0.1.0 has none.
"""

from pathlib import Path

import pyarrow as pa
from pyarrow import feather, parquet

from ..workspace.progress import progress
from .connection import Graph

# In the order of the ids.
CONCEPTS = pa.schema(
    {
        "id": pa.large_string(),
        "name": pa.large_string(),
        "types": pa.list_(pa.string()),
        "group": pa.string(),
        "generic": pa.bool_(),
    }
)
EDGES = pa.schema(
    {
        "subject": pa.int32(),
        "object": pa.int32(),
        "predicate": pa.dictionary(pa.int32(), pa.string()),
        "support": pa.int64(),
        "papers": pa.int32(),
        "curated": pa.bool_(),
        "first_year": pa.int16(),
        "years": pa.list_(pa.int16()),
    }
)
_EDGES_AT_A_TIME = 200_000


def keep_concepts(file: parquet.ParquetFile, folder: Path) -> None:
    """Keep what a snapshot needs of the importer's nodes."""
    names = {heading: heading.split(":")[0] for heading in file.schema_arrow.names}
    names = {heading: name for heading, name in names.items() if name in CONCEPTS.names}
    plain = file.read([*names, ":LABEL"]).rename_columns(names)
    labels = plain[":LABEL"].combine_chunks().dictionary_encode()
    groups = [label.removeprefix("Concept;") for label in labels.dictionary.to_pylist()]
    group = pa.array(groups).take(labels.indices)
    _write(plain.append_column("group", group), CONCEPTS, folder / "concepts.arrow")


def keep_edges(edges: pa.Table, folder: Path, number: int) -> None:
    """Keep what a snapshot needs of one of the importer's files of edges."""
    names = {":START_ID": "subject", ":END_ID": "object", ":TYPE": "predicate"}
    papers = edges["pmids"].combine_chunks().value_lengths()
    plain = edges.rename_columns(names).append_column("papers", papers)
    _write(plain, EDGES, folder / f"edges-{number}.arrow")


def _write(rows: pa.Table, schema: pa.Schema, file: Path) -> None:
    file.parent.mkdir(exist_ok=True)
    columns = rows.select(schema.names).cast(schema)
    feather.write_feather(columns, file, compression="uncompressed", chunksize=1 << 30)


def read_columns(folder: Path) -> tuple[pa.Table, pa.Table]:
    def read(name: str, schema: pa.Schema) -> pa.Table:
        files = sorted(folder.glob(f"{name}*.arrow"))
        tables = [feather.read_table(str(file), memory_map=True) for file in files]
        return pa.concat_tables([schema.empty_table(), *tables])

    return read("concepts", CONCEPTS), read("edges", EDGES)


def pull_columns(graph: Graph) -> tuple[pa.Table, pa.Table]:
    concepts = sorted(graph.run("snapshot_concepts"), key=lambda concept: concept["id"])
    # The server's own node ids may be of any size and order.
    numbers = {concept["node"]: number for number, concept in enumerate(concepts)}
    tables, lists = [], {name: [] for name in EDGES.names}
    with (
        progress("Taking a snapshot of the graph", graph.edition.build.edges) as advance,
        graph.stream("snapshot_edges") as records,
    ):
        for subject, objects, *others in records:
            ends = [numbers[subject]] * len(objects), map(numbers.get, objects)
            for column, values in zip(lists.values(), (*ends, *others), strict=True):
                column.extend(values)
            if len(lists["subject"]) > _EDGES_AT_A_TIME:
                tables.append(pa.table(lists, EDGES))
                lists = {name: [] for name in lists}
            advance(len(objects))
    edges = pa.concat_tables([*tables, pa.table(lists, EDGES)])
    return pa.Table.from_pylist(concepts, CONCEPTS), edges
