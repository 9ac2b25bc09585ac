"""What a study of simulated data sets is, how it is run, and how its measures are judged."""

import math
import multiprocessing
import warnings
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import hubtail
import numpy as np

FULL_SETS = 1000

# What one data set gave, by measure. None, or no entry, where the method gave no answer.
Seen = Mapping[str, float | None]


@dataclass(frozen=True)
class Cell:
    text: str
    sound: bool


@dataclass(frozen=True)
class Measure:
    """A row of the table. `key` names it in what a trial returns."""

    key: str
    label: str

    def judge(self, values: list[float], largest_size: bool) -> Cell:
        raise NotImplementedError


def share(values: list[float], low: float, high: float) -> Cell:
    rate = sum(values) / len(values)
    return Cell(f"{100 * rate:.1f}%", low <= rate <= high)


def standard_error(rate: float, count: int) -> float:
    return math.sqrt(rate * (1 - rate) / count)


@dataclass(frozen=True)
class Errs(Measure):
    """True where a true model was rejected or a false verdict given; at most `level` should be."""

    level: float = 0.05

    def judge(self, values: list[float], largest_size: bool) -> Cell:
        # A test that holds its level passes this bound in all but about 1 cell of 1,000.
        return share(values, 0, self.level + 3.3 * standard_error(self.level, len(values)))


@dataclass(frozen=True)
class Covers(Measure):
    """True where a 95% interval held the truth."""

    def judge(self, values: list[float], largest_size: bool) -> Cell:
        # 92% of a full run; the margin of a shorter one widens with its standard error.
        return share(values, 0.95 - 0.03 * math.sqrt(FULL_SETS / len(values)), 1)


@dataclass(frozen=True)
class Finds(Measure):
    """True where a false model was rejected or the true one named; judged at the largest size."""

    at_least: float = 0.0

    def judge(self, values: list[float], largest_size: bool) -> Cell:
        return share(values, self.at_least if largest_size else 0, 1)


@dataclass(frozen=True)
class Stays(Measure):
    """True where a wrong answer was given; fewer than the share `under` should be."""

    under: float

    def judge(self, values: list[float], largest_size: bool) -> Cell:
        return share(values, 0, math.nextafter(self.under, 0) if largest_size else 1)


@dataclass(frozen=True)
class Bias(Measure):
    """The estimate less the truth. Its mean must be `within` of 0 at the largest size."""

    within: float

    def judge(self, values: list[float], largest_size: bool) -> Cell:
        mean, error = np.mean(values), np.std(values) / math.sqrt(len(values))
        limit = self.within + 3.3 * error if largest_size else math.inf
        return Cell(f"{mean:+.3f}", bool(abs(mean) < limit))


@dataclass(frozen=True)
class Study:
    """Data sets from one truth, at a small, a medium and a large size, or in named versions.

    `trial` draws one data set of the given size and analyses it on one thread. It must pickle: a
    function of a module, or a `functools.partial` of one. Its `DataError` counts as no answer.
    """

    command: str  # such as "cascade fit"
    truth: str  # such as "Poisson, R = 0.8"; with the command, it seeds the data
    unit: str  # what the sizes count, such as "cascades"; empty for versions
    sizes: tuple[int, int, int] | tuple[str, ...]
    trial: Callable[[np.random.Generator, Any], Seen]
    measures: Sequence[Measure]
    quick: bool = False  # the test suite runs it too, on 200 data sets of the medium size
    unbounded: tuple[str, ...] = ()  # versions that are only described
    sets: int = FULL_SETS  # fewer, where each is costly
    most_sets: Mapping[int | str, int] = field(default_factory=dict)  # fewer still, by size


def run_trial(study: Study, size: int | str, index: int) -> Seen:
    name = zlib.crc32(f"{study.command} {study.truth}".encode())
    case = size if isinstance(size, int) else zlib.crc32(size.encode())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", hubtail.HubtailWarning)
        try:
            return study.trial(np.random.default_rng([name, case, index]), size)
        except hubtail.DataError:
            return {}


def judged(measure: Measure, seen: list[Seen], largest_size: bool) -> Cell:
    values = [float(value) for one in seen if (value := one.get(measure.key)) is not None]
    if not values:
        return Cell("no answer", not largest_size)
    cell = measure.judge(values, largest_size)
    if len(values) >= 0.99 * len(seen):
        return cell
    return Cell(f"{cell.text} of {len(values)}", cell.sound)


def run(study: Study, size: int | str, sets: int, processes: int | None = None) -> list[Cell]:
    """A cell for each measure, the same for any number of processes. The default is one a core."""
    trial = partial(run_trial, study, size)
    sets = min(sets, study.most_sets.get(size, sets))
    if processes == 1:
        seen = [trial(index) for index in range(sets)]
    else:
        with multiprocessing.Pool(processes) as pool:
            seen = pool.map(trial, range(sets))
    largest = size not in study.unbounded if isinstance(size, str) else size == study.sizes[-1]
    return [judged(measure, seen, largest) for measure in study.measures]
