"""What attach reads besides edges, and the table of nodes that it writes."""

import csv
from collections import Counter

import pytest
from jobs import edges, table

EDGES = edges(200)
TIMED = table("from,to,time", ((s, t, 1000 + s) for s, t in EDGES))
DATED = table("from,to,date", ((s, t, f"{1 + s // 4}/02/2024") for s, t in EDGES))
ROWS = table("from,to", EDGES)
QUICK = ["--models", "power"]


def test_entries_add_the_nodes_without_edges(hubtail):
    nodes = hubtail.write(
        "nodes.csv", table("id,born", ((i, 1000 + i % 100) for i in range(3, 110)))
    )
    report = hubtail.json(
        "attach", "-", *QUICK, "--node-table", nodes, "--entry", "born", stdin=TIMED
    )
    assert report["options"]["entry"] == "born"
    assert (report["input"]["added_nodes"], report["input"]["without_entry"]) == (10, 3)
    assert any("no entry for 3 nodes" in warning for warning in report["warnings"])


def test_rows_without_a_target(hubtail):
    read = hubtail.json("attach", "-", *QUICK, stdin=TIMED + "500,,1050\n501,,\n,1,1050\n")["input"]
    assert (read["entry_rows"], read["missing"]) == (1, 2)


@pytest.mark.parametrize(
    ("text", "end", "expected"),
    [
        (TIMED, "1020.5", 1020.5),
        (TIMED, "50%", 1000 + EDGES[round(len(EDGES) / 2 + 0.1) - 1][0]),
        (DATED, "2024-02-03", "2024-02-03"),
        (DATED, "03/02/2024", "2024-02-03"),
        (ROWS, "30", 30),
        (ROWS, "10%", round(len(EDGES) / 10)),
    ],
)
def test_history(hubtail, text, end, expected):
    report = hubtail.json("attach", "-", *QUICK, "--history", end, stdin=text)
    assert (report["options"]["history"], report["input"]["history_end"]) == (end, expected)


def test_an_empty_history_is_pointed_out(hubtail):
    assert (
        "changes nothing" in hubtail.run("attach", "-", *QUICK, "--history", 20, stdin=TIMED).stderr
    )


@pytest.mark.parametrize(
    ("text", "flags", "status", "message"),
    [
        (TIMED, ["--history", "100%"], 2, "--history takes a share from 0%"),
        (TIMED, ["--history", "%"], 2, "--history takes a share from 0%"),
        (TIMED, ["--history", "2024-02-03"], 2, "like the times, a number"),
        (TIMED, ["--history", ""], 2, "--history"),
        (TIMED, ["--history", "5000"], 1, "leaves none to score"),
        (DATED, ["--history", "2024"], 2, "like the times, a date"),
        (ROWS, ["--history", "2.5"], 2, "a row's number"),
        (TIMED, ["--entry", "born"], 2, "--node-table"),
        (TIMED, ["--node-table", "nodes.csv"], 2, "--features or --entry"),
        (TIMED, [*QUICK, "--fitness", "gamma"], 2, "--fitness needs joint"),
        (TIMED, [*QUICK, "--aging", "auto"], 2, "--aging needs joint"),
        (TIMED, [*QUICK, "--write-nodes", "out.csv"], 2, "--write-nodes needs joint"),
    ],
)
def test_refusals(hubtail, text, flags, status, message):
    assert message in hubtail.error("attach", hubtail.write("a.csv", text), *flags, status=status)


def test_nodes_are_written_with_their_ids(hubtail):
    names = {0: "=1+1", 1: '"a, ""long"" name"', 2: "-7", 3: "007"}
    text = table("from,to", ([names.get(end, f"n{end}") for end in edge] for edge in EDGES))
    hubtail.run("attach", "-", "--write-nodes", "out.csv", stdin=text)
    header, *rows = csv.reader(hubtail.texts()["out.csv"].splitlines())
    assert header == ["node", "degree", "choices", "expected", "fitness", "low", "high"]
    names |= {0: "'=1+1", 1: 'a, "long" name'}
    degrees = Counter(names.get(end, f"n{end}") for edge in EDGES for end in edge)
    assert {row[0]: int(row[1]) for row in rows} == degrees
    assert all(float(row[5]) <= float(row[4]) <= float(row[6]) for row in rows)


def test_the_nodes_of_two_modes_are_the_targets(hubtail):
    text = table("user,item", ((s // 3, t) for s, t in EDGES))
    process = hubtail.run("attach", "-", "--write-nodes", "-", stdin=text)
    rows = list(csv.reader(process.stdout.splitlines()))[1:]
    degrees = Counter(t for _, t in {(s // 3, t) for s, t in EDGES})
    assert sorted((int(row[0]), int(row[1])) for row in rows) == sorted(degrees.items())


@pytest.mark.parametrize("name", ["a.csv", "nodes.csv"])
def test_nodes_replace_no_input(hubtail, name):
    hubtail.write("a.csv", TIMED)
    hubtail.write("nodes.csv", "id,born\n0,1\n")
    before, flags = hubtail.files(), ["--node-table", "nodes.csv", "--entry", "born"]
    assert "input" in hubtail.error("attach", "a.csv", *flags, "--write-nodes", name, status=2)
    assert hubtail.files() == before
