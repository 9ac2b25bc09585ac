"""Compressed files, archives, encodings and files that are not text."""

import bz2
import gzip
import io
import lzma
import pickle
import sqlite3
import struct
import subprocess
import tarfile
import zipfile

import numpy as np
import pytest
from jobs import zipped

VALUES = b"size\n" + b"1\n1\n2\n30\n" * 20_000
DEGREES = "1,40000", "2,20000", "30,20000"


def zstd(data, repeats=0):
    """A frame of stored blocks, and then of blocks that repeat a line end 2^17 times."""
    blocks = [(0, len(part), part) for part in np.array_split(np.frombuffer(data, "u1"), 4)]
    blocks += [(1, 1 << 17, b"\n")] * repeats + [(0, 0, b"")]
    return b"\x28\xb5\x2f\xfd\x00\x58" + b"".join(
        struct.pack("<I", size << 3 | kind << 1 | (i == len(blocks) - 1))[:3] + bytes(part)
        for i, (kind, size, part) in enumerate(blocks)
    )


def tarred(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            entry.type = tarfile.DIRTYPE if name.endswith("/") else tarfile.REGTYPE
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def with_notes(data):
    notes = ["n/README.n", "n/meta.n", "n/ent.n.name", "__MACOSX/n/._out.n", "n/.DS_Store"]
    return {"n/": b"", "n/readme.html": b"x", "n/out.größe": data} | dict.fromkeys(notes, b"x")


PACKERS = {
    "bzip2": bz2.compress,
    "two bzip2 streams": lambda data: bz2.compress(data[:99]) + bz2.compress(data[99:]),
    "xz": lzma.compress,
    "zstd": zstd,
    "zip": lambda data: zipped(with_notes(data)),
    "stored zip": lambda data: zipped({"a.csv": data}, zipfile.ZIP_STORED),
    "gzip in zip": lambda data: zipped({"a.csv.gz": gzip.compress(data)}),
    "tar.gz": lambda data: gzip.compress(tarred(with_notes(data))),
    "tar.bz2": lambda data: bz2.compress(tarred(with_notes(data))),
    "UTF-16 in tar.xz": lambda data: lzma.compress(tarred({"a": data.decode().encode("utf-16")})),
}


def counts(hubtail, data, *options):
    table = hubtail.run("degrees", hubtail.write("file", data), *options).stdout
    return tuple(",".join(row.split(",")[:2]) for row in table.splitlines()[1:])


def error(hubtail, data, *options, **keywords):
    return hubtail.error("degrees", hubtail.write("file", data), *options, **keywords)


@pytest.mark.parametrize("packer", PACKERS)
def test_from_a_file_and_a_pipe(hubtail, packer):
    packed = PACKERS[packer](VALUES)
    assert counts(hubtail, packed) == DEGREES
    piped = subprocess.run([hubtail.path, "degrees", "-"], input=packed, capture_output=True)
    assert piped.stdout.decode() == hubtail.run("degrees", "file").stdout


@pytest.mark.parametrize("packer", PACKERS)
def test_a_truncated_file_is_an_error(hubtail, packer):
    packed = PACKERS[packer](VALUES)
    for size in 20, len(packed) // 2, len(packed) - 30, len(packed) - 1:
        assert "truncated" in error(hubtail, packed[:size])


@pytest.mark.parametrize("packer", sorted(PACKERS.keys() - {"zstd"}))  # it has no checksum here
def test_a_changed_bit_is_an_error_or_harmless(hubtail, packer):
    packed, refused = PACKERS[packer](VALUES), 0
    clean = hubtail.run("degrees", hubtail.write("file", packed)).stdout.encode()
    for at in range(12, len(packed), len(packed) // 12):
        damaged = packed[:at] + bytes([packed[at] ^ 1]) + packed[at + 1 :]
        done = subprocess.run([hubtail.path, "degrees", "-"], input=damaged, capture_output=True)
        assert (done.returncode, done.stdout) in [(0, clean), (1, b"")]
        refused += done.returncode
    assert refused


def test_damage_that_libarchive_passes_over(hubtail):
    assert "corrupt" in error(hubtail, bz2.compress(b"1\n") + b"X" + bz2.compress(b"2\n")[1:])
    two = {"a": b"1\n", "b": b"2\n"}
    archive = tarred(two)
    assert "truncated" in error(hubtail, archive[:1024])
    assert "corrupt" in error(hubtail, b"PK\3\5".join(zipped(two).rsplit(b"PK\3\4", 1)))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_several_files_ask_which(hubtail, pack):
    packed = pack({"d/notes.txt": b"no table", "d/größe.csv": VALUES, "README": b"7\n"})
    assert '--member NAME: "d/notes.txt", "d/größe.csv"' in error(hubtail, packed)
    assert counts(hubtail, packed, "--member", "größe.csv") == DEGREES
    assert counts(hubtail, packed, "--member", "README") == ("7,1",)
    assert 'no file is named "e.csv"' in error(hubtail, packed, "--member", "e.csv")
    assert "no data file" in error(hubtail, pack({"README": b"7\n"}))
    assert "--member is for" in error(hubtail, VALUES, "--member", "a", status=2)


def test_a_second_file_after_a_large_one(hubtail):
    large = (b"1" + b" " * 1022 + b"\n") * 20_000
    assert counts(hubtail, zipped({"a": large})) == ("1,20000",)
    assert "2 data files" in error(hubtail, zipped({"a": large, "b": b"2\n"}))


@pytest.mark.parametrize("zeros", [1, 512, 200_000])
def test_zeros_after_gzip(hubtail, zeros):
    padded = gzip.compress(VALUES[:99]) + gzip.compress(VALUES[99:]) + bytes(zeros)
    assert counts(hubtail, padded) == DEGREES
    for garbage in b"x", gzip.compress(b"1\n"):
        assert "corrupt" in error(hubtail, padded + garbage)
    assert "corrupt" in error(hubtail, gzip.compress(VALUES) + b"x" + bytes(zeros))
    assert "gzip data are" in error(hubtail, gzip.compress(VALUES)[:-8] + bytes(zeros))


def test_a_packed_file_that_is_empty(hubtail):
    assert "the file is empty" in error(hubtail, bz2.compress(b""))


@pytest.mark.parametrize(
    ("codec", "named"),
    [("utf-16", None), ("utf-32", None), ("utf-8-sig", "cp1252")]
    + [(name, name) for name in ["cp1252", "UTF-16LE", "cp1258"]],
)
def test_encodings(hubtail, codec, named):
    data = ("größe\tx\r\n" + "5\täöü€\r\n" * 30_000 + "7\tu").encode(codec)
    options = ["--encoding", named] if named else []
    assert counts(hubtail, data, "--column", "größe", *options) == ("5,30000", "7,1")


def test_a_wrong_encoding(hubtail):
    assert "--encoding UTF-16LE" in error(hubtail, "1\n2\n".encode("utf-16-le"))
    assert "another encoding" in error(hubtail, b"\xe4\n1\n", "--encoding", "utf-8")
    assert 'no encoding "klingon"' in error(hubtail, b"1\n", "--encoding", "klingon", status=2)


def test_the_decimal_mark(hubtail):
    text = 'size\n"6,677"\n12\n'
    assert "--decimal point or --decimal comma" in error(hubtail, text)
    assert counts(hubtail, text, "--decimal", "point") == ("12,1", "6677,1")
    assert counts(hubtail, text, "--decimal", "comma") == ("6.677,1", "12,1")
    assert counts(hubtail, "2,5\n1,5\n", "--decimal", "comma") == ("1.5,1", "2.5,1")
    assert "does not fit" in error(hubtail, "2.5\n", "--decimal", "comma")


def test_binary_files_are_named(hubtail):
    np.save(array := io.BytesIO(), np.arange(3))
    database = sqlite3.connect(hubtail.folder / "db")
    database.execute("create table t (x)")
    database.close()
    for data, name in [
        (zipped({"word/document.xml": b"<x/>", "[Content_Types].xml": b"<x/>"}), "an office"),
        (zipped({"mimetype": b"x", "content.xml": b"<x/>"}), "an office document such as .ods"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "an .xls workbook, a workbook with a password"),
        (array.getvalue(), "a NumPy array"),
        (pickle.dumps([1, 2], 4), "a Python pickle"),
        ((hubtail.folder / "db").read_bytes(), "an SQLite database"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "an RData file"),
        (gzip.compress(b"X\n\0\0\0\3"), "an RDS file"),
        (b"<stata_dta><header>", "a Stata file"),
        (b"%PDF-1.7\n", "a PDF document"),
        (b"\x89PNG\r\n", "a PNG image"),
    ]:
        assert f"file: this is {name}" in error(hubtail, data)
    assert counts(hubtail, "ARROW1\n3\n") == ("3,1",)


def test_the_files_of_laws_and_fitness_take_the_options(hubtail):
    law = hubtail.write("law", "offspring,count\n0,3\n1,1\n".encode("utf-16-le"))
    simulate = ["cascade", "simulate", "--seed", 1, "--trees", 50, "--offspring"]
    found = hubtail.json(*simulate, law, "--encoding", "UTF-16LE")
    assert found["statistics"] == hubtail.json(*simulate, "3,1")["statistics"]
    grow = ["grow", "--nodes", 40, "--seed", 1, "--fitness", "-"]
    commas = hubtail.run(*grow, "--decimal", "comma", stdin='"1,500"\n9\n' * 20)
    assert commas.stdout == hubtail.run(*grow, stdin="1.5\n9\n" * 20).stdout


@pytest.mark.parametrize(
    "text",
    [
        "\r\nsource target\r\n------ ------\r\na      b\r\na      c\r\n",
        "| source | target |\n|:---|---|\n| a | b |\n| a | c |\n",
        " size | count\n------+------\n 1 | 2\n 2 | 1\n",
        "\ufeffsource,target\na,b\n\ufeffa,c\n",
        "\ufeff\ufeff1\n1\n2\n",
        *[pytest.param("a,b\n" + "\n" * n + "\ufeffa,c\n", id=str(n)) for n in (65530, 65531)],
    ],
)
def test_rules_and_further_byte_order_marks(hubtail, text):
    assert counts(hubtail, text) == ("1,2", "2,1")


def test_the_header_of_a_joined_file_is_no_edge(hubtail):
    assert "line 3: the header comes again" in error(hubtail, "\ufefffrom,to\na,b\n" * 2)
