"""Real cascades and the options that read them, through the command."""

import csv
from collections import Counter

import pytest


def fit(hubtail, *arguments, **keywords):
    return hubtail.json("cascade", "fit", *arguments, **keywords)


@pytest.mark.reference("forests.tsv")
def test_reference_forests(hubtail, data, row):
    forest = fit(hubtail, data / row["file"], *row["options"].split())["forest"]
    assert (forest["trees"], forest["nodes"]) == (int(row["trees"]), int(row["nodes"]))
    for name in "size", "height", "median_depth", "width", "virality":
        assert forest["largest"][name] == pytest.approx(float(row[f"largest_{name}"]), rel=1e-9)


def test_every_file_of_counts(hubtail, data):
    kinds = set()
    for path in sorted((data / "cascades").iterdir()):
        rows = list(csv.DictReader(path.read_text().splitlines()))
        if "count" not in rows[0]:
            continue
        found = fit(hubtail, path)["input"]
        expected = Counter()
        for row in rows:
            count = int(row["count"])
            expected["cases"] += count * int(row.get("size", 1))
            if "size" in row:
                expected["clusters"] += count
                expected["index_cases"] += count * int(row.get("index_cases", 1))
        assert {name: found[name] for name in expected} == expected, path.name
        kinds.add(found["kind"])
    assert kinds == {"offspring", "sizes"}


def test_the_report_says_what_was_read(hubtail):
    text = "Infectee;Infector\n1;-1\n2;1\n3;1\n4;2\n5;3\n"
    report = hubtail.run("cascade", "fit", "-", "--unlinked", 2, stdin=text).stdout
    assert (
        "Standard input: 3 trees with 7 cases. The largest has 5 cases, height 2, median depth 1, "
        "width 2 and virality 2. The totals include 2 unlinked cases. In 1 row, the parent only "
        'marks a root. Read the parent from "Infector" and the child from "Infectee".'
    ) in " ".join(report.split())


@pytest.mark.parametrize(
    ("rows", "options", "words"),
    [
        ("parent,child a,b NA,NA", [], "left out 1 row"),
        ("parent,child a,b b,NA", [], "the child is missing in 1 row"),
        ("parent,child a,b a,b", [], "dropped 1 repeated row"),
        ("parent,child a,c b,c", ["--first-parent"], "gave a case another parent"),
        ("id,parent b,a c,a", [], "added a root for 1 parent"),
        ("tree,parent,child 1,a,b 1,c,d", [], "which adds 1 tree"),
        ("parent,child 0,1 0,2", [], 'read "0", which is never a child, as a case'),
    ],
)
def test_nothing_is_dropped_or_joined_silently(hubtail, rows, options, words):
    result = fit(hubtail, "-", *options, stdin=rows.replace(" ", "\n"))
    assert any(words in warning for warning in result["warnings"])


@pytest.mark.parametrize(
    ("rows", "options", "cases"),
    [
        ("id,parent 1,0 2,1 3,0", ["--no-parent", "0"], 3),
        ("id,parent 1,1 2,1 3,3", ["--no-parent", "self"], 3),
        ("g,parent,child 1,a,c 2,b,c", ["--tree", "g"], 4),
        ("source,target 2,1 3,1", ["--parent", "2", "--child", "1"], 3),
        ("1,5 2,3", ["--as", "sizes"], 11),
        ("0,5 2,3", ["--as", "offspring"], 8),
        ("size,age 3,30 1,31", ["--column", "size"], 4),
        ("ann,bob cy,di", ["--no-header"], 4),
    ],
)
def test_the_option_that_a_message_names_settles_it(hubtail, rows, options, cases):
    text = rows.replace(" ", "\n")
    assert options[0] in hubtail.error("cascade", "fit", "-", stdin=text)
    assert fit(hubtail, "-", *options, stdin=text)["input"]["cases"] == cases


@pytest.mark.parametrize("word", ["none", "None"])
def test_tree_none_does_not_make_a_header_of_a_root_marked_none(hubtail, word):
    path = hubtail.write("pairs.csv", "none,ann\nbob,cat\nbob,dan\ncat,eve\n")
    assert "may be a header" in hubtail.run("cascade", "fit", path, "--tree", word, status=1).stderr
    assert fit(hubtail, path, "--tree", word, "--no-header")["forest"]["nodes"] == 5
