"""Cascades written as Newick trees."""

import csv
import gzip
import random

import pytest


def trees(hubtail, text, *options):
    """The table of one row a tree."""
    hubtail.run("cascade", "fit", hubtail.write("trees", text), "-o", "rows.csv", *options)
    with open(hubtail.folder / "rows.csv", newline="") as rows:
        return list(csv.DictReader(rows))


def test_random_trees_match_their_links(hubtail):
    draw, links = random.Random(1), ["parent,child"]

    def write(parent):
        name = f"n{len(links)}"
        links.append(f"{parent},{name}")
        children = ",".join(write(name) for _ in range(draw.choice([0, 0, 0, 0, 1, 2, 3])))
        return (f"({children})" if children else "") + name + draw.choice(["", ":1.5e-3", "[c]"])

    text = "".join(write("NA") + ";\n" for _ in range(3000))
    assert len(text) > 1 << 16
    assert trees(hubtail, text) == trees(hubtail, "\n".join(links))


@pytest.mark.parametrize(
    ("text", "root"),
    [
        ("((c,d)b,e)a;", "a"),
        ("((,),);", ""),
        ("[&R] ((c:1,d:2)0.95:1e-3,e[&x={1,2}, [y)]])a:0;\n", "a"),
        (
            "\ufeff# made by hand\r\n(\r\n ('c,(' , \"d;\")b,\r\n O'Neil\r\n) 'it''s a' ;\r\n",
            "it's a",
        ),
        (gzip.compress("((c,d)b,e)größe;".encode("utf-16")), "größe"),
    ],
)
def test_ways_to_write_one_tree(hubtail, text, root):
    (row,) = trees(hubtail, text)
    assert (row["root"], row["size"], row["height"], row["width"]) == (root, "5", "2", "2")


def test_lone_cases_and_trees_on_one_line(hubtail):
    rows = trees(hubtail, "x;\n(b)a;(a,a)a; y;", "--unlinked", 1)
    assert [row["size"] for row in rows] == ["1", "2", "3", "1", "1"]


def test_a_chain_a_million_deep(hubtail):
    (row,) = trees(hubtail, "(" * 10**6 + ")" * 10**6 + ";")
    assert (float(row["size"]), float(row["height"])) == (10**6 + 1, 10**6)


def test_check_reads_it(hubtail):
    text = "((c,d)b,e)a;\n(b)a;\n" * 5
    assert hubtail.json("cascade", "check", "-", "--trees", 100, stdin=text)["input"]["cases"] == 35


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("(a,b)", "no semicolon"),
        ("(a,b)c (d);", "needs a semicolon"),
        ("((a)(b));", "needs a comma"),
        ("((a,b);", "still open"),
        ("(a,b));", "outside any"),
        ("(a b,c);", '"b" is out of place'),
        ("(a:x,c);", '"x" is not a branch length'),
        ("(a:1:2,c);", "second branch length"),
        ("('a,\nb);", "a quote opens here"),
        ("(a[,\nb);", "a comment opens here"),
        ("(a],b);", "closes no comment"),
        (";", "an empty tree"),
        ("(a\0);", "a zero byte"),
        pytest.param("a" * 5000, "limit of 4096", id="long"),
    ],
)
def test_faults_name_their_line(hubtail, second, message):
    said = hubtail.error("cascade", "fit", "-", stdin="(a,b);\r\n" + second)
    assert "line 2: " in said
    assert message in said


@pytest.mark.parametrize(
    "text",
    ["(a),(b)\n(a),(c)\n", "(a);(b)\n(a);(c)\n", "(a)\t(b)\n(a)\t(c)\n", "(a) (b)\n(a) (c)\n"]
    + [f"{title}\nparent;child\na;b\na;c\n" for title in ["(draft)", "(draft);", "(draft);;"]],
)
def test_a_table_may_start_with_a_bracket(hubtail, text):
    assert [row["size"] for row in trees(hubtail, text, "--parent", 1, "--child", 2)] == ["3"]


def test_what_does_not_go_with_it(hubtail):
    assert "Newick" in hubtail.error("cascade", "fit", "-", "--as", "sizes", stdin="(a);", status=2)
    assert "NEXUS" in hubtail.error("cascade", "fit", "-", stdin="#NEXUS\nbegin trees;\n")
    assert "Newick" in hubtail.error("degrees", "-", stdin="(a,b)c;\n")
