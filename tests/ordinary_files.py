"""Files as other tools write them. Each gives the result of a clean file with the same data, or
stops with a message; and then the option that the message names gives that result."""

import random
import re
from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

RNG = random.Random(5)


def table(header, rows, mark=","):
    lines = [header] * bool(header) + [mark.join(map(str, row)) for row in rows]
    return "\n".join(lines) + "\n"


def grown(nodes):
    """Each new node picks two old ones by degree."""
    edges = [(1, 0)]
    for new in range(2, nodes):
        chosen = set()
        while len(chosen) < 2:
            chosen.add(RNG.choice(RNG.choice(edges)))
        edges += [(new, old) for old in sorted(chosen)]
    return edges


TALLY = {1: 52, 2: 21, 3: 8, 5: 4, 7: 2, 12: 1, 30: 1}
VALUES = RNG.sample(list(Counter(TALLY).elements()), sum(TALLY.values()))
BY_ID = list(zip(RNG.sample(range(1000, 9000), len(VALUES)), VALUES, strict=True))
EDGES = grown(70)
TIMED = [(a, b, time) for time, (a, b) in enumerate(EDGES)]
ARRIVALS = TIMED + [(100 + k, "", 10 * k + 0.5) for k in range(9)]
CASES = [(case, RNG.choice(range(1, case)) if case > 6 else "") for case in range(1, 41)]
CASES = [(f"c{case}", parent and f"c{parent}") for case, parent in CASES]
CHILDREN = {p: [c for c, q in CASES if q == p] for _, p in CASES if p}
FLAGGED = [(size, i % 9 == 0) for i, size in enumerate(VALUES)]
DAYS = [date(2019, 12, 20) + timedelta(i) for i in range(len(EDGES))]
MONTHS = [date(2000 + i // 36, i // 3 % 12 + 1, 1) for i in range(len(EDGES))]
MONDAYS = [date(2019, 11, 4) + timedelta(7 * (i // 2)) for i in range(len(EDGES))]
WORDS = [(f"w{i}", value) for i, value in enumerate(VALUES)]
NAMED = [(f"n{a}", f"n{b}") for a, b in EDGES]
BINS = [("1-4", 900), ("5-9", 160), ("10-19", 70), ("20-99", 41), ("100+", 6)]


def dated(days, form):
    return table(
        "source,target,date", [(*e, f"{d:{form}}") for e, d in zip(EDGES, days, strict=True)]
    )


def with_end(mark):
    start = "u" * ("[" in mark)
    return table(
        "source,target,time",
        [(f"{start}{a}", mark if b == "" else f"{start}{b}", t) for a, b, t in ARRIVALS],
    )


SAMPLE = table("value", [[value] for value in VALUES])
SIZES = table("size,count", TALLY.items())
NETWORK = table("source,target", EDGES)
LINE_LIST = table("id,parent", CASES)
SNAP = (
    "# Directed graph (each unordered pair of nodes is saved once): x.txt\n# Nodes: 70 Edges: {}\n"
)
MATRIX = [[int((a, b) in EDGES or (b, a) in EDGES) for b in range(8)] for a in range(8)]
DIRECTED = {"directed": True}
ANYWAY = {"anyway": True}


class Case(NamedTuple):
    analysis: str
    text: str
    clean: str | None = None  # None if no option can give the right result
    stop: str | None = None  # words of the message
    remedy: dict | None = None
    options: dict | None = None  # for both files
    is_csv: bool = True  # pandas reads it as it is


def plain(*arguments, **keywords):
    return Case(*arguments, **keywords, is_csv=False)


COLUMNS = "the columns are"
COUNTED = {"column": "2", "count": "1"}
VALUE_CASES = {
    "uniq -c of numbers": plain(
        "fit",
        table("", [(f"{n:7}", v) for v, n in TALLY.items()], " "),
        SAMPLE,
        "may not be",
        COUNTED,
    ),
    "uniq -c of words": plain(
        "fit", table("", [(n, w) for w, n in WORDS], " "), SAMPLE, "w0", {"column": "1"}
    ),
    "values by unnamed ids": plain("fit", table("", BY_ID), SAMPLE, "may not be", {"column": "2"}),
    "value_counts": plain(
        "fit", table(",count", TALLY.items()), SAMPLE, COLUMNS, {"kind": "counts"}
    ),
    "value_counts of old pandas": plain(
        "fit", table(",degree", TALLY.items()), SAMPLE, COLUMNS, {"column": "1", "count": "2"}
    ),
    "a filtered frame": plain("fit", table(",degree", sorted(BY_ID)), SAMPLE),
    "ids and counts": Case("fit", table("uid,count", BY_ID), SAMPLE, COLUMNS, {"column": "count"}),
    "ids and degrees": Case("degrees", table("user_id,degree", BY_ID), SAMPLE),
    "cumulative counts": Case(
        "fit",
        table("degree,at_least", [(v, sum(x >= v for x in VALUES)) for v in TALLY]),
        None,
        COLUMNS,
    ),
    "shares": Case(
        "fit", table("size,p_k,x", [(v, n / 89, "a") for v, n in TALLY.items()]), None, COLUMNS
    ),
    "a count named n": Case(
        "fit", table("year,size,n", [(2020, *r) for r in TALLY.items()]), SAMPLE
    ),
    "a histogram of an unknown quantity": Case("fit", table("links,count", TALLY.items()), SAMPLE),
    "ranks of unknown name": Case(
        "fit",
        table("pos,count", enumerate(sorted(VALUES)[::-1], 1)),
        SAMPLE,
        COLUMNS,
        {"column": "count"},
    ),
    "k and nodes": Case("fit", table("k,nodes", TALLY.items()), SAMPLE),
    "a count of unknown name, by group": Case(
        "fit",
        table(
            "site,size,seen",
            [(s, v, n // 2 + k * (n % 2)) for k, s in enumerate("ab") for v, n in TALLY.items()],
        ),
        SAMPLE,
        COLUMNS,
        {"column": "size", "count": "seen"},
    ),
    "a remark": plain("fit", SAMPLE.replace("\n12\n", "\n12  # checked, twice\n"), SAMPLE),
    "a remark on the first row": plain("fit", SAMPLE[6:].replace("\n", " # first\n", 1), SAMPLE),
    "stray quotes": plain(
        "fit",
        table("word\tsize", WORDS, "\t").replace("w3\t", '"w3\t').replace("w9\t", 'w9"\t'),
        None,
        "7 whole rows",
    ),
    "a total first": Case(
        "fit", table("word,size", [("Total", sum(VALUES)), *WORDS]), None, "a total"
    ),
    "a total and a note": Case(
        "fit",
        table("word,size", [*WORDS, ("TOTAL:", sum(VALUES)), ("Source: us", "")]),
        None,
        "a total",
    ),
    "a total in a table that starts at B": plain(
        "fit",
        table(",word,size", [("", *row) for row in [*WORDS, ("Total", sum(VALUES))]]),
        None,
        "a total",
    ),
    "a total under another label": Case(
        "fit", table("word,size", [*WORDS, ("World", sum(VALUES))]), None, "sum of the others"
    ),
    "cumulative counts in brackets": Case(
        "fit", SIZES.replace("count", "count (cumulative)"), None, "seems to be cumulative"
    ),
    "lower limits": Case(
        "fit", SIZES.replace("size", "min_degree"), None, "seems to be cumulative"
    ),
    "a subtotal": Case(
        "fit",
        table("word,size", [*WORDS[:9], ("Subtotal", sum(VALUES[:9])), *WORDS[9:]]),
        None,
        "a total",
    ),
    "the word total": Case(
        "fit", table("word,size", WORDS).replace(f"w{VALUES.index(1, 20)},", "total,"), SAMPLE
    ),
    "noise in integers": Case("fit", SAMPLE.replace("\n1\n", "\n0.9999999999999999\n", 5), SAMPLE),
    "noise in counts": Case("fit", SIZES.replace(",21", ",21.000000000000004"), SAMPLE),
    "noise of 32 bits": Case(
        "fit",
        table("value", [[0.699999988079071]] * 9 + [[0.800000011920929]] * 5 + [[2.5], [0.5]]),
        table("value", [[0.7]] * 9 + [[0.8]] * 5 + [[2.5], [0.5]]),
        options={"xmin": 0.7},
    ),
    "bins and remarks": Case(
        "fit",
        table("bin,count,note", [(*row, "ok") for row in BINS]),
        table("bin,count", BINS),
        options={"kind": "bins"},
    ),
    "bins with the count first": Case(
        "fit",
        table("firms,staff", [row[::-1] for row in BINS]),
        table("bin,count", BINS),
        options={"kind": "bins"},
    ),
}

NETWORK_CASES = {
    "semicolons in a cell": Case(
        "degrees", table("from,to,tags", [(*e, "x;y") for e in NAMED]), NETWORK
    ),
    "semicolons in some cells": Case(
        "degrees",
        table("from,to,tags", [(*e, "x; y"[: 1 + 3 * (i % 2)]) for i, e in enumerate(NAMED)]),
        NETWORK,
    ),
    "two marks and no header": plain(
        "degrees",
        table("", [(*e, "x;y") for e in NAMED]),
        NETWORK,
        "two marks",
        {"separator": "comma"},
        {"kind": "edges"},
    ),
    "colons": plain("degrees", table("from:to", EDGES, ":"), NETWORK, "is not", {"separator": ":"}),
    "an adjacency matrix": plain(
        "degrees", table("", MATRIX), None, "adjacency", options={"kind": "edges"}
    ),
    "a labelled matrix": plain(
        "degrees",
        table(",a,b,c,d,e,f,g,h", [(n, *r) for n, r in zip("abcdefgh", MATRIX, strict=True)]),
        None,
        "adjacency",
    ),
    "DIMACS": plain(
        "degrees",
        "c note\n" * 12 + table("p edge 70 137", [("e", *e) for e in EDGES], " "),
        None,
        "DIMACS",
        options={"kind": "edges"},
    ),
    "SIF": plain(
        "degrees",
        table("", [(a, "pp", b) for a, b in NAMED], " "),
        NETWORK,
        "takes two",
        {"source": "1", "target": "3"},
        {"kind": "edges"},
    ),
    "a first row of sizes": plain(
        "degrees", table("70 137", EDGES, " "), NETWORK, "numbers of nodes", {"header": True}
    ),
    "SNAP both ways": plain(
        "degrees",
        SNAP.format(274) + table("", sorted(EDGES + [e[::-1] for e in EDGES]), "\t"),
        NETWORK,
    ),
    "SNAP cut short": plain(
        "degrees",
        SNAP.format(500) + table("", EDGES, "\t"),
        NETWORK,
        "declares 500",
        ANYWAY,
        DIRECTED,
    ),
    "KONECT with removals": plain(
        "degrees",
        table("% sym dynamic", [(a, b, "+1", t) for a, b, t in TIMED] + [(1, 0, -1, 999)], " "),
        None,
        "remove an edge",
    ),
    "KONECT with none": plain(
        "degrees", table("% sym dynamic", [(a, b, "+1", t) for a, b, t in TIMED], " "), NETWORK
    ),
    **{
        f"removals by {name}": Case(
            "attach",
            table(f"source,target,time,{name}", [(*e, add) for e in TIMED] + [(1, 0, 999, drop)]),
            None,
            "remove an edge",
        )
        for name, add, drop in [
            ("increment", 1, -1),
            ("replace", 1, 0),
            ("action", "add", "Remove"),
            ("what", "formed", "dissolved"),
            ("is_deleted", False, True),
            ("tie", 1, 0),
            ("change", 1, -1),
        ]
    },
    "a signed network": Case(
        "degrees", table("from,to,type", [(*e, "+-"[e[0] % 2]) for e in EDGES]), NETWORK
    ),
    "names with a comma or a slash": Case(
        "degrees",
        re.sub(
            r"\bn([1-5])\b",
            lambda n: ["Ohio", "Rome", '"Rome, Ohio"', "Rome/Ohio", "n6/1"][int(n[1]) - 1],
            table("from,to", NAMED),
        ),
        NETWORK,
    ),
    "a matrix labelled by numbers": plain(
        "degrees",
        table(",3,0,5,1,7,9,4,8", [(n, *r) for n, r in zip("30517948", MATRIX, strict=True)]),
        None,
        "adjacency",
        options={"kind": "edges"},
    ),
    "sorted as text": Case("attach", table("from,to", sorted(NAMED)), None, "not one of time"),
    "a date in three columns": Case(
        "attach", dated(DAYS, "%Y,%m,%d").replace("date", "year,month,day"), None, "in several"
    ),
    "a list of targets": Case(
        "degrees", table("from,to", [*NAMED, ("n9", "n3|n4")]), None, "several ids"
    ),
    "two kinds of node": Case(
        "degrees",
        table("user,item", EDGES),
        table("from,to", [(a, f"i{b}") for a, b in EDGES]),
        options={"kind": "edges"},
    ),
    **{
        f"no node as {mark}": Case(
            "attach", with_end(mark), with_end(""), "no node", {"no_node": mark}, DIRECTED
        )
        for mark in ["-1", "[deleted]"]
    },
    "no node as a word": Case(
        "degrees",
        table("from,to", NAMED + [(f"m{k}", "unknown") for k in range(30)]),
        table("from,to", NAMED + [(f"m{k}", "") for k in range(30)]),
        "no node",
        {"no_node": "unknown"},
    ),
    "no node as MySQL writes it": Case("attach", with_end("\\N"), with_end(""), options=DIRECTED),
    "sorted by the older end": Case(
        "attach", table("from,to", sorted(e[::-1] for e in EDGES)), None, "not one of time"
    ),
    "newest first": Case("attach", table("from,to", EDGES[::-1]), None, "not one of time"),
    "sorted, with times": Case(
        "attach",
        table("source,target,time", sorted(TIMED, key=lambda e: e[1])),
        table("source,target,time", TIMED),
    ),
    "reversed": plain(
        "attach",
        table("", [e[::-1] for e in EDGES], "\t"),
        NETWORK,
        "wrong way round",
        {"source": "2", "target": "1"},
        DIRECTED,
    ),
    "reversed, with times": Case(
        "attach",
        table("source,target,time", [(b, a, t) for a, b, t in TIMED]),
        None,
        "wrong way round",
        options=DIRECTED,
    ),
    **{
        f"dates as {form}": Case("attach", dated(days, form), dated(days, ""))
        for days, forms in [
            (
                DAYS,
                [
                    "%d%m%Y",
                    "%m%d%Y",
                    "%Y%m%d",
                    "%Y%m%d0000",
                    "%Y%m%d000000",
                    "%Y%m%dT0000",
                    "%G-W%V-%u",
                    "%Y-%j",
                ],
            ),
            (MONTHS, ["%Y%m", "%Y.%m", "%m.%Y"]),
            (MONDAYS, ["%G-W%V", "%GW%V", "%G%V"]),
        ]
        for form in forms
    },
    "six digits": Case(
        "attach", dated(DAYS, "%d%m%y"), dated(DAYS, ""), "look like dates", {"date_order": "dmy"}
    ),
    "days that fit two orders": Case(
        "attach",
        dated(MONTHS, "%d%m%Y"),
        dated(MONTHS, ""),
        "look like dates",
        {"date_order": "dmy"},
    ),
    "months without a zero": Case(
        "attach", dated(MONTHS, "%Y.%m").replace(".0", "."), None, "years and months"
    ),
}

ONGOING = table("size,ongoing", FLAGGED)
CASCADE_CASES = {
    "ids as floats": Case(
        "cascade fit",
        table("id,parent", [(2**60 + k, float(2**60 + k // 2) if k else "") for k in range(9)]),
        None,
        "kept as a float",
    ),
    "parents with a prefix": Case(
        "cascade fit",
        table("id,parent_id", [(c, p and f"t1_{p}") for c, p in CASES]),
        None,
        "no parent is",
    ),
    "pairs in two forms": Case(
        "cascade fit",
        table("infectee,infector", [(c, p.upper()) for c, p in CASES]),
        None,
        "no parent is",
    ),
    **{
        f"children joined by {mark!r}": Case(
            "cascade fit",
            table("infector,infectee", [(p, f'"{mark.join(c)}"') for p, c in CHILDREN.items()]),
            None,
            "several ids",
        )
        for mark in [", ", ";", " ", " and "]
    },
    "some parents in another spelling": Case(
        "cascade fit",
        table("id,parent", [(c, p.replace("c1", "C-01")) for c, p in CASES]),
        None,
        "may be the case",
    ),
    **{
        f"no parent as {word}": Case(
            "cascade fit",
            table("infectee,infector", [(c, p or word) for c, p in CASES]),
            LINE_LIST,
            "may stand for none",
            {"no_parent": word},
        )
        for word in ["Not known", "overseas"]
    },
    "a parent's score": Case(
        "cascade fit",
        table("id,parent_score,reply_to", [(c, 3, p) for c, p in CASES]),
        LINE_LIST,
        COLUMNS,
        {"parent": "reply_to"},
    ),
    "sizes beside their deaths": Case(
        "cascade fit",
        table("run,size,deaths", [(i, s, s // 3) for i, s in enumerate(VALUES)]),
        SIZES,
    ),
    "a parent's age": Case(
        "cascade fit",
        table("case,infector_age,caught_from", [(c, 30, p) for c, p in CASES]),
        LINE_LIST,
        COLUMNS,
        {"parent": "caught_from"},
    ),
    "dates named for the parent": Case(
        "cascade fit",
        table("case,parent_seen,by", [(c, "2024-03-01", p) for c, p in CASES]),
        LINE_LIST,
        COLUMNS,
        {"parent": "by", "onset": "none"},
    ),
    "only the infectors": Case(
        "cascade fit",
        table("offspring,count", TALLY.items()),
        table("offspring,count", [(0, 300), *TALLY.items()]),
        "0 children",
        {"unlinked": 300},
    ),
    "a size on every case": Case(
        "cascade fit",
        table("case,cluster_size", enumerate(s for s in VALUES for _ in range(s))),
        None,
        "multiple of itself",
    ),
    "a cluster's id on some cases": Case(
        "cascade fit",
        table("cluster,size", [(i, s) for i, s in enumerate(VALUES) for _ in range(min(s, 2))]),
        None,
        "repeat",
    ),
    "sizes by year": Case(
        "cascade fit", table("year,size,n", [(2020, *r) for r in TALLY.items()]), SIZES
    ),
    "sizes by place": Case(
        "cascade fit", table("size,chains,place", [(*r, "a") for r in TALLY.items()]), SIZES
    ),
    "a count of unknown name": Case(
        "cascade fit", table("size,seen", TALLY.items()), SIZES, "could change", {"count": "seen"}
    ),
    "index cases of unknown name": Case(
        "cascade fit",
        table("cluster,size,travellers", [(i, s, 1 + s // 5) for i, s in enumerate(VALUES)]),
        table("size,index_cases", [(s, 1 + s // 5) for s in VALUES]),
        "could change",
        {"index_cases": "travellers"},
    ),
    "a flag of unknown name": Case(
        "cascade fit",
        ONGOING.replace("ongoing", "live").upper(),
        ONGOING,
        "could change",
        {"ongoing": "live"},
    ),
    "uniq -c of sizes": plain(
        "cascade fit",
        table("", [(n, v) for v, n in TALLY.items()], " "),
        SIZES,
        "what the rows are",
        COUNTED | {"kind": "sizes"},
    ),
}

CASES_BY_NAME = VALUE_CASES | NETWORK_CASES | CASCADE_CASES
QUICK = {
    "fit": {"replicates": 0, "resamples": 0},
    "attach": {
        "models": "uniform,power",
        "features": "degree,age",
        "fitness": "none",
        "aging": "none",
    },
}


def findings(result):
    """What a result says of the data, and not of how they were read."""
    read = {"input", "options", "warnings", "command", "change", "hold_out"}
    return {name: value for name, value in result.items() if name not in read}


def check(case, outcome):
    """`outcome` takes a text and options, and gives a result or the message."""
    options = QUICK.get(case.analysis, {}) | (case.options or {})
    found = outcome(case.text, options)
    if case.stop:
        assert isinstance(found, str)
        assert case.stop in found, found
        if case.clean is None:
            return
        found = outcome(case.text, options | case.remedy)
    expected = outcome(case.clean, options)
    assert not isinstance(expected, str), expected
    assert not isinstance(found, str), found
    assert findings(found) == findings(expected)
