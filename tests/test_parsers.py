"""Property tests: what is written is read back, with its line, wherever the blocks are cut."""

import random
import re
from collections import defaultdict
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from samples import dump, nlm_row, table, write
from sempath.loader import shards
from sempath.loader.batches import Layout, release_batches, release_records
from sempath.loader.dump import dump_records
from sempath.loader.terms import Terms
from sempath.workspace import input_file
from sempath.workspace.errors import InputError
from sempath.workspace.input_file import InputFile
from sempath.workspace.user_table import find_header, read_rows

CELLS = st.text('ab ,;|"\\\nβ', max_size=6)
LONG_CELLS = st.text("aN ,()'\"\\\nβ", max_size=50) | st.text("ab", min_size=30, max_size=70)
ROWS = st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=8)
LONG_ROWS = st.lists(st.tuples(LONG_CELLS, LONG_CELLS, LONG_CELLS), min_size=1, max_size=8)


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


@given(rows=ROWS | LONG_ROWS, block=st.integers(1, 80), name=st.sampled_from(["t.csv", "t.csv.gz"]))
def test_nlm_csv(folder, rows, block, name):
    records = [nlm_row(*row) for row in rows]
    file = InputFile(write(folder, name, "".join(records)))
    with patch.object(input_file, "BLOCK_BYTES", block):
        batches = list(release_batches(file, Layout("a b c", ",", quoted=True)))
    read = [tuple(row.values()) for batch in batches for row in batch.rows.to_pylist()]
    assert read == [(line, *row) for line, row in zip(first_lines(records, 1), rows, strict=True)]


@given(rows=LONG_ROWS, block=st.integers(1, 200), between=st.sampled_from([",", ",\n"]))
def test_dump(folder, rows, block, between):
    file = InputFile(write(folder, "t.sql", dump(between, T=("abc", rows))))
    with patch.object(input_file, "BLOCK_BYTES", block):
        blocks = [[found.texts(c).to_pylist() for c in "abc"] for _, found in dump_records(file)]
    assert [row for columns in blocks for row in zip(*columns, strict=True)] == rows


@given(cells=st.lists(st.text("01 x", max_size=20), min_size=1), block=st.integers(1, 200))
def test_numbers_and_terms(folder, cells, block):
    file = InputFile(write(folder, "t.csv", "".join(nlm_row(cell, "z") for cell in cells)))
    distinct = []
    terms = Terms(lambda cell, _: distinct.append(cell) or len(distinct) - 1)
    with patch.object(input_file, "BLOCK_BYTES", block):
        blocks = list(release_records(file, Layout("a b", ",", quoted=True)))
    assert [distinct[n] for found in blocks for n in terms.read(found, "a", "b")] == cells
    assert len(distinct) == len(set(cells))
    numbers = [int(c) if re.fullmatch(r"\d{1,18}", c) else -2 if c else -1 for c in cells]
    assert [number for found in blocks for number in found.numbers("a")] == numbers


@given(text=st.text('1,"\\\r\na', max_size=90), block=st.integers(1, 40))
def test_any_bytes_give_the_same_rows_wherever_blocks_are_cut(folder, text, block):
    def read():
        try:
            batches = list(release_batches(InputFile(path), Layout("a b", ",", quoted=True)))
        except InputError as error:
            return str(error)
        rows = [row for batch in batches for row in batch.rows.to_pylist()]
        return rows, [row for batch in batches for row in batch.misshapen]

    path = write(folder, "t.csv", text)
    whole = read()
    with patch.object(input_file, "BLOCK_BYTES", block):
        assert read() == whole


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
    [totals] = (tmp_path / "workspace").glob("builds/*/concept_totals.parquet")
    for concept in parquet.read_table(totals).to_pylist():
        naming = [pmids for triple, pmids in papers.items() if concept["id"] in triple[::2]]
        assert concept["papers"] == len(set().union(*naming))
    rng.shuffle(rows)
    shuffled = tables_of(write(tmp_path, "t.csv", table([header, *rows])))
    assert shuffled.fingerprint == graph.fingerprint


def test_each_edge_names_its_sources_however_many(tables_of, tmp_path):
    rng = random.Random(0)
    objects = {f"s{number:02}": rng.sample("abcdefgh", 3) for number in range(35)}
    for source, own in objects.items():
        rows = [("subject", "predicate", "object", "note"), *(("x", "P", o, source) for o in own)]
        write(tmp_path / "in", f"{source}.csv", table(rows))
    for (_, _, object_), edge in tables_of(tmp_path / "in").edges.items():
        assert edge["source"] == ",".join(s for s, own in objects.items() if object_ in own)
