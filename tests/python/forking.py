"""Usage: forking.py CALL FORKS, in a scratch folder.

Forks while other threads repeat a call, from its first use on. Each child makes the same call on a
new thread, and must end with the right answer before its alarm.
"""

import contextlib
import itertools
import os
import signal
import sys
import threading
import time
import warnings
import zipfile
from pathlib import Path

from hubtail import attach, degrees, fit, survey

EDGES = [(node, node // 3) for node in range(1, 12)]
TABLE = "from,to\n" + "".join(f"{a},{b}\n" for a, b in EDGES)
PLAIN = {"models": "power", "fitness": "none", "aging": "none", "threads": 1}
NAMES = itertools.count()


def write_inputs():
    Path("folder").mkdir()
    for name in "abc":
        Path(f"folder/{name}.csv").write_text(TABLE)
    Path("wide.csv").write_text(TABLE, encoding="utf-16")
    Path("named.txt").write_text("size\n1\n2\n")
    with zipfile.ZipFile("packed.zip", "w") as archive:
        archive.writestr("é.csv", TABLE)
    nodes = "".join(f"node [ id {node} ]\n" for node in range(12))
    edges = "".join(f"edge [ source {a} target {b} ]\n" for a, b in EDGES)
    Path("star.gml").write_text(f"graph [\n{nodes}{edges}]\n")
    rows = "".join(f"{a},{a // 3},2020-W{a:02}-1T10:00:00+02:00\n" for a in range(1, 50))
    Path("dated.csv").write_text("from,to,time\n" + rows)


def count(path):
    return degrees(path, threads=1)


def missing():
    try:
        count("missing.csv")
    except OSError as error:
        return error


def page():
    path = Path(f"{os.getpid()}-{next(NAMES)}.html")
    count([1, 1, 2, 9]).report(path)
    return "<img" in path.read_text()


CALLS = {
    "encoding": lambda: count("wide.csv"),
    "header": lambda: count("named.txt"),
    "archive": lambda: count("packed.zip"),
    "gml": lambda: count("star.gml"),
    "missing": missing,
    "dates": lambda: attach("dated.csv", seed=1, **PLAIN),
    "survey": lambda: survey("folder", replicates=1, seed=1, threads=3),
    "fit": lambda: fit(range(1, 99), replicates=5, resamples=5, seed=1, threads=2),
    "page": page,
}


def on_a_new_thread(call):
    answers = []
    thread = threading.Thread(target=lambda: answers.append(str(call())))
    thread.start()
    thread.join()
    return answers[0]


def main(call, forks):
    done = threading.Event()

    def repeat():
        while not done.is_set():
            call()

    threads = [threading.Thread(target=repeat, daemon=True) for _ in range(3)]
    for thread in threads:
        thread.start()
    for fork in range(forks):
        time.sleep(0.001 if fork else 0)  # the first is in time for the imports
        if (child := os.fork()) == 0:
            signal.alarm(30)
            with contextlib.suppress(Exception):
                Path(f"{fork}.answer").write_text(on_a_new_thread(call))
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0, f"child {fork} hung or crashed"
    done.set()
    for thread in threads:
        thread.join()
    assert {Path(f"{fork}.answer").read_text() for fork in range(forks)} == {str(call())}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    write_inputs()
    main(CALLS[sys.argv[1]], int(sys.argv[2]))
