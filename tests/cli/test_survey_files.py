"""Folders, outputs and resuming."""

import csv
import hashlib
import json
import os
import re
import subprocess
from pathlib import Path

import networkx as nx
import pytest


def edges(seed, nodes=300):
    graph = nx.barabasi_albert_graph(nodes, 2, seed=seed)
    return "source,target\n" + "".join(f"{u},{v}\n" for u, v in graph.edges)


@pytest.fixture
def nets(hubtail):
    (hubtail.folder / "nets/b/.hidden").mkdir(parents=True)
    names = ["nets/a.csv", "nets/b/c.csv", "nets/d.csv"]
    for seed, name in enumerate([*names, "nets/.e.csv", "nets/b/.hidden/f.csv"]):
        hubtail.write(name, edges(seed))
    return names


def listed(hubtail, *arguments):
    return [network["file"] for network in hubtail.json("survey", *arguments)["networks"]]


def resumed(hubtail, *arguments, old=False):
    """An `old` row keeps the last digits that its own release's exp and log gave."""
    process = hubtail.run("survey", "nets", "--resume", "log", *arguments)
    fresh = hubtail.run("survey", "nets", *arguments).stdout
    if old:
        expected = json.loads(fresh, parse_float=lambda text: pytest.approx(float(text), 1e-8))
        assert json.loads(process.stdout) == expected
    else:
        assert process.stdout == fresh
    return sum(map(int, re.findall(r"took (\d+) of", process.stderr)))


def test_folders_are_walked_in_order_and_once(hubtail, nets):
    (hubtail.folder / "nets/b/loop").symlink_to("..")
    os.mkfifo(hubtail.folder / "nets/pipe")
    assert listed(hubtail, "nets", "./nets/a.csv", "nets/.e.csv") == [*nets, "nets/.e.csv"]


def test_own_outputs_are_passed_over(hubtail, nets):
    for _ in range(2):
        hubtail.run("survey", "nets", "-o", "nets/out.csv")
        hubtail.run("survey", "nets", "--json", "-o", "nets/out.json")
        hubtail.run("survey", "nets", "--report", "nets/out.html", "--plot", "nets/out.png")
        hubtail.run("survey", "nets", "--plot", "nets/figures.json")
    with (hubtail.folder / "nets/out.txt").open("w") as out:
        subprocess.run([hubtail.path, "survey", "nets"], stdout=out, cwd=hubtail.folder, check=True)
    hubtail.write("nets/old.csv", "file,category,categories_met,nodes,edges,directed\n")
    assert "of 3 files" in (hubtail.folder / "nets/out.txt").read_text()
    assert listed(hubtail, "nets") == nets


def test_a_bad_file_has_its_row(hubtail, nets):
    hubtail.write("nets/b/bad.csv", b"\0\1\2")
    result = hubtail.json("survey", "nets", "absent.csv")
    assert [bool(n["error"]) for n in result["networks"]] == [False, True, False, False, True]
    assert result["networks"][0] == hubtail.json("survey", nets[0])["networks"][0]
    assert result["warnings"] == ["2 of 5 files could not be surveyed."]
    assert sum(c["share"] for c in result["summary"]["categories"].values()) == pytest.approx(1)
    verdicts = [n["verdict"] for n in result["networks"]]
    assert [verdict is None for verdict in verdicts] == [False, True, False, False, True]
    counts = result["summary"]["verdicts"]
    assert counts == {name: verdicts.count(name) for name in counts} and sum(counts.values()) == 3
    assert "absent.csv" in hubtail.error("survey", "absent.csv", "nets/b/bad.csv")


def test_nothing_to_survey(hubtail, nets):
    (hubtail.folder / "empty").mkdir()
    assert "no file to survey" in hubtail.error("survey", "empty")
    assert "replicates" in hubtail.error("survey", "nets", "--replicates", 0, status=2)
    assert "only once" in hubtail.error("survey", "-", "-", status=2)


def test_names_stay_text_in_the_csv(hubtail):
    names = [hubtail.write(name, edges(1)) for name in ("=1+1", 'a,"b"\n.csv')]
    result = hubtail.json("survey", *names, "-o", "out.csv")
    with (hubtail.folder / "out.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["file"] for row in rows] == ["'=1+1", names[1]]
    for row, network in zip(rows, result["networks"], strict=True):
        assert (row["category"], row["reason"]) == (network["category"], network["reason"])
        assert (row["nodes"], row["edges"], row["error"]) == ("300", "596", "")


def test_the_csv_leads_with_the_verdict(hubtail):
    names = [hubtail.write(f"{nodes}.csv", edges(1, nodes)) for nodes in (5000, 30)]
    large, _ = hubtail.json("survey", *names, "--replicates=20", "-o", "out.csv")["networks"]
    with (hubtail.folder / "out.csv").open(newline="") as file:
        header, first, second = csv.reader(file)
    assert header[:5] == ["file", "verdict", "exponent", "exponent_low", "exponent_high"]
    assert first[1] == "plausible" and len(first) == len(second) == len(header)
    assert list(map(float, first[2:5])) == [large["exponent"], *large["exponent_interval"]]
    assert second[1:5] == ["too_little_data", "", "", ""]


@pytest.mark.parametrize(
    "arguments",
    [
        ("-o", "nets/b/c.csv"),
        ("-o", "link.csv"),
        ("--resume", "nets/a.csv"),
        ("--resume", "notes"),
        ("-o", "out.csv"),
        ("-o", "new", "--resume", "./new"),
    ],
)
def test_nothing_is_overwritten(hubtail, nets, arguments):
    (hubtail.folder / "link.csv").symlink_to("nets/d.csv")
    hubtail.write("notes", "mine")
    hubtail.write("out.csv.journal", "also mine\n")

    def contents():
        return {path: path.read_bytes() for path in hubtail.folder.rglob("*") if path.is_file()}

    before = contents()
    hubtail.error("survey", "nets", *arguments, status=2)
    assert contents() == before


@pytest.mark.parametrize("path", ["nets", "nets/a.csv"])
def test_threads_change_nothing(hubtail, nets, path):
    one, two = (hubtail.run("survey", path, "--json", "--threads", n).stdout for n in (1, 2))
    assert one == two


def test_a_kill_and_the_resume(hubtail, nets):
    late = hubtail.folder / "late.csv"
    os.mkfifo(late)
    arguments = ["survey", *nets[:2], "late.csv", nets[2], "--json", "--threads", "1", "-o"]
    command = [hubtail.path, *arguments, "out.csv"]
    # Opening the pipe waits until the survey has come to it.
    with subprocess.Popen(command, cwd=hubtail.folder) as process, late.open("w"):
        process.kill()
    assert not (hubtail.folder / "out.csv").exists()
    late.unlink()
    late.write_text(edges(9))
    second, fresh = (hubtail.run(*arguments, name) for name in ("out.csv", "fresh.csv"))
    assert "took 2 of 4" in second.stderr
    assert second.stdout == fresh.stdout
    assert (hubtail.folder / "out.csv").read_bytes() == (hubtail.folder / "fresh.csv").read_bytes()


def test_a_torn_or_damaged_line_is_redone(hubtail, nets):
    assert resumed(hubtail) == 0
    log = hubtail.folder / "log"
    damaged = log.read_bytes()[:-40].replace(b'"nodes":300', b'"nodes":301', 1)
    log.write_bytes(damaged)
    assert [resumed(hubtail), resumed(hubtail)] == [1, 3]
    assert log.read_bytes().startswith(damaged)
    log.write_text("hubtail survey journal 2\n")
    assert "format" in hubtail.error("survey", "nets", "--resume", "log", status=2)


def test_only_the_same_work_is_reused(hubtail, nets):
    assert resumed(hubtail) == 0
    for options in ["--seed", 1], ["--replicates", 9], ["--directed"], ["--encoding", "latin1"]:
        assert resumed(hubtail, *options) == 0
    path = hubtail.folder / nets[0]
    before = path.stat()
    path.write_text(path.read_text().replace("0,1\n", "7,1\n", 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert resumed(hubtail, "--json", "--threads", 1) == 2


def test_a_journal_of_0_1_0_is_reused(hubtail, stored):
    (hubtail.folder / "nets").mkdir()
    hubtail.write("nets/network.csv", (stored / "network.csv").read_bytes())
    old = (stored / "survey.csv.journal").read_bytes()
    for options, count in ([], 1), (["--no-bipartite"], 1), (["--bipartite"], 0), (["--seed=1"], 0):
        hubtail.write("log", old)
        assert resumed(hubtail, "--json", *options, old=True) == count
        assert (hubtail.folder / "log").read_bytes().startswith(old)


def test_a_row_of_0_1_0_waits_for_its_file_and_gains_a_verdict(hubtail, stored, nets):
    """Its p is marked, to show that the row was not worked out again."""
    first, line = (stored / "survey.csv.journal").read_text().splitlines()
    _, key, text = line.split(" ", 2)
    old = json.loads(text)
    old["sequences"][0]["goodness_of_fit"]["p"] = 0.4012345
    line = f"{key} {json.dumps(old)}"
    journal = f"{first}\n{hashlib.sha256(line.encode()).hexdigest()} {line}\n"
    hubtail.write("log", journal)
    assert listed(hubtail, "nets", "--resume", "log") == nets
    assert hubtail.json("survey", nets[0], "network.csv", "--resume", "log")["networks"][1]["error"]

    path = hubtail.write("nets/b/network.csv", (stored / "network.csv").read_bytes())
    fit = hubtail.json("fit", path, "--replicates", 0, "--resamples", 0)
    for _ in range(2):
        (row,) = hubtail.json("survey", path, "--resume", "log")["networks"]
        assert row["verdict"] == row["sequences"][0].pop("verdict") == fit["verdict"]["code"]
        assert row["sequences"][0].pop("tail") == fit["tail"]
        assert row["input"].pop("bipartite_by") is None
        assert {name for name in old if row.get(name) != old[name]} == {"file", "strict_category"}
    assert (hubtail.folder / "log").read_text().startswith(journal)


def test_dropped_sequences_are_judged_from_the_journal(hubtail):
    (hubtail.folder / "nets").mkdir()
    tree = nx.barabasi_albert_graph(3000, 1, seed=1)
    hubtail.write("nets/tree.csv", "".join(f"{u},{v}\n" for u, v in tree.edges))
    hubtail.write("nets/mixed.csv", edges(1, 3000))
    options = ("--json", "--directed", "--replicates=20")
    assert [resumed(hubtail, *options) for _ in "12"] == [0, 2]
    mixed, tree = hubtail.json("survey", "nets", *options)["networks"]
    assert ["verdict" in sequence for sequence in mixed["dropped"]] == [False] * 2
    assert ["verdict" in sequence for sequence in tree["dropped"]] == [True] * 3


@pytest.mark.parametrize(
    ("header", "options", "count"),
    [
        ("from,to", [], 1),
        ("user,item", [], 0),
        ("user,item", ["--no-bipartite"], 1),
        ("user,item", ["--bipartite"], 1),
        ("item,user", ["--bipartite"], 0),
        ("citing,cited", [], 0),
        ("citing,cited", ["--directed"], 1),
    ],
)
def test_a_row_of_0_1_0_holds_only_if_the_file_reads_the_same(hubtail, header, options, count):
    """That release wrote the journal for these jobs, and took no meaning from the names."""
    (hubtail.folder / "nets").mkdir()
    rows = "".join(f"{i},{i // 2}\n{i},{i // 7}\n" for i in range(3, 40))
    hubtail.write("nets/a.csv", f"{header}\n{rows}")
    hubtail.write("log", (Path(__file__).parent / "survey-0.1.0.journal").read_bytes())
    options = ["--json", "--replicates=20", *options]
    assert [resumed(hubtail, *options, old=True) for _ in "12"] == [count, 1]


def test_a_plot_replaces_neither_a_file_of_the_folder_nor_the_journal(hubtail):
    edges = "".join(f"{i} {i // 2}\n{i} {i // 3}\n" for i in range(1, 60))
    hubtail.write("net.json", edges)
    assert "also an input" in hubtail.error("survey", ".", "--plot", "net.json", status=2)
    assert (hubtail.folder / "net.json").read_text() == edges
    for option, name in ("--plot", "kept.json"), ("--report", "kept.html"):
        message = hubtail.error("survey", ".", option, name, "--resume", name, status=2)
        assert "the journal and the results" in message
