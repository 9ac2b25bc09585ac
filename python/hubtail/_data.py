"""Python's objects as the fields of a hubtail_data. The call keeps what they point into."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np

from hubtail import _inputs
from hubtail._call import Call, DataError, LimitError, is_path, whole
from hubtail._frame import cell_text, frame_of
from hubtail._native import ffi, lib
from hubtail._pieces import contiguous

Fields: TypeAlias = "dict[str, Any]"

DIRECTIONS = {
    None: lib.HUBTAIL_DIRECTION_AUTO,
    True: lib.HUBTAIL_DIRECTED,
    False: lib.HUBTAIL_UNDIRECTED,
}
COUNTS = {"count": "the counts", "index_cases": "the index cases"}
READERS = {".parquet": "parquet", ".pq": "parquet", ".feather": "feather", ".arrow": "feather"}


def opened(data: Any) -> Any:
    """The table of a Parquet or Feather path, if pyarrow is installed; or else the same data."""
    path = os.fsdecode(data) if is_path(data) else ""
    if not ((reader := READERS.get(path[path.rfind(".") :].lower())) and os.path.exists(path)):
        return data
    try:
        return import_module(f"pyarrow.{reader}").read_table(os.path.abspath(path))
    except ImportError:
        return data
    except (OSError, ValueError) as error:
        raise DataError(f"{path}: {error}") from None


def is_table(data: Any) -> bool:
    """A path, a data frame, or a mapping from names to columns, which {"5-9": 3} is not."""
    if is_path(data) or _inputs.is_frame(data):
        return True
    named = isinstance(data, Mapping) and all(isinstance(name, str) for name in data)
    return named and not (data and all(map(np.isscalar, data.values())))


def borrowed(call: Call, array: Any) -> Any:
    """A pointer to an array's first item, or NULL for None."""
    call.tables.append(array)
    return ffi.NULL if array is None else ffi.cast("void *", array.ctypes.data)


def table(call: Call, data: Any, name: str) -> Fields:
    return {"frame": frame_of(call, data, name)[0]}


def columns(call: Call, kind: int, cells: Sequence[Any], name: str) -> Fields:
    """Columns of any type, which have the rules of a file."""
    return table(call, dict(enumerate(cells)), name) | {"kind": kind}


def values(call: Call, data: Any, name: str = "the values") -> Fields:
    array: Any = _inputs.integers(data)
    kind = lib.HUBTAIL_FRAME_INTEGERS
    if array is None:
        array, kind = _inputs.numbers(data, name), lib.HUBTAIL_FRAME_DOUBLES
    cells = ffi.from_buffer(array)
    column = ffi.new("hubtail_frame_column *", {"kind": kind, "values": cells})
    call.tables.append((cells, column))
    return {"kind": lib.HUBTAIL_DATA_VALUES, "frame": (len(array), 1, column)}


def network(call: Call, found: _inputs.Network, kind: int = lib.HUBTAIL_DATA_PAIRS) -> Fields:
    """Ids of 4 or 8 bytes stay where they are, whatever their strides."""
    ends = found.ends
    fields = {"kind": kind, "nodes": found.nodes, "direction": DIRECTIONS[found.directed]}
    fields["sides"] = borrowed(call, found.sides)
    if ends.dtype.kind not in "iu" or hasattr(ends, "mask"):
        return fields | columns(call, kind, (ends[:, 0], ends[:, 1]), "the edges")
    if ends.itemsize < 4 or not (ends.dtype.isnative and ends.flags.aligned) or 0 in ends.strides:
        ends = contiguous(ends, f"{ends.dtype.kind}8")
    layout = len(ends), ends.strides, ends.itemsize, ends.dtype.kind == "u"
    return fields | {"ends": (borrowed(call, ends), *layout)}


def kind_of(data: Any) -> int:
    """Of a network."""
    if hasattr(data, "nnz"):
        return int(lib.HUBTAIL_DATA_MATRIX)
    return int(lib.HUBTAIL_DATA_GRAPH if hasattr(data, "is_directed") else lib.HUBTAIL_DATA_PAIRS)


def labelled(call: Call, labels: Callable[[], Any] | None) -> Fields:
    """Lets the library ask for the nodes' labels, which are listed only if it does."""
    if labels is None:
        return {}
    listed, last = cache(labels), [None]

    def label(node: int) -> Any:
        last[0] = ffi.new("char[]", cell_text(listed()[node]).encode(errors="replace"))
        return last[0]

    call.tables.append(handle := ffi.new_handle(label))
    return {"label": lib.on_label, "user": handle}


def beside(call: Call, keyword: str, cells: Any, table: bool) -> tuple[Fields, str]:
    """The array of a column option, and a name that no column of a table is likely to have."""
    if keyword in COUNTS and not table:
        return values(call, cells, COUNTS[keyword]), keyword
    return columns(call, lib.HUBTAIL_DATA_VALUES, [cells], keyword), keyword + "=" * table


def _dense(weights: Mapping[Any, Any]) -> Any:
    places = [whole("a number of children", number) for number in weights]
    if max(places) > 10**7:
        raise LimitError("a law given as a mapping may have at most 10^7 children")
    array = np.zeros(max(places) + 1)
    array[places] = _inputs.numbers(list(weights.values()), "the weights")
    return array


def of_input(call: Call, keyword: str, data: Any) -> tuple[Fields, str]:
    """What an input option was given in place of a file, and its name."""
    name = "the node table" if keyword == "node_table" else "the data frame"
    if is_table(data):
        return table(call, data, name), name
    if (found := _inputs.network_of(data)) is not None:
        return network(call, found, kind_of(data)), name
    return values(call, _dense(data) if isinstance(data, Mapping) else data, keyword), name
