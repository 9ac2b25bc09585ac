"""hubtail cascade check."""

import pytest
from scipy import stats

CHECK = ("cascade", "check")
PAPER = "60,2326,53,3"


def forest(hubtail, *trees):
    """Writes trees that are given as their offspring counts, breadth first."""
    rows = ["tree,child,parent"]
    for name, counts in enumerate(trees):
        parents = ["", *(f"n{node}" for node, count in enumerate(counts) for _ in range(count))]
        rows += [f"t{name},n{child},{parent}" for child, parent in enumerate(parents)]
    return hubtail.write("trees.csv", "\n".join(rows) + "\n")


def simulated(hubtail, law, size, trees=1):
    options = ("--offspring", law, "--size", size, "--trees", trees, "--seed", 5)
    hubtail.run("cascade", "simulate", *options, "--write-trees", "trees.csv")
    return "trees.csv"


def test_selection_explains_a_chain_letter(hubtail):
    trees = simulated(hubtail, PAPER, "2442:3250")
    result = hubtail.json(*CHECK, trees, "--trees", 2000)
    assert result["verdict"]["code"] == "selection"
    assert "but it is ordinary among those of its size" in result["verdict"]["text"]
    for name in "height", "median_depth", "width":
        statistic = result["statistics"][name]
        assert statistic["observed"] == result["forest"]["largest"][name]
        assert statistic["observed"] > statistic["unconditional"]["quantiles"]["0.75"]
        assert statistic["p"] > 0.05
        assert statistic["p"] == statistic["given_size"]["p"]


def test_the_largest_of_many_is_no_sign_of_selection(hubtail):
    result = hubtail.json(*CHECK, simulated(hubtail, "nbinom:0.8,0.5", "1:", 200), "--trees", 200)
    assert result["statistics"]["height"]["unconditional"]["p"] < 0.1
    assert result["verdict"]["code"] == "consistent"


def test_a_few_lone_cases_do_not_hide_selection(hubtail):
    trees = forest(hubtail, *[[0]] * 3, *[[2, 1, 1, 0, 0], [1, 2, 1, 0, 0], [2, 1, 0, 1, 0]] * 5)
    result = hubtail.json(*CHECK, trees, "--offspring", "geometric:0.5", "--trees", 200)
    # The sizes 1 to 4 have the chances Catalan(n - 1) (2/3)^n (1/3)^(n - 1).
    chance = 1 - sum(ways * 2**n / 3 ** (2 * n - 1) for n, ways in enumerate([1, 1, 2, 5], 1))
    p = 2 * stats.binom.sf(14, 18, chance)
    expected = {"at_least": 5, "trees": 15, "expected": 18 * chance, "p": p}
    assert result["sizes"] == pytest.approx(expected, rel=1e-9, abs=0)


def test_measures_of_depth_that_disagree_are_named(hubtail):
    broom = [30, 1, *[0] * 29, *[1] * 12, 0]
    trees = forest(hubtail, *[broom] * 20)
    text = hubtail.json(*CHECK, trees, "--offspring", "nbinom:1,0.1")["verdict"]["text"]
    assert "a greater height, a lower median depth" in text
    assert not any(word in text for word in ("deeper", "shallower", "near the root", "come late"))


def test_roots_with_a_law_of_their_own(hubtail):
    laws = ("--offspring", "nbinom:0.5,0.5", "--root-offspring", "poisson:4")
    hubtail.run("cascade", "simulate", *laws, "--trees", 300, "--seed", 1, "--write-trees", "t.csv")
    found, given, one = (
        hubtail.json(*CHECK, "t.csv", "--trees", 200, *options) for options in ((), laws, laws[:2])
    )
    assert min(found["verdict"]["p"], given["verdict"]["p"]) > 0.05
    assert one["verdict"]["code"] == "rejected"
    assert [each["roots"]["separate"] for each in (found, given, one)] == [True, True, False]
    assert "the roots were given their own" in found["verdict"]["text"]
    assert found["roots"]["mean"] == pytest.approx(4, abs=0.4)
    assert found["roots"]["others_mean"] == pytest.approx(0.5, abs=0.08)
    assert given["options"]["root_offspring"]["parameters"] == {"R": 4}


def test_the_exact_test_keeps_a_separate_root(hubtail):
    # Two chains of 1 + 3, 2 + 2 or 3 + 1 nodes hang from this root.
    trees = forest(hubtail, [2, 1, 1, 0, 0])
    result = hubtail.json(*CHECK, trees, "--root-offspring", "0,0,1")
    assert result["statistics"]["height"]["given_counts"]["mean"] == pytest.approx(8 / 3, abs=0.02)


def test_a_wrong_law_is_told_from_a_wrong_process(hubtail):
    trees = simulated(hubtail, PAPER, 1000)
    verdict = hubtail.json(*CHECK, trees, "--offspring", "poisson:1", "--trees", 500)["verdict"]
    assert verdict["code"] == "other_law"
    assert "deeper, narrower, richer in only children" in verdict["text"]


def test_the_exact_p_value_of_a_known_tree(hubtail):
    # Six plane trees have these counts. This one has height 2, and the others height 3.
    trees = forest(hubtail, [2, 1, 1, 0, 0])
    result = hubtail.json(*CHECK, trees)
    height = result["statistics"]["height"]["given_counts"]
    assert height["mean"] == pytest.approx(17 / 6, abs=0.015)
    assert height["p"] == pytest.approx(2 / 6, abs=0.03)
    assert result["verdict"]["code"] == "too_little_data"
    assert (result["seed"], result["replicates"]) == (0, 10000)


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ([4, 1, 1, 0, 0, 0, 0], ["shallower", "nodes near the root have more children"]),
        ([1, 1, 4, 0, 0, 0, 0], ["greater median depth", "come late"]),
    ],
)
def test_small_trees_are_pooled(hubtail, counts, words):
    trees = forest(hubtail, *[counts] * 20, [0], [1, 1, 0], [3, 0, 0, 0], [2, 2, 0, 0, 0])
    options = ("--trees", 99, "--offspring", "nbinom:0.9,1")
    result = hubtail.json(*CHECK, trees, *options)
    assert result["pooled"]["trees"] == 20
    assert (result["verdict"]["code"], result["verdict"]["p"]) == ("rejected", 0.02)
    assert all(word in result["verdict"]["text"] for word in words)
    assert "Means over the 20 trees" in hubtail.run(*CHECK, trees, *options).stdout


@pytest.mark.parametrize("counts", [[1] * 50 + [0], [50] + [0] * 50, [1, 0]])
def test_trees_with_no_freedom(hubtail, counts):
    result = hubtail.json(*CHECK, forest(hubtail, counts), "--trees", 200)
    assert (result["verdict"]["code"], result["verdict"]["p"]) == ("too_little_data", 1)
    assert result["pooled"] == {"trees": 0, "includes_largest": False, "statistics": {}}


def test_only_the_seed_changes_the_result(hubtail):
    trees = simulated(hubtail, "nbinom:0.8,0.5", "1:", 300)

    def output(threads, simd, seed=0):
        options = ("--trees", 300, "--threads", threads, "--seed", seed, "--json")
        return hubtail.run(*CHECK, trees, *options, env={"HUBTAIL_SIMD": simd}).stdout

    runs = (1, "portable"), (2, "portable"), (2, "avx2"), (2, "avx512")
    assert len({output(*run) for run in runs}) == 1
    assert output(1, "avx2", 1).replace('"seed": 1', '"seed": 0') != output(1, "avx2")


@pytest.mark.reference("forests.tsv")
def test_public_forests(hubtail, data, row):
    result = hubtail.json(*CHECK, data / row["file"], *row["options"].split(), "--trees", 200)
    for name in "height", "median_depth", "width", "virality":
        statistic = result["statistics"][name]
        assert statistic["observed"] == pytest.approx(float(row[f"largest_{name}"]))
        assert 2 / 201 <= statistic["given_counts"]["p"] <= 1


@pytest.mark.parametrize(
    ("content", "options", "status", "message"),
    [
        ("offspring,count\n0,5\n2,1\n", "", 1, "offspring counts have no shape"),
        ("size,count\n1,5\n2,1\n", "", 1, "final sizes have no shape"),
        ("child,parent\na,\nb,\n", "", 1, "no node has a child"),
        ("child,parent\na,b\nb,a\n", "", 1, "cycle"),
        ("child,parent\na,b\n", "--trees 39", 2, "at least 40"),
        ("child,parent\na,b\n", "--trees 1e15", 1, "the simulation"),
        ("child,parent\na,b\n", "--offspring 1,0,1", 1, "chance of 1 child is 0"),
        ("child,parent\na,b\n", "--root-offspring 1,0,1", 1, "but a root has that many"),
        ("child,parent\na,b\n", "--root-offspring poisson:-1", 2, "-1"),
        ("child,parent\na,b\n", "--offspring poisson:-1", 2, "-1"),
    ],
)
def test_errors(hubtail, content, options, status, message):
    arguments = (hubtail.write("in.csv", content), *options.split())
    assert message in hubtail.error(*CHECK, *arguments, status=status)


@pytest.mark.parametrize(
    ("law", "words"),
    [("1,1,1", "3 children"), ("binomial:2,0.5", "3 children"), ("1,0,1,1", "1 child ")],
)
def test_a_law_that_cannot_give_the_trees(hubtail, law, words):
    trees = forest(hubtail, [1, 3, 1, 0, 1, 0, 0])
    assert words in hubtail.error(*CHECK, trees, "--offspring", law)
