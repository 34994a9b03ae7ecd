"""Put every part's claims between numbered concepts, and deal them into shards on disk.

A shard holds the claims of a range of subjects, so memory does not grow with the whole.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from pyarrow import parquet

from ..workspace.manifest import Part
from ..workspace.progress import progress
from ..workspace.semantic_types import GROUPS
from .threads import in_parallel

CLAIMS_PER_SHARD = 1_000_000
UNDATED = 2500  # later than any paper
# A claim with no paper has PMID 0. `origin` numbers the pairs of a source and its `curated`.
CLAIM = np.dtype(
    [(name, np.int32) for name in ("subject", "object", "pmid", "count", "predicate")]
    + [("year", np.int16), ("origin", np.uint16)]
)


@dataclass(frozen=True)
class Shard:
    nodes: range
    claims: Path
    object_papers: Path  # (node << 32 | pmid) for each claim whose object is among `nodes`


@dataclass(frozen=True)
class _Ends:
    """The nodes of argument k are `nodes[starts[k] : starts[k + 1]]`."""

    nodes: np.ndarray
    starts: np.ndarray
    rows: np.ndarray  # for each of `nodes`
    sole: np.ndarray  # by argument: its one node, or -1


@dataclass(frozen=True)
class _Piece:
    file: Path
    row_groups: list[int]
    rows: int
    ends: _Ends
    origin: int


class Dealer:
    def __init__(
        self, db: DuckDBPyConnection, sources: Path, parts: Sequence[Part], folder: Path
    ) -> None:
        self.predicates: dict[str, int] = {}
        self.highest_pmid = 0
        self.origins = sorted({(p.source, p.curated) for p in parts if "claims" in p.tables})
        labels = db.sql(
            "SELECT list_position($1, label) - 1 FROM traits ORDER BY node", params=[GROUPS]
        )
        self._groups = labels.to_arrow_table().column(0).to_numpy().astype(np.int32)
        self._struck = set(
            db.sql("SELECT subject, predicate, object, coalesce(pmid, 0) FROM struck").fetchall()
        )
        self._struck_pairs = np.array([s << 32 | o for s, _, o, _ in self._struck], np.int64)
        self._is_struck_subject = np.zeros(len(self._groups), bool)
        self._is_struck_subject[self._struck_pairs >> 32] = True
        self._pieces: list[_Piece] = []
        weights = np.zeros(len(self._groups))
        for number, part in enumerate(parts):
            if "claims" in part.tables:
                ends, origin = _ends(db, number), self.origins.index((part.source, part.curated))
                pieces = list(_pieces(sources / part.folder / "claims.parquet", ends, origin))
                shares = np.bincount(ends.nodes, ends.rows, len(weights)) / ends.rows.sum()
                weights += shares * sum(piece.rows for piece in pieces)
                self._pieces += pieces
        self._shard_of = np.unique(
            (np.cumsum(weights) - weights) // CLAIMS_PER_SHARD, return_inverse=True
        )[1].astype(np.uint16)
        bounds = np.searchsorted(self._shard_of, np.arange(int(self._shard_of[-1]) + 2)).tolist()
        self.shards = [
            Shard(range(*bounds[n : n + 2]), folder / f"claims-{n}", folder / f"papers-{n}")
            for n in range(len(bounds) - 1)
        ]
        self._rows = np.zeros((0, len(GROUPS), len(GROUPS)), np.int64)
        self._lock = threading.Lock()

    def deal(self) -> None:
        for shard in self.shards:
            shard.claims.touch()
            shard.object_papers.touch()
        with progress("Sorting claims", sum(piece.rows for piece in self._pieces)) as advance:
            for rows in in_parallel(self._deal, self._pieces):
                advance(rows)

    def predicate_rows(self) -> pa.Table:
        """For each group, the rows of each predicate that name one of its concepts."""
        rows = self._rows.sum(1) + self._rows.sum(2) - self._rows.diagonal(axis1=1, axis2=2)
        names = list(self.predicates)
        found = sorted((GROUPS[g], names[p], int(rows[p, g])) for p, g in np.argwhere(rows))
        schema = pa.schema({"label": pa.string(), "predicate": pa.string(), "rows": pa.int64()})
        return pa.Table.from_pylist(
            [dict(zip(schema.names, r, strict=True)) for r in found], schema
        )

    def _deal(self, piece: _Piece) -> int:
        claims = _between_nodes(self._read(piece), piece.ends)
        if self._struck:
            claims = _chosen(claims, ~self._is_struck(claims))
        counted = _once_each(claims.pop("row"), piece.rows)
        self._count_rows(claims, counted)
        rows = np.empty(len(counted), CLAIM)
        for name, column in claims.items():
            rows[name] = column
        self._append(rows, claims["subject"], [shard.claims for shard in self.shards])
        papers = claims["object"].astype(np.int64) << 32 | claims["pmid"]
        self._append(papers, claims["object"], [shard.object_papers for shard in self.shards])
        return piece.rows

    def _read(self, piece: _Piece) -> dict[str, np.ndarray]:
        with piece.file.open("rb") as file:
            rows = parquet.ParquetFile(file, read_dictionary=["predicate"]).read_row_groups(
                piece.row_groups,
                ["subject", "predicate", "object", "pmid", "year", "count"],
                use_threads=False,
            )
        predicates = []
        for chunk in rows["predicate"].chunks:
            stated: Any = chunk
            with self._lock:
                known = self.predicates
                numbers = [known.setdefault(p, len(known)) for p in stated.dictionary.to_pylist()]
            predicates.append(np.array(numbers, np.int32).take(stated.indices.to_numpy()))
        return {
            **{name: rows[name].to_numpy() for name in ("subject", "object", "count")},
            "row": np.arange(len(rows), dtype=np.int32),
            "predicate": np.concatenate(predicates),
            "pmid": rows["pmid"].fill_null(0).to_numpy(),
            "year": rows["year"].fill_null(UNDATED).to_numpy(),
            "origin": np.full(len(rows), piece.origin, np.uint16),
        }

    def _is_struck(self, claims: dict[str, np.ndarray]) -> np.ndarray:
        rows = np.flatnonzero(self._is_struck_subject[claims["subject"]])
        pairs = claims["subject"][rows].astype(np.int64) << 32 | claims["object"][rows]
        rows = rows[np.isin(pairs, self._struck_pairs)]
        columns = (claims[c][rows].tolist() for c in ("subject", "predicate", "object", "pmid"))
        names, struck = list(self.predicates), np.zeros(len(claims["subject"]), bool)
        struck[rows] = [
            (s, names[p], o, pmid) in self._struck for s, p, o, pmid in zip(*columns, strict=True)
        ]
        return struck

    def _count_rows(self, claims: dict[str, np.ndarray], counted: np.ndarray) -> None:
        size = len(GROUPS)
        cells = claims["predicate"] * size + self._groups.take(claims["subject"])
        cells = cells * size + self._groups.take(claims["object"])
        sums = np.bincount(cells, claims["count"] * counted).astype(np.int64)
        with self._lock:
            self.highest_pmid = int(claims["pmid"].max(initial=self.highest_pmid))
            added = len(self.predicates) - len(self._rows)
            self._rows = np.pad(self._rows, ((0, added), (0, 0), (0, 0)))
            self._rows.reshape(-1)[: len(sums)] += sums

    def _append(self, rows: np.ndarray, nodes: np.ndarray, files: list[Path]) -> None:
        shards = self._shard_of.take(nodes)
        ordered = rows.take(np.argsort(shards, kind="stable"))
        ends = np.cumsum(np.bincount(shards, minlength=len(files)))
        with self._lock:
            for file, own in zip(files, np.split(ordered, ends[:-1]), strict=True):
                with file.open("ab") as handle:
                    handle.write(own.view(np.uint8).data)


def _ends(db: DuckDBPyConnection, part: int) -> _Ends:
    found = db.sql(f"""
        SELECT key, node, max(rows) FROM arguments JOIN aliases ON alias = arguments.id
        WHERE part = {part} GROUP BY ALL ORDER BY ALL""").to_arrow_table()
    keys, nodes, rows = (column.to_numpy() for column in found.columns)
    sizes = np.bincount(keys)
    starts = np.append(0, np.cumsum(sizes))
    return _Ends(nodes, starts, rows, np.where(sizes == 1, nodes[starts[:-1]], -1))


def _pieces(file: Path, ends: _Ends, origin: int) -> Iterator[_Piece]:
    with file.open("rb") as handle:
        layout = parquet.read_metadata(handle)
    groups, rows = [], 0
    for group in range(layout.num_row_groups):
        groups.append(group)
        rows += layout.row_group(group).num_rows
        if rows >= CLAIMS_PER_SHARD or group == layout.num_row_groups - 1:
            yield _Piece(file, groups, rows, ends, origin)
            groups, rows = [], 0


def _between_nodes(claims: dict[str, np.ndarray], ends: _Ends) -> dict[str, np.ndarray]:
    """Swap keys for nodes. `902|903` gives a claim for each gene, the others' at the end."""
    for side in ("subject", "object"):
        keys = claims[side]
        nodes = ends.sole.take(keys)
        several = np.flatnonzero(nodes < 0)
        starts = ends.starts[keys[several]]
        nodes[several] = ends.nodes[starts]
        if len(several):
            others = ends.starts[keys[several] + 1] - starts - 1
            copies = np.repeat(several, others)
            places = np.repeat(starts + 1 + others - np.cumsum(others), others)
            claims = {name: np.append(column, column[copies]) for name, column in claims.items()}
            nodes = np.append(nodes, ends.nodes[places + np.arange(len(copies))])
        claims[side] = nodes
    return claims


def _once_each(rows: np.ndarray, size: int) -> np.ndarray:
    """Mark the first claim of each of a file's rows, which alone counts in the totals."""
    places = np.arange(len(rows), dtype=np.int32)
    first = np.full(size, len(rows), np.int32)
    np.minimum.at(first, rows, places)
    return first.take(rows) == places


def _chosen(claims: dict[str, np.ndarray], mask: np.ndarray) -> dict[str, np.ndarray]:
    return {name: column[mask] for name, column in claims.items()}
