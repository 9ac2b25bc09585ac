"""`cascade fit` on trees that are seen while they grow."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from hubtail import cascade

from calibrate.harness import Bias, Covers, Errs, Finds, Measure, Seen, Stays, Study
from calibrate.studies.cascade import holds

Draw = Callable[[np.random.Generator, int], Any]

# By R: the imports, the days over which they come, and the days watched.
SETTINGS = {0.5: (220, 30, 30), 0.9: (110, 30, 30), 1.5: (35, 20, 30), 2.5: (18, 10, 21)}
VERSIONS = tuple(f"R = {R}" for R in SETTINGS)
MEAN = 5  # of the delays that have one, in days


def gamma_delays(rng: np.random.Generator, n: int) -> Any:
    return rng.gamma(4, MEAN / 4, n)


def normal_delays(rng: np.random.Generator, n: int) -> Any:
    return rng.normal(MEAN, 3.5, n)


def lognormal_delays(rng: np.random.Generator, n: int) -> Any:
    return rng.lognormal(math.log(MEAN) - 0.125, 0.5, n)


def reply_delays(rng: np.random.Generator, n: int) -> Any:
    return rng.lognormal(math.log(2), 1.5, n)


def shifted_delays(rng: np.random.Generator, n: int) -> Any:
    return rng.gamma(4, 2, n) - 3


def pareto_delays(rng: np.random.Generator, n: int) -> Any:
    return 4 * rng.pareto(1.2, n)


def two_peaked_delays(rng: np.random.Generator, n: int) -> Any:
    return rng.gamma(9, np.where(rng.random(n) < 0.7, 3, 29 / 3) / 9)


def gamma_zeal(rng: np.random.Generator, n: int, k: float) -> Any:
    return rng.gamma(k, 1 / k, n)


def lognormal_zeal(rng: np.random.Generator, n: int, k: float) -> Any:
    variance = math.log1p(1 / k)
    return rng.lognormal(-variance / 2, math.sqrt(variance), n)


def two_valued_zeal(rng: np.random.Generator, n: int, k: float) -> Any:
    return np.where(rng.random(n) < 0.1, 7, 1 / 3)


@dataclass(frozen=True)
class Outbreak:
    """Each case's parent or -1, onset, generation and tree. Parents come before their children."""

    parents: Any
    onsets: Any
    depths: Any
    trees: Any

    def only(self, kept: Any) -> "Outbreak":
        """A case whose parent is not kept becomes a root."""
        places = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
        parents = places[self.parents[kept]]
        return Outbreak(parents, self.onsets[kept], self.depths[kept], self.trees[kept])

    def at_least(self, size: int) -> "Outbreak":
        return self.only(np.bincount(self.trees)[self.trees] >= size)

    def table(self) -> dict[str, Any]:
        return {"parent": self.parents, "id": np.arange(len(self.parents))}


@dataclass(frozen=True)
class Truth:
    delays: Draw = gamma_delays
    zeal: Callable[[np.random.Generator, int, float], Any] = gamma_zeal
    scale: float = 1  # of the imports
    overrun: float = 0  # days past the end from which a negative delay may reach back
    generations: float = math.inf  # if not, it is they that end the tracing, and not a date

    def grow(self, rng: np.random.Generator, R: float, k: float) -> tuple[Outbreak, int]:
        """The cases up to the end, and the first day after it."""
        imports, spread, days = SETTINGS[R]
        days = days if math.isinf(self.generations) else 10**6
        roots = round(imports * self.scale)
        columns = [(np.full(roots, -1), rng.uniform(0, spread, roots), np.arange(roots))]
        first = 0
        while cases := len(columns[-1][0]):
            _, onsets, trees = columns[-1]
            sources = np.repeat(np.arange(cases), rng.poisson(R * self.zeal(rng, cases, k)))
            later = onsets[sources] + self.delays(rng, len(sources))
            kept = (later < days + self.overrun) & (len(columns) <= self.generations)
            columns.append((first + sources[kept], later[kept], trees[sources[kept]]))
            first += cases
        depths = np.repeat(np.arange(len(columns)), [len(column[0]) for column in columns])
        parents, onsets, trees = map(np.concatenate, zip(*columns, strict=True))
        return Outbreak(parents, onsets, depths, trees).only(onsets < days), days


# Turns the cases, and the first day after the end, into data and the options of their fit.
Watch = Callable[[np.random.Generator, Outbreak, int], tuple[Any, dict[str, Any]]]


def by_day(
    rng: np.random.Generator, cases: Outbreak, days: int, **options: Any
) -> tuple[Any, dict[str, Any]]:
    return {**cases.table(), "onset": np.floor(cases.onsets)}, options


def by_second(rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    return {**cases.table(), "time": np.floor(86400 * cases.onsets)}, {}


def by_week(rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    return by_day(rng, replace(cases, onsets=(cases.onsets - days) // 7 * 7), days)


def selected(size: int, rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    return by_day(rng, cases.at_least(size), days, traced=True)


def with_strays(rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    kept = np.bincount(cases.trees)[cases.trees] > 1
    kept[np.flatnonzero(~kept)[:3]] = True
    return by_day(rng, cases.only(kept), days, traced=True)


def by_sentinel(rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    noticed = cases.trees[rng.random(len(cases.trees)) < 0.3]
    return by_day(rng, cases.only(np.isin(cases.trees, noticed)), days, traced=True)


def links_missed(rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    return by_day(rng, cases.only(rng.random(len(cases.trees)) < 0.8), days)


def unlinked(rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    linked = cases.at_least(2)
    return by_day(rng, linked, days, unlinked=len(cases.parents) - len(linked.parents))


def partly_dated(share: float, rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    onsets = np.where(rng.random(len(cases.onsets)) < share, np.nan, cases.onsets)
    return by_day(rng, replace(cases, onsets=onsets), days)


def roots_undated(rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    onsets = np.where(cases.parents < 0, np.nan, cases.onsets)
    return selected(2, rng, replace(cases, onsets=onsets), days)


def late(rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    reported = cases.onsets + rng.gamma(3, 1, len(cases.onsets)) < days
    return by_day(rng, cases.only(reported), days)


def mistyped(rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    onsets = cases.onsets.copy()
    onsets[rng.integers(len(onsets))] += 60
    return by_day(rng, replace(cases, onsets=onsets), days)


def dates_pending(rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    onsets = np.where(cases.onsets < days - 4, cases.onsets, np.nan)
    return by_day(rng, replace(cases, onsets=onsets), days)


def undated(least: int, rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    return cases.at_least(least).table(), {}


def to_generation(dated: bool, rng: np.random.Generator, cases: Outbreak, days: int) -> Any:
    traced = cases.only(cases.depths <= 3)
    return by_day(rng, traced, days)[0] if dated else traced.table(), {"last_generation": 3}


def trial(truth: Truth, watch: Watch, rng: np.random.Generator, version: str) -> Seen:
    R, k = float(version.removeprefix("R = ")), float(rng.choice([0.3, 1]))
    cases, days = truth.grow(rng, R, k)
    data, options = watch(rng, cases, days)
    # By chance an outbreak with R > 1 may fade, and then a right interval can lie below 1.
    weeks = (days - cases.onsets) // 7
    grows = R > 1 and (truth.generations < math.inf or np.sum(weeks == 0) > np.sum(weeks == 1))
    report = cascade.fit(data, threads=1, **options).to_dict()
    found, code = report["negative_binomial"]["corrected"], report["verdict"]["code"]
    trimmed, serial = report.get("late_reports"), report.get("serial_interval", {})
    if code == "cannot_tell":
        return {}
    return {
        "R": holds(found["R_interval"], R),
        "ratio": math.log(found["R"] / R) if report["identified"]["R"] else None,
        "k": holds(found["k_interval"], k),
        "least": found["R_interval"][0] <= R,
        "mean": holds(serial["mean_interval"], MEAN) if "mean_interval" in serial else None,
        "subcritical": grows and code == "subcritical",
        "growing": code == "growing",
        "thin": trimmed is not None,
        "trimmed": holds((trimmed or found)["R_interval"], R),
    }


COVERS_R = Covers("R", "R covered")
NOT_SUBCRITICAL = Stays("subcritical", "growing, yet `subcritical`", 1e-9)
DATED = (COVERS_R, Covers("k", "k covered"), NOT_SUBCRITICAL)
DELAYS = (COVERS_R, Covers("mean", "mean delay covered"), Errs("thin", "second fit made"))
UNDATED = (Covers("least", "lower limit holds"), Finds("growing", "`growing`"), NOT_SUBCRITICAL)
OUTSIDE = (Finds("R", "R covered"), Bias("ratio", "bias in log R", 0), NOT_SUBCRITICAL)
LATE = (
    Finds("trimmed", "R covered by the last fit"),
    Finds("thin", "second fit made"),
    NOT_SUBCRITICAL,
)


def study(name: str, watch: Watch, measures: tuple[Measure, ...] = DATED, **truth: Any) -> Study:
    trials = partial(trial, Truth(**truth), watch)
    unbounded = VERSIONS if measures is OUTSIDE else ()
    return Study("cascade fit", name, "", VERSIONS, trials, measures, unbounded=unbounded)


STUDIES = [
    study("Dated", by_day),
    study("Dated, a quarter as many", by_day, scale=0.25),
    study("Dated, 10 times as many", by_day, scale=10),
    study("Serial interval given", partial(by_day, serial_interval="gamma:5,2.5")),
    study("Dated by the week", by_week),
    study("Time stamps, lognormal delays of log sd 1.5", by_second, delays=reply_delays, scale=0.5),
    study("No lone cases, `--traced`", partial(selected, 2)),
    study("Three stray lone cases, `--traced`", with_strays, scale=3),
    study("Lone cases by `--unlinked`", unlinked),
    study("Only trees of 10 or more", partial(selected, 10), scale=8),
    study("`--censor-at 20`", partial(by_day, censor_at=20)),
    study("20% of dates missing", partial(partly_dated, 0.2)),
    study("50% of dates missing", partial(partly_dated, 0.5)),
    study("No root has a date", roots_undated),
    study("`--last-generation 3`", partial(to_generation, False), generations=3),
    study("`--last-generation 3`, dated", partial(to_generation, True)),
    study("Gamma delays", by_day, DELAYS),
    study("Lognormal delays", by_day, DELAYS, delays=lognormal_delays),
    study("Normal delays, 8% negative", by_day, DELAYS, delays=normal_delays, overrun=8),
    study("Undated", partial(undated, 1), UNDATED),
    study("Undated, no lone cases", partial(undated, 2), UNDATED),
    *(
        Study(
            "cascade fit",
            name,
            "",
            VERSIONS[:2],
            partial(trial, Truth(generations=10**4), partial(undated, least)),
            (COVERS_R, Errs("growing", "`growing`")),
        )
        for least, name in [(1, "Undated, finished"), (2, "Undated, finished, no lone cases")]
    ),
    study("Reports 3 days late", late, LATE),
    study("One date is 60 days late", mistyped, LATE),
    study("The last 4 days' dates are missing", dates_pending, LATE),
    study("Shifted gamma delays, 7% negative", by_day, OUTSIDE, delays=shifted_delays, overrun=3),
    study("Pareto delays", by_second, OUTSIDE, delays=pareto_delays, scale=0.25),
    study("Delays with two peaks", by_day, OUTSIDE, delays=two_peaked_delays),
    study("A tree is seen if a case is noticed, at 30%", by_sentinel, OUTSIDE),
    study("A fifth of the cases unseen", links_missed, OUTSIDE),
    study("Lognormal infectiousness", by_day, OUTSIDE, zeal=lognormal_zeal),
    study("One case in 10 is a superspreader", by_day, OUTSIDE, zeal=two_valued_zeal),
]
