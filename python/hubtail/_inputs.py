"""Lists, arrays and graphs as the library's inputs. No optional package is imported here."""

from __future__ import annotations

import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hubtail._call import Call, DataError
from hubtail._native import ffi, lib
from hubtail._pieces import aside, contiguous, gathered, pieces

MISSING = -1  # the number of an id that is None, NaN or the like


@lru_cache
def _packages(kind: type) -> frozenset[str]:
    return frozenset(base.__module__.partition(".")[0] for base in kind.__mro__)


def package_of(value: object) -> frozenset[str]:
    """The packages that define the value's class and its bases."""
    kind: type = type(value)
    return _packages(kind)


def offers_arrow(value: object) -> bool:
    return hasattr(type(value), "__arrow_c_stream__") or hasattr(type(value), "__arrow_c_array__")


def is_frame(value: object) -> bool:
    """A data frame, a structured array, or anything that offers Arrow and is no single column."""
    kind = type(value)
    if isinstance(value, np.ndarray):
        return value.dtype.names is not None
    if kind.__name__ == "LazyFrame":
        raise DataError("a lazy frame has no rows yet: call its collect()")
    if hasattr(kind, "columns"):
        return "pandas" in package_of(value) or offers_arrow(value)
    return offers_arrow(value) and not (hasattr(kind, "dtype") or hasattr(kind, "type"))


def is_missing(item: Any) -> bool:
    """None, NaN, NaT, or pandas' NA, whose comparisons give neither true nor false."""
    differs = item != item
    return item is None or differs is True or differs is np.True_ or type(item).__name__ == "NAType"


def is_tally(data: Any) -> bool:
    """A pandas series from value_counts() or size(), whose index may hold values or ids."""
    return bool(
        type(data).__name__ == "Series"
        and "pandas" in package_of(data)
        and (str(data.name) == "count" or (data.name is None and data.index.name is not None))
        and type(data.index).__name__ != "RangeIndex"
        and data.index.dtype.kind in "iuf"
        and len(data) > 1
        and data.iloc[0] == data.max()
    )


def listed(items: Iterable[Any]) -> list[Any]:
    """Unlike list(), it lets Ctrl-C in."""
    return [item for item in items]


def packed(items: Sequence[Any], code: str) -> NDArray[Any] | None:
    """Python's numbers as doubles ("d") or 64-bit integers ("q"); None if any item is not one."""
    with suppress(struct.error, TypeError):
        return np.frombuffer(struct.pack(f"{len(items)}{code}", *items), code)
    return None


def _double(item: Any, name: str) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(item, str | bytes):
            return np.nan if is_missing(item) else float(item)
    raise DataError(f"{name} must be numbers, but one is {item!r:.40}")


def _doubles_of_items(items: Any, name: str) -> NDArray[np.float64]:
    made = np.empty(len(items))
    for piece in pieces(len(items)):
        some = items[piece].tolist() if isinstance(items, np.ndarray) else items[piece]
        if (doubles := packed(some, "d")) is None:
            doubles = np.array([_double(item, name) for item in some])
        made[piece] = doubles
    return made


def _unwrapped(values: Any) -> Any:
    """A list or an array, with a missing value as None or NaN."""
    packages = package_of(values)
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        return aside(values.size, lambda: np.ma.filled(values.astype(np.float64), np.nan))
    if "pandas" in packages and not is_frame(values) and values.dtype.kind in "iufb":
        return aside(len(values), lambda: values.to_numpy(np.float64, na_value=np.nan))
    if "networkx" in packages and "Degree" in type(values).__name__:
        return [degree for _, degree in values]
    if isinstance(values, Iterable) and not hasattr(values, "__getitem__"):
        return listed(values)
    return values


def numbers(values: Any, name: str = "the values") -> NDArray[np.float64]:
    """One contiguous column of doubles, with NaN for a missing one. Copies only if it must."""
    if type(values) is not np.ndarray:
        values = _unwrapped(values)
    if isinstance(values, list | tuple | range):
        return _doubles_of_items(values, name)
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "iufbOm":
        raise DataError(f"{name} must be one column of numbers, not {array.dtype} {array.shape}")
    if array.dtype.kind == "O":
        return _doubles_of_items(array, name)
    if array.dtype.kind == "m":
        array = aside(len(array), lambda: array / np.timedelta64(1, "D"))
    return contiguous(array, np.float64)


def integers(values: Any) -> NDArray[np.int64] | None:
    """A plain array or series of 64-bit integers, which has no missing value; or None."""
    is_series = package_of(values) & {"pandas", "polars"} and not is_frame(values)
    if not (type(values) is np.ndarray or (is_series and str(values.dtype).lower() == "int64")):
        return None
    array = np.asarray(values)
    return contiguous(array, np.int64) if array.dtype == np.int64 and array.ndim == 1 else None


def _numbered_texts(labels: NDArray[Any]) -> NDArray[np.int64] | None:
    """None unless all are strings, which the library numbers far sooner than a dict."""
    joined = bytearray()
    for piece in pieces(len(labels)):
        some = labels[piece].ravel().tolist()
        try:
            text = "\0".join(some)
        except TypeError:
            return None
        if text.count("\0") >= len(some):
            return None
        joined += text.encode(errors="surrogatepass") + b"\0"
    call, ids = Call(), np.empty(labels.shape, np.uint32)
    call(
        lib.hubtail_number_texts,
        ffi.from_buffer(joined),
        ids.size,
        call.run,
        call.array("uint32_t", ids),
    )
    return contiguous(ids, np.int64)


def numbered_or_missing(labels: NDArray[Any]) -> NDArray[np.int64]:
    """Any labels as numbers from 0, which rise in order of first appearance, or as MISSING."""
    if (texts := _numbered_texts(labels)) is not None:
        return texts
    seen: defaultdict[object, int] = defaultdict(count().__next__)
    ids = np.empty(labels.shape, np.int64)
    for piece in pieces(len(labels)):
        some = labels[piece].ravel().tolist()
        numbers = np.fromiter(map(seen.__getitem__, some), np.int64, len(some))
        ids[piece] = numbers.reshape(ids[piece].shape)
    if missing := [n for label, n in seen.items() if type(label) is not str and is_missing(label)]:
        renumbered = np.arange(len(seen))
        renumbered[missing] = MISSING
        for piece in pieces(len(ids)):
            ids[piece] = renumbered[ids[piece]]
    return ids


def numbered_or_masked(labels: NDArray[Any]) -> NDArray[np.int64]:
    """The same, masked if any is missing."""
    ids = numbered_or_missing(labels)
    whole = aside(ids.size, lambda: ids.min(initial=0)) != MISSING
    return ids if whole else np.ma.array(ids, mask=aside(ids.size, lambda: ids == MISSING))


def numbered(labels: NDArray[Any]) -> NDArray[np.int64]:
    """Any labels as 0, 1, 2, ..., in order of first appearance."""
    if hasattr(ids := numbered_or_masked(labels), "mask"):
        raise DataError("an edge lacks one of its ends")
    return ids


class Network(NamedTuple):
    ends: NDArray[np.integer[Any]]  # edges x 2
    nodes: int = 0  # if known; the ids are then below it
    directed: bool | None = None  # if the object says
    sides: NDArray[np.uint8] | None = None  # by node


def is_symmetric(matrix: Any) -> bool:
    return bool(matrix.shape[0] == matrix.shape[1] and not (matrix != matrix.T).nnz)


def _from_matrix(matrix: Any, directed: bool, bipartite: bool) -> Network:
    (rows, columns), matrix = matrix.shape, matrix.tocsr()
    sources, targets = np.repeat(np.arange(rows), np.diff(matrix.indptr)), matrix.indices
    kept = matrix.data != 0
    if undirected := not (directed or bipartite) and is_symmetric(matrix):
        kept &= sources >= targets
    ends = np.column_stack((sources, targets) if kept.all() else (sources[kept], targets[kept]))
    if rows == columns and not bipartite:
        return Network(ends, rows, not undirected)
    ends[:, 1] += rows
    return Network(ends, rows + columns, False, np.repeat(np.array([0, 1], np.uint8), matrix.shape))


def _from_networkx(graph: Any) -> Network:
    """In the order of graph.edges, but from its dictionaries of neighbours, which is quicker."""
    index = {node: number for number, node in enumerate(graph)}
    if not set(map(type, index)) <= {int, str} and any(map(is_missing, index)):
        raise DataError(
            "a node of the graph is NaN, which stands for a missing end and would join all the "
            "edges that have it; remove that node, or pass the data frame itself"
        )
    rows = [row for _, row in graph.adjacency()]
    lengths = gathered(map(len, rows), len(rows))
    size = int(lengths.sum())
    targets = gathered(map(index.__getitem__, chain.from_iterable(rows)), size)
    if graph.is_multigraph():
        repeats = gathered((len(keys) for row in rows for keys in row.values()), size)

    def ends() -> NDArray[np.int64]:
        both = np.column_stack((np.repeat(np.arange(len(rows)), lengths), targets))
        if graph.is_multigraph():
            both = np.repeat(both, repeats, axis=0)
        return both if graph.is_directed() else both.compress(both[:, 0] <= both[:, 1], axis=0)

    return Network(aside(size, ends), len(index), graph.is_directed())


def is_row(item: object) -> bool:
    """Whether an item of a list is one edge, and not a value or a whole network."""
    if isinstance(item, list | tuple):
        return bool(item) and not isinstance(item[0], list | np.ndarray)
    return isinstance(item, np.ndarray) and item.ndim == 1


def _ends_of_pairs(pairs: Sequence[Any]) -> list[Any]:
    try:
        return [end for start, stop in pairs for end in (start, stop)]
    except (TypeError, ValueError):
        raise DataError("each row of a list must be a pair") from None


def array_of_pairs(pairs: Sequence[Any]) -> NDArray[Any]:
    """Integers if all ids are, and otherwise the ids themselves, so that 1 and "1" stay apart."""
    made = np.empty((len(pairs), 2), np.int64)
    for piece in pieces(len(pairs)):
        if (ends := packed(_ends_of_pairs(pairs[piece]), "q")) is None:
            parts = (_ends_of_pairs(pairs[piece]) for piece in pieces(len(pairs)))
            return gathered(chain.from_iterable(parts), made.size, object).reshape(-1, 2)
        made[piece] = ends.reshape(-1, 2)
    return made


def _floats_among(ends: NDArray[Any]) -> NDArray[Any]:
    if ends.dtype.kind == "f":
        return ends
    items = ends.ravel().tolist()
    some_floats = any(issubclass(kind, float) for kind in set(map(type, items)))
    return np.array([end for end in items if isinstance(end, float)] if some_floats else [], float)


def are_rounded(ids: NDArray[Any]) -> bool:
    """From 2^53 on, a double is the nearest of several integers."""
    return ids.dtype.kind == "f" and bool((abs(ids) >= 2 ** (np.finfo(ids.dtype).nmant + 1)).any())


def edge_array(data: Any) -> NDArray[Any] | None:
    """An edges x 2 array or a list of pairs, with its ids as they are; None for anything else."""
    if isinstance(data, np.ndarray) and data.ndim == 2:
        array = np.asarray(data)
        if array.shape[1] != 2:
            raise DataError(f"an array of edges has two columns, not the shape {array.shape}")
        if hasattr(data, "mask") and np.ma.is_masked(data):
            array = np.where(data.mask, np.array(None), array)
    elif isinstance(data, list | tuple) and data and is_row(data[0]):
        array = array_of_pairs(data)
    else:
        return None
    if array.dtype.kind not in "fO":
        return array
    complete = array.dtype.kind == "f"
    for piece in pieces(len(array)):
        floats = _floats_among(array[piece])
        if (floats > np.floor(floats)).any():
            raise DataError("two columns are edges, but these are not all whole numbers")
        if are_rounded(floats):
            raise DataError(
                "an id was kept as a float, which has too few digits for it; get the ids again, "
                "as text or as integers"
            )
        complete = complete and not np.isnan(floats).any()
    if complete:
        return contiguous(array, np.int64)
    return array


def graph_of(data: Any, directed: bool = False, bipartite: bool = False) -> Network | None:
    """The edges of a graph or a sparse matrix; None for anything else.

    A symmetric matrix is undirected, unless it is `directed`. One that is `bipartite`, or is not
    square, has its rows and its columns as two sides.
    """
    packages = package_of(data)
    if "networkx" in packages and hasattr(data, "is_directed"):
        return _from_networkx(data)
    if "igraph" in packages and hasattr(data, "is_directed"):
        ends = gathered(chain.from_iterable(data.get_edgelist()), 2 * data.ecount())
        return Network(ends.reshape(-1, 2), data.vcount(), data.is_directed())
    if "scipy" in packages and hasattr(data, "nnz"):
        if data.ndim != 2:
            raise DataError(f"a sparse matrix has two dimensions, not the shape {data.shape}")
        return aside(data.nnz, lambda: _from_matrix(data, directed, bipartite))
    return None


def array_network(data: Any, ends: NDArray[Any]) -> Network:
    """These ends, with what `data` knows about its network if it is an `Edges`."""
    return Network(ends, getattr(data, "nodes", 0), getattr(data, "directed", None))


def network_of(data: Any) -> Network | None:
    """The edges of a graph, a sparse matrix, an edges x 2 array or a list of pairs; or None."""
    if (array := edge_array(data)) is None:
        return graph_of(data)
    return array_network(data, array if array.dtype.kind in "iu" else numbered(array))
