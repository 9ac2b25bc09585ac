"""Ordinary files as paths and as frames, and Python's own data that can be read in two ways."""

import io
import sys
from collections import Counter

import hubtail as package
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hubtail import DataError, OptionError, cascade
from ordinary_files import CASES_BY_NAME, DAYS, EDGES, TALLY, VALUES, check, findings

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

FUNCTIONS = {
    "fit": package.fit,
    "degrees": package.degrees,
    "attach": package.attach,
    "cascade fit": cascade.fit,
}
QUICK = {"replicates": 0, "resamples": 0}


@pytest.mark.parametrize(
    ("name", "as_frame"),
    [(name, False) for name in CASES_BY_NAME]
    + [(name, True) for name, case in CASES_BY_NAME.items() if case.is_csv],
)
def test_a_table_gives_the_clean_result_or_stops(name, as_frame, tmp_path):
    case, path = CASES_BY_NAME[name], tmp_path / "data"

    def outcome(text, options):
        path.write_text(text)
        frame = as_frame and pd.read_csv(io.StringIO(text))
        try:
            return FUNCTIONS[case.analysis](frame if as_frame else path, **options).to_dict()
        except DataError as error:
            return str(error)

    check(case, outcome)


@pytest.mark.parametrize("suffix", ["parquet", "feather"])
def test_parquet_and_feather_paths(tmp_path, suffix, monkeypatch):
    edges = pd.DataFrame(EDGES, columns=["source", "target"]).assign(date=pd.to_datetime(DAYS))
    nodes = pd.DataFrame({"id": range(70), "x": np.arange(70) % 7})
    paths = tmp_path / f"edges.{suffix}", tmp_path / f"nodes.{suffix.upper()}"
    for frame, path in zip((edges[::-1], nodes), paths, strict=True):
        getattr(frame, f"to_{suffix}")(path)
    options = {"features": "degree,x", "models": "uniform"}
    found = package.attach(paths[0], node_table=str(paths[1]), **options)
    assert found.models == package.attach(edges, node_table=nodes, **options).models

    paths[1].write_bytes(paths[1].read_bytes()[:100])
    with pytest.raises(DataError, match="nodes"):
        package.fit(paths[1])
    monkeypatch.setitem(sys.modules, f"pyarrow.{suffix}", None)
    with pytest.raises(DataError, match=r"(?i)" + suffix + " file"):
        package.attach(paths[0])


@pytest.mark.parametrize("label", [int, str])
@pytest.mark.parametrize("form", [list, lambda pairs: np.array(pairs, object)])
def test_nodes_beside_their_degrees_are_no_edges(label, form):
    pairs = [(label(node), degree) for node, degree in nx.barabasi_albert_graph(90, 2, 1).degree]
    with pytest.raises(DataError, match="may not be edges"):
        package.fit(form(pairs), **QUICK)
    assert package.degrees(form(pairs), kind="edges").input.kind == "edges"


def test_pairs_that_can_only_be_edges_need_no_kind():
    tree = [(new, new // 2) for new in range(1, 50)]
    for pairs in tree, np.array(tree), [("a", "b"), ("c", "d")], [(0, 1), (1, 2), (2, 0)]:
        assert package.degrees(pairs).input.edges == len(pairs)
    with pytest.raises(DataError, match="kind='counts'"):
        package.degrees(list(TALLY.items()))


def test_value_counts_are_not_taken_for_values():
    tally = pd.Series(VALUES).value_counts()
    for series in tally, pd.DataFrame({"degree": VALUES}).groupby("degree").size():
        with pytest.raises(DataError, match="ambiguous"):
            package.fit(series, **QUICK)
    with pytest.raises(DataError, match="ambiguous"):
        cascade.fit(tally, kind="sizes")
    assert package.degrees(tally, kind="counts").input.n == len(VALUES)
    assert package.degrees(pd.concat([tally, tally]), kind="counts").input.n == 2 * len(VALUES)
    assert package.degrees(tally, kind="values").input.n == len(TALLY)
    assert package.degrees(pd.Series(list("aaabbc")).value_counts()).input.n == 3


def test_a_mapping_is_a_histogram_only_if_it_looks_like_one():
    tree = nx.DiGraph([(old, new) for new, old in dict(EDGES).items()])
    for data, kind in (dict(tree.out_degree), "offspring"), (dict(enumerate(VALUES, 1)), "sizes"):
        with pytest.raises(DataError, match="ambiguous"):
            cascade.fit(data, kind=kind)
    rng = np.random.default_rng(0)
    for draws in rng.poisson(2, 200), rng.negative_binomial(0.2, 0.2, 200), rng.poisson(0.5, 20):
        assert cascade.fit(Counter(draws.tolist()), kind="offspring").input.cases == len(draws)


def test_a_graph_with_a_missing_node_is_refused():
    graph = nx.DiGraph([(np.nan, "a"), ("a", "b"), (np.nan, "c")])
    for function in cascade.fit, package.degrees, package.attach:
        with pytest.raises(DataError, match="NaN"):
            function(graph)


def test_the_edges_of_a_graph_are_not_in_order_of_time():
    with pytest.raises(DataError, match=r"not one of time.*anyway=True"):
        package.attach(list(nx.barabasi_albert_graph(200, 2, 1).edges))


def test_arrays_have_the_checks_of_files():
    edges, options = np.array(EDGES), {"models": "uniform,power", "features": "age"}
    with pytest.raises(DataError, match="wrong way round"):
        package.attach(edges[:, ::-1], directed=True)
    packed = package.attach(edges, [int(f"{day:%d%m%Y}") for day in DAYS], **options)
    assert packed.models == package.attach(edges, np.array(DAYS, "M8[D]"), **options).models
    marked = np.vstack([edges, [(70, -1), (71, -1)]])
    for function in package.attach, package.degrees:
        with pytest.raises(DataError, match="no_node="):
            function(marked)
    assert package.degrees(marked, no_node=-1).input.missing == 2
    assert package.degrees([("a", "?"), ("a", "b")], no_node="?").input.missing == 1
    with pytest.raises(DataError, match="unlinked="):
        cascade.fit([1, 2, 5], kind="offspring")


@pytest.mark.parametrize(("dtype", "large"), [(np.float64, 2**60), (np.float32, 2**25)])
def test_ids_that_a_float_cannot_hold_are_refused(dtype, large):
    pairs = np.array([(large, large + 1), (large + 1, large + 2), (1, 2)], dtype)
    frame = pd.DataFrame(pairs, columns=["parent", "child"])
    for data in [pairs, frame] + [pairs.tolist(), frame.astype(object)] * (dtype == np.float64):
        for function in cascade.fit, package.degrees:
            with pytest.raises(DataError, match="kept as a float"):
                function(data)


@pytest.mark.parametrize("xmin", [0.7, 0.8, np.float32(0.8), 0.1 * 7])
def test_rounded_values_keep_their_ties(xmin):
    tenths = np.array(VALUES) + 6
    expected = findings(package.fit(tenths / 10, xmin=round(float(xmin), 1), **QUICK).to_dict())
    for noisy in (tenths / 10).astype(np.float32), tenths * 0.1:
        assert findings(package.fit(noisy, xmin=xmin, **QUICK).to_dict()) == expected


def test_values_that_are_not_rounded_keep_every_bit():
    values = np.random.default_rng(0).pareto(2, 500) + 1
    for given in values, values.astype(np.float32), np.arange(1, 500) / 1024:
        assert np.array_equal(package.degrees(given).to_pandas().iloc[:, 0], np.sort(given))


def test_a_fit_has_its_forest_as_an_attribute():
    forest = cascade.fit([("a", "b"), ("a", "c"), ("d", "e")]).forest
    assert (forest.trees, forest.nodes) == (2, 5)


@pytest.mark.parametrize("value", [[4, 1], "no", 2, 0.5, np.ones(3)])
def test_a_flag_takes_only_true_or_false(value):
    with pytest.raises(OptionError, match="True or False"):
        package.grow(nodes=5, degrees=value)
