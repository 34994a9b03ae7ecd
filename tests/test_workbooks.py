"""A user's tables as Excel saves them."""

import datetime

import openpyxl
import pytest
import sempath
from samples import table, write
from sempath.loader.inputs import find_inputs
from sempath.workspace.errors import InputError
from test_archives import zipped

HEADER = ["subject", "predicate", "object", "pmid", "year", "sentence", "negated"]
ROWS = [
    ["α-zol, oral", "TREATS", "NA", 11, 2001.0, 'He said "yes";\nthen\tno.', False],
    [7157, "INTERACTS_WITH", "b", None, 1990, None, True],
]
CONCEPTS = [["id", "name", "types"], [7157, "TP53", "gngm"]]


def workbook(path, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_gives_the_graph_of_its_sheets_as_csv(tables_of, tmp_path):
    saved = write(tmp_path, "t.csv", table([HEADER, *ROWS]))
    clean = tables_of(saved, write(tmp_path, "c.csv", table(CONCEPTS)))
    wrapped = [heading.title().replace("Subject", "Subject\nID") for heading in HEADER]
    claims = [[], ["My\nclaims"], *([None, *row] for row in (wrapped, ROWS[0], [], ROWS[1]))]
    sheets = {"Notes": [["Ask me"]], "v1.2": claims, "Blank": [], "Terms": CONCEPTS}
    book = workbook(tmp_path / "t.xlsx", ["Old"], **sheets, Old=[HEADER, ["x", "P", "y"]])
    graph = tables_of(book)
    assert graph.fingerprint == clean.fingerprint
    assert [part.file for part in graph.parts] == ["t.xlsx, sheet v1.2", "t.xlsx, sheet Terms"]
    skipped = find_inputs([book], None, tmp_path / "workspace")[1]
    assert [path.name for path in skipped] == ["t.xlsx, sheet Notes", "t.xlsx, sheet Old"]
    packed = write(tmp_path, "all.zip", zipped({"t.xlsx": book.read_bytes(), "~$t.xlsx": "lock"}))
    assert tables_of(packed).fingerprint == clean.fingerprint


def test_faults_name_the_sheet_and_row(tables_of, tmp_path):
    rows = [[], [], HEADER, ROWS[0], ["a", "P", "b", "none yet"], ["a", "P", "c", 1.5]]
    with pytest.raises(InputError, match=r"t\.xlsx, sheet Claims, row 5: the pmid is not"):
        tables_of(workbook(tmp_path / "t.xlsx", Claims=rows))


def test_genes_that_became_dates_are_rejected(tables_of, tmp_path):
    spoilt = [datetime.date(2024, 9, 2), "1-Mar", "Sep-02", "9/2/2024", "#REF!"]
    sound = ["Oct-4", "DEC-205", "MARCH1", "SEPT2", "1.2.3.4", "5-FU"]
    claims = [HEADER[:3], *([gene, "P", "b"] for gene in spoilt + sound)]
    concepts = [["id", "name"], ["x", spoilt[0]], ["b", "Bee"]]
    graph = tables_of(workbook(tmp_path / "t.xlsx", Claims=claims, Terms=concepts))
    assert set(graph.nodes) == {*sound, "b"}
    tallies = [tally for part in graph.parts for tally in part.rejected]
    assert sorted((t.rows, t.first_line, "date" in t.cause) for t in tallies) == [
        *((1, 2, True), (1, 6, False), (4, 2, True))
    ]


def test_a_merged_cell_belongs_to_each_of_its_rows(tables_of, tmp_path):
    rows = [[], [None, *HEADER[:4]], [None, "a", "P", "b", 11], [None, None, "P", "c"]]
    book = openpyxl.load_workbook(workbook(tmp_path / "t.xlsx", S=rows))
    book["S"].merge_cells("B3:B4")
    book["S"].merge_cells("E3:E4")
    book.save(tmp_path / "t.xlsx")
    edges = tables_of(tmp_path / "t.xlsx").edges
    assert [(triple, edge["pmids"]) for triple, edge in edges.items()] == [
        *((("a", "P", "b"), [11]), (("a", "P", "c"), [11]))
    ]


def test_text_named_as_a_workbook_is_read_as_text(tables_of, tmp_path):
    graph = tables_of(write(tmp_path, "t.xls", "subject\tpredicate\tobject\na\tP\tb\n"))
    assert list(graph.edges) == [("a", "P", "b")]


def test_an_opendocument_sheet(tables_of, tmp_path):
    def row(*texts):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(cell.format, texts))}</table:table-row>"

    rows = row(*HEADER[:3]) + row("a", "P", "b")
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="S">{rows}</table:table>',
    }
    assert list(tables_of(write(tmp_path, "t.ods", zipped(files))).edges) == [("a", "P", "b")]


def test_workbooks_that_cannot_be_loaded(tmp_path):
    def refused(path, message):
        with pytest.raises(InputError, match=message):
            find_inputs([path], None, tmp_path / "workspace")

    sound = workbook(tmp_path / "t.xlsx", S=[HEADER, *ROWS]).read_bytes()
    refused(write(tmp_path, "cut.xlsx", sound[:-99]), "zip or Excel file is damaged")
    refused(write(tmp_path, "renamed.csv", sound), r"ending in \.xlsx")
    refused(workbook(tmp_path / "t.xlsx", S=[]), "is empty")
    refused(workbook(tmp_path / "t.xlsx", S=[["subject", "object"]]), "sheet S: .* the predicate")
    refused(workbook(tmp_path / "t.xlsx", A=[["a"]], B=[["b"]]), "no visible sheet is a table")
    far = openpyxl.load_workbook(tmp_path / "t.xlsx")
    far["A"]["XFD1048576"] = "stray"
    far.save(tmp_path / "far.xlsx")
    refused(tmp_path / "far.xlsx", "too large")


def test_pairs_come_from_a_workbook_too(demo, tmp_path):
    query = "MATCH (a)-[:TREATS]->(b) RETURN a.name AS a, b.name AS b ORDER BY a, b LIMIT 3"
    pairs = [(row["a"], row["b"]) for row in sempath.cypher(demo, query)]
    book, expected = tmp_path / "p.xlsx", list(sempath.predict(demo, pairs=pairs))
    for rows in (pairs, [("Drug", "Disease"), *pairs]):
        workbook(book, Notes=[["Ask me"]], Pairs=rows)
        assert list(sempath.predict(demo, pairs=book)) == expected
    with pytest.raises(InputError, match="sheet Pairs, row 4: the subject or object is missing"):
        sempath.predict(demo, pairs=workbook(book, Pairs=[*pairs, ["alone"]]))
    with pytest.raises(InputError, match="several tables, in the sheets A, B"):
        sempath.predict(demo, pairs=workbook(book, A=pairs, B=pairs))
