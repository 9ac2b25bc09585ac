"""Grows a network on two workers of 1 GB, reduces it to its degrees and fits them. Prints JSON.

dask_edges.py BUILD_FOLDER EDGES
"""

import json
import os
import resource
import sys
import time

EDGES_PER_NODE = 10


def usage() -> tuple[int, int]:
    return os.getpid(), 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main() -> None:
    sys.path.insert(0, os.path.join(sys.argv[1], "python"))
    import hubtail.dask

    nodes = int(float(sys.argv[2])) // EDGES_PER_NODE
    with hubtail.dask.local_client(2, "1GB") as client:
        before = client.run(usage)
        start = time.perf_counter()
        edges = hubtail.dask.grow(nodes, edges_per_node=EDGES_PER_NODE, multi=True, seed=1)
        result = hubtail.dask.fit(edges, replicates=0, resamples=0, compare=None)
        seconds = time.perf_counter() - start
        after = client.run(usage)
    report = {
        "seconds": seconds,
        "peak_bytes": max(peak for _, peak in after.values()),
        "restarted": {pid for pid, _ in before.values()} != {pid for pid, _ in after.values()},
        "all_nodes": result.input.nodes == nodes,
        "edges": result.input.edges,
        "repeats": result.input.repeats,
        "exponent": result.power_law.exponent,
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
