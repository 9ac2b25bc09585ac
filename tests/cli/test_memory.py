"""Too little memory gives an error or the right answer, and leaves nothing behind."""

import os
import re
import resource
import subprocess
from itertools import count

import pytest
from conftest import BUILD, SANITIZED
from jobs import JOBS, READERS, make, prepare

STARVED = BUILD / "tests" / "starved"
FIGURES = ["--plot", "figures.json", "--report", "page.html"]


def calls(stack):
    """The functions and lines of the addresses that backtrace_symbols() gave."""
    addresses = re.findall(r"starved\(\+(\w+)\)", stack)
    command = ["addr2line", "-pfise", STARVED, *(hex(int(a, 16) - 1) for a in addresses)]
    return subprocess.run(command, input="", capture_output=True, text=True).stdout


def take_outputs(hubtail, inputs):
    made = {name: content for name, content in hubtail.files().items() if name not in inputs}
    for name in made:
        (hubtail.folder / name).unlink()
        if name.endswith(".journal"):  # in the order in which the threads end
            made[name] = set(made[name].splitlines())
    return made


def fault(status, made, right):
    """What is wrong with a run that lacked memory, given the files of one that did not."""
    message = made["stderr"].decode()
    # What a journal keeps, the next run takes for right.
    if not all(made[name] <= right[name] for name in made if name.endswith(".journal")):
        return "the journal has another result"
    if status == 0:
        # A survey goes on after a file that fails, and says why in its row.
        excused = "could not be surveyed" in message and b"memory" in made["stdout"]
        return None if made == right or excused else "the result is another"
    if status != 1 or not re.search(r"^hubtail: .*memory.*\n\Z", message, re.M):
        return f"status {status}: {message}"
    left = [name for name in made if not re.search(r"^std|\.journal$", name)]
    return f"{left} stay" if left else None


def starve(hubtail, arguments):
    inputs, pipes = hubtail.files(), dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    env = os.environ | {"G_SLICE": "always-malloc"}  # GLib's pools would hide leaks
    with subprocess.Popen(
        [STARVED, *arguments], cwd=hubtail.folder, env=env, text=True, **pipes
    ) as starved:

        def run(passing):
            print(passing, file=starved.stdin, flush=True)
            status = int(starved.stdout.readline() or starved.wait())
            made = take_outputs(hubtail, inputs)
            return status, made.pop("stack").decode(), made

        status, _, right = run(10**18)
        assert status == 0, right["stderr"]
        passing = failures = 0
        while True:
            status, stack, made = run(passing)
            assert not (wrong := fault(status, made, right)), f"{wrong}\n{calls(stack)}"
            if not stack:
                break
            passing, failures = int(stack.split()[0]), failures + status
        # LeakSanitizer speaks at the end, to the standard error of the last run.
        with open(f"/proc/{starved.pid}/fd/2") as last_words:
            starved.communicate()
            assert starved.returncode == 0, last_words.read()
    assert failures > 20


@pytest.mark.parametrize("job", [job for job in JOBS if job != "demo"])
def test_each_allocation_may_fail(hubtail, job):
    starve(
        hubtail, [*prepare(hubtail, job, 200), "--threads", "2", *FIGURES * (job not in READERS)]
    )


def test_each_allocation_for_arrays_may_fail(hubtail):
    starve(hubtail, [])


def run_within(hubtail, arguments, megabytes, inputs):
    limit = (int(megabytes * 2**20),) * 2
    process = subprocess.run(
        [hubtail.path, *arguments],
        capture_output=True,
        cwd=hubtail.folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit),
        timeout=300,
    )
    streams = {"stdout": process.stdout, "stderr": process.stderr}
    return process.returncode, take_outputs(hubtail, inputs) | streams


@pytest.mark.skipif(SANITIZED, reason="a sanitizer needs terabytes of addresses")
@pytest.mark.parametrize("job", JOBS)
def test_any_limit_on_memory(hubtail, job):
    """This reaches the allocations of other libraries too. The limit rises until it is enough."""
    # In a survey, one thread's file could take the last bytes that GLib needs for another's.
    threads = "1" if job.startswith("survey") else "2"
    arguments = [*prepare(hubtail, job, 20_000), "--threads", threads, "--plot", "figures.json"]
    inputs = hubtail.files()
    status, right = run_within(hubtail, arguments, 2**20, inputs)
    assert status == 0, right["stderr"]
    megabytes, made = 10, None
    while run_within(hubtail, ["--version"], megabytes, inputs)[0] != 0:  # the loader's needs
        megabytes += 1
    while made != right:
        status, made = run_within(hubtail, arguments, megabytes, inputs)
        assert not (wrong := fault(status, made, right)), f"within {megabytes} MiB, {wrong}"
        megabytes *= 1.07 if megabytes < 70 else 1.3


@pytest.mark.skipif(SANITIZED, reason="a sanitizer needs terabytes of addresses")
def test_any_limit_on_memory_for_a_png(hubtail):
    """The limit falls from just enough, in steps small enough to stop within the drawing."""
    hubtail.write("values.txt", make("values.txt", 3000))
    arguments = ["degrees", "values.txt", "--threads", "1", "--plot", "a.png"]
    inputs = hubtail.files()
    _, right = run_within(hubtail, arguments, 2**20, inputs)
    enough = next(m for m in count(10) if run_within(hubtail, arguments, m, inputs)[0] == 0)
    for step in range(10):
        status, made = run_within(hubtail, arguments, enough - step / 5, inputs)
        assert not (wrong := fault(status, made, right)), wrong
