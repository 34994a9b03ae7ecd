"""Any table of PMIDs and years, such as NIH's iCite. It dates the claims of every source."""

import re

from ...workspace.input_file import InputFile
from ...workspace.user_table import Header, find_header, find_pair_header
from ..batches import table_batches
from ..big_table import big_table_batches
from ..format import Format, Rules
from ..part_writer import PartWriter
from .user_cells import define_macros, start_reading
from .user_concepts import concept_header
from .user_triples import _HEADINGS as TRIPLE_HEADINGS

BIG_BYTES = 1 << 20

_DATES = ("publication date", "pub date", "pubdate")
_HEADINGS = {
    "pmid": TRIPLE_HEADINGS["pmid"],
    "year": ("publication year", "pub year", "pubyear", "pyear", "year", *_DATES),
}
_BARE_ROW = re.compile(r'"?\d{1,9}"?([\t,;|]) ?"?(1[5-9]|20)\d\d"?\s*')


def _rules(header: Header) -> Rules:
    pmid, year = "whole(trim(pmid))", "whole(trim(year))"
    if header.heading("year") in _DATES:
        year = rf"regexp_extract({year}, '\b\d{{4}}\b')"
    return Rules(
        leave_out={
            "no PMID": f"{pmid} IS NULL",
            "no year": f"coalesce(whole(trim(year)), '0') = '0' AND is_pmid({pmid})",
        },
        reject={
            "the pmid is not one whole number": f"NOT is_pmid({pmid})",
            "the year is not four digits": f"NOT is_year({year})",
        },
        tables={"papers": f"SELECT {pmid}::INTEGER AS pmid, {year}::SMALLINT AS year FROM rows"},
    )


def _header(file: InputFile) -> Header | None:
    return find_header(file, _HEADINGS, lambda found: len(found) == 2) or _implied_header(file)


def _implied_header(file: InputFile) -> Header | None:
    """Two columns need no header, if each of the first rows is a number and a year."""
    rows = [_BARE_ROW.fullmatch(line) for line in file.head if line.strip()]
    if rows and rows[0] and all(rows):
        return Header(0, rows[0][1], ("pmid", "year"), {"pmid": 0, "year": 1})
    return None


def _is_icite(file: InputFile) -> bool:
    header = _header(file)
    return header is not None and {"relative citation ratio", "cited by"} <= set(header.cells)


def _is_paper_table(file: InputFile) -> bool:
    """Tables of claims and of concepts may cite papers too."""
    header = _header(file)
    if (
        header is None
        or find_pair_header(file)
        or set(header.cells) & set(TRIPLE_HEADINGS["predicate"])
    ):
        return False
    concepts = concept_header(file)
    if concepts is None:
        return True
    # Papers have ids, types and names too, so two such columns do not settle it.
    columns = concepts.positions
    if {"id", "name", "types"} <= columns.keys() or concepts.heading("id") == "cui":
        return False
    return "name" not in columns or header.positions["pmid"] < columns["name"]


def _read(file: InputFile, out: PartWriter) -> None:
    header = _header(file)
    if header is None:
        raise file.error("no header with pmid and year.")
    is_icite = _is_icite(file)
    if is_icite:
        define_macros(out)
    else:
        start_reading(file, header, out)
    is_big = not file.sheet and (is_icite or file.size >= BIG_BYTES)
    batches = big_table_batches(file, header) if is_big else table_batches(file, header, ())
    out.add(batches, _rules(header))


FORMATS = [
    Format("icite", _is_icite, _read, r"icite_metadata\.csv", source="icite"),
    Format("paper-years", _is_paper_table, _read),
]
