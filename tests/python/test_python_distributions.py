"""The distributions against SciPy's."""

import math

import hubtail as package
import numpy as np
import pytest
from hubtail import distributions as laws
from scipy import stats

CONTINUOUS = [
    (laws.PowerLaw(2.5, xmin=2), stats.pareto(1.5)),
    (laws.PowerLaw(2.5, xmin=2, xmax=50), stats.pareto(1.5)),
    (laws.Exponential(0.3, xmin=2), stats.expon(scale=1 / 0.3)),
    (laws.Lognormal(1, 0.8, xmin=2), stats.lognorm(0.8, scale=math.e)),
    (laws.Weibull(0.7, 1, xmin=2), stats.weibull_min(0.7, scale=math.e)),
    (laws.Cutoff(0.4, 0.1, xmin=2), stats.gamma(0.6, scale=10)),
]
DISCRETE = [
    (laws.PowerLaw(2.5, xmin=2, discrete=True), stats.zipf(2.5)),
    (laws.Exponential(0.3, xmin=2, discrete=True), stats.geom(1 - math.exp(-0.3))),
    (laws.Poisson(6, xmin=2), stats.poisson(6)),
    (laws.Yule(2.5, xmin=2), stats.yulesimon(1.5)),
]
X = np.array([2, 3, 5, 11, 20])


@pytest.mark.parametrize(("law", "twin"), CONTINUOUS)
def test_continuous(law, twin):
    mass = twin.sf(2) - twin.sf(law.xmax)

    def tail(x):
        return (twin.sf(x) - twin.sf(law.xmax)) / mass

    assert law.density(X) == pytest.approx(twin.pdf(X) / mass, rel=1e-10)
    assert law.tail_probability(X) == pytest.approx(tail(X), rel=1e-10)
    assert stats.kstest(tail(law.sample(20000, seed=1)), "uniform").pvalue > 1e-3


@pytest.mark.parametrize(("law", "twin"), DISCRETE)
def test_discrete(law, twin):
    tails = twin.sf(np.arange(1, 15)) / twin.sf(1)
    assert law.density(X) == pytest.approx(twin.pmf(X) / twin.sf(1), rel=1e-10)
    assert law.tail_probability(np.arange(2, 16)) == pytest.approx(tails, rel=1e-9)
    counts = np.bincount(np.minimum(law.sample(20000, seed=1), 15).astype(int))[2:]
    assert stats.chisquare(counts, -20000 * np.diff(tails, append=0)).pvalue > 1e-3


def test_shapes_are_kept():
    law = laws.PowerLaw(2)
    grid = np.arange(1.0, 7).reshape(2, 3).T
    assert law.tail_probability(grid) == pytest.approx(1 / grid)
    assert law.log_density(0.5) == -math.inf
    assert law.sample(0).shape == (0,)


def test_a_law_that_does_not_exist_is_refused():
    with pytest.raises(package.OptionError):
        laws.PowerLaw(0.5)


@pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")
@pytest.mark.parametrize("law", [law for law, _ in CONTINUOUS[2:] + DISCRETE[1:]], ids=repr)
def test_a_fits_parameters_make_the_law(law):
    draws, name = law.sample(5000, seed=2), type(law).__name__.lower()
    fit = package.fit(draws, xmin=2, replicates=0, resamples=0, compare=name)
    fitted = type(law)(**fit.alternatives[name].parameters, xmin=2, discrete=law.discrete)
    assert fitted.tail_probability(X) == pytest.approx(law.tail_probability(X), abs=0.02)
