"""The UMLS Metathesaurus: MRCONSO, MRSTY and MRCUI. Each line ends in a pipe."""

from collections.abc import Iterator
from dataclasses import replace

from ...workspace.input_file import InputFile
from ...workspace.tables import NameRank, Origin, literal
from ..batches import Batch, Layout, release_batches
from ..format import Format, Reader, Rules, has_record, release_reader
from ..part_writer import PartWriter

_CUI = {"the CUI is not one": "NOT is_cui(cui)"}
_CUI_FIELD = r"C[A-Z]?\d+\|"
_FIELD = r"[^|]*\|"

_MRCONSO = Layout("cui lat ts - stt - ispref - - - - sab tty code str - suppress - -", "|", False)
_PREFERRED = "(ts = 'P' AND stt = 'PF' AND ispref = 'Y')"
_MAIN_HEADING = "(sab = 'MSH' AND tty IN ('MH', 'NM'))"
_OMIM_TITLE = "(sab = 'OMIM' AND tty = 'PT' AND is_number(code))"
_HEADING = "tty IN ('MH', 'NM', 'PT', 'PN', 'IN', 'MTH_ACR')"  # a vocabulary's own preferred term
_NAMES = f"""
    SELECT cui AS id, str AS name, count(*) AS rows,
        CASE WHEN lat <> 'ENG' THEN {NameRank.FOREIGN} WHEN {_PREFERRED} THEN {NameRank.UMLS}
            WHEN {{heading}} THEN {NameRank.HEADING} ELSE {NameRank.SYNONYM} END AS rank
    FROM rows GROUP BY ALL""".format
_MRCONSO_RULES = Rules(
    leave_out={
        "not English": f"lat <> 'ENG' AND NOT {_PREFERRED} AND is_cui(cui)",
        "suppressed": f"suppress IN ('O', 'E', 'Y') AND NOT {_PREFERRED} AND NOT {_MAIN_HEADING}",
    },
    reject={**_CUI, "no name": "str = ''"},
    tables={
        "concepts": f"SELECT DISTINCT cui AS id, {Origin.UMLS} AS origin FROM rows",
        "names": _NAMES(heading="false"),
        "xrefs": f"""
            SELECT DISTINCT cui AS id,
                if(sab = 'HGNC', code, replace(sab, 'MSH', 'MESH') || ':' || code) AS xref
            FROM rows
            WHERE {_MAIN_HEADING} OR {_OMIM_TITLE} OR (sab = 'HGNC' AND code LIKE 'HGNC:%')""",
    },
)

_MRSTY = Layout("cui tui - - - - -", "|", False)
_MRSTY_RULES = Rules(
    reject={**_CUI, "the type is not a TUI": r"NOT regexp_full_match(tui, 'T\d{3}')"},
    tables={"concepts": f"SELECT cui AS id, tui AS types, {Origin.UMLS} AS origin FROM rows"},
)

_MRCUI = Layout("cui - rel - - successor - -", "|", False)
_FATES = ("SY", "DEL", "RB", "RN", "RO", "SUBX")
_MRCUI_RULES = Rules(
    leave_out={"current CUIs outside this subset": "rel = 'SUBX' AND is_cui(cui)"},
    reject={
        **_CUI,
        f"the relation is none of {', '.join(_FATES)}": f"rel NOT IN {_FATES}",
        "the successor is not a CUI": "rel <> 'DEL' AND NOT is_cui(successor)",
    },
    tables={
        "retired": """
            SELECT cui AS id, if(rel = 'DEL', NULL, successor) AS successor, rel = 'SY' AS merged
            FROM rows"""
    },
)


def _read_mrconso(file: InputFile, out: PartWriter) -> None:
    if not out.vocabularies:
        out.add(release_batches(file, _MRCONSO), _MRCONSO_RULES)
        return
    held: set[str] = set()

    def batches() -> Iterator[Batch]:
        for batch in release_batches(file, _MRCONSO):
            held.update(str(sab).upper() for sab in batch.rows["sab"].unique().to_pylist() if sab)
            yield batch

    chosen = ", ".join(map(literal, out.vocabularies))
    others = {"of other vocabularies": f"upper(sab) NOT IN ({chosen}) AND is_cui(cui)"}
    rules = replace(
        _MRCONSO_RULES,
        leave_out={**others, **_MRCONSO_RULES.leave_out},
        # The preferred atom may be among the rows that are left out.
        tables={**_MRCONSO_RULES.tables, "names": _NAMES(heading=_HEADING)},
    )
    out.add(batches(), rules)
    absent = [name for name in out.vocabularies if name not in held]
    if absent and held:
        cause = f"no row is from {', '.join(absent)}. --sab takes {', '.join(sorted(held))}."
        if len(absent) == len(out.vocabularies):
            raise file.error(cause)
        out.notes.append(f"{file.path.name}: {cause}")


def _format(table: str, record: str, read: Reader, *, has_vocabularies: bool = False) -> Format:
    return Format(
        table.lower(),
        has_record(_CUI_FIELD + record),
        read,
        standard_name=rf"(?i){table}\.RRF",
        source="umls",
        curated=True,
        has_vocabularies=has_vocabularies,
    )


FORMATS = [
    _format(
        "MRCONSO", rf"[A-Z]{{3}}\|[PSps]\|({_FIELD}){{15}}$", _read_mrconso, has_vocabularies=True
    ),
    _format("MRSTY", rf"T\d{{3}}\|({_FIELD}){{4}}$", release_reader(_MRSTY, _MRSTY_RULES)),
    _format(
        "MRCUI",
        rf"{_FIELD}({'|'.join(_FATES)})\|({_FIELD}){{4}}$",
        release_reader(_MRCUI, _MRCUI_RULES),
    ),
]
