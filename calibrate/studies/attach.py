"""Networks grown by a known rule: by `hubtail.grow`, or here, with every candidate listed."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import hubtail
import numpy as np
from numpy.typing import NDArray

from calibrate.harness import Bias, Covers, Errs, Finds, Seen, Study

LOGIT = {"degree": 0.8, "fof": 1.5, "reciprocity": 2.0, "income": 0.5, "same:school": 1.0}
AGING = {"degree": 1.0, "age": -0.7}
SHARES = {"uniform": 0.35, "degree": 0.35, "fof": 0.3}

# Each node's weight, from the links so far and the chooser.
Rule = Callable[[NDArray[np.bool_], NDArray[np.float64], int, NDArray[np.bool_]], Any]


def grow_slowly(rng: np.random.Generator, edges: int, directed: bool, rule: Rule) -> Any:
    """New nodes make every other edge, and nodes picked at random make the rest."""
    links = np.zeros((edges, edges), bool)
    degree = np.zeros(edges)
    made: list[tuple[int, int]] = []
    seen = 1
    while len(made) < edges:
        chooser = int(rng.integers(seen)) if len(made) % 2 and seen > 9 else seen
        free = ~links[chooser, :seen]
        free[chooser : chooser + 1] = False
        if not free.any():
            continue
        weights = rule(links[: seen + 1, :seen], degree[:seen], chooser, free) if made else 1
        total = np.cumsum(weights * free)
        target = int(total.searchsorted(rng.random() * total[-1], "right"))
        made.append((chooser, target))
        links[chooser, target] = True
        links[target, chooser] |= not directed
        degree[target] += 1
        degree[chooser] += not directed
        seen += chooser == seen
    return np.array(made)


def two_steps_away(links: NDArray[np.bool_], chooser: int) -> Any:
    return links[:-1][links[chooser]].any(axis=0)


def analyse(rng: np.random.Generator, edges: Any, **options: Any) -> Any:
    return hubtail.attach(edges, seed=rng, threads=1, **options)


def against(name: str, found: Any, truth: float, key: str = "estimate") -> Seen:
    """A separated or collinear estimate is no answer."""
    if found[key] is None:
        return {}
    low, high = found["interval"]
    return {f"{name} bias": found[key] - truth, f"{name} covers": low <= truth <= high}


def each_against(estimates: Any, truths: Mapping[str, float]) -> dict[str, float | None]:
    seen: dict[str, float | None] = {}
    for name, truth in truths.items():
        seen |= against(name, estimates[name], truth)
    return seen


def conclusions(result: Any, code: str, covered: Any = False) -> Seen:
    """`uniform` and `linear` leave open what the interval holds; `preferential` names two rules."""
    allowed = {code, "undecided"}
    if covered:
        allowed |= {"uniform", "linear"}
    if code in ("partly_preferential", "sublinear"):
        allowed.add("preferential")
    return {
        "named": result.verdict.code == code,
        "misnamed": result.verdict.code not in allowed,
        "simpler": result.verdict.code in ("uniform", "linear"),
        "change": result.change.found if "change" in result else None,
    }


def grown(rng: np.random.Generator, edges: int, per_node: int = 1, **rule: Any) -> Any:
    return hubtail.grow(edges // per_node, edges_per_node=per_node, seed=rng, threads=1, **rule)


def uniform(rng: np.random.Generator, edges: int) -> Seen:
    return conclusions(analyse(rng, grown(rng, edges, 2, alpha=0)), "uniform")


def mixture(alpha: float, code: str, rng: np.random.Generator, edges: int) -> Seen:
    result = analyse(rng, grown(rng, edges, alpha=alpha))
    seen = against("alpha", result.models.mixture, alpha, "alpha")
    return {**seen, **conclusions(result, code, seen.get("alpha covers"))}


def band_covers(rng: np.random.Generator, bins: Any, beta: float) -> bool | None:
    """For one bin of a single degree, picked at random. No candidate has a degree below 2."""
    single = [each for each in bins if max(each.degrees[0], 2) == each.degrees[1]]
    reference = [each for each in single if each.status == "reference"]
    others = [each for each in single if each.status == "regular"]
    if not (reference and others):
        return None
    one = others[rng.integers(len(others))]
    return bool(one.band[0] <= (one.degrees[1] / reference[0].degrees[1]) ** beta <= one.band[1])


def power(beta: float, code: str, rng: np.random.Generator, edges: int) -> Seen:
    result = analyse(rng, grown(rng, edges, 2, power=beta))
    seen = against("beta", result.models.power, beta, "beta")
    band = band_covers(rng, result.models.kernel.bins, beta)
    return {**seen, **conclusions(result, code, seen.get("beta covers")), "band": band}


def logit(truths: Mapping[str, float], rng: np.random.Generator, edges: int) -> Seen:
    income, school = rng.normal(size=edges), rng.integers(3, size=edges)

    entered = np.ones(edges + 1)  # each node's first row

    def rule(links: Any, degree: Any, chooser: int, free: Any) -> Any:
        seen, row = len(degree), degree.sum() + 1
        entered[seen] = row
        features: dict[str, Callable[[], Any]] = {
            "degree": lambda: np.log1p(degree),
            "fof": lambda: two_steps_away(links, chooser),
            "reciprocity": lambda: links[:seen, chooser] if chooser < seen else 0,
            "income": lambda: income[:seen],
            "same:school": lambda: school[:seen] == school[chooser],
            "age": lambda: np.log(row - entered[:seen]),
        }
        return np.exp(sum(value * features[name]() for name, value in truths.items()))

    network = grow_slowly(rng, edges, True, rule)
    nodes = {"node": np.arange(edges), "income": income, "school": school}
    table = nodes if "income" in truths else None
    result = analyse(rng, network, directed=True, features=truths, node_table=table)
    return {
        **each_against(result.models.logit.coefficients, truths),
        **conclusions(result, "features"),
    }


def needless_age(rng: np.random.Generator, edges: int) -> Seen:
    result = analyse(rng, grown(rng, edges, power=0.5), models="power", features="degree,age")
    return {"misnamed": result.verdict.code == "features"}


def latent(rng: np.random.Generator, edges: int) -> Seen:
    def rule(links: Any, degree: Any, chooser: int, free: Any) -> Any:
        weights = SHARES["uniform"] / free.sum() + SHARES["degree"] * degree / degree[free].sum()
        friends = two_steps_away(links, chooser) & free
        return weights + SHARES["fof"] * friends / max(1, friends.sum())

    network = grow_slowly(rng, edges, False, rule)
    result = analyse(rng, network, models="mixture,power,kernel,latent", ends="source")
    return {**each_against(result.models.latent.shares, SHARES), **conclusions(result, "closure")}


def no_closure(rng: np.random.Generator, edges: int) -> Seen:
    result = analyse(rng, grown(rng, edges, 3), models="mixture,power,kernel,latent")
    return {"misnamed": result.verdict.code == "closure"}


def switching(rng: np.random.Generator, edges: int) -> Seen:
    early = grown(rng, edges // 2, alpha=0.4)
    network = grown(rng, edges, alpha=0.8, start=np.asarray(early))
    return conclusions(analyse(rng, network), "partly_preferential")


def covers(name: str) -> Covers:
    return Covers(f"{name} covers", f"interval of {name} covers")


def recovers(name: str) -> tuple[Bias, Covers]:
    return Bias(f"{name} bias", f"bias of {name}", 0.02), covers(name)


def study(
    truth: str, trial: Any, *measures: Any, large: int = 10_000, quick: bool = False
) -> Study:
    sizes = (100, 1000 if large > 1000 else 300, large)
    return Study("attach", truth, "edges", sizes, trial, measures, quick)


NAMED = Finds("named", "verdict names the rule", 0.85)
MISNAMED = Errs("misnamed", "verdict rules it out")
SIMPLER = Finds("simpler", "verdict is `uniform` or `linear` (no bound)")
CHANGE = Errs("change", "finds a change (5% level)")

STUDIES = [
    study("Uniform", uniform, NAMED, MISNAMED, CHANGE),
    study(
        "Mixture, alpha = 0.6",
        partial(mixture, 0.6, "partly_preferential"),
        *recovers("alpha"),
        NAMED,
        SIMPLER,
        MISNAMED,
        CHANGE,
        quick=True,
    ),
    study("Linear", partial(power, 1, "linear"), covers("beta"), NAMED, MISNAMED),
    study(
        "Power, beta = 0.5",
        partial(power, 0.5, "sublinear"),
        *recovers("beta"),
        Covers("band", "a kernel bin's band covers"),
        NAMED,
        SIMPLER,
        MISNAMED,
        CHANGE,
        quick=True,
    ),
    study(
        "Logit on five features",
        partial(logit, LOGIT),
        *recovers("fof"),
        *(covers(name) for name in LOGIT if name != "fof"),
        CHANGE,
        large=1000,
    ),
    study(
        "Logit on degree and age, sampled",
        partial(logit, AGING),
        *recovers("age"),
        covers("degree"),
        CHANGE,
        large=1000,
    ),
    study("Power, with a needless sampled logit", needless_age, MISNAMED, large=1000),
    study(
        "Latent shares 0.35, 0.35, 0.3",
        latent,
        covers("uniform"),
        covers("degree"),
        *recovers("fof"),
        NAMED,
        CHANGE,
        large=1000,
    ),
    study("Linear, with a needless latent model", no_closure, MISNAMED),
    study("Alpha moves from 0.4 to 0.8", switching, Finds("change", "finds the change", 0.9)),
]
