"""`family=` gives what the command gives."""

import hubtail as package
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")


def test_a_family_is_the_commands(hubtail):
    values = np.random.default_rng(1).geometric(0.1, 500)
    path = hubtail.write("values.txt", "\n".join(map(str, values)))
    for keywords, options in [({}, ()), ({"replicates": 450}, ("--replicates", 450))]:
        result = package.fit(values, family="exponential", **keywords)
        expected = hubtail.json("fit", path, "--family", "exponential", *options)["family"]
        assert result.to_dict()["family"] == expected
        assert result.family.goodness_of_fit.replicates == keywords.get("replicates", 400)


def test_an_unknown_family_is_refused():
    with pytest.raises(package.OptionError, match="takes cutoff"):
        package.fit([1, 2, 3], family="poisson")
