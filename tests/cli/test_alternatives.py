"""The six alternatives, against the reference fits."""

import pytest
from pytest import approx


@pytest.mark.reference("alternatives.tsv")
def test_reference_fit(hubtail, data, row):
    name, _, binning = row["model"].partition("_")
    result = hubtail.json(
        *("fit", data / row["file"], *row["options"].split()),
        *("--compare", name, "--binning", binning or "round", "--replicates", 0, "--resamples", 0),
    )["alternatives"][name]

    assert result["loglik"] == approx(float(row["loglik"]), rel=1e-8)
    assert result["ratio"] == approx(float(row["ratio"]), rel=1e-6, abs=1e-9)
    assert result["z"] == approx(float(row["z"]), rel=1e-3, abs=0)
    assert result["p"] == approx(float(row["p"]), rel=1e-3, abs=0)
    assert result["at_power_law_limit"] == (row["at_power_law_limit"] == "1")

    # The peak is so flat that the reference, which agrees on its height to 1e-9, fixes a parameter
    # to about five digits only. A mu near 0 is a difference of numbers near 5.
    for parameter, value in (pair.split("=") for pair in row["parameters"].split()):
        if parameter == "alpha_limit":
            assert result["limit_exponent"] == approx(float(value), rel=1e-6)
        else:
            expected = approx(float(value), rel=2e-5, abs=1e-5 if parameter == "mu" else 0)
            assert result["parameters"][parameter] == expected
