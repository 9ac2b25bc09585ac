"""`fit` at the ends of double precision gives sound numbers or a clear error."""

import hubtail
import numpy as np
import pytest

RNG = np.random.default_rng(2)
SAMPLES = {
    "600 decades": 10 ** RNG.uniform(-300, 300, 300),
    "exponent near 1.001": np.array([1e-300, 1e290, 1e295, 1e300]),
    "exponent 1,000": 1 + RNG.pareto(999, 300),
    "exponent 1,000, integers": np.floor(1e4 * (1 + RNG.pareto(999, 300))),
    "near 1e300": 1e300 * (1 + RNG.pareto(2, 300)),
    "near 1e-300": 1e-300 * (1 + RNG.pareto(2, 300)),
    "near 1e15": 1e15 + RNG.geometric(0.3, 300),
    "neighbouring doubles": 2**0.5 + np.arange(50) * 2.0**-52,
    "two values": np.array([1.5, 2.5]),
    "star": np.append(np.ones(1000), 1000),
    "path": np.append([1, 1], np.full(1000, 2)),
}


@pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")
@pytest.mark.parametrize("bounded", [False, True])
@pytest.mark.parametrize(("each", "least"), [(1, 1), (10**12, 10**12), (1, 10**15)])
@pytest.mark.parametrize("name", SAMPLES)
def test_extremes(name, each, least, bounded):
    values = SAMPLES[name]
    counts = np.full(len(values), each)
    counts[values.argmin()] = least
    ends = {"xmin": values.min(), "xmax": values.max()} if bounded else {}
    fit = hubtail.fit(values, counts, replicates=10, resamples=40, **ends).to_dict()

    law, (low, high) = fit["power_law"], fit["intervals"]["exponent"]
    assert np.isfinite([law["exponent"], law["se"], law["loglik"]]).all()
    assert 0 <= law["ks"] <= 1
    assert (-np.inf if bounded else 1) < low <= law["exponent"] <= high
    assert high - low > 3.8 * law["se"]
    for alternative in fit["alternatives"].values():
        assert alternative["standing"] == "failed" or 0 <= alternative["p"] <= 1


def test_evaluating_a_law_can_be_interrupted(monkeypatch):
    def interrupt(*progress):
        raise KeyboardInterrupt

    call = hubtail.distributions.Call
    monkeypatch.setattr(hubtail.distributions, "Call", lambda: call(progress=interrupt))
    with pytest.raises(KeyboardInterrupt):
        hubtail.distributions.Cutoff(2, 0.01).tail_probability(np.arange(1, 5000))
