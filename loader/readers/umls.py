"""The UMLS Metathesaurus: MRCONSO and MRSTY. Each line ends in a pipe."""

from ...workspace.tables import NameRank, Origin
from ..batches import Layout
from ..format import Format, Reader, Rules, has_record, release_reader

_CUI = {"the CUI is not one": "NOT is_cui(cui)"}
_CUI_FIELD = r"C[A-Z]?\d+\|"
_FIELD = r"[^|]*\|"

_MRCONSO = Layout("cui lat ts - stt - ispref - - - - sab tty code str - suppress - -", "|", False)
_PREFERRED = "(ts = 'P' AND stt = 'PF' AND ispref = 'Y')"
_MAIN_HEADING = "(sab = 'MSH' AND tty IN ('MH', 'NM'))"
_MRCONSO_RULES = Rules(
    leave_out={
        "not English": f"lat <> 'ENG' AND NOT {_PREFERRED} AND is_cui(cui)",
        "suppressed": f"suppress IN ('O', 'E', 'Y') AND NOT {_PREFERRED} AND NOT {_MAIN_HEADING}",
    },
    reject={**_CUI, "no name": "str = ''"},
    tables={
        "concepts": f"SELECT DISTINCT cui AS id, {Origin.UMLS} AS origin FROM rows",
        "names": f"""
            SELECT cui AS id, str AS name, count(*) AS rows,
                CASE WHEN lat <> 'ENG' THEN {NameRank.FOREIGN}
                    WHEN {_PREFERRED} THEN {NameRank.UMLS} ELSE {NameRank.SYNONYM} END AS rank
            FROM rows GROUP BY ALL""",
        "xrefs": f"""
            SELECT DISTINCT cui AS id, if(sab = 'MSH', 'MESH:' || code, code) AS xref
            FROM rows WHERE {_MAIN_HEADING} OR (sab = 'HGNC' AND code LIKE 'HGNC:%')""",
    },
)

_MRSTY = Layout("cui tui - - - - -", "|", False)
_MRSTY_RULES = Rules(
    reject={**_CUI, "the type is not a TUI": r"NOT regexp_full_match(tui, 'T\d{3}')"},
    tables={"concepts": f"SELECT cui AS id, tui AS types, {Origin.UMLS} AS origin FROM rows"},
)


def _format(table: str, record: str, read: Reader) -> Format:
    name = rf"(?i){table}\.RRF"
    return Format(table.lower(), has_record(record), read, name, "umls", curated=True)


FORMATS = [
    _format(
        "MRCONSO",
        rf"{_CUI_FIELD}[A-Z]{{3}}\|[PSps]\|({_FIELD}){{15}}$",
        release_reader(_MRCONSO, _MRCONSO_RULES),
    ),
    _format(
        "MRSTY", rf"{_CUI_FIELD}T\d{{3}}\|({_FIELD}){{4}}$", release_reader(_MRSTY, _MRSTY_RULES)
    ),
]
