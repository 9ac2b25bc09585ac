"""The words of a report name only members that some result has.

A member that is null, or that this result lacks, prints as a dash or leaves a sentence out. So
would a misspelt one. These tests tell it apart: no job's result has it, and no code puts it. If
they refuse a path that is right, add a job whose result has it.
"""

import json
import re
from collections import defaultdict
from functools import cache

import pytest
from conftest import BUILD, ROOT, Command
from jobs import JOBS, READERS, prepare

pytestmark = pytest.mark.xdist_group("paths")
STRING = r'"((?:[^"\\\n]|\\.)*)"'
ARGUMENT = r"(?:[^(),;]|\((?:[^()]|\([^()]*\))*\))+"
PUTS = [
    rf"\b(?:\w*put\w*|json_object_set\w*|hubtail_list_family)\({ARGUMENT},({ARGUMENT})",
    r"json_pack\(([^;]*)",
    r"\breturn ([^;(]*);",  # the name of a case
]
LOOK_UPS = [
    rf"hubtail_(?:get|has|is|number_at|warn_if)\({ARGUMENT},({ARGUMENT})",
    rf"hubtail_say_if\({ARGUMENT},{ARGUMENT},({ARGUMENT})",
]
FIELD = r"\{(?!s:)([A-Za-z_][\w.]*)(?::(?:exact|p|[\d%][\w%]*)|\|[^}]*)?\}"


@cache
def read_sources():
    """Without comments or macros for strings, and with each string in one piece."""
    texts = (path.read_text() for path in (ROOT / "src").rglob("*.[ch]"))
    code = re.sub(r"/\*.*?\*/|'.'", "", "\n".join(texts), flags=re.S)
    macros = dict(re.findall(r'^#define (\w+) (".*")$', code, re.M))
    code = re.sub(r"\b[A-Z_]+\b", lambda word: macros.get(word[0], word[0]), code)
    return re.sub(r'(?<!\\)"\s+"(?![,);])', "", code)


def strings_in(*patterns):
    texts = [text for pattern in patterns for text in re.findall(pattern, read_sources())]
    return {string for text in texts for string in re.findall(STRING, text)}


def paths_in(tree, above=""):
    if isinstance(tree, list):
        for item in tree:
            yield from paths_in(item)
    elif isinstance(tree, dict):
        for key, member in tree.items():
            yield above + key
            yield from paths_in(member, f"{above}{key}.")


def stretches(paths):
    """A path may start at any object of a tree."""
    split = [path.split(".") for path in paths]
    return {".".join(k[i:j]) for k in split for j in range(len(k) + 1) for i in range(j)}


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    """Every job's trees, and the paths that it found, found absent, and printed as a dash."""
    lines = defaultdict(list)
    for job in JOBS.keys() - READERS.keys():
        command = Command(tmp_path_factory.mktemp(job))
        command.path = BUILD / "tests" / "traced"
        command.run(*prepare(command, job, 200), "--report", "page.html")
        for line in (command.folder / "trace").read_text().splitlines():
            for kind, value in json.loads(line).items():
                lines[kind].append(value)
    return lines


@pytest.fixture(scope="module")
def unknown(trace):
    """Gives those of some paths that no result has."""
    seen = stretches({*paths_in(trace["tree"]), *trace["found"]})
    put = strings_in(*PUTS)
    known = seen | stretches(put | {path + "_interval" for path in put})
    parents = {path.rpartition(".")[0] for path in seen}

    def is_known(path):
        """In a case that no job has, the code may put a key into an object that it was given."""
        parent, _, key = path.rpartition(".")
        unseen = key not in seen or parent not in parents
        return path in known or (unseen and key in known and parent and is_known(parent))

    return lambda paths: {path for path in paths if not is_known(path)}


def test_each_path_in_the_sources_is_known(unknown):
    fields = {field for text in strings_in(".+") for field in re.findall(FIELD, text)}
    fields -= strings_in(r'\{("[\w-]+"), HUBTAIL_OPTION_')  # in help, {name} is an option
    asked = strings_in(*LOOK_UPS)
    assert "power_law.exponent" in fields and "verdict.code" in asked
    assert unknown(fields | asked) == set()


def test_each_path_that_a_job_finds_absent_is_known(trace, unknown):
    assert trace["absent"] and unknown(trace["absent"]) == set()


def test_a_dash_stands_only_for_null(trace):
    assert "verdict.text" in trace["found"]
    assert set(trace["dash"]) == set()


def test_a_wrong_letter_or_parent_is_noticed(unknown):
    wrong = {"power_law.exponnt", "powerlaw.exponent", "input.exponent", "exponnt"}
    assert unknown({*wrong, "power_law.exponent", "exponent"}) == wrong
