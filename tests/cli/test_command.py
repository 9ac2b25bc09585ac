"""What all subcommands share: usage, output files, signals and progress."""

import json
import os
import pty
import re
import resource
import signal
import stat
import subprocess

import pytest

VALUES = "1\n1\n1\n2\n5\n"
TABLE = "degree,count\n1,3\n2,1\n5,1\n"
COMMANDS = [
    "fit",
    "degrees",
    "survey",
    "grow",
    "attach",
    "cascade fit",
    "cascade simulate",
    "cascade check",
    "demo",
]


@pytest.fixture
def values(hubtail):
    return hubtail.write("values.txt", VALUES)


@pytest.fixture
def start(hubtail):
    """Starts the command without waiting for it, and ends it with the test."""
    processes = []

    def start(*arguments, ignore=None, file_limit=None, **keywords):
        def prepare():
            for number in signal.SIGINT, signal.SIGHUP:
                signal.signal(number, signal.SIG_DFL)
            if ignore:
                signal.signal(ignore, signal.SIG_IGN)
            if file_limit:
                resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        processes.append(
            subprocess.Popen(
                [hubtail.path, *arguments],
                cwd=hubtail.folder,
                text=True,
                preexec_fn=prepare,
                **pipes | keywords,
            )
        )
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


def wait_for_draft(hubtail, process):
    while not any(hubtail.folder.glob(".hubtail-*")):
        assert process.poll() is None


def test_the_overview_lists_every_command(hubtail):
    overview = hubtail.run("--help").stdout
    assert re.findall(r"^  (\w+(?: \w+)?)   ", overview, re.MULTILINE) == COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_in_the_help_runs(hubtail, command):
    hubtail.write("edges.csv", "source,target\n1,0\n2,0\n3,0\n3,1\n4,1\n4,3\n")
    hubtail.write("pairs.csv", "parent,child\n0,1\n0,2\n1,3\n4,5\n")
    example = hubtail.run(*command.split(), "--help").stdout.split("Example:\n")[1].split()
    assert " ".join(example).startswith(f"hubtail {command} ")
    hubtail.run(*example[1:])


def test_version(hubtail, values):
    version = hubtail.json("degrees", values)["version"]
    assert re.fullmatch(r"\d+\.\d+\.\d+", version)
    assert hubtail.run("--version").stdout == f"hubtail {version}\n"
    assert hubtail.run("fit", "--version").stdout == f"hubtail {version}\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "a command is missing"),
        ("fitt values.txt", "'fitt'"),
        ("fit", "FILE is missing"),
        ("fit values.txt other.txt", "'other.txt'"),
        ("demo values.txt", "'values.txt'"),
        ("fit values.txt --replicate 5", "--replicate"),
        ("fit values.txt --seed", "--seed"),
        ("fit values.txt --as edge", "values|counts|edges|bins, not 'edge'"),
        ("fit values.txt --compare lognormal,webull", "webull"),
        ("fit values.txt --compare power_law", "power_law"),
        ("fit values.txt --compare=", "--compare"),
        ("fit values.txt --replicates -1", "'-1'"),
        ("fit values.txt --replicates 2.5", "'2.5'"),
        ("fit values.txt --replicates 1e12", "replicates"),
        ("fit values.txt --seed 18446744073709551616", "'18446744073709551616'"),
        ("fit values.txt --threads two", "'two'"),
        ("fit values.txt --xmin nan", "'nan'"),
        ("fit values.txt --xmin :", "':'"),
        ("fit values.txt --xmin 1:2:3", "'1:2:3'"),
        ("fit values.txt --xmin 5:2", "xmin"),
        ("fit values.txt --xmax 1,5", "'1,5'"),
        ("fit values.txt --discrete --continuous", "--discrete and --continuous"),
        ("fit values.txt --undirected --directed", "--directed and --undirected"),
        ("fit values.txt --directed=no", "--directed takes no value"),
        ("fit values.txt --output=", "empty"),
        ("degrees values.txt --log-bins 0", "'0'"),
        ("degrees values.txt --log-bins 1e7", "'1e7'"),
        ("degrees values.txt --log-bins 5 --ccdf", "one table"),
    ],
)
def test_bad_usage_is_named(hubtail, values, arguments, words):
    assert words in hubtail.error(*arguments.split(), status=2)


def test_bad_data_is_status_1_even_when_quiet(hubtail):
    assert "absent.txt" in hubtail.error("fit", "absent.txt", "--quiet")


def test_standard_input_and_names_that_look_like_options(hubtail):
    assert hubtail.run("degrees", "-", stdin=VALUES).stdout == TABLE
    assert hubtail.run("degrees", "--", hubtail.write("-x.txt", VALUES)).stdout == TABLE


def test_counts_and_seeds(hubtail, values):
    report = hubtail.json("fit", values, "--replicates", "1e2", "--seed", 2**64 - 1)
    assert report["options"]["replicates"] == 100
    assert report["seed"] == 2**64 - 1
    assert hubtail.json("fit", values, "--seed", "1.1e19")["seed"] == 11 * 10**18
    assert str(2**64 - 1) in hubtail.run("fit", values, "--seed", 2**64 - 1).stdout


@pytest.mark.parametrize(
    ("name", "shown"),
    [(b"caf\xe9", "caf\ufffd"), ("café".encode(), "café"), (b'{a}%s"\\', '{a}%s"\\')],
)
def test_any_file_name_survives(hubtail, name, shown):
    path = hubtail.write(os.fsdecode(name), VALUES)
    assert hubtail.json("fit", path, env={"LC_ALL": "C"})["input"]["file"] == shown
    assert f"{shown}: 5 values" in hubtail.run("fit", path).stdout


def test_warnings_go_to_stderr_unless_quiet(hubtail):
    path = hubtail.write("gaps.txt", VALUES + "NA\n")
    assert hubtail.run("degrees", path).stderr == "hubtail: warning: left out 1 missing value\n"
    quiet = hubtail.run("degrees", path, "--quiet", "--json")
    assert quiet.stderr == ""
    assert json.loads(quiet.stdout)["warnings"] == ["left out 1 missing value"]


def test_a_file_is_replaced_and_keeps_its_permissions(hubtail, values):
    out = hubtail.folder / hubtail.write("out.csv", "earlier" * 100)
    out.chmod(0o660)
    assert hubtail.run("degrees", values, "-o", "out.csv").stdout == ""
    assert hubtail.texts() == {values: VALUES, "out.csv": TABLE}
    assert stat.S_IMODE(out.stat().st_mode) == 0o660


def test_a_new_file_follows_the_umask(hubtail, start, values):
    assert start("degrees", values, "-o", "o" * 255, umask=0o027).wait() == 0
    assert stat.S_IMODE((hubtail.folder / ("o" * 255)).stat().st_mode) == 0o640


def test_bad_data_leaves_an_earlier_file(hubtail):
    hubtail.write("out.csv", "earlier")
    hubtail.error("degrees", "-", "-o", "out.csv", stdin="1\n2\nx\n")
    assert hubtail.texts() == {"out.csv": "earlier"}


@pytest.mark.parametrize("rows", [100, 100_000])
def test_a_failed_write_leaves_an_earlier_file(hubtail, start, rows):
    hubtail.write("out.csv", "earlier")
    process = start("degrees", "-", "-o", "out.csv", file_limit=200)
    _, message = process.communicate("".join(f"{i}\n" for i in range(rows)))
    assert (process.returncode, message) == (1, "hubtail: cannot write out.csv: File too large\n")
    assert hubtail.texts() == {"out.csv": "earlier"}


@pytest.mark.parametrize("name", ["values.txt", "./values.txt", "soft", "hard"])
def test_an_input_is_never_replaced(hubtail, values, name):
    (hubtail.folder / "soft").symlink_to(values)
    os.link(hubtail.folder / values, hubtail.folder / "hard")
    assert "also an input" in hubtail.error("degrees", values, "-o", name, status=2)
    assert set(hubtail.texts().values()) == {VALUES}


def test_a_redirected_input_is_never_written(hubtail, start, values):
    with open(hubtail.folder / values, "a+") as file:
        assert start("degrees", "-", "-o", values, stdin=file).wait() == 2
        assert start("degrees", values, stdout=file).wait() == 2
    assert hubtail.texts() == {values: VALUES}


@pytest.mark.parametrize("path", ["absent/out.csv", "absent/", ".", "values.txt/out.csv", "loop"])
def test_a_bad_path_is_found_before_reading(hubtail, start, values, path):
    (hubtail.folder / "loop").symlink_to("loop")
    process = start("fit", "-", "-o", path)
    assert process.wait(timeout=60) == 1
    assert f"cannot write {path}" in process.stderr.read()


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write any file")
def test_a_read_only_file_is_kept(hubtail, values):
    (hubtail.folder / hubtail.write("out.csv", "earlier")).chmod(0o444)
    assert "Permission denied" in hubtail.error("degrees", values, "-o", "out.csv")


def test_a_link_stays_a_link(hubtail, values):
    (hubtail.folder / "results").mkdir()
    link = hubtail.folder / "results/latest"
    link.symlink_to("first.csv")
    for _ in ["dangling", "existing"]:
        hubtail.run("degrees", values, "-o", "results/latest")
        assert link.is_symlink()
        assert link.with_name("first.csv").read_text() == TABLE


def test_a_named_pipe_is_written_in_place(hubtail, start, values):
    os.mkfifo(pipe := hubtail.folder / "pipe")
    process = start("degrees", values, "-o", "pipe")
    assert pipe.read_text() == TABLE
    assert process.wait() == 0
    assert pipe.is_fifo()


@pytest.mark.parametrize("path", ["-", "/dev/stdout"])
def test_standard_output_by_name(hubtail, start, values, path):
    assert hubtail.run("degrees", values, "-o", path).stdout == TABLE
    with open(hubtail.folder / hubtail.write("log", "earlier\n"), "a") as log:
        assert start("degrees", values, "-o", path, stdout=log).wait() == 0
    assert hubtail.texts()["log"] == "earlier\n" + TABLE


@pytest.mark.parametrize("arguments", ["fit values.txt", "--help", "fit --help", "--version"])
def test_a_full_device_is_an_error(start, values, arguments):
    with open("/dev/full", "w") as full:
        process = start(*arguments.split(), stdout=full)
    assert process.wait() == 1
    assert "cannot write standard output: No space left" in process.stderr.read()


@pytest.mark.parametrize("ignore", [None, signal.SIGPIPE])
def test_a_closed_pipe_ends_quietly(start, ignore):
    process = start("degrees", "-", ignore=ignore)
    process.stdout.close()
    process.stdin.write(VALUES)
    process.stdin.close()
    assert process.wait() == -signal.SIGPIPE
    assert process.stderr.read() == ""


@pytest.mark.parametrize(
    ("number", "status"),
    [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM), (signal.SIGHUP, -signal.SIGHUP)],
)
def test_a_signal_while_waiting_for_input_leaves_an_earlier_file(hubtail, start, number, status):
    hubtail.write("out.txt", "earlier")
    process = start("fit", "-", "-o", "out.txt")
    wait_for_draft(hubtail, process)
    process.send_signal(number)
    assert process.wait(timeout=60) == status
    assert hubtail.texts() == {"out.txt": "earlier"}


def test_a_signal_deletes_the_draft_of_each_table(hubtail, start):
    tables = ("-o", "rows.csv", "--write-trees", "trees.csv")
    process = start("cascade", "simulate", "--offspring", "-", *tables)
    while len(list(hubtail.folder.iterdir())) < 2:
        assert process.poll() is None
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 130
    assert hubtail.texts() == {}


def test_nohup_is_respected(hubtail, start):
    process = start("degrees", "-", "-o", "out.csv", ignore=signal.SIGHUP)
    wait_for_draft(hubtail, process)
    process.send_signal(signal.SIGHUP)
    process.communicate(VALUES)
    assert hubtail.texts() == {"out.csv": TABLE}


def test_long_work_shows_a_bar_on_a_terminal_and_stops_at_ctrl_c(hubtail, start):
    screen, terminal = pty.openpty()
    process = start("fit", "-", "-o", "out.txt", "--replicates", "1e9", stderr=terminal)
    os.close(terminal)
    process.stdin.write("".join(f"{1000 / i}\n" for i in range(1, 1000)))
    process.stdin.close()
    shown = os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 130
    os.close(screen)
    assert re.match(rb"\r[\w -]+ \[[# ]+\] +\d+%", shown)
    assert hubtail.texts() == {}
