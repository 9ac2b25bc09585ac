"""The Python package's functions: their signatures, types and help."""

import subprocess
import sys
import textwrap
from dataclasses import dataclass, field

from .rows import NOTICE, ROOT, Analysis, Files, Option, render

PATH = "python/hubtail/_functions.py"
START = f'''\
# {NOTICE}
"""The analyses as functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

from hubtail._fronts import run

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from hubtail._call import Column, Path, Progress, Range, Seed
    from hubtail._cascade_results import CascadeResult
    from hubtail._edges import Edges
    from hubtail._result import Result
'''
TYPES = {
    "flag": "bool",
    "switch": "bool",
    "words": "str | Iterable[str] | None",
    "count": "int",
    "number": "float",
    "range": "Range",
    "column": "Column",
    "input": "Any",
    "output": "Path",
}
TEXT_TYPES = {"LIST": "str | Iterable[str]", "I/N": "tuple[int, int]", "ID": "str | int"}
TEXT_TYPES |= {"DATE": "object", "END": "object"}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: str
    help: str

    def __str__(self) -> str:
        return f"{self.name}: {self.type}" + (f" = {self.default}" if self.default else "")


@dataclass(frozen=True)
class Front:
    """What is Python's own in a function. A row, or an analysis of a table, needs no entry."""

    data: tuple[Parameter, ...] = (Parameter("data", "Any", "", "A path or a data frame."),)
    positional: dict[str, str] = field(default_factory=dict)  # options, with their defaults
    objects: dict[str, str] = field(default_factory=dict)  # what options take besides text
    returns: str = "Result"
    result: str = "The command's report."


PROGRESS = Parameter(
    "progress",
    "Progress",
    "False",
    "True for a bar, or a function of the stage, the work done and the total.",
)
SAMPLE = (
    Parameter(
        "data",
        "Any",
        "",
        "Values, a mapping (with its `kind`), an edges x 2 array, a graph, a sparse matrix, a data "
        "frame or a path. A network gives its degrees. For bins, it may be their edges.",
    ),
    Parameter("counts", "Any", "None", "How often each value occurs, or how many each bin holds."),
)
CASCADES = Parameter(
    "data",
    "Any",
    "",
    "A path, a data frame or a mapping from names to columns. Or trees: (parent, child) pairs, "
    "with None or NaN for no parent; or a directed graph, a sparse matrix or a simulated tree, or "
    "a list of these. Or, with `kind`, counts: an array, or a mapping to how often each "
    "occurs.",
)
TIMED_EDGES = Parameter(
    "data",
    "Any",
    "",
    "A path, a data frame or a mapping to columns; an edges x 2 array or a list of pairs, the "
    "chooser first; or a NetworkX or igraph graph. A row with no target makes its source enter.",
)
NETWORKS = Parameter(
    "networks",
    "Any",
    "",
    "A file, a folder, a graph, a sparse matrix, a data frame or an edges x 2 array, or a list of "
    "those. One in memory is named by its place in the list: network-1, network-2 and so on.",
)
LAWS = dict.fromkeys(
    ("offspring", "root_offspring"),
    "It may be an array of the weights of 0, 1, 2, ... children, or a mapping to them.",
)
OBSERVED = Front(
    (CASCADES,),
    objects=LAWS
    | dict.fromkeys(("count", "index_cases", "ongoing", "detection_column"), "It may be an array.")
    | {
        "onset": "Two columns are a tuple. For pairs or a graph, it is a mapping from case to "
        "time, or an array with a time for each pair's child or each node, or a node attribute's "
        "name."
    },
    returns="CascadeResult",
    result="The command's report. For trees, `rows` has the statistics of each.",
)
FRONTS = {
    "fit": Front(SAMPLE),
    "degrees": Front(SAMPLE, objects={"log_bins": "Default: 20, and 0 gives none."}),
    "survey": Front((NETWORKS,)),
    "grow": Front(
        (),
        {"nodes": "0"},
        {
            "fitness": "It may be an array with a value for each node.",
            "start": "It may be a data frame; or a graph, a sparse matrix or edges with ids from "
            "0, which must have no loop or repeat.",
            "output": "Without it, the edges are returned as an array.",
        },
        "Edges | Result",
        "The `Edges` in order of creation; or with `degrees`, `theory` or `output`, a `Result`.",
    ),
    "attach": Front(
        (TIMED_EDGES,),
        {"time": "None"},
        {
            "time": "It may be an array of numbers or dates, or a graph's edge attribute. A "
            "NetworkX graph needs one, since it does not keep the order of its edges.",
            "node_table": "It may be a data frame or a mapping to columns. For a graph, the "
            "default is its nodes' attributes.",
        },
    ),
    "cascade fit": OBSERVED,
    "cascade check": OBSERVED,
    "cascade simulate": Front(
        (),
        {"offspring": ""},
        LAWS,
        "CascadeResult",
        "The command's report. `rows` has the statistics of each tree.",
    ),
}
# The keywords that make grow return a Result.
PRODUCTS = {"output": "Path", "degrees": "Literal[True]", "theory": "Literal[True]"}


def type_of(option: Option) -> str:
    if option.name == "seed":
        return "Seed"
    if option.type == "word":
        return f"Literal[{', '.join(map(repr, option.words))}]"
    return TYPES.get(option.type) or TEXT_TYPES.get(option.value, "str")


def default_of(option: Option) -> str:
    if option.type == "flag":
        return str(bool(option.initial))
    if option.initial and option.type in ("count", "number"):
        return f"{float(option.initial):.15g}"
    return repr(option.initial or None)


def spell(text: str, analysis: Analysis) -> str:
    keywords = {o.name: f"`{o.keyword}`" for o in analysis.options}
    keywords |= {o.opposite: f"`{o.keyword}=False`" for o in analysis.options if o.opposite}
    return render(text, lambda name: keywords.get(name, f"`{name}`"), lambda word: f"`{word}`")


def parameter(option: Option, analysis: Analysis, front: Front) -> Parameter:
    name, kind = option.keyword, type_of(option)
    default = front.positional.get(name, default_of(option))
    if name in front.objects and option.type == "column":
        kind = "Any"
    if default == "None" and kind not in ("Any", "object", "Column", "Range", "Seed"):
        kind += " | None"
    sentences = [
        option.text,
        option.opposite and f"False: {option.opposite_help[0].lower()}{option.opposite_help[1:]}.",
        option.otherwise and f"Default: {option.otherwise}.",
        option.type == "range" and "A range is (low, high), with None for an open end.",
        name == "seed" and "It may be a NumPy Generator.",
        front.objects.get(name),
    ]
    return Parameter(name, kind, default, spell(" ".join(str(s) for s in sentences if s), analysis))


def wrapped(text: str, first: int, rest: int) -> str:
    text = text.replace("\\", "\\\\")
    return textwrap.fill(text, 100, initial_indent=" " * first, subsequent_indent=" " * rest)


def overloads(name: str, leading: Parameter, keywords: list[Parameter]) -> str:
    """For grow, whose kind of result depends on its keywords."""
    typed = f"{name.title()}Options"
    own = [p for p in keywords if p.name == "seed"]
    members = "".join(
        f"    {p.name}: {p.type}\n" for p in keywords if p.name not in ("seed", *PRODUCTS)
    )
    lines = [f"class {typed}(TypedDict, total=False):\n{members}"]
    for product in ["", *PRODUCTS]:
        chosen = [f"{product}: {PRODUCTS[product]}"] if product else []
        listed = ", ".join(map(str, [leading, "*", *chosen, *own, f"**options: Unpack[{typed}]"]))
        lines.append(f"@overload\ndef {name}({listed}) -> {'Result' if product else 'Edges'}: ...")
    return "\n".join(lines) + "\n"


def function(analysis: Analysis) -> str:
    front = FRONTS.get(analysis.name, Front() if analysis.operand else Front(()))
    rows = [parameter(o, analysis, front) for o in analysis.options if not o.command_only]
    leading = [*front.data, *(p for p in rows if p.name in front.positional)]
    keywords = [*(p for p in rows if p.name not in front.positional), PROGRESS]
    name = analysis.name.replace(" ", "_")
    summary = analysis.summary + "." * analysis.summary[-1].isalpha()
    lines = [
        f"def {name}({', '.join(map(str, [*leading, '*', *keywords]))}) -> {front.returns}:",
        f'    """{summary}\n',
        wrapped(spell(analysis.more, analysis), 4, 4),
        "\n    Args:",
        *(wrapped(f"{p.name}: {p.help}", 8, 12) for p in leading + keywords),
        f"\n    Returns:\n{wrapped(front.result, 8, 8)}",
        '    """',
        f'    result: {front.returns} = run("{analysis.name}", locals(), {name})',
        "    return result\n",
    ]
    start = overloads(name, leading[0], keywords) if "|" in front.returns else ""
    return start + "\n".join(lines)


def files(analyses: list[Analysis]) -> Files:
    text = "\n".join([START, *(function(a) for a in analyses if a.name != "demo")])
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", PATH]
    yield PATH, subprocess.check_output(command, input=text, encoding="utf-8", cwd=ROOT)
