"""A user's own tables of triples and of concepts."""

from collections.abc import Collection

from ...workspace.input_file import InputFile
from ...workspace.tables import NameRank, Origin
from ...workspace.user_table import PAIR_HEADINGS, Header, find_header, names_a_pair
from ..arguments import YES
from ..batches import table_batches
from ..format import Format, Rules
from ..part_writer import PartWriter

MAX_NAME_CHARACTERS = 2_000

_TRIPLE_HEADINGS = {
    **PAIR_HEADINGS,
    "predicate": ("predicate", "relation", "relationship", "relation type", "edge type", "rel"),
    "subject_type": ("subject type", "subject semtype", "head type", "source type"),
    "object_type": ("object type", "object semtype", "tail type", "target type"),
    "pmid": ("pmid", "pubmed id", "pub med id", "pubmed", "pmids"),
    "year": ("year", "pyear", "publication year", "pub year"),
    "sentence": ("sentence", "text"),
    "count": ("count", "num instances", "frequency", "freq"),
}
_CONCEPT_HEADINGS = {
    "id": ("id", "cui", "concept id", "identifier"),
    "name": ("name", "preferred name", "concept name", "label"),
    "types": (
        *("types", "type", "semtypes", "semtype", "semantic types", "semantic type"),
        *("kind", "category"),
    ),
    "synonyms": ("synonyms", "synonym", "aliases"),
}

# `known` is null for the words that programs write in an empty cell. `whole` takes 12.0 as 12.
_MACROS = rf"""
CREATE MACRO known(cell) AS
    if(lower(cell) IN ('', 'na', 'n/a', 'nan', 'null', 'none', '\n', '-'), NULL, cell);
CREATE MACRO whole(cell) AS regexp_replace(known(cell), '(?i)^pmid:? *|\.0+$', '', 'g');
CREATE MACRO either(id, name) AS nfc_normalize(if(id = '', name, id));
CREATE MACRO is_unfit(text) AS
    length(text) > {MAX_NAME_CHARACTERS} OR regexp_matches(text, '[\x00-\x08\x0a-\x1f]');
"""
_UNFIT = f"an id or name has a control character or over {MAX_NAME_CHARACTERS:,} letters"


def _argument(side: str, header: Header) -> str:
    # Under SemMedDB's headings a bare number is a gene; elsewhere only CUI|gene is its notation.
    pattern = "" if header.heading(side) == f"{side} cui" else r"^C\d{7}\|"
    return f"""argument(
        either({side}, {side}_name), name := nfc_normalize({side}_name),
        type := coalesce(known({side}_type), ''),
        piped := if(is_piped_id({side}) AND regexp_matches({side}, '{pattern}'), {YES}, '')
    ) AS {side}"""


def _triple_rules(header: Header) -> Rules:
    texts = [f"{side}{field}" for side in ("subject", "object") for field in ("", "_name", "_type")]
    return Rules(
        reject={
            "no subject": "either(subject, subject_name) = ''",
            "no predicate": "predicate = ''",
            "no object": "either(object, object_name) = ''",
            _UNFIT: " OR ".join(f"is_unfit({column})" for column in [*texts, "predicate"]),
            "the pmid is not one whole number": "NOT is_pmid(whole(pmid))",
            "the year is not four digits": "NOT is_year(whole(year))",
            "the count is not a whole number above 0": 'NOT is_pmid(whole("count"))',
        },
        tables={
            "claims": f"""
                SELECT line AS claim, {_argument("subject", header)}, predicate,
                    {_argument("object", header)}, whole(pmid)::INTEGER AS pmid,
                    if(whole(rows.pmid) IS NULL, whole(year), NULL)::SMALLINT AS year,
                    coalesce(whole("count")::INTEGER, 1) AS "count",
                    if(known(sentence) IS NULL, NULL, line) AS sentence
                FROM rows""",
            "sentences": """
                SELECT line AS sentence, whole(pmid)::INTEGER AS pmid, rows.sentence AS text
                FROM rows WHERE known(rows.sentence) IS NOT NULL""",
            "papers": """
                SELECT DISTINCT whole(pmid)::INTEGER AS pmid, whole(year)::SMALLINT AS year
                FROM rows WHERE whole(rows.pmid) IS NOT NULL AND whole(rows.year) IS NOT NULL""",
        },
    )


_CONCEPT_RULES = Rules(
    reject={
        "no id or name": "either(id, name) = ''",
        _UNFIT: "is_unfit(id) OR is_unfit(name) OR is_unfit(types)",
    },
    tables={
        "concepts": f"""
            SELECT either(id, name) AS id, known(types) AS types, {Origin.TABLE} AS origin
            FROM rows""",
        # The members of a piped name, such as `TNF gene|TNF`, are synonyms too.
        "names": f"""
            FROM (
                SELECT either(id, name) AS id, nfc_normalize(name) AS name,
                    {NameRank.TABLE} AS rank, 1 AS rows
                FROM rows
                UNION ALL
                SELECT either(id, name),
                    nfc_normalize(trim(unnest(
                        split(name, '|') || regexp_split_to_array(synonyms, '[|;\\n]')
                    ))),
                    {NameRank.SYNONYM}, 1
                FROM rows
            ) WHERE name <> ''""",
    },
)


def _triples_header(file: InputFile) -> Header | None:
    return find_header(
        file, _TRIPLE_HEADINGS, lambda found: "predicate" in found and names_a_pair(found)
    )


def _concepts_header(file: InputFile) -> Header | None:
    def suffices(found: Collection[str]) -> bool:
        return len(found) >= 2 and ("id" in found or "name" in found)

    return find_header(file, _CONCEPT_HEADINGS, suffices)


def _read_triples(file: InputFile, out: PartWriter) -> None:
    header = _triples_header(file)
    if header is None:
        raise file.error("no header with subject, predicate and object.")
    out.db.execute(_MACROS)
    out.add(table_batches(file, header, _TRIPLE_HEADINGS), _triple_rules(header))


def _read_concepts(file: InputFile, out: PartWriter) -> None:
    header = _concepts_header(file)
    if header is None:
        raise file.error("no header with id, name and types.")
    out.db.execute(_MACROS)
    out.add(table_batches(file, header, _CONCEPT_HEADINGS), _CONCEPT_RULES)


FORMATS = [
    Format("triples", lambda file: _triples_header(file) is not None, _read_triples),
    Format("concepts", lambda file: _concepts_header(file) is not None, _read_concepts),
]
