"""Parquet files. CTest says whether the program was built with Arrow."""

import datetime
import decimal
import os
import resource
import uuid

import numpy as np
import pandas as pd
import pytest

from jobs import answer

HAS_ARROW = os.environ.get("ROUGHCUT_HAS_ARROW", "1") == "1"
if HAS_ARROW:
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet as pq

with_arrow = pytest.mark.skipif(not HAS_ARROW, reason="built without Arrow")


@pytest.fixture
def frame(roughcut):
    """Also written as t.csv."""
    random = np.random.default_rng(1)
    rows = 3000
    frame = pd.DataFrame(
        {
            "amount": random.normal(size=rows).round(3),
            "visits": random.integers(0, 40, rows),
            "plan": random.choice(["basic", "plus", "größer"], rows),
            "paperless": random.random(rows) < 0.4,
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 10**8, rows), "s"),
            "noise": random.random(rows).round(4),
        }
    )
    risk = frame.amount + (frame.plan == "plus") + frame.paperless + 0.3 * random.normal(size=rows)
    frame["churn"] = np.where(risk > 1, "yes", "no")
    for name in ("amount", "plan", "joined"):
        frame.loc[random.random(rows) < 0.05, name] = None
    frame.to_csv(roughcut.folder / "t.csv", index=False)
    return frame


def selection(roughcut, *words, **settings):
    result = answer(roughcut.json("select", *words, "--target", "churn", **settings))
    return result | {"input": result["input"]["fingerprint"], "notes": None}


def as_text(roughcut, *words, **settings):
    return roughcut.run("convert", *words, "-o", "-", **settings).stdout.splitlines()


def types_of(roughcut, *words):
    return {column["name"]: column["type"] for column in roughcut.json("inspect", *words)["columns"]}


def write(roughcut, columns, name="t.parquet", **settings):
    pq.write_table(pa.table(columns), roughcut.folder / name, **settings)
    return name


@pytest.mark.skipif(HAS_ARROW, reason="built with Arrow")
def test_a_build_without_arrow_says_how_to_get_one(roughcut, frame):
    (roughcut.folder / "t.parquet").write_bytes(b"PAR1\x15\x04" + bytes(100) + b"PAR1")
    assert "environment.yml" in roughcut.error(65, "inspect", "t.parquet", ranks=2)
    assert "environment.yml" in roughcut.error(64, "convert", "t.csv", "-o", "new.parquet")
    assert not (roughcut.folder / "new.parquet").exists()


@with_arrow
@pytest.mark.parametrize("ranks", [0, 3, 9])
def test_files_of_pandas_and_pyarrow_give_the_csvs_answer(roughcut, frame, ranks):
    folder = roughcut.folder
    frame.to_parquet(folder / "pandas.parquet")
    labelled = frame.astype({"plan": "category", "visits": "Int16"}).set_index(frame.churn.argsort().values)
    labelled.to_parquet(folder / "labelled.parquet", compression="zstd", row_group_size=700)
    gaps = pyarrow.csv.ConvertOptions(strings_can_be_null=True)
    table = pyarrow.csv.read_csv(folder / "t.csv", convert_options=gaps)
    pq.write_table(table, folder / "arrow.bin", use_dictionary=False, data_page_version="2.0")
    pq.write_table(table, folder / "spark.parquet", flavor="spark", store_schema=False, compression="gzip")
    expected = selection(roughcut, "t.csv")
    assert {"amount", "plan", "paperless"} == set(expected["selected"])
    for name in ("pandas.parquet", "labelled.parquet", "arrow.bin", "spark.parquet"):
        assert selection(roughcut, name, ranks=ranks) == expected, name


@with_arrow
@pytest.mark.parametrize("ranks", [0, 3])
def test_several_files_and_folders_are_one_table(roughcut, frame, ranks):
    folder = roughcut.folder / "parts"
    folder.mkdir()
    for number in range(12):
        frame[250 * number :][:250].to_parquet(folder / f"part-{number}.parquet")
    frame[:0].to_parquet(folder / "part-12.parquet")
    for name in ("_SUCCESS", ".part-0.parquet.crc", "README.md"):
        (folder / name).write_text("none")
    expected = selection(roughcut, "t.csv")
    assert selection(roughcut, "parts", ranks=ranks) == expected
    assert selection(roughcut, *(f"parts/part-{n}.parquet" for n in range(12)), ranks=ranks) == expected
    assert "parts/README.md" in roughcut.run("inspect", "parts").stdout
    assert "is an input" in roughcut.error(
        73, "convert", "parts", "-o", "parts/part-3.parquet", "--overwrite"
    )
    frame.drop(columns="noise").to_parquet(folder / "part-13.parquet")
    assert "part-13.parquet has 6 columns" in roughcut.error(65, "inspect", "parts", ranks=ranks)


@with_arrow
@pytest.mark.parametrize("place", [0, 2])
def test_a_part_without_values_has_no_say_in_a_type(roughcut, place):
    (roughcut.folder / "set").mkdir()
    day = datetime.date(2024, 1, 2)
    write(
        roughcut,
        {"n": [1, 2], "region": ["NA", "EU"], "code": ["10", "20"], "day": [day, day]},
        "set/1.parquet",
    )
    expected = types_of(roughcut, "set")
    for gaps in (pa.nulls(1), pa.nulls(1, pa.float64())):
        write(roughcut, {"n": [3], "region": gaps, "code": gaps, "day": gaps}, f"set/{place}.parquet")
        pd.DataFrame().to_parquet(roughcut.folder / "set/3.parquet")
        assert types_of(roughcut, "set") == expected
        assert sorted(as_text(roughcut, "set", ranks=2)[1:]) == [
            "1,NA,10,2024-01-02",
            "2,EU,20,2024-01-02",
            "3,,,",
        ]
    write(roughcut, {"n": [3], "region": ["EU"], "code": ["10"], "day": [1704153600]}, f"set/{place}.parquet")
    assert "need the same types" in roughcut.error(65, "inspect", "set")


@with_arrow
def test_a_folder_gives_no_row_twice(roughcut):
    (roughcut.folder / "set/2024").mkdir(parents=True)
    write(roughcut, {"x": [1, 2]}, "set/2024/a.parquet")
    (roughcut.folder / "set/latest").symlink_to("2024")
    (roughcut.folder / "set/2024/up").symlink_to("..")
    assert as_text(roughcut, "set") == ["x", "1", "2"]
    (roughcut.folder / "set/_delta_log").mkdir()
    assert "Delta Lake" in roughcut.error(65, "inspect", "set", ranks=2)


@with_arrow
def test_rules_from_csv_hold_for_its_booleans_and_decimals(roughcut):
    rates = ["0.3", "0.7", "1.1"] * 10
    flags = [row % 2 == 0 for row in range(30)]
    answers = [flag and rate == "0.3" or not flag and rate == "0.7" for flag, rate in zip(flags, rates)]
    columns = {"rate": rates, "flag": [str(f).lower() for f in flags], "y": [str(a).upper() for a in answers]}
    roughcut.run("rules", roughcut.table(columns), "--target", "y", "--discretize", "none", "-o", "r.h5")
    name = write(roughcut, {"rate": [decimal.Decimal(rate) for rate in rates], "flag": flags, "y": answers})
    assert roughcut.json("predict", "r.h5", name, "-o", "p.csv")["accuracy"] == 1
    name = write(roughcut, {"x": pa.array([-999.9, 1.5], pa.float32()), "row": [1, 2]})
    assert as_text(roughcut, name, "--na-also=-999.9")[1:] == [",1", "1.5,2"]


@with_arrow
def test_folders_names_hold_the_partition_columns(roughcut):
    table = pa.table(
        {"x": [1, 2, 3, 4], "year": [2023, 2023, 2024, 2024], "site": ["a/b", "c d", "c d", None]}
    )
    pq.write_to_dataset(table, roughcut.folder / "set", partition_cols=["year", "site"])
    lines = as_text(roughcut, "set", ranks=2)
    assert lines[0] == "x,year,site"
    assert sorted(lines[1:]) == ["1,2023,a/b", "2,2023,c d", "3,2024,c d", "4,2024,"]
    assert types_of(roughcut, "set") == {"x": "numeric", "year": "numeric", "site": "categorical"}


@with_arrow
def test_types_and_nulls_come_from_the_schema(roughcut):
    moment = datetime.datetime(2024, 3, 1, 12, 30, 15)
    cases = {
        "small": (pa.array([-3, None], pa.int8()), "numeric", "-3"),
        "unsigned": (pa.array([4_000_000_000, None], pa.uint32()), "numeric", "4000000000"),
        "half": (pa.array(np.array([1.5, np.nan], np.float16)), "numeric", "1.5"),
        "single": (pa.array([0.25, float("nan")], pa.float32()), "numeric", "0.25"),
        "money": (pa.array([decimal.Decimal("-12.34"), None], pa.decimal128(9, 2)), "numeric", "-12.34"),
        "truth": (pa.array([True, None]), "categorical", "True"),
        "coded": (pa.array([7, None]).dictionary_encode(), "categorical", "7"),
        "zip": (pa.array(["10001", None]), "categorical", "10001"),
        "country": (pa.array(["NA", None], pa.large_string()), "categorical", "NA"),
        "bytes": (pa.array([b"\xff\x01", None]), "categorical", "0xff01"),
        "key": (pa.array([uuid.UUID(int=255).bytes, None], pa.uuid()), "categorical", f"0x{255:032x}"),
        "day": (pa.array([moment.date(), None]), "numeric", "2024-03-01"),
        "months": (pa.array([moment.date(), None]).dictionary_encode(), "numeric", "2024-03-01"),
        "nanos": (pa.array([moment, None], pa.timestamp("ns")), "numeric", "2024-03-01 12:30:15"),
        "zoned": (pa.array([0, None], pa.timestamp("s", "Asia/Tokyo")), "numeric", "1970-01-01"),
        "clock": (pa.array([moment.time(), None], pa.time32("ms")), "numeric", "12:30:15"),
        "span": (pa.array([datetime.timedelta(minutes=90), None]), "numeric", "01:30:00"),
        "nothing": (pa.nulls(2), "numeric", ""),
    }
    name = write(roughcut, {key: case[0] for key, case in cases.items()} | {"row": [1, 2]})
    assert types_of(roughcut, name) == {key: case[1] for key, case in cases.items()} | {"row": "numeric"}
    assert as_text(roughcut, name)[1:] == [
        ",".join(c[2] for c in cases.values()) + ",1",
        "," * len(cases) + "2",
    ]
    changed = types_of(roughcut, name, "--categorical", "small", "--numeric", "zip,coded")
    assert (changed["small"], changed["zip"], changed["coded"]) == ("categorical", "numeric", "numeric")


@with_arrow
def test_text_that_its_writer_failed_to_parse_is_read_as_in_csv(roughcut):
    columns = {
        "charges": ["29.85", " ", "1889.5"],
        "count": ["3", "?", "12"],
        "when": ["2024-01-31", "2024-02-01", None],
    }
    assert types_of(roughcut, write(roughcut, columns)) == {
        "charges": "numeric",
        "count": "numeric",
        "when": "numeric",
    }


@with_arrow
def test_cells_that_no_double_holds_are_asked_about(roughcut):
    name = write(roughcut, {"user": [2**60, 2**60 + 1, 5], "x": [1.0, 2.0, 3.0]})
    assert "row 2, column 'user'" in roughcut.error(65, "inspect", name, ranks=2)
    assert as_text(roughcut, name, "--categorical", "user")[1:] == [f"{2**60},1", f"{2**60 + 1},2", "5,3"]
    name = write(roughcut, {"user": [5, -(2**60) - 1]})
    assert "too many digits" in roughcut.error(65, "convert", name, "-o", "copy.parquet")
    name = write(roughcut, {"x": [1.5, 2.5, float("inf")]})
    assert "row 3, column 'x': 'inf' is infinite" in roughcut.error(65, "inspect", name)


@with_arrow
@pytest.mark.parametrize("ranks", [0, 3])
def test_a_nested_column_is_refused_unless_ignored(roughcut, frame, ranks):
    frame.insert(1, "tags", [[1, 2]] * len(frame))
    frame.insert(3, "address", [{"city": "Oslo", "floor": 2}] * len(frame))
    frame.to_parquet(roughcut.folder / "t.parquet")
    message = roughcut.error(65, "select", "t.parquet", "--target", "churn", ranks=ranks)
    assert "'tags' and 'address'" in message and "--ignore tags --ignore address" in message
    words = "t.parquet", "--ignore", "tags,address"
    result = selection(roughcut, *words, "-o", "r.h5", ranks=ranks)
    assert result["steps"] == selection(roughcut, "t.csv")["steps"]
    assert as_text(roughcut, *words, ranks=ranks) == as_text(roughcut, "t.csv")
    reduced = roughcut.run("apply", "r.h5", "t.parquet", "-o", "-", ranks=ranks).stdout
    assert reduced.splitlines()[0].split(",") == [*result["selected"], "churn"]


@with_arrow
def test_a_cut_or_damaged_file_gets_one_clear_error(roughcut, frame):
    path = roughcut.folder / "t.parquet"
    frame.to_parquet(path, write_page_checksum=True)
    whole = path.read_bytes()
    flipped = bytearray(whole)
    flipped[2000] ^= 1
    for damaged in (whole[:0], whole[:3], whole[:5000], whole[:-1], whole[:5000] + whole[9000:], flipped):
        path.write_bytes(damaged)
        message = roughcut.error(65, "convert", "t.parquet", "-o", "out.csv", ranks=3 * (len(damaged) > 3))
        assert "t.parquet: this Parquet file cannot be read, and may be cut short or damaged" in message
        assert not (roughcut.folder / "out.csv").exists()
    path.write_bytes(whole)
    with path.open("rb") as file:
        assert "must be a plain file" in roughcut.error(65, "inspect", "-", stdin=file)


@with_arrow
def test_a_table_past_the_memory_is_refused_from_its_footer(roughcut):
    name = write(roughcut, {"x": np.zeros(3_000_000, np.int8)})
    assert "does not fit in memory" in roughcut.error(65, "inspect", name, "--memory", 10)


@with_arrow
@pytest.mark.parametrize("ranks", [0, 3])
def test_convert_and_apply_write_parquet(roughcut, frame, ranks):
    roughcut.run("convert", "t.csv", "-o", "t.parquet", ranks=ranks)
    written = pd.read_parquet(roughcut.folder / "t.parquet")
    assert [dtype.kind for dtype in written.dtypes] == list("fiObMfO")
    pd.testing.assert_frame_equal(written.astype(frame.dtypes), frame)
    result = selection(roughcut, "t.parquet", "-o", "r.h5")
    assert result == selection(roughcut, "t.csv")
    roughcut.run("apply", "r.h5", "t.csv", "-o", "reduced.parquet", ranks=ranks)
    reduced = pd.read_parquet(roughcut.folder / "reduced.parquet")
    pd.testing.assert_frame_equal(reduced, written[[*result["selected"], "churn"]])
    assert "compression of its own" in roughcut.error(64, "convert", "t.csv", "-o", "t.parquet.gz")


@with_arrow
def test_a_table_of_several_row_groups_is_written_whole(roughcut):
    rows = np.arange(1_100_000)
    name = write(roughcut, {"n": rows, "half": np.where(rows < 1_050_000, "early", "late")})
    roughcut.run("convert", name, "-o", "again.parquet", ranks=2)
    again = pq.ParquetFile(roughcut.folder / "again.parquet")
    assert again.num_row_groups == 2
    assert again.read().cast(pq.read_schema(roughcut.folder / name)) == pq.read_table(roughcut.folder / name)


@with_arrow
def test_a_failed_write_leaves_nothing(roughcut, frame):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    assert "cannot write" in roughcut.error(73, "convert", "t.csv", "-o", "t.parquet", preexec_fn=limit)
    assert os.listdir(roughcut.folder) == ["t.csv"]
