"""GML, GraphML and Pajek, through each command that reads a network."""

import gzip
import lzma
import random
import re
import subprocess
from collections import Counter

import igraph
import networkx as nx
import pytest

NETWORKX = {"gml": nx.write_gml, "graphml": nx.write_graphml, "net": nx.write_pajek}
XML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
NODES = '<node id="a"/><node id="b"/><node id="c"/>'
EDGE = '<edge source="a" target="b"/>'


def graphml(body=NODES + EDGE, head=""):
    return f'{head}{XML}\n<graph edgedefault="undirected">\n{body}</graph></graphml>'


def degrees(hubtail, *arguments, **keywords):
    lines = hubtail.run("degrees", *arguments, **keywords).stdout.splitlines()[1:]
    return {int(line.split(",")[0]): int(line.split(",")[1]) for line in lines}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("suffix", NETWORKX)
@pytest.mark.parametrize("writer", ["igraph", "networkx"])
def test_files_of_other_programs(hubtail, writer, suffix, directed):
    graph = nx.gnm_random_graph(900, 1300, seed=1, directed=directed)
    nx.set_edge_attributes(graph, {e: 0.5 + i for i, e in enumerate(graph.edges)}, "weight")
    path = hubtail.folder / f"network.{suffix}"
    if writer == "igraph":
        igraph.Graph.from_networkx(graph, vertex_attr_hashable="tag").write(str(path))
    else:
        NETWORKX[suffix](nx.relabel_nodes(graph, lambda node: f"Zoë & <{node}>"), path)
    expected = Counter(degree for _, degree in graph.degree)
    assert expected[0] > 0
    assert degrees(hubtail, path) == expected
    assert hubtail.run("degrees", path).stderr == ""
    assert hubtail.json("degrees", path)["input"]["directed"] == directed
    if directed:
        assert degrees(hubtail, path, "--degree", "in") == Counter(d for _, d in graph.in_degree)


@pytest.mark.parametrize(
    "text",
    [
        'Creator "x"\n# [\ngraph\n[ node [id 7 label "["] node [id 3] node [id 9]\n'
        "edge [source 7 target 3 graphics [ width 2 ]] ]",
        graphml(),
        graphml().replace(XML, "<graphml>"),
        graphml(head='\n<?xml version="1.0" encoding="UTF-16"?><!-- <graph> -->'),
        graphml(head='<!DOCTYPE graphml SYSTEM "absent.dtd">'),
        graphml(NODES + '<edge source="a" target="b" directed="false"/>'),
        "% c\n*Network n\n*Vertices 3\n*Arcs\n\n*Edges\n\n% c\n1 2\n\n",
        "*vertices 3\n*edgeslist\n1 2",
        '*Vertices 3\n1 "a" 0.1 0.2\n*Edges\n1 2 1 c Red\n*Partition p\n*Vertices 3\n1\n1\n2\n',
        "*Vertices 3 1\n*Matrix\n1 0\n",
        '*Vertices 3\n1 "a" [1-9]\n*Arcs :2 "x"\n*Edges\n2: 1 2 1 [3-*]\n',
        'graph [ Creator Gephi node [ id "a b" ] node [ id 1234567890123456789 ] node [ id n3 ]\n'
        'edge [ id "e" source "a b" target 1234567890123456789 is-new true ] ]',
        graphml().replace("/xmlns", "/xmlns/1.0rc"),
        re.sub("(</?)", r"\1g:", graphml()).replace("xmlns=", "xmlns:g="),
        graphml(NODES + EDGE + '<desc>&nbsp;</desc><y:node xmlns:y="other" id="d"/>'),
        graphml(NODES + '<edge source="a" target="b" directed="false"/>').replace("undir", "dir"),
        graphml().replace(
            XML, XML + '<key id="k" for="node" attr.name="p" attr.type="vector_float"/>'
        ),
    ],
)
def test_an_edge_and_a_lone_node_however_it_is_saved(hubtail, text):
    expected = hubtail.run("degrees", "-", stdin=text).stdout
    assert degrees(hubtail, "-", stdin=text) == {0: 1, 1: 2}
    assert not hubtail.json("degrees", "-", stdin=text)["input"]["directed"]
    plain = text.encode()
    windows = text.replace("\n", "\r\n").encode("utf-16")
    for saved in gzip.compress(plain), lzma.compress(plain), windows:
        piped = subprocess.run([hubtail.path, "degrees", "-"], input=saved, capture_output=True)
        assert piped.stdout.decode() == expected, piped.stderr


@pytest.mark.parametrize("suffix", ["gml", "graphml"])
@pytest.mark.parametrize("writer", ["igraph", "networkx"])
def test_weights_and_layers_of_mixed_types(hubtail, writer, suffix):
    draw = random.Random(1)
    graph = nx.barabasi_albert_graph(400, 6, seed=1)
    for _, _, data in graph.edges(data=True):
        data["weight"] = draw.choice([draw.randrange(1, 9), draw.random(), 1e-7])
        data["layer"] = draw.choice(["a & b", "<ë>"])
    rows = (f"{a},{b},{d['weight']},{d['layer']}\n" for a, b, d in graph.edges(data=True))
    hubtail.write("n.csv", "source,target,weight,layer\n" + "".join(rows))
    path = hubtail.folder / f"n.{suffix}"
    if writer == "igraph":
        igraph.Graph.from_networkx(graph, vertex_attr_hashable="tag").write(str(path))
    else:
        NETWORKX[suffix](graph, path)
    found, expected = (
        hubtail.json("survey", name, "--replicates", 10, "--seed", 1) for name in (path, "n.csv")
    )
    assert len(expected["networks"][0]["sequences"]) > 3
    assert found["networks"][0]["sequences"] == expected["networks"][0]["sequences"]


def test_graphml_in_latin_1(hubtail):
    text = graphml().replace('"a"', '"é"').replace('"b"', '"è"')
    assert degrees(hubtail, hubtail.write("n", text.encode("latin-1"))) == {0: 1, 1: 2}


def test_an_edge_among_arcs_runs_both_ways(hubtail):
    text = "*Vertices 3\n*Arcs\n1 2\n*Edges\n1 3\n"
    assert degrees(hubtail, "-", "--degree", "out", stdin=text) == {0: 1, 1: 1, 2: 1}


@pytest.mark.parametrize("suffix", NETWORKX)
def test_directed_takes_the_ends_as_written(hubtail, suffix):
    NETWORKX[suffix](nx.star_graph(4), hubtail.folder / "star")
    assert degrees(hubtail, "star", "--directed", "--degree", "out") == {0: 4, 4: 1}


@pytest.mark.parametrize("options", [(), ("--directed",)])
def test_grown_graphml_reads_back(hubtail, options):
    for name in "n.csv", "n.graphml.gz":
        hubtail.run(
            "grow", "--nodes", 2000, "--edges-per-node", 2, "--seed", 1, *options, "-o", name
        )
    quick = ("--replicates", 0, "--resamples", 0)
    for command, more, key in ("fit", quick, "power_law"), ("attach", (), "models"):
        expected = hubtail.json(command, "n.csv", *options, *more)[key]
        assert hubtail.json(command, "n.graphml.gz", *more)[key] == expected
    grow = ("grow", "--nodes", 2100, "--seed", 2, *options, "--start")
    assert hubtail.run(*grow, "n.graphml.gz").stdout == hubtail.run(*grow, "n.csv").stdout


@pytest.mark.parametrize("suffix", NETWORKX)
def test_a_start_keeps_its_lone_nodes(hubtail, suffix):
    graph = nx.path_graph(3)
    graph.add_node(3)
    NETWORKX[suffix](graph, hubtail.folder / "start")
    rows = hubtail.run("grow", "--nodes", 5, "--start", "start").stdout.split()
    assert [set(row.split(",")) for row in rows[1:3]] == [{"0", "1"}, {"1", "2"}]
    assert [row[:2] for row in rows[3:]] == ["4,"]


@pytest.mark.parametrize("suffix", ["gml", "graphml"])
@pytest.mark.parametrize("time", [int, lambda i: f"{1100 + i // 2}-03-0{1 + i % 2}"])
def test_attach_takes_times_and_ids_from_attributes(hubtail, suffix, time):
    draw = random.Random(1)
    edges = [(f"<ë&{i}>", f"<ë&{draw.randrange(i)}>", time(i)) for i in range(1, 1500)]
    draw.shuffle(edges)
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(edges, weight="time")
    NETWORKX[suffix](graph, hubtail.folder / "network")
    rows = "".join(f"{a},{b},{t}\n" for a, b, t in graph.edges(data="time"))
    hubtail.write("network.csv", "source,target,time\n" + rows)
    hubtail.write("nodes.csv", "id,x\n" + "".join(f"<ë&{i}>,{i % 7}\n" for i in range(1500)))
    options = ("--directed", "--features", "x", "--node-table", "nodes.csv")
    found, expected = (hubtail.json("attach", n, *options) for n in ("network", "network.csv"))
    assert found["input"]["columns"]["time"]["name"] == "time"
    for model in "mixture", "logit":
        assert found["models"][model]["loglik"] == pytest.approx(
            expected["models"][model]["loglik"]
        )


def test_attach_takes_the_start_of_an_interval_in_pajek(hubtail):
    draw = random.Random(1)
    edges = [(i, draw.randrange(1, i), i) for i in range(2, 300)]
    draw.shuffle(edges)
    hubtail.write(
        "n", "*Vertices 299\n*Arcs\n" + "".join(f"{a} {b} 1 [{t}-*]\n" for a, b, t in edges)
    )
    hubtail.write("n.csv", "from,to,time\n" + "".join(f"{a},{b},{t}\n" for a, b, t in edges))
    found, expected = (hubtail.json("attach", n, "--directed")["models"] for n in ("n", "n.csv"))
    assert found["mixture"]["loglik"] == pytest.approx(expected["mixture"]["loglik"])


GML = "graph [ node [id 0] node [id 1] edge [source 0 target 1 {}] edge [source 1 target 0] ]"
FAULTS = {
    "line 2: this [ is never closed": "graph [\r\nnode [ id 1\r\n",
    "line 2: this ] closes no list": "graph [ node [ id 1 ] ]\r]",
    "line 2: a quote is not closed": 'graph [ # "\nlabel "a\n]',
    'line 3: the key "id" has no value': 'graph [ label "\n"\nnode [ id\n] ]',
    'line 1: "5" stands where GML needs a key': GML.format("weight time 5"),
    'line 1: "node" needs a list': "graph [ node 1 ]",
    "line 1: the edge has more than one source": GML.format("source 1"),
    "line 2: the edge has no target": "graph [ node [id 0]\nedge [\nsource 0 ] ]",
    'line 2: the edge has the end "5"': "graph [ node [id 0]\nedge [source 0 target 5]\n]",
    'line 2: a second node has the id "0.0"': "graph [ node [id 0]\nnode [id 0.0]\n]",
    "line 2: a second graph": "graph [ node [id 0] ]\ngraph [ node [id 0] ]",
    "the network has no nodes": "graph [ ]",
    "line 1: the nesting is deeper than the limit of 32": "graph [" + "a [" * 10**6,
    "line 1: there are more attributes": GML.format(" ".join(f"a{i} 1" for i in range(300))),
    "line 2: a zero byte": "graph [\n" + " " * 10**5 + "\0 ]",
    "line 3: this cannot be read as XML: it ends too soon": graphml()[:-9],
    "line 30003: this cannot be read as XML: mismatched tag": graphml(f"{EDGE}\n" * 30000 + "</a>"),
    "line 5: the node has no id": graphml("<node/>", '\n<?xml version="1.0"?>\n'),
    "line 3: the edge has no target": graphml('<edge source="a"/>'),
    "line 1: the key has no id": "<graphml><key/>",
    'line 1: the key is for "edges"': '<graphml><key id="k" for="edges"/>',
    'line 1: "1,5" is not a number': '<graphml><key id="k" attr.type="int"><default>1,5</default>',
    '"t" is not true or false': '<graphml><key id="k" attr.type="boolean"><default>t</default>',
    "this GraphML has no graph": XML + "</graphml>",
    "line 3: the nesting is deeper": graphml("<a>" * 10**6),
    "line 2: there are more attributes": "<graphml>\n" + '<key id="k"/>' * 300,
    "line 3: a second or nested graph": graphml('<node id="a"><graph/></node>'),
    "line 3: a hyperedge": graphml(NODES + "<hyperedge/>"),
    "line 3: this edge's direction": graphml(NODES + EDGE + EDGE.replace("/", " directed='true'/")),
    "line 1: entities": graphml("&e;", '<!DOCTYPE graphml [<!ENTITY e SYSTEM "nodes.xml">]>'),
    "line 1: *Vertices takes the number": "*Vertices 1e18\n",
    "line 2: the edges come before": "*Network n\n*Edges\n1 2\n",
    'line 2: "*Egdes" is not a section': "*Vertices 2\n*Egdes\n1 2\n",
    "line 2: a second network": "*Vertices 2\n*Network b\n",
    "joins 1 and 2, which are in the same mode": "*Vertices 3 2\n*Edges\n1 2\n",
    "line 2: the 2 by 2 matrix has 3 entries": "*Vertices 2\n*Matrix\n0 1\n% c\n1",
    '"3" is not the number of a node, from 1 to 2': "*Vertices 2\n*Edges\n1 3\n",
    'line 3: "" is not the number': "*Vertices 2\n*Edges\n1\n",
    'line 3: "x" is not a number': "*Vertices 1\n*Matrix\nx\n",
    "relation's number, up to the limit": "*Vertices 2\n*Edges :100001\n",
    "line 6": '*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2\nx y\n',
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults(hubtail, message):
    said = hubtail.error("degrees", hubtail.write("n", FAULTS[message]))
    assert message in said
    assert said.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        (("fit", "--as", "values"), GML.format(""), "network in GML, not a table"),
        (("degrees", "--source", "1"), GML.format(""), "leave out --source"),
        (("attach",), GML.format("time 4"), "edge 2: the time in column 3 is missing"),
        (("attach", "--time", "day"), GML.format("time 4"), "--time day matches none"),
        (("attach", "--no-bipartite"), "*Vertices 2 1\n*Edges\n1 2\n", "two kinds of node"),
        (("cascade", "fit"), GML.format(""), "where a table is needed"),
    ],
)
def test_what_a_command_cannot_use(hubtail, arguments, text, message):
    assert message in hubtail.error(*arguments, "-", stdin=text)


@pytest.mark.parametrize(
    "command", [["degrees"], ["attach"], ["survey"], ["survey", "--bipartite"]]
)
@pytest.mark.parametrize("order", [1, -1])
def test_ids_that_differ_by_a_no_break_space(hubtail, command, order):
    rows = ["Bo,Ann Lee\n", "Cy,Bo\n", "Di,Ann\u00a0Lee\n"][::order]
    name = hubtail.write("pasted.csv", "source,target\n" + "".join(rows))
    assert '"Ann\u00a0Lee" differs from another id only by' in hubtail.error(*command, name)


def test_ids_that_differ_by_how_an_accent_is_stored(hubtail):
    edges = "source,target\nBo,Zoe\u0308\nCy,Zoe\u0308\n"
    assert degrees(hubtail, "-", stdin=edges) == {1: 2, 2: 1}
    assert "only by an accent" in hubtail.error("degrees", "-", stdin=edges + "Di,Zo\u00eb\n")


def test_a_no_break_space_alone_is_part_of_the_id(hubtail):
    edges = "source,target\nBo,Ann\u00a0Lee\nCy,Ann\u00a0Lee\n"
    assert degrees(hubtail, "-", stdin=edges) == {1: 2, 2: 1}


def test_a_no_break_space_in_graphml(hubtail):
    body = '<node id="a b"/><node id="c"/><edge source="c" target="a\u00a0b"/>'
    assert "no-break space" in hubtail.error("degrees", hubtail.write("a.graphml", graphml(body)))
