"""`fit --family`, against the reference fits and a slow scan."""

import math
from bisect import bisect_left, bisect_right
from itertools import accumulate

import numpy as np
import pytest
from pytest import approx

FAMILIES = ["cutoff", "lognormal", "weibull", "exponential", "yule"]
ONLY_FIT = ("--replicates", 0, "--resamples", 0, "--compare", "none")


def save(hubtail, values):
    return hubtail.write("values.txt", "".join(f"{x!r}\n" for x in np.asarray(values).tolist()))


def above(name, x, fitted):
    """The integral of a family's form from x up."""
    if name == "exponential":
        return math.exp(-fitted["lam"] * x) / fitted["lam"]
    if name == "weibull":
        beta, scale = fitted["beta"], math.exp(fitted["ln_scale"])
        return scale**beta / beta * math.exp(-((x / scale) ** beta))
    z = (math.log(x) - fitted["mu"]) / fitted["sigma"]
    return fitted["sigma"] * math.sqrt(math.pi / 2) * math.erfc(z / math.sqrt(2))


def mass(family, k):
    name, fitted = family["name"], family["parameters"]
    if family["at_power_law_limit"] and name != "cutoff":
        rate = family["limit_exponent"] - 1
        form = ((k - 0.5) ** -rate - (k + 0.5) ** -rate) / rate
    elif name == "yule":
        form = math.exp(math.lgamma(k) - math.lgamma(k + fitted["alpha"]))
    elif name in ("cutoff", "exponential"):
        form = k ** -fitted.get("alpha", 0) * math.exp(-fitted["lam"] * k)
    else:
        form = above(name, k - 0.5, fitted) - above(name, k + 0.5, fitted)
    return family["normaliser"] * form


def discrete_distance(family, values, xmax):
    tail = [x for x in values if family["xmin"] <= x <= xmax]
    support = range(int(family["xmin"]), xmax + 1)
    cdf = list(accumulate(mass(family, k) for k in support))
    assert cdf[-1] == approx(1, rel=1e-7)
    return max(
        abs(bisect_right(tail, k) / len(tail) - f) for k, f in zip(support, cdf, strict=True)
    )


def continuous_distance(family, values):
    tail = values[bisect_left(values, family["xmin"]) :]
    cdf = [1 - family["normaliser"] * above(family["name"], x, family["parameters"]) for x in tail]
    return max(max(f - i / len(tail), (i + 1) / len(tail) - f) for i, f in enumerate(cdf))


@pytest.mark.reference("alternatives.tsv")
def test_a_fixed_xmin_gives_the_reference_fit(hubtail, data, row):
    name, _, binning = row["model"].partition("_")
    arguments = ("fit", data / row["file"], *row["options"].split(), *ONLY_FIT)
    if name == "poisson":
        assert "cutoff|lognormal" in hubtail.error(*arguments, "--family", name, status=2)
        return
    xmin = hubtail.json(*arguments)["power_law"]["xmin"]
    options = ("--xmin", xmin, "--family", name, "--binning", binning or "round")
    family = hubtail.json(*arguments, *options)["family"]

    assert family["loglik"] == approx(float(row["loglik"]), rel=1e-8)
    power_law = family["rivals"]["power_law"]
    assert -power_law["ratio"] == approx(float(row["ratio"]), rel=1e-6, abs=1e-9)
    assert power_law["p"] == approx(float(row["p"]), rel=1e-3, abs=0)
    assert family["at_power_law_limit"] == (row["at_power_law_limit"] == "1")
    for parameter, value in (pair.split("=") for pair in row["parameters"].split()):
        found = family["parameters"].get(parameter, family["limit_exponent"])
        assert found == approx(float(value), rel=2e-5, abs=1e-5 if parameter == "mu" else 0)


@pytest.mark.parametrize("name", FAMILIES)
def test_a_search_of_few_integers_tries_them_all(hubtail, name):
    rng = np.random.default_rng(1)
    values = sorted([*rng.integers(1, 7, 900).tolist(), *(3 + rng.geometric(0.06, 1500)).tolist()])
    arguments = ("fit", save(hubtail, values), "--family", name, "--xmax", 90, *ONLY_FIT)
    fits = [hubtail.json(*arguments, "--xmin", xmin)["family"] for xmin in range(2, 16)]
    distances = [discrete_distance(fit, values, 90) for fit in fits]
    assert [fit["ks"] for fit in fits] == approx(distances, rel=1e-6)
    assert hubtail.json(*arguments, "--xmin", "2:15")["family"] == fits[np.argmin(distances)]


@pytest.mark.parametrize("name", ["lognormal", "weibull", "exponential"])
def test_a_search_of_many_values_tries_tails_in_equal_ratios(hubtail, name):
    rng = np.random.default_rng(2)
    values = sorted([*rng.uniform(1, 5, 3000).tolist(), *(5 + rng.exponential(9, 2000)).tolist()])
    arguments = ("fit", save(hubtail, values), "--family", name, *ONLY_FIT)
    sizes = [5000]
    for left in range(23, 0, -1):
        sizes.append(math.ceil(sizes[-1] * (71 / sizes[-1]) ** (1 / left)))
    fits = [hubtail.json(*arguments, "--xmin", repr(values[-n]))["family"] for n in sizes]
    best = min(fits, key=lambda fit: fit["ks"])
    assert best["ks"] == approx(continuous_distance(best, values), rel=1e-6)
    assert hubtail.json(*arguments)["family"] == best


def test_a_continuous_cutoff_has_the_distance_and_constant_of_a_quadrature(hubtail):
    values = np.sort(np.random.default_rng(10).gamma(0.4, 50, 3000))
    options = ("--family", "cutoff", "--xmin", "0.5:5", "--xmax", 150, *ONLY_FIT)
    family = hubtail.json("fit", save(hubtail, values), *options)["family"]
    alpha, lam = family["parameters"].values()
    x = np.geomspace(family["xmin"], 150, 100_000)
    density = family["normaliser"] * x**-alpha * np.exp(-lam * x)
    cdf = np.append(0, np.cumsum(np.diff(x) * (density[1:] + density[:-1]) / 2))
    tail = values[(values >= family["xmin"]) & (values <= 150)]
    gaps = np.interp(tail, x, cdf) - (np.arange(len(tail)) + 0.5) / len(tail)
    assert 0.5 <= family["xmin"] <= 5 and cdf[-1] == approx(1, rel=1e-8)
    assert family["ks"] == approx(abs(gaps).max() + 0.5 / len(tail), rel=1e-6)


def test_the_p_value_is_that_of_lilliefors_test(hubtail):
    """An exponential's distance has one law whatever its rate, so NumPy can draw that."""
    rng = np.random.default_rng(3)
    n = 400
    path = save(hubtail, 1 + rng.gamma(1.05, size=n))
    draws = np.sort(rng.exponential(size=(8000, n)))
    gaps = -np.expm1(-draws / draws.mean(axis=1, keepdims=True)) - (np.arange(n) + 0.5) / n
    distances = abs(gaps).max(axis=1) + 0.5 / n
    options = ("--family", "exponential", "--xmin", 1, "--replicates", 4000, "--resamples", 0)
    family = hubtail.json("fit", path, *options)["family"]
    test, p = family["goodness_of_fit"], np.mean(distances >= family["ks"])
    assert 0.02 < p < 0.98
    assert test["replicates"] == 4000
    assert test["se"] == approx(math.sqrt(test["p"] * (1 - test["p"]) / 4000))
    assert test["p"] == approx(p, abs=0.05)


def test_a_borderline_p_value_draws_a_warning(hubtail):
    path = save(hubtail, np.random.default_rng(11).lognormal(0, 1, 500))
    for replicates, warned in [(20, True), (400, False)]:
        options = ("--family", "exponential", "--xmin", 0.1, "--replicates", replicates)
        result = hubtail.json("fit", path, *options, "--resamples", 0)
        assert result["family"]["goodness_of_fit"]["p"] == 0
        assert any("family's p is within" in warning for warning in result["warnings"]) == warned


def test_intervals_hold_the_profile_intervals(hubtail):
    """So far above xmin the law is a whole lognormal, whose profile for mu has a closed form."""
    logs = np.random.default_rng(4).normal(8, 0.5, 300)
    options = ("--family", "lognormal", "--xmin", 1, "--replicates", 0, "--resamples", 1)
    intervals = hubtail.json("fit", save(hubtail, np.exp(logs)), *options)["family"]["intervals"]
    reach = logs.std() * math.sqrt(math.expm1(3.841459 / 300))
    assert intervals["mu"] == approx([logs.mean() - reach, logs.mean() + reach], abs=reach / 100)
    for sigma in intervals["sigma"]:
        ratio = logs.var() / sigma**2
        assert 300 * (ratio - 1 - math.log(ratio)) == approx(3.841459, rel=0.02)


@pytest.mark.parametrize("name", ["lognormal", "weibull", "cutoff"])
def test_a_fit_at_the_power_law_limit(hubtail, name):
    rng = np.random.default_rng(5)
    path = save(hubtail, [*rng.zipf(3, 900), *rng.zipf(1.6, 100)])
    options = ("--family", name, "--xmin", 1, "--replicates", 20, "--resamples", 20)
    result = hubtail.json("fit", path, *options)
    family = result["family"]
    assert family["at_power_law_limit"] and family["goodness_of_fit"]["failed"] == 0
    assert sum(mass(family, k) for k in range(1, 20_000)) == approx(1, abs=1e-3)
    parameter, side, end = {
        "lognormal": ("sigma", 1, None),
        "weibull": ("beta", 0, 0),
        "cutoff": ("lam", 0, 0),
    }[name]
    assert family["intervals"][parameter][side] == end
    assert "limit where it becomes a power law" in family["verdict"]["text"]
    assert family["verdict"]["code"] in ("alternative", "rejected")


def test_a_search_does_not_retreat_to_the_last_few_values(hubtail):
    path = save(hubtail, np.random.default_rng(6).normal(100, 10, 10_000))
    options = ("--family", "exponential", "--xmax", 120, *ONLY_FIT)
    result = hubtail.json("fit", path, *options)
    assert result["family"]["n_tail"] >= 100
    assert result["family"]["verdict"]["code"] == "short_tail"
    assert "kept under a tenth" in result["family"]["verdict"]["text"]


def test_rounded_values_get_advice_that_works(hubtail):
    tenths = np.round(np.random.default_rng(9).lognormal(3, 1, 5000))
    options = ("--family", "lognormal", "--replicates", 40, "--resamples", 0)
    verdict = hubtail.json("fit", save(hubtail, tenths / 10), *options)["family"]["verdict"]
    assert verdict["code"] == "rejected" and "scale them to whole numbers" in verdict["text"]
    family = hubtail.json("fit", save(hubtail, tenths), *options)["family"]
    assert family["verdict"]["code"] == "supported"


def test_rivals_are_their_own_fits_to_the_same_tail(hubtail):
    path = save(hubtail, np.round(np.random.default_rng(8).lognormal(2, 1, 3000)))
    options = ("fit", path, "--xmin", 3, "--xmax", 200, "--replicates", 0, "--resamples", 0)
    fits = {name: hubtail.json(*options, "--family", name)["family"] for name in FAMILIES}
    for name, fit in fits.items():
        assert set(fit["rivals"]) == {*FAMILIES, "power_law", "poisson"} - {name}
        for other in set(FAMILIES) - {name}:
            ratio, rival = fit["loglik"] - fits[other]["loglik"], fit["rivals"][other]
            assert rival["ratio"] == approx(ratio, abs=1e-6)
            lead = "better" if ratio < -3 else "worse" if ratio > 3 else "undecided"
            assert rival["standing"] == lead


@pytest.mark.parametrize(
    ("name", "n", "options", "code", "phrase"),
    [
        ("exponential", 3000, "", "supported", "cannot tell it from the Weibull and the power law"),
        (
            "exponential",
            3000,
            "--compare lognormal",
            "plausible",
            "pure power law and the lognormal",
        ),
        ("exponential", 3000, "--replicates 0", "plausible", "was not tested"),
        ("weibull", 3000, "", "plausible", "cannot tell it from the exponential"),
        ("lognormal", 3000, "", "rejected", "worse than the exponential"),
        ("lognormal", 3000, "--replicates 0", "alternative", "worse than the exponential"),
        ("exponential", 49, "", "too_little_data", "49 values"),
    ],
)
def test_verdicts_on_an_exponential_laws_quantiles(hubtail, name, n, options, code, phrase):
    path = save(hubtail, 1 - 10 * np.log((np.arange(n) + 0.5) / n))
    arguments = ("--family", name, "--xmin", 1, "--replicates", 40, "--resamples", 0)
    verdict = hubtail.json("fit", path, *arguments, *options.split())["family"]["verdict"]
    assert verdict["code"] == code and phrase in verdict["text"]


def test_the_family_leads_and_changes_nothing_else(hubtail):
    path = save(hubtail, np.random.default_rng(7).lognormal(2, 1, 600))
    plain = hubtail.json("fit", path)
    result = hubtail.json("fit", path, "--family", "lognormal", "--threads", 3)
    for member in ("tail", "power_law", "intervals", "goodness_of_fit", "alternatives", "verdict"):
        assert result[member] == plain[member]
    assert "family" not in plain and result["options"]["family"] == "lognormal"
    family = result["family"]
    assert (family["goodness_of_fit"]["replicates"], family["intervals"]["resamples"]) == (400, 200)
    alone = hubtail.json("fit", path, "--family", "lognormal", "--threads", 1)
    assert alone["family"] == family

    outputs = ("--plot", "figures.json", "--report", "fit.html")
    words = hubtail.words("fit", path, "--family", "lognormal", *outputs)
    assert words.startswith(f"Verdict on the lognormal family: {family['verdict']['code']}")
    assert "Lognormal, from " in hubtail.texts()["figures.json"]
    page = hubtail.texts()["fit.html"]
    for phrase in (family["verdict"]["text"], "Verdict on the power law", "Main model: lognormal"):
        assert phrase in words and phrase in page
    assert "As the main model, we fitted the lognormal" in page


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize(
    "values", [[1, 2], [7] * 90 + [8] * 30, [1, 2, 3, 1e15], [10**12 + i for i in range(70)]]
)
def test_extreme_samples_give_no_false_verdict(hubtail, name, values):
    options = ("--family", name, "--replicates", 10, "--resamples", 10)
    family = hubtail.json("fit", save(hubtail, values), *options)["family"]
    assert 0 <= family["ks"] <= 1 and family["n_tail"] >= min(len(values), 50)
    assert (family["verdict"]["code"] == "too_little_data") == (len(set(values)) < 5)


def test_refusals(hubtail):
    reals = save(hubtail, [1.5, 2.5, 4.0])
    assert "for integers only" in hubtail.error("fit", reals, "--family", "yule")
    bins = hubtail.write("bins.csv", "low,count\n1,80\n2,30\n4,11\n8,3\n")
    message = hubtail.error("fit", bins, "--as", "bins", "--family", "weibull", status=2)
    assert "--family needs single values" in message
