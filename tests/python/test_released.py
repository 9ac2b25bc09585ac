"""Programs that follow the docs of 0.1.0."""

import inspect
from operator import attrgetter

import hubtail
import networkx
import pytest
from matplotlib.figure import Figure

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

READING = "header decimal encoding member threads progress"
SAMPLE = "kind column count source target directed degree"
TREES = "kind parent child tree column count index_cases no_parent first_parent unlinked seed"
# The leading parameters, and then the keywords.
SIGNATURES = {
    "fit": f"data counts * {SAMPLE} discrete xmin xmax ks binning replicates resamples compare "
    "tail_index growth_model edges_per_node seed",
    "degrees": f"data counts * {SAMPLE} log_bins",
    "survey": "networks * replicates projection_limit resume seed source target weight layer "
    "bipartite directed",
    "grow": "nodes * degrees theory output format write_fitness seed edges_per_node alpha power "
    "offset exponent directed multi start source target fitness aging closure edge_probability "
    "mean_degree shard",
    "attach": "data time * directed ties offset models features node_table negatives windows "
    "hold_out seed source target date_order",
    "cascade.fit": f"data * {TREES} min_size censor_at contacts",
    "cascade.check": f"data * {TREES} offspring trees",
    "cascade.simulate": "offspring * size trees cap observe virality keep_trees write_trees seed",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_parameter_is_still_there(name):
    leading, keywords = map(str.split, f"{SIGNATURES[name]} {READING}".split("*"))
    now = list(inspect.signature(attrgetter(name)(hubtail)).parameters)
    assert now[: len(leading)] == leading
    assert set(keywords) - set(now) == set()


def test_tails(tmp_path):
    edges = hubtail.grow(nodes=10**4, edges_per_node=3, seed=1)
    result = hubtail.fit(edges, replicates=200)
    assert str(result).startswith(f"Verdict: {result.verdict.code}")
    assert result.power_law.exponent == pytest.approx(3, abs=0.3)
    assert result.plot(Figure().subplots()).has_data()
    result.report(tmp_path / "fit.html")
    assert "data:image/svg+xml" in (tmp_path / "fit.html").read_text()

    graphs = [networkx.karate_club_graph(), edges]
    table = hubtail.survey(graphs, replicates=100).to_pandas()[["file", "category"]]
    assert list(table.file) == ["network-1", "network-2"]


def test_growth():
    grown = hubtail.grow(nodes=5000, alpha=0.8, seed=1)
    assert hubtail.attach(grown).models.mixture.alpha == pytest.approx(0.8, abs=0.1)
    assert len(grown.to_networkx()) == 5000


def test_cascades():
    result = hubtail.cascade.fit({1: 35, 2: 5, 3: 3, 30: 1}, kind="sizes")
    assert result.best == "negative_binomial"
    law = "nbinom:0.9,0.3"
    drawn = hubtail.cascade.simulate(law, size=(20, 50), trees=50, keep_trees=True, seed=1)
    assert drawn.to_pandas("rows")["size"].between(20, 50).sum() == 50
    assert hubtail.cascade.check(drawn.forest, trees=200).verdict.code == "selection"


def test_distributions():
    law = hubtail.distributions.PowerLaw(2.5, xmin=2, discrete=True)
    assert list(law.tail_probability([2, 3])) == pytest.approx([1, 1 - law.density(2)])
    assert law.sample(1000, seed=1).min() == 2
