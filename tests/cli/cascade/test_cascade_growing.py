"""hubtail cascade fit on trees that may still be growing: dates, generations, or neither."""

import csv
import datetime
import math

import numpy as np
import pytest
from conftest import SHARED
from pytest import approx

SIMULATED, CASES = "sim_ongoing_dated_1.csv", "hong_kong_cases_dated.csv"
CHINA, PAIRS = "china_pairs_dated.csv", "hong_kong_pairs_dated.csv"
START = datetime.datetime(2020, 3, 1)


def fit(hubtail, text, *options):
    return hubtail.json("cascade", "fit", "-", *options, stdin=text)


def lead(result):
    return result["negative_binomial"]["corrected"]


def reference(file, model):
    rows = csv.DictReader(
        (SHARED / "reference" / "outbreaks.tsv").read_text().splitlines(), delimiter="\t"
    )
    values = {
        r["quantity"]: float(r["value"]) for r in rows if (r["file"], r["model"]) == (file, model)
    }
    assert values
    return values


def compare(found, expected):
    for name, value in expected.items():
        stem, _, end = name.rpartition("_")
        if end in ("low", "high"):
            assert found[f"{stem}_interval"][end == "high"] == approx(value, rel=1e-3), name
        elif name not in ("pairs", "sample_mean"):
            assert found[name] == approx(value, rel=1e-6 if name == "loglik" else 1e-4), name


def without_lone(text, end):
    rows = [row for row in csv.reader(text.splitlines()[1:]) if row[2] <= end]
    parents = {row[0] for row in rows}
    return "infector,infectee,onset\n" + "".join(
        ",".join(row) + "\n" for row in rows if row[0] or row[1] in parents
    )


@pytest.mark.parametrize("end", ["2020-03-31", "2020-03-20"])
def test_reference_fits_of_a_growing_outbreak(hubtail, data, end):
    text, cut = (data / "outbreaks" / SIMULATED).read_text(), f"onsets by {end}, the end; "
    for rows, options, model in [
        (text, [], "gamma delay fitted jointly"),
        (
            text,
            ["--serial-interval", "gamma:5,2.5"],
            "gamma delay given, mean 5, sd 2.5; counts only",
        ),
        (
            without_lone(text, end),
            ["--traced", "--serial-interval", "gamma"],
            "lone cases removed and allowed for; gamma delay fitted jointly",
        ),
    ]:
        result = fit(hubtail, rows, "--end", end, *options)
        compare(result["serial_interval"] | lead(result), reference(SIMULATED, cut + model))


@pytest.mark.parametrize("end", ["2020-03-22", "2020-06-30"])
def test_reference_fits_with_a_given_serial_interval(hubtail, data, end):
    result = hubtail.json(
        "cascade",
        "fit",
        data / "outbreaks" / CASES,
        "--end",
        end,
        "--serial-interval",
        "gamma:5.8,4.4",
    )
    model = f"onsets by {end}, the end; a case whose infector is later is a root; "
    model += "gamma delay given, mean 5.8, sd 4.4; counts only"
    compare(lead(result), reference(CASES, model))


@pytest.mark.parametrize("dates", [["--onset", "none"], ["--finished"]])
def test_reference_fit_to_a_last_generation(hubtail, data, dates):
    result = hubtail.json(
        "cascade", "fit", data / "outbreaks" / CASES, "--last-generation", 2, *dates
    )
    model = "dates ignored; generations 0 and 1 finished, later ones censored"
    compare(lead(result), reference(CASES, model))
    assert result["verdict"]["code"] == "subcritical"


@pytest.mark.parametrize("law", ["normal", "gamma", "lognormal", "weibull"])
@pytest.mark.parametrize(
    ("file", "end"), [(CHINA, None), (PAIRS, None), (PAIRS, "2020-03-22"), (CHINA, "2020-01-31")]
)
def test_reference_serial_intervals(hubtail, data, law, file, end):
    options = ["--end", end] if end else ["--finished"]
    result = hubtail.json(
        "cascade", "fit", data / "outbreaks" / file, "--serial-interval", law, *options
    )
    serial = result["serial_interval"]
    assert result["verdict"]["code"] == "cannot_tell" and lead(result)["R"] is None
    assert any("negative delay" in warning for warning in result["warnings"])
    if (file, end) == (CHINA, "2020-01-31") and law != "normal":
        assert not serial["identified"] and "--serial-interval" in result["verdict"]["text"]
        return
    dropped = "" if law == "normal" else "negative delays dropped; "
    cut = f"both onsets by {end}, truncated there" if end else "no truncation"
    expected = reference(file, f"{law}; day censoring; {dropped}{cut}")
    compare(serial, expected)
    assert serial["identified"]
    assert serial["pairs"] - serial["negative"] * bool(dropped) == expected["pairs"]


def test_pairs_for_serial_intervals_give_no_R_whatever_strays_they_have(hubtail, data):
    header, *rows = (data / "outbreaks" / CHINA).read_text().splitlines(keepends=True)
    text = header + "".join(row for row in rows if "pre_peak" in row)
    strays = "".join(f",900{i},,2020-01-2{i},pre_peak\n" for i in range(3))
    assert fit(hubtail, header + "".join(rows))["serial_interval"]["law"] == "normal"
    for pairs in text, text + strays:
        result = fit(hubtail, pairs, "--end", "2020-02-28", "--serial-interval", "normal")
        assert (
            result["verdict"]["code"] == "cannot_tell" and "--traced" in result["verdict"]["text"]
        )
        assert result["serial_interval"]["mean"] == approx(7.808653, rel=1e-4)
    assert "R =" not in hubtail.words("cascade", "fit", "-", stdin=text)
    assert fit(hubtail, text, "--traced")["follow_up"]["kind"] == "date"


def test_the_lone_cases_number_gives_nearly_the_fit_that_their_dates_give(hubtail, data):
    listed = hubtail.json("cascade", "fit", data / "outbreaks" / CASES)
    counted = hubtail.json("cascade", "fit", data / "outbreaks" / PAIRS, "--unlinked", 46)
    assert lead(counted)["R"] == approx(lead(listed)["R"], abs=0.05)
    assert counted["verdict"]["code"] == listed["verdict"]["code"] == "subcritical"


def test_replies_have_heavy_tailed_delays_and_no_common_end(hubtail, data):
    path = data / "outbreaks" / "rumour_reply_trees.csv"
    result, undated = (
        hubtail.json("cascade", "fit", path, *more) for more in ([], ["--onset", "none"])
    )
    assert result["serial_interval"]["law"] == "lognormal"
    assert not result["serial_interval"]["truncated"] and result["follow_up"]["from_roots"]
    assert lead(result) == lead(undated)
    assert hubtail.json("cascade", "fit", path, "--end", 86400)["follow_up"]["kind"] == "date"


def epidemic(R, imports=60, days=25, seed=0):
    """Rows of parent, case and onset. R is a number, or a function of the onset."""
    rng = np.random.default_rng(seed)
    cases = [("", i, onset) for i, onset in enumerate(rng.uniform(0, days, imports))]
    for _, case, onset in cases:
        mean = R(onset) if callable(R) else R
        for later in onset + rng.gamma(4, 1.25, rng.negative_binomial(0.5, 0.5 / (0.5 + mean))):
            if later < days:
                cases.append((case, len(cases), later))
    return cases


def day(onset):
    return (START + datetime.timedelta(onset)).date()


def table(cases, written=day):
    return "infector,infectee,onset\n" + "".join(f"{p},{c},{written(t)}\n" for p, c, t in cases)


def holds(interval, truth):
    return interval[0] < truth < interval[1]


def test_a_growing_epidemic_is_never_subcritical(hubtail):
    text = table(epidemic(1.8, imports=150))
    result = fit(hubtail, text)
    assert result["verdict"]["code"] == "supercritical" and holds(lead(result)["R_interval"], 1.8)
    assert result["negative_binomial"]["plain"]["R"] < 1
    assert "complete reporting up to 2020-03-25" in result["verdict"]["text"]
    assert result["roots"]["outcome"] == "alike"

    undated = fit(hubtail, text, "--onset", "none")
    assert undated["verdict"]["code"] == "growing" and undated["depth_test"]["p"] == 0.005
    assert f"R is at least {lead(undated)['R_interval'][0]:.3}" in undated["verdict"]["text"]


def test_finished_trees_are_subcritical_only_by_the_users_word(hubtail):
    text = table(epidemic(0.6, imports=200, days=10**4))
    assert fit(hubtail, text, "--onset", "none")["verdict"]["code"] == "subcritical_if_finished"
    declared = fit(hubtail, text, "--onset", "none", "--finished", "--detection", "complete")
    dated = fit(hubtail, text)
    assert declared["verdict"]["code"] == dated["verdict"]["code"] == "subcritical"
    assert lead(dated)["R_interval"] == approx(lead(declared)["R_interval"], rel=0.01)


def test_the_unit_of_time_makes_no_difference(hubtail):
    cases = epidemic(1.5)
    by_date = fit(hubtail, table(cases))
    for unit, written in [
        (1, lambda t: 44000 + math.floor(t)),
        (86400, lambda t: 1583020800 + 86400 * math.floor(t)),
        (0.1, lambda t: f"{math.floor(t) / 10 - 1:.1f}"),
    ]:
        result = fit(hubtail, table(cases, written))
        assert lead(result)["loglik"] == approx(lead(by_date)["loglik"], rel=1e-9)
        assert result["serial_interval"]["mean"] == approx(
            unit * by_date["serial_interval"]["mean"]
        )
    for written in repr, lambda t: (START + datetime.timedelta(t)).isoformat(" ", "seconds"):
        exact = fit(
            hubtail,
            table([(p, c, float(t)) for p, c, t in cases], written),
            "--serial-interval",
            "gamma",
        )
        assert lead(exact)["R"] == approx(lead(by_date)["R"], rel=0.05)
        assert exact["serial_interval"]["mean"] == approx(
            by_date["serial_interval"]["mean"], rel=0.05
        )


def test_one_growing_tree_tells_R_and_one_that_ended_does_not(hubtail):
    text = table(epidemic(2.5, imports=1, days=55, seed=8))
    result = fit(hubtail, text)
    assert result["forest"]["trees"] == 1 and result["verdict"]["code"] == "supercritical"
    assert holds(lead(result)["R_interval"], 2.5)
    assert fit(hubtail, text, "--end", "2021-01-01")["verdict"]["code"] == "cannot_tell"


def test_late_reports_are_noticed_and_left_out(hubtail):
    cases, rng = epidemic(1.4, imports=1500), np.random.default_rng(1)
    seen = {c for _, c, t in cases if t + rng.gamma(3, 1) < 25}
    result = fit(hubtail, table([(p if p in seen else "", c, t) for p, c, t in cases if c in seen]))
    assert lead(result)["R"] < 1.1 and holds(result["late_reports"]["R_interval"], 1.4)
    assert (
        result["verdict"]["code"] != "subcritical" and "late reports" in result["verdict"]["text"]
    )
    assert "late_reports" not in fit(hubtail, table(cases))


def test_an_outbreak_that_has_just_taken_off_is_not_subcritical(hubtail):
    result = fit(hubtail, table(epidemic(lambda t: 2 if t > 188 else 0.5, imports=1500, days=200)))
    assert lead(result)["R_interval"][1] < 1 and result["verdict"]["code"] == "growing"
    assert result["resurgence"]["span"] <= 20 and result["resurgence"]["R"] == approx(2, rel=0.25)


@pytest.mark.parametrize("wrong", [1, 4])
def test_a_few_dates_after_the_true_end_do_not_end_an_outbreak(hubtail, wrong):
    cases = epidemic(1.6, imports=300)
    whole = fit(hubtail, table(cases))
    cases[-wrong:] = [(p, c, t + 31) for p, c, t in cases[-wrong:]]
    result = fit(hubtail, table(cases))
    assert result["verdict"]["code"] == "undecided" and result["late_reports"]["dead_stop"]
    assert result["late_reports"]["R"] == approx(lead(whole)["R"], rel=0.02)
    assert holds(lead(result)["R_interval"], 1.6) and not result["identified"]["R"]


def test_an_end_long_after_the_data_is_noticed(hubtail):
    text = table(epidemic(1.6, imports=300))
    result = fit(hubtail, text, "--end", "2020-04-24")
    assert result["verdict"]["code"] == "undecided" and result["late_reports"]["span"] == 30
    assert result["late_reports"]["R"] == approx(lead(fit(hubtail, text))["R"])


def watched_from_each_root(R, days):
    """Rows of parent, case, onset and the root's onset, with roots over half a year."""
    rng = np.random.default_rng(0)
    cases = [("", i, start, start) for i, start in enumerate(rng.uniform(0, 180, 300))]
    for parent, case, onset, start in cases:
        for later in onset + rng.gamma(4, 1.25, rng.poisson(R[parent == ""] * rng.exponential())):
            if later < start + days:
                cases.append((case, len(cases), later, start))
    return cases


def test_trees_that_were_each_watched_for_a_set_time(hubtail):
    cases = watched_from_each_root((1.5, 1.5), 12)
    result = fit(hubtail, table([case[:3] for case in cases], float))
    assert result["verdict"]["code"] == "undecided"
    assert result["late_reports"]["age"] == approx(12, abs=0.1)
    assert holds(result["late_reports"]["R_interval"], 1.5)
    for first in 0, 1, "":
        text = table(
            [(p, c, t - s + (first or 0) if p != "" else first) for p, c, t, s in cases], str
        )
        assert fit(hubtail, text)["verdict"]["code"] == "growing"
        if first != "":
            assert holds(lead(fit(hubtail, text, "--end", 12 + first))["R_interval"], 1.5)


def test_fertile_roots_do_not_make_replies_supercritical(hubtail):
    cases = watched_from_each_root((0.5, 30), 7)
    result = fit(hubtail, table([(p, c, t - s) for p, c, t, s in cases], float), "--end", 7)
    assert lead(result)["R_interval"][0] > 1 and holds(result["roots"]["others"]["R_interval"], 0.5)
    assert result["verdict"]["code"] == "subcritical" and result["follow_up"]["by_later_cases"]


def test_dates_that_are_not_known_yet_do_not_inflate_R(hubtail):
    result = fit(hubtail, table(epidemic(0.8, imports=1500), lambda t: day(t) if t < 19 else ""))
    assert result["late_reports"]["dated_only"] and result["verdict"]["code"] == "undecided"
    assert holds(lead(result)["R_interval"], 0.8)


def test_times_that_are_no_onsets_are_not_used(hubtail):
    result = fit(hubtail, table(epidemic(1.8, imports=150), lambda t: round(t * 1e6 % 100)))
    assert result["follow_up"]["not_onsets"] and result["verdict"]["code"] == "growing"


def test_midnights_in_a_zone_with_summer_time_are_whole_days(hubtail):
    cases = epidemic(1.5)
    plain = lead(fit(hubtail, table(cases)))
    for written in [
        lambda t: f"{day(t)} 00:00:00-0{5 if t < 8 else 4}:00",
        lambda t: f"{day(t)} 09:30" if t == cases[3][2] else day(t),
    ]:
        assert lead(fit(hubtail, table(cases, written)))["R"] == approx(plain["R"])


def test_cases_with_no_date_keep_their_links(hubtail):
    cases = epidemic(1.5, imports=300)
    whole = fit(hubtail, table(cases))
    result = fit(hubtail, table(cases, lambda t: "" if t * 1e6 % 1 < 0.3 else day(t)))
    assert result["forest"] == whole["forest"] and result["input"]["onsets"]["undated"] > 100
    assert lead(result)["R"] == approx(lead(whole)["R"], rel=0.04)


def test_a_child_that_comes_impossibly_soon_does_not_drive_R_up(hubtail):
    cases = [("", i, 0) for i in range(20)] + [(i, 20 + i, 12) for i in range(5)]
    soon = [("", 30, 60), (30, 31, 60), (30, 32, 60)]
    result = fit(hubtail, table(cases + soon), "--serial-interval", "gamma:12,2")
    assert lead(result)["R"] == approx(7 / 25, rel=0.5)


def test_too_few_dates_leave_only_the_lower_limit(hubtail):
    text = table(epidemic(1.5), lambda t: day(t) if t < 1 else "")
    result = fit(hubtail, text)
    assert result["follow_up"]["kind"] == "unknown" and "serial_interval" not in result
    assert any("no use of the onsets" in warning for warning in result["warnings"])


@pytest.mark.parametrize(
    ("text", "options", "status", "words"),
    [
        ("size\n1\n2\n", "--last-generation 2", 1, "--last-generation needs trees"),
        ("parent,child\na,b\n", "--serial-interval gamma", 1, "--onset"),
        (None, "--serial-interval gamma:-1,2", 2, "above 0"),
        (None, "--serial-interval gamma:50,2", 1, "lie outside the given serial interval"),
        (None, "--finished --end 2020-03-20", 2, "--finished does not go with --end"),
        (None, "--last-generation 2 --contacts 50", 2, "--last-generation does not go"),
        (None, "--min-size 2", 1, "a cascade of size 1 was seen"),
    ],
)
def test_options_that_do_not_suit_are_refused(hubtail, text, options, status, words):
    text = text or table(epidemic(1.5))
    assert words in hubtail.error(
        "cascade", "fit", "-", *options.split(), stdin=text, status=status
    )
