"""Times one call from Python, without the start of the interpreter, and prints the result as JSON.

python_calls.py BUILD_FOLDER NAME ARGUMENT...
"""

import importlib
import json
import os
import resource
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

Call = Callable[[], Any]
ALONE: dict[str, Any] = {"replicates": 0, "resamples": 0, "threads": 1}
RIVALS = ("exponential", "lognormal", "stretched_exponential", "truncated_power_law")


def prepare_import() -> Call:
    return partial(importlib.import_module, "hubtail")


def prepare_function(name: str, argument: str, keywords: str) -> Call:
    function: Any = importlib.import_module("hubtail")
    for word in name.split("."):
        function = getattr(function, word)
    return partial(function, json.loads(argument), **json.loads(keywords), threads=1)


def prepare_small_fits(count: str) -> Call:
    fit = importlib.import_module("hubtail").fit
    values = 1 + np.random.default_rng(1).pareto(2, 100)
    return lambda: [
        fit(values, xmin=1, compare=None, **ALONE).power_law.exponent for _ in range(int(count))
    ]


def prepare_compare(path: str) -> Call:
    return partial(
        importlib.import_module("hubtail").fit, np.loadtxt(path), discrete=False, **ALONE
    )


def prepare_powerlaw(path: str) -> Call:
    powerlaw, values = importlib.import_module("powerlaw"), np.loadtxt(path)

    def compare() -> object:
        fit = powerlaw.Fit(values, verbose=0)
        return [fit.distribution_compare("power_law", rival) for rival in RIVALS]

    return compare


def prepare_networkx(nodes: str, edges_per_node: str) -> Call:
    generate = importlib.import_module("networkx").barabasi_albert_graph
    return partial(generate, int(nodes), int(edges_per_node), seed=1)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.path.append(os.path.join(sys.argv[1], "python"))
    call = globals()[f"prepare_{sys.argv[2]}"](*sys.argv[3:])
    start = time.perf_counter()
    result = call()  # kept, so that freeing it is not timed
    seconds = time.perf_counter() - start
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps({"seconds": seconds, "peak_bytes": peak}))
