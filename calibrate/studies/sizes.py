"""`cascade fit` on clusters that are still growing or partly seen. NumPy grows them all."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from hubtail import cascade

from calibrate.harness import Cell, Covers, Seen, Stays, Study
from calibrate.studies.cascade import Forest, Law, grow, holds, select

CAP = 50  # the size that is written as "50+"
Children = Callable[..., Any]  # as a Law is called


def negative_binomial(R: float, k: float = 0.5) -> Children:
    return Law(R, k)


def lognormal(R: float) -> Children:
    return lambda rng, cases, depth=0: rng.poisson(R * rng.lognormal(-0.72, 1.2, cases))


def heavy_tail(R: float) -> Children:
    """Poisson around a Pareto mean, whose variance is infinite."""
    return lambda rng, cases, depth=0: rng.poisson(R * 0.8 * rng.pareto(1.8, cases))


def binomial(R: float) -> Children:
    return lambda rng, cases, depth=0: rng.binomial(3, R / 3, cases)


def generations(rng: np.random.Generator, law: Children, alive: Any) -> Any:
    """The total children of so many cases in each cluster."""
    clusters = np.repeat(np.arange(len(alive)), alive)
    return np.bincount(clusters, law(rng, len(clusters)), len(alive)).astype(int)


def counts(
    rng: np.random.Generator, law: Children, index_cases: Any, p: float = 1, cap: int = CAP
) -> Any:
    """How many cases are counted, each with chance p, until that passes the cap."""
    alive, counted = index_cases, np.zeros(len(index_cases), int)
    while alive.any():
        counted += rng.binomial(alive, p)
        alive = generations(rng, law, alive * (counted < cap))
    return counted


def written(sizes: Any, cap: int = CAP) -> list[str]:
    return [f"{cap}+" if size >= cap else str(size) for size in sizes]


def ones(n: float) -> Any:
    return np.ones(int(n), int)


# Each of these gives the data and the options of a fit.
Data = tuple[Any, dict[str, Any]]


def capped(rng: np.random.Generator, law: Children) -> Data:
    return {"size": written(counts(rng, law, ones(200)))}, {}


def banded(rng: np.random.Generator, law: Children) -> Data:
    bands = np.array(["1", "2", "3-4", "5-9", "10-49", "50+"])
    places = np.digitize(counts(rng, law, ones(200)), [2, 3, 5, 10, CAP])
    return {"size": bands[places].tolist()}, {}


def imported(rng: np.random.Generator, law: Children) -> Data:
    index_cases = rng.geometric(0.4, 200).clip(max=CAP - 1)
    return {"size": written(counts(rng, law, index_cases)), "index_cases": index_cases}, {}


def stopped(rng: np.random.Generator, law: Children) -> Data:
    """Each cluster is counted up to a size that was drawn beforehand."""
    sizes, limits = counts(rng, law, ones(200)), rng.integers(2, CAP, 200)
    return {"size": np.minimum(sizes, limits), "ongoing": (sizes >= limits).astype(int)}, {}


def ongoing(
    n: int, quiet_days: float | None, settled: float, rng: np.random.Generator, law: Children
) -> Data:
    """Clusters begin on any day but the last `settled`, and are counted on the last day.

    One is flagged if it had a case lately or, with no `quiet_days`, if a case is still to come.
    """
    days = 100
    trees, onsets = np.arange(n), rng.uniform(0, days - settled, n)
    size, last, pending = np.zeros(n, int), np.zeros(n), np.zeros(n, bool)
    while len(trees):
        size += np.bincount(trees, minlength=n)
        np.maximum.at(last, trees, onsets)
        # One that has come so far will not end, and its count is a lower limit in any case.
        far = size[trees] >= 300
        last[trees[far]], pending[trees[far]] = days, True
        children = law(rng, len(trees)) * ~far
        trees = np.repeat(trees, children)
        onsets = np.repeat(onsets, children) + rng.gamma(4, 1.25, len(trees))
        pending[trees[onsets > days]] = True
        trees, onsets = trees[onsets <= days], onsets[onsets <= days]
    flags = pending if quiet_days is None else last > days - quiet_days
    return {"size": size, "ongoing": flags.astype(int)}, {}


def detected(
    kind: str, p: float, n: int, detection: str, rng: np.random.Generator, law: Children
) -> Data:
    """The first n clusters that are seen."""
    roots = ones(2 * n / p)
    if kind == "independent":
        sizes = counts(rng, law, roots, p)
        return {"size": written(sizes[sizes > 0][:n])}, {"detection": detection}
    cap = math.ceil(15 / p)  # a larger cluster is all but sure to be seen
    sizes = counts(rng, law, roots, cap=cap)
    sizes = sizes[rng.binomial(sizes, p) > 0][:n]
    return {"size": written(sizes, cap)}, {"detection": detection or None}


def identical(rng: np.random.Generator, law: Children) -> Data:
    def same(rng: np.random.Generator, cases: int) -> Any:
        return rng.binomial(law(rng, cases), 0.7)

    data, options = detected("independent", 0.3, 200, "independent:0.3", rng, same)
    return data, options | {"identical": 0.7}


def lengths(rng: np.random.Generator, law: Children) -> Data:
    alive, length = ones(200), ones(200)
    for _ in range(5):
        alive = generations(rng, law, alive)
        length += alive > 0
    return {"length": written(length, 6)}, {}


def totals(rng: np.random.Generator, law: Children) -> Data:
    alive = [ones(50)]
    for _ in range(4):
        alive.append(generations(rng, law, alive[-1]))
    parents, children = np.concatenate(alive[:-1]), np.concatenate(alive[1:])
    data = {"parents": parents[parents > 0], "children": children[parents > 0]}
    return data, {"kind": "generations"}


def as_kind(kind: str, forest: Forest, cap: int) -> Data:
    options = {"censor_at": cap} | ({"finished": True} if kind == "trees" else {"kind": kind})
    return (forest.pairs() if kind == "trees" else forest.sizes()), options


def cut(kind: str, least: int, strays: int, rng: np.random.Generator, law: Children) -> Data:
    """100 clusters of the least size or more, and some lone cases."""
    forest = select(partial(grow, rng, law, stop_at=100), 100, least)
    lone = forest.trees.max() + 1 + np.arange(strays)
    return as_kind(
        kind, Forest(np.append(forest.parents, -ones(strays)), np.append(forest.trees, lone)), 100
    )


def noticed_trees(p: float, n: int, rng: np.random.Generator, law: Children) -> Data:
    cap = math.ceil(15 / p)
    forest = grow(rng, law, int(2 * n / p), cap)
    kept = np.flatnonzero(rng.binomial(np.bincount(forest.trees), p))[:n]
    return as_kind("trees", forest.only(np.isin(forest.trees, kept)), cap)


def trial(
    make: Callable[..., Data], law: Callable[[float], Children], rng: np.random.Generator, name: str
) -> Seen:
    R = float(name.removeprefix("R = "))
    data, options = make(rng, law(R))
    report = cascade.fit(data, threads=1, **options).to_dict()
    return {
        "R": holds(report["negative_binomial"]["corrected"]["R_interval"], R),
        "subcritical": R > 1 and report["verdict"]["code"] == "subcritical",
        "doubted": report["selection"]["outcome"] not in ("sharp", "as_given"),
    }


MEANS = ("R = 0.5", "R = 0.9", "R = 1.5", "R = 2.5")


@dataclass(frozen=True)
class CoversIfBounded(Covers):
    def judge(self, values: list[float], largest_size: bool) -> Cell:
        cell = super().judge(values, largest_size)
        return Cell(cell.text, cell.sound or not largest_size)


MEASURES = [
    CoversIfBounded("R", "R covered"),
    Stays("subcritical", "growth called subcritical", under=1e-9),
    Stays("doubted", "sharp threshold doubted", under=math.inf),
]


def study(
    truth: str,
    make: Callable[..., Data],
    law: Callable[[float], Children] = negative_binomial,
    unbounded: tuple[str, ...] = (),
    quick: bool = False,
) -> Study:
    truth += " (no bound)" if unbounded else ""
    run = partial(trial, make, law)
    return Study("cascade fit", truth, "", MEANS, run, MEASURES, quick, unbounded, sets=500)


def by_default(p: float, n: int) -> Callable[..., Data]:
    return partial(detected, "sentinel", p, n, "")


KINDS = ("sizes", "trees")
OTHER_LAWS = {"Poisson-lognormal": lognormal, "Heavy tail": heavy_tail, "Binomial": binomial}
OTHER_DATA: dict[str, Callable[..., Data]] = {
    "sizes up to 50+": capped,
    "independent detection": partial(detected, "independent", 0.3, 200, "independent:0.3"),
    "100 trees": partial(cut, "trees", 1, 0),
}

STUDIES = [
    study("Sizes up to 50+", capped, quick=True),
    study("Sizes in bands", banded),
    study("Several index cases", imported),
    study("Under way at a size drawn beforehand", stopped),
    # How far a cluster has got by a date says more than that its final size is at least so large.
    *[
        study(f"{n} clusters on a date, {what}", partial(ongoing, n, quiet, settled))
        for n, quiet, settled, what in (
            (40, None, 0, "under way if a case is to come"),
            (40, 14, 0, "under way if one came within 14 days"),
            (200, 14, 0, "under way if one came within 14 days"),
            (200, 14, 28, "the same, none begun within 28 days"),
        )
    ],
    *[
        study(
            f"{kind.capitalize()} detection, P = 0.3 {'given' if given else 'fitted'}",
            partial(detected, kind, 0.3, 200, kind + given),
        )
        for kind in ("independent", "sentinel")
        for given in (":0.3", "")
    ],
    study("Identical sequences, Q = 0.7 and P = 0.3", identical),
    study("Lengths up to 6+", lengths),
    study("Totals of 4 generations of 50 chains", totals),
    *[
        study(
            f"Default, 100 {kind} from {least} up, {strays} strays",
            partial(cut, kind, least, strays),
        )
        for kind in KINDS
        for least, strays in ((1, 0), (5, 0), (2, 3), (5, 3), (20, 3))
    ],
    study("Default, sizes up to 50+, Poisson", capped, partial(negative_binomial, k=math.inf)),
    study("Default, 100 trees by sentinels, P = 0.15", partial(noticed_trees, 0.15, 100)),
    study("Default, 100 trees by sentinels, P = 0.5", partial(noticed_trees, 0.5, 100)),
    study("Default, 100 sizes by sentinels, P = 0.15", by_default(0.15, 100)),
    study("Default, 500 sizes by sentinels, P = 0.3", by_default(0.3, 500)),
    # With a higher P, sizes look just like those of a larger k, seen in full.
    study("Default, 500 sizes by sentinels, P = 0.5", by_default(0.5, 500), unbounded=MEANS),
    *[
        study(f"{name}, {what}", make, law, unbounded=MEANS)
        for name, law in OTHER_LAWS.items()
        for what, make in OTHER_DATA.items()
    ],
]
