"""The classic analysis of `fit` on power laws, heavy tails that resemble them, and light tails."""

from collections.abc import Callable
from functools import partial

import hubtail
import numpy as np

from calibrate.harness import Bias, Covers, Errs, Finds, Measure, Seen, Study

XMIN = 10

Draw = Callable[[np.random.Generator, int], np.ndarray]


def pareto(exponent: float, rng: np.random.Generator, n: int) -> np.ndarray:
    return XMIN * (1 + rng.pareto(exponent - 1, n))


def kept(draw: Draw, rng: np.random.Generator, n: int) -> np.ndarray:
    """n values from a sampler that keeps only some of its draws."""
    values = draw(rng, n)
    while len(values) < n:
        values = np.append(values, draw(rng, n))
    return values[:n]


def zipf(exponent: float, rng: np.random.Generator, n: int) -> np.ndarray:
    """Thins the rounded-down Pareto law to the masses k^-exponent."""

    def excess(k: np.ndarray | int) -> np.ndarray:
        return np.asarray(-k * np.expm1((1 - exponent) * np.log1p(1 / k)))

    k = np.floor(pareto(exponent, rng, n))
    return np.extract(rng.random(n) * excess(k) < excess(XMIN), k)


def above_flat_body(tail: Draw, discrete: bool, rng: np.random.Generator, n: int) -> np.ndarray:
    body = rng.uniform(1, XMIN, rng.binomial(n, 0.5))
    return np.append(np.floor(body) if discrete else body, tail(rng, n - len(body)))


def above_smooth_body(exponent: float, rng: np.random.Generator, n: int) -> np.ndarray:
    """Below XMIN the density is exponential, and meets the tail with the same slope."""
    body_mass, tail_mass = np.expm1(exponent) / exponent, 1 / (exponent - 1)
    u = rng.random(rng.binomial(n, body_mass / (body_mass + tail_mass)))
    body = -XMIN / exponent * np.log1p(u * np.expm1(-exponent))
    return np.append(body, pareto(exponent, rng, n - len(body)))


def lognormal(rng: np.random.Generator, n: int) -> np.ndarray:
    values = XMIN * rng.lognormal(0, 2, n)
    return values[values >= XMIN]


def cut_off(rng: np.random.Generator, n: int) -> np.ndarray:
    values = zipf(2, rng, n)
    return values[rng.exponential(100 * XMIN, len(values)) > values]


def light(rng: np.random.Generator, n: int, name: str) -> np.ndarray:
    if name == "Poisson":
        return rng.poisson(10, n)
    if name == "geometric":
        return rng.geometric(0.1, n)
    return rng.exponential(1, n) if name == "exponential" else np.abs(rng.normal(0, 1, n))


def trial(
    draw: Draw, exponent: float | None, xmin: float | None, rng: np.random.Generator, n: int
) -> Seen:
    """`exponent` is None unless the tail is a power law."""
    values = draw(rng, n)
    fit = hubtail.fit(
        values, xmin=xmin, replicates=200, resamples=199 if exponent else 0, seed=rng, threads=1
    ).to_dict()
    better = {name: one["standing"] == "better" for name, one in fit["alternatives"].items()}
    seen = {
        **better,
        "vuong": any(wins for name, wins in better.items() if name != "cutoff"),
        "rejected": fit["goodness_of_fit"]["p"] < 0.1,
        "passes": fit["power_law"]["verdict"] in ("plausible", "supported"),
        "caught": fit["power_law"]["verdict"] in ("rejected", "alternative"),
    }
    if exponent is None:
        return seen
    intervals, start = fit["intervals"], values[values >= XMIN].min(initial=np.inf)
    return seen | {
        "bias": fit["power_law"]["exponent"] - exponent,
        "exponent": intervals["exponent"][0] <= exponent <= intervals["exponent"][1],
        "xmin": intervals["xmin"][0] <= start <= intervals["xmin"][1],
    }


def study(
    truth: str,
    sizes: tuple[int, int, int],
    draw: Draw,
    exponent: float | None,
    xmin: float | None,
    measures: list[Measure],
    quick: bool = False,
) -> Study:
    truth += ", xmin known" if xmin else ""
    return Study(
        "fit", truth, "values", sizes, partial(trial, draw, exponent, xmin), measures, quick
    )


REJECTED = Errs("rejected", "p < 0.1 (200 replicates)", 0.1)
CUTOFF = Errs("cutoff", "the cutoff is `better`", 0.1)
VUONG = Errs("vuong", "any other rival is `better`", 0.1)
EXPONENT = Covers("exponent", "exponent covered (199 resamples)")
BIAS = Bias("bias", "exponent's bias", 0.02)
XMIN_COVERED = Covers("xmin", "xmin's range holds the tail's least value")
# The range is no confidence interval, and this row shows why.
XMIN_MISSED = Finds("xmin", "xmin's range holds it (no bound)")
PASSES = Errs("passes", "`plausible` or `supported`")
KNOWN, SCANNED, LIGHT = (50, 300, 3000), (100, 1000, 5000), (300, 3000, 10000)

STUDIES = [
    study(
        "Pareto, exponent 1.1",
        KNOWN,
        partial(pareto, 1.1),
        1.1,
        XMIN,
        [REJECTED, CUTOFF, EXPONENT],
        quick=True,
    ),
    study(
        "Zipf, exponent 6",
        KNOWN,
        partial(kept, partial(zipf, 6)),
        6,
        XMIN,
        [REJECTED, CUTOFF, VUONG, EXPONENT, BIAS],
    ),
    study(
        "Pareto, exponent 2.5, flat body",
        SCANNED,
        partial(above_flat_body, partial(pareto, 2.5), False),
        2.5,
        None,
        [REJECTED, CUTOFF, VUONG, EXPONENT, BIAS, XMIN_COVERED],
    ),
    study(
        "Zipf, exponent 2.5, flat body",
        SCANNED,
        partial(above_flat_body, partial(kept, partial(zipf, 2.5)), True),
        2.5,
        None,
        [REJECTED, CUTOFF, EXPONENT, XMIN_COVERED],
        quick=True,
    ),
    study(
        "Pareto, exponent 2.5, smooth body",
        SCANNED,
        partial(above_smooth_body, 2.5),
        2.5,
        None,
        [REJECTED, EXPONENT, BIAS, XMIN_MISSED],
    ),
    *(
        study(
            truth,
            sizes,
            partial(kept, draw),
            None,
            xmin,
            [Finds("caught", "`rejected` or `alternative`", at_least)],
        )
        for truth, draw in (
            ("Lognormal tail, sigma 2", lognormal),
            ("Zipf, exponent 2, cutoff at 100 xmin", cut_off),
        )
        for xmin, sizes, at_least in ((XMIN, KNOWN, 0.95), (None, SCANNED, 0.5))
    ),
    *(
        study(
            name.capitalize(),
            LIGHT,
            partial(light, name=name),
            None,
            None,
            [PASSES],
            quick=name == "Poisson",
        )
        for name in ("exponential", "geometric", "Poisson", "half-normal")
    ),
]
