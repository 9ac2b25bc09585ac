"""What NetworkX and igraph graphs keep in their attributes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from hubtail import _inputs
from hubtail._call import DataError

# The names of some attributes, and a function from a name to its values, with None where missing.
Attributes = tuple[Iterable[Any], Callable[[Any], Any]]
NO_ATTRIBUTES: Attributes = ((), list)


def _of_dicts(dicts: list[dict[Any, Any]]) -> Attributes:
    names = {name for each in dicts for name in each}
    return names, lambda name: [each.get(name) for each in dicts]


def of_nodes(graph: Any) -> Attributes:
    if "igraph" in _inputs.package_of(graph):
        return graph.vs.attributes(), graph.vs.__getitem__
    return _of_dicts(list(graph.nodes.values()))


def of_edges(graph: Any) -> Attributes:
    if "igraph" in _inputs.package_of(graph):
        return graph.es.attributes(), graph.es.__getitem__
    return _of_dicts([each for _, _, each in graph.edges(data=True)])


def values_of(attributes: Attributes, role: str, asked: object = None) -> Any:
    """The attribute that was asked for, or else the one named for its role, in any letter case."""
    names, get = attributes
    wanted = str(role if asked is None else asked)
    if wanted.lower() == "none":
        return None
    found = [name for name in names if str(name).lower() == wanted.lower()]
    if not found and asked is not None:
        raise DataError(f"the edges have no attribute {asked!r} to be their {role}")
    if len(found) > 1 and wanted not in found:
        raise DataError(f"the {role} could be any of {sorted(found)}: name one with {role}=")
    return get(wanted if wanted in found else found[0]) if found else None


def sides_of(graph: Any, ends: Any, bipartite: bool | None) -> Any:
    """The first of these attributes that is 0 at one end of each edge and 1 at the other; or None.

    `bipartite` is the user's word.
    """
    attributes = NO_ATTRIBUTES if bipartite is False else of_nodes(graph)
    for name in ("bipartite", "type"):
        values = values_of(attributes, name)
        if values and len(ends) and all(value in (0, 1) for value in values):
            sides = np.array(values, np.uint8)
            if (sides[ends[:, 0]] != sides[ends[:, 1]]).all():
                return sides
    if bipartite:
        raise DataError(
            "bipartite=True needs an attribute 'bipartite' or 'type' of the nodes, which is 0 at "
            "one end of each edge and 1 at the other"
        )
    return None


def with_sides(graph: Any, network: _inputs.Network, bipartite: bool | None) -> _inputs.Network:
    """With the graph's sides if it has any, and each edge then from the first to the second."""
    ends, sides = network.ends, sides_of(graph, network.ends, bipartite)
    if sides is None:
        return network
    return network._replace(ends=np.where(sides[ends[:, :1]], ends[:, ::-1], ends), sides=sides)


def labels_of(graph: Any, nodes: int) -> Sequence[Any]:
    if "networkx" in _inputs.package_of(graph):
        return list(graph)
    if hasattr(graph, "vs") and "name" in graph.vertex_attributes():
        return list(graph.vs["name"])
    return range(nodes)


def of_graph(graph: Any) -> dict[str, Any]:
    """The graph's own, where they are texts or numbers. Its name is that of its trees."""
    if "networkx" in _inputs.package_of(graph):
        every = graph.graph
    else:
        every = {key: graph[key] for key in graph.attributes()} if hasattr(graph, "vs") else {}
    plain = {str(key): value for key, value in every.items() if np.isscalar(value) and value != ""}
    return {"tree" if key == "name" else key: value for key, value in plain.items()}
