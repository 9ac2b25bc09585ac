"""hubtail fit --tail-index: known exponents, the classes, and samples that have no answer."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

FIT = ("fit", "--tail-index", "--replicates", 0, "--resamples", 0, "--compare", "none")
ESTIMATORS = ("hill", "moments", "kernel")
N = 20_000


def column(values):
    return "".join(f"{value}\n" for value in np.asarray(values).tolist())


def burr(rng, exponent):
    return (1 / rng.random(N) - 1) ** (1 / (exponent - 1))


@pytest.mark.parametrize(
    ("draw", "exponent", "error", "expected"),
    [
        (lambda rng: 1 + rng.pareto(1.5, N), 2.5, 0.03, "divergent_second_moment"),
        (lambda rng: 1 + rng.pareto(2.5, N), 3.5, 0.03, "other_power_law"),
        (lambda rng: 1 + rng.pareto(6, N), 7, 0.08, "hardly_power_law"),
        (lambda rng: rng.standard_t(1, 2 * N), 2, 0.05, "divergent_second_moment"),
        (lambda rng: rng.standard_t(1.5, 2 * N), 2.5, 0.08, "divergent_second_moment"),
        (lambda rng: burr(rng, 2.2), 2.2, 0.08, "divergent_second_moment"),
        # The kernel estimator is biased here: tailestim also gives 4.0.
        (lambda rng: burr(rng, 3.5), 3.5, 0.16, "other_power_law"),
        (lambda rng: rng.zipf(2.5, N), 2.5, 0.08, "divergent_second_moment"),
    ],
)
def test_known_exponents(hubtail, draw, exponent, error, expected):
    values = draw(np.random.default_rng(0))
    index = hubtail.json(*FIT, "-", stdin=column(values))["tail_index"]
    assert (index["class"], index["n"]) == (expected, sum(values > 0))
    assert index["noise"] == (values.dtype.kind == "i")
    for estimate in map(index.get, ESTIMATORS):
        assert estimate["exponent"] == approx(exponent, rel=error)
        assert estimate["exponent"] == approx(1 + 1 / estimate["xi"])
        assert estimate["threshold"] == approx(
            np.sort(values)[-1 - estimate["k"]], abs=0.5 * index["noise"], rel=1e-12
        )


@pytest.mark.parametrize("seed", range(8))
def test_twitch(hubtail, data, seed):
    index = hubtail.json(*FIT, data / "networks/ENGB_edges.csv", "--seed", seed)["tail_index"]
    assert index["hill"]["exponent"] == approx(2.70, abs=0.04)
    assert index["moments"]["exponent"] == approx(2.84, abs=0.05)
    assert index["kernel"]["exponent"] == approx(3.17, abs=0.1)


@pytest.mark.parametrize("draw", [lambda rng: rng.random(N), lambda rng: rng.poisson(10, N)])
def test_light_tails(hubtail, draw):
    path = hubtail.write("values.txt", column(draw(np.random.default_rng(0))))
    report = hubtail.json(*FIT, path)
    index = report["tail_index"]
    assert index["class"] == "not_power_law"
    assert index["moments"]["xi"] < 0 and index["moments"]["exponent"] is None
    assert any("moments estimator's exponent is infinite" in line for line in report["warnings"])
    text = hubtail.run(*FIT, path).stdout
    assert '"not a power law"' in text and "moments  infinite" in text


QUANTILES = np.arange(0.5, N) / N


@pytest.mark.parametrize(
    ("values", "options", "verdict", "words"),
    [
        (QUANTILES ** (-1 / 1.3), [], "plausible", None),
        (QUANTILES, [], "not_heavy", None),
        (stats.lognorm(1.5).ppf(QUANTILES), [], "alternative", "the class tries no other law"),
        (QUANTILES[50::100] ** (-1 / 1.5), [], "plausible", "does not find the variance infinite"),
        (QUANTILES ** (-1 / 1.3), ["--xmin", 200], "too_little_data", "ignores the limits"),
    ],
)
def test_a_class_that_differs_from_the_verdict_says_why(hubtail, values, options, verdict, words):
    report = hubtail.json(*FIT, *options, "-", stdin=column(values))
    index = report["tail_index"]
    assert report["verdict"]["code"] == verdict
    assert index["text"].startswith("Voitalov et al.'s class")
    assert index["differs_from_verdict"] == (f"{verdict}, differs" in index["text"]) == bool(words)
    assert not words or words in index["text"]


def test_threads_and_instruction_sets_give_the_same_bits(hubtail):
    path = hubtail.write("values.txt", column(np.random.default_rng(0).zipf(2.2, 6000)))
    outputs = {
        hubtail.run(*FIT, path, "--json", "--threads", threads, env={"HUBTAIL_SIMD": simd}).stdout
        for threads, simd in [(1, "portable"), (2, "avx2"), (5, "avx512")]
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("values", "warning"),
    [
        ([1, 2, 3, 9], "no tail index for 4 positive values"),
        ([1] * 5000 + [2] * 3, "Hill estimator has no stable threshold"),
        ([1.5] * 3 + [2.5] * 2000, "moments estimator has no stable threshold"),
    ],
)
def test_no_answer_is_null_with_a_warning(hubtail, values, warning):
    report = hubtail.json(*FIT, "-", stdin=column(values))
    index = report["tail_index"]
    assert index["class"] == "undetermined"
    assert [index["moments"][key] for key in ("exponent", "xi", "k", "threshold")] == [None] * 4
    assert any(warning in line for line in report["warnings"])


def test_the_least_sample_is_called_rough(hubtail):
    report = hubtail.json(*FIT, "-", stdin=column((50 / np.arange(0.5, 50)) ** 0.8))
    assert report["tail_index"]["hill"]["xi"] == approx(0.8, abs=0.1)
    assert any("tail index is rough" in line for line in report["warnings"])


def test_no_estimate_reaches_the_ones(hubtail):
    index = hubtail.json(*FIT, "-", stdin=column(np.random.default_rng(0).zipf(3, 2000)))
    assert all(index["tail_index"][name]["threshold"] >= 1.5 for name in ESTIMATORS)


@pytest.mark.parametrize("exponent", [1.02, 1000])
def test_extreme_exponents_and_units(hubtail, exponent):
    values = 1e-300 * (N / np.arange(0.5, N)) ** (1 / (exponent - 1))
    index = hubtail.json(*FIT, "-", stdin=column(values))["tail_index"]
    assert index["hill"]["exponent"] - 1 == approx(exponent - 1, rel=0.01)


def test_refusals(hubtail):
    assert "distinct" in hubtail.error(*FIT, "-", stdin=column([4] * 600))
    huge = "value,count\n1,8e12\n2,1e12\n7,1e11\n"
    assert "at most 100000000 positive values" in hubtail.error(*FIT, "-", stdin=huge)
