"""Hetionet's tables of nodes and edges. Ids stay as they are, and a node's kind is its type."""

from ...workspace.input_file import InputFile
from ...workspace.tables import GENE_PREFIX, NameRank, Origin
from ...workspace.user_table import Header, find_header
from ..batches import table_batches
from ..format import Format, Rules
from ..part_writer import PartWriter

_METAEDGES = {
    "ASSOCIATES": "DaG",
    "BINDS": "CbG",
    "CAUSES": "CcSE",
    "COVARIES": "GcG",
    "DOWNREGULATES": "AdG CdG DdG",
    "EXPRESSES": "AeG",
    "INCLUDES": "PCiC",
    "INTERACTS": "GiG",
    "LOCALIZES": "DlA",
    "PALLIATES": "CpD",
    "PARTICIPATES": "GpBP GpCC GpMF GpPW",
    "PRESENTS": "DpS",
    "REGULATES": "Gr>G",
    "RESEMBLES": "CrC DrD",
    "TREATS": "CtD",
    "UPREGULATES": "AuG CuG DuG",
}
_VERB = "CASE metaedge {} END".format(
    " ".join(
        f"WHEN '{metaedge}' THEN '{verb}'"
        for verb, metaedges in _METAEDGES.items()
        for metaedge in metaedges.split()
    )
)
_NOT_AN_ID = r"NOT regexp_full_match({}, '[\w ]+::\S+')".format

_NODE_RULES = Rules(
    reject={"the id is not Kind::identifier": _NOT_AN_ID("id")},
    tables={
        "concepts": f"SELECT id, kind AS types, {Origin.TABLE} AS origin FROM rows",
        "names": f"SELECT id, name, {NameRank.TABLE} AS rank, 1 AS rows FROM rows WHERE name <> ''",
        "xrefs": f"""
            SELECT id, CASE kind WHEN 'Gene' THEN '{GENE_PREFIX}' WHEN 'Compound' THEN 'DrugBank:'
                WHEN 'Symptom' THEN 'MESH:' ELSE '' END || split_part(id, '::', 2) AS xref
            FROM rows""",
    },
)
_EDGE_RULES = Rules(
    reject={
        "an id is not Kind::identifier": f"{_NOT_AN_ID('source')} OR {_NOT_AN_ID('target')}",
        "the metaedge is not one of Hetionet's": f"{_VERB} IS NULL",
    },
    tables={
        "claims": f"""
            SELECT line AS claim, argument(source, type := split_part(source, '::', 1)) AS subject,
                {_VERB} AS predicate,
                argument(target, type := split_part(target, '::', 1)) AS object
            FROM rows"""
    },
)


def _format(kind: str, columns: tuple[str, ...], rules: Rules) -> Format:
    def header(file: InputFile) -> Header | None:
        headings = {column: (column,) for column in columns}
        return find_header(file, headings, lambda found: len(found) == len(columns))

    def read(file: InputFile, out: PartWriter) -> None:
        found = header(file)
        if found is None:
            raise file.error(f"no header with {', '.join(columns)}.")
        out.add(table_batches(file, found, columns), rules)

    def recognises(file: InputFile) -> bool:
        return b"::" in file.head_bytes and header(file) is not None

    return Format(kind, recognises, read, source="hetionet", curated=True)


FORMATS = [
    _format("hetionet-nodes", ("id", "name", "kind"), _NODE_RULES),
    _format("hetionet-edges", ("source", "metaedge", "target"), _EDGE_RULES),
]
