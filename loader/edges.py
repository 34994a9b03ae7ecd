"""Group each shard's claims into edges, under the importer's headings."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from ..graph.snapshot_columns import keep_edges
from ..workspace.errors import InputError
from ..workspace.folder import COLUMNS_FOLDER
from ..workspace.predicates import NEGATION
from ..workspace.progress import progress
from .import_files import write_import_file
from .shards import CLAIM, UNDATED, Dealer, Shard
from .threads import in_parallel

# A paper is packed as its edge, its year and its PMID, so that one sort orders all the lists.
_PMID_BITS, _YEAR_BITS, _EDGE_BITS = 30, 10, 23
_FIRST_YEAR = UNDATED + 1 - (1 << _YEAR_BITS)


@dataclass(frozen=True)
class Edges:
    files: list[Path]
    degrees: np.ndarray
    concept_papers: np.ndarray  # how many papers name each concept
    papers: int


def write_edges(db: DuckDBPyConnection, dealer: Dealer, folder: Path) -> Edges:
    grouper = _Grouper(db, dealer, folder)
    files, concept_papers = [], []
    degrees = np.zeros(grouper.concepts, np.int64)
    with progress("Merging claims into edges", len(dealer.shards)) as advance:
        for file, ends, papers in in_parallel(grouper.group, dealer.shards):
            files += [file] if len(ends) else []
            np.add.at(degrees, ends, 1)
            concept_papers.append(papers)
            advance(1)
    papers = int(np.count_nonzero(grouper.is_cited[1:]))
    return Edges(files, degrees, np.concatenate(concept_papers), papers)


class _Grouper:
    def __init__(self, db: DuckDBPyConnection, dealer: Dealer, folder: Path) -> None:
        self.concepts = dealer.shards[-1].nodes.stop
        # Arrays by PMID. Memory that stays zero is never claimed.
        size = dealer.highest_pmid + 1
        self.is_cited = np.zeros(size, bool)
        self._ages = np.zeros(size, np.int16)  # years before UNDATED
        for batch in db.sql(f"SELECT pmid, year FROM papers WHERE pmid < {size}").to_arrow_reader():
            pmids, years = (column.to_numpy() for column in batch.columns)
            np.maximum.at(self._ages, pmids, UNDATED - years)
        self._names = sorted(dealer.predicates)
        ranks = {name: rank for rank, name in enumerate(self._names)}
        self._ranks = np.array([ranks[name] for name in dealer.predicates], np.int64)
        self._negated = np.array([name.startswith(NEGATION) for name in self._names], bool)
        affirmed = [ranks.get(name.removeprefix(NEGATION), -1) for name in self._names]
        self._affirmed = np.where(self._negated, np.array(affirmed, np.int64), -1)
        self._origins = dealer.origins
        self._folder = folder

    def group(self, shard: Shard) -> tuple[Path, np.ndarray, np.ndarray]:
        """Return the file of edges, the nodes at their ends, and each own node's papers."""
        claims = np.fromfile(shard.claims, CLAIM)
        shard.claims.unlink()
        file, ends = self._folder / f"edges-{shard.nodes.start}.parquet", np.zeros(0, np.int64)
        if len(claims):
            edges = self._edges(claims)
            write_import_file([edges], file)
            keep_edges(edges, self._folder.with_name(COLUMNS_FOLDER), shard.nodes.start)
            ends = np.append(edges[":START_ID"], edges[":END_ID"])
        return file, ends, self._concept_papers(shard, claims)

    def _edges(self, claims: np.ndarray) -> pa.Table:
        kinds, concepts = len(self._names), self.concepts
        keys = claims["subject"].astype(np.int64) * kinds + self._ranks.take(claims["predicate"])
        keys = keys * concepts + claims["object"]
        order = np.argsort(keys)
        claims, keys = claims.take(order), keys.take(order)
        is_first = _is_first(keys)
        starts, edge = np.flatnonzero(is_first), np.cumsum(is_first) - 1
        keys = keys.take(starts)
        if len(keys) >> _EDGE_BITS:
            raise InputError(f"A concept is the subject of over {1 << _EDGE_BITS:,} edges.")
        stated, objects = np.divmod(keys, concepts)
        subjects, predicates = np.divmod(stated, kinds)

        pmid, counts = np.ascontiguousarray(claims["pmid"]), claims["count"].astype(np.int64)
        year = UNDATED - self._ages.take(pmid)
        pmids, years = _paper_lists(edge, year, pmid, len(keys))
        support = np.diff(pmids.offsets) + np.add.reduceat(counts * (pmid == 0), starts)
        first_year = np.minimum.reduceat(np.where(year < UNDATED, year, claims["year"]), starts)
        source, curated = self._provenance(claims["origin"], starts)

        denials = np.flatnonzero(self._affirmed[predicates] >= 0)
        denied = keys[denials] + (self._affirmed - np.arange(kinds))[predicates[denials]] * concepts
        places = np.minimum(np.searchsorted(keys, denied), len(keys) - 1)
        against, stands = np.zeros(len(keys), np.int64), keys[places] == denied
        against[places[stands]] = support[denials[stands]]
        return pa.table(
            {
                ":START_ID": subjects,
                ":END_ID": objects,
                ":TYPE": _dictionary(predicates, self._names),
                "support": support,
                "against": against,
                "mentions": np.add.reduceat(counts, starts),
                "pmids": pmids,
                "years": years,
                "first_year": pa.array(first_year.astype(np.int32), mask=first_year == UNDATED),
                "negated": self._negated.take(predicates),
                "curated": curated,
                "source": source,
            }
        )

    def _provenance(self, origin: np.ndarray, starts: np.ndarray) -> tuple[pa.Array, np.ndarray]:
        """Each edge's sources, and whether any is curated. A set of origins is words of bits."""
        sets, held = [[]], np.zeros(len(starts), np.int64)
        for first in range(0, len(self._origins), 16):
            bits = np.zeros(len(self._origins), np.int64)
            own = self._origins[first : first + 16]
            bits[first : first + 16] = 1 << np.arange(len(own))
            held = held << 16 | np.bitwise_or.reduceat(bits.take(origin), starts)
            codes = np.unique(held)
            sets = [
                sets[code >> 16] + [pair for bit, pair in enumerate(own) if code >> bit & 1]
                for code in codes.tolist()
            ]
            held = np.searchsorted(codes, held)
        texts = [",".join(sorted({source for source, _ in pairs})) for pairs in sets]
        curated = np.array([any(curated for _, curated in pairs) for pairs in sets])
        names, numbers = np.unique(np.array(texts, object), return_inverse=True)
        return _dictionary(numbers.take(held), names.tolist()), curated.take(held)

    def _concept_papers(self, shard: Shard, claims: np.ndarray) -> np.ndarray:
        self.is_cited[claims["pmid"]] = True
        as_subject = claims["subject"].astype(np.int64) << 32 | claims["pmid"]
        pairs = np.append(as_subject, np.fromfile(shard.object_papers, np.int64))
        shard.object_papers.unlink()
        pairs.sort()
        pairs = pairs[_is_first(pairs)]
        nodes = np.arange(shard.nodes.start, shard.nodes.stop) << 32
        return np.searchsorted(pairs, nodes + (1 << 32)) - np.searchsorted(pairs, nodes + 1)


def _paper_lists(
    edge: np.ndarray, year: np.ndarray, pmid: np.ndarray, edges: int
) -> tuple[pa.ListArray, pa.ListArray]:
    """Each edge's distinct PMIDs in order of year, and the years of those that have one."""
    papers = (edge << _YEAR_BITS | year - _FIRST_YEAR) << _PMID_BITS | pmid
    papers.sort()
    papers = papers[_is_first(papers) & (papers & (1 << _PMID_BITS) - 1 > 0)]
    edge = papers >> _YEAR_BITS + _PMID_BITS
    year = (papers >> _PMID_BITS & (1 << _YEAR_BITS) - 1).astype(np.int16) + _FIRST_YEAR
    pmid = (papers & (1 << _PMID_BITS) - 1).astype(np.uint32)
    dated = year < UNDATED
    return _lists(edge, pmid, edges), _lists(edge[dated], year[dated], edges)


def _lists(edge: np.ndarray, values: np.ndarray, edges: int) -> pa.ListArray:
    offsets = np.append(0, np.cumsum(np.bincount(edge, minlength=edges))).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, values)


def _dictionary(numbers: np.ndarray, texts: list[str]) -> pa.Array:
    return pa.DictionaryArray.from_arrays(numbers.astype(np.int32), texts)


def _is_first(ordered: np.ndarray) -> np.ndarray:
    return np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]
