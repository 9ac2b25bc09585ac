"""Networks grown by preferential attachment."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

import numpy as np

from hubtail import _inputs
from hubtail._call import Call, OptionError, Progress, Seed, is_path, seed_of, whole
from hubtail._native import ffi, lib
from hubtail._reading import cleared
from hubtail._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Edges(np.ndarray[Any, Any]):
    """An edges x 2 array, the new node first, that knows its network's nodes, direction and seed."""

    nodes: int
    directed: bool
    multi: bool
    seed: int

    def __array_finalize__(self, parent: Any) -> None:
        self.__dict__.update(getattr(parent, "__dict__", {}))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What arithmetic makes of edges is no longer this network."""
        plain = array.view(np.ndarray)
        return plain[()] if return_scalar else plain

    def __reduce__(self) -> tuple[Any, ...]:
        return _as_edges, (self.view(np.ndarray), self.__dict__)

    def to_networkx(self) -> Any:
        """A Graph or DiGraph; with `multi`, a MultiGraph or MultiDiGraph."""
        import networkx

        graph = getattr(networkx, "Multi" * self.multi + "Di" * self.directed + "Graph")()
        graph.add_nodes_from(range(self.nodes))
        graph.add_edges_from(self.tolist())
        return graph

    def to_igraph(self) -> Any:
        import igraph

        return igraph.Graph(self.nodes, self.view(np.ndarray), self.directed)

    def to_scipy(self) -> Any:
        """The adjacency matrix as a CSR array: symmetric unless directed, with repeats added up."""
        import scipy.sparse

        sources, targets = self.view(np.ndarray).T
        ones = np.ones(len(self), np.int32)
        matrix = scipy.sparse.csr_array((ones, (sources, targets)), (self.nodes, self.nodes))
        return matrix if self.directed else matrix + matrix.T


def _as_edges(array: np.ndarray[Any, Any], about: dict[str, Any]) -> Edges:
    edges = array.view(Edges)
    edges.__dict__.update(about)
    return edges


class Model(TypedDict, total=False):
    """A growth rule. Each is the command's option of the same name."""

    edges_per_node: int
    alpha: float
    power: float
    offset: float | None
    exponent: float | None
    directed: bool
    multi: bool
    start: Any  # a graph, a sparse matrix, edges with ids from 0, or a path
    fitness: Any  # a value for each node; or as the command takes it, such as "lognormal:0.5"
    aging: float
    closure: float
    edge_probability: float | None
    mean_degree: float | None
    shard: tuple[int, int]  # part I of N, from 0


def _set_start(call: Call, options: Any, start: Any) -> None:
    if is_path(start):
        read = cleared(call, "hubtail_start_input", lib.hubtail_start_input_clear)
        read.path, read.directed = call.string(start), options.directed
        call(lib.hubtail_read_start_graph, read, call.run)
        options.start = read.graph
        return
    network = _inputs.network_of(start)
    if network is None or (
        len(network.ends) and not 0 <= network.ends.min() <= network.ends.max() < 2**31
    ):
        raise OptionError("start must be a graph, a path, or edges whose ids run from 0")
    ends = np.ascontiguousarray(network.ends, np.uint32)
    nodes = max(network.nodes, int(ends.max(initial=0)) + 1)
    options.start = (nodes, len(ends), call.array("uint32_t", ends))


def _set_fitness(call: Call, options: Any, fitness: Any) -> None:
    if is_path(fitness):
        read = cleared(call, "hubtail_fitness", lib.hubtail_fitness_clear)
        call(lib.hubtail_read_fitness, call.string(fitness), ffi.NULL, call.run, read)
        options.fitness = read[0]
    else:
        values = _inputs.numbers(fitness, "the fitness")
        options.fitness = (lib.HUBTAIL_FITNESS_GIVEN, 0, call.array("double", values), len(values))


def growth_options(call: Call, nodes: int, seed: Seed, model: Model) -> Any:
    """The C options, which last as long as the call."""
    options = call.keep(ffi.new("hubtail_grow_options *"))
    lib.hubtail_grow_options_init(options)
    options.nodes, options.seed = whole("nodes", nodes), seed_of(seed)
    options.directed = bool(model.get("directed"))
    given: dict[str, Any] = dict(model)
    for name, value in given.items():
        if name not in Model.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if value is None:
            continue
        if name == "start":
            _set_start(call, options, value)
        elif name == "fitness":
            _set_fitness(call, options, value)
        elif name == "shard":
            options.shard, options.shards = (whole("shard", number) for number in value)
            if seed is None or hasattr(seed, "integers"):
                raise OptionError("the shards of a network need one seed: give a number")
        elif name == "edges_per_node":
            options.edges_per_node = whole(name, value)
        elif name in ("directed", "multi"):
            setattr(options, name, bool(value))
        elif math.isnan(value):
            raise OptionError(f"{name} must be a number, not NaN")
        else:
            setattr(options, name, float(value))
    return options


def _grow_edges(call: Call, options: Any) -> Edges:
    count = ffi.new("uint64_t *")
    call(lib.hubtail_grow_count, options, call.run, count)
    array = np.empty((count[0], 2), np.int32 if options.nodes <= 2**31 else np.int64)
    call(
        lib.hubtail_grow_into,
        options,
        call.run,
        ffi.from_buffer(array),
        array.itemsize,
        len(array),
        count,
    )
    return _as_edges(
        array, {name: getattr(options, name) for name in ("nodes", "directed", "multi", "seed")}
    )


@overload
def grow(
    nodes: int,
    *,
    seed: Seed = ...,
    threads: int | None = ...,
    progress: Progress = ...,
    **model: Unpack[Model],
) -> Edges: ...
@overload
def grow(
    nodes: int,
    *,
    degrees: Literal[True],
    seed: Seed = ...,
    threads: int | None = ...,
    progress: Progress = ...,
    **model: Unpack[Model],
) -> Result: ...
@overload
def grow(nodes: int = ..., *, theory: Literal[True], **model: Unpack[Model]) -> Result: ...
def grow(
    nodes: int = 0,
    *,
    degrees: bool = False,
    theory: bool = False,
    seed: Seed = None,
    threads: int | None = None,
    progress: Progress = False,
    **model: Unpack[Model],
) -> Edges | Result:
    """Grows a network of this many nodes, and returns its edges in order of creation.

    The keywords of `Model` set the rule; by default it is Barabasi and Albert's with one edge a node.
    With `degrees` the result is the degree histogram alone, and with `theory` the exact limiting law.
    Without a seed one is drawn, and kept in the result.
    """
    if degrees and theory:
        raise OptionError("give degrees or theory, not both")
    call = Call(threads, progress)
    options = growth_options(call, nodes, seed, model)
    if theory:
        law = call.make(
            "hubtail_degree_law", lib.hubtail_degree_law_free, lib.hubtail_degree_law_new, options
        )
        return Result(call, lib.hubtail_degree_law_report(law))
    if degrees:
        histogram = call.make(
            "hubtail_histogram",
            lib.hubtail_histogram_free,
            lib.hubtail_grow_degrees,
            options,
            call.run,
        )
        return Result(call, lib.hubtail_grown_degrees_report(options, histogram))
    return _grow_edges(call, options)
