"""Real files, pipes and the reading options, through the command."""

import gzip
import random
import subprocess
from collections import Counter

import pytest


def degrees(hubtail, *arguments, **keywords):
    """The table that `hubtail degrees` prints, as {value: count}."""
    lines = hubtail.run("degrees", *arguments, **keywords).stdout.splitlines()
    cells = (line.split(",") for line in lines[1:])
    return {float(row[0]): int(row[1]) for row in cells}


@pytest.mark.reference("networks.tsv")
def test_reference_networks(hubtail, data, row):
    path = data / "networks" / row["file"]
    found = hubtail.json("degrees", path)["input"]
    assert found["directed"] == (row["directed"] == "true")
    assert (found["nodes"], found["edges"]) == (int(row["nodes"]), int(row["edges"]))
    assert found["loops"] + found["repeats"] == int(row["dropped"])
    for degree in ["total", "in", "out"] if found["directed"] else ["total"]:
        assert max(degrees(hubtail, path, "--degree", degree)) == int(row[f"max_{degree}"])


def test_every_file_of_values(hubtail, data):
    paths = sorted((data / "values").iterdir())
    assert paths
    for path in paths:
        rows = [line.replace(",", " ").split() for line in path.read_text().splitlines()]
        expected = Counter()
        for row in rows[len(rows[0]) - 1 :]:  # the histograms have a header
            expected[float(row[0])] += int(row[1]) if row[1:] else 1
        assert degrees(hubtail, path) == +expected, path.name


def test_gzip_from_a_pipe(hubtail):
    packed = gzip.compress(b"from,to\n1,2\n1,3\n")
    command = [hubtail.path, "degrees", "-"]
    whole = subprocess.run(command, input=packed, capture_output=True)
    assert whole.stdout == hubtail.run("degrees", "-", stdin="value\n1\n2\n1\n").stdout.encode()
    cut = subprocess.run(command, input=packed[:-3], capture_output=True)
    assert (cut.returncode, cut.stdout) == (1, b"")
    assert b"standard input: the gzip data are truncated" in cut.stderr


def test_an_error_names_the_file_line_and_cause(hubtail):
    name = hubtail.write("größen.csv", "# km\r\nsize\r\n1\r\n\r\ntwo\r\n3\r\n")
    assert 'größen.csv, line 5: "two" is not a number' in hubtail.error("degrees", name)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,5\n2,3\n", ["--as", "counts"], {1: 5, 2: 3}),
        ("1,5\n2,3\n", ["--as", "edges"], {1: 4}),
        ("a,b\n1,5\n2,3\n", ["--column", "b"], {3: 1, 5: 1}),
        ("a,b\n1,5\n2,3\n", ["--count", "a"], {3: 2, 5: 1}),
        ("7 1 2\n7 1 3\n", ["--source", "2", "--target", "3"], {1: 2, 2: 1}),
    ],
)
def test_the_option_that_a_message_names_settles_it(hubtail, text, options, expected):
    assert options[0] in hubtail.error("degrees", "-", stdin=text)
    assert degrees(hubtail, "-", *options, stdin=text) == expected


def test_options_that_clash_are_bad_usage(hubtail):
    message = hubtail.error("degrees", "-", "--directed", "--column", "1", status=2)
    assert "--directed is for an edge list" in message


@pytest.mark.parametrize("simd", ["portable", "avx2", "avx512"])
@pytest.mark.parametrize("row_format", ["{},{}\n", " {}  {}\r\n", '"{}"\t{}\r'])
def test_every_instruction_set(hubtail, simd, row_format):
    draw = random.Random(1).randrange
    edges = [(draw(10 ** draw(1, 9)), draw(3000)) for _ in range(20_000)]
    simple = {frozenset(edge) for edge in edges if edge[0] != edge[1]}
    degree = Counter(node for edge in simple for node in edge)
    expected = Counter(degree[node] for node in {node for edge in edges for node in edge})
    name = hubtail.write("edges.txt", "".join(row_format.format(*edge) for edge in edges))
    assert degrees(hubtail, name, env={"HUBTAIL_SIMD": simd}) == expected


def test_an_unknown_header_above_words_is_not_an_edge(hubtail):
    rows = "Bacon,Footloose\nBacon,Tremors\n"
    text = "star,show\n" + rows
    assert "line 1: the first row may be a header" in hubtail.error("degrees", "-", stdin=text)
    assert degrees(hubtail, "-", "--header", "--as", "edges", stdin=text) == {1: 2, 2: 1}
    assert degrees(hubtail, "-", "--no-header", stdin=text) == {1: 4, 2: 1}
    assert degrees(hubtail, "-", stdin=rows) == {1: 2, 2: 1}


@pytest.mark.parametrize("first", ["about 26", "26 or so", "ca.26", "approx26", "l2", "Two"])
def test_a_mistyped_first_number_is_not_a_header(hubtail, first):
    text = f"{first}\n3\n3\n"
    assert f'line 1: "{first}" may be a header' in hubtail.error("degrees", "-", stdin=text)
    assert "is not a number" in hubtail.error("degrees", "-", "--no-header", stdin=text)
    assert degrees(hubtail, "-", "--header", stdin=text) == {3: 2}


@pytest.mark.parametrize("name", ["V1", "pop_2020", "größe2", "Size (2020)"])
def test_a_name_may_hold_digits(hubtail, name):
    assert degrees(hubtail, "-", stdin=f"{name}\n3\n3\n") == {3: 2}


def test_a_header_that_is_a_number(hubtail):
    assert degrees(hubtail, "-", "--header", stdin="2020\n3\n3\n") == {3: 2}


def test_the_report_shows_the_columns(hubtail):
    rows = "".join(f"{value},{100 // value}\n" for value in range(1, 30))
    quick = ["fit", "-", "--replicates", 0, "--resamples", 0, "--as", "counts"]
    named = " ".join(hubtail.run(*quick, stdin="{k},count\n" + rows).stdout.split())
    assert 'Read the value from "{k}" and the count from "count".' in named
    columns = hubtail.json(*quick, stdin=rows)["input"]["columns"]
    assert columns == {"value": {"number": 1, "name": None}, "count": {"number": 2, "name": None}}


def test_a_header_cell_on_two_lines(hubtail):
    text = 'id,"number of\ncases"\n1,5\n2,7\n3,7\n'
    table = hubtail.run("degrees", "-", "--column", "number of cases", stdin=text).stdout
    assert table.split()[1:] == ["5,1", "7,2"]
