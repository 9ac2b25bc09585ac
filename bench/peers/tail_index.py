"""tailestim's three estimators on a column of values, with a given number of resamples."""

import json
import sys

import numpy as np
from tailestim import HillEstimator, KernelTypeEstimator, MomentsEstimator


def main(path: str, resamples: str) -> None:
    values = np.loadtxt(path)
    kinds = {"hill": HillEstimator, "moments": MomentsEstimator, "kernel": KernelTypeEstimator}
    exponents = {}
    for name, kind in kinds.items():
        estimator = kind(r_bootstrap=int(resamples), base_seed=0)
        estimator.fit(values)
        exponents[name] = estimator.get_result().gamma_
    print(json.dumps(exponents))


if __name__ == "__main__":
    main(*sys.argv[1:])
