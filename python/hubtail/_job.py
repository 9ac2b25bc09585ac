"""One call of the library: keywords become its options, by their rows, and objects its data."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import count, takewhile
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from hubtail import _data
from hubtail._call import SPELLING, Call, OptionError, is_path, seed_of
from hubtail._native import ffi, lib

Keywords: TypeAlias = "dict[str, Any]"

CELLS = {
    lib.HUBTAIL_CELLS_INT32: "i4",
    lib.HUBTAIL_CELLS_INT64: "i8",
    lib.HUBTAIL_CELLS_DOUBLE: "f8",
}


class Row(NamedTuple):
    type: int
    name: bytes
    opposite: bytes | None
    least: float
    joint: str  # between the items of a tuple


def _each(at: Any) -> Iterator[Any]:
    return takewhile(bool, map(at, count()))


@cache
def _rows(analysis: str) -> dict[str, Row]:
    """By keyword."""
    about = next(
        a for a in _each(lib.hubtail_analysis_at) if ffi.string(a.name).decode() == analysis
    )
    rows = {}
    for row in _each(partial(lib.hubtail_option_at, about)):
        name, opposite, value, keyword = (
            ffi.string(text) if text else None
            for text in (row.name, row.opposite, row.value, row.keyword)
        )
        assert name
        joint = "/" if b"/" in (value or b"") else ","
        rows[(keyword or name).decode().replace("-", "_")] = Row(
            row.type, name, opposite, row.least, joint
        )
    return rows


def _number(value: Any) -> str:
    """With every digit."""
    if isinstance(value, int | Integral | np.bool_):
        return str(int(value))
    if isinstance(value, float | Real) or getattr(value, "shape", None) == ():
        return f"{value:.0f}" if abs(value) < 2**64 and value % 1 == 0 else repr(float(value))
    raise TypeError


def _text(row: Row, value: Any) -> str | None:
    """An option's text, or None if the value stands for its default."""
    if row.type == lib.HUBTAIL_OPTION_COUNT:
        return None if (text := _number(value)) == "0" and row.least else text
    if row.type == lib.HUBTAIL_OPTION_RANGE and isinstance(value, tuple | list):
        text = ":".join("" if end is None else _number(end) for end in value)
        return None if text == ":" else text if len(value) == 2 else repr(value)
    if row.type in (lib.HUBTAIL_OPTION_NUMBER, lib.HUBTAIL_OPTION_RANGE):
        return _number(value)
    if is_path(value):
        return os.fsdecode(value)
    if isinstance(value, Iterable):
        empty = "none" if row.type == lib.HUBTAIL_OPTION_WORDS else None
        return row.joint.join(map(str, value)) or empty
    return str(value)


def _is_data(row: Row, value: Any, beside_table: bool) -> bool:
    """As against a path or a law; or a column's name or number, or two of those."""
    if is_path(value) or row.type not in (lib.HUBTAIL_OPTION_INPUT, lib.HUBTAIL_OPTION_COLUMN):
        return False
    if row.type == lib.HUBTAIL_OPTION_INPUT:
        return not np.isscalar(value)
    if beside_table and isinstance(value, tuple | list) and len(value) == 2:
        return not all(isinstance(item, str | int) for item in value)
    return isinstance(value, Iterable)


class Job(Call):
    """A hubtail_call that has its options. A keyword of None keeps its default."""

    def __init__(
        self, analysis: str, keywords: Keywords, table: bool = False, drawn_seed: bool = False
    ) -> None:
        """`table` says that the operand is one."""
        super().__init__(keywords.pop("threads", None), keywords.pop("progress", False))
        self.call = self.make(
            "hubtail_call", lib.hubtail_call_free, lib.hubtail_call_new, analysis.encode()
        )
        lib.hubtail_call_set_spelling(self.call, SPELLING)
        if drawn_seed or "seed" in keywords:
            self.seed = keywords["seed"] = seed_of(keywords.get("seed"))
        if spread := keywords.pop("spread", None):
            self.tables.append(handle := ffi.new_handle(partial(spread, self)))
            lib.hubtail_call_set_spread(self.call, lib.on_spread, handle)
        rows, data = _rows(analysis), {}
        for keyword, value in keywords.items():
            row = rows[keyword]
            if value is None and row.type != lib.HUBTAIL_OPTION_WORDS:
                continue
            if row.type == lib.HUBTAIL_OPTION_INPUT:
                value = _data.opened(value)
            if _is_data(row, value, table):
                data[keyword] = value
            else:
                self._set(keyword, row, () if value is None else value)
        for keyword, value in data.items():
            row = rows[keyword]
            is_column = row.type == lib.HUBTAIL_OPTION_COLUMN
            convert = partial(_data.beside, table=table) if is_column else _data.of_input
            self.add(*convert(self, keyword, value), row.name)

    @classmethod
    def of_table(cls, analysis: str, keywords: Keywords, table: Any, name: str) -> Job:
        job = cls(analysis, keywords, table=True)
        job.add_table(table, name)
        return job

    def _set(self, keyword: str, row: Row, value: Any) -> None:
        if row.type <= lib.HUBTAIL_OPTION_SWITCH:
            if not (isinstance(value, Integral | np.bool_) and value in (0, 1)):
                raise OptionError(f"{keyword}= takes True or False, not {value!r:.40}")
            if name := row.name if value else row.opposite:
                self(lib.hubtail_call_set, self.call, name, ffi.NULL)
            return
        try:
            text = _text(row, value)
        except TypeError:
            raise OptionError(f"{keyword}= takes a number, not {value!r}") from None
        if text is not None:
            if "\0" in text:
                raise OptionError(f"{value!r} holds a null character")
            if row.type == lib.HUBTAIL_OPTION_COLUMN and isinstance(value, Integral):
                self.by_number[keyword] = value
            self(lib.hubtail_call_set, self.call, row.name, os.fsencode(text))

    def add(self, fields: _data.Fields, name: str, option: Any = ffi.NULL) -> None:
        """An operand, or an option's data."""
        data = ffi.new("hubtail_data *", fields)
        data.name = text = ffi.from_buffer(name.encode(errors="replace") + b"\0")
        self(lib.hubtail_call_add_data, self.call, option, data)
        del text

    def add_table(self, table: Any, name: str) -> None:
        """A path, or a table that messages call by this name."""
        if is_path(table):
            name, table = os.fsdecode(table), _data.opened(table)
        if is_path(table):
            self(lib.hubtail_call_add_path, self.call, self.string(table))
        else:
            self.add(_data.table(self, table, name), name)

    def finish(self) -> Any:
        """Runs it, puts its files in place, and gives the report."""
        try:
            self(lib.hubtail_call_run, self.call, self.run)
            self(lib.hubtail_call_commit, self.call)
        except BaseException:
            ffi.release(self.call)  # which deletes the drafts at once
            raise
        finally:
            self.tables.clear()
        return lib.hubtail_call_report(self.call)

    def texts(self, at: Any) -> list[str]:
        found: list[str] = []
        while text := at(self.call, len(found)):
            found.append(os.fsdecode(ffi.string(text)))
        return found

    def columns(self, table: str) -> dict[str, Any]:
        """A table of the result, as arrays that own the library's memory, and lists of texts."""
        column, made = ffi.new("hubtail_result_column *"), dict[str, Any]()
        for index in count():
            self(lib.hubtail_call_column, self.call, table.encode(), index, self.run, column)
            if not column.name:
                break
            cells = (
                ffi.buffer(ffi.gc(column.values, lib.free), column.bytes) if column.values else b""
            )
            made[ffi.string(column.name).decode(errors="replace")] = (
                np.frombuffer(cells, CELLS[column.type])
                if column.type in CELLS
                else cells[:-1].decode(errors="replace").split("\0")
            )
        return made
