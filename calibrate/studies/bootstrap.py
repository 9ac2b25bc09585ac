"""The shortcuts of large bootstraps, beside a twin in which NumPy draws every value of every sample
and hubtail only fits it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import hubtail
import numpy as np
from numpy.random import Generator

from calibrate.harness import Bias, Covers, Errs, Seen, Study
from calibrate.studies.fit import XMIN, above_flat_body, kept, pareto, zipf

VALUES = 20_000
SAMPLES = 199
TWIN_SAMPLES = 39
EDGES = np.append(np.geomspace(1, 100 * XMIN, 121), np.inf)

Fit = Callable[..., Any]


def fit_values(values: np.ndarray, **options: Any) -> Any:
    return hubtail.fit(values, compare=None, threads=1, **options)


def fit_bins(values: np.ndarray, **options: Any) -> Any:
    counts, _ = np.histogram(values, EDGES)
    return hubtail.fit(
        EDGES, counts, kind="bins", discrete=False, compare=None, threads=1, **options
    )


def tail_from(law: Any, rng: Generator, n: int) -> np.ndarray:
    """n values of a fitted law. Counts are thinned from the rounded-down Pareto law."""

    def excess(k: np.ndarray | float) -> np.ndarray:
        return np.asarray(-k * np.expm1((1 - law.exponent) * np.log1p(1 / k)))

    def draw(rng: Generator, n: int) -> np.ndarray:
        x: np.ndarray = law.xmin * (1 + rng.pareto(law.exponent - 1, n))
        k = np.floor(x)
        return k[rng.random(n) * excess(k) < excess(law.xmin)] if law.discrete else x

    return kept(draw, rng, n)


def full_bootstraps(fit: Fit, values: np.ndarray, law: Any, rng: Generator) -> tuple[float, float]:
    """The p-value, and the standard deviation of the resamples' exponents."""
    as_far, exponents = 0, []
    for _ in range(TWIN_SAMPLES):
        sample = rng.choice(values, len(values))
        exponents.append(fit(sample, replicates=0, resamples=0).power_law.exponent)
        body = sample[sample < law.xmin]
        sample = np.append(body, tail_from(law, rng, len(values) - len(body)))
        as_far += fit(sample, replicates=0, resamples=0).power_law.ks >= law.ks
    return as_far / TWIN_SAMPLES, float(np.std(exponents, ddof=1))


VERSIONS: dict[str, tuple[Fit, Callable[[Generator, int], np.ndarray], float]] = {
    "reals": (fit_values, partial(above_flat_body, partial(pareto, 2.5), False), 2.5),
    "counts": (fit_values, partial(above_flat_body, partial(kept, partial(zipf, 1.5)), True), 1.5),
    "120 bins": (fit_bins, partial(above_flat_body, partial(pareto, 2.5), False), 2.5),
}


def alone(rng: Generator, version: str) -> Seen:
    fit, draw, exponent = VERSIONS[version]
    result = fit(draw(rng, VALUES), replicates=SAMPLES, resamples=SAMPLES, seed=rng)
    low, high = result.intervals.exponent
    return {"rejected": result.goodness_of_fit.p < 0.1, "covered": low <= exponent <= high}


def beside_twin(rng: Generator, version: str) -> Seen:
    """Both draw as many resamples, so that the noise in their spreads has the same law."""
    fit, draw, _ = VERSIONS[version]
    values = draw(rng, VALUES)
    result = fit(values, replicates=TWIN_SAMPLES, resamples=TWIN_SAMPLES, seed=rng)
    p, spread = full_bootstraps(fit, values, result.power_law, rng)
    return {
        "p": result.goodness_of_fit.p - p,
        "rejected": (result.goodness_of_fit.p < 0.1) - (p < 0.1),
        "spread": np.log(result.intervals.exponent_sd / spread),
    }


TRUTH = f"{VALUES:,} values, half in a power-law tail"

STUDIES = [
    Study(
        "fit",
        TRUTH,
        "",
        tuple(VERSIONS),
        alone,
        [
            Errs("rejected", f"p < 0.1 ({SAMPLES} replicates)", 0.1),
            Covers("covered", f"exponent covered ({SAMPLES} resamples)"),
        ],
        sets=500,
    ),
    Study(
        "fit",
        f"{TRUTH}, less the full bootstrap ({TWIN_SAMPLES} samples)",
        "",
        tuple(VERSIONS),
        beside_twin,
        [
            Bias("p", "p", 0),
            Bias("rejected", "share with p < 0.1", 0),
            Bias("spread", "log of the resampled exponents' sd", 0),
        ],
        sets=150,
    ),
]
