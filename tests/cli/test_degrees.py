"""hubtail degrees, against sums taken straight from the definitions."""

import csv
import math
import random
from collections import Counter

import pytest
from pytest import approx


def lines(values):
    return "".join(f"{value!r}\n" for value in values)


def table(hubtail, values, *options):
    """The CSV as a list for each column."""
    text = hubtail.run("degrees", "-", *options, stdin=lines(values)).stdout
    header, *rows = csv.reader(text.splitlines())
    return {name: [float(row[i]) for row in rows] for i, name in enumerate(header)}


def poisson(first, end, mean):
    return math.fsum(
        math.exp(k * math.log(mean) - mean - math.lgamma(k + 1))
        for k in range(int(first), int(end))
    )


def heavy_sample(scale):
    rng = random.Random(scale)
    return [0, 0, 1] + [int(scale * rng.paretovariate(1.5)) for _ in range(500)]


def test_the_histogram_of_a_network(hubtail):
    process = hubtail.run("degrees", "-", stdin="from,to\na,b\na,c\na,d\nb,a\nc,c\n")
    assert process.stdout == "degree,count\n1,3\n3,1\n"
    assert "dropped 1 self-loop" in process.stderr
    assert "dropped 1 repeated edge" in process.stderr


def test_the_histogram_feeds_fit(hubtail, data):
    path = data / "networks/ENGB_edges.csv"
    options = "--replicates", 100, "--resamples", 100
    direct = hubtail.json("fit", path, *options)
    piped = hubtail.json("fit", "-", *options, stdin=hubtail.run("degrees", path).stdout)
    assert piped | {"input": None} == direct | {"input": None}
    assert hubtail.json("degrees", path)["mean"] == approx(2 * 35324 / 7126, rel=1e-15)


def test_values_come_back_exactly(hubtail):
    rng = random.Random(0)
    values = [(rng.random() - 0.5) * 10.0 ** rng.randint(-30, 30) for _ in range(1000)] + [0.1] * 3
    result = table(hubtail, values)
    assert list(zip(*result.values(), strict=True)) == sorted(Counter(values).items())


@pytest.mark.parametrize("scale", [1, 100, 2000])
def test_ccdf(hubtail, scale):
    values = heavy_sample(scale)
    mean = sum(values) / len(values)
    result = table(hubtail, values, "--ccdf")
    assert list(result) == ["degree", "ccdf", "poisson_ccdf"]
    assert result["degree"] == sorted(set(values))
    assert result["ccdf"] == [sum(v >= k for v in values) / len(values) for k in result["degree"]]
    expected = [poisson(k, max(k, mean) + 1000, mean) for k in result["degree"][::5]]
    assert result["poisson_ccdf"][::5] == approx(expected, rel=1e-8, abs=1e-300)


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("bins", [1, 7, 60])
def test_integer_bins(hubtail, scale, bins):
    values = heavy_sample(scale)
    n, mean = len(values), sum(values) / len(values)
    result = table(hubtail, values, "--log-bins", bins)
    edges = sorted({round((max(values) + 1) ** (i / bins)) for i in range(bins + 1)})
    assert (result["low"], result["high"]) == (edges[:-1], edges[1:])
    assert sum(result["count"]) == n - values.count(0)
    for low, high, centre, count, density, reference in zip(*result.values(), strict=True):
        assert centre == approx(math.sqrt(low * (high - 1)))
        assert count == sum(low <= value < high for value in values)
        assert density == approx(count / n / (high - low))
        assert reference == approx(poisson(low, high, mean) / (high - low), rel=1e-8, abs=1e-300)


def test_continuous_bins_keep_the_largest_value(hubtail):
    result = table(hubtail, [-2.5, 0.1, 0.5, 1, 7.5, 100], "--log-bins", 3)
    assert list(result) == ["low", "high", "centre", "count", "density"]
    assert (result["low"], result["high"]) == ([0.1, 1, 10], [1, 10, 100])
    assert result["count"] == [2, 2, 1]
    assert result["density"] == approx([2 / 6 / 0.9, 2 / 6 / 9, 1 / 6 / 90])


def test_json_has_every_table(hubtail):
    values = heavy_sample(1)
    report = hubtail.json("degrees", "-", stdin=lines(values))
    assert report["histogram"] == table(hubtail, values)
    assert report["ccdf"] == table(hubtail, values, "--ccdf")
    assert report["log_bins"] == table(hubtail, values, "--log-bins", 20)
    assert (report["zeros"], report["mean"]) == (2, approx(sum(values) / len(values)))
    assert "leave out 2 zeros" in report["warnings"][0]


@pytest.mark.parametrize(
    ("values", "binned"),
    [
        ([0, 0], 0),
        ([-3, -1], 0),
        ([2.5, 2.5], 0),
        ([4, 4], 2),
        ([1, 2**53 - 1], 2),
        ([10**15, 10**15 + 10**7], 2),
        ([1, 1e300], 2),
        ([1e-300, 1.7e308, 1.7e308], 3),
        ([1.0000000000000002, 1.0000000000000004], 2),
    ],
)
def test_extremes(hubtail, values, binned):
    report = hubtail.json("degrees", "-", stdin=lines(values))
    assert report["mean"] == approx(sum(value / len(values) for value in values))
    assert sum(report["log_bins"]["count"]) == binned
    assert any("no bins" in warning for warning in report["warnings"]) == (binned == 0)
    assert all(0 <= p <= 1 for p in report["ccdf"].get("poisson_ccdf", []))


def test_a_density_past_the_largest_number_is_an_error(hubtail):
    assert "rescale" in hubtail.error("degrees", "-", "--log-bins", 2, stdin="1e-315\n2e-315\n")
