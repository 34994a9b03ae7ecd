"""HGNC's complete set and NCBI's gene_info. A gene's name is its symbol."""

import re
from collections.abc import Collection
from dataclasses import replace

from ...workspace.input_file import InputFile
from ...workspace.tables import GENE_PREFIX
from ...workspace.user_table import Header, find_header, find_pair_header
from ..batches import Layout, release_batches, table_batches
from ..format import Format, Rules
from ..part_writer import PartWriter
from .entries import add_entries, entry_tables


def _prefixed(prefix: str, cell: str, pattern: str) -> str:
    """SQL for the ids in a cell, each being the first group of `pattern`."""
    return f"['{prefix}' || code FOR code IN regexp_extract_all({cell}, '{pattern}', 1)]"


# The second heading is that of HGNC's custom downloads.
_HGNC_HEADINGS = {
    "hgnc": ("hgnc id",),
    "symbol": ("symbol", "approved symbol"),
    "title": ("name", "approved name"),
    "status": ("status",),
    "other_symbols": ("alias symbol", "alias symbols"),
    "old_symbols": ("prev symbol", "previous symbols"),
    "other_titles": ("alias name",),
    "old_titles": ("prev name",),
    "entrez": ("entrez id", "ncbi gene id", "ncbi gene id supplied by ncbi"),
    "ensembl": ("ensembl gene id", "ensembl id supplied by ensembl"),
    "uniprot": ("uniprot ids", "uni prot id supplied by uni prot"),
    "omim": ("omim id", "omim id supplied by omim"),
}
_HGNC_XREFS = [
    _prefixed(GENE_PREFIX, "entrez", r"^(\d+)"),
    _prefixed("Ensembl:", "ensembl", r"(ENSG\d+)"),
    _prefixed("UniProt:", "uniprot", r"(\w{6,})"),
    _prefixed("OMIM:", "omim", r"(\d{6})"),
]
_HGNC_RULES = Rules(
    leave_out={"withdrawn": "status ILIKE '%withdrawn%'"},
    reject={
        "the id is not HGNC:number": r"NOT regexp_full_match(hgnc, '(HGNC:)?\d+')",
        "no symbol": "symbol = ''",
        # A column of numbers with gaps comes back from a data frame as 7157.0.
        "the gene id is not a number": r"NOT regexp_full_match(entrez, '(\d+(\.0)?|NA)?')",
    },
    tables=entry_tables(
        id="'HGNC:' || replace(hgnc, 'HGNC:', '')",
        name="symbol",
        type="'gngm'",
        synonyms="""[title] || string_split(other_titles || '|' || old_titles, '|')
            || regexp_split_to_array(other_symbols || '|' || old_symbols, '[|]|, ')""",
        xrefs=" || ".join(_HGNC_XREFS),
    ),
)


def _hgnc_header(file: InputFile) -> Header | None:
    def suffices(found: Collection[str]) -> bool:
        return "hgnc" in found and "symbol" in found

    return find_header(file, _HGNC_HEADINGS, suffices)


def _is_hgnc(file: InputFile) -> bool:
    """A user's table of triples or concepts may have HGNC's columns too."""
    header = _hgnc_header(file)
    return bool(header and {"id", "cui"}.isdisjoint(header.cells) and not find_pair_header(file))


def _read_hgnc(file: InputFile, out: PartWriter) -> None:
    header = _hgnc_header(file)
    if header is None:
        raise file.error("no header with hgnc_id and symbol.")
    if "entrez" not in header.positions:
        out.notes.append(f"{file.path.name} has no entrez_id column, so it names no NCBI gene id.")
    add_entries(file, out, table_batches(file, header, _HGNC_HEADINGS), _HGNC_RULES)


_HUMAN = "9606"
# The file of all species has tens of millions of genes, most of which no paper names.
_SPECIES = {
    "10090": "mouse",
    "10116": "rat",
    "9544": "rhesus monkey",
    "9615": "dog",
    "9823": "pig",
    "9913": "cattle",
    "9986": "rabbit",
    "9031": "chicken",
    "8355": "Xenopus laevis",
    "7955": "zebrafish",
    "7227": "fruit fly",
    "6239": "C. elegans",
    "559292": "budding yeast",
    "3702": "Arabidopsis",
    "36329": "P. falciparum",
    "511145": "E. coli",
    "11676": "HIV-1",
    "2697049": "SARS-CoV-2",
}
_SPECIES_NAME = "CASE taxon {} ELSE 'taxon ' || taxon END".format(
    " ".join(f"WHEN '{taxon}' THEN '{name}'" for taxon, name in _SPECIES.items())
)
_GENE_INFO = "taxon gene symbol - synonyms links - - title - official official_title - others -"
_GENE_INFO_HEADER = r"(?i)#?(Format: )?tax_id\sGeneID\sSymbol\sLocusTag\s"
_GENE_INFO_RECORD = r"(\d+)\t\d+\t([^\t]*\t){12}\d{8}(\t|$)"
_GENE_INFO_XREFS = [
    _prefixed("HGNC:", "links", r"HGNC:(\d+)"),
    _prefixed("Ensembl:", "links", r"Ensembl:(\w+)"),
    _prefixed("OMIM:", "links", r"MIM:(\d+)"),
]
_GENE_INFO_TABLES = entry_tables(
    id=f"'{GENE_PREFIX}' || gene",
    # Names match in any letter case, so the mouse's Tnf would tie with the human TNF.
    name=f"if(taxon = '{_HUMAN}', symbol, symbol || ' (' || {_SPECIES_NAME} || ')')",
    type="'gngm'",
    synonyms="[symbol, official, title, official_title] "
    "|| string_split(synonyms || '|' || others, '|')",
    xrefs=" || ".join(_GENE_INFO_XREFS),
)


def _is_gene_info(file: InputFile) -> bool:
    return any(re.match(f"{_GENE_INFO_HEADER}|{_GENE_INFO_RECORD}", line) for line in file.head)


def _read_gene_info(file: InputFile, out: PartWriter) -> None:
    """Keep the usual species, and the one that the file starts with: each has a file of its own."""
    first = next(filter(None, (re.match(_GENE_INFO_RECORD, line) for line in file.head)), None)
    taxa = (_HUMAN, *_SPECIES, *([first[1]] if first else []))
    rules = Rules(
        leave_out={
            "of other species": f"taxon NOT IN {taxa} AND is_number(taxon)",
            "placeholders": "symbol = 'NEWENTRY'",
        },
        reject={
            "the taxon or gene id is not a number": "NOT (is_number(taxon) AND is_number(gene))",
            "no symbol": "symbol IN ('', '-')",
        },
        tables=_GENE_INFO_TABLES,
    )
    has_feature_type = first is None or bool(first[3])  # a last column, which old files lack
    layout = Layout(_GENE_INFO + " -" * has_feature_type, "\t", quoted=False)
    headers = (n for n, line in enumerate(file.head, 1) if re.match(_GENE_INFO_HEADER, line))
    header = next(headers, 0)
    batches = (
        replace(
            batch,
            rows=batch.rows.filter(batch.rows["line"].to_numpy() > header),
            misshapen=[row for row in batch.misshapen if row.line > header],
        )
        for batch in release_batches(file, layout)
    )
    add_entries(file, out, batches, rules)


FORMATS = [
    Format("hgnc", _is_hgnc, _read_hgnc, r"hgnc_complete_set.*\.(txt|tsv)", "hgnc"),
    Format("gene-info", _is_gene_info, _read_gene_info, r"(.*\.)?gene_info", "gene-info"),
]
