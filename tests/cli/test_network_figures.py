"""The series in the figures of attach and survey."""

import json
import math
import random
from datetime import datetime, timedelta, timezone

import networkx as nx
import pytest


def plotted(hubtail, *arguments, **keywords):
    """The JSON, which a plot must not change, and the figures by name."""
    result = hubtail.json(*arguments, "--plot", "plot.json", **keywords)
    assert result == hubtail.json(*arguments, **keywords)
    figures = json.loads((hubtail.folder / "plot.json").read_text())["figures"]
    return result, {figure["name"]: figure for figure in figures}


def series(figure, label):
    (found,) = [one for one in figure["series"] if (one["label"] or one["kind"]).startswith(label)]
    return found


def grown(hubtail, *options, nodes=20000):
    return hubtail.run("grow", "--nodes", nodes, "--seed", 1, *options).stdout


def height(curve, x):
    """Between the points of a line on log axes."""
    after = next((i for i, at in enumerate(curve["x"]) if i and at >= x), -1)
    (x0, y0), (x1, y1) = [(curve["x"][i], curve["y"][i]) for i in (after - 1, after)]
    return y0 * (y1 / y0) ** (math.log(x / x0) / math.log(x1 / x0))


@pytest.mark.parametrize("directed", [False, True])
def test_the_kernel_is_that_of_the_json(hubtail, directed):
    way = "--directed" if directed else "--undirected"
    result, figures = plotted(hubtail, "attach", "-", way, stdin=grown(hubtail, "--alpha", 0.6))
    points, bins = series(figures["kernel"], "Free"), result["models"]["kernel"]["bins"]
    assert bins[0]["degrees"][0] == (0 if directed else 1)
    assert points["x"] == pytest.approx([one["mean_degree"] + directed for one in bins])
    assert points["y"] == pytest.approx([one["weight"] for one in bins])
    assert points["low"] == pytest.approx([one["band"][0] for one in bins])
    assert points["high"] == pytest.approx([one["band"][1] for one in bins])


@pytest.mark.parametrize(
    ("alpha", "way", "on", "off"),
    [
        (1, (), ["Mixture", "Power"], []),
        (0.5, (), ["Mixture"], ["Power"]),
        (0.7, ("--directed",), ["Mixture"], []),
    ],
)
def test_the_planted_curve_lies_on_the_kernel(hubtail, alpha, way, on, off):
    edges = grown(hubtail, "--alpha", alpha, "--edges-per-node", 2, *way)
    kernel = plotted(hubtail, "attach", "-", *way, stdin=edges)[1]["kernel"]
    points = series(kernel, "Free")

    def misfit(label):
        curve = series(kernel, label)
        return max(
            abs(math.log(height(curve, x) / y)) / (0.02 + math.log(high / y))
            for x, y, high in zip(points["x"], points["y"], points["high"], strict=True)
        )

    assert len(points["x"]) > 8
    assert all(misfit(label) < 1.5 for label in on)
    assert all(misfit(label) > 1.5 for label in off)


def test_coefficients_without_a_value_are_named_and_not_drawn(hubtail):
    hubtail.write("nodes.csv", "id,<b>flat\n" + "".join(f"{i},1\n" for i in range(1100)))
    options = ("--features", "degree,<b>flat", "--node-table", "nodes.csv", "--models", "power")
    result, figures = plotted(hubtail, "attach", "-", *options, stdin=grown(hubtail, nodes=1000))
    figure, models = figures["coefficients"], result["models"]
    assert "kernel" not in figures
    assert figure["y"]["categories"] == ["power: beta", "logit: degree"]
    assert "logit: <b>flat (collinear)" in figure["caption"]
    drawn, degree = series(figure, "ranges"), models["logit"]["coefficients"]["degree"]
    assert drawn["x"] == pytest.approx([models["power"]["beta"], degree["estimate"]])
    assert [drawn["low"][1], drawn["high"][1]] == pytest.approx(degree["interval"])


def test_a_separated_model_has_no_curve(hubtail):
    star = "".join(f"{i} 0\n" for i in range(1, 30))
    result, figures = plotted(hubtail, "attach", "-", stdin=star)
    assert result["models"]["power"]["status"] == "separated"
    assert "power (separated)" in figures["kernel"]["caption"]
    assert not any(one["label"].startswith("Power") for one in figures["kernel"]["series"])
    assert "windows" not in figures


@pytest.mark.parametrize("fraction", ["", ".123456789"])
def test_windows_stand_at_their_dates(hubtail, fraction):
    start, rows = (
        datetime(2001, 1, 1, tzinfo=timezone.utc),
        grown(hubtail, nodes=2000).splitlines()[1:],
    )
    edges = "source,target,time\n" + "".join(
        f"{row},{start + timedelta(days=i):%FT%T}{fraction}\n" for i, row in enumerate(rows)
    )
    arguments = ("attach", "-", "--models", "power")
    own = plotted(hubtail, *arguments, stdin=edges)[1]["windows"]
    result, figures = plotted(hubtail, *arguments, "--windows", 10, stdin=edges)
    assert own == figures["windows"]
    assert own["x"]["scale"] == "dates"
    points = series(own, "Each")
    assert points["y"] == pytest.approx([w["models"]["power"]["beta"] for w in result["windows"]])
    for x, window in zip(points["x"], result["windows"], strict=True):
        ends = [
            datetime.fromisoformat(window[end].rstrip("Z")).replace(tzinfo=timezone.utc)
            for end in ("from", "to")
        ]
        assert x == pytest.approx(sum(end.timestamp() for end in ends) / 2, abs=1)


def test_the_shares_add_up_and_every_exponent_is_counted(hubtail):
    graphs = [nx.barabasi_albert_graph(400, 2, seed=seed) for seed in range(5)]
    graphs += [nx.gnm_random_graph(400, 4000 - 900 * seed, seed=seed) for seed in range(4)]
    graphs += [nx.cycle_graph(random.Random(1).sample(range(50), 50))]
    files = [
        hubtail.write(f"{i}.csv", "source,target\n" + "".join(f"{a},{b}\n" for a, b in g.edges))
        for i, g in enumerate(graphs)
    ]
    result, figures = plotted(hubtail, "survey", *files, "--replicates", 50)
    assert list(figures) == ["verdicts", "tail-exponents", "categories", "exponents"]
    verdicts = [network["verdict"] for network in result["networks"]]
    codes = [name.lower().replace(" ", "_") for name in figures["verdicts"]["y"]["categories"]]
    bars = figures["verdicts"]["series"][0]["x"][1::4]
    assert bars == pytest.approx([10 * verdicts.count(code) for code in codes])
    drawn = series(figures["tail-exponents"], "Plausible or")
    exponents = [network["exponent"] for network in result["networks"] if network["exponent"]]
    bins = zip(drawn["low"], drawn["high"], strict=True)
    assert drawn["y"] == [sum(low <= x < high for x in exponents) for low, high in bins]
    assert sum(drawn["y"]) > 0

    names = figures["categories"]["y"]["categories"]
    keys = [name.lower().replace(" ", "_").replace("-", "_") for name in names]
    shares = [result["summary"]["categories"][key] for key in keys]
    bars = series(figures["categories"], "Highest")["x"][1::4]
    assert bars == pytest.approx([100 * share["share"] for share in shares])
    assert sum(bars) == pytest.approx(100)
    met = series(figures["categories"], "Met")["x"]
    assert met == pytest.approx([100 * share["share_met"] for share in shares])
    assert "with no sequence to test" in figures["categories"]["caption"]

    tested = [one for network in result["networks"] for one in network["sequences"]]
    passed = [one for one in tested if one["passes"]["P"]]
    for label, sequences in (("All", tested), ("Power law", passed)):
        drawn = series(figures["exponents"], label)
        exponents = [one["power_law"]["exponent"] for one in sequences]
        bins = zip(drawn["low"], drawn["high"], strict=True)
        assert drawn["y"] == [sum(low <= x < high for x in exponents) for low, high in bins]
        assert sum(drawn["y"]) == sum(x < 7 for x in exponents) > 0
    beyond = sum(one["power_law"]["exponent"] >= 7 for one in tested)
    assert f". Left out: {beyond} exponents of 7 or more" in figures["exponents"]["caption"]
    assert series(figures["exponents"], "rules")["x"] == [2, 3]
