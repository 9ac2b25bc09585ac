"""The rules of docs/architecture.md on what goes where."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src"
COMMON_HEADERS = {"core", "figures", "frame", "output", "read", "read_network", "report"}


def included(folder, pattern):
    texts = [path.read_text() for path in (SOURCE / folder).rglob("*.[ch]")]
    assert texts
    return set(re.findall(f"^#include {pattern}", "\n".join(texts), re.M))


@pytest.mark.parametrize(
    ("layer", "below"),
    [("core", []), ("data", ["core"]), ("io", ["core", "data"]), ("render", ["core", "io"])],
)
def test_a_layer_includes_only_those_below(layer, below):
    assert included(layer, r'"(\w+)/') == {layer, *below}


@pytest.mark.parametrize("layer", ["io", "render"])
def test_a_layer_includes_no_public_header_of_an_analysis(layer):
    assert included(layer, r"<hubtail/(\S+)\.h>") <= COMMON_HEADERS


def test_no_folder_holds_more_than_40_files():
    tops = ["bench", "calibrate", "cli", "docs", "include", "python", "scripts", "src", "tests"]
    files = [path for top in tops for path in (ROOT / top).rglob("*") if path.is_file()]
    folders = [path.parent for path in files if path.suffix != ".pyc"]
    assert [folder for folder in set(folders) if folders.count(folder) > 40] == []


def test_the_architecture_names_files_that_exist():
    named = re.findall(r"`([\w/]+\.[ch])`", (ROOT / "docs" / "architecture.md").read_text())
    paths = [path.as_posix() for top in ("src", "include") for path in (ROOT / top).rglob("*.[ch]")]
    assert named
    assert [name for name in named if not any(p.endswith(f"/{name}") for p in paths)] == []
