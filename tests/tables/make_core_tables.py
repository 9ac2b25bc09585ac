"""Writes the tables of src/core's special functions, from mpmath. Run it in this folder."""

import math
from itertools import product
from pathlib import Path

import mpmath as mp

mp.mp.dps = 80


def write(name, header, rows):
    lines = ["\t".join(repr(float(cell)) for cell in row) for row in rows]
    Path(name).write_text("\n".join([header.replace(" ", "\t"), *lines, ""]))


def moments(raw):
    total, first, second = raw
    return mp.log(total), first / total, second / total - (first / total) ** 2


def zeta_sums(s, start, low):
    """The sums of (x / low)^-s log(x / low)^j from `start` on, by differentiating in s."""
    with mp.workdps(200 + int(abs(s) * mp.log10(start))):
        step = mp.mpf(10) ** -25
        start += step**5  # at an integer, mpmath may subtract every term below it
        before, at, after = (mp.zeta(s + d, start) * low ** (s + d) for d in (-step, 0, step))
        return at, (before - after) / (2 * step), (before - 2 * at + after) / step**2


def power_sum(s, low, high):
    s, low = mp.mpf(s), mp.mpf(low)
    if high - low <= 20000:
        logs = [mp.log((low + k) / low) for k in range(int(high - low) + 1)]
        return moments([mp.fsum(mp.exp(-s * y) * y**j for y in logs) for j in range(3)])
    raw = zeta_sums(s, low, low)
    if high < mp.inf:
        raw = [a - b for a, b in zip(raw, zeta_sums(s, mp.mpf(high) + 1, low), strict=True)]
    return moments(raw)


def power_integral(s, low, high):
    rate, width = mp.mpf(s) - 1, mp.log(mp.mpf(high) / low)
    if rate == 0:
        return moments([low * width ** (j + 1) / (j + 1) for j in range(3)])
    z = rate * width
    beyond = [0] * 3 if z == mp.inf else [mp.exp(-z) * f for f in (1, 1 + z, 2 + 2 * z + z * z)]
    return moments([low * (mp.factorial(j) - beyond[j]) / rate ** (j + 1) for j in range(3)])


def log_poisson(k, mean):
    return k * mp.log(mean) - mean - mp.loggamma(mp.mpf(k) + 1)


def log_binomial(k, n, p):
    return mp.log(mp.binomial(n, k)) + k * mp.log(p) + (n - k) * mp.log1p(-mp.mpf(p))


def elementary(name, function, points):
    """Each value is a double, and what rounding took from it in units of its last place."""
    exact = [function(mp.mpf(x)) for x in points]
    rows = [(x, y, (y - float(y)) / math.ulp(float(y))) for x, y in zip(points, exact, strict=True)]
    write(f"{name}.tsv", "x value rest", rows)


def main():
    near = [sign * 0.37**power for power in (1, 2, 3, 9, 20, 36, 38, 700) for sign in (1, -1)]
    far = [5e-324, 1e-310, 2.3e-308, 1e-99, 0.7071, 0.7072, 1.4142, 1.4143, 2, 7, 1e16, 1.7e308]
    elementary("exp", mp.exp, [*near, -745, -730.5, -708.3, -99, -0.3466, 0.3466, 1, 42, 709.78])
    elementary("log", mp.log, [*far, *(1 + x for x in near[:12])])
    elementary("log1p", mp.log1p, [*far, *near, -0.2929, -0.9, 1e-16 - 1])

    inf = float("inf")
    sums = [
        *product([1.001, 1.5, 2.72, 9.9, 35], [1, 2, 11, 13, 100, 1e9, 1e15], [inf]),
        *product([200], [1, 100, 400], [inf]),
        *product([-300, -2.5, 0, 0.5, 1, 1 + 1e-9, 2.5, 1000], [1, 7, 1500], [1501, 2000]),
        *product([0.5, 0.999, 3], [1, 40], [1e12]),
        (2.5, 3, 4),
        (-1.5, 1, 9),
        (-2.5, 1, 20000),
    ]
    write("power_sum.tsv", "s low high log mean variance", [(*a, *power_sum(*a)) for a in sums])
    integrals = [
        *product([1.001, 2.5, 1000], [1e-300, 3], [inf]),
        *product([-50, 0, 0.93, 1, 1 + 1e-9, 1.1, 4], [1e-300, 2], [2.001, 30, 1e300]),
    ]
    rows = [(*a, *power_integral(*a)) for a in integrals]
    write("power_integral.tsv", "s low high log mean variance", rows)

    sizes = [1, 3, 14, 16, 900, 1e6, 1e10, 1e15]
    pairs = [(0, 2.5), (5, 1e-300), *product(sizes, sizes), (1e15 + 4e7, 1e15), (1100, 1000.5)]
    write("log_poisson.tsv", "k mean log", [(*a, log_poisson(*a)) for a in pairs])
    triples = [(int(n * f), n, p) for n in sizes[1:7] for f in (0, 0.3, 1) for p in (1e-9, 0.3)]
    write("log_binomial.tsv", "k n p log", [(*a, log_binomial(*a)) for a in triples])


if __name__ == "__main__":
    main()
