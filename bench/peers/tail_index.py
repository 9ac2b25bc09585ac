"""One pass of each of tailestim's three double bootstraps, with a given number of resamples.

Its estimators repeat these until they settle, which with a fixed seed may be never.
"""

import contextlib
import sys

import numpy as np
from tailestim.estimators import tail_methods


def main(path: str, resamples: str) -> None:
    values = np.sort(np.loadtxt(path))[::-1]
    options = {"r_bootstrap": int(resamples), "eps_stop": 0.99, "base_seed": 0}
    with contextlib.suppress(RuntimeError):  # raised in place of a retry
        tail_methods.hill_dbs(values, max_resample=1, **options)
    pilot = tail_methods.moments_estimator(values, bootstrap=False)[1][int(len(values) ** 0.5) - 1]
    tail_methods.moments_dbs(values, pilot, **options)
    tail_methods.kernel_type_dbs(values, 200, **options)


if __name__ == "__main__":
    main(*sys.argv[1:])
