"""Writes families.tsv and arc.tsv beside this script, from the definitions, with mpmath."""

from pathlib import Path

from mpmath import erfc, exp, expint, expm1, fsum, inf, log, loggamma, mp, mpf, quad, sqrt, zeta

mp.dps = 80

POWER_LAW, EXPONENTIAL, LOGNORMAL, WEIBULL, CUTOFF, POISSON, YULE = range(7)
CONTINUOUS, ROUND, FLOOR = (0, 0), (1, 0), (1, 1)

# The family, its kind, xmin, xmax, two parameters, and the points to evaluate.
LAWS = [
    (POWER_LAW, CONTINUOUS, 1e-300, inf, 1.01, 0, [1e-299, 1, 1e300]),
    (POWER_LAW, ROUND, 3, 1e6, 0.4, 0, [3, 50, 1e6]),
    (EXPONENTIAL, CONTINUOUS, 1e-300, inf, 3e299, 0, [2e-300, 1e-297]),
    (EXPONENTIAL, CONTINUOUS, 2, 9, -1.5, 0, [2, 8.999]),
    (EXPONENTIAL, ROUND, 1e12, inf, 4e-8, 0, [1e12, 1e12 + 1, 1.01e12]),
    (EXPONENTIAL, ROUND, 1, 40, -30, 0, [1, 39, 40]),
    (LOGNORMAL, CONTINUOUS, 52648, inf, -69, 8, [52648, 1e7, 1e100, 1e300]),
    (LOGNORMAL, CONTINUOUS, 1e-300, 1e300, 5, 200, [1e-250, 1, 9e299]),
    (LOGNORMAL, CONTINUOUS, 1, 2, 40, 0.5, [1, 1.9, 1.999999]),
    (LOGNORMAL, CONTINUOUS, 1, inf, 3, 0.01, [2, 20, 21, 28]),
    (LOGNORMAL, CONTINUOUS, 1, inf, -1e12, 1e6, [1.5, 1e30]),
    (LOGNORMAL, ROUND, 42, inf, -69, 8, [42, 43, 1e6, 1e12, 1e15]),
    (LOGNORMAL, FLOOR, 1, inf, 0.3, 1.2, [1, 2, 3, 10, 1e12]),
    (LOGNORMAL, ROUND, 1, 30, 2, 0.05, [1, 6, 7, 8, 30]),
    (LOGNORMAL, ROUND, 1e12, 1e12 + 9, 1, 2, [1e12, 1e12 + 9]),
    (WEIBULL, CONTINUOUS, 52648, inf, 0.012, -357, [52648, 1e7, 1e60, 1e300]),
    (WEIBULL, CONTINUOUS, 1e-300, 1e-10, 3, 0, [1e-200, 9e-11]),
    (WEIBULL, CONTINUOUS, 1, inf, 80, 2, [1, 7, 7.9]),
    (WEIBULL, ROUND, 42, inf, 0.012, -357, [42, 1e3, 1e12, 1e15]),
    (WEIBULL, FLOOR, 1, 25, 4, 2.5, [1, 12, 25]),
    (CUTOFF, CONTINUOUS, 52648, inf, 2.35, 4e-8, [52648, 1e7, 1e10]),
    (CUTOFF, CONTINUOUS, 1, inf, -0.3, 1e-12, [2, 1e12, 1e14]),
    (CUTOFF, CONTINUOUS, 1e-300, inf, 1, 1e-299, [1e-200, 1, 1e300]),
    (CUTOFF, CONTINUOUS, 1, 130, -200, 2, [1, 100, 129.99]),
    (CUTOFF, ROUND, 1, inf, 2.35, 4e-8, [1, 2, 63, 64, 1e4, 1e9]),
    (CUTOFF, ROUND, 1, inf, 0.5, 1e-13, [1, 1e12, 1e15]),
    (CUTOFF, ROUND, 23, 500, 2.6, 0.09, [23, 70, 490, 500]),
    (CUTOFF, ROUND, 1, inf, -12, 0.1, [1, 120, 2000]),
    (CUTOFF, ROUND, 1, inf, -200, 30, [1, 6, 7, 30]),
    (CUTOFF, ROUND, 1, 1050, -1000, 1, [500, 1000, 1050]),
    (CUTOFF, ROUND, 200, inf, 40, 1e-3, [200, 201, 500]),
    (POISSON, ROUND, 1, inf, 1e-9, 0, [1, 2, 20]),
    (POISSON, ROUND, 23, inf, 50.5, 0, [23, 50, 51, 400]),
    (POISSON, ROUND, 1e15, inf, 3e14, 0, [1e15, 1e15 + 1, 1e15 + 300]),
    (POISSON, ROUND, 1, inf, 1e6, 0, [1, 997e3, 1e6, 1.03e6]),
    (POISSON, ROUND, 5, 2000, 1e9, 0, [5, 1999, 2000]),
    (POISSON, ROUND, 999e3, 1000400, 1e6, 0, [999e3, 1e6, 1000400]),
    (YULE, ROUND, 1, inf, 1.001, 0, [1, 2, 1e15]),
    (YULE, ROUND, 1e12, inf, 3e9, 0, [1e12, 1e12 + 1, 1e12 + 1e5]),
    (YULE, ROUND, 2, 900, 1, 0, [2, 17, 900]),
    (YULE, ROUND, 2, 900, 1.00005, 0, [2, 17]),
    (YULE, ROUND, 5, 60, -4.5, 0, [5, 6, 60]),
]


def sum_from(log_term, low, high):
    """Adds terms one by one, leaving out the ends where they are negligible."""
    count = int(min(high - low + 1, 1e7))
    terms = [exp(log_term(low))]
    while len(terms) < count and (len(terms) < 2 or terms[-1] > terms[0] * 1e-40):
        terms.append(exp(log_term(low + len(terms))))
    return fsum(terms)


def cutoff_integral(alpha, lam, low):
    return 0 if low == inf else low ** (1 - alpha) * expint(alpha, lam * low)


def cutoff_sum(alpha, lam, low, high):
    """Term by term; or, for a long tail, 3,000 terms and then the Euler-Maclaurin formula."""
    if high < inf or lam > 1e-4:
        return sum_from(lambda k: -alpha * log(k) - lam * k, low, high)
    rest = low + 3000

    def term(k):
        return k**-alpha * exp(-lam * k)

    ends = term(rest) / 2 - mp.diff(term, rest) / 12 + mp.diff(term, rest, 3) / 720
    return cutoff_sum(alpha, lam, low, rest - 1) + cutoff_integral(alpha, lam, rest) + ends


def continuous(family, a, b):
    """A density, up to a constant, and its integral between two points."""
    if family == POWER_LAW:
        return lambda x: x**-a, lambda s, t: (s ** (1 - a) - t ** (1 - a)) / (a - 1)
    if family == EXPONENTIAL:
        return lambda x: exp(-a * x), lambda s, t: (exp(-a * s) - exp(-a * t)) / a
    if family == CUTOFF:
        return (
            lambda x: x**-a * exp(-b * x),
            lambda s, t: cutoff_integral(a, b, s) - cutoff_integral(a, b, t),
        )

    def hazard(x):
        return exp(a * (log(x) - b))

    def score(x):
        return (log(x) - a) / b / sqrt(2)

    def normal_mass(s, t):
        return erfc(s) - erfc(t) if s > 0 else erfc(-t) - erfc(-s)

    if family == WEIBULL:
        return (
            lambda x: a * hazard(x) / x * exp(-hazard(x)),
            lambda s, t: exp(-hazard(s)) * -expm1(hazard(s) - hazard(t)),
        )
    return (
        lambda x: exp(-(score(x) ** 2)) / x / b * sqrt(2 / mp.pi),
        lambda s, t: normal_mass(score(s), score(t)),
    )


def discrete(family, floor, a, b):
    """A mass function, up to a constant, and its sum between two counts."""
    if family == POWER_LAW:
        return lambda k: k**-a, lambda s, t: zeta(a, s) - zeta(a, t + 1)
    if family == CUTOFF:
        return lambda k: k**-a * exp(-b * k), lambda s, t: cutoff_sum(a, b, s, t)
    if family in (EXPONENTIAL, LOGNORMAL, WEIBULL):
        shift = 0 if floor else 0.5
        integral = continuous(family, a, b)[1]
        return (
            lambda k: integral(k - shift, k + 1 - shift),
            lambda s, t: integral(s - shift, t + 1 - shift),
        )

    def log_mass(k):
        if family == POISSON:
            return k * log(a) - loggamma(k + 1)
        return loggamma(k) - loggamma(k + a)

    def total(s, t):
        if family == YULE and t == inf:
            return exp(log_mass(s)) * (s + a - 1) / (a - 1)
        if family == POISSON and t > a:
            s = max(s, mp.floor(a - 12 * sqrt(a)))
        return sum_from(log_mass, s, t)

    return lambda k: exp(log_mass(k)), total


def family_rows():
    for family, kind, *numbers, points in LAWS:
        low, high, a, b = map(mpf, numbers)
        density, mass = discrete(family, kind[1], a, b) if kind[0] else continuous(family, a, b)
        total = mass(low, high)
        for x in map(mpf, points):
            yield family, *kind, *numbers, x, log(density(x) / total), mass(x, high) / total


def arc_row(cutoff, slope, curvature, low, high, origin=0):
    """Moments over low < y < high or, given an origin, over those integers."""

    def bend(y):
        return curvature * (expm1(y) - y if cutoff else y * y / 2)

    def total(factor):
        def term(y):
            return factor(y) * exp(-slope * y - bend(y))

        if origin:
            return fsum(term(log(mpf(k) / origin)) for k in range(low, high + 1))
        return quad(term, mp.linspace(low, high, 41))

    mass = total(lambda y: 1)
    mean = total(lambda y: y) / mass
    variance = total(lambda y: (y - mean) ** 2) / mass
    moments = log(mass), mean, variance, total(bend) / mass
    return cutoff, slope, curvature, low, high, origin, *moments


ARCS = [
    (0, 0.3, 2, -9, 30),
    (0, 1.7, 1e-9, -0.5, 60),
    (0, -3, 0.5, 0.25, 1.25),
    (0, 2, 3, 20, 20 + 2**-40),
    (0, -40, 7, 1, 2),
    (1, 0.6, 1e-12, -1, 35),
    (1, 0, 1e-6, -40, 20),
    (1, 3e3, 1e12, -1e-5, 1e-5),
    (1, 2.6, 0.03, 23, 9000, 40),
    (1, -1, 900, 1, 3000, 1000),
    (1, 9, 2, 1, 50, 2),
]


def write(name, header, rows):
    lines = [header.split(), *([f"{float(cell)!r}" for cell in row] for row in rows)]
    Path(__file__).with_name(name).write_text("".join("\t".join(line) + "\n" for line in lines))


write(
    "families.tsv",
    "family discrete binning xmin xmax first second x log_density tail",
    family_rows(),
)
mp.dps = 35
write(
    "arc.tsv",
    "cutoff slope curvature low high origin log_total mean variance bend",
    (arc_row(*arc) for arc in ARCS),
)
