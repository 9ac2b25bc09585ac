"""What the tests of installed copies share."""

import json
import lzma
import math
import os
import subprocess

import pytest

# Quantiles of a Pareto law from 1, and the closed form of their exponent's estimate.
SAMPLE = [((i + 0.5) / 1000) ** (-1 / 1.5) for i in range(1000)]
EXPONENT = 1 + len(SAMPLE) / sum(map(math.log, SAMPLE))


def run(*command, stdin="", cwd=None, **env):
    process = subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | env,
        timeout=900,
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def check_command(program, folder):
    """Fits the sample and draws it, and reads a file that needs the other two modules."""
    figure = folder / "command.pdf"
    options = ["--xmin", "1", "--json", "--plot", figure]
    report = json.loads(run(program, "fit", "-", *options, stdin="\n".join(map(str, SAMPLE))))
    assert report["power_law"]["exponent"] == pytest.approx(EXPONENT, rel=1e-9)
    assert b"/FontDescriptor" in figure.read_bytes()
    pajek = folder / "network.net.xz"
    pajek.write_bytes(lzma.compress(b"*Vertices 3\n*Edges\n1 2\n2 3\n"))
    assert run(program, "degrees", pajek) == "degree,count\n1,2\n2,1\n"


def check_deb(package, folder):
    run("dpkg", "--extract", package, folder)
    check_command(folder / "usr/bin/hubtail", folder)
    for name in (
        "share/man/man1/hubtail.1.gz",
        "share/bash-completion/completions/hubtail",
        "share/zsh/vendor-completions/_hubtail",
        "share/fish/vendor_completions.d/hubtail.fish",
        "share/doc/hubtail/copyright",
        "include/hubtail/hubtail.h",
    ):
        assert (folder / "usr" / name).is_file()
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libc6", "libgsl", "libexpat", "libcairo"))
    assert "-dev" not in depends
