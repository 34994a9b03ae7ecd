"""Find the claims that curators' verdicts take out of the graph."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection
from pyarrow import parquet

from ..workspace.atomic import replacing
from ..workspace.manifest import Part
from ..workspace.predicates import SYMMETRIC
from ..workspace.rejections import REJECTION_TABLES
from ..workspace.tables import NameRank
from .arguments import PIPED_ID, take_apart
from .statements import named_sql, number_from

UNMATCHED_FILE = "unmatched-verdicts.txt"
UNMATCHED_IN_NOTES = 20
MAX_CHOICES = 30  # a name of more concepts is ambiguous, whatever their claims


def strike_claims(db: DuckDBPyConnection, parts: Sequence[Part], folder: Path) -> list[str]:
    """Create `struck`, the claims that leave, by node. A null PMID means the rows with none.

    Writes the REJECTION_TABLES into the build's `folder`, and returns notes for the user.
    """
    db.execute("CREATE TABLE struck (subject INT, predicate TEXT, object INT, pmid INT)")
    # Beside the builds, since a build that changes nothing is not kept.
    listing = folder.with_name(UNMATCHED_FILE)
    listing.unlink(missing_ok=True)
    if not any("verdicts" in part.tables for part in parts):
        return []
    db.register("verdict_tables", _verdict_tables(parts))
    db.execute(named_sql("verdict_rulings"), {"symmetric": sorted(SYMMETRIC)})
    db.register("verdict_members", _members(db))
    db.execute(named_sql("verdict_meanings"), {"synonym": int(NameRank.SYNONYM)})
    db.execute(named_sql("verdict_claims").replace("$most_choices", str(MAX_CHOICES)))
    for table in REJECTION_TABLES:
        # Through Arrow, whose bytes depend on the rows alone.
        if rows := db.sql(f"FROM {table} ORDER BY ALL").to_arrow_table().combine_chunks():
            parquet.write_table(rows, folder / f"{table}.parquet")
    return [_totals_note(db), *_conflict_notes(db), *_unmatched_notes(db, listing)]


def _verdict_tables(parts: Sequence[Part]) -> pa.Table:
    """Each table of verdicts, with its turn among the loads and the day of its own."""
    loads = sorted(
        (datetime.fromisoformat(part.judged_at), number)
        for number, part in enumerate(parts)
        if "verdicts" in part.tables
    )
    rows, day = [], 0
    for turn, (time, number) in enumerate(loads):
        day = max(day, int(f"{time:%Y%m%d}"))  # a change of time zone turns no day back
        rows.append({"part": number, "file": parts[number].file, "turn": turn, "day": day})
    return pa.Table.from_pylist(rows)


def _members(db: DuckDBPyConnection) -> pa.Table:
    """What each text in a verdict names: itself, or the concepts of SemRep's notation."""
    query = """
        SELECT text, alias IS NULL AND regexp_full_match(text, $1)
        FROM (SELECT subject AS text FROM rulings UNION SELECT object FROM rulings)
        LEFT JOIN aliases ON alias = text"""
    return pa.Table.from_pylist(
        [
            {"text": text, "member": member}
            for text, piped in db.execute(query, [PIPED_ID.pattern]).fetchall()
            for member, _ in (take_apart(text, "")[0] if piped else [(text, "")])
        ]
    )


def _totals_note(db: DuckDBPyConnection) -> str:
    verdicts = number_from(db, "SELECT count(*) FROM rulings")
    claims = number_from(db, "SELECT count(*) FROM struck")
    edges = number_from(
        db,
        "SELECT count(*) FROM (SELECT 1 FROM decided_claims "
        "GROUP BY subject, predicate, object HAVING bool_and(rejected))",
    )
    return f"Verdicts: {verdicts:,}. Claims that they reject: {claims:,}; whole edges: {edges:,}."


def _conflict_notes(db: DuckDBPyConnection) -> list[str]:
    """`evidence` lists sentences, and a verdict covers the whole paper."""
    found = db.execute("""
        SELECT file, list(line ORDER BY line) FROM verdicts JOIN verdict_tables USING (part)
        WHERE turn = (SELECT max(turn) FROM verdict_tables)
        GROUP BY file, subject, predicate, object, pmid, date
        HAVING count(DISTINCT rejected) = 2 ORDER BY ALL""").fetchall()
    if not found:
        return []
    shown = [f"  {file}, lines {', '.join(map(str, lines))}" for file, lines in found]
    told = f"Claims that are both accepted and rejected: {len(found):,}. A verdict covers all of a "
    return [f"{told}paper's sentences, and the last line wins.", *shown[:UNMATCHED_IN_NOTES]]


def _unmatched_notes(db: DuckDBPyConnection, listing: Path) -> list[str]:
    lines = list(_unmatched_lines(db))
    if not lines:
        return []
    notes = [f"Verdicts that match no claim, and are kept for later loads: {len(lines):,}."]
    notes += [f"  {line}" for line in lines[-UNMATCHED_IN_NOTES:]]
    with replacing(listing) as draft:
        draft.write_text("\n".join(lines) + "\n", encoding="utf-8")
    if len(lines) > UNMATCHED_IN_NOTES:
        notes.append(f"Those are the latest {UNMATCHED_IN_NOTES}. All are listed in {listing}")
    return notes


def _unmatched_lines(db: DuckDBPyConnection) -> Iterator[str]:
    rows = db.execute(named_sql("verdict_unmatched")).fetchall()
    for file, line, subject, predicate, object_, pmid, verdict, reason in rows:
        claim = f'"{subject}" {predicate} "{object_}"' + f" in PMID {pmid}" * bool(pmid)
        yield f"{file}, line {line}: {verdict} {claim}: {reason}."
