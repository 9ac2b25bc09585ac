"""Results: the library's report, seen as attributes."""

from __future__ import annotations

import json
import os
import re
import sys
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from hubtail._cached import cached_property
from hubtail._call import Call, DataError, HubtailError, HubtailWarning, Path, keyword
from hubtail._job import Job
from hubtail._native import ffi, lib

CSV_HEADER = re.compile(r"\w+(,\w+)+\n")
ROWS_AT_EACH_END = 10  # that a long table's repr shows


def _wrapped(value: Any) -> Any:
    if isinstance(value, dict):
        return Record(value)
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [Record(item) for item in value]
    return value


class Record(Mapping[str, Any]):
    """Part of a result. Its members are both attributes and keys."""

    def __init__(self, members: dict[str, Any]) -> None:
        self._members = members

    def __getitem__(self, name: str) -> Any:
        return _wrapped(self._members[name])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._members:
            known = "" if name.startswith("_") else f"; it has {', '.join(self._members)}"
            raise AttributeError(f"the result has no {name!r}{known}")
        return self[name]

    @property
    def values(self) -> Any:
        """The member of this name if there is one, and otherwise the mapping's method."""
        return self["values"] if "values" in self._members else super().values

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._members]

    def __repr__(self) -> str:
        return f"Record({self._members!r})"

    def to_dict(self) -> dict[str, Any]:
        """A copy as plain dictionaries, lists and numbers: the command's JSON."""
        copy: dict[str, Any] = json.loads(json.dumps(self._members))
        return copy

    def to_pandas(self, name: str | None = None) -> Any:
        """This record, or its member at a path such as "models.kernel.bins", as a data frame.
        Columns stay columns, and records become rows. Anything else is one row, with paths such
        as ``tail.exponent``."""
        table: Any = self._members
        for key in name.split(".") if name else ():
            members = table.items() if isinstance(table, dict) else ()
            keyword("name", key, [k for k, v in members if isinstance(v, dict | list)])
            table = table[key]
        return _as_frame(table, name)


def _as_frame(table: Any, name: str | None) -> Any:
    import pandas

    if isinstance(table, list):
        records = all(isinstance(row, dict) for row in table)
        return pandas.json_normalize(table) if records else pandas.DataFrame({name: table})
    if isinstance(table.get("values"), list):  # columns, beside a summary such as their mean
        lists = [key for key, member in table.items() if isinstance(member, list)]
        table = {key: table[key] for key in lists if not key.endswith("_interval")}
    kinds = {type(member) for member in table.values()} - {type(None)}
    if kinds == {list} and len({len(c) for c in table.values() if c is not None}) == 1:
        return pandas.DataFrame(table)
    if kinds == {dict}:
        rows = {key: row for key, row in table.items() if row is not None}
        return pandas.json_normalize(list(rows.values())).set_axis(list(rows))
    return pandas.json_normalize(table)


def _warn(message: str) -> None:
    """Points at the first line outside the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == "hubtail":
        level, frame = level + 1, frame.f_back
    warnings.warn(message, HubtailWarning, stacklevel=level)


def _located(path: str) -> str:
    """A file that was read is remembered by its full path, as the working folder may change."""
    return os.path.realpath(path) if os.path.exists(path) else path


class Result(Record):
    """What an analysis found. The paths of the command's JSON are its attributes, as in
    ``result.tail.exponent``, and it prints as the command's summary."""

    def __init__(self, job: Job, table: str | None = None) -> None:
        """Runs the job. `table` names the default of `to_pandas()`."""
        self._job = job
        self._report = job.finish()
        self._inputs = [_located(path) for path in job.texts(lib.hubtail_call_input)]
        self._table = table
        self._failure: HubtailError | None = None  # why a pickled result has no figures
        for warning in job.texts(lib.hubtail_call_warning):
            _warn(warning)

    def _string(self, function: Any, *arguments: object) -> str:
        made = Call().make("char", lib.free, function, self._report, *arguments)
        text: str = ffi.string(made).decode()
        return text

    @cached_property
    def _members(self) -> dict[str, Any]:  # type: ignore[override]
        members: dict[str, Any] = json.loads(
            self._string(lib.hubtail_report_string, lib.HUBTAIL_FORMAT_JSON)
        )
        return members

    @cached_property
    def _text(self) -> str:
        return self._string(lib.hubtail_report_string, lib.HUBTAIL_FORMAT_TEXT).rstrip("\n")

    @cached_property
    def _fragment(self) -> str:
        return self._string(lib.hubtail_report_string, lib.HUBTAIL_FORMAT_HTML)

    @cached_property
    def _figures(self) -> dict[str, Any]:
        """Each figure's description, by name."""
        if self._failure:
            raise self._failure
        self._job(lib.hubtail_call_add_figures, self._job.call, self._job.run)
        if lib.hubtail_report_figure_name(self._report, 0) == ffi.NULL:
            return {}
        made, size = ffi.new("char **"), ffi.new("size_t *")
        Call()(lib.hubtail_report_image, self._report, ffi.NULL, lib.HUBTAIL_IMAGE_JSON, made, size)
        described = json.loads(ffi.string(ffi.gc(made[0], lib.free)))
        return {figure["name"]: figure for figure in described["figures"]}

    @cached_property
    def _document(self) -> str:
        call = Call()
        names = call.string(",".join(self._figures) or None)
        return self._string(lib.hubtail_report_html, names, ffi.NULL)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        """The summary. Of a long CSV table it shows both ends; `str` gives it all."""
        lines, ends = self._text.split("\n"), ROWS_AT_EACH_END
        if len(lines) <= 3 * ends or not CSV_HEADER.match(self._text):
            return self._text
        gap = f"... {len(lines) - 1 - 2 * ends:,} more rows ..."
        return "\n".join([*lines[: 1 + ends], gap, *lines[-ends:]])

    def _repr_html_(self) -> str:
        return self._fragment

    def __getstate__(self) -> dict[str, Any]:
        """The C report cannot travel, so all that it can give is made now."""
        names = ("_members", "_text", "_fragment", "_table", "_failure", "_inputs")
        state = {name: getattr(self, name) for name in names}
        try:
            return state | {"_figures": self._figures, "_document": self._document}
        except HubtailError as failure:
            return state | {"_failure": failure}

    def to_pandas(self, name: str | None = None) -> Any:
        """The member of that name as a data frame. Without a name, the result's main table if it
        has one, and otherwise one row, with paths such as ``tail.exponent`` as its columns."""
        return super().to_pandas(self._table if name is None else name)

    def figure_names(self) -> list[str]:
        """The names that `plot` takes."""
        return list(self._figures)

    def plot(self, ax: Any = None, name: str | None = None) -> Any:
        """Draws a figure, by default the first, on matplotlib axes, and returns them."""
        from hubtail._plot import draw

        names = self.figure_names()
        if not names:
            raise DataError("this result has no figure")
        return draw(self._figures[names[0 if name is None else keyword("name", name, names)]], ax)

    def report(self, path: Path) -> None:
        """Writes one HTML file with the verdict, figures, tables and methods."""
        call, page = Call(), self._document.encode()
        made, guarded = ffi.new("hubtail_output **"), [*map(call.string, self._inputs), ffi.NULL]
        call(lib.hubtail_output_open, call.string(os.fspath(path)), guarded, made)
        with ffi.gc(made[0], lib.hubtail_output_free) as output:
            call(lib.hubtail_output_write, output, page, len(page))
            call(lib.hubtail_output_commit, output)
