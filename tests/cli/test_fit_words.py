"""What fit says of the shifted power law, and of why the classic analysis differs."""

import html
import re
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from pytest import approx

ROOT = Path(__file__).parents[2]
BARE = ("--replicates", 0, "--resamples", 0, "--compare", "none")
TESTED = ("--replicates", 100, "--resamples", 0)


def shares(n):
    """Values at these shares of the CCDF follow a law as closely as n values can."""
    return (np.arange(n) + 0.5) / n


def pareto(exponent, n):
    return shares(n) ** (-1 / (exponent - 1))


def lognormal(sigma, n):
    return np.exp([sigma * NormalDist().inv_cdf(u) for u in shares(n)])


def lines(values):
    return "".join(f"{float(value)!r}\n" for value in values)


def fit(hubtail, values, *options):
    return hubtail.json("fit", "-", *options, stdin=lines(values))


def parts(report):
    """The verdict's words on the shifted law, and on the classic analysis."""
    headline, classic = report["verdict"]["text"].split(" The classic analysis ")
    return headline, classic


def number(pattern, text):
    return float(re.search(pattern.replace("#", r"(\d[\d,.e-]*\d|\d)"), text)[1].replace(",", ""))


EXPONENTIAL = -np.log(shares(2000))
LOMAX = pareto(3, 20000) - 1
ROUNDED = np.round(pareto(2.5, 5000) * 2) / 2
CAPPED = np.minimum(pareto(2.5, 5000), 13.5)
HEAPED = np.round(10 * pareto(2.5, 5000))
HEAPED[::2] = 5 * np.round(HEAPED[::2] / 5)
# A power law that is squeezed into clumps, one for each factor of e.
CLUMPED = np.exp(np.floor(LOGS := np.log(pareto(1.8, 20000))) + LOGS % 1 / 10)
# A lognormal whose largest twentieth is a power law.
SPLICED = lognormal(1, 4000)
SPLICED[-200:] = SPLICED[-201] * pareto(3.2, 200)


def test_a_plausible_tail_leads_with_its_exponent(hubtail):
    report = fit(hubtail, LOMAX, *BARE)
    tail, (headline, _) = report["tail"], parts(report)
    low, high = tail["interval"]
    assert report["verdict"]["code"] == "plausible"
    assert headline.startswith(
        f"A power-law tail with exponent 3.00 (95% interval {low:.2f} to {high:.2f}) is plausible"
    )
    assert "fits all the values," in headline
    threshold = number("values above #", headline)
    assert threshold == approx(tail["threshold"], rel=1e-4)
    assert number("from the # values", headline) == sum(threshold < LOMAX)

    text = hubtail.words("fit", "-", *BARE, stdin=lines(LOMAX))
    assert f"exponent {tail['exponent']:.3f} {low:.3f} to {high:.3f} shift" in text
    assert number("shift #", text) == approx(1, abs=0.02)
    assert text.index("Shifted power law") < text.index("Classic analysis")
    assert "do not report" not in text


def test_an_undecided_tail_leads_with_the_rival(hubtail):
    report = fit(hubtail, SPLICED[SPLICED > 0.1].tolist() + [0.1] * 300, *TESTED)
    headline, classic = parts(report)
    assert report["verdict"]["code"] == "undecided"
    assert re.match(r"Above [\d.]+, the lognormal fits better", headline)
    assert number("Above #", headline) == approx(report["tail"]["rival"]["from"], rel=1e-4)
    assert number("exponent #", headline) == approx(report["tail"]["exponent"], abs=0.005)
    assert not re.search("mean|variance", report["verdict"]["text"])
    assert classic.endswith("only on those values, and the lognormal wins on a longer range.")
    assert report["tail"]["rival"]["from"] < report["power_law"]["xmin"]


@pytest.mark.parametrize(
    ("values", "options", "code", "opening"),
    [
        (pareto(2.5, 49), "", "too_little_data", "There is too little data"),
        ([1] * 90 + [2] * 20 + [9] * 9, "", "too_little_data", "There is too little data"),
        (EXPONENTIAL, "", "not_heavy", "The data show no heavy tail: on all the values,"),
        (lognormal(2, 5000), "", "alternative", "Another law .* the lognormal fits all the values"),
        (CLUMPED, "", "rejected", "A power law is rejected: .* none of the starts"),
        (CLUMPED, "--xmin 2", "rejected", "A power law is rejected: .* not fit the values above 2"),
    ],
    ids=range(6),
)
def test_other_verdicts_give_no_estimate(hubtail, values, options, code, opening):
    report = fit(hubtail, values, *BARE, *options.split())
    headline, _ = parts(report)
    assert report["verdict"]["code"] == code
    assert re.match(opening, headline)
    assert not re.search("interval|mean|variance", report["verdict"]["text"])
    text = hubtail.words("fit", "-", *BARE, *options.split(), stdin=lines(values))
    fitted = code != "too_little_data"
    assert ("Shifted power law" in text, "do not report this exponent" in text) == (fitted, fitted)


@pytest.mark.parametrize(
    ("exponent", "n", "claim"),
    [
        (1.5, 2000, "the mean and the variance are infinite"),
        (2, 2000, "the variance is infinite"),
        (2.5, 2000, "the mean is finite and the variance is infinite"),
        (3, 2000, "the mean is finite"),
        (4, 5000, "the mean and the variance are finite"),
        (2.4, 100, None),
    ],
)
def test_a_moment_needs_the_whole_interval_on_one_side(hubtail, exponent, n, claim):
    report = fit(hubtail, pareto(exponent, n), *BARE)
    assert report["verdict"]["code"] == "plausible"
    claims = re.findall(r"[^.]*(?:mean|variance)[^.]*", report["verdict"]["text"])
    assert claims == ([f" If this law continues, {claim}"] if claim else [])


def test_a_law_that_ends_makes_no_claim_beyond(hubtail):
    headline, _ = parts(fit(hubtail, pareto(1.5, 2000), "--xmax", 500, *BARE))
    assert headline.endswith("The fit ends at 500, and says nothing of larger values.")
    assert "is plausible" in headline
    assert "variance" not in headline


def test_an_exponential_limit_is_no_missing_number(hubtail):
    text = hubtail.words("fit", "-", *BARE, stdin=lines(EXPONENTIAL**0.8))
    assert re.search(r"exponent infinite [\d.]+ to infinity scale [\d.]+ threshold", text)


def test_analyses_that_agree_need_no_reason(hubtail):
    report = fit(hubtail, pareto(2.5, 2000), "--xmin", 1, *TESTED)
    assert parts(report)[1] == (
        "accepts a pure power law, with exponent 2.50, for the 2,000 values from 1 up."
    )
    assert report["warnings"] == []


@pytest.mark.parametrize(
    ("values", "options", "codes", "reason"),
    [
        (CAPPED, "", "plausible rejected", "the cap of 13.5 as exact"),
        (HEAPED, "--xmin 20", "plausible rejected", "heaps at round numbers as exact"),
        (ROUNDED, "--xmin 2", "plausible rejected", "rounded values as exact"),
        (10 * np.round(2 * ROUNDED), "--xmin 40", "plausible rejected", "rounded values as exact"),
        (LOMAX, "--xmin 1", "plausible rejected", "allows only one slope"),
        (CLUMPED, "--xmin 1", "rejected rejected", None),
        (np.append(EXPONENTIAL, 800), "", "not_heavy supported", "verdict judges a longer range"),
        (EXPONENTIAL + 1, "--xmin 1 --replicates 0 --compare none", "not_heavy plausible",
         "not ask that a power law beat the exponential"),
        (lognormal(2, 5000), "--replicates 0 --compare none", "alternative plausible",
         "did not test the lognormal"),
        (CLUMPED, "--xmin 1 --replicates 0 --compare none", "rejected plausible",
         "goodness of fit was not tested"),
        ([1] * 90 + [2] * 20 + [9] * 2, "--xmin 1 --replicates 0 --compare none",
         "too_little_data plausible", "however few of them differ"),
    ],
    ids=range(11),
)  # fmt: skip
def test_verdicts_that_differ_get_one_reason(hubtail, values, options, codes, reason):
    report = fit(hubtail, values, *TESTED, *options.split())
    assert [report["verdict"]["code"], report["power_law"]["verdict"]] == codes.split()
    reasons = re.findall(r"It differs because (.*?)\.(?: |$)", parts(report)[1])
    assert [reason in each for each in reasons] == ([True] if reason else [])


def test_a_classic_tail_that_starts_too_low_is_named(hubtail, data):
    report = hubtail.json("fit", data / "values/kegg_eco.csv", *TESTED)
    assert (report["power_law"]["xmin"], report["tail"]["start"]) == (4, 4.5)
    assert parts(report)[1].endswith(
        "its tail starts at 4, and even the shifted law fits only above 4.5. "
        "That also puts its exponent, 2.79, outside the interval."
    )


def test_a_classic_tail_too_slight_to_judge_is_described(hubtail):
    assert "only 49 values from 1 up." in parts(fit(hubtail, pareto(2.5, 49), "--xmin", 1))[1]
    values = pareto(9, 500)
    classic = parts(fit(hubtail, values, "--xmin", 1, *BARE))[1]
    assert number("spans only a factor of #", classic) == approx(values.max(), abs=0.005)


def test_a_bend_explains_exponents_that_differ(hubtail):
    """The density falls as (x + 1)^-3, so its slope on log axes is 3 x / (x + 1)."""
    report = fit(hubtail, LOMAX, "--xmin", 2, *BARE)
    classic = parts(report)[1]
    assert report["power_law"]["exponent"] < report["tail"]["interval"][0]
    assert "outside the interval, because it allows only one slope" in classic
    assert "It differs" not in classic
    x = number(r"is [\d.]+ at #", classic)
    assert number("shifted law's is #", classic) == approx(3 * x / (x + 1), abs=0.02)


def test_a_cutoff_that_the_classic_test_finds_is_not_hidden(hubtail):
    report = fit(hubtail, LOMAX, "--xmin", 2, *TESTED)
    cutoff = report["alternatives"]["cutoff"]
    assert (report["verdict"]["code"], cutoff["standing"]) == ("plausible", "better")
    assert number(r"favours a cutoff \(p = #", parts(report)[1]) == approx(cutoff["p"], rel=0.05)


@pytest.mark.parametrize(
    ("values", "warnings"),
    [(CAPPED, ["largest value, 13.5, is so common"]), (HEAPED, ["heaped"]), (ROUNDED, [])],
    ids=["capped", "heaped", "rounded"],
)
def test_warnings_of_caps_and_heaps(hubtail, values, warnings):
    found = fit(hubtail, values, *BARE)["warnings"]
    assert len(found) == len(warnings)
    assert all(words in warning for words, warning in zip(warnings, found, strict=True))


def test_a_closed_last_bin_is_a_reason(hubtail):
    edges = 2.0 ** np.arange(7)
    counts = np.histogram(np.minimum(pareto(2, 20000), 63), edges)[0]
    rows = "".join(f"{x},{2 * x},{count}\n" for x, count in zip(edges, counts, strict=False))
    options = "--as", "bins", "--continuous", "--xmin", 1, *TESTED
    report = hubtail.json("fit", "-", *options, stdin="low,high,count\n" + rows)
    assert report["power_law"]["verdict"] == "rejected"
    assert "takes no value to lie beyond the last bin" in parts(report)[1]


def test_the_methods_follow_the_options(hubtail):
    def methods(values, *options):
        report = fit(hubtail, values, *BARE, *options, "--report", "page.html")
        return report["tail"], re.search('id="methods">(.*)</p>', hubtail.texts()["page.html"])[1]

    tail, text = methods(HEAPED)
    assert text.index("shifted power law") < text.index("Clauset, Shalizi and Newman (2009)")
    assert "edges were put between round numbers" in text
    assert number("start, #,", text) == tail["start"]
    assert number("come from the # values", text) == tail["n_tail"]
    text = methods(LOMAX, "--xmin", 2, "--xmax", 50)[1]
    assert "truncated at 50. The law's start was fixed at 2." in html.unescape(text)
    assert "chosen" not in text
    assert "too few, or too coarse, to fit a shifted" in methods(pareto(2.5, 49))[1]


@pytest.mark.parametrize("page", ["README.md", "docs/fit.md"])
def test_the_pages_quote_real_output(hubtail, data, page):
    printed = hubtail.run("fit", data / "networks/ENGB_edges.csv").stdout
    blocks = re.findall(r"```(\w*)\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    quoted = [part for language, text in blocks if not language for part in text.split("\n\n")]
    assert quoted
    assert [part for part in quoted if part not in printed] == []
