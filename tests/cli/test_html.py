"""The page that --report writes."""

import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from conftest import Command

pytestmark = pytest.mark.xdist_group("browser")
CALLS = [
    "fit edges.csv --replicates 20 --resamples 20 --tail-index --growth-model",
    "degrees edges.csv --log-bins 10",
    "survey edges.csv trees.csv --replicates 20",
    "grow --nodes 300 -o grown.csv",
    "grow --nodes 300 -o grown.csv --quiet --seed 1",
    "grow --nodes 300 --degrees",
    "grow --nodes 300 --theory",
    "attach edges.csv --features degree,fof --windows 2",
    "cascade fit trees.csv --contacts 30",
    "cascade simulate --offspring 5,3,2 --size 20:30 --trees 100",
    "cascade check trees.csv",
    "demo",
]
FIT = ["fit", "edges.csv", "--replicates", 20, "--resamples", 20]
PHONE_WIDTH = 360


class Page(HTMLParser):
    """The tags, the text within each id, and the rows of the tables."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.inside, self.rows, self.open = [], {}, [], []
        self.feed(path.read_text(encoding="utf-8"))
        assert self.open == []

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag not in ("meta", "link", "img"):
            self.open.append((tag, dict(attributes).get("id", tag)))
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        assert self.open.pop()[0] == tag

    def handle_data(self, text):
        for tag, name in self.open:
            self.inside[name] = self.inside.get(name, "") + text
            if tag in ("td", "th"):
                self.rows[-1][-1] += text


def report(hubtail, *arguments, **keywords):
    process = hubtail.run(*arguments, "--report", "page.html", **keywords)
    return Page(hubtail.folder / "page.html"), process.stdout


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    command = Command(tmp_path_factory.mktemp("inputs"))
    command.run("grow", "--nodes", 500, "--edges-per-node", 2, "--seed", 1, "-o", "edges.csv")
    trees = "--offspring poisson:0.8 --size 2:60 --trees 30 --seed 1 --write-trees trees.csv"
    command.run("cascade", "simulate", *trees.split())
    return command.folder


@pytest.fixture
def hubtail(inputs, tmp_path):
    return Command(shutil.copytree(inputs, tmp_path, dirs_exist_ok=True))


def test_the_browser_notices_requests_and_errors(browser, tmp_path):
    (tmp_path / "bad.html").write_text('<img src="missing.png"><script>missing()</script>')
    requests, console = browser.open(tmp_path / "bad.html", PHONE_WIDTH)
    assert requests == [(tmp_path / "missing.png").as_uri()]
    assert "ReferenceError" in str(console)


@pytest.mark.parametrize("call", CALLS)
def test_every_page_opens_cleanly_and_fits_a_phone(hubtail, browser, call):
    page, _ = report(hubtail, *call.split())
    assert "script" not in page.tags
    assert "{" not in page.inside["methods"] and " - " not in page.inside["methods"]
    assert browser.open(hubtail.folder / "page.html", PHONE_WIDTH) == ([], [])
    assert browser.evaluate("[...document.images].every(i => i.naturalWidth > 0 && i.alt != '')")
    assert browser.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH


def repeat(hubtail, page):
    return subprocess.run(
        ["bash", "-c", page.inside["command"]],
        cwd=hubtail.folder,
        env=os.environ | {"PATH": f"{hubtail.path.parent}:{os.environ['PATH']}"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout


@pytest.mark.parametrize("call", CALLS[:-1])
def test_the_command_on_the_page_reproduces_the_json(hubtail, call):
    page, printed = report(hubtail, *call.split(), "--json")
    assert printed.startswith("{")
    assert repeat(hubtail, page) == printed


@pytest.mark.parametrize("name", ["a b'c\"$HOME;*.csv", "é\\.csv", "a\r\n'1\\\udcff.csv"])
def test_the_command_is_quoted(hubtail, name):
    shutil.copy(hubtail.folder / "edges.csv", hubtail.folder / name)
    page, printed = report(hubtail, "degrees", name, "--json")
    assert repeat(hubtail, page) == printed


@pytest.mark.parametrize("call", [c for c in CALLS if c.startswith(("fit", "attach", "cascade f"))])
def test_the_page_says_all_that_the_text_says_in_order(hubtail, call):
    page, printed = report(hubtail, *call.split())
    shown = iter(re.sub(r"\s", "", page.inside["body"]))
    assert all(letter in shown for letter in re.sub(r"\s", "", printed))
    assert page.inside["verdict"].split() == printed.split("\n\n")[0].split()
    order = [tag for tag in page.tags if tag in ("section", "img", "table")]
    assert order[:2] == ["section", "img"] and "img" not in order[order.index("table") :]


def test_the_exact_law_has_no_seed_to_repeat(hubtail):
    page, _ = report(hubtail, "grow", "--theory")
    assert page.inside["command"] == "hubtail grow --theory --report page.html"


def test_a_long_table_shows_its_first_rows(hubtail):
    page, _ = report(hubtail, "degrees", "-", stdin="".join(f"{i}\n" for i in range(1, 31)))
    assert page.rows == [["degree", "count"]] + [[str(i), "1"] for i in range(1, 21)]
    assert "first 20 of 30 rows" in page.inside["body"]
    assert "standard input" in page.inside["reproduce"]


def test_names_stay_text(hubtail):
    odd = '<u title="\'">&amp;{seed}'
    name = f"{odd}.csv"
    shutil.copy(hubtail.folder / "edges.csv", hubtail.folder / name)
    column = "<u>&amp;{seed}"
    hubtail.write("nodes.csv", f"id,{column}\n" + "".join(f"{i},{i % 3}\n" for i in range(500)))
    features = ["--node-table", "nodes.csv", "--features", f"degree,same:{column}"]
    for call in ["degrees"], ["survey", "--replicates", 20], ["attach", *features]:
        page, _ = report(hubtail, *call, name)
        assert "u" not in page.tags
        assert name in page.inside["h1"] or name in page.rows[1]
    assert column in page.inside["methods"]
    assert any(column in cell for row in page.rows for cell in row)


def test_warnings_show_even_when_quiet(hubtail):
    page, _ = report(hubtail, "degrees", hubtail.write("loop.csv", "a,b\nb,c\nc,a\nc,c\n"), "-q")
    assert "dropped 1 self-loop" in page.inside["warnings"]


def test_methods_and_references_follow_the_options(hubtail):
    page, _ = report(hubtail, *FIT)
    for said in "chosen to minimise", "20 replicates", "20 bootstrap resamples", "(Vuong 1989)":
        assert said in page.inside["methods"]
    assert re.findall(r"\((\d{4})\)", page.inside["references"]) == ["2009", "1989"]
    options = "--xmin 3 --replicates 0 --resamples 0 --compare none --tail-index"
    page, _ = report(hubtail, "fit", "edges.csv", *options.split())
    for said in "fixed at xmin = 3", "not tested", "Hill":
        assert said in page.inside["methods"]
    assert "intervals" not in page.inside["methods"]
    assert re.findall(r"\((\d{4})\)", page.inside["references"]) == ["2009", "2019"]


@pytest.mark.parametrize("call", CALLS[:-1])
def test_every_figure_can_be_named(hubtail, call):
    hubtail.run(*call.split(), "--plot", "series.json")
    figures = json.loads((hubtail.folder / "series.json").read_text())["figures"]
    page, _ = report(hubtail, *call.split(), "--figures", ",".join(f["name"] for f in figures))
    assert page.tags.count("img") == len(figures) > 0
    assert all(figure["caption"] in page.inside["figures"] for figure in figures)


def test_figures_can_be_chosen(hubtail):
    page, _ = report(hubtail, "attach", "edges.csv", "--figures", "kernel")
    assert page.tags.count("img") == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--report new.csv", "must end in .html"),
        ("--report new.html -o new.html", "the report needs a file of its own"),
        ("--plot new.json -o ./new.json", "the plot needs a file of its own"),
        ("--report new.html --figures ccdf,cdf", "no figure 'cdf'; fit has ccdf, density"),
        ("--figures ccdf", "--figures needs --plot or --report"),
    ],
)
def test_bad_outputs_are_refused_before_the_input_is_read(hubtail, options, message):
    assert message in hubtail.error("fit", "missing.csv", *options.split(), status=2)
    assert not [*hubtail.folder.glob("new.*"), *hubtail.folder.glob(".hubtail-*")]
