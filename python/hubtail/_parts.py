"""Analyses in parts: what a worker does, and how the parts are joined.

A struct of options travels as its bytes, so the workers must have the caller's version of hubtail.
"""

from __future__ import annotations

import pathlib
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from hubtail._call import Call, DataError, HubtailWarning, copied
from hubtail._functions import survey
from hubtail._native import ffi, lib

Array: TypeAlias = "np.ndarray[Any, Any]"


def each(client: Any, function: Callable[..., Any], *columns: Any) -> list[Any]:
    """The function's results over the columns, in order. Dask repeats what a lost worker had."""
    futures = client.map(function, *map(list, columns), pure=False)
    try:
        return list(client.gather(futures))
    finally:
        client.cancel(futures)


def share(total: int, part: int, parts: int) -> range:
    return range(total * part // parts, total * (part + 1) // parts)


def bytes_of(pointer: Any) -> bytes:
    return bytes(ffi.buffer(pointer))


def _struct(kind: str, content: bytes) -> Any:
    made = ffi.new(f"{kind} *")
    ffi.buffer(made)[:] = content
    return made


def _bootstrap_part(call: Call, replicates: int, estimates: Array) -> Any:
    columns = [call.array("double", row) for row in estimates]
    fields = (replicates, estimates.shape[1], 0, 0, *columns)
    return call.keep(ffi.new("hubtail_bootstrap_part *", fields))


def draw_bootstrap(
    sample: tuple[Array, Array], settings: bytes, part: int, parts: int
) -> tuple[int, int, Array]:
    call, options = Call(threads=1), _struct("hubtail_fit_options", settings)
    histogram = call.make(
        "hubtail_histogram",
        lib.hubtail_histogram_free,
        lib.hubtail_histogram_new,
        call.array("double", sample[0]),
        call.array("uint64_t", sample[1]),
        len(sample[0]),
    )
    tests, resamples = share(options.replicates, part, parts), share(options.resamples, part, parts)
    estimates = np.empty((3, len(resamples)))
    drawn = _bootstrap_part(call, len(tests), estimates)
    call(
        lib.hubtail_bootstrap_draw,
        histogram,
        options,
        tests.start,
        resamples.start,
        call.run,
        drawn,
    )
    return drawn.fitted, drawn.as_far, estimates


def join_bootstrap(call: Call, replicates: int, parts: Sequence[tuple[int, int, Array]]) -> Any:
    fitted, as_far, estimates = zip(*parts, strict=True)
    whole = _bootstrap_part(call, replicates, np.ascontiguousarray(np.hstack(estimates)))
    whole.fitted, whole.as_far = sum(fitted), sum(as_far)
    return whole


def packed_law(law: Any) -> tuple[bytes, Array]:
    return bytes_of(law), copied(law.weights, law.num_weights) if law.weights else np.empty(0)


def _law(call: Call, content: bytes, weights: Array) -> Any:
    law = call.keep(_struct("hubtail_law", content))
    law.weights = call.array("double", weights if len(weights) else None)
    return law


def draw_trees(
    laws: Sequence[tuple[bytes, Array]], settings: bytes, part: int, parts: int
) -> tuple[int, bytes, Array]:
    call, options = Call(threads=1), _struct("hubtail_simulate_options", settings)
    law, *root = (_law(call, *packed) for packed in laws)
    options.root_law = root[0] if root else ffi.NULL
    trees = share(options.trees, part, parts)
    options.first, options.trees = trees.start, len(trees)
    made = call.make(
        "hubtail_simulation",
        lib.hubtail_simulation_free,
        lib.hubtail_simulate,
        law,
        options,
        call.run,
    )
    columns = [*made.statistics, made.true_size, made.true_width]
    values = np.stack([copied(column, made.trees) for column in columns if column])
    return made.capped, bytes_of(ffi.addressof(made, "probability")), values


def join_trees(call: Call, parts: Sequence[tuple[int, bytes, Array]]) -> Any:
    capped, probability, values = zip(*parts, strict=True)
    columns = [call.array("double", row) for row in np.ascontiguousarray(np.hstack(values))]
    whole = call.keep(ffi.new("hubtail_simulation *"))
    whole.trees, whole.capped = len(columns[0]), sum(capped)
    ffi.buffer(ffi.addressof(whole, "probability"))[:] = probability[0]
    whole.statistics = columns[: lib.HUBTAIL_NUM_STATISTICS]
    if true_trees := columns[lib.HUBTAIL_NUM_STATISTICS :]:
        whole.true_size, whole.true_width = true_trees
    return whole


def survey_files(files: Sequence[str], journal: bytes, options: dict[str, Any]) -> bytes:
    """The lines that these files add to the journal. A file that fails adds none."""
    with tempfile.TemporaryDirectory() as folder:
        copy = pathlib.Path(folder, "journal")
        copy.write_bytes(journal)
        with warnings.catch_warnings(), suppress(DataError):
            warnings.simplefilter("ignore", HubtailWarning)
            survey(list(files), **dict[str, Any](options, resume=copy, threads=1, progress=False))
        return copy.read_bytes()[len(journal) :]
