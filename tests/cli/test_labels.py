"""Users' text stays text in every output: as a file's name, a column, id, group or feature."""

import csv
import io
import json
import os
import shutil
import subprocess
import warnings
from xml.etree import ElementTree

import pytest
from conftest import SANITIZED
from jobs import edges, make
from test_html import Page

PLAIN = "plainword"
MARKUP = "<b>&amp;$x^${seed}%s-->]]>"
LABELS = ["=1+1", "@x", "-2+3", "+x", MARKUP, '"it\'s" \\ a.b', "a\n=b\tc", os.fsdecode(b"caf\xe9")]
FEW = "--replicates 20"

# The rows of the file whose name is the label, in which @ is the label too, and the command.
USES = {
    "fit": (
        [("id", "@"), *((i, 1000 // i) for i in range(1, 99))],
        f"fit --header --column 2 {FEW} --resamples 20 -- @",
    ),
    "degrees": (
        [("@", "to"), *edges(60), ("@", 1)],
        "degrees --header --as edges --source 1 --target 2 -- @",
    ),
    "survey": (
        [("source", "target", "layer"), *((*e, "@" if e[0] % 2 else "x") for e in edges(200))],
        f"survey {FEW} -o out.csv -- @",
    ),
    "grow": (
        [("source", "target"), ("@", "a"), ("a", "b")],
        "grow --nodes 50 --start=@ -o out.csv",
    ),
    "grow-graphml": (
        [("fitness",), *[(1,), (2,)] * 25],
        "grow --nodes 50 --fitness=@ -o out.graphml",
    ),
    "grow-mtx": ([("source", "target"), ("@", "a")], "grow --nodes 50 --start=@ -o out.mtx"),
    "attach": (
        [("id", "@"), *((i, "@" if i % 3 else "x") for i in range(100))],
        "attach timed.csv --node-table=@ --features=degree,same:@ --windows 2",
    ),
    "cascade-fit": (
        [("tree", "parent", "child"), ("@", "@", "a"), ("@", "@", "b"), ("t", "c", "@")],
        "cascade fit -o out.csv -- @",
    ),
    "cascade-check": (
        [("parent", "child"), ("@", "a"), ("@", "b"), ("a", "c"), ("d", "e")],
        "cascade check --trees 200 -- @",
    ),
    "cascade-simulate": (
        [("offspring", "count"), (0, 5), (1, 3), (2, 2)],
        "cascade simulate --offspring=@ --size 9 --trees 20 -o out.csv",
    ),
}


def valid(label):
    return os.fsencode(label).decode(errors="replace")


def printable(label):
    return valid(label).replace("\n", "?").replace("\t", "?")


def prepare(hubtail, use, label):
    """A table is text, so within the file a bad byte is already U+FFFD."""
    rows, command = USES[use]
    cells = [[valid(label) if cell == "@" else cell for cell in row] for row in rows]
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(cells)
    hubtail.write(label, text.getvalue())
    hubtail.write("timed.csv", make("timed.csv", 200))
    words = command.replace(" -", " --seed 1 -", 1).split()
    return [w.replace("@", valid(label) if "--features" in w else label) for w in words]


def outputs(hubtail, use, label):
    words = prepare(hubtail, use, label)
    at = words.index("--seed")
    words[at:at] = ["--report", "page.html", "--plot", "figures.json"]
    hubtail.run(*words)
    page = Page(hubtail.folder / "page.html")
    table = hubtail.folder / "out.csv"
    return {
        "tags": page.tags,
        "cells": page.rows,
        "title": page.inside["h1"],
        "methods": page.inside["methods"],
        "figures": json.loads((hubtail.folder / "figures.json").read_text()),
        "table": table.exists() and list(csv.reader(io.StringIO(table.read_text()))),
    }


def replaced(value, label):
    if isinstance(value, dict):
        return {key: replaced(member, label) for key, member in value.items()}
    if isinstance(value, list):
        return [replaced(item, label) for item in value]
    return value.replace(label, PLAIN) if isinstance(value, str) else value


@pytest.mark.parametrize("use", USES)
def test_a_label_changes_nothing_but_itself(hubtail, use):
    plain = outputs(hubtail, use, PLAIN)
    for label in LABELS:
        seen = outputs(hubtail, use, label)
        guard = "'" if label[0] in "=+-@" else ""
        seen["table"] = replaced(seen["table"], guard + valid(label))
        for name in "cells", "title", "methods", "figures":
            seen[name] = replaced(replaced(seen[name], printable(label)), " ".join(label.split()))
        assert seen == plain, label
        if use == "grow-graphml":
            ElementTree.parse(hubtail.folder / "out.graphml")
        if use == "grow-mtx":
            assert hubtail.json("degrees", "out.mtx")["input"]["nodes"] == 50


@pytest.mark.parametrize("label", LABELS)
def test_a_label_is_drawn_as_it_is(hubtail, label):
    words = [*prepare(hubtail, "attach", label), "--models", "logit"]  # whose legend cuts nothing
    for name in "plot.svg", "plot.png", "plot.pdf":
        hubtail.run(*words, "--plot", name)
    texts = ElementTree.parse(hubtail.folder / "plot.svg").iterfind(".//{*}text")
    letters = "".join(printable(label).split())
    assert f"same:{letters}" in "".join(word for text in texts for word in text.text.split())
    if not shutil.which("pdftotext"):
        pytest.skip("no pdftotext")
    drawn = subprocess.check_output(["pdftotext", hubtail.folder / "plot.pdf", "-"], text=True)
    assert letters in "".join(drawn.split())


@pytest.mark.skipif(SANITIZED, reason="this build has no Python package")
@pytest.mark.parametrize("label", LABELS)
def test_a_label_in_a_notebook(hubtail, label, monkeypatch):
    from hubtail import HubtailWarning, attach
    from matplotlib.figure import Figure

    prepare(hubtail, "attach", label)
    monkeypatch.chdir(hubtail.folder)
    warnings.simplefilter("ignore", HubtailWarning)
    result = attach("timed.csv", node_table=label, features=[f"same:{valid(label)}"], windows=2)
    page = Page(hubtail.folder / hubtail.write("cell.html", result._repr_html_()))
    assert "b" not in page.tags
    assert any(printable(label) in cell for row in page.rows for cell in row)
    for name in result.figure_names():
        result.plot(Figure().subplots(), name).figure.savefig(svg := io.StringIO(), format="svg")
        assert name != "coefficients" or "same:" in svg.getvalue()


def test_a_message_holds_no_control_character(hubtail):
    assert "a?[2J?b" in hubtail.error("fit", "a\x1b[2J\nb")
