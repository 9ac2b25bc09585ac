"""Preferential attachment into memory beside other generators, into files, and down a pipe."""

import json
import math
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from bench.harness import (
    Bench,
    Command,
    Job,
    Measurement,
    Row,
    Target,
    at_most,
    hubtail,
    measure_once,
    own_program,
    peer_program,
    peer_row,
    peer_script,
    require_two_cores,
)

PEERS = {
    "NetworKit": "also builds a graph object",
    "igraph": "also builds a graph object",
    "rustworkx": "also builds a graph object",
    "NetworkX": "Holme and Kim's model, whose friends are those of one target; builds a graph too",
    "KaGen": "builds no graph object, but always lists each edge both ways in 64-bit ids, sorts "
    "them and drops repeats",
}


@dataclass(frozen=True)
class Model:
    m: int
    power: float = 1
    kind: str = "simple"
    option: tuple[str, float] | tuple[()] = ()
    edges: int = 10**7

    def arguments(self, bench: Bench) -> tuple[object, ...]:
        each = self.option[1] / 2 if self.option and self.option[0] == "mean-degree" else self.m
        nodes = int(bench.size(self.edges, 10**5) / each)
        return nodes, self.m, self.power, self.kind, *self.option


def disagreement(theirs: Measurement, ours: Measurement, same_law: bool = True) -> str:
    """Allows for chance, and for KaGen's start from one node and its dropped repeats."""
    their, our = json.loads(theirs.output), json.loads(ours.output)
    if abs(their["edges"] - our["edges"]) > 6 * math.sqrt(our["edges"]):
        return f"{their['edges']:,} edges, not {our['edges']:,}"
    if not same_law:
        return ""
    apart = np.abs(np.subtract(their["least_degrees"], our["least_degrees"])).max()
    return "the degree laws differ" if apart > 6 * math.sqrt(sum(our["least_degrees"])) else ""


def our_run(bench: Bench, model: Model) -> tuple[Measurement, Row]:
    ours = bench.measure_inside((own_program("grow_into"), *model.arguments(bench)))
    edges = json.loads(ours.output)["edges"]
    timed = "each program times its own allocation and generation, without start-up"
    return ours, Row("hubtail", ours, note=f"{edges:,} edges into an array of 32-bit ids; {timed}")


def in_memory(model: Model, speedups: dict[str, float | None], bench: Bench) -> Iterator[Row]:
    ours, row = our_run(bench, model)
    yield row
    for peer, speedup in speedups.items():
        if bench.quick and not speedup:
            continue
        if not find_spec(peer.lower()):
            yield Row(peer, note="skipped: its Python package is not installed")
            continue
        theirs = bench.measure_inside(peer_script("grow.py", peer.lower(), *model.arguments(bench)))
        each = theirs.peak_bytes / json.loads(ours.output)["edges"]
        note = f"{PEERS[peer]}; {each:.0f} bytes an edge"
        fault = disagreement(theirs, ours, same_law=peer != "NetworkX")
        yield peer_row(peer, theirs, ours, speedup=speedup, note=note, fault=fault)


def aging(bench: Bench) -> Iterator[Row]:
    model, bins = Model(4, option=("aging", 1), edges=4 * 10**5), 100
    ours, row = our_run(bench, model)
    yield row
    theirs = bench.measure_inside(
        (peer_program("igraph_aging.c", "-ligraph"), *model.arguments(bench)[:2], 1, bins)
    )
    note = f"from C; less work, as it rounds ages to {bins} bins and keeps repeats"
    fault = disagreement(theirs, ours, same_law=False)
    yield peer_row("igraph", theirs, ours, speedup=2, note=note, fault=fault)


def grow(edges: int, m: int, *options: object, threads: int = 1) -> Command:
    model = ("--nodes", edges // m, "--edges-per-node", m, "--seed", 1)
    return hubtail("grow", *model, *options, threads=threads)


def files(bench: Bench) -> Iterator[Row]:
    edges = bench.size(10**7, 10**4)
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "edges.npy"), Path(folder, "edges.csv")
        npy, csv = (bench.measure(grow(edges, 1, "-o", path)) for path in paths)
        written = np.loadtxt(paths[1], dtype=np.int64, delimiter=",", skiprows=1)
        fault = "" if np.array_equal(np.load(paths[0]), written) else "the edges differ"
    yield Row("hubtail, .npy", npy, note=f"{len(written):,} edges, 1 a node, to a file")
    yield at_most("hubtail, CSV", csv, npy, 3, fault)


def piped(command: Command) -> Measurement:
    """One run, whose output is the number of bytes that it wrote."""
    return measure_once(("bash", "-c", 'exec "$@" > >("$0")', own_program("drain"), *command))


def pipe(bench: Bench) -> Iterator[Row]:
    require_two_cores()
    edges = bench.size(10**9, 10**5)
    two, one = (piped(grow(edges, 1, threads=threads)) for threads in (2, 1))
    small = [Target("under 100 MB", run.peak_bytes < 100e6) for run in (two, one)]
    note = (
        f"{edges:,} nodes with 1 edge each, as {int(two.output):,} bytes of CSV, to a 1 MiB pipe "
        "that is spliced to /dev/null; one run"
    )
    yield Row("hubtail, 2 threads", two, targets=(small[0],), note=note)
    ratio = one.seconds / two.seconds
    targets = (small[1], Target("ratio ≥ 1.8", ratio >= 1.8))
    fault = "" if one.output == two.output else "the outputs differ in length"
    yield Row("hubtail, 1 thread", one, ratio, targets, fault=fault)


def memory(bench: Bench) -> Iterator[Row]:
    edges = bench.size(10**8, 10**5)
    ours = piped(grow(edges, 4))
    per_edge = ours.peak_bytes / edges
    note = f"{edges:,} edges, 4 a node without repeats, to a pipe; {per_edge:.1f} bytes an edge"
    target = Target("≤ 8 bytes an edge", per_edge <= 8)
    yield Row("hubtail", ours, targets=(target,), note=f"{note}; one run")


LINEAR: dict[str, float | None] = {"NetworKit": 15, "rustworkx": None, "igraph": None}
RANDOM: dict[str, float | None] = dict.fromkeys(["NetworKit", "igraph", "rustworkx", "KaGen"], 2)

JOBS: dict[str, Job] = {
    "linear-1": partial(in_memory, Model(1), LINEAR),
    "linear-4": partial(in_memory, Model(4), LINEAR),
    "linear-4-repeats": partial(in_memory, Model(4, kind="multi"), {"KaGen": 2}),
    "directed": partial(in_memory, Model(4, kind="directed", edges=2 * 10**6), {"igraph": 2}),
    "directed-repeats": partial(
        in_memory, Model(4, kind="directed-multi", edges=2 * 10**6), {"igraph": 2}
    ),
    "power-0.5": partial(in_memory, Model(4, 0.5), {"igraph": 5}),
    "power-1.5": partial(in_memory, Model(4, 1.5), {"igraph": 5}),
    "aging": aging,
    "closure": partial(in_memory, Model(4, option=("closure", 0.5), edges=10**6), {"NetworkX": 2}),
    "random": partial(in_memory, Model(1, option=("mean-degree", 8), edges=4 * 10**6), RANDOM),
    "csv": files,
    "pipe": pipe,
    "memory": memory,
}
