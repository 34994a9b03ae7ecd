"""Sources, builds, and loads that fail."""

import dataclasses
import gzip
import json

import pytest
import sempath
from conftest import run_cli
from samples import (
    ALPHAZOL,
    BETITIS,
    PREDICATION,
    citation,
    mrconso,
    mrsty,
    predication,
    sentence,
    write,
)
from sempath.graph.connection import connect
from sempath.graph.server import Server
from sempath.loader.inputs import find_inputs
from sempath.loader.sources import read_sources
from sempath.workspace.errors import InputError, WorkspaceError

ROW = predication(ALPHAZOL, "TREATS", BETITIS)
TRIPLES = "subject,predicate,object\n"


def stored_files(workspace):
    files = [workspace.manifest_file, *workspace.sources.rglob("*.*")]
    return {file: file.read_bytes() for file in files}, sorted(workspace.builds.iterdir())


BAD_FILES = {
    "empty.csv": ("", "is empty"),
    "header.csv": (TRIPLES, "is empty"),
    "notes.txt": ("Dear reader,\nhello\n", "unknown format"),
    "book.xlsx": (b"PK\x03\x04\0\0", "zip or Excel"),
    "latin.csv": (TRIPLES.encode() + b"a,P,b\n\xe9,P,b\n", "line 3: this is not UTF-8"),
    "cut.csv": (TRIPLES + "a,P,b\nc,P", "line 3: .* truncated"),
    "x_PREDICATION.csv": (ROW + ROW[:40], "line 2: .* truncated"),
    "MRSTY.RRF": (mrsty("C1", "T047") + mrsty("C2", "T047")[:-3], "line 2: .* truncated"),
    "cut.gzip": (gzip.compress(ROW.encode() * 9000)[:-30], "truncated or damaged"),
    "junk_PREDICATION.csv": ("a,b\n" * 5, "line 1: the wrong number of fields. 5 of its 5"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_failed_load_leaves_the_workspace_as_it_was(literature, tmp_path, name):
    content, message = BAD_FILES[name]
    before = stored_files(literature)
    files = write(tmp_path, "good.csv", TRIPLES + "new,P,edge\n"), write(tmp_path, name, content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        sempath.load(literature, files, name="other")
    assert stored_files(literature) == before


def test_the_same_content_changes_nothing(literature, literature_files, tmp_path):
    before = stored_files(literature)
    unpacked = gzip.decompress((literature_files / PREDICATION).read_bytes())
    report = sempath.load(literature, literature_files, write(tmp_path, "copy.csv", unpacked))
    assert (report.added, len(report.unchanged), report.rebuilt) == ((), 8, False)
    assert stored_files(literature) == before


def test_a_second_release_needs_replace_or_name(workspace, tmp_path):
    def read(held, file, name=None, replace=False):
        inputs, _ = find_inputs([file], None, workspace.folder)
        return read_sources(workspace, held, inputs, name, replace).parts

    held = read((), write(tmp_path, "semmedVER42_2020_R_PREDICATION.csv", ROW))
    held = read(held, write(tmp_path, "semmedVER42_2020_R_SENTENCE.csv", sentence(1, 1, "Old.")))
    assert {part.source for part in held} == {"semmeddb"}
    newer = write(tmp_path, PREDICATION, ROW * 2)
    for file in (newer, write(tmp_path, "semmedVER43_2024_R_CITATIONS.csv", citation(1, 2000))):
        with pytest.raises(InputError, match=r"--replace .* --name"):
            read(held, file)
    assert len(read(held, newer, name="new")) == 3
    assert [part.file for part in read(held, newer, replace=True)] == [PREDICATION]


def test_builds_are_published_whole_and_only_when_the_graph_changes(workspace, tmp_path):
    write(tmp_path / "in", "README", "Not data")
    first = sempath.load(workspace, write(tmp_path / "in", "t.csv", TRIPLES + "a,P,b\n").parent)
    assert (first.kept, [path.name for path in first.skipped]) == (1, ["README"])
    for idle in (sentence(1, 1, "Words."), citation(99, 2001)):
        report = sempath.load(workspace, write(tmp_path, "idle.csv", idle))
        assert (report.kept, report.build) == (1, first.build)

    changed = write(tmp_path, "t.csv", TRIPLES + "a,P,c\n")
    assert "--replace" in run_cli(workspace, "load", changed).stderr
    with connect(workspace) as pinned:
        loaded = run_cli(workspace, "load", changed, "--replace")
        assert loaded.stderr.endswith("1 rows kept, 0 rejected.\n")
        assert [row.object for row in sempath.relations(workspace, "a")] == ["c"]
        assert [row["object"] for row in pinned.run("relations", concept="a")] == ["b"]
    assert len(list(workspace.builds.iterdir())) == 1
    assert len(list(workspace.sources.iterdir())) == 3
    assert Server(workspace, pinned.edition.build.id).running() is None


def test_a_newer_format_is_refused_by_name(workspace):
    write(workspace.folder, "manifest.json", json.dumps({"format": 99}))
    with pytest.raises(WorkspaceError, match="format 99"):
        sempath.status(workspace)
    workspace.manifest_file.unlink()


def test_a_folder_of_someone_elses_is_not_taken_over(workspace, tmp_path):
    theirs = write(workspace.folder, "sources/thesis.tex", "Years of work")
    with pytest.raises(WorkspaceError, match="not a workspace"):
        sempath.load(workspace, write(tmp_path, "t.csv", TRIPLES + "a,P,b\n"))
    assert theirs.exists()


def test_replace_swaps_only_the_file_that_changed(workspace, tmp_path):
    def read(held, *files, replace=True):
        inputs, _ = find_inputs(files, None, workspace.folder)
        return read_sources(workspace, held, inputs, "mine", replace)

    a, b = (write(tmp_path / "in", f"{name}.csv", f"{TRIPLES}{name},P,x\n") for name in "ab")
    held = read((), a, b).parts
    old = write(tmp_path, "old.csv", a.read_text())
    a.write_text(TRIPLES + "a,P,y\n")
    assert [part.file for part in read(held, a).replaced] == ["a.csv"]
    with pytest.raises(InputError, match=r"from a\.csv\. "):
        read(held, a, old, replace=False)
    a.write_text(b.read_text())
    assert [part.file for part in read(held, a).parts] == ["b.csv"]


def test_a_folders_links_are_followed_once(workspace, tmp_path):
    linked = write(tmp_path / "elsewhere", "t.csv", TRIPLES + "a,P,b\n")
    folder = tmp_path / "in"
    folder.mkdir()
    for name, target in (("data", linked.parent), ("loop", folder), ("gone", tmp_path / "gone")):
        (folder / name).symlink_to(target)
    inputs, skipped = find_inputs([folder], None, workspace.folder)
    assert ([item.file.name for item in inputs], skipped) == (["t.csv"], [folder / "gone"])


def test_a_replacement_that_only_removes_a_file_is_published(workspace, tmp_path):
    a, b = (write(tmp_path, f"{name}.csv", sentence(1, 1, name)) for name in "ab")
    sempath.load(workspace, a, b)
    a.write_text(b.read_text())
    sempath.load(workspace, a, replace=True)
    assert [part.file for part in workspace.manifest().parts] == ["b.csv"]


def test_another_choice_of_vocabularies_is_other_content(workspace, tmp_path):
    def read(held, *vocabularies, replace=False):
        [item], _ = find_inputs([file], None, workspace.folder)
        chosen = dataclasses.replace(item, vocabularies=vocabularies)
        return read_sources(workspace, held, [chosen], None, replace).parts

    rows = mrconso("C1", "One", atom="MSH|MH|D1") + mrconso("C2", "Two")
    file = write(tmp_path, "MRCONSO.RRF", rows)
    held = read((), "MSH")
    assert read(held, "MSH") == held
    with pytest.raises(InputError, match=r"MRCONSO.RRF \(read with --sab MSH\)"):
        read(held)
    assert [part.vocabularies for part in read(held, replace=True)] == [()]


def test_replace_swaps_a_file_for_its_next_years(workspace, tmp_path):
    def read(held, *names, replace=True):
        files = [write(tmp_path, name, f"{TRIPLES}{name},P,x\n") for name in names]
        inputs, _ = find_inputs(files, None, workspace.folder)
        return read_sources(workspace, held, inputs, "mine", replace).parts

    held = read((), "desc2026.csv", "supp2026.csv")
    with pytest.raises(InputError, match=r"from desc2026\.csv\. "):
        read(held, "desc2027.gz", replace=False)
    assert {part.file for part in read(held, "desc2027.gz")} == {"desc2027.gz", "supp2026.csv"}
    both = {"desc2027.csv", "supp2027.csv"}
    assert {part.file for part in read(held, *both)} == both
