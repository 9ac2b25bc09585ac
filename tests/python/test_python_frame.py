"""A table in memory reads as its CSV file does. attach's windows show each time as it was read."""

import csv
import re
from datetime import date

import hubtail as package
import numpy as np
import pandas as pd
import polars
import pytest
from hubtail import DataError, attach

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")


def times_read(times, kind=dict):
    """Each edge of a star is a window, and the first is not scored."""
    star = {"source": np.arange(len(times)) + 1, "target": np.zeros(len(times), int), "time": times}
    result = attach(kind(star), models="uniform", windows=len(times) - 1)
    return [window["to"] for window in result.to_dict()["windows"]]


def test_doubles_keep_every_bit():
    rng = np.random.default_rng(0)
    sizes = np.append(np.exp(rng.uniform(-20, 18, 600)), [1e-300, 1e300, 0.1, 12.5, 2.0**50 + 0.5])
    times = np.unique(np.append(sizes * rng.choice([-1, 1], len(sizes)), rng.random(300).round(4)))
    assert [float(time) for time in times_read(times)] == times[1:].tolist()


def test_integers_keep_every_digit():
    times = [-(2**63), -(2**62) - 1, -10, 0, 7, 99, 100, 2**62 + 1, 2**63 - 1]
    assert [int(time) for time in times_read(times)] == times[1:]


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, polars.DataFrame])
@pytest.mark.parametrize("unit", ["ms", "us", "ns"])
def test_dates(kind, unit):
    texts = ["1900-01-01", "1969-12-31T23:59:59", "2000-02-29", "2024-03-31T04:05:06.07"]
    read = times_read(np.array(texts, f"datetime64[{unit}]"), kind)
    assert [text.removesuffix("Z") for text in read] == texts[1:]


def test_text_stays_whole_across_blocks():
    odd = ["#a", "%b", "a,b", 'a "b"', "a\nb", "a;b", "a\tb", "é", "x" * 70_000]
    labels = odd + [f"node {number}" for number in range(20_000)]
    result = attach({"source": labels[1:], "target": labels[:-1]}, models="uniform")
    assert (result.input.nodes, result.input.edges) == (len(labels), len(labels) - 1)


def test_missing_cells_and_large_ids():
    ids = [2**60 + number for number in range(4)]
    table = {"source": [*ids[1:], None], "target": [ids[0]] * 4}
    for frame in (table, pd.DataFrame(table, dtype="Int64"), polars.DataFrame(table)):
        read = attach(frame, models="uniform").input
        assert (read.nodes, read.missing) == (4, 1)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({}, "no columns"),
        ({"source": [], "target": []}, "the edges"),
        ({"source": [1], "target": [1, 2]}, "lengths"),
        ({"source": ["a\0"], "target": ["b"]}, "null character"),
        ({"source": [1], "target": [2], "time": np.array(["NaT"], "datetime64[s]")}, "missing"),
        ({"source": [1], "target": [2], "time": np.array([2**62], "datetime64[s]")}, "9999"),
    ],
)
def test_bad_tables(table, message):
    with pytest.raises(DataError, match=message):
        attach(table)


def varied_table(rows=3000):
    """Edges with ids of each type, gaps, and columns that nothing reads."""
    rng = np.random.default_rng(2)
    child = np.arange(1, rows + 1)
    parent = (child * rng.random(rows)).astype(int)
    gap = rng.random(rows) < 0.02
    return pd.DataFrame(
        {
            "parent": pd.Series(parent + 2**60, dtype="Int64").mask(gap),
            "child": child + 2**60,
            "from": pd.Series([f"é|{n};1" for n in child], dtype="string").mask(gap),
            "to": pd.Categorical([f"é|{n};1" for n in parent]),
            "hash": child.astype(np.uint64) + np.uint64(2**63),
            "hash2": parent.astype(np.uint64) + np.uint64(2**63),
            "value": np.where(gap, np.nan, rng.pareto(1.5, rows) + 1),
            "note": pd.Series([None, 'a "b", c', "#1"] * (rows // 3), dtype=object),
            "flag": gap,
        }
    )


QUICK = {"replicates": 0, "resamples": 0}
CALLS = [
    (package.degrees, ["from", "to", "note"], {}),
    (package.degrees, ["hash", "hash2"], {"kind": "edges"}),
    (package.degrees, ["parent", "child"], {"source": "child", "target": "parent"}),
    (package.degrees, ["value", "child"], {"column": "child"}),
    (package.fit, ["note", "value", "flag"], QUICK),
    (package.fit, ["note", "value", "flag"], QUICK | {"column": "value"}),
    (package.fit, ["value"], QUICK),
    (package.attach, ["from", "to"], {}),
    (package.cascade.fit, ["child", "parent", "note"], {}),
    (package.survey, ["from", "to"], {"replicates": 10}),
    (package.degrees, ["note", "hash", "flag"], {}),
    (package.degrees, ["hash", "note"], {"column": "note"}),
]


@pytest.mark.parametrize("convert", [pd.DataFrame, lambda f: f.astype(object), polars.from_pandas])
@pytest.mark.parametrize(("function", "columns", "options"), CALLS)
def test_a_frame_gives_its_files_result_or_message(
    function, columns, options, convert, tmp_path, monkeypatch
):
    def outcome(data):
        try:
            found = function(data, **options).to_dict()
        except DataError as error:
            return re.sub("^[^,:]*|The first rows.*", "", str(error))
        for record in found.get("networks") or [found["input"]]:
            record["file"] = None
        return found | {"warnings": [text.split(": ")[-1] for text in found["warnings"]]}

    monkeypatch.setattr(package._pieces, "PIECE", 700)
    frame = varied_table()[columns]
    frame.to_csv(tmp_path / "table.csv", index=False, quoting=csv.QUOTE_NONNUMERIC)
    expected = outcome(tmp_path / "table.csv")
    assert isinstance(expected, str) == ("hash" in columns and "note" in columns)
    assert outcome(convert(frame)) == expected


def test_columns_that_nothing_reads_may_hold_anything():
    ends = {"source": [1, 2], "target": [0, 0]}
    lists = {"a": [[1, 2], [3]], "b": [{"x": 1}, None], "c": [date(2020, 1, 2), None]}
    for frame in (
        pd.DataFrame(ends | lists | {"d": [np.ones(2), np.ones(3)], "e": [1j, np.inf]}),
        pd.DataFrame(ends | {"f": pd.to_timedelta([1, 2]), "g": pd.Categorical([1, None])}),
        polars.DataFrame(ends | lists | {"h": [None, None], "i": [True, None]}),
        polars.DataFrame(ends | lists | {"j": polars.Series([1j, 2j], dtype=polars.Object)}),
    ):
        assert package.degrees(frame).histogram.count == [2, 1]


def test_several_frames_in_one_survey():
    frames = [varied_table(rows)[["from", "to"]] for rows in (300, 600)]
    rows = package.survey(frames, replicates=10).networks
    assert [row.file for row in rows] == ["network-1", "network-2"]
    assert rows[1].sequences == package.survey(frames[1], replicates=10).networks[0].sequences


def test_a_number_that_is_both_a_label_and_a_place_is_refused():
    frame = pd.DataFrame([[1, 2, 50], [3, 2, 40], [4, 2, 60]])
    with pytest.raises(package.OptionError, match="time=2 could be"):
        attach(frame, time=2)
    assert attach(frame, time=3, models="uniform").input.columns.time.number == 3
    assert package.degrees(frame.set_axis(list("abc"), axis=1), column=2).histogram.degree == [2]


def test_a_name_may_be_a_number():
    frame = polars.DataFrame({"2020": [5], "1": [6]})
    for name, value in ("2020", 5), ("1", 6):
        assert package.degrees(frame, column=name).histogram.degree == [value]
    with pytest.raises(package.OptionError, match="column=1 could be"):
        package.degrees(frame, column=1)


def test_objects_in_polars_are_ids():
    ends = {"source": [1j, 2j], "target": [3j, 3j]}
    frame = polars.DataFrame(ends, dict.fromkeys(ends, polars.Object))
    assert package.degrees(frame).histogram.count == [2, 1]
