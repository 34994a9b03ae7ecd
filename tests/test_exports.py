"""Results as frames, graphs and pages."""

import json

import networkx as nx
import pytest
import sempath
from conftest import run_cli
from lxml import html
from samples import ALPHAZOL, BETITIS, HOSTILE

A, B = ALPHAZOL[0], BETITIS[0]


def page_of(result, folder):
    sempath.export(result, folder / "page.html")
    return html.fromstring((folder / "page.html").read_text(encoding="utf-8"))


def test_every_graph_format_holds_the_same_edges(literature, tmp_path):
    result = sempath.paths(literature, "Betitis", "GAM1 gene")
    expected = {(A, "TREATS", B, 3), (A, "MAY_TREAT", B, 1), (A, "INHIBITS", "C9000003", 1)}
    for name in ("g.graphml", "g.cyjs"):
        sempath.export(result, tmp_path / name)
    for graph in (sempath.to_networkx(result), nx.read_graphml(tmp_path / "g.graphml")):
        edges = graph.edges(data=True)
        assert {(s, e["predicate"], o, e["support"]) for s, o, e in edges} == expected
        assert graph.nodes[A]["name"] == "Alphazol"
        assert json.loads(graph.graph["made_by"])["options"]["source"] == "Betitis"
    elements = json.loads((tmp_path / "g.cyjs").read_bytes())["elements"]
    columns = ("source", "interaction", "target", "support")
    assert {tuple(map(edge["data"].get, columns)) for edge in elements["edges"]} == expected
    assert {
        (r.start_node["id"], type(r).__name__, r.end_node["id"], r["support"])
        for r in sempath.to_py2neo(result).relationships
    } == expected


def test_a_frame_keeps_whole_numbers_and_tells_of_a_cut(literature):
    frame = sempath.to_pandas(sempath.evidence(literature, A, B, top=5))
    assert (str(frame.pmid.dtype), frame.pmid[0], frame.attrs["cut"]) == ("Int64", 11, True)
    assert list(sempath.to_pandas(sempath.paths(literature, A, "Lonely")))[:2] == ["rank", "score"]


def test_a_page_has_a_picture_the_evidence_and_its_making(literature, tmp_path):
    page = page_of(
        sempath.paths(literature, "Betitis", "GAM1 gene", until=2005, negated=True), tmp_path
    )
    assert not page.xpath("//svg")  # its second hop has no date
    page = page_of(sempath.relations(literature, A, B, top=1), tmp_path)
    assert {"Alphazol", "Betitis", "1 against"} <= set(page.xpath("//svg//text/text()"))
    text = " ".join(page.text_content().split())
    for part in ('Sentence 3, with "β".', "Counter-evidence Alphazol NEG_TREATS", "top=1"):
        assert part in text
    assert f"sempath {sempath.__version__}" in text
    assert "there are more" in text
    assert "VER43_2024" in text
    assert {link.split("/")[2] for link in page.xpath("//a/@href")} == {"pubmed.ncbi.nlm.nih.gov"}
    assert not page.xpath("//script | //*[@src]")


def test_any_result_exports_and_the_same_bytes_each_time(demo, tmp_path):
    disease = "Raynaud disease"
    results = [
        sempath.find(demo, "cancer"),
        sempath.evidence(demo, "cisplatin", "bladder cancer"),
        sempath.paths(demo, pairs=[("fish oil", disease), ("aspirin", "colorectal cancer")]),
        sempath.discover(demo, disease, type="chemical"),
        sempath.summarize(demo, disease),
        sempath.predict(demo, object=disease, model="treats"),
        sempath.cypher(demo, "MATCH p = (:Gene)-[:ASSOCIATED_WITH]->()--() RETURN p LIMIT 3"),
        sempath.cypher(demo, "MATCH (a:Gene)-[r]->(b) RETURN a, r, b LIMIT 3"),
    ]
    for result in results:
        graph = sempath.to_networkx(result)
        assert graph.edges or result.origin.command == "find"
        assert set(graph) == set(sempath.to_networkx(result))
        page = page_of(result, tmp_path)
        assert bool(page.xpath("//svg")) == bool(graph.edges)
        assert html.tostring(page_of(result, tmp_path)) == html.tostring(page)
    with pytest.raises(sempath.SempathError, match="name no concept"):
        sempath.to_networkx(sempath.cypher(demo, "RETURN 1 AS one"))


def test_hostile_names_stay_text(literature, tmp_path):
    rows = sempath.evidence(literature, HOSTILE, "Lonely")
    assert HOSTILE in page_of(rows, tmp_path).xpath("//td/text()")
    markup = '</td><script>alert(1)</script>"><img src=x>'
    page = page_of(
        sempath.cypher(literature, "RETURN $x AS `<img src=x>`", {"x": markup}), tmp_path
    )
    assert markup in page.xpath("//td/text()")
    assert not page.xpath("//script | //img")
    run = run_cli(literature, "relations", HOSTILE, "--format", "graphml")
    assert HOSTILE in nx.parse_graphml(run.stdout)
