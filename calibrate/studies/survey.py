"""The verdicts of networks with a known degree law, beside their categories and tail classes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import hubtail
import numpy as np
from numpy.random import Generator

from calibrate.harness import Covers, Errs, Finds, Measure, Seen, Stays, Study
from calibrate.studies.tail_index import POWER_LAW_CLASSES, classed

Draw = Callable[[Generator, int], Any]

SIZES = (300, 3_000, 10_000)
MEAN_DEGREE = 6
REPLICATES = 100


def paired(rng: Generator, degrees: Any) -> Any:
    ends = rng.permutation(np.repeat(np.arange(len(degrees)), degrees))
    return ends[len(ends) % 2 :].reshape(-1, 2)


def by_weight(rng: Generator, weights: Any) -> Any:
    """Each end of each edge picks a node in proportion to its weight."""
    return paired(rng, rng.multinomial(MEAN_DEGREE * len(weights), weights / weights.sum()))


def equal_weights(rng: Generator, nodes: int) -> Any:
    return by_weight(rng, np.ones(nodes))


def pareto_weights(rng: Generator, nodes: int) -> Any:
    return by_weight(rng, 1 + rng.pareto(1.5, nodes))


def lognormal_weights(rng: Generator, nodes: int) -> Any:
    return by_weight(rng, rng.lognormal(0, 1, nodes))


def lognormal(sigma: float, rng: Generator, nodes: int) -> Any:
    return paired(rng, np.ceil(rng.lognormal(1, sigma, nodes)).astype(int))


def preferential(edges_per_node: int, rng: Generator, nodes: int) -> Any:
    """Each edge of a new node goes to a uniform end of the older nodes' edges."""
    sources = np.repeat(np.arange(1, nodes), edges_per_node)
    picks = rng.integers(np.maximum(2 * edges_per_node * (sources - 1), 1))
    ends: list[int] = []
    for source, pick in zip(sources.tolist(), picks.tolist(), strict=True):
        ends += source, ends[pick] if source > 1 else 0
    return np.reshape(ends, (-1, 2))


def trial(draw: Draw, exponent: float | None, directed: bool, rng: Generator, nodes: int) -> Seen:
    edges = draw(rng, nodes)
    result = hubtail.survey(edges, directed=directed, replicates=REPLICATES, seed=rng, threads=1)
    (row,) = result.networks
    seen: dict[str, float | None] = {
        "plausible": row.verdict == "plausible",
        "any": row.category not in (None, "not_scale_free"),
        "weak": "weak" in row.categories_met,
        "strong": "strong" in row.categories_met,
    }
    if exponent and row.exponent_interval:
        low, high = row.exponent_interval
        seen["covers"] = (low or np.inf) <= exponent <= (high or np.inf)
    if not directed:
        degrees = (row.sequences or row.dropped)[0].degrees
        fit = classed(np.repeat(degrees.degree, degrees["count"]), rng)
        seen["class"] = fit.tail_index["class"] in POWER_LAW_CLASSES
    return seen


def study(
    truth: str,
    draw: Draw,
    verdict: Measure,
    strong: Measure | None = None,
    exponent: float | None = None,
    directed: bool = False,
    quick: bool = False,
) -> Study:
    """The published categories and classes are no tests, so most of their rows have no bound."""
    measures = [
        verdict,
        *[Covers("covers", f"interval holds {exponent}, where given")] * bool(exponent),
        Finds("any", "Broido and Clauset: `super_weak` or above (no bound)"),
        Finds("weak", "`weak` or above (no bound)"),
        strong or Finds("strong", "`strong` or above (no bound)"),
        *[Finds("class", "Voitalov et al.: classed a power law (no bound)")] * (not directed),
    ]
    run = partial(trial, draw, exponent, directed)
    return Study(
        "survey", f"{truth}, {REPLICATES} replicates", "nodes", SIZES, run, measures, quick
    )


NEVER = Errs("plausible", "`plausible`", level=0.01)
SELDOM = Stays("plausible", "`plausible`", under=0.05)
MOSTLY = Finds("plausible", "`plausible`", at_least=0.8)
RANDOM = f"random graph, mean degree {MEAN_DEGREE}"

STUDIES = [
    study(RANDOM, equal_weights, NEVER, Errs("strong", "`strong` or above"), quick=True),
    study(f"directed {RANDOM}", equal_weights, NEVER, directed=True),
    study("preferential attachment, m = 3", partial(preferential, 3), MOSTLY, exponent=3),
    study(
        "directed preferential attachment, m = 3",
        partial(preferential, 3),
        MOSTLY,
        exponent=3,
        directed=True,
    ),
    study(
        "expected degrees of exponent 2.5",
        pareto_weights,
        MOSTLY,
        Finds("strong", "`strong` or above", at_least=0.5),
        exponent=2.5,
    ),
    study("lognormal expected degrees, sigma 1", lognormal_weights, SELDOM),
    study("lognormal degrees rounded up, sigma 1", partial(lognormal, 1), SELDOM),
    study("lognormal degrees rounded up, sigma 1.5", partial(lognormal, 1.5), SELDOM),
]
