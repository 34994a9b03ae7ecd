"""A random literature with years, twice: whole (ids C71...), and up to one year (C72...).

`Plain` answers from its rows in the plainest way, as the oracle of every filtered analysis.
"""

import random
from collections import Counter, defaultdict
from itertools import pairwise
from math import log2, prod, sqrt

import networkx as nx
from samples import mrrel, table, write

CUT = 2010
NO_CLASS = "no class"
IDS = [f"C71{n:05}" for n in range(26)]
GENERIC, PARENT, CHILD, GRANDCHILD, OTHER_CHILD = IDS[:5]
TYPES = {id_: ("dsyn", "phsu", "gngm")[n % 3] for n, id_ in enumerate(IDS)}
_PREDICATES = ["TREATS", "TREATS", "CAUSES", "INTERACTS_WITH", "INHIBITS", "NEG_TREATS"]


def _literature():
    rng = random.Random(5)
    years = {pmid: rng.choice([None, *range(2002, 2018)]) for pmid in range(1, 400)}
    years |= {400: 2003, 401: 2004}
    weights = [1 / (n + 4) for n in range(len(IDS))]
    claims = []
    for _ in range(230):
        (s, o), predicate = rng.choices(IDS, weights, k=2), rng.choice(_PREDICATES)
        papers = rng.choices(range(1, 400), k=rng.choice([1, 1, 2, 3, 12]))
        claims += [(s, predicate, o, pmid) for pmid in papers + papers[: rng.randrange(2)]]
    for child, parent in ((CHILD, PARENT), (GRANDCHILD, CHILD), (OTHER_CHILD, PARENT)):
        claims += [(child, "ISA", parent, pmid) for pmid in (400, 401)]
    claims.append((PARENT, "ISA", CHILD, 400))  # outweighed
    curated = {(s, "MAY_TREAT", o) for s, o in (rng.sample(IDS, 2) for _ in range(12))}
    curated |= {(s, p, o) for s, p, o, _ in claims[::40] if s != o and p == "CAUSES"}
    return claims, years, sorted(curated)


CLAIMS, YEARS, CURATED = _literature()


def early(text):
    return text.replace("C71", "C72")


def write_dated_graph(folder):
    rows = [(*claim, YEARS[claim[3]], f"Claim {n}.") for n, claim in enumerate(CLAIMS)]
    rows += [(early(s), p, early(o), *rest) for s, p, o, *rest in rows if (rest[1] or 9999) <= CUT]
    header = ("subject", "predicate", "object", "pmid", "year", "sentence")
    write(folder, "claims.csv", table([header, *rows]))
    types = [(spell(id_), type_) for id_, type_ in TYPES.items() for spell in (str, early)]
    named = [("X1", "dsyn", "Amyotrophic Lateral Sclerosis"), ("X2", "dsyn", "Alstrom disease")]
    named += [("X3", "phsu", "metformin"), ("X4", "phsu", "metformin and other tablets")]
    concepts = [(id_, type_, f"name of {id_}") for id_, type_ in types] + named
    write(folder, "concepts.csv", table([("id", "types", "name"), *concepts]))
    write(folder, "GENERIC_CONCEPT.csv", f"1,{GENERIC},x\n2,{early(GENERIC)},x\n")
    write(folder, "MRREL.RRF", "".join(mrrel(o, "RO", s, p.lower()) for s, p, o in CURATED))


class Plain:
    def __init__(
        self, until=None, curated=True, min_support=1, predicate=(), exclude=(), max_degree=None
    ):
        papers = defaultdict(set)
        for s, p, o, pmid in CLAIMS:
            if until is None or (YEARS[pmid] or 9999) <= until:
                papers[s, p, o].add(pmid)
        self.papers = papers
        self.support = Counter({edge: len(pmids) for edge, pmids in papers.items()})
        dated = {*self.support, *(CURATED if until is None else ())}
        self.degree = Counter(end for s, _, o in dated for end in (s, o))
        if curated and until is None:
            self.support.update(CURATED)
        self.chosen = {
            edge: support
            for edge, support in self.support.items()
            if support >= min_support and edge[1] in (predicate or [edge[1]])
        }
        self.steps = {e: n for e, n in self.chosen.items() if predicate or e[1][:4] != "NEG_"}
        self.hidden = {*exclude, *(c for c in IDS if self.degree[c] > (max_degree or 999))}

    def best(self, start, end, arrow=None):
        """`arrow` is a predicate that must run forward, or NO_CLASS for any but ISA forward."""

        def fits(subject, predicate):
            if arrow == NO_CLASS:
                return (subject, predicate) != (start, "ISA")
            is_ahead = subject == start or predicate == "INTERACTS_WITH"
            return not arrow or (predicate == arrow and is_ahead)

        steps = self.steps.items()
        return max(
            (n for (s, p, o), n in steps if {s, o} == {start, end} and fits(s, p)), default=0
        )

    def routes(self, source, target, hops=3, arrows=(None,) * 3, allowed=()):
        graph = nx.Graph([(s, o) for s, _, o in self.steps])
        graph.add_nodes_from(IDS)
        graph.remove_nodes_from({GENERIC, *self.hidden} - {source, target, *allowed})
        scores = {
            tuple(route): prod(
                log2(1 + self.best(*hop, arrow))
                for hop, arrow in zip(pairwise(route), arrows, strict=False)
            )
            * prod(2 / 3 / sqrt(self.degree[middle]) for middle in route[1:-1])
            for route in nx.all_simple_paths(graph, source, target, hops)
        }
        return {route: score for route, score in scores.items() if score}


def random_filter(rng):
    choices = {
        "until": rng.randint(2005, 2015),
        "curated": False,
        "min_support": 2,
        "predicate": ["TREATS", "CAUSES", "NEG_TREATS", "MAY_TREAT"],
        "exclude": rng.sample(IDS[5:], 2),
        "max_degree": rng.randint(10, 25),
    }
    return dict(rng.sample(sorted(choices.items()), rng.randint(0, 3)))
