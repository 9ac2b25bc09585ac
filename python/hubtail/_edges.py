"""The array that holds a grown network or a simulated tree."""

from __future__ import annotations

from typing import Any

import numpy as np

from hubtail._cached import cached_property
from hubtail._pieces import aside, pieces
from hubtail._result import Result


class Edges(np.ndarray[Any, Any]):
    """An edges x 2 NumPy array of node numbers from 0, which knows about its network.

    A grown network has the new node first, and a simulated tree has the parent first. Some of the
    rows, such as the first thousand, have no summary, and their nodes end at their largest number.

    Attributes:
        nodes: The number of nodes, with the isolated ones.
        directed: Whether an edge runs from its first node to its second.
        multi: Whether an edge may be repeated.
        seed: The seed that made it.
        summary: Of a grown network, the command's report. Its `plot()` shows the degrees.
    """

    directed: bool
    multi: bool
    seed: int
    summary: Result

    def __array_finalize__(self, parent: Any) -> None:
        self.__dict__.update(getattr(parent, "__dict__", {}))
        if self.shape != np.shape(parent):
            for name in ("nodes", "summary"):
                self.__dict__.pop(name, None)

    @cached_property
    def nodes(self) -> int:
        return int(self.max(initial=-1)) + 1

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What arithmetic makes of edges is no longer this network."""
        plain = array.view(np.ndarray)
        return plain[()] if return_scalar else plain

    def __reduce__(self) -> tuple[Any, ...]:
        return as_edges, (self.view(np.ndarray), self.__dict__)

    def to_networkx(self) -> Any:
        """A Graph or DiGraph; with `multi`, a MultiGraph or MultiDiGraph."""
        import networkx

        graph = getattr(networkx, "Multi" * self.multi + "Di" * self.directed + "Graph")()
        graph.add_nodes_from(range(self.nodes))
        for piece in pieces(len(self)):
            graph.add_edges_from(self[piece].tolist())
        return graph

    def to_igraph(self) -> Any:
        """An igraph Graph, with the edges in the same order."""
        import igraph

        return igraph.Graph(self.nodes, self.view(np.ndarray), self.directed)

    def to_scipy(self) -> Any:
        """The adjacency matrix as a CSR array: symmetric unless directed, with repeats added up."""
        import scipy.sparse

        def adjacency() -> Any:
            sources, targets = self.view(np.ndarray).T
            ones = np.ones(len(self), np.int32)
            matrix = scipy.sparse.csr_array((ones, (sources, targets)), (self.nodes, self.nodes))
            return matrix if self.directed else matrix + matrix.T

        return aside(len(self), adjacency)


def as_edges(array: np.ndarray[Any, Any], about: dict[str, Any]) -> Edges:
    edges = array.view(Edges)
    edges.__dict__.update(about)
    return edges
