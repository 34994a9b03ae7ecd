"""Archives and split files, as NLM and others ship them."""

import gzip
import io
import random
import tarfile
import zipfile
import zlib
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import mrconso, mrrel, mrsty, write
from sempath.loader.inputs import find_inputs
from sempath.workspace import seekable
from sempath.workspace.errors import InputError

CUIS = ["C9000001", "C9000002", "C9000003"]
MRCONSO = "".join(mrconso(cui, f"Námé {cui}") for cui in CUIS).encode()
MRSTY = "".join(mrsty(cui, "T047") for cui in CUIS).encode()
MRREL = mrrel(CUIS[1], "RO", CUIS[0], "may_treat").encode()
MRFILES = f"MRCONSO.RRF|Concept names|CUI,LAT|18|3|{len(MRCONSO)}|\n".encode()
TRIPLES = b"subject,predicate,object\na,P,b\n"
META = "2025AB/META/"
# Each would load as something, if it were opened.
DECOYS = {
    META + "MRSAT.RRF.ab.gz": gzip.compress(MRREL),
    META + "MRHIER.RRF": MRCONSO,
    META + "MRXW_ENG.RRF.gz": b"\x1f\x8b and no more",
    META + "CHANGE/MERGEDCUI.RRF": MRSTY,
    "2025AB/LEX/LRABR": b"id|name|type\n1|a|b\n",
    "2025AB/LEX/DOCS/table.csv": TRIPLES,
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def parts(*cuts, folder=META):
    ends = [0, *cuts, len(MRCONSO)]
    return {
        f"{folder}MRCONSO.RRF.a{letter}.gz": gzip.compress(MRCONSO[start:end])
        for letter, start, end in zip("abcdefgh", ends, ends[1:], strict=False)
    }


def unpacked(folder, files):
    for name, content in files.items():
        write(folder, name + "~", content).rename(folder / name)
    return folder


def inner_zips():
    first, *rest = parts(20, 100).items()
    tables = {META + "MRSTY.RRF.gz": gzip.compress(MRSTY), META + "MRREL.RRF.aa": MRREL}
    return {
        "2025AB-full/2025ab-1-meta.nlm": zipped(dict([first]) | {META + "MRFILES.RRF": MRFILES}),
        "2025AB-full/2025ab-2-meta.nlm": zipped(dict(rest) | tables | DECOYS),
        "2025AB-full/mmsys.zip": b"never opened",
    }


def find(*paths, kind=None):
    return find_inputs(paths, kind, paths[0] / "no workspace")


def contents(*paths):
    return {item.file.name: b"".join(item.file.chunks(50)) for item in find(*paths)[0]}


WHOLE = {"MRCONSO.RRF": MRCONSO, "MRREL.RRF": MRREL, "MRSTY.RRF": MRSTY}
RELEASE = {META + name: content for name, content in WHOLE.items()} | DECOYS
PACKAGINGS = {
    "folder": lambda at: unpacked(at, RELEASE),
    "zip": lambda at: write(at, "umls-2025AB-metathesaurus-full.zip", zipped(RELEASE)),
    "bzip2 zip": lambda at: write(at, "u.zip", zipped(RELEASE, zipfile.ZIP_BZIP2)),
    "zip with no ending": lambda at: write(at, "download", zipped(RELEASE)),
    "zip with no folders": lambda at: write(at, "umls-2025AB-mrconso.zip", zipped(WHOLE)),
    "zip in a folder": lambda at: write(at, "u.zip", zipped(RELEASE)).parent,
    "tar": lambda at: write(at, "u.tar", tarred(RELEASE)),
    "tar.gz": lambda at: write(at, "u.tar.gz", tarred({f"./{n}": c for n, c in RELEASE.items()})),
    "full zip": lambda at: write(at, "umls-2025AB-full.zip", zipped(inner_zips())),
    "full zip, stored": lambda at: write(at, "u.zip", zipped(inner_zips(), zipfile.ZIP_STORED)),
    "full zip, unpacked once": lambda at: unpacked(at, inner_zips()),
    "full zip in a tar.gz": lambda at: write(
        at, "u.tar.gz", tarred({"u.zip": zipped(inner_zips())})
    ),
}


@pytest.mark.parametrize("packaging", PACKAGINGS)
def test_a_release_reads_the_same_however_it_is_packed(tmp_path, packaging):
    path = PACKAGINGS[packaging](tmp_path)
    assert contents(path) == WHOLE
    inputs, skipped = find(path)
    assert {(item.source, item.release) for item in inputs} == {("umls", "2025AB")}
    assert len({item.file.stamp for item in inputs}) == 3
    assert {path.name for path in skipped} <= {
        *("MRSAT.RRF", "MRHIER.RRF", "MRXW_ENG.RRF.gz", "MRFILES.RRF", "CHANGE", "LEX", "mmsys.zip")
    }
    for item in inputs:
        steps = []
        item.file.on_progress = steps.append
        list(item.file.chunks(50))
        assert sum(steps) == item.file.size
        assert item.file.is_gzipped == (item.file.size != len(WHOLE[item.file.name]))


def test_the_full_zip_gives_the_folders_graph(tables_of, tmp_path):
    plain = tables_of(PACKAGINGS["folder"](tmp_path / "plain"))
    packed = tables_of(PACKAGINGS["full zip"](tmp_path))
    assert list(packed.edges) == [(CUIS[0], "MAY_TREAT", CUIS[1])]
    assert packed.fingerprint == plain.fingerprint
    assert {p.content_hash for p in packed.parts} == {p.content_hash for p in plain.parts}


@given(cuts=st.lists(st.integers(0, len(MRCONSO)), max_size=5).map(sorted), named=st.integers(0, 5))
def test_any_part_leads_to_the_whole_file(tmp_path_factory, cuts, named):
    files = sorted(unpacked(tmp_path_factory.mktemp("parts"), parts(*cuts, folder="")).iterdir())
    assert contents(files[named % len(files)]) == {"MRCONSO.RRF": MRCONSO}
    assert len(find(*files)[0]) == 1


@pytest.mark.parametrize("pack", [unpacked, lambda at, files: write(at, "u.zip", zipped(files))])
@pytest.mark.parametrize(
    ("lost", "cut", "listed", "message"),
    [
        ("aa", 100, False, r"the part MRCONSO\.RRF\.aa is missing"),
        ("ab", 100, False, r"the part MRCONSO\.RRF\.ab is missing"),
        ("ac", 100, False, r"middle of a line, so the part after MRCONSO\.RRF\.ab\.gz is missing"),
        ("ac", MRCONSO.index(b"\n") + 1, True, rf"MRFILES\.RRF gives {len(MRCONSO)}"),
    ],
)
def test_a_missing_part_is_an_error(tmp_path, pack, lost, cut, listed, message):
    files = parts(20, cut) | ({META + "MRFILES.RRF.gz": gzip.compress(MRFILES)} if listed else {})
    del files[f"{META}MRCONSO.RRF.{lost}.gz"]
    with pytest.raises(InputError, match=f"MRCONSO.RRF: the file is incomplete: .*{message}"):
        contents(pack(tmp_path, files))


def test_inner_zips_are_needed_together(tmp_path):
    first, second, _ = sorted((unpacked(tmp_path, inner_zips()) / "2025AB-full").iterdir())
    assert contents(second, first) == WHOLE
    with pytest.raises(InputError, match="Load the archives that hold its parts together"):
        contents(first)


def test_two_copies_of_a_split_file_are_not_mixed(tmp_path):
    write(tmp_path, "u.zip", zipped(parts(20)))
    inputs, _ = find(unpacked(tmp_path, parts(30, 100)))
    assert [b"".join(item.file.chunks(50)) for item in inputs] == [MRCONSO, MRCONSO]


def test_a_stamp_follows_every_part(tmp_path):
    file = find(unpacked(tmp_path, parts(20)))[0][0].file
    before = file.stamp
    (tmp_path / META / "MRCONSO.RRF.ab.gz").write_bytes(b"other")
    assert file.stamp != before
    file.assume_hash("known")
    assert file.content_hash() == "known"


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def with_index_byte(data, offset, value):
    at = data.index(b"PK\x01\x02") + offset
    return data[:at] + bytes([value]) + data[at + 1 :]


LONG = TRIPLES + b"".join(b"a,P,%d\n" % n for n in range(20_000))
ZIP, TAR = zipped({"t.csv": LONG}), tarred({"t.csv": TRIPLES, "u.csv": LONG})
BAD_ARCHIVES = {
    "cut.zip": (ZIP[:-30], "truncated or damaged"),
    "page.zip": (b"<html>Please log in</html>", "truncated or damaged"),
    "flipped.zip": (flipped(zipped({"t.csv": LONG}, zipfile.ZIP_STORED), 99_000), "CRC"),
    "inner.zip": (zipped({"in.nlm": ZIP[:-30]}), r"in\.nlm: .* truncated or damaged"),
    "secret.zip": (with_index_byte(ZIP, 8, 1), r"t\.csv is encrypted"),
    "deflate64.zip": (with_index_byte(ZIP, 10, 9), "a method that sempath cannot read"),
    "deep.zip": (zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": ZIP})})}), "more than 3 deep"),
    "empty.zip": (zipped({}), "holds no file that sempath can read"),
    "notes.zip": (zipped({"notes.txt": b"Hello"}), r"notes\.txt: unknown format"),
    "between.tar": (TAR[:1024], "truncated or damaged"),
    "within.tar": (TAR[:5000], "truncated or damaged"),
    "header.tar": (flipped(TAR, 1030), "truncated or damaged"),
    "cut.tgz": (gzip.compress(TAR)[:-4], "truncated or damaged"),
    "flipped.tgz": (flipped(gzip.compress(TAR, 0), 99_000), "truncated or damaged"),
    "MRSAT.RRF": (MRREL, "no use for this UMLS table"),
    "t.csv.xz": (b"\xfd7zXZ\0", "Unpack it"),
}


@pytest.mark.parametrize("name", BAD_ARCHIVES)
def test_a_bad_archive_is_named_with_its_fault(tmp_path, name):
    content, message = BAD_ARCHIVES[name]
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        contents(write(tmp_path, name, content))


@pytest.mark.parametrize("name", ["u.zip", "u.tgz"])
def test_no_damage_gives_other_content(tmp_path, name):
    files = {"t.csv": TRIPLES}
    sound = zipped({"in.zip": zipped(files)}) if name == "u.zip" else gzip.compress(tarred(files))
    for at in range(len(sound)):
        for damaged in (sound[:at], flipped(sound, at)):
            try:
                found = contents(write(tmp_path, name, damaged))
            except InputError:
                continue
            assert list(found.values()) == [TRIPLES]


def test_checksums_and_system_files_are_not_listed(tmp_path):
    write(tmp_path, "u.zip", zipped({"u.csv": TRIPLES, "__MACOSX/._u.csv": b"\0", "README": b"Hi"}))
    unpacked(tmp_path, {"t.csv": TRIPLES, "t.csv.md5sum": b"0 t.csv", "t.csv.sha1sum": b"0 t.csv"})
    for paths in ([tmp_path], sorted(tmp_path.iterdir())):
        inputs, skipped = find(*paths)
        assert ([item.source for item in inputs], skipped) == (
            ["t", "u"],
            [tmp_path / "u.zip/README"],
        )


def test_kind_applies_to_an_archives_only_file(tmp_path):
    inputs, _ = find(write(tmp_path, "u.zip", zipped({"x": b"1,C9,a\n"})), kind="generic-concept")
    assert [item.format.kind for item in inputs] == ["generic-concept"]


class CountingBytes(io.BytesIO):
    bytes_read = 0

    def read(self, size=-1):
        data = super().read(size)
        self.bytes_read += len(data)
        return data


DATA = random.Random(0).randbytes(400_000)


@given(st.lists(st.tuples(st.integers(0, len(DATA) + 9), st.integers(0, 70_000)), max_size=6))
def test_seeking_in_a_packed_stream(reads):
    packed = io.BytesIO(gzip.compress(DATA[:999], 0) + gzip.compress(DATA[999:], 0) + bytes(9))
    with patch.object(seekable, "MIN_CHECKPOINT_GAP", 50_000):
        stream = io.BufferedReader(seekable.Inflated(packed, seekable.Checkpoints(seekable.GZIP)))
        for start, size in reads:
            stream.seek(start)
            assert stream.read(size) == DATA[start : start + size]


def test_a_packed_stream_is_unpacked_once_for_all_its_readers():
    packed = CountingBytes(zlib.compress(DATA * 20, 0, seekable.RAW_DEFLATE))
    checkpoints = seekable.Checkpoints(seekable.RAW_DEFLATE)
    for _ in range(5):
        stream = io.BufferedReader(seekable.Inflated(packed, checkpoints, 20 * len(DATA)))
        stream.seek(-9, io.SEEK_END)
        assert stream.read() == DATA[-9:]
    assert packed.bytes_read < 2 * 20 * len(DATA)
