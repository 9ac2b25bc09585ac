# Written by 'make generate' from the rows of options. Edit those, not this.
"""The analyses as functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

from hubtail._fronts import run

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from hubtail._call import Column, Path, Progress, Range, Seed
    from hubtail._cascade_results import CascadeResult
    from hubtail._edges import Edges
    from hubtail._result import Result


def fit(
    data: Any,
    counts: Any = None,
    *,
    kind: Literal["values", "counts", "edges", "bins"] | None = None,
    column: Column = None,
    count: Column = None,
    source: Column = None,
    target: Column = None,
    degree: Literal["total", "in", "out"] = "total",
    side: Column = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    no_node: str | int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    member: str | None = None,
    sheet: str | None = None,
    anyway: bool = False,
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
) -> Result:
    """Is this tail a power law, and does anything fit better?

    It fits a shifted power law to the tail of a sample, and gives a verdict in words and an
    exponent with its interval. It also makes the classic analysis of Clauset, Shalizi and Newman: a
    pure power law, tested by bootstrap and compared with six other families. Where the two differ,
    it says why.

    Args:
        data: Values, a mapping (with its `kind`), an edges x 2 array, a graph, a sparse matrix, a
            data frame or a path. A network gives its degrees. For bins, it may be their edges.
        counts: How often each value occurs, or how many each bin holds.
        kind: What a row is. `bins`, which only fit takes, are counts in intervals: the columns low,
            high and count, or counts beside lower edges or labels such as 10-19 and 100+. Default:
            detected.
        column: The column of values: a name, or a number from 1.
        count: The column of how often each value occurs.
        source: The column where an edge starts.
        target: The column where an edge ends.
        degree: Which degree to take.
        side: Take the degrees of only this kind of node. It is for a network with two kinds. Give
            `source`, `target` or that kind's column. Default: both.
        directed: Edges have a direction. By default they have one if the data or the columns'
            names, such as citing and cited, say so. False: edges have no direction, whatever the
            file says. Default: detected.
        bipartite: Sources and targets are two kinds of node. Users and films are an example. By
            default the data or the columns' names, such as user and item, decide. False: sources
            and targets are one kind of node. Default: detected.
        no_node: The id that marks a missing end. Examples are `-1` and `[deleted]`. The row's other
            end is still a node.
        header: The first row names the columns. False: the first row is data. Default: detected.
        separator: What sets the cells apart. Give one character, or `comma`, `semicolon`, `tab`,
            `space` for any run of blanks, or `none` for one cell a row. Default: detected.
        decimal: The decimal mark. It settles whether 6,677 is 6677 or 6.677. Default: detected.
        encoding: The text's encoding, such as cp1252. Any name that `iconv -l` lists will do. A
            byte-order mark overrules it. Default: UTF-8.
        member: The file to read from an archive. Give its path in the zip or tar archive, or the
            end of that path from a slash on.
        sheet: The sheet to read from a workbook. Give its name, or its number from 1.
        anyway: Go on although a check of the data fails. The checks look for signs that the data
            are not what they are read as, such as rows that cannot be in order of time.
        discrete: Fit integers. For bins it also says how their edges are read, which affects both
            analyses. False: fit real numbers. Default: if all values are.
        xmin: Start the tail here, or limit the search for its start. One number need not occur in
            the data, and on integers it is rounded up. A range may leave out either end: with a
            lower end alone, the values under it are just left out. Default: searched for. A range
            is (low, high), with None for an open end.
        xmax: End the tail here. Each law is normalised on the range, so its exponent may be 1 or
            less. Larger values still count in n.
        ks: The form of the Kolmogorov-Smirnov distance. `sup` is the true supremum. `rank` is the
            form used in published continuous fits, and is for continuous fits only.
        binning: How the lognormal and Weibull are made discrete. An integer k gets their mass on [k
            - 1/2, k + 1/2) with `round`, and on [k, k + 1) with `floor`.
        replicates: Samples for the classic p-value; 0 skips it. There may be up to 1e9. The law of
            `family` takes 400, unless a number is given. Default: 2500.
        resamples: Samples for the classic intervals; 0 skips them. There may be up to 1e9. The law
            of `family` takes 200, unless a number is given. Default: 1000.
        compare: The classic alternatives, such as lognormal,cutoff. Choose from `exponential`,
            `lognormal`, `weibull`, `cutoff`, `poisson` and `yule`. `none` skips them.
        family: Also fit this law as the main model. It gets its own xmin, intervals, p-value,
            rivals and verdict. It cannot be fitted to bins, and `yule` needs integers.
        tail_index: Also give the Hill, moments and kernel estimates. They are other estimates of
            the exponent, and come with the class of tail that they show.
        growth_model: Also estimate the alpha of growth from all degrees.
        edges_per_node: Edges of each new node, in the growth model. It needs `growth_model`.
            Default: the least degree.
        seed: Seed of the random numbers. It is from 0 to 2^64 - 1. The same data and seed always
            give the same result. It may be a NumPy Generator.
        threads: Threads to use. The result is the same for any number, and 0 means all. Default:
            all allowed cores.
        progress: True for a bar, or a function of the stage, the work done and the total.

    Returns:
        The command's report.
    """
    result: Result = run("fit", locals(), fit)
    return result


def degrees(
    data: Any,
    counts: Any = None,
    *,
    kind: Literal["values", "counts", "edges", "bins"] | None = None,
    column: Column = None,
    count: Column = None,
    source: Column = None,
    target: Column = None,
    degree: Literal["total", "in", "out"] = "total",
    side: Column = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    no_node: str | int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    member: str | None = None,
    sheet: str | None = None,
    anyway: bool = False,
    log_bins: int | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
) -> Result:
    """What is the degree distribution?

    It gives the count of each degree or value. It can also give the CCDF and the log-binned
    density, beside the Poisson law of the same mean.

    Args:
        data: Values, a mapping (with its `kind`), an edges x 2 array, a graph, a sparse matrix, a
            data frame or a path. A network gives its degrees. For bins, it may be their edges.
        counts: How often each value occurs, or how many each bin holds.
        kind: What a row is. `bins`, which only fit takes, are counts in intervals: the columns low,
            high and count, or counts beside lower edges or labels such as 10-19 and 100+. Default:
            detected.
        column: The column of values: a name, or a number from 1.
        count: The column of how often each value occurs.
        source: The column where an edge starts.
        target: The column where an edge ends.
        degree: Which degree to take.
        side: Take the degrees of only this kind of node. It is for a network with two kinds. Give
            `source`, `target` or that kind's column. Default: both.
        directed: Edges have a direction. By default they have one if the data or the columns'
            names, such as citing and cited, say so. False: edges have no direction, whatever the
            file says. Default: detected.
        bipartite: Sources and targets are two kinds of node. Users and films are an example. By
            default the data or the columns' names, such as user and item, decide. False: sources
            and targets are one kind of node. Default: detected.
        no_node: The id that marks a missing end. Examples are `-1` and `[deleted]`. The row's other
            end is still a node.
        header: The first row names the columns. False: the first row is data. Default: detected.
        separator: What sets the cells apart. Give one character, or `comma`, `semicolon`, `tab`,
            `space` for any run of blanks, or `none` for one cell a row. Default: detected.
        decimal: The decimal mark. It settles whether 6,677 is 6677 or 6.677. Default: detected.
        encoding: The text's encoding, such as cp1252. Any name that `iconv -l` lists will do. A
            byte-order mark overrules it. Default: UTF-8.
        member: The file to read from an archive. Give its path in the zip or tar archive, or the
            end of that path from a slash on.
        sheet: The sheet to read from a workbook. Give its name, or its number from 1.
        anyway: Go on although a check of the data fails. The checks look for signs that the data
            are not what they are read as, such as rows that cannot be in order of time.
        log_bins: Give densities in up to this many bins of equal ratio. The columns are
            `low,high,centre,count,density,poisson_density`. The most allowed is 1,000,000. Default:
            20, and 0 gives none.
        seed: Seed of the random numbers. It is from 0 to 2^64 - 1. The same data and seed always
            give the same result. It may be a NumPy Generator.
        threads: Threads to use. The result is the same for any number, and 0 means all. Default:
            all allowed cores.
        progress: True for a bar, or a function of the stage, the work done and the total.

    Returns:
        The command's report.
    """
    result: Result = run("degrees", locals(), degrees)
    return result


def survey(
    networks: Any,
    *,
    source: Column = None,
    target: Column = None,
    weight: Column = None,
    layer: Column = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    no_node: str | int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    member: str | None = None,
    sheet: str | None = None,
    anyway: bool = False,
    replicates: int = 1000,
    projection_limit: int = 10000000000,
    resume: Path | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
) -> Result:
    """Which of these networks are scale-free?

    It gives each network, from files and folders, a verdict on a power-law tail and an exponent,
    and also the scale-free category of Broido and Clauset. A network that fails has the message in
    its row.

    Args:
        networks: A file, a folder, a graph, a sparse matrix, a data frame or an edges x 2 array, or
            a list of those. One in memory is named by its place in the list: network-1, network-2
            and so on.
        source: The column where an edge starts.
        target: The column where an edge ends.
        weight: The column of the edges' weights. `none` passes over the weights that a file has.
            Default: detected.
        layer: The column of the edges' layers. `none` passes over the layers that a file has.
            Default: detected.
        directed: Edges have a direction. By default they have one if the data or the columns'
            names, such as citing and cited, say so. False: edges have no direction, whatever the
            file says. Default: detected.
        bipartite: Sources and targets are two kinds of node. Users and films are an example. By
            default the data or the columns' names, such as user and item, decide. False: sources
            and targets are one kind of node. Default: detected.
        no_node: The id that marks a missing end. Examples are `-1` and `[deleted]`. The row's other
            end is still a node.
        header: The first row names the columns. False: the first row is data. Default: detected.
        separator: What sets the cells apart. Give one character, or `comma`, `semicolon`, `tab`,
            `space` for any run of blanks, or `none` for one cell a row. Default: detected.
        decimal: The decimal mark. It settles whether 6,677 is 6677 or 6.677. Default: detected.
        encoding: The text's encoding, such as cp1252. Any name that `iconv -l` lists will do. A
            byte-order mark overrules it. Default: UTF-8.
        member: The file to read from an archive. Give its path in the zip or tar archive, or the
            end of that path from a slash on.
        sheet: The sheet to read from a workbook. Give its name, or its number from 1.
        anyway: Go on although a check of the data fails. The checks look for signs that the data
            are not what they are read as, such as rows that cannot be in order of time.
        replicates: Samples for each p-value of the categories. The verdict needs none.
        projection_limit: The most steps to spend on one projection. Only a network with two kinds
            of node is projected.
        resume: The journal of finished files. A file that is in it is not surveyed again. Default:
            the output's name + .journal.
        seed: Seed of the random numbers. It is from 0 to 2^64 - 1. The same data and seed always
            give the same result. It may be a NumPy Generator.
        threads: Threads to use. The result is the same for any number, and 0 means all. Default:
            all allowed cores.
        progress: True for a bar, or a function of the stage, the work done and the total.

    Returns:
        The command's report.
    """
    result: Result = run("survey", locals(), survey)
    return result


class GrowOptions(TypedDict, total=False):
    edges_per_node: int
    alpha: float
    power: float
    offset: float | None
    exponent: float | None
    directed: bool
    multi: bool
    fitness: Any
    aging: float
    closure: float
    edge_probability: float | None
    mean_degree: float | None
    start: Any
    source: Column
    target: Column
    no_node: str | int | None
    header: bool | None
    separator: str | None
    decimal: Literal["point", "comma"] | None
    encoding: str | None
    member: str | None
    sheet: str | None
    anyway: bool
    shard: tuple[int, int] | None
    format: str | None
    write_fitness: Path | None
    threads: int | None
    progress: Progress


@overload
def grow(nodes: int = 0, *, seed: Seed = None, **options: Unpack[GrowOptions]) -> Edges: ...
@overload
def grow(
    nodes: int = 0, *, output: Path, seed: Seed = None, **options: Unpack[GrowOptions]
) -> Result: ...
@overload
def grow(
    nodes: int = 0, *, degrees: Literal[True], seed: Seed = None, **options: Unpack[GrowOptions]
) -> Result: ...
@overload
def grow(
    nodes: int = 0, *, theory: Literal[True], seed: Seed = None, **options: Unpack[GrowOptions]
) -> Result: ...
def grow(
    nodes: int = 0,
    *,
    edges_per_node: int = 1,
    alpha: float = 1,
    power: float = 1,
    offset: float | None = None,
    exponent: float | None = None,
    directed: bool = False,
    multi: bool = False,
    fitness: Any = None,
    aging: float = 0,
    closure: float = 0,
    edge_probability: float | None = None,
    mean_degree: float | None = None,
    start: Any = None,
    source: Column = None,
    target: Column = None,
    no_node: str | int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    member: str | None = None,
    sheet: str | None = None,
    anyway: bool = False,
    shard: tuple[int, int] | None = None,
    output: Path | None = None,
    format: str | None = None,
    write_fitness: Path | None = None,
    degrees: bool = False,
    theory: bool = False,
    seed: Seed = None,
    threads: int | None = None,
    progress: Progress = False,
) -> Edges | Result:
    """Make a preferential-attachment network.

    The default rule is Barabasi and Albert's, with one edge for each new node.

    Args:
        nodes: Nodes in all. The starting ones are included. It is required, except with `theory`.
        edges_per_node: Edges that each new node makes. This is m, which may be up to 20,000.
        alpha: The chance of picking by weight, not uniformly.
        power: A weight is degree^power + offset. It is from -20 to 20. It is the kernel's power,
            not the tail's exponent.
        offset: The weight's offset. No weight may be negative or infinite at a degree that can
            occur. Default: 0, or 1 if directed.
        exponent: Set the offset that gives the tail this exponent. It is for a linear model, and
            must be above 1 + 1/alpha. The offset is m (alpha (exponent - 1) - 2), or m (alpha
            (exponent - 1) - 1) if directed.
        directed: Attach by in-degree, as in Price's model.
        multi: Keep repeated targets.
        fitness: Multiply weights by a fitness, such as uniform or lognormal:0.5. Give `uniform`,
            `exponential`, `lognormal:SIGMA`, values to choose from such as `1,1,5`, or a file with
            one value a node. It may be an array with a value for each node.
        aging: Multiply weights by age^-X. The exponent is from 0 to 10.
        closure: The chance of picking a friend's friend. With this chance, a pick after a node's
            first is uniform among the neighbours (out-neighbours if directed) of its targets so
            far, if it has not taken them all. It needs two or more edges a node, and no `multi`.
        edge_probability: Make the random graph G(n, p) instead. Each pair, or each ordered pair if
            directed, is an edge with this chance. It takes no other option of the model but `nodes`
            and `directed`.
        mean_degree: Make G(n, p) with this mean degree. Then p is the mean degree over n - 1.
        start: Grow from this edge list. Its loops and repeated edges are dropped. Default: a
            clique. It may be a data frame; or a graph, a sparse matrix or edges with ids from 0,
            which must have no loop or repeat.
        source: The starting graph's column of sources. It needs `start`.
        target: The starting graph's column of targets. It needs `start`.
        no_node: The id that marks a missing end. Examples are `-1` and `[deleted]`. The row's other
            end is still a node.
        header: The first row names the columns. False: the first row is data. Default: detected.
        separator: What sets the cells apart. Give one character, or `comma`, `semicolon`, `tab`,
            `space` for any run of blanks, or `none` for one cell a row. Default: detected.
        decimal: The decimal mark. It settles whether 6,677 is 6677 or 6.677. Default: detected.
        encoding: The text's encoding, such as cp1252. Any name that `iconv -l` lists will do. A
            byte-order mark overrules it. Default: UTF-8.
        member: The file to read from an archive. Give its path in the zip or tar archive, or the
            end of that path from a slash on.
        sheet: The sheet to read from a workbook. Give its name, or its number from 1.
        anyway: Go on although a check of the data fails. The checks look for signs that the data
            are not what they are read as, such as rows that cannot be in order of time.
        shard: Make only part I, from 0, of N. All parts must share one seed. Only G(n, p), and
            linear models with one edge a node or `multi`, have parts. It needs `seed`. It cannot go
            with `degrees` or `theory`.
        output: Write the edges or the table to this file. Without it, the edges are returned as an
            array.
        format: The edges' format: csv, tsv, mtx, graphml or npy. Add `.gz` for gzip. It cannot go
            with `degrees` or `theory`. Default: the output's extension, or csv.
        write_fitness: Write each node's fitness as CSV. The columns are `node,fitness`. It needs
            `fitness`. It cannot go with `theory`.
        degrees: Give the count of each degree in place of edges. It cannot go with `theory`.
        theory: Give the exact degree law, and grow nothing. It is the limit for many nodes.
        seed: Seed of the random numbers. Without one, a seed is drawn, and the result gives it.
            Default: drawn. It may be a NumPy Generator.
        threads: Threads to use. The result is the same for any number, and 0 means all. Default:
            all allowed cores.
        progress: True for a bar, or a function of the stage, the work done and the total.

    Returns:
        The `Edges` in order of creation; or with `degrees`, `theory` or `output`, a `Result`.
    """
    result: Edges | Result = run("grow", locals(), grow)
    return result


def attach(
    data: Any,
    time: Any = None,
    *,
    source: Column = None,
    target: Column = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    no_node: str | int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    member: str | None = None,
    sheet: str | None = None,
    anyway: bool = False,
    history: object = None,
    ends: Literal["both", "source"] = "both",
    ties: Literal["batch", "order"] = "batch",
    offset: float | None = None,
    models: str | Iterable[str] | None = "uniform,mixture,power,kernel,joint",
    fitness: Literal["auto", "gamma", "lognormal", "bounded", "groups", "none"] = "auto",
    aging: Literal["auto", "none"] | None = None,
    features: str | Iterable[str] | None = None,
    node_table: Any = None,
    node_sheet: str | None = None,
    entry: Column = None,
    negatives: int | None = None,
    windows: int | None = None,
    hold_out: bool = True,
    write_nodes: Path | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
) -> Result:
    """By what rule did this network grow?

    It fits rules of attachment to an edge list with times, ranks them, and says what the best one
    means. Each edge is scored as a choice among the nodes that entered earlier. Ids that are never
    in both columns show two kinds of node.

    Args:
        data: A path, a data frame or a mapping to columns; an edges x 2 array or a list of pairs,
            the chooser first; or a NetworkX or igraph graph. A row with no target makes its source
            enter.
        time: The column of times. They are numbers or dates, in any order. With `none`, or no such
            column, the order of the rows is the time. Default: detected. It may be an array of
            numbers or dates, or a graph's edge attribute. A NetworkX graph needs one, since it does
            not keep the order of its edges.
        source: The column of who chose: a name, or a number from 1. A row with no target makes its
            source enter.
        target: The column of who was chosen.
        date_order: The order of dates such as 01/02/03. It is needed only where the column does not
            settle it. Default: detected.
        directed: Edges have a direction. By default they have one if the data or the columns'
            names, such as citing and cited, say so. False: edges have no direction, whatever the
            file says. Default: detected.
        bipartite: Sources and targets are two kinds of node. Users and films are an example. By
            default the data or the columns' names, such as user and item, decide. False: sources
            and targets are one kind of node. Default: detected.
        no_node: The id that marks a missing end. Examples are `-1` and `[deleted]`. The row's other
            end is still a node.
        header: The first row names the columns. False: the first row is data. Default: detected.
        separator: What sets the cells apart. Give one character, or `comma`, `semicolon`, `tab`,
            `space` for any run of blanks, or `none` for one cell a row. Default: detected.
        decimal: The decimal mark. It settles whether 6,677 is 6677 or 6.677. Default: detected.
        encoding: The text's encoding, such as cp1252. Any name that `iconv -l` lists will do. A
            byte-order mark overrules it. Default: UTF-8.
        member: The file to read from an archive. Give its path in the zip or tar archive, or the
            end of that path from a slash on.
        sheet: The sheet to read from a workbook. Give its name, or its number from 1.
        anyway: Go on although a check of the data fails. The checks look for signs that the data
            are not what they are read as, such as rows that cannot be in order of time.
        history: Take the edges up to here as given, not as choices. Give a number or a date, a
            row's number if there are no times, or a share of the edges such as `20%`.
        ends: Who chose, in an undirected edge. It matters only between two nodes that are not new.
        ties: How edges of one time are scored. `batch` scores them against the network before them,
            and `order` one by one in the order of the rows.
        offset: Add this to each degree. By default the joint model fits it where needed, and it is
            also 1 if a candidate has no edge. It must be above minus the candidates' least degree.
            If only a starting clique forbids it, it holds for the joint model alone. Default: 0, or
            1 if directed.
        models: The models to fit, which may also be logit and latent. Choose from `uniform`,
            `mixture`, `power`, `kernel`, `logit`, `latent` and `joint`. `uniform` is always fitted.
        fitness: The law of the nodes' fitness. It applies to the joint model and the logit.
        aging: Whether weights may change with age. It applies to the joint model and the logit.
            Default: auto.
        features: Also fit a logit on these, such as degree,fof. Give up to 16 of `degree`, `fof`,
            `common`, `reciprocity` and `age`, and `COLUMN` or `same:COLUMN` for a column of the
            node table.
        node_table: A table with a row for each node. It has the columns that `features` and `entry`
            name. It needs `features` or `entry`. It may be a data frame or a mapping to columns.
            For a graph, the default is its nodes' attributes.
        node_sheet: The node table's sheet, if it is in a workbook. It needs `node_table`.
        entry: The node table's column of when nodes become candidates. They are candidates from
            then on, whether or not they ever get an edge.
        negatives: Fit the logit on this many sampled rivals to each choice. There may be up to
            10,000 of them. The least allowed is 2. It needs `features`. Default: only where needed.
        windows: Fit every model to this many spans of time. There may be up to 1,000, and each is
            listed. Without them, the best model is still tested for a change.
        hold_out: Also fit the first 80% of choices to predict the rest. False: skip that
            prediction.
        write_nodes: Write each node's fitness as CSV. It is each candidate's fitness under the
            joint model, with its 95% interval.
        seed: Seed of the random numbers. It is from 0 to 2^64 - 1. The same data and seed always
            give the same result. It may be a NumPy Generator.
        threads: Threads to use. The result is the same for any number, and 0 means all. Default:
            all allowed cores.
        progress: True for a bar, or a function of the stage, the work done and the total.

    Returns:
        The command's report.
    """
    result: Result = run("attach", locals(), attach)
    return result


def cascade_fit(
    data: Any,
    *,
    kind: Literal["trees", "offspring", "sizes", "lengths", "generations"] | None = None,
    parent: Column = None,
    child: Column = None,
    tree: Column = None,
    column: Column = None,
    count: Any = None,
    index_cases: Any = None,
    ongoing: Any = None,
    detection_column: Any = None,
    onset: Any = None,
    end: object = None,
    unlinked: int | None = None,
    no_parent: str | int | None = None,
    first_parent: bool = False,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    member: str | None = None,
    sheet: str | None = None,
    anyway: bool = False,
    min_size: int | None = None,
    censor_at: int | None = None,
    contacts: int | None = None,
    finished: bool = False,
    traced: bool = False,
    last_generation: int | None = None,
    serial_interval: str | None = None,
    detection: str | None = None,
    identical: float | None = None,
    fix_r: float | None = None,
    fix_k: float | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
) -> CascadeResult:
    """How does this spread, allowing for what was seen?

    It estimates the offspring law of observed cascades, allowing for which cascades got observed.

    Args:
        data: A path, a data frame or a mapping from names to columns. Or trees: (parent, child)
            pairs, with None or NaN for no parent; or a directed graph, a sparse matrix or a
            simulated tree, or a list of these. Or, with `kind`, counts: an array, or a mapping to
            how often each occurs.
        kind: What the rows are. Default: detected.
        parent: The column of who infected: a name, or a number from 1. For totals by generation, it
            holds each generation's parents.
        child: The column of who was infected. For totals by generation, it holds each generation's
            children.
        tree: The column of the tree within which ids count, or none.
        column: The column of offspring counts, sizes or lengths. A size or a length may be a band
            such as `5-9`, a lower limit such as `50+`, or `Inf`.
        count: The column of how often each row occurs. It may be an array.
        index_cases: The column of how many began each cluster, or none. It may be an array.
        ongoing: The column that flags clusters still under way, or none. A flag is `1`, `TRUE`,
            `yes` or the like. It may be an array.
        detection_column: The column of each cluster's chance of seeing a case, or none. It may be
            an array.
        onset: The column of when each case began, or none. It holds dates or numbers. Beside pairs
            there may be two columns, as in `PARENT_COLUMN,CHILD_COLUMN`. With `none`, no times are
            read. Default: detected. Two columns are a tuple. For pairs or a graph, it is a mapping
            from case to time, or an array with a time for each pair's child or each node, or a node
            attribute's name.
        end: The last day or time that was watched. Later cases are left out. Default: the last
            onset.
        unlinked: Add this many lone cases that the data leave out.
        no_parent: The parent that marks a root. Give `self` if a root is its own parent.
        first_parent: Of two parents, keep the first. Otherwise two parents are an error.
        date_order: The order of dates such as 01/02/03. It is needed only where the column does not
            settle it. Default: detected.
        header: The first row names the columns. False: the first row is data. Default: detected.
        separator: What sets the cells apart. Give one character, or `comma`, `semicolon`, `tab`,
            `space` for any run of blanks, or `none` for one cell a row. Default: detected.
        decimal: The decimal mark. It settles whether 6,677 is 6677 or 6.677. Default: detected.
        encoding: The text's encoding, such as cp1252. Any name that `iconv -l` lists will do. A
            byte-order mark overrules it. Default: UTF-8.
        member: The file to read from an archive. Give its path in the zip or tar archive, or the
            end of that path from a slash on.
        sheet: The sheet to read from a workbook. Give its name, or its number from 1.
        anyway: Go on although a check of the data fails. The checks look for signs that the data
            are not what they are read as, such as rows that cannot be in order of time.
        min_size: Smaller cascades went unseen. A value above the smallest seen is an error. Without
            it, the fit tests whether small cascades are too few, and allows for that. Default: the
            smallest seen.
        censor_at: Read this size or more as 'at least N'. Of such a cascade, the fit uses only that
            it got that far. It is for trees, sizes and lengths.
        contacts: Also fit a sampling rate, given this many contacts a case. This is the model of
            partial observation, for trees and offspring counts.
        finished: No case in the trees will infect any more. Any dates then serve only for the
            serial interval.
        traced: Every listed case's infectees were traced. Giving `unlinked` says so too, even with
            0.
        last_generation: Tracing stopped at this generation. The roots are generation 0.
        serial_interval: The delays' law: gamma, lognormal, weibull or normal. A delay is from a
            case's onset to its child's. Its mean and standard deviation are fitted, unless they
            follow as in `gamma:5.8,4.4`. They are in days for dates, and otherwise in the unit of
            the times. Default: chosen from the data.
        detection: How cases were seen: complete, independent or sentinel. It is for clusters. With
            `independent:P`, each case is seen with chance P. With `sentinel:P`, one case that is
            seen reveals its whole cluster. P may be written as `0.1`, `174/1646` or `10%`. Without
            it, P is taken from a column named p or detection, or else fitted.
        identical: The chance of passing a sequence on unchanged. It is for clusters of identical
            sequences.
        fix_r: Hold R at this value, and fit k.
        fix_k: Hold k at this value, and fit R. A k of `inf` is the Poisson law.
        seed: Seed of the random numbers. It is from 0 to 2^64 - 1. The same data and seed always
            give the same result. It may be a NumPy Generator.
        threads: Threads to use. The result is the same for any number, and 0 means all. Default:
            all allowed cores.
        progress: True for a bar, or a function of the stage, the work done and the total.

    Returns:
        The command's report. For trees, `rows` has the statistics of each.
    """
    result: CascadeResult = run("cascade fit", locals(), cascade_fit)
    return result


def cascade_simulate(
    offspring: Any,
    *,
    root_offspring: Any = None,
    size: Range = None,
    trees: int = 10000,
    cap: int = 1000000,
    observe: float | None = None,
    write_trees: Path | None = None,
    keep_trees: bool = False,
    virality: bool = False,
    header: bool | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    member: str | None = None,
    sheet: str | None = None,
    anyway: bool = False,
    seed: Seed = None,
    threads: int | None = None,
    progress: Progress = False,
) -> CascadeResult:
    """What do cascades of this size look like under this law?

    It draws Galton-Watson trees, conditioned exactly on their size, and summarises their shapes.

    Args:
        offspring: The offspring law, such as 5,3,2 or poisson:0.9. It is required. Give the weights
            of 0, 1, 2 and more children, a file of offspring counts, or one of `poisson:R`,
            `geometric:R`, `nbinom:R,k`, `binomial:d,q` and `zipf:exponent`. It may be an array of
            the weights of 0, 1, 2, ... children, or a mapping to them.
        root_offspring: A separate law for the root. It has the same forms as `offspring`, which is
            then the law of later nodes. It may be an array of the weights of 0, 1, 2, ... children,
            or a mapping to them.
        size: Keep only trees of this size, or in this range. Sizes go up to 1e9, and a range may
            leave out either end. Default: any. A range is (low, high), with None for an open end.
        trees: Trees to draw. With one seed, more trees begin with the same ones.
        cap: With no upper size, the largest tree to build. A tree that would pass this size is only
            counted.
        observe: See only the paths to nodes sampled with this chance. The paths run from the root.
            The most allowed is 1.
        write_trees: Write the trees as CSV. The columns are `tree,child,parent`. They are written
            on one thread.
        keep_trees: Keep the trees in the result's forest, at 8 bytes a node. It cannot go with
            `write_trees`.
        virality: Also find each tree's mean distance between nodes, which is slower.
        header: The first row names the columns. False: the first row is data. Default: detected.
        separator: What sets the cells apart. Give one character, or `comma`, `semicolon`, `tab`,
            `space` for any run of blanks, or `none` for one cell a row. Default: detected.
        decimal: The decimal mark. It settles whether 6,677 is 6677 or 6.677. Default: detected.
        encoding: The text's encoding, such as cp1252. Any name that `iconv -l` lists will do. A
            byte-order mark overrules it. Default: UTF-8.
        member: The file to read from an archive. Give its path in the zip or tar archive, or the
            end of that path from a slash on.
        sheet: The sheet to read from a workbook. Give its name, or its number from 1.
        anyway: Go on although a check of the data fails. The checks look for signs that the data
            are not what they are read as, such as rows that cannot be in order of time.
        seed: Seed of the random numbers. Without one, a seed is drawn, and the result gives it.
            Default: drawn. It may be a NumPy Generator.
        threads: Threads to use. The result is the same for any number, and 0 means all. Default:
            all allowed cores.
        progress: True for a bar, or a function of the stage, the work done and the total.

    Returns:
        The command's report. `rows` has the statistics of each tree.
    """
    result: CascadeResult = run("cascade simulate", locals(), cascade_simulate)
    return result


def cascade_check(
    data: Any,
    *,
    kind: Literal["trees", "offspring", "sizes", "lengths", "generations"] | None = None,
    parent: Column = None,
    child: Column = None,
    tree: Column = None,
    column: Column = None,
    count: Any = None,
    index_cases: Any = None,
    ongoing: Any = None,
    detection_column: Any = None,
    onset: Any = None,
    end: object = None,
    unlinked: int | None = None,
    no_parent: str | int | None = None,
    first_parent: bool = False,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    member: str | None = None,
    sheet: str | None = None,
    anyway: bool = False,
    offspring: Any = None,
    root_offspring: Any = None,
    trees: int | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
) -> CascadeResult:
    """Does branching plus selection explain these trees' shapes?

    It tests whether a branching process, with selection on size, explains the shapes of observed
    trees.

    Args:
        data: A path, a data frame or a mapping from names to columns. Or trees: (parent, child)
            pairs, with None or NaN for no parent; or a directed graph, a sparse matrix or a
            simulated tree, or a list of these. Or, with `kind`, counts: an array, or a mapping to
            how often each occurs.
        kind: What the rows are. Default: detected.
        parent: The column of who infected: a name, or a number from 1. For totals by generation, it
            holds each generation's parents.
        child: The column of who was infected. For totals by generation, it holds each generation's
            children.
        tree: The column of the tree within which ids count, or none.
        column: The column of offspring counts, sizes or lengths. A size or a length may be a band
            such as `5-9`, a lower limit such as `50+`, or `Inf`.
        count: The column of how often each row occurs. It may be an array.
        index_cases: The column of how many began each cluster, or none. It may be an array.
        ongoing: The column that flags clusters still under way, or none. A flag is `1`, `TRUE`,
            `yes` or the like. It may be an array.
        detection_column: The column of each cluster's chance of seeing a case, or none. It may be
            an array.
        onset: The column of when each case began, or none. It holds dates or numbers. Beside pairs
            there may be two columns, as in `PARENT_COLUMN,CHILD_COLUMN`. With `none`, no times are
            read. Default: detected. Two columns are a tuple. For pairs or a graph, it is a mapping
            from case to time, or an array with a time for each pair's child or each node, or a node
            attribute's name.
        end: The last day or time that was watched. Later cases are left out. Default: the last
            onset.
        unlinked: Add this many lone cases that the data leave out.
        no_parent: The parent that marks a root. Give `self` if a root is its own parent.
        first_parent: Of two parents, keep the first. Otherwise two parents are an error.
        date_order: The order of dates such as 01/02/03. It is needed only where the column does not
            settle it. Default: detected.
        header: The first row names the columns. False: the first row is data. Default: detected.
        separator: What sets the cells apart. Give one character, or `comma`, `semicolon`, `tab`,
            `space` for any run of blanks, or `none` for one cell a row. Default: detected.
        decimal: The decimal mark. It settles whether 6,677 is 6677 or 6.677. Default: detected.
        encoding: The text's encoding, such as cp1252. Any name that `iconv -l` lists will do. A
            byte-order mark overrules it. Default: UTF-8.
        member: The file to read from an archive. Give its path in the zip or tar archive, or the
            end of that path from a slash on.
        sheet: The sheet to read from a workbook. Give its name, or its number from 1.
        anyway: Go on although a check of the data fails. The checks look for signs that the data
            are not what they are read as, such as rows that cannot be in order of time.
        offspring: Compare with this law, such as poisson:0.9. It has the same forms as in cascade
            simulate. A law that rules out some case's number of children is an error. Default: the
            trees' own counts. It may be an array of the weights of 0, 1, 2, ... children, or a
            mapping to them.
        root_offspring: A separate law for the roots. `offspring` is then the law of later nodes.
            With neither law, roots that plainly differ from later nodes get their own counts.
            Default: their own counts, if they plainly differ. It may be an array of the weights of
            0, 1, 2, ... children, or a mapping to them.
        trees: Draws from each distribution. There must be at least 40, and 0 means the default.
            Default: 10000, or fewer for a large forest.
        seed: Seed of the random numbers. It is from 0 to 2^64 - 1. The same data and seed always
            give the same result. It may be a NumPy Generator.
        threads: Threads to use. The result is the same for any number, and 0 means all. Default:
            all allowed cores.
        progress: True for a bar, or a function of the stage, the work done and the total.

    Returns:
        The command's report. For trees, `rows` has the statistics of each.
    """
    result: CascadeResult = run("cascade check", locals(), cascade_check)
    return result
