"""hubtail attach: its numbers, its words and its errors."""

import math
import random

import pytest

STAR = "1 0\n2 0\n3 0\n"
EVERY_MODEL = ("--models", "mixture,power,kernel,latent")


def grow(hubtail, *options, nodes=5000, edges=3):
    arguments = ("--nodes", nodes, "--edges-per-node", edges, "--seed", 1, *options)
    return hubtail.run("grow", *arguments).stdout


def pairs(text):
    return [tuple(map(int, line.split(","))) for line in text.splitlines()[1:]]


def timed(rows):
    return "source,target,time\n" + "".join(f"{a},{b},{time}\n" for a, b, time in rows)


def words(hubtail, *options, stdin):
    return hubtail.words("attach", "-", *options, stdin=stdin)


def warned(result, phrase):
    return any(phrase in warning for warning in result["warnings"])


def near(estimate, truth, key="estimate"):
    return estimate["se"] < 0.05 and abs(estimate[key] - truth) < 3.5 * estimate["se"]


def switching(hubtail):
    """Uniform choice for 2000 nodes, and then choice by degree."""
    edges, draw = pairs(grow(hubtail, "--alpha", 0, nodes=2000, edges=1)), random.Random(1)
    for node in range(2000, 4000):
        edges.append((node, draw.choice(draw.choice(edges))))
    return "".join(f"{a} {b}\n" for a, b in edges)


@pytest.mark.reference("attachment.tsv")
def test_reference(hubtail, data, row):
    result = hubtail.json("attach", data / row["file"], *row["options"].split(), "--ends", "source")
    models = result["models"]
    assert result["events"]["scored"] == int(row["scored"])
    for name in ("uniform", "mixture", "power"):
        assert models[name]["loglik"] == pytest.approx(float(row[f"{name}_loglik"]), rel=1e-8)
    for name, key in (("mixture", "alpha"), ("power", "beta")):
        assert models[name][key] == pytest.approx(float(row[key]), rel=1e-6)
        if row[f"{key}_se"] == "nan":
            assert models[name]["se"] is None
            assert warned(result, "alpha is on the boundary")
        else:
            assert models[name]["se"] == pytest.approx(float(row[f"{key}_se"]), rel=1e-3)


@pytest.mark.parametrize("text", [STAR, "0 1\n0 2\n0 3\n"])
def test_star(hubtail, text):
    result = hubtail.json("attach", "-", stdin=text)
    mixture = result["models"]["mixture"]
    assert result["events"]["scored"] == 2
    assert result["models"]["uniform"]["loglik"] == pytest.approx(math.log(1 / 6))
    assert (mixture["alpha"], mixture["se"], mixture["status"]) == (1, None, "boundary")
    assert mixture["loglik"] == pytest.approx(math.log(1 / 4))
    # The likelihood is (1/2)(alpha/2 + (1 - alpha)/3), which is never far enough from its peak.
    assert mixture["interval"] == [0, 1]
    assert result["models"]["power"]["beta"] is None
    assert warned(result, "beta is separated")
    assert warned(result, "only 2 scored edges")
    assert result["verdict"]["code"] == "undecided"
    text = words(hubtail, stdin=text)
    assert "beta separated" in text
    assert "(0 to 1, one-sided)" in text


def test_a_time_for_each_of_many_edges(hubtail):
    edges = pairs(grow(hubtail, nodes=100000, edges=1))
    result = hubtail.json("attach", "-", stdin=timed((*edge, i) for i, edge in enumerate(edges)))
    assert result["events"]["scored"] == len(edges) - 1
    assert result["input"]["times"] == len(edges)


def test_every_row_is_accounted_for(hubtail):
    text = "1 0\n2 0\n0 2\n3 3\n4 5\n3 0\n"
    events = hubtail.json("attach", "-", stdin=text)["events"]
    counts = [events[key] for key in ("rows", "scored", "unseen_target", "repeats", "loops")]
    assert counts == [6, 2, 2, 1, 1]
    said = words(hubtail, stdin=text)
    for phrase in ("2 scored", "2 added but not", "1 dropped: a repeat", "1 dropped: a self-loop"):
        assert phrase in said
    assert "the order of the rows is the time" in said


def test_recovers_alpha(hubtail):
    result = hubtail.json("attach", "-", stdin=grow(hubtail, "--alpha", 0.6, nodes=30000, edges=1))
    mixture = result["models"]["mixture"]
    assert near(mixture, 0.6, "alpha")
    assert (result["best"], result["verdict"]["code"]) == ("mixture", "partly_preferential")
    assert f"exponent {1 + 2 / mixture['alpha']:.2f}" in result["verdict"]["text"]
    assert "closure can pass for preferential attachment" in result["verdict"]["text"]
    scores = [result["models"][name]["aic"] for name in result["ranking"]]
    assert scores == sorted(scores)


@pytest.mark.parametrize(
    ("power", "code", "phrase"),
    [(0.5, "sublinear", "stretched exponential"), (1.2, "superlinear", "one hub")],
)
def test_recovers_the_power(hubtail, power, code, phrase):
    result = hubtail.json("attach", "-", stdin=grow(hubtail, "--power", power, nodes=20000))
    assert near(result["models"]["power"], power, "beta")
    assert (result["best"], result["verdict"]["code"]) == ("power", code)
    assert phrase in result["verdict"]["text"]
    bins = result["models"]["kernel"]["bins"]
    assert sum(each["choices"] for each in bins) == result["events"]["scored"]
    (reference,) = (each for each in bins if each["status"] == "reference")
    for each in bins[1:6]:
        truth = (each["mean_degree"] / reference["mean_degree"]) ** power
        assert each["weight"] == pytest.approx(truth, rel=0.15)
        assert each["band"][0] <= each["weight"] <= each["band"][1]


def test_linear_attachment(hubtail):
    verdict = hubtail.json("attach", "-", stdin=grow(hubtail))["verdict"]
    assert verdict["code"] == "linear"
    assert "power-law tail" in verdict["text"]


def test_recovers_aging(hubtail):
    text = grow(hubtail, "--aging", 0.5)
    result = hubtail.json("attach", "-", "--features", "degree,age", stdin=text)
    logit = result["models"]["logit"]
    assert result["best"] == "logit"
    assert near(logit["coefficients"]["degree"], 1)
    assert near(age := logit["coefficients"]["age"], -0.5)
    assert age["odds_ratio"] == pytest.approx(2 ** age["estimate"])
    assert logit["loglik_se"] > 0
    assert not warned(result, "negatives")
    said = words(hubtail, "--features", "degree,age", stdin=text)
    assert f"Doubling the age multiplies a candidate's odds by {age['odds_ratio']:.3f}" in said
    assert "63 sampled negatives, because" in said
    assert "is an estimate, with standard error" in said


def test_recovers_closure(hubtail):
    text = grow(hubtail, "--closure", 0.4, "--alpha", 0.5)
    result = hubtail.json("attach", "-", *EVERY_MODEL, stdin=text)
    shares = result["models"]["latent"]["shares"]
    assert (result["best"], result["verdict"]["code"]) == ("latent", "closure")
    for name, truth in (("fof", 0.4), ("degree", 0.3), ("uniform", 0.3)):
        assert near(shares[name], truth)
    assert "Such closure can pass for preferential attachment" in result["verdict"]["text"]


def test_rivals_and_the_held_out_ranking(hubtail):
    result = hubtail.json("attach", "-", stdin=grow(hubtail, "--alpha", 0))
    models, text = result["models"], result["verdict"]["text"]
    assert result["verdict"]["code"] == "uniform"
    assert result["rivals"] == [n for n in result["ranking"][1:] if models[n]["delta_aic"] <= 4]
    assert "not clearly better than" in text

    # A late change of rule: a hub takes the earlier choices and none of the last.
    edges = pairs(grow(hubtail, "--power", 1.5, nodes=2000, edges=1))
    edges += [(node, node - 1) for node in range(2000, 2500)]
    result = hubtail.json("attach", "-", stdin="".join(f"{a} {b}\n" for a, b in edges))
    assert result["best"] != result["best_held_out"] == "uniform"
    assert "held-out ranking disagrees" in result["verdict"]["text"]


def test_the_verdict_names_no_more_than_the_data_show(hubtail):
    def verdict(nodes, *options):
        text = grow(hubtail, *options, nodes=nodes, edges=1)
        return hubtail.json("attach", "-", stdin=text)["verdict"]

    assert verdict(8, "--alpha", 0)["code"] == "undecided"
    few = verdict(500, "--alpha", 0.5)
    assert few["code"] == "preferential"
    assert "partly preferential" in few["text"]
    assert "sublinear" in few["text"]
    many = verdict(30000, "--alpha", 0.5)
    assert (many["code"], many["model"]) == ("partly_preferential", "mixture")


def test_replies_and_repeats_are_pointed_out(hubtail):
    edges = pairs(grow(hubtail, nodes=500))
    rows = [row for a, b in edges for row in [(a, b)] + [(b, a)] * 3 * (a % 2)]
    text = "".join(f"{a} {b}\n" for a, b in rows)
    result = hubtail.json("attach", "-", stdin=text)
    assert result["input"]["reversed"] == sum(a % 2 for a, _ in edges)
    assert warned(result, "give --directed")
    assert "about first contacts" in result["verdict"]["text"]
    assert not warned(hubtail.json("attach", "-", "--undirected", stdin=text), "--directed")
    assert "Replies matter" in words(hubtail, "--directed", stdin=text)
    assert "Replies" not in words(hubtail, "--directed", "--features", "reciprocity", stdin=text)
    assert "Replies" not in words(hubtail, "--directed", stdin=grow(hubtail, nodes=500))


def test_a_change_is_looked_for_unasked(hubtail):
    text = switching(hubtail)
    result = hubtail.json("attach", "-", stdin=text)
    assert result["change"] == hubtail.json("attach", "-", "--windows", 10, stdin=text)["change"]
    assert result["windows"] == []
    assert f"{result['change']['scatter']:.2g} times too narrow" in result["verdict"]["text"]


def test_no_hold_out(hubtail):
    text = grow(hubtail, nodes=300)
    result = hubtail.json("attach", "-", "--no-hold-out", "--models", "power", stdin=text)
    assert list(result["models"]) == ["uniform", "power"]
    assert "held_out_loglik" not in result["models"]["power"]
    assert result["warnings"] == []
    assert "held out" not in words(hubtail, "--no-hold-out", stdin=text).lower()


def test_few_negatives(hubtail):
    options, text = ("--features", "degree", "--negatives", 10), grow(hubtail, nodes=500)
    assert warned(hubtail.json("attach", "-", *options, stdin=text), "can be far too high")
    assert "10 sampled negatives, as asked" in words(hubtail, *options, stdin=text)


def test_windows_find_a_change(hubtail):
    text = switching(hubtail)
    result = hubtail.json("attach", "-", "--windows", 2, "--models", "mixture", stdin=text)
    first, last = (window["models"]["mixture"] for window in result["windows"])
    whole = result["models"]["mixture"]
    assert first["alpha"] < 0.15 < 0.85 < last["alpha"]
    ratio = 2 * (first["loglik"] + last["loglik"] - whole["loglik"])
    ratio /= 1 + 1.5 / (result["events"]["scored"] / 2)
    assert whole["change"]["p"] == pytest.approx(math.erfc(math.sqrt(ratio / 2)), rel=1e-6, abs=0)
    assert "The rule changes over time" in result["verdict"]["text"]
    assert "differ by more than their errors" in words(hubtail, "--windows", 2, stdin=text)


def test_windows_of_a_sampled_logit(hubtail):
    options = ("--windows", 2, "--models", "logit", "--features", "degree", "--negatives", 31)
    result = hubtail.json("attach", "-", *options, stdin=switching(hubtail))
    a, b = (window["models"]["logit"]["coefficients"]["degree"] for window in result["windows"])
    wald = (a["estimate"] - b["estimate"]) ** 2 / (a["se"] ** 2 + b["se"] ** 2)
    assert result["models"]["logit"]["change"]["statistic"] == pytest.approx(wald)
    assert result["change"]["found"]


def test_windows_of_a_steady_rule(hubtail):
    text = grow(hubtail, "--power", 0.5)
    assert "no clear sign of it" in words(hubtail, "--windows", 4, stdin=text)
    assert "Not tested" in words(hubtail, "--windows", 4, "--models", "kernel", stdin=text)
    assert warned(hubtail.json("attach", "-", "--windows", 9, stdin=STAR), "only 2 windows")


def test_windows_show_dates(hubtail):
    edges = pairs(grow(hubtail, nodes=280, edges=1))
    text = timed((a, b, f"2021-03-{1 + i // 10:02}") for i, (a, b) in enumerate(edges))
    said = words(hubtail, "--windows", 2, stdin=text)
    assert "2021-03-01" in said
    assert "2021-03-28" in said


def test_shuffling_tied_rows_changes_nothing(hubtail):
    rows = [(a, b, a // 20) for a, b in pairs(grow(hubtail, "--alpha", 0.7, nodes=1500))]
    options = (*EVERY_MODEL, "--features", "degree,fof", "--directed")
    before = hubtail.json("attach", "-", *options, stdin=timed(rows))
    random.Random(1).shuffle(rows)
    after = hubtail.json("attach", "-", *options, stdin=timed(rows))
    assert after["events"] == before["events"]
    for name, model in before["models"].items():
        for key in ("loglik", "held_out_loglik"):
            assert after["models"][name][key] == pytest.approx(model[key], rel=1e-9)
    assert "set ties to order" in words(hubtail, stdin=timed(rows))
    assert "in the order of their rows" in words(hubtail, "--ties", "order", stdin=timed(rows))


@pytest.mark.parametrize("features", ["degree,fof,common", "degree,fof,age"])
def test_same_bytes_on_any_machine(hubtail, features):
    name = hubtail.write("edges.csv", grow(hubtail, "--closure", 0.3, nodes=1500))
    command = ("attach", name, *EVERY_MODEL, "--features", features, "--windows", 3, "--json")
    outputs = {
        hubtail.run(*command, "--threads", threads, env={"HUBTAIL_SIMD": simd}).stdout
        for threads in (1, 2)
        for simd in ("portable", "avx2", "avx512")
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("features", ["degree", "degree,flat,same:flat"])
def test_the_logit_on_degree_is_the_power_model_in_every_window(hubtail, features):
    """The two keep their sums apart. Hubs choose here, and there are edges enough for a pilot."""
    draw = random.Random(3)
    ends = [int(3000 * draw.random() ** 3) for _ in range(100_000)]
    text = "".join(f"{a} {b}\n" for a, b in zip(ends[::2], ends[1::2], strict=True))
    options = ["--models", "power", "--features", features, "--windows", 7, "--threads", 3]
    options += ["--fitness", "none", "--aging", "none"]
    if "flat" in features:
        table = "id,flat\n" + "".join(f"{node},1\n" for node in set(ends))
        options += ["--node-table", hubtail.write("nodes.csv", table)]
    result = hubtail.json("attach", "-", *options, stdin=text)
    for part in (result, *result["windows"]):
        power, logit = part["models"]["power"], part["models"]["logit"]
        assert logit["loglik"] == pytest.approx(power["loglik"], rel=1e-10)
        assert logit["coefficients"]["degree"]["estimate"] == pytest.approx(power["beta"], rel=1e-6)


def test_names_stay_text_and_bad_features_are_named(hubtail):
    text, draw = grow(hubtail, "--alpha", 0, nodes=300, edges=1), random.Random(2)
    luck = [draw.random() for _ in range(300)]
    table = "id,a.b{seed},flat{\n" + "".join(f"{i},{luck[i]},1\n" for i in range(300))
    text = "".join(
        f"{a} {max(draw.choices(range(a), k=3), key=luck.__getitem__)}\n" for a, _ in pairs(text)
    )
    options = ("--node-table", hubtail.write("nodes.csv", table), "--features", "a.b{seed},flat{")
    result = hubtail.json("attach", "-", *options, stdin=text)
    coefficients = result["models"]["logit"]["coefficients"]
    assert list(coefficients) == ["a.b{seed}", "flat{"]
    assert coefficients["flat{"]["estimate"] is None
    assert warned(result, "flat{ is collinear")
    said = words(hubtail, *options, "--windows", 2, stdin=text)
    assert "One more unit of a.b{seed} multiplies" in said
    assert "flat{ collinear" in said
    assert "input" in hubtail.error("attach", "-", *options, "-o", "nodes.csv", status=2)


def test_a_separated_feature_is_named(hubtail):
    text = grow(hubtail, "--closure", 1, nodes=300, edges=2)
    result = hubtail.json("attach", "-", "--features", "fof", stdin=text)
    fof = result["models"]["logit"]["coefficients"]["fof"]
    assert (fof["estimate"], fof["status"], fof["limit"]) == (None, "separated", "infinity")
    assert warned(result, "fof is separated")
    assert "The effect of fof is unbounded" in result["verdict"]["text"]


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("--models cubic", "uniform,mixture,power,kernel,logit,latent"),
        ("--models logit", "needs --features"),
        ("--negatives 40", "needs --features"),
        ("--node-table nodes.csv", "needs --features"),
        ("--features degree --negatives 1e5", "2 to 10000"),
        ("--features degree --negatives 0", "2 or more"),
        ("--features reciprocity", "--directed"),
        ("--features height", "height"),
        ("--ties sometimes", "batch|order"),
        ("--offset -1", "offset must be above -1"),
        ("--directed --offset 0", "offset must be above 0"),
        ("--windows 1001", "up to 1000 windows"),
    ],
)
def test_bad_usage(hubtail, options, phrase):
    assert phrase in hubtail.error("attach", "-", *options.split(), stdin=STAR, status=2)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("1 2\n3 4\n", "nothing to score"),
        ("1 1\n2 2\n", "no edges between two different nodes"),
        (timed([(1, 0, 5), (2, 0, 5)]), "the same time"),
        ("1 0 7\n2 0 8\n3 0 9\n", "--time"),
    ],
)
def test_bad_data(hubtail, text, phrase):
    assert phrase in hubtail.error("attach", "-", stdin=text)


def test_too_many_paths_are_refused_before_any_is_followed(hubtail):
    star = "".join(f"{node} 0\n{node} {node - 1}\n" for node in range(1, 350_000))
    assert "the limit is 1e11" in hubtail.error("attach", "-", "--models", "latent", stdin=star)
