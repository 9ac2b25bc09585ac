"""The figures of fit, degrees and grow, checked through their series."""

import json
import math
import random
from xml.etree import ElementTree

import pytest
from pytest import approx

A = [1] * 80 + [2] * 12 + [3] * 4 + [4, 4, 6, 11]
BINS = "low,high,count\n1,2,6400\n2,4,2300\n4,8,830\n8,16,280\n16,32,105\n32,64,35\n64,128,12\n"
QUICK = ("--replicates", 0, "--resamples", 100)
GROWN = ("grow", "--nodes", 20000, "--edges-per-node", 2, "--seed", 1)


def text(values):
    return "".join(f"{value}\n" for value in values)


def pareto(n, whole=False):
    rng = random.Random(1)
    draws = [rng.paretovariate(1.5) for _ in range(n)]
    return [int(x) for x in draws] if whole else draws


def saved(hubtail):
    figures = json.loads((hubtail.folder / "plot.json").read_text())["figures"]
    return {figure["name"]: figure for figure in figures}


def plotted(hubtail, *arguments, stdin=""):
    return hubtail.json(*arguments, "--plot", "plot.json", stdin=stdin), saved(hubtail)


def labels(figure):
    return [each["label"] for each in figure["series"]]


def series(figure, label):
    (found,) = (each for each in figure["series"] if each["label"].startswith(label))
    return found


def points(figure, label, column="y"):
    found = series(figure, label)
    return dict(zip(found["x"], found[column], strict=True))


def test_every_law_meets_the_data_at_xmin(hubtail):
    result, figures = plotted(hubtail, "fit", "-", "--xmin", 2, *QUICK, stdin=text(A))
    assert list(figures) == ["ccdf", "density", "hill"]
    for label in "Data", "Classic power law", "Exponential", "Yule":
        assert points(figures["ccdf"], label)[2] == approx(0.2)
    ccdf, mass = (points(figures[name], "Classic power law") for name in ("ccdf", "density"))
    for k in range(2, 11):
        assert ccdf[k] - ccdf[k + 1] == approx(mass[k])
        assert mass[k] / mass[2] == approx((k / 2) ** -result["power_law"]["exponent"])


@pytest.mark.parametrize(
    ("values", "options", "step"),
    [
        (pareto(2000), (), 0),
        (pareto(2000), ("--xmax", 30), 0),
        (pareto(2000, whole=True), (), 1),
        (pareto(2000, whole=True), ("--xmax", 30), 1),
        ([10 * k for k in pareto(2000, whole=True)], (), 10),
    ],
    ids=range(5),
)
def test_the_shifted_law_is_drawn_from_its_parameters(hubtail, values, options, step):
    result, figures = plotted(hubtail, "fit", "-", *options, *QUICK, stdin=text(values))
    tail, end = result["tail"], options[1] + step / 2 if options else math.inf

    def share(low, high):
        rise = 1 - tail["exponent"]
        area = ((high + tail["shift"]) ** rise - (low + tail["shift"]) ** rise) / rise
        return tail["normaliser"] * area * tail["n_tail"] / len(values)

    label = f"Shifted power law, exponent {tail['exponent']:.2f}"
    ccdf, beyond = points(figures["ccdf"], label), sum(x > end for x in values) / len(values)
    assert ccdf == approx({x: share(x - step / 2, end) + beyond for x in ccdf})
    assert max(ccdf.values()) == approx(sum(x > tail["threshold"] for x in values) / len(values))
    width = 1 if step else 1e-4
    density = points(figures["density"], label)
    expected = {x: share(x - width / 2, x + width / 2) / width for x in density}
    assert density == approx(expected, rel=1e-5)


def test_both_exponents_are_marked_unless_the_verdict_gives_none(hubtail):
    result, figures = plotted(hubtail, "fit", "-", *QUICK, stdin=text(pareto(2000)))
    assert series(figures["scan-exponent"], "Shifted")["y"] == [result["tail"]["exponent"]]
    for label, law in ("Shifted", "tail"), ("Classic", "power_law"):
        assert series(figures["hill"], label)["y"] == approx([1 / (result[law]["exponent"] - 1)])
    light = text(math.log(x) ** 0.8 for x in pareto(2000))
    result, figures = plotted(hubtail, "fit", "-", *QUICK, stdin=light)
    assert "Shifted power law" not in labels(figures["hill"]) + labels(figures["scan-exponent"])
    tail, ccdf = result["tail"], points(figures["ccdf"], "Shifted law, at its exponential limit")
    decay = {x: math.exp((tail["threshold"] - x) / tail["scale"]) for x in ccdf}
    assert ccdf == approx({x: share * tail["n_tail"] / 2000 for x, share in decay.items()})


def test_a_bounded_law_counts_the_values_past_it(hubtail):
    figures = plotted(hubtail, "fit", "-", "--xmin", 2, "--xmax", 5, *QUICK, stdin=text(A))[1]
    assert points(figures["ccdf"], "Classic power law")[2] == approx(0.2)
    assert points(figures["ccdf"], "Classic power law")[4] > 0.02


@pytest.mark.parametrize(
    ("command", "stdin"),
    [
        (("degrees", "-"), text(A)),
        (("degrees", "-", "--log-bins", 7), text(pareto(500))),
        (("fit", "-", *QUICK), text(pareto(500, whole=True))),
        (("fit", "-", "--as", "bins", *QUICK), BINS),
        ((*GROWN, "--degrees"), ""),
    ],
    ids=["counts", "reals", "fit", "bins", "grown"],
)
def test_densities_integrate_to_one(hubtail, command, stdin):
    bins = series(plotted(hubtail, *command, stdin=stdin)[1]["density"], "Data")
    rows = zip(bins["low"], bins["high"], bins["y"], strict=True)
    assert sum((high - low) * y for low, high, y in rows) == approx(1)


def test_the_band_is_of_the_intervals_resamples_and_holds_the_fit(hubtail):
    values = pareto(2000)
    result, figures = plotted(hubtail, "fit", "-", "--xmin", 1, *QUICK, stdin=text(values))
    law = result["power_law"]
    band = series(figures["ccdf"], "Classic 95% band")
    for x, low, high in list(zip(band["x"], band["low"], band["high"], strict=True))[1:]:
        assert low < x ** (1 - law["exponent"]) < high
        exponents = [1 - math.log(y) / math.log(x) for y in (high, low)]
        assert exponents == approx(result["intervals"]["exponent"])


@pytest.mark.parametrize(
    ("options", "stdin"),
    [((), text(pareto(5000))), ((), text(pareto(5000, whole=True))), (("--as", "bins"), BINS)],
    ids=["reals", "counts", "bins"],
)
def test_the_scan_is_exact_and_least_at_xmin(hubtail, options, stdin):
    result, figures = plotted(hubtail, "fit", "-", *options, *QUICK, stdin=stdin)
    law = result["power_law"]
    ks, exponent = (points(figures[name], "Fit") for name in ("scan-ks", "scan-exponent"))
    assert min(ks, key=ks.get) == law["xmin"]
    assert points(figures["scan-ks"], "Chosen") == {law["xmin"]: law["ks"]}
    for name in "ccdf", "density":
        band = series(figures[name], "Classic 95% band")
        assert (
            band["low"][0] <= series(figures[name], "Classic power law")["y"][0] <= band["high"][0]
        )
    for xmin in list(ks)[:: 1 + len(ks) // 4]:
        fixed = hubtail.json("fit", "-", *options, *QUICK, "--xmin", xmin, stdin=stdin)["power_law"]
        assert (ks[xmin], exponent[xmin]) == approx((fixed["ks"], fixed["exponent"]))


def test_the_hill_plot(hubtail):
    values = pareto(2000)
    result, figures = plotted(hubtail, "fit", "-", "--tail-index", *QUICK, stdin=text(values))
    logs = sorted(map(math.log, values), reverse=True)
    for k, xi in points(figures["hill"], "Hill").items():
        assert xi == approx(sum(logs[: int(k)]) / k - logs[int(k)])
    estimates = [result["tail_index"][name] for name in ("hill", "moments", "kernel")]
    assert points(figures["hill"], "Double") == {each["k"]: each["xi"] for each in estimates}
    assert labels(figures["hill"])[:3] == ["Hill", "Moments", "Kernel"]


def test_a_family_at_its_limit_is_not_drawn(hubtail):
    figures = plotted(hubtail, "fit", "-", "--xmin", 1, stdin=text([1, 1, 1, 1.5, 2, 40]))[1]
    assert not {"Lognormal", "Weibull"} & set(labels(figures["ccdf"]))
    assert "Exponential" in labels(figures["ccdf"])


def test_the_poisson_law_has_the_same_mean(hubtail):
    result, figures = plotted(hubtail, "degrees", "-", stdin=text([0] * 20 + A))
    mass = [math.exp(-result["mean"]) * result["mean"] ** k / math.factorial(k) for k in range(60)]
    assert points(figures["density"], "Poisson") == approx({k: mass[k] for k in range(1, 12)})
    assert points(figures["ccdf"], "Poisson") == approx({k: sum(mass[k:]) for k in range(1, 12)})


def test_thinning_keeps_the_ends(hubtail):
    values = pareto(50000)
    kept = points(plotted(hubtail, "degrees", "-", stdin=text(values))[1]["ccdf"], "Data")
    assert len(kept) < 1000
    assert (kept[min(values)], kept[max(values)]) == (1, 1 / 50000)
    ranks = {value: rank for rank, value in enumerate(sorted(values, reverse=True), 1)}
    assert kept == {x: ranks[x] / 50000 for x in kept}


def test_grown_degrees_lie_on_the_exact_law(hubtail):
    figures = plotted(hubtail, *GROWN, "--degrees")[1]
    edges = hubtail.run(*GROWN, "-q", "--plot", "plot.json")
    assert (saved(hubtail), edges.stderr) == (figures, "")
    theory = plotted(hubtail, *GROWN, "--theory")[1]
    fit = plotted(hubtail, "fit", "-", "--growth-model", *QUICK, stdin=edges.stdout)[1]
    assert series(fit["ccdf"], "Data") == series(figures["ccdf"], "Data")
    for k in range(2, 10):
        exact = 6 / (k * (k + 1))
        for each in figures, theory:
            assert points(each["ccdf"], "Exact law")[k] == approx(exact)
        for label in "Data", "Growth model":
            assert points(fit["ccdf"], label)[k] == approx(exact, rel=0.08)


def test_a_model_without_a_law_has_its_degrees_drawn(hubtail):
    figures = plotted(hubtail, *GROWN, "--degrees", "--aging", 0.5)[1]
    assert labels(figures["ccdf"]) == ["Data", "Poisson, same mean"]


def test_a_shard_is_refused(hubtail):
    assert "--shard" in hubtail.error(*GROWN, "--shard", "0/2", "--plot", "a.svg", status=2)
    assert not list(hubtail.folder.iterdir())


@pytest.mark.parametrize(
    ("command", "values"),
    [
        ("fit", [1, 2, 3]),
        ("fit", [1.5, 2.5]),
        ("fit", [1.1 * 10**power for power in range(-150, 150, 7)]),
        ("fit", [-2, 0, 1, 5, 10**15]),
        ("degrees", [0, 0]),
        ("degrees", [-1.5]),
        ("degrees", [10**15, 10**15 + 1]),
    ],
)
def test_awkward_samples_are_drawn(hubtail, command, values):
    hubtail.run(command, "-", "--plot", "a.svg", stdin=text(values))
    assert ElementTree.parse(hubtail.folder / "a.svg").getroot().tag.endswith("svg")


def test_the_image_formats(hubtail):
    images = {}
    for name in "a.svg", "a.pdf", "a.png":
        hubtail.run("fit", "-", *QUICK, "--tail-index", "--plot", name, stdin=text(pareto(20000)))
        images[name] = (hubtail.folder / name).read_bytes()
    assert ElementTree.fromstring(images["a.svg"]).tag.endswith("svg")
    assert len(images["a.svg"]) < 300_000
    assert images["a.pdf"].startswith(b"%PDF-") and images["a.pdf"].endswith(b"%%EOF\n")
    assert images["a.png"].startswith(b"\x89PNG") and images["a.png"][-8:-4] == b"IEND"


def test_threads_change_no_byte(hubtail):
    command = ("fit", hubtail.write("x.txt", text(pareto(3000, whole=True))), "--tail-index")
    for threads in 1, 2:
        hubtail.run(*command, "--replicates", 0, "--threads", threads, "--plot", f"{threads}.json")
    assert (hubtail.folder / "1.json").read_bytes() == (hubtail.folder / "2.json").read_bytes()


def test_the_fullest_image_stays_small(hubtail):
    grown = ("grow", "--nodes", 300000, "--edges-per-node", 3, "--offset", 1, "--seed", 1)
    options = ("--tail-index", "--growth-model", "--plot", "a.svg")
    hubtail.run("fit", "-", *QUICK, *options, stdin=hubtail.run(*grown, "--degrees").stdout)
    assert (hubtail.folder / "a.svg").stat().st_size < 300_000
