"""Networks of 5,000 nodes in which preference, fitness and aging act together."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import hubtail
import numpy as np
from numpy.typing import NDArray

from calibrate.harness import Finds, Seen, Stays, Study
from calibrate.studies.attach import each_against

NODES, PICKS, YEAR, USERS = 5000, 3, 200, 1000
VERSIONS = ("Exact times", "Yearly", "Rounded to years", "Directed", "Two-mode")
KINDS = {0: "uniform", 0.5: "sublinear", 1: "linear"}
SETS = 100
EFFECTS = {"income": 0.4, "same:school": 1.0, "fof": 1.5}

Floats = NDArray[np.float64]

FITNESS: dict[str, Callable[[np.random.Generator], Floats]] = {
    "": lambda rng: np.ones(NODES),
    "gamma": lambda rng: rng.gamma(2, 0.5, NODES),
    "lognormal": lambda rng: rng.lognormal(0, 1, NODES),
    "uniform": lambda rng: rng.random(NODES),
    "mild lognormal": lambda rng: rng.lognormal(0, 0.25, NODES),
    "two-valued": lambda rng: np.where(rng.random(NODES) < 0.1, 4.0, 1.0),
    "Pareto": lambda rng: 1 + rng.pareto(3, NODES),
    "Weibull": lambda rng: rng.weibull(2, NODES),
    "rising": lambda rng: rng.gamma(2, 0.5, NODES) * np.exp(np.arange(NODES) / NODES),
}
AGING: dict[str, Callable[[Floats], Floats]] = {
    "": np.ones_like,
    "exponential": lambda age: np.exp(-age / 300),
    "power": lambda age: age**-0.7,
    "humped": lambda age: np.exp(-(np.log(age / 500) ** 2) / 2) / age,
    "stepped": lambda age: np.where(age <= 600, 1, 0.2),
}


@dataclass(frozen=True)
class Rule:
    beta: float
    fitness: str = ""
    aging: str = ""
    offset: float = 0

    def __str__(self) -> str:
        parts = [
            f"Beta = {self.beta:g}",
            self.fitness and f"{self.fitness} fitness",
            self.aging and f"{self.aging} aging",
            f"an offset of {self.offset:g} times the least degree" if self.offset else "",
        ]
        return ", ".join(filter(None, parts))


def pick(rng: np.random.Generator, total: Floats, barred: set[int]) -> list[int]:
    """Distinct nodes, one after another by their weights, of which `total` is the running sum."""
    found: dict[int, None] = {}
    while len(found) < PICKS:
        draws = total.searchsorted(rng.random(2 * PICKS) * total[-1], "right").tolist()
        found.update((node, None) for node in draws if node not in barred)
    return list(found)[:PICKS]


def grow(rng: np.random.Generator, rule: Rule, version: str) -> NDArray[np.int64]:
    """Rows of source, target and time. Each new node, or in two modes a user, picks three nodes.

    In the yearly version, the nodes of a year all pick from the network as the year found it. A new
    item's first user is drawn at random, and is no choice.
    """
    batch = YEAR if version == "Yearly" else 1
    least = 1 if version in ("Directed", "Two-mode") else PICKS
    first = max(batch, 30)
    fitness = FITNESS[rule.fitness](rng)
    # Oldest first, so that the last `node` of them are the candidates' at the start of a batch.
    aging = AGING[rule.aging](batch * np.ceil(np.arange(NODES, 0, -1) / batch))
    degree = np.full(NODES, least * (1.0 + rule.offset))
    weight = fitness * degree**rule.beta
    owned: list[set[int]] = [set() for _ in range(USERS)]
    rows = []

    def introduce(item: int) -> None:
        owned[user := int(rng.integers(USERS))].add(item)
        rows.append((NODES + user, item, item))

    # The first nodes have the least degree: they are on a Moebius ladder, or have no edge at all.
    for node in range(first):
        if version == "Two-mode":
            introduce(node)
        elif version == "Directed":
            rows.append((node, -1, node))
        else:
            rows += [(node, (node + step) % first, first - 1) for step in (1, first // 2)]
    for start in range(first, NODES, batch):
        total = (weight[:start] * aging[-start:]).cumsum()
        for node in range(start, min(start + batch, NODES)):
            user = int(rng.integers(USERS)) if version == "Two-mode" else -1
            targets = pick(rng, total, owned[user] if user >= 0 else set())
            for target in targets:
                degree[target] += 1
                weight[target] = fitness[target] * degree[target] ** rule.beta
                rows.append((node if user < 0 else NODES + user, target, node))
            if user >= 0:
                owned[user].update(targets)
                introduce(node)
    table = np.array(rows)
    if version in ("Yearly", "Rounded to years"):
        table[:, 2] //= YEAR
    return table


def judge(result: Any, beta: float) -> Seen:
    low, high = np.array(result.models.joint.interval or (None, None), float)
    # These name a preference, or none, and leave its kind open.
    open_codes = {"undecided"} | ({"preferential"} if beta else set())
    code, kind = result.verdict.code, KINDS[beta]
    return {
        "covers": low <= beta <= high,
        "right": code == kind,
        "wrong": code != kind and code not in open_codes,
    }


def analyse(rng: np.random.Generator, rule: Rule, version: str) -> Any:
    source, target, time = grow(rng, rule, version).T
    table = {"source": source, "target": np.where(target < 0, np.nan, target), "time": time}
    return hubtail.attach(table, directed=version == "Directed", hold_out=False, threads=1)


def trial(rule: Rule, rng: np.random.Generator, version: str) -> Seen:
    return judge(analyse(rng, rule, version), rule.beta)


def with_features(rule: Rule, rng: np.random.Generator, nodes: int) -> Seen:
    """Income, a shared school and friends of friends matter too. Old nodes make half the picks."""
    income, school = rng.normal(size=nodes), rng.integers(3, size=nodes)
    own = FITNESS[rule.fitness](rng)[:nodes] * np.exp(EFFECTS["income"] * income)
    aging = AGING[rule.aging](np.arange(nodes, 0.0, -1))
    alike = np.exp(EFFECTS["same:school"] * (school == np.arange(3)[:, None]))
    degree = np.zeros(nodes)
    links: list[list[int]] = [[] for _ in range(nodes)]
    rows: list[Any] = [(node, np.nan, node) for node in range(30)]
    for node in range(30, nodes):
        weight = own[:node] * (degree[:node] + 1) ** rule.beta * aging[-node:]
        for chooser in (node, int(rng.integers(node))):
            mine = weight * alike[school[chooser], :node]
            mine[list({j for i in links[chooser] for j in links[i]} - {node})] *= np.exp(
                EFFECTS["fof"]
            )
            mine[[j for j in (chooser, *links[chooser]) if j < node]] = 0
            total = mine.cumsum()
            rows.append((chooser, int(total.searchsorted(rng.random() * total[-1])), node))
        for chooser, target, _ in rows[-2:]:
            links[chooser].append(target)
            degree[target] += 1
    truths = {"degree": rule.beta, **EFFECTS}
    result = hubtail.attach(
        dict(zip(("source", "target", "time"), np.array(rows).T, strict=True)),
        directed=True,
        features=truths,
        node_table={"node": np.arange(nodes), "income": income, "school": school},
        hold_out=False,
        seed=rng,
        threads=1,
    )
    return each_against(result.models.logit.coefficients, truths)


def all_along(rng: np.random.Generator, nodes: int) -> Seen:
    """No node is ever born, and both ends of each edge are picked by lognormal fitness alone."""
    fitness = rng.lognormal(0, 1, nodes)
    edges = rng.choice(nodes, (4 * nodes, 2), p=fitness / fitness.sum())
    return judge(hubtail.attach(edges, directed=True, hold_out=False, threads=1), 0)


MEASURES = [
    Finds("covers", "beta covered", 0.9),
    Finds("right", "right kind", 0.8),
    Stays("wrong", "wrong kind", 0.1),
]


def study(rule: Rule, unbounded: tuple[str, ...]) -> Study:
    trials = partial(trial, rule)
    return Study("attach", str(rule), "", VERSIONS, trials, MEASURES, False, unbounded, SETS)


INSIDE = [
    Rule(0),
    Rule(1),
    Rule(0.5),
    Rule(0, "gamma"),
    Rule(0, "lognormal"),
    Rule(1, "uniform"),
    Rule(1, "mild lognormal"),
    Rule(0.5, "gamma"),
    Rule(0, aging="exponential"),
    Rule(1, aging="exponential"),
    Rule(1, aging="power"),
    Rule(0.5, "gamma", "exponential"),
    Rule(1, offset=-0.5),
]
OUTSIDE = [
    Rule(0, "two-valued"),
    Rule(0.5, "Pareto"),
    Rule(1, "Weibull"),
    Rule(0.5, "rising"),
    Rule(1, aging="humped"),
    Rule(0.5, "lognormal", "humped"),
    Rule(1, aging="stepped"),
]
COVERED = [Finds(f"{name} covers", f"{name} covered") for name in ("degree", *EFFECTS)]
STUDIES = [
    *(study(rule, ("Rounded to years",)) for rule in INSIDE),
    *(study(rule, VERSIONS) for rule in OUTSIDE),
    Study(
        "attach",
        "Lognormal fitness among nodes that were there all along",
        "nodes",
        (500, 1500, NODES),
        all_along,
        [Finds(each.key, f"{each.label} (no bound)") for each in MEASURES],
        sets=SETS,
    ),
    Study(
        "attach",
        "Logit with gamma fitness and exponential aging (no bound)",
        "nodes",
        (500, 1500, NODES),
        partial(with_features, Rule(0.5, "gamma", "exponential")),
        COVERED,
        sets=SETS,
    ),
]
