"""Arrays, data frames and graphs as the library's inputs. No optional package is imported here."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hubtail._call import DataError


def package_of(value: object) -> set[str]:
    """The packages that define the value's class and its bases."""
    return {kind.__module__.partition(".")[0] for kind in type(value).__mro__}


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and bool(package_of(value) & {"pandas", "polars"})


def numbers(values: Any, name: str = "the values") -> NDArray[np.float64]:
    """One contiguous column of doubles, with NaN for a missing one. Copies only if it must."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        values = np.ma.filled(values.astype(np.float64), np.nan)
    elif "pandas" in package_of(values) and values.dtype.kind in "iufb":
        values = values.to_numpy(np.float64, na_value=np.nan)
    elif not hasattr(values, "__getitem__"):
        values = list(values)
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "iufbO":
        raise DataError(f"{name} must be one column of numbers, not {array.dtype} {array.shape}")
    try:
        return np.ascontiguousarray(array, np.float64)
    except (TypeError, ValueError) as error:
        raise DataError(f"{name} must be numbers: {error}") from None


def counts_of(values: Any, size: int) -> NDArray[np.uint64]:
    array = numbers(values, "the counts")
    if len(array) != size:
        raise DataError(f"there are {size} values, but {len(array)} counts")
    if not (good := (array >= 0) & (array <= 2**53) & (array == np.floor(array))).all():
        raise DataError(f"a count must be a whole number from 0 to 2^53, not {array[~good][0]}")
    return array.astype(np.uint64)


def numbered(labels: Any) -> NDArray[np.int64]:
    """Any labels as 0, 1, 2, ..., in order of first appearance."""
    seen: dict[object, int] = {}
    flat = np.asarray(labels, object).ravel().tolist()
    if any(label is None or label != label for label in flat):
        raise DataError("an edge lacks one of its ends")
    ids = np.fromiter((seen.setdefault(label, len(seen)) for label in flat), np.int64, len(flat))
    return ids.reshape(np.shape(labels))


@dataclass(frozen=True)
class Network:
    ends: NDArray[np.integer[Any]]  # edges x 2
    nodes: int = 0  # if known; the ids are then below it
    directed: bool | None = None  # if the object says


def _from_matrix(matrix: Any) -> Network:
    """A symmetric matrix is undirected, and one that is not square is bipartite."""
    rows, columns = matrix.shape
    ends = np.column_stack(matrix.nonzero()).astype(np.int64)
    if rows != columns:
        return Network(ends + np.array([0, rows]), rows + columns, False)
    if (matrix != matrix.T).nnz:
        return Network(ends, rows, True)
    return Network(ends[ends[:, 0] >= ends[:, 1]], rows, False)


def network_of(data: Any) -> Network | None:
    """The edges of a graph, a sparse matrix or an edges x 2 array; None for anything else."""
    packages = package_of(data)
    if "networkx" in packages and hasattr(data, "is_directed"):
        index = {node: number for number, node in enumerate(data)}
        ends = np.fromiter((index[end] for edge in data.edges() for end in edge), np.int64)
        return Network(ends.reshape(-1, 2), len(index), data.is_directed())
    if "igraph" in packages:
        ends = np.array(data.get_edgelist(), np.int64).reshape(-1, 2)
        return Network(ends, data.vcount(), data.is_directed())
    if "scipy" in packages and hasattr(data, "nnz"):
        return _from_matrix(data)
    pairs = (
        isinstance(data, list | tuple) and data and isinstance(data[0], list | tuple | np.ndarray)
    )
    if not (pairs or getattr(data, "ndim", 0) == 2) or is_frame(data):
        return None
    array = np.asarray(data)
    if array.ndim != 2 or array.shape[1] != 2:
        raise DataError(f"an array of edges has two columns, not the shape {array.shape}")
    if array.dtype.kind == "f" and not (array == np.floor(array)).all():
        raise DataError("two columns are edges, but these are not all whole numbers")
    return Network(
        array if array.dtype.kind in "iu" else numbered(array),
        getattr(data, "nodes", 0),
        getattr(data, "directed", None),
    )


@contextmanager
def as_file(frame: Any) -> Iterator[str]:
    """A data frame as a CSV file, so that its names, labels and dates are read as usual."""
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "frame.csv")
        if "pandas" in package_of(frame):
            frame.to_csv(path, index=False)
        else:
            frame.write_csv(path)
        try:
            yield path
        except DataError as error:
            raise DataError(str(error).replace(path, "the data frame")) from None
