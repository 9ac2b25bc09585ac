"""The whole default `fit` of a large sample, beside reading it and fitting it once."""

import json
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from bench import inputs
from bench.harness import Bench, Job, Row, at_most, cached_input, hubtail
from bench.suites.fit import fit

LIMIT = 30


def pareto(rng: Generator, n: int) -> np.ndarray:
    return 1 + rng.pareto(inputs.EXPONENT - 1, n)


def with_body(rng: Generator, n: int) -> np.ndarray:
    return np.where(rng.random(n) < 0.8, rng.uniform(1, 100, n), 100 * pareto(rng, n))


LAWS: dict[str, Callable[[Generator, int], np.ndarray]] = {
    "pareto": pareto,
    "body": with_body,
    "lognormal": inputs.VALUES["lognormal"],
    "zipf": lambda rng, n: np.minimum(rng.zipf(1.5, n), 2**52),
    "body-counts": lambda rng, n: np.rint(with_body(rng, n)).astype(int),
    "lognormal-counts": lambda rng, n: np.ceil(inputs.VALUES["lognormal"](rng, n)).astype(int),
}


def text_of(law: str, n: int) -> Iterator[str]:
    return inputs.lines(LAWS[law](np.random.default_rng(0), n))


def whole_fit(law: str, power: int, bench: Bench) -> Iterator[Row]:
    n = bench.size(10**power, 10**4)
    path = cached_input(f"defaults-{law}-{n}.txt", partial(text_of, law, n))
    once, whole = bench.measure(fit(path)), bench.measure(hubtail("fit", path, "--json"))
    yield Row("one fit", once, note=f"{n:,} values, with no bootstrap or alternatives")
    result = json.loads(whole.output)
    drawn = result["goodness_of_fit"]["replicates"], result["intervals"]["resamples"]
    fault = "" if drawn == (2500, 1000) else f"the replicates and resamples are {drawn}"
    yield at_most("the defaults", whole, once, LIMIT, fault)


JOBS: dict[str, Job] = {
    f"{law}-1e{power}": partial(whole_fit, law, power) for power in (6, 7) for law in LAWS
}
