"""Cascades: offspring laws fitted with selection in mind, and trees conditioned on their size."""

from __future__ import annotations

from numbers import Real
from typing import TYPE_CHECKING, Any

from hubtail._call import (
    Call,
    OptionError,
    Path,
    Progress,
    Range,
    Seed,
    refuse_unknown,
    seed_of,
    set_range,
    whole,
)
from hubtail._cascade_inputs import CascadeOptions, Labels, take_cascades, take_law
from hubtail._cascade_results import CascadeResult, TreeKeeper, observed_rows, simulated_rows
from hubtail._native import ffi, lib
from hubtail._reading import Dialect

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["CascadeResult", "check", "fit", "simulate"]


def _with_rows(result: CascadeResult, taken: Any, labels: Labels | None) -> CascadeResult:
    if taken.cascades.forest:
        result._make_rows = lambda: observed_rows(Call(), taken, labels)
    return result


def _above_zero(name: str, value: float | None) -> float:
    """The library takes 0 for a value that was not given."""
    if value is not None and not (isinstance(value, Real) and value > 0):
        raise OptionError(f"{name} must be a number above 0, not {value!r}")
    return float(value or 0)


def fit(
    data: Any,
    *,
    min_size: int = 0,
    censor_at: int = 0,
    contacts: int = 0,
    finished: bool = False,
    traced: bool = False,
    last_generation: int = 0,
    serial_interval: str | None = None,
    detection: str | None = None,
    identical: float | None = None,
    fix_r: float | None = None,
    fix_k: float | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
    **reading: Unpack[CascadeOptions],
) -> CascadeResult:
    """Fits offspring laws, allowing for which cascades were seen, as `hubtail cascade fit` does.

    Args:
        data: A path, a data frame or a mapping from names to columns. Or trees: (parent, child)
            pairs in a list or an array, with None or NaN for no parent; or a directed networkx
            or igraph graph, a sparse matrix or a simulated tree, or a list of these. Or, with
            `kind`, offspring counts or final sizes: an array, or a mapping to how often each is.
        min_size: Smaller cascades went unseen. The default is the smallest that was seen.
        censor_at: Read this size or more as "at least this".
        contacts: Also fit a sampling rate, given this many contacts a case.
        finished: No case in the trees will infect any more.
        traced: Every listed case's infectees were traced. Giving `unlinked` says so too.
        last_generation: Tracing stopped at this generation, where the roots' is 0.
        serial_interval: "gamma", "lognormal", "weibull" or "normal" fits that law to the delays,
            and "gamma:5.8,4.4" gives its mean and standard deviation too.
        detection: "complete", "independent" or "sentinel". The last two may give the chance that
            a case is seen, as in "independent:0.1".
        identical: For clusters of identical sequences, the chance of passing one on unchanged.
        fix_r: Hold R at this value.
        fix_k: Hold k at this value, which may be infinite.
        seed: A number or a NumPy Generator.
        threads: How many to use. The default is all, and the result is the same for any.
        progress: True for a bar, or a function of the stage, the work done and the total.
        kind: "trees", "offspring", "sizes", "lengths" or "generations". A table's is detected.
        parent: A table's column of who infected: a name, or a number from 1.
        child: Its column of who was infected.
        tree: Its column of the tree within which ids count, or "none".
        column: Its column of offspring counts, sizes or lengths.
        count: How often each of those occurs: a column, or an array beside an array.
        index_cases: How many cases began each cluster, in the same way.
        ongoing: Flags of the clusters that are still under way, in the same way.
        detection_column: Each cluster's chance that a case was seen, in the same way.
        onset: When each case began. For a table: a column, the parent's and the child's as a
            tuple, or "none". For pairs or a graph: a mapping from case to time, or an array with
            a time for each pair's child or each node. For a graph, also a node attribute's name.
        end: The last date or time that was watched. Later cases are left out.
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/03. The default detects it.
        unlinked: Add this many lone cases that the data leave out.
        no_parent: The parent that marks a root in a table or pairs, or "self".
        first_parent: Of two parents in a table or pairs, keep the first. The default is an error.
        header: This, `decimal`, `encoding` and `member` say how a file is written.

    Returns:
        The command's report, with members such as `negative_binomial.corrected.R`. For trees,
        `rows` has the statistics of each.
    """
    call = Call(threads, progress)
    options = call.keep(ffi.new("hubtail_cascade_fit_options *"))
    options.min_size, options.censor_at = whole("min_size", min_size), whole("censor_at", censor_at)
    options.contacts, options.seed = whole("contacts", contacts), seed_of(seed)
    options.finished, options.traced = bool(finished), bool(traced)
    options.last_generation = whole("last_generation", last_generation)
    options.identical = _above_zero("identical", identical)
    options.fixed_R, options.fixed_k = _above_zero("fix_r", fix_r), _above_zero("fix_k", fix_k)
    for name, text in (("serial_interval", serial_interval), ("detection", detection)):
        if text is not None:
            call(
                getattr(lib, f"hubtail_read_{name}"),
                call.string(text),
                ffi.addressof(options, name),
            )
    taken, labels = take_cascades(call, data, reading, options)
    if taken.cascades.forest and reading.get("unlinked") is not None:
        options.traced = True
    result = call.keep(ffi.new("hubtail_cascade_fit_result *"))
    call(lib.hubtail_cascade_fit, taken.cascades, options, call.run, result)

    def figures(report: Any) -> None:
        call(lib.hubtail_cascade_fit_figures, report, taken, options, result, call.run)

    report = lib.hubtail_cascade_fit_report(taken, options, result)
    return _with_rows(CascadeResult(call, report, figures), taken, labels)


def _draw(call: Call, law: Any, options: Any, keeper: TreeKeeper | None) -> Any:
    if keeper:
        options.on_tree = keeper.callback
    try:
        free, draw = lib.hubtail_simulation_free, lib.hubtail_simulate
        return call.make("hubtail_simulation", free, draw, law, options, call.run)
    finally:
        options.on_tree = options.user = ffi.NULL
        if keeper and keeper.raised:
            raise keeper.raised[0] from None


def simulate(
    offspring: Any,
    *,
    root_offspring: Any = None,
    size: Range = None,
    trees: int = 10000,
    cap: int = 1000000,
    observe: float | None = None,
    virality: bool = False,
    keep_trees: bool = False,
    write_trees: Path | None = None,
    seed: Seed = None,
    threads: int | None = None,
    progress: Progress = False,
    _spread: Any = None,  # hubtail.dask's way to draw the trees
    **dialect: Unpack[Dialect],
) -> CascadeResult:
    """Draws Galton-Watson trees, conditioned exactly on their size, as `hubtail cascade simulate`.

    Args:
        offspring: The weights of 0, 1, 2, ... children, or a mapping from children to weight; the
            path of a file of offspring counts; or "poisson:R", "geometric:R", "nbinom:R,k",
            "binomial:d,q" or "zipf:exponent".
        root_offspring: A separate law for the root, in the same forms.
        size: A size, or a (low, high) window with None for an open end. The default is any size.
        trees: How many to draw. With one seed, more trees begin with the same ones.
        cap: With no upper size, a tree that would pass this size is counted and not built.
        observe: See only the paths to nodes that are sampled with this chance.
        virality: Also find each tree's mean distance between nodes, which is slower.
        keep_trees: Keep the trees in the result's `forest`, at 8 bytes a node.
        write_trees: Or write them to this CSV file, as tree,child,parent.
        seed: A number or a NumPy Generator. By default one is drawn, and kept in the result.
        threads: How many to use. The default is all, and the result is the same for any.
        progress: True for a bar, or a function of the stage, the work done and the total.
        header: This, `decimal`, `encoding` and `member` say how the law's file is written.

    Returns:
        The command's report, with members such as `probability.window` and
        `statistics.width.median`. `rows` has the statistics of each tree.
    """
    refuse_unknown(dialect, Dialect.__annotations__)
    if observe == 0:
        raise OptionError("observe must be a chance above 0")
    if keep_trees and write_trees is not None:
        raise OptionError("give keep_trees or write_trees, not both")
    call = Call(threads, progress)
    options = call.keep(ffi.new("hubtail_simulate_options *"))
    lib.hubtail_simulate_options_init(options)
    set_range("size", options.size, size)
    options.trees, options.cap = whole("trees", trees), whole("cap", cap)
    options.observe, options.virality, options.seed = observe or 0, bool(virality), seed_of(seed)
    law = take_law(call, offspring, dialect)
    if root_offspring is not None:
        options.root_law = take_law(call, root_offspring, dialect)
    keeper = TreeKeeper(options.seed) if keep_trees else None
    with call.output(write_trees) as output:
        if output:
            call(lib.hubtail_simulation_write_trees, options, output)
        made = _spread(call, law, options) if _spread else _draw(call, law, options, keeper)
    summary = call.keep(ffi.new("hubtail_simulation_summary *"))
    call(lib.hubtail_simulation_summarise, law, options, made, call.run, summary)

    def figures(report: Any) -> None:
        call(lib.hubtail_simulation_figures, report, law, options, made, call.run)

    report = lib.hubtail_simulation_report(law, options, made, summary)
    result = CascadeResult(call, report, figures, "statistics")
    result._make_rows = lambda: simulated_rows(made)
    result._forest = keeper.trees if keeper else None
    return result


def check(
    data: Any,
    *,
    offspring: Any = None,
    root_offspring: Any = None,
    trees: int = 0,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
    **reading: Unpack[CascadeOptions],
) -> CascadeResult:
    """Tests trees' shapes against a branching process, as `hubtail cascade check` does.

    Args:
        data: Trees, in any form that `fit` takes, and with the same keywords for reading them.
        offspring: A law, as for `simulate`. The default is the trees' own offspring counts.
        root_offspring: A separate law for the roots. With neither law, roots that plainly differ
            from later nodes get their own counts.
        trees: The draws from each distribution. The default is 10,000, or fewer for a large forest.
        seed: A number or a NumPy Generator.
        threads: How many to use. The default is all, and the result is the same for any.
        progress: True for a bar, or a function of the stage, the work done and the total.

    Returns:
        The command's report, with members such as `verdict.code`. `rows` has the statistics of
        each observed tree.
    """
    call = Call(threads, progress)
    law, root_law = (
        ffi.NULL if each is None else take_law(call, each, {})
        for each in (offspring, root_offspring)
    )
    options = call.keep(
        ffi.new("hubtail_check_options *", (law, whole("trees", trees), seed_of(seed), root_law))
    )
    taken, labels = take_cascades(call, data, reading)
    result = call.keep(ffi.new("hubtail_check_result *"))
    call(lib.hubtail_cascade_check, taken.cascades, options, call.run, result)

    def figures(report: Any) -> None:
        call(lib.hubtail_check_figures, report, taken, options, result, call.run)

    report = lib.hubtail_check_report(taken, options, result)
    return _with_rows(CascadeResult(call, report, figures), taken, labels)
