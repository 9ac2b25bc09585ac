"""Files, frames, graphs, matrices and arrays as a survey's networks."""

from __future__ import annotations

from collections.abc import Iterator, Set
from typing import Any

import numpy as np

from hubtail import _attributes, _data, _inputs
from hubtail._call import DataError, is_path
from hubtail._job import Job, Keywords
from hubtail._native import ffi
from hubtail._pieces import aside
from hubtail._result import Result


def _listed(networks: Any) -> list[Any]:
    """One network or several. A list of pairs is one."""
    if not isinstance(networks, list | tuple | Iterator | Set):
        return [networks]
    items = _inputs.listed(networks)
    if not items:
        raise DataError("there is no network to survey")
    return [items] if _inputs.is_row(items[0]) else items


def _details(job: Job, edges: _attributes.Attributes, keywords: Keywords) -> _data.Fields:
    fields: _data.Fields = {}
    weights, layers = (
        _attributes.values_of(edges, role, keywords.get(role)) for role in ("weight", "layer")
    )
    if isinstance(weights, list):  # graphs leave out a weight of 1
        weights = np.fromiter((1 if weight is None else weight for weight in weights), object)
    if weights is not None:
        fields["weights"] = _data.borrowed(job, _inputs.numbers(weights, "the weights"))
    if layers is not None:
        names: dict[object, int] = {}
        numbers = np.fromiter((names.setdefault(name, len(names)) for name in layers), np.uint32)
        if any(map(_inputs.is_missing, names)):
            raise DataError("an edge lacks its layer: fill it in, or give layer='none'")
        texts = job.keep(ffi.new("char *[]", [job.string(str(name)) for name in names]))
        fields |= {"layers": _data.borrowed(job, numbers), "layer_names": texts}
        fields["num_layers"] = len(names)
    return fields


def _of_matrix(job: Job, matrix: Any, keywords: Keywords) -> _data.Fields:
    matrix = matrix.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.tocoo().tocsr()  # adds up repeats
    found = _inputs.graph_of(
        matrix, bool(keywords.get("directed")), bool(keywords.get("bipartite"))
    )
    assert found is not None
    (rows, columns), first_column = found.ends.T, found.nodes - matrix.shape[1]
    weighted = ((matrix.data != 1) & (matrix.data != 0)).any()
    weights = ["weight"] * bool(weighted), lambda _: np.ravel(matrix[rows, columns - first_column])
    return _data.network(job, found, _data.kind_of(matrix)) | _details(job, weights, keywords)


def _network(job: Job, data: Any, keywords: Keywords) -> _data.Fields:
    if "scipy" in _inputs.package_of(data) and hasattr(data, "nnz"):
        return aside(data.nnz, lambda: _of_matrix(job, data, keywords))
    if (found := _inputs.network_of(data)) is None:
        raise DataError(f"a survey takes networks and paths, not {type(data).__name__}")
    edges = _attributes.NO_ATTRIBUTES
    if hasattr(data, "is_directed"):
        sides = _attributes.sides_of(data, found.ends, keywords.get("bipartite"))
        found, edges = found._replace(sides=sides), _attributes.of_edges(data)
    return _data.network(job, found, _data.kind_of(data)) | _details(job, edges, keywords)


def survey(analysis: str, keywords: Keywords) -> Result:
    networks = _listed(keywords.pop("networks"))
    job = Job(analysis, keywords, table=True)
    for place, data in enumerate(networks, 1):
        name = f"network-{place}"
        if is_path(data) or _inputs.is_frame(data):
            job.add_table(data, name)
            continue
        try:
            job.add(_network(job, data, keywords), name)
        except DataError as error:
            raise DataError(f"{name}: {error}") from None
    return Result(job, "networks")
