"""The filter means the same in Cypher, SQL and arrays."""

import json
import random
from collections import Counter
from math import sqrt

import numpy as np
import pytest
import sempath
from dated_graph import (
    CHILD,
    CLAIMS,
    CURATED,
    CUT,
    GENERIC,
    GRANDCHILD,
    IDS,
    NO_CLASS,
    OTHER_CHILD,
    PARENT,
    Plain,
    early,
    random_filter,
)
from samples import write
from sempath.analysis import view
from sempath.analysis.arcs import Arcs
from sempath.analysis.filter import Filter
from sempath.graph.connection import connect
from sempath.graph.snapshot import Snapshot, _open, snapshot_of
from sempath.graph.snapshot_columns import pull_columns, read_columns
from sempath.graph.snapshot_writer import write_snapshot

FAMILY = [PARENT, CHILD, OTHER_CHILD, GRANDCHILD]


@pytest.mark.parametrize("seed", range(12))
def test_relations_evidence_and_discoveries_agree_with_the_rows(dated, seed):
    rng = random.Random(seed)
    options, (a, b) = random_filter(rng), rng.sample(IDS[:5], 2)
    plain = Plain(**options)

    rows = sempath.relations(dated, a, top=0, **options)
    assert {row.statement: (row.support, row.against) for row in rows} == {
        (s, p, o): (support, plain.support[s, f"NEG_{p}", o])
        for (s, p, o), support in plain.chosen.items()
        if a in (s, o) and not ({s, o} - {a}) & plain.hidden
    }

    between = [edge for edge in plain.chosen if {edge[0], edge[2]} == {a, b}]
    expected = [c for c in CLAIMS if c[:3] in between and c[3] in plain.papers[c[:3]]]
    if options.get("curated", True) and "until" not in options:
        expected += [(*edge, None) for edge in CURATED if edge in between]
    claims = sempath.evidence(dated, a, b, top=0, **options)
    assert Counter((r.subject, r.predicate, r.object, r.pmid) for r in claims) == Counter(expected)
    start = rng.randrange(len(claims) + 1)
    assert sempath.evidence(dated, a, b, top=3, offset=start, **options) == claims[start:][:3]

    c = rng.choice(IDS[5:])
    linked = {end for s, _, o in plain.support if c in (s, o) for end in (s, o)}
    far = set(IDS) - linked - plain.hidden - {GENERIC, c}
    routes = {end: plain.routes(c, end, 2, (None, NO_CLASS)) for end in far}
    found = sempath.discover(dated, c, top=0, **options)
    assert {row.id: row.score for row in found} == pytest.approx(
        {end: sum(own.values()) / sqrt(plain.degree[end]) for end, own in routes.items() if own}
    )
    for row in found:
        best = min(routes[row.id], key=lambda route: (-round(routes[row.id][route], 9), route))
        assert (row.links, row.via[0]) == (len(routes[row.id]), f"name of {best[1]}")


def test_until_gives_what_a_graph_of_the_earlier_papers_gives(dated):
    calls = [("find", ["name of C7100007"], {}), ("find", [PARENT], {"descendants": True})]
    for a, b in zip(IDS[1:7], IDS[7::3], strict=False):
        calls += [("relations", [a], {"max_degree": 14}), ("evidence", [a, IDS[0]], {})]
        calls += [("paths", [a, b], {"min_support": 1 + len(calls) % 2}), ("discover", [b], {})]
    calls.append(("paths", [PARENT, IDS[9]], {"descendants": True, "negated": True}))
    filled = 0
    for name, concepts, options in calls:
        command = getattr(sempath, name)
        then = command(dated, *map(early, concepts), top=0, **options).records()
        now = command(dated, *concepts, top=0, until=CUT, **options)
        assert "have no date" in now.notes[0]
        # An edge keeps the names of all its sources.
        assert early(json.dumps(now.records())).replace("claims,umls", "claims") == json.dumps(then)
        filled += bool(then)
    assert filled > 0.8 * len(calls)


def test_a_filter_that_cannot_work_says_why(dated, demo):
    with pytest.raises(sempath.SempathError, match="the first is of 2002"):
        sempath.relations(dated, PARENT, until=1990)
    with pytest.raises(sempath.SempathError, match="takes a year"):
        sempath.paths(dated, PARENT, CHILD, until=10)
    with pytest.raises(sempath.SempathError, match="none has a date"):
        sempath.discover(demo, "asthma", until=2010)
    assert (
        "No edge has the predicate CURES" in sempath.find(dated, CHILD, predicate="cures").notes[0]
    )


def test_descendants_widen_every_analysis(dated, monkeypatch):
    assert {c.id for c in sempath.find(dated, PARENT, descendants=True)} == set(FAMILY)
    assert [c.id for c in sempath.find(dated, CHILD, descendants=True)] == [CHILD, GRANDCHILD]
    plain, far = Plain(), IDS[6]

    rows = sempath.relations(dated, PARENT, descendants=True, top=0)
    own = [(s, p, o) for s, p, o in plain.chosen if s in FAMILY or o in FAMILY]
    assert sorted(row.statement for row in rows) == sorted(own)
    claims = sempath.evidence(dated, PARENT, far, descendants=True, top=0)
    assert {(r.subject, r.predicate, r.object) for r in claims} == {e for e in own if far in e}

    best = {}
    for member in FAMILY:
        for route, score in plain.routes(member, far).items():
            if not set(route[1:]) & set(FAMILY):
                key = route[1:] if route[2:] else route
                best[key] = max(score, best.get(key, 0))
    routes = sempath.paths(dated, PARENT, far, descendants=True, top=0)
    assert {tuple(r.ids[r.hops > 1 :]): r.score for r in routes} == pytest.approx(best)

    near = {end for s, _, o in own for end in (s, o)}
    assert not near & {row.id for row in sempath.discover(dated, PARENT, descendants=True)}
    summary = sempath.summarize(dated, PARENT, descendants=True, min_idf=0, top=0)
    assert {row.id for row in summary if row.hops == 1} == {
        end for s, _, o in own if (s, _, o) in plain.steps for end in (s, o)
    } - {GENERIC, *FAMILY}

    monkeypatch.setattr(view, "MAX_DESCENDANTS", 2)
    with pytest.raises(sempath.SempathError, match="over 2 descendants"):
        sempath.relations(dated, PARENT, descendants=True)


def test_a_users_own_candidates(dated, tmp_path):
    ranked = sempath.discover(dated, IDS[20], top=0)
    linked = sempath.relations(dated, IDS[20])[0]
    known = linked.subject if linked.object == IDS[20] else linked.object
    given = [ranked[2].name, ranked[0].id, known, "no, such thing"]
    for text in ("\n".join(given), "My list\n\nName;note\n" + "".join(f"{g};x\n" for g in given)):
        (tmp_path / "list.csv").write_text(text)
        rows = sempath.discover(dated, IDS[20], candidates=tmp_path / "list.csv")
        assert [(r.id, r.score) for r in rows] == [(r.id, r.score) for r in ranked[0:3:2]]
        assert '"no, such thing"' in rows.notes[0]
        assert "1 of the candidates already share an edge" in rows.notes[1]


def test_the_snapshot_from_a_load_equals_that_from_neo4j(dated, tmp_path):
    def content(snapshot: Snapshot):
        by_edge = (snapshot.subjects, snapshot.objects, snapshot.support, snapshot.papers)
        by_edge += (snapshot.curated, snapshot.first_year)
        years = [snapshot.years[slice(*snapshot.year_offsets[e : e + 2])] for e in snapshot.edges]
        by_concept = (snapshot.kind, snapshot.generic, snapshot.degree, snapshot.strongest)
        arrays = [*by_concept, snapshot.offsets, snapshot.ends, snapshot.steps, *years]
        arrays += [column[snapshot.edges] for column in by_edge]
        lists = [[*snapshot.ids], [*snapshot.names], snapshot.predicates, snapshot.kinds]
        return lists, snapshot.undated, [array.tolist() for array in arrays]

    with connect(dated) as graph:
        write_snapshot(*pull_columns(graph), tmp_path)
        assert content(snapshot_of(graph)) == content(_open(tmp_path))


def test_the_snapshot_of_a_graph_with_no_edge(tables_of, tmp_path, workspace):
    tables_of(write(tmp_path, "concepts.csv", "id,name\nb,β\na,α\n"))
    [columns] = workspace.builds.glob("*/columns")
    write_snapshot(*read_columns(columns), tmp_path)
    snapshot = _open(tmp_path)
    assert (list(snapshot.names), snapshot.offsets.tolist()) == (["α", "β"], [0, 0, 0])
    arcs = Arcs(snapshot, Filter(until=2000))
    assert not len(arcs.hops(np.arange(2), arcs.every_step, arcs.degree == 0).ends)


def test_predictions_for_a_class_are_each_candidates_best(demo):
    rows = sempath.predict(demo, subject="vasodilator", model="treats", descendants=True, top=5)
    family = [concept.id for concept in sempath.find(demo, "vasodilator", descendants=True)]
    assert len({row.object for row in rows}) == 5
    for row in rows:
        each = sempath.predict(demo, pairs=[(id_, row.object) for id_ in family], model="treats")
        assert (row.score, row.known) == (each[0].score, any(pair.known for pair in each))
