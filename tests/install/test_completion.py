"""Presses Tab, in effect, at the end of a command line."""

import re
from pathlib import Path

import pytest
from conftest import BUILD, ROOT
from installed import run

LIBRARY = Path("/usr/share/bash-completion/bash_completion")
SCRIPT = """
source "$1"; source "$2"; PATH=$3:$PATH; COMP_LINE=$4; COMP_POINT=${#4}; shift 4
COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
handler=$(complete -p hubtail | cut -d' ' -f3)
$handler; echo "${COMPREPLY[@]}"
"""

pytestmark = pytest.mark.skipif(not LIBRARY.exists(), reason="no bash-completion")


def complete(line, folder=None):
    # Bash breaks words at '=' too.
    words = re.findall(r"=|[^= ]+", line) + [""] * line.endswith(" ")
    arguments = [LIBRARY, ROOT / "scripts" / "completion.bash", BUILD, line, *words]
    return set(run("bash", "-c", SCRIPT, "bash", *arguments, cwd=folder).split())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("de", "degrees demo"),
        ("ca", "cascade"),
        ("--v", "--version"),
        ("cascade ", "fit simulate check --help --version"),
        ("cascade s", "simulate"),
        ("cascade fit --min", "--min-size="),
        ("fit --xm", "--xmin= --xmax="),
        ("fit edges.csv --directed --qu", "--quiet"),
        ("fit --degree ", "total in out"),
        ("fit --degree=", "total in out"),
        ("fit --degree=t", "total"),
        ("fit --compare ", "none"),
        ("fit --seed ", ""),
        ("fit ", "edges.csv"),
        ("fit --directed e", "edges.csv"),
        ("fit -o e", "edges.csv"),
        ("grow --start=e", "edges.csv"),
        ("nonsense --", ""),
    ],
)
def test_offers(typed, offered, tmp_path):
    (tmp_path / "edges.csv").touch()
    assert complete(f"hubtail {typed}", tmp_path) == set(offered.split())


@pytest.mark.parametrize("command", ["fit", "grow", "attach", "cascade check"])
def test_every_option_is_offered(command, hubtail):
    text = hubtail.run(*command.split(), "--help").stdout
    assert complete(f"hubtail {command} --") >= set(re.findall(r"(?m)^ .{1,5}(--[a-z-]+=?)", text))
