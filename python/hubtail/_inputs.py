"""Arrays, data frames and graphs as the library's inputs. No optional package is imported here."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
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
    elif "pandas" in package_of(values) and not is_frame(values):
        if values.dtype.kind in "iufb":
            values = values.to_numpy(np.float64, na_value=np.nan)
        elif values.dtype == object:
            values = values.to_numpy(na_value=np.nan)
    elif "networkx" in package_of(values) and "Degree" in type(values).__name__:
        values = [degree for _, degree in values]
    elif isinstance(values, Iterable) and not hasattr(values, "__getitem__"):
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


def _is_missing(label: Any) -> bool:
    """None, NaN, or pandas' NA, whose comparisons give neither true nor false."""
    same = label == label
    return label is None or not (same is True or same is np.True_)


def numbered(labels: Any) -> NDArray[np.int64]:
    """Any labels as 0, 1, 2, ..., in order of first appearance."""
    seen: dict[object, int] = {}
    flat = np.asarray(labels, object).ravel().tolist()
    ids = np.fromiter((seen.setdefault(label, len(seen)) for label in flat), np.int64, len(flat))
    if any(map(_is_missing, seen)):
        raise DataError("an edge lacks one of its ends")
    return ids.reshape(np.shape(labels))


@dataclass(frozen=True)
class Network:
    ends: NDArray[np.integer[Any]]  # edges x 2
    nodes: int = 0  # if known; the ids are then below it
    directed: bool | None = None  # if the object says


def is_symmetric(matrix: Any) -> bool:
    return bool(matrix.shape[0] == matrix.shape[1] and not (matrix != matrix.T).nnz)


def _from_matrix(matrix: Any, directed: bool) -> Network:
    """A symmetric matrix is undirected, and one that is not square is bipartite."""
    rows, columns = matrix.shape
    ends = np.column_stack(matrix.nonzero()).astype(np.int64)
    if rows != columns:
        return Network(ends + np.array([0, rows]), rows + columns, False)
    if directed or not is_symmetric(matrix):
        return Network(ends, rows, True)
    return Network(ends[ends[:, 0] >= ends[:, 1]], rows, False)


def is_row(item: object) -> bool:
    """Whether an item of a list is one edge, and not a value or a whole network."""
    if isinstance(item, list | tuple):
        return bool(item) and not isinstance(item[0], list | np.ndarray)
    return isinstance(item, np.ndarray) and item.ndim == 1


def _array_of_pairs(pairs: Any) -> NDArray[Any]:
    """Integers if all ids are, and otherwise the ids themselves, so that 1 and "1" stay apart."""
    try:
        ends = [end for start, stop in pairs for end in (start, stop)]
    except (TypeError, ValueError):
        raise DataError("each edge of a list must be a pair") from None
    if all(issubclass(kind, int | np.integer) for kind in set(map(type, ends))):
        with suppress(OverflowError):
            return np.fromiter(map(int, ends), np.int64, len(ends)).reshape(-1, 2)
    return np.fromiter(ends, object, len(ends)).reshape(-1, 2)


def edge_array(data: Any) -> NDArray[Any] | None:
    """An edges x 2 array or a list of pairs, with its ids as they are; None for anything else."""
    if isinstance(data, list | tuple) and data and is_row(data[0]):
        array = _array_of_pairs(data)
    elif isinstance(data, np.ndarray) and data.ndim == 2:
        array = np.asarray(data)
        if hasattr(data, "mask") and np.ma.is_masked(data):
            array = _array_of_pairs(data.tolist())
    else:
        return None
    if array.shape[1] != 2:
        raise DataError(f"an array of edges has two columns, not the shape {array.shape}")
    if (array.dtype.kind == "f" and (array > np.floor(array)).any()) or (
        array.dtype.kind == "O"
        and any(isinstance(end, float) and end % 1 > 0 for end in array.flat)
    ):
        raise DataError("two columns are edges, but these are not all whole numbers")
    if array.dtype.kind == "f" and (abs(array) <= np.float64(2**53)).all():
        return array.astype(np.int64)
    return array


def missing_ends(array: NDArray[Any]) -> NDArray[np.bool_]:
    if array.dtype.kind == "O":
        return np.fromiter(map(_is_missing, array.flat), bool, array.size).reshape(array.shape)
    return np.asarray(array != array)


def network_of(data: Any, directed: bool = False) -> Network | None:
    """The edges of a graph, a sparse matrix or an edges x 2 array; None for anything else.

    If `directed`, a symmetric matrix has an edge each way.
    """
    packages = package_of(data)
    if "networkx" in packages and hasattr(data, "is_directed"):
        index = {node: number for number, node in enumerate(data)}
        ends = np.fromiter((index[end] for edge in data.edges() for end in edge), np.int64)
        return Network(ends.reshape(-1, 2), len(index), data.is_directed())
    if "igraph" in packages:
        ends = np.array(data.get_edgelist(), np.int64).reshape(-1, 2)
        return Network(ends, data.vcount(), data.is_directed())
    if "scipy" in packages and hasattr(data, "nnz"):
        return _from_matrix(data, directed)
    if (array := edge_array(data)) is None:
        return None
    return Network(
        array if array.dtype.kind in "iu" else numbered(array),
        getattr(data, "nodes", 0),
        getattr(data, "directed", None),
    )


def has_names(frame: Any) -> bool:
    """pandas numbers the columns of a frame that was given no names."""
    return list(frame.columns) != list(range(len(frame.columns)))


def save_frame(frame: Any, path: str) -> None:
    if "pandas" in package_of(frame):
        frame.to_csv(path, index=False, header=has_names(frame))
    else:
        frame.write_csv(path)


@contextmanager
def as_file(frame: Any) -> Iterator[str]:
    """A data frame as a CSV file, so that its names, labels and dates are read as usual."""
    import tempfile  # slow to import, and seldom needed

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "frame.csv")
        save_frame(frame, path)
        try:
            yield path
        except DataError as error:
            raise DataError(str(error).replace(path, "the data frame")) from None
