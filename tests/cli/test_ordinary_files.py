"""No ordinary file is misread, and none that hubtail writes raises a false alarm."""

import json
import subprocess

import pytest
from ordinary_files import CASES_BY_NAME, EDGES, NAMED, check, table


def arguments_of(options):
    for name, value in options.items():
        yield "--as" if name == "kind" else "--" + name.replace("_", "-")
        if value is not True:
            yield str(value)


@pytest.mark.parametrize("name", CASES_BY_NAME)
def test_a_file_gives_the_clean_result_or_stops(hubtail, name):
    case = CASES_BY_NAME[name]

    def outcome(text, options):
        command = [hubtail.path, *case.analysis.split(), "-", "--json", *arguments_of(options)]
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        assert (done.returncode, done.stdout) == (1, "") or done.returncode == 0, done.stderr
        return done.stderr if done.returncode else json.loads(done.stdout)

    check(case, outcome)


@pytest.mark.parametrize(
    "name",
    [
        "stray quotes",
        "a total first",
        "a first row of sizes",
        "KONECT with removals",
        "a list of targets",
        "no node as [deleted]",
        "sorted by the older end",
        "reversed",
        "six digits",
        "months without a zero",
        "parents with a prefix",
        "only the infectors",
        "a size on every case",
    ],
)
def test_anyway_goes_on(hubtail, name):
    case = CASES_BY_NAME[name]
    command = [*case.analysis.split(), "-", *arguments_of(case.options or {})]
    assert "--anyway" in hubtail.error(*command, stdin=case.text)
    assert hubtail.json(*command, "--anyway", stdin=case.text)["options"]["anyway"]


def test_an_option_takes_a_time_as_the_file_writes_it(hubtail):
    def scored(end):
        text = CASES_BY_NAME["dates as %Y%m"].text
        return hubtail.json("attach", "-", "--models", "power", "--history", end, stdin=text)

    assert scored(200106)["events"] == scored("2001-06")["events"] != scored(200107)["events"]


def test_a_question_shows_the_first_rows(hubtail):
    message = hubtail.error("fit", "-", stdin="uid,count\n7,40\n3,12\n9,10\n4,1\n")
    assert message.endswith("The first rows are: 7, 40 / 3, 12 / 9, 10\n")


def test_a_no_break_space_in_a_group_is_a_space(hubtail):
    def coefficient(space):
        groups = [
            (f"n{k}", f"A{space * (k % 4 == 0) or ' '}B" if k % 2 == 0 else "C") for k in range(70)
        ]
        nodes = hubtail.write("nodes.csv", table("id,school", groups))
        options = "--node-table", nodes, "--features", "same:school", "--models", "uniform"
        return hubtail.json("attach", "-", *options, stdin=table("from,to", NAMED))["models"]

    assert coefficient("\u00a0") == coefficient(" ") != coefficient("_")


def test_a_matrix_without_entries_starts_a_network(hubtail):
    start = hubtail.write(
        "start.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 0\n"
    )
    grown = hubtail.run("grow", "--nodes", 9, "--edges-per-node", 2, "--start", start).stdout
    assert sorted(int(row.split(",")[0]) for row in grown.split()[1:]) == sorted(
        [4, 5, 6, 7, 8] * 2
    )


def test_a_network_listed_both_ways_is_simple_in_a_survey(hubtail):
    both = hubtail.write("both.txt", CASES_BY_NAME["SNAP both ways"].text)
    found = hubtail.json("survey", both, "--replicates", 10)["networks"][0]
    assert (found["input"]["edges"], found["input"]["directed"]) == (len(EDGES), False)
    assert len(found["sequences"]) == 1


@pytest.mark.parametrize("bad", ["ab", '"', "7", ""])
def test_a_separator_is_one_mark(hubtail, bad):
    assert "--separator takes" in hubtail.error("fit", "-", "--separator", bad, status=2)


@pytest.mark.parametrize("form", ["csv", "tsv", "mtx", "graphml"])
@pytest.mark.parametrize(
    "rule",
    [
        "",
        "--directed",
        "--edges-per-node 3 --directed --multi",
        "--edges-per-node 2 --power 2.5",
        "--edges-per-node 2 --closure 0.9",
        "--aging 3 --directed",
        "--aging 1.5 --power 2 --fitness lognormal:2",
        "--mean-degree 1",
        "--mean-degree 8",
    ],
)
def test_what_grow_writes_is_read(hubtail, rule, form):
    hubtail.run("grow", "--nodes", 400, "--seed", 3, *rule.split(), "-o", f"edges.{form}")
    direction = ["--directed"] * ("--directed" in rule)
    edges = hubtail.json("degrees", f"edges.{form}")["input"]
    assert edges["kind"] == "edges"
    assert hubtail.json("attach", f"edges.{form}", "--models", "power", *direction)["verdict"]


@pytest.mark.parametrize("size", [[], ["--size", 40], ["--size", "4:6"], ["--size", 2]])
def test_what_cascade_simulate_writes_is_read(hubtail, size):
    files = "-o", "rows.csv", "--write-trees", "trees.csv"
    hubtail.run(
        "cascade",
        "simulate",
        "--offspring",
        "poisson:0.7",
        "--trees",
        80,
        "--seed",
        1,
        *size,
        *files,
    )
    rows, trees = (hubtail.json("cascade", "fit", name)["input"] for name in files[1::2])
    assert rows["cases"] == trees["cases"]
    assert hubtail.json("degrees", "rows.csv")["input"]["n"] == 80
