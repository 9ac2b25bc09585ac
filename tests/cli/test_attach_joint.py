"""hubtail attach: preference, fitness and aging told apart, on networks whose rule is known."""

import csv
import io

import numpy as np
import pytest
from test_attach import grow, pairs, switching, timed, warned, words

NODES = 3000


def grown(beta, fitness=None, aging=None, seed=1):
    """Each new node picks 3 older ones. Returns rows of source, target and time."""
    rng = np.random.default_rng(seed)
    fitness = np.ones(NODES) if fitness is None else fitness
    degree = np.full(NODES, 3.0)
    rows = [(a, b, 3) for a in range(4) for b in range(a)]
    for node in range(4, NODES):
        weights = fitness[:node] * degree[:node] ** beta
        weights *= aging(node - np.maximum(np.arange(node), 3)) if aging else 1
        targets = np.argpartition(rng.exponential(size=node) / weights, 3)[:3]
        degree[targets] += 1
        rows += [(node, target, node) for target in targets]
    return rows


def lognormal(sigma=1):
    return np.random.default_rng(2).lognormal(-(sigma**2) / 2, sigma, NODES)


def fading(age):
    return np.exp(-age / 300)


def attach(hubtail, rows, *options):
    return hubtail.json("attach", "-", *options, stdin=timed(rows))


def holds(result, beta):
    low, high = result["models"]["joint"]["interval"]
    return low <= beta <= high and high - low < 0.5


def conclusion(result):
    return [result["verdict"][key] for key in ("code", "fitness", "aging")]


@pytest.mark.reference("fitness.tsv")
def test_reference(hubtail, data, row):
    options = (*row["options"].split(), "--fitness", "gamma", "--aging", "none", "--offset", 1)
    result = hubtail.json("attach", data / row["file"], *options)
    joint = result["models"]["joint"]
    assert result["events"]["scored"] == int(row["scored"])
    assert joint["beta"] == pytest.approx(float(row["beta"]), rel=1e-4)
    assert joint["se"] == pytest.approx(float(row["beta_se"]), rel=1e-2)
    assert joint["fitness"]["variance"] == pytest.approx(float(row["fitness_variance"]), rel=1e-4)
    assert joint["loglik"] == pytest.approx(float(row["loglik"]), rel=1e-6)


def test_fitness_is_not_taken_for_preference(hubtail):
    rows = grown(0, lognormal())
    result = attach(hubtail, rows)
    joint = result["models"]["joint"]
    assert result["models"]["power"]["beta"] > 0.7
    assert conclusion(result) == ["uniform", True, False]
    assert holds(result, 0)
    assert joint["fitness"]["law"] == "lognormal"
    assert joint["fitness"]["variance"] == pytest.approx(np.e - 1, rel=0.25)
    assert joint["beta_without"]["both"] == pytest.approx(result["models"]["power"]["beta"], 1e-3)
    assert "Beta rests heavily on fitness" in result["verdict"]["text"]
    assert (result["change"]["model"], result["change"]["found"]) == ("joint", False)
    assert "Kernel" not in words(hubtail, stdin=timed(rows))


def test_aging_does_not_hide_preference(hubtail):
    result = attach(hubtail, grown(1, aging=fading))
    assert result["models"]["power"]["beta"] < 0
    assert conclusion(result) == ["linear", False, True]
    assert holds(result, 1)
    assert result["models"]["joint"]["aging"]["half_age"] == pytest.approx(300 * np.log(2), 0.25)
    assert not result["change"]["found"]


def test_all_three_at_once(hubtail):
    result = attach(hubtail, grown(0.5, lognormal(0.7), lambda age: age**-0.7))
    assert conclusion(result) == ["sublinear", True, True]
    assert holds(result, 0.5)
    assert "without fitness" in result["verdict"]["text"]


def test_a_hump_in_aging(hubtail):
    result = attach(hubtail, grown(1, aging=lambda age: np.exp(-(np.log(age / 100) ** 2))))
    assert conclusion(result) == ["linear", False, True]
    assert result["models"]["joint"]["aging"]["peak_age"] == pytest.approx(100, rel=0.3)
    assert "peaks at an age" in result["verdict"]["text"]


def test_two_kinds_of_node(hubtail):
    result = attach(hubtail, grown(0, np.where(np.arange(NODES) % 10 == 7, 4.0, 1.0)))
    fitness = result["models"]["joint"]["fitness"]
    assert conclusion(result) == ["uniform", True, False]
    assert fitness["law"] == "groups"
    assert (fitness["share"], fitness["ratio"]) == pytest.approx((0.1, 4), rel=0.2)


def test_the_simple_models_speak_where_nothing_more_is_needed(hubtail):
    rows = grown(0.5)
    result, simple = (
        attach(hubtail, rows),
        attach(hubtail, rows, "--models", "mixture,power,kernel"),
    )
    assert conclusion(result) == conclusion(simple) == ["sublinear", False, False]
    assert result["verdict"]["model"] == result["best"] == "power"
    assert result["change"] == simple["change"]
    joint, power = result["models"]["joint"], result["models"]["power"]
    assert (joint["beta"], joint["loglik"]) == (power["beta"], power["loglik"])
    assert joint["interval"][0] < power["interval"][0]
    assert "no clear sign of fitness" in result["verdict"]["text"]


def test_terms_can_be_ruled_out(hubtail):
    rows = grown(0, lognormal(), fading)
    result = attach(hubtail, rows, "--fitness", "none", "--aging", "none", "--offset", 0)
    joint = result["models"]["joint"]
    assert joint["beta"] == result["models"]["power"]["beta"]
    assert joint["fitness"]["p"] is joint["aging"]["p"] is joint["offset_p"] is None
    assert conclusion(attach(hubtail, rows, "--aging", "none"))[2] is False
    law = attach(hubtail, rows, "--fitness", "bounded")["models"]["joint"]["fitness"]["law"]
    assert law == "bounded"


def test_a_negative_offset(hubtail):
    text = grow(hubtail, "--exponent", 2.5)
    result = hubtail.json("attach", "-", stdin=text)
    joint = result["models"]["joint"]
    assert conclusion(result) == ["linear", False, False]
    assert (joint["offset"], joint["offset_if_linear"]) == pytest.approx((-1.5, -1.5), abs=0.2)
    given = hubtail.json("attach", "-", "--offset", -1.5, stdin=text)
    assert given["verdict"]["code"] == "linear"
    assert (given["models"]["joint"]["offset"], given["options"]["offset"]) == (-1.5, 0)
    assert warned(given, "the starting clique rules out")
    assert "above -3" in hubtail.error("attach", "-", "--offset", -3, stdin=text, status=2)


def test_a_change_of_rule_is_not_taken_for_fitness_or_aging(hubtail):
    result = hubtail.json("attach", "-", stdin=switching(hubtail))
    assert conclusion(result)[1:] == [False, False]
    assert result["change"]["found"]


@pytest.mark.parametrize(
    ("beta", "fitness", "aging", "code"),
    [(0, lognormal(0.7), None, "uniform"), (1, None, lambda age: age**-0.7, "linear")],
)
def test_times_rounded_to_years(hubtail, beta, fitness, aging, code):
    result = attach(hubtail, [(a, b, time // 150) for a, b, time in grown(beta, fitness, aging)])
    assert result["models"]["joint"]["head_start"]
    assert result["verdict"]["code"] == code
    assert holds(result, beta)


def test_bursts_are_no_penalty_for_degree(hubtail):
    """Teams of up to five newcomers each join one node, picked by its fitness alone."""
    rng, fitness = np.random.default_rng(3), lognormal()
    rows, nodes = [(1, 0, 0)], 2
    for team in range(900):
        host = rng.choice(nodes, p=fitness[:nodes] / fitness[:nodes].sum())
        size = rng.integers(1, 6)
        rows += [(nodes + i, host, 1 + team // 5) for i in range(size)]
        nodes += size
    result = attach(hubtail, rows)
    assert result["models"]["joint"]["bursts"]
    assert conclusion(result)[:2] == ["uniform", True]


def test_nodes_that_were_there_all_along(hubtail):
    fitness = lognormal(1.3)
    ends = np.random.default_rng(4).choice(NODES, (15000, 2), p=fitness / fitness.sum())
    result = attach(hubtail, [(a, b, time) for time, (a, b) in enumerate(ends)])
    assert result["models"]["joint"]["cohorts"]
    assert conclusion(result)[:2] == ["uniform", True]


def test_a_stray_time_changes_little(hubtail):
    rows = grown(1, aging=fading)
    beta = attach(hubtail, rows)["models"]["joint"]["beta"]
    for stray in (NODES, NODES + 1, -1.6e9), (5, NODES - 1, 1e12):
        joint = attach(hubtail, [*rows, stray])["models"]["joint"]
        assert joint["beta"] == pytest.approx(beta, abs=0.02)


def test_choosers_that_exclude_half_of_the_candidates(hubtail):
    rng = np.random.default_rng(1)
    items = [list(rng.permutation(400)[:200]) for _ in range(150)]
    users = rng.permutation(np.repeat(np.arange(150), 200))
    rows = [(user, items[user].pop(), time) for time, user in enumerate(users)]
    result = attach(hubtail, rows, "--bipartite", "--history", "5%")
    assert conclusion(result) == ["uniform", False, False]


@pytest.mark.parametrize("features", ["degree,income", "degree,income,same:school"])
def test_features_get_the_same_protection(hubtail, features):
    income = np.random.default_rng(5).normal(size=NODES)
    table = "".join(f"{node},{income[node]},{node % 3}\n" for node in range(NODES))
    nodes = hubtail.write("nodes.csv", "id,income,school\n" + table)
    rows = grown(0.5, lognormal(0.7) * np.exp(0.4 * income), lambda age: age**-0.7)
    result = attach(hubtail, rows, "--features", features, "--node-table", nodes)
    logit = result["models"]["logit"]
    assert conclusion(result) == ["features", True, True]
    for name, truth in zip(features.split(","), (0.5, 0.4, 0), strict=False):
        found = logit["coefficients"][name]
        assert abs(found["estimate"] - truth) < 3.5 * found["se"] < 0.2
    assert (logit["negatives"] > 0) == ("school" in features)
    off = ("--fitness", "none", "--aging", "none")
    plain = attach(hubtail, rows, "--features", features, "--node-table", nodes, *off)
    degree = plain["models"]["logit"]["coefficients"]["degree"]
    assert abs(degree["estimate"] - 0.5) > 5 * degree["se"]


def test_the_logit_on_degree_is_the_joint_model(hubtail):
    rows = grown(0.5, lognormal(0.7), fading)
    result = attach(hubtail, rows, "--features", "degree", "--offset", 0)
    joint, logit = result["models"]["joint"], result["models"]["logit"]
    assert logit["loglik"] == pytest.approx(joint["loglik"], abs=1e-3)
    assert logit["coefficients"]["degree"]["estimate"] == pytest.approx(joint["beta"], abs=1e-3)
    assert logit["coefficients"]["degree"]["se"] == pytest.approx(joint["se"], rel=0.05)
    assert result["verdict"]["model"] == "joint"


def test_each_nodes_interval_holds_its_fitness(hubtail):
    fitness = lognormal()
    attach(hubtail, grown(0.5, fitness), "--write-nodes", "nodes.csv")
    rows = list(csv.DictReader(io.StringIO(hubtail.texts()["nodes.csv"])))
    held = [float(r["low"]) <= fitness[int(r["node"])] <= float(r["high"]) for r in rows]
    assert len(held) == NODES
    assert np.mean(held) == pytest.approx(0.95, abs=0.02)


def test_windows_of_the_joint_model(hubtail):
    result = attach(hubtail, grown(0.5, lognormal()), "--windows", 4)
    fits = [window["models"]["joint"] for window in result["windows"]]
    assert [abs(fit["beta"] - 0.5) < 3.5 * fit["se"] for fit in fits] == [True] * 4
    assert sum(fit["loglik"] for fit in fits) == pytest.approx(
        result["models"]["joint"]["loglik"], abs=30
    )


def test_both_ends_of_an_edge_between_old_nodes(hubtail):
    edges = [*pairs(grow(hubtail, nodes=300)), (250, 260), (270, 280)]
    rows = [(a, b, time) for time, (a, b) in enumerate(edges)]
    both, source = attach(hubtail, rows), attach(hubtail, rows, "--ends", "source")
    assert both["events"]["choices"] - 2 == both["events"]["scored"] == source["events"]["choices"]
    assert attach(hubtail, [(b, a, time) for a, b, time in rows])["models"] == both["models"]


def test_same_bytes_on_any_machine(hubtail):
    rows = [(a, b, time // 100) for a, b, time in grown(0.5, lognormal(), fading)]
    name = hubtail.write("edges.csv", timed(rows[:4000]))
    command = ("attach", name, "--features", "degree,age", "--json")
    outputs = {
        hubtail.run(*command, "--threads", threads, env={"HUBTAIL_SIMD": simd}).stdout
        for threads, simd in ((1, "portable"), (2, "avx2"), (3, "avx512"))
    }
    assert len(outputs) == 1
