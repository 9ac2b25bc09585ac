"""Surveys of files, folders and graphs in memory."""

import pickle
import tracemalloc

import hubtail as package
import igraph
import networkx
import numpy as np
import pandas
import polars
import pytest
import scipy.io
import scipy.sparse
from matplotlib.figure import Figure

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

EDGES = np.array(networkx.barabasi_albert_graph(200, 3, seed=1).edges)
WEIGHTS = np.random.default_rng(1).integers(1, 50, len(EDGES))
FRAMES = (pandas, polars)


def save(path, header, *columns):
    np.savetxt(path, np.column_stack(columns), "%d", ",", header=header, comments="")
    return path


def found(network):
    """What the survey made of a network, whatever its format."""
    return [network[name] for name in ("verdict", "category", "tally", "sequences", "dropped")]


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
    assert list(result.to_pandas())[:4] == ["file", "verdict", "exponent", "exponent_interval"]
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


def only(networks, **options):
    return package.survey(networks, replicates=10, **options).to_dict()["networks"][0]


@pytest.mark.parametrize("bipartite", [False, True])
def test_arrays_of_any_type_and_stride(tmp_path, bipartite):
    expected = found(only(save(tmp_path / "a.csv", "source,target", EDGES), bipartite=bipartite))
    typed = [(EDGES - 100).astype(kind) for kind in ("i1", "i2", "i4", ">i4", "u8", "f4", "U4")]
    laid_out = [np.asfortranarray(EDGES), EDGES[::-1], np.repeat(EDGES, 2, 1)[:, ::2], EDGES << 40]
    frames = [kind.DataFrame({"source": EDGES[:, 0], "target": EDGES[:, 1]}) for kind in FRAMES]
    for edges in typed + laid_out + frames:
        assert found(only(edges, bipartite=bipartite)) == expected


def test_large_arrays_are_not_copied():
    grown = package.grow(10**5, edges_per_node=3, seed=1)
    wide = np.array(grown, np.int64)
    frame = pandas.DataFrame(wide, columns=["source", "target"]).assign(weight=1.0)
    for edges in grown, wide, wide[:, ::-1], frame:
        only(edges[:9])
        tracemalloc.start()
        network = only(edges)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert network["input"]["nodes"] == 10**5 and peak < grown.nbytes / 4


def test_layers_and_missing_weights(tmp_path):
    layers = 2000 + np.arange(len(EDGES)) % 2
    weights = np.where(WEIGHTS < 9, 1, WEIGHTS)
    path = save(tmp_path / "a.csv", "source,target,Weight,year", EDGES, weights, layers)
    attributes = {"Weight": [int(w) if w > 1 else None for w in weights], "year": layers.tolist()}
    graph = igraph.Graph(EDGES.tolist(), edge_attrs=attributes)
    for options in {"layer": "year"}, {"layer": "year", "weight": "Weight"}, {"weight": "none"}:
        expected = found(only(path, **options))
        for network in graph, graph.to_networkx(), *(kind.read_csv(path) for kind in FRAMES):
            assert found(only(network, **options)) == expected


@pytest.mark.parametrize("width", [200, 230])
def test_a_matrix_with_two_sides_equals_its_file(tmp_path, width):
    repeated = np.concatenate([EDGES, EDGES[:50]]).T
    matrix = scipy.sparse.coo_array((np.arange(len(repeated.T)) % 7, repeated), (200, width))
    summed = matrix.tocsr()
    summed.eliminate_zeros()
    scipy.io.mmwrite(tmp_path / "a.mtx", summed)
    assert found(only(matrix, bipartite=True)) == found(only(tmp_path / "a.mtx", bipartite=True))


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("threads", [1, 2])
def test_an_interrupt_stops_every_network(count, threads):
    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        package.survey([EDGES] * count, replicates=10**8, threads=threads, progress=interrupt)


def test_a_bad_network_has_its_row():
    frame = pandas.DataFrame({"x": [1, 2], "y": [2, 3], "z": [3, 1]})
    grown = package.grow(9, seed=1)
    grown[3, 0] = -1
    rows = package.survey([EDGES, frame, grown], replicates=10).networks
    assert rows[1].error.startswith("network-2")
    assert rows[2].error == "network-3: edge 3 ends at a node that the network lacks"


def test_graphs_are_named_by_their_place():
    result = pickle.loads(pickle.dumps(package.survey([EDGES, EDGES[:400]], replicates=10)))
    assert [network.file for network in result.networks] == ["network-1", "network-2"]
    header, row = str(result).split("\n")[1:3]
    assert header.index("verdict") == row.index(result.networks[0].verdict)
    assert result.networks[0].input.format is None


@pytest.mark.parametrize(
    ("networks", "options", "message"),
    [
        ([], {}, "no network"),
        (np.arange(5), {}, "networks and paths"),
        (networkx.Graph(), {}, "^network-1"),
        (EDGES, {"resume": "journal"}, "in memory"),
        (EDGES, {"weight": "w"}, "network-1: the edges have no attribute 'w'"),
        (networkx.Graph([(0, 1, {"layer": 1}), (1, 2)]), {}, "lacks its layer"),
        (networkx.Graph([(0, 1, {"weight": "x"})]), {}, "weights must be numbers"),
        (networkx.path_graph(3), {"bipartite": True}, "needs an attribute"),
        (networkx.path_graph(3), {"directed": True}, "keeps no direction"),
        (EDGES, {"replicates": 0}, "replicate"),
    ],
)
def test_errors(networks, options, message):
    with pytest.raises(package.HubtailError, match=message):
        package.survey(networks, **options)
