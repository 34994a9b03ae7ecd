import duckdb
import pytest
from samples import (
    ALPHAZOL,
    BETITIS,
    DELTOSIS,
    PATIENTS,
    PREDICATION,
    citation,
    nlm_row,
    predication,
    sentence,
    table,
    write,
)
from sempath.loader.inputs import find_inputs
from sempath.loader.sources import read_sources
from sempath.workspace.tables import parquet

A, B = ALPHAZOL[0], BETITIS[0]
HEADER = (
    "PREDICATION_ID,SENTENCE_ID,PMID,PREDICATE,SUBJECT_CUI,SUBJECT_NAME,SUBJECT_SEMTYPE,"
    "SUBJECT_NOVELTY,OBJECT_CUI,OBJECT_NAME,OBJECT_SEMTYPE,OBJECT_NOVELTY"
)


def test_an_edge_counts_papers_and_orders_them_by_year(tables_of, literature_files):
    edges = tables_of(literature_files).edges
    expected = {"support": 3, "against": 1, "mentions": 4, "pmids": [12, 11, 13]}
    expected |= {"years": [1999, 2005], "first_year": 1999, "negated": False, "curated": False}
    assert edges[A, "TREATS", B].items() >= expected.items()
    assert edges[A, "NEG_TREATS", B].items() >= {"negated": True, "first_year": None}.items()


def test_piped_ids_make_no_node_with_a_pipe(tables_of, tmp_path):
    subject = ("C9000001||901", "Alphase|None|ALP1", "aapp")
    row = predication(subject, "INHIBITS", ("902|903", "B1|B2", "gngm"))
    graph = tables_of(write(tmp_path, PREDICATION, row))
    assert set(graph.edges) == {(A, "INHIBITS", "NCBIGene:902"), (A, "INHIBITS", "NCBIGene:903")}
    expected = {"name": "Alphase", "synonyms": ["ALP1"], "xrefs": ["NCBIGene:901"]}
    assert graph.nodes[A].items() >= expected.items()
    assert graph.nodes["NCBIGene:903"]["name"] == "B2"
    assert graph.parts[0].kept == 1


def test_a_row_with_two_genes_counts_once_in_the_totals(tables_of, tmp_path, workspace):
    tables_of(write(tmp_path, PREDICATION, predication(("2|3", "a|b", "gngm"), "CAUSES", BETITIS)))
    [file] = workspace.builds.glob("*/predicate_rows.parquet")
    totals = duckdb.sql(f"FROM {parquet(file)}").fetchall()
    assert totals == [("Disorder", "CAUSES", 1), ("Gene", "CAUSES", 1)]


@pytest.mark.parametrize(
    ("cuis", "expected"),
    [
        ([("C9000011|901", "gngm"), ("C9000012|901", "horm")], "C9000011"),
        ([("C9000012|901", "horm")], "NCBIGene:901"),
        ([("C9000011|901", "gngm"), ("C9000013|901", "gngm")], "NCBIGene:901"),
        ([("C9000011|901|902", "gngm")], "NCBIGene:901"),
    ],
)
def test_a_bare_gene_joins_only_its_one_gene_cui(tables_of, tmp_path, cuis, expected):
    rows = [predication((id_, "x|y|z", type_), "AFFECTS", BETITIS) for id_, type_ in cuis]
    rows.append(predication(("901", "G", "gngm"), "CAUSES", DELTOSIS))
    graph = tables_of(write(tmp_path, PREDICATION, "".join(rows)))
    assert (expected, "CAUSES", DELTOSIS[0]) in graph.edges
    assert ("NCBIGene:901" in "".join(graph.notes)) == (expected == "NCBIGene:901")


def test_the_commonest_mention_type_gives_the_group(tables_of, tmp_path):
    rows = [predication(("C9000020", "Swelling", t), "ISA", BETITIS) for t in ["patf", "gngm"]]
    rows += [rows[0], predication(("C9000021", "Kinase", "aapp"), "NEG_higher_than", PATIENTS)]
    graph = tables_of(write(tmp_path, PREDICATION, "".join(rows)))
    swelling = graph.nodes["C9000020"]
    assert (swelling[":LABEL"], swelling["types"]) == ("Concept;Disorder", ["gngm", "patf"])
    assert graph.nodes["C9000021"][":LABEL"] == "Concept;Gene"
    assert [id_ for id_, node in graph.nodes.items() if node["generic"]] == [PATIENTS[0]]
    assert graph.edges["C9000021", "NEG_HIGHER_THAN", PATIENTS[0]]["negated"]


def test_faulty_rows_are_counted_and_written_out(tables_of, tmp_path, workspace):
    good = predication(ALPHAZOL, "TREATS", BETITIS)
    faulty = [
        predication(ALPHAZOL, "TREATS", ("1|humn", "x", "1")),
        predication(ALPHAZOL, "PREP", BETITIS),
        predication(ALPHAZOL, "TREATS", BETITIS, pmid="12 [3]"),
        nlm_row(1, 2, 3),
    ]
    graph = tables_of(write(tmp_path, PREDICATION, "".join([good * 4, "\n", *faulty, good])))
    [part] = graph.parts
    assert part.kept == graph.edges[A, "TREATS", B]["mentions"] == 5
    assert [(t.rows, t.first_line) for t in part.rejected] == [(1, 6), (1, 7), (1, 8), (1, 9)]
    listed = (workspace.sources / part.folder / "rejected.txt").read_text().splitlines()
    assert listed[2].startswith(f"{PREDICATION}, line 8: the PMID is not a number")


def test_a_bad_byte_costs_one_letter_and_is_counted(tables_of, tmp_path):
    row = predication(("C9000001", 'a~b, "c" \\', "phsu"), "TREATS", BETITIS).encode()
    graph = tables_of(write(tmp_path, PREDICATION, row.replace(b"~", b"\xb1")))
    assert graph.nodes[A]["name"] == 'a\ufffdb, "c" \\'
    assert graph.parts[0].bad_byte_rows == 1


def test_other_layouts_give_the_same_graph(tables_of, tmp_path):
    fields = [1, 1, 1, "TREATS", "C9000001", 'a, "b" \\', "phsu", 1, *BETITIS, 1]
    layouts = [
        nlm_row(*fields, None, None, None),
        nlm_row(*fields),
        HEADER + ",FACT_VALUE,MOD_SCALE,MOD_VALUE\n" + nlm_row(*fields, None, None, None),
        table([HEADER.split(","), fields]),
        table([HEADER.lower().split(",")[::-1], fields[::-1]], "\t"),
    ]
    graphs = [tables_of(write(tmp_path, "any-name.txt", text)) for text in layouts]
    assert {graph.fingerprint for graph in graphs} == {graphs[0].fingerprint}
    assert graphs[0].nodes[A]["name"] == 'a, "b" \\'


def test_generic_concepts_are_marked_but_not_created(tables_of, tmp_path):
    write(tmp_path / "in", PREDICATION, predication(ALPHAZOL, "TREATS", BETITIS, pmid=5))
    write(tmp_path / "in", "x_GENERIC_CONCEPT.csv", f'1,{B},"A, b"\r\n2,C9000099,Other\r\n')
    write(tmp_path / "in", "dates.csv", citation(5, 1987) + nlm_row(6, "", "", "", None))
    graph = tables_of(tmp_path / "in")
    assert {id_: node["generic"] for id_, node in graph.nodes.items()} == {A: False, B: True}
    assert graph.edges[A, "TREATS", B]["first_year"] == 1987


@pytest.mark.parametrize(
    "row", [sentence(7, 5, "Two\nlines."), nlm_row(7, 5, "ti", 1, 0, 99, "", None, "Two\nlines.")]
)
def test_both_sentence_orders(workspace, tmp_path, row):
    inputs, _ = find_inputs([write(tmp_path, "SENTENCE.csv", row)], None, workspace.folder)
    [part] = read_sources(workspace, (), inputs, None, False).added
    stored = duckdb.sql(f"FROM {parquet(workspace.sources / part.folder / 'sentences.parquet')}")
    assert stored.fetchall() == [(7, 5, 0, "Two\nlines.")]


def test_an_unclosed_quote_costs_one_row(tables_of, tmp_path):
    rows = [f"{n},{n},{n},TREATS,{A},a,phsu,1,{B},b,dsyn,1\n" for n in range(1, 11)]
    for at in (2, 7):
        rows[at] = rows[at].replace(",a,", ',"a,')
    [part] = tables_of(write(tmp_path, PREDICATION, "".join(rows))).parts
    assert (part.kept, [(tally.rows, tally.first_line) for tally in part.rejected]) == (8, [(2, 3)])
