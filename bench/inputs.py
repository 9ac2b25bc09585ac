"""Seeded inputs, made without hubtail. The cache goes by name, so a new recipe needs a new one."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.harness import cached_input

EXPONENT = 2.5
CHUNK = 100_000


def lines(*columns: NDArray[Any]) -> Iterator[str]:
    for start in range(0, len(columns[0]), CHUNK):
        texts = [map(str, column[start : start + CHUNK].tolist()) for column in columns]
        yield "\n".join(map(",".join, zip(*texts, strict=True))) + "\n"


def pareto_values(n: int) -> Path:
    """Continuous power-law draws from 1 up, unsorted and written to full precision."""
    return cached_input(
        f"pareto-{n}.txt", lambda: lines(1 + np.random.default_rng(0).pareto(EXPONENT - 1, n))
    )


def degrees_of(edges: Path) -> Path:
    """The degrees of a simple graph, one a line, from a CSV file with a header."""

    def make() -> Iterator[str]:
        ends = np.loadtxt(edges, dtype=np.int64, delimiter=",", skiprows=1)
        return lines(np.unique(ends, return_counts=True)[1])

    return cached_input(f"{edges.stem}-degrees.txt", make)


def heavy_tailed_edges(count: int) -> Path:
    """A simple Chung-Lu graph of mean degree near 20, with its ids, ends and rows shuffled."""

    def make() -> Iterator[str]:
        rng = np.random.default_rng(0)
        nodes = max(count // 10, min(count, 1000))
        # Node i is picked in proportion to i^(-1 / (EXPONENT - 1)). The surplus covers repeats.
        uniform = rng.random((2, count + count // 4))
        ends = (nodes * uniform ** ((EXPONENT - 1) / (EXPONENT - 2))).astype(np.int64)
        low, high = ends.min(axis=0), ends.max(axis=0)
        pairs = np.sort((low * nodes + high)[low != high])
        pairs = rng.choice(pairs[np.diff(pairs, prepend=-1) > 0], count, replace=False)
        ends = rng.permutation(nodes)[rng.permuted(np.divmod(pairs, nodes), axis=0)]
        yield "source,target\n"
        yield from lines(*ends)

    return cached_input(f"chung-lu-{count}.csv", make)


def forest(trees: int, size: int) -> Path:
    """Random recursive trees of one size, as edges whose ids and rows are shuffled."""

    def make() -> Iterator[str]:
        rng = np.random.default_rng(0)
        nodes = np.arange(trees * size)
        children = rng.permutation(nodes[nodes % size > 0])
        place = children % size
        parents = children - place + rng.integers(place)
        ids = 1 + rng.permutation(nodes)
        yield "parent,child\n"
        yield from lines(ids[parents], ids[children])

    return cached_input(f"forest-{trees}-of-{size}.csv", make)


def outbreak(cases: int, unit: str) -> Path:
    """The first cases of an epidemic with R = 1.5 and k = 0.5, shuffled. Onsets are in ISO form,
    to the day for the unit "D" and to the second for "s"."""

    def make() -> Iterator[str]:
        rng = np.random.default_rng(0)
        parents, days, first = [np.full(cases // 100, -1)], [rng.uniform(0, 30, cases // 100)], 0
        while len(days[-1]):
            children = rng.negative_binomial(0.5, 0.25, len(days[-1]))
            sources = np.repeat(np.arange(len(children)), children)
            later = days[-1][sources] + rng.gamma(4, 1.25, len(sources))
            parents.append(first + sources[later < 62])
            days.append(later[later < 62])
            first += len(children)
        onsets = np.concatenate(days)
        kept = rng.permutation(np.argsort(onsets)[:cases])
        ids = np.zeros(len(onsets) + 1, int)
        ids[kept] = 1 + rng.permutation(len(kept))
        seconds = np.datetime64("2020-03-01T00:00:00") + (86400 * onsets[kept]).astype(int)
        sources = ids[np.concatenate(parents)[kept]]
        yield "infector,infectee,onset\n"
        yield from lines(
            np.where(sources > 0, sources.astype(str), ""),
            ids[kept],
            seconds.astype(f"datetime64[{unit}]").astype(str),
        )

    return cached_input(f"outbreak-{cases}-{unit}.csv", make)


# Recipes of n values, each far from the power law that the other inputs follow.
VALUES: dict[str, Callable[[np.random.Generator, int], NDArray[Any]]] = {
    "lognormal": lambda rng, n: rng.lognormal(3, 2, n),
    "tied": lambda rng, n: rng.geometric(0.3, n),
    "distinct": lambda rng, n: rng.permutation(np.cumsum(rng.geometric(np.arange(n, 0, -1) / n))),
    "sorted": lambda rng, n: np.sort(1 + rng.pareto(0.8, n)),
    "reversed": lambda rng, n: np.sort(1 + rng.pareto(0.8, n))[::-1],
    "counts": lambda rng, n: rng.negative_binomial(0.3, 0.25, n),
    "sizes": lambda rng, n: np.minimum(rng.zipf(1.8, n), 10_000),
}


def values(recipe: str, n: int) -> Path:
    def make() -> Iterator[str]:
        yield "value\n"
        yield from lines(VALUES[recipe](np.random.default_rng(0), n))

    return cached_input(f"{recipe}-{n}.csv", make)


# Changes to the ends of edges, a row for each end.
CHANGES: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    "text": lambda ends: np.char.add("user_", ends.astype("U8")),
    "wide": lambda ends: ends * 0x9E3779B97 % 2**53,
    "sorted": lambda ends: ends[:, np.lexsort(ends[::-1])],
    "reversed": lambda ends: ends[:, np.lexsort(ends[::-1])[::-1]],
}


def changed(change: str, edges: Path) -> Path:
    def make() -> Iterator[str]:
        with edges.open() as file:
            yield file.readline()
            yield from lines(*CHANGES[change](np.loadtxt(file, dtype=np.int64, delimiter=",").T))

    return cached_input(f"{edges.stem}-{change}.csv", make)


def arrivals(count: int) -> Path:
    """Edges in order of time, about four from each new node, that favour the oldest nodes."""

    def make() -> Iterator[str]:
        rng = np.random.default_rng(0)
        choosers = 2 + np.cumsum(rng.random(count) < 0.25)
        yield "source,target\n"
        yield from lines(choosers, (choosers * rng.random(count) ** 2).astype(np.int64))

    return cached_input(f"arrivals-{count}.csv", make)
