"""The Hill, moments and kernel estimators with their double bootstrap, beside tailestim."""

import json
from collections.abc import Iterator

from bench import inputs
from bench.harness import Bench, Job, Row, Target, hubtail, peer_row, peer_script
from bench.suites.fit import fit

RESAMPLES = 500
TIMED_RESAMPLES = 20


def fault_of(output: str) -> str:
    index = json.loads(output)["tail_index"]
    exponents = {name: index[name]["exponent"] for name in ("hill", "moments", "kernel")}
    wrong = {name: x for name, x in exponents.items() if not abs(x - inputs.EXPONENT) < 0.2}
    return f"far from {inputs.EXPONENT}: {wrong}" if wrong else ""


def estimates(bench: Bench) -> Iterator[Row]:
    n = bench.size(1_000_000, 10_000)
    path = inputs.pareto_values(n)
    ours = bench.measure((*fit(path), "--tail-index"))
    yield Row("hubtail", ours, note=f"{n:,} values", fault=fault_of(ours.output))
    theirs = bench.extrapolate(
        lambda count: peer_script("tail_index.py", path, count), TIMED_RESAMPLES, RESAMPLES
    )
    note = f"timed on {TIMED_RESAMPLES} of {RESAMPLES} resamples, without retries"
    yield peer_row("tailestim", theirs, ours, speedup=20, note=note)


def large(bench: Bench) -> Iterator[Row]:
    n = bench.size(10**7, 10_000)
    ours = bench.measure(hubtail("fit", inputs.pareto_values(n), "--tail-index", "--json"))
    targets = (Target("under 5 s", ours.seconds < 5),)
    note = f"{n:,} values, with the rest of the default analysis"
    yield Row("hubtail", ours, targets=targets, note=note, fault=fault_of(ours.output))


JOBS: dict[str, Job] = {"estimates": estimates, "large": large}
