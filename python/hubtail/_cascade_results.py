"""Results that also hold a row for each tree, or the trees themselves."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import chain, count, repeat
from typing import Any

import numpy as np

from hubtail._cached import cached_property
from hubtail._call import Call, DataError, copied
from hubtail._cascade_inputs import Labels, tree_texts
from hubtail._edges import Edges, as_edges
from hubtail._native import ffi, lib
from hubtail._result import Result

WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")
STATISTICS = [
    ffi.string(lib.hubtail_statistic_name(i)).decode() for i in range(lib.HUBTAIL_NUM_STATISTICS)
]


class CascadeResult(Result):
    """A `Result` about trees.

    Attributes:
        rows: A row for each tree, as a mapping to columns that `pandas.DataFrame` takes: `tree`,
            an observed tree's `root`, the statistics, which are NaN where they are undefined, and
            each other column of the data that is the same throughout every tree.
        forest: From `simulate(keep_trees=True)`, the `Edges` of each tree that was not capped,
            as (parent, child) with nodes numbered breadth first from the root, 0.
    """

    _make_rows: Callable[[], dict[str, Any]] | None = None
    _forest: list[Edges] | None = None

    @cached_property
    def rows(self) -> dict[str, Any]:
        if self._make_rows is None:
            raise DataError("only trees have rows, and these are sizes or offspring counts")
        return self._make_rows()

    @property
    def forest(self) -> list[Edges]:
        if self._forest is None:
            raise DataError("no trees were kept: call simulate with keep_trees=True")
        return self._forest

    def to_pandas(self, name: str | None = None) -> Any:
        """As for any result; and "rows" gives a row for each tree."""
        if name != "rows":
            return super().to_pandas(name)
        import pandas

        return pandas.DataFrame(self.rows)

    def __getstate__(self) -> dict[str, Any]:
        rows = {"rows": self.rows} if self._make_rows or "rows" in self.__dict__ else {}
        return super().__getstate__() | rows | {"_forest": self._forest}


def _column(cells: list[str]) -> Any:
    """Numbers if all are, and otherwise text, with None where there is none."""
    if all(map(WHOLE_NUMBER.fullmatch, cells)):
        return np.array(cells, np.int64)
    return np.array([cell or None for cell in cells], object)


def _labels(call: Call, taken: Any) -> dict[str, Any]:
    columns: dict[str, bool | int] = {"tree": False, "root": True}
    for i in count():
        if not (name := lib.hubtail_tree_label_name(taken, i)):
            break
        columns[ffi.string(name).decode(errors="replace")] = i
    return {name: _column(tree_texts(call, taken, column)) for name, column in columns.items()}


def observed_rows(call: Call, taken: Any, of_graphs: Labels | None) -> dict[str, Any]:
    forest = taken.cascades.forest
    trees = lib.hubtail_forest_num_trees(forest)
    if of_graphs is None:
        labels = _labels(call, taken)
    else:
        labels = {"tree": np.arange(1, trees + 1)} | {
            name: np.fromiter(chain(column, repeat(None)), object, trees)
            for name, column in of_graphs().items()
        }
    rows = {name: labels.pop(name) for name in ("tree", "root")}
    for i, name in enumerate(STATISTICS):
        rows[name] = copied(lib.hubtail_forest_statistic(forest, i), trees)
    return rows | {name: column for name, column in labels.items() if name not in rows}


def simulated_rows(simulation: Any) -> dict[str, Any]:
    columns = dict(zip(STATISTICS, simulation.statistics, strict=True))
    columns |= {"true_size": simulation.true_size, "true_width": simulation.true_width}
    return {"tree": np.arange(1, simulation.trees + 1)} | {
        name: copied(column, simulation.trees) for name, column in columns.items() if column
    }


class TreeKeeper:
    """Collects the trees of a simulation. An exception, such as Ctrl-C, ends it and is kept."""

    def __init__(self, seed: int) -> None:
        self.trees: list[Edges] = []
        self.raised: list[BaseException] = []
        trees, raised = self.trees, self.raised

        def keep(user: Any, index: int, tree: Any, err: Any) -> int:
            children = np.diff(copied(tree.first_child, tree.size + 1, np.int32))
            nodes = np.arange(tree.size, dtype=np.int32)
            pairs = np.column_stack((np.repeat(nodes, children), nodes[1:]))
            about = {"nodes": tree.size, "directed": True, "multi": False, "seed": seed}
            trees.append(as_edges(pairs, about))
            return int(lib.HUBTAIL_OK)

        self.callback = ffi.callback(
            "hubtail_tree_fn",
            keep,
            error=lib.HUBTAIL_ENOMEM,
            onerror=lambda kind, exception, traceback: raised.append(exception),
        )
