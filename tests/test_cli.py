import csv
import io
import json
import re
import shlex

import pytest
import sempath
from conftest import run_cli
from samples import HOSTILE
from sempath.api.demo import GRAPH_FOLDER
from sempath.cli.main import app
from sempath.report.terminal import write_table
from typer.testing import CliRunner

COLUMNS = {
    "find her2": "id name types degree",
    "relations TP53": "subject subject_name predicate object object_name "
    "support against first_year",
    "evidence TP53 'bladder cancer'": "subject predicate object pmid year sentence",
    "paths 'fish oil' 'Raynaud disease'": "rank score hops ids path",
    "summarize 'bladder cancer' --depth 6": "rank id name types score path",
    "predict --object asthma": "rank subject subject_name object object_name score known",
    "train --name from-cli --length 2": "scorer auroc average_precision",
    "cypher 'RETURN $n + 1 AS sum' --param n=2": "sum",
    "status": "concepts edges sources running",
}


def invoke(workspace, *arguments):
    arguments = ["--workspace", str(workspace.folder), *map(str, arguments)]
    run = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert run.exit_code == 0, run.output
    return run


@pytest.mark.parametrize("command", COLUMNS)
def test_rows_go_to_stdout_with_the_promised_columns(demo, command):
    run = invoke(demo, *shlex.split(command), "--format", "json")
    assert set(json.loads(run.stdout)[0]) >= set(COLUMNS[command].split())
    assert "not evidence" in run.stderr


def test_a_cut_list_says_so(literature):
    assert "--top 0" in invoke(literature, "relations", "Alphazol", "--top", 2).stderr
    assert invoke(literature, "relations", "Alphazol", "--top", 0).stderr == ""


def test_names_stay_text(literature, tmp_path):
    assert HOSTILE in invoke(literature, "relations", "Lonely").stdout
    assert invoke(literature, "relations", "Lonely", "--output", tmp_path / "r.tsv").stdout == ""
    with (tmp_path / "r.tsv").open() as file:
        [row] = csv.DictReader(file, delimiter="\t")
    assert row["subject_name"] == "'" + HOSTILE
    assert "\\x1b[2J" in invoke(literature, "cypher", r"RETURN '\u001b[2J' AS text").stdout
    assert invoke(literature, "cypher", "RETURN -1 AS n", "--format", "csv").stdout == "n\n-1\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("load no-such-file.csv", "no-such-file.csv: there is no such file"),
        ("relations nonesuch", 'No concept is called "nonesuch"'),
        ("paths cold Betitis", '"cold" matches 2 concepts'),
        ("paths Alphazol Betitis --hops 4", "--hops takes 1 to 3"),
        ("summarize Betitis --depth 5", "--depth takes 4"),
        ("find cold --type nonsense", 'No concept has the type "nonsense"'),
        ("cypher 'MATCH ('", "Invalid input"),
        ("find cold --output no/such/folder.csv", "a folder that exists"),
        ("demo", "holds your own data"),
    ],
)
def test_bad_input_gets_one_message(literature, command, message):
    run = run_cli(literature, *shlex.split(command))
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr.startswith("Error: ")
    assert message in run.stderr
    assert "Traceback" not in run.stderr


def test_an_empty_workspace(workspace):
    run = run_cli(workspace, "summarize", "malaria")
    assert run.returncode == 1
    assert "holds no graph" in run.stderr
    assert "Server: stopped" in invoke(workspace, "status").stdout
    assert "not running" in invoke(workspace, "db", "stop").stderr
    assert not workspace.folder.exists()


def test_the_demo_and_the_commands_that_it_suggests(demo_run, monkeypatch):
    demo, run = demo_run
    assert run.stdout.startswith("The demo graph is model-written illustration, not evidence")
    assert "fish oil -DISRUPTS-> blood viscosity" in run.stdout
    assert "auroc" not in run.stdout.lower()
    assert sempath.status(demo).build.edges >= 2000
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    *suggested, last = re.findall(r"^  \S*sempath --workspace \S+ (.*)$", run.stdout, re.MULTILINE)
    assert all(invoke(demo, *shlex.split(command)).stdout for command in suggested)
    assert (len(opened), last) == (1, "db stop")


def test_the_demo_graph_cites_nothing():
    for file in GRAPH_FOLDER.iterdir():
        assert not re.search(r"\d{6}", file.read_text(encoding="utf-8"))


@pytest.mark.parametrize("width", [40, 80, 200])
def test_a_terminal_gets_whole_words_within_its_width(literature, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    terminal, rows = io.StringIO(), sempath.evidence(literature, "Alphazol", "Betitis")
    terminal.isatty = lambda: True
    write_table(rows.columns, rows.records(), terminal)
    text = re.sub(r"\x1b\[\d+m", "", terminal.getvalue())
    assert max(map(len, text.splitlines())) <= width
    assert text.count("C9000001") == len(rows)
    assert "NEG_TREATS" in text
