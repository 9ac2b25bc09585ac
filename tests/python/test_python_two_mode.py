"""The degrees of two kinds of node, from every kind of input."""

import networkx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hubtail import DataError, OptionError, degrees

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

PAIRS = np.array([(0, 0), (0, 1), (1, 0), (1, 2), (2, 0)])
FRAME = pd.DataFrame(PAIRS, columns=["user", "item"])


def listed(data, **keywords):
    histogram = degrees(data, **keywords).histogram
    return np.repeat(histogram["degree"], histogram["count"]).tolist()


def matrix(shape):
    return scipy.sparse.csr_array((np.ones(len(PAIRS)), PAIRS.T), shape)


def graph():
    made = networkx.Graph((f"f{item}", f"u{user}") for user, item in PAIRS)
    networkx.set_node_attributes(made, {node: int(node[0] == "f") for node in made}, "bipartite")
    return made


@pytest.mark.parametrize(
    ("data", "keywords"),
    [
        (FRAME, {}),
        (FRAME, {"source": "user", "target": "item"}),
        (FRAME.set_axis(["a", "b"], axis=1), {"source": "a", "target": "b", "bipartite": True}),
        (PAIRS, {"bipartite": True}),
        (PAIRS.astype(str), {"bipartite": True}),
        (matrix((3, 3)), {"bipartite": True}),
        (graph(), {}),
    ],
)
def test_sides(data, keywords):
    assert listed(data, **keywords) == [1, 1, 1, 2, 2, 3]
    assert listed(data, side="source", **keywords) == [1, 2, 2]
    assert listed(data, side="target", **keywords) == [1, 1, 3]


def test_a_side_keeps_its_nodes_without_edges():
    assert listed(matrix((3, 5)), side="target") == [0, 0, 1, 1, 3]
    assert listed([("a", "a"), ("b", None)], bipartite=True, side="source") == [0, 1]


def test_names_imply_a_direction():
    frame = pd.DataFrame({"citing": [2, 3], "cited": [1, 1]})
    assert listed(frame, source="citing", target="cited", degree="in") == [0, 0, 2]


def test_refusals():
    with pytest.raises(DataError, match="add bipartite=True"):
        degrees(PAIRS, side="source")
    with pytest.raises(OptionError, match="'target'"):
        degrees(PAIRS, bipartite=True, side="item")
    with pytest.raises(OptionError, match="for networks"):
        degrees([1, 2, 3], bipartite=True)


def test_a_dask_frame_does_not_merge_two_kinds():
    import dask.dataframe
    from hubtail._reduce import count_degrees

    with pytest.raises(OptionError, match="one kind of node"):
        count_degrees(None, dask.dataframe.from_pandas(FRAME))
