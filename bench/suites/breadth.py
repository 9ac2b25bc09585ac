"""Each command and its options, through C, Python and the command, from 1e2 to 1e7 items."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from bench import inputs
from bench.harness import (
    HUBTAIL,
    ROOT,
    SIZES,
    Bench,
    Failed,
    Job,
    Row,
    Target,
    hubtail,
    measure_once,
)

LOADED_CALL = ROOT / "bench" / "programs" / "loaded_call.py"
MOST_GROWTH = 20  # from 1e6 to 1e7 items: n log n gives 12, and leaving the caches adds to that

Options = dict[str, object]


@dataclass(frozen=True)
class Case:
    name: str
    data: Callable[[int], Path] | None
    options: Options = field(default_factory=dict)
    sized: Callable[[int], Options] = lambda n: {}  # the options that depend on the size
    most_growth: int = MOST_GROWTH


def command_line(options: Options) -> Iterator[object]:
    """The command's options for Python's keywords."""
    for keyword, value in options.items():
        name = "--as" if keyword == "kind" else "--" + keyword.replace("_", "-")
        yield from [name] if value is True else [name, value]


def times(bench: Bench, function: str, case: Case, n: int) -> tuple[float, float, float]:
    """The seconds inside the library in Python's call, of that whole call, and of the command."""
    options = {**case.options, **case.sized(n), "seed": 1}
    files = [case.data(n)] if case.data else []
    writes_edges = function == "grow" and "degrees" not in options
    output = ("--format", "npy", "-o", "/dev/null") if writes_edges else ()
    with tempfile.TemporaryDirectory() as folder:
        if "report" in options:
            options["report"] = f"{folder}/report.html"
        words = (*function.split("."), *files, *command_line(options), *output)
        command = bench.measure(hubtail(*words))
        call = (sys.executable, LOADED_CALL, HUBTAIL.parent, function, json.dumps(options), *files)
        python = json.loads(measure_once(call).output)
    return python["c_seconds"], python["seconds"], command.seconds


def job(function: str, cases: list[Case], bench: Bench) -> Iterator[Row]:
    for case in cases:
        try:
            grid = [times(bench, function, case, n) for n in SIZES[: bench.size(len(SIZES), 2)]]
        except Failed as reason:
            yield Row(case.name, fault=str(reason))
            continue
        growth = max(large / small for small, large in zip(*grid[-2:], strict=True))
        target = Target(f"growth ≤ {case.most_growth}", growth <= case.most_growth)
        yield Row(case.name, ratio=growth, targets=(target,), by_size=tuple(grid))


def values(recipe: str) -> Callable[[int], Path]:
    return partial(inputs.values, recipe)


def edges(change: str) -> Callable[[int], Path]:
    return lambda n: inputs.changed(change, inputs.heavy_tailed_edges(n))


def one_tree(n: int) -> Path:
    return inputs.forest(1, n)


def small_trees(n: int) -> Path:
    return inputs.forest(n // 10, 10)


def grown(name: str, m: int = 4, **options: object) -> Case:
    return Case(name, None, {"edges_per_node": m, **options}, lambda n: {"nodes": n // m})


def simulated(offspring: str, **options: object) -> Case:
    """Ten trees, or trees of 100 nodes if `options` has a size."""
    name = " ".join(map(str, [offspring, *command_line(options)]))
    small = "size" in options
    return Case(
        f"`{name}`",
        None,
        {"offspring": offspring, **options},
        lambda n: {"trees": n // 100} if small else {"trees": 10, "size": n // 10},
    )


FEW: Options = {"replicates": 10, "resamples": 10}
# The joint model has jobs of its own in the attach suite, as 1e7 edges take too long.
SIMPLE: Options = {"models": "mixture,power,kernel"}
PLAIN: Options = {"fitness": "none", "aging": "none"}
NETWORK = inputs.heavy_tailed_edges
CASES = {
    "fit": [
        Case("lognormal", values("lognormal"), FEW),
        Case("heavy ties", values("tied"), FEW),
        Case("distinct integers", values("distinct"), FEW),
        Case("sorted", values("sorted"), FEW),
        Case("reversed, `--ks rank`", values("reversed"), FEW | {"ks": "rank"}),
        Case("`--xmin`, `--xmax`", values("lognormal"), FEW | {"xmin": 10, "xmax": 1e4}),
        Case("`--tail-index`", values("lognormal"), FEW | {"tail_index": True}),
        Case("`--growth-model`", inputs.arrivals, FEW | {"growth_model": True}),
        Case("`--report`", values("lognormal"), FEW | {"report": ""}),
    ],
    "degrees": [
        Case("shuffled", NETWORK),
        Case("sorted", edges("sorted")),
        Case("reversed, `--degree in`", edges("reversed"), {"directed": True, "degree": "in"}),
        Case("16-digit ids", edges("wide")),
        Case("text ids", edges("text")),
    ],
    "survey": [
        Case("undirected", NETWORK),
        Case("`--directed`", edges("sorted"), {"directed": True}),
    ],
    "grow": [
        grown("1 edge a node", 1),
        grown("4 edges a node"),
        grown("`--alpha`, `--directed`", alpha=0.5, directed=True),
        grown("`--multi`, `--exponent`", multi=True, exponent=2.2),
        grown("`--power`", power=0.7),
        grown("`--fitness`", fitness="exponential"),
        grown("`--aging`", aging=0.5),
        # Each friend depends on the last, so once the lists leave the cache, each waits for memory.
        replace(grown("`--closure`", closure=0.5), most_growth=40),
        grown("`--degrees`", degrees=True),
        Case("`--mean-degree`", None, {"mean_degree": 8}, lambda n: {"nodes": n // 4}),
    ],
    "attach": [
        Case("arrivals", inputs.arrivals, SIMPLE),
        Case("shuffled, `--directed`", NETWORK, SIMPLE | {"directed": True}),
        Case("text ids", lambda n: inputs.changed("text", inputs.arrivals(n)), SIMPLE),
        Case("`--windows`", inputs.arrivals, SIMPLE | {"windows": 3}),
        Case("`--models latent`", inputs.arrivals, {"models": "latent"}),
        Case(
            "`--features`", inputs.arrivals, PLAIN | {"models": "logit", "features": "degree,fof"}
        ),
    ],
    "cascade.fit": [
        Case("one tree", one_tree),
        Case("trees of 10, text ids", lambda n: inputs.changed("text", small_trees(n))),
        Case("offspring counts", values("counts"), {"kind": "offspring"}),
        Case("sizes, `--censor-at`", values("sizes"), {"kind": "sizes", "censor_at": 1000}),
        Case("`--contacts`", small_trees, {"contacts": 20}),
    ],
    "cascade.simulate": [
        simulated("poisson:0.9"),
        simulated("nbinom:0.9,0.2"),
        simulated("zipf:2.5"),
        simulated("5,3,2", size=100),
        simulated("poisson:0.9", size=100, observe=0.5),
    ],
    "cascade.check": [
        Case("one tree", one_tree, {"trees": 40}),
        Case("trees of 10", small_trees, {"trees": 40}),
    ],
}
JOBS: dict[str, Job] = {
    function.replace(".", "-"): partial(job, function, cases) for function, cases in CASES.items()
}
