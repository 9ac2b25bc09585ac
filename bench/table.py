"""The results as one Markdown table."""

import os
import platform
import re
from pathlib import Path

from bench.harness import MAX_RUNS, Row

COLUMNS = ["Job", "Program", "Time", "Memory", "Ratio", "Target", "Met", "Notes"]


def hardware() -> str:
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.search(r"^model name\s*: (.*)", cpu, re.M)
    vectors = [flag for flag in ("avx2", "avx512f") if flag in cpu.split()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    cores = len(os.sched_getaffinity(0))
    name = model[1] if model else platform.machine()
    return ", ".join([name, *vectors, f"{cores} cores", f"{memory / 2**30:.0f} GiB"])


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(1e3 * seconds)} ms"


def cells(row: Row, judged: bool) -> list[str]:
    measurement = row.measurement
    return [
        row.program,
        duration(measurement.seconds) if measurement else "",
        f"{figure(measurement.peak_bytes / 1e6)} MB" if measurement else "",
        figure(row.ratio) if row.ratio else "",
        "; ".join(target.text for target in row.targets),
        "**no**" if row.fails(judged) else "yes" if judged and row.targets else "",
        "; ".join(filter(None, [row.fault, row.note])),
    ]


def line(texts: list[str]) -> str:
    return "| " + " | ".join(" ".join(text.split()).replace("|", r"\|") for text in texts) + " |"


def render(results: dict[str, list[Row]], judged: bool) -> str:
    method = (
        "Unless stated, times are of the whole process, on one thread, and the best of up to "
        f"{MAX_RUNS} runs.\nMemory is the peak resident size. Ratio is a row's time over that of "
        "its job's first row."
    )
    lines = [
        hardware() + ".",
        method if judged else "Smoke run on tiny sizes: ignore the figures.",
        "",
    ]
    lines += [line(COLUMNS), line(["---"] * len(COLUMNS))]
    for job, rows in results.items():
        lines += [line(["" if i else job, *cells(row, judged)]) for i, row in enumerate(rows)]
    return "\n".join(lines)
