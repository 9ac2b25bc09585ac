"""Input past each limit of docs/input.md and networks.md, with memory and processor time capped."""

import bz2
import gzip
import lzma
import re
import resource
import subprocess
import tarfile

import pytest
from conftest import SANITIZED
from jobs import zipped
from test_packed_input import zstd

MIB = 1 << 20
HUGE = 10**18
MATRIX = "%%MatrixMarket matrix coordinate pattern general\n"
COMMANDS = [("degrees",), ("survey",), ("attach",), ("grow", "--nodes", "10", "--start")]


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (120 if SANITIZED else 20,) * 2)
    if not SANITIZED:  # which reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (1500 * MIB,) * 2)


def capped(hubtail, content, *command):
    arguments = [hubtail.path, *command, hubtail.write("file", content), "--threads", "1"]
    return subprocess.run(
        arguments, capture_output=True, text=True, cwd=hubtail.folder, preexec_fn=cap
    )


def refusal(hubtail, content, *command):
    process = capped(hubtail, content, *(command or ["degrees"]))
    assert (process.returncode, process.stdout) == (1, ""), process.stderr
    assert process.stderr.count("\n") == 1
    assert len(process.stderr) < 400
    return process.stderr


def nested(data, times):
    return gzip.compress(nested(data, times - 1)) if times else data


PAST_A_LIMIT = {
    "row": (lambda: "1\n" * 200 + "2" * 5 * MIB, "limit of 4 MiB"),
    "comments": (lambda: "#\n" * 3 * MIB + "1\n", "limit of 4 MiB"),
    "open quote": (lambda: "from,to\n" + "1,2\n" * 200 + '"' + "1,2\n" * 2 * MIB, "limit of 4 MiB"),
    "columns": (lambda: "1\t" * 16384 + "1\n", "limit of 16384"),
    "packings": (lambda: nested(b"1\n", 5), "limit of 4 times"),
    "digits": (lambda: "1\n" * 200 + "0." + "1" * 1099, "limit of 1100 characters"),
    "count": (lambda: f"value,count\n1,{2**53 + 1}\n", "limit of 2^53"),
    "sum of counts": (lambda: f"value,count\n1,{2**53}\n2,1\n", "more than 2^53"),
    "GML's nesting": (lambda: "graph [" + "a [" * 32, "limit of 32"),
    "GML's attributes": (
        lambda: "graph [" + "".join(f"edge [source 0 target 0 a{i} 1]" for i in range(257)),
        "limit of 256",
    ),
    "GraphML's nesting": (lambda: "<graphml>" + "<a>" * 32, "limit of 32"),
    "GraphML's attributes": (lambda: "<graphml>" + "<key id='k'/>" * 257, "limit of 256"),
    "GML's text": (lambda: 'graph [ label "' + "a" * 17 * MIB, "limit of 16 MiB"),
    "GraphML's comment": (lambda: "<graphml><!--" + ">" * 33 * MIB, "limit of 16 MiB"),
    "GraphML's value": (
        lambda: "<graphml><key id='k'><default>" + "a" * 17 * MIB,
        "limit of 16 MiB",
    ),
    "relation": (lambda: "*Vertices 2\n*Edges\n100001: 1 2\n", "limit of 100000"),
    "Pajek's nodes": (lambda: f"*Vertices {10**9 + 1}\n", "limit of 1e9"),
    "declared nodes": (lambda: f"{MATRIX}{2**52 + 1} 2 1\n1 2\n", "limit of 2^52"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit(hubtail, limit):
    make, message = PAST_A_LIMIT[limit]
    assert message in refusal(hubtail, make())


@pytest.mark.parametrize(
    ("command", "content", "message"),
    [
        ("cascade fit", f"(a,{'b' * 4097})c;", "limit of 4096"),
        ("cascade simulate --offspring", "offspring,count\n10000001,1\n", "limit of 10000000"),
        ("cascade fit --unlinked 1e9", "parent,child\na,b\n", "1000000000|1e9|10\\^9"),
        ("survey", f"{MATRIX}{10**9 + 1} {10**9 + 1} 1\n1 2\n", "limit of 1e9"),
    ],
    ids=["label", "children", "cases", "nodes to survey"],
)
def test_past_a_limit_of_one_command(hubtail, command, content, message):
    assert re.search(message, refusal(hubtail, content, *command.split()))


DECLARING = {
    "SNAP": "# Undirected graph\n# Nodes: {n} Edges: 1\n1\t2\n",
    "KONECT": "% sym unweighted\n% 1 {n} {n}\n1 2\n",
    "Matrix Market": MATRIX + "{n} {n} 1\n1 2\n",
    "Pajek": "*Vertices {n}\n*Edges\n1 2\n",
}


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize("form", DECLARING)
def test_a_small_file_that_declares_1e18_nodes(hubtail, form, command):
    assert "than the limit of" in refusal(hubtail, DECLARING[form].format(n=HUGE), *command)


@pytest.mark.skipif(SANITIZED, reason="memory cannot be capped")
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize("form", DECLARING)
def test_declared_nodes_within_the_limit_need_no_memory_or_are_refused(hubtail, form, command):
    process = capped(hubtail, DECLARING[form].format(n=10**9), *command)
    assert process.returncode in (0, 1, 2)
    assert process.stdout if process.returncode == 0 else process.stderr.startswith("hubtail")


def test_sizes_that_declare_nothing_are_not_believed(hubtail):
    assert f"declares {HUGE} entries" in refusal(hubtail, f"{MATRIX}2 2 {HUGE}\n1 2\n")
    graphml = (
        f'<graphml><graph parse.nodes="{HUGE}"><edge source="a" target="b"/></graph></graphml>'
    )
    gml = f"graph [ node [ id 0 ] node [ id {HUGE} ] edge [ source 0 target {HUGE} ] ]"
    for content in graphml, gml, f"from,to\n0,{HUGE}\n":
        assert capped(hubtail, content, "degrees").stdout.split()[1:] == ["1,2"]


def joined(pack, start, piece, mebibytes=2000):
    """Streams of these formats may follow one another."""
    return pack(start) + pack(piece * (8 * MIB // len(piece))) * (mebibytes // 8)


def tar_header(name, size):
    entry = tarfile.TarInfo(name)
    entry.size = size
    return entry.tobuf()


def small_xz(data):
    return lzma.compress(data, preset=0)


# One gzip or zip expands only 1,032 times, so they need two layers.
ENDLESS = {
    "gzip in gzip": lambda start, piece: gzip.compress(joined(gzip.compress, start, piece)),
    "gzip in zip": lambda start, piece: zipped({"a": joined(gzip.compress, start, piece)}),
    "bzip2": lambda start, piece: joined(bz2.compress, start, piece, 800),
    "xz in gzip": lambda start, piece: gzip.compress(joined(small_xz, start, piece)),
    "tar in gzip, twice": lambda start, piece: gzip.compress(
        joined(gzip.compress, tar_header("a", 1 << 32) + start, piece)
    ),
}
ROWS = b"1.5\n" * 200
UNPACKED = "limit of 256 MiB"
long = pytest.mark.skipif(SANITIZED, reason="takes long, and test_endless_zstd reaches the limit")


@long
@pytest.mark.parametrize("packing", ENDLESS)
@pytest.mark.parametrize(("piece", "message"), [(b"\n", UNPACKED), (b"1", "limit of 4 MiB")])
def test_endless_blank_lines_or_one_endless_line(hubtail, packing, piece, message):
    assert message in refusal(hubtail, ENDLESS[packing](ROWS, piece))


def test_endless_zstd(hubtail):
    assert "limit of 4 MiB" in refusal(hubtail, zstd(b"", repeats=8000))
    assert UNPACKED in refusal(hubtail, zstd(ROWS, repeats=8000))
    assert UNPACKED in refusal(hubtail, zstd(tar_header("README", 1 << 32), repeats=8000))


@long
@pytest.mark.parametrize(
    ("start", "piece"),
    [
        (b"", b"1.2345678901234\n"),
        (b"from,to\n", b"1234567,7654321\n"),
        (ROWS, b"# a comment, and another\n"),
        (b"graph [\n", b"edge [ source 1 target 1 ]\n"),
        (b"*Vertices 2\n*Edges\n", b"1 2\n"),
        (b"<graphml><graph>", b"<node id='a'/>\n"),
        (b"", tar_header("a", 0)),
    ],
    ids=["values", "edges", "comments", "GML", "Pajek", "GraphML", "files of a tar"],
)
def test_endless_valid_content(hubtail, start, piece):
    assert UNPACKED in refusal(hubtail, ENDLESS["gzip in gzip"](start, piece))


@long
@pytest.mark.parametrize(
    ("start", "piece"),
    [(b"1,2\n" * 200, b",\n"), (b"1 2\n" * 200, b" \n"), (b"1\t2\n" * 200, b" \t \r\n")],
    ids=["commas", "spaces", "tabs"],
)
def test_endless_rows_of_separators(hubtail, start, piece):
    assert UNPACKED in refusal(hubtail, ENDLESS["gzip in gzip"](start, piece))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_rows_of_separators_keep_the_numbers_of_lines(hubtail, end):
    lines = ["from,to", *["1,2"] * 200, *[",", " , ,", "", "\t"] * 20000, " ,3", " 1,2,3"]
    assert f"line {len(lines)}: " in refusal(hubtail, end.join(lines).encode())


@long
@pytest.mark.parametrize("piece", [b"(", b"(,);", b"a;", b"(a:1,b:2)c;\n"])
def test_endless_newick(hubtail, piece):
    content = ENDLESS["gzip in gzip"](b"((a,b),c);\n", piece)
    assert UNPACKED in refusal(hubtail, content, "cascade", "fit")
