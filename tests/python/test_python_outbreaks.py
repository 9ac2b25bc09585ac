"""Onsets, inexact sizes and labels give in Python what their file gives the command."""

import datetime
import pickle

import igraph
import networkx
import numpy as np
import pandas as pd
import polars
import pytest
from hubtail import DataError, OptionError, cascade

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

PARENTS = [None, "a", "a", "a", "b", "b", "c", "e", None, "i", "j", None]
CASES = list("abcdefghijkl")
DAYS = [1, 4, 6, 22, 9, None, 12, 15, 3, 21, 18, 7]
DATES = [day and datetime.date(2020, 3, day) for day in DAYS]
PAIRS = list(zip(PARENTS, CASES, strict=True))
ONSETS = dict(zip(CASES, DATES, strict=True))


def command(hubtail, frame, *options):
    frame.to_csv(hubtail.folder / "a.csv", index=False)
    return hubtail.json("cascade", "fit", "a.csv", *options)


def assert_same(result, expected, *members):
    assert {key: result.input[key] for key in members} == {
        key: expected["input"][key] for key in members
    }
    fit = expected["negative_binomial"]["corrected"]
    assert pytest.approx(fit["R"], rel=1e-6) == result.negative_binomial.corrected.R


def dated_inputs():
    columns = {"parent": PARENTS, "id": CASES, "onset": DATES}
    frame = pd.DataFrame(columns)
    graph = networkx.DiGraph()
    graph.add_nodes_from((case, {"day": date}) for case, date in ONSETS.items())
    graph.add_edges_from(pair for pair in PAIRS if pair[0])
    named = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    return [
        (frame, None),
        (frame.assign(onset=pd.to_datetime(frame.onset)), None),
        (frame[["parent", "id"]], np.array(DATES, "datetime64[D]")),
        (polars.DataFrame(columns), "onset"),
        (PAIRS, DATES),
        ([pair for pair in PAIRS if pair[1] not in "ai"], ONSETS),
        (graph, "day"),
        (graph, ONSETS),
        (graph, DATES),
        (named, "day"),
    ]


@pytest.mark.parametrize(("data", "onset"), dated_inputs())
def test_dated_trees(hubtail, data, onset):
    options = ["--end", "2020-03-20", "--serial-interval", "gamma:5,2"]
    expected = command(hubtail, dated_inputs()[0][0], *options)
    result = cascade.fit(
        data, onset=onset, end=datetime.date(2020, 3, 20), serial_interval="gamma:5,2"
    )
    assert_same(result, expected, "cases", "onsets")
    assert dict(zip(result.rows["root"], result.rows["size"], strict=True)) == {
        "a": 7,
        "i": 1,
        "k": 1,
        "l": 1,
    }


def test_two_columns_of_onsets():
    columns = {"parent": [1, 1, 2], "child": [2, 3, 4], "x": [0, 0, 2.5], "y": [2.5, 4, np.nan]}
    onsets = cascade.fit(columns, onset=("x", "y"), traced=True).input.onsets
    assert (onsets.paired, onsets.last, onsets.undated) == (True, 4, 1)


def test_inexact_sizes(hubtail):
    sizes, flags = [1] * 9 + [2, 2, "3-5", 7, "20+", np.inf], np.arange(15) == 12
    frame = pd.DataFrame({"size": sizes, "ongoing": flags})
    expected = command(hubtail, frame)
    for result in [
        cascade.fit(frame),
        cascade.fit(frame[["size"]], ongoing=frame.ongoing),
        cascade.fit(polars.DataFrame({"size": list(map(str, sizes))}), ongoing=flags),
        cascade.fit(sizes, kind="sizes", ongoing=flags),
        cascade.fit(np.array(sizes), kind="sizes", ongoing=["yes" if f else "no" for f in flags]),
        cascade.fit({"1": 9, "2": 2, "3-5": 1, "7+": 1, "20+": 1, "Inf": 1}, kind="sizes"),
    ]:
        assert_same(result, expected, "cases", "ongoing", "banded", "infinite")


def test_other_kinds_of_counts(hubtail):
    numbers = np.array([1, 1, 1, 1, 2, 2, 3, np.inf])
    for kind in "size", "length":
        expected = command(hubtail, pd.DataFrame({kind: numbers}), "--fix-k", "inf")
        result = cascade.fit(numbers, kind=kind + "s", fix_k=np.inf)
        assert_same(result, expected, "kind", "clusters", "infinite")
    totals = pd.DataFrame({"parents": [1, 1, 3], "children": [0, 3, 2], "count": [9, 2, 1]})
    result = cascade.fit(totals.to_numpy()[:, :2], kind="generations", count=totals["count"])
    assert_same(result, command(hubtail, totals), "kind", "cases", "children")
    seen = pd.DataFrame({"size": [1, 2, 6], "count": [30, 5, 1], "p": [0.3, 0.3, 0.5]})
    expected = command(hubtail, seen, "--detection", "independent", "--identical", 0.8)
    arrays = {"count": seen["count"], "detection_column": seen.p}
    result = cascade.fit(
        seen["size"], kind="sizes", detection="independent", identical=0.8, **arrays
    )
    assert_same(result, expected, "cases")


def test_rows_keep_the_trees_labels():
    frame = pd.DataFrame({"parent": PARENTS, "id": CASES, "age": range(12)})
    frame = frame.assign(place=["=x"] * 8 + [None] * 3 + ["y"], year=[1999] * 8 + [2004] * 4)
    rows = pickle.loads(pickle.dumps(cascade.fit(frame))).rows
    assert list(rows)[-3:] == ["virality", "place", "year"]
    assert (rows["place"].tolist(), rows["year"].tolist()) == (
        ["=x", None, "y"],
        [1999, 2004, 2004],
    )
    graphs = [
        networkx.DiGraph([(1, 2), (3, 4)], name="one", size=9),
        networkx.DiGraph([(1, 2)], name="two", place="y"),
    ]
    rows = cascade.fit(graphs).rows
    assert (rows["tree"].tolist(), rows["place"].tolist()) == (
        ["one", "one", "two"],
        [None, None, "y"],
    )
    assert rows["size"].tolist() == [2, 2, 2]


@pytest.mark.parametrize(
    ("data", "keywords", "kind", "words"),
    [
        (PAIRS, {"end": 5}, DataError, "end= needs the cases' onsets"),
        ([(1, 2)], {"end": 5}, OptionError, "end= needs onsets"),
        (PAIRS, {"onset": "day"}, OptionError, "onset= must be an array"),
        (PAIRS, {"onset": [1, 2]}, DataError, "different lengths"),
        (networkx.DiGraph([(1, 2)]), {"onset": "day"}, OptionError, "no node has the attribute"),
        ("a.csv", {"ongoing": [0, 1, 1]}, OptionError, "must name one of its columns"),
        ([1, 2], {"kind": "offspring", "ongoing": [0, 1]}, OptionError, "does not go with"),
        ([1, 2], {"kind": "generations"}, DataError, r"\(parents, children\) pairs"),
        (PAIRS, {"serial_interval": "gamma:5"}, OptionError, "serial_interval= takes"),
        (PAIRS, {"detection": 0.5}, OptionError, "detection= takes"),
        (PAIRS, {"fix_r": 0}, OptionError, "fix_r= takes a number above 0"),
    ],
)
def test_refusals(data, keywords, kind, words):
    with pytest.raises(kind, match=words):
        cascade.fit(data, **keywords)


def test_time_differences_are_days():
    frame = pd.DataFrame({"parent": [None, 1, 1, 2, None], "id": [1, 2, 3, 4, 5]})
    days = [0, 3, 4.5, 8, 1]
    expected = cascade.fit(frame.assign(onset=days)).serial_interval.mean
    assert (
        cascade.fit(frame.assign(onset=pd.to_timedelta(days, "D"))).serial_interval.mean == expected
    )
