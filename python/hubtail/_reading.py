"""The options that say how a file or data frame is read. They have the command's names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, Literal, TypedDict

from hubtail._call import Call, keyword, three_way, whole
from hubtail._native import ffi


class Dialect(TypedDict, total=False):
    """How a file is written, where it does not show that itself."""

    header: bool | None
    decimal: Literal["point", "comma"] | None
    encoding: str | None
    member: str | None


WORDS: dict[str, Sequence[object]] = {
    "decimal": (None, "point", "comma"),
    "degree": ("total", "in", "out"),
    "date_order": (None, "dmy", "mdy", "ymd"),
}
FIELDS = {"directed": "direction", "bipartite": "modes"}  # where they differ from the keywords


def set_reading(
    call: Call, struct: Any, options: Mapping[str, Any], kinds: Sequence[object] = ()
) -> None:
    """Fills a reader's C options, whose fields have the keywords' names."""
    for name, value in options.items():
        target = struct.dialect if name in Dialect.__annotations__ else struct
        field = FIELDS.get(name, name)
        kind = dict(ffi.typeof(target).fields).get(field)
        if kind is None or name in ("dialect", *FIELDS.values()):
            raise TypeError(f"unexpected keyword argument {name!r}")
        if name in ("header", *FIELDS):
            value = three_way(value)
        elif kind.type.kind == "enum":
            value = keyword(name, value, WORDS.get(name, kinds))
        elif kind.type.kind == "pointer":
            if isinstance(value, Integral) and name != "no_parent":
                call.by_number[name] = value
            value = call.string(value)
        else:
            value = whole(name, value)
        setattr(target, field, value)


def cleared(call: Call, kind: str, clear: Any) -> Any:
    """A struct of zeros, which `clear` empties when the call ends."""
    return call.keep(ffi.gc(ffi.new(f"{kind} *"), clear))
