"""The Python peers of the fit suite. Each imports only its own package, since that is timed."""

import json
import sys
from collections import Counter
from pathlib import Path


def read_values(path: str) -> list[float]:
    return [float(word) for word in Path(path).read_text().split()]


def run_igraph(path: str, precision: str) -> object:
    import igraph

    fit = igraph.power_law_fit(read_values(path), p_precision=float(precision))
    return {"exponent": fit.alpha, "xmin": fit.xmin, "p": fit.p}


def run_powerlaw(path: str) -> object:
    import powerlaw

    fit = powerlaw.Fit(read_values(path), verbose=0)
    return {"exponent": fit.power_law.alpha, "xmin": fit.xmin}


def run_networkit(path: str) -> object:
    import networkit

    # The reader knows no headers, so "source,target" passes as a comment.
    graph = networkit.graphio.EdgeListReader(",", 0, commentPrefix="s").read(path)
    degrees = networkit.centrality.DegreeCentrality(graph, ignoreSelfLoops=False).run().scores()
    return {int(degree): count for degree, count in Counter(degrees).items() if degree > 0}


if __name__ == "__main__":
    print(json.dumps(globals()[f"run_{sys.argv[1]}"](*sys.argv[2:])))
