"""The UMLS Metathesaurus: MRCONSO, MRSTY and MRREL. Each line ends in a pipe."""

from collections import defaultdict

import pyarrow as pa

from ...workspace.input_file import InputFile
from ...workspace.predicates import SYMMETRIC
from ...workspace.tables import NameRank, Origin
from ..batches import Layout, release_batches
from ..format import Format, Reader, Rules, has_record, release_reader
from ..part_writer import PartWriter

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

_MRREL = Layout("cui1 - - rel cui2 - - rela - - sab - - - suppress - -", "|", False)
_MRREL_RULES = Rules(
    leave_out={
        "siblings and MeSH qualifiers": "rel IN ('SIB', 'AQ', 'QB')",
        "between names of one concept": "cui1 = cui2",
        "suppressed": "suppress IN ('O', 'E', 'Y')",
    },
    reject={
        "the CUI is not one": "NOT (is_cui(cui1) AND is_cui(cui2))",
        "no relation": "rel = '' AND rela = ''",
    },
    tables={},
)
# The relations that are turned round, even if the file lacks their mirror rows.
_INVERSES = {
    "PAR": "CHD",
    "RB": "RN",
    "INVERSE_ISA": "ISA",
    "HAS_PART": "PART_OF",
    "MAY_BE_TREATED_BY": "MAY_TREAT",
    "MAY_BE_PREVENTED_BY": "MAY_PREVENT",
    "MAY_BE_DIAGNOSED_BY": "MAY_DIAGNOSE",
    "DISEASE_HAS_ACCEPTED_TREATMENT_WITH_REGIMEN": "REGIMEN_HAS_ACCEPTED_USE_FOR_DISEASE",
    "INDUCED_BY": "INDUCES",
    "HAS_CAUSATIVE_AGENT": "CAUSATIVE_AGENT_OF",
    "DUE_TO": "CAUSE_OF",
}


def _read_mrrel(file: InputFile, out: PartWriter) -> None:
    """Read each row as "CUI2 RELA CUI1", and keep each fact once for each vocabulary."""
    db = out.db
    db.execute("CREATE TABLE stated (line BIGINT, subject TEXT, name TEXT, object TEXT, sab TEXT)")
    for batch in release_batches(file, _MRREL):
        out.select(batch, _MRREL_RULES)
        db.execute(
            "INSERT INTO stated SELECT line, cui2, upper(if(rela = '', rel, rela)), cui1, sab "
            "FROM rows"
        )
    sums = db.execute("""
        SELECT name, sum(hash(subject || '>' || object)), sum(hash(object || '>' || subject))
        FROM stated GROUP BY name""").fetchall()
    mirrors = _mirror_relations(sums)
    symmetric = [name for name, ahead, back in sums if ahead == back or name in SYMMETRIC]
    facts = db.sql(
        """
        WITH turned AS (
            SELECT *, $inverses[name] AS inverse,
                inverse IS NOT NULL OR (name IN $symmetric AND subject > object) AS turn
            FROM stated WHERE name NOT IN $mirrors
        )
        SELECT min(line) AS claim, argument(if(turn, object, subject)) AS subject,
            coalesce(inverse, name) AS predicate, argument(if(turn, subject, object)) AS object, sab
        FROM turned GROUP BY ALL""",
        params={
            "inverses": {"key": list(_INVERSES), "value": list(_INVERSES.values())},
            "symmetric": ["", *symmetric],
            "mirrors": ["", *mirrors],
        },
    )
    for rows in facts.to_arrow_reader(1_000_000):
        out.write("claims", pa.Table.from_batches([rows]))


def _mirror_relations(sums: list[tuple[str, int, int]]) -> list[str]:
    """Name the relations whose rows only repeat another's, the other way round.

    Two relations are inverses if one's pairs, reversed, are exactly the other's. That shows in
    the sums of their pairs' hashes, with no need for MRDOC. The active wording is kept.
    """
    fixed = {*_INVERSES, *_INVERSES.values()}
    by_pairs: dict[tuple[int, int], list[str]] = defaultdict(list)
    for name, ahead, back in sums:
        if name not in fixed and ahead != back:
            by_pairs[ahead, back].append(name)

    def passivity(name: str) -> tuple[bool, bool, str]:
        words = name.split("_")
        return "INVERSE" in words or "BY" in words, "HAS" in words, name

    mirrors = []
    for (ahead, back), names in by_pairs.items():
        opposite = by_pairs.get((back, ahead))
        if opposite and min(map(passivity, opposite)) < min(map(passivity, names)):
            mirrors += names
    return mirrors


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
    _format("MRREL", rf"{_CUI_FIELD}({_FIELD}){{3}}{_CUI_FIELD}({_FIELD}){{11}}$", _read_mrrel),
]
