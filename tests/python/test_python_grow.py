"""hubtail.grow gives the command's networks, and they convert without loss."""

import pickle

import hubtail as package
import numpy as np
import pandas as pd
import pytest
from hubtail import HubtailWarning, OptionError, grow

MODELS = [
    {},
    {"alpha": 0.8, "edges_per_node": 3},
    {"directed": True, "power": 0.5, "offset": 2},
    {"exponent": 2.5, "edges_per_node": 2, "multi": True},
    {"fitness": "lognormal:0.5", "aging": 0.3},
    {"closure": 0.4, "edges_per_node": 2},
    {"mean_degree": 1.5},
    {"edge_probability": 0.01},
]


def flags(model):
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in model.items()
    ]


def command_edges(hubtail, *arguments):
    hubtail.run("grow", "--nodes", 200, "--seed", 5, "-o", "edges.npy", *arguments)
    return np.load(hubtail.folder / "edges.npy").tolist()


@pytest.mark.parametrize("model", MODELS)
def test_edges_and_degrees_are_the_commands(hubtail, model):
    edges = grow(np.int16(200), seed=5, **model)
    assert edges.tolist() == command_edges(hubtail, *flags(model))
    common = ["grow", "--nodes", 200, "--seed", 5, *flags(model)]
    assert edges.summary.to_dict() == hubtail.json(*common, "-o", "edges.npy")
    assert grow(200, seed=5, degrees=True, **model).to_dict() == hubtail.json(*common, "--degrees")


def test_theory_is_the_commands(hubtail):
    law = grow(theory=True, alpha=0.8)
    assert law.to_dict() == hubtail.json("grow", "--theory", "--alpha", 0.8)
    assert law.to_pandas()["degree"][0] == 1


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz", "a.mtx", "a.graphml", "a.npy"])
def test_files_are_the_commands(hubtail, tmp_path, name):
    files = ["-o", name, "--write-fitness", "f.csv"]
    expected = hubtail.json("grow", "--nodes", 50, "--seed", 1, "--fitness", "uniform", *files)
    mine = {"output": tmp_path / f"my{name}", "write_fitness": tmp_path / "myf.csv"}
    assert grow(50, seed=1, fitness="uniform", **mine).to_dict() == expected
    for file in (name, "f.csv"):
        assert (tmp_path / f"my{file}").read_bytes() == (tmp_path / file).read_bytes()


def test_every_kind_of_start(hubtail, tmp_path):
    import igraph
    import networkx

    pairs = [(0, 1), (0, 2), (1, 2), (2, 3)]
    frame = pd.DataFrame(pairs, columns=["a", "b"])
    frame.to_csv(tmp_path / "start.csv", index=False)
    expected = command_edges(hubtail, "--start", "start.csv", "--source", "a", "--target", "b")
    for start in (pairs, np.array(pairs, np.uint8), networkx.Graph(pairs), igraph.Graph(pairs)):
        assert grow(200, seed=5, start=start).tolist() == expected
    for start in (frame, tmp_path / "start.csv"):
        assert grow(200, seed=5, start=start, source="a", target="b").tolist() == expected
    for more in ({}, {"degrees": True}):
        with pytest.warns(HubtailWarning, match="repeat"):
            grow(200, start=pd.concat([frame, frame]), source="a", target="b", **more)


def test_fitness_from_an_array_or_a_file(hubtail, tmp_path):
    values = np.arange(200) % 7 + 0.5
    hubtail.write("f.txt", "fitness\n" + "\n".join(map(str, values)).replace(".", ","))
    expected = command_edges(hubtail, "--fitness", "f.txt", "--decimal", "comma")
    assert grow(200, seed=5, fitness=values).tolist() == expected
    assert grow(200, seed=5, fitness=tmp_path / "f.txt", decimal="comma").tolist() == expected


def test_shards_make_the_network():
    shards = [grow(3000, seed=2, shard=(i, 3)) for i in range(3)]
    assert np.concatenate(shards).tolist() == grow(3000, seed=2).tolist()


@pytest.mark.parametrize("model", [*MODELS[1:4], {"mean_degree": 0.5}, {"edge_probability": 0}])
def test_conversions_keep_nodes_direction_and_repeats(model):
    import networkx

    edges = grow(60, seed=3, **model)
    expected = np.zeros((60, 60), int)
    for source, target in edges.tolist():
        expected[source, target] += 1
        expected[target, source] += not model.get("directed")
    assert (expected.max() > 1) == ("multi" in model)
    assert edges.to_scipy().toarray().tolist() == expected.tolist()
    assert networkx.to_numpy_array(edges.to_networkx()).tolist() == expected.tolist()
    assert edges.to_igraph().get_adjacency().data == expected.tolist()


def test_pickling_and_a_drawn_seed():
    edges = pickle.loads(pickle.dumps(grow(100, directed=True)))
    assert isinstance(edges, package.Edges) and (edges.nodes, edges.directed) == (100, True)
    assert edges.tolist() == grow(100, directed=True, seed=edges.seed).tolist()
    assert str(edges.summary) == str(grow(100, directed=True, seed=edges.seed).summary)
    assert edges.summary.figure_names() == ["ccdf", "density"]


def test_the_first_rows_are_the_network_at_an_earlier_time():
    edges = grow(100, directed=True, seed=1)
    early, same = edges[:9], grow(10, directed=True, seed=1)
    assert (early.nodes, early.directed, hasattr(early, "summary")) == (10, True, False)
    assert package.degrees(early).to_dict() == package.degrees(same).to_dict()
    assert edges.copy().summary is edges.summary


def test_figures_show_the_network_as_it_was_grown():
    edges = grow(300, seed=1)
    edges[:] = 0
    assert edges.summary._figures == grow(300, seed=1, degrees=True)._figures


def test_figures():
    for result in (grow(300, seed=1).summary, grow(300, seed=1, degrees=True), grow(theory=True)):
        assert pickle.loads(pickle.dumps(result)).figure_names() == ["ccdf", "density"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"nodes": 0}, "at least 1"),
        ({"nodes": 2.5}, "whole number"),
        ({"alpha": 2}, "alpha"),
        ({"alpha": "high"}, "alpha= takes a number, not 'high'"),
        ({"shard": (0, 2)}, "needs seed="),
        ({"shard": (2, 2), "seed": 1}, "shard= takes"),
        ({"shard": (0, 2), "seed": 1, "degrees": True}, "exclude each other"),
        ({"degrees": True, "theory": True}, "exclude each other"),
        ({"format": "csv"}, "output="),
        ({"write_fitness": "f.csv"}, "fitness="),
        ({"source": "a"}, "start="),
        ({"start": [(-1, 0)]}, "from 0"),
    ],
)
def test_bad_options(keywords, message):
    with pytest.raises(OptionError, match=message):
        grow(**{"nodes": 10} | keywords)


def test_a_failure_leaves_files_alone(tmp_path):
    (path := tmp_path / "start.csv").write_text("0,1\n0,2\n")
    with pytest.raises(OptionError, match="input"):
        grow(10, start=path, output=path)
    with pytest.raises(OptionError):
        grow(10, output=path, format="npy")
    with pytest.raises(TypeError, match="alfa"):
        grow(10, output=path, alfa=1)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["0,1\n0,2\n"]
