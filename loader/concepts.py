"""Decide which ids are one concept, and what types, group and names each concept has."""

from collections.abc import Iterator

import pyarrow as pa
from duckdb import DuckDBPyConnection

from ..workspace.semantic_types import NO_GROUP, group_of, groups_among, parse_types
from ..workspace.tables import Origin
from .statements import named_sql, number_from

# Lists cannot spill to disk while they are gathered, so nodes are made a batch at a time.
NODES_PER_BATCH = 200_000


def settle_concepts(db: DuckDBPyConnection) -> int:
    """Create `aliases` and `traits`, and count the concepts. Nodes are numbered in id order."""
    _register_type_lists(db)
    db.execute(named_sql("renames"))
    _settle_types(db, "FROM candidates")
    db.execute(named_sql("identity"))
    _settle_types(db, "SELECT alias, node AS concept FROM aliases")
    db.execute(f"""
        CREATE TABLE described AS
        SELECT id, node, kind, coalesce(label, '{NO_GROUP}') AS label
        FROM numbered LEFT JOIN (FROM typed JOIN kinds USING (kind)) ON concept = node;

        CREATE VIEW traits AS
        SELECT id, node, coalesce(types, []) AS types, described.label
        FROM described LEFT JOIN kinds USING (kind)""")
    _settle_doubtful_groups(db)
    db.execute(named_sql("labels"))
    for spent in ("used", "candidates", "sorts", "cui_offers", "links", "typed"):
        db.execute(f"DROP TABLE {spent}")
    return number_from(db, "SELECT count(*) FROM numbered")


def node_batches(db: DuckDBPyConnection) -> Iterator[pa.Table]:
    """Yield the importer's rows in node order. Needs `settle_concepts`, and the table `degrees`."""
    views = ("node_names", "node_xrefs")
    for view in views:  # so that the sources are read once, not for each batch
        db.execute(f"CREATE TABLE all_{view} AS FROM {view}")
        db.execute(f"CREATE OR REPLACE VIEW {view} AS FROM all_{view}")
    for first in range(0, number_from(db, "SELECT count(*) FROM numbered"), NODES_PER_BATCH):
        last = first + NODES_PER_BATCH - 1
        db.execute(f"CREATE OR REPLACE MACRO in_batch(node) AS node BETWEEN {first} AND {last}")
        yield db.sql(named_sql("nodes")).to_arrow_table().combine_chunks()
    for view in views:
        db.execute(f"DROP VIEW {view}; DROP TABLE all_{view}")


def _register_type_lists(db: DuckDBPyConnection) -> None:
    """Split each distinct list of types once, and number the types."""
    texts = db.execute("SELECT types FROM concepts UNION SELECT type FROM arguments").fetchall()
    codes: dict[str, int] = {}
    rows = [
        (text, type_, codes.setdefault(type_, len(codes) + 1))
        for (text,) in texts
        if text
        for type_ in parse_types(text)
    ]
    db.register("type_lists", _table(rows, text=pa.string(), type=pa.string(), code=pa.int32()))


def _settle_types(db: DuckDBPyConnection, members: str) -> None:
    """Create `typed`, each concept's kind, and `kinds`, each kind's types and group.

    `members` is a query of each alias and its concept.
    """
    db.execute(f"CREATE OR REPLACE VIEW members AS {members}")
    db.execute(named_sql("types"))
    ballots = db.execute("SELECT kind, leading_types, declared_types FROM ballots").fetchall()
    labels = [(kind, group_of(leading, declared)) for kind, leading, declared in ballots]
    db.register("labels", _table(labels, kind=pa.uint64(), label=pa.string()))
    db.execute("CREATE OR REPLACE TABLE kinds AS FROM ballots JOIN labels USING (kind)")


def _settle_doubtful_groups(db: DuckDBPyConnection) -> None:
    query = f"SELECT kind, types FROM kinds WHERE origin = {Origin.TABLE}"
    choices = {kind: groups_among(tuple(types)) for kind, types in db.execute(query).fetchall()}
    options = [(kind, group) for kind, groups in choices.items() if groups[1:] for group in groups]
    if options:
        db.register("doubtful_kinds", _table(options, kind=pa.uint64(), label=pa.string()))
        db.execute(named_sql("regroup"))


def _table(rows: list[tuple], **types: pa.DataType) -> pa.Table:
    columns = [pa.array([row[n] for row in rows], kind) for n, kind in enumerate(types.values())]
    return pa.table(columns, names=list(types))
