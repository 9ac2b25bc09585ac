"""Calls into the C library: errors, progress, Ctrl-C, seeds, and Python values as C ones."""

from __future__ import annotations

import operator
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from hubtail._native import ffi, lib

Seed: TypeAlias = "int | np.integer[Any] | np.random.Generator | None"
Progress: TypeAlias = "bool | Callable[[str, int, int], object]"
Path: TypeAlias = "str | os.PathLike[str]"
Column: TypeAlias = "str | int | None"
Range: TypeAlias = "float | tuple[float | None, float | None] | None"


class HubtailError(Exception):
    """The base of the errors that hubtail itself finds."""


class OptionError(HubtailError, ValueError):
    """An argument is outside its domain, whatever the data."""


class DataError(HubtailError, ValueError):
    """The data are malformed or ambiguous, or cannot answer the question."""


class LimitError(HubtailError, ValueError):
    """The input is past a documented limit."""


class HubtailWarning(UserWarning):
    """Something to know before relying on a result."""


ERRORS: dict[int, type[Exception]] = {
    lib.HUBTAIL_EINVAL: OptionError,
    lib.HUBTAIL_EDATA: DataError,
    lib.HUBTAIL_EIO: OSError,
    lib.HUBTAIL_ENOMEM: MemoryError,
    lib.HUBTAIL_ELIMIT: LimitError,
}

_SIGNS = [ffi.new("char[]", sign) for sign in (b"=", b"True", b"False", b"'")]
SPELLING = ffi.new("hubtail_spelling *", _SIGNS)  # of options in the library's messages


class ProgressBar:
    """Shows work on standard error, once it has taken a second."""

    def __init__(self) -> None:
        self.start = time.monotonic()
        self.shown = False

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() - self.start >= 1:
            bar = (
                f"[{'#' * (30 * done // total):<30}] {done / total:4.0%}" if total else f"{done:,}"
            )
            print(f"\r{stage} {bar}".ljust(64), end="", file=sys.stderr, flush=True)
            self.shown = True

    def clear(self) -> None:
        if self.shown:
            print("\r" + " " * 64, end="\r", file=sys.stderr, flush=True)
            self.shown = False


_raised = threading.local()


def _keep_exception(kind: object, exception: BaseException, traceback: object) -> None:
    _raised.exception = exception


def on_progress(user: Any, stage: Any, done: int, total: int) -> bool:
    """Python runs signal handlers here, so Ctrl-C, like any exception, cancels the C call."""
    if user != ffi.NULL:
        ffi.from_handle(user)(ffi.string(stage).decode(), done, total)
    return not hasattr(_raised, "exception")


def on_label(user: Any, node: int) -> Any:
    return ffi.from_handle(user)(node)


def on_spread(user: Any, model: Any, options: Any, joined: Any) -> bool:
    joined[0] = ffi.from_handle(user)(model, options)
    return True


for _callback in on_progress, on_label, on_spread:
    ffi.def_extern(onerror=_keep_exception)(_callback)  # which then gives C false or NULL


class Call:
    """One analysis: how it runs, and what its C structs point to. cffi releases the GIL."""

    def __init__(self, threads: int | None = None, progress: Progress = False) -> None:
        self.kept: list[object] = []
        self.tables: list[object] = []  # the cells of frames, which only a reader needs
        self.by_number: dict[str, object] = {}  # the options that gave a column as a number
        self.err = ffi.new("hubtail_error *")
        self.run = ffi.new("hubtail_run *")
        self.run.threads = 0 if threads is None else min(whole("threads", threads), 2**31)
        self.run.progress = lib.on_progress
        self.bar = ProgressBar() if progress is True else None
        if progress:
            self.run.user = self.keep(ffi.new_handle(self.bar or progress))

    def keep(self, value: Any) -> Any:
        self.kept.append(value)
        return value

    def __call__(self, function: Any, *arguments: object) -> None:
        """Calls a function whose last parameter is the error, and raises if it fails."""
        status = function(*arguments, self.err)
        if self.bar:
            self.bar.clear()
        if exception := _raised.__dict__.pop("exception", None):
            raise exception
        if status != lib.HUBTAIL_OK:
            lib.hubtail_error_spell(self.err, SPELLING)
            message = ffi.string(self.err.message).decode(errors="replace")
            raise ERRORS[status](message)

    def make(self, kind: str, free: Any, function: Any, *arguments: object) -> Any:
        """The object that a function writes after these arguments. It lasts as long as the call."""
        made = ffi.new(f"{kind} **")
        self(function, *arguments, made)
        return self.keep(ffi.gc(made[0], free))

    def string(self, text: Path | int | None) -> Any:
        """A path, a name, or a column's number from 1."""
        if text is None:
            return ffi.NULL
        encoded = os.fsencode(text if isinstance(text, str | os.PathLike) else str(text))
        if b"\0" in encoded:
            raise OptionError(f"{text!r} holds a null character")
        return self.keep(ffi.new("char[]", encoded))

    def array(self, kind: str, values: Any) -> Any:
        """A pointer into a contiguous array of that C type, or NULL for None."""
        return ffi.NULL if values is None else self.keep(ffi.from_buffer(f"{kind}[]", values))


def is_path(value: object) -> bool:
    return isinstance(value, str) or hasattr(value, "__fspath__")


def whole(name: str, value: Any) -> int:
    """A count, which may be a NumPy integer or a float such as 1e6."""
    try:
        count = operator.index(value)
    except TypeError:
        is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
        count = int(value) if is_whole else -1
    if not 0 <= count < 2**64:
        raise OptionError(f"{name} must be a whole number from 0 to 2^64 - 1, not {value!r}")
    return count


def keyword(name: str, value: object, words: Sequence[object]) -> int:
    """The word's place in the list, which is its number in the C enum."""
    if value not in words:
        raise OptionError(f"{name} must be one of {', '.join(map(repr, words))}, not {value!r}")
    return words.index(value)


def seed_of(seed: Seed) -> int:
    """A Generator gives a seed and moves on. None draws one afresh."""
    if seed is None:
        return int.from_bytes(os.urandom(4), "little")
    if hasattr(seed, "integers"):
        return int(seed.integers(2**63))
    return whole("seed", seed)


def copied(pointer: Any, size: int, dtype: Any = np.float64) -> np.ndarray[Any, Any]:
    """An array of its own, from C memory."""
    return np.frombuffer(ffi.buffer(pointer, size * np.dtype(dtype).itemsize), dtype).copy()
