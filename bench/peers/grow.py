"""The peers of the grow suite. Each prints what bench/programs/grow_into.c does.

Each function prepares a call, which alone is timed, and a way to get the degrees of its result.
Those that can start from hubtail's clique do.
"""

import importlib
import json
import resource
import sys
import time
from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

Generator = tuple[Callable[[], Any], Callable[[Any], Any]]


def prepare_networkit(nodes: int, m: int, power: float) -> Generator:
    import networkit

    clique = networkit.Graph(m + 1)
    for edge in combinations(range(m + 1), 2):
        clique.addEdge(*edge)
    # On one thread the sequential method is the faster of the two.
    generator = networkit.generators.BarabasiAlbertGenerator(m, nodes, clique, sequential=True)
    return generator.generate, lambda g: networkit.centrality.DegreeCentrality(g).run().scores()


def prepare_igraph(nodes: int, m: int, power: float) -> Generator:
    import igraph

    igraph.set_random_number_generator(None)  # its own, in C, and not Python's
    options = {"power": power, "zero_appeal": 0, "start_from": igraph.Graph.Full(m + 1)}
    return lambda: igraph.Graph.Barabasi(nodes, m, **options), lambda g: g.degree()


def prepare_rustworkx(nodes: int, m: int, power: float) -> Generator:
    import rustworkx

    clique = rustworkx.generators.complete_graph(m + 1)
    return (
        lambda: rustworkx.barabasi_albert_graph(nodes, m, seed=1, initial_graph=clique),
        lambda g: np.fromiter(map(g.degree, range(nodes)), np.int64),
    )


def prepare_kagen(nodes: int, m: int, power: float) -> Generator:
    kagen = importlib.import_module("kagen")  # its functions have no types

    # It lists each edge in both directions, even when asked for a directed graph.
    return (
        lambda: kagen.generate_ba(nodes, m, seed=1, directed=True, self_loops=True),
        lambda g: np.bincount(g.edges()[:, 0].astype(np.int64)),
    )


def measure(peer: str, nodes: int, m: int, power: float) -> object:
    generate, degrees_of = globals()[f"prepare_{peer}"](nodes, m, power)
    start = time.perf_counter()
    graph = generate()
    seconds = time.perf_counter() - start
    peak_bytes = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    degrees = np.asarray(degrees_of(graph), np.int64)
    return {
        "seconds": seconds,
        "peak_bytes": peak_bytes,
        "edges": int(degrees.sum()) // 2,
        "least_degrees": [int(np.sum(degrees == m + more)) for more in range(3)],
    }


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4]))))
