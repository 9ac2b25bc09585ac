"""Results as text, tables, figures, pages and pickles."""

import json
import pickle
import re
from datetime import datetime
from functools import partial
from pathlib import Path

import hubtail as package
import numpy as np
import pytest
from hubtail._plot import draw
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.dates import num2date
from matplotlib.figure import Figure

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

VALUES = np.random.default_rng(1).zipf(2.2, 2000)
FLAGS = ("--replicates=20", "--resamples=40")


@pytest.fixture
def path(tmp_path):
    np.savetxt(tmp_path / "values.txt", VALUES, "%d")
    return tmp_path / "values.txt"


@pytest.fixture(params=["fresh", "pickled"])
def result(request, path):
    made = package.fit(path, replicates=20, resamples=40)
    for _ in range(2 if request.param == "pickled" else 0):
        made = pickle.loads(pickle.dumps(made))
    return made


def test_text_and_members_are_the_commands(hubtail, path, result):
    expected = hubtail.json("fit", path, *FLAGS)
    assert repr(result) + "\n" == hubtail.run("fit", path, *FLAGS).stdout
    assert result.to_dict() == expected
    assert result.power_law.exponent == expected["power_law"]["exponent"]
    assert "<table" in result._repr_html_()
    with pytest.raises(AttributeError, match="power_law"):
        _ = result.exponent


def test_the_repr_of_a_long_table_is_cut():
    result = package.degrees(np.arange(1, 10**5), log_bins=500)
    whole, cut = str(result).split("\n"), repr(result).split("\n")
    assert len(whole) == 1 + len(result.log_bins.low) > 100
    assert cut == [*whole[:11], f"... {len(whole) - 21} more rows ...", *whole[-10:]]


def test_data_frames(result):
    assert result.to_pandas()["power_law.exponent"].tolist() == [result.power_law.exponent]
    assert result.to_pandas("alternatives").index.tolist() == list(result.alternatives)
    degrees = package.degrees([1, 1, 2, 5])
    assert degrees.to_pandas().to_numpy().tolist() == [[1, 2], [2, 1], [5, 1]]
    assert degrees.ccdf.to_pandas().iloc[:, 1].tolist() == [1, 0.5, 0.25]
    with pytest.raises(package.OptionError, match="histogram"):
        degrees.to_pandas("mean")


def test_tables_deep_in_a_result():
    grown = package.attach(package.grow(2000, seed=1))
    choices = [row.choices for row in grown.models.kernel.bins]
    assert grown.to_pandas("models.kernel.bins").choices.tolist() == choices
    with pytest.raises(package.OptionError, match="'kernel'"):
        grown.to_pandas("models.kernal.bins")
    spread = package.cascade.fit([0, 0, 0, 1], kind="offspring")
    assert spread.offspring.values == [0, 1]
    assert spread.to_pandas("offspring")["counts"].tolist() == [3, 1]
    assert list(spread.verdict.values()) == [spread.verdict.code, spread.verdict.text]


def test_figures_show_the_commands_series(hubtail, path, result):
    hubtail.run("fit", path, *FLAGS, "--plot=figures.json")
    figures = json.loads((hubtail.folder / "figures.json").read_text())["figures"]
    assert result.figure_names() == [figure["name"] for figure in figures]
    for figure in figures:
        ax = Figure().subplots()
        assert result.plot(ax, figure["name"]) is ax
        assert (ax.get_xlabel(), list(ax.get_ylim())) == (
            figure["x"]["label"],
            figure["y"]["range"],
        )
        drawn = [list(line.get_ydata()) for line in ax.lines]
        curves = [
            series["y"] for series in figure["series"] if series["kind"] in ("points", "line")
        ]
        assert curves
        assert all(curve in drawn for curve in curves)
    with pytest.raises(package.OptionError, match="ccdf"):
        result.plot(Figure().subplots(), "pie")


@pytest.mark.parametrize(
    "kind",
    ["points", "ranges", "line", "band", "area", "bars", "cells", "segments", "marks", "rules"],
)
def test_each_kind_of_series_is_drawn_on_dates(kind):
    start, day = datetime.fromisoformat("2020-03-01T00:00+00:00"), 86400
    times = [start.timestamp() + day * i for i in (2, 4, 7)]
    earlier = [time - day for time in times]
    columns = {"x": times, "y": [2, 3, 2], "low": [1, 2, 1], "high": [3, 4, 3]}
    if kind in ("ranges", "bars", "segments"):
        columns |= {"low": earlier} | ({} if kind == "segments" else {"high": times})
    style = {"label": None, "colour": "#ff0000", "marker": "circle", "dashes": [], "cell": [day, 1]}
    axis = {"label": r"$\no$", "reversed": False, "categories": None}
    figure = {
        "title": None,
        "x": axis | {"scale": "dates", "range": [start.timestamp(), start.timestamp() + 9 * day]},
        "y": axis | {"scale": "whole", "range": [0, 5]},
        "series": [{"kind": kind} | columns | style],
    }

    def pixels():
        ax = draw(figure, Figure((3, 2)).subplots())
        FigureCanvasAgg(ax.figure).draw()
        assert num2date(ax.get_xlim()[0]) == start
        return np.array(ax.figure.canvas.buffer_rgba())

    shown = pixels()
    figure["series"] = []
    changed = np.flatnonzero((shown != pixels()).any(axis=(0, 2)))
    left, width = 0.125 * 300, 0.775 * 300  # the default axes, in pixels
    days = (changed[[0, -1]] - left) / width * 9
    assert 0.7 < days[0] < 2.1
    assert 6.9 < days[1] < 7.7


def test_results_pickled_by_0_1_0_are_whole(stored, tmp_path):
    saved = pickle.loads((stored / "results.pickle").read_bytes())
    edges = saved.pop("edges")
    assert package.attach(edges).input.edges == len(edges)
    assert edges.nodes == edges.max() + 1
    assert sorted(saved) == ["attach", "cascade", "fit", "trees"]
    for result in saved.values():
        assert len(str(result).splitlines()) > 3
        assert json.loads(json.dumps(result.to_dict()))["version"] == "0.1.0"
        assert "<table" in result._repr_html_()
        assert not result.to_pandas().empty
        assert result.figure_names()
        for name in result.figure_names():
            ax = result.plot(Figure().subplots(), name)
            assert ax.has_data()
            FigureCanvasAgg(ax.figure).draw()
        result.report(tmp_path / "page.html")
        assert (tmp_path / "page.html").read_text().count("<figure") == len(result.figure_names())
    assert not saved["trees"].to_pandas("rows").empty
    fit = saved["fit"]
    assert "tail" not in fit
    assert repr(fit).startswith(f"Verdict: {fit.verdict.code}\n")
    assert f"{fit.power_law.exponent:.3f}" in str(fit)
    assert str(pickle.loads(pickle.dumps(fit))) == str(fit)


def test_a_fit_leads_with_the_shifted_law():
    fit = package.fit(package.grow(5000, seed=1), replicates=0, resamples=0, compare=None)
    exponent = f"exponent {fit.tail.exponent:.2f}"
    for shown in repr(fit), fit._repr_html_():
        assert shown.index(exponent) < shown.index("Shifted power law") < shown.index("Classic")
    columns = list(fit.to_pandas())
    assert columns.index("tail.exponent") < columns.index("power_law.exponent")
    assert fit.to_pandas("tail")["threshold"].tolist() == [fit.tail.threshold]
    drawn = fit.plot(Figure().subplots()).get_legend_handles_labels()[1]
    assert f"Shifted power law, {exponent}" in drawn
    assert f"Classic power law, exponent {fit.power_law.exponent:.2f}" in drawn


def test_the_report(result, path, tmp_path):
    result.report(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert page.count("<figure") == len(result.figure_names())
    assert page.rstrip().endswith("</html>")
    before = path.read_bytes()
    with pytest.raises(package.OptionError, match="input"):
        result.report(path)
    assert path.read_bytes() == before
    with pytest.raises(OSError, match="nowhere"):
        result.report(tmp_path / "nowhere" / "page.html")


@pytest.mark.parametrize(
    ("analyse", "array"),
    [
        (package.degrees, VALUES.astype(float)),
        (lambda x: package.fit(x, replicates=0, resamples=20), VALUES.astype(float)),
        (lambda x: package.grow(len(x), fitness=x, seed=1).summary, VALUES.astype(float)),
        (lambda x: package.grow(500, start=x, seed=1).summary, np.array([[0, 1], [1, 2]], "u4")),
        (package.attach, package.grow(2000, seed=1)),
        (lambda x: package.attach(package.grow(2001, seed=1), x), np.arange(2000.0)),
        (lambda x: package.survey(x, replicates=10), package.grow(2000, seed=1)),
        (lambda x: package.cascade.fit(x, kind="sizes"), VALUES.astype(float)),
        (package.cascade.fit, package.grow(50, seed=1)[:, ::-1].astype(np.int64).view(np.ndarray)),
        (lambda x: package.cascade.simulate(x, trees=50, seed=1), np.array([0.5, 0.3, 0.2])),
    ],
)
def test_figures_outlive_the_data(analyse, array):
    changed = array.copy()
    result = analyse(changed)
    changed[:] = 1
    assert result._figures == analyse(array)._figures != {}


NETWORK = "".join(f"{new},{old}\n" for new, old in package.grow(200, seed=1))
TREE = "child,parent\n" + NETWORK
COLUMN = "".join(f"{value}\n" for value in VALUES[:200])
NODES = "node,size\n" + "".join(f"{node},{node % 7}\n" for node in range(200))


@pytest.mark.parametrize(
    ("analyse", "text"),
    [
        (package.degrees, COLUMN),
        (lambda x: package.fit(x, replicates=0, resamples=20), COLUMN),
        (lambda x: package.grow(200, fitness=x, seed=1).summary, COLUMN),
        (lambda x: package.grow(500, start=x, seed=1).summary, NETWORK),
        (package.attach, NETWORK),
        (lambda x: package.attach(package.grow(200, seed=1), features="size", node_table=x), NODES),
        (lambda x: package.survey(x, replicates=10), NETWORK),
        (package.cascade.fit, TREE),
        (lambda x: package.cascade.check(x, trees=100), TREE),
        (lambda x: package.cascade.simulate(x, trees=50, seed=1), "offspring,count\n0,5\n2,3\n"),
    ],
    ids=lambda value: "",
)
def test_a_file_is_neither_read_again_nor_replaced(analyse, text, tmp_path, monkeypatch):
    file = tmp_path / "data.csv"
    file.write_text(text)
    monkeypatch.chdir(tmp_path)
    expected, result = analyse(file.name)._figures, analyse(file.name)
    file.write_text("changed")
    monkeypatch.chdir(tmp_path.parent)
    assert result._figures == expected != {}
    with pytest.raises(package.OptionError, match="input"):
        result.report(file)
    assert file.read_text() == "changed"


@pytest.mark.parametrize(
    "analyse",
    [
        partial(package.fit, VALUES, replicates=0, resamples=20),
        partial(package.cascade.simulate, "poisson:0.9", size=(5, 20), trees=200, seed=1),
        partial(package.cascade.check, package.grow(50, seed=1)[:, ::-1].tolist(), trees=100),
    ],
)
def test_interrupted_figures_can_be_made_again(analyse):
    expected, steps_left = analyse()._figures, [0]

    def progress(stage, done, total):
        steps_left[0] -= 1
        if steps_left == [0]:
            raise InterruptedError

    for steps in (1, 2):
        result = analyse(progress=progress, threads=1)
        steps_left[0] = steps
        with pytest.raises(InterruptedError):
            result.figure_names()
        assert result._figures == expected
        assert result._document.count("<figure") == len(expected)


def test_a_bad_range_or_row_is_named():
    for xmin in ("5:50", (1, 2, 3)):
        with pytest.raises(package.OptionError, match="xmin"):
            package.fit(VALUES, xmin=xmin)
    with pytest.raises(package.DataError, match="pair"):
        package.degrees([(1, 2), (3,)], kind="counts")


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    manual = Path(__file__).parents[2] / "docs" / "python.md"
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", manual.read_text(), re.DOTALL):
        exec(example, names)
    pyplot.close("all")
    assert len(names["values"]) == 1000
    assert (tmp_path / "fit.html").exists()
