"""hubtail cascade fit: the reference fits, and what the report says."""

import csv
import math

import pytest
from jobs import links
from pytest import approx
from scipy import stats

TABLE_1 = "offspring,count\n0,60\n1,2326\n2,53\n3,3\n"


def fit(hubtail, text, *options):
    return hubtail.json("cascade", "fit", "-", *options, stdin=text)


def words(hubtail, text, *options):
    return hubtail.words("cascade", "fit", "-", *options, stdin=text)


@pytest.mark.reference("offspring.tsv")
def test_reference_fits(hubtail, data, row):
    result = hubtail.json("cascade", "fit", data / row["file"], *row["options"].split())
    which = "plain" if row["min_size"] == "1" else "corrected"
    assert which == "plain" or result["min_size"] == int(row["min_size"])
    law = result["negative_binomial"][which]
    assert law["loglik"] == approx(float(row["loglik"]), rel=1e-8)
    for name in "Rk":
        assert law[name] == approx(float(row[name]), rel=1e-6)
        ends = [float(row[f"{name}_{end}"]) for end in ("low", "high")]
        assert law[f"{name}_interval"] == approx(ends, rel=1e-5)


@pytest.mark.parametrize(
    ("file", "options", "published", "margin"),
    [
        ("measles_canada_98.csv", [], [0.821, 0.213], 1e-3),
        ("monkeypox_clusters.csv", [], [0.297, 0.359], 1e-3),
        ("mers_poletto.csv", [], [0.47, 0.26], 5e-3),
        ("hk_local_clusters.csv", [], [0.74, 0.33], 5e-3),
        ("hong_kong_pairs.csv", ["--unlinked", 46], [0.58, 0.43], 5e-3),
    ],
)
def test_published_fits(hubtail, data, file, options, published, margin):
    result = hubtail.json("cascade", "fit", data / "cascades" / file, *options)
    law = result["negative_binomial"]["corrected"]
    assert [law["R"], law["k"]] == approx(published, abs=margin)


def test_selection_from_three_up(hubtail):
    def loglik(mean, sizes=(3, 3, 4, 9)):
        def mass(n):
            return math.exp(-mean * n) * (mean * n) ** (n - 1) / math.factorial(n)

        return sum(math.log(mass(n) / (1 - mass(1) - mass(2))) for n in sizes)

    assert math.exp(loglik(0.5, [3])) == approx(0.39934, abs=5e-6)
    law = fit(hubtail, "size\n3\n3\n4\n9\n")["poisson"]["corrected"]
    assert law["loglik"] == approx(loglik(law["R"]), rel=1e-9)
    assert law["loglik"] > max(loglik(law["R"] + step) for step in (-1e-4, 1e-4))
    assert [law["loglik"] - loglik(end) for end in law["R_interval"]] == approx(
        [1.920729] * 2, 1e-5
    )


def test_whole_trees_counts_give_the_trees_fit(hubtail, data):
    trees = hubtail.json("cascade", "fit", data / "cascades" / "hong_kong_pairs.csv")
    rows = "".join(f"{k},{n}\n" for k, n in enumerate(trees["offspring"]["counts"]))
    counts = fit(hubtail, "offspring,count\n" + rows, "--min-size", 2)
    assert counts["negative_binomial"] == trees["negative_binomial"]


def test_the_papers_estimate_and_micromodel(hubtail):
    result = fit(hubtail, TABLE_1, "--contacts", 30)
    assert result["offspring"]["counts"] == [60, 2326, 53, 3]
    assert result["offspring"]["shares"] == approx([0.0246, 0.9525, 0.0217, 0.0012], abs=5e-5)
    assert result["micromodel"]["rate"] == approx(0.00131384, rel=1e-5)
    assert result["negative_binomial"]["plain"]["k"] is None
    assert any("k reaches infinity" in warning for warning in result["warnings"])
    text = words(hubtail, TABLE_1, "--contacts", 30)
    assert text.startswith("Verdict: cannot tell One cascade cannot tell R.")
    assert "negative binomial - (not identified) - (at least " in text


def test_the_true_tree_behind_one_of_the_papers(hubtail):
    """Averaged over trees in the window, the size is about 55,000 and the width 278."""
    # Breadth first, in a fixed order that keeps the tree alive: branchings lead the leaves.
    children = ([2] + [1] * 20) * 6 + ([2] + [1] * 20 + [0] + [1] * 20) * 47 + [3, 1, 1] * 3
    children += [1] * (2326 - children.count(1)) + [0] * (60 - children.count(0))
    tree = links(node for node, count in enumerate(children) for _ in range(count))
    model = fit(hubtail, tree, "--contacts", 30)["micromodel"]
    assert model["q"] == approx(0.03331968, rel=1e-6)
    assert model["true_tree"]["size"] == approx(55000 * 2442 / 2817, rel=0.02)
    low, high = model["true_tree"]["width_interval"]
    assert low < 278 < high


def test_the_report_leads_with_the_corrected_fit(hubtail, data):
    text = hubtail.run(
        "cascade", "fit", data / "cascades" / "outbreaktrees.csv", "--finished"
    ).stdout
    assert text.startswith("Verdict: subcritical\n  Each case leads to R = 0.660 more")
    assert text.index("corrected for seeing only sizes of 2") < text.index("Plain fit")
    assert "first cases spread differently from later ones" in " ".join(text.split())


def test_an_r_next_to_1_is_not_shown_as_1(hubtail):
    assert "R = 0.999" in words(hubtail, "size\n10000000\n12000001\n30000000\n", "--min-size", 1)


def test_rows_go_to_the_file_and_the_report_to_standard_output(hubtail):
    process = hubtail.run("cascade", "fit", "-", "-o", "trees.csv", stdin=links([0, 0, 1, 2]))
    assert process.stdout.startswith("Verdict:")
    rows = list(csv.DictReader((hubtail.folder / "trees.csv").read_text().splitlines()))
    assert [(row["size"], row["height"]) for row in rows] == [("5", "2")]


@pytest.mark.parametrize(
    "text",
    [
        "size,count\n1,100\n",
        "size,count\n2,100\n",
        "size\n10000000\n10000001\n30000000\n",
        "size\n2\n1e15\n",
        "size\n1e15\n1000000000000001\n2e15\n",
        "size,index_cases\n2,2\n3,3\n",
        "offspring\n0\n",
        "offspring\n1000000000000\n0\n",
        "offspring,count\n0,4000000000000000\n1,1\n",
        "offspring,count\n3,50\n",
        links(range(50)),
        links([0] * 50),
    ],
    ids=range(12),
)
def test_extremes_are_explained(hubtail, text):
    result = fit(hubtail, text, "--anyway")
    for model in ("poisson", "geometric", "negative_binomial"):
        for law in result[model].values():
            low, high = law["R_interval"]
            assert low <= law["R"] <= (math.inf if high is None else high)
            assert law["loglik"] <= 0
    law = result["negative_binomial"]["corrected"]
    for name in "Rk":
        low, high = law[f"{name}_interval"]
        warned = any(f"for {name} r" in w or f"tell {name}:" in w for w in result["warnings"])
        assert warned == (low == 0 or high is None)
    assert "nan" not in words(hubtail, text, "--anyway").lower().split()


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--min-size", 3], 1, "a cascade of size 2 was seen"),
        (["--min-size", 0], 2, "1 or more"),
        (["--min-size", 2, "--censor-at", 2], 2, "must be above"),
        (["--contacts", 5], 1, "not sizes"),
    ],
)
def test_errors_name_the_cause(hubtail, options, status, message):
    assert message in hubtail.error(
        "cascade", "fit", "-", *options, stdin="size\n2\n5\n", status=status
    )


def test_an_estimate_of_0_is_not_told_as_no_spread(hubtail):
    text = words(hubtail, "size\n100\n200\n150\n", "--min-size", 100)
    assert "with 95% confidence it is at most 0.976" in text
    assert "R = 0 more" not in text


def test_a_least_size_read_off_one_cascade_is_not_also_evidence(hubtail):
    guessed, rest = fit(hubtail, "size\n5\n8\n30\n"), fit(hubtail, "size\n8\n30\n", "--min-size", 5)
    assert guessed["smallest_is_given"] and not rest["smallest_is_given"]
    for name in ("R", "R_interval", "loglik"):
        assert guessed["poisson"]["corrected"][name] == approx(
            rest["poisson"]["corrected"][name], 1e-5
        )
    assert "5 is only the smallest of a few" in guessed["verdict"]["text"]


def test_none_censored_rules_out_less(hubtail):
    """Poisson sizes, of 10 clusters with 25 cases, have the likelihood R^15 e^(-25 R)."""

    def fall(text, *options):
        law = fit(hubtail, text, *options)["poisson"]["corrected"]
        end, cases = law["R_interval"][1], 10 / (1 - law["R"])
        return cases * (law["R"] * math.log(law["R"] / end) + end - law["R"])

    sizes = "size,count\n1,7\n6,3\n"
    assert fall(sizes) == approx(1.920729, 1e-5)
    assert fall(sizes, "--censor-at", 30) == approx(math.log(20), 1e-5)
    assert fall("size,count\n1,9\n2,1\n", "--censor-at", 30) == approx(1.920729, 1e-5)


@pytest.mark.parametrize("largest", [9, 14, 60])
def test_the_largest_count_is_set_against_the_law(hubtail, largest):
    result = fit(hubtail, f"offspring,count\n0,700\n1,150\n2,70\n3,40\n5,10\n{largest},1\n")
    mean, k = (result["negative_binomial"]["plain"][name] for name in "Rk")
    exact = 1 - math.exp(-971 * stats.nbinom.sf(largest - 1, k, k / (k + mean)))
    assert exact <= result["top_check"]["p"] < 1.3 * exact
    assert (f"a case with {largest} children" in result["verdict"]["text"]) == (largest > 9)


def test_the_largest_cluster_is_set_against_the_law(hubtail):
    result = fit(hubtail, "size,count\n2,700\n3,200\n4,90\n5,10\n60,1\n")
    assert result["top_check"]["largest"] == 60 and result["top_check"]["p"] < 1e-3
    assert "a cluster of 60 cases" in result["verdict"]["text"]
    assert "top_check" not in fit(hubtail, "size\n1\n2\n60\n", "--censor-at", 50)


def test_a_micromodel_allows_for_a_large_least_size(hubtail):
    law = ("--offspring", "binomial:30,0.0325", "--observe", 0.01, "--size", "2000:")
    hubtail.run("cascade", "simulate", *law, "--trees", 30, "--seed", 1, "--write-trees", "t.csv")
    model = hubtail.json("cascade", "fit", "t.csv", "--contacts", 30)["micromodel"]
    assert not model["uncorrected"]
    assert model["q_interval"][0] < 0.0325 < model["q_interval"][1] < 0.033


def test_a_micromodel_says_when_not_to_trust_it(hubtail):
    uneven = fit(hubtail, "offspring,count\n0,900\n1,50\n20,10\n", "--contacts", 30)
    assert uneven["micromodel"]["fits_badly"] and not uneven["micromodel"]["uncorrected"]
    assert not fit(hubtail, TABLE_1, "--contacts", 30)["micromodel"]["fits_badly"]
    assert "no allowance for selection" in words(hubtail, links([0, 0, 1, 2]), "--contacts", 5)
