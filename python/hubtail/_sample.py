"""Anything that holds a sample, as the library's histogram."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Set
from typing import Any, Literal, NamedTuple

import numpy as np

from hubtail import _inputs
from hubtail._call import Call, Column, DataError, OptionError, is_path, keyword, three_way
from hubtail._frame import table_path
from hubtail._native import ffi, lib
from hubtail._pieces import aside, contiguous
from hubtail._reading import Dialect, set_reading
from hubtail._survey_inputs import oriented, sides_of

KINDS = (None, "values", "counts", "edges", "bins")
SIDES = ("both", "source", "target")
NETWORK_OPTIONS = {"directed", "degree", "bipartite", "side"}


class SampleOptions(Dialect, total=False):
    """How to take a sample from the data. Each is the command's option of the same name."""

    kind: Literal["values", "counts", "edges", "bins"] | None
    column: Column
    count: Column
    source: Column
    target: Column
    directed: bool | None
    degree: Literal["total", "in", "out"]
    bipartite: bool | None
    side: Column


class PartitionedEdges(NamedTuple):
    """A network that hubtail.dask reduces, once the options are checked."""

    # Gives the histogram, the fields of a hubtail_graph_summary, and the rows that lack an end.
    reduce: Callable[[], tuple[Mapping[int, int], tuple[int, ...], int]]


def _read(call: Call, data: Any, sample: Any) -> None:
    made = ffi.new("hubtail_histogram **")
    options, info = ffi.addressof(sample, "options"), ffi.addressof(sample, "info")
    path = table_path(call, data, options.dialect)
    call(lib.hubtail_read_sample, path, options, call.run, made, info)
    sample.histogram = call.keep(ffi.gc(made[0], lib.hubtail_histogram_free))


def _side(sample: Any) -> int:
    if sample.options.side == ffi.NULL:
        return 0
    if not sample.info.bipartite_by:
        raise DataError(
            "side= is for two kinds of node, and this was read as one; add bipartite=True if "
            "sources and targets are different things"
        )
    return keyword("side", ffi.string(sample.options.side).decode(), SIDES)


def _count_degrees(
    call: Call, network: _inputs.Network, sample: Any, sizes: tuple[int, int] | None = None
) -> None:
    """`sizes` counts the sources and the targets, of data that have two sides in themselves."""
    direction = sample.options.direction or three_way(bool(network.directed))
    if sample.options.modes == lib.HUBTAIL_TWO_MODES:
        sample.info.bipartite_by, sizes = lib.HUBTAIL_BIPARTITE_BY_OPTION, sizes or (0, 0)
    elif sizes:
        sample.info.bipartite_by = lib.HUBTAIL_BIPARTITE_BY_FORMAT
    side = sample.info.side = _side(sample)
    settings = {
        "directed": direction == lib.HUBTAIL_DIRECTED,
        "degree": sample.options.degree,
        "nodes": sum(sizes) if sizes else network.nodes,
        "bipartite": bool(sizes),
        "side": side,
        "side_nodes": sizes[side - 1] if sizes and side else 0,
    }
    ends = contiguous(network.ends, np.uint64 if network.ends.dtype.kind == "u" else np.int64)
    made = ffi.new("hubtail_histogram **")
    options, summary = (
        ffi.new("hubtail_graph_options *", settings),
        ffi.addressof(sample, "info", "graph"),
    )
    call(
        lib.hubtail_graph_degrees,
        ffi.from_buffer("uint64_t[]", ends),
        len(ends),
        options,
        call.run,
        made,
        summary,
    )
    sample.histogram = call.keep(ffi.gc(made[0], lib.hubtail_histogram_free))
    sample.info.kind, sample.info.degree = lib.HUBTAIL_SAMPLE_EDGES, sample.options.degree


def _count_labelled(call: Call, array: Any, sample: Any) -> None:
    """An edge that lacks an end is missing, but its other end is a node: a loop stands for it."""
    ids = _inputs.numbered_or_missing(array)
    if sample.options.modes == lib.HUBTAIL_TWO_MODES:  # where a loop would be an edge
        known = ids != _inputs.MISSING
        sources, targets = (len(np.unique(ids[known[:, end], end])) for end in (0, 1))
        complete = ids[known.all(axis=1)]
        _count_degrees(call, _inputs.Network(complete), sample, (sources, targets))
        sample.histogram.missing = len(ids) - len(complete)
        return

    def completed() -> tuple[Any, Any]:
        rows = np.flatnonzero(np.minimum(*ids.T) == _inputs.MISSING)
        ids[rows] = ids[rows].max(axis=1, keepdims=True)
        return rows, rows[ids[rows, 0] == _inputs.MISSING]

    lacking, empty = aside(ids.size, completed)
    ends = aside(ids.size, lambda: np.delete(ids, empty, axis=0)) if len(empty) else ids
    _count_degrees(call, _inputs.Network(ends), sample)
    sample.info.graph.loops -= len(lacking) - len(empty)
    sample.histogram.missing = len(lacking)


def _count_graph(call: Call, data: Any, network: _inputs.Network, sample: Any) -> None:
    """A graph's attributes change no degree, so they are read only if the sides are asked about."""
    asked, sizes = (None, True, False)[sample.options.modes], None
    if hasattr(data, "nnz"):
        if asked or (asked is None and data.shape[0] != data.shape[1]):
            network, sizes = network._replace(directed=False), data.shape
    elif asked or sample.options.side != ffi.NULL:
        sides = sides_of(data, network.ends, asked)
        if sides is not None:
            targets = int(sides.sum())
            network = network._replace(ends=oriented(network.ends, sides))
            sizes = len(sides) - targets, targets
    _count_degrees(call, network, sample, sizes)


def _count_values(call: Call, values: Any, counts: Any, sample: Any) -> None:
    if (
        sample.options.direction
        or sample.options.degree
        or sample.options.modes
        or sample.options.side != ffi.NULL
        or sample.options.kind == lib.HUBTAIL_SAMPLE_EDGES
    ):
        raise OptionError(
            "directed, degree, bipartite, side and kind='edges' are for networks, not values"
        )
    array: Any = _inputs.integers(values)
    count, kind = lib.hubtail_histogram_count_integers, "int64_t[]"
    if array is None:
        array, count, kind = _inputs.numbers(values), lib.hubtail_histogram_count, "double[]"
    weights = (
        ffi.NULL
        if counts is None
        else ffi.from_buffer("uint64_t[]", _inputs.counts_of(counts, len(array)))
    )
    sample.histogram = call.make(
        "hubtail_histogram",
        lib.hubtail_histogram_free,
        count,
        ffi.from_buffer(kind, array),
        weights,
        len(array),
        call.run,
    )
    sample.info.kind = lib.HUBTAIL_SAMPLE_VALUES if counts is None else lib.HUBTAIL_SAMPLE_COUNTS


def _count_mapping(call: Call, mapping: Mapping[Any, Any], sample: Any) -> None:
    """dict(graph.degree) and a histogram look alike, and so do the Counters of each."""
    if sample.options.kind == lib.HUBTAIL_SAMPLE_VALUES:
        _count_values(call, mapping.values(), None, sample)
    elif sample.options.kind == lib.HUBTAIL_SAMPLE_COUNTS:
        _count_values(call, mapping.keys(), mapping.values(), sample)
    else:
        raise DataError(
            "a mapping is ambiguous: give kind='counts' if it maps values to their counts, "
            "or kind='values' if it maps names to values, as dict(graph.degree) does"
        )


def _count_pairs(call: Call, data: Any, sample: Any) -> None:
    rows = isinstance(data, list | tuple) and data and _inputs.is_row(data[0])
    pairs = _inputs.array_of_pairs(data) if rows else np.asanyarray(data)
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise DataError("kind='counts' takes two columns: the values and their counts")
    _count_values(call, pairs[:, 0], pairs[:, 1], sample)


def implied_by_names(source: object, target: object) -> tuple[bool, bool]:
    """Whether two columns' names imply a direction, and whether they imply two kinds of node."""
    names = [str(name).encode(errors="replace") for name in (source, target)]
    return lib.hubtail_names_imply_direction(*names), lib.hubtail_names_imply_two_modes(*names)


def _refuse_file_options(options: SampleOptions) -> None:
    for name, value in options.items():
        if value is not None and name not in ("kind", *NETWORK_OPTIONS):
            raise OptionError(f"{name} is for a file or a data frame")


def _take_object(call: Call, data: Any, sample: Any) -> None:
    kind, directed = sample.options.kind, sample.options.direction == lib.HUBTAIL_DIRECTED
    two_modes = sample.options.modes == lib.HUBTAIL_TWO_MODES
    if directed and hasattr(data, "is_directed") and not data.is_directed():
        raise OptionError("directed=True, but the graph keeps no direction for its edges")
    if isinstance(data, Iterator | Set):  # such as zip() and networkx's view of the edges
        data = _inputs.listed(data)
    if isinstance(data, Mapping) and not hasattr(data, "nnz"):
        _count_mapping(call, data, sample)
    elif kind == lib.HUBTAIL_SAMPLE_COUNTS:
        _count_pairs(call, data, sample)
    elif kind == lib.HUBTAIL_SAMPLE_VALUES:
        _count_values(call, data, None, sample)
    elif (array := _inputs.edge_array(data)) is not None:
        if array.dtype.kind in "iu":
            _count_degrees(call, _inputs.array_network(data, array), sample)
        else:
            _count_labelled(call, array, sample)
    elif network := _inputs.graph_of(data, directed or two_modes):
        _count_graph(call, data, network, sample)
    else:
        _count_values(call, data, None, sample)


def take_bins(
    call: Call, data: Any, counts: Any, options: SampleOptions, discrete: bool | None
) -> Any:
    """The same for counts in intervals: a file, a data frame, or edges and their counts."""
    sample = call.keep(ffi.new("hubtail_sample_input *"))
    set_reading(call, sample.options, options, KINDS)
    made = ffi.new("hubtail_bins **")
    if counts is None and (is_path(data) or _inputs.is_frame(data)):
        reading, info = ffi.addressof(sample, "options"), ffi.addressof(sample, "info")
        path = table_path(call, data, reading.dialect)
        call(lib.hubtail_read_bins, path, reading, three_way(discrete), call.run, made, info)
        sample.path = call.string(data if is_path(data) else None)
    else:
        _refuse_file_options(options)
        edges = _inputs.numbers(data, "the edges of the bins")
        if counts is None or len(counts) != len(edges) - 1:
            raise DataError("kind='bins' takes the edges of the bins, and one count fewer")
        weights = call.array("uint64_t", _inputs.counts_of(counts, len(counts)))
        call(
            lib.hubtail_bins_new,
            call.array("double", edges),
            weights,
            len(counts),
            bool(discrete),
            made,
        )
    sample.bins = call.keep(ffi.gc(made[0], lib.hubtail_bins_free))
    sample.histogram = sample.bins.starts
    return sample


def take_sample(call: Call, data: Any, counts: Any, options: SampleOptions) -> Any:
    """A hubtail_sample_input, which lasts as long as the call."""
    sample = call.keep(ffi.new("hubtail_sample_input *"))
    set_reading(call, sample.options, options, KINDS)
    if sample.options.kind == lib.HUBTAIL_SAMPLE_BINS:
        raise OptionError("kind='bins' is for fit: this needs single values")
    if counts is not None or (type(data) is np.ndarray and data.ndim == 1 and not data.dtype.names):
        _refuse_file_options(options)
        _count_values(call, data, counts, sample)
    elif isinstance(data, PartitionedEdges):
        histogram, sample.info.graph, missing = data.reduce()
        sample.histogram = take_sample(call, histogram, None, {"kind": "counts"}).histogram
        sample.histogram.missing = missing
        sample.info.kind, sample.info.degree = lib.HUBTAIL_SAMPLE_EDGES, sample.options.degree
    elif is_path(data):
        _read(call, data, sample)
        sample.path = call.string(data)
    elif _inputs.is_frame(data):
        _read(call, data, sample)
    else:
        _refuse_file_options(options)
        _take_object(call, data, sample)
    return sample
