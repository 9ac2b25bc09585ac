"""What figures of ten million distinct values cost, beside reading those values."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import inputs
from bench.harness import Bench, Command, Job, Row, Target, hubtail
from bench.suites.fit import fit

MOST_BYTES = 300_000


def figures(bench: Bench, command: Callable[[Path], Command]) -> Iterator[Row]:
    n = bench.size(10**7, 10**4)
    path = inputs.pareto_values(n)
    # A short tail with a fixed start costs nothing beside the reading.
    reading = bench.measure((*fit(path), "--xmin", 50))
    yield Row("reading", reading, note=f"{n:,} distinct values")
    plain = bench.measure(command(path))
    yield Row("without figures", plain, plain.seconds / reading.seconds)
    with TemporaryDirectory() as folder:
        image = Path(folder) / "figures.svg"
        drawn = bench.measure((*command(path), "--plot", image))
        size = image.stat().st_size
    extra = drawn.seconds - plain.seconds
    yield Row(
        "with figures",
        drawn,
        drawn.seconds / reading.seconds,
        (Target("figures ≤ reading", extra <= reading.seconds),),
        note=f"the figures add {extra:.2f} s and take {size / 1000:.0f} KB",
        fault=f"over {MOST_BYTES:,} bytes" if size > MOST_BYTES else "",
    )


def degrees(path: Path) -> Command:
    return hubtail("degrees", path, "--log-bins", 20)


JOBS: dict[str, Job] = {
    "fit": lambda bench: figures(bench, fit),
    "degrees": lambda bench: figures(bench, degrees),
}
