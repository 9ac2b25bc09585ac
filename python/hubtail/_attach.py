"""The rule by which a network grew."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from hubtail import _inputs
from hubtail._call import (
    Call,
    Column,
    DataError,
    OptionError,
    Path,
    Progress,
    Seed,
    is_path,
    keyword,
    refuse_unknown,
    seed_of,
    whole,
    words_of,
)
from hubtail._frame import cell_text, column_array, frame_of, table_path
from hubtail._native import ffi, lib
from hubtail._pieces import aside, contiguous
from hubtail._reading import Dialect, cleared, set_reading
from hubtail._result import Result
from hubtail._survey_inputs import oriented, sides_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

MODELS = [
    ffi.string(lib.hubtail_attach_model_name(i)).decode()
    for i in range(lib.HUBTAIL_NUM_ATTACH_MODELS)
]
FITNESS_LAWS = ("auto", "gamma", "lognormal", "bounded", "groups", "none")
ARRAY_OPTIONS = {"time", "directed", "bipartite", "features", "entry", "history", "keep_ids"}


class TimedOptions(Dialect, total=False):
    """How to take timed edges from a file or data frame."""

    source: Column
    target: Column
    date_order: Literal["dmy", "mdy", "ymd"] | None


def _as_doubles(times: NDArray[Any]) -> NDArray[np.float64] | None:
    """Numbers, or dates as seconds from 1970; None for text, or if doubles would lose digits."""
    if times.dtype.kind == "M":
        ticks = times.astype("datetime64[us]")
        exact = (ticks == times).all() and abs(ticks.view(np.int64)).max(initial=0) < 2**52
        return ticks.view(np.int64) / 1e6 if exact else None
    if times.dtype.kind == "f" or (
        times.dtype.kind in "iu"
        and -(2**53) <= times.min(initial=0) <= times.max(initial=0) <= 2**53
    ):
        return contiguous(times, np.float64)
    return None


def _borrow(call: Call, ends: NDArray[Any], nodes: int, times: Any, directed: bool | None) -> Any:
    """An input that points into the arrays, where they already have the library's types.

    None if the reader must number the ids, or take the times.
    """
    if ends.dtype.kind not in "iu" or hasattr(ends, "mask"):
        return None
    least, most = aside(ends.size, lambda: (int(ends.min(initial=0)), int(ends.max(initial=0))))
    if least < 0 or most >= min(2 * ends.size + nodes + 1, 2**30):
        return None
    doubles = None if times is None else aside(len(times), lambda: _as_doubles(times))
    if doubles is None and times is not None:
        return None
    ends = contiguous(ends, np.int32 if ends.dtype == np.int32 else np.uint32)
    taken = cleared(call, "hubtail_timed_input", lib.hubtail_features_clear)
    arrays = call.array("uint32_t", ends), call.array("double", doubles)
    taken.network = (most + 1, len(ends), *arrays, bool(directed))
    if times is not None and times.dtype.kind == "M":
        taken.info.time_kind = lib.HUBTAIL_TIME_DATES
    return taken


def _set_options(call: Call, settings: Any, node_table: Any, options: dict[str, Any]) -> None:
    if is_path(node_table):
        call.input(node_table)
    elif node_table is not None:
        settings.node_frame = frame_of(call, node_table, "the node table")
        node_table = "the node table"
    set_reading(call, settings, options | {"node_table": node_table})


def _read(call: Call, data: Any, node_table: Any, options: dict[str, Any]) -> Any:
    taken = cleared(call, "hubtail_timed_input", lib.hubtail_timed_input_clear)
    settings = ffi.new("hubtail_timed_options *")
    if not isinstance(options["time"], str | int | None):
        raise OptionError("for a table, time= names a column")
    _set_options(call, settings[0], node_table, options)
    path = table_path(call, data, settings.dialect, "the edges")
    call(lib.hubtail_read_timed_edges, path, settings, call.run, taken)
    if not is_path(data):
        taken.path = ffi.NULL
    return taken


def _graph_parts(graph: Any, time: Any) -> tuple[Any, Any, dict[str, Any]]:
    """The nodes' labels, the edges' times and the nodes' attributes."""
    if hasattr(graph, "vs"):
        if isinstance(time, str) and time not in graph.edge_attributes():
            raise DataError(f"the edges have no attribute {time!r}")
        columns = {name: graph.vs[name] for name in graph.vertex_attributes()}
        labels = columns.get("name", range(graph.vcount()))
        return labels, graph.es[time] if isinstance(time, str) else time, columns
    if not isinstance(time, str):
        raise OptionError(
            "networkx does not keep the order of edges: name their attribute as time="
        )
    times = [when for _, _, when in graph.edges(data=time)]
    if any(when is None for when in times):
        raise DataError(f"an edge has no attribute {time!r}")
    attributes = graph.nodes.values()
    names = dict.fromkeys(name for node in attributes for name in node)
    return list(graph), times, {name: [node.get(name) for node in attributes] for name in names}


def _table_of_nodes(
    labels: Any, columns: dict[str, Any], sides: Any, options: dict[str, Any]
) -> Any:
    """The attributes that the options name; None if they name none."""
    named = {word.removeprefix("same:") for word in words_of(options["features"] or ())}
    if (entry := options["entry"]) is not None:
        if entry not in columns:
            raise DataError(f"the nodes have no attribute {entry!r}")
        if sides is not None:  # or else a source without edges would pass for a candidate
            columns[entry] = [
                t if side else None for t, side in zip(columns[entry], sides, strict=True)
            ]
    used = sorted((named | {entry}) & columns.keys())
    return {"node": labels} | {name: columns[name] for name in used} if used else None


def _numbered_ends(array: NDArray[Any]) -> tuple[Any, Any]:
    """The ends as integers, masked where they are missing, and the labels that those stand for."""
    if array.dtype.kind in "iu":
        return array, None
    ends = _inputs.numbered_or_missing(array)
    missing = aside(ends.size, lambda: ends == _inputs.MISSING)

    def labels() -> Any:
        found = np.empty(ends.max(initial=-1) + 1, array.dtype)
        found[ends[~missing]] = array[~missing]
        return found

    return np.ma.array(ends, mask=missing) if missing.any() else ends, labels


def _take_ends(
    call: Call, network: _inputs.Network, time: Any, node_table: Any, options: dict[str, Any]
) -> Any:
    """Edges go straight to the library, unless its reader has work to do."""
    if isinstance(time, str):
        raise OptionError("for an array of edges, time= is an array")
    ends, times = network.ends, None if time is None else column_array(time)
    if times is not None and len(times) != len(ends):
        raise DataError(f"there are {len(ends)} edges, but {len(times)} times")
    stated = network.directed if options["directed"] is None else options["directed"]
    options = options | {"time": None, "directed": stated}
    plain = options["entry"] is None and options["history"] is None and not options["bipartite"]
    if plain and (taken := _borrow(call, ends, network.nodes, times, stated)):
        _set_options(call, taken.options, node_table, options)
        call(lib.hubtail_detect_two_modes, taken, call.run)
        call(lib.hubtail_read_features, taken, call.run)
        return taken
    table = {"source": ends[:, 0], "target": ends[:, 1]} | (
        {} if times is None else {"time": times}
    )
    return _read(call, table, node_table, options)


def _take_graph(
    call: Call, graph: Any, node_table: Any, options: dict[str, Any], first_chose: bool
) -> tuple[Any, Any]:
    network = _inputs.graph_of(graph)
    assert network is not None
    sides = sides_of(graph, network.ends, options["bipartite"])
    if first_chose and not network.directed and sides is None:
        raise OptionError(
            "an undirected graph does not record which end chose: leave out ends='source', or give "
            "its edges as an array"
        )
    labels, time, columns = _graph_parts(graph, options["time"])
    ends = network.ends if sides is None else oriented(network.ends, sides)
    if node_table is None:
        node_table = _table_of_nodes(labels, columns, sides, options)
    if node_table is not None:
        ends = column_array(labels)[ends]
    reading = options if sides is None else options | {"bipartite": True}
    taken = _take_ends(call, network._replace(ends=ends), time, node_table, reading)
    if sides is not None and not options["bipartite"]:
        taken.options.modes = lib.HUBTAIL_MODES_AUTO
        taken.info.bipartite_by = lib.HUBTAIL_BIPARTITE_BY_FORMAT
    return taken, (lambda: labels) if node_table is None else None


def _take(
    call: Call, data: Any, node_table: Any, options: dict[str, Any], first_chose: bool
) -> tuple[Any, Any]:
    """The input and, if the library got numbers in place of labels, a function that lists those."""
    if is_path(data) or _inputs.is_frame(data) or isinstance(data, Mapping):
        return _read(call, data, node_table, options), None
    if unknown := options.keys() - ARRAY_OPTIONS - {"date_order"}:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r} for edges in no table")
    if _inputs.package_of(data) & {"networkx", "igraph"} and hasattr(data, "is_directed"):
        return _take_graph(call, data, node_table, options, first_chose)
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.shape[1] == 3:
        raise DataError(
            "an array of edges has two columns; if the third is the time, pass data[:, :2] and "
            "time=data[:, 2]"
        )
    if (array := _inputs.edge_array(data)) is None:
        raise OptionError("attach takes a table, an edges x 2 array or a graph, in order or timed")
    ends, labels = _numbered_ends(array) if node_table is None else (array, None)
    network = _inputs.array_network(data, ends)
    return _take_ends(call, network, options["time"], node_table, options), labels


def _check_needs(options: Any, given: dict[str, Any], has_table: bool, aging: object) -> None:
    """Refuses what nothing would use."""
    if not given["features"]:
        if options.models[lib.HUBTAIL_ATTACH_LOGIT] or options.negatives:
            raise OptionError("the logit and negatives= need features=, such as 'degree'")
        if has_table and given["entry"] is None:
            raise OptionError("node_table= needs features= or entry=")
    if options.models[lib.HUBTAIL_ATTACH_JOINT]:
        return
    if given["keep_ids"]:
        raise OptionError("write_nodes= needs 'joint' among the models")
    law = FITNESS_LAWS[options.fitness] not in ("auto", "none")
    if (law or aging == "auto") and not given["features"]:
        name = "fitness" if law else "aging"
        raise OptionError(f"{name}= needs 'joint' among the models, or features=")


def _write_nodes(call: Call, taken: Any, result: Any, labels: Iterable[Any], output: Any) -> None:
    texts = [ffi.new("char[]", cell_text(label).encode(errors="replace")) for label in labels]
    listed = ffi.new("char *[]", texts)
    call(lib.hubtail_write_nodes, taken, result, listed, len(texts), output, call.run)


def attach(
    data: Any,
    time: Any = None,
    *,
    directed: bool | None = None,
    bipartite: bool | None = None,
    history: object = None,
    ends: Literal["both", "source"] = "both",
    ties: Literal["batch", "order"] = "batch",
    offset: float | None = None,
    models: str | Iterable[str] = "uniform,mixture,power,kernel,joint",
    fitness: Literal["auto", "gamma", "lognormal", "bounded", "groups", "none"] = "auto",
    aging: Literal["auto", "none"] | None = None,
    features: str | Iterable[str] | None = None,
    node_table: Any = None,
    entry: Column = None,
    negatives: int = 0,
    windows: int = 0,
    hold_out: bool = True,
    write_nodes: Path | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
    **reading: Unpack[TimedOptions],
) -> Result:
    """Finds the rule by which a network grew, as `hubtail attach` does.

    Each edge is scored as a choice among the nodes that entered earlier.

    Args:
        data: The edges: a path, a data frame or a mapping to columns; an edges x 2 array or a
            list of pairs, the chooser first; or a networkx or igraph graph. A row with no target
            makes its source enter.
        time: A table's column, a graph's edge attribute, or an array of numbers or dates. By
            default a table's is found by name, and with none the order of the rows is the time.
            A networkx graph needs one, since it does not keep the order of its edges.
        directed: By default as the data say, and otherwise undirected.
        bipartite: Whether sources and targets are two kinds of node, such as users and films. By
            default as the format, the columns' names, a graph's attributes or the ids show.
        history: Score no edge up to this time: a number or a date, a row's number if there are no
            times, or a share of the edges such as "20%".
        ends: Who chose, in an undirected edge between nodes that are not new: "both" ends, or the
            "source". An undirected graph does not keep its sources.
        ties: "batch" scores edges of one time against the network before them, and "order" one
            after another.
        offset: Added to each degree. The default is 0, or 1 if directed.
        models: Any of "uniform", "mixture", "power", "kernel", "logit", "latent" and "joint".
        fitness: The law of the nodes' fitness, in the joint model and the logit: "auto", "gamma",
            "lognormal", "bounded" or "none".
        aging: Whether weights may change with age there: "auto", the default, or "none".
        features: Fit a conditional logit on any of "degree", "fof", "common", "reciprocity",
            "age", and "COLUMN" or "same:COLUMN" for a column of the node table.
        node_table: A path, a data frame or a mapping to columns, with a row for each node and its
            id in the column "node". For a graph, the default is its nodes' attributes.
        entry: The node table's column, or the graph's node attribute, of the times at which nodes
            become candidates, whether or not they ever get an edge.
        negatives: Fit the logit on this many sampled rivals to each choice. 0 samples only where
            there is no exact way.
        windows: Fit every model to this many spans of time. With 0, only the best is checked.
        hold_out: Also fit the first 80% of the choices, and score the rest.
        write_nodes: A path for a CSV of each candidate's fitness, with its interval.
        seed: A number or a NumPy Generator, for the sampled rivals.
        threads: How many to use. The default is all, and the result is the same for any.
        progress: True for a bar, or a function of the stage, the work done and the total.
        source: A table's column of choosers: a name, or a number from 1.
        target: Its column of those who were chosen.
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/03.
        header: This, `decimal`, `encoding` and `member` say how a file is written.

    Returns:
        The command's report, with members such as `best` and `models.mixture.alpha`.
    """
    refuse_unknown(reading, TimedOptions.__annotations__)
    call = Call(threads, progress)
    options = call.keep(ffi.new("hubtail_attach_options *"))
    lib.hubtail_attach_options_init(options)
    options.models = [False] * len(MODELS)
    for name in words_of(models):
        options.models[keyword("models", name, MODELS)] = True
    options.ends = keyword("ends", ends, ("both", "source"))
    options.fitness = keyword("fitness", fitness, FITNESS_LAWS)
    options.aging = keyword("aging", "auto" if aging is None else aging, ("auto", "none"))
    options.ties = keyword("ties", ties, ("batch", "order"))
    options.offset = math.nan if offset is None else offset
    options.negatives, options.windows = whole("negatives", negatives), whole("windows", windows)
    options.hold_out, options.seed = bool(hold_out), seed_of(seed)

    given: dict[str, Any] = {**reading, "time": time, "directed": directed, "bipartite": bipartite}
    given |= {"features": ",".join(words_of(features or ())) or None, "entry": entry}
    given |= {"history": None if history is None else str(history)}
    given |= {"keep_ids": write_nodes is not None}
    _check_needs(options, given, node_table is not None, aging)
    options.models[lib.HUBTAIL_ATTACH_LOGIT] = bool(given["features"])

    taken, labels = _take(call, data, node_table, given, ends == "source")
    options.features, options.num_features = taken.features, taken.num_features
    network = ffi.addressof(taken, "network")
    with call.output(write_nodes) as output:
        result = call.make(
            "hubtail_attach_result",
            lib.hubtail_attach_result_free,
            lib.hubtail_attach,
            network,
            options,
            call.run,
        )
        if output:
            _write_nodes(call, taken, result, labels() if labels else (), output)

    def figures(report: Any) -> None:
        lib.hubtail_attach_figures(report, taken, result)

    return Result(call, lib.hubtail_attach_report(taken, options, result), figures, "models")
