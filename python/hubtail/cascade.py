"""Cascades: offspring laws fitted with selection in mind, and trees conditioned on their size."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from hubtail import _inputs
from hubtail._call import (
    Call,
    Column,
    OptionError,
    Progress,
    Range,
    Seed,
    is_path,
    seed_of,
    set_range,
    whole,
)
from hubtail._native import ffi, lib
from hubtail._reading import Dialect, cleared, readable, set_reading
from hubtail._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["check", "fit", "simulate"]

KINDS = (None, "trees", "offspring", "sizes")


class CascadeOptions(Dialect, total=False):
    """How to take cascades from the data. Each is the command's option of the same name."""

    kind: Literal["trees", "offspring", "sizes"] | None
    parent: Column
    child: Column
    tree: Column
    column: Column
    count: Column
    index_cases: Column
    no_parent: str | int | None
    first_parent: bool
    unlinked: int


def _take_numbers(call: Call, data: Any, kind: int, taken: Any) -> None:
    values = _inputs.numbers(data.keys() if isinstance(data, Mapping) else data)
    counts = _inputs.counts_of(data.values(), len(values)) if isinstance(data, Mapping) else None
    rest = (call.array("uint64_t", counts), len(values), ffi.addressof(taken, "cascades"))
    if kind == lib.HUBTAIL_CASCADE_OFFSPRING:
        call(lib.hubtail_cascades_from_offspring, call.array("double", values), *rest)
    elif kind == lib.HUBTAIL_CASCADE_SIZES:
        call(lib.hubtail_cascades_from_sizes, call.array("double", values), ffi.NULL, *rest)
    else:
        raise OptionError("say what these numbers are: kind='offspring' or kind='sizes'")


def _take(call: Call, data: Any, options: CascadeOptions) -> Any:
    taken = cleared(call, "hubtail_cascade_input", lib.hubtail_cascade_input_clear)
    settings = ffi.new("hubtail_cascade_read_options *")
    set_reading(call, settings[0], options, KINDS)
    if is_path(data) or _inputs.is_frame(data):
        with readable(call, data, settings) as path:
            call(lib.hubtail_read_cascades, path, settings, call.run, taken)
        taken.path = path if is_path(data) else ffi.NULL
    else:
        _take_numbers(call, data, settings.kind, taken)
    return taken


def _law(call: Call, offspring: Any) -> Any:
    if is_path(offspring):
        return call.make(
            "hubtail_law",
            lib.free,
            lib.hubtail_read_law,
            call.string(offspring),
            ffi.NULL,
            call.run,
        )
    weights = _inputs.numbers(offspring, "the weights")
    return call.keep(
        ffi.new(
            "hubtail_law *", {"weights": call.array("double", weights), "num_weights": len(weights)}
        )
    )


def fit(
    data: Any,
    *,
    min_size: int = 0,
    censor_at: int = 0,
    contacts: int = 0,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
    **reading: Unpack[CascadeOptions],
) -> Result:
    """How does this spread, allowing for which cascades were seen?

    `data` is a path or a data frame; or, with `kind`, offspring counts or final sizes, as an array or
    a mapping to how often each occurs. `min_size` is the least size that could have been seen.
    """
    call = Call(threads, progress)
    options = call.keep(ffi.new("hubtail_cascade_fit_options *"))
    options.min_size, options.censor_at = whole("min_size", min_size), whole("censor_at", censor_at)
    options.contacts, options.seed = whole("contacts", contacts), seed_of(seed)
    taken = _take(call, data, reading)
    result = call.keep(ffi.new("hubtail_cascade_fit_result *"))
    call(lib.hubtail_cascade_fit, taken.cascades, options, call.run, result)
    return Result(call, lib.hubtail_cascade_fit_report(taken, options, result))


def simulate(
    offspring: Any,
    *,
    size: Range = None,
    trees: int = 10000,
    cap: int = 1000000,
    observe: float | None = None,
    virality: bool = False,
    seed: Seed = None,
    threads: int | None = None,
    progress: Progress = False,
) -> Result:
    """What do cascades of this size look like under this law?

    `offspring` is weights, a path, or a law such as "nbinom:0.8,0.1". `size` is a number or a
    (low, high) window, with None for an open end. `observe` is the micromodel's sampling rate.
    """
    if observe == 0:
        raise OptionError("observe must be a chance above 0")
    call = Call(threads, progress)
    options = call.keep(ffi.new("hubtail_simulate_options *"))
    lib.hubtail_simulate_options_init(options)
    set_range(options.size, size)
    options.trees, options.cap = whole("trees", trees), whole("cap", cap)
    options.observe, options.virality, options.seed = observe or 0, bool(virality), seed_of(seed)
    law = _law(call, offspring)
    made = call.make(
        "hubtail_simulation",
        lib.hubtail_simulation_free,
        lib.hubtail_simulate,
        law,
        options,
        call.run,
    )
    summary = call.keep(ffi.new("hubtail_simulation_summary *"))
    call(lib.hubtail_simulation_summarise, law, options, made, call.run, summary)
    return Result(call, lib.hubtail_simulation_report(law, options, made, summary))


def check(
    data: Any,
    *,
    offspring: Any = None,
    trees: int = 0,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
    **reading: Unpack[CascadeOptions],
) -> Result:
    """Do a branching process and selection on size explain these trees' shapes?

    The law is the trees' own offspring counts unless `offspring` gives one, as for `simulate`. `trees`
    is the number of draws from each distribution; 0 chooses it by the forest's size.
    """
    call = Call(threads, progress)
    law = ffi.NULL if offspring is None else _law(call, offspring)
    options = call.keep(
        ffi.new("hubtail_check_options *", (law, whole("trees", trees), seed_of(seed)))
    )
    taken = _take(call, data, reading)
    result = call.keep(ffi.new("hubtail_check_result *"))
    call(lib.hubtail_cascade_check, taken.cascades, options, call.run, result)
    return Result(call, lib.hubtail_check_report(taken, options, result))
