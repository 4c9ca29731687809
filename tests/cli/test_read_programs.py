"""Files as other programs write them: survey tools, Orange, R, Weka, scikit-learn, MATLAB, netCDF."""

import bz2
import gzip
import lzma
import struct

import h5py
import numpy as np
import pytest

both_rank_counts = pytest.mark.parametrize("ranks", [0, 3])


def save(roughcut, content, name="t"):
    (roughcut.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def as_csv(roughcut, *words, **settings):
    roughcut.run("convert", *words, "-o", "out.csv", "--overwrite", **settings)
    return (roughcut.folder / "out.csv").read_text()


def lines(row, count=30):
    return "".join(row(i) + "\n" for i in range(count))


ANSWERS = lines(lambda i: f"{9000 + i * i},{['Yes', 'No'][i % 2]},{['north', 'south', 'east'][i % 3]}")
MEASURES = lines(lambda i: f"{i}.5,{i % 7},{'abd'[i % 3]}")
WORDS = lines(
    lambda i: f"{['first', 'crew'][i % 2]},{['adult', 'child', 'baby'][i % 3]},{['yes', 'no'][i % 5 > 0]}"
)
MORE_HEADER = {
    "SurveyMonkey": (",Response,Response\n", ANSWERS),
    "Qualtrics": (
        "Your id,Do you cycle?,Where?\n" + ",".join(f'"{{""ImportId"":""Q{i}""}}"' for i in range(3)) + "\n",
        ANSWERS,
    ),
    "dashes for no units": ("-,-,-\n", MEASURES),
    "Orange": ("continuous,continuous,discrete\n,,class\n", MEASURES),
    "Orange, all categories": ("discrete,discrete,discrete\n,,class\n", WORDS),
    "pandas' two levels": (",mean,first\nkey,,\n", MEASURES),
}


@pytest.mark.parametrize("program", MORE_HEADER)
@both_rank_counts
def test_further_header_rows_are_no_data(roughcut, program, ranks):
    header, rows = MORE_HEADER[program]
    name = save(roughcut, "one,two,three\n" + header + rows)
    assert as_csv(roughcut, name, ranks=ranks) == "one,two,three\n" + rows
    assert (
        as_csv(roughcut, save(roughcut, 2 * ("one,two,three\n" + header + rows), "joined")).count("\n") == 61
    )
    assert "below the header" in roughcut.json("inspect", name)["notes"][0]


def test_the_choices_of_a_survey_question_are_no_answers(roughcut):
    rows = lines(lambda i: f"{i * i},{'Cat' * (i % 2)},{'Dog' * (i % 3 > 0)}")
    assert as_csv(roughcut, save(roughcut, "id,Pets?,\n,Cat,Dog\n" + rows)) == "id,Pets?,V3\n" + rows


@pytest.mark.parametrize(
    "header, rows",
    [("c,c,d\n,,class\n", MEASURES), ("Class?,Age?,Lived?\n", WORDS), ("2019,2020,\n", MEASURES)],
)
def test_a_row_that_may_be_header_or_data_is_asked_about(roughcut, header, rows):
    name = save(roughcut, "one,two,three\n" + header + rows)
    count = header.count("\n")
    assert f"line 2: this row may be more of the header, or data; --skip-units {count}" in roughcut.error(
        65, "inspect", name
    )
    assert as_csv(roughcut, name, "--skip-units", count) == "one,two,three\n" + rows


@pytest.mark.parametrize(
    "first, rows", [(",,a\n", MEASURES), ("NA,NA,z\n", MEASURES), ("second,adult,no\n", WORDS)]
)
def test_an_unusual_first_row_is_data(roughcut, first, rows):
    assert roughcut.json("inspect", save(roughcut, "one,two,three\n" + first + rows))["rows"] == 31


@both_rank_counts
@pytest.mark.parametrize(
    "content, names, gaps",
    [
        ("x,y\n" + lines(lambda i: f"{7 * i % 30},{i}.5,a"), ["V1", "x", "y"], 0),
        ("a;b;c\n" + lines(lambda i: f"{i};2" + ";" * (i < 4)), ["a", "b", "c"], 30),
        ("a;b;c\nx;1;late\n" + lines(lambda i: "y;2" + ";" * (i < 15), 29), ["a", "b", "c"], 29),
        (
            "Land,Unit,2015,Until\n" + lines(lambda i: f"l{i},kg,{i}.5,{2010 + i % 5}"),
            ["Land", "Unit", "2015", "Until"],
            0,
        ),
    ],
)
def test_row_labels_short_rows_and_years_for_names(roughcut, content, names, gaps, ranks):
    report = roughcut.json("inspect", save(roughcut, content), ranks=ranks)
    assert [column["name"] for column in report["columns"]] == names
    assert (report["rows"], report["columns"][-1]["missing"]) == (30, gaps)


def arff(pattern, cell):
    return f'@relation r\n@attribute d date "{pattern}"\n@data\n"{cell}"\n'


PATTERNS = [
    ("ddMMyyyy", "01022020", "2020-02-01"),
    ("yyyy-dd-MM", "2020-02-01", "2020-01-02"),
    ("yyyyMMddHHmmss", "20200102030405", "2020-01-02 03:04:05"),
    ("M/d/yy h:mm a", "1/2/55 12:05 AM", "1955-01-02 00:05:00"),
    ("EEE, d MMM yyyy HH:mm:ss.SSS Z", "Thu, 2 Jan 2020 03:00:00.250 +0100", "2020-01-02 02:00:00.250000"),
    ("yyyy-MM-dd'T'HH", "2020-01-02T03", "2020-01-02 03:00:00"),
    ("yyyy", "1999", "1999-01-01"),
    ("yyyy.DDD", "2020.061", "2020-03-01"),
]


@both_rank_counts
def test_each_arff_part_has_its_own_date_pattern(roughcut, ranks):
    parts = [
        save(roughcut, arff(pattern, cell), f"{i}.arff") for i, (pattern, cell, _) in enumerate(PATTERNS)
    ]
    assert as_csv(roughcut, *parts, ranks=ranks).splitlines()[1:] == [meant for _, _, meant in PATTERNS]
    message = roughcut.error(65, "inspect", save(roughcut, arff("ddMMyyyy", "20201231")))
    assert "line 4: '20201231' does not fit the pattern 'ddMMyyyy'" in message


@both_rank_counts
def test_an_index_that_a_later_libsvm_file_omits_is_zero(roughcut, ranks):
    train = save(roughcut, lines(lambda i: f"{i % 2} 1:{i % 3}" + " 4:1" * (i % 2)), "train")
    later = save(roughcut, "0 1:2\n0 2:1\n", "later")
    roughcut.run("select", train, "--target", "label", "--require", "V4", "--count", 1, "-o", "r.h5")
    roughcut.run("apply", "r.h5", later, "-o", "out.csv", ranks=ranks)
    assert (roughcut.folder / "out.csv").read_text() == "V4,label\n0,0\n0,0\n"
    roughcut.run("rules", train, "--target", "label", "-o", "rules.h5")
    assert roughcut.json("predict", "rules.h5", later, ranks=ranks)["predictions"] == ["0", "0"]


@both_rank_counts
def test_late_lists_of_labels_are_categories(roughcut, ranks):
    name = save(roughcut, "1 1:0.5\n" * 40_000 + "1,2 1:1\n1,200 1:2\n")
    assert as_csv(roughcut, name, ranks=ranks).endswith('0.5,1\n1,"1,2"\n2,"1,200"\n')


def zstd_frame(content, window_log=20, dictionary=b""):
    """One block that is stored as it is."""
    header = bytes([len(dictionary), window_log - 10 << 3]) + dictionary
    return b"\x28\xb5\x2f\xfd" + header + struct.pack("<I", len(content) << 3 | 1)[:3] + content


def test_sound_compressed_files_are_read(roughcut):
    head, tail = b"a,b\n1,2\n", b"3,4\n"
    large = [{"id": lzma.FILTER_LZMA2, "preset": 0, "dict_size": 128 << 20}]
    for packed in (
        zstd_frame(head + tail, window_log=28),
        b"\x5e\x2a\x4d\x18\x02\0\0\0hi" + zstd_frame(head) + zstd_frame(tail),
        lzma.compress(head + tail, filters=large),
        lzma.compress(head) + bytes(4) + lzma.compress(tail),
        bz2.compress(b"") + bz2.compress(head) + bz2.compress(tail),
        gzip.compress(head + tail) + bytes(20_000),
    ):
        assert as_csv(roughcut, save(roughcut, packed)) == "a,b\n1,2\n3,4\n"
    assert "needs the dictionary" in roughcut.error(
        65, "inspect", save(roughcut, zstd_frame(head, dictionary=b"\7"))
    )


@pytest.mark.parametrize(
    "content",
    [
        b"r\2\1\0\2\0" + bytes(99),
        b"$FL2@(#) SPSS DATA FILE" + b" " * 41 + b"\2\0\0\0",
        bytes(12) + b"\xc2\xea\x81\x60",
        gzip.compress(b"X\n\0\0\0\3\0\4\2\2"),
    ],
    ids=["Stata", "SPSS", "SAS", "RDS"],
)
def test_a_binary_file_is_no_text_table(roughcut, content):
    message = roughcut.error(65, "inspect", save(roughcut, content))
    assert "no text table" in message and "--encoding" not in message


def hdf5(roughcut, **settings):
    return h5py.File(roughcut.folder / "t.h5", "w", **settings)


@both_rank_counts
def test_matlab_matrices(roughcut, ranks):
    matrix = np.arange(300_000.0).reshape(-1, 3)
    with hdf5(roughcut, userblock_size=512) as file:
        file["X"] = matrix
    plain = roughcut.json("inspect", "t.h5", ranks=ranks)
    with hdf5(roughcut, userblock_size=512) as file:
        file.create_dataset("X", data=matrix.T, compression="gzip").attrs["MATLAB_class"] = np.bytes_(
            "double"
        )
    assert plain["rows"] == 100_000
    assert roughcut.json("inspect", "t.h5", ranks=ranks)["fingerprint"] == plain["fingerprint"]


@both_rank_counts
@pytest.mark.parametrize(
    "fill, attributes, first",
    [
        (None, {"_FillValue": -9}, ",0"),
        (None, {"missing_value": [-9, 0]}, '"",'),
        (-9, {}, ",0"),
        (0, {}, "-9,0"),
        (-9, {"_FillValue": -9, "scale_factor": 0.5, "add_offset": 10}, ",10"),
    ],
)
def test_fill_values_are_gaps(roughcut, fill, attributes, first, ranks):
    with hdf5(roughcut) as file:
        file.create_dataset("v", data=[[-9, 0], [1, 2]], dtype="i2", fillvalue=fill).attrs.update(attributes)
    assert as_csv(roughcut, "t.h5", ranks=ranks).splitlines()[1] == first


@both_rank_counts
def test_unwritten_chunks_are_refused_unless_they_are_gaps(roughcut, ranks):
    with hdf5(roughcut) as file:
        file.create_dataset("X", (80, 3), "f8", chunks=(10, 3), compression="gzip")[:70] = 1
        file.create_dataset("gappy", (80, 3), "f8", chunks=(10, 3), fillvalue=np.nan)[:70] = 1
    assert "never written" in roughcut.error(65, "inspect", "t.h5", "--dataset", "X", ranks=ranks)
    assert roughcut.json("inspect", "t.h5", "--dataset", "gappy", ranks=ranks)["columns"][0]["missing"] == 10


@pytest.mark.parametrize("settings", [{"locking": True}, {"libver": "latest", "locking": False}])
def test_a_file_that_is_open_for_writing_is_refused(roughcut, settings):
    with hdf5(roughcut, **settings) as file:
        file["X"] = np.ones((5, 2))
        file.flush()
        assert "open for writ" in roughcut.error(65, "inspect", "t.h5", ranks=3)
    assert roughcut.json("inspect", "t.h5")["rows"] == 5


def test_a_missing_filter_is_named(roughcut):
    with hdf5(roughcut) as file:
        file.create_dataset("X", (5, 2), "f8", compression=300, allow_unknown_filter=True)
    assert "needs the filter" in roughcut.error(65, "inspect", "t.h5")


def test_a_table_in_several_datasets_is_never_read_in_part(roughcut):
    with hdf5(roughcut) as file:
        file["X"] = np.ones((5, 2))
        file["y"] = np.arange(5)
    assert "not 'y'" in roughcut.json("inspect", "t.h5")["notes"][0]
    with h5py.File(roughcut.folder / "t.h5", "a") as file:
        file["colour"] = list("abcab")
    assert "spread over 'X' and 'colour', 'y'" in roughcut.error(65, "inspect", "t.h5", ranks=3)
    assert roughcut.json("inspect", "t.h5", "--dataset", "X")["rows"] == 5
    with hdf5(roughcut) as file:
        file["df/block0_values"] = np.ones((5, 2))
        file["df"].attrs["pandas_type"] = "frame"
    assert "pandas" in roughcut.error(65, "inspect", "t.h5")
