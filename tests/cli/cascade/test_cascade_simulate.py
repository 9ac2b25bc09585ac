"""hubtail cascade simulate."""

import csv
import math
import re
import subprocess

import numpy as np
import pytest
from conftest import SANITIZED
from test_input_limits import cap

SIMULATE = ("cascade", "simulate")
PAPER = (*SIMULATE, "--offspring", "60,2326,53,3", "--size", "2442:3250", "--seed", 1)
SMALL = (*SIMULATE, "--offspring", "poisson:0.9", "--trees", 500, "--seed", 2)

# Mean, sd and the 2.5%, 50% and 97.5% points of 100,000 trees drawn by rejection.
PAPER_TABLE = {
    "size": (2817.058, 232.937, 2458, 2803, 3226),
    "median_depth": (275.3, 82.7, 151, 263, 470),
    "width": (14.36, 3.34, 9, 14, 22),
    "height": (551.5, 129.2, 341, 537, 841),
    "one_child_fraction": (0.9526691, 0.0040216, 0.9446, 0.9527, 0.9604),
}


def read_rows(hubtail, name):
    return list(csv.DictReader((hubtail.folder / name).read_text().splitlines()))


def column(rows, name):
    return np.array([float(row[name]) for row in rows if row[name]])


def words(text):
    return " ".join(text.split())


def test_the_paper(hubtail):
    result = hubtail.json(*PAPER, "--trees", 40000)
    assert result["probability"]["at_least"] == pytest.approx(0.064078777812, rel=1e-9)
    assert result["probability"]["window"] == pytest.approx(0.009523678657, rel=1e-9)
    assert result["offspring"]["law"] == pytest.approx(np.array([60, 2326, 53, 3]) / 2442)
    assert result["offspring"]["mean"] == pytest.approx(2441 / 2442)
    assert result["statistics"].keys() == PAPER_TABLE.keys()
    for name, (mean, sd, *points) in PAPER_TABLE.items():
        summary = result["statistics"][name]
        assert summary["mean"] == pytest.approx(mean, abs=0.025 * sd)
        assert summary["sd"] == pytest.approx(sd, rel=0.025)
        found = [summary["quantiles"][level] for level in ("0.025", "0.5", "0.975")]
        assert found == pytest.approx(points, abs=1 if name == "width" else 0.1 * sd)
    assert "chance 0.009524, and at least 2,442 with chance 0.06408" in words(
        hubtail.run(*PAPER, "--trees", 10).stdout
    )


def test_the_micromodel(hubtail):
    model = ("--offspring", "binomial:30,0.03331968", "--observe", 0.00131384)
    result = hubtail.json(*PAPER, *model, "--trees", 300, "-o", "rows.csv")
    law = [0.02457, 0.95165, 0.02341, 0.00037]
    assert result["offspring"]["law"][:4] == pytest.approx(law, abs=1e-5)
    rows = read_rows(hubtail, "rows.csv")
    for name, mean in ("true_size", 55000), ("true_width", 278):
        assert result["statistics"][name]["mean"] == pytest.approx(mean, rel=0.05)
        assert result["statistics"][name]["mean"] == pytest.approx(column(rows, name).mean())


@pytest.mark.parametrize("size", ["1:", "20:200", "3"])
def test_the_summaries_are_of_the_rows(hubtail, size):
    result = hubtail.json(*SMALL, "--size", size, "--cap", 300, "-o", "rows.csv")
    rows = read_rows(hubtail, "rows.csv")
    assert list(column(rows, "tree")) == list(range(1, 501))
    assert list(result["statistics"]) == list(rows[0])[1:]
    for name, summary in result["statistics"].items():
        values = column(rows, name)
        assert summary["mean"] == pytest.approx(values.mean())
        assert summary["sd"] == pytest.approx(values.std(ddof=1))
        for level, value in summary["quantiles"].items():
            assert value == np.quantile(values, float(level), method="inverted_cdf")
    names = "median_depth", "width"
    edges = [[-1, *result["joint"][name], 1e9] for name in names]
    counts = np.histogram2d(*(column(rows, name) for name in names), edges)[0]
    assert result["joint"]["counts"] == counts.tolist()


@pytest.mark.parametrize("size", ["1:", "5000:6000"])
def test_written_trees_read_back(hubtail, size):
    trees = 500 if size == "1:" else 12
    hubtail.run(*SMALL, "--size", size, "--trees", trees, "-o", "a.csv", "--write-trees", "t.csv")
    assert (hubtail.folder / "t.csv").read_text().startswith("tree,child,parent\n1,1,\n")
    hubtail.run("cascade", "fit", "t.csv", "-o", "b.csv")
    written, read = read_rows(hubtail, "a.csv"), read_rows(hubtail, "b.csv")
    assert [{name: row[name] for name in written[0]} for row in read] == written


@pytest.mark.parametrize(
    ("size", "low", "high"), [("7", 7, 7), (":5", 1, 5), ("30:", 30, None), ("1e1:2e1", 10, 20)]
)
def test_sizes(hubtail, size, low, high):
    result = hubtail.json(*SMALL, "--size", size)
    assert result["options"]["size"] == [low, high]
    quantiles = result["statistics"]["size"]["quantiles"]
    assert quantiles["0"] == low
    assert quantiles["1"] == high if high else quantiles["1"] > 300


def test_a_chance_that_underflows(hubtail):
    n = 100_000
    rare = (*SIMULATE, "--offspring", "poisson:0.5", "--size", n, "--trees", 2)
    borel = -n / 2 + (n - 1) * math.log(n / 2) - math.lgamma(n + 1)
    probability = hubtail.json(*rare)["probability"]
    assert (probability["window"], probability["log_window"]) == (0, pytest.approx(borel))
    exponent, fraction = divmod(borel / math.log(10), 1)
    assert f"chance {10**fraction:.1f}e{exponent:.0f}," in words(hubtail.run(*rare).stdout)


def test_capped_trees_are_counted(hubtail):
    growing = (*SMALL, "--offspring", "geometric:2", "--cap", 1000, "--trees", 4000)
    result = hubtail.json(*growing, "-o", "rows.csv", "--write-trees", "trees.csv")
    assert result["offspring"]["extinction"] == pytest.approx(0.5)
    assert result["trees"]["capped"] == pytest.approx(2000, abs=130)
    built = {row["tree"] for row in read_rows(hubtail, "rows.csv") if row["size"]}
    assert len(built) == result["trees"]["built"] == 4000 - result["trees"]["capped"]
    assert {row["tree"] for row in read_rows(hubtail, "trees.csv")} == built
    process = hubtail.run(*growing)
    assert "given a size of at most 1,000" in words(process.stdout)
    assert "cap of 1,000 nodes" in process.stderr


def test_every_tree_capped(hubtail):
    endless = (*SMALL, "--offspring", "poisson:30")
    assert hubtail.json(*endless)["statistics"]["size"]["mean"] is None
    assert "none was built" in words(hubtail.run(*endless).stdout)


def test_an_infinite_variance_is_explained(hubtail):
    result = hubtail.json(*SMALL, "--offspring", "zipf:2.6", "--size", 50)
    assert result["offspring"]["variance"] is None
    assert result["warnings"] == ["the law's variance is infinite"]


def test_a_drawn_seed_is_reported(hubtail):
    unseeded = SMALL[:-2]
    first, second = (hubtail.run(*unseeded).stdout for _ in range(2))
    assert first != second
    assert hubtail.run(*unseeded, "--seed", re.search(r"seed (\d+)", first)[1]).stdout == first


def test_threads_and_instruction_sets_change_nothing(hubtail):
    def output(threads, simd):
        arguments = (*PAPER, "--trees", 600, "--threads", threads, "--json", "-o", "-")
        process = hubtail.run(*arguments, env={"HUBTAIL_SIMD": simd})
        return process.stdout, process.stderr

    runs = (1, "portable"), (2, "portable"), (2, "avx2"), (2, "avx512")
    assert len({output(*run) for run in runs}) == 1


def test_a_table_on_standard_output_moves_the_report(hubtail):
    process = hubtail.run(*SMALL, "--write-trees", "-")
    assert all(line.count(",") == 2 for line in process.stdout.splitlines())
    assert process.stderr == hubtail.run(*SMALL).stdout


def test_cascade_alone_lists_its_commands(hubtail):
    listed = re.findall(r"^  (\w+ ?\w*)  ", hubtail.run("cascade").stdout, re.MULTILINE)
    assert listed == ["cascade fit", "cascade simulate", "cascade check"]
    assert "'cascade chek'" in hubtail.error("cascade", "chek", status=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--offspring is missing"),
        ("--offspring poisson:-1", "-1"),
        ("--offspring 1,0,1 --size 10", "only odd sizes"),
        ("--offspring 0,1 --size 10", "never end"),
        ("--offspring 1,1 --size 20:10", "20"),
        ("--offspring 1,1 --size 2.5", "2.5"),
        ("--offspring 1,1 --size big", "'big'"),
        ("--offspring 1,1 --size 100: --cap 10", "the cap"),
        ("--offspring 1,1 --trees 0", "at least 1"),
        ("--offspring 1,1 --observe 0", "--observe"),
        ("--offspring 1,1 --observe 1.5", "1.5"),
        ("--offspring zipf:3 --observe 0.5", "zipf"),
        ("--offspring 1,1 extra", "'extra'"),
        ("--offspring 1,1 -o ./trees.csv", "two tables"),
        ("--offspring law.csv -o law.csv", "also an input"),
    ],
)
def test_bad_usage_writes_nothing(hubtail, arguments, message):
    law = "offspring,count\n0,3\n2,1\n"
    hubtail.write("law.csv", law)
    command = (*SIMULATE, "--write-trees", "trees.csv", *arguments.split())
    assert message in hubtail.error(*command, status=2)
    assert {path.name: path.read_text() for path in hubtail.folder.iterdir()} == {"law.csv": law}


@pytest.mark.parametrize("option", ["-o", "--write-trees"])
def test_a_failed_write_is_an_error(hubtail, option):
    assert "No space left" in hubtail.error(
        *SMALL, "--size", 50, "--trees", 5000, option, "/dev/full"
    )
    assert "cannot write" in hubtail.error(*SMALL, option, "missing/out.csv")


def test_too_many_trees_are_refused(hubtail):
    assert "the simulation" in hubtail.error(*SMALL, "--trees", "1e15")


def spaced(weights):
    return ",".join(str(weights.get(children, 0)) for children in range(max(weights) + 1))


@pytest.mark.parametrize(
    ("law", "size", "log_chance"),
    [
        ("poisson:1e9", 1, -1e9),
        # A chain and a root with two leaves are equally likely.
        ("1e-300,1,1e300", 3, math.log(2) - 1200 * math.log(10)),
        ("1e300,1,1e-300", 3, math.log(2) - 600 * math.log(10)),
        # A root with 25 leaves, and no other size up to 50.
        (spaced({0: 2, 25: 1, 99: 1}), "2:50", math.log(2**-27)),
        # The 25 trees in which a root and one of its children have 25 children each.
        (spaced({0: 2, 25: 1, 99: 1}), "30:60", math.log(25 * 2**-53)),
        (spaced({0: 1, 51: 1}), "53:110", math.log(51 * 2**-103)),
    ],
)
def test_rare_sizes_of_extreme_laws(hubtail, law, size, log_chance):
    result = hubtail.json(*SIMULATE, "--offspring", law, "--size", size, "--trees", 20)
    assert result["probability"]["log_window"] == pytest.approx(log_chance, rel=1e-11)


def test_a_tilt_that_underflows_leaves_the_shapes_alone(hubtail):
    options = ("--size", 3, "--trees", 4000, "--seed", 1)
    result = hubtail.json(*SIMULATE, "--offspring", "1e300,1,1e-300", *options)
    assert result["statistics"]["height"]["mean"] == pytest.approx(1.5, abs=0.04)


def test_a_lower_bound_between_the_sizes_of_a_periodic_law(hubtail):
    # With 1 in 1,000 parents of 51, only a lone root and a root with 51 leaves are under 53.
    options = ("--offspring", spaced({0: 999, 51: 1}), "--size", "53:", "--trees", 20)
    chance = hubtail.json(*SIMULATE, *options)["probability"]["at_least"]
    assert chance == pytest.approx(0.001 * (1 - 0.999**51), rel=1e-9)


@pytest.mark.parametrize("law", ["1e-300,1", "1,1e16,2"])
def test_a_law_that_rounds_to_an_endless_chain_is_refused(hubtail, law):
    assert "other than one child" in hubtail.error(*SIMULATE, "--offspring", law, status=2)


@pytest.mark.skipif(SANITIZED, reason="its memory cannot be capped")
@pytest.mark.parametrize(
    "command",
    [
        "simulate --offspring poisson:1 --size 1e9 --trees 1",
        "simulate --offspring zipf:2 --size 1e8 --trees 1",
        "simulate --offspring poisson:1 --trees 1e15",
        "check pairs.csv --trees 1e15",
        "fit pairs.csv --unlinked 9e8",
    ],
)
def test_work_past_the_memory_is_refused_with_its_size(hubtail, command):
    hubtail.write("pairs.csv", "parent,child\n1,2\n1,3\n2,4\n")
    arguments = [hubtail.path, "cascade", *command.split(), "--threads", "1"]
    process = subprocess.run(
        arguments, capture_output=True, text=True, cwd=hubtail.folder, preexec_fn=cap
    )
    assert process.returncode == 1 and "GB of memory" in process.stderr


def test_a_root_with_a_law_of_its_own(hubtail):
    options = ("--offspring", "3,1", "--root-offspring", "1,0,1", "--size", 4, "--trees", 50)
    result = hubtail.json("cascade", "simulate", *options)
    # One of the root's two children has a child, and the two other nodes have none.
    assert result["probability"]["window"] == pytest.approx(1 / 2 * 2 * 1 / 4 * (3 / 4) ** 2)
    assert result["probability"]["at_least"] == pytest.approx(1 / 2 * (1 - (3 / 4) ** 2))
    assert result["root_offspring"]["law"] == pytest.approx([0.5, 0, 0.5])
    assert result["statistics"]["width"]["interval"] == [2, 2]
    assert "later node  0.7500" in hubtail.run("cascade", "simulate", *options).stdout
