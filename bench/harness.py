"""What every suite needs: inputs, measurements of whole processes, and rows of results."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HUBTAIL = Path(os.environ.get("HUBTAIL_BUILD", ROOT / "build")).resolve() / "hubtail"
DATA = Path(os.environ.get("HUBTAIL_TEST_DATA", ROOT.parent / "shared")).resolve() / "data"
INPUTS = ROOT / "build" / "bench-inputs"

TIME_CAP = 60  # seconds, for one run
SIZES = (10**2, 10**4, 10**6, 10**7)
MAX_RUNS = 7
REPEAT_SECONDS = 4  # a command is repeated while its runs fit in this time
ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

Command = tuple[object, ...]


class Skipped(Exception):
    """The job cannot run here, through no fault of hubtail's."""


class Failed(Exception):
    """A program failed or ran out of time."""


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    output: str


@dataclass(frozen=True)
class Target:
    text: str
    met: bool


@dataclass(frozen=True)
class Row:
    program: str
    measurement: Measurement | None = None
    ratio: float | None = None  # this row's time over that of the job's first row
    targets: tuple[Target, ...] = ()
    note: str = ""
    fault: str = ""  # a wrong answer or a failed run
    by_size: tuple[tuple[float, ...], ...] = ()  # seconds at each of SIZES, by interface

    def fails(self, judged: bool) -> bool:
        return bool(self.fault) or (judged and not all(target.met for target in self.targets))


def hubtail(*arguments: object, threads: int = 1) -> Command:
    return (HUBTAIL, *arguments, "--threads", threads)


def peer_script(name: str, *arguments: object) -> Command:
    """Runs a Python or R script of bench/peers."""
    script = ROOT / "bench" / "peers" / name
    return ("Rscript" if script.suffix == ".R" else sys.executable, script, *arguments)


def peer_program(name: str, *libraries: str) -> Path:
    """Builds a C program of bench/peers at -O3."""
    program = INPUTS / Path(name).stem
    INPUTS.mkdir(parents=True, exist_ok=True)
    source = ROOT / "bench" / "peers" / name
    run((os.environ.get("CC", "cc"), "-O3", source, "-o", program, *libraries))
    return program


def own_program(name: str) -> Path:
    """Builds a C program of bench/programs beside the command, with the static library."""
    run(("cmake", "--build", HUBTAIL.parent, "--target", name))
    return HUBTAIL.parent / name


def data_set(name: str) -> Path:
    if not (DATA / name).exists():
        raise Skipped(f"no {name}; set HUBTAIL_TEST_DATA")
    return DATA / name


def cached_input(name: str, make: Callable[[], Iterable[str]]) -> Path:
    """The file with this name, written from the pieces that `make` gives unless it exists."""
    path = INPUTS / name
    if not path.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        with partial.open("w") as file:
            file.writelines(make())
        partial.rename(path)
    return path


def run(command: Command, wrapper: Command = ()) -> tuple[float, str]:
    words = [str(word) for word in (*wrapper, *command)]
    start = time.perf_counter()
    process = subprocess.run(words, capture_output=True, text=True, env=ENVIRONMENT)
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        cause = f"stopped after {TIME_CAP} s" if seconds >= TIME_CAP else process.stderr[-300:]
        raise Failed(f"{Path(str(command[0])).name}, status {process.returncode}: {cause}")
    return seconds, process.stdout


def measure_once(command: Command) -> Measurement:
    # A child's ru_maxrss starts at the size of the process that forked it. So the small GNU time
    # forks the program, and not this process, which may have just made a large input.
    with tempfile.NamedTemporaryFile("r") as report:
        wrapper = ("time", "-f", "%M", "-o", report.name, "timeout", "--foreground", TIME_CAP)
        seconds, output = run(command, wrapper)
        return Measurement(seconds, 1024 * int(report.read()), output)


@dataclass
class Bench:
    quick: bool
    smoke: bool
    measured: dict[Command, Measurement] = field(default_factory=dict)

    def size(self, full: int, smoke: int) -> int:
        return smoke if self.smoke else full

    def repeats(self, first: Measurement) -> range:
        """A first run may pay for memory that a virtual machine has to get from its host."""
        runs = max(int(REPEAT_SECONDS / first.seconds), 2 if first.seconds < REPEAT_SECONDS else 1)
        return range(1, 1 if self.smoke else min(MAX_RUNS, runs))

    def measure(self, command: Command) -> Measurement:
        """The best of a few runs. Those after the first are spared the wrapper's millisecond."""
        if command not in self.measured:
            first = measure_once(command)
            times = [first.seconds, *(run(command)[0] for _ in self.repeats(first))]
            self.measured[command] = replace(first, seconds=min(times))
        return self.measured[command]

    def measure_inside(self, command: Command) -> Measurement:
        """The best of a few runs of a program that prints its own `seconds` and `peak_bytes`."""
        first = measure_once(command)
        outputs = [first.output, *(run(command)[1] for _ in self.repeats(first))]
        seconds = min(json.loads(output)["seconds"] for output in outputs)
        return Measurement(seconds, json.loads(first.output)["peak_bytes"], first.output)

    def extrapolate(self, command: Callable[[int], Command], timed: int, full: int) -> Measurement:
        """The time of `full` repetitions, from runs of 1 and `timed`, so start-up counts once."""
        many = self.measure(command(timed))
        if timed == full:
            return many
        each = max(0, many.seconds - self.measure(command(1)).seconds) / (timed - 1)
        return replace(many, seconds=many.seconds + each * (full - timed))

    def count_for_a_second(self, command: Callable[[int], Command]) -> int:
        """The repetitions that make the command run for about a second."""
        count = 100
        if self.smoke:
            return count
        while (seconds := measure_once(command(count)).seconds) < 0.2:
            count *= 4
        return int(float(f"{count / seconds:.2g}"))


Job = Callable[[Bench], Iterator[Row]]


def peer_row(
    program: str,
    theirs: Measurement,
    ours: Measurement,
    *,
    speedup: float | None = None,
    note: str = "",
    fault: str = "",
) -> Row:
    """A peer's result, with the speed-up that hubtail must reach, if any."""
    ratio = theirs.seconds / ours.seconds
    targets = (Target(f"ratio ≥ {speedup:g}", ratio >= speedup),) if speedup else ()
    return Row(program, theirs, ratio, targets, note, fault)


def at_most(
    program: str, measurement: Measurement, first: Measurement, limit: float, fault: str = ""
) -> Row:
    ratio = measurement.seconds / first.seconds
    target = Target(f"ratio ≤ {limit:g}", ratio <= limit)
    return Row(program, measurement, ratio, (target,), fault=fault)


def scaling_row(
    large: Measurement, small: Measurement, size: int, each: str, most_bytes: int, fault: str
) -> Row:
    """A run on ten times the size of `small`. `each` is its unit, such as "a node"."""
    row = at_most(f"hubtail, {size:,} {each.split()[-1]}s", large, small, 15, fault)
    used = large.peak_bytes / size
    memory = Target(f"≤ {most_bytes} bytes {each}", used <= most_bytes)
    return replace(row, targets=(*row.targets, memory), note=f"{used:.1f} bytes {each}")


def require_two_cores() -> None:
    if len(os.sched_getaffinity(0)) < 2:
        raise Skipped("one core")


def thread_rows(bench: Bench, command: Callable[[int, int], Command], what: str) -> Iterator[Row]:
    """Two threads beside one. `command` takes the number of repetitions and of threads."""
    require_two_cores()
    count = bench.count_for_a_second(lambda n: command(n, 1))
    two, one = (bench.measure(command(count, threads)) for threads in (2, 1))
    yield Row("hubtail, 2 threads", two, note=f"{count:,} {what}")
    fault = "" if one.output == two.output else "the results differ"
    yield peer_row("hubtail, 1 thread", one, two, speedup=1.8, fault=fault)
