from collections import Counter
from math import log2

import networkx as nx
import pytest
import sempath
from samples import random_edges
from sempath.analysis.summary.salience import salient_pairs
from sempath.graph.connection import connect
from sempath.graph.walk import personalised_page_rank


def test_km_by_hand():
    seed = {
        ("CAUSES", "gngm"): 5,
        ("CAUSES", "phsu"): 1,
        ("TREATS", "phsu"): 3,
        ("TREATS", "gngm"): 1,
    }
    [pair] = salient_pairs(seed, {"CAUSES": 15, "TREATS": 85})
    # TREATS with gngm has a negative KLD and a negative MI, which must not make it salient.
    assert (pair.predicate, pair.type) == ("CAUSES", "gngm")
    assert pair.kld == pytest.approx(0.6 * log2(0.6 / 0.15))
    assert pair.mi == pytest.approx(0.5 * log2(0.5 / (0.6 * 0.6)))
    assert pair.km == pytest.approx(pair.kld * pair.mi)


def test_salience_counts_rows_against_the_seeds_group(literature):
    # Betitis has 7 rows, 4 of them TREATS; 12 rows name a disorder. The untyped MRREL row is half
    # orch and half phsu, so phsu has 4 + 1 + 0.5 of the 7.
    summary = sempath.summarize(literature, "Betitis")
    [treats] = [pair for pair in summary.salient if pair.predicate == "TREATS"]
    assert treats.kld == pytest.approx(4 / 7 * log2((4 / 7) / (4 / 12)))
    assert treats.mi == pytest.approx(4 / 7 * log2((4 / 7) / (5.5 / 7 * 4 / 7)))
    assert "every Disorder concept" in summary.notes[1]


def test_depth_direction_and_generic_concepts(literature):
    def names(**options):
        return {row.name for row in sempath.summarize(literature, "Betitis", **options)}

    assert names() == {"Alphazol", "B1", "B2", "GAM1 gene"}
    assert names(depth=6) - names() == {"Deltosis"}
    assert names(generic=True) - names() == {"Patients"}
    assert names(negated=True) - names() == {"Deltosis"}
    assert names(type="gene") == {"B1", "B2", "GAM1 gene"}
    assert names(directed=True) == set()
    assert sempath.summarize(literature, "Lonely", depth=6)[0].hops == 1


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("depth", "method"), [(4, "km"), (6, "km"), (6, "pagerank")])
def test_the_search_and_walk_agree_with_networkx(
    random_graphs, random_snapshot, seed, depth, method
):
    start = f"C8{seed:03}005"
    summary = sempath.summarize(random_graphs, start, depth=depth, method=method, top=0)
    km = {(pair.predicate, pair.type): pair.km for pair in summary.salient}
    assert bool(km) == (method == "km")
    floor, weights = 0.01 * max(km.values(), default=100), Counter()
    for s, predicate, o, support in random_edges(seed):
        if s != o and not predicate.startswith("NEG_") and not any(c[-3:] == "000" for c in (s, o)):
            for a, b in ((s, o), (o, s)):
                _, types = random_snapshot.kinds[random_snapshot.kind[random_snapshot.numbers[b]]]
                weights[a, b] += support * max(floor, *(km.get((predicate, t), 0) for t in types))
    distance = nx.single_source_shortest_path_length(nx.DiGraph(list(weights)), start, depth // 2)
    searched = nx.DiGraph()
    searched.add_weighted_edges_from(
        (a, b, weight) for (a, b), weight in weights.items() if distance.get(a, 9) < depth // 2
    )
    expected = nx.pagerank(searched, alpha=0.3, personalization={start: 1}, tol=1e-13)
    del expected[start]
    assert {row.id: row.score for row in summary} == pytest.approx(expected, rel=1e-5)
    assert all(row.hops == distance[row.id] for row in summary)
    assert sempath.cypher(random_graphs, "CALL gds.graph.list()") == []


def test_no_score_leaks_from_a_dead_end(literature):
    with connect(literature) as graph:
        scores = [
            personalised_page_rank(graph, [0], [1], [1.0], seeds=[seed], restart=0.15)
            for seed in (0, 1)
        ]
    assert scores[0] == pytest.approx([0.5405, 0.4595], abs=1e-4)
    assert scores[1] == pytest.approx([0, 1])


def test_the_budget_and_the_idf_cut_are_reported(demo):
    bounded = sempath.summarize(demo, "bladder cancer", depth=6, budget=50)
    assert "--budget left" in bounded.notes[2]
    assert bounded == sempath.summarize(demo, "bladder cancer", depth=6, budget=50)
    # Bladder cancer has more than e^-4 of the demo's edges, and less than e^-3.
    assert "bladder cancer" in [row.name for row in sempath.summarize(demo, "FGFR3", top=0)]
    cut = sempath.summarize(demo, "FGFR3", min_idf=4, top=0)
    assert "bladder cancer" in cut.excluded
    assert not any("bladder cancer" in row.path for row in cut)
    assert "too general" in cut.notes[3]
