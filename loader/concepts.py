"""Decide which ids are one concept, and what types and group each concept has."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from ..workspace.semantic_types import NO_GROUP, group_of, groups_among, parse_types
from ..workspace.tables import Origin
from .statements import named_sql, number_from


def settle_concepts(db: DuckDBPyConnection) -> int:
    """Create `aliases` and `traits`, and count the concepts."""
    texts = db.execute("SELECT types FROM concepts UNION SELECT type FROM arguments").fetchall()
    pairs = [(text, type_) for (text,) in texts if text for type_ in parse_types(text)]
    db.register("type_lists", _text_table(pairs, text=pa.string(), type=pa.string()))
    db.execute(f"""
        CREATE TABLE aliases AS
        SELECT id AS alias, id, 0 AS node FROM (
            SELECT id FROM arguments UNION SELECT id FROM concepts WHERE origin < {Origin.MENTION}
        )""")
    _describe(db)
    db.execute(named_sql("identity"))
    _describe(db)
    _settle_doubtful_groups(db)
    return number_from(db, "SELECT count(*) FROM traits")


def _describe(db: DuckDBPyConnection) -> None:
    """Create `traits`: the types and group of each concept in `aliases`."""
    db.execute(named_sql("types"))
    kinds = db.execute("SELECT DISTINCT leading_types, declared_types FROM typed").fetchall()
    texts = pa.list_(pa.string())
    labelled = [(leading, declared, group_of(leading, declared)) for leading, declared in kinds]
    db.register(
        "labels",
        _text_table(labelled, leading_types=texts, declared_types=texts, label=pa.string()),
    )
    db.execute(f"""
        CREATE OR REPLACE TABLE traits AS
        SELECT id, node, coalesce(types, []) AS types, coalesce(label, '{NO_GROUP}') AS label,
            coalesce(is_gene, false) AS is_gene
        FROM (SELECT DISTINCT id, node FROM aliases)
        LEFT JOIN (FROM typed JOIN labels USING (leading_types, declared_types)) USING (id)""")


def _settle_doubtful_groups(db: DuckDBPyConnection) -> None:
    query = f"SELECT id, types FROM typed WHERE origin = {Origin.TABLE} AND len(types) > 1"
    choices = {id_: groups_among(tuple(types)) for id_, types in db.execute(query).fetchall()}
    options = [(id_, group) for id_, groups in choices.items() if groups[1:] for group in groups]
    if options:
        db.register("options", _text_table(options, id=pa.string(), label=pa.string()))
        db.execute(named_sql("regroup"))


def _text_table(rows: list[tuple], **types: pa.DataType) -> pa.Table:
    columns = [pa.array([row[n] for row in rows], kind) for n, kind in enumerate(types.values())]
    return pa.table(columns, names=list(types))
