"""`cascade fit` and `cascade check` on branching processes that NumPy grows, case by case."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from hubtail import cascade
from scipy import optimize, stats

from calibrate.harness import Bias, Covers, Errs, Finds, Seen, Stays, Study

DRAWS = 199  # of each check
OPPOSITES = [
    ("shallower|more compact|near the root|early nodes", "deeper|strung out|come late"),
    ("narrower", "wider"),
]


@dataclass(frozen=True)
class Law:
    """Negative binomial, with a mean that `fading` multiplies in each generation."""

    R: float
    k: float = math.inf
    fading: float = 1

    def __call__(self, rng: np.random.Generator, cases: int, depth: int = 0) -> Any:
        zeal = 1 if math.isinf(self.k) else rng.gamma(self.k, 1 / self.k, cases)
        return rng.poisson(self.R * self.fading**depth * zeal, cases)


@dataclass(frozen=True)
class Forest:
    """Each case's parent, or -1, and its tree. Parents come before their children."""

    parents: Any
    trees: Any

    def only(self, kept: Any) -> "Forest":
        places = np.append(np.cumsum(kept) - 1, -1)
        return Forest(places[self.parents[kept]], self.trees[kept])

    def sizes(self) -> Any:
        return np.unique(self.trees, return_counts=True)[1]

    def pairs(self) -> Any:
        return np.column_stack((self.parents, np.arange(len(self.parents))))


def grow(
    rng: np.random.Generator, law: Callable[..., Any], roots: int, stop_at: float = math.inf
) -> Forest:
    """A tree gets no further generation once it has `stop_at` cases."""
    parents, trees, sizes = [np.full(roots, -1)], [np.arange(roots)], np.ones(roots, int)
    first = 0
    while cases := len(trees[-1]):
        children = law(rng, cases, len(trees) - 1) * (sizes[trees[-1]] < stop_at)
        parents.append(np.repeat(np.arange(first, first + cases), children))
        trees.append(np.repeat(trees[-1], children))
        sizes += np.bincount(trees[-1], minlength=roots)
        first += cases
    return Forest(np.concatenate(parents), np.concatenate(trees))


def select(make: Callable[[int], Forest], count: int, least: int) -> Forest:
    """The first `count` trees of `least` cases or more, out of as many as that takes."""
    parents, trees, cases, roots = [], [], 0, 0
    while count:
        batch = count * least + 20
        forest = make(batch)
        large = np.flatnonzero(np.bincount(forest.trees) >= least)[:count]
        forest = forest.only(np.isin(forest.trees, large))
        parents.append(np.where(forest.parents < 0, -1, forest.parents + cases))
        trees.append(forest.trees + roots)
        count, cases, roots = count - len(large), cases + len(forest.trees), roots + batch
    return Forest(np.concatenate(parents), np.concatenate(trees))


def sampled(rng: np.random.Generator, forest: Forest, rate: float) -> Forest:
    """The paths from the roots to a sample of the cases."""
    seen = np.zeros(len(forest.parents), bool)
    cases = np.flatnonzero(rng.random(len(seen)) < rate)
    while len(cases):
        seen[cases] = True
        cases = forest.parents[cases]
        cases = cases[(cases >= 0) & ~seen[cases]]
    return forest.only(seen)


def holds(interval: Any, truth: float) -> bool | None:
    low, high = interval
    return None if low is None else low <= truth <= (math.inf if high is None else high)


@cache
def top_share(law: Law) -> float:
    """The least share of cases that has 80% of the children."""
    counts = np.arange(5000, 0, -1)
    masses = stats.nbinom.pmf(counts, law.k, law.k / (law.k + law.R))
    return float(np.interp(0.8 * law.R, np.cumsum(counts * masses), np.cumsum(masses)))


@cache
def extinction(law: Law) -> float:
    chance = 0.0
    for _ in range(500):
        chance = (1 + law.R * (1 - chance) / law.k) ** -law.k
    return chance


def fit(law: Law, kind: str, least: int, censor_at: int, rng: np.random.Generator, n: int) -> Seen:
    """The least size is left to its default, the smallest seen."""
    if kind == "offspring":
        data = law(rng, n)
    else:
        forest = select(partial(grow, rng, law, stop_at=censor_at or math.inf), n, least)
        data = forest.pairs() if kind == "trees" else forest.sizes()
    options: dict[str, Any] = {"kind": kind, "censor_at": censor_at}
    report = cascade.fit(data, threads=1, **options).to_dict()
    found, spread = report["negative_binomial"]["corrected"], report["spread"]
    return {
        "R": holds(found["R_interval"], law.R),
        "k": holds(found["k_interval"], law.k),
        "bias": None if found["R"] is None else found["R"] - law.R,
        "share": holds(spread["top_share_interval"], top_share(law)),
        "extinction": holds(spread["extinction_interval"], extinction(law)),
        "roots": report["roots"]["outcome"] == "differ" if "p" in report["roots"] else None,
        "top": report["top_check"]["p"] < 0.05 if "top_check" in report else None,
    }


def heavy_tail(rng: np.random.Generator, n: int) -> Seen:
    result = cascade.fit(rng.zipf(2.5, n) - 1, kind="offspring", threads=1)
    return {"top": result.top_check.p < 0.05}


def two_laws(root_R: float, rng: np.random.Generator, cases: int, depth: int) -> Any:
    return Law(0.5 if depth else root_R, 0.5)(rng, cases)


def zealous_roots(rng: np.random.Generator, n: int) -> Seen:
    pairs = grow(rng, partial(two_laws, 1), n).pairs()
    return {"roots": cascade.fit(pairs, threads=1).roots.outcome == "differ"}


def micromodel(least: int, rng: np.random.Generator, n: int) -> Seen:
    contacts, q, rate = 10, 0.085, 0.2

    def make(roots: int) -> Forest:
        whole = grow(rng, lambda rng, cases, _: rng.binomial(contacts, q, cases), 2 * roots)
        return sampled(rng, whole, rate)

    found = cascade.fit(select(make, n, least).pairs(), contacts=contacts, threads=1).micromodel
    return {"q": holds(found.q_interval, q), "rate": holds(found.rate_interval, rate)}


@cache
def seen_law(contacts: int, q: float, rate: float) -> Any:
    """Of the children on paths to sampled cases, given that a case is on one."""
    reach = optimize.brentq(lambda r: 1 - (1 - rate) * (1 - q * r) ** contacts - r, 0, 1)
    masses = stats.binom.pmf(np.arange(contacts + 1), contacts, q * reach)
    masses[0] *= rate
    return masses / masses.sum()


def large_trees(rng: np.random.Generator, masses: Any, count: int, least: int) -> Any:
    """Pairs. A run of offspring counts lists trees breadth first, and each ends at a new low."""
    parents: list[Any] = []
    counts, cases = np.zeros(0, int), 0
    while len(parents) < count:
        counts = np.append(counts, rng.choice(len(masses), 50 * least, p=masses))
        lows = np.minimum.accumulate(np.append(0, np.cumsum(counts - 1)))
        ends = np.append(0, np.flatnonzero(np.diff(lows)) + 1)
        for tree in np.flatnonzero(np.diff(ends) >= least)[: count - len(parents)]:
            own = counts[ends[tree] : ends[tree + 1]]
            parents.append(np.append(-1, np.repeat(cases + np.arange(len(own)), own)))
            cases += len(own)
        counts = counts[ends[-1] :]
    return np.column_stack((np.concatenate(parents), np.arange(cases)))


def chain_letters(q: float, rate: float, least: int, rng: np.random.Generator, n: int) -> Seen:
    pairs = large_trees(rng, seen_law(30, q, rate), n, least)
    found = cascade.fit(pairs, contacts=30, threads=1).micromodel
    return {"q": holds(found.q_interval, q), "rate": holds(found.rate_interval, rate)}


def verdict(pairs: Any, rng: np.random.Generator, **laws: Any) -> Seen:
    result = cascade.check(pairs, trees=DRAWS, seed=int(rng.integers(2**32)), threads=1, **laws)
    code, text = result.verdict.code, result.verdict.text
    return {
        "rejects": code in ("rejected", "other_law"),
        "selection": code == "selection",
        "roots": result.roots.separate,
        "both": any(re.search(low, text) and re.search(high, text) for low, high in OPPOSITES),
    }


def check(law: Any, least: int, compared_with: str, rng: np.random.Generator, n: int) -> Seen:
    pairs = select(partial(grow, rng, law), n, least).pairs()
    offspring = None
    if compared_with == "truth":
        offspring = f"nbinom:{law.R},{law.k}"
    elif compared_with == "fit":
        found = cascade.fit(pairs, threads=1).negative_binomial.corrected
        R, k = max(found.R, 1e-6), 1e9 if found.k is None else max(found.k, 1e-6)
        offspring = f"nbinom:{R},{k}"
    return verdict(pairs, rng, offspring=offspring)


def check_two_laws(rng: np.random.Generator, n: int) -> Seen:
    pairs = grow(rng, partial(two_laws, 5), n).pairs()
    return verdict(pairs, rng, offspring="nbinom:0.5,0.5", root_offspring="nbinom:5,0.5")


def check_sentinel(rng: np.random.Generator, n: int) -> Seen:
    """A tree is seen if one of its cases is sampled."""
    forest = grow(rng, Law(0.8, 0.5), 20 * n + 200)
    seen = np.unique(forest.trees[rng.random(len(forest.trees)) < 0.1])[:n]
    return verdict(forest.only(np.isin(forest.trees, seen)).pairs(), rng)


def check_letters(rng: np.random.Generator, n: int) -> Seen:
    return verdict(large_trees(rng, seen_law(30, 0.0332, 0.0013), n, 2442), rng)


def brooms(rng: np.random.Generator, cases: int, depth: int) -> Any:
    """A broad top, from which a few long chains hang."""
    return rng.poisson((6, 0.15)[depth], cases) if depth < 2 else rng.binomial(1, 0.85, cases)


R, K = Covers("R", "R covered"), Covers("k", "k covered")
BIAS = Bias("bias", "bias of R", within=0.01)
ROOTS, TOP = Errs("roots", "roots said to differ"), Errs("top", "top said to be too heavy")
CONTACTS = [Covers("q", "q covered"), Covers("rate", "rate covered")]
REJECTS = [Errs("rejects", "rejected")]
NO_SELECTION = Errs("selection", "selection credited")
SELECTION = Finds("selection", "selection credited", at_least=0.8)
CHECKED = f"of 5 cases or more, {DRAWS} draws"

fit_study = partial(Study, "cascade fit")
check_study = partial(Study, "cascade check", unit="trees", sizes=(1, 10, 100))
STUDIES = [
    fit_study(
        "R = 0.8, k = 0.5",
        "trees",
        (10, 50, 500),
        partial(fit, Law(0.8, 0.5), "trees", 1, 0),
        [R, K, BIAS, ROOTS, TOP],
        quick=True,
    ),
    fit_study(
        "R = 0.7, k = 0.5, seen from 10 cases",
        "trees",
        (3, 20, 200),
        partial(fit, Law(0.7, 0.5), "trees", 10, 0),
        [R, K, BIAS, ROOTS],
    ),
    fit_study(
        "R = 2, k = 0.15",
        "offspring counts",
        (20, 100, 1000),
        partial(fit, Law(2, 0.15), "offspring", 1, 0),
        [R, K, Covers("share", "top share covered")],
    ),
    fit_study(
        "R = 0.7, k = 0.3",
        "sizes",
        (10, 100, 1000),
        partial(fit, Law(0.7, 0.3), "sizes", 1, 0),
        [R, K, BIAS],
    ),
    fit_study(
        "R = 0.7, k = 0.3, seen from 2 cases",
        "sizes",
        (10, 100, 1000),
        partial(fit, Law(0.7, 0.3), "sizes", 2, 0),
        [R, K, Bias("bias", "bias of R (no bound)", within=math.inf)],
    ),
    fit_study(
        "R = 1.3, k = 0.5, censored at 30",
        "sizes",
        (10, 50, 500),
        partial(fit, Law(1.3, 0.5), "sizes", 1, 30),
        [R, K, BIAS, Covers("extinction", "extinction covered")],
    ),
    fit_study(
        "10 contacts, q = 0.085, a fifth sampled, seen from 3 cases",
        "trees",
        (10, 50, 300),
        partial(micromodel, 3),
        CONTACTS,
    ),
    *(
        fit_study(
            f"30 contacts, q = {q}, {rate} sampled, seen from {least} cases, 300 sets",
            "trees",
            (3, 10, 30),
            partial(chain_letters, q, rate, least),
            CONTACTS,
            sets=300,
        )
        for q, rate, least in ((0.03, 0.05, 50), (0.0328, 0.01, 500), (0.0332, 0.0013, 2000))
    ),
    fit_study(
        "R = 1 for roots and 0.5 for others, k = 0.5",
        "trees",
        (20, 100, 500),
        zealous_roots,
        [Finds("roots", "roots said to differ", at_least=0.9)],
    ),
    fit_study(
        "zipf, exponent 2.5",
        "offspring counts",
        (100, 1000, 10000),
        heavy_tail,
        [Finds("top", "top said to be too heavy", at_least=0.9)],
    ),
    check_study(
        f"R = 0.8, k = 0.5, {CHECKED}",
        trial=partial(check, Law(0.8, 0.5), 5, "counts"),
        measures=[*REJECTS, Errs("roots", "roots said to differ", level=0.01)],
        quick=True,
    ),
    check_study(
        f"R = 0.8, k = 0.5, {CHECKED}, against that law",
        trial=partial(check, Law(0.8, 0.5), 5, "truth"),
        measures=REJECTS,
    ),
    check_study(
        f"R = 0.8, k = 0.5, {CHECKED}, against the law fitted to them",
        trial=partial(check, Law(0.8, 0.5), 5, "fit"),
        measures=REJECTS,
    ),
    check_study(
        f"R from 2 falls by 30% a generation, k = 0.5, {CHECKED}",
        trial=partial(check, Law(2, 0.5, 0.7), 5, "counts"),
        measures=[Finds("rejects", "rejected", at_least=0.9)],
    ),
    check_study(
        f"R = 0.8, k = 0.5, of any size, {DRAWS} draws",
        trial=partial(check, Law(0.8, 0.5), 1, "counts"),
        sizes=(5, 30, 300),
        measures=[*REJECTS, NO_SELECTION],
    ),
    check_study(
        f"R = 0.8, k = 0.5, of any size, {DRAWS} draws, against that law",
        trial=partial(check, Law(0.8, 0.5), 1, "truth"),
        sizes=(5, 30, 300),
        measures=[*REJECTS, NO_SELECTION],
    ),
    check_study(
        f"R = 0.8, k = 0.5, seen if one case in ten reveals its tree, {DRAWS} draws",
        trial=check_sentinel,
        sizes=(5, 30, 100),
        measures=[*REJECTS, SELECTION],
    ),
    check_study(
        f"chain letters of 2,442 cases or more, {DRAWS} draws",
        trial=check_letters,
        sizes=(1, 2, 3),
        measures=[*REJECTS, SELECTION],
    ),
    check_study(
        f"R = 5 for roots and 0.5 for others, k = 0.5, {DRAWS} draws",
        trial=partial(check, partial(two_laws, 5), 1, "counts"),
        sizes=(10, 50, 300),
        measures=[
            Finds("roots", "roots said to differ", at_least=0.9),
            Stays("rejects", "rejected", under=0.08),
            Stays("selection", "selection credited", under=0.05),
        ],
    ),
    check_study(
        f"R = 5 for roots and 0.5 for others, k = 0.5, {DRAWS} draws, against those laws",
        trial=check_two_laws,
        sizes=(10, 50, 300),
        measures=[*REJECTS, NO_SELECTION],
    ),
    check_study(
        f"broad tops with long chains, {DRAWS} draws",
        trial=partial(check, brooms, 1, "counts"),
        sizes=(3, 10, 100),
        measures=[
            Finds("rejects", "rejected", at_least=0.9),
            Errs("both", "opposite directions named", level=0),
        ],
    ),
]
