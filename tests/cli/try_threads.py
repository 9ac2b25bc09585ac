"""Runs every job on input large enough to be shared out, under ThreadSanitizer.

`make test-threads` runs this. It needs a build of its own, so its name keeps it out of `make test`.
"""

import pytest
from jobs import JOBS, prepare

SIZE = 20_000
LARGE = {
    "fit-range": 1_200_000,  # for sorting, and for condensing the tail
    **dict.fromkeys(["degrees", "survey", "survey-sides", "cascade-fit", "read-csv.gz"], 300_000),
    **dict.fromkeys(
        ["grow", "grow-multi", "grow-weighted", "grow-degrees", "grow-random"], 300_000
    ),
}
MORE = {"fit-range": "--replicates 4 --resamples 0", "fit-bins": "--replicates 500"}
# The sanitizer cannot see GLib's locks, which guard its pools of small blocks.
ENVIRONMENT = {"TSAN_OPTIONS": "exitcode=99", "G_SLICE": "always-malloc"}


@pytest.mark.parametrize("job", [job for job in JOBS if job != "demo"])
def test_no_race(hubtail, job):
    arguments = [*prepare(hubtail, job, LARGE.get(job, SIZE)), *MORE.get(job, "").split()]
    hubtail.run(*arguments, "--threads", 3, "--plot", "figures.json", env=ENVIRONMENT)
