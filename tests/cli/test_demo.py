"""The demo's numbers, against the two texts and against exact values."""

import json

import pytest


def test_the_demo_reproduces_the_chapter(hubtail):
    chapter = hubtail.json("demo", "--seed", 1)["chapter"]
    assert chapter["attach"]["events"]["scored"] == 10_000
    for estimate in chapter["fit"]["growth_model"], chapter["attach"]["models"]["mixture"]:
        assert estimate["alpha"] == pytest.approx(0.8, abs=0.05)
    assert chapter["fit"]["alternatives"]["poisson"]["standing"] == "worse"
    low, high = chapter["fit"]["tail"]["interval"]
    assert low < 3.5 < high
    assert chapter["fit"]["verdict"]["code"] == "plausible"
    first = chapter["shares"][:3]
    assert [row["exact"] for row in first] == pytest.approx([0.625, 0.1875, 0.078125])
    assert [row["observed"] for row in first] == pytest.approx([0.625, 0.1875, 0.078], abs=0.015)
    assert [row["poisson"] for row in first] == pytest.approx([0.2707, 0.2707, 0.1804], abs=1e-3)


def test_the_demo_reproduces_the_paper(hubtail):
    demo = hubtail.json("demo")
    paper = demo["paper"]
    ours = {row["quantity"]: row["ours"] for row in paper["comparison"]}
    assert ours["Table 1, p(1)"] == pytest.approx(2326 / 2442)
    assert ours["P(size >= 2442)"] == pytest.approx(0.064078777812, abs=1e-11)
    assert ours["P(2442 <= size <= 3250)"] == pytest.approx(0.009523678657, abs=1e-11)
    assert ours["share with one child, mean"] == pytest.approx(0.9526691, abs=2e-4)
    assert paper["simulation"]["trees"]["built"] == 10_000
    assert paper["fit"]["micromodel"]["q"] == pytest.approx(0.03331968, rel=1e-6)
    assert paper["micromodel"]["statistics"]["true_size"]["mean"] == pytest.approx(55_000, rel=0.03)
    assert demo["verdict"]["code"] == "reproduced"


def test_the_demo_writes_a_report_with_every_figure(hubtail):
    result = hubtail.run("demo", "--plot", "figures.json")
    assert "hubtail-demo.html" in result.stderr
    assert "0.0654 " in result.stdout
    names = [
        figure["name"]
        for figure in json.loads((hubtail.folder / "figures.json").read_text())["figures"]
    ]
    assert len(set(names)) == len(names) == 11
    assert (hubtail.folder / "hubtail-demo.html").read_text().count("<figure>") == len(names)
