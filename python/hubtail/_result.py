"""Results: the library's report, seen as attributes."""

from __future__ import annotations

import json
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from hubtail._call import Call, HubtailWarning, in_keywords
from hubtail._native import ffi, lib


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


def _warn(message: str) -> None:
    """Points at the first line outside the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == "hubtail":
        level, frame = level + 1, frame.f_back
    warnings.warn(in_keywords(message), HubtailWarning, stacklevel=level)


class Result(Record):
    """What an analysis found. The paths of the command's JSON are its attributes, as in
    ``result.power_law.exponent``, and it prints as the command's summary."""

    def __init__(
        self, call: Call, report: Any, add_figures: Callable[[Any], None] | None = None
    ) -> None:
        """Takes over the report. The call holds all that the report and its figures borrow."""
        self._call = call
        self._report = ffi.gc(report, lib.hubtail_report_free)
        self._add_figures = add_figures
        index = 0
        while (warning := lib.hubtail_report_warning(report, index)) != ffi.NULL:
            _warn(ffi.string(warning).decode())
            index += 1

    def _string(self, format: int) -> str:
        call = Call()
        made = call.make("char", lib.free, lib.hubtail_report_string, self._report, format)
        text: str = ffi.string(made).decode()
        return text

    @cached_property
    def _members(self) -> dict[str, Any]:  # type: ignore[override]
        members: dict[str, Any] = json.loads(self._string(lib.HUBTAIL_FORMAT_JSON))
        return members

    @cached_property
    def _text(self) -> str:
        return self._string(lib.HUBTAIL_FORMAT_TEXT).rstrip("\n")

    def __repr__(self) -> str:
        return self._text

    def __getstate__(self) -> dict[str, Any]:
        return {"_members": self._members, "_text": self._text}
