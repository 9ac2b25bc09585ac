"""hubtail fit --as bins: the likelihood, the search and the alternatives against scipy."""

import numpy as np
import pytest
from scipy import optimize, special, stats

BINS = ("fit", "-", "--as", "bins")
QUICK = ("--replicates", 0, "--resamples", 0)
BARE = (*QUICK, "--compare", "none")
DOUBLING = np.append(2.0 ** np.arange(12), np.inf)
LINEAR = np.append(np.arange(10.0, 310, 10), np.inf)


def table(edges, counts, discrete=False):
    rows = zip(edges[:-1], edges[1:] - discrete, counts, strict=True)
    return "low,high,count\n" + "".join(f"{a:.17g},{b:.17g},{n}\n" for a, b, n in rows)


def masses(edges, exponent, discrete=False):
    tail = edges ** (1 - exponent)
    if discrete:
        tail = np.where(np.isinf(edges), 0, special.zeta(exponent, np.minimum(edges, 1e300)))
    return -np.diff(tail) / (tail[0] - tail[-1])


def planted(seed, edges, exponent, n, discrete=False):
    return np.random.default_rng(seed).multinomial(n, masses(edges, exponent, discrete))


def loglik(counts, probabilities):
    with np.errstate(all="ignore"):
        total = special.xlogy(counts, probabilities / probabilities.sum()).sum()
    return total if np.isfinite(total) else -1e300


def slow_fit(edges, counts, discrete):
    """(KS distance, xmin, exponent, log-likelihood) of the best tail, trying each in full."""
    fits = []
    for i in np.flatnonzero(counts)[:-2]:
        e, c = edges[i:], counts[i:]
        if fits and c[c > 0][-1] > c.sum() / 2:
            continue
        best = optimize.minimize_scalar(
            lambda a, e=e, c=c: -loglik(c, masses(e, a, discrete)),
            bounds=(1.001, 40),
            options={"xatol": 1e-10},
        )
        gap = np.cumsum(masses(e, best.x, discrete) - c / c.sum())
        fits.append((np.abs(gap).max(), e[0], best.x, -best.fun))
    return min(fits)


@pytest.mark.parametrize("discrete", [False, True])
@pytest.mark.parametrize("edges", [DOUBLING, LINEAR], ids=["log", "linear"])
def test_intervals_cover_a_planted_exponent(hubtail, edges, discrete):
    covered, estimates = 0, []
    for seed in range(20):
        text = table(edges, planted(seed, edges, 2.3, 20000, discrete), discrete)
        fit = hubtail.json(*BINS, *BARE[4:], "--replicates", 0, "--resamples", 200, stdin=text)
        assert fit["power_law"]["discrete"] == discrete
        low, high = fit["intervals"]["exponent"]
        covered += low <= 2.3 <= high
        estimates.append(fit["power_law"]["exponent"])
    assert covered >= 17
    assert np.median(estimates) == pytest.approx(2.3, abs=0.01)


def test_a_heavy_tail_may_lie_mostly_in_the_open_bin(hubtail):
    edges = np.array([1, 2, 4, 8, 16, 32, 64, 128, np.inf])
    counts = np.append([3000, 9000], np.round(-1e5 * np.diff(edges[2:] ** -0.1))).astype(int)
    fit = hubtail.json(*BINS, stdin=table(edges, counts))
    assert fit["power_law"]["exponent"] == pytest.approx(1.1, abs=1e-3)
    assert fit["power_law"]["xmin"] >= 4 and fit["goodness_of_fit"]["p"] > 0.9


def test_the_search_does_not_hide_in_an_open_bin(hubtail):
    for seed in range(20):
        text = table(LINEAR, planted(seed, LINEAR, 2.3, 20000))
        assert hubtail.json(*BINS, *BARE, stdin=text)["power_law"]["span"] >= 5


def test_logarithmic_bins_have_a_closed_form(hubtail):
    """The number of a value's bin is geometric."""
    counts = np.array([900, 310, 95, 40, 0, 4, 1])
    text = table(5 * 3.0 ** np.arange(8), counts)
    law = hubtail.json(*BINS, *BARE, "--xmin", 5, stdin=text)["power_law"]
    mean = np.average(np.arange(7), weights=counts)
    assert law["exponent"] == pytest.approx(1 + np.log1p(1 / mean) / np.log(3), rel=1e-11)
    assert law["se"] == pytest.approx((counts.sum() * mean * (1 + mean)) ** -0.5 / np.log(3))
    assert (law["largest"], law["span"], law["bins"]) == (5 * 3**6, 3**6, 6)


@pytest.mark.parametrize("options", [(), ("--xmin", 3), ("--xmin", "2:6", "--xmax", 40)])
def test_bins_of_single_integers_agree_with_the_ordinary_fit(hubtail, options):
    rng = np.random.default_rng(3)
    counts = np.bincount(np.append(rng.zipf(2.6, 4000), 1 + rng.poisson(1, 500)))[1:]
    text = table(np.arange(1.0, len(counts) + 2), counts, True)
    binned = hubtail.json(*BINS, *QUICK, *options, stdin=text)
    text = "value,count\n" + "".join(f"{k + 1},{n}\n" for k, n in enumerate(counts))
    plain = hubtail.json("fit", "-", *QUICK, *options, stdin=text)
    for name, value in plain["power_law"].items():
        expected = pytest.approx(value, rel=1e-7) if isinstance(value, float) else value
        assert binned["power_law"][name] == expected, name
    for name, fit in plain["alternatives"].items():
        assert binned["alternatives"][name]["ratio"] == pytest.approx(fit["ratio"], abs=1e-4), name
        assert binned["alternatives"][name]["standing"] == fit["standing"]
    assert binned["verdict"]["code"] == plain["verdict"]["code"]
    # A cell's edge lies midway across a gap between values, and on the nearest edge of a bin.
    assert binned["tail"]["interval"] == pytest.approx(plain["tail"]["interval"], rel=0.01)
    assert binned["tail"]["n_tail"] == plain["tail"]["n_tail"]


@pytest.mark.parametrize("seed", range(8))
def test_the_search_agrees_with_a_slow_one(hubtail, seed):
    edges, discrete = (DOUBLING, LINEAR)[seed % 2], seed % 4 > 1
    counts = planted(seed, edges, 1.9, 3000, discrete)
    counts[:3] //= [5, 3, 2]
    xmax = ()
    if seed > 3:
        xmax = ("--xmax", edges[-3] - discrete)
    fit = hubtail.json(*BINS, *BARE, *xmax, stdin=table(edges, counts, discrete))
    kept = slice(-2 if xmax else None)
    found = [fit["power_law"][name] for name in ("ks", "xmin", "exponent", "loglik")]
    assert found == pytest.approx(slow_fit(edges[kept], counts[kept], discrete), abs=1e-6)
    assert fit["input"]["above_xmax"] == (counts[-2:].sum() if xmax else 0)


@pytest.mark.parametrize(("edges", "options"), [(DOUBLING, ()), (LINEAR, ("--xmin", 10))])
def test_null_p_values_are_about_uniform(hubtail, edges, options):
    p = []
    for seed in range(80):
        text = table(edges, planted(seed, edges, 2.1, 5000))
        arguments = (*BARE[2:], *options, "--replicates", 200, "--seed", seed)
        p.append(hubtail.json(*BINS, *arguments, stdin=text)["goodness_of_fit"]["p"])
    assert stats.kstest(p, "uniform").pvalue > 0.001
    assert 2 <= sum(value < 0.1 for value in p) <= 17


def cutoff_masses(edges, discrete, alpha, lam):
    if discrete:
        k = np.arange(edges[0], min(edges[-1], 1e5))
        return np.add.reduceat(k**-alpha * np.exp(-lam * k), (edges[:-1] - edges[0]).astype(int))
    nodes, weights = np.polynomial.legendre.leggauss(200)
    logs = np.log(np.minimum(edges, 1e6))
    half = np.diff(logs)[:, None] / 2
    y = logs[:-1, None] + half * (1 + nodes)
    return (half * weights * np.exp((1 - alpha) * y - lam * np.exp(y))).sum(axis=1)


def family_masses(name, edges, discrete, values):
    moved, (a, b) = edges - discrete / 2, (*values, 0)[:2]
    if name == "cutoff":
        return cutoff_masses(edges, discrete, a, b)
    finite = np.minimum(edges, 1e100)
    tail = {
        "exponential": lambda: np.exp(-a * (edges - edges[0])),
        "lognormal": lambda: stats.norm.sf(np.log(moved), a, b),
        "weibull": lambda: np.exp(-np.exp(a * (np.log(moved) - b))),
        "poisson": lambda: stats.poisson.sf(finite - 1, a),
        "yule": lambda: special.beta(finite, a - 1),
    }[name]()
    return np.where(np.isinf(edges), 0, tail)[:-1] - np.where(np.isinf(edges), 0, tail)[1:]


@pytest.mark.parametrize("discrete", [False, True])
@pytest.mark.parametrize("top", [np.inf, 150])
def test_alternatives_are_at_their_maximum(hubtail, discrete, top):
    edges = np.array([8.0, 10, 14, 20, 28, 40, 60, 90, top])
    counts = np.array([700, 930, 810, 520, 390, 230, 95, 60])
    options = ("--xmin", 8, *(("--xmax", top - discrete) if top < np.inf else ()))
    fit = hubtail.json(*BINS, *QUICK, *options, stdin=table(edges, counts, discrete))
    null = np.log(masses(edges, fit["power_law"]["exponent"], discrete))
    assert len(fit["alternatives"]) == 4 + 2 * discrete
    for name, found in fit["alternatives"].items():
        values = list(found["parameters"].values())

        def cost(values, name=name):
            with np.errstate(all="ignore"):
                return -loglik(counts, family_masses(name, edges, discrete, values))

        best = optimize.minimize(
            cost, np.multiply(values, 1.2), method="Nelder-Mead", options={"xatol": 1e-7}
        )
        assert found["loglik"] == pytest.approx(-best.fun, abs=1e-4), name
        assert values == pytest.approx(best.x, rel=1e-3), name
        rival = family_masses(name, edges, discrete, values)
        gains = np.repeat(null - np.log(rival / rival.sum()), counts)
        assert found["z"] == pytest.approx(gains.sum() / gains.std() / len(gains) ** 0.5, rel=1e-5)


@pytest.mark.parametrize("exponent", [1.5, 2.5])
def test_a_tail_that_bends_up_leaves_rivals_at_the_limit(hubtail, exponent):
    counts = 1e5 * (masses(DOUBLING, exponent) + masses(DOUBLING, exponent + 1))
    fit = hubtail.json(*BINS, *QUICK, "--xmin", 1, stdin=table(DOUBLING, counts.astype(int)))
    for name in ("lognormal", "weibull", "cutoff"):
        found = fit["alternatives"][name]
        assert (found["standing"], found["ratio"], found["p"]) == ("no_rival", 0, 1)
        assert found["limit_exponent"] == fit["power_law"]["exponent"]


@pytest.mark.parametrize("seed", range(6))
def test_lognormal_data_are_not_supported(hubtail, seed):
    edges = np.append(0, DOUBLING if seed % 2 else LINEAR)
    counts = np.histogram(np.random.default_rng(seed).lognormal(2, 1.3, 50000), edges)[0]
    fit = hubtail.json(*BINS, "--replicates", 300, stdin=table(edges, counts))
    assert fit["power_law"]["verdict"] != "supported"
    assert fit["input"]["nonpositive"] == counts[0]


def test_three_bins_do_not_test_two_parameters(hubtail):
    fit = hubtail.json(*BINS, stdin="1-10,9000\n10-100,900\n100+,100\n")
    assert list(fit["alternatives"]) == ["exponential"]
    assert (fit["verdict"]["code"], fit["power_law"]["verdict"]) == ("too_little_data", "plausible")
    assert any("too few bins for the classic" in warning for warning in fit["warnings"])


def test_threads_change_nothing_and_huge_counts_are_fitted(hubtail):
    text = table(DOUBLING, planted(1, DOUBLING, 2.5, 10**15))
    one, two = (hubtail.json(*BINS, "--threads", n, "--seed", 4, stdin=text) for n in (1, 2))
    assert one["power_law"]["exponent"] == pytest.approx(2.5, abs=1e-6)
    for name in ("goodness_of_fit", "intervals", "alternatives"):
        assert one[name] == two[name]


@pytest.mark.parametrize(
    ("text", "options", "discrete"),
    [
        ("1,4,900\n5,9,120\n10,49,70\n50,,9\n", (), True),
        ("count;upper;lower\n9;Inf;50\n900;4;1\n70;49;10\n120;9;5\n", (), True),
        ("from,to,firms\n1,4,900\n5,9,120\n10,49,70\n50,NA,9\n", (), True),
        ("Employees,Firms\n1-4,900\n5 to 9,120\n10\u201349,70\n50 or more,9\n", (), True),
        ("size,count,share\n1-4,900,.8\n5-9,120,.1\n10-49,70,.1\n>49,9,0\n", ("--column", 1), True),
        ('bin,n\n"(0,4]",900\n"(4,9]",120\n"(9,49]",70\n"(49,Inf]",9\n', ("--discrete",), True),
        ("1,900\n5,120\n10,70\n50,9\n", ("--discrete",), True),
        ("1-4,900\n5-9,120\n10-49,70\n50+,9\n", ("--continuous",), False),
        ("low,count\n1,900\n5,120\n10,70\n50,9\n", (), False),
        ("bin\tcount\n[1,5)\t900\n[5, 10)\t120\n[10,50)\t70\n>= 50\t9\n", (), False),
        ("bin,count\n<1,77\n1-<5,900\n5 to under 10,120\n10-50,70\n50+,9\n", (), False),
    ],
)
def test_ways_to_write_the_same_bins(hubtail, text, options, discrete):
    clean = table(np.array([1, 5, 10, 50, np.inf]), [900, 120, 70, 9], discrete)
    law = hubtail.json(*BINS, *BARE, *options, stdin=text)["power_law"]
    assert law == hubtail.json(*BINS, *BARE, stdin=clean)["power_law"]
    assert law["discrete"] == discrete


def test_the_bins_of_degrees_feed_it(hubtail):
    values = "\n".join(map(str, np.random.default_rng(2).zipf(2.4, 30000)))
    text = hubtail.run("degrees", "-", "--log-bins", 15, stdin=values).stdout
    law = hubtail.json(*BINS, *BARE, stdin=text)["power_law"]
    assert law["discrete"]
    assert law["exponent"] == pytest.approx(2.4, abs=3 * law["se"])
    assert "30,000 values in" in hubtail.run(*BINS, stdin=text).stdout
    for command in ("fit", "degrees"):
        assert "fit --as bins" in hubtail.error(command, "-", stdin=text)


def test_doubts_about_a_table_are_warnings(hubtail):
    text = "1,2,5000\n2,4,2500\n4,8,1250\n8,16,625\n"
    warnings = " ".join(hubtail.json(*BINS, stdin=text)["warnings"])
    assert "add --discrete" in warnings
    assert "add --xmax 16" in warnings
    fit = hubtail.json(*BINS, "--xmax", 16, "--continuous", stdin=text)
    assert fit["power_law"]["exponent"] == pytest.approx(2)
    assert "add --" not in " ".join(fit["warnings"])


GOOD = "1-4,90\n5-9,12\n10-49,7\n50+,2\n"


@pytest.mark.parametrize(
    ("text", "options", "status", "words"),
    [
        (GOOD + "8-9,1\n", (), 1, "line 5: the bin from 8 overlaps that of line 2"),
        (GOOD + "100+,1\n", (), 1, "line 5: the bin from 100 overlaps that of line 4"),
        (GOOD.replace("50+", "60+"), (), 1, "line 4: the bin from 60 leaves a gap"),
        (GOOD.replace("5-9", "9-5"), (), 1, "line 2: a bin from 9 to 5 can hold nothing"),
        (GOOD.replace("5-9", "some"), (), 1, 'line 2: "some" is not a bin'),
        (GOOD.replace("12", "NA"), (), 1, "line 2: the bin has no count"),
        (GOOD.replace("12", "1.5"), (), 1, "is not a count"),
        ("low,high,count\n1,2,5\n,4,3\n", (), 1, "line 3: the bin has no lower edge"),
        ("1-4,90\n5+,12\n", (), 1, "line 2: too few bins"),
        ("0-4,90\n5-9,12\n10-19,0\n20+,1\n", (), 1, "too few bins: a tail needs 3"),
        ("1-4,0\n5-9,0\n10+,0\n", (), 1, "too few bins: a tail needs 3"),
        ("graph [\n node [ id 1 ]\n]\n", (), 1, "this is a network"),
        ("1\n2\n3\n", (), 1, "low, high and count"),
        ("1.5,9\n2,4\n3,1\n", ("--discrete",), 1, "line 1: bins of integers need whole edges"),
        ("1,9\n2,4\n1e17,1\n", ("--discrete",), 1, "integers below 2^53"),
        (GOOD, ("--xmin", 7), 1, "xmin must start a bin"),
        (GOOD, ("--xmin", 0.5), 1, "the first starts at 1"),
        (GOOD, ("--xmin", "2:4"), 1, "no bin starts in the range"),
        (GOOD, ("--xmin", 10), 1, "too few bins"),
        (GOOD, ("--xmax", 50), 1, "xmax must end a bin"),
        (GOOD, ("--growth-model",), 2, "--growth-model needs single values"),
        (GOOD, ("--tail-index",), 2, "--tail-index needs single values"),
        (GOOD, ("--ks", "rank"), 2, "needs single values"),
        (GOOD, ("--directed",), 2, "do not go with --as bins"),
    ],
)
def test_errors(hubtail, text, options, status, words):
    assert words in hubtail.error(*BINS, *options, stdin=text, status=status)


@pytest.mark.parametrize(
    ("low", "high", "exponent"),
    [(1e-300, 1e300, 1.001), (1e-300, 1e-298, 2.5), (1e298, 1e300, 2.5), (1, 1.02, 1000)],
)
def test_extreme_edges_and_exponents(hubtail, low, high, exponent):
    logs = np.linspace(np.log(low), np.log(high), 9)
    counts = np.round(-1e15 * np.diff(np.exp((1 - exponent) * (logs - logs[0])), append=0))
    text = table(np.append(np.exp(logs), np.inf), counts.astype(int))
    fit = hubtail.json(*BINS, "--replicates", 20, "--resamples", 20, stdin=text)
    assert fit["power_law"]["exponent"] - 1 == pytest.approx(exponent - 1, rel=1e-6)
    low, high = fit["intervals"]["exponent"]
    assert 1 < low < high and fit["goodness_of_fit"]["p"] > 0.9


def test_limits(hubtail):
    assert "over 10000 bins" in hubtail.error(*BINS, stdin="1,2\n" * 10001)
    assert "is for hubtail fit" in hubtail.error("degrees", *BINS[1:], stdin=GOOD, status=2)


@pytest.mark.parametrize("kind", ["--discrete", "--continuous"])
def test_only_the_seed_changes_the_bootstraps_of_many_bins(hubtail, kind):
    rows = "".join(f"{3 * i},{10**7 // (i + 1) ** 2 + i * i % 37}\n" for i in range(1, 300))
    arguments = "fit", "-", "--as", "bins", kind, "--json", "--replicates", 99, "--resamples", 99

    def output(*options, **keywords):
        return hubtail.run(*arguments, *options, stdin="low,count\n" + rows, **keywords).stdout

    expected = output("--threads", 1)
    for name in "portable", "avx2", "avx512":
        assert output("--threads", 3, env={"HUBTAIL_SIMD": name}) == expected
    assert output("--seed", 1).split('"intervals"')[1] != expected.split('"intervals"')[1]
