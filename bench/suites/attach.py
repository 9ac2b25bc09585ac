"""Attachment rules from whole choice sets, beside a conditional logit on sampled negatives."""

import io
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.harness import (
    Bench,
    Job,
    Measurement,
    Row,
    at_most,
    cached_input,
    data_set,
    hubtail,
    peer_row,
    peer_script,
    run,
    scaling_row,
)
from bench.inputs import lines

EDGES_PER_NODE = 5
NEGATIVES = 10
SIMPLE = ("--models", "mixture,power,kernel")
PLAIN = ("--fitness", "none", "--aging", "none")


def grown(edges: int, busy: bool = False) -> Path:
    """Edges with a time each. If `busy`, every tenth goes from node 0 to the newest node."""

    def make() -> Iterator[str]:
        size = ("--nodes", edges // EDGES_PER_NODE, "--edges-per-node", EDGES_PER_NODE)
        text = run(hubtail("grow", *size, "--alpha", 0.8, "--seed", 1))[1]
        source, target = np.loadtxt(io.StringIO(text), np.int64, delimiter=",", skiprows=1).T
        if busy:
            target[9::10] = source[8:-1:10]
            source[9::10] = 0
        yield "source,target,time\n"
        yield from lines(source, target, np.arange(len(source)))

    return cached_input(f"{'busy' if busy else 'grown'}-{edges}.csv", make)


def sampled_choices(edges: NDArray[np.int64], directed: bool) -> Iterator[str]:
    """For each edge, in order, its target and candidates drawn uniformly, with their features."""
    rng = np.random.default_rng(0)
    links: dict[int, set[int]] = defaultdict(set)
    followers: dict[int, set[int]] = defaultdict(set) if directed else links
    seen: list[int] = []
    known: set[int] = set()

    def features(chooser: int, node: int) -> str:
        degree = f"{np.log(len(followers[node]) + directed):.6f}"
        if not directed:
            return degree
        fof = not links[chooser].isdisjoint(followers[node])
        return f"{degree},{fof:d},{chooser in links[node]:d}"

    yield "event,chosen,degree" + (",fof,reciprocity\n" if directed else "\n")
    for event, (chooser, target) in enumerate(edges.tolist()):
        if chooser == target or target in links[chooser]:
            continue
        if target in known:
            draws = dict.fromkeys(seen[i] for i in rng.integers(len(seen), size=3 * NEGATIVES))
            others = [n for n in draws if n not in links[chooser] and n not in (chooser, target)]
            for node in (target, *others[:NEGATIVES]):
                yield f"{event},{node == target:d},{features(chooser, node)}\n"
        links[chooser].add(target)
        followers[target].add(chooser)
        seen += sorted({chooser, target} - known)
        known |= {chooser, target}


def clogit_row(
    bench: Bench, table: Path, ours: Measurement, estimates: dict[str, float], speedup: float
) -> Row:
    """Sampling moves an estimate by under the peer's standard error, if the model is right. It is
    not quite, so a quarter of the estimate is allowed too."""
    theirs = bench.measure_inside(peer_script("attach.R", table))
    coefficients = json.loads(theirs.output)["coefficients"]
    fault = "; ".join(
        f"{name} is {their['estimate']:.3g}, hubtail's {estimates[name]:.3g}"
        for name, their in coefficients.items()
        if not abs(their["estimate"] - estimates[name]) < 4 * their["se"] + abs(estimates[name]) / 4
    )
    note = f"the fit alone, of {', '.join(coefficients)}, with {NEGATIVES} negatives an event"
    return peer_row("survival::clogit", theirs, ours, speedup=speedup, note=note, fault=fault)


def attach(bench: Bench, path: Path, *options: object) -> Measurement:
    return bench.measure(hubtail("attach", path, *options, "--json"))


def degree_models(bench: Bench) -> Iterator[Row]:
    edges = bench.size(10**5, 2000)
    path = grown(edges)
    ours = attach(bench, path, "--time", "time", "--models", "mixture,power")
    yield Row("hubtail", ours, note=f"mixture and power on {edges:,} edges")
    table = cached_input(
        f"{path.stem}-choices.csv",
        lambda: sampled_choices(
            np.loadtxt(path, np.int64, delimiter=",", skiprows=1, usecols=(0, 1)), directed=False
        ),
    )
    beta = json.loads(ours.output)["models"]["power"]["beta"]
    yield clogit_row(bench, table, ours, {"degree": beta}, 50)


def with_effects(edges: int, per_node: int, *rule: object) -> Path:
    """Source and target, in order."""
    words = ("--nodes", edges // per_node, "--edges-per-node", per_node, *rule, "--seed", 1)
    name = "grown" + "".join(map(str, words)).replace("--", "-").replace(":", "") + ".csv"
    return cached_input(name, lambda: [run(hubtail("grow", *words))[1]])


def spells(edges: NDArray[np.int64], per_node: int) -> Iterator[str]:
    """The spans of time in which each node keeps one degree. The newest node is the time."""
    since = {node: (max(node, per_node), per_node) for node in range(edges.max())}
    yield "node,start,stop,degree,chosen\n"
    for time, node in edges[edges[:, 0] > per_node].tolist():
        start, degree = since[node]
        yield f"{node},{start},{time},{degree},1\n"
        since[node] = (time, degree + 1)
    for node, (start, degree) in since.items():
        if start < edges.max():
            yield f"{node},{start},{edges.max()},{degree},0\n"


def frailty(bench: Bench) -> Iterator[Row]:
    size = bench.size(15_000, 900)
    path = with_effects(size, 3, "--power", 0.5, "--fitness", "exponential")
    edges = np.loadtxt(path, np.int64, delimiter=",", skiprows=1)
    timed = cached_input(
        f"{path.stem}-timed.csv",
        lambda: ["source,target,time\n", *lines(*edges.T, np.maximum(edges[:, 0], 3))],
    )
    ours = attach(bench, timed, "--fitness", "gamma", "--aging", "none", "--offset", 0)
    yield Row("hubtail", ours, note=f"the default models, with gamma fitness, on {size:,} edges")
    table = cached_input(f"{path.stem}-spells.csv", lambda: spells(edges, 3))
    theirs = bench.measure_inside(peer_script("frailty.R", table))
    joint, beta = json.loads(ours.output)["models"]["joint"], json.loads(theirs.output)["beta"]
    fault = "" if abs(beta - joint["beta"]) < joint["se"] / 2 else f"its beta is {beta:g}"
    yield peer_row("survival::coxph", theirs, ours, speedup=300, note="the fit alone", fault=fault)


RULES: dict[str, tuple[Any, ...]] = {  # beta, edges a node, and the rest of the rule
    "linear": (1, 5),
    "an offset": (1, 3, "--exponent", 2.5),
    "fitness": (1, 5, "--fitness", "uniform"),
    "fitness and aging": (0.5, 5, "--power", 0.5, "--fitness", "lognormal:1", "--aging", 0.5),
    "steep aging": (1, 5, "--aging", 1.2),
    "a tree with fitness and aging": (1, 1, "--fitness", "exponential", "--aging", 0.5),
}


def joint(bench: Bench) -> Iterator[Row]:
    edges = bench.size(10**6, 10**4)
    for name, (beta, *rule) in RULES.items():
        path = with_effects(edges, *rule)
        degrees = bench.measure(hubtail("degrees", path))
        yield Row(f"degrees, {name}", degrees, note=f"{edges:,} edges")
        ours = attach(bench, path)
        found = json.loads(ours.output)["models"]["joint"]
        fault = "" if abs(found["beta"] - beta) < 5 * found["se"] else f"beta is {found['beta']:g}"
        yield at_most(f"attach, {name}", ours, degrees, 150, fault)


def joint_scaling(bench: Bench) -> Iterator[Row]:
    edges = bench.size(10**6, 10**4)
    rule = RULES["fitness and aging"][1:]
    small, big = (attach(bench, with_effects(n, *rule)) for n in (edges // 10, edges))
    yield Row(f"hubtail, {edges // 10:,} edges", small, note="the default, with fitness and aging")
    yield scaling_row(big, small, edges, "an edge", 300, "")


def large(bench: Bench) -> Iterator[Row]:
    edges = bench.size(10**7, 10**4)
    small, big = (attach(bench, grown(n), *SIMPLE) for n in (edges // 10, edges))
    yield Row(f"hubtail, {edges // 10:,} edges", small, note="the models without fitness or aging")
    mixture = json.loads(big.output)["models"]["mixture"]
    recovered = abs(mixture["alpha"] - 0.8) < 5 * mixture["se"]
    fault = "" if recovered else f"alpha is {mixture['alpha']:g}, not 0.8"
    yield scaling_row(big, small, edges, "an edge", 100, fault)


def busy_chooser(bench: Bench) -> Iterator[Row]:
    edges = bench.size(10**6, 10**4)
    ordinary, busy = (attach(bench, grown(edges, b), "--time", "time") for b in (False, True))
    yield Row("hubtail, ordinary growth", ordinary, note=f"the default models on {edges:,} edges")
    yield at_most("hubtail, a tenth by one chooser", busy, ordinary, 3)


def features(bench: Bench) -> Iterator[Row]:
    path = data_set("growth/CollegeMsg.txt")
    logit = ("--models", "logit", "--features", "degree,fof,reciprocity", *PLAIN)
    ours = attach(bench, path, "--time", 3, "--directed", "--ties", "order", *logit)
    yield Row("hubtail", ours, note="degree, friend of a friend and reciprocity on CollegeMsg")
    table = cached_input(
        "CollegeMsg-choices.csv",
        lambda: sampled_choices(np.loadtxt(path, np.int64, usecols=(0, 1)), directed=True),
    )
    coefficients = json.loads(ours.output)["models"]["logit"]["coefficients"]
    estimates = {name: value["estimate"] for name, value in coefficients.items()}
    yield clogit_row(bench, table, ours, estimates, 5)


JOBS: dict[str, Job] = {
    "degree-models": degree_models,
    "frailty": frailty,
    "joint": joint,
    "joint-scaling": joint_scaling,
    "large": large,
    "busy-chooser": busy_chooser,
    "features": features,
}
