"""Time each feature through Python and the command line, beside the plain way, in one run.

    python benchmarks/speed.py RELEASE WORKSPACE

RELEASE is a folder of SemMedDB and UMLS files with MAY_TREAT pairs. It is loaded into WORKSPACE
unless it is there already. load.py times the load.
"""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import sempath
from sempath.analysis.prediction.patterns import PatternCounter
from sempath.graph.connection import connect
from sempath.graph.snapshot import snapshot_of

PAIRS = 7
# The plain way to list three-hop paths, with the hint that makes it finish.
THREE_HOPS = """
MATCH (a:Concept {id: $a})-[r1]-(m)-[r2]-(n)-[r3]-(b:Concept {id: $b}) USING JOIN ON n
WHERE m <> n AND NOT m IN [a, b] AND NOT n IN [a, b] AND NOT (m.generic OR n.generic)
  AND NOT (r1.negated OR r2.negated OR r3.negated)
"""
BEST_PATHS = f"""{THREE_HOPS}
WITH m, n, max(r1.support) AS s1, max(r2.support) AS s2, max(r3.support) AS s3
RETURN m.id, n.id, log(1 + s1) * log(1 + s2) * log(1 + s3) / sqrt(m.degree * n.degree) AS score
ORDER BY score DESC LIMIT 10"""
PATTERNS = f"""{THREE_HOPS}
WITH type(r1) AS p1, type(r2) AS p2, type(r3) AS p3, startNode(r1) = a AS d1,
  startNode(r2) = m AS d2, startNode(r3) = n AS d3, count(*) AS paths
RETURN count(*), sum(paths)"""
PROJECT = "CALL gds.graph.project('whole', '*', {all: {type: '*', orientation: 'UNDIRECTED'}})"
PAGE_RANK = """
MATCH (b:Concept {id: $b})
CALL gds.pageRank.stream('whole', {sourceNodes: [b], dampingFactor: 0.3}) YIELD nodeId, score
RETURN nodeId ORDER BY score DESC LIMIT 20"""


def seconds(call: Callable[..., object], cases: Iterable[tuple] = ((),)) -> float:
    """The median time of `call` over the cases."""
    times = []
    for case in cases:
        start = time.perf_counter()
        call(*case)
        times.append(time.perf_counter() - start)
    return median(times)


def row(
    job: str, python: float | None, command: float | None, plain: str = "", base: float = 0
) -> None:
    cells = [job, *(f"{value:.3g}" if value else "" for value in (python, command))]
    cells += [f"{plain}: {base:.3g}", f"{base / python:.2g}"] if plain and python else ["", ""]
    print(f"| {' | '.join(cells)} |", flush=True)


def main(release: Path, workspace: sempath.Workspace) -> None:
    def command(*arguments: str) -> None:
        program = [Path(sys.executable).with_name("sempath"), "--workspace", workspace.folder]
        subprocess.run([*program, *arguments], check=True, capture_output=True)

    def cypher(query: str, a: str = "", b: str = "") -> Any:
        return sempath.cypher(workspace, query, {"a": a, "b": b})

    def both(name: str, cases: list[tuple], *plain: Any, **options: Any) -> None:
        flags = [f"--{key}={value}" for key, value in options.items()]
        call = partial(getattr(sempath, name), workspace, **options)
        call(*cases[0])  # warms the server
        times = seconds(call, cases[1:]), seconds(partial(command, name, *flags), cases[1:])
        row(f"`{' '.join([name, *flags])}`", *times, *plain)

    def whole_graph_walk(seed: str) -> None:
        cypher(PROJECT)
        cypher(PAGE_RANK, b=seed)
        cypher("CALL gds.graph.drop('whole') YIELD graphName RETURN graphName")

    print("| Job | Python, s | Command, s | Plain way, s | Plain ÷ Python |\n|---|---|---|---|---|")
    sempath.load(workspace, release)

    rng = random.Random()
    treatments = cypher("MATCH (a)-[:MAY_TREAT]->(b) RETURN a.id, b.id, b.name")
    drawn = [tuple(found.values()) for found in rng.sample(treatments, PAIRS + 1)]
    pairs, seeds = [(a, b) for a, b, _ in drawn], [(b,) for _, b, _ in drawn]
    stated = [sempath.relations(workspace, *seed)[0] for seed in seeds]
    both("find", [(name,) for *_, name in drawn])
    both("relations", seeds)
    both("evidence", [(edge.subject, edge.object) for edge in stated])
    both("paths", pairs, "join-hinted Cypher", seconds(partial(cypher, BEST_PATHS), pairs[1:]))
    walking = seconds(whole_graph_walk, seeds[1:])
    for depth in (4, 6):
        both("summarize", seeds, "unweighted PageRank of the whole graph", walking, depth=depth)

    with connect(workspace) as graph:
        row("Snapshot, once", seconds(partial(snapshot_of, graph)), None)
        snapshot = snapshot_of(graph)
    counter = PatternCounter(snapshot, "TREATS", level="predicates", length=3)
    numbered = [(snapshot.numbers[a], snapshot.numbers[b]) for a, b in pairs]
    counter.count(*numbered[0])  # compiles
    counting = seconds(counter.count, numbered[1:])
    row(
        "A pair's patterns",
        counting,
        None,
        "join-hinted Cypher",
        seconds(partial(cypher, PATTERNS), pairs[1:]),
    )
    row("`train`", seconds(partial(sempath.train, workspace)), None)
    ranking = seconds(lambda seed: sempath.predict(workspace, object=seed), seeds[:1])
    row("`predict --object`", ranking, seconds(partial(command, "predict", "--object"), seeds[:1]))


if __name__ == "__main__":
    timed = sempath.open(sys.argv[2])
    try:
        main(Path(sys.argv[1]), timed)
    finally:
        sempath.db.stop(timed)
