"""Other families as the main model. poweRlaw is the one peer that also gives their p-value."""

import json
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from bench import inputs
from bench.harness import Bench, Job, Row, cached_input, hubtail, peer_row, peer_script

MU, SIGMA = 2.0, 1.2
FAMILIES = ("lognormal", "cutoff", "weibull", "exponential", "yule")
REPLICATES = 400


def lognormal_values(n: int, discrete: bool) -> Path:
    def make() -> Iterator[str]:
        values = np.random.default_rng(0).lognormal(MU, SIGMA, n)
        return inputs.lines(np.round(values[values > 0.5]).astype(np.int64) if discrete else values)

    return cached_input(f"lognormal-{'integers' if discrete else 'reals'}-{n}.txt", make)


def defaults(bench: Bench, n: int, discrete: bool) -> Iterator[Row]:
    path = lognormal_values(bench.size(n, 1000), discrete)
    yield Row("no family", bench.measure(hubtail("fit", path, "--json")), note=path.stem)
    for name in FAMILIES if discrete else FAMILIES[:-1]:
        ours = bench.measure(hubtail("fit", path, "--family", name, "--json"))
        family = json.loads(ours.output)["family"]
        wrong = name == "lognormal" and abs(family["parameters"]["sigma"] - SIGMA) > 0.2
        note = f"{family['n_tail']:,} in the tail, {family['verdict']['code']}"
        yield Row(name, ours, note=note, fault=f"{family['parameters']}" if wrong else "")


def beside_peer(bench: Bench, replicates: int) -> Iterator[Row]:
    """The searches try different candidates, so the answers are compared at the peer's xmin."""
    path = lognormal_values(bench.size(20_000, 300), True)
    fit = ("fit", path, "--family", "lognormal", "--resamples", 0, "--compare", "none", "--json")
    ours = bench.measure(hubtail(*fit, "--replicates", replicates))
    yield Row("hubtail", ours, note=f"{path.stem}, {replicates} replicates, and the power laws")
    timed = min(replicates, bench.size(4, 2))
    theirs = bench.extrapolate(partial(peer_script, "family.R", path), timed, replicates)
    answer = json.loads(theirs.output)
    there = bench.measure(hubtail(*fit, "--replicates", 0, "--xmin", answer.pop("xmin")))
    found = json.loads(there.output)["family"]["parameters"]
    agree = all(math.isclose(found[name], answer[name], rel_tol=0.01) for name in found)
    note = f"tries every xmin{f'; extrapolated from {timed} replicates' * (timed < replicates)}"
    yield peer_row("poweRlaw", theirs, ours, note=note, fault="" if agree else f"{answer}, {found}")


JOBS: dict[str, Job] = {
    "search": partial(beside_peer, replicates=0),
    "p-value": partial(beside_peer, replicates=REPLICATES),
    "counts": partial(defaults, n=10**5, discrete=True),
    "reals": partial(defaults, n=10**6, discrete=False),
}
