"""Which ids are one concept."""

import dataclasses
import os
import random
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
import sempath
from dictionary_samples import (
    claims_on,
    descriptor,
    gene_info,
    hgnc,
    mesh_xml,
    mrcui,
    obo,
    term,
)
from samples import BETITIS, PREDICATION, mrconso, mrrel, mrsty, predication, synonym, write
from sempath.loader import concepts
from sempath.loader.inputs import find_inputs
from sempath.loader.merge import merge
from sempath.loader.sources import read_sources
from sempath.workspace.errors import InputError
from sempath.workspace.folder import new_id
from sempath.workspace.tables import (
    GRAPH_TABLES,
    NameRank,
    Origin,
    attach_parts,
    database,
    parquet,
)

A, B, C, D, E, F = (f"C900000{n}" for n in range(1, 7))
OLD, OLDER, GONE, SPLIT, RELATED, LOOP, POOL = (f"C800000{n}" for n in range(1, 8))


def write_all(folder, files):
    for name, content in files.items():
        write(folder, name, "".join(content))
    return folder


@pytest.fixture
def merged(tables_of, tmp_path):
    return lambda files: tables_of(write_all(tmp_path / new_id(), files))


def affecting(graph):
    """The papers of each concept's claim on X. `claims_on` numbers them from 1."""
    return {ends[0]: edge["pmids"] for ends, edge in graph.edges.items() if ends[2] == "X"}


def note(graph, start):
    [found] = [text for text in graph.notes if start in text]
    return found.rpartition(" (")[2].removesuffix(").")


def parts_of(workspace, folder, sab=()):
    inputs, _ = find_inputs([folder], None, workspace.folder)
    inputs = [dataclasses.replace(i, vocabularies=sab * i.format.has_vocabularies) for i in inputs]
    return read_sources(workspace, (), inputs, None, False)


def test_stored_numbers_keep_their_meaning():
    assert [Origin(n).name for n in range(3)] == ["UMLS", "TABLE", "MENTION"]
    ranks = ["UMLS", "TABLE", "MENTION", "SYNONYM", "FOREIGN"]
    assert [NameRank(n).name for n in range(5)] == ranks


def test_only_a_merge_into_one_successor_is_followed(merged):
    history = [
        *(mrcui(OLD, "SY", A), mrcui(OLD, "RO", B), mrcui(OLDER, "SY", OLD), mrcui(GONE, "DEL")),
        *(mrcui(SPLIT, "SY", A), mrcui(SPLIT, "SY", B), mrcui(RELATED, "RB", A)),
        *(mrcui(LOOP, "SY", POOL), mrcui(POOL, "SY", LOOP), mrcui(C, "SUBX"), mrcui(D, "SY")),
    ]
    ids = (A, OLD, OLDER, GONE, SPLIT, RELATED, LOOP, C)
    graph = merged({"history.txt": history, "mine.csv": claims_on(*ids)})
    assert affecting(graph) == {
        A: [1, 2, 3],
        GONE: [4],
        SPLIT: [5],
        RELATED: [6],
        LOOP: [7],
        C: [8],
    }
    assert graph.nodes[A]["xrefs"] == [OLD, OLDER]
    assert note(graph, "deleted") == GONE
    assert note(graph, "one successor") == f"{SPLIT}, {RELATED}, {LOOP}"
    assert [(t.cause, t.first_line) for t in graph.parts[0].rejected] == [
        ("the successor is not a CUI", 11)
    ]


def test_a_successor_takes_over_in_every_table(merged):
    graph = merged(
        {
            "MRCUI.RRF": mrcui(OLD, "SY", A) + mrcui(OLDER, "SY", C),
            "MRSTY.RRF": mrsty(OLD, "T047"),
            "MRREL.RRF": mrrel(OLD, "RO", B, "may_treat"),
            "GENERIC_CONCEPT.csv": f"1,{OLD},x\n",
            PREDICATION: predication((f"{OLDER}|901", "Old gene|G", "gngm"), "CAUSES", BETITIS),
            "doid.obo": obo(term(91, "alphosis", f"xref: UMLS_CUI:{OLD}")),
            "mine.csv": claims_on("DOID:91", "NCBIGene:901"),
        }
    )
    assert set(graph.nodes) == {A, B, C, "X"}
    assert affecting(graph) == {A: [1], C: [2]}
    assert (B, "MAY_TREAT", A) in graph.edges
    assert graph.nodes[A].items() >= {"types": ["dsyn"], "generic": True}.items()
    assert graph.nodes[C]["name"] == "Old gene"


def test_a_gene_joins_the_cui_of_its_hgnc_code(merged):
    codes = {A: 91, C: 92, D: 92, E: 93, F: 94}
    names = [mrconso(cui, f"{cui} gene", atom=f"HGNC|PT|HGNC:{n}") for cui, n in codes.items()]
    allele = ("C9000009|901", "GAM1 allele|GAM1", "gngm")
    graph = merged(
        {
            "MRCONSO.RRF": names,
            "MRSTY.RRF": [mrsty(cui, "T047" if cui == E else "T028") for cui in codes],
            "hgnc.txt": hgnc(*((90 + n, f"GAM{n}", 900 + n) for n in range(1, 5))),
            "gene_info": gene_info(905, "GAM4", "HGNC:HGNC:94"),
            PREDICATION: predication(allele, "CAUSES", BETITIS),
            "mine.csv": claims_on("HGNC:91", *(f"NCBIGene:{n}" for n in range(901, 905))),
        }
    )
    # Two CUIs have HGNC:92, a disease has 93, and the dictionaries disagree on 94.
    apart = {"NCBIGene:902": [3], "NCBIGene:903": [4], "NCBIGene:904": [5]}
    assert affecting(graph) == {A: [1, 2], **apart}
    assert note(graph, "apart from CUIs") == "NCBIGene:902, NCBIGene:903"
    assert note(graph, "HGNC and NCBI") == "NCBIGene:904"
    assert graph.nodes[A].items() >= {"name": f"{A} gene", "types": ["gngm"]}.items()
    assert graph.nodes[A]["xrefs"] == ["HGNC:91", "NCBIGene:901"]


def test_mesh_and_omim_join_the_cui_of_their_main_heading(merged):
    graph = merged(
        {
            "MRCONSO.RRF": [
                mrconso(A, "Alphazol", atom="MSH|NM|C900001"),
                mrconso(B, "Betitis", atom="OMIM|PT|900002"),
                mrconso(C, "Fading", atom="MSH|MH|D900003"),
                mrconso(D, "Drift", atom="MSH|MH|D900004"),
            ],
            "MRSTY.RRF": map(mrsty, (A, B, C, D), ("T121", "T047", "T040", "T040")),
            "desc.xml": mesh_xml(descriptor("D900004", "Drift", "C23", "Drifting")),
            "mine.csv": claims_on(
                ("MESH:C900001", "chemical"),
                ("OMIM:900002", "disease"),
                ("MESH:D900003", "disease"),
                "MESH:D900004",  # MeSH's own branch does not overrule UMLS
            ),
        }
    )
    assert affecting(graph) == {A: [1], B: [2], "MESH:D900003": [3], D: [4]}
    assert graph.nodes["MESH:D900003"]["name"] == "Fading (MESH:D900003)"
    assert graph.nodes[D].items() >= {"synonyms": ["Drifting"], "types": ["orgf"]}.items()


DISEASES = obo(
    term(91, "alphosis", "xref: MESH:D900001", f"xref: UMLS_CUI:{A}", "xref: OMIM:900001"),
    term(92, "betitis", "xref: MESH:D900002", 'synonym: "B disease" EXACT []'),
    term(93, "gammitis 1", "xref: MESH:D900003"),
    term(94, "gammitis 2", "xref: MESH:D900003"),
    term(95, "poisoning", "xref: MESH:D900005"),
    term(96, "rare thing", "xref: MIM:900006"),
    term(97, "unused"),
)


def test_a_doid_joins_one_concept_and_ties_no_two_together(merged):
    ids = [*(f"DOID:{n}" for n in (91, 92, 93, 95, 96)), A, "OMIM:900001", "OMIM:900006"]
    ids += ["MESH:D900001", "MESH:D900002", "MESH:D900003", ("MESH:D900005", "chemical")]
    graph = merged({"doid.obo": DISEASES, "mine.csv": claims_on(*ids)})
    assert affecting(graph) == {
        **{A: [1, 6], "MESH:D900001": [9], "OMIM:900001": [7]},
        **{"MESH:D900002": [2, 10], "OMIM:900006": [5, 8]},
        **{"DOID:93": [3], "MESH:D900003": [11], "DOID:95": [4], "MESH:D900005": [12]},
    }
    assert note(graph, "DOIDs") == "DOID:93, DOID:95"
    assert graph.nodes["OMIM:900001"]["name"] == "alphosis (OMIM:900001)"
    assert graph.nodes["OMIM:900006"]["name"] == "rare thing"


def test_dictionaries_name_a_graph_without_adding_twins(merged, workspace):
    graph = merged(
        {
            "doid.obo": DISEASES,
            "desc.xml": mesh_xml(descriptor("D900002", "Beta Disease"), descriptor("D900009", "Z")),
            "hgnc.txt": hgnc((91, "GAM1", 901), (92, "GAM2", 902)),
            "gene_info": gene_info(901, "GAM1", "HGNC:HGNC:91"),
            "mine.csv": claims_on(("MESH:D900002", "disease"), ("NCBIGene:901", "gene"), "GAM2"),
        }
    )
    assert [node["name"] for node in graph.nodes.values()] == ["GAM2", "Beta Disease", "GAM1", "X"]
    assert graph.nodes["MESH:D900002"]["synonyms"] == ["B disease", "betitis"]
    assert {"GAM1a", "GAM1x"} < set(graph.nodes["NCBIGene:901"]["synonyms"])
    assert graph.notes == []
    [file] = workspace.builds.glob("*/aliases.parquet")
    aliases = duckdb.sql(f"SELECT alias, id FROM {parquet(file)} WHERE alias <> id").fetchall()
    assert aliases == [("DOID:92", "MESH:D900002"), ("HGNC:91", "NCBIGene:901")]


def test_hetionet_keeps_its_ids_and_gains_synonyms(merged):
    nodes = "id\tname\tkind\nGene::901\tOLD1\tGene\nDisease::DOID:92\tbetitis\tDisease\n"
    graph = merged({"n.tsv": nodes, "doid.obo": DISEASES, "hgnc.txt": hgnc((91, "GAM1", 901))})
    assert {id_: (node["name"], node["synonyms"][0]) for id_, node in graph.nodes.items()} == {
        "Disease::DOID:92": ("betitis", "B disease"),
        "Gene::901": ("OLD1", "GAM1"),
    }


EVERYTHING = {
    "MRCONSO.RRF": [
        mrconso(A, "Alphosis"),
        synonym(A, "Alpha Disease", atom="MSH|MH|D900001"),
        synonym(A, "Aches, Alpha", atom="MSH|ET|D900001"),
        mrconso(C, "GAM1 gene", atom="HGNC|PT|HGNC:91"),
        mrconso(D, "Elsewhere"),
    ],
    "MRSTY.RRF": [mrsty(A, "T047"), mrsty(C, "T028"), mrsty(D, "T047")],
    "MRCUI.RRF": mrcui(OLD, "SY", A),
    "doid.obo": DISEASES,
    "desc.xml": mesh_xml(descriptor("D900001", "Alpha Disease"), descriptor("D900002", "Beta")),
    "hgnc.txt": hgnc((91, "GAM1", 901), (92, "GAM2", 902)),
    "gene_info": gene_info(902, "GAM2B", "HGNC:HGNC:92"),
    PREDICATION: predication((OLD, "Old", "dsyn"), "AFFECTS", ("901", "GAM1", "gngm")),
    "mine.csv": claims_on("DOID:91", "MESH:D900001", "DOID:92", "MESH:D900002", "HGNC:92"),
}


def test_the_order_of_the_parts_changes_nothing(workspace, tmp_path):
    parts = parts_of(workspace, write_all(tmp_path / "in", EVERYTHING)).parts
    orders = [parts, parts[::-1], *(random.Random(n).sample(parts, len(parts)) for n in range(2))]
    results = [merge(workspace.sources, order, workspace.builds / new_id()) for order in orders]
    assert len({(result.build.fingerprint, *result.notes) for result in results}) == 1
    assert (results[0].build.concepts, results[0].build.edges) == (6, 4)


def nodes_in_batches(workspace, parts):
    with database() as db:
        attach_parts(db, workspace.sources, parts, GRAPH_TABLES)
        count = concepts.settle_concepts(db)
        db.register("degrees", pa.table({"node": range(count), "degree": [0] * count}))
        return [batch.to_pylist() for batch in concepts.node_batches(db)]


def test_nodes_are_the_same_in_small_batches(workspace, tmp_path, monkeypatch):
    parts = parts_of(workspace, write_all(tmp_path / "in", EVERYTHING)).parts
    [whole] = nodes_in_batches(workspace, parts)
    monkeypatch.setattr(concepts, "NODES_PER_BATCH", 4)
    assert nodes_in_batches(workspace, parts) == [whole[:4], whole[4:]]
    assert [node[":ID"] for node in whole] == list(range(6))


def test_sab_chooses_rows_and_concepts(workspace, tmp_path):
    folder = write_all(tmp_path / "in", {k: EVERYTHING[k] for k in ("MRCONSO.RRF", "MRSTY.RRF")})
    changes = parts_of(workspace, folder, sab=("MSH", "O'TYPO"))
    [[node]] = nodes_in_batches(workspace, changes.parts)
    assert (node["name:string"], node["synonyms:string[]"]) == ("Alpha Disease", ["Aches, Alpha"])
    assert [(t.cause, t.rows) for t in changes.added[0].left_out] == [("of other vocabularies", 3)]
    assert changes.notes == ["MRCONSO.RRF: no row is from O'TYPO. --sab takes HGNC, MSH, NCI."]
    with pytest.raises(InputError, match="no row is from MESH"):
        sempath.load(sempath.open(tmp_path / "other"), folder, sab="mesh")


@pytest.mark.slow
def test_merged_ids_resolve_whatever_the_order_of_loads(workspace, tmp_path):
    folder = write_all(tmp_path / "in", EVERYTHING)
    later = [folder / name for name in ("MRCUI.RRF", "hgnc.txt", "doid.obo")]
    sempath.load(workspace, set(folder.iterdir()) - set(later))
    build = sempath.load(workspace, later).build
    at_once = merge(workspace.sources, parts_of(workspace, folder).parts, tmp_path / "build")
    assert build.fingerprint == at_once.build.fingerprint
    for text in (OLD, "DOID:91", "mesh:d900001", "alpha disease"):
        assert sempath.find(workspace, text)[0].id == A
        assert len(sempath.evidence(workspace, text, "NCBIGene:901")) == 1


@pytest.mark.slow
@pytest.mark.skipif("SEMPATH_TEST_DATA" not in os.environ, reason="needs real data")
def test_real_dictionaries(tables_of, tmp_path):
    mine = claims_on("MESH:D001749", "DOID:11054", "NCBIGene:7157", "HGNC:11998")
    real = Path(os.environ["SEMPATH_TEST_DATA"]) / "dictionaries"
    graph = tables_of(real, write(tmp_path, "mine.csv", mine))
    assert affecting(graph) == {"MESH:D001749": [1, 2], "NCBIGene:7157": [3, 4]}
    assert [n["name"] for n in graph.nodes.values()] == ["Urinary Bladder Neoplasms", "TP53", "X"]
    assert not any(part.rejected for part in graph.parts)
