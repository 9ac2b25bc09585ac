"""hubtail.cascade gives the command's reports, rows and trees for every kind of input."""

import pickle
from collections import Counter

import igraph
import networkx
import numpy as np
import pandas as pd
import polars
import pytest
from hubtail import DataError, Edges, OptionError, cascade

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

# Trees of 12 and 3 cases, and a lone one.
PARENTS = [None, 1, 1, 1, 2, 2, 3, 5, 5, 5, 8, 11, None, 13, 14, None]
PAIRS = [(parent, child) for child, parent in enumerate(PARENTS, 1)]
SIZES = [1] * 20 + [2] * 5 + [3, 3, 7, 30]


@pytest.fixture
def path(tmp_path):
    rows = "".join(f"{parent or ''},{child}\n" for parent, child in PAIRS)
    (tmp_path / "pairs.csv").write_text("parent,child\n" + rows)
    return tmp_path / "pairs.csv"


def findings(report):
    """All but where the data came from."""
    return {k: v for k, v in report.items() if k not in ("input", "options", "warnings")}


def every_input(path):
    graph = networkx.DiGraph()
    graph.add_nodes_from(range(1, 17))
    graph.add_edges_from(pair for pair in PAIRS if pair[0])
    parts = [graph.subgraph(part).copy() for part in networkx.weakly_connected_components(graph)]
    return [
        PAIRS,
        iter(PAIRS),
        [(parent and f"case {parent}", f"case {child}") for parent, child in PAIRS],
        np.array(PAIRS, float),
        {"infector": PARENTS, "infectee": range(1, 17)},
        pd.read_csv(path),
        polars.read_csv(path),
        graph,
        parts,
        igraph.Graph.from_networkx(graph),
        networkx.to_scipy_sparse_array(graph),
    ]


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("fit", {}),
        ("fit", {"unlinked": 4, "contacts": 30, "censor_at": 10, "min_size": 1}),
        ("check", {"trees": 100}),
        ("check", {"trees": 100, "offspring": "poisson:0.8", "seed": 3}),
    ],
)
def test_every_kind_of_tree(hubtail, path, name, keywords):
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in keywords.items()]
    expected, function = hubtail.json("cascade", name, path, *flags), getattr(cascade, name)
    assert function(path, **keywords).to_dict() == expected
    for data in every_input(path):
        assert findings(function(data, **keywords).to_dict()) == findings(expected), type(data)


@pytest.mark.parametrize(
    ("pairs", "keywords"),
    [
        ([(-1, 5), (5, -7), (-7, 2**62), (-1, 9), (5, -7), (9, None)], {}),
        ([(0, 1), (0, 2), (2, 3)], {}),
        ([(0, 1), (0, 2), (2, 3)], {"no_parent": 0, "unlinked": 2}),
        ([(1, 1), (1, 2), (3, 3), (3, 2)], {"no_parent": "self", "first_parent": True}),
        ([(1, 2**63), (2**63, -(2**63)), (None, 4)], {}),
    ],
)
def test_pairs_have_the_rules_of_a_file(tmp_path, pairs, keywords):
    rows = "".join(f"{parent},{child}\n" for parent, child in pairs).replace("None", "")
    (tmp_path / "pairs.csv").write_text("parent,child\n" + rows)
    reports = [cascade.fit(data, **keywords).to_dict() for data in (pairs, tmp_path / "pairs.csv")]
    for report in reports:
        del report["input"]["file"], report["input"]["columns"], report["options"]
    assert reports[0] == reports[1]


def test_rows_are_the_commands(hubtail, path, tmp_path):
    hubtail.run("cascade", "fit", path, "-o", "rows.csv")
    expected = pd.read_csv(tmp_path / "rows.csv")
    for data in (path, PAIRS, every_input(path)[7]):
        rows = pickle.loads(pickle.dumps(cascade.fit(data))).to_pandas("rows")
        pd.testing.assert_frame_equal(rows.astype(float), expected.astype(float))


def test_rows_name_the_roots():
    rows = cascade.fit([("=a", "b"), ("Zoë, 2", "c"), ("007", "d")], unlinked=1).rows
    assert rows["root"].tolist() == ["=a", "Zoë, 2", "007", None]
    assert cascade.fit(PAIRS).rows["root"].tolist() == [1, 13, 16]
    assert cascade.fit(networkx.DiGraph(PAIRS[1:12]).edges).rows["size"].tolist() == [12]


@pytest.mark.parametrize("kind", ["sizes", "offspring"])
def test_every_kind_of_count(hubtail, kind):
    hubtail.write("counts.txt", "\n".join(map(str, SIZES)))
    expected = findings(hubtail.json("cascade", "fit", "counts.txt", "--as", kind, "--anyway"))
    tally = Counter(SIZES)
    for data, more in [
        (SIZES, {}),
        (np.array(SIZES, np.int64), {}),
        (np.array(SIZES, np.uint8)[::-1], {}),
        (pd.Series([*SIZES, None], range(100, 130)), {}),
        (tally, {}),
        (np.column_stack([SIZES, SIZES]).view(Edges)[:, 0], {}),
        (list(tally), {"count": list(tally.values())}),
    ]:
        assert findings(cascade.fit(data, kind=kind, anyway=True, **more).to_dict()) == expected


def test_a_check_takes_a_law_for_roots(hubtail, tmp_path):
    cascade.simulate([5, 3, 1], trees=30, seed=1, write_trees=tmp_path / "t.csv")
    flags = ("--root-offspring", "poisson:1", "--trees", 50)
    result = cascade.check(tmp_path / "t.csv", root_offspring="poisson:1", trees=50)
    expected = hubtail.json("cascade", "check", "t.csv", *flags)
    assert result.roots.separate and findings(result.to_dict()) == findings(expected)


def test_index_cases(hubtail, tmp_path):
    seeds = [min(size, 2) for size in SIZES]
    pd.DataFrame({"size": SIZES, "index_cases": seeds}).to_csv(tmp_path / "s.csv", index=False)
    for unlinked in (0, 3):
        expected = hubtail.json("cascade", "fit", "s.csv", "--unlinked", unlinked)
        result = cascade.fit(SIZES, kind="sizes", index_cases=seeds, unlinked=unlinked)
        assert findings(result.to_dict()) == findings(expected)


@pytest.mark.parametrize(
    ("law", "keywords", "flags"),
    [
        ([5, 3, 2], {"size": (10, 20)}, ["5,3,2", "--size", "10:20"]),
        ({2: 1, 0: 1}, {"size": 9}, ["1,0,1", "--size", 9]),
        ("poisson:1.2", {"cap": 50}, ["poisson:1.2", "--cap", 50]),
        ("binomial:9,0.1", {"observe": 0.3}, ["binomial:9,0.1", "--observe", 0.3]),
        ([5, 3, 1], {"root_offspring": "poisson:3"}, ["5,3,1", "--root-offspring", "poisson:3"]),
    ],
)
def test_simulations_are_the_commands(hubtail, tmp_path, law, keywords, flags):
    files = ["-o", "rows.csv", "--write-trees", "trees.csv", "--trees", 40, "--seed", 2]
    expected = hubtail.json("cascade", "simulate", "--offspring", *flags, *files)
    keywords = keywords | {"trees": 40, "seed": 2, "virality": True}
    result = pickle.loads(pickle.dumps(cascade.simulate(law, keep_trees=True, **keywords)))
    assert result.to_dict() == expected
    rows = pd.read_csv(tmp_path / "rows.csv")
    pd.testing.assert_frame_equal(result.to_pandas("rows"), rows, check_dtype=False)
    trees = pd.read_csv(tmp_path / "trees.csv").groupby("tree")
    pairs = [(tree[["parent", "child"]].values[1:] - 1).tolist() for _, tree in trees]
    assert [tree.tolist() for tree in result.forest] == pairs
    cascade.simulate(law, write_trees=tmp_path / "mine.csv", **keywords)
    assert (tmp_path / "mine.csv").read_bytes() == (tmp_path / "trees.csv").read_bytes()


def test_simulated_trees_are_input():
    drawn = cascade.simulate("poisson:0.8", trees=60, seed=1, keep_trees=True, virality=True)
    for forest in (drawn.forest, [tree.to_networkx() for tree in drawn.forest]):
        rows = cascade.fit(forest).to_pandas("rows").drop(columns="root")
        pd.testing.assert_frame_equal(rows, drawn.to_pandas("rows"))


def test_a_law_from_a_file(hubtail, tmp_path):
    hubtail.write("law.txt", "offspring\n0\n0\n0\n1\n3\n".encode("utf-16-le"))
    result = cascade.simulate(tmp_path / "law.txt", encoding="utf-16le", trees=10)
    assert result.offspring.law == pytest.approx([0.6, 0.2, 0, 0.2])


def test_figures(path):
    for data in (path, every_input(path)[7]):
        names = cascade.fit(data).figure_names()
        assert sorted(names) == ["largest_tree", "offspring", "region", "sizes"]
    assert "joint" in cascade.simulate([5, 3, 2], size=20, trees=50, seed=1).figure_names()
    assert "largest_tree" in cascade.check(PAIRS, trees=50).figure_names()


@pytest.mark.parametrize(
    ("data", "keywords", "error", "message"),
    [
        (SIZES, {}, OptionError, "kind="),
        (7, {}, DataError, "int"),
        ([], {"kind": "sizes"}, DataError, "no "),
        ([1, 2.5], {"kind": "sizes"}, DataError, "2.5"),
        ([1, 2], {"kind": "sizes", "count": [1]}, DataError, "counts"),
        ([1, 2], {"kind": "sizes", "parent": "a"}, OptionError, "parent="),
        (PAIRS, {"kind": "sizes"}, OptionError, "are trees"),
        (PAIRS, {"parnet": 1}, TypeError, "parnet"),
        ([(1, 2, 3)], {}, DataError, "two columns"),
        ([("a", "c"), ("b", "c")], {}, DataError, "first_parent="),
        (np.array([(1, 3), (2, 3)]), {}, DataError, '"3" has two parents: "1" on line 1'),
        (np.array([(1.0, 2), (2, 1)]), {}, DataError, "own ancestor"),
        (np.full((2, 2), np.nan), {}, DataError, "every id is missing"),
        (networkx.DiGraph([("a", "c"), ("b", "c")]), {}, DataError, "'c' has two parents"),
        (networkx.DiGraph([(1, 2), (2, 3), (3, 1)]), {}, DataError, "cycle|ancestor"),
        (networkx.path_graph(3), {}, DataError, "directed"),
    ],
)
def test_bad_cascades(data, keywords, error, message):
    with pytest.raises(error, match=message):
        cascade.fit(data, **keywords)


@pytest.mark.parametrize(
    ("law", "keywords", "message"),
    [
        ([1, 0, 1], {"size": 10}, "odd"),
        ([1, -1], {}, "weight"),
        (0.9, {}, "neither a law nor a file.*poisson:R"),
        ("poisson:0.9", {"observe": 0}, "observe"),
        ("poisson:0.9", {"keep_trees": True, "write_trees": "trees.csv"}, "exclude each other"),
    ],
)
def test_bad_simulations(law, keywords, message):
    with pytest.raises(OptionError, match=message):
        cascade.simulate(law, **keywords)


def test_what_a_result_lacks_is_explained():
    with pytest.raises(DataError, match="keep_trees"):
        _ = cascade.simulate("poisson:0.5", trees=5).forest
    with pytest.raises(DataError, match="only trees"):
        _ = cascade.fit(SIZES, kind="sizes").rows
