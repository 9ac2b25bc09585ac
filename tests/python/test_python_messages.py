"""Messages name options as keywords, and leave users' text as it is."""

import re
from pathlib import Path

import hubtail as package
import pandas as pd
import pytest
from hubtail import DataError, HubtailWarning, OptionError, cascade
from hubtail._native import ffi, lib

SOURCES = Path(__file__).parents[2] / "src"
TOKEN = re.compile(r"""/\*.*?\*/|'(?:\\.|[^'])'|((?:"(?:\\.|[^"\\])*"\s*)+)""", re.S)
LOOKALIKES = ["--min-size", "--as sizes", "x --undirected"]


def literals():
    for path in SOURCES.rglob("*.[ch]"):
        for pieces in filter(None, TOKEN.findall(path.read_text())):
            yield path.name, re.sub(r'(?<!\\)"\s*"', "", pieces)


def option_names():
    index = 0
    while analysis := lib.hubtail_analysis_at(index):
        place = 0
        while row := lib.hubtail_option_at(analysis, place):
            yield from (ffi.string(name).decode() for name in (row.name, row.opposite) if name)
            place += 1
        index += 1


def test_every_option_in_a_message_exists():
    option = re.compile(r"(?<!var\()(?<![{;])--([a-z][a-z-]*|%s)")  # not CSS; a name takes %-s
    named = {(file, name) for file, text in literals() for name in option.findall(text)}
    known = set(option_names())
    assert len(named) > 100
    assert not {(file, name) for file, name in named if name not in known}


def refusal(function, *arguments, **keywords):
    with pytest.raises((DataError, OptionError, OSError)) as caught:
        function(*arguments, **keywords)
    return str(caught.value)


@pytest.mark.parametrize("text", LOOKALIKES)
def test_errors_keep_paths_columns_ids_and_cells(hubtail, monkeypatch, text):
    monkeypatch.chdir(hubtail.folder)
    assert text in refusal(package.fit, text)
    hubtail.write(text, f"{text},b,c\n1.5,2.5,3.5\n")
    message = refusal(package.fit, text, column=f"{text}2")
    assert message.startswith(f'{text}, line 1: the columns are "{text}", "b", "c"; ')
    assert f"column='{text}2' matches none" in message
    message = refusal(package.survey, text, weight=f"{text}2")
    assert text in message.partition(", line 1")[0]
    assert f"weight='{text}2' matches none" in message

    hubtail.write(text, f"value,b\n1,1\n2,1\n{text},1\n")
    assert f'4: "{text}" in column 1 is not a' in refusal(package.fit, text, column="value")
    links = pd.DataFrame({"parent": ["a", "b"], "child": [text, text]})
    message = refusal(cascade.fit, links)
    assert f'"{text}" has two parents' in message
    assert "give first_parent=True to keep the first, tree= if ids" in message
    assert "or parent=2 child=1 if" in message


@pytest.mark.parametrize("text", LOOKALIKES)
def test_warnings_keep_paths_and_cells(hubtail, monkeypatch, text):
    monkeypatch.chdir(hubtail.folder)
    hubtail.write(text, "parent,child,onset\na,b,01/02/2020\na,c,03/04/2020\n")
    with pytest.warns(HubtailWarning) as caught:
        result = cascade.check(text, trees=40)
    [spelt] = [str(w.message) for w in caught if "read no onsets" in str(w.message)]
    assert spelt.startswith(f"read no onsets, because {text}, line 2")
    assert "give date_order='dmy' or date_order='mdy'; name their column with onset=," in spelt
    assert any("give --date-order dmy or" in warning for warning in result.warnings)


def test_advice_is_in_keywords_and_the_json_is_the_commands(hubtail):
    hubtail.write("a.csv", "size\n" + "1\n" * 3 + "2\n3\n5\n8\n13\n" * 40)
    with pytest.warns(HubtailWarning):
        result = cascade.fit(hubtail.folder / "a.csv")
    assert result.verdict.text == hubtail.json("cascade", "fit", "a.csv")["verdict"]["text"]
    assert "--detection complete" in result.verdict.text
    for shown in (str(result), result._repr_html_().partition("</style>")[2]):
        assert re.search("detection=('|&apos;|&#39;)complete", shown)
        assert "--" not in shown
