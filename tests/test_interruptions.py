"""Loads that are killed, run out of disk or run at once: the old graph answers throughout."""

import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest
import sempath
from conftest import SEMPATH, run_cli
from samples import PREDICATION, citation, predication, sentence, write
from sempath.loader import disk_space, ledger
from sempath.workspace.errors import InputError, WorkspaceError
from sempath.workspace.input_file import InputFile

TRIPLES = "subject,predicate,object\n"
CLAIMS = 200_000
RESUMED = "was not read again"


def write_release(folder):
    rng = random.Random(0)
    concepts = [(f"C9{n:06}", f"Concept {n}", "dsyn") for n in range(2000)]
    pairs = [(rng.choice(concepts), rng.choice(concepts)) for _ in range(CLAIMS)]
    rows = (predication(a, "CAUSES", b, n, n) for n, (a, b) in enumerate(pairs, start=1))
    write(folder, PREDICATION, "".join(rows))
    write(folder, "CITATIONS.csv", "".join(citation(n, 1990) for n in range(1, CLAIMS)))
    return folder


def assert_whole(workspace):
    query = "MATCH ()-[r:CAUSES]->() RETURN sum(r.mentions) AS n"
    assert sempath.cypher(workspace, query) == [{"n": CLAIMS}]
    assert sempath.relations(workspace, "a")[0].object == "b"


def whole_readings():
    """Note each file that is read beyond its head."""
    names, chunks = [], InputFile.chunks

    def noting(file, size):
        names.extend([file.name] * (size > 1 << 20))
        return chunks(file, size)

    return names, patch.object(InputFile, "chunks", noting)


def test_a_finished_file_is_read_once(workspace, tmp_path):
    big = write(tmp_path, "SENTENCE.csv", sentence(1, 1, "Words.") * 30_000)
    bad = write(tmp_path, "bad.csv", TRIPLES + "a,P")
    names, noting = whole_readings()
    with noting:
        with pytest.raises(InputError, match="truncated"):
            sempath.load(workspace, big, bad)
        assert workspace.manifest().parts == ()
        resumed, again = sempath.load(workspace, big), sempath.load(workspace, big)
    assert (resumed.kept, RESUMED in resumed.notes[0], len(again.unchanged)) == (30_000, True, 1)
    assert names.count(big.name) == 1
    assert not list(workspace.folder.glob("resume/*"))


def test_a_file_that_changed_since_is_read_again(workspace, tmp_path):
    big = write(tmp_path, "SENTENCE.csv", sentence(1, 1, "Words.") * 30_000)
    with pytest.raises(InputError):
        sempath.load(workspace, big, write(tmp_path, "bad.csv", TRIPLES + "a,P"))
    before = big.stat()
    write(tmp_path, big.name, sentence(1, 1, "Other.") * 30_000)
    os.utime(big, ns=(before.st_atime_ns, before.st_mtime_ns))
    report = sempath.load(workspace, big)
    assert (report.notes, report.added[0].content_hash) == ((), InputFile(big).content_hash())


def test_too_little_disk_is_told_before_any_reading(workspace, tmp_path):
    file = write(tmp_path, "SENTENCE.csv", sentence(1, 1, "Words.") * 100)
    nearly_full = shutil.disk_usage(tmp_path)._replace(free=10)
    names, noting = whole_readings()
    with (
        noting,
        patch.object(disk_space.shutil, "disk_usage", return_value=nearly_full),
        pytest.raises(WorkspaceError, match=r"needs about .* free"),
    ):
        sempath.load(workspace, file)
    assert names == []


def test_a_hopeless_file_is_not_read_to_its_end(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(ledger, "HOPELESS_ROWS", 10)
    with pytest.raises(InputError, match=r"line 1: .* [1-9][\d,]{0,5} of its"):
        sempath.load(workspace, write(tmp_path, PREDICATION, "a,b\n" * 1_000_000))


@pytest.mark.slow
def test_a_load_killed_at_20_random_moments(workspace, tmp_path):
    release = write_release(tmp_path / "release")
    sempath.load(workspace, write(tmp_path, "old.csv", TRIPLES + "a,P,b\n"))
    start = time.monotonic()
    sempath.load(workspace, release)
    seconds, rng = time.monotonic() - start, random.Random(0)
    sempath.unload(workspace, "semmeddb")
    for moment in sorted(seconds * rng.random() ** 2 for _ in range(20)):
        command = [SEMPATH, "--workspace", workspace.folder, "load", release]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as load:
            time.sleep(moment)
            load.kill()
        assert sempath.relations(workspace, "a")[0].object == "b"
    names, noting = whole_readings()
    with noting:
        sempath.load(workspace, release)
    assert names == []
    assert_whole(workspace)
    assert len(list(workspace.builds.iterdir())) == 1
    sempath.db.stop(workspace)
    commands = [" ".join(p.info["cmdline"] or []) for p in psutil.process_iter(["cmdline"])]
    assert not [command for command in commands if str(workspace.servers) in command]


@pytest.mark.slow
def test_two_loads_at_once_both_land(workspace, tmp_path):
    sempath.load(workspace, write(tmp_path, "old.csv", TRIPLES + "a,P,b\n"))
    files = [write_release(tmp_path / "release"), write(tmp_path, "c.csv", TRIPLES + "c,P,d\n")]
    with ThreadPoolExecutor(2) as pool:
        loads = [pool.submit(run_cli, workspace, "load", file) for file in files]
        while not all(load.done() for load in loads):
            assert sempath.relations(workspace, "a")[0].object == "b"
            time.sleep(0.3)
    assert [load.result().returncode for load in loads] == [0, 0]
    assert_whole(workspace)
    assert sempath.relations(workspace, "c")[0].object == "d"


@pytest.mark.slow
def test_a_disk_that_fills_up(tmp_path):
    """Runs `fill_the_disk` on a small disk that only it can see."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], check=False).returncode:
        pytest.skip("no private mounts here")
    (tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=700m tmpfs "$1/disk" && "$2" "$3" "$1"'
    subprocess.run(
        [*unshare, "sh", "-c", script, "sh", tmp_path, sys.executable, __file__], check=True
    )


def fill_the_disk(folder):
    workspace, filler = sempath.open(folder / "disk/workspace"), folder / "disk/filler"
    release = write_release(folder / "release")
    try:
        sempath.load(workspace, write(folder, "old.csv", TRIPLES + "a,P,b\n"))
        # As if another program took the room after the check, at each stage of a load.
        with patch.object(disk_space, "_check_room"):
            for megabytes in (0, 0.3, 3, 12, 40):
                with filler.open("wb") as file:
                    room = shutil.disk_usage(folder / "disk").free - int(megabytes * 1e6)
                    os.posix_fallocate(file.fileno(), 0, room)
                with pytest.raises(sempath.SempathError, match=r"disk .* is full"):
                    sempath.load(workspace, release)
                assert sempath.relations(workspace, "a")[0].object == "b"
                assert run_cli(workspace, "evidence", "a", "b").returncode == 0
        with pytest.raises(WorkspaceError, match="needs about"):
            sempath.load(workspace, release)
        filler.unlink()
        assert sum(RESUMED in note for note in sempath.load(workspace, release).notes) == 2
        assert_whole(workspace)
    finally:
        filler.unlink(missing_ok=True)
        sempath.db.stop(workspace)


if __name__ == "__main__":
    fill_the_disk(Path(sys.argv[1]))
