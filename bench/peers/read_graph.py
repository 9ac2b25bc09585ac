"""The degrees of a GML or GraphML file, by igraph. Imports are not timed."""

import json
import resource
import sys
import time
from collections import Counter

import igraph

start = time.perf_counter()
counts = Counter(igraph.Graph.Read(sys.argv[1]).simplify().degree())
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
print(json.dumps({"seconds": seconds, "peak_bytes": peak, "counts": sorted(counts.items())}))
