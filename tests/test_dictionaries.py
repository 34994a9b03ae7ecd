"""Reading HGNC, gene_info, the Disease Ontology and MeSH."""

import pytest
import sempath
from dictionary_samples import (
    GENE_INFO_HEADER,
    claims_on,
    descriptor,
    gene_info,
    hgnc,
    mesh_xml,
    obo,
    supplement,
    term,
)
from hypothesis import given
from hypothesis import strategies as st
from samples import write
from sempath.loader.readers import disease_ontology, mesh
from sempath.workspace.errors import InputError
from sempath.workspace.input_file import InputFile


@pytest.fixture
def named_by(tables_of, tmp_path):
    """Merge a dictionary with claims on some ids. Returns the graph and the dictionary's part."""

    def read(name, content, *ids):
        graph = tables_of(write(tmp_path, name, content), write(tmp_path, "c.csv", claims_on(*ids)))
        del graph.nodes["X"]
        return graph, graph.parts[0]

    return read


def summary(graph):
    return {id_: (node["name"], node[":LABEL"][8:]) for id_, node in graph.nodes.items()}


def tallies(found):
    return {tally.cause: (tally.rows, tally.first_line) for tally in found}


def test_hgnc(named_by):
    text = hgnc((91, "GAM1", 901), (92, "UNUSED", 902), (93, "BAD", "n/a"), (94, "LOOSE", ""))
    text = text.replace("GAM1 factor", "GAM1\xa0factor")
    text = text.replace("GAM1a|GAM1b", '"GAM1a|GAM1b"') + "HGNC:95\tOLD\t\tEntry Withdrawn\t\t\t\n"
    graph, part = named_by("genes.txt", text, "NCBIGene:901", "HGNC:94")
    assert summary(graph) == {"NCBIGene:901": ("GAM1", "Gene"), "HGNC:94": ("LOOSE", "Gene")}
    expected = {"synonyms": ["GAM1 factor", "GAM1a", "GAM1b"], "xrefs": ["HGNC:91"]}
    assert graph.nodes["NCBIGene:901"].items() >= expected.items()
    assert (part.source, part.kind, part.kept) == ("hgnc", "hgnc", 3)
    assert tallies(part.rejected + part.left_out) == {
        "the gene id is not a number": (1, 4),
        "withdrawn": (1, 6),
    }


def test_a_users_table_with_hgnc_columns_is_still_theirs(tables_of, tmp_path):
    graph = tables_of(write(tmp_path, "t.csv", "id,name,hgnc_id,symbol\nmine,Mine,HGNC:91,GAM1\n"))
    assert graph.nodes["mine"]["name"] == "Mine"


@pytest.mark.parametrize("old_layout", [False, True])
def test_gene_info_keeps_the_usual_species_and_its_first(named_by, old_layout):
    rows = [
        gene_info(900, "gamA", taxon=7),
        gene_info(905, "NEWENTRY", taxon=7),
        gene_info(903, "gamB", taxon=9),
        gene_info(901, "GAM1", "MIM:900001|HGNC:HGNC:91|Ensembl:ENSG9"),
        gene_info(902, "Gam1", taxon=10090),
    ]
    text = GENE_INFO_HEADER + "".join(rows)
    if old_layout:
        text = "#Format: tax_id GeneID Symbol LocusTag (tabs)\n" + "".join(rows)
        text = text.replace("\t-\n", "\n")
    graph, part = named_by("all.gz", text, *(f"NCBIGene:{n}" for n in range(900, 904)))
    names = [node["name"] for node in graph.nodes.values()]
    assert names == ["gamA (taxon 7)", "GAM1", "Gam1 (mouse)", "NCBIGene:903"]
    expected = {"synonyms": ['5" factor', "GAM1x", "GAM1y"]}
    expected["xrefs"] = ["Ensembl:ENSG9", "HGNC:91", "OMIM:900001"]
    assert graph.nodes["NCBIGene:901"].items() >= expected.items()
    assert (part.source, part.rejected) == ("gene-info", ())
    assert tallies(part.left_out) == {"placeholders": (1, 3), "of other species": (1, 4)}


def test_disease_ontology(named_by):
    text = obo(
        term(
            91,
            "betitis\\, type 2 ! a comment",
            "alt_id: DOID:90",
            'synonym: "the \\"B\\" disease" EXACT []',
            'synonym: "itis" BROAD []',
            'xref: MIM:900001 {source="x"}',
            "xref: UMLS_CUI:C9000002",
        ),
        term(92, "obsolete deltosis", "is_obsolete: true"),
        term(93, ""),
        term(94, "whole"),
    )
    graph, part = named_by("diseases.txt", text.replace("\n", "\r\n"), "DOID:90")
    assert summary(graph) == {"DOID:91": ("betitis, type 2", "Disorder")}
    expected = {"synonyms": ['the "B" disease'], "xrefs": ["C9000002", "DOID:90", "OMIM:900001"]}
    assert graph.nodes["DOID:91"].items() >= expected.items()
    assert tallies(part.rejected + part.left_out) == {"no name": (1, 18), "obsolete": (1, 13)}


_DESCRIPTORS = [
    ("D900001", "Betitis & Co", "G05.1 C04.5", "Disorder"),
    ("D900002", "Alphazol", "D02.1", "Chemical"),
    ("D900003", "Gammase", "D08.811.1", "Gene"),
    ("D900004", "Alphamab", "D12.776.124.486.485.114.224.1 D12.776.377.1", "Chemical"),
    ("D000900005", "Gloom", "F01.1 F03.1", "Disorder"),
    ("D900006", "Unplaced", "", "Other"),
]


def test_mesh_descriptors_read_alike_from_xml_and_from_the_table(named_by):
    ids = [f"MESH:{id_}" for id_, *_ in _DESCRIPTORS]
    xml = mesh_xml(*(descriptor(*entry[:3], "Another") for entry in _DESCRIPTORS))
    graph, part = named_by("desc2099.gz", xml, *ids)
    assert summary(graph) == {f"MESH:{id_}": (name, group) for id_, name, _, group in _DESCRIPTORS}
    assert all(node["synonyms"] == ["Another"] for node in graph.nodes.values())
    assert (part.source, part.kind) == ("mesh", "mesh-descriptors")
    rows = [f"{i}\t{name}\tAnother\t{t.replace(' ', '|')}\t\n" for i, name, t, _ in _DESCRIPTORS]
    assert named_by("t.tsv", "\ufeff" + "".join(rows), *ids)[0].nodes == graph.nodes


def test_mesh_supplement(named_by):
    records = [supplement(f"C90000{n}", f"Name {n}", n) for n in range(1, 8)]
    xml = mesh_xml(*records, "\n" * 70_000, supplement("Q1", "Odd"))
    graph, part = named_by("s.xml", xml, *(f"MESH:C90000{n}" for n in range(1, 8)))
    groups = ["Chemical", "Procedure", "Disorder", "Organism", "Organism", "Anatomy", "Other"]
    assert [group for _, group in summary(graph).values()] == groups
    line = xml[: xml.index("Q1")].count("\n") + 1
    assert part.kind == "mesh-supplement"
    assert tallies(part.rejected) == {"the id is not MeSH's": (1, line)}


def test_xml_reads_no_other_file(named_by, tmp_path):
    other = write(tmp_path, "other.txt", "PRIVATE")
    broken = write(tmp_path, "broken.dtd", "<!not a DTD")
    doctype = f'SYSTEM "{broken.as_uri()}" [<!ENTITY x SYSTEM "{other.as_uri()}">]'
    xml = mesh_xml(descriptor("D900001", "A"), descriptor("D900002", "B@"), doctype=doctype)
    graph, part = named_by("d.xml", xml.replace("@", "&x;"), "MESH:D900001", "MESH:D900002")
    assert [node["name"] for node in graph.nodes.values()] == ["A", "MESH:D900002"]
    assert [tally.cause for tally in part.rejected] == ["a name holds an entity or a tag"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("d.xml", mesh_xml(descriptor("D900001", "A"))[:-23], "d.xml, line 12: .* truncated"),
        ("desc2099.xml", "<html>Not found</html>", "no rows"),
        ("desc2099.xml", "<a>" + "<b/>" * (1 << 18), "no <DescriptorRecord> ends within"),
        ("doid.obo", obo(term(91, "a")) + "[Term]\nid: DOID:92\nna", "line 12: .* truncated"),
        ("hgnc_complete_set.txt", "a\tb\n1\t2\n", "no header with hgnc_id"),
    ],
    ids=range(5),
)
def test_a_damaged_dictionary_is_refused(tables_of, tmp_path, monkeypatch, name, text, message):
    monkeypatch.setattr(mesh, "MAX_RECORD_BYTES", 1 << 19)
    with pytest.raises(InputError, match=message):
        tables_of(write(tmp_path, name, text))


def test_dictionaries_alone_make_no_graph(workspace, tmp_path):
    report = sempath.load(workspace, write(tmp_path, "genes.txt", hgnc((91, "GAM1", 901))))
    assert (report.build, report.kept) == (None, 1)
    assert "adds none itself" in report.notes[0]


_NAMES = st.text('aβ<>&"\\{}!:|[] ', min_size=1).map(lambda text: " ".join(f"a{text}".split()))


@given(name=_NAMES, synonym=_NAMES)
def test_any_name_survives_xml_and_obo(tmp_path_factory, name, synonym):
    xml = mesh_xml(descriptor("D900001", name, "C01", synonym))
    file = InputFile(write(tmp_path_factory.getbasetemp(), "names.xml", xml))
    [row] = (mesh._row(record, "Descriptor") for record in mesh._records(file, "DescriptorRecord"))
    assert row.cells[1:3] == [name, f"{name}\x1f{synonym}"]

    escapes = {ord(mark): f"\\{mark}" for mark in '\\"{!'}
    stanza = disease_ontology._Term(1)
    stanza.values["name"].append(name.translate(escapes) + " {a=b} ! c")
    stanza.values["synonym"].append(f'"{synonym.translate(escapes)}" EXACT []')
    assert stanza.row().cells[1:4] == [name, "", synonym]
