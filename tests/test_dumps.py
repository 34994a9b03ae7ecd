"""SemMedDB as MySQL dumps: the same graph as its CSV, and an error for any cut."""

import duckdb
import pytest
from samples import ALPHAZOL, BETITIS, PREDICATION, citation, dump, nlm_row, predication, write
from sempath.loader.inputs import find_inputs
from sempath.loader.load import _without_repeated_dumps
from sempath.workspace.errors import InputError
from sempath.workspace.tables import parquet

COLUMNS = ["PREDICATION_ID", "SENTENCE_ID", "PMID", "PREDICATE"] + [
    f"{side}_{field}"
    for side in ("SUBJECT", "OBJECT")
    for field in ("CUI", "NAME", "SEMTYPE", "NOVELTY")
]
ODD = ("C9000009", 'Transport Media, 5\'),("x" \\ NULL;\nINSERT,', "sbst")
CLAIMS = [(ALPHAZOL, "TREATS", BETITIS, 11), (ODD, "AFFECTS", BETITIS, 12)] * 3
ROWS = [(n, n, str(pmid), p, *s, 1, *o, 1) for n, (s, p, o, pmid) in enumerate(CLAIMS)]
CITATIONS = (["PMID", "ISSN", "DP", "EDAT", "PYEAR"], [("11", "", None, "", 1999)])
NAME = "semmedVER43_2024_R_PREDICATION.sql.gz"


@pytest.fixture
def from_csv(tables_of, tmp_path):
    write(tmp_path / "csv", PREDICATION, "".join(predication(*claim) for claim in CLAIMS))
    write(tmp_path / "csv", "CITATIONS.csv", citation(11, 1999))
    return tables_of(tmp_path / "csv")


@pytest.mark.parametrize("between", [",", ",\n", ", "])
@pytest.mark.parametrize("order", [1, -1])
def test_a_dump_gives_the_graph_of_the_csv(tables_of, tmp_path, from_csv, between, order):
    table = COLUMNS[::order], [row[::order] for row in ROWS]
    write(tmp_path / "sql", NAME, dump(between, PREDICATION=table))
    write(tmp_path / "sql", "dates", dump(between, CITATIONS=CITATIONS))
    graph = tables_of(tmp_path / "sql")
    assert {part.kind for part in graph.parts} == {"predication", "citations"}
    assert graph.fingerprint == from_csv.fingerprint
    assert graph.nodes[ODD[0]]["name"] == ODD[1]


def test_a_whole_database(tables_of, tmp_path, from_csv):
    tables = {"CITATIONS": CITATIONS, "ENTITY": (["ENTITY_ID"], [(1,), (2,)])}
    graph = tables_of(write(tmp_path, "all.sql", dump(**tables, PREDICATION=(COLUMNS, ROWS))))
    assert graph.fingerprint == from_csv.fingerprint
    assert [(t.cause, t.rows) for t in graph.parts[0].left_out] == [("in the table ENTITY", 2)]


def test_a_dump_cut_anywhere_is_an_error(tables_of, tmp_path):
    text = dump(PREDICATION=(COLUMNS, ROWS))
    for end in range(text.index("INSERT"), text.index("-- Dump completed"), 7):
        with pytest.raises(InputError, match=r"truncated|cut short"):
            tables_of(write(tmp_path, NAME, text[:end]))


def test_a_faulty_tuple_is_rejected_with_its_line(tables_of, tmp_path):
    text = dump(",\n", PREDICATION=(COLUMNS, [*ROWS, (987, 2), *ROWS]))
    [part] = tables_of(write(tmp_path, NAME, text)).parts
    line = text[: text.index("(987,")].count("\n") + 1
    assert (part.kept, [(t.rows, t.first_line) for t in part.rejected]) == (12, [(1, line)])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (NAME, dump(PREDICATION=(["PREDICATION_ID", "PREDICATE", "TYPE"], [(1, "ISA", "x")]))),
        ("old.sql", dump(CITATIONS=CITATIONS, CONCEPT=(["CONCEPT_ID"], [(1,)]))),
        ("semmedVER26_PREDICATION.csv", nlm_row(1, "ISA", "semrep")),
    ],
)
def test_the_old_schema_is_refused(tables_of, tmp_path, name, content):
    with pytest.raises(InputError, match="before VER30"):
        tables_of(write(tmp_path, name, content))


SENTENCE = {"SENTENCE_ID": 7, "PMID": "5", "TYPE": "ab", "NUMBER": 1, "SENT_START_INDEX": 3}
AUX = (1, 7, "a, b", 0, 1, 10, 14, 888, "MOD/HEAD", 15, 20, "c", 0, 1, 21, 22, 1000, "2020-1-1")
AUX_COLUMNS = [
    *("PREDICATION_AUX_ID", "PREDICATION_ID"),
    *(f"SUBJECT_{c}" for c in ("TEXT", "DIST", "MAXDIST", "START_INDEX", "END_INDEX", "SCORE")),
    *("INDICATOR_TYPE", "PREDICATE_START_INDEX", "PREDICATE_END_INDEX"),
    *(f"OBJECT_{c}" for c in ("TEXT", "DIST", "MAXDIST", "START_INDEX", "END_INDEX", "SCORE")),
    "CURR_TIMESTAMP",
]


def sentence_dump(**fields):
    return dump(SENTENCE=(list(fields), [tuple(fields.values())]))


@pytest.mark.parametrize(
    ("content", "table", "row"),
    [
        (sentence_dump(**SENTENCE, SENTENCE="It's", END=9), "sentences", (7, 5, 3, "It's")),
        (sentence_dump(**SENTENCE, END=9, SENTENCE="12"), "sentences", (7, 5, 3, "12")),
        (sentence_dump(SENTENCE_ID=7, PMID="5", SENTENCE="a"), "sentences", (7, 5, None, "a")),
        (nlm_row(7, 5, "ab", 1, "Early VER30."), "sentences", (7, 5, None, "Early VER30.")),
        (nlm_row(*AUX), "spans", (7, 10, 14, 888, 21, 22, 1000)),
        (dump(PREDICATION_AUX=(AUX_COLUMNS, [AUX])), "spans", (7, 10, 14, 888, 21, 22, 1000)),
    ],
    ids=range(6),
)
def test_sentences_and_spans(tables_of, workspace, tmp_path, content, table, row):
    claims = write(tmp_path, PREDICATION, predication(*CLAIMS[0]))
    part = tables_of(claims, write(tmp_path, "unnamed", content)).parts[1]
    file = workspace.sources / part.folder / f"{table}.parquet"
    assert duckdb.sql(f"FROM {parquet(file)}").fetchall() == [row]


def test_a_table_that_is_there_twice_is_read_once(workspace, tmp_path):
    write(tmp_path, NAME, dump(PREDICATION=(COLUMNS, ROWS)))
    write(tmp_path, PREDICATION, predication(*CLAIMS[0]))
    inputs, notes = _without_repeated_dumps(find_inputs([tmp_path], None, workspace.folder)[0])
    assert [item.file.path.name for item in inputs] == [PREDICATION]
    assert NAME in notes[0]
