"""The three estimators of the tail index, and the class that they give."""

from collections.abc import Callable
from functools import partial
from typing import Any

import hubtail
from numpy.random import Generator

from calibrate.harness import Bias, Errs, Finds, Seen, Stays, Study

Draw = Callable[[Generator, int], Any]

XI = 2 / 3  # an exponent of 2.5
NAMES = {"hill": "Hill", "moments": "moments", "kernel": "kernel"}
POWER_LAW_CLASSES = ("other_power_law", "divergent_second_moment")


def burr(rng: Generator, size: int) -> Any:
    return (1 / rng.random(size) - 1) ** XI


def degrees(rng: Generator, size: int) -> Any:
    """As in a random graph whose expected degrees follow a power law."""
    return rng.poisson(3 * (1 + rng.pareto(1 / XI, size)))


def geometric(rng: Generator, size: int) -> Any:
    return rng.geometric(0.2, size)


def lognormal(rng: Generator, size: int) -> Any:
    return rng.lognormal(0, 1.5, size)


def classed(values: Any, rng: Generator) -> hubtail.Result:
    return hubtail.fit(
        values, tail_index=True, replicates=0, resamples=0, compare=None, seed=rng, threads=1
    )


def trial(draw: Draw, rng: Generator, size: int) -> Seen:
    fit = classed(draw(rng, size), rng)
    index = fit.tail_index
    errors = {name: index[name].xi - XI for name in NAMES if index[name].xi is not None}
    return {
        **errors,
        "power law": index["class"] in POWER_LAW_CLASSES,
        "plausible": fit.verdict.code == "plausible",
        "divergent": index["class"] == "divergent_second_moment",
    }


def study(truth: str, draw: Draw, *measures: Any, quick: bool = False) -> Study:
    sizes = (300, 2_000, 10_000)
    return Study("fit --tail-index", truth, "values", sizes, partial(trial, draw), measures, quick)


# These estimators trade bias against variance, so some bias stays at any size.
HEAVY = (
    *(Bias(key, f"bias of xi = 0.667, {name}", within=0.05) for key, name in NAMES.items()),
    Finds("power law", "classed a power law", at_least=0.95),
    Finds("plausible", "the verdict is `plausible`", at_least=0.8),
)

STUDIES = [
    study("Burr, exponent 2.5", burr, *HEAVY),
    study("Poisson counts with Pareto means, exponent 2.5", degrees, *HEAVY),
    study(
        "geometric",
        geometric,
        Errs("power law", "classed a power law"),
        Errs("plausible", "the verdict is `plausible`"),
        quick=True,
    ),
    # The published classes are no test, and the report says so: these rows only show the rates.
    study(
        "lognormal, sigma 1.5",
        lognormal,
        Finds("power law", "classed a power law (the published rule; no bound)"),
        Finds("divergent", "and with a divergent second moment (no bound)"),
        Stays("plausible", "the verdict is `plausible`", under=0.05),
    ),
]
