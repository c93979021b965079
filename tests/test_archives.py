"""Compressed files and archives."""

import bz2
import gzip
import io
import lzma
import tarfile

import pytest
import zstandard
from files import archive, read, saved

from pipeline import PipelineError, PipelineWarning

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstandard.compress}


def tar(members, **options):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w", **options) as file:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            file.addfile(entry, io.BytesIO(data))
    return content.getvalue()


def refused(path, message):
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match=message):
        read(path)


@pytest.mark.parametrize("ending", PACKERS)
def test_each_compression(ending, tmp_path):
    pack = PACKERS[ending]
    table = pack(b"id,text\nx,cat\n") + pack(b"y,dog\n")
    assert read(saved(tmp_path / f"a.csv.{ending}", table)) == {"x": "cat", "y": "dog"}
    assert read(saved(tmp_path / "odd", table), input_format="csv") == {"x": "cat", "y": "dog"}
    members = tar({"./b.txt": b"cat", "./._b.txt": b"x", f"./a/c.txt.{ending}": pack(b"dog")})
    for name in (f"a.tar.{ending}", f"a.t{ending}"):
        assert read(saved(tmp_path / name, pack(members))) == {
            f"{name}/a/c.txt.{ending}": "dog",
            f"{name}/b.txt": "cat",
        }
    refused(saved(tmp_path / f"cut.txt.{ending}", pack(b"cat " * 99)[:-4]), "corrupt")


def test_a_cut_tar_and_a_nested_archive_are_named(tmp_path):
    refused(saved(tmp_path / "a.tar", tar({"a.txt": b"cat", "b.txt": b"dog"})[:1024]), "cut short")
    refused(saved(tmp_path / "a.zip", archive({"a.tgz": gzip.compress(tar({"a.txt": b"cat"}))})), "inside an archive")


def legacy_zip(name, encoding):
    raw = name.encode(encoding)
    return archive({"#" * len(raw): "cat"}).replace(b"#" * len(raw), raw)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("資料/予定表とソフト.txt", "cp932"),
        ("資料\\予定表とソフト.txt", "cp932"),
        ("会议记录/第一季度.txt", "gbk"),
        ("會議記錄/成功許可.txt", "cp950"),
        ("Отчёты\\годовой отчёт.txt", "cp866"),
    ],
)
def test_names_in_legacy_encodings(name, encoding, tmp_path):
    wanted = name.replace("\\", "/")
    assert list(read(saved(tmp_path / "a.zip", legacy_zip(name, encoding)))) == [f"a.zip/{wanted}"]
    content = tar({wanted: b"cat"}, format=tarfile.GNU_FORMAT, encoding=encoding)
    assert list(read(saved(tmp_path / "a.tar", content))) == [f"a.tar/{wanted}"]


@pytest.mark.parametrize(("name", "encoding"), [("表.txt", "cp932"), ("功.txt", "cp950"), ("\x81\xff.txt", "latin-1")])
def test_a_name_too_short_to_decode_gains_no_slash(name, encoding, tmp_path):
    assert [id.count("/") for id in read(saved(tmp_path / "a.zip", legacy_zip(name, encoding)))] == [1]


@pytest.mark.parametrize("name", [*(f"a.txt.{ending}" for ending in PACKERS), "a.zip", "a.docx", "a.epub", "a.ods"])
def test_a_file_past_the_limit_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline.reading.limits.EXPANDED_BYTES", 1 << 20)
    pack = PACKERS.get(name.rpartition(".")[2], lambda filler: archive({"a.txt": filler}))
    refused(saved(tmp_path / name, pack(b" " * (2 << 20))), "limit for an archive")


def test_the_files_in_an_archive_share_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline.reading.limits.EXPANDED_BYTES", 1 << 20)
    path = saved(tmp_path / "a.zip", archive({f"{n}.txt.gz": gzip.compress(b" " * 600_000) for n in range(9)}))
    with pytest.warns(PipelineWarning, match="limit for an archive") as caught:
        assert len(read(path)) == 1
    assert len(caught) == 2
