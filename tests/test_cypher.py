"""The named queries: their headers, their examples on real Neo4j, and the cookbook's answers."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
import sempath
from conftest import run_cli
from hypothesis import example, given
from hypothesis import strategies as st
from samples import HOSTILE
from sempath.cypher import Kind, named_query, query_names
from sempath.graph.connection import connect
from sempath.graph.literals import filled_in, literal
from sempath.workspace.errors import InputError
from sempath.workspace.group_colours import COLOURS
from sempath.workspace.predicates import family
from sempath.workspace.semantic_types import GROUPS

A, B = "C9000001", "C9000002"
QUERIES = [named_query(name) for name in query_names()]
QUESTIONS = [query.name for query in QUERIES if query.kind == Kind.QUESTION]
# The demo has no years, and none of its claims has an opposite.
EMPTY_ON_THE_DEMO = {"support_as_of", "newest_claims", "papers_by_year"}
EMPTY_ON_THE_DEMO |= {"contested", "helps_and_harms"}


def ask(workspace, name, columns, **parameters):
    rows = sempath.cypher(workspace, name, parameters)
    return [tuple(row[column] for column in columns.split()) for row in rows]


def as_browser_sends(examples):
    return json.loads(json.dumps(examples), parse_int=float)


def linked_query(login):
    return parse_qs(urlsplit(login.browser_url).query)["arg"][0]


@pytest.mark.parametrize("name", query_names())
def test_a_header_has_a_purpose_and_an_example_of_each_parameter(name):
    query = named_query(name)
    assert query.text.startswith("// ")
    assert query.purpose.endswith(".")
    assert set(query.examples) == set(query.parameters) >= set(query.defaults)


@pytest.mark.parametrize("name", [q.name for q in QUERIES if q.kind != Kind.WRITES])
def test_a_query_runs_with_its_examples_as_browser_sends_them(demo, name):
    query = named_query(name)
    with connect(demo) as graph:
        if name == "page_rank":
            graph.run("project_arcs", **as_browser_sends(named_query("project_arcs").examples))
        try:
            rows = sempath.cypher(demo, name, as_browser_sends(query.examples))
        finally:
            if name == "page_rank":
                graph.run("drop_projection", **named_query("drop_projection").examples)
    if name in QUESTIONS:
        assert bool(rows) == (name not in EMPTY_ON_THE_DEMO)
        assert sempath.cypher(demo, sempath.cypher(demo, name, show=True)[0]["query"]) == rows


@pytest.mark.parametrize("name", [q.name for q in QUERIES if q.kind == Kind.WRITES])
def test_a_query_that_writes_is_only_explained(demo, name):
    with pytest.raises(InputError, match="only sempath itself"):
        sempath.cypher(demo, name, named_query(name).examples)
    for statement in sempath.cypher(demo, name, show=True)[0]["query"].split(";"):
        assert re.search("^EXPLAIN ", statement, re.MULTILINE)
        assert sempath.cypher(demo, statement) == []


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_scans_neither_all_concepts_nor_all_edges(demo, name):
    query = named_query(name)
    with (
        connect(demo) as graph,
        graph.execute(f"EXPLAIN {query.text}", query.defaults | query.examples) as result,
    ):
        plan = result.consume().plan["args"]["string-representation"]
    assert not re.findall(r"\w*Scan\b", plan)


def test_the_list_shows_questions_and_needs_no_graph(workspace):
    listed = {row["name"]: row for row in sempath.cypher(workspace)}
    assert list(listed) == QUESTIONS
    assert not any(name.startswith(("push_", "copy_")) for name in listed)
    assert listed["treatments"]["parameters"] == {"disease": "bladder cancer"}
    assert len(sempath.cypher(workspace, all=True)) == len(QUERIES)
    assert "support_as_of" in run_cli(workspace, "cypher").stdout
    shown = run_cli(workspace, "cypher", "treatments", "--show", "--param", "disease=gout").stdout
    assert 'disease.name = "gout"' in shown
    assert not workspace.folder.exists()


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("treatment", {}, 'Did you mean "treatments"'),
        ("treatments", {}, "needs a value for disease, as in: .* --param 'disease=bladder cancer'"),
        ("treatments", {"desease": "x"}, 'no parameter "desease". Did you mean "disease"'),
        ("support_as_of", {"concept": "x", "year": "May"}, "year takes a number"),
        (None, {"disease": "x"}, "Name a query"),
    ],
)
def test_a_slip_gets_advice(workspace, name, parameters, message):
    with pytest.raises(InputError, match=message):
        sempath.cypher(workspace, name, parameters)


def test_support_as_of_a_year(literature):
    def as_of(year, **more):
        columns = "predicate support support_now"
        return ask(literature, "support_as_of", columns, concept="Alphazol", year=year, **more)

    assert as_of(1998) == []
    assert as_of(1999) == as_of(2004) == [("TREATS", 1, 3)]
    assert as_of(2005) == as_of(2100, other=B) == [("TREATS", 2, 3)]
    assert as_of(2005, other="Patients") == []


def test_treatments_come_from_any_source(literature):
    columns = "id support against curated predicates"
    stated = (3, 1, True, ["MAY_TREAT", "TREATS"])
    assert ask(literature, "treatments", columns, disease="Betitis") == [(A, *stated)]
    assert ask(literature, "indications", columns, drug=A) == [(B, *stated)]
    for name in ("treatments", "indications", "drugs_for_genes", "helps_and_harms"):
        assert "|".join(family("TREATS")) in named_query(name).body
    for stated in ("PREVENTS", "CAUSES"):
        assert "|".join(family(stated)) in named_query("helps_and_harms").body


def test_contested_and_dated_claims(literature):
    assert ask(literature, "contested", "predicate support against", concept=B) == [
        ("TREATS", 3, 1)
    ]
    assert ask(literature, "newest_claims", "first_year first_pmids", concept=A) == [
        (1999, [12, 11, 13])
    ]
    years = ask(literature, "papers_by_year", "year papers against", concept=B, other="Alphazol")
    assert years == [(1999, 1, 0), (2005, 1, 0)]


def test_genes_and_their_drugs(demo, literature):
    def genes(disease):
        query = "MATCH (:Concept {id: $id})-[r]-(g:Gene) WHERE NOT r.negated RETURN g.id AS id"
        return {gene for (gene,) in ask(demo, query, "id", id=disease)}

    shared = ask(demo, "shared_genes", "id", disease="melanoma", other="breast cancer", limit=1000)
    assert {gene for (gene,) in shared} == genes("melanoma") & genes("breast cancer") != set()
    drugs = ask(literature, "drugs_for_genes", "id genes known", disease="C9000005")
    assert drugs == [(A, ["GAM1 gene"], False)]
    assert any(known for (known,) in ask(demo, "drugs_for_genes", "known", disease="psoriasis"))


@given(st.lists(st.text(st.sampled_from("\"'\\u02$`/*&#;%+\n\0 aβ\u2028😀\U000e0001")), max_size=9))
@example([HOSTILE, "\\u0022 + 1 //", "\\\\u0022", "$routes"])
def test_a_literal_stays_text(demo, texts):
    assert not set("&#;\n") & set(literal(texts))
    assert sempath.cypher(demo, f"RETURN {literal(texts)} AS texts") == [{"texts": texts}]


def test_browsers_link_draws_the_best_paths(demo):
    login = sempath.browser(demo, "FISH OIL", "Raynaud disease", launch=False)
    routes = [path.ids for path in sempath.paths(demo, "fish oil", "Raynaud disease")]
    assert linked_query(login) == filled_in(named_query("draw_routes"), {"routes": routes})
    assert login.password not in login.browser_url


def test_browsers_link_takes_any_name(literature):
    edges = sempath.cypher(
        literature, linked_query(sempath.browser(literature, "Zolbrand", launch=False))
    )
    assert (edges[0]["c"]["id"], edges[0]["r"]["predicate"]) == (A, "TREATS")
    [apart] = sempath.cypher(
        literature, linked_query(sempath.browser(literature, HOSTILE, A, launch=False))
    )
    assert ({concept["id"] for concept in apart["concepts"]}, apart["edges"]) == ({HOSTILE, A}, [])


def test_every_group_has_a_light_colour_of_its_own():
    assert set(COLOURS) == set(GROUPS)
    assert len(set(COLOURS.values())) == len(GROUPS)
    assert all(min(bytes.fromhex(colour[1:])) >= 0x70 for colour in COLOURS.values())
