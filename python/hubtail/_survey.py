"""Is this network scale-free? The survey of files, folders and graphs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Set
from typing import TYPE_CHECKING, Any

import numpy as np

from hubtail import _inputs
from hubtail._call import (
    Call,
    Column,
    DataError,
    OptionError,
    Path,
    Progress,
    Seed,
    is_path,
    seed_of,
    whole,
)
from hubtail._native import ffi, lib
from hubtail._reading import Dialect, set_reading
from hubtail._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


class NetworkOptions(Dialect, total=False):
    """How to read each network. Each is the command's option of the same name."""

    source: Column
    target: Column
    weight: Column
    layer: Column
    bipartite: bool
    directed: bool | None


def _without_folder(text: str, folder: str) -> str:
    """Names a saved graph by its file's name alone, and keeps the summary's columns in line."""
    padded = re.sub(f"{re.escape(folder)}(network-\\d+)(?=  )", r"\1" + " " * len(folder), text)
    return padded.replace(folder, "")


class _GraphSurvey(Result):
    """A survey of graphs that were saved in a temporary folder."""

    folder: str

    def _string(self, function: Any, *arguments: object) -> str:
        return _without_folder(super()._string(function, *arguments), self.folder)


def _save_networkx(graph: Any, path: str, edge_keys: set[object]) -> None:
    """Leaves out the attributes that the survey does not read, since GraphML holds only scalars."""
    import networkx

    plain = networkx.MultiDiGraph() if graph.is_directed() else networkx.MultiGraph()
    index = {node: number for number, node in enumerate(graph)}
    for node, attributes in graph.nodes(data=True):
        sides = {key: attributes[key] for key in ("bipartite", "type") if key in attributes}
        plain.add_node(index[node], **sides)
    plain.add_edges_from(
        (index[start], index[end], {key: attributes[key] for key in edge_keys & attributes.keys()})
        for start, end, attributes in graph.edges(data=True)
    )
    networkx.write_graphml(plain, path, infer_numeric_types=True)


def _save_matrix(matrix: Any, path: str, directed: bool | None) -> None:
    from scipy.io import mmwrite

    matrix = matrix.tocsr().astype(np.float64)
    matrix.eliminate_zeros()
    field = "pattern" if (matrix.data == 1).all() else "real"
    symmetric = not directed and _inputs.is_symmetric(matrix)
    with open(path, "wb") as file:
        mmwrite(file, matrix, field=field, symmetry="symmetric" if symmetric else "general")


def _save(data: Any, path: str, reading: NetworkOptions) -> None:
    """Writes the network in a format that keeps its weights, layers and sides."""
    packages = _inputs.package_of(data)
    if _inputs.is_frame(data):
        _inputs.save_frame(data, path)
    elif "networkx" in packages and hasattr(data, "is_directed"):
        _save_networkx(data, path, {reading.get("weight"), reading.get("layer"), "weight", "layer"})
    elif "igraph" in packages:
        data.write_graphml(path)
    elif "scipy" in packages and hasattr(data, "nnz"):
        _save_matrix(data, path, reading.get("directed"))
    elif network := _inputs.network_of(data):
        header = "Directed graph" if network.directed else "Undirected graph"
        if network.nodes:
            header += f"\nNodes: {network.nodes} Edges: {len(network.ends)}"
        np.savetxt(path, network.ends, "%d", "\t", header=header)
    else:
        raise DataError(f"a survey takes networks and paths, not {type(data).__name__}")


def _listed(networks: Any) -> list[Any]:
    """One network or several. A list of pairs is one."""
    if not isinstance(networks, list | tuple | Iterator | Set):
        return [networks]
    items = list(networks)
    if not items:
        raise DataError("there is no network to survey")
    return [items] if _inputs.is_row(items[0]) else items


def _survey_paths(call: Call, paths: list[Any], options: Any) -> Any:
    listed = ffi.new("char *[]", [*map(call.string, paths), ffi.NULL])
    files = call.make("char *", lib.hubtail_file_list_free, lib.hubtail_list_files, listed)
    report = ffi.new("hubtail_report **")
    call(lib.hubtail_survey_files, files, options, call.run, report, ffi.new("size_t *"))
    return report[0]


def survey(
    networks: Any,
    *,
    replicates: int = 1000,
    projection_limit: int = 10**10,
    resume: Path | None = None,
    seed: Seed = 0,
    threads: int | None = None,
    progress: Progress = False,
    **reading: Unpack[NetworkOptions],
) -> Result:
    """Is this network scale-free? Gives each network one of Broido and Clauset's categories.

    `networks` is a file, a folder, a graph, a sparse matrix, a data frame or an edges x 2 array, or
    a list of those. One in memory is named by its place in the list: network-1, network-2 and so
    on. A network that fails has the message in its row. `resume` is a journal of finished files.
    """
    call = Call(threads, progress)
    options = ffi.new("hubtail_survey_files_options *")
    set_reading(call, options.read, reading)
    options.survey.replicates = whole("replicates", replicates)
    options.survey.projection_limit = whole("projection_limit", projection_limit)
    options.survey.seed = seed_of(seed)
    options.journal = call.string(resume)

    def add_figures(report: Any) -> None:
        call(lib.hubtail_survey_figures, report, call.run)

    items = _listed(networks)
    if all(map(is_path, items)):
        return Result(call, _survey_paths(call, items, options), add_figures, "networks")
    if resume is not None:
        raise OptionError("resume is for files, and a network here is in memory")
    import tempfile  # slow to import, and seldom needed

    with tempfile.TemporaryDirectory() as temporary:
        folder = os.path.join(temporary, "")
        for place, item in enumerate(items):
            if not is_path(item):
                items[place] = f"{folder}network-{place + 1}"
                _save(item, items[place], reading)
        try:
            report = _survey_paths(call, items, options)
        except DataError as error:
            raise DataError(_without_folder(str(error), folder)) from None
    result = _GraphSurvey(call, report, add_figures, "networks")
    result.folder = folder
    return result
