"""UMLS's MRREL: each fact once, in its active wording."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...workspace.input_file import InputFile
from ...workspace.predicates import SYMMETRIC
from ..arguments import CUI
from ..batches import Layout, release_records
from ..format import Format, has_record
from ..part_writer import PartWriter
from ..terms import UNSOUND, Terms

_MRREL = Layout("cui1 - - rel cui2 - - rela - - sab - - - suppress - -", "|", False)
# A row is kept as one number: its subject, its object, and its kind (a relation in a vocabulary).
_CONCEPT_BITS, _KIND_BITS = 23, 17
_ROWS_AT_A_TIME = 1 << 20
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
    kinds: dict[tuple[str, str], int] = {}
    blocks = list(_stated_rows(file, out, kinds))
    sums = _pair_sums(blocks, [name for name, _ in kinds])
    mirrors = set(_mirror_relations(sums))
    symmetric = {name for name, ahead, back in sums if ahead == back or name in SYMMETRIC}

    is_kept = np.array([name not in mirrors for name, _ in kinds], bool)
    is_turned = np.array([name in _INVERSES for name, _ in kinds], bool)
    is_symmetric = np.array([name in symmetric for name, _ in kinds], bool)
    wordings = [(_INVERSES.get(name, name), sab) for name, sab in kinds]
    active = np.array([kinds.setdefault(wording, len(kinds)) for wording in wordings], np.int64)
    ranks = out.arguments.ranks()
    for number, block in enumerate(blocks):
        subject, object_, kind = _unpack(block[is_kept[_unpack(block)[2]]])
        turn = is_turned[kind] | (is_symmetric[kind] & (ranks[subject] > ranks[object_]))
        ends = np.where(turn, object_, subject), np.where(turn, subject, object_)
        blocks[number] = _pack(*ends, active[kind])
    facts = np.concatenate([np.zeros(0, np.int64), *blocks])
    blocks.clear()
    facts.sort()
    facts = facts[np.append(True, facts[1:] != facts[:-1])[: len(facts)]]

    predicates = np.array([out.predicate(name) for name, _ in kinds], np.int32)
    for start in range(0, len(facts), _ROWS_AT_A_TIME):
        subject, object_, kind = _unpack(facts[start : start + _ROWS_AT_A_TIME])
        out.write_claims(subject, predicates[kind], object_, claim=start + np.arange(len(kind)))


def _stated_rows(
    file: InputFile, out: PartWriter, kinds: dict[tuple[str, str], int]
) -> Iterator[np.ndarray]:
    """Yield the sound rows, packed, and number their relations and vocabularies in `kinds`."""
    words = {"": 0}
    concepts = Terms(lambda cui: out.arguments.key(cui) if CUI.fullmatch(cui) else UNSOUND)
    terms = Terms(lambda word: words.setdefault(word.upper(), len(words)))

    def among(codes: np.ndarray, *choices: str) -> np.ndarray:
        return np.array([word in choices for word in words])[codes]

    for records in release_records(file, _MRREL):
        subject, object_ = concepts.read(records, "cui2"), concepts.read(records, "cui1")
        rel, rela, sab, suppress = (
            terms.read(records, c) for c in ("rel", "rela", "sab", "suppress")
        )
        relation = np.where(rela, rela, rel)
        leave_out = {
            "siblings and MeSH qualifiers": among(rel, "SIB", "AQ", "QB"),
            "between names of one concept": (subject == object_) & (subject != UNSOUND),
            "suppressed": among(suppress, "O", "E", "Y"),
        }
        if out.vocabularies:
            leave_out["of other vocabularies"] = ~among(sab, *out.vocabularies)
        reject = {
            "the CUI is not one": np.minimum(subject, object_) == UNSOUND,
            "no relation": relation == 0,
        }
        kept = out.sift(records, reject, leave_out)
        spelled = list(words)
        pairs = relation[kept].astype(np.int64) << 32 | sab[kept]
        distinct = np.unique(pairs)
        numbers = [
            kinds.setdefault((spelled[pair >> 32], spelled[pair & 0xFFFFFFFF]), len(kinds))
            for pair in distinct.tolist()
        ]
        if 2 * len(kinds) >> _KIND_BITS or len(out.arguments) >> _CONCEPT_BITS:
            raise file.error(
                f"more than {1 << _CONCEPT_BITS:,} concepts, or {1 << _KIND_BITS - 1:,} pairs of "
                "a relation and a vocabulary. Choose vocabularies with --sab."
            )
        kind = np.array(numbers, np.int64)[np.searchsorted(distinct, pairs)]
        yield _pack(subject[kept], object_[kept], kind)


def _pack(subject: np.ndarray, object_: np.ndarray, kind: np.ndarray) -> np.ndarray:
    return (subject.astype(np.int64) << _CONCEPT_BITS | object_) << _KIND_BITS | kind


def _unpack(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    pairs = rows >> _KIND_BITS
    return pairs >> _CONCEPT_BITS, pairs & (1 << _CONCEPT_BITS) - 1, rows & (1 << _KIND_BITS) - 1


def _pair_sums(blocks: list[np.ndarray], names: list[str]) -> list[tuple[str, int, int]]:
    """Each relation, with the sum of its pairs' hashes, and that of its pairs reversed."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    relation_of = np.array([numbers[name] for name in names], np.int64)
    sums = np.zeros((2, len(numbers)), np.int64)
    for block in blocks:
        subject, object_, kind = _unpack(block)
        for total, pairs in zip(
            sums, (subject << 32 | object_, object_ << 32 | subject), strict=True
        ):
            for _ in range(3):
                pairs = (pairs ^ pairs >> 29) * 0x2545F4914F6CDD1D
            np.add.at(total, relation_of[kind], pairs)
    return list(zip(numbers, *sums.tolist(), strict=True))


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
    Format(
        "mrrel",
        has_record(_RECORD),
        _read_mrrel,
        r"(?i)MRREL\.RRF",
        "umls",
        curated=True,
        has_vocabularies=True,
        disk_share=0.2,
    )
]
