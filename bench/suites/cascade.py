"""Conditioned trees beside the paper's rejection loop, and fits to large forests."""

import json
import math
from collections.abc import Iterator

from bench import inputs
from bench.harness import (
    Bench,
    Command,
    Job,
    Row,
    Target,
    at_most,
    data_set,
    hubtail,
    peer_program,
    peer_row,
    scaling_row,
    thread_rows,
)

PAPER = "60,2326,53,3"
LOW, HIGH = 2442, 3250
WINDOW = f"{LOW}:{HIGH}"


def simulate(law: str, size: object, trees: int, threads: int = 1) -> Command:
    options = ("--offspring", law, "--size", size, "--trees", trees, "--seed", 1, "--json")
    return hubtail("cascade", "simulate", *options, threads=threads)


def beside_rejection(
    bench: Bench, law: str, low: int, high: int, trees: int, speedup: float | None
) -> Iterator[Row]:
    trees = bench.size(trees, 500)
    ours = bench.measure(simulate(law, f"{low}:{high}", trees))
    note = f"{trees:,} trees of the law {law} and sizes {low}:{high}, with their statistics"
    yield Row("hubtail", ours, note=note)
    theirs = bench.measure((peer_program("rejection.c"), trees, low, high, *law.split(",")))
    means = json.loads(theirs.output)
    apart = [
        name
        for name, summary in json.loads(ours.output)["statistics"].items()
        if abs(summary["mean"] - means[name]) > 5 * summary["sd"] * math.sqrt(2 / trees)
    ]
    fault = f"the means differ: {', '.join(apart)}" if apart else ""
    note = "finds the means only, with no row a tree and no quantiles"
    yield peer_row("rejection in C", theirs, ours, speedup=speedup, note=note, fault=fault)


def rare(bench: Bench) -> Iterator[Row]:
    trees = bench.size(10**5, 500)
    critical = bench.measure(simulate("poisson:1", WINDOW, trees))
    yield Row("hubtail, poisson:1", critical, note=f"{trees:,} trees in the paper's window")
    subcritical = bench.measure(simulate("poisson:0.5", WINDOW, trees))
    yield at_most("hubtail, poisson:0.5", subcritical, critical, 2)


def one_tree(bench: Bench, law: str) -> Iterator[Row]:
    size = bench.size(10**7, 10**4)
    small, large = (bench.measure(simulate(law, n, 1)) for n in (size // 10, size))
    yield Row(f"hubtail, {size // 10:,} nodes", small, note=f"one tree of the law {law}")
    built = json.loads(large.output)["statistics"]["size"]["mean"]
    fault = "" if built == size else f"the size is {built}"
    yield scaling_row(large, small, size, "a node", 16, fault)


def fit(bench: Bench, tree_size: int | None) -> Iterator[Row]:
    """With no size, the forest is one tree."""
    nodes = bench.size(10**7, 10**4)
    size = tree_size or nodes
    trees = nodes // size
    path = inputs.forest(trees, size)
    degrees = bench.measure(hubtail("degrees", path, "--source", "parent", "--target", "child"))
    yield Row(
        "hubtail degrees", degrees, note=f"{nodes:,} nodes in trees of {size:,}, as shuffled edges"
    )
    ours = bench.measure(hubtail("cascade", "fit", path, "--json"))
    forest = json.loads(ours.output)["forest"]
    fault = "" if (forest["trees"], forest["nodes"]) == (trees, nodes) else "the forest differs"
    yield at_most("hubtail cascade fit", ours, degrees, 2, fault)


def dated(bench: Bench, unit: str) -> Iterator[Row]:
    cases = bench.size(10**6, 10**4)
    path = inputs.outbreak(cases, unit)
    ends = ("--source", "infector", "--target", "infectee")
    degrees = bench.measure(hubtail("degrees", path, *ends))
    yield Row("hubtail degrees", degrees, note=f"{cases:,} dated cases of a growing epidemic")
    ours = bench.measure(hubtail("cascade", "fit", path, "--json"))
    report = json.loads(ours.output)
    # The last day is cut short, which the fit must notice.
    R = report.get("late_reports", report["negative_binomial"]["corrected"])["R"]
    fault = "" if abs(R - 1.5) < 15 / math.sqrt(cases) else f"R is {R}"
    yield at_most("hubtail cascade fit", ours, degrees, 5, fault)


# Each file of outbreaks at its defaults, and with the options that its kind of data calls for.
OUTBREAK_OPTIONS = {
    "covid_countries_ongoing": ["--fix-r 2.5"],
    "covid_nz_identical_sequences": ["--detection independent --identical 0.6375462"],
    "china_pairs_dated": ["--end 2020-01-31", "--traced"],
    "hong_kong_cases_dated": ["--end 2020-03-22", "--last-generation 2"],
    "hong_kong_pairs_dated": ["--traced", "--unlinked 46"],
    "measles_us_canada": ["--detection sentinel"],
    "mers_identical_sequences": ["--detection independent:174/1646 --identical 0.7846948"],
    "rumour_reply_trees": ["--end 86400"],
}


def outbreaks(bench: Bench) -> Iterator[Row]:
    for path in sorted(data_set("outbreaks").glob("*.csv")):
        for options in ["", *OUTBREAK_OPTIONS.get(path.stem, [])]:
            ours = bench.measure(hubtail("cascade", "fit", path, *options.split(), "--json"))
            yield Row(
                f"{path.name} {options}", ours, targets=(Target("≤ 20 ms", ours.seconds <= 0.02),)
            )


JOBS: dict[str, Job] = {
    "paper": lambda bench: beside_rejection(bench, PAPER, LOW, HIGH, 10**5, 10),
    "easy-window": lambda bench: beside_rejection(bench, "1,2,1", 1, 10**4, 10**6, 2),
    # With three nodes a tree, the rows and the quantiles cost more than the trees.
    "tiny-trees": lambda bench: beside_rejection(bench, "5,3,2", 1, 10**4, 10**7, None),
    "rare": rare,
    "one-tree": lambda bench: one_tree(bench, PAPER),
    "one-poisson-tree": lambda bench: one_tree(bench, "poisson:1"),
    "fit-one-tree": lambda bench: fit(bench, None),
    "fit-small-trees": lambda bench: fit(bench, 10),
    "fit-dates": lambda bench: dated(bench, "D"),
    "fit-time-stamps": lambda bench: dated(bench, "s"),
    "outbreaks": outbreaks,
    "threads": lambda bench: thread_rows(
        bench, lambda n, threads: simulate(PAPER, WINDOW, n, threads), "of the paper's trees"
    ),
}
