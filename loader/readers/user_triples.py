"""A user's own table of triples."""

from ...workspace.input_file import InputFile
from ...workspace.predicates import NEGATION
from ...workspace.user_table import LOOSE_VERDICT_HEADINGS, SIDE_COLUMNS, Header, find_pair_header
from ..arguments import YES
from ..batches import table_batches
from ..format import Format, Rules
from ..part_writer import PartWriter
from .user_cells import UNFIT, in_semrep_notation, spoilt_by_spreadsheet, start_reading

_HEADINGS = {
    "predicate": ("predicate", "relation", "relationship", "relation type", "edge type", "rel"),
    "negated": ("negated", "is negated", "negation"),
    "pmid": ("pmid", "pubmed id", "pub med id", "pubmed"),
    "pmids": ("pmids", "pubmed ids"),
    "year": ("year", "pyear", "publication year", "pub year", "first year"),
    "sentence": ("sentence", "text"),
    "count": ("count", "num instances", "frequency", "freq", "support"),
}
_PAPERS = "[coalesce(paper, '') FOR paper IN listed_papers(pmids)]"


def _argument(side: str, header: Header) -> str:
    return f"""argument(
        either({side}, {side}_name), name := nfc_normalize(given({side}_name)),
        type := coalesce(known({side}_type), ''),
        generic := if(whole({side}_novelty) = '0', {YES}, ''),
        piped := if({in_semrep_notation(side, header)}, {YES}, '')
    ) AS {side}"""


def _rules(header: Header) -> Rules:
    # A row with a list of papers is a claim for each. Its year and count belong to none of them.
    listed = "pmids" in header.positions and "pmid" not in header.positions
    papers = _PAPERS if listed else "[coalesce(whole(pmid), '')]"
    rows = f"""(
        SELECT * EXCLUDE (pmid, year, "count"), len({papers}) = 1 AS single,
            nullif(unnest({papers}), '')::INTEGER AS paper,
            whole(year)::SMALLINT AS stated_year, whole("count")::INTEGER AS stated_count
        FROM rows)"""
    return Rules(
        reject={
            "no subject": "either(subject, subject_name) = ''",
            "no predicate": "known(predicate) IS NULL",
            "no object": "either(object, object_name) = ''",
            UNFIT: " OR ".join(f"is_unfit({column})" for column in [*SIDE_COLUMNS, "predicate"]),
            **spoilt_by_spreadsheet(
                "subject", "subject_name", "predicate", "object", "object_name"
            ),
            "the pmid is not one whole number": "list_bool_or("
            f"[paper <> '' AND NOT is_pmid(paper) FOR paper IN {papers}])",
            "the year is not four digits": "NOT is_year(whole(year))",
            "the count is not a whole number above 0": 'NOT is_pmid(whole("count"))',
            "negated is not true or false": "truth(negated) IS NULL",
        },
        tables={
            "claims": f"""
                SELECT line AS claim, {_argument("subject", header)}, {_argument("object", header)},
                    if(truth(negated) AND NOT starts_with(upper(predicate), '{NEGATION}'),
                        '{NEGATION}', '') || predicate AS predicate,
                    paper AS pmid, if(paper IS NULL OR NOT single, stated_year, NULL) AS year,
                    if(single, coalesce(stated_count, 1), 1) AS "count",
                    if(known(sentence) IS NULL, NULL, line) AS sentence
                FROM {rows} WHERE single OR paper IS NOT NULL""",
            "sentences": f"""
                SELECT line AS sentence, paper AS pmid, told.sentence AS text
                FROM {rows} AS told WHERE known(told.sentence) IS NOT NULL""",
            "papers": f"""
                SELECT DISTINCT paper AS pmid, stated_year AS year
                FROM {rows} WHERE single AND paper IS NOT NULL AND stated_year IS NOT NULL""",
        },
    )


def _header(file: InputFile) -> Header | None:
    return find_pair_header(file, _HEADINGS, required=["predicate"])


def _read(file: InputFile, out: PartWriter) -> None:
    header = _header(file)
    if header is None:
        raise file.error("no header with subject, predicate and object.")
    start_reading(file, header, out)
    for heading in sorted(set(header.cells) & set(LOOSE_VERDICT_HEADINGS)):
        out.notes.append(
            f'Each row of {file.path.name} was added as a claim. If "{heading}" holds verdicts, '
            "unload it, and load it with --kind verdicts."
        )
    out.add(table_batches(file, header, [*SIDE_COLUMNS, *_HEADINGS]), _rules(header))


FORMATS = [Format("triples", lambda file: _header(file) is not None, _read)]
