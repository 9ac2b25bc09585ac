"""A child that is forked during a call can make that call."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BUILD
from forking import CALLS


@pytest.mark.parametrize("call", CALLS)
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


def test_functions_with_locks_of_their_own_are_guarded():
    """Some hold theirs too briefly, or too seldom, for a trial to catch."""
    locking = re.compile(
        r"U (g_(regex_|time_zone_|date_time_(new|format)|iconv_open|convert|strerror|dir_open|"
        r"file_(read_link|[gs]et_contents)|get_charset|random_|quark_|once_|set_error)\w*|"
        r"iconv_open|newlocale|setlocale|mktime|timegm|(gm|local)time\w*)$",
        re.M,
    )
    symbols = subprocess.check_output(["nm", "--undefined-only", BUILD / "libhubtail.a"], text=True)
    users = [part for part in symbols.split("\n\n") if locking.search(part)]
    assert users
    assert [part.split()[0] for part in users if "hubtail_delay_forks" not in part] == []
