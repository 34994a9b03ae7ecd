"""PubTator 3's relations: a PMID, a relation, and two arguments such as `Gene|7157`."""

import re
from functools import partial

import numpy as np

from ...workspace.input_file import InputFile
from ...workspace.tables import GENE_PREFIX
from ..batches import Layout, release_records
from ..format import Format, has_record
from ..part_writer import PartWriter, is_pmid
from ..terms import UNSOUND, Terms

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
# The file's order is no direction: it has `cause Disease SNP`. The lower rank is the subject.
_RANKS = {"chemical": 1, "variant": 2, "gene": 3, "disease": 4}
_RANK_BITS = 3
_NO_ID, _BAD_GENE = UNSOUND - 1, UNSOUND - 2


def _read(file: InputFile, out: PartWriter) -> None:
    arguments, predicates = Terms(partial(_argument, out)), Terms(partial(_predicate, out))
    for records in release_records(file, _LAYOUT):
        ends = np.array([arguments.read(records, "one"), arguments.read(records, "other")])
        predicate, pmid = predicates.read(records, "relation"), records.numbers("pmid")
        reject = {
            "the PMID is not a number": ~is_pmid(pmid),
            "the relation is not one": predicate == UNSOUND,
            "an argument is not Type|identifier": (ends == UNSOUND).any(0),
            "a gene's id is not a number": (ends == _BAD_GENE).any(0),
        }
        leave_out = {"a concept has no id, or a variant no gene": (ends == _NO_ID).any(0)}
        kept = out.sift(records, reject, leave_out)
        keys, ranks = np.divmod(ends[:, kept], 1 << _RANK_BITS)
        subject, object_ = np.where(ranks[0] > ranks[1], keys[::-1], keys)
        out.write_claims(
            subject, predicate[kept], object_, claim=records.lines[kept], pmid=pmid[kept]
        )


def _predicate(out: PartWriter, relation: str) -> int:
    if not re.fullmatch("[A-Za-z_]+", relation):
        return UNSOUND
    return out.predicate(_PREDICATES.get(relation.lower(), relation))


def _argument(out: PartWriter, text: str) -> int:
    """The argument's key and rank in one number, or why it has none."""
    if not (found := re.fullmatch(r"([A-Za-z]+)\|([^\x00-\x1f]*)", text)):
        return UNSOUND
    type_, id_, name = found[1].lower(), found[2], ""
    if id_ in ("", "-", "None"):
        return _NO_ID
    if type_ == "snp" or type_.endswith("mutation"):
        type_, (id_, name) = "variant", _variant(text)
        if not id_:
            return _NO_ID
    elif type_ == "gene":
        id_ = re.sub("[;,]", "|", id_.replace(GENE_PREFIX, ""))  # SemRep's notation
        if not re.fullmatch(r"\d+(\|\d+)*", id_, re.ASCII):
            return _BAD_GENE
    elif type_ == "species":
        id_ = f"NCBITaxon:{id_}"
    elif re.fullmatch(r"[CD]\d+", id_):
        id_ = f"MESH:{id_}"
    key = out.arguments.key(id_, name, type_, piped=type_ == "gene")
    return key << _RANK_BITS | _RANKS.get(type_, 0)


def _variant(text: str) -> tuple[str, str]:
    """An id and a name, by dbSNP number or else by gene and change. Empty without either."""

    def member(key: str) -> str:
        found = re.search(f"[|;]{key}([^;]+)", text)
        return found[1] if found else ""

    if number := member("(?:RS#:|tmVar:rs|rs)"):
        return f"dbSNP:rs{number}", f"rs{number}"
    gene = member("CorrespondingGene:")
    change = (member("HGVS:") or member("tmVar:")).replace("|", "_")
    return (f"Variant:{gene}:{change}", f"{change} of gene {gene}") if gene and change else ("", "")


FORMATS = [
    Format(
        "pubtator",
        has_record(r"\d+\t[A-Za-z_]+\t[A-Za-z]+\|[^\t]*\t[A-Za-z]+\|[^\t]*$"),
        _read,
        standard_name="relation2pubtator3",
        source="pubtator",
        disk_share=1,
    )
]
