"""From a public function to the code that converts its data and wraps its result."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from hubtail._job import Job, Keywords
from hubtail._lazy import part
from hubtail._result import Result

# An analysis that is not here takes a path or a data frame. Modules are imported at first use.
FRONTS = {
    "fit": "_sample.sample",
    "degrees": "_sample.sample",
    "survey": "_survey.survey",
    "grow": "_grow.grow",
    "attach": "_attach.attach",
    "cascade fit": "_cascade_results.observed",
    "cascade check": "_cascade_results.observed",
    "cascade simulate": "_cascade_results.simulated",
}


def _of_table(analysis: str, keywords: Keywords) -> Result:
    if "data" not in keywords:
        return Result(Job(analysis, keywords))
    return Result(Job.of_table(analysis, keywords, keywords.pop("data"), "the data frame"))


@cache
def _front(analysis: str) -> Callable[[str, Keywords], Any]:
    if analysis not in FRONTS:
        return _of_table
    module, name = FRONTS[analysis].split(".")
    front: Callable[[str, Keywords], Any] = getattr(part(module), name)
    return front


def run(analysis: str, arguments: Keywords, function: Any) -> Any:
    """Passes on the function's arguments, except for the keywords that have their defaults."""
    usual = function.__kwdefaults__.get
    return _front(analysis)(
        analysis, {k: v for k, v in arguments.items() if v is not usual(k, run)}
    )
