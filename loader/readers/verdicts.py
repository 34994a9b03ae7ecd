"""A curator's table of verdicts."""

import pyarrow as pa

from ...workspace.input_file import InputFile
from ...workspace.predicates import NEGATION, canonical
from ...workspace.user_table import (
    LOOSE_VERDICT_HEADINGS,
    SIDE_COLUMNS,
    VERDICT_HEADINGS,
    Header,
    find_pair_header,
)
from ..batches import table_batches
from ..format import Format, Rules
from ..part_writer import PartWriter
from .user_cells import UNFIT, start_reading
from .user_triples import _HEADINGS as TRIPLE_HEADINGS

KIND = "verdicts"
NO_PAPER = 0  # as a PMID: the edge's claims that name no paper. Null is the whole edge.

_HEADINGS = {
    **{column: TRIPLE_HEADINGS[column] for column in ("predicate", "negated")},
    "pmid": TRIPLE_HEADINGS["pmid"] + TRIPLE_HEADINGS["pmids"],
    "verdict": VERDICT_HEADINGS,
    "date": ("verdict date", "judged on", "reviewed on", "curated on", "date"),
}
_EVIDENCE_HEADINGS = {"subject name", "object name", "year", "sentence", "source"}

# `plain` drops the apostrophe that sempath's own CSV puts before what looks like a formula.
_MACROS = r"""
CREATE MACRO word(cell) AS lower(rtrim(whole(cell), '.!'));
CREATE MACRO rejects(cell) AS CASE
    WHEN word(cell) IN ('reject', 'rejected', 'wrong', 'incorrect', 'invalid', 'false', 'f', 'no',
        'n', '0') THEN true
    WHEN word(cell) IN ('accept', 'accepted', 'correct', 'right', 'valid', 'ok', 'true', 't', 'yes',
        'y', '1') THEN false END;
CREATE MACRO plain(cell) AS regexp_replace(cell, '^''(\s*[=+\-@])', '\1');
CREATE MACRO day_of(cell) AS try_strptime(
    regexp_replace(whole(cell), '[T ]\d\d?:\d\d.*', ''),
    ['%Y-%m-%d', '%Y/%m/%d', '%Y%m%d', '%d.%m.%Y',
        '%d %b %Y', '%d %B %Y', '%d-%b-%Y', '%b %d, %Y', '%B %d, %Y']
);
"""
_RULES = Rules(
    leave_out={
        "not yet judged": "coalesce(word(verdict), '') IN ('', '?', 'unsure', 'maybe', 'skip')"
    },
    reject={
        "no subject": "either(subject, subject_name) = ''",
        "no predicate": "known(predicate) IS NULL",
        "no object": "either(object, object_name) = ''",
        UNFIT: " OR ".join(f"is_unfit({column})" for column in [*SIDE_COLUMNS, "predicate"]),
        "the verdict is not a word such as accept or reject": "rejects(verdict) IS NULL",
        "the pmid is not a whole number": "list_bool_or("
        "[NOT is_pmid(paper) FOR paper IN listed_papers(pmid)])",
        "the date is not written as 2025-12-31": "known(date) IS NOT NULL "
        "AND coalesce(year(day_of(date)), 0) < 1900",
        "negated is not true or false": "truth(negated) IS NULL",
    },
    tables={},
)
_VERDICTS = f"""
SELECT line, plain(either(subject, subject_name)) AS subject,
    if(truth(negated) AND NOT starts_with(upper(predicate), '{NEGATION}'), '{NEGATION}', '')
        || plain(predicate) AS predicate,
    plain(either(object, object_name)) AS object, coalesce(paper::INTEGER, $blank) AS pmid,
    rejects(verdict) AS rejected, strftime(day_of(date), '%Y%m%d')::INTEGER AS date
FROM (SELECT *, len(listed_papers(pmid)) AS listed, unnest(listed_papers(pmid)) AS paper FROM rows)
WHERE listed = 1 OR paper IS NOT NULL
"""


def _header(file: InputFile, more_headings: tuple[str, ...] = ()) -> Header | None:
    headings = _HEADINGS | {"verdict": _HEADINGS["verdict"] + more_headings}
    return find_pair_header(file, headings, required=["predicate", "verdict"])


def _recognises(file: InputFile) -> bool:
    """The output of `evidence` is loaded to be judged, whatever the new column is called."""
    loose = _header(file, LOOSE_VERDICT_HEADINGS)
    return bool(loose and (_header(file) or _EVIDENCE_HEADINGS.issubset(loose.cells)))


def _read(file: InputFile, out: PartWriter) -> None:
    header = _header(file, LOOSE_VERDICT_HEADINGS)
    if header is None:
        raise file.error("no header with subject, predicate, object and verdict.")
    start_reading(file, header, out)
    out.db.execute(_MACROS)
    # A row of `evidence` is one claim, also where it names no paper.
    is_evidence = "pmid" in header.cells and len(_EVIDENCE_HEADINGS & set(header.cells)) >= 3
    blank = NO_PAPER if is_evidence else None
    for batch in table_batches(file, header, [*SIDE_COLUMNS, *_HEADINGS]):
        out.select(batch, _RULES)
        rows = out.db.sql(_VERDICTS, params={"blank": blank}).to_arrow_table()
        predicates = pa.array(map(canonical, rows["predicate"].to_pylist()), pa.string())
        out.write("verdicts", rows.drop_columns("predicate").append_column("predicate", predicates))


FORMATS = [Format(KIND, _recognises, _read)]
