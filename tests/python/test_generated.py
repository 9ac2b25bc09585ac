"""The files that come from the rows of options."""

import subprocess
import sys

from conftest import BUILD, ROOT


def test_no_generated_file_is_stale():
    command = [sys.executable, "-m", "scripts.generate", BUILD.resolve(), "--check"]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
