"""Tables, pairs and graphs as the timed edges of attach."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hubtail import _attributes, _data, _inputs
from hubtail._call import DataError, OptionError
from hubtail._frame import column_array
from hubtail._job import Job, Keywords
from hubtail._native import lib
from hubtail._result import Result


def _times_of(graph: Any, time: Any) -> Any:
    if hasattr(graph, "vs"):
        if isinstance(time, str) and time not in graph.edge_attributes():
            raise DataError(f"the edges have no attribute {time!r}")
        return graph.es[time] if isinstance(time, str) else time
    if not isinstance(time, str):
        raise OptionError(
            "networkx does not keep the order of edges: name their attribute as time="
        )
    times = [when for _, _, when in graph.edges(data=time)]
    if any(when is None for when in times):
        raise DataError(f"an edge has no attribute {time!r}")
    return times


def _table_of_nodes(graph: Any, labels: Any, sides: Any, keywords: Keywords) -> Any:
    """The attributes that the options name; None if they name none."""
    features, entry = keywords.get("features") or (), keywords.get("entry")
    if not features and entry is None:
        return None
    words = features.split(",") if isinstance(features, str) else features
    named = {word.strip().removeprefix("same:") for word in words} | {entry}
    names, get = _attributes.of_nodes(graph)
    columns = {name: get(name) for name in sorted(named.intersection(names), key=str)}
    if entry is not None and entry not in columns:
        raise DataError(f"the nodes have no attribute {entry!r}")
    if entry is not None and sides is not None:  # or a source without edges would be a candidate
        columns[entry] = [
            t if side else None for t, side in zip(columns[entry], sides, strict=True)
        ]
    return {"node": labels} | columns if columns else None


def _take_graph(graph: Any, keywords: Keywords) -> tuple[_inputs.Network, Any]:
    """The network, and a function that lists the labels for which its numbers stand, if they do."""
    network = _inputs.graph_of(graph)
    assert network is not None
    network = _attributes.with_sides(graph, network, keywords.get("bipartite"))
    labels = _attributes.labels_of(graph, network.nodes)
    if keywords.get("ends") != "source" or network.directed or network.sides is not None:
        keywords["time"] = _times_of(graph, keywords.get("time"))  # or else the library refuses it
    if keywords.get("node_table") is None:
        keywords["node_table"] = _table_of_nodes(graph, labels, network.sides, keywords)
    if keywords["node_table"] is None:
        return network, lambda: labels
    return network._replace(ends=column_array(labels)[network.ends]), None


def _take_pairs(data: Any, array: NDArray[Any], keywords: Keywords) -> tuple[_inputs.Network, Any]:
    if array.dtype.kind in "iu" or any(
        keywords.get(k) is not None for k in ("node_table", "no_node")
    ):
        return _inputs.array_network(data, array), None
    ends = _inputs.numbered_or_masked(array)

    def labels() -> Any:
        known, numbers = ~np.ma.getmaskarray(ends), np.asarray(ends)
        found = np.empty(numbers.max(initial=-1) + 1, array.dtype)
        found[numbers[known]] = array[known]
        return found

    return _inputs.array_network(data, ends), labels


def attach(analysis: str, keywords: Keywords) -> Result:
    data, kind = keywords.pop("data"), lib.HUBTAIL_DATA_PAIRS
    if _data.is_table(data) or (isinstance(data, Mapping) and not hasattr(data, "nnz")):
        return Result(Job.of_table(analysis, keywords, data, "the edges"), "models")
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.shape[1] == 3:
        raise DataError(
            "an array of edges has two columns; if the third is the time, pass data[:, :2] and "
            "time=data[:, 2]"
        )
    if _inputs.package_of(data) & {"networkx", "igraph"} and hasattr(data, "is_directed"):
        (network, labels), kind = _take_graph(data, keywords), lib.HUBTAIL_DATA_GRAPH
    elif (array := _inputs.edge_array(data)) is not None:
        network, labels = _take_pairs(data, array, keywords)
    else:
        raise OptionError("attach takes a table, an edges x 2 array or a graph, in order or timed")
    if not isinstance(keywords.get("time"), str | None):
        keywords["time"] = column_array(keywords["time"])
    job = Job(analysis, keywords)
    job.add(_data.network(job, network, kind) | _data.labelled(job, labels), "the edges")
    return Result(job, "models")
