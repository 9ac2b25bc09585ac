"""The reductions, against networkx, the verdicts and the categories."""

import itertools
import math
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.special import zeta

QUICK = ("--replicates", 20)


def table(hubtail, rows, header="source,target", name="net.csv"):
    return hubtail.write(name, header + "\n" + "".join(",".join(map(str, r)) + "\n" for r in rows))


def survey(hubtail, *arguments):
    return hubtail.json("survey", *arguments)["networks"][0]


def degrees_found(network):
    return {
        s["name"]: dict(zip(s["degrees"]["degree"], s["degrees"]["count"], strict=True))
        for s in network["sequences"] + network["dropped"]
        if "degrees" in s
    }


def simple_graphs(rows, nodes, directed, weighted):
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(nodes)
    rows = [row for row in rows if row[0] != row[1]]
    for u, v, weight, _ in rows:
        graph.add_edge(u, v, weight=weight + graph.get_edge_data(u, v, {"weight": 0})["weight"])
    steps = ["repeats merged"] if graph.size() < len(rows) else []
    if not weighted:
        yield steps, graph
        return
    n = len(nodes)
    ranked = sorted(graph.edges, key=lambda edge: -graph.edges[edge]["weight"])
    for words, size in ("n", n), ("n^1.25/2", n**1.25 / 2), ("n^1.5/2", n**1.5 / 2):
        heaviest = nx.create_empty_copy(graph)
        heaviest.add_edges_from(ranked[: int(size)])
        yield [*steps, f"heaviest {words} edges"], heaviest


def graphs_of_layer(rows, directed, weighted, bipartite):
    nodes = {end for row in rows for end in row[:2]}
    if bipartite:
        whole = nx.Graph(row[:2] for row in rows)
        for side in 0, 1:
            members = {row[side] for row in rows}
            yield [f"projection on side {side + 1}"], nx.bipartite.projected_graph(whole, members)
    for steps, graph in simple_graphs(rows, nodes, directed, weighted):
        yield ["both sides"] * bipartite + steps, graph


def degrees_expected(rows, multiplex, *kind):
    layers = [([], rows)]
    if multiplex:
        layers = [([f"layer {name}"], [r for r in rows if r[3] == name]) for name in "xy"]
        layers.append((["all layers"], rows))
    for start, part in layers:
        for steps, graph in graphs_of_layer(part, *kind):
            views = {"degree": graph.degree}
            if graph.is_directed():
                views = {"in-degree": graph.in_degree, "out-degree": graph.out_degree}
                views["total degree"] = graph.degree
            for last, view in views.items():
                yield ", ".join([*start, *steps, last]), Counter(k for _, k in view)


@pytest.mark.parametrize("kind", list(itertools.product([False, True], repeat=5)), ids=str)
def test_every_mix_of_reductions(hubtail, kind):
    multiplex, directed, weighted, bipartite, repeats = kind
    rng = random.Random(1)
    nodes, edges = (900, 2400) if bipartite else (150, 2400)
    pairs = rng.sample(list(itertools.combinations(range(nodes), 2)), edges)
    pairs = [rng.sample(pair, 2) for pair in pairs]
    if repeats:
        pairs += pairs[:200] + [pair[::-1] for pair in pairs[100:300]] + [[7, 7]]
    rows = [(u, v, rng.random() - 0.2, rng.choice("xy")) for u, v in pairs]
    options = ["--weight", "w" if weighted else "none", "--layer", "l" if multiplex else "none"]
    options += ["--directed"] * directed + ["--bipartite"] * bipartite
    network = survey(hubtail, table(hubtail, rows, "source,target,w,l"), *options, *QUICK)
    if bipartite:
        rows = [(("u", u), ("v", v), *rest) for u, v, *rest in rows]
    expected = dict(degrees_expected(rows, multiplex, directed, weighted, bipartite))
    assert degrees_found(network) == expected
    usable = {
        name
        for name, counts in expected.items()
        if 2 <= np.mean(list(counts.elements())) <= math.sqrt(counts.total())
    }
    assert {sequence["name"] for sequence in network["sequences"]} == usable


@pytest.mark.parametrize(
    ("groups", "kept"),
    [
        # With 100 nodes the targets are 100, 158 and 500 edges.
        ([900], [900, 900, 900]),
        ([99, 51, 351, 399], [150, 150, 150]),
        ([100, 60, 340, 400], [100, 160, 500]),
    ],
)
def test_tied_weights_stay_together_in_any_order(hubtail, groups, kept):
    weights = [-rank for rank, size in enumerate(groups) for _ in range(size)]
    edges = list(nx.gnm_random_graph(100, 900, seed=1).edges)
    rows = [(*edge, weight) for edge, weight in zip(edges, weights, strict=True)]
    results = []
    for _ in range(2):
        random.Random(2).shuffle(rows)
        name = table(hubtail, rows, "source,target,weight")
        results.append(survey(hubtail, name, "--weight", "weight", *QUICK))
    assert results[0] == results[1]
    found = degrees_found(results[0])
    for words, size in zip(["n", "n^1.25/2", "n^1.5/2"], kept, strict=True):
        assert sum(k * n for k, n in found[f"heaviest {words} edges, degree"].items()) == 2 * size


def with_degrees(degrees):
    degrees = [*degrees[:-1], degrees[-1] + sum(degrees) % 2]
    return list(nx.havel_hakimi_graph(degrees).edges)


def power_law(n, exponent):
    """Degrees at the quantiles of the law from 2 up."""
    above = zeta(exponent, np.arange(3, n)) / zeta(exponent, 2)
    return with_degrees([2 + int((above > (i + 1) / n).sum()) for i in reversed(range(n))])


def two_layers():
    small = [(3000 + u, 3000 + v, "small") for u, v in power_law(40, 3.5)]
    return small + [(u, v, "large") for u, v in power_law(3000, 2.5)]


@pytest.mark.parametrize(
    ("make", "met"),
    [
        (lambda: with_degrees([3, 4] * 1000), "not_scale_free"),
        (lambda: with_degrees([3] * 2000 + [40] * 100), "super_weak"),
        (lambda: power_law(40, 3.5), "super_weak weakest"),
        (lambda: power_law(3000, 3.5), "super_weak weakest weak"),
        (two_layers, "super_weak weakest weak strong"),
        (lambda: power_law(3000, 2.5), "super_weak weakest weak strong strongest"),
    ],
)
def test_each_category(hubtail, make, met):
    rows = make()
    layered = len(rows[0]) == 3
    name = table(hubtail, rows, "source,target" + ",layer" * layered)
    network = survey(hubtail, name, *["--layer", "layer"] * layered)
    assert network["categories_met"] == met.split()
    assert network["category"] == met.split()[-1]
    assert ("2 of 3 degree sequences" if layered else "one degree sequence") in network["reason"]


def at_quantiles(law, n=3000):
    return with_degrees(np.ceil(law.ppf(np.arange(n - 0.5, 0, -1) / n)).astype(int).tolist())


def test_a_random_graph_is_not_heavy_whatever_its_category(hubtail):
    name = table(hubtail, at_quantiles(stats.poisson(10)))
    network = survey(hubtail, name)
    assert (network["verdict"], network["exponent"]) == ("not_heavy", None)
    assert network["category"] != "not_scale_free"
    assert f"Clauset's category is still {network['category']}" in network["verdict_text"]
    header, row = hubtail.run("survey", name).stdout.split("\n")[1:3]
    assert header.split()[:3] == ["file", "verdict", "exponent"]
    assert row.split()[:3] == [name, "not_heavy", "-"]


LAYERS = {
    "plausible": lambda: power_law(3000, 2.5),
    "alternative": lambda: at_quantiles(stats.lognorm(1, scale=5)),
    "not_heavy": lambda: at_quantiles(stats.poisson(10)),
    "too_little_data": lambda: power_law(40, 3.5),
}


@pytest.mark.parametrize("verdict", LAYERS)
def test_one_sequence_has_the_verdict_of_fit(hubtail, verdict):
    name = table(hubtail, LAYERS[verdict]())
    network = survey(hubtail, name, *QUICK)
    fit = hubtail.json("fit", name, "--replicates", 0, "--resamples", 0)
    assert network["verdict"] == fit["verdict"]["code"] == verdict
    assert network["sequences"][0]["tail"] == fit["tail"]
    if verdict == "alternative":
        assert "follow the lognormal" in network["verdict_text"]


def test_several_sequences_give_the_exponent_of_the_longest_tail(hubtail):
    layers = {"a": power_law(1000, 2.5), "b": LAYERS["not_heavy"](), "c": power_law(20000, 2.5)}
    rows = [(f"{n}{u}", f"{n}{v}", n) for n, edges in layers.items() for u, v in edges]
    name = table(hubtail, rows, "source,target,layer")
    network = survey(hubtail, name, *QUICK)
    found = {s["name"]: s for s in network["sequences"]}
    verdicts = [found[f"layer {n}, degree"]["verdict"] for n in layers]
    assert verdicts == ["plausible", "not_heavy", "plausible"]
    assert found["all layers, degree"]["verdict"] == network["verdict"] == "plausible"
    assert "3 plausible and 1 not_heavy" in network["verdict_text"]
    tails = {n: s["tail"] for n, s in found.items() if s["verdict"] == "plausible"}
    longest = max(tails, key=lambda n: tails[n]["n_tail"])
    assert network["verdict_sequence"] == longest
    assert network["exponent"] == tails[longest]["exponent"]
    assert network["exponent_interval"] == tails[longest]["interval"]


def test_a_tree_has_a_verdict_but_no_category(hubtail):
    network = survey(hubtail, table(hubtail, nx.barabasi_albert_graph(5000, 1, seed=1).edges))
    assert (network["verdict"], network["category"]) == ("plausible", None)
    low, high = network["exponent_interval"]
    assert low < 3 < high and network["exponent"] == network["dropped"][0]["tail"]["exponent"]


def test_extreme_weights_rank_as_their_order(hubtail):
    edges = list(nx.gnm_random_graph(100, 900, seed=1).edges)
    results = []
    for weights in np.arange(900), np.geomspace(1e-300, 1e300, 900):
        rows = [(*edge, weight) for edge, weight in zip(edges, weights.tolist(), strict=True)]
        results.append(survey(hubtail, table(hubtail, rows, "source,target,weight"), *QUICK))
    assert results[0] == results[1]


def test_a_sequence_is_tested_as_fit_does(hubtail):
    name = table(hubtail, nx.barabasi_albert_graph(2000, 2, seed=1).edges)
    (sequence,) = survey(hubtail, name, "--seed", 5)["sequences"]
    fit = hubtail.json("fit", name, "--seed", 5, "--replicates", 1000, "--resamples", 0)
    for part in "power_law", "goodness_of_fit":
        assert sequence[part].items() <= fit[part].items()
    assert list(sequence["alternatives"]) == ["exponential", "lognormal", "weibull", "cutoff"]


@pytest.mark.parametrize(
    ("graph", "code", "words"),
    [
        (nx.path_graph(50), "too_sparse", "1.960, is below 2"),
        (nx.star_graph(49), "too_sparse", "1.960, is below 2"),
        (nx.cycle_graph(50), "constant", "degrees are equal"),
        (nx.gnm_random_graph(50, 400, seed=1), "too_dense", "16, is above the square root"),
    ],
)
def test_no_usable_sequence(hubtail, graph, code, words):
    network = survey(hubtail, table(hubtail, graph.edges))
    assert (network["category"], network["error"], network["sequences"]) == (None, None, [])
    assert network["dropped"][0]["code"] == code
    assert network["verdict"] == ("not_heavy" if code == "too_dense" else "too_little_data")
    assert words in network["reason"]
    assert "has no category" in hubtail.run("survey", "net.csv", "--plot", "a.svg").stdout


def test_a_hub_settles_a_projection_unbuilt(hubtail):
    network = survey(hubtail, table(hubtail, [(u, 0) for u in range(200_000)]), "--bipartite")
    projection = network["dropped"][0]
    assert (projection["code"], projection["mean_degree_at_least"]) == ("too_dense", 199_999)
    assert "category_range" not in network


def test_a_projection_past_the_limit_is_reported(hubtail):
    rng = random.Random(1)
    rows = {(rng.randrange(900), rng.randrange(900)) for _ in range(3000)}
    steps = [sum(k * k for k in Counter(row[s] for row in rows).values()) for s in (1, 0)]
    arguments = (table(hubtail, rows), "--bipartite", "--projection-limit")
    whole = survey(hubtail, *arguments, max(steps))
    assert len(whole["sequences"]) == 3
    result = hubtail.json("survey", *arguments, min(steps) - 1)
    (network,) = result["networks"]
    assert [(d["code"], d["steps"]) for d in network["dropped"]] == [
        ("too_large", s) for s in steps
    ]
    low, high = network["category_range"]
    assert (low, high in ("strong", "strongest")) == ("not_scale_free", True)
    assert f"from {low} to {high}" in network["reason"]
    assert "2 projections too large" in result["warnings"][0]
