"""The analyses and their options, as a build of the library gives them."""

import importlib.util
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "Written by 'make generate' from the rows of options. Edit those, not this."

Files = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Option:
    """A hubtail_option, with "" for NULL. Analyses that share a row have equal options."""

    name: str
    type: str  # "flag" for HUBTAIL_OPTION_FLAG, and so on
    value: str
    help: str
    more: str
    initial: str
    otherwise: str
    opposite: str
    opposite_help: str
    words: tuple[str, ...]
    least: float
    most: float
    positive: bool
    needs: tuple[str, ...]
    excludes: tuple[str, ...]
    letter: str
    command_only: bool
    package_only: bool
    keyword: str

    @property
    def default(self) -> str:
        return self.initial or self.otherwise

    @property
    def text(self) -> str:
        """All that the row says, in sentences for render()."""
        words = listed([f"`{word}`" for word in self.words], "and")
        needs, excludes = (
            [f"{{{name}}}" for name in names] for names in (self.needs, self.excludes)
        )
        sentences = [
            f"{self.help}.",
            self.type == "words" and f"Choose from {words}.",
            self.more,
            self.least > 1 and f"The least allowed is {self.least:,.0f}.",
            self.most and f"The most allowed is {self.most:,.15g}.",
            needs and f"It needs {listed(needs, 'or')}.",
            excludes and f"It cannot go with {listed(excludes, 'or')}.",
        ]
        return " ".join(str(sentence) for sentence in sentences if sentence)


@dataclass(frozen=True)
class Analysis:
    name: str
    operand: str
    summary: str
    example: str
    more: str
    figures: tuple[str, ...]
    options: tuple[Option, ...]


def listed(items: list[str], last: str) -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def common_options(analyses: list[Analysis]) -> list[Option]:
    """Those that every analysis has, unless it has a row of its own with the same name."""
    rows = Counter(option for analysis in analyses for option in analysis.options)
    names = Counter(option.name for option in rows.elements())
    return [o for o in rows if names[o.name] == len(analyses) and 2 * rows[o] > len(analyses)]


def render(text: str, option: Callable[[str], str], literal: Callable[[str], str]) -> str:
    """Spells each {option} and `literal` of a row's text as one front does."""
    return re.sub(
        r"\{([a-z-]+)\}|`([^`]+)`", lambda m: option(m[1]) if m[1] else literal(m[2]), text
    )


def of_command(analyses: list[Analysis]) -> list[Analysis]:
    """Without the options that only packages have."""
    return [replace(a, options=tuple(o for o in a.options if not o.package_only)) for a in analyses]


def read_analyses(build: Path) -> list[Analysis]:
    # The bindings are loaded without their package, parts of which are generated.
    path = build / "python" / "hubtail" / "_native.abi3.so"
    spec = importlib.util.spec_from_file_location("_native", path)
    assert spec
    native = importlib.util.module_from_spec(spec)
    ffi, lib = native.ffi, native.lib

    def each(at: Callable[[int], Any]) -> Iterator[Any]:
        return itertools.takewhile(bool, map(at, itertools.count()))

    def texts(row: Any, *names: str) -> dict[str, Any]:
        return {n: ffi.string(getattr(row, n)).decode() if getattr(row, n) else "" for n in names}

    def lists(row: Any, *names: str) -> dict[str, Any]:
        return {n: tuple(re.findall(r"[^|, ]+", text)) for n, text in texts(row, *names).items()}

    def option(row: Any) -> Option:
        kind = ffi.string(ffi.cast("hubtail_option_type", row.type))
        return Option(
            type=kind.removeprefix("HUBTAIL_OPTION_").lower(),
            letter=row.letter.decode().strip("\0"),
            **texts(row, "name", "value", "help", "more", "initial", "otherwise"),
            **texts(row, "opposite", "opposite_help"),
            **lists(row, "words", "needs", "excludes"),
            **{n: getattr(row, n) for n in ("least", "most", "positive")},
            **{n: getattr(row, n) for n in ("command_only", "package_only")},
            keyword=ffi.string(row.keyword or row.name).decode().replace("-", "_"),
        )

    return [
        Analysis(
            options=tuple(map(option, each(partial(lib.hubtail_option_at, row)))),
            **texts(row, "name", "operand", "summary", "example", "more"),
            **lists(row, "figures"),
        )
        for row in each(lib.hubtail_analysis_at)
    ]
