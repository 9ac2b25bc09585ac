"""The classic analysis of counts in bins. NumPy draws single values and bins them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import hubtail
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from calibrate.harness import Bias, Covers, Errs, Finds, Measure, Seen, Study

Draw = Callable[[Generator, int], NDArray[np.float64]]

EXPONENT = 2.5
SAMPLES = 200
DOUBLING = np.append(2.0 ** np.arange(-4, 21), np.inf)
CENSUS = np.array([1, 5, 10, 20, 50, 100, np.inf])


def pareto(rng: Generator, size: int) -> NDArray[np.float64]:
    return 1 + rng.pareto(EXPONENT - 1, size)


def with_body(rng: Generator, size: int) -> NDArray[np.float64]:
    """Half are uniform below 4, and half a power law from there."""
    return np.where(rng.random(size) < 0.5, rng.uniform(0.25, 4, size), 4 * pareto(rng, size))


def zipf(rng: Generator, size: int) -> NDArray[np.float64]:
    return rng.zipf(2, size).astype(float)


def very_heavy(rng: Generator, size: int) -> NDArray[np.float64]:
    """A body below 5, and counts from there of which most pass 100."""
    tail = rng.zipf(1.2, 3 * size).astype(float)
    return np.where(rng.random(size) < 0.7, rng.integers(1, 5, size), tail[tail >= 5][:size])


def lognormal(rng: Generator, size: int) -> NDArray[np.float64]:
    return rng.lognormal(1, 1, size)


def exponential(rng: Generator, size: int) -> NDArray[np.float64]:
    return rng.exponential(10, size)


def trial(draw: Draw, discrete: bool, exponent: float | None, rng: Generator, size: int) -> Seen:
    edges = CENSUS if discrete else DOUBLING
    counts, _ = np.histogram(draw(rng, size), edges)
    fit = hubtail.fit(
        edges,
        counts,
        kind="bins",
        discrete=discrete,
        replicates=SAMPLES,
        resamples=SAMPLES if exponent else 0,
        seed=rng,
        threads=1,
    )
    seen = {
        "rejected": fit.goodness_of_fit.p < 0.1,
        "passed": fit.power_law.verdict in ("plausible", "supported"),
        "supported": fit.power_law.verdict == "supported",
    }
    if exponent is None:
        return seen | {"not passed": not seen["passed"]}
    low, high = fit.intervals.exponent
    return seen | {"covered": low <= exponent <= high, "error": fit.power_law.exponent - exponent}


def study(truth: str, trial: Any, measures: Sequence[Measure], quick: bool = False) -> Study:
    return Study("fit --as bins", truth, "values", (100, 3_000, 30_000), trial, measures, quick)


TRUE_LAW = (
    Errs("rejected", f"rejected at 10% ({SAMPLES} replicates)", level=0.1),
    Covers("covered", f"exponent's coverage ({SAMPLES} resamples)"),
    Bias("error", "exponent's bias", within=0.01),
)

STUDIES = [
    study(
        "exponent 2.5 above a body, in bins that double",
        partial(trial, with_body, False, EXPONENT),
        TRUE_LAW,
        quick=True,
    ),
    study("Zipf, exponent 2, in 6 bins", partial(trial, zipf, True, 2), TRUE_LAW),
    study(
        "exponent 1.2 above a body, in 6 bins, mostly in the open one",
        partial(trial, very_heavy, True, 1.2),
        TRUE_LAW,
    ),
    study(
        "lognormal, sigma 1, in bins that double",
        partial(trial, lognormal, False, None),
        (
            Finds("rejected", f"rejected at 10% ({SAMPLES} replicates; no bound)"),
            Finds("not passed", "neither `plausible` nor `supported`", at_least=0.8),
            Errs("supported", "`supported`"),
        ),
    ),
    study(
        "exponential, in bins that double",
        partial(trial, exponential, False, None),
        (Errs("passed", "`plausible` or `supported`"),),
    ),
]
