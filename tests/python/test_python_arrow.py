"""Each type and layout of Arrow, and of NumPy, reads as the same cells in a CSV file do."""

import csv
import gc
import os
import re
import signal
import subprocess
import sys
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import hubtail as package
import numpy as np
import pandas as pd
import polars
import pyarrow as pa
import pytest
from hubtail import DataError

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")

ROWS = 2500  # more than two batches
RNG = np.random.default_rng(3)
SMALL = [None if n % 41 == 7 else int(k) for n, k in enumerate(RNG.zipf(1.6, ROWS) % 120)]
WORDS = [" a ", "NA", "", "12", "é", "twelve bytes", "thirteen byte", "x" * 90]
MOMENT = datetime(1969, 12, 1, tzinfo=timezone.utc)


def each(make):
    return [None if k is None else make(k) for k in SMALL]


def cases():
    for bits in (8, 16, 32, 64):
        yield each(lambda k: k - 3), getattr(pa, f"int{bits}")()
        yield each(lambda k, bits=bits: 2**bits - 1 - k), getattr(pa, f"uint{bits}")()
    for kind in pa.float16(), pa.float32(), pa.float64():
        yield each(lambda k: k / 4), kind
        yield each(float), kind
    yield each(lambda k: k % 3 == 0), pa.bool_()
    for kind in pa.decimal32(6, 3), pa.decimal64(12, 3), pa.decimal128(38, 20):
        yield each(lambda k: Decimal(k - 3) / 8), kind
    for kind in pa.string(), pa.large_string(), pa.string_view(), pa.binary():
        yield each(lambda k: WORDS[k % 8] * (1 + k // 8)), kind
    yield each(lambda k: WORDS[k % 8]), pa.dictionary(pa.int8(), pa.string())
    yield each(lambda k: 1000 * k), pa.dictionary(pa.uint16(), pa.int64())
    for kind in pa.date32(), pa.date64():
        yield each(lambda k: MOMENT.date() + timedelta(k)), kind
    for unit in "s", "ms", "us", "ns":
        yield each(lambda k: MOMENT + timedelta(hours=13 * k)), pa.timestamp(unit, "Asia/Kolkata")
        yield each(lambda k: timedelta(hours=5 * k)), pa.duration(unit)
    yield each(lambda k: None), pa.null()


def text_of(cell):
    if isinstance(cell, timedelta):
        return cell / timedelta(1)
    if isinstance(cell, datetime):
        return cell.replace(tzinfo=None).isoformat()
    return int(cell) if isinstance(cell, bool) else cell


def saved(columns, folder):
    with (folder / "table.csv").open("w", newline="") as file:
        rows = zip(*columns.values(), strict=True)
        csv.writer(file).writerows([columns, *(map(text_of, row) for row in rows)])
    return folder / "table.csv"


def outcome(function, data, **options):
    """A file and a frame may spell a number or a date that a message quotes in two ways."""
    try:
        found = function(data, **options).to_dict()
    except package.HubtailError as error:
        return re.sub(r'^[^,:]*|(?<=\d)(\.0|T00:00:00)(?=")', "", str(error))
    found["input"]["file"] = None
    return found | {"warnings": [text.split(": ")[-1] for text in found["warnings"]]}


def in_odd_chunks(cells, kind):
    """With offsets that fall within a byte of the bitmaps, and an empty chunk."""
    plain = kind.value_type if pa.types.is_dictionary(kind) else kind
    made = pa.float64() if plain == pa.float16() else plain
    whole = pa.array(cells[-3:] + cells, made).cast(plain)
    whole = whole.dictionary_encode().cast(kind) if plain != kind else whole
    return pa.chunked_array([whole[3:16], whole[16:16], whole[16:1301], whole[1301:]])


USES = [
    (package.degrees, {"column": "x"}),
    (package.degrees, {"column": "source", "count": "x"}),
    (package.degrees, {"source": "x", "target": "target"}),
    (package.attach, {"time": "x", "models": "uniform", "windows": 3}),
    (package.cascade.fit, {"parent": "target", "child": "source", "onset": "x"}),
]


@pytest.mark.parametrize(
    ("cells", "kind"), list(cases()), ids=lambda v: str(v)[:30] * (type(v) is not list)
)
def test_each_arrow_type_in_each_role(cells, kind, tmp_path):
    for kept in cells, [cell for cell in cells if cell is not None] or cells:
        source = list(range(1, len(kept) + 1))
        columns = {"source": source, "target": [n // 3 for n in source], "x": kept}
        path, table = saved(columns, tmp_path), pa.table(columns | {"x": in_odd_chunks(kept, kind)})
        for function, options in USES[: 4 if kept is cells else 5]:
            assert outcome(function, table, **options) == outcome(function, path, **options)


def offered(method, data):
    """An object that knows nothing but one of the two protocols."""
    return type("Producer", (), {method: staticmethod(getattr(data, method))})()


def test_whatever_holds_a_table(tmp_path):
    columns = {"source": [f"n{k}" for k in SMALL], "target": each(lambda k: f"node number {k % 9}")}
    expected, table = outcome(package.degrees, saved(columns, tmp_path)), pa.table(columns)
    structs = pa.concat_arrays([table.to_struct_array().chunk(0)] * 2)[ROWS:]
    records = np.array([(a, b or "") for a, b in zip(*columns.values(), strict=True)], "S5,U20")
    records.dtype.names = tuple(columns)
    frame = polars.DataFrame(columns)
    assert expected["input"]["missing"] == SMALL.count(None)
    for data in (
        table,
        table.to_batches()[0],
        table.to_reader(100),
        offered("__arrow_c_stream__", table),
        offered("__arrow_c_array__", structs),
        frame,
        frame.cast(polars.Categorical),
        polars.concat([frame[:70], frame[70:]], rechunk=False),
        table.to_pandas(types_mapper=pd.ArrowDtype),
        pd.DataFrame(columns, dtype="category"),
        pd.DataFrame(columns, dtype="string[python]"),
        pd.DataFrame(columns).set_index("source"),
        pd.DataFrame(columns).set_index("source", drop=False),
        pd.DataFrame(columns).set_index(list(columns)),
        records,
        records.view(np.recarray),
    ):
        assert outcome(package.degrees, data) == expected


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "u2", ">i4", "u8", "f2", "f4", "g", "m8[h]", "m8[ns]"]
)
def test_each_numpy_type_at_any_place(dtype):
    records = np.zeros(ROWS, [("flag", "u1"), ("size", dtype)])[::-1]  # unaligned, and backwards
    records["size"] = [k or 1 for k in SMALL]
    sizes = records["size"] / np.timedelta64(1, "D") if "m" in dtype else records["size"]
    expected = package.degrees(sizes.astype(float)).histogram
    assert package.degrees(records, column="size").histogram == expected
    assert package.degrees(records["size"]).histogram == expected


def test_columns_are_borrowed():
    ends, call = np.arange(20, dtype=np.int32).reshape(-1, 2), package._call.Call()
    frame = package._frame.frame_of(call, pd.DataFrame(ends, copy=False), "edges")
    places = [int(package._native.ffi.cast("size_t", frame.columns[i].values)) for i in (0, 1)]
    assert places == [ends.ctypes.data, ends.ctypes.data + 4]


def test_a_named_index_is_a_column():
    counted = pd.Series([1, 1, 1, 2, 2, 7], name="k").value_counts().to_frame("n")
    assert package.degrees(counted, kind="counts").histogram.count == [3, 2, 1]
    assert package.degrees(counted, column=1).histogram.degree == [1, 2, 3]  # its own first column
    assert package.degrees(counted.rename_axis(None)).histogram.degree == [1, 2, 3]


def test_a_date_and_a_time_of_day_are_one_time(tmp_path):
    columns = {
        "source": [1, 2, 3],
        "target": [0, 0, 0],
        "date": [date(2024, 3, 31)] * 3,
        "time": [time(0, 5), time(9, 30, 1, 250000), time(23, 59, 59)],
    }
    options = {"models": "uniform", "windows": 2}
    expected = outcome(package.attach, saved(columns, tmp_path), **options)
    assert expected["windows"][-1]["to"].startswith("2024-03-31T23:59:59")
    for data in pa.table(columns), polars.DataFrame(columns):
        assert outcome(package.attach, data, **options) == expected


def test_arrays_and_time_differences_beside_a_table():
    links = {"parent": [None, *range(40)], "child": list(range(41))}
    days = [n * 1.5 for n in range(41)]
    expected = outcome(package.cascade.fit, links, onset=days)
    waits = [timedelta(day) for day in days]
    for onset in pa.array(waits), polars.Series(waits), pd.to_timedelta(waits), waits:
        assert outcome(package.cascade.fit, pa.table(links), onset=onset) == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([[1], [2]], "each cell of column 3 is a list"),
        ([{"a": 1}, {"a": 2}], "each cell of column 3 is a struct"),
        (["a", "b\0"], "line 3: .* holds a null character"),
        (["a", "b" * (2**22 + 1)], "limit of 4 MiB"),
    ],
    ids=["list", "struct", "null", "long"],
)
def test_a_column_that_cannot_be_read_fails_only_if_it_is_used(cells, message):
    table = pa.table({"source": [1, 2], "target": [0, 0], "x": cells})
    assert package.degrees(table).histogram.count == [2, 1]
    with pytest.raises(package.HubtailError, match=message):
        package.degrees(table, source="x", target="target")


def test_bad_streams():
    schema = pa.schema({"size": pa.int64()})

    def batches():
        yield pa.record_batch([[1, 2]], schema)
        raise ValueError("the query failed")

    with pytest.raises(OSError, match="the query failed"):
        package.degrees(pa.RecordBatchReader.from_batches(schema, batches()))
    with pytest.raises(DataError, match="no data below the header"):
        package.degrees(schema.empty_table())
    with pytest.raises(DataError, match="no columns"):
        package.degrees(pa.table({}))


@pytest.mark.parametrize("stops", [False, True])
def test_arrows_memory_is_released(stops):
    """Also after Ctrl-C, which comes when the stream has been taken and the rows are being read."""

    def interrupt(stage, done, total):
        if stops and total:
            signal.raise_signal(signal.SIGINT)

    gc.collect()
    before, handler = pa.total_allocated_bytes(), signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        result = package.degrees(pa.table({"size": SMALL}), progress=interrupt)
    except KeyboardInterrupt:
        result = None
    finally:
        signal.signal(signal.SIGINT, handler)
    gc.collect()
    assert (result is None, pa.total_allocated_bytes()) == (stops, before)


def test_pandas_and_polars_need_no_pyarrow():
    code = """
import sys
sys.modules["pyarrow"] = None
import hubtail, pandas, polars
edges = {"source": ["a", "b"], "target": ["c", "c"]}
for frame in pandas.DataFrame(edges).astype({"target": "category"}), polars.DataFrame(edges):
    print(hubtail.degrees(frame).histogram.count)
"""
    folder = os.path.dirname(os.path.dirname(package.__file__))
    environment = os.environ | {"PYTHONPATH": folder}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"[2, 1]\n" * 2
