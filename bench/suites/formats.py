"""Reading: one network from files of each kind, and CSV, GML and GraphML beside other readers."""

import csv
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import inputs
from bench.harness import (
    HUBTAIL,
    ROOT,
    Bench,
    Job,
    Row,
    Target,
    at_most,
    cached_input,
    hubtail,
    peer_row,
    peer_script,
)


@dataclass(frozen=True)
class Style:
    suffix: str
    head: str = ""
    separator: str = ","
    prefix: str = ""  # of each id


CSV = Style("csv", "source,target\n")
TEXT_IDS = {
    "text ids of up to 7 bytes": Style("short.csv", CSV.head, prefix="n"),
    "text ids of up to 13 bytes": Style("long.csv", CSV.head, prefix="author_"),
}
FORMATS = {
    "Matrix Market": Style(
        "mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n{nodes} {nodes} {edges}\n", " "
    ),
    "SNAP": Style("txt", "# Undirected graph\n# Nodes: {nodes} Edges: {edges}\n", "\t"),
    "KONECT": Style("konect", "% sym unweighted\n% {edges} {nodes} {nodes}\n", " "),
}


def saved_as(style: Style, edges: int) -> Path:
    """The ids run from 1, so that every format has the same."""
    original, nodes = inputs.heavy_tailed_edges(edges), edges // 10

    def make() -> Iterator[str]:
        yield style.head.format(nodes=nodes, edges=edges)
        with original.open() as file:
            file.readline()
            while rows := "".join(file.readlines(1 << 20)):
                text = ("\n" + rows).replace("\n0,", f"\n{nodes},").replace(",0\n", f",{nodes}\n")
                text = text[:-1].replace("\n", "\n" + style.prefix)
                yield text[1:].replace(",", style.separator + style.prefix) + "\n"

    return cached_input(f"{original.stem}-from-1.{style.suffix}", make)


def positive_degrees(table: str) -> list[str]:
    """Only some formats declare the nodes without edges."""
    return [row for row in table.splitlines() if not row.startswith("0,")]


def beside_csv(bench: Bench, styles: dict[str, Style], limit: float) -> Iterator[Row]:
    edges = bench.size(10**7, 10**4)
    plain = bench.measure(hubtail("degrees", saved_as(CSV, edges)))
    yield Row("hubtail, CSV", plain, note=f"{edges:,} edges with integer ids")
    for name, style in styles.items():
        other = bench.measure(hubtail("degrees", saved_as(style, edges)))
        same = positive_degrees(other.output) == positive_degrees(plain.output)
        yield at_most(f"hubtail, {name}", other, plain, limit, "" if same else "the degrees differ")


def beside_readers(bench: Bench, threads: int) -> Iterator[Row]:
    n = bench.size(10**7, 10**4)
    edges = inputs.heavy_tailed_edges(n)
    files = {
        "decimals": inputs.values("lognormal", n),
        "integer ids": edges,
        "53-bit ids": inputs.changed("wide", edges),
        "text ids": inputs.changed("text", edges),
    }
    for name, path in files.items():
        ours = bench.measure(hubtail("degrees", path, "--log-bins", 1, threads=threads))
        yield Row(f"hubtail, {name}", ours, note=f"{n:,} rows")
        positive = sum(int(row["count"]) for row in csv.DictReader(ours.output.splitlines()))
        for reader in "Polars", "pyarrow":
            theirs = bench.measure_inside(peer_script("read.py", reader, threads, path))
            fault = "" if json.loads(theirs.output)["positive"] == positive else "the counts differ"
            yield peer_row(f"{reader} and NumPy", theirs, ours, speedup=1, fault=fault)


def frames_beside_array(bench: Bench) -> Iterator[Row]:
    edges = bench.size(10**7, 10**4)
    script, path = ROOT / "bench/programs/frame_degrees.py", inputs.heavy_tailed_edges(edges)
    array = bench.measure_inside((sys.executable, script, HUBTAIL.parent, "array", path))
    yield Row("hubtail, array", array, note=f"{edges:,} edges with integer ids, in memory")
    for holder in "pandas", "Polars", "pyarrow":
        frame = bench.measure_inside((sys.executable, script, HUBTAIL.parent, holder, path))
        same = json.loads(frame.output)["counts"] == json.loads(array.output)["counts"]
        yield at_most(f"hubtail, {holder}", frame, array, 1.2, "" if same else "the degrees differ")


@dataclass(frozen=True)
class GraphStyle:
    """As NetworkX lays it out, with a weight on each edge."""

    suffix: str
    head: str
    node: str
    edge: str
    foot: str


GML = GraphStyle(
    "gml",
    "graph [\n",
    '  node [\n    id {0}\n    label "n{0}"\n  ]\n',
    "  edge [\n    source {}\n    target {}\n    weight {}\n  ]\n",
    "]\n",
)
GRAPHML = GraphStyle(
    "graphml",
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    '  <key id="d0" for="edge" attr.name="weight" attr.type="double" />\n'
    '  <graph edgedefault="undirected">\n',
    '    <node id="n{}" />\n',
    '    <edge source="n{}" target="n{}">\n      <data key="d0">{}</data>\n    </edge>\n',
    "  </graph>\n</graphml>\n",
)


def graph_file(style: GraphStyle, edges: int) -> Path:
    original = inputs.heavy_tailed_edges(edges)

    def make() -> Iterator[str]:
        yield style.head
        yield from map(style.node.format, range(edges // 10))
        for i, row in enumerate(original.read_text().split()[1:]):
            yield style.edge.format(*row.split(","), 1 + i / edges / 7)
        yield style.foot

    return cached_input(f"{original.stem}.{style.suffix}", make)


def beside_igraph(bench: Bench, style: GraphStyle) -> Iterator[Row]:
    edges = bench.size(10**6, 10**4)
    path = graph_file(style, edges)
    ours = bench.measure(hubtail("degrees", path))
    used, text = ours.peak_bytes / edges, path.stat().st_size / edges
    note = f"{edges:,} weighted edges; {used:.1f} bytes an edge, from {text:.0f} in the file"
    yield Row("hubtail", ours, targets=(Target("≤ 60 bytes an edge", used <= 60),), note=note)
    theirs = bench.measure_inside(peer_script("read_graph.py", path))
    counts = [[*map(int, row.split(",")[:2])] for row in ours.output.split()[1:]]
    fault = "" if json.loads(theirs.output)["counts"] == counts else "the degrees differ"
    yield peer_row(
        "igraph", theirs, ours, speedup=4, note="also builds a graph object", fault=fault
    )


JOBS: dict[str, Job] = {
    "text-ids": lambda bench: beside_csv(bench, TEXT_IDS, 3),
    "readers": lambda bench: beside_readers(bench, 1),
    "readers-two-threads": lambda bench: beside_readers(bench, 2),
    "edge-lists": lambda bench: beside_csv(bench, FORMATS, 1.2),
    "frames": frames_beside_array,
    "gml": lambda bench: beside_igraph(bench, GML),
    "graphml": lambda bench: beside_igraph(bench, GRAPHML),
}
