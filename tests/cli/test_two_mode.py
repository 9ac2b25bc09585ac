"""Two kinds of node, and the direction that the columns' names imply."""

import pytest

ROWS = "1,1\n1,2\n2,1\n2,3\n3,1\n"
USERS, ITEMS = [1, 2, 2], [1, 1, 3]
GML = (  # whose sides alternate
    "graph [\n"
    + "".join(f"node [ id {node} bipartite {node % 2} ]\n" for node in range(6))
    + "".join(f"edge [ source {a} target {b} ]\n" for a, b in ("10", "03", "21", "52", "41"))
    + "]\n"
)


def degrees(hubtail, text, *flags):
    histogram = hubtail.json("degrees", "-", *flags, stdin=text)["histogram"]
    return [
        k for k, n in zip(histogram["degree"], histogram["count"], strict=True) for _ in range(n)
    ]


@pytest.mark.parametrize(
    ("text", "flags", "by"),
    [
        ("user,item\n" + ROWS, [], "names"),
        ("user,item\n" + ROWS, ["--source", "user", "--target", "item"], "names"),
        ("rating,movie_id,userId\n5,1,1\n5,2,1\n4,1,2\n3,3,2\n1,1,3\n", [], "names"),
        ("Customer ID,Product\nann,ann\nann,b\nb,ann\nb,c\nc,ann\n", [], "names"),
        (ROWS, ["--bipartite"], "option"),
        ("% bip unweighted\n" + ROWS.replace(",", " "), [], "format"),
        (GML, [], "format"),
        ("*Vertices 6 3\n*Edges\n4 1\n1 5\n2 4\n6 2\n3 4\n", [], "format"),
    ],
)
def test_sides(hubtail, text, flags, by):
    assert degrees(hubtail, text, *flags) == sorted(USERS + ITEMS)
    assert degrees(hubtail, text, *flags, "--side", "source") == USERS
    assert degrees(hubtail, text, *flags, "--side", "target") == ITEMS
    read = hubtail.json("degrees", "-", *flags, stdin=text)["input"]
    assert (read["bipartite"], read["bipartite_by"], read["side"]) == (True, by, "both")


def test_a_side_goes_by_its_column(hubtail):
    text = "user,item\n" + ROWS
    assert degrees(hubtail, text, "--side", "item") == ITEMS
    assert degrees(hubtail, text, "--side", "1", "--source", "item") == USERS
    assert degrees(hubtail, text, "--side", "source", "--source", "item") == ITEMS


def test_a_side_keeps_its_nodes_without_edges(hubtail):
    matrix = "%%MatrixMarket matrix coordinate pattern general\n2 4 2\n1 1\n1 2\n"
    assert degrees(hubtail, matrix, "--side", "source") == [0, 2]
    assert degrees(hubtail, matrix, "--side", "target") == [0, 0, 1, 1]
    assert degrees(hubtail, "user,item\n1,1\n2,\n", "--side", "user") == [0, 1]
    assert degrees(hubtail, "*Vertices 5 2\n*Edges\n3 1\n", "--side", "target") == [0, 0, 1]


def test_the_names_can_be_overruled(hubtail):
    assert degrees(hubtail, "user,item\n" + ROWS, "--no-bipartite") == [2, 2, 2]
    assert degrees(hubtail, "author,book,size\n1,1,7\n1,2,5\n") == [5, 7]


def test_reports_say_what_the_names_did(hubtail):
    path = hubtail.write("a.csv", "user,item\n" + "".join(f"{i},{99 // i}\n" for i in range(1, 99)))
    assert '"user" and "item" as two kinds of node' in hubtail.run("degrees", path).stderr
    assert hubtail.run("degrees", path, "--side", "item").stderr == ""
    words = hubtail.words("fit", path, "--side", "item", "--replicates", 0, "--resamples", 0)
    assert "two kinds of node, by the columns' names" in words
    assert "those of the targets alone, 18 nodes" in words
    for flags, expected in ([], "names"), (["--no-bipartite"], None):
        survey = hubtail.json("survey", path, "--replicates", 5, *flags)
        assert survey["networks"][0]["input"]["bipartite_by"] == expected
    assert "bipartite" in hubtail.error("grow", "--nodes", 500, "--start", path)


@pytest.mark.parametrize(
    ("text", "flags", "status", "message"),
    [
        ("from,to\n" + ROWS, ["--side", "source"], 1, "add --bipartite"),
        ("user,item,x\n1,1,1\n", ["--side", "x"], 1, "--side takes source, target"),
        ("user,item\n" + ROWS, ["--side", "item", "--degree", "in"], 2, "with --side"),
        ("x\n1\n", ["--bipartite", "--column", "x"], 2, "--bipartite is for an edge list"),
        ("% bip unweighted\n1 1\n", ["--no-bipartite"], 1, "declares two kinds"),
    ],
)
def test_refusals(hubtail, text, flags, status, message):
    assert message in hubtail.error("degrees", "-", *flags, stdin=text, status=status)


def test_citations_have_a_direction(hubtail):
    text = "cited,citing\n1,2\n1,3\n2,3\n1,4\n"
    assert degrees(hubtail, text, "--degree", "in") == [0, 0, 1, 3]
    for command in ("degrees", "attach"):
        assert hubtail.json(command, "-", stdin=text)["input"]["directed"]
        assert not hubtail.json(command, "-", "--undirected", stdin=text)["input"]["directed"]
    survey = hubtail.json("survey", hubtail.write("a.csv", text), "--replicates", 5)
    assert survey["networks"][0]["input"]["directed"]


def apart(sources, targets, rows=60):
    return "from,to\n" + "".join(f"u{i % sources},f{i % targets}\n" for i in range(rows))


@pytest.mark.parametrize(
    ("text", "flags", "by"),
    [
        (apart(10, 11), [], "ids"),
        (apart(10, 11), ["--no-bipartite"], None),
        (apart(10, 11) + "f1,f2\n", [], None),
        (apart(10, 11) + "f1,\n", [], None),
        (apart(10, 9), [], None),
        (apart(60, 11), [], None),
    ],
)
def test_attach_needs_evidence_from_ids(hubtail, text, flags, by):
    read = hubtail.json("attach", "-", "--models", "power", *flags, stdin=text)["input"]
    assert (read["bipartite"], read["bipartite_by"]) == (by is not None, by)


def test_a_lone_source_of_two_modes_is_left_out(hubtail):
    rows = [f"u{i % 10},f{i % 11},{17 * 10**17 + i}\n" for i in range(60)]
    whole = hubtail.json("attach", "-", "--windows", 2, stdin="from,to,time\n" + "".join(rows))
    rows.insert(7, "u99,,5\n")
    gap = hubtail.json("attach", "-", "--windows", 2, stdin="from,to,time\n" + "".join(rows))
    assert (gap["input"]["missing"], gap["input"]["entry_rows"]) == (1, 0)
    assert gap["windows"] == whole["windows"]
