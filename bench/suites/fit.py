"""Fits, p-values and degrees, beside plfit, igraph, powerlaw, poweRlaw and NetworKit."""

import csv
import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bench import inputs
from bench.harness import (
    Bench,
    Command,
    Job,
    Measurement,
    Row,
    Target,
    data_set,
    hubtail,
    peer_row,
    peer_script,
    thread_rows,
)

REPLICATES = 2500
SMOKE_REPLICATES = 2
CONTINUOUS = "10,000 continuous values"


@dataclass(frozen=True)
class Answer:
    exponent: float
    xmin: float
    p: float | None = None


@dataclass(frozen=True)
class Peer:
    name: str
    command: Callable[[Path, int], Command]  # from the file and the number of replicates
    parse: Callable[[str], Answer] = lambda output: Answer(**json.loads(output))


def precision(replicates: int) -> float:
    """plfit, which igraph also calls, draws floor(0.25 / precision^2) replicates."""
    return math.sqrt(0.25 / (replicates + 0.5))


def plfit(path: Path, replicates: int) -> Command:
    test = ("-p", "exact", "-e", precision(replicates), "-s", 1) if replicates else ()
    return ("plfit", "-b", *test, path)


def parse_plfit(output: str) -> Answer:
    exponent, xmin, _loglik, _ks, p = map(float, output.split()[-5:])
    return Answer(exponent, xmin, p)


PLFIT = Peer("plfit", plfit, parse_plfit)
IGRAPH = Peer("igraph", lambda path, n: peer_script("fit.py", "igraph", path, precision(n)))
POWERLAW = Peer("powerlaw", lambda path, _: peer_script("fit.py", "powerlaw", path))
POWERLAW_R = Peer("poweRlaw", lambda path, n: peer_script("fit.R", path, n))


def fit(path: Path, replicates: int = 0, resamples: int = 0, threads: int = 1) -> Command:
    counts = ("--replicates", replicates, "--resamples", resamples)
    return hubtail("fit", path, *counts, "--compare", "none", "--json", threads=threads)


def difference(ours: Measurement, theirs: Answer, replicates: int = 0) -> str:
    """How a peer's answer differs from hubtail's; empty if they agree."""
    result = json.loads(ours.output)
    law = result["power_law"]
    if math.isclose(law["xmin"], theirs.xmin, rel_tol=1e-5):
        tolerance = 1e-3
    elif law["discrete"]:
        return f"xmin is {theirs.xmin:g}, hubtail's {law['xmin']:g}"
    else:
        # The peers' continuous scans are one-sided, and plfit's tries only some candidates.
        tolerance = 2 * (law["exponent"] - 1) / math.sqrt(law["n_tail"])
    if not abs(law["exponent"] - theirs.exponent) <= tolerance:
        return f"the exponent is {theirs.exponent:g}, hubtail's {law['exponent']:g}"
    if replicates:
        p = result["goodness_of_fit"]["p"]
        largest_se = 0.5 * math.sqrt(1 / replicates + 1 / REPLICATES)
        if theirs.p is None or not abs(p - theirs.p) <= 4 * largest_se:
            return f"p is {theirs.p}, hubtail's {p:g}"
    return ""


def twitch() -> Path:
    return inputs.degrees_of(data_set("networks/ENGB_edges.csv"))


def continuous(bench: Bench) -> Path:
    return inputs.pareto_values(bench.size(10**4, 300))


def p_value(bench: Bench, path: Path, what: str, timed: dict[Peer, int]) -> Iterator[Row]:
    """`timed` holds the replicates that each peer is timed on."""
    ours = bench.measure(fit(path, REPLICATES))
    yield Row("hubtail", ours, note=f"p-value of {what}, {REPLICATES:,} replicates")
    for peer in [PLFIT] if bench.quick else timed:
        replicates = bench.size(timed[peer], SMOKE_REPLICATES)
        theirs = bench.extrapolate(partial(peer.command, path), replicates, REPLICATES)
        yield peer_row(
            peer.name,
            theirs,
            ours,
            speedup=100 if peer is PLFIT else None,
            note=f"extrapolated from {replicates} replicates" if replicates < REPLICATES else "",
            fault=difference(ours, peer.parse(theirs.output), replicates),
        )


def p_twitch(bench: Bench) -> Iterator[Row]:
    timed = {PLFIT: REPLICATES, IGRAPH: 800, POWERLAW_R: 12}
    return p_value(bench, twitch(), "the Twitch degrees", timed)


def p_words(bench: Bench) -> Iterator[Row]:
    timed = {PLFIT: REPLICATES, IGRAPH: 400, POWERLAW_R: 4}
    return p_value(bench, data_set("values/words.txt"), "the word counts", timed)


def p_continuous(bench: Bench) -> Iterator[Row]:
    return p_value(bench, continuous(bench), CONTINUOUS, {PLFIT: 60, IGRAPH: 30})


def fit_alone(
    bench: Bench, n: int, peers: list[Peer], speedup: float | None = None
) -> Iterator[Row]:
    path = inputs.pareto_values(n)
    ours = bench.measure(fit(path))
    yield Row("hubtail", ours, note=f"fit of {n:,} continuous values")
    for peer in peers:
        theirs = bench.measure(peer.command(path, 0))
        fault = difference(ours, peer.parse(theirs.output))
        yield peer_row(peer.name, theirs, ours, speedup=speedup, fault=fault)


def small(bench: Bench) -> Iterator[Row]:
    """powerlaw and poweRlaw take quadratic time, so they get a smaller input than plfit."""
    peers = [] if bench.quick else [PLFIT, POWERLAW, POWERLAW_R]
    return fit_alone(bench, bench.size(10**4, 300), peers)


def large(bench: Bench) -> Iterator[Row]:
    return fit_alone(bench, bench.size(10**5, 1000), [PLFIT], speedup=300)


def scaling(bench: Bench) -> Iterator[Row]:
    def row(n: int) -> tuple[Row, float]:
        ours = bench.measure(fit(inputs.pareto_values(n)))
        exponent = json.loads(ours.output)["power_law"]["exponent"]
        right = abs(exponent - inputs.EXPONENT) <= 10 / math.sqrt(n)
        fault = "" if right else f"the exponent is {exponent:g}, not {inputs.EXPONENT}"
        return Row(
            "hubtail", ours, note=f"fit of {n:,} continuous values", fault=fault
        ), ours.seconds

    n = bench.size(10**6, 1000)
    (first, first_seconds), (second, second_seconds) = row(n), row(10 * n)
    ratio = second_seconds / first_seconds
    yield first
    yield replace(second, ratio=ratio, targets=(Target("ratio ≤ 15", ratio <= 15),))


def weblinks(bench: Bench) -> Iterator[Row]:
    path = data_set("values/weblinks.hist")
    fewer = ("--replicates", SMOKE_REPLICATES, "--resamples", SMOKE_REPLICATES)
    ours = bench.measure(hubtail("fit", path, "--json", *(fewer if bench.smoke else ())))
    n = json.loads(ours.output)["input"]["n"]
    total = sum(map(int, path.read_text().split()[3::2]))
    yield Row(
        "hubtail",
        ours,
        targets=(Target("under 50 MB", ours.peak_bytes < 50e6),),
        note=f"the whole default analysis of a histogram of {total:,} values",
        fault="" if n == total else f"n is {n}",
    )
    theirs = bench.measure(plfit(twitch(), bench.size(REPLICATES, SMOKE_REPLICATES)))
    yield peer_row("plfit", theirs, ours, speedup=1, note="takes no histogram: its Twitch p-value")


def degrees(bench: Bench) -> Iterator[Row]:
    edges = bench.size(10**7, 10**4)
    path = inputs.heavy_tailed_edges(edges)
    ours = bench.measure(hubtail("degrees", path))
    per_edge = ours.peak_bytes / edges
    yield Row(
        "hubtail",
        ours,
        targets=(Target("≤ 24 bytes an edge", per_edge <= 24),),
        note=f"degrees from a CSV of {edges:,} shuffled edges; {per_edge:.1f} bytes an edge",
    )
    theirs = bench.measure(peer_script("fit.py", "networkit", path))
    counts = {row["degree"]: int(row["count"]) for row in csv.DictReader(ours.output.splitlines())}
    fault = "" if counts == json.loads(theirs.output) else "the degree counts differ"
    yield peer_row("NetworKit", theirs, ours, speedup=5, fault=fault)


def two_threads(bench: Bench, path: Path, option: str, what: str) -> Iterator[Row]:
    """`option` is "replicates" or "resamples"."""
    return thread_rows(
        bench, lambda n, threads: fit(path, threads=threads, **{option: n}), f"{option} of {what}"
    )


JOBS: dict[str, Job] = {
    "twitch": p_twitch,
    "words": p_words,
    "continuous": p_continuous,
    "small": small,
    "large": large,
    "scaling": scaling,
    "weblinks": weblinks,
    "degrees": degrees,
    "threads-discrete": lambda bench: two_threads(
        bench, twitch(), "replicates", "the Twitch degrees"
    ),
    "threads-continuous": lambda bench: two_threads(
        bench, continuous(bench), "replicates", CONTINUOUS
    ),
    "threads-resampling": lambda bench: two_threads(
        bench, twitch(), "resamples", "the Twitch degrees"
    ),
}
