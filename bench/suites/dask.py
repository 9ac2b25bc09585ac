"""hubtail.dask: a network grown, freed of repeats and fitted by two workers of 1 GB each."""

import json
import sys
from collections.abc import Iterator

from bench.harness import HUBTAIL, ROOT, Bench, Job, Measurement, Row, Target, run


def edges_row(edges: int) -> Row:
    """One run, with no cap on its time. The memory is that of the larger worker."""
    script = ROOT / "bench" / "programs" / "dask_edges.py"
    output = run((sys.executable, script, HUBTAIL.parent, edges))[1]
    found = json.loads(output)
    ours = Measurement(found["seconds"], found["peak_bytes"], output)
    within = Target("≤ 1 GB a worker", ours.peak_bytes <= 1e9 and not found["restarted"])
    right = found["all_nodes"] and abs(found["exponent"] - 3) < 0.2
    note = f"{edges:,} edges, {edges / ours.seconds / 1e6:.1f} million a second"
    return Row("hubtail.dask", ours, targets=(within,), note=note, fault="" if right else output)


def hundred_million(bench: Bench) -> Iterator[Row]:
    yield edges_row(bench.size(10**8, 10**5))


def billion(bench: Bench) -> Iterator[Row]:
    yield edges_row(bench.size(10**9, 10**6))


JOBS: dict[str, Job] = {"hundred_million": hundred_million, "billion": billion}
