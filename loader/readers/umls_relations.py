"""UMLS's MRREL: each fact once, in its active wording."""

from collections import defaultdict

import pyarrow as pa

from ...workspace.input_file import InputFile
from ...workspace.predicates import SYMMETRIC
from ..batches import Layout, release_batches
from ..format import Format, Rules, has_record
from ..part_writer import PartWriter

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


_RECORD = r"C[A-Z]?\d+\|([^|]*\|){3}C[A-Z]?\d+\|([^|]*\|){11}$"
FORMATS = [
    Format("mrrel", has_record(_RECORD), _read_mrrel, r"(?i)MRREL\.RRF", "umls", curated=True)
]
