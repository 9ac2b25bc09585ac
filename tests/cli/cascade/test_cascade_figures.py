"""The figures of cascade simulate, check and fit, through their series."""

import csv
import json
from collections import Counter

import numpy as np
import pytest
from jobs import links
from pytest import approx
from scipy import special, stats

PAPER = ["--offspring", "246,9525,217,12", "--size", "2442:3250", "--trees", 500, "--seed", 1]
SIZES = {2: 40, 3: 18, 4: 9, 5: 7, 7: 4, 12: 2, 30: 1}
COUNTS = {0: 70, 1: 14, 2: 7, 3: 4, 6: 2, 15: 1}


def plot(hubtail, *arguments, stdin=""):
    result = hubtail.json("cascade", *arguments, "--plot", "x.json", stdin=stdin)
    figures = json.loads((hubtail.folder / "x.json").read_text())["figures"]
    return {figure["name"]: figure for figure in figures}, result


def series(figure, kind):
    return [one for one in figure["series"] if one["kind"] == kind]


def table(name, counts):
    return f"{name},count\n" + "".join(f"{value},{n}\n" for value, n in counts.items())


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def drawn_shape(figure):
    """The nodes at each depth, and the leaves' places."""
    (lines,) = series(figure, "segments")
    starts = set(zip(lines["x"], lines["y"], strict=True))
    ends = set(zip(lines["low"], lines["high"], strict=True))
    assert [depth for _, depth in starts - ends] == [0]
    depths = Counter([0])
    for top, bottom in zip(lines["y"], lines["high"], strict=True):
        depths.update(range(int(top) + 1, int(bottom) + 1))
    return depths, sorted(x for x, _ in ends - starts)


def true_shape(pairs):
    depths = {}
    for child, parent in pairs:
        depths[child] = depths.get(parent, -1) + 1
    return Counter(depths.values()), list(range(len(set(depths) - {p for _, p in pairs})))


def test_histograms_are_those_of_the_trees(hubtail):
    figures, _ = plot(hubtail, "simulate", *PAPER, "-o", "given.csv")
    plot(hubtail, "simulate", *PAPER[:2], *PAPER[4:], "-o", "any.csv")
    edges, values = {}, {}
    for suffix, file in [("", "any.csv"), ("_given_size", "given.csv")]:
        trees = [row for row in rows(hubtail.folder / file) if row["width"]]
        for name in ["median_depth", "width"]:
            figure = figures[name + suffix]
            assert (figure["x"]["scale"] == "log") == (suffix == "")
            (bars,) = series(figure, "bars")
            shift = figure["x"]["label"].startswith("1 + ")
            values[name] = [float(row[name]) + shift for row in trees]
            edges[name] = [*bars["low"], bars["high"][-1]]
            assert sum(bars["y"]) == approx(1)
            assert bars["y"] == approx(np.histogram(values[name], edges[name])[0] / len(trees))
    (cells,) = series(figures["joint"], "cells")
    bins = list(edges.values())
    drawn = np.histogram2d(cells["x"], cells["y"], bins, weights=cells["low"])[0]
    assert drawn == approx(np.histogram2d(*values.values(), bins)[0] / 500)


@pytest.mark.parametrize("law", [PAPER[:4], ["--offspring", "poisson:1", "--size", "200:300"]])
def test_the_typical_tree_is_one_of_the_simulated(hubtail, law):
    options = ["--trees", 15, "--seed", 2, "--write-trees", "trees.csv"]
    figures, _ = plot(hubtail, "simulate", *law, *options)
    trees = {}
    for row in rows(hubtail.folder / "trees.csv"):
        trees.setdefault(row["tree"], []).append((row["child"], row["parent"]))
    assert drawn_shape(figures["tree"]) in [true_shape(pairs) for pairs in trees.values()]


def test_every_tree_capped(hubtail):
    options = ["--offspring", "0,0,1", "--trees", 20, "--cap", 100]
    figures, _ = plot(hubtail, "simulate", *options)
    assert list(figures) == ["median_depth", "width", "joint", "tree"]
    assert all(not one["series"] and "passed the cap" in one["title"] for one in figures.values())
    hubtail.run("cascade", "simulate", *options, "--plot", "x.svg")


def test_lone_simulated_nodes(hubtail):
    figures, _ = plot(hubtail, "simulate", "--offspring", "poisson:0", "--trees", 4)
    assert series(figures["width"], "bars")[0]["y"] == [1]
    assert series(figures["tree"], "points")[0]["y"] == [0]


TREES = {
    "chain": list(range(40)),
    "star": [0] * 40,
    "bush": [int(np.random.default_rng(i).integers(i // 2, i + 1)) for i in range(300)],
}


@pytest.mark.parametrize("name", TREES)
def test_check_marks_and_draws_the_observed_tree(hubtail, name):
    figures, _ = plot(hubtail, "check", "-", "--trees", 200, stdin=links(TREES[name]))
    depths, leaves = true_shape([(0, None), *enumerate(TREES[name], 1)])
    assert drawn_shape(figures["largest_tree"]) == (depths, leaves)
    assert drawn_shape(figures["tree"])[0].total() == depths.total()
    assert figures["tree"]["y"]["range"] == figures["largest_tree"]["y"]["range"]
    observed = {"median_depth": np.median(list(depths.elements())), "width": max(depths.values())}
    for statistic, value in observed.items():
        for figure in figures[statistic], figures[statistic + "_given_size"]:
            shift = figure["x"]["label"].startswith("1 + ")
            assert series(figure, "marks")[0]["x"] == [value + shift]
    (mark,) = series(figures["joint"], "marks")
    assert mark["x"] + mark["y"] == list(observed.values())


def test_a_bushy_tree_is_cut_and_its_file_stays_small(hubtail):
    text = links([i // 2 if i < 1000 else i - 499 for i in range(3000)] + [0] * 5)
    figures, _ = plot(hubtail, "fit", "-", stdin=text)
    depths, leaves = drawn_shape(figures["largest_tree"])
    assert len(leaves) == 500
    assert f"top {depths.total():,} of 3,006 nodes" in figures["largest_tree"]["title"]
    hubtail.run("cascade", "check", "-", "--trees", 1000, "--plot", "x.svg", stdin=text)
    assert (hubtail.folder / "x.svg").stat().st_size < 300_000


def log_mass(children, mean, k):
    return stats.nbinom.logpmf(children, k, k / (k + mean))


def log_size(size, mean, k, seeds=1):
    return log_mass(size - seeds, size * mean, size * k) - np.log(size / seeds)


def at_least(size, mean, k):
    return 1 - np.exp(special.logsumexp(log_size(np.arange(1, size), mean, k))) if size > 1 else 1


def assert_region(figure, which, law, loglik):
    area = series(figure, "area")[which]
    heights = [loglik(mean, k) for mean, k in zip(area["x"], area["y"], strict=True)]
    assert heights == approx([law["loglik"] - stats.chi2.ppf(0.95, 2) / 2] * 200, abs=1e-3)
    mean, k = law["R"], law["k"]
    low = np.interp(k, area["y"][:100], area["x"][:100])
    high = np.interp(k, area["y"][:100], area["x"][:99:-1])
    assert low < mean < high and area["y"][0] < k < area["y"][99]
    marker = series(figure, "points")[which]
    assert marker["x"] + marker["y"] == approx([mean, k])


def test_offspring_counts(hubtail):
    figures, result = plot(hubtail, "fit", "-", stdin=table("offspring", COUNTS))
    assert list(figures) == ["offspring", "region"]
    points, line = figures["offspring"]["series"]
    assert points["x"] == list(COUNTS)
    assert points["y"] == approx([n / 98 for n in COUNTS.values()])
    law = result["negative_binomial"]["plain"]
    assert line["x"] == list(range(16))
    assert line["y"] == approx(np.exp(log_mass(line["x"], law["R"], law["k"])))

    def loglik(mean, k):
        return sum(n * log_mass(children, mean, k) for children, n in COUNTS.items())

    assert_region(figures["region"], 0, law, loglik)


@pytest.mark.parametrize(("which", "name"), list(enumerate(["plain", "corrected"])))
def test_selected_sizes(hubtail, which, name):
    figures, result = plot(hubtail, "fit", "-", stdin=table("size", SIZES))
    assert list(figures) == ["sizes", "region"]
    shares = [sum(n for size, n in SIZES.items() if size >= least) / 81 for least in SIZES]
    assert series(figures["sizes"], "points")[0]["y"] == approx(shares)
    law = result["negative_binomial"][name]
    # A million is near enough to infinity for scipy.
    mean, k = law["R"], law["k"] or 1e6  # null is the Poisson limit
    line = series(figures["sizes"], "line")[which]
    chances = [at_least(size, mean, k) / at_least(1 + which, mean, k) for size in line["x"]]
    assert line["y"] == approx(chances, rel=1e-4)

    def loglik(mean, k):
        seen = sum(n * log_size(size, mean, k) for size, n in SIZES.items())
        return seen - 81 * np.log(at_least(1 + which, mean, k))

    area = series(figures["region"], "area")[which]
    heights = [loglik(*corner) for corner in zip(area["x"], area["y"], strict=True)]
    assert heights == approx([law["loglik"] - np.log(20)] * 200, abs=1e-3)


@pytest.mark.parametrize(("which", "name"), list(enumerate(["plain", "corrected"])))
def test_censored_sizes_from_several_index_cases(hubtail, which, name):
    clusters = {
        (2, 1): 30,
        (2, 2): 9,
        (3, 1): 7,
        (4, 3): 5,
        (9, 2): 3,
        (15, 1): 2,
        (20, 1): 4,
        (35, 3): 3,
    }
    text = "size,index_cases,count\n" + "".join(f"{s},{m},{n}\n" for (s, m), n in clusters.items())
    figures, result = plot(hubtail, "fit", "-", "--censor-at", 20, stdin=text)

    def reach(size, seeds, mean, k):
        return 1 - np.exp(log_size(np.arange(seeds, size), mean, k, seeds)).sum()

    def seen(size, seeds, mean, k):
        return reach(size, seeds, mean, k) / reach(1 + which, seeds, mean, k)

    def loglik(mean, k):
        return sum(
            n * np.log(seen(min(s, 20), m, mean, k) - (seen(s + 1, m, mean, k) if s < 20 else 0))
            for (s, m), n in clusters.items()
        )

    law = result["negative_binomial"][name]
    line = series(figures["sizes"], "line")[which]
    shares = [
        sum(n * seen(size, m, law["R"], law["k"] or 1e7) for (_, m), n in clusters.items()) / 63
        for size in line["x"]
    ]
    assert line["y"] == approx(shares, rel=1e-5)
    area = series(figures["region"], "area")[which]
    heights = [loglik(*corner) for corner in zip(area["x"], area["y"], strict=True)]
    assert heights == approx([law["loglik"] - np.log(20)] * 200, abs=1e-3)


def test_the_exact_test_is_shown_in_standard_scores(hubtail):
    figures, result = plot(hubtail, "check", "-", "--trees", 200, stdin=links(TREES["bush"]))
    tested = [
        result["statistics"][name] for name in ("height", "median_depth", "width", "virality")
    ]
    scores = [(s["observed"] - s["given_counts"]["mean"]) / s["given_counts"]["sd"] for s in tested]
    assert series(figures["exact_test"], "marks")[0]["x"] == approx(scores)


@pytest.mark.parametrize(
    "text",
    [table("size", {1: 9}), table("offspring", {0: 9}), links(TREES["chain"]), links([0] * 70)],
    ids=["lone sizes", "lone counts", "chain", "star"],
)
def test_an_endless_region_leaves_the_figure(hubtail, text):
    figures, _ = plot(hubtail, "fit", "-", stdin=text)
    region = figures["region"]
    assert "goes on beyond" in region["caption"]
    corners = {axis: [v for area in series(region, "area") for v in area[axis]] for axis in "xy"}
    assert all(0 < value < np.inf for values in corners.values() for value in values)
    assert any(
        min(values) < region[axis]["range"][0] or max(values) > region[axis]["range"][1]
        for axis, values in corners.items()
    )
    hubtail.run("cascade", "fit", "-", "--plot", "x.svg", stdin=text)


def test_a_star_is_drawn_with_spokes_that_can_be_told_apart(hubtail):
    star = "parent,child\n" + "".join(f"0,{leaf}\n" for leaf in range(1, 401))
    figure = plot(hubtail, "fit", "-", stdin=star)[0]["largest_tree"]
    ends = series(figure, "segments")[0]["low"]
    assert (ends[0], ends[-1]) == (0, 399)
    assert set(np.diff(ends)) <= {7, 8, 9}
    assert "only some are drawn" in figure["caption"]
