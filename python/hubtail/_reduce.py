"""The caller's side of the sort in `_runs`: which tasks the workers get, and in what order."""

from __future__ import annotations

import os
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

import dask

from hubtail import _runs
from hubtail._call import OptionError, Path, whole
from hubtail._native import lib
from hubtail._parts import each


def _ends(frame: Any, source: str | None, target: str | None) -> Any:
    names = list(frame.columns)
    if source is None and target is None:
        source, target = ("source", "target")
        if len(names) == 2 and set(names) != {source, target}:
            source, target = names
    if source not in names or target not in names or source == target:
        raise OptionError(f"name the edges' two columns with source= and target=, from {names}")
    return frame[[source, target]]


def _sort_edges(client: Any, ends: Any, folder: str, directed: bool, id_bytes: int) -> list[Any]:
    tasks = [
        dask.delayed(_runs.sort_edges)(
            part,
            os.path.join(folder, f"edges{id_bytes}-{i}"),
            id_bytes,
            directed,
            _runs.RANGE_BYTES,
        )
        for i, part in enumerate(ends.to_delayed())
    ]
    futures = client.compute(tasks)
    try:
        return list(client.gather(futures))
    except _runs.WideIds:
        client.cancel(futures)
        return _sort_edges(client, ends, folder, directed, 8)
    finally:
        client.cancel(futures)


def _over_ranges(
    client: Any, task: Callable[..., Any], ranges: list[_runs.Range], folder: str
) -> list[Any]:
    """The task's results, given each range and a new name for its files."""
    level = tempfile.mkdtemp(dir=folder)
    return each(client, task, ranges, (os.path.join(level, str(i)) for i in range(len(ranges))))


def _merged(client: Any, runs: list[_runs.Run], folder: str) -> list[_runs.Run]:
    """The same records in runs that overlap little. A chain is runs that do not overlap at all."""
    chains, fan_in = [[run] for run in runs], _runs.FAN_IN
    while len(chains) > fan_in and _runs.overlap(runs) > fan_in:
        groups, chains = [chains[i : i + fan_in] for i in range(0, len(chains), fan_in)], []
        for group in groups:
            inputs = list(chain(*group))
            ranges = list(_runs.ranges_of(inputs, _runs.RANGE_BYTES))
            chains.append(list(chain(*_over_ranges(client, _runs.merge, ranges, folder))))
            for run in inputs:
                os.remove(run.path)
        runs = list(chain(*chains))
    return runs


def _add_up(client: Any, runs: list[_runs.Run], folder: str, degree: str) -> tuple[Any, int]:
    """The histogram of the degrees, and the number of distinct edges."""
    ranges = list(_runs.ranges_of(_merged(client, runs, folder), _runs.RANGE_BYTES))
    counted = _over_ranges(client, partial(_runs.count_ends, degree=degree), ranges, folder)
    ends = _merged(client, [run for made, _ in counted for run in made], folder)
    histogram = Counter[int]()
    for part in each(client, _runs.add_degrees, _runs.ranges_of(ends, _runs.RANGE_BYTES, True)):
        histogram.update(part)
    return histogram, sum(edges for _, edges in counted)


def count_degrees(
    client: Any,
    frame: Any,
    source: str | None = None,
    target: str | None = None,
    directed: bool | None = None,
    degree: str = "total",
    bipartite: bool | None = None,
    side: object = None,
    nodes: int = 0,
    scratch: Path | None = None,
) -> tuple[Counter[int], tuple[int, ...], int]:
    nodes = whole("nodes", nodes)
    ends = _ends(frame, source, target)
    names = [str(name).encode(errors="replace") for name in ends.columns]
    directed = lib.hubtail_names_imply_direction(*names) if directed is None else directed
    if degree != "total" and not directed:
        raise OptionError("in- and out-degrees need directed=True")
    if side is not None or (
        lib.hubtail_names_imply_two_modes(*names) if bipartite is None else bipartite
    ):
        raise OptionError(
            "a Dask data frame has one kind of node; for two, give the columns different ids, and "
            "then bipartite=False"
        )
    id_bytes = 4 if all(kind.kind in "iuf" for kind in ends.dtypes) else 16
    parent = os.path.abspath(scratch or tempfile.gettempdir())
    with tempfile.TemporaryDirectory("", "hubtail-", parent, ignore_cleanup_errors=True) as folder:
        parts = _sort_edges(client, ends, folder, directed, id_bytes)
        histogram, edges = _add_up(
            client, [run for runs, _ in parts for run in runs], folder, degree
        )
    rows = sum((counts for _, counts in parts), Counter[str]())
    histogram[0] += max(0, nodes - histogram.total())
    repeats = rows["rows"] - rows["missing"] - rows["loops"] - edges
    graph = (bool(directed), histogram.total(), edges, rows["loops"], repeats)
    return histogram, graph, rows["missing"]
