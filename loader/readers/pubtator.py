"""PubTator 3's relations: a PMID, a relation, and two arguments such as `Gene|7157`."""

from ...workspace.tables import GENE_PREFIX
from ..arguments import YES
from ..batches import Layout
from ..format import Format, Rules, has_record, release_reader

_LAYOUT = Layout("pmid relation one other", "\t", quoted=False)

# A relation that is not listed keeps its own name.
_PREDICATES = {
    "associate": "ASSOCIATED_WITH",
    "cause": "CAUSES",
    "compare": "COMPARED_WITH",
    "cotreat": "COADMINISTERED_WITH",
    "drug_interact": "INTERACTS_WITH",
    "interact": "INTERACTS_WITH",
    "prevent": "PREVENTS",
    "treat": "TREATS",
    # PubTator defines inhibit and stimulate as correlations, mostly of a disease with a gene.
    "inhibit": "CORRELATES_NEGATIVELY",
    "negative_correlate": "CORRELATES_NEGATIVELY",
    "stimulate": "CORRELATES_POSITIVELY",
    "positive_correlate": "CORRELATES_POSITIVELY",
}
_PREDICATE = "CASE lower(relation) {} ELSE relation END".format(
    " ".join(f"WHEN '{relation}' THEN '{predicate}'" for relation, predicate in _PREDICATES.items())
)
# The file's order is no direction: it has `cause Disease SNP`. The earlier type is the subject.
_AGENTS_FIRST = ["chemical", "variant", "gene", "disease"]


def _type(field: str) -> str:
    stated = f"lower(split_part({field}, '|', 1))"
    return f"if({stated} = 'snp' OR ends_with({stated}, 'mutation'), 'variant', {stated})"


def _given(field: str) -> str:
    """All after the first pipe, as a variant's id has pipes of its own."""
    return f"substr({field}, strpos({field}, '|') + 1)"


def _variant(field: str, by_number: str, by_gene: str) -> str:
    """Spell a variant by its dbSNP number, or else by its gene and change; null without either."""

    def member(key: str) -> str:
        return f"nullif(regexp_extract({field}, '[|;]{key}([^;]+)', 1), '')"

    number = member("(?:RS#:|tmVar:rs|rs)")
    change = f"replace(coalesce({member('HGVS:')}, {member('tmVar:')}), '|', '_')"
    return f"""coalesce(
        format('{by_number}', {number}),
        format('{by_gene}', {member("CorrespondingGene:")}, {change}))"""


def _id(field: str) -> str:
    """The id, or null if PubTator found none. Genes are in SemRep's notation, as in `902|903`."""
    given = _given(field)
    return rf"""CASE
        WHEN {given} IN ('', '-', 'None') THEN NULL
        WHEN {_type(field)} = 'variant' THEN {_variant(field, "dbSNP:rs{}", "Variant:{}:{}")}
        WHEN {_type(field)} = 'gene'
            THEN translate(replace({given}, '{GENE_PREFIX}', ''), ';,', '||')
        WHEN {_type(field)} = 'species' THEN 'NCBITaxon:' || {given}
        ELSE regexp_replace({given}, '^[CD]\d+$', 'MESH:\0') END"""


def _argument(field: str) -> str:
    name = _variant(field, "rs{}", "{1} of gene {0}")
    return f"""argument(
        {_id(field)}, type := {_type(field)}, piped := if({_type(field)} = 'gene', {YES}, ''),
        name := if({_type(field)} = 'variant', {name}, ''))"""


def _rank(field: str) -> str:
    return f"coalesce(list_position({_AGENTS_FIRST}, {_type(field)}), 0)"


def _either(condition: str) -> str:
    return " OR ".join(f"({condition.replace('FIELD', field)})" for field in ("one", "other"))


_TURNED = f"{_rank('one')} > {_rank('other')}"
_RULES = Rules(
    leave_out={
        "a concept has no id, or a variant no gene": _either(
            f"contains(FIELD, '|') AND {_id('FIELD')} IS NULL"
        )
    },
    reject={
        "the PMID is not a number": "NOT is_pmid(pmid)",
        "the relation is not one": "NOT regexp_full_match(relation, '[A-Za-z_]+')",
        "an argument is not Type|identifier": _either(
            r"NOT regexp_full_match(FIELD, '[A-Za-z]+\|[^\x00-\x1f]+')"
        ),
        "a gene's id is not a number": _either(
            rf"{_type('FIELD')} = 'gene' AND NOT regexp_full_match({_id('FIELD')}, '\d+(\|\d+)*')"
        ),
    },
    tables={
        "claims": f"""
            SELECT line AS claim, if(turned, two, one) AS subject, predicate,
                if(turned, one, two) AS object, pmid
            FROM (
                SELECT line, {_TURNED} AS turned, {_argument("rows.one")} AS one,
                    {_argument("other")} AS two, {_PREDICATE} AS predicate, pmid::INTEGER AS pmid
                FROM rows)"""
    },
)

FORMATS = [
    Format(
        "pubtator",
        has_record(r"\d+\t[A-Za-z_]+\t[A-Za-z]+\|[^\t]*\t[A-Za-z]+\|[^\t]*$"),
        release_reader(_LAYOUT, _RULES),
        standard_name="relation2pubtator3",
        source="pubtator",
    )
]
