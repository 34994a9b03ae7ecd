"""find, relations, evidence and cypher."""

import pytest
import sempath
from dated_graph import Plain
from samples import ALPHAZOL, BETITIS, DELTOSIS, HOSTILE
from sempath.analysis.lookup import resolve
from sempath.graph.connection import connect

A, B = ALPHAZOL[0], BETITIS[0]


def test_the_schema_in_neo4j(literature):
    query = "MATCH (c:Concept:Chemical)-[r:MAY_TREAT]->(:Disorder) RETURN c, properties(r) AS r"
    [row] = sempath.cypher(literature, query)
    assert row["c"] == {
        "labels": ["Chemical", "Concept"],
        "id": A,
        "name": "Alphazol",
        "synonyms": ["Zolbrand"],
        "types": ["orch", "phsu"],
        "xrefs": ["MESH:D900001"],
        "generic": False,
        "degree": 6,
    }
    assert row["r"] == {
        **{"support": 1, "against": 0, "mentions": 1, "pmids": [], "years": []},
        **{"negated": False, "curated": True, "source": "umls"},
    }
    lonely = "MATCH (c {name: 'Lonely'}) RETURN c.synonyms + c.types + c.xrefs AS lists"
    assert sempath.cypher(literature, lonely) == [{"lists": []}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (A, A),
        (A.lower(), A),
        (" ALPHAZOL ", A),
        ("zolbrand", A),
        ("mesh:D900001", A),
        ("beta's disease, type 2", B),
        ("Deltosis", DELTOSIS[0]),  # a name beats another concept's synonym
        ("NCBIGene:901", "C9000003"),  # the CUI that it joined, not the protein that lists it
        ("ncbigene:901", "C9000003"),
        ("901", "C9000003"),
        ("D900001", A),
        (HOSTILE.upper(), HOSTILE),
    ],
)
def test_what_names_a_concept(literature, text, expected):
    with connect(literature) as graph:
        assert resolve(graph, text).id == expected


def test_a_tie_is_an_error_unless_the_expected_group_settles_it(literature):
    with connect(literature) as graph:
        with pytest.raises(sempath.AmbiguousConcept) as error:
            resolve(graph, "cold")
        assert set(error.value.choices) == {"C9000006", "C9000007"}
        assert resolve(graph, "cold", expected=["Disorder"]).id == "C9000007"
        with pytest.raises(sempath.UnknownConcept, match=r"(?s)nearest.*Alphazol"):
            resolve(graph, "alphazoll")


def test_find(literature):
    assert [c.id for c in sempath.find(literature, "deltosis")] == [DELTOSIS[0], B]
    assert [c.id for c in sempath.find(literature, "alph")] == [A]
    assert [c.id for c in sempath.find(literature, "cold", type="npop")] == ["C9000006"]
    assert [c.id for c in sempath.find(literature, "cold", type="Disorder")] == ["C9000007"]
    for syntax in ["*", '"', "\\", "name:(", "/a/ ~ ^"]:
        with pytest.raises(sempath.UnknownConcept):
            sempath.find(literature, "zzz" + syntax + "zzz")


def test_relations(literature):
    rows = sempath.relations(literature, "Betitis", "Alphazol")
    assert [(r.subject, r.predicate, r.support, r.against, r.first_year) for r in rows] == [
        (A, "TREATS", 3, 1, 1999),
        (A, "MAY_TREAT", 1, 0, None),
        (A, "NEG_TREATS", 1, 0, None),
    ]
    assert not rows.cut
    assert sempath.relations(literature, A, top=5).cut
    assert not sempath.relations(literature, A, top=6).cut
    assert [r.predicate for r in sempath.relations(literature, "C9000008")] == ["AFFECTS", "ISA"]


def test_evidence_pages_through_sentences(literature):
    rows = sempath.evidence(literature, "Betitis", "Alphazol", top=0)
    assert [(r.predicate, r.pmid, r.year) for r in rows] == [
        *[("TREATS", 11, 2005)] * 2,
        ("TREATS", 12, 1999),
        ("TREATS", 13, None),
        ("MAY_TREAT", None, None),
        ("NEG_TREATS", 14, None),
    ]
    assert rows[2].sentence == 'Sentence 3, with "β".'
    assert sempath.evidence(literature, A, B, top=2, offset=2) == rows[2:4]
    assert [row.pmid for row in sempath.evidence(literature, A, B, predicate="neg_treats")] == [14]


def test_evidence_follows_aliases_and_keeps_sources_apart(literature):
    [merged] = sempath.evidence(literature, "GAM1 gene", "Deltosis")
    assert (merged.subject, merged.pmid) == ("C9000003", 16)
    [own] = sempath.evidence(literature, HOSTILE, "Lonely")
    assert (own.sentence, own.source) == ("Mine.", "mine")


def test_a_query_runs_by_name(literature):
    rows = sempath.cypher(literature, "relations", {"concept": A, "other": B})
    assert rows == sempath.relations(literature, A, B).records()
    [row] = sempath.cypher(literature, "MATCH p = ()-[:TREATS]->() RETURN p")
    assert row["p"]["edges"][0].items() >= {"subject": A, "pmids": [12, 11, 13]}.items()


def test_initials_and_slips_of_typing(dated):
    def found(text):
        return [concept.id for concept in sempath.find(dated, text)]

    assert found("ALS") == ["X1", "X2"]
    assert found("als") == ["X2", "X1"]
    assert found("metfromin") == ["X3", "X4"]
    assert found("amyotropic lateral sclerossis") == ["X1"]


def test_counter_evidence(literature, dated):
    rows = sempath.evidence(literature, A, B)
    assert [row.predicate for row in rows if row.counter] == ["NEG_TREATS"]
    chosen = sempath.evidence(literature, B, A, predicate="treats")
    assert chosen.notes == [
        "Counter-evidence to TREATS: NEG_TREATS (support 1). --counter lists it."
    ]
    assert sempath.evidence(literature, A, B, counter=True) == rows[-1:]

    edges = Plain().support
    s, _, o = next(
        (s, p, o)
        for s, p, o in edges
        if p == "TREATS" and s != o and edges[s, "CAUSES", o] and not edges[o, p, s]
    )
    against = sempath.evidence(dated, o, s, predicate="TREATS", counter=True, top=0)
    assert {(row.subject, row.predicate) for row in against} - {(s, "NEG_TREATS")} == {
        (s, "CAUSES")
    }
