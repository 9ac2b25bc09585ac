"""Fits to counts in bins, which have no peer in these benchmarks."""

import json
from collections.abc import Iterator
from functools import partial

import numpy as np

from bench import inputs
from bench.harness import Bench, Job, Row, Target, cached_input, hubtail

VALUES = 10**7


def table(bins: int) -> Iterator[str]:
    """A power law from 1, in bins of equal ratio up to 1e4."""
    starts = np.geomspace(1, 1e4, bins)
    shares = -np.diff(starts ** (1 - inputs.EXPONENT), append=0)
    counts = np.random.default_rng(1).multinomial(VALUES, shares / shares.sum())
    yield "low,count\n"
    yield from (
        f"{start!r},{count}\n" for start, count in zip(starts.tolist(), counts, strict=True)
    )


def whole_fit(bench: Bench) -> Iterator[Row]:
    for bins in (20, 200, 2000)[: bench.size(3, 1)]:
        path = cached_input(f"bins-{bins}.csv", partial(table, bins))
        ours = bench.measure(hubtail("fit", path, "--as", "bins", "--json"))
        exponent = json.loads(ours.output)["power_law"]["exponent"]
        fault = "" if abs(exponent - inputs.EXPONENT) < 0.02 else f"the exponent is {exponent:g}"
        note = f"{VALUES:,} values, with the p-value, intervals and alternatives"
        targets = (Target("under 0.5 s", ours.seconds < 0.5),)
        yield Row(f"{bins:,} bins", ours, targets=targets, note=note, fault=fault)


JOBS: dict[str, Job] = {"fit": whole_fit}
