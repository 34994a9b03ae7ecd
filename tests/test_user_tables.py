import pytest
from samples import table, write
from sempath.workspace.errors import InputError

HEADER = ["subject", "predicate", "object", "pmid", "year", "sentence"]
ROWS = [
    ["α-zol, oral", "TREATS", "NA", "11", "2001", 'He said "yes";\nthen no.'],
    ["α-zol, oral", "INTERACTS_WITH", "b", "", "1990", ""],
]
CLEAN = table([HEADER, *ROWS])
VARIANTS = {
    "tabs": table([HEADER, *ROWS], "\t"),
    "semicolons and CRLF": table([HEADER, *ROWS], ";", lineterminator="\r\n"),
    "byte order mark": "\ufeff" + CLEAN,
    "title and empty rows": "My claims\n\n" + table([HEADER, [], ROWS[0], [""] * 6, ROWS[1]]),
    "other headings": table([["Head", " RELATION ", "Tail", "PubMed ID", "Year", "Text"], *ROWS]),
    "names only": CLEAN.replace("subject", "subject_name").replace("object", "objectName"),
    "index column": table([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "data frame's numbers": CLEAN.replace(",11,2001", ",11.0,2001.0").replace("b,,", "b,NA,"),
    "typed predicates": CLEAN.replace("INTERACTS_WITH", "interacts with"),
    "no-break spaces": CLEAN.replace(" oral", "\xa0oral", 1),
    "no last newline": CLEAN.rstrip(),
    "joined files": table([HEADER, ROWS[0], HEADER, ROWS[1]]),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_gives_one_graph_however_it_was_saved(tables_of, tmp_path, variant):
    clean = tables_of(write(tmp_path, "t.csv", CLEAN))
    other = tables_of(write(tmp_path, "t.csv", VARIANTS[variant]))
    assert other.fingerprint == clean.fingerprint
    assert (other.parts[0].kept, other.parts[0].rejected) == (2, ())
    assert clean.edges["α-zol, oral", "TREATS", "NA"]["years"] == [2001]


def test_counts_add_up_but_a_paper_counts_once(tables_of, tmp_path):
    one = "subject,predicate,object,pmid,num_instances,year\na,P,b,,5,1980\na,P,b,7,2,\na,P,b,,,\n"
    two = "subject,predicate,object,pmid,year\na,P,b,7,1999\n"
    graph = tables_of(write(tmp_path, "two.csv", two), write(tmp_path, "one.csv", one))
    expected = {"support": 7, "mentions": 9, "years": [1999], "first_year": 1980}
    assert graph.edges["a", "P", "b"].items() >= (expected | {"source": "one,two"}).items()


def test_a_table_of_concepts(tables_of, tmp_path):
    rows = [
        ["id", "name", "types", "synonyms"],
        ["d1", "Alphazol", "Organic Chemical|T121", "Zol|Z, oral"],
        ["", "TNF gene|TNF", "aapp,gngm", ""],
        ["7", "Seven", "Amino Acid, Peptide, or Protein", ""],
        ["x", "", "Disease", ""],
    ]
    nodes = tables_of(write(tmp_path, "c.csv", table(rows))).nodes
    assert {
        id_: (n["name"], n[":LABEL"], n["types"], n["synonyms"]) for id_, n in nodes.items()
    } == {
        "d1": ("Alphazol", "Concept;Chemical", ["orch", "phsu"], ["Z, oral", "Zol"]),
        "TNF gene|TNF": ("TNF gene|TNF", "Concept;Gene", ["aapp", "gngm"], ["TNF", "TNF gene"]),
        "7": ("Seven", "Concept;Gene", ["aapp"], []),
        "x": ("x", "Concept;Disorder", ["Disease"], []),
    }


def test_a_stray_quote_never_swallows_later_rows(tables_of, tmp_path):
    rows = 'subject,predicate,object\na,P,"5 inch\nb,P,c\nc,P,d\n'
    commas = tables_of(write(tmp_path, "t.csv", rows))
    assert (len(commas.edges), commas.parts[0].rejected[0].first_line) == (2, 2)
    tabs = tables_of(write(tmp_path, "t.tsv", (rows + 'd,P,6"\n').replace(",", "\t")))
    assert {o for _, _, o in tabs.edges} == {'"5 inch', "c", "d", '6"'}


def test_ids_that_differ_only_in_case_are_reported(tables_of, tmp_path):
    graph = tables_of(write(tmp_path, "t.csv", "subject,predicate,object\nCAT,P,cat\n"))
    assert "CAT / cat" in graph.notes[0]


def test_two_columns_with_one_heading_are_refused(tables_of, tmp_path):
    with pytest.raises(InputError, match='line 1: two columns are headed "object"'):
        tables_of(write(tmp_path, "t.csv", "subject,predicate,object,Object\na,P,b,c\n"))


def test_two_stray_quotes_do_not_join_the_rows_between_them(tables_of, tmp_path):
    rows = 'subject,predicate,object,sentence\na,P,b,"He said\nb,P,c,\nc,P,d,5"\n'
    rows += 'd,P,e,"Real prose\nhas one, two, three, four commas."\nd,P,f,\nd,P,g,\n'
    graph = tables_of(write(tmp_path, "t.csv", rows))
    assert [s for s, _, _ in graph.edges] == ["d"] * 3
    assert [(tally.first_line, tally.rows) for tally in graph.parts[0].rejected] == [(2, 3)]


def test_rows_that_are_no_data_make_no_edges(tables_of, tmp_path, workspace):
    rows = "| subject | predicate | object |\n|---|:--|---|\n| a | P | b |\n"
    assert list(tables_of(write(tmp_path, "t.txt", rows)).edges) == [("a", "P", "b")]
    rows = "subject,predicate,object,year\n# x,P,y,\na,P,b,\nb,P,c,\nc,P,d,soon\nd,P,e,\n"
    [part] = tables_of(write(tmp_path, "t.csv", rows)).parts
    listing = (workspace.sources / part.folder / "rejected.txt").read_text()
    assert "line 2: a comment" in listing
    assert "subject=c, object=d, predicate=P, year=soon" in listing
    with pytest.raises(InputError, match="line 7: a second header"):
        tables_of(write(tmp_path, "u.csv", rows + "object,predicate,subject,year\n"))


def test_lists_of_papers(tables_of, tmp_path):
    lists = ["31,32", "31 32", "[31, 32]", "['31', '32']", "PMID: 31; PMID:32", "31.0|32"]
    rows = [(f"a{n}", "P", "b", text) for n, text in enumerate([*lists, "12,345,678"])]
    graph = tables_of(
        write(tmp_path, "t.csv", table([("subject", "predicate", "object", "pmids"), *rows]))
    )
    assert [edge["pmids"] for edge in graph.edges.values()] == [[31, 32]] * len(lists)


@pytest.mark.parametrize(
    ("text", "triple", "expected"),
    [
        ("subject_name,predicate,object_name,source\na,P,b,DB", ("a", "P", "b"), {}),
        ("drug,relation,target,source\na,P,b,DB", ("a", "P", "b"), {}),
        ("source,relation,target\na,P,b", ("a", "P", "b"), {}),
        ("subject,subject_id,predicate,object\nAlpha,a,P,b", ("a", "P", "b"), {}),
        ("subject_cui,predicate,object\n7,P,7", ("NCBIGene:7", "P", "7"), {}),
        ("subject,predicate,object,negated\na,P,b,TRUE", ("a", "NEG_P", "b"), {}),
        ("subject,predicate,object,negated\na,NEG_P,b,yes", ("a", "NEG_P", "b"), {}),
        ("subject,predicate,object,support\na,P,b,40", ("a", "P", "b"), {"support": 40}),
        (
            "subject,predicate,object,pmids,support\na,P,b,2;PMID:1|3;,3",
            ("a", "P", "b"),
            {"pmids": [1, 2, 3], "support": 3, "mentions": 3},
        ),
    ],
)
def test_what_headings_mean(tables_of, tmp_path, text, triple, expected):
    edges = tables_of(write(tmp_path, "t.csv", text)).edges
    assert list(edges) == [triple]
    assert edges[triple].items() >= expected.items()


def test_edges_with_no_predicate_are_not_taken_for_concepts(tables_of, tmp_path):
    with pytest.raises(InputError, match="no column is the predicate"):
        tables_of(write(tmp_path, "t.csv", "id,source,target,type\n1,a,b,TREATS\n"))


def test_both_tables_read_a_piped_id_alike(tables_of, tmp_path):
    triples = write(tmp_path, "t.csv", "subject,predicate,object\nC9000003|901,P,b\n")
    concepts = write(tmp_path, "c.csv", "id,name\nC9000003|901,GAM1 gene|GAM1\n")
    nodes = tables_of(triples, concepts).nodes
    assert set(nodes) == {"C9000003", "b"}
    assert (nodes["C9000003"]["name"], nodes["C9000003"]["synonyms"]) == ("GAM1 gene", ["GAM1"])


def test_predicates_settle_types_of_several_groups(tables_of, tmp_path):
    types = 'name,types\nflu,dsyn\nG1,gngm\nXDS,"aapp,bacs,dsyn,enzy,gngm"\nG2,"dsyn,fndg,gngm"\n'
    claims = "subject,predicate,object,count\nG1,CAUSES,flu,9\nG2,CAUSES,XDS,9\n"
    nodes = tables_of(write(tmp_path, "c.csv", types), write(tmp_path, "t.csv", claims)).nodes
    assert (nodes["XDS"][":LABEL"], nodes["G2"][":LABEL"]) == ("Concept;Disorder", "Concept;Gene")
