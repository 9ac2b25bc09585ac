"""The grow command: its options, its inputs and its summary."""

import json
import re
from collections import Counter

import numpy as np
import pytest

TRIANGLE = "0,1\n1,2\n2,0\n"


def rows(text):
    header, *lines = text.splitlines()
    assert header == "source,target"
    return [tuple(map(int, line.split(","))) for line in lines]


def grow(hubtail, options, **keywords):
    return hubtail.run("grow", "--seed", 1, *options.split(), **keywords)


def edges(hubtail, options, **keywords):
    return rows(grow(hubtail, options, **keywords).stdout)


def summary(hubtail, options):
    return json.loads(grow(hubtail, f"{options} --json -o edges.csv").stdout)


def is_simple(pairs):
    return len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) == len(pairs)


def degrees(pairs):
    return Counter(node for pair in pairs for node in pair)


def test_a_shard_has_a_report_without_figures(hubtail):
    hubtail.run("grow", "--nodes", 100, "--seed", 1, "--shard", "1/2", "--report", "a.html")
    page = (hubtail.folder / "a.html").read_text()
    assert "This is part 1, counting from 0, of 2." in page and "<svg" not in page


def test_the_starting_clique_has_no_doubled_edge(hubtail):
    pairs = edges(hubtail, "--nodes 25 --edges-per-node 2")
    assert len(pairs) == 47
    assert is_simple(pairs)
    assert min(degrees(pairs)[node] for node in range(25)) == 2


def test_growth_from_a_triangle(hubtail):
    pairs = edges(hubtail, "--nodes 10 --edges-per-node 2 --start -", stdin=TRIANGLE)
    assert pairs[:3] == [(0, 1), (1, 2), (2, 0)]
    assert [source for source, _ in pairs[3:]] == sorted([*range(3, 10)] * 2)
    assert is_simple(pairs)


def test_without_any_weight_the_choice_is_uniform(hubtail):
    pairs = np.array(edges(hubtail, "--nodes 20000 --fitness 0"))[1:]
    tenths = np.bincount(10 * pairs[:, 1] // pairs[:, 0])
    assert np.abs(tenths - 2000).max() < 200


def test_the_exponent_sets_the_offset(hubtail):
    size = "--nodes 100 --edges-per-node 2"
    assert summary(hubtail, f"{size} --exponent 2.5")["options"]["offset"] == -1
    assert edges(hubtail, f"{size} --exponent 2.5") == edges(hubtail, f"{size} --offset -1")


@pytest.mark.parametrize(
    ("option", "name", "value", "words"),
    [
        ("--alpha 0.5", "alpha", 0.5, "2 edges a node, alpha 0.5;"),
        ("--alpha 0", "alpha", 0, "by uniform attachment"),
        ("--power 1.5", "power", 1.5, ", power 1.5;"),
        ("--offset 3", "offset", 3, ", offset 3;"),
        ("--directed", "directed", True, "by directed preferential"),
        ("--multi", "multi", True, ", repeats kept;"),
        ("--aging 1", "aging", 1, ", aging 1;"),
        ("--closure 0.5", "closure", 0.5, ", closure 0.5;"),
        ("--fitness Uniform", "fitness", "uniform", ", fitness uniform;"),
        ("--fitness exponential", "fitness", "exponential", ", fitness exponential;"),
        ("--fitness lognormal:0.5", "fitness", "lognormal:0.5", ", fitness lognormal:0.5;"),
        ("--fitness 1,2.5,1e3", "fitness", "1,2.5,1000", ", fitness 1,2.5,1000;"),
    ],
)
def test_each_option_reaches_the_model_and_the_summary(hubtail, option, name, value, words):
    size = "--nodes 300 --edges-per-node 2"
    process = grow(hubtail, f"{size} {option}")
    assert rows(process.stdout) != edges(hubtail, size)
    assert words in process.stderr
    assert summary(hubtail, f"{size} {option}")["options"][name] == value


def test_a_random_graph(hubtail):
    pairs = edges(hubtail, "--nodes 1001 --mean-degree 10")
    assert pairs == edges(hubtail, "--nodes 1001 --edge-probability 0.01")
    assert is_simple(pairs)
    assert abs(len(pairs) - 5005) < 300
    found = summary(hubtail, "--nodes 1001 --mean-degree 10")
    assert (found["edges"], found["model"]) == (len(pairs), "G(n, p) with p = 0.01")


@pytest.mark.parametrize("options", [[], ["--quiet"], ["--degrees"], ["--degrees", "--quiet"]])
def test_a_drawn_seed_is_reported_and_repeats_the_run(hubtail, options):
    first, second = (hubtail.run("grow", "--nodes", 3000, *options) for _ in range(2))
    assert first.stdout != second.stdout
    seed = re.fullmatch(r".* seed (\d+)\n", first.stderr)[1]
    assert hubtail.run("grow", "--nodes", 3000, *options, "--seed", seed).stdout == first.stdout


def test_the_summary_is_one_line_that_quiet_silences(hubtail):
    assert grow(hubtail, "--nodes 2000").stderr == (
        "Grew 2,000 nodes and 1,999 edges by preferential attachment with 1 edge a node; seed 1\n"
    )
    assert "shard 1/2, 999 edges, of 2,000" in grow(hubtail, "--nodes 2000 --shard 1/2").stderr
    assert grow(hubtail, "--nodes 2000 --quiet").stderr == ""


def test_json_goes_where_the_edges_do_not(hubtail):
    process = grow(hubtail, "--nodes 50 --json --quiet")
    assert len(rows(process.stdout)) == 49
    found = json.loads(process.stderr)
    assert found == summary(hubtail, "--nodes 50")
    assert (found["seed"], found["nodes"], found["edges"], found["format"]) == (1, 50, 49, "csv")
    assert (hubtail.folder / "edges.csv").read_text() == process.stdout


def test_degrees_are_those_of_the_edges(hubtail):
    options = "--nodes 500 --edges-per-node 2 --start -"
    counts = Counter(degrees(edges(hubtail, options, stdin=TRIANGLE)).values())
    process = grow(hubtail, f"{options} --degrees", stdin=TRIANGLE + "1,1\n")
    assert process.stdout.split() == ["degree,count", *(f"{k},{counts[k]}" for k in sorted(counts))]
    assert "dropped 1 self-loop" in process.stderr


def test_theory_needs_no_nodes(hubtail):
    assert hubtail.json("grow", "--theory", "--alpha", 0.8)["law"]["exponent"] == pytest.approx(3.5)


MATRIX = "%%MatrixMarket matrix coordinate pattern symmetric\n"


@pytest.mark.parametrize(
    ("text", "options", "nodes", "kept", "warning"),
    [
        ("2 1\n0 2\n", "", 3, [(2, 1), (0, 2)], None),
        ("w,to,from\n.5,1,2\n.5,2,0\n", "", 3, [(2, 1), (0, 2)], None),
        ("a,b,c\n9,1,2\n9,2,0\n", "--source c --target 2", 3, [(2, 1), (0, 2)], None),
        ("3 2\n1 3\n", "", 3, [(0, 1), (2, 0)], "order of first appearance"),
        ("from,to\nann,bo\ncy,ann\n", "", 3, [(0, 1), (2, 0)], "order of first appearance"),
        ("ann,bo\ncy,di\n", "--no-header", 4, [(0, 1), (2, 3)], "order of first appearance"),
        ("2 1\n3 3\n0 2\n", "", 4, [(2, 1), (0, 2)], "dropped 1 self-loop"),
        ("2 1\n0 2\n1 2\n2 1\n", "", 3, [(2, 1), (0, 2)], "dropped 2 repeated edges"),
        ("0 1\n1 0\n0 1\n", "--directed", 2, [(0, 1), (1, 0)], "dropped 1 repeated edge"),
        ("from,to\n1,0\n2,\n", "", 3, [(1, 0)], "dropped 1 row without both ends"),
        (MATRIX + "5 5 2\n4 2\n2 1\n", "", 5, [(3, 1), (1, 0)], None),
        (MATRIX + "2 2 1\n2 1\n", "--directed", 2, [(1, 0)], "is undirected"),
        ("# Directed graph\n# Nodes: 5 Edges: 1\n3 1\n", "", 5, [(3, 1)], "is directed"),
    ],
)
def test_starting_graphs(hubtail, text, options, nodes, kept, warning):
    found = summary(hubtail, f"--nodes 8 --start {hubtail.write('start', text)} {options}")
    pairs = rows((hubtail.folder / "edges.csv").read_text())
    assert pairs[: len(kept)] == kept
    assert [source for source, _ in pairs[len(kept) :]] == [*range(nodes, 8)]
    assert (found["input"]["nodes"], found["input"]["edges"]) == (nodes, len(kept))
    assert [warning in said for said in found["warnings"]] == ([True] if warning else [])


@pytest.mark.parametrize("name", ["start.csv", "start.tsv.gz", "start.mtx"])
def test_a_grown_network_serves_as_a_start(hubtail, name):
    options = "--nodes 9000 --edges-per-node 3"
    grow(hubtail, f"{options} -o {name}")
    assert edges(hubtail, f"{options} --start {name}") == edges(hubtail, options)


def test_written_fitness_is_the_one_used_and_reads_back(hubtail):
    options = "--nodes 3000 --fitness"
    pairs = edges(hubtail, f"{options} exponential --write-fitness f.csv")
    table = np.genfromtxt(hubtail.folder / "f.csv", delimiter=",", names=True)
    assert table["node"].tolist() == [*range(3000)]
    assert table["fitness"].mean() == pytest.approx(1, abs=0.1)
    assert edges(hubtail, f"{options} f.csv") == pairs
    grow(hubtail, f"{options} exponential --write-fitness g.csv --degrees")
    assert (hubtail.folder / "g.csv").read_text() == (hubtail.folder / "f.csv").read_text()


def test_a_file_gives_each_node_its_fitness(hubtail):
    pairs = edges(hubtail, "--nodes 200 --fitness -", stdin="1\n0\n" * 100)
    assert {target % 2 for _, target in pairs} == {0}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--nodes 0", "--nodes must be given"),
        ("extra", "unexpected argument"),
        ("--alpha 2", "alpha must be from 0 to 1"),
        ("--power -1 --directed", "infinite weight"),
        ("--power -1 --start lone.csv", "infinite weight"),
        ("--exponent 3 --offset 1", "only one of them"),
        ("--edges-per-node 10", "starting clique has 11 nodes"),
        ("--nodes 2 --start start.csv", "starting graph has 3 nodes"),
        ("--mean-degree 2 --alpha 0.5", "does not grow by attachment"),
        ("--shard 0/2", "--shard needs --seed"),
        ("--shard 2/2", "I from 0 to N - 1"),
        ("--shard 1", "I/N"),
        ("--shard 0/2 --seed 1 --power 2", "cannot be sharded"),
        ("--shard 0/2 --seed 1 --edges-per-node 2", "add --multi"),
        ("--shard 0/2 --seed 1 --format graphml", "cannot be sharded"),
        ("--shard 0/2 --seed 1 --degrees", "--shard and --degrees exclude"),
        ("--format npy --theory", "--format and --theory exclude"),
        ("--degrees --theory", "exclude each other"),
        ("--degrees -o out.npy", "written as CSV or JSON"),
        ("--degrees -o out.npy.gz", "written as CSV or JSON"),
        ("--format gml", "unknown format 'gml'"),
        ("--start missing.csv -o out.xlsx", "names no format"),
        ("--format tsv -o out.csv", "does not go with"),
        ("--format csv.gz -o out.csv", "does not go with"),
        ("--fitness lognormal", "neither a fitness nor a file"),
        ("--fitness 1,x", "neither a fitness nor a file"),
        ("--fitness 1,-1", "a fitness must be"),
        ("--fitness fitness.csv", "has 2 values, and needs 10"),
        ("--fitness - --start -", "both be standard input"),
        ("--write-fitness out.csv", "--write-fitness needs --fitness"),
        ("--fitness uniform --write-fitness -", "two tables"),
        ("--fitness uniform --write-fitness - --degrees", "two tables"),
        ("--source a", "--source needs --start"),
        ("--start start.csv -o start.csv", "also an input"),
        ("--fitness fitness.csv -o fitness.csv", "also an input"),
        ("--start start.csv --fitness fitness.csv --write-fitness fitness.csv", "also an input"),
    ],
)
def test_bad_usage_is_refused_before_any_output(hubtail, options, message):
    inputs = {"start.csv": TRIANGLE, "lone.csv": TRIANGLE + "3,3\n", "fitness.csv": "1\n2\n"}
    for name, text in inputs.items():
        hubtail.write(name, text)
    assert message in hubtail.error("grow", "--nodes", 10, *options.split(), status=2)
    assert {path.name: path.read_text() for path in hubtail.folder.iterdir()} == inputs


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--start", "source,target\n", "from 1 to 1e9 nodes, not 0"),
        ("--start", "1\n2\n", "an edge takes two"),
        ("--start", "ann,bo\ncy,di\n", "may be a header"),
        ("--start", "% bip unweighted\n1 1\n", "bipartite"),
        ("--start", MATRIX + "3 3 2\n2 1\n", "declares 2 entries, but has 1"),
        ("--start", MATRIX + "3 3 1\n4 1\n", "outside the 3 by 3 matrix"),
        ("--start", MATRIX + "3 3 1\n1 0\n", "outside the 3 by 3 matrix"),
        ("--start", MATRIX + "5000000000 5000000000 1\n2 1\n", "from 1 to 1e9 nodes"),
        ("--fitness", "1\nNA\n1\n", "line 2: the fitness is missing"),
        ("--fitness", "1\n\n\n1\n1\nmany\n", "line 6"),
        ("--fitness", "node,fitness\n0,1\n2,1\n1,5\n", "line 3: the rows must be nodes"),
        ("--fitness", "a,b\n1,2\n", "one named fitness"),
    ],
)
def test_bad_files(hubtail, option, text, message):
    assert message in hubtail.error("grow", "--nodes", 3, option, "-", stdin=text)


@pytest.mark.parametrize(
    "options",
    [
        "--power 20 --fitness 1e40,1e-40 --offset 1e15",
        "--power -20 --fitness 1e-40,0 --aging 10",
        "--power 20 --alpha 0.999999999",
        "--power 20 --alpha 1e-300 --multi",
        "--aging 10 --alpha 0.999999 --fitness lognormal:10",
        "--power 1e-300 --offset 0 --directed --fitness uniform",
        "--offset -3 --closure 1",
        "--directed --offset 0 --closure 0.5",
        "--directed --offset 1e-300",
        "--directed --offset 1e-307 --power 2",
        "--exponent 2.000000001",
        "--exponent 1000",
    ],
)
@pytest.mark.parametrize("start", ["clique", "star", "path"])
def test_extreme_models_finish_with_a_valid_network(hubtail, options, start):
    if start != "clique":
        hubtail.write(
            "start.csv", "".join(f"{v},{(start == 'path') * (v - 1)}\n" for v in range(1, 9))
        )
        options = f"{options} --start start.csv".replace("offset -3", "offset -1").replace(
            "2.000000001", "2.7"
        )
    pairs = edges(hubtail, f"--nodes 2000 --edges-per-node 3 {options}")
    assert Counter(source for source, _ in pairs if source > 8) == dict.fromkeys(range(9, 2000), 3)
    assert all(target < source for source, target in pairs)
    assert "--multi" in options or is_simple(pairs)
