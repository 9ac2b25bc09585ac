"""Power-law fits and degree distributions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from hubtail._call import (
    Call,
    OptionError,
    Progress,
    Range,
    Seed,
    keyword,
    seed_of,
    set_range,
    three_way,
    whole,
    words_of,
)
from hubtail._native import ffi, lib
from hubtail._result import Result
from hubtail._sample import SampleOptions, take_bins, take_sample

if TYPE_CHECKING:
    from typing_extensions import Unpack

FAMILIES = [
    ffi.string(lib.hubtail_family_name(i)).decode() for i in range(lib.HUBTAIL_NUM_FAMILIES)
]


def fit(
    data: Any,
    counts: Any = None,
    *,
    discrete: bool | None = None,
    xmin: Range = None,
    xmax: float | None = None,
    ks: Literal["sup", "rank"] = "sup",
    binning: Literal["round", "floor"] = "round",
    replicates: int | None = None,
    resamples: int | None = None,
    compare: str | Iterable[str] | None = "all",
    family: Literal["cutoff", "lognormal", "weibull", "exponential", "yule"] | None = None,
    tail_index: bool = False,
    growth_model: bool = False,
    edges_per_node: int | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
    _spread: Any = None,  # hubtail.dask's way to draw the bootstrap
    **sample: Unpack[SampleOptions],
) -> Result:
    """Is this tail a power law, with what exponent, and does anything fit better?

    The result's `verdict` rests on `tail`, a shifted power law with an `exponent` and its
    `interval`. Clauset, Shalizi and Newman's classic analysis is in `power_law`, `intervals`,
    `goodness_of_fit` and `alternatives`.

    `data` is values (with `counts` if they repeat), a mapping (with its `kind`), an edges x 2
    array, a graph, a sparse matrix, a data frame or a path. A network gives its degrees. `xmin` is
    a number or a (low, high) range to search. 0 `replicates` skips the p-value, 0 `resamples` the
    intervals, and `compare=None` the alternatives. With `kind="bins"`, `data` is a file or frame of
    intervals, or the edges of bins that hold `counts`. With `bipartite=True`, sources and targets
    are two kinds of node, and `side` takes the degrees of one: "source", "target" or its column.
    `family` fits that law as the main model, with an xmin, intervals, a p-value and a verdict of
    its own, all under `result.family`. It takes no bins, and "yule" takes only integers.
    By default there are 2,500 replicates and 1,000 resamples, and 400 and 200 for a family.
    """
    call = Call(threads, progress)
    options = call.keep(ffi.new("hubtail_fit_options *"))
    lib.hubtail_fit_options_init(options)
    law = options.power_law
    law.support, law.ks = three_way(discrete), keyword("ks", ks, ("sup", "rank"))
    if xmax is not None:
        law.xmax = xmax
    set_range("xmin", law.xmin, xmin)
    options.binning = keyword("binning", binning, ("round", "floor"))
    if replicates is not None:
        options.replicates = options.family_replicates = whole("replicates", replicates)
    if resamples is not None:
        options.resamples = options.family_resamples = whole("resamples", resamples)
    options.tail_index, options.growth_model = bool(tail_index), bool(growth_model)
    if edges_per_node is not None:
        if not growth_model or edges_per_node < 1:
            raise OptionError("edges_per_node must be at least 1, and needs growth_model=True")
        options.growth.edges_per_node = whole("edges_per_node", edges_per_node)
    if family is not None:
        keyword("family", family, [name for name in FAMILIES[1:] if name != "poisson"])
        options.family = FAMILIES.index(family)
    options.seed = seed_of(seed)
    if compare != "all":
        options.compare = [False] * len(FAMILIES)
        for name in words_of(() if compare in (None, "none") else compare):
            options.compare[1 + keyword("compare", name, FAMILIES[1:])] = True

    if sample.get("kind") == "bins":
        taken = take_bins(call, data, counts, sample, discrete)
        analyse, source = lib.hubtail_fit_bins, taken.bins
    else:
        taken = take_sample(call, data, counts, sample)
        options.growth.undirected = (
            taken.info.kind == lib.HUBTAIL_SAMPLE_EDGES
            and taken.info.degree != lib.HUBTAIL_DEGREE_IN
        )
        if _spread:
            options.drawn = _spread(call, taken.histogram, options)
        analyse, source = lib.hubtail_fit, taken.histogram
    if options.resamples:
        options.resampled = call.keep(ffi.new("hubtail_resampled_fits *"))
    result = call.keep(ffi.new("hubtail_fit_result *"))
    call(analyse, source, options, call.run, result)
    return Result(
        call,
        lib.hubtail_fit_report(taken, options, result),
        lambda report: call(lib.hubtail_fit_figures, report, taken, options, result, call.run),
    )


def degrees(
    data: Any,
    counts: Any = None,
    *,
    log_bins: int = 20,
    threads: int | None = None,
    progress: Progress = False,
    **sample: Unpack[SampleOptions],
) -> Result:
    """The histogram, CCDF and log-binned density, beside the Poisson law of the same mean.

    It takes the same data as `fit`.
    """
    call = Call(threads, progress)
    taken = take_sample(call, data, counts, sample)
    options = ffi.new("hubtail_degrees_options *", (True, whole("log_bins", log_bins)))
    made = call.make(
        "hubtail_degrees",
        lib.hubtail_degrees_free,
        lib.hubtail_degrees_new,
        taken.histogram,
        options,
        call.run,
    )
    return Result(
        call,
        lib.hubtail_degrees_report(taken, options, made),
        lambda report: call(lib.hubtail_degrees_figures, report, taken, options, call.run),
        table="histogram",
    )
