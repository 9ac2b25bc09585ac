"""Tables, pairs, graphs and counts as the library's cascades and offspring laws."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from itertools import chain
from types import NoneType
from typing import Any, Literal, TypeAlias

import numpy as np

from hubtail import _inputs
from hubtail._call import (
    Call,
    Column,
    DataError,
    LimitError,
    OptionError,
    copied,
    is_path,
    refuse_unknown,
    whole,
)
from hubtail._edges import Edges
from hubtail._frame import columns_of, table_path
from hubtail._native import ffi, lib
from hubtail._pieces import contiguous, pieces
from hubtail._reading import Dialect, cleared, set_reading

KINDS = (None, "trees", "offspring", "sizes", "lengths", "generations")
NO_PARENT = 2**32 - 1
NO_ID = -(2**63)
BESIDE = ("count", "index_cases", "ongoing", "detection_column", "onset")  # columns, or arrays
DATING = ("onset", "end", "date_order")
# Gives columns for the rows of the graphs' trees: the roots' labels and the graphs' attributes.
Labels: TypeAlias = "Callable[[], dict[str, list[Any]]]"


class CascadeOptions(Dialect, total=False):
    """How to take cascades from the data. Each is the command's option of the same name."""

    kind: Literal["trees", "offspring", "sizes", "lengths", "generations"] | None
    parent: Column
    child: Column
    tree: Column
    column: Column
    count: Any  # a column, or an array beside an array
    index_cases: Any
    ongoing: Any
    detection_column: Any
    onset: Any  # a column or two; or beside pairs and graphs, an array, a mapping or an attribute
    end: object
    date_order: Literal["dmy", "mdy", "ymd"] | None
    no_parent: str | int | None
    first_parent: bool
    unlinked: int


def _allow(options: Mapping[str, Any], what: str, *names: str) -> None:
    if extra := options.keys() - {"kind", "fit", *names}:
        raise OptionError(f"{min(extra)}= does not go with {what}")


def _settings(call: Call, options: Mapping[str, Any]) -> Any:
    settings = ffi.new("hubtail_cascade_read_options *")
    given = dict(options)
    settings.fit = given.pop("fit", ffi.NULL)
    if isinstance(given.get("onset"), list | tuple):
        given["onset"] = ",".join(map(str, given["onset"]))
    if "end" in given:
        given["end"] = str(given["end"])
    set_reading(call, settings[0], given, KINDS)
    return settings


def _is_array(option: Any) -> bool:
    """As against a column's name or number, or a tuple of two of those."""
    if isinstance(option, tuple | list) and len(option) == 2:
        return not all(isinstance(item, str | int) for item in option)
    return hasattr(option, "__len__") and not isinstance(option, str)


def _read(
    call: Call, table: Any, options: Mapping[str, Any], taken: Any, name: str = "the table"
) -> None:
    """An array among the options becomes one more column."""
    if arrays := {key: options[key] for key in BESIDE if _is_array(options.get(key))}:
        if is_path(table):
            raise OptionError(f"beside a file, {min(arrays)}= must name one of its columns")
        options = {**options, **{key: f"{key}=" for key in arrays}}
    settings = _settings(call, options)
    if arrays:
        table = dict(columns_of(call, table)) | {f"{key}=": array for key, array in arrays.items()}
    settings.keep_labels = True
    path = table_path(call, table, settings.dialect, name)
    call(lib.hubtail_read_cascades, path, settings, call.run, taken)
    if not is_path(table):
        taken.path = ffi.NULL


def _read_arrays(
    call: Call, columns: dict[str, Any], options: Mapping[str, Any], taken: Any, name: str
) -> None:
    """Here every option in BESIDE is an array, however short."""
    arrays = {key: options[key] for key in BESIDE if key in options}
    for key, array in arrays.items():
        if isinstance(array, str) or not hasattr(array, "__len__"):
            raise OptionError(f"beside {name}, {key}= must be an array, not {array!r}")
    _read(call, columns | arrays, {**options, **{key: key for key in arrays}}, taken, name)


def _tallied(call: Call, integers: Any) -> tuple[Any, Any]:
    """The distinct values and their counts, which spares converting the whole array."""
    free, count = lib.hubtail_histogram_free, lib.hubtail_histogram_count_integers
    given = ffi.from_buffer("int64_t[]", integers)
    made = call.make("hubtail_histogram", free, count, given, ffi.NULL, len(integers), call.run)
    return copied(made.values, made.size), copied(made.counts, made.size, np.uint64)


def _has_text(values: Any) -> bool:
    """Such as "5-9" or "50+"."""
    return any(isinstance(value, str) for value in values)


def _take_numbers(call: Call, data: Any, options: Mapping[str, Any], taken: Any) -> None:
    kind = options.get("kind")
    if kind == "generations":
        raise DataError("totals by generation are (parents, children) pairs")
    if kind not in ("offspring", "sizes", "lengths"):
        raise OptionError("say what these numbers are: kind='offspring' or kind='sizes'")
    allowed = {"sizes": ["index_cases", "ongoing", "detection_column"], "lengths": ["ongoing"]}
    tallied = isinstance(data, Mapping)
    _allow(
        options,
        f"these {kind}",
        "unlinked",
        *allowed.get(kind, []),
        *([] if tallied else ["count"]),
    )
    if tallied:
        data, options = list(data), {**options, "count": list(data.values())}
    if not options.keys() & {"ongoing", "detection_column"}:
        try:
            _take_exact_numbers(call, data, options, taken)
            return
        except DataError:
            if kind == "offspring" or not _has_text(data):
                raise
    _read_arrays(call, {kind: data}, options, taken, f"the {kind}")


def _take_exact_numbers(call: Call, data: Any, options: Mapping[str, Any], taken: Any) -> None:
    kind, counts = options["kind"], options.get("count")
    seeds = options.get("index_cases")
    if counts is None and seeds is None and (integers := _inputs.integers(data)) is not None:
        data, counts = _tallied(call, integers)
    values = _inputs.numbers(data)
    counts = None if counts is None else _inputs.counts_of(counts, len(values))
    if seeds is not None and len(seeds := _inputs.numbers(seeds, "index_cases")) != len(values):
        raise DataError(f"there are {len(values)} sizes, but {len(seeds)} index_cases")
    arrays = (
        call.array("double", values),
        call.array("double", seeds),
        call.array("uint64_t", counts),
    )
    settings = _settings(call, {"kind": kind, "unlinked": options.get("unlinked", 0)})
    call(lib.hubtail_take_cascade_numbers, *arrays, len(values), settings, call.run, taken)


def _is_graph(data: Any) -> bool:
    if isinstance(data, Edges):
        return data.ndim == 2
    return hasattr(data, "is_directed") or hasattr(data, "nnz")


def _labels_of(graph: Any, nodes: int) -> Any:
    if "networkx" in _inputs.package_of(graph):
        return list(graph)
    if hasattr(graph, "vs") and "name" in graph.vertex_attributes():
        return graph.vs["name"]
    return range(nodes)


def _attributes_of(graph: Any) -> dict[str, Any]:
    """The graph's own, where they are texts or numbers. Its name is that of its trees."""
    if "networkx" in _inputs.package_of(graph):
        every = graph.graph
    else:
        every = {key: graph[key] for key in graph.attributes()} if hasattr(graph, "vs") else {}
    plain = {str(key): value for key, value in every.items() if np.isscalar(value) and value != ""}
    return {"tree" if key == "name" else key: value for key, value in plain.items()}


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


def tree_texts(call: Call, taken: Any, column: bool | int) -> list[str]:
    """For each tree, its id (False), its root's (True), or its label in a column from 0."""
    text, size = ffi.new("char **"), ffi.new("size_t *")
    join = lib.hubtail_tree_ids if isinstance(column, bool) else lib.hubtail_tree_label_texts
    call(join, taken, column, text, size)
    joined: bytes = ffi.unpack(ffi.gc(text[0], lib.free), size[0] - 1)
    return joined.decode(errors="replace").split("\0")


def _tree_of(graph: Any) -> _inputs.Network:
    network = _inputs.network_of(graph)
    if network is None or (len(network.ends) and not network.directed):
        raise DataError("a tree must be a directed graph, with edges from parent to child")
    return network


def _take_graphs(call: Call, graphs: Any, options: Mapping[str, Any], taken: Any) -> Labels:
    """A graph's nodes are numbered already, and none is a mark, so they need no reading."""
    _allow(options, "a graph", "unlinked", *DATING)
    trees = list(map(_tree_of, graphs))
    starts = np.cumsum([0] + [tree.nodes for tree in trees])
    if starts[-1] >= NO_PARENT:
        raise LimitError("a forest may have at most 10^9 nodes")
    names = [_labels_of(graph, tree.nodes) for graph, tree in zip(graphs, trees, strict=True)]

    def owners(nodes: Any) -> Any:
        return np.searchsorted(starts, nodes, "right") - 1

    def labels(nodes: Any) -> list[Any]:
        places = zip(owners(nodes).tolist(), (nodes - starts[owners(nodes)]).tolist(), strict=True)
        return [names[owner][place] for owner, place in places]

    def columns(roots: Any) -> dict[str, list[Any]]:
        about = [attributes[owner] for owner in owners(roots).tolist()]
        keys = dict.fromkeys(chain.from_iterable(attributes))
        return {key: [each.get(key) for each in about] for key in keys} | {"root": labels(roots)}

    attributes = list(map(_attributes_of, graphs))
    ends = np.asarray(trees[0].ends)
    if len(trees) > 1:
        ends = np.concatenate([np.asarray(tree.ends) for tree in trees], dtype=np.int64)
        ends += np.repeat(starts[:-1], [len(tree.ends) for tree in trees])[:, None]
    parent, child = ends.T
    parents = np.full(starts[-1], NO_PARENT, np.uint32)
    for piece in pieces(len(ends)):
        parents[child[piece]] = parent[piece]
    roots = np.flatnonzero(parents == NO_PARENT)
    if len(roots) + len(ends) > len(parents) and len(twice := child[parents[child] != parent]):
        raise DataError(f"{labels(twice[:1])[0]!r} has two parents; edges run from parent to child")
    if options.keys() & DATING:
        table = {"parent": np.ma.masked_equal(parents, NO_PARENT), "child": np.arange(len(parents))}
        if "onset" in options:
            options = {**options, "onset": _onsets_of_nodes(graphs, names, options["onset"])}
        _read_arrays(call, table, options, taken, "the nodes, numbered from 0")
        return lambda: columns(np.array([int(id) for id in tree_texts(Call(), taken, True) if id]))
    taken.options.unlinked = unlinked = whole("unlinked", options.get("unlinked", 0))
    forest = ffi.new("hubtail_forest **")
    pointer = ffi.from_buffer("uint32_t[]", parents)
    call(lib.hubtail_forest_new, pointer, len(parents), unlinked, call.run, forest)
    call(lib.hubtail_cascades_from_forest, forest[0], call.run, ffi.addressof(taken, "cascades"))
    return lambda: columns(roots)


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
        return ids if ((ids == pairs) & (ids != NO_ID) | missing).all() else None
    flat = list(chain.from_iterable(pairs.tolist() if hasattr(pairs, "tolist") else pairs))
    if all(issubclass(kind, int | np.integer | NoneType) for kind in set(map(type, flat))):
        with suppress(OverflowError):
            ids = np.array([NO_ID if id is None else id for id in flat], np.int64).reshape(-1, 2)
            return ids if np.count_nonzero(ids == NO_ID) == flat.count(None) else None
    return None


def _as_integers(pairs: Any) -> Any:
    if type(pairs) is np.ndarray and np.can_cast(pairs.dtype, np.int64):
        return contiguous(pairs, np.int64)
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


def _take_pairs(call: Call, pairs: Any, options: Mapping[str, Any], taken: Any) -> None:
    _allow(options, "pairs", "unlinked", "no_parent", "first_parent", *DATING)
    if "onset" not in options and (integers := _as_integers(pairs)) is not None:
        ids = ffi.from_buffer("int64_t[]", integers)
        call(lib.hubtail_take_pairs, ids, len(pairs), _settings(call, options), call.run, taken)
        return
    parents, children = _two_columns(pairs)
    if isinstance(onset := options.get("onset"), Mapping):
        parents, children, onset = _dated_pairs(parents, children, onset)
        options = {**options, "onset": onset}
    _read_arrays(call, {"parent": parents, "child": children}, options, taken, "the pairs")


def _take_totals(call: Call, pairs: Any, options: Mapping[str, Any], taken: Any) -> None:
    _allow(options, "totals by generation", "unlinked", "count")
    columns = dict(zip(("parents", "children"), _two_columns(pairs), strict=True))
    _read_arrays(call, columns, options, taken, "the totals")


def take_cascades(
    call: Call, data: Any, given: CascadeOptions, fit: Any = None
) -> tuple[Any, Labels | None]:
    """The C input; and for graphs, whose labels C never sees, a way to get those."""
    refuse_unknown(given, CascadeOptions.__annotations__)
    options = {name: value for name, value in {**given, "fit": fit}.items() if value is not None}
    taken = cleared(call, "hubtail_cascade_input", lib.hubtail_cascade_input_clear)
    if isinstance(data, Set):  # such as a networkx graph's edges, which are a mapping too
        data = _inputs.listed(data)
    columns = isinstance(data, Mapping) and all(isinstance(name, str) for name in data)
    columns = columns and not (data and all(map(np.isscalar, data.values())))  # as {"5-9": 3}
    if is_path(data) or _inputs.is_frame(data) or columns:
        _read(call, data, options, taken)
        return taken, None
    if not (hasattr(data, "__iter__") or _is_graph(data)):
        raise DataError(f"cascades cannot be taken from {type(data).__name__}")
    if not (hasattr(data, "__getitem__") or _is_graph(data)):
        data = _inputs.listed(data)
    graphs = data if isinstance(data, list | tuple) else [data]
    are_graphs = bool(graphs) and all(map(_is_graph, graphs))
    are_pairs = not are_graphs and _are_pairs(data)
    if are_pairs and options.get("kind") == "generations":
        _take_totals(call, data, options, taken)
        return taken, None
    if (are_graphs or are_pairs) and options.get("kind", "trees") != "trees":
        raise OptionError(f"pairs and graphs are trees, not kind={options['kind']!r}")
    if are_graphs:
        return taken, _take_graphs(call, graphs, options, taken)
    if are_pairs:
        _take_pairs(call, data, options, taken)
    else:
        _take_numbers(call, data, options, taken)
    return taken, None


def take_law(call: Call, offspring: Any, dialect: Dialect) -> Any:
    if is_path(offspring):
        settings = _settings(call, dialect)
        reading = (call.input(offspring), ffi.addressof(settings, "dialect"), call.run)
        return call.make("hubtail_law", lib.free, lib.hubtail_read_law, *reading)
    if isinstance(offspring, Mapping):
        children = [whole("a number of children", number) for number in offspring]
        if max(children, default=0) > 10**7:
            raise LimitError("a law given as a mapping may have at most 10^7 children")
        weights = np.zeros(max(children, default=0) + 1)
        weights[children] = _inputs.numbers(list(offspring.values()), "the weights")
    elif hasattr(offspring, "__iter__"):
        weights = _inputs.numbers(offspring, "the weights").copy()
    else:
        raise OptionError(
            f"offspring must be weights or a law such as 'poisson:0.9', not {offspring!r}"
        )
    law = {"weights": call.array("double", weights), "num_weights": len(weights)}
    return call.keep(ffi.new("hubtail_law *", law))
