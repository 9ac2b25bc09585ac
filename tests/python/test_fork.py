"""A child that is forked during a call can make that call."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BUILD
from forking import CALLS


@pytest.mark.parametrize("call", [call for call in CALLS if call != "page"])
def test_a_child_makes_the_call(call, tmp_path):
    process = subprocess.run(
        [sys.executable, Path(__file__).with_name("forking.py"), call, "100"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(BUILD / "python")},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert process.returncode == 0, process.stderr
