"""Each family as the main model at the defaults, which has no peer in these benchmarks."""

import json
from collections.abc import Iterator

import numpy as np

from bench import inputs
from bench.harness import Bench, Job, Row, cached_input, hubtail

MU, SIGMA = 2.0, 1.2
FAMILIES = ("lognormal", "cutoff", "weibull", "exponential", "yule")


def rows(bench: Bench, n: int, discrete: bool) -> Iterator[Row]:
    def make() -> Iterator[str]:
        values = np.random.default_rng(0).lognormal(MU, SIGMA, n)
        return inputs.lines(np.round(values).astype(np.int64) if discrete else values)

    path = cached_input(f"lognormal-{'counts' if discrete else 'reals'}-{n}.txt", make)
    yield Row("no family", bench.measure(hubtail("fit", path, "--json")), note=f"{n:,} values")
    for name in FAMILIES if discrete else FAMILIES[:-1]:
        ours = bench.measure(hubtail("fit", path, "--family", name, "--json"))
        family = json.loads(ours.output)["family"]
        wrong = name == "lognormal" and abs(family["parameters"]["sigma"] - SIGMA) > 0.1
        note = f"{family['n_tail']:,} in the tail, {family['verdict']['code']}"
        yield Row(name, ours, note=note, fault=f"{family['parameters']}" if wrong else "")


def counts(bench: Bench) -> Iterator[Row]:
    return rows(bench, bench.size(20_000, 5_000), True)


def reals(bench: Bench) -> Iterator[Row]:
    return rows(bench, bench.size(1_000_000, 5_000), False)


JOBS: dict[str, Job] = {"counts": counts, "reals": reals}
