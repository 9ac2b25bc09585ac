"""Tables, pairs, graphs and counts as the data of cascades."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from itertools import chain
from numbers import Real
from types import NoneType
from typing import Any, TypeAlias

import numpy as np

from hubtail import _attributes, _data, _inputs
from hubtail._call import DataError, OptionError
from hubtail._edges import Edges
from hubtail._job import Job, Keywords
from hubtail._native import lib
from hubtail._pieces import pieces

NO_ID = -(2**63)
# From the roots' numbers to columns for their trees: the roots' labels and the graphs' attributes.
Labels: TypeAlias = "Callable[[Any], dict[str, list[Any]]]"


def _is_graph(data: Any) -> bool:
    if isinstance(data, Edges):
        return data.ndim == 2
    return hasattr(data, "is_directed") or hasattr(data, "nnz")


def _onsets_of_nodes(graphs: Any, names: list[Any], onset: Any) -> Any:
    if isinstance(onset, Mapping):
        return [onset.get(name) for name in chain.from_iterable(names)]
    if not isinstance(onset, str):
        return onset
    times = []
    for graph, labels in zip(graphs, names, strict=True):
        if "networkx" in _inputs.package_of(graph):
            times += [time for _, time in graph.nodes(data=onset)]
        else:
            known = hasattr(graph, "vs") and onset in graph.vertex_attributes()
            times += graph.vs[onset] if known else [None] * len(labels)
    if all(time is None for time in times):
        raise OptionError(f"no node has the attribute {onset!r}, which onset= names")
    return times


def _take_graphs(analysis: str, graphs: Any, keywords: Keywords) -> tuple[Job, Labels]:
    """Several graphs become one, with their nodes numbered on."""
    trees: list[Any] = [_inputs.network_of(graph) for graph in graphs]
    if not all(trees):
        raise DataError("a tree must be a NetworkX or igraph graph, or a SciPy matrix")
    starts = np.cumsum([0] + [tree.nodes for tree in trees])
    names = [
        _attributes.labels_of(graph, tree.nodes) for graph, tree in zip(graphs, trees, strict=True)
    ]

    def owners(nodes: Any) -> Any:
        return np.searchsorted(starts, nodes, "right") - 1

    def labels(nodes: Any) -> list[Any]:
        places = zip(owners(nodes).tolist(), (nodes - starts[owners(nodes)]).tolist(), strict=True)
        return [names[owner][place] for owner, place in places]

    def columns(roots: Any) -> dict[str, list[Any]]:
        about = [attributes[owner] for owner in owners(roots).tolist()]
        keys = dict.fromkeys(chain.from_iterable(attributes))
        return {key: [each.get(key) for each in about] for key in keys} | {"root": labels(roots)}

    attributes = list(map(_attributes.of_graph, graphs))
    ends = np.asarray(trees[0].ends)
    if len(trees) > 1:
        ends = np.concatenate([np.asarray(tree.ends) for tree in trees], dtype=np.int64)
        ends += np.repeat(starts[:-1], [len(tree.ends) for tree in trees])[:, None]
    if keywords.get("onset") is not None:
        keywords["onset"] = _onsets_of_nodes(graphs, names, keywords["onset"])
    directed = all(tree.directed or not len(tree.ends) for tree in trees)
    job = Job(analysis, keywords)
    forest = _data.network(job, _inputs.Network(ends, starts[-1], directed), lib.HUBTAIL_DATA_GRAPH)
    job.add(forest | _data.labelled(job, lambda: list(chain(*names))), "the graph")
    return job, columns


def _are_pairs(data: Any) -> bool:
    if not (getattr(data, "ndim", 0) == 2 or isinstance(data, list | tuple)):
        return False
    if not len(data) or np.ndim(data[0]) == 0:
        return False
    with suppress(TypeError):
        widths = {data.shape[1]} if hasattr(data, "shape") else set(map(len, data))
        if widths == {2} and np.ndim(data[0]) == 1:
            return True
    raise DataError("(parent, child) pairs have two columns")


def _integers_of(pairs: Any) -> Any:
    """Some pairs as C takes them, or None unless each id is missing or an integer that fits."""
    if isinstance(pairs, np.ndarray) and pairs.dtype.kind in "iuf" and not hasattr(pairs, "mask"):
        with np.errstate(invalid="ignore"):
            ids, missing = pairs.astype(np.int64), pairs != pairs
        ids[missing] = NO_ID
        exact = ((ids == pairs) & (ids != NO_ID) | missing).all()
        return ids if exact and not _inputs.are_rounded(pairs) else None
    flat = list(chain.from_iterable(pairs.tolist() if hasattr(pairs, "tolist") else pairs))
    if all(issubclass(kind, int | np.integer | NoneType) for kind in set(map(type, flat))):
        with suppress(OverflowError):
            ids = np.array([NO_ID if id is None else id for id in flat], np.int64).reshape(-1, 2)
            return ids if np.count_nonzero(ids == NO_ID) == flat.count(None) else None
    return None


def _as_integers(pairs: Any) -> Any:
    if type(pairs) is np.ndarray and np.can_cast(pairs.dtype, np.int64):
        return pairs if pairs.dtype.kind != "b" else pairs.astype(np.int64)
    integers = np.empty((len(pairs), 2), np.int64)
    for piece in pieces(len(pairs)):
        if (ids := _integers_of(pairs[piece])) is None:
            return None
        integers[piece] = ids
    return integers


def _two_columns(pairs: Any) -> tuple[Any, Any]:
    if isinstance(pairs, np.ndarray):
        return pairs[:, 0], pairs[:, 1]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def _dated_pairs(parents: Any, children: Any, onset: Mapping[Any, Any]) -> tuple[Any, Any, Any]:
    """A root that is no pair's child gets a pair of its own, to carry its onset."""
    listed = set(children)
    roots = [case for case in dict.fromkeys(parents) if case in onset and case not in listed]
    cases = [*children, *roots]
    return [*parents, *[None] * len(roots)], cases, [onset.get(case) for case in cases]


def _take_pairs(analysis: str, pairs: Any, keywords: Keywords) -> Job:
    """Integers need no reader, unless there are other columns for it to take."""
    onset, plain = keywords.get("onset"), keywords.get("kind") != "generations"
    integers = _as_integers(pairs) if plain and onset is None else None
    if isinstance(onset, Mapping):
        *columns, keywords["onset"] = _dated_pairs(*_two_columns(pairs), onset)
    elif integers is None:
        columns = list(_two_columns(pairs))
    job = Job(analysis, keywords)
    if integers is None:
        job.add(_data.columns(job, lib.HUBTAIL_DATA_PAIRS, columns, "the pairs"), "the pairs")
    else:
        job.add(_data.network(job, _inputs.Network(integers)), "the pairs")
    return job


def _looks_like_histogram(data: Mapping[Any, Any]) -> bool:
    """Counts rise to a peak and then fall, but for noise. Numbers by id do not; and a forest has
    fewer children than cases."""
    if not all(isinstance(item, Real) for item in chain(data, data.values())):
        return True  # as far as this can tell: keys such as "5-9" are for the library to judge
    counts = np.array([data[key] for key in sorted(data)], float)
    if not (len(counts) > 1 and (counts >= 0).all() and counts.any()):
        return True
    peak = int(counts.argmax())
    rising, falling = counts[: peak + 1], counts[peak:]
    reached, least = np.maximum.accumulate(rising), np.minimum.accumulate(falling)
    return bool(
        counts.sum() >= len(counts)
        and peak <= 3 + len(counts) // 4
        and (reached - rising <= np.sqrt(reached) // 2).all()
        and (falling - least <= 3 * np.sqrt(least + 2)).all()
    )


def _take_numbers(analysis: str, data: Any, keywords: Keywords) -> Job:
    if _inputs.is_tally(data) or (isinstance(data, Mapping) and not _looks_like_histogram(data)):
        raise DataError(
            "this mapping or tally is ambiguous: pass its values alone if its keys are ids, as in "
            "dict(graph.out_degree), or its keys with its values as count= if it is a histogram"
        )
    if isinstance(data, Mapping):
        data, counts = list(data), list(data.values())
        if keywords.get("count") is not None:
            raise OptionError("count= does not go with a mapping, which has the counts")
        keywords["count"] = counts
    job = Job(analysis, keywords)
    try:
        numbers = _data.values(job, data)
    except DataError:
        if not any(isinstance(value, str) for value in data):  # such as "5-9" or "50+"
            raise
        numbers = _data.columns(job, lib.HUBTAIL_DATA_VALUES, [data], "the numbers")
    job.add(numbers, "the numbers")
    return job


def take_cascades(analysis: str, keywords: Keywords) -> tuple[Job, Labels | None]:
    """The job; and for graphs, whose labels the library never sees, a way to get those."""
    data = keywords.pop("data")
    if isinstance(data, Set):  # such as a networkx graph's edges, which are a mapping too
        data = _inputs.listed(data)
    if _data.is_table(data):
        return Job.of_table(analysis, keywords, data, "the table"), None
    if not (hasattr(data, "__iter__") or _is_graph(data)):
        raise DataError(f"cascades cannot be taken from {type(data).__name__}")
    if not (hasattr(data, "__getitem__") or _is_graph(data)):
        data = _inputs.listed(data)
    graphs = data if isinstance(data, list | tuple) else [data]
    if graphs and all(map(_is_graph, graphs)):
        return _take_graphs(analysis, graphs, keywords)
    return (_take_pairs if _are_pairs(data) else _take_numbers)(analysis, data, keywords), None
