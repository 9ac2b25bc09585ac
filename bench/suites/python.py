"""The Python package beside the C calls that it wraps, and beside powerlaw and NetworkX."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace

from bench import inputs
from bench.harness import (
    HUBTAIL,
    ROOT,
    Bench,
    Job,
    Measurement,
    Row,
    Target,
    at_most,
    data_set,
    hubtail,
    own_program,
    peer_row,
)
from bench.suites.fit import fit

INSIDE = "the call alone"


def timed(bench: Bench, *arguments: object) -> Measurement:
    script = ROOT / "bench" / "programs" / "python_calls.py"
    return bench.measure_inside((sys.executable, script, HUBTAIL.parent, *arguments))


def function(bench: Bench, name: str, argument: object, **keywords: object) -> Measurement:
    return timed(bench, "function", name, json.dumps(argument), json.dumps(keywords))


def beside(ours: Measurement, c: Measurement, program: str, note: str) -> Iterator[Row]:
    yield Row(program, c, note=note)
    yield replace(at_most("Python", ours, c, 1.1), note=INSIDE)


def importing(bench: Bench) -> Iterator[Row]:
    ours = timed(bench, "import")
    target = Target("≤ 30 ms", ours.seconds <= 0.03)
    yield Row("import hubtail", ours, targets=(target,), note="after NumPy")


def overhead(bench: Bench) -> Iterator[Row]:
    count = 1000
    ours = timed(bench, "small_fits", count)
    each = 1e6 * ours.seconds / count
    note = f"{count:,} fits of 100 values, C included: {each:.0f} µs each"
    yield Row("Python", ours, targets=(Target("≤ 100 µs each", each <= 100),), note=note)


def large_fit(bench: Bench) -> Iterator[Row]:
    n = bench.size(10_000_000, 10_000)
    path = inputs.pareto_values(n)
    ours = function(bench, "fit", str(path), replicates=0, resamples=0, compare=None)
    yield from beside(ours, bench.measure(fit(path)), "hubtail fit", f"{n:,} values")


def on_edges(bench: Bench, name: str, full_size: int) -> Iterator[Row]:
    edges = bench.size(full_size, 10_000)
    path = inputs.heavy_tailed_edges(edges)
    command = bench.measure(hubtail(name, path))
    ours = function(bench, name, str(path))
    yield from beside(ours, command, f"hubtail {name}", f"{edges:,} edges")


def large_simulation(bench: Bench) -> Iterator[Row]:
    trees = bench.size(200_000, 1000)
    options = ("--offspring", "60,2326,53,3", "--size", "2442:3250", "--trees", trees, "--seed", 1)
    command = bench.measure(hubtail("cascade", "simulate", *options))
    ours = function(
        bench, "cascade.simulate", [60, 2326, 53, 3], size=[2442, 3250], trees=trees, seed=1
    )
    yield from beside(ours, command, "hubtail cascade simulate", f"{trees:,} trees")


def large_growth(bench: Bench) -> Iterator[Row]:
    nodes = bench.size(10_000_000, 10_000)
    c = bench.measure_inside((own_program("grow_into"), nodes, 4, 1, "simple"))
    ours = function(bench, "grow", nodes, edges_per_node=4, seed=1)
    yield from beside(ours, c, "hubtail_grow_into", f"{nodes:,} nodes with 4 edges each")


def alternatives(bench: Bench) -> Iterator[Row]:
    path = data_set("values/cities.txt")
    ours = timed(bench, "compare", path)
    yield Row("Python", ours, note=f"a fit of the cities with all alternatives; {INSIDE}")
    yield peer_row("powerlaw", timed(bench, "powerlaw", path), ours, speedup=100, note=INSIDE)


def growth(bench: Bench) -> Iterator[Row]:
    nodes = bench.size(250_000, 10_000)
    ours = function(bench, "grow", nodes, edges_per_node=4, seed=1)
    yield Row("Python", ours, note=f"{nodes:,} nodes with 4 edges each; {INSIDE}")
    theirs = timed(bench, "networkx", nodes, 4)
    yield peer_row("NetworkX", theirs, ours, speedup=100, note="also builds a graph object")


JOBS: dict[str, Job] = {
    "import": importing,
    "overhead": overhead,
    "fit": large_fit,
    "degrees": lambda bench: on_edges(bench, "degrees", 10_000_000),
    "attach": lambda bench: on_edges(bench, "attach", 1_000_000),
    "simulate": large_simulation,
    "grow": large_growth,
    "alternatives": alternatives,
    "networkx": growth,
}
