"""Is this network scale-free? The survey of files, folders and graphs."""

from __future__ import annotations

import os
from collections.abc import Iterator, Set
from itertools import count, groupby, takewhile
from typing import TYPE_CHECKING, Any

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
    seed_of,
    whole,
)
from hubtail._frame import frame_of
from hubtail._native import ffi, lib
from hubtail._reading import Dialect, set_reading
from hubtail._result import Result
from hubtail._survey_inputs import network_arrays

if TYPE_CHECKING:
    from typing_extensions import Unpack


class NetworkOptions(Dialect, total=False):
    """How to read each network. Each is the command's option of the same name."""

    source: Column
    target: Column
    weight: Column
    layer: Column
    bipartite: bool | None
    directed: bool | None


def _listed(networks: Any) -> list[Any]:
    """One network or several. A list of pairs is one."""
    if not isinstance(networks, list | tuple | Iterator | Set):
        return [networks]
    items = _inputs.listed(networks)
    if not items:
        raise DataError("there is no network to survey")
    return [items] if _inputs.is_row(items[0]) else items


def files_in(call: Call, paths: list[Any]) -> list[str]:
    """The paths, with each folder replaced by its files."""
    listed = ffi.new("char *[]", [*map(call.string, paths), ffi.NULL])
    files = call.make("char *", lib.hubtail_file_list_free, lib.hubtail_list_files, listed)
    return [os.fsdecode(ffi.string(name)) for name in takewhile(bool, (files[i] for i in count()))]


def _in_memory(call: Call, name: str, data: Any, reading: NetworkOptions) -> dict[str, Any]:
    if _inputs.is_frame(data):
        return {"path": call.string(name), "frame": frame_of(call, data, name)}
    try:
        return {"path": call.string(name), "arrays": network_arrays(call, data, reading)}
    except DataError as error:
        raise DataError(f"{name}: {error}") from None


def _items(call: Call, networks: list[Any], reading: NetworkOptions) -> Any:
    """The hubtail_survey_items."""
    items = []
    for paths, run in groupby(enumerate(networks, 1), lambda pair: is_path(pair[1])):
        if paths:
            files = files_in(call, [path for _, path in run])
            items += [{"path": call.input(file)} for file in files]
        else:
            items += [_in_memory(call, f"network-{i}", data, reading) for i, data in run]
    return ffi.new("hubtail_survey_item[]", items)


def _add_figures(report: Any) -> None:
    Call()(lib.hubtail_survey_figures, report, ffi.NULL)


def survey(
    networks: Any,
    *,
    replicates: int = 1000,
    projection_limit: int = 10**10,
    resume: Path | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
    **reading: Unpack[NetworkOptions],
) -> Result:
    """Is this network scale-free? Gives each network a `verdict` on a power-law tail, with its
    `exponent` and `exponent_interval`, and also Broido and Clauset's `category`.

    `networks` is a file, a folder, a graph, a sparse matrix, a data frame or an edges x 2 array, or
    a list of those. One in memory is named by its place in the list: network-1, network-2 and so
    on. A network that fails has the message in its row. `resume` is a journal of finished files.
    """
    call = Call(threads, progress)
    options = ffi.new("hubtail_survey_files_options *")
    set_reading(call, options.read, reading)
    options.survey.replicates = whole("replicates", replicates)
    options.survey.projection_limit = whole("projection_limit", projection_limit)
    options.survey.seed = seed_of(seed)
    options.journal = ffi.NULL if resume is None else call.input(resume)

    listed = _listed(networks)
    if resume is not None and not all(map(is_path, listed)):
        raise OptionError("resume is for files, and a network here is in memory")
    report, resumed = ffi.new("hubtail_report **"), ffi.new("size_t *")
    items = _items(call, listed, reading)
    call(lib.hubtail_survey_items, items, len(items), options, call.run, report, resumed)
    call.kept.clear()  # the report borrows nothing
    return Result(call, report[0], _add_figures, "networks")
