"""Onsets, inexact sizes, trees' labels and the options of outbreaks, through the command."""

import csv
import datetime
import random
from collections import Counter

import pytest


def read(hubtail, rows, *options):
    return hubtail.json("cascade", "fit", "-", *options, stdin=rows.replace(" | ", "\n") + "\n")


def error(hubtail, rows, *options, status=1):
    text = rows.replace(" | ", "\n") + "\n"
    return hubtail.error("cascade", "fit", "-", *options, stdin=text, status=status)


def written(hubtail, rows, *options):
    read(hubtail, rows, *options, "-o", "rows.csv")
    return list(csv.DictReader(hubtail.texts()["rows.csv"].splitlines()))


def warned(result, words):
    return any(words in warning for warning in result["warnings"])


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("outbreaks/hong_kong_cases_dated.csv", ["--end", "2020-03-22"], {"cases": 161}),
        ("outbreaks/sim_ongoing_dated_1.csv", ["--end", "2020-03-20"], {"cases": 114}),
        ("outbreaks/covid_countries_ongoing.csv", [], {"clusters": 43, "ongoing": 35}),
        ("outbreaks/measles_bands.csv", [], {"clusters": 214, "banded": 38, "ongoing": 1}),
        ("outbreaks/hong_kong_chain_lengths.csv", [], {"kind": "lengths", "clusters": 121}),
        ("outbreaks/smallpox_generations.csv", [], {"kind": "generations", "children": 537}),
    ],
)
def test_real_outbreaks(hubtail, data, name, options, expected):
    found = hubtail.json("cascade", "fit", data / name, *options)["input"]
    assert {key: found[key] for key in expected} == expected


def test_inexact_sizes_are_counted(hubtail):
    rows = "size,imported,ongoing | 1,1,no | 1,1, | <5,2,FALSE | 5 to 9,1,0 | 3,1,Yes | >49,1,n"
    found = read(hubtail, rows + " | Inf,1,0")["input"]
    expected = {"clusters": 7, "cases": 1 + 1 + 2 + 5 + 3 + 50, "index_cases": 8, "largest": 50}
    expected |= {"ongoing": 2, "banded": 2, "infinite": 1}
    assert {key: found[key] for key in expected} == expected
    declined = read(hubtail, rows, "--ongoing", "none", "--index-cases", "none")["input"]
    assert (declined["ongoing"], declined["index_cases"]) == (1, 6)


def test_inf_is_censored_like_any_large_size(hubtail):
    rows = "size,count | 1,14 | 2,4 | 5,2 | 9,1 | {},3"
    fits = [read(hubtail, rows.format(size), "--censor-at", 50) for size in ("Inf", 70)]
    corrected = [fit["negative_binomial"]["corrected"] for fit in fits]
    assert corrected[0]["R"] == pytest.approx(corrected[1]["R"], rel=1e-6)
    assert fits[0]["input"]["cases"] == 41


def test_columns_of_chances_wait_for_their_options(hubtail):
    rows = "size,count,p,q | 1,40,50%,0.8 | 2,7,1/2,0.8 | 5,2,0.5,0.8"
    plain = read(hubtail, rows)
    assert warned(plain, "--detection independent") and warned(plain, "--identical")
    used = read(hubtail, rows, "--detection", "sentinel", "--identical", 0.8)
    assert used["input"]["columns"]["detection"]["name"] == "p"
    assert not warned(used, "did not use")
    for chance in "0.5", "1/2", "50%":
        given = read(hubtail, rows, "--detection", f"Sentinel:{chance}", "--identical", 0.8)
        assert warned(given, 'did not use the column "p"')
        assert given["negative_binomial"]["corrected"]["R"] == pytest.approx(
            used["negative_binomial"]["corrected"]["R"], rel=1e-6
        )
    assert not warned(read(hubtail, rows, "--detection-column", "none"), '"p"')


def test_parents_and_children_without_a_count_are_read_as_asked(hubtail):
    rows = "parents,children | 1,3 | 3,2 | 2,0"
    assert read(hubtail, rows, "--as", "trees")["forest"]["nodes"] == 4
    assert read(hubtail, rows, "--as", "generations")["input"]["children"] == 5


@pytest.mark.parametrize(
    "option",
    [
        "--serial-interval=erlang",
        "--serial-interval=gamma:5",
        "--serial-interval=gamma:5,0",
        "--serial-interval=gamma:5,2,1",
        "--serial-interval=gamma:nan,2",
        "--detection=some",
        "--detection=complete:0.5",
        "--detection=independent:",
        "--detection=independent:0",
        "--detection=sentinel:10",
        "--detection=sentinel:1/0",
        "--detection=sentinel:-1/-2",
        "--identical=0",
        "--fix-r=0",
        "--fix-k=-1",
        "--last-generation=0",
    ],
)
def test_a_malformed_option_is_named(hubtail, option):
    assert f"{option.split('=')[0]} takes" in error(hubtail, "size | 1 | 2", option, status=2)


CASES = "id,parent,{} | a,,{} | b,a,{} | c,a,{} | d,,{}"
DAYS = ["2020-03-01", "2020-03-05", "2020-03-14", "2020-03-02"]


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d-%b-%Y", "%Y%m%d", "%Y-%m-%d 00:00:00"]
)
def test_dates_in_any_form_give_one_result(hubtail, form):
    days = [datetime.date.fromisoformat(day).strftime(form) for day in DAYS]
    onsets = read(hubtail, CASES.format("onset", *days), "--end", "2020-03-13")["input"]["onsets"]
    expected = {"first": "2020-03-01", "last": "2020-03-05", "end": "2020-03-13", "after_end": 1}
    assert {key: onsets[key] for key in expected} == expected


def test_a_bare_end_takes_in_its_whole_day(hubtail):
    stamps = ["2020-03-01T09:00Z", "2020-03-02T23:59:59.9Z", "2020-03-03T00:00Z", "NaT"]
    rows = CASES.format("created_at", *stamps)
    for end, cases in [("2020-03-02", 3), ("2020-03-02T00:00", 2), ("2020-03-03T00:00", 4)]:
        assert read(hubtail, rows, "--end", end)["input"]["cases"] == cases
    assert "The end, 2020-03-02T23:59:59Z, leaves out 1 later case." in hubtail.words(
        "cascade", "fit", hubtail.write("a.csv", rows.replace(" | ", "\n")), "--end", "2020-03-02"
    )


@pytest.mark.parametrize(
    ("header", "chosen", "doubt"),
    [
        ("Date of onset,date_of_death", "Date of onset", None),
        ("date_reported,symptom_onset", "symptom_onset", None),
        ("time,date", "date", None),
        ("onset_is_imputed,timestamp", "timestamp", None),
        ("date_reported,date_of_death", None, "could each be the onset"),
        ("onset,onset_date", None, "could each be the onset"),
        ("date_of_birth,date_of_death", None, "is not plainly each case's onset"),
        ("date_from,date_to", None, "is not plainly each case's onset"),
    ],
)
def test_which_column_is_the_onset(hubtail, header, chosen, doubt):
    result = read(hubtail, CASES.format(header, *(f"{day},{day}" for day in DAYS)))
    assert result["input"]["columns"].get("onset", {}).get("name") == chosen
    assert warned(result, "--onset") == bool(doubt)
    assert doubt is None or doubt in result["input"]["unused_onsets"]


@pytest.mark.parametrize(
    ("name", "cells", "doubt"),
    [
        ("day", ["Mon", "Tue", "Fri", "Mon"], "holds no times"),
        ("onset", ["", "NA", "", ""], "holds no times"),
        ("date", [DAYS[0]] * 3 + [DAYS[1]], "is the same for every parent and child"),
        ("date_is_confirmation", [0, 1, 0, 0], None),
        ("days_to_onset", [3, 5, 2, 4], None),
    ],
)
def test_a_column_that_is_no_onset_is_passed_over(hubtail, name, cells, doubt):
    found = read(hubtail, CASES.format(name, *cells))["input"]
    assert (found["cases"], found["onsets"]) == (4, None)
    assert found["unused_onsets"] == (doubt and f'"{name}" {doubt}')


def test_two_columns_beside_pairs(hubtail):
    rows = "infector_onset,infector,infectee,infectee_onset | 1,a,b,4 | ,a,c,6 | 6,c,d, | 2,e,,"
    for options in [], ["--onset", "1,infectee_onset"]:
        onsets = read(hubtail, rows, *options)["input"]["onsets"]
        assert (onsets["paired"], onsets["dated"], onsets["undated"]) == (True, 4, 1)
    assert read(hubtail, rows, "--onset", "none")["input"]["onsets"] is None


GROWING = "id,parent,onset | 1,,2020-03-01" + "".join(
    f" | {i},{i // 2},2020-03-{i + 1:02}" for i in range(2, 13)
)


@pytest.mark.parametrize(
    ("rows", "options", "words"),
    [
        ("size | 1 | 05-Sep", [], 'line 3: "05-Sep" is a date, which is what a spreadsheet'),
        ("size | 1 | 2024-05-09", [], "what a spreadsheet makes of a band"),
        ("size | 1 | 9-5", [], "from the smaller to the larger"),
        ("size | 1 | 2.5+", [], "not a band of whole numbers"),
        ("size | 1 | many", [], "is not a number, nor a band"),
        ("size,imported | 2,1 | 1-2,3", [], "line 3: the size is 1, with 3 as index cases"),
        ("size,ongoing | 2,1 | 1,maybe", [], 'line 3: "maybe" in column 2 does not say whether'),
        ("size,p | 2,0.5 | 1,25", ["--detection", "sentinel"], '"25" in column 2 is not a chance'),
        ("length | 1 | 0", [], "line 3: the length is 0"),
        ("parents,children | 1,3 | 3,2", [], "--as generations, or --as trees"),
        (
            "parents,children | 1,2 | 0,3",
            ["--as", "generations"],
            "line 3: a generation has children but no parents",
        ),
        (GROWING + " | 13,1,2020-02-30", [], 'line 14: "2020-02-30" in column 3 is not a date'),
        (GROWING + " | 13,1,43900", [], 'line 14: "43900" in column 3 is not a date'),
        (CASES.format("day", "soon", 2, 3, 4), [], 'line 2: "soon" in column 3'),
        (
            CASES.format("day", 1, 2, 3, DAYS[0]),
            [],
            'line 5: "2020-03-01" in column 3 is not a num',
        ),
        (CASES.format("date", "1/2/2020", "3/2/2020", "", ""), [], "--date-order dmy or"),
        (GROWING + " | 4,2,2020-03-06", [], "2020-03-05 on line 5 and 2020-03-06 on line 14"),
        (GROWING + " | 13,1,2021-03-06", [], 'line 14: the onset of "13", 2021-03-06, is 358 days'),
        (GROWING + " | 13,1,2021-03-06 | 14,1,2021-03-05", [], "with --end"),
        (GROWING, ["--end", "2020-02-29"], "--end 2020-02-29 is before every case"),
        ("parent,child | a,b", ["--end", "5"], "--end needs the cases' onsets"),
        (CASES.format("day", "", "", "", ""), ["--end", "5"], "holds no times"),
        (GROWING, ["--onset", "when"], "--onset when matches none"),
        ("id,parent,day | a,,1 | b,c,8 | c,b,9", ["--end", "5"], "is its own ancestor"),
    ],
)
def test_bad_data_are_named(hubtail, rows, options, words):
    assert words in error(hubtail, rows, *options)


@pytest.mark.parametrize(
    ("rows", "options", "words"),
    [
        (GROWING, ["--end", "soon"], "--end takes, like the onsets, a date"),
        (CASES.format("day", 1, 2, 3, 4), ["--end", DAYS[0]], "like the onsets, a number"),
        (GROWING, ["--onset", "id"], "--onset names column 1, which holds ids"),
        (GROWING, ["--end", "5", "--ongoing", "1"], "--end is for trees"),
        ("size,p | 1,1", ["--detection-column", "p", "--detection", "sentinel:1"], "both give"),
        ("((a,b),c);", ["--end", "5"], "no --end"),
        ("size | 1", ["--as", "lengths", "--index-cases", "1"], "--index-cases is for sizes"),
    ],
)
def test_options_that_do_not_fit_the_data(hubtail, rows, options, words):
    assert words in error(hubtail, rows, *options, status=2)


def test_a_late_case_is_let_through_where_it_is_no_slip(hubtail):
    late = GROWING + " | 13,1,2021-03-06"
    assert read(hubtail, late, "--end", "2021-03-06")["input"]["cases"] == 13
    assert read(hubtail, GROWING + " | 13,1,2020-06-11")["input"]["cases"] == 13  # 90 days on
    assert read(hubtail, late + " | 14,1,2021-03-06 | 15,1,2021-03-06")["input"]["cases"] == 15


def test_check_goes_on_past_faulty_dates(hubtail):
    hubtail.write("a.csv", (GROWING + " | 13,1,March").replace(" | ", "\n"))
    result = hubtail.json("cascade", "check", "a.csv", "--trees", 100)
    assert result["input"]["cases"] == 13 and warned(result, 'line 14: "March"')
    assert "line 14" in hubtail.error("cascade", "check", "a.csv", "--onset", "onset")


@pytest.mark.parametrize("threads", [1, 3])
def test_the_end_and_the_labels_against_a_slow_twin(hubtail, threads):
    """The file is long enough for several threads, with ids that start again in shuffled trees."""
    draw, cases = random.Random(5), {}
    for tree in range(12000):
        for case in range(1, draw.choice([2, 3, 5, 14])):
            day = None if draw.random() < 0.2 else draw.randrange(28)
            cases[tree, case] = (draw.randrange(1, case) if case > 1 else None, day)

    def stays(tree, case):
        parent, day = cases[tree, case]
        return day < 20 if day is not None else parent is None or stays(tree, parent)

    def root(tree, case):
        parent = cases[tree, case][0]
        return root(tree, parent) if parent and stays(tree, parent) else case

    sizes = Counter((f"t{t}", str(root(t, c)), f"place {t % 7}") for t, c in cases if stays(t, c))
    lines = [
        f"t{t},{c},{p or ''},{'' if day is None else f'{day + 1}/2/2021'},place {t % 7},{c % 2}"
        for (t, c), (p, day) in cases.items()
    ]
    draw.shuffle(lines)
    hubtail.write("a.csv", "\n".join(["tree,id,parent,onset,place,sex", *lines]))
    options = ["--end", "20/2/2021", "--serial-interval", "gamma:3,2", "--threads", threads]
    hubtail.run("cascade", "fit", "a.csv", *options, "-o", "rows.csv")
    rows = list(csv.DictReader((hubtail.folder / "rows.csv").read_text().splitlines()))
    assert list(rows[0])[-2:] == ["virality", "place"]
    assert {(r["tree"], r["root"], r["place"]): int(r["size"]) for r in rows} == sizes


def test_labels_are_safe_and_keep_their_spelling(hubtail):
    rows = "parent,child,size,note,east,age,blank | a,b,007,=1+1,-3.50,1, | b,c,007,=1+1,-3.50,2,"
    first, second, lone = written(hubtail, rows + ' | d,e,1.0,"x, y",NA,3,', "--unlinked", 1)
    assert list(first.items())[-3:] == [("size_3", "007"), ("note", "'=1+1"), ("east", "-3.50")]
    assert list(second.values())[-3:] == ["1.0", "x, y", ""]
    assert (first["size"], list(lone.values())[-3:]) == ("3", ["", "", ""])


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ("parent,child,place | a,unknown,x | unknown,b,y", []),
        ("parent,child,place | a,Z,x | Z,b,y", ["--no-parent", "Z"]),
        ("parent,child,place | a,c,x | b,d,y | d,c,y", ["--first-parent"]),
    ],
)
def test_what_joins_no_trees_mixes_no_labels(hubtail, rows, options):
    assert [row["place"] for row in written(hubtail, rows, *options)] == ["x", "y"]


def test_real_labels(hubtail, data):
    for name, column in (
        ("cascades/outbreaktrees.csv", "disease"),
        ("outbreaks/rumour_reply_trees.csv", "group"),
    ):
        hubtail.run("cascade", "fit", data / name, "-o", "rows.csv")
        given, kept = (
            {row["tree"]: row[column] for row in csv.DictReader(path.read_text().splitlines())}
            for path in (data / name, hubtail.folder / "rows.csv")
        )
        assert kept == given
