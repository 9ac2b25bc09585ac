"""hubtail.attach gives the command's answer for every kind of input."""

import pickle

import igraph
import networkx
import numpy as np
import pandas as pd
import polars
import pytest
from hubtail import DataError, OptionError, attach, grow

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

EDGES = np.asarray(grow(150, edges_per_node=2, alpha=0.7, closure=0.3, seed=1))
TIMES = np.arange(len(EDGES)) * 3
NODES = {
    "node": np.arange(150),
    "income": np.arange(150) % 7 / 4,
    "school": [f"school, {node % 3}" for node in range(150)],
}
FEATURES = "degree,fof,income,same:school"


@pytest.fixture
def frame(tmp_path):
    edges = pd.DataFrame({"source": EDGES[:, 0], "target": EDGES[:, 1], "time": TIMES})
    edges.to_csv(tmp_path / "edges.csv", index=False)
    pd.DataFrame(NODES).to_csv(tmp_path / "nodes.csv", index=False)
    return edges


def numbers(result):
    return pd.json_normalize(dict(result)["models"]).iloc[0].to_dict()


def every_input(frame):
    """Graphs list their edges in another order, which the times put right."""
    graph = networkx.DiGraph()
    graph.add_nodes_from(pd.DataFrame(NODES).set_index("node").to_dict("index").items())
    graph.add_edges_from((s, t, {"when": time}) for s, t, time in frame.values.tolist()[::-1])
    columns = {name: frame[name].to_numpy() for name in frame}
    return [
        (frame, None),
        (polars.DataFrame(columns), "time"),
        (columns, None),
        (EDGES, None),
        (EDGES.astype(np.int32), TIMES + 2**60),
        (EDGES[::-1].astype(np.int64), TIMES[::-1]),
        (EDGES.astype(float), TIMES.astype("datetime64[D]")),
        (EDGES.tolist(), pd.Series(pd.to_datetime(TIMES, unit="h", utc=True))),
        (EDGES[::-1], TIMES[::-1].astype("datetime64[D]").astype(str)),
        (graph, "when"),
        (igraph.Graph.from_networkx(graph), "when"),
    ]


def test_a_file_gives_the_commands_json(hubtail, frame, tmp_path):
    path, nodes = tmp_path / "edges.csv", tmp_path / "nodes.csv"
    flags = ["--features", FEATURES, "--node-table", nodes, "--negatives", 5, "--seed", 4]
    flags += ["--windows", 2, "--no-hold-out", "--directed", "--ties", "order", "--offset", 2]
    keywords = {"features": FEATURES.split(","), "node_table": nodes, "negatives": 5, "seed": 4}
    keywords |= {"windows": 2, "hold_out": False, "directed": True, "ties": "order", "offset": 2}
    result = attach(path, models=["latent"], **keywords)
    assert result.to_dict() == hubtail.json("attach", path, "--models", "latent", *flags)


@pytest.mark.parametrize("features", [None, FEATURES])
def test_every_kind_of_input(hubtail, frame, features):
    flags = ["--features", features, "--node-table", "nodes.csv"] if features else []
    expected = numbers(hubtail.json("attach", "edges.csv", *flags))
    for data, time in every_input(frame):
        table = NODES if features and not hasattr(data, "is_directed") else None
        result = attach(data, time, directed=False, features=features, node_table=table)
        assert numbers(result.to_dict()) == expected, type(data)


def test_labels_and_a_frame_of_nodes(hubtail, frame):
    flags = ["--features", FEATURES, "--node-table", "nodes.csv"]
    pairs = [(f"é {source}", f"é {target}") for source, target in EDGES]
    nodes = pd.DataFrame(NODES | {"node": [f"é {node}" for node in range(150)]})
    result = attach(pairs, features=FEATURES, node_table=nodes)
    assert numbers(result.to_dict()) == numbers(hubtail.json("attach", "edges.csv", *flags))


def test_ids_may_be_far_apart():
    assert attach(EDGES.astype(np.int64) * 2**40 - 2**45).models == attach(EDGES).models


def test_a_grown_network_keeps_its_direction():
    edges = grow(200, directed=True, seed=1)
    expected = attach(np.asarray(edges), directed=True).models
    assert attach(edges).models == attach(edges.to_igraph()).models == expected
    assert attach(np.asarray(edges)).models != expected


def test_entries_and_history(hubtail, frame):
    born = {node: 6 * (node % 150) - 9 for node in range(160)}
    nodes = {"node": list(born), "born": list(born.values())}
    hubtail.write("born.csv", pd.DataFrame(nodes).to_csv(index=False))
    flags = ["--node-table", "born.csv", "--entry", "born", "--history", 90, "--directed"]
    expected = hubtail.json("attach", "edges.csv", *flags)
    graph = networkx.DiGraph()
    graph.add_nodes_from((node, {"born": time}) for node, time in born.items())
    graph.add_edges_from((s, t, {"when": time}) for s, t, time in frame.values.tolist())
    for data, time, table in (frame, None, nodes), (EDGES, TIMES, nodes), (graph, "when", None):
        result = attach(data, time, directed=True, node_table=table, entry="born", history=90)
        assert (result.input.added_nodes, result.input.history_end) == (10, 90)
        assert numbers(result.to_dict()) == numbers(expected)


def test_a_pair_may_lack_its_target():
    pairs = [*EDGES.tolist()[:50], ["late", None], *EDGES.tolist()[50:], [None, 3]]
    read = attach(pairs).input
    assert (read.entry_rows, read.missing) == (1, 1)


def test_an_undirected_graph(frame):
    graph = networkx.from_pandas_edgelist(frame, edge_attr="time")
    expected = attach(frame, models="power").models.power.beta
    assert attach(graph, "time", models="power").models.power.beta == pytest.approx(expected)


def test_two_modes():
    pairs = np.unique(np.column_stack((EDGES[:, 0] // 3, EDGES[:, 1])), axis=0)
    apart = pairs + np.array([0, 100])
    graph = igraph.Graph(apart.tolist())
    graph.vs["bipartite"] = [node >= 100 for node in range(graph.vcount())]
    results = {
        "option": attach(pairs, bipartite=True),
        "names": attach({"item": pairs[:, 1], "user": pairs[:, 0]}),
        "ids": attach(apart),
        "format": attach(graph, ends="source"),
    }
    for by, result in results.items():
        assert result.input.bipartite_by == by
        assert result.models.power.beta == pytest.approx(results["option"].models.power.beta)
    assert not attach(apart, bipartite=False).input.bipartite


def test_nodes_are_written_with_their_labels(hubtail, frame, tmp_path):
    hubtail.run("attach", "edges.csv", "--directed", "--write-nodes", "expected.csv")
    expected = pd.read_csv(tmp_path / "expected.csv", index_col="node").sort_index()
    named = [(f"é,{source}", f"é,{target}") for source, target in EDGES]
    graph = networkx.DiGraph((*pair, {"t": time}) for pair, time in zip(named, TIMES, strict=True))
    dates = TIMES.astype("datetime64[D]").astype(str)
    for data, time in (frame, None), (EDGES, TIMES), (named, TIMES), (named, dates), (graph, "t"):
        attach(data, time, directed=True, write_nodes=tmp_path / "made.csv")
        made = pd.read_csv(tmp_path / "made.csv", index_col="node")
        made.index = [int(str(label).removeprefix("é,")) for label in made.index]
        assert made.sort_index().to_numpy() == pytest.approx(expected.to_numpy(), rel=1e-5)
    with pytest.raises(OptionError, match="input"):
        attach(tmp_path / "edges.csv", write_nodes=tmp_path / "edges.csv")


def test_figures_do_not_read_the_arrays_again():
    edges, times = EDGES.astype(np.uint32), TIMES.astype(float)
    expected, late = attach(edges, times)._figures, attach(edges, times)
    edges[:], times[:] = 0, 0
    assert late._figures == expected


def test_pickling_and_figures():
    result = attach(EDGES, features="degree,fof")
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.to_dict(), str(copy)) == (result.to_dict(), str(result))
    assert copy.figure_names() == ["kernel", "aging", "coefficients", "windows"]
    assert "mixture" in copy.to_pandas().index


@pytest.mark.parametrize(
    ("data", "keywords", "error", "message"),
    [
        ([1, 2, 3], {}, OptionError, "edges x 2"),
        (np.ones((4, 3), int), {}, DataError, "if the third is the time"),
        (EDGES, {"time": [1, 2]}, DataError, "times"),
        (EDGES, {"time": [1, 2], "features": "degree"}, DataError, "times"),
        (EDGES, {"time": TIMES * np.nan}, DataError, "time"),
        (EDGES, {"time": "when"}, OptionError, "an array"),
        (EDGES, {"models": "cubic"}, OptionError, "cubic"),
        (EDGES, {"node_table": NODES}, OptionError, "features="),
        (EDGES, {"features": "wealth", "node_table": NODES}, ValueError, "wealth"),
        (
            EDGES[:9],
            {"features": "x", "node_table": {"node": [0], "x": [1]}},
            DataError,
            'node "1"',
        ),
        (EDGES, {"window": 2}, TypeError, "window"),
        (EDGES, {"models": "power", "fitness": "gamma"}, OptionError, "fitness= needs joint"),
        (EDGES, {"models": "power", "aging": "auto"}, OptionError, "aging= needs joint"),
        (EDGES, {"models": "power", "write_nodes": "a.csv"}, OptionError, "needs joint"),
        (EDGES, {"entry": "born"}, OptionError, "node_table="),
        (EDGES, {"history": "soon"}, OptionError, "history="),
        (igraph.Graph.Ring(5), {"entry": "born"}, DataError, "no attribute 'born'"),
        (igraph.Graph.Ring(5), {"bipartite": True}, DataError, "needs an attribute"),
        (networkx.path_graph(5), {"ends": "source"}, OptionError, "which end chose"),
        (networkx.gn_graph(5, seed=1), {}, OptionError, "order of edges"),
        (networkx.gn_graph(5, seed=1), {"time": "when"}, DataError, "when"),
        (grow(5).to_scipy(), {}, OptionError, "in order"),
    ],
)
def test_bad_input(data, keywords, error, message):
    with pytest.raises(error, match=message):
        attach(data, **keywords)
