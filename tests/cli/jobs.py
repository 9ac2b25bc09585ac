"""Jobs that between them use every command, reader and writer, and makers of input."""

import bz2
import datetime
import gzip
import io
import lzma
import random
import zipfile
from functools import cache

import workbooks

FIT = "--replicates 70 --resamples 70"
PLAIN = "--fitness none --aging none"  # the joint model has jobs of its own

JOBS = {
    "fit-values": f"fit values.txt {FIT} --tail-index",
    "fit-range": f"fit values.txt {FIT} --xmin 1 --xmax 50 --ks rank --json",
    "fit-counts": f"fit counts.csv {FIT} --growth-model",
    "fit-edges": f"fit edges.csv {FIT} --directed --degree in",
    "fit-family": "fit values.txt --replicates 8 --resamples 8 --family lognormal",
    "fit-bins": f"fit bins.csv --as bins {FIT}",
    "fit-blocks": "fit many-values.csv --replicates 9 --resamples 9 --compare none",
    "fit-many-bins": f"fit many-bins.csv --as bins {FIT} --compare none",
    "degrees": "degrees names.csv --json",
    "degrees-gzip": "degrees values.txt -o degrees.csv.gz",
    "degrees-side": "degrees ratings.csv --side item",
    "survey": "survey edges.csv layers.csv --replicates 20 --json",
    "survey-sides": "survey names.csv --bipartite --replicates 20 -o table.csv",
    "survey-formats": "survey network.gml network.net network.zip network.csv.gz --replicates 20 "
    "--resume kept.journal --json",
    "survey-resumed": "survey edges.csv layers.csv --replicates 20 --resume full.journal --json",
    "grow": "grow --nodes {size} --edges-per-node 2 --start edges.csv -o grown.csv.gz",
    "grow-multi": "grow --nodes {size} --edges-per-node 2 --multi -o grown.npy",
    "grow-weighted": "grow --nodes {size} --power 0.8 --aging 0.5 --fitness 1,1,5 "
    "--write-fitness fitness.csv -o grown.graphml",
    "grow-closure": "grow --nodes {size} --edges-per-node 2 --closure 0.5 --format mtx",
    "grow-random": "grow --nodes {size} --mean-degree 3 --degrees",
    "grow-degrees": "grow --nodes {size} --alpha 0.8 --degrees",
    "grow-theory": "grow --theory --power 0.5 --json",
    "attach": "attach timed.csv --windows 2",
    "attach-logit": "attach timed.csv --directed --models logit --node-table nodes.csv "
    "--features degree,fof,common,reciprocity,age,score,same:group --json " + PLAIN,
    "attach-exact": "attach ticks.csv --models logit --node-table nodes.csv "
    "--features degree,fof,common,score,same:group " + PLAIN,
    "attach-sampled": "attach timed.csv --models logit,latent --features degree,fof "
    "--negatives 3 " + PLAIN,
    "attach-entries": "attach citations.csv --node-table papers.csv --entry date --history 20% "
    "--features degree,score --write-nodes fitness.csv",
    "attach-two-modes": "attach ratings.csv --history 1700000000000000003 --models joint "
    "--write-nodes fitness.csv",
    "attach-joint": "attach timed.csv --directed --fitness groups --features degree,fof "
    "--windows 2",
    "attach-two-modes-by-ids": "attach names.csv --models power",
    "attach-dates": "attach days.csv --models power",
    "cascade-fit": "cascade fit trees.csv --censor-at 30 -o rows.csv",
    "cascade-groups": "cascade fit groups.csv",
    "cascade-contacts": "cascade fit chains.csv --contacts 3 --json",
    "cascade-newick": "cascade fit trees.nwk",
    "cascade-offspring": "cascade fit offspring.csv",
    "cascade-sentinel": "cascade fit sizes.csv --detection sentinel",
    "cascade-sizes": "cascade fit sizes.csv --censor-at 20",
    "cascade-dates": "cascade fit dated.csv --end 2000-02-15 -o rows.csv",
    "cascade-paired": "cascade fit paired.csv --traced --json",
    "cascade-undated-cases": "cascade fit paired.csv --unlinked 9 --censor-at 5",
    "cascade-last-generation": "cascade fit trees.csv --last-generation 2",
    "cascade-bands": "cascade fit bands.csv --fix-k 0.5",
    "cascade-detection": "cascade fit chances.csv --detection independent --identical 0.8",
    "cascade-lengths": "cascade fit lengths.csv",
    "cascade-generations": "cascade fit generations.csv",
    "simulate": "cascade simulate --offspring offspring.csv --size 20:30 --trees {size} "
    "-o rows.csv --write-trees drawn.csv",
    "simulate-law": "cascade simulate --offspring nbinom:0.9,0.5 --size 10: --cap 100 "
    "--trees {size} --json",
    "simulate-zipf": "cascade simulate --offspring zipf:2.5 --size 20 --trees {size}",
    "simulate-observed": "cascade simulate --offspring binomial:3,0.3 --observe 0.3 --size 5:9 "
    "--trees {size}",
    "simulate-thinned": "cascade simulate --offspring 5,3,2 --observe 0.3 --size 5:9 --trees 50",
    "check": "cascade check trees.csv --trees 200",
    "simulate-roots": "cascade simulate --offspring 5,3,2 --root-offspring nbinom:3,2 --size 5:40 "
    "--observe 0.5 --trees 20",
    "check-roots": "cascade check chains.csv --trees 40 --root-offspring poisson:2",
    "check-law": "cascade check chains.csv --trees 200 --offspring poisson:0.9 --json",
    "demo": "demo",
}
FORMATS = [
    "csv.gz",
    "csv.bz2",
    "csv.xz",
    "zip",
    "utf16.csv",
    "gml",
    "graphml",
    "net",
    "mtx",
    "xlsx",
]
READERS = {f"read-{ending}": f"degrees network.{ending}" for ending in FORMATS}
JOBS |= READERS


def table(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def links(parents):
    """A tree in which node i + 1 is a child of parents[i]."""
    return table("parent,child", ((f"n{p}", f"n{child}") for child, p in enumerate(parents, 1)))


def day(number):
    return datetime.date(2000, 1, 1) + datetime.timedelta(number // 4)


def counted(values):
    return sorted({value: values.count(value) for value in set(values)}.items())


@cache
def edges(size):
    """A network grown by degree, in which some picks are friends of friends."""
    draw, ends = random.Random(1), [1, 0]
    for node in range(2, size // 2):
        first = draw.randrange(len(ends))
        for target in {ends[first], ends[first ^ 1] if node % 3 else draw.randrange(node)}:
            ends += [node, target]
    return list(zip(ends[::2], ends[1::2], strict=True))


def trees(size, children):
    draw, rows = random.Random(2), []
    while len(rows) < size:
        tree = [f"c{len(rows)}"]
        rows.append(("", tree[0]))
        for parent in tree:
            for _ in range(draw.choice(children) if len(tree) < 60 else 0):
                tree.append(f"c{len(rows)}")
                rows.append((parent, tree[-1]))
    return table("parent,child", rows)


def dated_cases(size):
    """Each case's tree, id, parent and day, with the trees' rows interleaved."""
    draw, rows = random.Random(4), []
    for tree in range(size // 4):
        days = [draw.randrange(50)]
        rows.append((tree, 1, "", days[0]))
        for case in range(2, 2 + draw.choice([0, 1, 3, 8])):
            parent = draw.randrange(1, case)
            days.append(days[parent - 1] + draw.randrange(1, 6))
            rows.append((tree, case, parent, days[-1]))
    return sorted(rows, key=lambda row: row[3])


def dated_pairs(size):
    cases = dated_cases(size)
    days = {(tree, case): number if (tree + case) % 7 else "" for tree, case, _, number in cases}
    return [(f"{t}.{p}x", f"{t}.{c}x", days[t, p], days[t, c]) for t, c, p, _ in cases if p]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def make(name, size):
    """The text or bytes of an input with about this many rows."""
    draw, nodes = random.Random(3), range(size // 2)

    def pareto(count):
        return [draw.paretovariate(1.4) for _ in range(count)]

    def plain():
        return table("source,target", edges(size))

    def lines(pattern, rows, first=0):
        return "".join(pattern.format(*(first + cell for cell in row)) + "\n" for row in rows)

    return {
        "values.txt": lambda: "".join(f"{value}\n" for value in pareto(size)),
        "counts.csv": lambda: table("value,count", counted([int(x) for x in pareto(300)])),
        "bins.csv": lambda: table("low,count", ((2**i, size // 3**i) for i in range(6))),
        "many-values.csv": lambda: table("value,count", ((int(1000 * x), 4) for x in pareto(1800))),
        "many-bins.csv": lambda: table("low,count", ((i, 10**5 // i**2) for i in range(1, 150))),
        "edges.csv": lambda: table("source,target", edges(size // 2)),
        "names.csv": lambda: "source,target\n" + lines("person {},thing {}", edges(size)),
        "layers.csv": lambda: table(
            "source,target,weight,layer", ((*e, 1 + sum(e) % 5, e[0] % 2) for e in edges(size))
        ),
        "timed.csv": lambda: table(
            "source,target,time",
            ((*e[:: -1 if i % 7 == 0 else 1], i // 2) for i, e in enumerate(edges(size))),
        ),
        "ticks.csv": lambda: table(  # out of order, and too fine for a double
            "source,target,time", [(*e, 17 * 10**17 + i) for i, e in enumerate(edges(size))][::-1]
        ),
        "ratings.csv": lambda: table(
            "item,user,time", ((t, s // 4, 17 * 10**17 + i) for i, (s, t) in enumerate(edges(size)))
        ),
        "citations.csv": lambda: table(
            "citing,cited,date", ((s, t if s % 9 else "", day(s + 1)) for s, t in edges(size))
        ),
        "days.csv": lambda: table(
            "source,target,date", ((s, t, f"{day(s):%d/%m/%Y}") for s, t in edges(size))
        ),
        "papers.csv": lambda: table("id,date,score", ((i, day(i), i % 7) for i in range(size))),
        "groups.csv": lambda: table("tree,parent,child", ((i // 3, 0, 1 + i % 3) for i in nodes)),
        "nodes.csv": lambda: table("id,score,group", ((i, i % 7, "ab"[i % 2]) for i in nodes)),
        "trees.csv": lambda: trees(size, [0, 0, 0, 0, 1, 1, 4]),
        "chains.csv": lambda: trees(size, [0, 0, *[1] * 12, 2]),
        "dated.csv": lambda: table(
            "tree,id,parent,onset,place",
            (
                (*row[:3], f"{day(4 * row[3]):%d/%m/%Y}", f"village {row[0] % 9}")
                for row in dated_cases(size)
            ),
        ),
        "paired.csv": lambda: table(
            "infector,infectee,infector_onset,infectee_onset", dated_pairs(size)
        ),
        "bands.csv": lambda: (
            "size,imported,ongoing\n" + "1,1,no\n3-4,2,no\n2,1,yes\n9+,1,\n" * (size // 4)
        ),
        "chances.csv": lambda: "size,count,p\n1,40,0.3\n2,7,0.3\n1,30,50%\n3,4,50%\n8,1,1/2\n",
        "lengths.csv": lambda: "length,count\n1,46\n2,23\n3,10\n4+,2\n",
        "generations.csv": lambda: "parents,children,count\n1,0,14\n1,2,4\n2,1,3\n5,9,1\n",
        "trees.nwk": lambda: "((a,b),(c,(d,e,f)));\n(g,(h));\n" * (size // 14),
        "offspring.csv": lambda: "offspring,count\n0,50\n1,20\n2,12\n3,5\n7,2\n",
        "sizes.csv": lambda: table("size,count", counted([int(x) for x in pareto(300)])),
        "network.csv.gz": lambda: gzip.compress(plain().encode(), 1),
        "network.csv.bz2": lambda: bz2.compress(plain().encode(), 1),
        "network.csv.xz": lambda: lzma.compress(plain().encode(), preset=0),
        "network.zip": lambda: zipped({"edges.csv": plain()}),
        "network.xlsx": lambda: zipped(
            workbooks.parts(
                {
                    "Empty": [],
                    "Edges": [("source", "target"), *((f"n{s}", f"n{t}") for s, t in edges(size))],
                },
                formats=["00000"],
            )
        ),
        "network.utf16.csv": lambda: plain().encode("utf-16"),
        "network.gml": lambda: (
            "graph [\n"
            + lines('node [ id {0} label "n{0}" ]', zip(nodes))
            + lines("edge [ source {} target {} value 2 ]", edges(size))
            + "]\n"
        ),
        "network.graphml": lambda: (
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
            '<graph edgedefault="undirected">\n'
            + lines('<node id="n{}"/>', zip(nodes))
            + lines('<edge source="n{}" target="n{}"/>', edges(size))
            + "</graph></graphml>\n"
        ),
        "network.net": lambda: f"*Vertices {len(nodes)}\n*Arcs\n" + lines("{} {}", edges(size), 1),
        "network.mtx": lambda: (
            "%%MatrixMarket matrix coordinate pattern general\n"
            f"{len(nodes)} {len(nodes)} {len(edges(size))}\n" + lines("{} {}", edges(size), 1)
        ),
    }.get(name, lambda: None)()


def prepare(hubtail, job, size):
    """Writes the job's inputs, and returns its arguments."""
    words = JOBS[job].format(size=size).split()
    for word in words:
        if content := make(word, size):
            hubtail.write(word, content)
    arguments = [*words, "--seed", "1"]
    if "full.journal" in words:
        hubtail.run(*arguments)
    return arguments
