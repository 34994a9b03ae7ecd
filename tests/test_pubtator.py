"""PubTator's relations, and the tables of years that date them."""

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ALPHAZOL, BETITIS, PREDICATION, predication, table, write
from sempath.loader.big_table import big_table_batches
from sempath.loader.inputs import find_inputs
from sempath.workspace import input_file
from sempath.workspace.errors import InputError
from sempath.workspace.input_file import InputFile
from sempath.workspace.user_table import find_header
from test_archives import zipped

DRUG, DISEASE = "MESH:C900001", "MESH:D900002"
ICITE_HEADER = ["pmid", "doi", "title", "year", "relative_citation_ratio", "cited_by"]


def relations(*rows):
    return "".join("\t".join(row.split()) + "\n" for row in rows)


def test_relations_get_ids_types_and_a_direction(tables_of, tmp_path):
    rows = relations(
        f"1 treat Chemical|{DRUG} Disease|{DISEASE}",
        f"2 treat Disease|{DISEASE} Chemical|{DRUG}",
        "3 associate Disease|OMIM:900003 Gene|901",
        f"4 inhibit Disease|{DISEASE} Gene|901;902",
        "5 interact Gene|902 Gene|901",
        f"6 cause Disease|{DISEASE} ProteinMutation|RS#:9004;HGVS:p.A1B;CorrespondingGene:901",
        f"7 cause SNP|RS#:9004 Disease|{DISEASE}",
        f"8 prevent DNAMutation|HGVS:c.5G>A;CorrespondingGene:902 Disease|{DISEASE}",
        f"9 newly_coined Mutation|tmVar:p|SUB|G|7|D;CorrespondingGene:902 Chemical|{DRUG}",
        f"10 cause DNAMutation|HGVS:c.5G>A Disease|{DISEASE}",
        f"11 treat Chemical|- Disease|{DISEASE}",
        f"PMC12 treat Chemical|{DRUG} Disease|{DISEASE}",
        f"13 treat {DRUG} Disease|{DISEASE}",
        f"14 associate Gene|TP53 Disease|{DISEASE}",
    )
    graph = tables_of(write(tmp_path, "any name.gz", rows))
    assert {triple: edge["pmids"] for triple, edge in graph.edges.items()} == {
        (DRUG, "TREATS", DISEASE): [1, 2],
        ("NCBIGene:901", "ASSOCIATED_WITH", "OMIM:900003"): [3],
        ("NCBIGene:901", "CORRELATES_NEGATIVELY", DISEASE): [4],
        ("NCBIGene:902", "CORRELATES_NEGATIVELY", DISEASE): [4],
        ("NCBIGene:902", "INTERACTS_WITH", "NCBIGene:901"): [5],
        ("dbSNP:rs9004", "CAUSES", DISEASE): [6, 7],
        ("Variant:902:c.5G>A", "PREVENTS", DISEASE): [8],
        (DRUG, "NEWLY_COINED", "Variant:902:p_SUB_G_7_D"): [9],
    }
    labels = [graph.nodes[id_][":LABEL"] for id_ in (DRUG, DISEASE, "NCBIGene:901")]
    assert labels == ["Concept;Chemical", "Concept;Disorder", "Concept;Gene"]
    names = [graph.nodes[id_]["name"] for id_ in ("dbSNP:rs9004", "Variant:902:c.5G>A")]
    assert names == ["rs9004", "c.5G>A of gene 902"]
    (part,) = graph.parts
    assert (part.source, part.kept, part.left_out[0].rows) == ("pubtator", 9, 2)
    assert sorted(tally.first_line for tally in part.rejected) == [12, 13, 14]


ICITE = table(
    [
        ICITE_HEADER,
        [1, "", 'On "quotes", and a backslash\\', 1999, 1.5, " ".join(["12345678"] * 200_000)],
        [3, "", "Undated", "", "", ""],
        [2, "", "Two\nlines", 2005, "", ""],
    ]
)
YEARS = {
    "icite_metadata.zip": zipped({"icite_metadata.csv": ICITE}),
    "mine.csv": "Our papers\nYear;PubMed ID\n1999.0;PMID:1\n\n2005;2\nNA;3\n",
    "dates.tsv": "pmid\tPublication Date\n1\t1999 Dec-2000 Jan\n2\t3/4/2005\n",
    "bare.csv": "1,1999\n2,2005\n",
}


@pytest.mark.parametrize("name", YEARS)
def test_a_table_of_years_dates_every_source(tables_of, tmp_path, name):
    claims = relations(*(f"{n} treat Chemical|{DRUG} Disease|{DISEASE}" for n in (3, 2, 1)))
    graph = tables_of(
        write(tmp_path, name, YEARS[name]),
        write(tmp_path, "relation2pubtator3.gz", claims),
        write(tmp_path, PREDICATION, predication(ALPHAZOL, "TREATS", BETITIS, 2)),
    )
    assert (graph.parts[0].kept, graph.parts[0].rejected) == (2, ())
    dated = {subject: (e["pmids"], e["years"]) for (subject, _, _), e in graph.edges.items()}
    assert dated == {DRUG: ([1, 2, 3], [1999, 2005]), ALPHAZOL[0]: ([2], [2005])}


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        (",".join(ICITE_HEADER), "icite"),
        ("PMID,Title,Authors,Publication Year,Create Date", "paper-years"),
        ("id,pmid,year,type", "paper-years"),
        ("pmid,name,type,year", "paper-years"),
        ("id,name,types,pmid,year", "concepts"),
        ("pmid,year,id,name,types", "concepts"),
        ("id,name,pmid,year", "concepts"),
        ("cui,semtype,pmid,year", "concepts"),
        ("subject,predicate,object,pmid,year", "triples"),
        ("subject,object,pmid,year", None),
        ("from,relation,to,pmid,year", None),
    ],
)
def test_papers_are_told_from_concepts_and_claims(tmp_path, header, kind):
    write(tmp_path, "other.csv", "id,name\n")
    write(tmp_path, "t.csv", header + "\n")
    inputs, _ = find_inputs([tmp_path], None, tmp_path / "workspace")
    assert {item.file.name: item.format.kind for item in inputs}.get("t.csv") == kind


def read_big(path):
    file = InputFile(path)
    header = find_header(file, {c: (c,) for c in "zx"}, lambda found: len(found) == 2)
    batches = list(big_table_batches(file, header))
    rows = [tuple(row.values()) for batch in batches for row in batch.rows.to_pylist()]
    return rows, [row.line for batch in batches for row in batch.misshapen]


@given(
    rows=st.lists(st.tuples(*[st.text('a1é ,\t"\\\n', max_size=5)] * 4), max_size=8),
    block=st.integers(1, 80),
    separator=st.sampled_from("\t,"),
    ending=st.sampled_from(["\n", "\r\n"]),
)
def test_a_big_table_reads_as_it_was_written(tmp_path_factory, rows, block, separator, ending):
    records = [table([row], separator, lineterminator=ending) for row in [["Title"], "xyzw", *rows]]
    path = write(tmp_path_factory.getbasetemp(), "big.csv", "".join(records))
    with patch.object(input_file, "BLOCK_BYTES", block):
        read = read_big(path)
    lines = [1 + "".join(records[:n]).count("\n") for n in range(2, len(records))]
    assert read == ([(line, z, x) for line, (x, _, z, _) in zip(lines, rows, strict=True)], [])


def test_faulty_rows_of_a_big_table_cost_only_themselves(tmp_path):
    text = 'x,y,z\n1,"open,a\n2,5" disk,b\n\n3,too,many,c\n4\n5,"fine",d'
    assert read_big(write(tmp_path, "t.csv", text)) == ([(3, "b", "2"), (7, "d", "5")], [2, 5, 6])
    for cut in ('x,y,z\n1,a,b\n2,"a\nb', "x,y,z\n1,a,b\n2,a"):
        with pytest.raises(InputError, match=r"line 3: .* truncated"):
            read_big(write(tmp_path, "t.csv", cut))
