import random
from itertools import pairwise
from math import log2, prod, sqrt

import networkx as nx
import pytest
import sempath
from dated_graph import IDS, TYPES, Plain, random_filter
from samples import random_edges
from sempath.analysis import path_search


def test_generic_concepts_and_negated_edges_are_steps_only_if_asked(literature):
    def found(**options):
        return [row.path for row in sempath.paths(literature, "Alphazol", "Deltosis", **options)]

    assert found() == ["Alphazol -INHIBITS-> GAM1 gene -ASSOCIATED_WITH-> Deltosis"]
    assert "Alphazol -ADMINISTERED_TO-> Patients <-PROCESS_OF- Deltosis" in found(generic=True)
    assert found(negated=True)[0] == "Alphazol -NEG_CAUSES-> Deltosis"
    assert found(hops=1) == []


def test_parallel_edges_are_one_route(literature):
    [route] = sempath.paths(literature, "Betitis", "Alphazol")
    assert route.path == "Betitis [<-TREATS-, <-MAY_TREAT-] Alphazol"
    assert (route.score, route.support) == (pytest.approx(log2(1 + 3)), [3])


@pytest.mark.parametrize("seed", range(4))
def test_rows_without_papers_give_what_a_plain_enumeration_does(random_graphs, seed):
    edges, plain = random_edges(seed), nx.Graph()
    degree = nx.MultiGraph([(s, o) for s, _, o, _ in edges]).degree
    for s, predicate, o, support in sorted(edges, key=lambda edge: edge[3]):
        if not predicate.startswith("NEG_"):
            plain.add_edge(s, o, support=support)
    rng = random.Random(seed)
    for hops in (1, 2, 3, 3, 3, 3):
        source, target = rng.sample(sorted(plain), 2)
        expected = {
            tuple(route): prod(log2(1 + plain.edges[hop]["support"]) for hop in pairwise(route))
            * prod(2 / 3 / sqrt(degree[middle]) for middle in route[1:-1])
            for route in nx.all_simple_paths(plain, source, target, hops)
            if not any(middle.endswith("000") for middle in route[1:-1])
        }
        rows = sempath.paths(random_graphs, source, target, hops=hops, top=0)
        assert len(rows) == len(expected)
        assert {tuple(row.ids): row.score for row in rows} == pytest.approx(expected)
        assert [row.score for row in rows] == sorted((row.score for row in rows), reverse=True)
        assert sempath.paths(random_graphs, source, target, hops=hops, top=3) == rows[:3]


@pytest.mark.parametrize("seed", range(25))
def test_the_best_few_are_the_best_of_all_under_any_filter(dated, seed, monkeypatch):
    monkeypatch.setattr(path_search, "_FIRST_ARCS", 1)  # so that the bound has work to do
    rng = random.Random(seed)
    options, (a, b, via) = random_filter(rng), rng.sample(IDS, 3)
    plain = Plain(**options)
    routes = plain.routes(a, b)
    arrows = rng.choices(["TREATS", "CAUSES", "INTERACTS_WITH", None], k=3)
    pattern = "A " + " * ".join(f"-{name}->" if name else "--" for name in arrows) + " B"
    cases = [
        ({}, routes),
        ({"via": via}, {r: s for r, s in plain.routes(a, b, allowed=[via]).items() if via in r}),
        ({"pattern": pattern}, {r: s for r, s in plain.routes(a, b, 3, arrows).items() if r[3:]}),
        (
            {"type": ["gene", "phsu"]},
            {r: s for r, s in routes.items() if r[2:] and "dsyn" not in map(TYPES.get, r[1:-1])},
        ),
    ]
    for constraint, expected in cases:
        order = sorted(expected, key=lambda route: (-round(expected[route], 9), route))
        for top in (0, rng.randint(1, 8)):
            rows = sempath.paths(dated, a, b, top=top, **options, **constraint)
            assert [tuple(row.ids) for row in rows] == order[: top or None]
            assert [row.score for row in rows] == pytest.approx(
                [*map(expected.get, order)][: len(rows)]
            )
        for row in rows:  # Cypher's supports give the score that the arrays did
            middles = prod(2 / 3 / sqrt(plain.degree[middle]) for middle in row.ids[1:-1])
            assert prod(log2(1 + n) for n in row.support) * middles == pytest.approx(row.score)


def test_cypher_alone_finds_the_same_routes(dated):
    for a, b in pairwise(IDS[::5]):
        enumerated = sempath.cypher(dated, "paths", {"source": a, "target": b})
        assert [row.ids for row in sempath.paths(dated, a, b, top=20)] == [
            r["ids"] for r in enumerated
        ]


def test_two_vias_and_typed_patterns(dated):
    a, b = IDS[5:7]
    routes = sempath.paths(dated, a, b, top=0)
    middles = next(row.ids[1:3] for row in routes if row.hops == 3)
    found = sempath.paths(dated, a, b, via=middles[::-1], top=0)
    assert [r.ids for r in found] == [
        r.ids for r in routes if sorted(r.ids[1:-1]) == sorted(middles)
    ]
    typed = sempath.paths(dated, a, b, pattern="-- gene -*- dsyn|phsu --", top=0)
    kinds = [(r.ids, [TYPES[id_] == "gngm" for id_ in r.ids[1:-1]]) for r in routes]
    assert [r.ids for r in typed] == [ids for ids, genes in kinds if genes == [True, False]] != []


def test_a_batch_of_pairs(dated, tmp_path):
    (tmp_path / "pairs.tsv").write_text(
        f"{IDS[1]}\t{IDS[9]}\nX1\t{IDS[9]}\nnobody\tX1\n{IDS[7]}\t{IDS[8]}\n"
    )
    rows = sempath.paths(dated, pairs=tmp_path / "pairs.tsv", top=2)
    assert [(r.source, r.rank, r.path) for r in rows] == [
        (IDS[a], r.rank, r.path)
        for a, b in ((1, 9), (7, 8))
        for r in sempath.paths(dated, IDS[a], IDS[b], top=2)
    ]
    assert rows.cut
    assert "line 3" in rows.notes[0]
    assert "No path joins 1 of the pairs" in rows.notes[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"hops": 4}, "join nearly every pair"),
        ({"pattern": "TREATS, CAUSES"}, "takes arrows"),
        ({"pattern": "<-TREATS->"}, "takes arrows"),
        ({"pattern": "-TREATS-> gene -CAUSES>"}, "takes arrows"),
        ({"pattern": "-- -- -- --"}, "has 4 hops"),
        ({"via": IDS[7:9], "hops": 2}, "no room"),
        ({"via": IDS[1]}, "not one of them"),
        ({"top": 0}, "Over 5 routes"),
    ],
)
def test_what_is_refused(dated, options, cause, monkeypatch):
    monkeypatch.setattr(path_search, "MAX_ROUTES", 5)
    with pytest.raises(sempath.SempathError, match=cause):
        sempath.paths(dated, IDS[1], IDS[2], **options)
