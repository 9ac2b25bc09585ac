"""Surveys of files, folders and graphs in memory."""

import pickle
import tempfile

import hubtail as package
import igraph
import networkx
import numpy as np
import pandas
import polars
import pytest
from matplotlib.figure import Figure

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

EDGES = np.array(networkx.barabasi_albert_graph(200, 3, seed=1).edges)
WEIGHTS = np.random.default_rng(1).integers(1, 50, len(EDGES))


def save(path, header, *columns):
    np.savetxt(path, np.column_stack(columns), "%d", ",", header=header, comments="")
    return path


def found(network):
    """What the survey made of a network, whatever its format."""
    return [network[name] for name in ("category", "tally", "sequences", "dropped")]


def test_a_folder_equals_the_command_and_resumes(hubtail, tmp_path):
    folder, journal = tmp_path / "networks", tmp_path / "journal"
    folder.mkdir()
    save(folder / "a.csv", "source,target", EDGES)
    save(folder / "b.csv", "source,target,weight", EDGES, WEIGHTS)
    (folder / "empty.csv").touch()
    expected = hubtail.json("survey", folder, "--replicates=10", "--directed", "--seed=2")
    for networks in folder, sorted(folder.iterdir()):
        result = package.survey(networks, replicates=10, directed=True, seed=2, resume=journal)
        assert result.to_dict() == expected
    assert "a.csv" in journal.read_text()
    assert result.to_pandas()["error"].notna().tolist() == [False, False, True]
    assert result.plot(Figure().subplots(), "exponents").has_data()


@pytest.mark.parametrize("directed", [False, True])
def test_weighted_graphs(hubtail, tmp_path, directed):
    path = save(tmp_path / "a.csv", "source,target,weight", EDGES, WEIGHTS)
    flag = "--directed" if directed else "--undirected"
    expected = found(hubtail.json("survey", path, "--replicates=10", flag)["networks"][0])
    graph = networkx.DiGraph() if directed else networkx.Graph()
    graph.add_weighted_edges_from(zip(*EDGES.T, WEIGHTS, strict=True), colour=[1, 0, 0])
    other = igraph.Graph(EDGES.tolist(), directed=directed, edge_attrs={"weight": WEIGHTS.tolist()})
    result = package.survey([graph, other, networkx.to_scipy_sparse_array(graph)], replicates=10)
    assert [found(network) for network in result.to_dict()["networks"]] == [expected] * 3
    result = package.survey(polars.read_csv(path), replicates=10, directed=directed)
    assert found(result.to_dict()["networks"][0]) == expected


def test_unweighted_and_bipartite_graphs(hubtail, tmp_path):
    path = save(tmp_path / "a.csv", "source,target", EDGES)
    matrix = networkx.to_scipy_sparse_array(networkx.Graph(EDGES.tolist()))
    result = package.survey(
        [path, EDGES, EDGES.tolist(), matrix, pandas.DataFrame(EDGES)], replicates=10
    ).to_dict()
    assert [found(network) for network in result["networks"]] == [found(result["networks"][0])] * 5
    graph = networkx.Graph((f"a{a}", f"b{b}") for a, b in EDGES)
    networkx.set_node_attributes(graph, {node: int(node[0] == "b") for node in graph}, "bipartite")
    expected = hubtail.json("survey", path, "--replicates=10", "--bipartite")["networks"][0]
    for result in (
        package.survey(graph, replicates=10),
        package.survey(EDGES.tolist(), replicates=10, bipartite=True),
    ):
        assert found(result.to_dict()["networks"][0]) == found(expected)


def test_graphs_are_named_by_their_place(tmp_path):
    result = pickle.loads(pickle.dumps(package.survey([EDGES, EDGES[:400]], replicates=10)))
    assert [network.file for network in result.networks] == ["network-1", "network-2"]
    header, row = str(result).split("\n")[1:3]
    assert header.index("category") == row.index(result.networks[0].category)
    result.report(tmp_path / "page.html")
    shown = (tmp_path / "page.html").read_text() + str(result) + str(result._figures)
    assert tempfile.gettempdir() + "/" not in shown


@pytest.mark.parametrize(
    ("networks", "options", "message"),
    [
        ([], {}, "no network"),
        (np.arange(5), {}, "networks and paths"),
        (networkx.Graph(), {}, "^network-1"),
        (EDGES, {"resume": "journal"}, "in memory"),
        (EDGES, {"replicates": 0}, "replicate"),
    ],
)
def test_errors(networks, options, message):
    with pytest.raises(package.HubtailError, match=message):
        package.survey(networks, **options)
