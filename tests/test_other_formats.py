"""SemRep, UMLS, the Semantic Network and Hetionet."""

import pytest
from conftest import claims_behind
from samples import mrconso, mrrel, mrsty, semrep_relation, synonym, write
from sempath.analysis.prediction.domain import network_type_pairs
from sempath.workspace.folder import Edition
from sempath.workspace.manifest import Build, Manifest

A, B, C = "C9000001", "C9000002", "C9000003"
DRUG = f"{A}|Alphamab|aapp,gngm,phsu|aapp||"
DISEASE = f"{B}|Betitis|dsyn|dsyn||"


def edition_of(workspace, graph):
    [build] = workspace.builds.iterdir()
    return Edition(workspace, Manifest(tuple(graph.parts), Build(build.name, "", 0, 0, 0)))


def test_semrep(tables_of, tmp_path, workspace):
    lines = [
        "SE|77||ab|1|text|0|20|It works | well.\n",
        f"SE|77||ab|1|entity|{C}|Unrelated|dsyn|||x|||0|1000|1|2\n",
        semrep_relation(77, DRUG, "TREATS(INFER)", DISEASE),
        "[12]: *** ERROR *** ERROR *** ERROR ***\n\n",
        "SE|notes||ab|1|text|As version 1.7 writes it.\n",
        semrep_relation("notes", DRUG, "TREATS", DISEASE, "negation"),
        semrep_relation("notes", DRUG, "TREATS", DISEASE, number=2),
        semrep_relation(78, "||gngm,aapp|gngm|902,903|B1,B2", "CAUSES", DISEASE),
        "SE|78||ab|1|relation|0|0|cut\n",
    ]
    graph = tables_of(write(tmp_path, "out.txt.gz", "".join(lines)))
    assert set(graph.nodes) == {A, B, "NCBIGene:902", "NCBIGene:903"}
    assert graph.edges[A, "TREATS", B].items() >= {"support": 2, "against": 1}.items()
    assert graph.nodes[A][":LABEL"] == "Concept;Chemical"
    assert [(t.rows, t.first_line) for t in graph.parts[0].rejected] == [(1, 10)]
    rows = claims_behind(edition_of(workspace, graph), graph.edges, A, B)
    assert [(row.edge.predicate, row.pmid, row.sentence) for row in rows] == [
        ("TREATS", 77, "It works | well."),
        ("TREATS", None, None),
        ("NEG_TREATS", None, "As version 1.7 writes it."),
    ]


def test_mrrel_reads_cui2_rela_cui1_and_keeps_one_of_each_mirror(tables_of, tmp_path):
    rows = [
        *[mrrel(B, "RO", A, "may_treat"), mrrel(A, "RO", B, "may_be_treated_by")] * 2,
        mrrel(A, "RO", B, "may_be_treated_by", sab="NDFRT"),
        *(mrrel(A, "PAR", C), mrrel(C, "CHD", A)),
        *(mrrel(A, "RO", C, "has_colour"), mrrel(C, "RO", A, "colour_of")),
        *(mrrel(A, "RO", C, "has_smell"), mrrel(C, "RO", A, "smell_of")),
        *(mrrel(B, "RO", C), mrrel(C, "RO", B)),
        *(mrrel(A, "SY", A), mrrel(A, "SIB", B), mrrel(A, "RO", B, "old", suppress="O")),
    ]
    graph = tables_of(write(tmp_path, "MRREL.RRF", "".join(rows).replace("\n", "\r\n")))
    assert {triple: edge["support"] for triple, edge in graph.edges.items()} == {
        (A, "MAY_TREAT", B): 2,
        (A, "CHD", C): 1,
        (A, "COLOUR_OF", C): 1,
        (A, "SMELL_OF", C): 1,
        (B, "RO", C): 1,
    }
    assert all(edge["curated"] and edge["pmids"] == [] for edge in graph.edges.values())
    assert sum(tally.rows for tally in graph.parts[0].left_out) == 3


def test_names_and_types_come_from_umls_first(tables_of, tmp_path):
    names = [
        synonym(A, '"NA"'),
        mrconso(A, "Alphazol", atom="MSH|MH|D900001"),
        mrconso(A, "Alphazole", language="FRE"),
        synonym(A, "Obsolete", suppress="O"),
        synonym(A, "Entry term", atom="MSH|ET|D900002"),
        mrconso(B, "Seulement", language="FRE"),
    ]
    write(tmp_path / "in", "MRCONSO.RRF", "".join(names))
    write(tmp_path / "in", "MRSTY.RRF", mrsty(A, "T110") + mrsty(A, "T121"))
    mine = "subject,subject_name,subject_type,predicate,object\n"
    mine += f"MESH:D900001,mine,phsu,TREATS,{B}\nMESH:D900002,x,phsu,TREATS,{B}\n"
    write(tmp_path / "in", "mine.csv", mine)
    graph = tables_of(tmp_path / "in")
    expected = {"name": "Alphazol", "synonyms": ['"NA"', "Entry term", "mine"]}
    expected |= {"types": ["phsu", "strd"], "xrefs": ["MESH:D900001"]}
    assert graph.nodes[A].items() >= expected.items()
    assert graph.nodes[B]["name"] == "Seulement"
    assert set(graph.edges) == {(A, "TREATS", B), ("MESH:D900002", "TREATS", B)}


NETWORKS = {
    "SRSTRE1": "T121|T900|T047|\nT195|T900|T047|\nT121|T901|T001|\n",
    "SRSTRE2": "Pharmacologic Substance|treats|Disease or Syndrome|\n"
    "Antibiotic|treats|Disease or Syndrome|\n",
    "SRSTR": "Antibiotic|isa|Pharmacologic Substance|D|\nEntity|isa||D|\n"
    "Vitamin|isa|Pharmacologic Substance|D|\nVitamin|treats|Disease or Syndrome|B|\n"
    "Pharmacologic Substance|treats|Disease or Syndrome|D|\n",
}


@pytest.mark.parametrize("name", NETWORKS)
def test_each_form_of_the_semantic_network(tables_of, tmp_path, workspace, name):
    write(tmp_path / "in", name, NETWORKS[name])
    write(tmp_path / "in", "SRDEF", "RL|T900|treats|R1|Words.||||TS|treated_by|\n")
    write(tmp_path / "in", "MRSTY.RRF", mrsty(A, "T121"))
    edition = edition_of(workspace, tables_of(tmp_path / "in"))
    assert network_type_pairs(edition, "TREATS") == {("phsu", "dsyn"), ("antb", "dsyn")}


def test_hetionet(tables_of, tmp_path):
    nodes = "id\tname\tkind\nCompound::DB9\tAlphazol\tCompound\nDisease::DOID:9\tbetitis\tDisease\n"
    nodes += "Side Effect::C9\tBetitis\tSide Effect\nGene::9\tGAM1\tGene\n"
    edges = "source\tmetaedge\ttarget\nCompound::DB9\tCtD\tDisease::DOID:9\n"
    edges += "Compound::DB9\tCcSE\tSide Effect::C9\nGene::9\tGr>G\tGene::9\n"
    graph = tables_of(write(tmp_path, "n.tsv", nodes), write(tmp_path, "e.sif.gz", edges))
    assert [triple[1] for triple in graph.edges] == ["CAUSES", "TREATS", "REGULATES"]
    labels = [node[":LABEL"].removeprefix("Concept;") for node in graph.nodes.values()]
    assert labels == ["Chemical", "Disorder", "Gene", "Phenotype"]
    assert graph.nodes["Side Effect::C9"]["types"] == ["Side Effect"]
    assert graph.nodes["Gene::9"]["xrefs"] == ["NCBIGene:9"]
