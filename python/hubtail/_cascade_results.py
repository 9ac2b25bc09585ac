"""The cascade analyses, whose results also hold a row for each tree, or the trees themselves."""

from __future__ import annotations

import re
from itertools import chain, repeat
from typing import Any

import numpy as np

from hubtail._cached import cached_property
from hubtail._call import DataError
from hubtail._cascade_inputs import Labels, take_cascades
from hubtail._edges import Edges, as_edges
from hubtail._job import Job, Keywords
from hubtail._result import Result

WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")


class CascadeResult(Result):
    """A `Result` about trees.

    Attributes:
        rows: A row for each tree, as a mapping to columns that `pandas.DataFrame` takes: `tree`,
            an observed tree's `root`, the statistics, which are NaN where they are undefined, and
            each other column of the data that is the same throughout every tree.
        forest: From `simulate(keep_trees=True)`, the `Edges` of each tree that was not capped,
            as (parent, child) with nodes numbered breadth first from the root, 0. For
            observed trees, the result's member of this name.
    """

    _labels: Labels | None = None
    _forest: list[Edges] | None = None

    @cached_property
    def rows(self) -> dict[str, Any]:
        columns = self._job.columns("rows") if "_job" in vars(self) else {}
        if not columns:
            raise DataError("only trees have rows, and these are sizes or offspring counts")
        rows = {
            name: _column(cells) if isinstance(cells, list) else cells
            for name, cells in columns.items()
        }
        return _relabelled(rows, self._labels) if self._labels else rows

    @property
    def forest(self) -> Any:
        if self._forest is None and "forest" in self:
            return self["forest"]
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
        state = super().__getstate__() | {"_forest": self._forest}
        try:
            return state | {"rows": self.rows}
        except DataError:
            return state


def _column(cells: list[str]) -> Any:
    """Numbers if all are, and otherwise text, with None where there is none."""
    if all(map(WHOLE_NUMBER.fullmatch, cells)):
        return np.array(cells, np.int64)
    return np.array([cell or None for cell in cells], object)


def _relabelled(rows: dict[str, Any], labels: Labels) -> dict[str, Any]:
    """The rows of graphs, whose roots the library knows by number. Unlinked cases have none."""
    roots, trees = rows["root"], len(rows["root"])
    no_root: Any = None if roots.dtype == object else -1
    roots = roots[roots != no_root].astype(np.int64)
    statistics = {name: cells for name, cells in rows.items() if cells.dtype == np.float64}
    named = {
        name: np.fromiter(chain(cells, repeat(None)), object, trees)
        for name, cells in labels(roots).items()
    }
    return {"tree": np.arange(1, trees + 1), "root": None} | statistics | named | statistics


def observed(analysis: str, keywords: Keywords) -> CascadeResult:
    job, labels = take_cascades(analysis, keywords)
    result = CascadeResult(job)
    result._labels = labels
    return result


def simulated(analysis: str, keywords: Keywords) -> CascadeResult:
    kept = keywords.get("keep_trees")
    job = Job(analysis, keywords, drawn_seed=True)
    result = CascadeResult(job, "statistics")
    if kept:
        sizes, pairs = result.rows["size"], job.columns("trees")["ends"].reshape(-1, 2)
        sizes = sizes[~np.isnan(sizes)].astype(np.int64)
        about = {"directed": True, "multi": False, "seed": job.seed}
        result._forest = [
            as_edges(pairs[end - size + 1 : end], {"nodes": size} | about)
            for size, end in zip(sizes.tolist(), np.cumsum(sizes - 1).tolist(), strict=True)
        ]
    return result
