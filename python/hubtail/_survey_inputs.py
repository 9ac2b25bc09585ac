"""Graphs, matrices and arrays as a survey's networks, with weights, layers and sides."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from hubtail import _inputs
from hubtail._call import Call, DataError, OptionError
from hubtail._native import ffi
from hubtail._pieces import aside

# The names of some attributes, and a function from a name to its values, with None where missing.
Attributes = tuple[Iterable[Any], Callable[[Any], Any]]
NO_ATTRIBUTES: Attributes = ((), list)


def _of_dicts(dicts: list[dict[Any, Any]]) -> Attributes:
    names = {name for each in dicts for name in each}
    return names, lambda name: [each.get(name) for each in dicts]


def _node_attributes(graph: Any) -> Attributes:
    if "igraph" in _inputs.package_of(graph):
        return graph.vs.attributes(), graph.vs.__getitem__
    return _of_dicts(list(graph.nodes.values()))


def _edge_attributes(graph: Any) -> Attributes:
    if "igraph" in _inputs.package_of(graph):
        return graph.es.attributes(), graph.es.__getitem__
    return _of_dicts([each for _, _, each in graph.edges(data=True)])


def _values(attributes: Attributes, role: str, asked: object = None) -> Any:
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
    attributes = NO_ATTRIBUTES if bipartite is False else _node_attributes(graph)
    for name in ("bipartite", "type"):
        values = _values(attributes, name)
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


def oriented(ends: Any, sides: Any) -> Any:
    """The edges, each from the first side to the second."""
    return np.where(sides[ends[:, :1]], ends[:, ::-1], ends)


def _set_details(call: Call, network: Any, edges: Attributes, options: Mapping[str, Any]) -> None:
    weights, layers = (_values(edges, role, options.get(role)) for role in ("weight", "layer"))
    if isinstance(weights, list):  # graphs leave out a weight of 1
        weights = np.fromiter((1 if weight is None else weight for weight in weights), object)
    if weights is not None:
        network.weights = call.array("double", _inputs.numbers(weights, "the weights"))
    if layers is not None:
        names: dict[object, int] = {}
        numbers = np.fromiter((names.setdefault(name, len(names)) for name in layers), np.uint32)
        if any(map(_inputs.is_missing, names)):
            raise DataError("an edge lacks its layer: fill it in, or give layer='none'")
        network.layers, network.num_layers = call.array("uint32_t", numbers), len(names)
        network.layer_names = call.keep(ffi.new("char *[]", [call.string(str(n)) for n in names]))


def _borrowed(call: Call, columns: Iterable[Any]) -> Any:
    """Ids of 4 or 8 bytes stay where they are, whatever their stride."""
    arrays = call.keep(ffi.new("hubtail_network_arrays *"))
    for end, column in enumerate(columns):
        ids = call.keep(column.astype(f"{column.dtype.kind}{max(column.itemsize, 4)}", copy=False))
        arrays.ids[end], arrays.strides[end] = ffi.cast("void *", ids.ctypes.data), ids.strides[0]
        arrays.id_bytes, arrays.network.edges = ids.itemsize, len(ids)
    return arrays


def _of_matrix(call: Call, matrix: Any, options: Mapping[str, Any]) -> Any:
    """If it is not square, or is said to be bipartite, its rows and columns are the two sides."""
    matrix = matrix.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.tocoo().tocsr()  # adds up repeats
    (height, width), two_sides = matrix.shape, bool(options.get("bipartite"))
    found = _inputs.network_of(matrix, two_sides or bool(options.get("directed")))
    assert found is not None
    rows, columns = found.ends.T
    if two_sides and height == width:
        columns += height
    two_sides |= height != width
    arrays = _borrowed(call, (rows, columns))
    network, first_column = arrays.network, height * two_sides
    network.nodes, network.directed = first_column + width, bool(found.directed) and not two_sides
    if two_sides:
        network.sides = call.array("uint8_t", np.arange(height + width) >= height)
    weighted = ((matrix.data != 1) & (matrix.data != 0)).any()
    weights = ["weight"] * bool(weighted), lambda _: np.ravel(matrix[rows, columns - first_column])
    _set_details(call, network, weights, options)
    return arrays


def _of_graph(call: Call, graph: Any, found: _inputs.Network, options: Mapping[str, Any]) -> Any:
    if options.get("directed") and not found.directed:
        raise OptionError("directed=True, but the graph keeps no direction for its edges")
    arrays, sides = (
        _borrowed(call, found.ends.T),
        sides_of(graph, found.ends, options.get("bipartite")),
    )
    arrays.network.nodes, arrays.network.directed = found.nodes, bool(found.directed)
    arrays.network.sides = call.array("uint8_t", sides)
    _set_details(call, arrays.network, _edge_attributes(graph), options)
    return arrays


def _of_edges(call: Call, found: _inputs.Network, options: Mapping[str, Any]) -> Any:
    arrays = _borrowed(call, found.ends.T)
    arrays.bipartite = bool(options.get("bipartite"))
    arrays.network.nodes = 0 if arrays.bipartite else found.nodes
    arrays.network.directed = bool(found.directed)
    _set_details(call, arrays.network, NO_ATTRIBUTES, options)
    return arrays


def network_arrays(call: Call, data: Any, options: Mapping[str, Any]) -> Any:
    """A hubtail_network_arrays that lasts as long as the call."""
    if "scipy" in _inputs.package_of(data) and hasattr(data, "nnz"):
        arrays = aside(data.nnz, lambda: _of_matrix(call, data, options))
    elif (found := _inputs.network_of(data)) is None:
        raise DataError(f"a survey takes networks and paths, not {type(data).__name__}")
    elif hasattr(data, "is_directed"):
        arrays = _of_graph(call, data, found, options)
    else:
        arrays = _of_edges(call, found, options)
    if options.get("directed") is not None:
        arrays.network.directed = bool(options["directed"])
    return arrays
