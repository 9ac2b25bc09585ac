"""Times `degrees` on edges that are already in memory, as an array or as a table.

frame_degrees.py BUILD_FOLDER HOLDER CSV_FILE
"""

import importlib
import json
import os
import resource
import sys
import timeit
from collections.abc import Callable

import polars

HOLDERS: dict[str, Callable[[polars.DataFrame], object]] = {
    "array": lambda frame: frame.to_numpy(order="c"),
    "pandas": polars.DataFrame.to_pandas,
    "Polars": lambda frame: frame,
    "pyarrow": polars.DataFrame.to_arrow,
}

if __name__ == "__main__":
    sys.path.append(os.path.join(sys.argv[1], "python"))
    degrees = importlib.import_module("hubtail").degrees
    edges = HOLDERS[sys.argv[2]](polars.read_csv(sys.argv[3]))
    histogram = degrees(edges, threads=1).histogram
    seconds = min(timeit.repeat(lambda: degrees(edges, threads=1), number=1, repeat=3))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    counts = [histogram.degree, histogram.count]
    print(json.dumps({"seconds": seconds, "peak_bytes": peak, "counts": counts}))
