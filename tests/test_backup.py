"""Unloaded copies and backups. Sentences and verdicts make no graph, so these need no server."""

import contextlib
import dataclasses
import json
import random
import shlex
import shutil
import subprocess
import time
import zipfile

import pytest
import sempath
from conftest import SEMPATH, run_cli
from hypothesis import given
from hypothesis import strategies as st
from samples import sentence, write
from sempath.api import db
from sempath.graph import db as server_calls
from sempath.graph.server import password
from sempath.loader import backup as backups
from sempath.loader import unload as unloading
from sempath.loader.backup_archive import INDEX, open_archive
from sempath.loader.unload import copies, reload, unload
from sempath.workspace.errors import InputError, ServerError, WorkspaceError

VERDICTS = "subject,predicate,object,verdict\n"


def contents(workspace):
    """All that a workspace holds, apart from the names of its parts' folders."""

    def described(parent, parts):
        return [
            (dataclasses.replace(part, folder=""), read(parent / part.folder)) for part in parts
        ]

    def read(folder):
        files = (file for file in folder.glob("*.*") if file.name != "receipt.json")
        return {file.name: file.read_bytes() for file in files}

    kept = {copy.name: (copy.files, copy.bytes) for copy in copies(workspace)}
    return described(workspace.sources, workspace.manifest().parts), kept, read(workspace.models)


def failing(*_):
    raise ServerError("Neo4j did not start.")


def filling_the_disk(*_):
    raise OSError(28, "No space left on device")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    workspace = sempath.open(folder / "workspace")
    for name, content in [
        ("s.csv", sentence(1, 1, "Words.")),
        ("v.csv", VERDICTS + "a,P,b,no\na,P,c,no\na,P,d,banana\n"),
        ("v.csv", VERDICTS + "a,P,b,yes\n"),
        ("old.csv", VERDICTS + "a,Q,b,no\n"),
    ]:
        sempath.load(workspace, write(folder / "files", name, content))
    shutil.rmtree(folder / "files")
    unload(workspace, "old")
    write(workspace.models, "treats.parquet", b"a model")
    write(workspace.folder, "resume/0123456789ab/claims.parquet", b"half a load")
    write(workspace.sources / workspace.manifest().parts[0].folder, "receipt.json", "{}")
    password(workspace)
    return workspace


@pytest.fixture(scope="module")
def backup_file(original):
    return db.backup(original, original.folder.with_name("backup.zip")).file


@pytest.fixture
def filled(original, workspace):
    shutil.copytree(original.folder, workspace.folder)
    return workspace


def test_unload_prints_the_command_that_brings_the_source_back(filled):
    before = contents(filled)
    unloaded = run_cli(filled, "unload", "v")
    assert {part.source for part in filled.manifest().parts} == {"semmeddb"}
    listed = json.loads(run_cli(filled, "copies", "--format", "json").stdout)
    assert [copy["source"] for copy in listed] == ["old", "v"]
    command = shlex.split(unloaded.stderr.split("To bring it back: ")[1])
    assert command[1:3] == ["--workspace", str(filled.folder)]
    assert run_cli(filled, *command[3:]).returncode == 0
    assert contents(filled) == before


def test_everything_can_be_unloaded_and_copies_deleted(filled):
    with pytest.raises(InputError, match=r'No source is called "x".* semmeddb, v'):
        unload(filled, "x")
    names = [unload(filled, name).copy for name in ("s.csv", "v")]
    assert (filled.manifest().parts, list(filled.sources.iterdir())) == ((), [])
    assert [copy.source for copy in copies(filled, delete=names[0])] == ["old", "v"]
    for wrong in (names[0], "..", "../models"):
        with pytest.raises(InputError, match="No copy is called"):
            copies(filled, delete=wrong)


def test_what_replace_drops_can_be_brought_back(filled, tmp_path):
    before = contents(filled)[0]
    newer = write(tmp_path, "s.csv", sentence(1, 1, "Other words."))
    assert "reload semmeddb-" in sempath.load(filled, newer, replace=True).notes[-1]
    with pytest.raises(InputError, match="--replace"):
        reload(filled, "semmeddb")
    reload(filled, "semmeddb", replace=True)
    assert contents(filled)[0] == before
    assert [part.source for part in reload(filled, "semmeddb", name="../b").added] == ["../b"]
    assert (filled.unloaded / unload(filled, "../b").copy).is_dir()


def test_an_unload_that_fails_leaves_the_source_and_shows_no_copy(filled, monkeypatch):
    before = contents(filled)
    with monkeypatch.context() as patch:
        patch.setattr(unloading, "publish", failing)
        for call in (lambda: unload(filled, "v"), lambda: reload(filled, "old")):
            with pytest.raises(ServerError):
                call()
            assert contents(filled) == before
    unload(filled, "v")
    assert len(list(filled.unloaded.iterdir())) == 2


@pytest.mark.slow
def test_after_a_kill_at_any_moment_a_source_is_loaded_or_kept(filled):
    before, rng = contents(filled), random.Random(0)

    def is_loaded():
        return any(part.source == "v" for part in filled.manifest().parts)

    for _ in range(30):
        command = [SEMPATH, "--workspace", filled.folder, "unload" if is_loaded() else "reload"]
        locks = set(filled.locks.glob("*.lease"))
        with subprocess.Popen([*command, "v"], stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and set(filled.locks.glob("*.lease")) <= locks:
                time.sleep(0.001)  # until it starts to work
            time.sleep(rng.uniform(0, 0.5) ** 2)
            process.kill()
        kept = [copy.name for copy in copies(filled) if copy.source == "v"]
        assert is_loaded() or kept
        if is_loaded() and kept:  # killed between bringing it back and deleting the copy
            assert not reload(filled, "v").added
    if not is_loaded():
        reload(filled, "v")
    assert contents(filled) == before


def test_a_backup_round_trips_and_holds_nothing_private(original, backup_file, workspace):
    assert run_cli(workspace, "db", "restore", backup_file).returncode == 0
    assert contents(workspace) == contents(original)
    assert reload(workspace, "old").kept == 1
    for private in (password(original), "receipt", "resume", str(original.folder.parent)):
        assert private.encode() not in backup_file.read_bytes()


def test_a_backup_overwrites_only_when_asked_and_only_whole(filled, tmp_path, monkeypatch):
    file = write(tmp_path / "out", "backup.zip", "Precious")
    assert "--replace" in run_cli(filled, "db", "backup", file).stderr
    with pytest.raises(InputError, match="own files"):
        db.backup(filled, filled.manifest_file, replace=True)
    with monkeypatch.context() as patch:
        patch.setattr("sempath.loader.backup_archive._copy", filling_the_disk)
        with pytest.raises(WorkspaceError, match=r"backup\.zip was not written.*No space"):
            db.backup(filled, file, replace=True)
    assert [path.read_text() for path in file.parent.iterdir()] == ["Precious"]
    db.backup(filled, file, replace=True)
    assert zipfile.is_zipfile(file)
    with pytest.raises(WorkspaceError, match="nothing to back up"):
        db.backup(sempath.open(tmp_path / "typo"), tmp_path / "empty.zip")
    next(filled.sources.glob("*/verdicts.parquet")).write_bytes(b"PAR1")
    with pytest.raises(WorkspaceError, match=r"verdicts\.parquet is missing or damaged"):
        db.backup(filled, file, replace=True)


def test_a_backup_is_of_one_moment_though_a_load_ends_meanwhile(filled, tmp_path, monkeypatch):
    before, write_archive = contents(filled), backups.write_archive

    def write_after_a_load(*arguments):
        sempath.load(filled, write(tmp_path, "v.csv", VERDICTS + "a,P,z,no\n"))
        write_archive(*arguments)

    monkeypatch.setattr(backups, "write_archive", write_after_a_load)
    restored = sempath.open(tmp_path / "restored")
    db.restore(restored, db.backup(filled, tmp_path / "backup.zip").file)
    assert contents(restored) == before != contents(filled)


def test_restore_replaces_only_when_asked_and_loses_nothing(
    original, filled, backup_file, tmp_path, monkeypatch
):
    sempath.load(filled, write(tmp_path, "newer.csv", VERDICTS + "a,P,z,no\n"))
    write(filled.models, "treats.parquet", b"a newer model")
    before = contents(filled)
    with pytest.raises(WorkspaceError, match=r"already holds sources \(newer, .*--replace"):
        db.restore(filled, backup_file)
    with monkeypatch.context() as patch:
        patch.setattr(backups, "publish", failing)
        with pytest.raises(ServerError):
            db.restore(filled, backup_file, replace=True)
    assert contents(filled) == before
    db.restore(filled, backup_file, replace=True)
    assert contents(filled)[0] == contents(original)[0]
    assert [copy.source for copy in copies(filled)] == ["newer", "old"]
    models = sorted(file.read_bytes() for file in filled.models.rglob("*.parquet"))
    assert models == [b"a model", b"a newer model"]


def rewritten(change):
    """A backup whose members `change` has edited, with an index that agrees."""

    def rewrite(backup_file, file):
        with zipfile.ZipFile(backup_file) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        index = json.loads(members.pop(INDEX))
        change(members, index)
        index["files"] = [name for name in members if name != "manifest.json"]
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in {INDEX: json.dumps(index), **members}.items():
                archive.writestr(name, content)

    return rewrite


def with_part(**fields):
    def change(members, _):
        manifest = json.loads(members["manifest.json"])
        manifest["parts"][0].update(fields)
        members["manifest.json"] = json.dumps(manifest)

    return rewritten(change)


def with_member(name):
    return rewritten(lambda members, _: members.update({name: "x"}))


def with_bytes(change):
    return lambda backup_file, file: file.write_bytes(change(backup_file.read_bytes()))


BAD_BACKUPS = {
    "cut": (with_bytes(lambda data: data[:-50]), "cut off or damaged"),
    "flipped": (with_bytes(lambda data: data.replace(b"a model", b"b model")), "damaged"),
    "empty": (with_bytes(lambda _: b""), "not a backup"),
    "text": (with_bytes(lambda _: VERDICTS.encode()), "not a backup"),
    "zip": (lambda _, file: zipfile.ZipFile(file, "w").close(), "not a backup"),
    "newer": (rewritten(lambda _, index: index.update(format=99)), "format 99"),
    "parent": (with_member("models/../../../../x.parquet"), "outside"),
    "password": (with_member("servers/password"), "outside"),
    "folder": (with_part(folder="../.."), "damaged"),
    "type": (with_part(curated="true"), "damaged"),
    "table": (with_part(tables=["claims"]), "claims.parquet cannot be read"),
}


@pytest.mark.parametrize("fault", BAD_BACKUPS)
def test_a_bad_backup_is_refused(filled, backup_file, tmp_path, fault):
    spoil, message = BAD_BACKUPS[fault]
    spoil(backup_file, tmp_path / "bad.zip")
    before = contents(filled)
    with pytest.raises(sempath.SempathError, match=rf"bad\.zip.*{message}"):
        db.restore(filled, tmp_path / "bad.zip", replace=True)
    assert contents(filled) == before
    assert not list(tmp_path.rglob("x.parquet"))


@given(st.randoms(use_true_random=False))
def test_a_changed_byte_is_refused_or_harmless(backup_file, tmp_path_factory, rng):
    def unpacked(data):
        folder = tmp_path_factory.mktemp("unpacked")
        with open_archive(write(folder, "b.zip", data)) as archive:
            archive.unpack(folder)
        files = (file for file in folder.glob("*/**/*") if file.is_file())
        return archive.manifest, {file.relative_to(folder): file.read_bytes() for file in files}

    data = bytearray(backup_file.read_bytes())
    sound = unpacked(data)
    # Half of the changes fall in the zip's directory, at its end.
    data[rng.randrange(rng.choice([0, len(data) - 900]), len(data))] ^= rng.randrange(1, 256)
    with contextlib.suppress(InputError):
        assert unpacked(data) == sound


def test_db_has_the_servers_calls_too():
    assert all(hasattr(db, name) for name in dir(server_calls) if not name.startswith("_"))
