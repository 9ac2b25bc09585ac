"""Data frames and mappings to columns as tables in memory, which the library's readers take."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hubtail import _inputs
from hubtail._call import Call, DataError, OptionError, is_path
from hubtail._native import ffi, lib
from hubtail._pieces import aside, contiguous, gathered, pieces

DECIMALS = {"ms": 3, "us": 6, "ns": 9}
NUMBERS = {
    "b": (lib.HUBTAIL_FRAME_INTEGERS, np.int64),
    "i": (lib.HUBTAIL_FRAME_INTEGERS, np.int64),
    "u": (lib.HUBTAIL_FRAME_UNSIGNED, np.uint64),
    "f": (lib.HUBTAIL_FRAME_DOUBLES, np.float64),
}


def cell_text(cell: Any) -> str:
    """A missing cell is empty, and 2.0 is the same label as 2."""
    if type(cell) in (int, str):
        return str(cell)
    if _inputs.is_missing(cell):
        return ""
    whole = isinstance(cell, bool | np.bool_) or (isinstance(cell, float) and cell.is_integer())
    return str(int(cell) if whole else cell)


def _join_in_arrow(series: Any) -> bytes:
    import pyarrow.compute  # which pandas has already loaded, to hold this column

    text = pyarrow.large_string()
    cells = pyarrow.chunked_array(pyarrow.array(series.array)).cast(text).combine_chunks()
    row = pyarrow.LargeListArray.from_arrays([0, len(cells)], cells.fill_null(""))
    return bytes(pyarrow.compute.binary_join(row, pyarrow.scalar("\0", text))[0].as_buffer())


def _join(cells: Any) -> bytes:
    """With a zero byte between cells. Polars and Arrow need make no Python string for each."""
    packages = _inputs.package_of(cells)
    if "polars" in packages:
        return str(cells.cast(str).fill_null("").str.join("\0").item()).encode()
    if "pandas" in packages:
        if getattr(cells.dtype, "storage", None) == "pyarrow":
            return _join_in_arrow(cells)
        cells = cells.to_numpy(object, na_value="")
    try:
        text = "\0".join(cells.tolist())
    except TypeError:
        text = "\0".join(map(cell_text, cells.tolist()))
    return text.encode(errors="surrogateescape")


def _texts(column: Any) -> dict[str, Any]:
    joined, rows = bytearray(), getattr(column, "iloc", column)
    for piece in pieces(len(column)):
        text = _join(rows[piece])
        if text.count(0) >= piece.stop - piece.start:
            raise DataError("a cell of the table holds a null character")
        joined += text
        joined.append(0)
    return {"kind": lib.HUBTAIL_FRAME_TEXTS, "values": joined}


def _is_text(column: Any) -> bool:
    """Whether it is a series that holds only text."""
    packages = _inputs.package_of(column)
    if "polars" in packages:
        return type(column.dtype).__name__ in ("String", "Categorical", "Enum")
    if "pandas" not in packages or not hasattr(column, "iloc"):
        return False
    labels = getattr(column.dtype, "categories", None)
    return bool(column.dtype.type is str if labels is None else labels.inferred_type == "string")


def number_kind(series: Any) -> str:
    """NumPy's letter for the array that a series of numbers gives, or "O" if it is no such one."""
    if "polars" in _inputs.package_of(series):
        plain = series.dtype.is_float() or (series.dtype.is_integer() and not series.null_count())
        return str(series[:0].to_numpy().dtype.kind) if plain else "O"
    return series.dtype.kind if isinstance(series.dtype, np.dtype) else "O"


def _from_series(series: Any) -> NDArray[Any]:
    """Integers with gaps are masked, since doubles would round them."""
    kind = series.dtype
    if "polars" in _inputs.package_of(series):
        if kind.is_integer() and series.null_count():
            return np.ma.array(series.fill_null(0).to_numpy(), mask=series.is_null().to_numpy())
        return (
            gathered(series.to_list(), len(series), object)
            if kind.is_nested()
            else np.asarray(series)
        )
    if isinstance(kind, np.dtype):
        return np.asarray(series)
    if kind.kind == "M":
        return np.asarray(series.to_numpy(f"datetime64[{getattr(kind, 'unit', 'us')}]"))
    if kind.kind not in NUMBERS:
        return np.asarray(series.astype(object))
    values = series.to_numpy(NUMBERS[kind.kind][1], na_value=0)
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
    if _inputs.package_of(column) & {"pandas", "polars"}:
        array = aside(len(column), lambda: _from_series(column))
    elif isinstance(column, np.ndarray):
        array = column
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


def _described(column: Any) -> tuple[int, dict[str, Any]]:
    """Its length, and the fields of a hubtail_frame_column."""
    if _is_text(column):
        return len(column), _texts(column)
    masked = _masked_array(column)
    array = np.asarray(masked)
    if array.dtype.kind == "M":
        unit = np.datetime_data(array.dtype)[0]
        ticks = contiguous(array, f"datetime64[{unit if unit in DECIMALS else 's'}]").view(np.int64)
        fields = {"kind": lib.HUBTAIL_FRAME_DATES, "values": ticks}
        fields["decimals"] = DECIMALS.get(unit, 0)
    elif array.dtype.kind == "m":
        kind, dtype = NUMBERS["f"]
        fields = {"kind": kind, "values": contiguous(array / np.timedelta64(1, "D"), dtype)}
    elif array.dtype.kind in NUMBERS:
        kind, dtype = NUMBERS[array.dtype.kind]
        fields = {"kind": kind, "values": contiguous(array, dtype)}
    else:
        fields = _texts(array)
    if hasattr(masked, "mask"):
        fields["missing"] = contiguous(np.ma.getmaskarray(masked), bool)
    return len(array), fields


def _named_columns(call: Call, table: Any, name: str) -> list[tuple[str | None, Any]]:
    if not (_inputs.is_frame(table) or isinstance(table, Mapping)):
        raise DataError(f"{name} must be a path, a data frame or a mapping to columns")
    if "polars" in _inputs.package_of(table):
        return [(column.name, column) for column in table.iter_columns()]
    keys = list(table.keys())
    for option, number in call.by_number.items():
        if number in keys and keys.index(number) + 1 != number:
            raise OptionError(
                f"{option}={number} could be the column with that label, or a place counted from "
                f"1; name the columns of {name}, as with set_axis(['source', 'target'], axis=1)"
            )
    numbered = keys == list(range(len(keys)))  # as pandas leaves a frame that was given no names
    return [(None if numbered else str(key), column) for key, column in table.items()]


def frame_of(call: Call, table: Any, name: str) -> Any:
    """A C frame, which lasts until the call has its result. Errors call the table `name`."""
    columns, lengths = [], set()
    for key, column in _named_columns(call, table, name):
        length, fields = _described(column)
        for field in fields.keys() & {"values", "missing"}:
            fields[field] = ffi.from_buffer(fields[field])
        columns.append(fields | {"name": call.string(key)})
        lengths.add(length)
    if len(lengths) > 1:
        raise DataError(f"the columns of {name} have different lengths: {sorted(lengths)}")
    call.tables.append(columns)
    described = call.keep(ffi.new("hubtail_frame_column[]", columns))
    return call.keep(ffi.new("hubtail_frame *", (max(lengths, default=0), len(columns), described)))


def table_path(call: Call, table: Any, dialect: Any, name: str = "the data frame") -> Any:
    """The path for a reader with this dialect: a file's, or the name of a table in memory."""
    if is_path(table):
        return call.input(table)
    dialect.frame = frame_of(call, table, name)
    return call.string(name)
