"""Writes tail_index.tsv from tailestim 0.7.0. Run it in this folder."""

from pathlib import Path

import numpy as np
from tailestim.estimators import tail_methods

N = 4096
# The quantiles of a Burr law, largest first, as in tests/c/fit/test_tail_index.c.
values = (N / (np.arange(N) + 0.5) - 1) ** 0.4

hill = tail_methods.hill_estimator(values, bootstrap=False)[1]
moments = tail_methods.moments_estimator(values, bootstrap=False)[1]
# With 13 steps, each bandwidth is a power of two over N, but for rounding.
bandwidths, kernel = tail_methods.get_biweight_kernel_estimates(values, 13, 0.6)

rows = ["k\thill\tmoments\tkernel"]
for reach, xi in zip(bandwidths * N, kernel, strict=True):
    # Where rounding falls short of the integer, tailestim drops a term.
    if reach >= max(4, round(reach)):
        k = round(reach) - 1
        rows.append(f"{k}\t{hill[k - 1]:.17g}\t{moments[k - 1]:.17g}\t{xi:.17g}")
Path("tail_index.tsv").write_text("\n".join(rows) + "\n")
