"""Evidence with the spans and scores of PREDICATION_AUX and SemRep."""

from conftest import claims_behind
from samples import ALPHAZOL, BETITIS, PREDICATION, nlm_row, predication, semrep_relation
from test_verdicts import Desk


def mentions(desk, **page):
    rows = claims_behind(desk.edition, desk.edges, ALPHAZOL[0], BETITIS[0], **page)
    return [row.subject + row.object for row in rows]


def test_a_claim_with_no_aux_row_stays_among_very_many(tmp_path):
    def aux(n):
        return nlm_row(n, n, "α", 0, 1, 100, 103, 888, "VERB", 1, 2, "b", 0, 1, 110, 117, 1000, "")

    numbers, desk = range(1, 70_001), Desk(tmp_path)
    files = {
        PREDICATION: "".join(predication(ALPHAZOL, "PART_OF", BETITIS, 5, n) for n in numbers),
        "PREDICATION_AUX.csv": "".join(map(aux, numbers[:-1])),
        "SENTENCE.csv": nlm_row(1, 5, "ab", 1, 100, "α-Z is in betitis.", 118, "", None),
    }
    desk.load(files)
    assert [edge["mentions"] for edge in desk.edges.values()] == [70_000]
    assert mentions(desk, limit=1) == [("α-Z", 100, 103, 888, "betitis", 110, 117, 1000)]
    assert mentions(desk, offset=69_998) == [
        (None, 100, 103, 888, None, 110, 117, 1000),
        (None,) * 8,
    ]


def test_a_table_beside_semrep_output_gets_none_of_its_spans(tmp_path):
    sides = (f"{id_}|{name}|{type_}|{type_}||" for id_, name, type_ in (ALPHAZOL, BETITIS))
    relation = semrep_relation(7, next(sides), "TREATS", next(sides))
    desk = Desk(tmp_path)
    desk.load(
        {
            "run.txt": f"SE|7||ab|1|text|2|20|An aide to it.\n{relation}",
            "run.csv": "subject,predicate,object\nC9000001,TREATS,C9000002\n",
        }
    )
    assert mentions(desk) == [("aide", 5, 9, 1000) * 2, (None,) * 8]
