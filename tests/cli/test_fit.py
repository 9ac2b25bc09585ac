"""hubtail fit: the classic analysis's known answers, its verdict's words and the warnings."""

import math
import random
import re

import pytest
from pytest import approx

QUICK = ("--replicates", 0, "--resamples", 0, "--compare", "none")
A = "1*80 2*12 3*4 4 4 6 11"


def column(runs):
    """One value a line, from a list in which v*n is n copies of v."""
    pairs = (run.partition("*") for run in runs.split())
    return "".join(f"{value}\n" * int(count or 1) for value, _, count in pairs)


def quantiles(inverse_ccdf, n):
    """A sample that follows a law as closely as n values can."""
    return "".join(f"{inverse_ccdf((i + 0.5) / n)!r}\n" for i in range(n))


def pareto(exponent, n):
    return quantiles(lambda u: u ** (-1 / (exponent - 1)), n)


def fit(hubtail, text, *options):
    return hubtail.json("fit", "-", *options, stdin=text)


def words(hubtail, *arguments, **keywords):
    return hubtail.words("fit", *arguments, **keywords)


def warns(report, text):
    return any(text in warning for warning in report["warnings"])


@pytest.mark.reference("power_law.tsv")
def test_reference(hubtail, data, row):
    report = hubtail.json("fit", data / row["file"], *row["options"].split(), *QUICK)
    law = report["power_law"]
    assert (report["input"]["n"], law["n_tail"]) == (int(row["n"]), int(row["n_tail"]))
    for name in "xmin", "exponent", "ks":
        assert law[name] == approx(float(row[name]), rel=1e-6)
    assert law["loglik"] == approx(float(row["loglik"]), rel=1e-8)


def test_twitch(hubtail, data):
    path = data / "networks/ENGB_edges.csv"
    report = hubtail.json("fit", path)
    read, law, test = report["input"], report["power_law"], report["goodness_of_fit"]
    assert (read["kind"], read["nodes"], read["edges"]) == ("edges", 7126, 35324)
    assert read["directed"] is False
    assert (law["xmin"], law["exponent"]) == (23, approx(2.720679, abs=1e-6))
    assert (test["p"], test["replicates"], test["failed"]) == (approx(0.70, abs=0.04), 2500, 0)
    assert test["se"] == approx(math.sqrt(0.7 * 0.3 / 2500), rel=0.05)
    low, high = report["intervals"]["exponent"]
    assert low < law["exponent"] < high
    assert (report["verdict"]["code"], law["verdict"]) == ("plausible", "plausible")

    text = words(hubtail, path)
    assert text.startswith(f"Verdict: plausible {report['verdict']['text']} Data")
    assert f"Shalizi and Newman): plausible {law['text']} Classic fit" in text
    assert "undirected network of 7,126 nodes and 35,324 edges" in text
    assert f"exponent 2.721 {low:.3f} to {high:.3f}" in text
    assert f"p = {test['p']:.3f} +/- 0.009" in text
    for name, alternative in report["alternatives"].items():
        standing = alternative["standing"].replace("_", " ")
        ratio = re.search(rf" {name} (\S+) \S+ \S+ {standing} ", text)[1]
        assert float(ratio.replace(",", "")) == approx(alternative["ratio"], rel=0.01)
    assert len(report["alternatives"]) == 6


@pytest.mark.parametrize(
    ("runs", "options", "exponent"),
    [
        (A, "--xmin 1", 2.834136),
        ("1*95 2*4 3", "--xmin 1", 4.583203),
        ("5.01 5.02 5.02 5.04 5.07", "--xmin 5.01", 229.6958),
        ("1 2 3 5 7 9", "--continuous --xmin 1 --xmax 10", 0.758635),
    ],
)
def test_exact_exponents(hubtail, runs, options, exponent):
    report = fit(hubtail, column(runs), *options.split())
    assert report["power_law"]["exponent"] == approx(exponent, rel=1e-6)


@pytest.mark.parametrize("scale", [1, 10**12])
def test_counts_are_not_expanded(hubtail, scale):
    counts = {1: 80, 2: 12, 3: 4, 4: 2, 6: 1, 11: 1}
    rows = "".join(f"{value},{count * scale}\n" for value, count in counts.items())
    report = fit(hubtail, "value,count\n" + rows, "--xmin", 1)
    assert (report["input"]["kind"], report["input"]["n"]) == ("counts", 100 * scale)
    assert report["power_law"]["exponent"] == approx(2.834136, rel=1e-6)


def test_the_reading_options_arrive(hubtail):
    report = fit(hubtail, "a,b,c\n3,0,1\n2,0,4\n", "--column", "c", "--count", 1, *QUICK)
    assert (report["input"]["n"], report["power_law"]["largest"]) == (5, 4)
    edges = "a,b\n0,1\n0,2\n0,3\n1,2\n1,2\n1,2\n4,4\n"
    options = "--as", "edges", "--source", "b", "--target", "a", "--directed", "--degree", "in"
    assert fit(hubtail, edges, *options, *QUICK)["power_law"]["largest"] == 3
    text = words(hubtail, "-", *options, *QUICK, stdin=edges)
    assert "in-degrees of a directed network" in text
    assert "Dropped 1 self-loop and 2 repeated edges" in text


def test_the_options_are_recorded(hubtail):
    options = "--xmin :3 --xmax 1e3 --discrete --binning floor --compare weibull,cutoff --seed 7"
    report = fit(hubtail, column(A), *options.split(), "--resamples", 10)
    assert report["seed"] == 7
    assert list(report["alternatives"]) == ["weibull", "cutoff"]
    expected = {"xmin": [0, 3], "xmax": 1000, "discrete": True, "binning": "floor", "ks": "sup"}
    assert expected.items() <= report["options"].items()
    assert report["intervals"]["resamples"] + report["intervals"]["failed"] == 10


def test_alternatives_that_degenerate_to_the_power_law(hubtail):
    report = fit(hubtail, column("1 1 1 1.5 2 40"), "--xmin", 1)
    for name in "lognormal", "weibull":
        alternative = report["alternatives"][name]
        assert alternative["loglik"] == approx(-9.432975, abs=1e-6)
        assert (alternative["ratio"], alternative["p"]) == (0, 1)
        assert (alternative["at_power_law_limit"], alternative["standing"]) == (True, "no_rival")
        assert alternative["limit_exponent"] == approx(report["power_law"]["exponent"])
        assert set(alternative["parameters"].values()) == {None}
    assert warns(report, "parameters of the lognormal and the Weibull are undefined")


def test_one_distinct_value_is_an_error(hubtail):
    assert "distinct" in hubtail.error("fit", "-", stdin=column("4*6"))


def test_ties_in_continuous_data(hubtail):
    report = fit(hubtail, column("1.5*8 3 6"), "--xmin", 1.5)
    assert report["power_law"]["ks"] == approx(0.8)
    assert report["power_law"]["tied"] == 7
    assert "7 ties" in words(hubtail, "-", "--xmin", 1.5, *QUICK, stdin=column("1.5*8 3 6"))


def test_missing_values(hubtail):
    report = fit(hubtail, column("1 1 2 nan 3 9"))
    assert (report["input"]["n"], report["input"]["missing"]) == (5, 1)
    assert report["power_law"] == fit(hubtail, column("1 1 2 3 9"))["power_law"]
    assert warns(report, "1 missing value")


def test_values_outside_the_tail_are_reported(hubtail):
    sample = column(A + " 0 0 -1")
    report = fit(hubtail, sample, "--xmax", 5, *QUICK)
    assert (report["input"]["n"], report["input"]["nonpositive"]) == (103, 3)
    assert warns(report, "2 values above xmax")
    assert "3 values of zero or less" in words(hubtail, "-", *QUICK, stdin=sample)


def test_failed_replicates_are_reported(hubtail):
    report = fit(hubtail, column("1*5 2"))
    test, intervals = report["goodness_of_fit"], report["intervals"]
    assert test["replicates"] + test["failed"] == 2500
    assert warns(report, f"{test['failed']:,} replicates could not be fitted")
    assert warns(report, f"{intervals['failed']:,} resamples could not be fitted")


def test_too_few_samples_are_reported(hubtail):
    report = fit(hubtail, pareto(2.5, 100), "--resamples", 38, "--compare", "poisson,exponential")
    assert warns(report, "with 38 resamples, the classic intervals cover less than 95%")
    assert warns(report, "cannot be compared with the Poisson")
    assert not warns(fit(hubtail, pareto(2.5, 100)), "cannot be compared")
    assert warns(fit(hubtail, EXPONENTIAL, "--xmin", 1, "--replicates", 20), "another seed")
    assert not warns(fit(hubtail, EXPONENTIAL, "--xmin", 1), "another seed")


@pytest.mark.parametrize(
    ("runs", "member", "warning"),
    [
        ("1e-300 1.5 1e300", "span", "the span"),
        ("1e307*2 5e307*99 9e307*99", "ratio", "ratio against the Poisson is too large"),
    ],
)
def test_a_number_too_large_to_hold_is_null_and_explained(hubtail, runs, member, warning):
    report = fit(hubtail, column(runs), "--xmin", runs.split()[0].removesuffix("*2"), *QUICK[:4])
    assert (report["power_law"] | report["alternatives"].get("poisson", {}))[member] is None
    assert warns(report, warning)


def test_an_alternative_out_of_range_leaves_the_rest(hubtail):
    sample = pareto(2.5, 2000) + "1000\n"
    tiny = "".join(f"{float(value) * 1e-310!r}\n" for value in sample.split())
    plain, report = fit(hubtail, sample, "--xmin", 1), fit(hubtail, tiny, "--xmin", 1e-310)
    assert report["power_law"]["exponent"] == approx(plain["power_law"]["exponent"])
    assert report["goodness_of_fit"] == plain["goodness_of_fit"]
    exponential = report["alternatives"]["exponential"]
    assert (exponential["standing"], exponential["p"]) == ("failed", None)
    assert warns(report, "could not be fitted and tested")
    assert (plain["power_law"]["verdict"], report["power_law"]["verdict"]) == (
        "supported",
        "plausible",
    )
    text = words(hubtail, "-", "--xmin", 1e-310, stdin=tiny)
    assert "not tested against the exponential" in text
    assert "exponential failed" in text


@pytest.mark.parametrize("options", ["", "--xmax 1e-312"])
def test_a_rate_too_large_to_hold_is_never_clipped(hubtail, options):
    for largest in range(3, 30):
        sample = column(f"1e-315 2e-315 {largest}e-315")
        report = fit(hubtail, sample, *QUICK[:4], *options.split())
        assert report["alternatives"]["exponential"]["standing"] == "failed"


def test_a_log_density_that_overflows_fails_its_test(hubtail):
    report = fit(hubtail, column("1e300*200 1.7e308"), *QUICK[:4])
    assert report["alternatives"]["poisson"]["standing"] == "failed"


def test_a_test_swamped_by_outliers_is_no_tie(hubtail):
    report = fit(hubtail, column("1*300 2*80 3*30 9*10 1e9"), "--xmin", 1, *QUICK[:4])
    assert report["alternatives"]["poisson"]["standing"] == "undecided"
    assert "far higher likelihood than the Poisson" in report["power_law"]["text"]


@pytest.mark.parametrize("scale", [1, 10**12])
def test_a_bad_fit_at_the_end_of_the_range_is_rejected(hubtail, scale):
    counts = {1: 800, 2: 120, 3: 40, 4: 20, 6: 10, 11: 10}
    rows = "".join(f"{value},{count * scale}\n" for value, count in counts.items())
    report = fit(hubtail, "value,count\n" + rows, "--continuous", "--xmin", "1:3")
    assert (report["power_law"]["xmin"], report["power_law"]["ks"]) == (3, approx(0.5))
    assert report["goodness_of_fit"]["p"] == 0


def poisson_draw(rng, mean=10):
    count, time = 0, rng.expovariate(1)
    while time < mean:
        count, time = count + 1, time + rng.expovariate(1)
    return count


def geometric_draw(rng):
    return int(rng.expovariate(-math.log(0.9)))


@pytest.mark.parametrize("draw", [poisson_draw, geometric_draw])
def test_light_tails_do_not_pass(hubtail, draw):
    passed = 0
    for seed in range(20):
        rng = random.Random(seed)
        sample = "".join(f"{draw(rng)}\n" for _ in range(7000))
        report = fit(hubtail, sample, "--replicates", 200, "--resamples", 0)
        passed += report["power_law"]["verdict"] in ("plausible", "supported")
        assert report["verdict"]["code"] == "not_heavy"
    assert passed <= 1


def test_a_range_for_xmin_cures_a_sliver(hubtail):
    sample = quantiles(lambda u: round(-10 * math.log(u)), 7000)
    report = fit(hubtail, sample)
    assert report["power_law"]["span"] < 5
    assert (report["verdict"]["code"], report["warnings"]) == ("not_heavy", [])
    law = fit(hubtail, sample, "--xmin", f":{report['power_law']['largest'] / 5}")["power_law"]
    assert law["span"] >= 5
    assert law["verdict"] == "rejected"


def test_the_p_value_allows_for_the_fitting(hubtail, data):
    report = hubtail.json("fit", data / "values/kegg_eco.csv")
    assert report["goodness_of_fit"]["p"] < 0.01
    assert report["power_law"]["verdict"] == "rejected"


EXPONENTIAL = quantiles(lambda u: 1 - 3 * math.log(u), 500)
VERDICTS = [
    (pareto(2.5, 49), "", "too_little_data", ["only 49 values", "needs 50"]),
    (EXPONENTIAL, "", "rejected", ["is rejected", "worse than the exponential", "Of these, the"]),
    (pareto(9, 500), "", "short_tail", ["too short", "needs 5 times"]),
    (EXPONENTIAL, "--replicates 0", "alternative", ["Another law", "fit was not tested"]),
    (pareto(2.5, 500), "", "plausible", ["not established", "better than the exponential"]),
    (
        pareto(2.5, 500),
        "--compare exponential",
        "plausible",
        ["not tested against the lognormal, the Weibull and the power law with a cutoff."],
    ),
    (
        pareto(2.5, 2000) + "1000\n",
        "",
        "supported",
        ["no test can prove it", "does not reject", "lognormal and the Weibull, the best fit is"],
    ),
]


@pytest.mark.parametrize(("sample", "options", "code", "phrases"), VERDICTS, ids=range(7))
def test_verdicts(hubtail, sample, options, code, phrases):
    law = fit(hubtail, sample, "--xmin", 1, *options.split())["power_law"]
    assert law["verdict"] == code
    assert not re.search("confirm|mean|variance", law["text"])
    assert ("not tested" in law["text"]) == bool(options)
    for phrase in phrases:
        assert phrase in law["text"]


@pytest.mark.parametrize(
    ("exponent", "options", "finite"),
    [
        (1.5, "", (False, False)),
        (2.5, "", (True, False)),
        (3.5, "", (True, True)),
        (1.5, "--xmax 50", (True, True)),
    ],
)
def test_the_moments_of_the_fitted_law(hubtail, exponent, options, finite):
    law = fit(hubtail, pareto(exponent, 1000), "--xmin", 1, *QUICK, *options.split())["power_law"]
    assert (law["finite_mean"], law["finite_variance"]) == finite


def test_the_interval_holds_the_likelihood_interval(hubtail):
    """No resample lacks the 2, so alone they give no exponent above the estimate."""

    def loglik(exponent):
        return -exponent * math.log(2) - 50 * math.log(sum(k**-exponent for k in range(1, 9999)))

    report = fit(hubtail, column("1*49 2"), "--xmin", 1)
    for end in report["intervals"]["exponent"]:
        assert 2 * (report["power_law"]["loglik"] - loglik(end)) > 3.8414
    assert 2 * (report["power_law"]["loglik"] - loglik(end)) == approx(3.841459, rel=1e-5)


def test_laws_that_all_but_coincide_are_not_told_apart(hubtail):
    sample = quantiles(lambda u: 1 + (1 - u) / 50, 50)
    exponential = fit(hubtail, sample, "--xmin", 1, *QUICK[:4])["alternatives"]["exponential"]
    assert exponential["p"] < 0.01
    assert (-1 < exponential["ratio"] < 0, exponential["standing"]) == (True, "undecided")


def test_an_unstable_xmin_shows_in_the_intervals(hubtail, data):
    votes = hubtail.json("fit", data / "networks/wiki-Vote.txt", "--degree", "out")
    low, high = votes["intervals"]["exponent"]
    assert high - low > 20 * votes["power_law"]["se"]
    assert votes["intervals"]["xmin"][0] == 1 < votes["intervals"]["xmin"][1]


def test_skipped_steps_are_null_and_said(hubtail):
    report = fit(hubtail, column(A), *QUICK)
    assert report["goodness_of_fit"]["p"] is None
    assert report["intervals"]["exponent"] == [None, None]
    assert report["alternatives"] == {}
    text = words(hubtail, "-", *QUICK, stdin=column(A))
    for phrase in "fit was not tested", "not tested against the exponential", "No intervals":
        assert phrase in text


@pytest.mark.parametrize(("rounded", "n"), [(float, 3000), (round, 3000), (float, 9000)])
def test_only_the_seed_changes_the_result(hubtail, rounded, n):
    rng = random.Random(1)
    sample = "".join(f"{rounded(rng.paretovariate(1.4) + 3 * rng.random())}\n" for _ in range(n))

    def output(*options, **keywords):
        arguments = "fit", "-", "--json", "--replicates", 300, "--resamples", 100, *options
        return hubtail.run(*arguments, stdin=sample, **keywords).stdout

    expected = output("--threads", 1)
    assert output("--threads", 2) == expected
    for name in "portable", "avx2", "avx512":
        assert output(env={"HUBTAIL_SIMD": name}) == expected
    assert output("--seed", 1).split('"intervals"')[1] != expected.split('"intervals"')[1]
