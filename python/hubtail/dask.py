"""Work past one machine, on dask.distributed. Results equal one machine's for the same seed.

Each function uses `client`, or else Dask's current one, or else a local cluster for that call.
"""

from __future__ import annotations

import inspect
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count, takewhile
from typing import TYPE_CHECKING, Any

import numpy as np

try:
    import dask.dataframe as dd
    import distributed
    import pandas as pd
    from dask.system import CPU_COUNT
except ImportError as error:
    raise ImportError(f"hubtail.dask needs pip install 'hubtail[dask]': {error}") from None

import hubtail
from hubtail import _parts
from hubtail._call import Call, DataError, OptionError, Path, Seed, copied, is_path, seed_of, whole
from hubtail._fronts import run
from hubtail._functions import GrowOptions, cascade_simulate
from hubtail._native import ffi, lib
from hubtail._reduce import count_degrees
from hubtail._result import Result
from hubtail._sample import PartitionedEdges

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["degrees", "fit", "grow", "local_client", "simulate", "survey", "to_parquet"]

PARTITION_EDGES = 1 << 22
TINY_SHARD = (0, 2**32)
PARTS_A_THREAD = 4
EDGE_OPTIONS = ("source", "target", "directed", "degree", "bipartite", "side")


def local_client(workers: int | None = None, memory_limit: str | int = "auto") -> Any:
    """A client of new worker processes, one a core by default, on loopback and with no dashboard.
    `memory_limit` is each worker's, such as "1GB". Closing the client ends them."""
    return distributed.Client(
        n_workers=workers or CPU_COUNT,
        threads_per_worker=1,
        processes=True,
        memory_limit=memory_limit,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


@contextmanager
def _connected(client: Any) -> Iterator[Any]:
    try:
        client = client or distributed.default_client()
    except ValueError:
        client = None
    if client:
        yield client
    else:
        with local_client() as own:
            yield own


def _grow_partition(shard: int, *, shards: int, nodes: int, seed: int, model: Any) -> Any:
    edges = hubtail.grow(nodes, seed=seed, threads=1, shard=(shard, shards), **model)
    return pd.DataFrame(np.asarray(edges), columns=["source", "target"], copy=False)


def grow(
    nodes: int, *, seed: Seed, partitions: int | None = None, **model: Unpack[GrowOptions]
) -> Any:
    """The edges of `hubtail.grow` as a lazy Dask data frame of `source` and `target`.

    Each partition is a shard, of about four million edges by default. Only G(n, p) and linear
    models with one edge a node or `multi` have shards. A frame keeps no seed, so give one.
    """
    if seed is None or "shard" in model:
        raise OptionError("a partitioned network needs a seed, and chooses its own shards")
    seed, asked = seed_of(seed), dict[str, Any](model, shard=TINY_SHARD)
    sample = hubtail.grow(nodes, seed=seed, **asked)  # which checks the model
    if partitions is None:
        used, pairs = sample.summary.options, sample.nodes**2 / (1 if sample.directed else 2)
        each = used.get("edges_per_node")
        edges = sample.nodes * each if each else pairs * used.edge_probability
        partitions = 1 + int(edges // PARTITION_EDGES)
    if not (shards := whole("partitions", partitions)):
        raise OptionError("partitions must be at least 1")
    return dd.from_map(
        partial(_grow_partition, shards=shards, nodes=sample.nodes, seed=seed, model=model),
        range(shards),
        meta=pd.DataFrame(np.empty((0, 2), sample.dtype), columns=["source", "target"]),
        label="grow",
        enforce_metadata=False,
    )


def to_parquet(edges: Any, folder: Path, *, client: Any = None) -> None:
    """Writes a Dask data frame into a new or empty folder, as a Parquet file for each partition."""
    if os.path.isdir(folder) and os.listdir(folder):
        raise FileExistsError(f"{folder} is not empty, and its files would pass for partitions")
    with _connected(client) as cluster:
        edges.to_parquet(
            os.path.abspath(folder), write_index=False, compute_kwargs={"scheduler": cluster}
        )


def _taken(client: Any, data: Any, options: dict[str, Any]) -> Any:
    """The data for hubtail's own functions. Removes the options that those do not know."""
    if isinstance(data, dd.Series):
        raise OptionError("give a column as a mapping: column.value_counts().compute().to_dict()")
    if not isinstance(data, dd.DataFrame):
        return data
    if options.get("kind") not in (None, "edges") or options.keys() & {"column", "count"}:
        raise OptionError("a Dask data frame is taken as edges, and has no kind, column or count")
    used = {name: options[name] for name in EDGE_OPTIONS if options.get(name) is not None}
    used |= {name: options.pop(name) for name in ("nodes", "scratch") if name in options}
    return PartitionedEdges(partial(count_degrees, client, data, **used))


def degrees(edges: Any, *, client: Any = None, **options: Any) -> Result:
    """`hubtail.degrees` of a Dask data frame of edges, less loops and repeats, in bounded memory.

    It also takes `nodes`, the number of nodes if some have no edge, and `scratch`, a folder that
    all the workers share. That is the temporary folder by default, which suits one machine.
    """
    with _connected(client) as cluster:
        data = _taken(cluster, edges, options)
        return hubtail.degrees(data, **options)


def _num_parts(client: Any, items: int) -> int:
    return max(1, min(items, PARTS_A_THREAD * max(1, sum(client.nthreads().values()))))


def _spread(function: Any, analysis: str, work: Any, *data: Any, **options: Any) -> Result:
    """Calls the function, and has `work` do the long part."""
    given = inspect.signature(function).bind(*data, **options).arguments
    result: Result = run(analysis, {**given, "spread": work}, function)
    return result


def _draw_bootstrap(client: Any, call: Call, *pointers: Any) -> Any:
    histogram, options = map(ffi.cast, ("hubtail_histogram *", "hubtail_fit_options *"), pointers)
    if not (options.replicates or options.resamples) or not histogram.size:
        return ffi.NULL
    values = copied(histogram.values, histogram.size)
    counts = copied(histogram.counts, histogram.size, np.uint64)
    parts = _num_parts(client, max(options.replicates, options.resamples))
    draw = partial(_parts.draw_bootstrap, (values, counts), _parts.bytes_of(options), parts=parts)
    return _parts.join_bootstrap(call, options.replicates, _parts.each(client, draw, range(parts)))


def fit(data: Any, counts: Any = None, *, client: Any = None, **options: Any) -> Result:
    """`hubtail.fit`, with the replicates and resamples drawn by the workers.

    `data` may also be a Dask data frame of edges, with the options of `degrees`.
    """
    with _connected(client) as cluster:
        data = _taken(cluster, data, options)
        return _spread(
            hubtail.fit, "fit", partial(_draw_bootstrap, cluster), data, counts, **options
        )


def _draw_trees(client: Any, call: Call, *pointers: Any) -> Any:
    law, options = map(ffi.cast, ("hubtail_law *", "hubtail_simulate_options *"), pointers)
    laws = [_parts.packed_law(each) for each in (law, options.root_law) if each]
    parts = _num_parts(client, options.trees)
    draw = partial(_parts.draw_trees, laws, _parts.bytes_of(options), parts=parts)
    return _parts.join_trees(call, _parts.each(client, draw, range(parts)))


def simulate(offspring: Any, *, client: Any = None, **options: Any) -> Result:
    """`hubtail.cascade.simulate`, on the workers, which send back only each tree's statistics."""
    with _connected(client) as cluster:
        return _spread(
            cascade_simulate,
            "cascade simulate",
            partial(_draw_trees, cluster),
            offspring,
            **options,
        )


def _fill_journal(client: Any, files: list[str], journal: Path, options: dict[str, Any]) -> None:
    parts = _num_parts(client, len(files))
    with open(journal, "r+b", buffering=0) as file:
        work = partial(_parts.survey_files, journal=file.read(), options=options)
        futures = client.map(work, [files[i::parts] for i in range(parts)], pure=False)
        try:
            for future in distributed.as_completed(futures, loop=client.loop):
                file.write(future.result())
        finally:
            client.cancel(futures)


def _files_in(paths: list[Any]) -> list[str]:
    """The full paths, with each folder replaced by its files."""
    call = Call()
    listed = ffi.new("char *[]", [*map(call.string, paths), ffi.NULL])
    files = call.make("char *", lib.hubtail_file_list_free, lib.hubtail_list_files, listed)
    names = takewhile(bool, (files[i] for i in count()))
    return [os.path.abspath(os.fsdecode(ffi.string(name))) for name in names]


def survey(
    paths: Any, *, resume: Path | None = None, seed: Seed = 0, client: Any = None, **options: Any
) -> Result:
    """`hubtail.survey` of files and folders that both the caller and the workers can read."""
    paths, options["seed"] = [paths] if is_path(paths) else list(paths), seed_of(seed)
    if not all(map(is_path, paths)):
        raise OptionError("workers survey files and folders: hubtail.survey takes other networks")
    files = _files_in(paths)
    with tempfile.TemporaryDirectory() as folder:
        journal = resume or os.path.join(folder, "journal")
        # A survey of nothing checks the options, and makes or checks the journal.
        with suppress(DataError):
            hubtail.survey(os.devnull, resume=journal, **options)
        with _connected(client) as cluster:
            _fill_journal(cluster, files, journal, options)
        return hubtail.survey(paths, resume=journal, **options)
