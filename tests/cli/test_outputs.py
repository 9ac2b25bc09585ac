"""Whatever stops any command, its earlier outputs stay as they were, and no draft is left."""

import contextlib
import fcntl
import gzip
import json
import os
import resource
import signal
import subprocess

import pytest
from jobs import JOBS, READERS, make, prepare

# A job for each command and writer, a figure that it draws, and a format to draw it in.
CHOSEN = {
    "fit-values": ("ccdf", "svg"),
    "degrees": ("ccdf", "pdf"),
    "survey-sides": ("categories", "png"),
    "grow": ("ccdf", "json"),
    "grow-multi": ("ccdf", "json"),
    "grow-weighted": ("ccdf", "json"),
    "grow-closure": ("ccdf", "json"),
    "grow-theory": ("ccdf", "json"),
    "attach": ("kernel", "svg"),
    "cascade-fit": ("sizes", "json.gz"),
    "simulate": ("tree", "json"),
    "check": ("tree", "json"),
    "demo": ("tree", "json"),
}


class Rerun:
    """A job whose outputs are there from an earlier run."""

    def __init__(self, hubtail, job):
        figure, ending = CHOSEN[job]
        words = [*prepare(hubtail, job, 200), "--figures", figure, "--plot", f"plot.{ending}"]
        self.hubtail, self.arguments = hubtail, [*words, "--report", "page.html"]
        naming = ("-o", "--write-fitness", "--write-trees", "--plot", "--report")
        self.outputs = [
            b for a, b in zip(self.arguments, self.arguments[1:], strict=False) if a in naming
        ]
        for name in self.outputs:
            hubtail.write(name, "earlier")
        self.earlier = hubtail.files()

    def start(self, file_limit=resource.RLIM_INFINITY, **streams):
        def prepare_process():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

        return subprocess.Popen(
            [self.hubtail.path, *self.arguments],
            cwd=self.hubtail.folder,
            text=True,
            preexec_fn=prepare_process,
            **{"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | streams,
        )

    def check(self, process, status, ending=""):
        with process:
            message = process.communicate(timeout=300)[1] or ""
        assert (process.returncode, message.endswith(ending)) == (status, True), message
        now = self.hubtail.files()
        now.pop("table.csv.journal", None)
        assert now == self.earlier


@pytest.fixture(params=CHOSEN)
def rerun(hubtail, request):
    return Rerun(hubtail, request.param)


def test_any_one_output_finds_the_disk_full(hubtail, rerun):
    for name in rerun.outputs:
        (hubtail.folder / name).unlink()
        (hubtail.folder / name).symlink_to("/dev/full")
        with rerun.start() as process:
            message = process.communicate(timeout=300)[1]
        (hubtail.folder / name).unlink()
        hubtail.write(name, "earlier")
        assert message.endswith(f"hubtail: cannot write {name}: No space left on device\n")
        assert (process.returncode, hubtail.files().items() >= rerun.earlier.items()) == (1, True)
        assert not any(hubtail.folder.glob(".hubtail-*"))


@pytest.mark.parametrize("name", ["page.html", "page.html.gz", "plot.json", "plot.svg"])
def test_a_disk_that_fills_early_in_a_long_output(hubtail, name):
    """Printing a tiny number clears errno, long after the write that failed."""
    tiny = "".join(f"{float(x) * 1e-20}\n" for x in make("values.txt", 3000).split())
    (hubtail.folder / name).symlink_to("/dev/full")
    fit = ["fit", hubtail.write("tiny.txt", tiny), "--replicates=9", "--resamples=9", "--seed=1"]
    for copies in range(3, 12):
        figures = ["--figures", ",".join(["ccdf"] * copies)]
        done = hubtail.run(
            *fit, *figures, "--report" if "html" in name else "--plot", name, status=1
        )
        assert done.stderr.endswith(f"hubtail: cannot write {name}: No space left on device\n")


@pytest.mark.parametrize(
    "words",
    [
        "degrees values.txt -o out.csv --plot out.svg",
        "degrees values.txt --json -o out.json --plot out.png",
        "fit counts.csv --replicates 9 --resamples 9 -o out.txt --plot out.json",
        "survey edges.csv --replicates 20 --json -o out.csv",
        "grow --nodes 90000 --fitness 1,5 -o out.csv --write-fitness out.fitness",
        "grow --nodes 900 --degrees -o out.csv",
        "attach timed.csv --models joint --fitness none --aging none --write-nodes out.csv",
        "cascade simulate --offspring 5,3,2 --trees 9000 -o out.csv --write-trees out.trees",
    ],
)
def test_a_name_that_ends_in_gz_is_compressed_once(hubtail, words):
    for word in words.split():
        if content := make(word, 20_000 if word == "values.txt" else 300):
            hubtail.write(word, content)
    for ending in "", ".gz":
        hubtail.run(*(w + ending * w.startswith("out.") for w in words.split()), "--seed", 1)
    files = hubtail.files()
    for name in (word for word in words.split() if word.startswith("out.")):
        assert gzip.decompress(files[f"{name}.gz"]) == files[name] != b""


def test_a_survey_passes_over_its_own_compressed_outputs(hubtail):
    hubtail.write("edges.csv", make("edges.csv", 300))
    for _ in range(2):
        hubtail.run("survey", ".", "--replicates=20", "-o", "a.csv.gz", "--report", "a.HTML.GZ")
    files = hubtail.files()
    assert len(gzip.decompress(files["a.csv.gz"]).splitlines()) == 2
    assert gzip.decompress(files["a.HTML.GZ"]).endswith(b"</html>\n")
    assert files["a.csv.gz.journal"].startswith(b"hubtail survey journal")


def test_every_file_finds_the_disk_full(rerun):
    rerun.check(rerun.start(file_limit=100), 1, ": File too large\n")


def test_the_streams_find_the_disk_full(rerun):
    with open("/dev/full", "w") as full:
        rerun.check(rerun.start(stdout=full, stderr=full), 1)


def test_a_closed_pipe(rerun):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        rerun.check(rerun.start(stdout=pipe, stderr=pipe), -signal.SIGPIPE)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
def test_a_signal(hubtail, rerun, number, status):
    """Its streams go to a full pipe, so the command cannot finish first."""
    reader, writer = os.pipe()
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 1 << 20)  # or else the command makes room by doing so
    os.set_blocking(writer, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writer, bytes(4096))
    os.set_blocking(writer, True)
    with open(reader), open(writer) as pipe:
        process = rerun.start(stdout=pipe, stderr=pipe)
        while len(list(hubtail.folder.glob(".hubtail-*"))) < len(rerun.outputs):
            assert process.poll() is None
        process.send_signal(number)
        rerun.check(process, status)


def test_a_journal_cut_short_by_a_full_disk_is_taken_up_again(hubtail):
    rerun = Rerun(hubtail, "survey-sides")
    rerun.check(rerun.start(file_limit=300), 1, "journal table.csv.journal: File too large\n")
    hubtail.run(*rerun.arguments)
    after_the_cut = hubtail.files()["table.csv"]
    (hubtail.folder / "table.csv.journal").unlink()
    hubtail.run(*rerun.arguments)
    assert after_the_cut == hubtail.files()["table.csv"] != b"earlier"


def test_the_help_names_the_figures_that_each_command_draws(hubtail):
    drawn = {}
    hubtail.run("grow", "--nodes", 5000, "--edges-per-node", 2, "--seed", 1, "-o", "heavy.csv")
    for job in ["", *JOBS.keys() - READERS.keys()]:
        words = prepare(hubtail, job, 200) if job else ["survey", "heavy.csv", "--replicates=20"]
        hubtail.run(*words, "--plot", "figures.json")
        figures = json.loads((hubtail.folder / "figures.json").read_text())["figures"]
        command = tuple(words[: 2 if words[0] == "cascade" else 1])
        drawn.setdefault(command, set()).update(figure["name"] for figure in figures)
    for command, names in drawn.items():
        listed = hubtail.run(*command, "--help").stdout.split("Figures:")[1].split("\n\n")[0]
        assert set(listed.replace(",", " ").split()) == names
