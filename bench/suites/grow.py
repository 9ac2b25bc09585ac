"""Preferential attachment into memory beside other generators, into files, and down a pipe."""

import json
import math
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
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
    peer_row,
    peer_script,
    require_two_cores,
)

PEERS = {
    "NetworKit": "also builds a graph object",
    "igraph": "also builds a graph object",
    "rustworkx": "also builds a graph object",
    "KaGen": "builds no graph object, but always lists each edge both ways in 64-bit ids, sorts "
    "them and drops repeats",
}


@dataclass(frozen=True)
class Model:
    m: int
    power: float = 1
    multi: bool = False


def disagreement(theirs: Measurement, ours: Measurement, nodes: int) -> str:
    """Allows for chance, and for KaGen's start from one node and its dropped repeats."""
    their, our = json.loads(theirs.output), json.loads(ours.output)
    if abs(their["edges"] - our["edges"]) > math.sqrt(our["edges"]):
        return f"{their['edges']:,} edges, not {our['edges']:,}"
    apart = np.abs(np.subtract(their["least_degrees"], our["least_degrees"])).max()
    return "the degree laws differ" if apart > 5 * math.sqrt(nodes) else ""


def in_memory(bench: Bench, model: Model, speedups: dict[str, float | None]) -> Iterator[Row]:
    nodes = bench.size(10**7, 10**5) // model.m
    arguments = (nodes, model.m, model.power)
    ours = bench.measure_inside(
        (own_program("grow_into"), *arguments, "multi" if model.multi else "simple")
    )
    edges = json.loads(ours.output)["edges"]
    timed = "each program times its own allocation and generation, without start-up"
    yield Row("hubtail", ours, note=f"{edges:,} edges into an array of 32-bit ids; {timed}")
    for peer, speedup in speedups.items():
        if bench.quick and not speedup:
            continue
        if not find_spec(peer.lower()):
            yield Row(peer, note="skipped: its Python package is not installed")
            continue
        theirs = bench.measure_inside(peer_script("grow.py", peer.lower(), *arguments))
        note = f"{PEERS[peer]}; {theirs.peak_bytes / edges:.0f} bytes an edge"
        fault = disagreement(theirs, ours, nodes)
        yield peer_row(peer, theirs, ours, speedup=speedup, note=note, fault=fault)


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

JOBS: dict[str, Job] = {
    "linear-1": lambda bench: in_memory(bench, Model(1), LINEAR),
    "linear-4": lambda bench: in_memory(bench, Model(4), LINEAR),
    "linear-4-repeats": lambda bench: in_memory(bench, Model(4, multi=True), {"KaGen": 2}),
    "power-0.5": lambda bench: in_memory(bench, Model(4, 0.5), {"igraph": 5}),
    "power-1.5": lambda bench: in_memory(bench, Model(4, 1.5), {"igraph": 5}),
    "csv": files,
    "pipe": pipe,
    "memory": memory,
}
