"""hubtail.dask against one machine, on worker processes that listen on loopback."""

import os
import signal
import subprocess
import sys

import dask.dataframe as dd
import hubtail
import hubtail.dask as spread
import numpy as np
import pandas as pd
import psutil
import pytest
from hubtail import _reduce, _runs

pytestmark = [
    pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning"),
    pytest.mark.xdist_group("dask"),
]
MODEL = {"edges_per_node": 3, "multi": True, "seed": 7}


@pytest.fixture(scope="module")
def client():
    with spread.local_client(2) as client:
        yield client


@pytest.fixture(autouse=True)
def small_ranges(monkeypatch):
    """Small inputs then have many runs and ranges."""
    monkeypatch.setattr(_runs, "RANGE_BYTES", 1 << 16)


def frame_of(ends, partitions=3):
    return dd.from_pandas(pd.DataFrame(ends, columns=["a", "b"]), npartitions=partitions)


def messy_edges():
    """Loops, repeats both ways, a hub larger than a range, and a node with only a loop."""
    ends = (3000 * np.random.default_rng(1).random((12000, 2)) ** 4).astype(np.int64)
    star = np.column_stack([np.full(9000, 256), np.arange(9000)])
    return np.vstack([ends, star, ends[:500, ::-1], [[65536, 65536]] * 2])


def test_the_cluster_listens_on_loopback_alone(client):
    pids = [os.getpid(), *client.run(os.getpid).values()]
    sockets = [socket for pid in pids for socket in psutil.Process(pid).net_connections()]
    assert len(set(pids)) == 3
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}
    assert "bokeh" not in sys.modules


@pytest.mark.parametrize(
    "model", [MODEL, {"mean_degree": 3, "seed": 1}, {"directed": True, "alpha": 0.5, "seed": 2}]
)
def test_partitions_in_order_are_the_network(client, model):
    frame = spread.grow(5000, partitions=3, **model)
    assert frame.npartitions == 3
    assert np.array_equal(frame.compute().to_numpy(), hubtail.grow(5000, **model))


def test_growth_is_lazy_and_refuses_at_once_what_has_no_shards():
    assert spread.grow(10**9, **MODEL).npartitions == 716
    with pytest.raises(hubtail.OptionError, match="shard"):
        spread.grow(1000, edges_per_node=2, seed=1)
    with pytest.raises(hubtail.OptionError, match="needs a seed"):
        spread.grow(1000, seed=None)
    with pytest.raises(hubtail.OptionError, match="at least 1"):
        spread.grow(1000, seed=1, partitions=0)


def test_parquet_holds_the_network_and_is_not_overwritten(client, tmp_path):
    spread.to_parquet(spread.grow(5000, partitions=12, **MODEL), tmp_path)
    read, whole = dd.read_parquet(tmp_path), hubtail.grow(5000, **MODEL)
    assert np.array_equal(read.compute().to_numpy(), whole)
    assert spread.degrees(read).to_dict() == hubtail.degrees(whole).to_dict()
    with pytest.raises(FileExistsError):
        spread.to_parquet(read, tmp_path)


IDS = {
    "small": lambda ends: ends,
    "one wide": lambda ends: np.where(ends == 65536, 2**32 + 1, ends),
    "negative": lambda ends: -256 * ends,
    "float": lambda ends: ends.astype(float),
    "text": lambda ends: np.char.add("né ", ends.astype(str)),
}


@pytest.mark.parametrize(
    ("ids", "degree"),
    [*((ids, None) for ids in IDS), ("small", "total"), ("small", "in"), ("text", "out")],
)
def test_degrees_equal_one_machines(client, tmp_path, ids, degree):
    ends = messy_edges()
    options = {"directed": True, "degree": degree} if degree else {}
    ours = spread.degrees(frame_of(IDS[ids](ends)), scratch=tmp_path, **options)
    assert ours.to_dict() == hubtail.degrees(ends, **options).to_dict()
    assert ours.input.loops > 0 and ours.input.repeats > 0
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ids", ["small", "negative", "text"])
def test_many_runs_are_merged_so_that_a_range_reads_few(client, monkeypatch, ids):
    ends = np.random.default_rng(2).permutation(messy_edges())
    reads, each = [], _reduce.each

    def counting(client, task, ranges, *names):
        ranges = list(ranges)
        reads.extend(len(part.slices) for part in ranges)
        return each(client, task, ranges, *names)

    monkeypatch.setattr(_reduce, "each", counting)
    monkeypatch.setattr(_runs, "FAN_IN", 3)
    ours = spread.degrees(frame_of(IDS[ids](ends), partitions=20))
    assert ours.to_dict() == hubtail.degrees(ends).to_dict()
    assert max(reads) <= 3 * _runs.FAN_IN  # unmerged, each range reads all 20


def test_ranges_stay_small_around_a_hub(tmp_path):
    star = pd.DataFrame({"a": 10**6, "b": np.arange(200_000)}).sample(frac=1, random_state=1)
    runs, _ = _runs.sort_edges(star, str(tmp_path / "run"), 4, False, 8 * 50_000)
    sizes = [len(part.read()) for part in _runs.ranges_of(runs, 8 * 20_000)]
    assert sum(sizes) == len(star)
    assert max(sizes) <= 20_000 + len(runs) * _runs.STRIDE


def test_missing_ends_isolated_nodes_and_bad_edges(client):
    result = spread.degrees(frame_of([[1, 2], [2, None], [2, 3]]), nodes=5)
    assert (result.input.nodes, result.input.edges, result.input.missing) == (5, 2, 1)
    with pytest.raises(hubtail.DataError, match="whole numbers"):
        spread.degrees(frame_of([[1, 2.5]]))
    with pytest.raises(hubtail.DataError):
        spread.degrees(frame_of(np.empty((0, 2), int)))
    with pytest.raises(hubtail.OptionError, match="source= and target="):
        spread.degrees(frame_of([[1, 2]]), source="x", target="b")
    with pytest.raises(hubtail.OptionError, match="directed"):
        spread.degrees(frame_of([[1, 2]]), degree="in")


@pytest.mark.parametrize(("replicates", "resamples"), [(101, 3), (0, 50), (0, 0)])
def test_a_bootstrap_equals_one_machines(client, replicates, resamples):
    values = np.random.default_rng(3).pareto(1.5, 500)
    options = {"replicates": replicates, "resamples": resamples, "seed": 4}
    assert spread.fit(values, **options).to_dict() == hubtail.fit(values, **options).to_dict()


@pytest.mark.parametrize(
    ("law", "options"),
    [
        ("poisson:1.1", {"cap": 100, "trees": 999}),
        ([4, 3, 2, 1], {"size": (50, 500), "virality": True, "trees": 3}),
        ("binomial:10,0.09", {"observe": 0.3, "size": 12, "trees": 200}),
        ("poisson:0.5", {"root_offspring": [1, 0, 2, 3], "size": (4, None), "trees": 200}),
    ],
)
def test_a_simulation_equals_one_machines(client, law, options):
    whole = hubtail.cascade.simulate(law, seed=2, **options)
    assert spread.simulate(law, seed=2, **options).to_dict() == whole.to_dict()


def test_a_survey_equals_one_machines_and_resumes(client, tmp_path, monkeypatch):
    folder, journal, survey = tmp_path / "networks", tmp_path / "journal", hubtail.survey
    folder.mkdir()
    (folder / "empty.txt").touch()
    for seed in range(3):
        np.savetxt(folder / f"{seed}.txt", hubtail.grow(400, edges_per_node=2, seed=seed), "%d")
    options = {"replicates": 30, "seed": 2, "source": 1, "target": 2}
    whole = survey(folder, **options).to_dict()
    assert (whole["summary"]["classified"], whole["summary"]["failed"]) == (3, 1)
    assert spread.survey(folder, **options).to_dict() == whole

    def survey_that_adds_nothing(paths, *, resume, **options):
        before = resume.read_bytes() if resume.exists() else None
        result = survey(paths, resume=resume, **options)
        assert resume.read_bytes() == before
        return result

    monkeypatch.setattr(hubtail, "survey", survey_that_adds_nothing)
    spread.survey(folder / "1.txt", resume=journal, **options)
    assert spread.survey(folder, resume=journal, **options).to_dict() == whole
    assert len(journal.read_text().splitlines()) == 1 + 3
    with pytest.raises(hubtail.OptionError, match="not a survey's journal"):
        spread.survey(folder, resume=folder / "0.txt", **options)


def test_a_worker_killed_during_the_run_changes_nothing(client, tmp_path):
    marker = tmp_path / "killed"

    def die_once(part):
        if part.source.max() > 15000 and not marker.exists():
            marker.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return part

    workers = set(client.run(os.getpid).values())
    edges = spread.grow(20000, partitions=4, **MODEL)
    options = {"replicates": 40, "resamples": 40}
    ours = spread.fit(edges.map_partitions(die_once, meta=edges._meta), **options)
    assert int(marker.read_text()) in workers
    assert ours.to_dict() == hubtail.fit(hubtail.grow(20000, **MODEL), **options).to_dict()
    client.wait_for_workers(2)


def test_a_local_cluster_is_started_and_ended_without_a_client():
    script = """
import hubtail.dask, psutil
hubtail.dask.CPU_COUNT = 1
print(hubtail.dask.degrees(hubtail.dask.grow(100, seed=1)).input.edges)
print(sum("spawn_main" in " ".join(p.cmdline()) for p in psutil.Process().children()))
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, timeout=120)
    assert output.split() == [str(len(hubtail.grow(100, seed=1))).encode(), b"0"]
