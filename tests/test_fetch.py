"""Downloads, from a server of our own on loopback. No test reaches a real address."""

import datetime
import gzip
import hashlib
import json
import re
import shlex
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import sempath
from conftest import run_cli
from dictionary_samples import descriptor, hgnc, mesh_xml, obo, supplement, term
from samples import write
from sempath.loader import download as downloads
from sempath.loader import open_sources
from sempath.loader.download import DownloadError, download
from sempath.workspace.errors import InputError
from test_archives import zipped
from test_pubtator import DISEASE, DRUG, ICITE, relations

HGNC_FILE = "hgnc_complete_set.txt"
DATA = b"".join(b"line %d\n" % n for n in range(200))
YEAR = datetime.date.today().year


class Handler(BaseHTTPRequestHandler):
    """Serves `files`. Each request first takes one of the `faults`: a status, "drop" or a name."""

    def do_GET(self):
        server, name = self.server, self.path[1:].partition("?")[0]
        fault = server.faults.pop(0) if server.faults else None
        if isinstance(fault, int) or name not in server.files:
            return self.answer(fault or 404, {"Retry-After": "7"} if fault == 429 else {})
        body = server.files[name]
        tag = f'"{hashlib.sha256(body).hexdigest()}"'
        status, headers = 200, {"ETag": tag} if server.tags else {}
        if self.headers["If-None-Match"] == tag:
            return self.answer(304, {})
        if self.headers["If-Range"] == tag or (fault == "ignore version" and self.headers["Range"]):
            start = int(self.headers["Range"][6:-1])
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            status, body = 206, body[start:]
        if fault != "drop, no length":
            headers["Content-Length"] = len(body)
        if name.endswith(".gz"):
            headers["Content-Encoding"] = "gzip"
        return self.answer(status, headers, body[:100] if str(fault).startswith("drop") else body)

    def answer(self, status, headers, body=b""):
        self.server.sent.append((status, len(body)))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.files, server.tags = {"data": DATA}, True
        server.faults, server.sent, server.pauses = [], [], []
        monkeypatch.setenv("SEMPATH_MIRROR", server.url + "/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(open_sources, "FIGSHARE", server.url)
        monkeypatch.setattr(downloads, "sleep", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def get(server, tmp_path):
    def get(name="data"):
        download(f"{server.url}/{name}", tmp_path / name)
        return (tmp_path / name).read_bytes()

    return get


def mesh_files(year, disease="Betitis", drug="Alphazol"):
    records = {
        f"desc{year}.gz": descriptor(DISEASE.removeprefix("MESH:"), disease),
        f"supp{year}.gz": supplement(DRUG.removeprefix("MESH:"), drug),
    }
    return {name: gzip.compress(mesh_xml(record).encode()) for name, record in records.items()}


def test_a_busy_server_is_retried_with_growing_pauses(server, get):
    server.faults = [503, 429, 500]
    assert (get(), server.pauses) == (DATA, [1, 7, 4])


def test_a_dropped_download_resumes_for_as_long_as_it_advances(server, get):
    server.faults = ["drop"] * 10
    assert (get(), server.pauses) == (DATA, [1] * 10)
    assert sum(size for _, size in server.sent) == len(DATA)


@pytest.mark.parametrize("fault", ["drop", "drop, no length"])
def test_with_no_version_to_go_by_it_starts_again(server, get, fault):
    server.faults, server.tags = [fault], False
    assert (get(), server.sent) == (DATA, [(200, 100), (200, len(DATA))])


@pytest.mark.parametrize(
    ("content", "faults", "last"),
    [
        (DATA, [], (206, len(DATA) - 100)),
        (DATA, [416], (200, len(DATA))),
        (DATA.upper(), [], (200, len(DATA))),
        (DATA.upper(), ["ignore version"], (200, len(DATA))),
    ],
    ids=["same", "refused", "changed", "changed unnoticed"],
)
def test_a_later_run_resumes_only_the_same_version(server, get, tmp_path, content, faults, last):
    server.faults = ["drop", *[503] * 6]
    with pytest.raises(DownloadError, match=r"answered 503 .* Run the command again"):
        get()
    assert not (tmp_path / "data").exists()
    server.files["data"], server.faults = content, list(faults)
    assert (get(), server.sent[-1]) == (content, last)


def test_failures_that_no_retry_would_mend(server, get, tmp_path, monkeypatch):
    server.files["page"] = b"\n<!DOCTYPE html><title>Sign in</title>"
    for name, message in (("page", r"a web page \(HTML\)"), ("absent", "answered 404")):
        with pytest.raises(DownloadError, match=f"/{name}: .*{message}"):
            get(name)
    server.faults = [403]
    with pytest.raises(DownloadError, match=r"^http://127\.0\.0\.1:\d+/data: .* 403"):
        download(server.url.replace("//", "//me:secret@") + "/data", tmp_path / "data")
    nearly_full = shutil.disk_usage(tmp_path)._replace(free=9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
    with pytest.raises(DownloadError, match=r"data needs .* free"):
        get()
    assert (server.pauses, list(tmp_path.glob("[!.]*"))) == ([], [])


def test_a_second_fetch_updates_the_source_or_changes_nothing(server, workspace):
    server.files |= mesh_files(YEAR - 1) | {HGNC_FILE: hgnc((91, "GAM1", 901)).encode()}
    first = sempath.fetch(workspace, "MeSH", ["hgnc"])
    assert [part.source for part in first.added] == ["mesh", "mesh", "hgnc"]
    server.sent.clear()
    again = sempath.fetch(workspace, "mesh", "hgnc")
    assert (again.added, len(again.unchanged)) == ((), 3)
    assert sum(size for _, size in server.sent) == 0

    newer = mesh_files(YEAR, "Gammitis", "Betazol") | {HGNC_FILE: hgnc((92, "GAM2", 902)).encode()}
    server.files |= newer | {f"desc{YEAR + 1}.gz": b"<html>No such page</html>"}
    assert set(sempath.fetch(workspace, "mesh", "hgnc").replaced) == set(first.added)
    assert {part.file for part in workspace.manifest().parts} == set(newer)
    assert {path.name for path in workspace.folder.glob("downloads/[!.]*")} == set(newer)


def test_a_faulty_download_is_neither_loaded_nor_kept(server, workspace):
    server.files |= mesh_files(YEAR)
    server.files[f"supp{YEAR}.gz"] = server.files[f"supp{YEAR}.gz"][:-20]
    with pytest.raises(InputError, match="truncated or damaged"):
        sempath.fetch(workspace, "mesh")
    assert workspace.manifest().parts == ()
    assert [path.name for path in workspace.folder.glob("downloads/[!.]*")] == [f"desc{YEAR}.gz"]


def test_a_mirror_may_be_a_folder(workspace, tmp_path, monkeypatch):
    mirror = write(tmp_path / "mirror", "icite_metadata.zip", zipped({"a.csv": ICITE})).parent
    monkeypatch.setenv("SEMPATH_MIRROR", str(mirror))
    assert [part.source for part in sempath.fetch(workspace, "icite").added] == ["icite"]
    with pytest.raises(InputError, match=r"has no doid\.obo"):
        sempath.fetch(workspace, "doid")


def test_icite_is_the_newest_snapshot_with_a_zipped_csv(server):
    months = {7: "2031-01", 8: "2031-02", 9: "2031-03"}
    names = {7: "icite_metadata.zip", 8: "icite_metadata.csv.zip", 9: "icite_metadata.tar.gz"}
    listing = [{"id": id_, "published_date": month} for id_, month in months.items()]
    answers = {"collections/4586573/articles": listing} | {
        f"articles/{id_}/files": [{"name": name, "download_url": f"{server.url}/{id_}"}]
        for id_, name in names.items()
    }
    server.files = {path: json.dumps(answer).encode() for path, answer in answers.items()}
    server.faults = [502]
    address = open_sources.OPEN_SOURCES["icite"].address
    assert address("icite_metadata.zip") == f"{server.url}/8"
    server.files["collections/4586573/articles"] = b'{"message": "Gone"}'
    with pytest.raises(DownloadError, match="has changed"):
        address("icite_metadata.zip")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("semmeddb", "needs a UMLS licence.*SemMedDB_download"),
        ("UMLS", "needs a UMLS licence.*umlsknowledgesources"),
        ("pubmed", "Choose from hetionet, pubtator"),
    ],
)
def test_names_are_checked_before_any_download(server, workspace, name, message):
    with pytest.raises(InputError, match=message):
        sempath.fetch(workspace, "hgnc", name)
    assert server.sent == []


@pytest.mark.slow
def test_the_open_data_page_gives_a_named_and_dated_graph(server, workspace):
    claims = relations(
        f"1 treat Chemical|{DRUG} Disease|{DISEASE}", f"2 interact Gene|901 Chemical|{DRUG}"
    )
    disease = term(9, "type 2 diabetes mellitus", f"xref: {DISEASE}")
    server.files |= mesh_files(YEAR, "Diabetes Mellitus, Type 2", "Metformin") | {
        "relation2pubtator3.gz": gzip.compress(claims.encode()),
        HGNC_FILE: hgnc((91, "GAM1", 901)).encode(),
        "doid.obo": obo(disease).encode(),
        "icite_metadata.csv.zip": zipped({"icite_metadata.csv": ICITE}),
        "hetionet-v1.0-nodes.tsv": b"id\tname\tkind\nGene::1\tA\tGene\nGene::2\tB\tGene\n",
        "hetionet-v1.0-edges.sif.gz": gzip.compress(
            b"source\tmetaedge\ttarget\nGene::1\tGiG\tGene::2\n"
        ),
    }
    page = (Path(__file__).parent.parent / "docs/open-data.md").read_text(encoding="utf-8")
    commands = [shlex.split(line)[1:] for line in re.findall(r"(?m)^sempath .*", page)]
    runs = [run_cli(workspace, *command) for command in commands]
    assert [run.returncode for run in runs] == [0] * 4, [run.stderr for run in runs]
    assert "1999" in runs[-1].stdout
    found = sempath.relations(workspace, "metformin")
    assert {(row.predicate, row.object_name, row.first_year) for row in found} == {
        ("TREATS", "Diabetes Mellitus, Type 2", 1999),
        ("INTERACTS_WITH", "GAM1", 2005),
    }
    assert "(unchanged)" in run_cli(workspace, *commands[0]).stderr
    assert sempath.fetch(workspace, "hetionet").build.edges == 3
