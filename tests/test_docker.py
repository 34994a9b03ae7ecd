"""docker/, as far as it can be checked with no Docker engine."""

import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import sempath
from sempath.graph.remote import Remote
from sempath.graph.runtime import listed_jars

ROOT = Path(__file__).parent.parent
PASSWORD = "0123456789abcdef"


@pytest.fixture(scope="module")
def configure():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]) and not run(*command, "version").returncode:
            files = ["--file", ROOT / "docker/compose.yaml", "--env-file", os.devnull]
            return lambda **variables: run(*command, *files, "config", "--format=json", **variables)
    return pytest.skip("Docker Compose is not installed")


@pytest.fixture(scope="module")
def services(configure):
    done = configure(SEMPATH_NEO4J_PASSWORD=PASSWORD)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


def run(*command, **variables):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("SEMPATH_")}
    return subprocess.run(command, env=clean | variables, capture_output=True, text=True)


@pytest.mark.parametrize("variables", [{}, {"SEMPATH_NEO4J_PASSWORD": ""}])
def test_there_is_no_default_password(configure, variables):
    done = configure(**variables)
    assert done.returncode
    assert "SEMPATH_NEO4J_PASSWORD" in done.stderr


def test_the_password_is_in_no_command(services):
    assert services["neo4j"]["environment"]["NEO4J_AUTH"] == f"neo4j/{PASSWORD}"
    assert services["sempath"]["environment"]["SEMPATH_NEO4J_PASSWORD"] == PASSWORD
    for service in services.values():
        assert PASSWORD not in json.dumps(service | {"environment": None})


def test_ports_are_on_loopback_and_state_in_volumes(services):
    assert {port["host_ip"] for s in services.values() for port in s.get("ports", ())} == {
        "127.0.0.1"
    }
    kept = {
        name: {volume["target"] for volume in service["volumes"] if volume["type"] == "volume"}
        for name, service in services.items()
    }
    assert kept == {"neo4j": {"/data", "/logs"}, "sempath": {"/workspace", "/cache"}}


def test_sempath_waits_for_the_neo4j_that_it_is_tested_with(services):
    neo4j, own = services["neo4j"], services["sempath"]
    version = neo4j["image"].removeprefix("neo4j:").removesuffix("-community")
    assert f"org.neo4j:neo4j:{version}" in {jar.coordinates for jar in listed_jars()}
    assert json.loads(neo4j["environment"]["NEO4J_PLUGINS"]) == ["graph-data-science"]
    assert neo4j["healthcheck"]["test"]
    assert own["depends_on"]["neo4j"]["condition"] == "service_healthy"
    assert Remote.at(own["environment"]["SEMPATH_NEO4J_URI"]).host == "neo4j"


def test_neo4j_knows_each_setting(services, literature):
    """The image turns NEO4J_a_b__c into a.b_c, and an unknown setting stops the server."""
    variables = set(services["neo4j"]["environment"]) - {"NEO4J_AUTH", "NEO4J_PLUGINS"}
    names = {v.removeprefix("NEO4J_").replace("_", ".").replace("..", "_") for v in variables}
    assert names
    assert names <= {row["name"] for row in sempath.cypher(literature, "SHOW SETTINGS YIELD name")}


def test_every_package_reaches_the_image():
    admitted = (ROOT / ".dockerignore").read_text().splitlines()
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"][
        "packages"
    ]
    assert {f"!{package.split('.')[1]}" for package in packages if "." in package} <= set(admitted)


@pytest.mark.skipif(not shutil.which("hadolint"), reason="hadolint is not installed")
def test_hadolint_has_no_complaint():
    done = run("hadolint", ROOT / "docker/Dockerfile")
    assert done.returncode == 0, done.stdout
