"""Other families as the main model. NumPy draws each tail, from START up, above a flat body."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import hubtail
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from calibrate.harness import Cell, Covers, Errs, Finds, Measure, Seen, Stays, Study

Values = NDArray[np.float64]

START = 5
SIZES = (200, 2_000, 30_000)
# Few, since each repeats the search. With these numbers an exact bootstrap rejects 2 times in 21,
# and its interval covers 95%.
REPLICATES, RESAMPLES = 20, 39


@dataclass(frozen=True)
class Uniform(Measure):
    """p-values, which must pass a KS test at 0.1% against the uniform law on their grid."""

    def judge(self, values: list[float], largest_size: bool) -> Cell:
        counts = np.bincount(
            np.rint(np.multiply(values, REPLICATES)).astype(int), None, REPLICATES + 1
        )
        distance = abs(np.cumsum(counts / len(values) - 1 / len(counts))).max()
        return Cell(f"{distance:.3f}", bool(distance < 1.95 / math.sqrt(len(values))))


def first_of(size: int, propose: Callable[[], Values]) -> Values:
    kept = propose()
    while len(kept) < size:
        kept = np.append(kept, propose())
    return kept[:size]


def lognormal(rng: Generator, size: int, discrete: bool, mu: float, sigma: float) -> Values:
    def propose() -> Values:
        x = rng.lognormal(mu, sigma, size)
        x = np.round(x) if discrete else x
        return x[x >= START]

    return first_of(size, propose)


def weibull(rng: Generator, size: int, discrete: bool, beta: float, ln_scale: float) -> Values:
    scale = np.exp(ln_scale)
    hazard = ((START - discrete / 2) / scale) ** beta + rng.exponential(size=size)
    x: Values = scale * hazard ** (1 / beta)
    return np.round(x) if discrete else x


def exponential(rng: Generator, size: int, discrete: bool, lam: float) -> Values:
    x = START + rng.exponential(1 / lam, size)
    return np.floor(x) if discrete else x


def cutoff(rng: Generator, size: int, discrete: bool, alpha: float, lam: float) -> Values:
    def propose() -> Values:
        pure = rng.zipf(alpha, size) if discrete else START * (1 + rng.pareto(alpha - 1, size))
        x = pure.astype(np.float64)
        return x[(x >= START) & (rng.exponential(size=size) > lam * (x - START))]

    return first_of(size, propose)


def yule(rng: Generator, size: int, discrete: bool, alpha: float) -> Values:
    """A geometric law whose chance of success has a beta law."""
    return START - 1 + rng.geometric(rng.beta(alpha - 1, START, size)).astype(np.float64)


@dataclass(frozen=True)
class Law:
    tail: Callable[..., Values]
    parameters: dict[str, float]
    discrete: bool = False

    def __str__(self) -> str:
        numbers = ", ".join(f"{name} {value:g}" for name, value in self.parameters.items())
        return f"{'discrete ' * self.discrete}{self.tail.__name__}, {numbers}"

    def draw(self, rng: Generator, size: int) -> Values:
        n_tail = int(rng.binomial(size, 0.7))
        body = rng.uniform(1, START, size - n_tail)
        tail = self.tail(rng, n_tail, self.discrete, **self.parameters)
        return np.append(np.floor(body) if self.discrete else body, tail)


def fit(rng: Generator, *data: Any, **options: Any) -> Any:
    return hubtail.fit(*data, replicates=REPLICATES, seed=rng, threads=1, **options).family


def judge_true_fit(law: Law, rng: Generator, *data: Any, **options: Any) -> Seen:
    family = fit(rng, *data, family=law.tail.__name__, resamples=RESAMPLES, **options)
    p = family.goodness_of_fit.p
    seen = {"rejected": p < 0.1, "p": p, "alternative": family.verdict.code == "alternative"}
    for name, truth in law.parameters.items():
        low, high = getattr(family.intervals, name)
        seen[name] = (low is None or low <= truth) and (high is None or truth <= high)
    return seen


def true_trial(law: Law, options: dict[str, Any], rng: Generator, size: int) -> Seen:
    return judge_true_fit(law, rng, law.draw(rng, size), **options)


def measures_of(law: Law) -> list[Measure]:
    at_limit = law.parameters.get("lam") == 0
    return [
        Errs("rejected", "rejected at 10%", level=0.1),
        Uniform("p", "p's distance from uniform"),
        *([] if at_limit else [Errs("alternative", "verdict is `alternative`")]),
        *(Covers(name, f"{name}'s coverage") for name in law.parameters),
    ]


def true_study(law: Law, how: str, sets: int, **options: Any) -> Study:
    trial = partial(true_trial, law, options)
    command = f"fit --family {law.tail.__name__}"
    quick = law is EXPONENTIAL and "xmin" in options
    return Study(
        command, f"{law}, {how}", "values", SIZES, trial, measures_of(law), quick, sets=sets
    )


def huge_trial(law: Law, rng: Generator, size: int) -> Seen:
    """A histogram of a discrete cutoff, in which any bias of the bootstrap's groups would show."""
    k = np.arange(START, 40 / law.parameters["lam"])
    mass = k ** -law.parameters["alpha"] * np.exp(-law.parameters["lam"] * k)
    return judge_true_fit(law, rng, k, rng.multinomial(size, mass / mass.sum()), xmin=START)


def huge_study(law: Law) -> Study:
    sizes, trial = (10**6, 10**8, 10**10), partial(huge_trial, law)
    truth = f"{law}, a histogram"
    return Study("fit --family cutoff", truth, "values", sizes, trial, measures_of(law), sets=100)


def wrong_trial(name: str, law: Law, rng: Generator, size: int) -> Seen:
    values = law.draw(rng, size)
    fixed = fit(rng, values, family=name, resamples=0, xmin=START).verdict.code
    searched = fit(rng, values, family=name, resamples=0)
    plausible = searched.verdict.code == "plausible"
    return {
        "fixed": fixed == "rejected",
        "supported": searched.verdict.code == "supported",
        "plausible": plausible,
        "unwarned": plausible and searched.n_tail >= size / 10,
    }


def wrong_study(name: str, law: Law) -> Study:
    measures = (
        Finds("fixed", "rejected with xmin fixed", at_least=0.9),
        Stays("supported", "`supported` after a search", under=0.05),
        Finds("plausible", "`plausible` after a search (no bound)"),
        Finds("unwarned", "the same, on a tenth of the values or more (no bound)"),
    )
    trial = partial(wrong_trial, name, law)
    return Study(
        f"fit --family {name}", f"wrong: {law}", "values", SIZES, trial, measures, sets=100
    )


LOGNORMAL = Law(lognormal, {"mu": 2, "sigma": 1.2})
WEIBULL = Law(weibull, {"beta": 0.6, "ln_scale": 2})
EXPONENTIAL = Law(exponential, {"lam": 0.1})
CUTOFF = Law(cutoff, {"alpha": 1.5, "lam": 0.005})
CONTINUOUS = [LOGNORMAL, WEIBULL, EXPONENTIAL, CUTOFF]
DISCRETE = [Law(law.tail, law.parameters, True) for law in CONTINUOUS]
LAWS = [*CONTINUOUS, *DISCRETE, Law(yule, {"alpha": 2.5}, True)]

STUDIES = [
    *(true_study(law, "xmin searched", 100 if law.tail is cutoff else 150) for law in LAWS),
    *(true_study(law, "xmin fixed", 200, xmin=START) for law in LAWS),
    true_study(LOGNORMAL, "xmin 2:8 and xmax 60", 100, xmin=(2, 8), xmax=60),
    true_study(Law(cutoff, {"alpha": 2.5, "lam": 0}), "at the limit", 100, xmin=START),
    huge_study(DISCRETE[-1]),
    wrong_study("exponential", LOGNORMAL),
    wrong_study("lognormal", CUTOFF),
    wrong_study("weibull", CUTOFF),
    wrong_study("cutoff", Law(lognormal, {"mu": 3, "sigma": 1})),
    wrong_study("yule", DISCRETE[0]),
]
