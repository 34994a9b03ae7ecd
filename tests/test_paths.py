import random
from itertools import pairwise
from math import log2, prod, sqrt

import networkx as nx
import pytest
import sempath
from samples import random_edges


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
def test_cypher_finds_what_a_plain_enumeration_does(random_graphs, seed):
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
