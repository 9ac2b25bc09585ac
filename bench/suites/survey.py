"""A survey of a folder, beside plfit's p-values for the same degrees."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from bench import inputs
from bench.harness import INPUTS, Bench, Job, Row, cached_input, hubtail, peer_row
from bench.suites.fit import SMOKE_REPLICATES, parse_plfit, plfit

REPLICATES = 1000
SAMPLE = 5  # networks that plfit is timed on
TIMED_REPLICATES = 250


def network(nodes: int, index: int) -> Iterator[str]:
    """A simple Chung-Lu graph of mean degree near 10, with an exponent from 2.2 to 3.4."""
    exponent = 2.2 + 1.2 * (index % SAMPLE) / (SAMPLE - 1)
    uniform = np.random.default_rng(index).random((5 * nodes, 2))
    ends = np.sort((nodes * uniform ** ((exponent - 1) / (exponent - 2))).astype(np.int64))
    pairs = np.unique((ends[:, 0] * nodes + ends[:, 1])[ends[:, 0] != ends[:, 1]])
    yield "source,target\n"
    yield from inputs.lines(*np.divmod(pairs, nodes))


def networks(count: int, nodes: int) -> list[Path]:
    folder = f"survey-{count}-of-{nodes}"
    (INPUTS / folder).mkdir(parents=True, exist_ok=True)
    names = (f"{folder}/{folder}-{index:03}.csv" for index in range(count))
    return [cached_input(name, partial(network, nodes, i)) for i, name in enumerate(names)]


def folder(bench: Bench) -> Iterator[Row]:
    count, nodes = bench.size(200, SAMPLE), bench.size(10**4, 2000)
    paths = networks(count, nodes)
    ours = bench.measure(hubtail("survey", paths[0].parent, "--json"))
    rows = json.loads(ours.output)["networks"]
    untested = count - sum(len(row["sequences"]) for row in rows)
    note = f"{count} networks of up to {nodes:,} nodes, from their edges"
    yield Row("hubtail", ours, note=note, fault=f"{untested} were not tested" if untested else "")

    timed = bench.size(TIMED_REPLICATES, SMOKE_REPLICATES)
    commands = [partial(plfit, inputs.degrees_of(path)) for path in paths[:SAMPLE]]
    runs = [replace(bench, smoke=True).extrapolate(each, timed, REPLICATES) for each in commands]
    faults = []
    for row, run in zip(rows, runs, strict=False):
        law, theirs = row["sequences"][0]["power_law"], parse_plfit(run.output)
        # The two measure the KS distance differently, so they may choose different tails.
        if law["xmin"] == theirs.xmin and abs(law["exponent"] - theirs.exponent) > 1e-3:
            faults.append(f"the exponent is {theirs.exponent:g}, hubtail's {law['exponent']:g}")
    total = replace(runs[0], seconds=sum(run.seconds for run in runs) * count / SAMPLE)
    note = f"p-values alone; extrapolated from {timed} replicates on each of {SAMPLE} networks"
    yield peer_row("plfit", total, ours, speedup=50, note=note, fault="; ".join(faults))


JOBS: dict[str, Job] = {"folder": folder}
