import json
import signal
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import neo4j
import psutil
import pytest
import sempath
from conftest import SEMPATH, run_cli
from sempath.graph.server import Server
from sempath.workspace.errors import QueryError


def server_of(workspace):
    return Server(workspace, workspace.manifest().build.id)


def test_it_listens_on_loopback_behind_a_private_password(literature):
    login = sempath.db.start(literature)
    process = server_of(literature).running().process
    listening = [c.laddr.ip for c in process.net_connections() if c.status == psutil.CONN_LISTEN]
    assert [ip.removeprefix("::ffff:") for ip in listening] == ["127.0.0.1"] * 2
    assert login.password_file.stat().st_mode & 0o077 == 0
    assert login.password not in " ".join(process.cmdline())
    with (
        neo4j.GraphDatabase.driver(login.bolt_uri, auth=("neo4j", "neo4j")) as driver,
        pytest.raises(neo4j.exceptions.AuthError),
    ):
        driver.verify_connectivity()


def test_the_graph_is_read_only_for_every_client(literature):
    with pytest.raises(QueryError, match="read-only"):
        sempath.cypher(literature, "CREATE (:Concept)")
    login = sempath.db.start(literature)
    with (
        neo4j.GraphDatabase.driver(login.bolt_uri, auth=(login.user, login.password)) as driver,
        pytest.raises(neo4j.exceptions.Neo4jError, match=r"read.only"),
    ):
        driver.execute_query("MATCH (c) SET c.name = 'x'")


def test_it_reports_to_nobody_and_reads_no_file(literature, tmp_path):
    names = ["dbms.usage_report.enabled", "client.allow_telemetry"]
    query = "SHOW SETTINGS YIELD name, value WHERE name IN $names RETURN value"
    assert sempath.cypher(literature, query, {"names": names}) == [{"value": "false"}] * 2
    (tmp_path / "own.csv").write_text("a,b\n")
    with pytest.raises(QueryError, match="Cannot load"):
        sempath.cypher(
            literature, f"LOAD CSV FROM '{(tmp_path / 'own.csv').as_uri()}' AS r RETURN r"
        )


def test_gds_is_open_to_users_but_for_its_export(literature):
    names = {row["name"] for row in sempath.cypher(literature, "SHOW PROCEDURES YIELD name")}
    assert {"gds.louvain.stream", "gds.graph.project", "gds.graph.list"} <= names
    assert "gds.graph.export" not in names


def test_browser_is_served_and_the_login_told(literature):
    login = sempath.db.start(literature)
    told = run_cli(literature, "browser", "--no-open").stdout
    assert login.browser_url in told
    assert "Username:  neo4j" in told
    assert login.password not in told
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(login.browser_url) as page:
        assert b"Neo4j Browser" in page.read()
        assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")


def test_a_stale_pid_is_left_alone_and_two_commands_get_one_server(literature):
    server = server_of(literature)
    sempath.db.start(literature)
    state_file = server.home / "state.json"
    state = json.loads(state_file.read_text())
    assert "Stopped" in run_cli(literature, "db", "stop").stderr
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        state_file.write_text(json.dumps(state | {"pid": bystander.pid}))
        assert sempath.status(literature).server is None
        assert not sempath.db.stop(literature)
        state_file.write_text(json.dumps(state | {"pid": bystander.pid}))
        with ThreadPoolExecutor(2) as pool:
            runs = list(pool.map(lambda _: run_cli(literature, "find", "Alphazol"), range(2)))
        assert bystander.poll() is None
        bystander.kill()
    assert [run.returncode for run in runs] == [0, 0]
    assert sum(run.stderr.count("db stop") for run in runs) == 1
    assert len(list(filter(server._owns, psutil.process_iter()))) == 1


def test_ctrl_c_ends_the_query_on_the_server(literature):
    endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)"

    def is_running():
        rows = sempath.cypher(literature, "SHOW TRANSACTIONS YIELD currentQuery AS query")
        return {"query": endless} in rows

    def wait_until(wanted):
        deadline = time.monotonic() + 30
        while is_running() != wanted:
            assert time.monotonic() < deadline
            time.sleep(0.1)

    with subprocess.Popen(
        [SEMPATH, "--workspace", literature.folder, "cypher", endless],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            wait_until(True)
            command.send_signal(signal.SIGINT)
            assert b"Traceback" not in command.communicate(timeout=30)[1]
        finally:
            command.kill()
    wait_until(False)
