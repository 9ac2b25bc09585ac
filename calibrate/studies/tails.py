"""The headline of `fit`, on tails that approach a power law and on tails that do not."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import hubtail
import numpy as np
from numpy.random import Generator

from calibrate.harness import Cell, Measure, Seen, Study, share, standard_error

SETS: dict[int | str, int] = {"300": 500, "2,000": 1000, "50,000": 300, "1,000,000": 150}
CLASSIC_SETS: dict[int | str, int] = {"2,000": 200, "50,000": 50}
SIZES = tuple(map(str, SETS))
DOUBLING = np.append(2.0 ** np.arange(-8, 40), np.inf)
CENSUS = np.array([1, 2, 3, 5, 10, 20, 50, 100, np.inf])

Draw = Callable[[Generator, int], np.ndarray]


def pareto(rng: Generator, n: int, exponent: float = 2.5) -> np.ndarray:
    return np.exp(rng.standard_exponential(n) / (exponent - 1))


def in_degrees(rng: Generator, n: int, m: int, copying: float) -> np.ndarray:
    """Each new node's m edges copy an older edge's target, or else pick an older node.

    The exponent is 1 + 1 / copying. With the m added, 1/2 gives the Barabasi-Albert model.
    """
    older = np.repeat(np.arange(1, n), m)
    luck = rng.random(older.size)
    target, model = (luck * older).astype(int), (luck * (older - 1) * m).astype(int)
    waiting = (rng.random(older.size) < copying) & (older > 1)
    edges = np.flatnonzero(waiting)
    while edges.size:
        ready = ~waiting[model[edges]]
        done, edges = edges[ready], edges[~ready]
        target[done], waiting[done] = target[model[done]], False
    return np.bincount(target, minlength=n)


def barabasi_albert(rng: Generator, n: int, m: int = 1) -> np.ndarray:
    return np.asarray(m + in_degrees(rng, n, m, 0.5))


def yule(rng: Generator, n: int) -> np.ndarray:
    return rng.geometric(np.sqrt(1 - rng.random(n)))


def above_lognormal(rng: Generator, n: int) -> np.ndarray:
    values, join = rng.lognormal(0, 1, n), math.exp(1.28155)  # the top tenth
    top = values > join
    values[top] = join * pareto(rng, int(top.sum()))
    return values


def rounded(values: np.ndarray, unit: float | np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(values / unit) * unit)


def two_digits(rng: Generator, n: int) -> np.ndarray:
    tenths = 10 * pareto(rng, n)
    return np.asarray(rounded(tenths, 10 ** np.floor(np.log10(tenths) - 1)) / 10)


def heaped(rng: Generator, n: int, shares: dict[int, float]) -> np.ndarray:
    units = np.repeat(list(shares), rng.multinomial(n, list(shares.values())))
    return rounded(10 * pareto(rng, n), units)


def heaped_by_size(rng: Generator, n: int) -> np.ndarray:
    values = 10 * pareto(rng, n)
    units = np.array([5, 10, 100])[np.digitize(values, [47.5, 145])]
    units[: rng.binomial(n, 0.5)] = 1
    return rounded(values, units)


def with_outlier(values: np.ndarray, count: int = 1) -> np.ndarray:
    return np.append(values[count:], 100 * values.max() * np.arange(1, count + 1))


def two_exponents(rng: Generator, n: int) -> np.ndarray:
    steep = rng.binomial(n, 0.5)
    return np.append(pareto(rng, n - steep), pareto(rng, steep, 4))


def random_graph(rng: Generator, n: int) -> np.ndarray:
    return np.bincount(rng.integers(n, size=2 * rng.poisson(3 * n)), minlength=n)


def cut_off(rng: Generator, n: int, scale: float) -> np.ndarray:
    values = pareto(rng, 2 * n, 2)
    return values[values < rng.exponential(scale, 2 * n)][:n]


@dataclass(frozen=True)
class Law:
    draw: Draw
    exponent: float | None = None  # of the density's tail, if that is a power law
    judged_from: str | None = "2,000"  # the least size at which verdicts are bounded, if any is
    bins: np.ndarray | None = None
    xmin: float | tuple[float, float] | None = None
    xmax: float | None = None


LAWS = {
    "Pareto 2.5": Law(pareto, 2.5),
    "Pareto 1.8": Law(partial(pareto, exponent=1.8), 1.8),
    "Pareto 3.5": Law(partial(pareto, exponent=3.5), 3.5),
    "Pareto 1.1": Law(partial(pareto, exponent=1.1), 1.1),
    "Zipf 2.5": Law(lambda rng, n: rng.zipf(2.5, n), 2.5),
    "Barabasi-Albert, m = 1": Law(barabasi_albert, 3),
    "Barabasi-Albert, m = 3": Law(partial(barabasi_albert, m=3), 3),
    "Growth with alpha = 0.8": Law(lambda rng, n: 1 + in_degrees(rng, n, 1, 0.4), 3.5),
    "Price, m = 3": Law(partial(in_degrees, m=3, copying=0.75), 7 / 3),
    "Yule 3": Law(yule, 3),
    "Lomax 3": Law(lambda rng, n: rng.pareto(2, n), 3),
    # The bodies of these two reach so far that 2,000 values show little else.
    "Student's t, 3 degrees": Law(lambda rng, n: np.abs(rng.standard_t(3, n)), 4, "50,000"),
    "Burr 3": Law(lambda rng, n: np.sqrt(rng.pareto(1, n)), 3, "50,000"),
    "Frechet 3": Law(lambda rng, n: 1 / rng.weibull(2, n), 3),
    "Cauchy, both signs": Law(lambda rng, n: rng.standard_cauchy(n), 2),
    "Inverse gamma 3": Law(lambda rng, n: 1 / rng.standard_gamma(2, n), 3),
    "Pareto 2.5 mixed with Pareto 4": Law(two_exponents, 2.5),
    "Pareto plus 0.15": Law(lambda rng, n: pareto(rng, n) + 0.15, 2.5),
    "Pareto times a lognormal": Law(lambda rng, n: pareto(rng, n) * rng.lognormal(0, 0.5, n), 2.5),
    "Poisson with a Pareto mean": Law(lambda rng, n: rng.poisson(3 * pareto(rng, n)), 2.5),
    "Pareto above a lognormal body": Law(above_lognormal, 2.5),
    "Pareto to two digits": Law(two_digits, 2.5),
    "Pareto to the nearest 0.5": Law(lambda rng, n: rounded(pareto(rng, n), 0.5), 2.5),
    "Zipf times 10": Law(lambda rng, n: 10 * rng.zipf(2.5, n), 2.5),
    "Pareto heaped on 5s": Law(partial(heaped, shares={1: 0.6, 5: 0.4}), 2.5),
    "Pareto heaped on 5s, 10s and 100s": Law(
        partial(heaped, shares={1: 0.4, 5: 0.25, 10: 0.25, 100: 0.1}), 2.5
    ),
    "Pareto heaped by size": Law(heaped_by_size, 2.5),
    "Pareto with the top 2% capped": Law(lambda rng, n: pareto(rng, n).clip(max=13.5), 2.5),
    "Lomax in doubling bins": Law(lambda rng, n: rng.pareto(1.5, n), 2.5, bins=DOUBLING),
    "Yule in 8 bins, the last open": Law(yule, 3, bins=CENSUS),
    "Pareto, `--xmin 2`": Law(pareto, 2.5, xmin=2),
    "Zipf 2.5, `--xmin 1`": Law(lambda rng, n: rng.zipf(2.5, n), 2.5, xmin=1),
    "Yule, `--xmin 1`": Law(yule, 3, xmin=1),
    "Yule, `--xmin 2:20`": Law(yule, 3, xmin=(2, 20)),
    "Zipf 2, `--xmax 100`": Law(lambda rng, n: rng.zipf(2, n), 2, xmax=100),
    "Power 0.5, `--xmax 1000`": Law(lambda rng, n: rng.uniform(1, 32, n) ** 2, 0.5, xmax=1000),
    "Frechet 3, `--xmin 1` (no bound)": Law(lambda rng, n: 1 / rng.weibull(2, n), 3, None, xmin=1),
    "Power 2.5 times log x (no bound)": Law(
        lambda rng, n: pareto(rng, n) * pareto(rng, n), 2.5, None
    ),
    "Poisson": Law(lambda rng, n: rng.poisson(10, n)),
    "Random graph": Law(random_graph),
    "Geometric": Law(lambda rng, n: rng.geometric(0.2, n)),
    "Exponential": Law(lambda rng, n: rng.standard_exponential(n)),
    "Poisson and an outlier": Law(lambda rng, n: with_outlier(rng.poisson(10, n))),
    "Geometric and an outlier": Law(lambda rng, n: with_outlier(rng.geometric(0.2, n))),
    "Exponential and an outlier": Law(lambda rng, n: with_outlier(rng.standard_exponential(n))),
    "Negative binomial 0.3": Law(lambda rng, n: rng.negative_binomial(0.3, 0.02, n)),
    "Weibull 0.5": Law(lambda rng, n: rng.weibull(0.5, n)),
    "Lognormal, sigma 1": Law(lambda rng, n: rng.lognormal(0, 1, n)),
    "Lognormal, sigma 2": Law(lambda rng, n: rng.lognormal(0, 2, n)),
    "Lognormal, sigma 2, rounded up": Law(lambda rng, n: np.ceil(rng.lognormal(0, 2, n))),
    "Lognormal in doubling bins": Law(lambda rng, n: rng.lognormal(0, 2, n), bins=DOUBLING),
    "Lognormal, `--xmax 100`": Law(lambda rng, n: rng.lognormal(0, 2, n), xmax=100),
    "Exponent 2, cut off at 50 (no bound)": Law(partial(cut_off, scale=50), None, None),
    "Exponent 2, cut off at 1,000 (no bound)": Law(partial(cut_off, scale=1000), None, None),
    "Geometric and three outliers (no bound)": Law(
        lambda rng, n: with_outlier(rng.geometric(0.2, n), 3), None, None
    ),
}


# The classic analysis needs its bootstraps, so it is run on a few laws and sets.
COMPARED = [
    "Pareto 2.5",
    "Barabasi-Albert, m = 1",
    "Lomax 3",
    "Pareto to two digits",
    "Pareto heaped by size",
    "Pareto with the top 2% capped",
    "Geometric and an outlier",
    "Lognormal, sigma 2",
    "Exponent 2, cut off at 50 (no bound)",
]


def fitted(law: Law, rng: Generator, size: str, **options: Any) -> dict[str, Any]:
    values = law.draw(rng, int(size.replace(",", "")))
    if law.bins is not None:
        counts = np.histogram(values, law.bins)[0]
        options |= {"counts": counts, "kind": "bins", "discrete": values.dtype.kind == "i"}
        values = law.bins
    return hubtail.fit(values, xmin=law.xmin, xmax=law.xmax, threads=1, **options).to_dict()


def interval_seen(interval: list[float | None] | None, exponent: float | None) -> Seen:
    """No interval covers nothing, and an end that is None is infinite."""
    if exponent is None or interval is None:
        return {"covered": False, "width": math.inf}
    low = -math.inf if interval[0] is None else interval[0]
    high = math.inf if interval[1] is None else interval[1]
    return {"covered": low <= exponent <= high, "width": high - low}


def headline_trial(name: str, rng: Generator, size: str) -> Seen:
    fit = fitted(LAWS[name], rng, size, replicates=0, resamples=0, compare=None)
    verdict = fit["verdict"]["code"]
    interval = None if verdict == "too_little_data" else fit["tail"]["interval"]
    return {"accepted": verdict == "plausible", **interval_seen(interval, LAWS[name].exponent)}


def classic_trial(name: str, rng: Generator, size: str) -> Seen:
    law = LAWS[name]
    fit = fitted(law, rng, size, replicates=100, resamples=99 if law.exponent else 0, seed=rng)
    interval = fit["intervals"]["exponent"] if law.exponent else None
    accepted = fit["power_law"]["verdict"] in ("plausible", "supported")
    return {"accepted": accepted, **interval_seen(interval, law.exponent)}


@dataclass(frozen=True)
class Rate(Measure):
    """A share that should be from `least` to `most`, within its Monte Carlo error."""

    least: float = 0
    most: float = 1
    at_every_size: bool = False

    def judge(self, values: list[float], largest_size: bool) -> Cell:
        low = self.least - 3.3 * standard_error(self.least, len(values))
        high = self.most + 3.3 * standard_error(self.most, len(values))
        sound = share(values, low, high).sound or not (largest_size or self.at_every_size)
        return Cell(f"{100 * np.mean(values):.0f}", sound)


class Median(Measure):
    def judge(self, values: list[float], largest_size: bool) -> Cell:
        return Cell(f"{np.median(values):.2g}", True)


def measures(law: Law, accepted: str, bounded: bool) -> list[Measure]:
    if law.exponent is None:
        return [Rate("accepted", accepted, most=0.05)]
    return [
        Rate("covered", "% covered", least=0.9, at_every_size=bounded),
        Rate("accepted", accepted, least=0.8),
        Median("width", "median width"),
    ]


def headline_study(name: str, law: Law) -> Study:
    return Study(
        "fit",
        name,
        "",
        SIZES,
        partial(headline_trial, name),
        measures(law, "% `plausible`", law.judged_from is not None),
        quick=name in ("Barabasi-Albert, m = 1", "Pareto heaped by size", "Lognormal, sigma 1"),
        unbounded=SIZES[: SIZES.index(law.judged_from)] if law.judged_from else SIZES,
        most_sets=SETS,
    )


def classic_study(name: str) -> Study:
    """Its data sets are the first of the headline's, as they have the same seeds."""
    sizes = tuple(map(str, CLASSIC_SETS))
    described = measures(LAWS[name], "% accepted by the classic analysis", bounded=False)
    trial = partial(classic_trial, name)
    return Study("fit", name, "", sizes, trial, described, unbounded=sizes, most_sets=CLASSIC_SETS)


STUDIES = [
    *(headline_study(name, law) for name, law in LAWS.items()),
    *map(classic_study, COMPARED),
]
