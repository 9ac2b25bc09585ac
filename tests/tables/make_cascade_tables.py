"""Writes cascade_loglik.tsv from mpmath, by the textbook formulas. Run it in this folder."""

from itertools import product

import mpmath as mp
from make_core_tables import write

mp.mp.dps = 200

# The same data are in tests/c/cascade/test_cascade_likelihood.c.
OFFSPRING = {0: 40, 1: 11, 2: 4, 7: 2, 1000: 1}
CLUSTERS = {(3, 1): 5, (3, 3): 2, (4, 2): 3, (17, 1): 1, (250, 4): 1}  # (size, index cases)
MIN_SIZE, CENSOR_AT, CENSORED = 3, 300, 2


def mass(count, mean, k):
    return (
        mp.rf(k, count) / mp.factorial(count) * (k / (k + mean)) ** k * (mean / (k + mean)) ** count
    )


def size_mass(size, index_cases, mean, k):
    return mass(size - index_cases, size * mean, size * k) * index_cases / size


def log_at_least(size, index_cases, mean, k):
    return mp.log(1 - mp.fsum(size_mass(n, index_cases, mean, k) for n in range(index_cases, size)))


def row(mean, k):
    mean, k = mp.mpf(mean), mp.mpf(k)
    counts = mp.fsum(n * mp.log(mass(count, mean, k)) for count, n in OFFSPRING.items())
    sizes = mp.fsum(n * mp.log(size_mass(*cluster, mean, k)) for cluster, n in CLUSTERS.items())
    seen = mp.fsum(n * log_at_least(MIN_SIZE, m, mean, k) for (_, m), n in CLUSTERS.items())
    censored = CENSORED * log_at_least(CENSOR_AT, 1, mean, k)
    return mean, k, counts, sizes, sizes - seen, sizes + censored


if __name__ == "__main__":
    cases = product([0.2, 0.999, 1, 3], [1e-6, 1e-3, 0.3, 1, 20, 1e4, 1e8, 1e12, 1e15])
    write("cascade_loglik.tsv", "R k counts sizes selected censored", [row(*c) for c in cases])
