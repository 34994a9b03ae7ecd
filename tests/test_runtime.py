"""Fetching jars, from a repository of our own on loopback."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from samples import write
from sempath.graph.java import MB
from sempath.graph.runtime import Jar, ensure_jars
from sempath.graph.settings import Memory
from sempath.workspace.errors import ServerError

JAR = Jar("org.example:tool:1.0", hashlib.sha256(b"whole jar").hexdigest())
SERVED_AT = "repository/org/example/tool/1.0/tool-1.0.jar"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("SEMPATH_MAVEN_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def test_half_a_jar_is_fetched_again(repository, tmp_path):
    served = write(tmp_path, SERVED_AT, "whole jar")
    cached = write(tmp_path / "cache", JAR.file, "whole")
    ensure_jars(tmp_path / "cache", [JAR])
    served.unlink()
    ensure_jars(tmp_path / "cache", [JAR])
    assert cached.read_text() == "whole jar"


def test_a_jar_with_the_wrong_sum_is_never_kept(repository, tmp_path):
    write(tmp_path, SERVED_AT, "another jar")
    with pytest.raises(ServerError, match="checksum is wrong"):
        ensure_jars(tmp_path / "cache", [JAR])
    assert not list((tmp_path / "cache").rglob("*.jar"))


def test_with_no_network_the_error_says_what_to_do(repository, tmp_path):
    repository.shutdown()
    repository.server_close()
    with pytest.raises(ServerError, match=r"(?s)did not answer.*Connect to the internet.*copy its"):
        ensure_jars(tmp_path / "cache", [JAR])


def test_memory_follows_the_store_within_the_machine():
    assert Memory.for_store(100 * MB, 16_000 * MB) == Memory(1224 * MB, 164 * MB)
    assert Memory.for_store(9000 * MB, 8000 * MB) == Memory(2000 * MB, 2000 * MB)
