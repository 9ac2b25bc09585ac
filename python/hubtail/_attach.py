"""The rule by which a network grew."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from hubtail import _inputs
from hubtail._call import (
    Call,
    Column,
    DataError,
    OptionError,
    Progress,
    Seed,
    is_path,
    keyword,
    seed_of,
    whole,
    words_of,
)
from hubtail._native import ffi, lib
from hubtail._reading import Dialect, cleared, readable, set_reading
from hubtail._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

MODELS = [
    ffi.string(lib.hubtail_attach_model_name(i)).decode()
    for i in range(lib.HUBTAIL_NUM_ATTACH_MODELS)
]


class TimedOptions(Dialect, total=False):
    """How to take timed edges from a file or data frame."""

    source: Column
    target: Column
    date_order: Literal["dmy", "mdy", "ymd"] | None


def _take_network(call: Call, network: _inputs.Network, time: Any, directed: bool | None) -> Any:
    ends = network.ends
    if len(ends) and not 0 <= ends.min() <= ends.max() < min(2 * ends.size + network.nodes, 2**30):
        ends = np.unique(ends, return_inverse=True)[1].reshape(-1, 2)
    ends = (
        np.ascontiguousarray(ends).view(np.uint32)
        if ends.itemsize == 4
        else ends.astype(np.uint32, order="C")
    )
    taken = call.keep(ffi.new("hubtail_timed_input *"))
    times = None if time is None else np.asarray(time)
    if times is not None:
        if times.shape != (len(ends),):
            raise DataError(
                f"there are {len(ends)} edges, but the times have the shape {times.shape}"
            )
        dates = times.dtype.kind == "M"
        taken.info.time_kind = lib.HUBTAIL_TIME_DATES if dates else lib.HUBTAIL_TIME_NUMBERS
        doubles = (
            (times - np.datetime64(0, "s")) / np.timedelta64(1, "s")
            if dates
            else _inputs.numbers(times, "the times")
        )
        if (
            times.dtype.kind != "f"
            and np.abs(times.astype(np.int64)).max(initial=0) > 2**53
            and len(np.unique(doubles)) < len(np.unique(times))
        ):
            raise DataError(
                "these times have more digits than a double; subtract the first from them"
            )
        times = doubles
    directed = bool(network.directed if directed is None else directed)
    taken.network = (
        int(ends.max(initial=0)) + 1,
        len(ends),
        call.array("uint32_t", ends),
        call.array("double", times),
        directed,
    )
    return taken


def _read(call: Call, data: Any, node_table: Any, options: dict[str, Any]) -> Any:
    taken = cleared(call, "hubtail_timed_input", lib.hubtail_timed_input_clear)
    settings = ffi.new("hubtail_timed_options *")
    with ExitStack() as files:
        if _inputs.is_frame(node_table):
            node_table = files.enter_context(_inputs.as_file(node_table))
        set_reading(call, settings[0], options | {"node_table": node_table})
        path = files.enter_context(readable(call, data, settings))
        call(lib.hubtail_read_timed_edges, path, settings, call.run, taken)
    taken.path = path if is_path(data) else ffi.NULL
    return taken


def attach(
    data: Any,
    time: Any = None,
    *,
    directed: bool | None = None,
    ties: Literal["batch", "order"] = "batch",
    offset: float | None = None,
    models: str | Iterable[str] = "uniform,mixture,power,kernel",
    features: str | Iterable[str] | None = None,
    node_table: Any = None,
    negatives: int = 0,
    windows: int = 0,
    hold_out: bool = True,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
    **reading: Unpack[TimedOptions],
) -> Result:
    """By what rule did this network grow?

    `data` is a path or a data frame, with `time` naming its column; or an edges x 2 array, with `time`
    an array. Without times, the order of the rows is the time. `features`, such as "degree,fof", add a
    conditional logit; `node_table`, a path or a data frame, has the columns that they name.
    """
    call = Call(threads, progress)
    options = call.keep(ffi.new("hubtail_attach_options *"))
    lib.hubtail_attach_options_init(options)
    options.models = [False] * len(MODELS)
    for name in words_of(models):
        options.models[keyword("models", name, MODELS)] = True
    options.models[lib.HUBTAIL_ATTACH_LOGIT] |= bool(features)
    options.ties = keyword("ties", ties, ("batch", "order"))
    options.offset = math.nan if offset is None else offset
    options.negatives, options.windows = whole("negatives", negatives), whole("windows", windows)
    options.hold_out, options.seed = bool(hold_out), seed_of(seed)

    if is_path(data) or _inputs.is_frame(data):
        names = ",".join(words_of(features)) if features else None
        taken = _read(
            call,
            data,
            node_table,
            {**reading, "time": time, "directed": directed, "features": names},
        )
    elif (network := _inputs.network_of(data)) and not (reading or features or node_table):
        taken = _take_network(call, network, time, directed)
    else:
        raise OptionError("attach takes a path, a data frame or an edges x 2 array")
    options.features, options.num_features = taken.features, taken.num_features
    network = ffi.addressof(taken, "network")
    result = call.make(
        "hubtail_attach_result",
        lib.hubtail_attach_result_free,
        lib.hubtail_attach,
        network,
        options,
        call.run,
    )
    return Result(call, lib.hubtail_attach_report(taken, options, result))
