"""A pipe takes the edges' pages without a copy, so they must stay as they were written."""

import os
import subprocess

import pytest


@pytest.mark.parametrize("name", ["csv", "npy"])
def test_pages_held_by_a_reader_are_never_rewritten(hubtail, name):
    arguments = ["grow", "--nodes", "3e6", "--seed", "1", "--threads", "2", "--quiet"]
    hubtail.run(*arguments, "-o", f"edges.{name}")
    held, holder = os.pipe()
    with subprocess.Popen(
        [hubtail.path, *arguments, "--format", name], stdout=subprocess.PIPE, bufsize=0
    ) as process:
        # The first pages wait in a second pipe until the command has ended.
        size = sum(os.splice(process.stdout.fileno(), holder, 16384) for _ in range(2))
        rest = process.stdout.read()
    assert process.returncode == 0
    assert os.read(held, size) + rest == (hubtail.folder / f"edges.{name}").read_bytes()
    os.close(held)
    os.close(holder)
