"""Pushes to a second real server, and analyses run there."""

import json
import os
import pty
import random
import shutil
import socket
import subprocess
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import sempath
from conftest import SEMPATH, run_cli, stopping
from hypothesis import given
from hypothesis import strategies as st
from other_server import PASSWORD, other_server
from samples import HOSTILE, table, write
from sempath.graph import push_batches
from sempath.graph.connection import connect
from sempath.graph.push import _Push
from sempath.graph.remote import Remote, check_version
from sempath.workspace.errors import InputError, QueryError, ServerError
from sempath.workspace.folder import new_id
from sempath.workspace.predicates import canonical

slow = pytest.mark.slow
URI = "SEMPATH_NEO4J_URI"
ODD_PREDICATES = ["`]->() DETACH DELETE S //", "A:B|C", "$(X)", "\\U0060É", "😀", "\uffee"]
CONTENT = [
    "MATCH (n) RETURN labels(n) AS labels, properties(n) AS properties",
    "MATCH (s)-[r]->(o) RETURN s.id AS s, type(r) AS p, o.id AS o, properties(r) AS properties",
    "SHOW INDEXES YIELD name, type, labelsOrTypes, properties, state, owningConstraint"
    " WHERE type <> 'LOOKUP' AND NOT name STARTS WITH 'sempath_'",
]


@pytest.fixture(autouse=True)
def password(monkeypatch):
    for name in [name for name in os.environ if name.startswith("SEMPATH_NEO4J_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SEMPATH_NEO4J_PASSWORD", PASSWORD)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with other_server(tmp_path_factory.mktemp("other"), browser=True) as started:
        yield started


@pytest.fixture
def server(running):
    running.empty()
    return running


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Six batches of edges, with ids and predicates that sort or read oddly, and a giant edge."""
    folder, rng = tmp_path_factory.mktemp("large"), random.Random(0)
    ids = [f"{start}{n}" for start in ("a", "Z", "é", "\uffee", "😀") for n in range(60)]
    rows = [("a0", "PART_OF", "a1", pmid, 1950 + pmid % 70) for pmid in range(1, 70_001)]
    for pmid in range(1, 55_000):
        predicate = rng.choice(["TREATS", *ODD_PREDICATES])
        rows.append((rng.choice(ids), predicate, rng.choice(ids), pmid, ""))
    file = write(
        folder, "t.csv", table([("subject", "predicate", "object", "pmid", "year"), *rows])
    )
    with stopping(folder / "workspace") as loaded:
        sempath.load(loaded, file)
        yield loaded


@pytest.fixture
def closed_uri():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"bolt://127.0.0.1:{reserved.getsockname()[1]}"


def assert_same_graph(server, workspace):
    def canonical(rows):
        rows = [row | {"labels": sorted(row.get("labels", ()))} for row in rows]
        return sorted(json.dumps(row, sort_keys=True) for row in rows)

    for query in CONTENT:
        own = canonical(sempath.cypher(workspace, query))
        assert own
        assert canonical(server.query(query)) == own


def without_store(workspace, folder):
    """The same graph under another build id, as after a restore, but unable to start a server."""
    left_out = shutil.ignore_patterns("store", "servers", "locks", "*snapshot")
    twin = sempath.open(shutil.copytree(workspace.folder, folder / "twin", ignore=left_out))
    manifest = twin.manifest()
    build = replace(manifest.build, id=new_id())
    (twin.builds / manifest.build.id).rename(twin.builds / build.id)
    replace(manifest, build=build).write(twin.manifest_file)
    return twin


def assert_same_answers(analyses, workspace, twin, server, monkeypatch):
    expected = [analysis(workspace) for analysis in analyses]
    monkeypatch.setenv(URI, server.uri)
    for analysis, own in zip(analyses, expected, strict=True):
        found = analysis(twin)
        assert own
        assert found.notes == own.notes
        assert found.records() == [
            {k: pytest.approx(v) if type(v) is float else v for k, v in record.items()}
            for record in own.records()
        ]
    assert not twin.servers.exists()


def push_until(monkeypatch, turns, *arguments, **options):
    """Push, but fail when that many write transactions have begun. Tell whether it finished."""
    left, turn = iter(range(turns)), _Push._turn

    def counted(self):
        if next(left, None) is None:
            raise InterruptedError
        return turn(self)

    with monkeypatch.context() as patch:
        patch.setattr(_Push, "_turn", counted)
        try:
            return bool(sempath.db.push(*arguments, **options))
        except InterruptedError:
            return False


def test_a_copy_is_identical_and_answers_alike(server, literature, tmp_path, monkeypatch):
    pushed = sempath.db.push(literature, server.uri)
    assert (pushed.concepts, pushed.edges) == (pushed.build.concepts, pushed.build.edges)
    assert_same_graph(server, literature)
    analyses = [
        lambda ws: sempath.find(ws, HOSTILE),
        lambda ws: sempath.relations(ws, "Zolbrand"),
        lambda ws: sempath.evidence(ws, "Alphazol", "Betitis"),
        lambda ws: sempath.summarize(ws, "Betitis", depth=6),
    ]
    twin = without_store(literature, tmp_path)
    assert_same_answers(analyses, literature, twin, server, monkeypatch)
    assert sempath.db.push(twin).edges == 0
    with pytest.raises(QueryError, match="read-only"):
        sempath.cypher(twin, "CREATE (:Concept)")


@given(st.lists(st.integers(1, 2 * push_batches.BATCH_BYTES), max_size=30))
def test_batches_lose_nothing_and_are_bounded_in_bytes(sizes):
    batches = list(push_batches.batches(sizes, int))
    assert [size for batch in batches for size in batch] == sizes
    assert all(len(b) == 1 or 0 < sum(b) <= push_batches.BATCH_BYTES for b in batches)


def test_batches_are_bounded_in_rows_and_weigh_papers():
    rows = push_batches.BATCH_ROWS
    assert list(map(len, push_batches.batches([1] * (2 * rows + 1), int))) == [rows, rows, 1]
    giant = ["a", "PART_OF", "b", {"source": "s", "pmids": [38_000_000] * 70_000}]
    assert list(map(len, push_batches.batches([giant] * 9, push_batches._edge_bytes))) == [4, 4, 1]


@pytest.mark.parametrize(
    "address",
    [
        "{scheme}://neo4j:hunter22@{place}",
        "{scheme}://neo4j:hunter22/#@{place}",
        "{scheme}://{place}?password=hunter22",
        "{scheme}://{place}/hunter22",
        "{scheme}://neo4j:hunter22",
        "hunter22",
    ],
)
def test_an_address_that_may_hold_a_password_is_not_repeated(address, closed_uri, monkeypatch):
    address = address.format(scheme="bolt", place=closed_uri.removeprefix("bolt://"))
    with pytest.raises(InputError, match="address must") as given_outright:
        Remote.at(address)
    monkeypatch.setenv(URI, address)
    with pytest.raises(InputError, match=f"{URI} must") as from_the_environment:
        Remote.at()
    assert "hunter22" not in f"{given_outright.value} {from_the_environment.value}"


def test_a_stray_argument_is_not_repeated(workspace):
    done = run_cli(workspace, "db", "push", "hunter22")
    assert done.returncode
    assert "--uri" in done.stderr
    assert "hunter22" not in done.stderr


@pytest.mark.parametrize("saved", ["{}", "{}\n", "{}\r\n", "\ufeff{}\r\n\r\n"])
def test_a_password_file_as_editors_save_it(saved, closed_uri, tmp_path):
    file = write(tmp_path, "password", saved.format(" sé cret "))
    assert Remote.at(closed_uri, password_file=file)._password() == " sé cret "


@pytest.mark.parametrize("content", [b"", b"hunter22\nx", "hunter22".encode("utf-16"), None])
def test_a_faulty_password_file_is_refused(content, closed_uri, tmp_path):
    file = tmp_path / "hunter22" if content is None else write(tmp_path, "password", content)
    with pytest.raises(InputError, match="password file") as refusal:
        Remote.at(closed_uri, password_file=file)._password()
    assert "hunter22" not in str(refusal.value)


def test_versions_are_compared_as_numbers():
    for agent in ("Neo4j/5.26.0", "Neo4j/5.27-aura", "Neo4j/2025.01.0"):
        check_version("there", agent)
    for version in ("5.25.1", "5.3.0", "4.4.44"):
        with pytest.raises(ServerError, match=f"is Neo4j {version}.*needs Neo4j 5.26"):
            check_version("there", f"Neo4j/{version}")


def test_an_unreachable_server_is_named(literature, closed_uri, monkeypatch):
    monkeypatch.setenv(URI, closed_uri)
    with pytest.raises(ServerError, match=f"Cannot reach Neo4j at {closed_uri}: .*refused"):
        sempath.find(literature, "Alphazol")
    assert "Cannot reach" in sempath.status(literature).remote.problem


@slow
def test_every_analysis_answers_alike(server, demo, tmp_path, monkeypatch):
    # Node ids that are nothing like the local ones.
    server.query("UNWIND range(1, 50000) AS i CREATE (:Gone)")
    server.empty()
    sempath.db.push(demo, server.uri)
    assert_same_graph(server, demo)
    analyses = [
        lambda ws: sempath.find(ws, "cancer", top=0),
        lambda ws: sempath.find(ws, "blader cancer"),
        lambda ws: sempath.relations(ws, "bladder cancer", top=0),
        lambda ws: sempath.evidence(ws, "cisplatin", "bladder cancer"),
        lambda ws: sempath.paths(ws, "fish oil", "Raynaud disease", top=0),
        lambda ws: sempath.summarize(ws, "bladder cancer", depth=6, top=100),
        lambda ws: sempath.summarize(ws, "cisplatin", method="pagerank", directed=True),
        lambda ws: sempath.cypher(ws, "MATCH (n) RETURN count(n) AS nodes"),
        lambda ws: sempath.train(ws, name="alike"),
        lambda ws: sempath.predict(ws, object="Raynaud disease", model="alike", top=0),
    ]
    try:
        assert_same_answers(analyses, demo, without_store(demo, tmp_path), server, monkeypatch)
    finally:
        (demo.models / "alike.parquet").unlink(missing_ok=True)
    assert server.query("CALL gds.graph.list()") == []


@slow
def test_a_push_resumes_after_any_batch(server, literature, large, monkeypatch):
    """Also while it deletes the build that it replaces, and in the middle of a concept's edges."""
    for rows, workspace in ((2, literature), (7_001, large), (7_001, literature)):
        monkeypatch.setattr(push_batches, "BATCH_ROWS", rows)
        assert not push_until(monkeypatch, 1, workspace, server.uri, replace=True)
        while not push_until(monkeypatch, 1, workspace, server.uri):
            with monkeypatch.context() as patch:
                patch.setenv(URI, server.uri)
                with pytest.raises(ServerError, match="unfinished copy"):
                    sempath.find(workspace, "a0")
        assert_same_graph(server, workspace)


@slow
def test_a_killed_push_resumes(server, large):
    def copied():
        return server.query("MATCH ()-[r]->() RETURN count(r) AS edges")[0]["edges"]

    command = [SEMPATH, "--workspace", large.folder, "db", "push", "--uri", server.uri]
    for delay in (0, 0.1, 0.2):
        before = copied()
        with subprocess.Popen(command) as pushing:
            while copied() == before and pushing.poll() is None:
                time.sleep(0.01)
            time.sleep(delay)
            pushing.kill()
    assert 0 < copied() < large.manifest().build.edges
    assert "Resumed" in run_cli(large, "db", "push", "--uri", server.uri).stderr
    assert_same_graph(server, large)
    assert {*map(canonical, ODD_PREDICATES)} < {
        row["p"] for row in server.query("MATCH ()-[r]->() RETURN DISTINCT type(r) AS p")
    }


@slow
@pytest.mark.parametrize("delay", [0, 1.5])
def test_pushes_at_once_leave_one_whole_copy(server, large, delay):
    def push(number):
        time.sleep(number * delay)
        return run_cli(large, "db", "push", "--uri", server.uri)

    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(push, range(3)))
    assert any(run.returncode == 0 for run in runs)
    assert all(run.returncode == 0 or "Another push" in run.stderr for run in runs), runs
    assert_same_graph(server, large)


@slow
@pytest.mark.parametrize("mine", ["CREATE (:Mine)", "CREATE (:Concept {id: 'mine'})"])
def test_other_data_is_refused_and_left_as_it_was(server, literature, mine, monkeypatch):
    def state():
        return [server.query(query) for query in (*CONTENT, "SHOW INDEXES YIELD name")]

    for _ in ("alone", "beside another build"):
        server.query(mine)
        before = state()
        with pytest.raises(ServerError, match="other data"):
            sempath.db.push(literature, server.uri, replace=True)
        assert state() == before
        server.empty()
        assert not push_until(monkeypatch, 1, literature, server.uri)


@slow
def test_another_build_is_named_and_replaced_only_when_asked(
    server, literature, large, monkeypatch
):
    monkeypatch.setenv(URI, server.uri)
    with pytest.raises(ServerError, match=r"holds no graph.*db push"):
        sempath.find(literature, "Alphazol")
    sempath.db.push(large)
    for call in (lambda: sempath.find(literature, "Alphazol"), lambda: sempath.db.push(literature)):
        with pytest.raises(ServerError, match=r"another build.*--replace"):
            call()
    server.query("CREATE (:Mine)-[:LIKES]->(:Mine)")
    assert sempath.find(large, "a0")
    with pytest.raises(ServerError, match="other data"):
        sempath.db.push(literature, replace=True)
    server.query("MATCH (n:Mine) DETACH DELETE n")
    with pytest.raises(ServerError, match="another build"), connect(large):
        sempath.db.push(literature, replace=True)
    monkeypatch.delenv(URI)
    assert_same_graph(server, literature)


@slow
def test_a_changed_copy_is_named(server, literature, monkeypatch):
    monkeypatch.setenv(URI, server.uri)
    sempath.db.push(literature)
    server.query("MATCH (c:Concept {name: 'Alphazol'}) CREATE (c)<-[:LIKES]-(:Mine)")
    with pytest.raises(ServerError, match="added since the push"):
        sempath.find(literature, "Alphazol")
    server.query("MATCH (n) WHERE n:Mine OR n.name = 'Betitis' DETACH DELETE n")
    with pytest.raises(ServerError, match=r"were deleted.*--replace"):
        sempath.find(literature, "Alphazol")
    assert sempath.db.push(literature, replace=True).edges
    server.query("MATCH (n) DETACH DELETE n")
    with pytest.raises(ServerError, match="holds no graph"):
        sempath.find(literature, "Alphazol")
    server.query("CREATE (:Concept {id: 'mine'})")
    with pytest.raises(ServerError, match="other data"):
        sempath.db.push(literature, replace=True)
    assert server.query("MATCH (n) DELETE n RETURN count(*) AS nodes") == [{"nodes": 1}]
    assert sempath.db.push(literature).edges
    assert sempath.find(literature, "Betitis")


@slow
def test_an_index_in_the_way_is_named(server, literature):
    server.query("CREATE INDEX concept_text FOR (m:Mine) ON (m.text)")
    with pytest.raises(QueryError, match="concept_text"):
        sempath.db.push(literature, server.uri)
    assert server.query("MATCH (n) RETURN n") == []


@slow
@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_analyses_cannot_write(server, literature, scheme, monkeypatch):
    monkeypatch.setenv(URI, server.uri.replace("bolt", scheme))
    sempath.db.push(literature)
    for query in ("CALL () { CREATE (:X) } IN TRANSACTIONS", "DROP INDEX concept_name"):
        with pytest.raises(QueryError, match="read-only"):
            sempath.cypher(literature, query)


@slow
def test_a_faulty_login_is_named_but_not_shown(server, literature, monkeypatch):
    with pytest.raises(ServerError, match='no database "absent"'):
        sempath.db.push(literature, server.uri, database="absent")
    wrong = new_id()
    monkeypatch.setenv("SEMPATH_NEO4J_PASSWORD", wrong)
    with pytest.raises(ServerError, match='refused the user "neo4j" or the password') as refusal:
        sempath.db.push(literature, server.uri)
    assert wrong not in "".join(traceback.format_exception(refusal.value))
    monkeypatch.delenv("SEMPATH_NEO4J_PASSWORD")
    done = run_cli(literature, "db", "push", "--uri", server.uri, stdin=subprocess.DEVNULL)
    assert "needs a password" in done.stderr


@slow
def test_the_prompt_hides_the_password(server, literature, monkeypatch):
    monkeypatch.delenv("SEMPATH_NEO4J_PASSWORD")
    keyboard, terminal = pty.openpty()
    command = [SEMPATH, "--workspace", literature.folder, "db", "push", "--uri", server.uri]
    with subprocess.Popen(
        command, stdin=terminal, stderr=subprocess.PIPE, start_new_session=True
    ) as pushing:
        assert pushing.stderr.read(11) == b"Password of"
        os.write(keyboard, f"{PASSWORD}\n".encode())
        assert b"Copied" in pushing.communicate()[1]
    os.write(terminal, b"end")
    assert os.read(keyboard, 1000) == b"end"
    os.close(keyboard)
    os.close(terminal)


@slow
def test_status_browser_and_demo(server, literature, demo, tmp_path, monkeypatch):
    monkeypatch.setenv(URI, server.uri)
    monkeypatch.delenv("SEMPATH_NEO4J_PASSWORD")
    monkeypatch.setenv("SEMPATH_NEO4J_PASSWORD_FILE", str(write(tmp_path, "key", PASSWORD + "\n")))
    twin = without_store(literature, tmp_path)
    runs = [
        (twin, "status", "holds no graph"),
        (literature, "db push", "Copied"),
        (twin, "status", "It holds this graph."),
        (twin, "status --format json", '"remote_gds": true'),
        (twin, "browser --no-open", f"{server.ports.browser_url}?connectURL={server.uri}"),
        (demo, "demo", "The demo runs on a server of its own"),
    ]
    for workspace, command, expected in runs:
        done = run_cli(workspace, *command.split())
        assert done.returncode == 0, done.stderr
        assert expected in done.stdout + done.stderr
        assert PASSWORD not in done.stdout + done.stderr
    written = [*literature.folder.rglob("*.log"), *server.home.rglob("*.log")]
    assert not any(PASSWORD.encode() in file.read_bytes() for file in written)


@slow
def test_a_server_without_gds_that_dies_during_a_push(large, tmp_path, monkeypatch):
    with other_server(tmp_path, gds=False) as server, ThreadPoolExecutor(1) as pool:
        pushing = pool.submit(sempath.db.push, large, server.uri)
        while not server.query("MATCH ()-[r]->() RETURN r LIMIT 1") and not pushing.done():
            time.sleep(0.05)
        server.process.kill()
        with pytest.raises(ServerError, match=r"connection to Neo4j.*was lost.*resumes"):
            pushing.result()
    with other_server(tmp_path, gds=False) as server:
        told = run_cli(large, "db", "push", "--uri", server.uri).stderr
        assert "Resumed" in told
        assert "lacks the Graph Data Science plugin" in told
        assert_same_graph(server, large)
        monkeypatch.setenv(URI, server.uri)
        assert sempath.paths(large, "a0", "a1", hops=1)
        with pytest.raises(ServerError, match="lacks the Graph Data Science plugin"):
            sempath.summarize(large, "a0", budget=100)
        with pytest.raises(ServerError, match="no Browser"):
            sempath.browser(large, launch=False)


@slow
def test_a_server_that_reports_an_old_version_is_refused(literature, tmp_path):
    options = ["-Dinternal.neo4j.custom.version=5.20.0"]
    with other_server(tmp_path, gds=False, options=options) as server:
        with pytest.raises(ServerError, match=r"is Neo4j 5\.20\.0"):
            sempath.db.push(literature, server.uri)
        assert server.query("MATCH (n) RETURN n") == []
