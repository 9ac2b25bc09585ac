"""Other families as the main model. NumPy draws each tail, from START up, above a flat body."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import hubtail
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from calibrate.harness import Covers, Errs, Finds, Measure, Seen, Study

Values = NDArray[np.float64]

START = 5
SIZES = (200, 2_000, 30_000)
# Few, since each repeats the search. With these numbers an exact bootstrap rejects 2 times in 21,
# and its interval covers 95%.
REPLICATES, RESAMPLES = 20, 39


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
        x = rng.zipf(alpha, size) * 1.0 if discrete else START * (1 + rng.pareto(alpha - 1, size))
        return x[(x >= START) & (rng.exponential(size=size) > lam * (x - START))]

    return first_of(size, propose)


def yule(rng: Generator, size: int, discrete: bool, alpha: float) -> Values:
    """A geometric law whose chance of success has a beta law."""
    return START - 1.0 + rng.geometric(rng.beta(alpha - 1, START, size))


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


def fit(law: Law, rng: Generator, size: int, **options: Any) -> Any:
    values = law.draw(rng, size)
    return hubtail.fit(
        values, replicates=REPLICATES, compare=None, seed=rng, threads=1, **options
    ).family


def true_trial(law: Law, options: dict[str, Any], rng: Generator, size: int) -> Seen:
    family = fit(law, rng, size, family=law.tail.__name__, resamples=RESAMPLES, **options)
    seen = {"rejected": family.goodness_of_fit.p < 0.1}
    for name, truth in law.parameters.items():
        low, high = getattr(family.intervals, name)
        seen[name] = (low is None or low <= truth) and (high is None or truth <= high)
    return seen


def true_study(law: Law, how: str, sets: int, **options: Any) -> Study:
    measures: list[Measure] = [Errs("rejected", "rejected at 10%", level=0.1)]
    measures += [Covers(name, f"{name}'s coverage") for name in law.parameters]
    trial = partial(true_trial, law, options)
    command = f"fit --family {law.tail.__name__}"
    return Study(command, f"{law}, {how}", "values", SIZES, trial, measures, sets=sets)


def wrong_trial(name: str, law: Law, rng: Generator, size: int) -> Seen:
    fixed = fit(law, rng, size, family=name, resamples=0, xmin=START)
    searched = fit(law, rng, size, family=name, resamples=0)
    return {
        "fixed": fixed.verdict == "rejected",
        "searched": searched.verdict not in ("plausible", "supported"),
    }


def wrong_study(name: str, law: Law) -> Study:
    measures = (
        Finds("fixed", "rejected with xmin fixed", at_least=0.9),
        Finds("searched", "neither `plausible` nor `supported` after a search (no bound)"),
    )
    trial = partial(wrong_trial, name, law)
    return Study(f"fit --family {name}", f"wrong: {law}", "values", SIZES, trial, measures, sets=50)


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
    wrong_study("exponential", LOGNORMAL),
    wrong_study("lognormal", CUTOFF),
    wrong_study("weibull", CUTOFF),
    wrong_study("cutoff", Law(lognormal, {"mu": 3, "sigma": 1})),
    wrong_study("yule", DISCRETE[0]),
]
