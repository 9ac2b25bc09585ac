"""Fixtures for the tests that run the command."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("HUBTAIL_BUILD", ROOT / "build"))
SHARED = Path(os.environ.get("HUBTAIL_TEST_DATA", ROOT.parent / "shared")).resolve()
SANITIZED = any(
    re.search(r"^HUBTAIL_SANITIZE:STRING=.", cache.read_text(), re.M)
    for cache in BUILD.glob("CMakeCache.txt")
)

# Python cannot load a library that was built with sanitizers, so that build has no package.
sys.path.append(str(BUILD / "python"))
collect_ignore = [] if (BUILD / "python").is_dir() else ["python"]


class Command:
    """Runs hubtail in a scratch folder."""

    path = BUILD / "hubtail"

    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, stdin="", status=0, env=None):
        """Checks the exit status and returns the finished process."""
        process = subprocess.run(
            [self.path, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self.folder,
            # A sanitizer's find must not pass for the exit status of bad data.
            env=os.environ
            | {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}
            | (env or {}),
            timeout=300,
        )
        assert process.returncode == status, process.stderr
        return process

    def json(self, *arguments, **keywords):
        return json.loads(self.run(*arguments, "--json", **keywords).stdout)

    def words(self, *arguments, **keywords):
        """The text report on one line."""
        return " ".join(self.run(*arguments, **keywords).stdout.split())

    def error(self, *arguments, status=1, **keywords):
        """Checks that the command fails and prints no result, and returns its message."""
        process = self.run(*arguments, status=status, **keywords)
        assert process.stdout == ""
        return process.stderr

    def write(self, name, content):
        """Saves text or bytes in the scratch folder, and returns the name."""
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def files(self):
        """The bytes of each file in the scratch folder, by name."""
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def texts(self):
        return {name: content.decode() for name, content in self.files().items()}


@pytest.fixture
def hubtail(tmp_path):
    return Command(tmp_path)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    from browser import Browser

    if not shutil.which("chromium"):
        pytest.skip("no chromium")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def data():
    """The folder of public data sets."""
    if not (SHARED / "data").is_dir():
        pytest.skip("no data sets: set HUBTAIL_TEST_DATA")
    return SHARED / "data"


@pytest.fixture
def stored():
    """The folder of what a user of 0.1.0 saved."""
    folder = SHARED / "stored" / "0.1.0"
    if not folder.is_dir():
        pytest.skip("no files stored by 0.1.0: set HUBTAIL_TEST_DATA")
    return folder


def pytest_generate_tests(metafunc):
    """Runs a test marked reference(TABLE) once for each `row` of that reference table."""
    if marker := metafunc.definition.get_closest_marker("reference"):
        table = SHARED / "reference" / marker.args[0]
        rows = []
        if table.exists():
            rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))
        metafunc.parametrize("row", rows, ids=lambda row: " ".join(list(row.values())[:3]))


def pytest_make_parametrize_id(val, argname):
    """Names bytes by their argument. Packed bytes hold the time at which they were made, and the
    processes that share the tests must agree on each test's name."""
    return argname if isinstance(val, bytes) else None
