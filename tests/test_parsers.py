"""Property tests: what is written is read back, with its line, wherever the blocks are cut."""

import random
import re
from collections import defaultdict
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import nlm_row, table, write
from sempath.loader import shards
from sempath.loader.batches import Layout, release_batches
from sempath.workspace import input_file
from sempath.workspace.input_file import InputFile
from sempath.workspace.user_table import find_header, read_rows

CELLS = st.text('ab ,;|"\\\nβ', max_size=6)
ROWS = st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=8)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers")


def no_cell_is_a_row(rows):
    """A cell with a whole row's separators after a line break is taken for a stray quote."""
    return not any(re.search(r"(?s)\n.*([,;]).*\1", cell) for row in rows for cell in row)


def first_lines(records, start):
    for record in records:
        yield start
        start += record.count("\n")


@given(rows=ROWS, block=st.integers(1, 80), name=st.sampled_from(["t.csv", "t.csv.gz"]))
def test_nlm_csv(folder, rows, block, name):
    records = [nlm_row(*row) for row in rows]
    file = InputFile(write(folder, name, "".join(records)))
    with patch.object(input_file, "BLOCK_BYTES", block):
        batches = list(release_batches(file, Layout("a b c", ",", quoted=True)))
    read = [tuple(row.values()) for batch in batches for row in batch.rows.to_pylist()]
    assert read == [(line, *row) for line, row in zip(first_lines(records, 1), rows, strict=True)]


@given(
    rows=ROWS.filter(no_cell_is_a_row), block=st.integers(1, 80), separator=st.sampled_from("\t,;")
)
def test_user_table(folder, rows, block, separator):
    records = [table([row], separator) for row in rows]
    file = InputFile(write(folder, "t.txt", table([("x", "y", "z")], separator) + "".join(records)))
    header = find_header(file, {c: (c,) for c in "xyz"}, lambda found: len(found) == 3)
    with patch.object(input_file, "BLOCK_BYTES", block):
        read = [(row.line, row.cells, row.fault) for row in read_rows(file, header)]
    stripped = [[cell.strip() for cell in row] for row in rows]
    numbered = zip(first_lines(records, 2), stripped, strict=True)
    assert read == [(line, cells, None) for line, cells in numbered if any(cells)]


@pytest.mark.parametrize("seed", range(3))
def test_sharded_edges_equal_a_plain_grouping(tables_of, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(shards, "CLAIMS_PER_SHARD", 90)
    rng = random.Random(seed)
    year_of = {pmid: rng.choice([None, *range(1990, 1995)]) for pmid in range(1, 30)}
    papers, paperless, rows = defaultdict(set), defaultdict(int), []
    for _ in range(400):
        triple = rng.choice("abcde"), rng.choice(["P", "NEG_P", "Q"]), rng.choice("abcde")
        pmid, count = rng.choice([None, *year_of]), rng.randint(1, 3)
        rows.append((*triple, pmid, year_of.get(pmid), count))
        papers[triple] |= {pmid} - {None}
        paperless[triple] += 0 if pmid else count
    header = ("subject", "predicate", "object", "pmid", "year", "count")
    graph = tables_of(write(tmp_path, "t.csv", table([header, *rows])))
    support = {triple: len(papers[triple]) + paperless[triple] for triple in papers}
    assert graph.edges.keys() == support.keys()
    for (s, p, o), edge in graph.edges.items():
        pmids = sorted(papers[s, p, o], key=lambda pmid: (year_of[pmid] or 9999, pmid))
        assert edge["pmids"] == pmids
        assert edge["years"] == [year_of[pmid] for pmid in pmids if year_of[pmid]]
        assert edge["support"] == support[s, p, o]
        assert edge["against"] == support.get((s, f"NEG_{p}", o), 0)
    for id_, node in graph.nodes.items():
        assert node["degree"] == sum((s == id_) + (o == id_) for s, _, o in support)
    rng.shuffle(rows)
    shuffled = tables_of(write(tmp_path, "t.csv", table([header, *rows])))
    assert shuffled.fingerprint == graph.fingerprint
