"""Anything that holds a sample, as the data of fit and degrees."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Set
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from hubtail import _attributes, _data, _inputs
from hubtail._call import DataError, OptionError, is_path
from hubtail._job import Job, Keywords
from hubtail._native import ffi
from hubtail._result import Result


class PartitionedEdges(NamedTuple):
    """A network that hubtail.dask reduces, once the options are checked."""

    # Gives the histogram, the fields of a hubtail_graph_summary, and the rows that lack an end.
    reduce: Callable[[], tuple[Mapping[int, int], tuple[int, ...], int]]


def _reduced(job: Job, edges: PartitionedEdges) -> _data.Fields:
    histogram, graph, missing = edges.reduce()
    job.add(_data.values(job, histogram.values()), "count", b"count")
    job.tables.append(summary := ffi.new("hubtail_graph_summary *", graph))
    return _data.values(job, histogram.keys()) | {"counted_in": summary, "missing": missing}


def _values_and_counts(data: Any, kind: str | None) -> tuple[Any, Any]:
    """dict(graph.degree) and a histogram look alike, and so do the Counters of each."""
    tally = _inputs.is_tally(data)
    if tally or (isinstance(data, Mapping) and not hasattr(data, "nnz")):
        if kind not in ("values", "counts"):
            raise DataError(
                "a mapping or a tally is ambiguous: give kind='counts' if it maps values to "
                "their counts, or kind='values' if it maps names to values, as "
                "dict(graph.degree) does"
            )
        keys, values = (data.index.to_numpy(), data) if tally else (data.keys(), data.values())
        return (values, None) if kind == "values" else (keys, values)
    if kind != "counts":
        return data, None
    rows = isinstance(data, list | tuple) and data and _inputs.is_row(data[0])
    pairs = _inputs.array_of_pairs(data) if rows else np.asanyarray(data)
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise DataError("kind='counts' takes two columns: the values and their counts")
    return pairs[:, 0], pairs[:, 1]


def _network(data: Any, keywords: Keywords) -> _inputs.Network | None:
    """A graph's attributes change no degree, so they are read only if the sides are asked about."""
    if (array := _inputs.edge_array(data)) is not None:
        if array.dtype.kind in "iu" or keywords.get("no_node") is not None:
            return _inputs.array_network(data, array)
        network = _inputs.array_network(data, _inputs.numbered_or_masked(array))
        # Pairs that have no number at either end cannot be values, and a direction says so.
        numbers = any(isinstance(end, Real) and end == end for end in array[:1].ravel().tolist())
        return network if numbers else network._replace(directed=bool(network.directed))
    bipartite = keywords.get("bipartite")
    graph = _inputs.graph_of(data, bool(keywords.get("directed")), bool(bipartite))
    if graph and hasattr(data, "is_directed") and (bipartite or "side" in keywords):
        return _attributes.with_sides(data, graph, bipartite)
    return graph


def _job(analysis: str, data: Any, counts: Any, keywords: Keywords) -> Job:
    network = None
    if counts is None and not (
        type(data) is np.ndarray and data.ndim == 1 and not data.dtype.names
    ):
        if is_path(data) or _inputs.is_frame(data):
            return Job.of_table(analysis, keywords, data, "the data frame")
        if isinstance(data, Iterator | Set):  # such as zip() and networkx's view of the edges
            data = _inputs.listed(data)
        data, counts = _values_and_counts(data, keywords.get("kind"))
        if keywords.get("kind") in (None, "edges"):
            network = _network(data, keywords)
    if counts is not None and "count" in keywords:
        raise OptionError("count= is for a file or a data frame, and these data have their counts")
    job = Job(analysis, keywords)
    if counts is not None:
        job.add(_data.values(job, counts, "the counts"), "count", b"count")
    if network:
        job.add(_data.network(job, network, _data.kind_of(data)), "the edges")
    else:
        job.add(_data.values(job, data), "the values")
    return job


def sample(analysis: str, keywords: Keywords) -> Result:
    data, counts = keywords.pop("data"), keywords.pop("counts", None)
    if isinstance(data, PartitionedEdges):
        job = Job(analysis, keywords)
        job.add(_reduced(job, data), "the degrees")
    else:
        job = _job(analysis, data, counts, keywords)
    return Result(job, "histogram" if analysis == "degrees" else None)
