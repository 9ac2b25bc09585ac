"""Tables in memory as the library's frames, which borrow the columns from Arrow or from NumPy."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hubtail import _inputs
from hubtail._call import Call, DataError, OptionError
from hubtail._native import ffi, lib
from hubtail._pieces import aside, contiguous, gathered, pieces

DECIMALS = {"ms": 3, "us": 6, "ns": 9}
KINDS = {
    "b": lib.HUBTAIL_FRAME_UNSIGNED,
    "i": lib.HUBTAIL_FRAME_INTEGERS,
    "u": lib.HUBTAIL_FRAME_UNSIGNED,
    "f": lib.HUBTAIL_FRAME_DOUBLES,
    "M": lib.HUBTAIL_FRAME_DATES,
    "m": lib.HUBTAIL_FRAME_DURATIONS,
}
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Borrowed:
    """One column of a frame that the library made from Arrow, which it keeps alive."""

    def __init__(self, frame: Any, place: int) -> None:
        self.frame, self.values = frame, frame.columns[place].values


def _from_arrow(call: Call, data: Any) -> Any:
    def inside(capsule: object, name: bytes) -> Any:
        return ffi.cast("void *", _capsule_pointer(capsule, name))

    made = ffi.new("hubtail_frame **")
    if hasattr(data, "__arrow_c_stream__"):
        stream = data.__arrow_c_stream__()
        call(
            lib.hubtail_frame_of_arrow_stream, inside(stream, b"arrow_array_stream"), call.run, made
        )
    else:
        schema, array = data.__arrow_c_array__()
        pointers = inside(schema, b"arrow_schema"), inside(array, b"arrow_array")
        call(lib.hubtail_frame_of_arrow_array, *pointers, made)
    return ffi.gc(made[0], lib.hubtail_frame_free)


def _holds_objects(column: Any) -> bool:
    """Polars would give Arrow only their addresses."""
    return "polars" in _inputs.package_of(column) and str(column.dtype) == "Object"


def _goes_through_arrow(column: Any) -> bool:
    """pandas offers any column, but copies those that it holds in NumPy, and needs pyarrow."""
    if "pandas" not in _inputs.package_of(column):
        return _inputs.offers_arrow(column) and not _holds_objects(column)
    labels = getattr(column.dtype, "categories", None)
    held = getattr(column.dtype, "storage", None) == "pyarrow"
    words = labels is not None and labels.inferred_type == "string" and sys.modules.get("pyarrow")
    return bool(held or words) and _inputs.offers_arrow(column)


def cell_text(cell: Any) -> str:
    """A missing cell is empty, 2.0 is the same label as 2, and a time difference is in days."""
    if type(cell) in (int, str):
        return str(cell)
    if _inputs.is_missing(cell):
        return ""
    if isinstance(cell, bytes):
        return cell.decode(errors="surrogateescape")
    if isinstance(cell, timedelta | np.timedelta64):
        cell = cell / (timedelta(1) if isinstance(cell, timedelta) else np.timedelta64(1, "D"))
    whole = isinstance(cell, bool | np.bool_) or (isinstance(cell, float) and cell.is_integer())
    if whole and abs(cell) >= 2**53:
        return f"{cell:.16e}"  # which the library refuses as an id
    return str(int(cell) if whole else cell)


def _joined(cells: NDArray[Any]) -> bytearray:
    """With a zero byte after each."""
    joined = bytearray()
    for piece in pieces(len(cells)):
        some = cells[piece].tolist()
        try:
            text = "\0".join(some)
        except TypeError:
            text = "\0".join(map(cell_text, some))
        if text.count("\0") >= len(some):
            raise DataError("a cell of the table holds a null character")
        joined += text.encode(errors="surrogateescape") + b"\0"
    return joined


def _from_pandas(series: Any) -> NDArray[Any]:
    """Integers with gaps are masked, since doubles would round them."""
    kind = series.dtype
    if kind.kind in "Mm":
        return np.asarray(series.to_numpy(f"{kind.kind}8[{getattr(kind, 'unit', 'ns')}]"))
    if kind.kind not in KINDS:
        return np.asarray(series.astype(object))
    values = series.to_numpy(getattr(kind, "numpy_dtype", None), na_value=0)
    return np.ma.array(values, mask=np.asarray(series.isna()))


def _narrowed(cells: NDArray[Any]) -> NDArray[Any]:
    """Objects as integers or doubles, if all are of that one type."""
    if not len(cells) or (kind := type(cells[0])) not in (int, float):
        return cells
    made = np.empty(len(cells), np.int64 if kind is int else np.float64)
    for piece in pieces(len(cells)):
        some = cells[piece].tolist()
        alike = set(map(type, some)) == {kind}
        if not alike or (values := _inputs.packed(some, "q" if kind is int else "d")) is None:
            return cells
        made[piece] = values
    return made


def _masked_array(column: Any) -> Any:
    if "pandas" in _inputs.package_of(column) and not isinstance(column.dtype, np.dtype):
        array = aside(len(column), lambda: _from_pandas(column))
    elif hasattr(column, "__array__"):
        array = np.asanyarray(column)
    else:
        cells = column if hasattr(column, "__len__") else _inputs.listed(column)
        array = gathered(cells, len(cells), object)
    if array.ndim != 1:
        raise DataError(f"a column of a table cannot have the shape {array.shape}")
    return _narrowed(array) if array.dtype.kind == "O" else array


def column_array(column: Any) -> Any:
    """Numbers or dates in UTC if NumPy holds them exactly, and otherwise the cells as they are."""
    array = _masked_array(column)
    if hasattr(array, "mask") and array.mask.any():
        return gathered(array.tolist(), len(array), object)
    return np.asarray(array)


def _fields_of_array(array: NDArray[Any]) -> tuple[dict[str, Any], object]:
    """The fields of a hubtail_frame_column, and what they point into."""
    kind, size = array.dtype.kind, min(array.itemsize, 8)
    if kind not in KINDS:
        texts = ffi.from_buffer(_joined(array))
        return {"kind": lib.HUBTAIL_FRAME_TEXTS, "values": texts}, texts
    unit = np.datetime_data(array.dtype)[0] if kind in "Mm" else ""
    dtype = f"{kind}{size}" + (f"[{unit if unit in DECIMALS else 's'}]" if unit else "")
    if array.dtype != dtype or array.strides == (0,):
        array = contiguous(array, dtype)
    values = ffi.cast("void *", array.ctypes.data)
    fields = {"kind": KINDS[kind], "values": values, "bytes": size, "stride": array.strides[0]}
    return fields | {"decimals": DECIMALS.get(unit, 0)}, array


def _described(call: Call, column: Any) -> tuple[int, dict[str, Any]]:
    """Its length, and the fields of a hubtail_frame_column."""
    if _goes_through_arrow(column):
        frame = _from_arrow(call, column)
        structs = frame.width != 1 or frame.columns[0].name != ffi.NULL
        column = iter(column) if structs else _Borrowed(frame, 0)
    if isinstance(column, _Borrowed):
        call.tables.append(column)
        return column.frame.rows, {"kind": lib.HUBTAIL_FRAME_ARROW, "values": column.values}
    masked = _masked_array(column)
    fields, owner = _fields_of_array(np.asarray(masked))
    if hasattr(masked, "mask"):
        fields["missing"] = ffi.from_buffer(contiguous(np.ma.getmaskarray(masked), bool))
    call.tables.append((fields, owner))
    return len(masked), fields


def columns_of(call: Call, table: Any) -> list[tuple[Any, Any]]:
    """The label and the cells of each column of a frame or a mapping, as frame_of() takes them."""
    if isinstance(table, Mapping):
        return list(table.items())
    if isinstance(table, np.ndarray):
        return [(name, table[name]) for name in table.dtype.names or ()]
    if "polars" in _inputs.package_of(table) and any(map(_holds_objects, table)):
        return [(column.name, column) for column in table]
    if "pandas" not in _inputs.package_of(table):
        frame = _from_arrow(call, table)
        names = [column.name for column in frame.columns[0 : frame.width]]
        labels = [ffi.string(name).decode(errors="replace") if name else 0 for name in names]
        return [(label, _Borrowed(frame, place)) for place, label in enumerate(labels)]
    index, columns = table.index, list(table.items())
    levels = [
        (name, aside(len(index), partial(index.get_level_values, place)).to_series())
        for place, name in enumerate(index.names)
        if name is not None and name not in list(table.columns)
    ]
    return columns + levels if call.by_number else levels + columns  # places count its own columns


def frame_of(call: Call, table: Any, name: str) -> Any:
    """A C frame, which lasts until the call has its result. Errors call the table `name`."""
    if not (_inputs.is_frame(table) or isinstance(table, Mapping)):
        raise DataError(f"{name} must be a path, a data frame or a mapping to columns")
    given = columns_of(call, table)
    keys = [key for key, _ in given]
    labels = [str(key) for key in keys]
    for option, number in call.by_number.items():
        if str(number) in labels and labels.index(str(number)) + 1 != number:
            raise OptionError(
                f"{option}={number} could be the column with that label, or a place counted from "
                f"1; name the columns of {name}, as with set_axis(['source', 'target'], axis=1)"
            )
    numbered = keys == list(range(len(keys)))  # as pandas leaves a frame that was given no names
    columns, lengths = [], set()
    for key, column in given:
        length, fields = _described(call, column)
        columns.append(fields | {"name": call.string(None if numbered else str(key))})
        lengths.add(length)
    if len(lengths) > 1:
        raise DataError(f"the columns of {name} have different lengths: {sorted(lengths)}")
    described = call.keep(ffi.new("hubtail_frame_column[]", columns))
    return call.keep(ffi.new("hubtail_frame *", (max(lengths, default=0), len(columns), described)))
