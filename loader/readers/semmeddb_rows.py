"""What the rows of each SemMedDB table add to a workspace, whatever kind of file they came in."""

import re

import numpy as np
import pyarrow as pa

from ...workspace.tables import GENE_PREFIX, Origin
from ..arguments import CUI, PIPED_ID
from ..part_writer import PartWriter, is_pmid, is_year
from ..record_kernels import EMPTY
from ..records import Records
from ..terms import UNSOUND, Terms

ARGUMENT_FIELDS = ("cui", "name", "semtype", "novelty")
SPAN_FIELDS = {"start_index": "start", "end_index": "end", "score": "score"}
SIDES = ("subject", "object")
_BAD_PMID = "the PMID is not a number"


class SemMedDBRows:
    def __init__(self, out: PartWriter) -> None:
        self._out = out
        self._arguments = Terms(self._argument)
        self._predicates = Terms(self._predicate)
        self._absent = Terms(lambda text: text in ("NA", "NULL"))

    def predications(self, records: Records) -> None:
        subject, object_ = (
            self._arguments.read(records, *(f"{side}_{field}" for field in ARGUMENT_FIELDS))
            for side in SIDES
        )
        predicate, pmid = self._predicates.read(records, "predicate"), records.numbers("pmid")
        reject = {
            "an id is not a CUI or gene number": np.minimum(subject, object_) == UNSOUND,
            "the predicate is not one": predicate == UNSOUND,
            _BAD_PMID: ~is_pmid(pmid),
        }
        kept = self._out.sift(records, reject)
        self._out.write_claims(
            *(subject[kept], predicate[kept], object_[kept]),
            claim=_optional(records.numbers("predication_id")[kept]),
            pmid=pmid[kept],
            sentence=_optional(records.numbers("sentence_id")[kept]),
        )

    def spans(self, records: Records) -> None:
        claim = records.numbers("predication_id")
        columns = {
            f"{side}_{name}": _optional(
                records.numbers(f"{side}_{field}"), 1 << (15 if name == "score" else 31)
            )
            for side in SIDES
            for field, name in SPAN_FIELDS.items()
        }
        kept = self._out.sift(records, {"the predication id is not a number": claim < 0})
        self._write("spans", kept, claim=claim, **columns)

    def sentences(self, records: Records) -> None:
        sentence, pmid = records.numbers("sentence_id"), records.numbers("pmid")
        start = _optional(records.numbers("sent_start_index"), 1 << 31)
        text = records.texts("sentence")
        reject = {"the sentence id is not a number": sentence < 0, _BAD_PMID: ~is_pmid(pmid)}
        kept = self._out.sift(records, reject)
        self._write("sentences", kept, sentence=sentence, pmid=pmid, start=start, text=text)

    def citations(self, records: Records) -> None:
        pmid, year = records.numbers("pmid"), records.numbers("pyear")
        undated = (year == EMPTY) | (year == 0) | (self._absent.read(records, "pyear") == 1)
        reject = {_BAD_PMID: ~is_pmid(pmid), "the year is not one": ~is_year(year)}
        kept = self._out.sift(records, reject, {"no year": is_pmid(pmid) & undated})
        self._write("papers", kept, pmid=pmid, year=year)

    def generic_concepts(self, records: Records) -> None:
        given = records.texts("cui").to_pylist()
        faulty = np.array([not (CUI.fullmatch(cui) or cui.isdigit()) for cui in given], bool)
        cuis = pa.array([GENE_PREFIX * cui.isdigit() + cui for cui in given], pa.string())
        kept = self._out.sift(records, {"the CUI is not one": faulty})
        generic, origin = np.ones(len(cuis), bool), np.full(len(cuis), Origin.MENTION)
        self._write("concepts", kept, id=cuis, generic=generic, origin=origin)

    def _argument(self, cui: str, name: str, semtype: str, novelty: str) -> int:
        if not PIPED_ID.fullmatch(cui):
            return UNSOUND
        return self._out.arguments.key(cui, name, semtype, novelty == "0", piped=True)

    def _predicate(self, text: str) -> int:
        is_one = text != "PREP" and re.fullmatch(r"[A-Za-z]\w+", text, re.ASCII)
        return self._out.predicate(text) if is_one else UNSOUND

    def _write(self, table: str, kept: np.ndarray | slice, **columns: object) -> None:
        rows = pa.table(columns)
        self._out.write(table, rows if isinstance(kept, slice) else rows.filter(kept))


def _optional(numbers: np.ndarray, limit: int = 10**18) -> pa.Array:
    """Null where the field held no number, or one too large for its column."""
    absent = (numbers < 0) | (numbers >= limit)
    return pa.array(numbers, mask=absent if absent.any() else None)
