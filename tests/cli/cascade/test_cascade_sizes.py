"""hubtail cascade fit on open, banded and partly seen clusters, and its default for selection."""

import csv
import json
import math

import numpy as np
import pytest
from conftest import SHARED
from pytest import approx
from scipy import optimize, stats

Q = 0.7846948
MERS = "mers_identical_sequences.csv"
MEASLES = "measles_us_canada.csv"
ENDO = "covid_countries_ongoing.csv"
LENGTHS = "hong_kong_chain_lengths.csv"
US_ALONE = {"group": "US", "index_cases": "1"}

# The file, the start of the table's model, the rows to take, and the options.
REFERENCES = [
    (ENDO, "index cases; ongoing rows mean size >= n", {}, ""),
    (ENDO, "index cases; ongoing rows mean size >= n; R fixed at 2.5", {}, "--fix-r 2.5"),
    (ENDO, "index cases; WRONG: all taken as finished", {}, "--ongoing none"),
    ("plague_censored.csv", "least size 2; 5009+ is size >= 5009", {}, ""),
    ("measles_bands.csv", "US only; bands include both ends", {"group": "US"}, ""),
    ("measles_bands.csv", "Canada only; bands include both ends", {"group": "Canada"}, ""),
    (MEASLES, "Canada only; 155 read as 50+", {"group": "Canada"}, "--censor-at 50"),
    (MEASLES, "final sizes; common R and k", {}, ""),
    ("mers_by_period.csv", "final sizes; common R and k", {}, ""),
    ("smallpox_generations.csv", "generation totals; common R and k", {}, "--as generations"),
    (MERS, "WRONG: taken as fully seen; q=1", {}, ""),
    (MERS, "independent detection p=174/1646; q=1", {}, f"--detection independent:{174 / 1646}"),
    *[
        (
            MERS,
            f"independent detection p={seen}/1646; offspring mean qR, q={Q}",
            {},
            f"--detection independent:{seen / 1646} --identical {Q}",
        )
        for seen in (174, 87)
    ],
    *[
        (
            MEASLES,
            f"US rows with one index case; {kind} detection p=0.5",
            US_ALONE,
            f"--detection {kind}:0.5",
        )
        for kind in ("independent", "sentinel")
    ],
    (LENGTHS, "lengths; negative binomial", {}, ""),
    (LENGTHS, "lengths; k fixed at 1", {}, "--fix-k 1"),
    (LENGTHS, "lengths; k fixed at 1; 3 or more means >= 3", {}, "--fix-k 1 --censor-at 3"),
]


def fit(hubtail, text, *options):
    return hubtail.json("cascade", "fit", "-", *options, stdin=text)


def words(hubtail, text, *options):
    return hubtail.words("cascade", "fit", "-", *options, stdin=text)


def lead(result):
    return result["negative_binomial"]["corrected"]


def rows_of(data, file, **wanted):
    lines = (data / "outbreaks" / file).read_text().splitlines()
    kept = [wanted.items() <= row.items() for row in csv.DictReader(lines)]
    return "".join(line + "\n" for line, keep in zip(lines, [True, *kept], strict=True) if keep)


def reference(file, model):
    lines = (SHARED / "reference" / "outbreaks.tsv").read_text().splitlines()
    rows = [row for row in csv.reader(lines, delimiter="\t") if row[:2] == [file, model]]
    assert rows
    return {quantity: float(value) for _, _, quantity, value in rows}


@pytest.mark.parametrize(("file", "model", "rows", "options"), REFERENCES)
def test_reference_fits(hubtail, data, file, model, rows, options):
    law = lead(fit(hubtail, rows_of(data, file, **rows), *options.split()))
    for quantity, value in reference(file, model).items():
        name, _, end = quantity.partition("_")
        found = law[f"{name}_interval"][end == "high"] if end else law[name]
        tolerance = 1e-6 if name == "loglik" else 1e-2 if end else 1e-4
        assert (math.inf if found is None else found) == approx(value, rel=tolerance), quantity


def test_each_rows_own_chance_of_detection(hubtail, data):
    file = "covid_nz_identical_sequences.csv"
    model = "independent detection with each row's p; offspring mean qR; separate R, common k"
    right = reference(file, model)
    options = ["--detection", "independent", "--fix-k", right["k"], "--min-size", 1]
    total = 0
    for group in [name[2:] for name in right if name.startswith("R_")]:
        for q in ("0.6375462", "0.6947552"):
            text = rows_of(data, file, group=group, q=q)
            if text.count("\n") > 1:
                held = ["--identical", q, "--fix-r", right[f"R_{group}"]]
                total += lead(fit(hubtail, text, *options, *held))["loglik"]
    assert total == approx(right["loglik"], rel=1e-6)
    first = rows_of(data, file, group="Apr-May_2020")
    law = lead(fit(hubtail, first, *options, "--identical", 0.6375462))
    assert law["R"] == approx(right["R_Apr-May_2020"], rel=1e-4)


def size_masses(R, k, m, n):
    return m / n * stats.nbinom.pmf(n - m, n * k, k / (k + R))


def slow_loglik(rows, kind, least, R, k):
    """Rows of (from, to, index cases, p, count). Every chance is 1 less a sum, or a sum."""
    n = np.arange(1, 3000)

    def within(most, m, p):
        """That the cluster goes unseen, or is seen with at most so many cases."""
        if kind == "independent":
            share = stats.binom.cdf(most, n, p)
        else:
            share = np.where(n <= most, 1, (1 - p) ** n)
        return size_masses(R, k, m, n) @ share

    return sum(
        count
        * math.log(
            ((1 if high == math.inf else within(high, m, p)) - within(low - 1, m, p))
            / (1 - within(least - 1, m, p))
        )
        for low, high, m, p, count in rows
    )


def table(rows):
    def size(low, high):
        return low if low == high else f"{low}+" if high == math.inf else f"{low}-{high}"

    cells = [(size(low, high), *rest) for low, high, *rest in rows]
    return "size,index_cases,p,count\n" + "".join(",".join(map(str, row)) + "\n" for row in cells)


@pytest.mark.parametrize(("kind", "m"), [("sentinel", 3), ("independent", 1)])
def test_all_at_once_matches_plain_sums(hubtail, kind, m):
    rows = [(2, 2, 1, 0.3, 40), (2, 2, 1, 0.6, 9), (3, 3, m, 0.3, 20), (4, 9, 1, 0.6, 21)]
    rows += [(5, math.inf, m, 0.3, 4), (70, 70, 1, 0.6, 1), (100, math.inf, 1, 0.3, 3)]
    result = fit(hubtail, table(rows), "--detection", kind, "--identical", 0.8)
    law = lead(result)

    def loglik(R, k):
        return slow_loglik(rows, kind, 2, 0.8 * R, k)

    assert result["min_size"] == 2
    assert law["loglik"] == approx(loglik(law["R"], law["k"]), rel=1e-8)
    for step in (0.999, 1.001):
        assert (
            max(loglik(law["R"] * step, law["k"]), loglik(law["R"], law["k"] * step))
            < law["loglik"]
        )
    bare = [(low, high, first, 1, count) for low, high, first, _, count in rows]
    plain = result["negative_binomial"]["plain"]
    at_plain = slow_loglik(bare, "sentinel", 1, 0.8 * plain["R"], plain["k"] or 1e7)
    assert plain["loglik"] == approx(at_plain, rel=1e-5)


def grow(seed, R, k, roots):
    """Each case's parent, or -1, and its tree."""
    rng = np.random.default_rng(seed)
    parents, trees, first = [np.full(roots, -1)], [np.arange(roots)], 0
    while cases := len(trees[-1]):
        children = rng.negative_binomial(k, k / (k + R), cases)
        parents.append(np.repeat(np.arange(first, first + cases), children))
        trees.append(np.repeat(trees[-1], children))
        first += cases
    return np.concatenate(parents), np.concatenate(trees)


def seen(kind, keep, seed=1, R=0.5, k=0.3, roots=6000):
    """A table of the trees whose sizes `keep` picks."""
    parents, trees = grow(seed, R, k, roots)
    sizes = np.bincount(trees)
    kept = keep(sizes)
    if kind == "sizes":
        return "size\n" + "".join(f"{size}\n" for size in sizes[kept])
    rows = [f"{parents[i] if parents[i] >= 0 else ''},{i}\n" for i in np.flatnonzero(kept[trees])]
    return "parent,child\n" + "".join(rows)


def sentinels(sizes):
    return np.random.default_rng(5).binomial(sizes, 0.2) > 0


def holds(interval, truth):
    return interval[0] < truth < interval[1]


def test_a_fitted_chance_is_profiled(hubtail):
    text = seen("sizes", sentinels, k=0.2)
    result = fit(hubtail, text, "--detection", "sentinel")
    law, detection = lead(result), result["detection"]
    assert holds(detection["p_interval"], 0.2)
    assert law["aic"] == approx(6 - 2 * law["loglik"])

    def given(p, *options):
        return lead(fit(hubtail, text, "--detection", f"sentinel:{p}", *options))["loglik"]

    assert given(detection["p"]) == approx(law["loglik"], abs=1e-5)
    for p in detection["p_interval"]:
        assert law["loglik"] - given(p) == approx(1.9207, abs=0.01)
    for R in law["R_interval"]:
        best = optimize.minimize_scalar(
            lambda p, R=R: -given(p, "--fix-r", R), bounds=(0.02, 0.45), options={"xatol": 1e-3}
        )
        assert law["loglik"] + best.fun == approx(1.9207, abs=0.01)


def test_a_chance_that_the_data_cannot_tell_has_no_number(hubtail):
    text = "size,count\n1,121\n2,12\n3,3\n4,2\n5,1\n7,1\n"
    result = fit(hubtail, text, "--detection", "independent")
    assert result["detection"]["p"] is None
    assert result["detection"]["p_interval"] == [0, 1]
    assert not result["identified"]["R"]
    assert result["verdict"]["code"] == "undecided"
    assert "cannot tell the chance that a case is seen." in result["verdict"]["text"]
    assert "R = " not in result["verdict"]["text"]


@pytest.mark.parametrize("kind", ["sizes", "trees"])
@pytest.mark.parametrize("least", [2, 5, 20])
def test_strays_do_not_switch_the_correction_off(hubtail, kind, least):
    def cut(sizes):
        return sizes >= least

    def with_strays(sizes):
        return cut(sizes) | (sizes == 1) & (np.cumsum(sizes == 1) <= 3)

    text = seen(kind, with_strays)
    result, clean = fit(hubtail, text), fit(hubtail, seen(kind, cut), "--min-size", least)
    assert (result["selection"]["strays"], result["min_size"]) == (3, least)
    assert lead(result) == lead(clean)
    assert "leaves out 3 strays. Give --detection complete" in result["verdict"]["text"]
    for override in (["--detection", "complete"], ["--min-size", 1]):
        kept = fit(hubtail, text, *override)
        assert kept["selection"]["outcome"] == "as_given"
        assert lead(kept) == result["negative_binomial"]["plain"]


@pytest.mark.parametrize("kind", ["sizes", "trees"])
def test_the_default_finds_sentinel_detection(hubtail, kind):
    text = seen(kind, sentinels)
    result = fit(hubtail, text)
    assert result["selection"]["outcome"] == result["detection"]["kind"] == "sentinel"
    assert lead(result) == lead(fit(hubtail, text, "--detection", "sentinel"))
    assert holds(lead(result)["R_interval"], 0.5)
    assert result["negative_binomial"]["plain"]["R_interval"][0] > 0.65
    gain = 2 * (lead(result)["loglik"] - result["negative_binomial"]["plain"]["loglik"])
    assert result["selection"]["sentinel_statistic"] == approx(gain, abs=0.2)


def test_doubt_widens_the_interval_and_keeps_the_estimate(hubtail):
    text = seen("sizes", sentinels, roots=300, k=0.5)
    result = fit(hubtail, text)
    sharp, soft = (
        lead(fit(hubtail, text, "--detection", kind)) for kind in ("complete", "sentinel")
    )
    assert result["selection"]["outcome"] == "unsure"
    assert lead(result)["R"] == sharp["R"]
    ends = [soft["R_interval"][0], sharp["R_interval"][1]]
    assert lead(result)["R_interval"] == approx(ends, rel=0.01)


def test_a_cluster_that_never_ended(hubtail):
    text = "size,count\n1,30\n2,6\n5,2\nInf,20\n"
    law = fit(hubtail, text)["geometric"]["corrected"]
    R = law["R"]
    ended = sum(count * math.log(size_masses(R, 1, 1, n)) for n, count in [(1, 30), (2, 6), (5, 2)])
    assert law["loglik"] == approx(ended + 20 * math.log(1 - 1 / R), rel=1e-9)
    capped = fit(hubtail, text.replace("Inf", "9+"))
    assert lead(fit(hubtail, text, "--censor-at", 9)) == lead(capped)


def test_held_parameters_are_not_counted(hubtail):
    text = "size,count\n1,30\n2,6\n5,2\n19,1\n"
    free = fit(hubtail, text)
    for k, model in (("1", "geometric"), ("inf", "poisson")):
        law = lead(fit(hubtail, text, "--fix-k", k))
        assert {name: law[name] for name in free[model]["corrected"]} == free[model]["corrected"]
    assert "not identified" not in words(hubtail, text, "--fix-k", "inf")
    held = fit(hubtail, text, "--fix-r", 0.4, "--fix-k", 2)
    assert lead(held)["aic"] == -2 * lead(held)["loglik"]
    assert (held["options"]["fix_r"], held["options"]["fix_k"]) == (0.4, 2)
    assert held["verdict"]["code"] == "cannot_tell"


@pytest.mark.parametrize(
    ("text", "hidden", "shown"),
    [
        ("size,count\n1,7\n", "R = ", "do not identify R"),
        ("size\n40\n", "0.975", "(not identified)"),
        ("size,count\n1,6\n2,1\n9+,3\n", "R = ", "with no upper limit"),
    ],
)
def test_what_is_not_identified_is_not_printed(hubtail, text, hidden, shown):
    assert not fit(hubtail, text)["identified"]["R"]
    said = words(hubtail, text)
    assert hidden not in said
    assert shown in said


TREE = "parent,child\n1,2\n3,4\n3,5\n"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TREE, "--detection independent:0.5", "sizes of clusters only"),
        (TREE, "--identical 0.5", "sizes or lengths"),
        (TREE, "--contacts 5 --fix-k 1", "model of contacts"),
        ("offspring\n0\n2\n", "--detection sentinel", "needs sizes or trees"),
        ("size,index_cases\n1,1\n4,2\n", "--detection independent:0.5", "several index cases"),
        ("size\n3+\n5+\n", "", "no cascade is known to have ended"),
        ("size\n1\n5\n", "--detection sentinel:1e-9", "chance of detection is 1e-09"),
        ("size\n1\n5\n", "--fix-r 1e9", "a fixed R is 1e+09"),
        ("size\n1\nInf\n", "--fix-r 0.9", "with R held at 0.9"),
        ("length\n1\n20000\n", "", "over 10,000 generations"),
        ("parents,children,count\n1,0,3\n2,1,1\n", "--censor-at 5", "generation totals"),
    ],
)
def test_what_has_no_meaning_is_refused(hubtail, text, options, message):
    status = 2 if "1e" in options else 1
    assert message in hubtail.error(
        "cascade", "fit", "-", *options.split(), stdin=text, status=status
    )


def test_a_deep_dip_does_not_hide_sentinel_detection(hubtail):
    """With exact counts of a million clusters, the truth is the peak."""
    n = np.arange(1, 2000)
    counts = np.round(2e6 * size_masses(0.8, 0.3, 1, n) * (1 - 0.8**n)).astype(int)
    text = "size,count\n" + "".join(f"{a},{b}\n" for a, b in zip(n, counts, strict=True) if b)
    result = fit(hubtail, text)
    found = [lead(result)["R"], lead(result)["k"], result["detection"]["p"]]
    assert found == approx([0.8, 0.3, 0.2], rel=0.05)


def figures(hubtail, text, *options):
    result = fit(hubtail, text, *options, "--plot", "x.json")
    drawn = json.loads((hubtail.folder / "x.json").read_text())["figures"]
    return {figure["name"]: figure["series"] for figure in drawn}, result


@pytest.mark.parametrize(
    ("keep", "options"),
    [
        (sentinels, []),
        (lambda sizes: sizes >= 5, []),
        (lambda sizes: sizes >= 3, ["--censor-at", 9]),
    ],
)
def test_the_corrected_curves_follow_the_data_as_selected(hubtail, keep, options):
    drawn, _ = figures(hubtail, seen("trees", keep, roots=60000), *options)
    for name in ("offspring", "sizes"):
        points, _, corrected = drawn[name]
        assert corrected["x"][:5] == points["x"][:5]
        gaps = np.abs(np.subtract(corrected["y"][:5], points["y"][:5]))
        room = np.subtract(points["high"], points["low"])[:5] if points["low"] else 0.02
        assert np.all(gaps < room)


def test_open_clusters_are_drawn_as_kaplan_and_meier_would(hubtail):
    ended, going = [1] * 9 + [2, 2, 3, 5, 8], [1, 2, 2, 4, 20]
    rows = [f"{size},0\n" for size in ended] + [f"{size},1\n" for size in going]
    drawn, result = figures(hubtail, "size,ongoing\n" + "".join(rows))
    survival = stats.ecdf(stats.CensoredData(ended, right=np.array(going) - 0.5)).sf
    points = drawn["sizes"][0]
    assert points["y"] == approx(survival.evaluate(np.array(points["x"]) - 0.5))
    assert "top_check" not in result


@pytest.mark.parametrize("kind", ["sentinel", "independent"])
def test_the_largest_cluster_is_set_against_those_that_get_seen(hubtail, kind):
    text = "size,count\n1,60\n2,14\n3-5,9\n25,1\n"
    result = fit(hubtail, text, "--detection", f"{kind}:0.4")
    law = lead(result)
    chance = math.exp(slow_loglik([(25, math.inf, 1, 0.4, 1)], kind, 1, law["R"], law["k"]))
    assert result["top_check"] == approx({"largest": 25, "p": -math.expm1(-84 * chance)})
