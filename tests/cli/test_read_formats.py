"""Every format, on several ranks, in parts, compressed, and at the limits."""

import bz2
import gzip
import io
import lzma
import random

import h5py
import numpy as np
import pytest


def save(roughcut, name, content):
    (roughcut.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def as_csv(roughcut, *words):
    roughcut.run("convert", *words, "-o", "out.csv", "--overwrite")
    return (roughcut.folder / "out.csv").read_text()


def fingerprint(roughcut, *words, **settings):
    return roughcut.json("inspect", *words, **settings)["fingerprint"]


ARFF = r"""% a comment
@RELATION 'a test'
@attribute 'first name' string
@attribute size REAL
@attribute grade {2, 1, NA, 'a, b'}
@attribute day date "dd/MM/yyyy"
@data
'O\'Hara', 1.5, 1, 01/02/2024 % a comment
?,?,NA,?

"?"  -2  'a, b'  03/04/2024
"""
CXT = "B\n\n3\n2\n\nfrog\ndog\nreed\nswims\nhas legs\nXX\n.X\n..\n"


def test_arff(roughcut):
    assert as_csv(roughcut, save(roughcut, "t.arff", ARFF)) == (
        'first name,size,grade,day\nO\'Hara,1.5,1,2024-02-01\n,,NA,\n?,-2,"a, b",2024-04-03\n'
    )


def test_sparse_arff_implies_zero_and_the_first_value(roughcut):
    content = "@relation r\n@attribute a numeric\n@attribute b {y,x}\n@data\n{1 x}\n{}\n{0 ?, 1 y}\n"
    assert as_csv(roughcut, save(roughcut, "t.arff", content)) == "a,b\n0,x\n0,y\n,y\n"


def test_libsvm_parts_share_their_columns(roughcut):
    parts = save(roughcut, "a", "+1 1:0.5 # note\n-1\n"), save(roughcut, "b", "2 qid:7 3:-4\n")
    assert as_csv(roughcut, *parts) == "V1,V2,V3,label\n0.5,0,0,1\n0,0,0,-1\n0,0,-4,2\n"
    assert as_csv(roughcut, save(roughcut, "c", "1,2 0:3 1:4\n")) == 'V0,V1,label\n3,4,"1,2"\n'


def test_a_context_is_columns_of_0_and_1(roughcut):
    assert as_csv(roughcut, save(roughcut, "t.cxt", CXT)) == "swims,has legs\n1,1\n0,1\n0,0\n"


def test_plain_hdf5_datasets(roughcut):
    with h5py.File(roughcut.folder / "t.h5", "w") as file:
        file.create_dataset("group/x", data=np.array([[1.5, np.nan], [3, 4]], "f4"), compression="gzip")
        file["y"] = [True, False]
    assert as_csv(roughcut, "t.h5", "--labels", "t.h5") == "V1,V2,label\n1.5,,1\n3,4,0\n"
    with h5py.File(roughcut.folder / "t.h5", "a") as file:
        file["z"] = [[1, 2], [3, np.inf]]
    assert "--dataset" in roughcut.error(65, "inspect", "t.h5")
    assert "row 2, column 2 is infinite" in roughcut.error(65, "inspect", "t.h5", "--dataset", "z")


def test_the_hdf5_table_reads_with_h5py_alone(roughcut):
    roughcut.run("convert", save(roughcut, "t.arff", ARFF), "-o", "t.h5")
    with h5py.File(roughcut.folder / "t.h5") as file:
        assert list(file["types"].asstr()) == ["category", "number", "category", "date"]
        assert file["numbers"].chunks == (1, 3)
        np.testing.assert_array_equal(file["numbers"][0], [1.5, np.nan, -2])
        assert list(file["codes"][0]) == [0, -1, 1] and list(file["levels/1"].asstr()) == ["O'Hara", "?"]
    assert as_csv(roughcut, "t.h5") == as_csv(roughcut, "t.arff")
    with h5py.File(roughcut.folder / "t.h5", "a") as file:
        file["codes"][0, 2] = 9
    assert "row 3, column 1" in roughcut.error(65, "inspect", "t.h5")


@pytest.mark.parametrize("ending, module", [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", None)])
def test_compression_both_ways(roughcut, ending, module):
    content = "a,b\n" + "".join(f"{i},x{i % 7}\n" for i in range(500))
    name = f"t.csv.{ending}"
    roughcut.run("convert", save(roughcut, "t.csv", content), "-o", name)
    packed = (roughcut.folder / name).read_bytes()
    assert module.decompress(packed).decode() == content if module else packed[:4] == b"\x28\xb5\x2f\xfd"
    assert as_csv(roughcut, name) == content
    assert "cut short" in roughcut.error(65, "inspect", save(roughcut, name, packed[:-3]))


def test_gzip_members_are_joined_and_checked(roughcut):
    content = ("a,b\n" + "".join(f"{i * i},x{i % 7}\n" for i in range(30_000))).encode()
    cuts = [0, 0, *np.sort(np.random.default_rng(1).integers(0, len(content), 4000)), len(content)]
    packed = io.BytesIO()
    for start, end in zip(cuts, cuts[1:]):
        with gzip.GzipFile("a name that makes the header long", "wb", start % 10, packed, 0) as member:
            member.write(content[start:end])
    whole = packed.getvalue()
    assert as_csv(roughcut, save(roughcut, "t.gz", whole)) == content.decode()
    wrong_checksum = whole[:-8] + bytes([whole[-8] ^ 1]) + whole[-7:]
    for damaged in (wrong_checksum, whole + b"no gzip header at all", whole + whole[:20], whole[:-1]):
        assert "damaged or cut short" in roughcut.error(65, "inspect", save(roughcut, "t.gz", damaged))


def test_standard_input(roughcut):
    report = roughcut.json("inspect", "-", input="a;b\n" + "1;1,5\n" * 9 + "x;2\n" * 9)
    assert [column["distinct"] for column in report["columns"]] == [2, 2]


def test_parts_and_labels(roughcut):
    parts = save(roughcut, "a.tsv", "x\ty\n1\tp\n"), save(roughcut, "b.tsv", "2\tq\n3\tp\n4\tq\n")
    labels = save(roughcut, "l", "-1\r\n1\r\n-1\r\n1\r\n")
    assert as_csv(roughcut, *parts, "--labels", labels) == "x,y,label\n1,p,-1\n2,q,1\n3,p,-1\n4,q,1\n"
    assert roughcut.json("inspect", *parts, "--labels", labels, ranks=3)["target"] == "label"
    assert "4 labels, but the table has 1 row" in roughcut.error(65, "inspect", parts[0], "--labels", labels)
    other = save(roughcut, "c.tsv", "y\tx\np\t1\n")
    assert "column 1 is 'y' in c.tsv" in roughcut.error(65, "inspect", parts[0], other)


def long_csv(rows):
    """Some cells hold quoted lines that look like rows, so that no byte range can be read on its own."""
    draw = random.Random(1)
    notes = ['"1,2,x\r\n3,4,""y"""', '5" disk', "", '"' + "7,8,z\n" * 40 + '"']
    return "n,x,note\r\n" + "".join(f"{i},{draw.random()},{draw.choice(notes)}\r\n" for i in range(rows))


def long_files(roughcut):
    matrix = np.random.default_rng(1).integers(0, 9, (80_000, 7))
    with h5py.File(roughcut.folder / "plain.h5", "w") as file:
        file["x"] = matrix
    rows = matrix.tolist()
    pairs = [[f"{j}:{x}" for j, x in enumerate(row[1:], 1) if x] for row in rows[:30_000]]
    header = "@relation r\n" + "".join(f"@attribute V{j} numeric\n" for j in range(1, 8)) + "@data\n"
    marks = "".join("".join(".X"[x % 2] for x in row) + "\n" for row in rows)
    files = [
        save(roughcut, "t.csv", long_csv(15_000)),
        save(roughcut, "t.csv.gz", gzip.compress(long_csv(15_000).encode(), 1)),
        "t.h5",
        "plain.h5",
        save(roughcut, "t.arff", header + "".join(",".join(map(str, row)) + "\n" for row in rows)),
        save(roughcut, "t.svm", "".join(f"{row[0]} {' '.join(p)}\n" for row, p in zip(rows, pairs))),
        save(roughcut, "t.cxt", "B\n\n80000\n7\n\n" + "o\n" * 80_000 + "\n".join("abcdefg\n")[:-1] + marks),
    ]
    roughcut.run("convert", "t.csv", "-o", "t.h5", ranks=2)
    return files


def test_every_reader_gives_one_table_on_any_number_of_ranks(roughcut):
    prints = {}
    for name in long_files(roughcut):
        prints[name] = fingerprint(roughcut, name, "--threads", 3)
        for ranks in (2, 5):
            assert fingerprint(roughcut, name, "--threads", 1, ranks=ranks) == prints[name], (name, ranks)
    assert prints["t.csv"] == prints["t.csv.gz"] == prints["t.h5"]
    assert prints["plain.h5"] == prints["t.arff"] != prints["t.csv"]
    assert roughcut.json("inspect", "t.csv")["rows"] == 15_000


@pytest.mark.parametrize("last, cause", [("1,2\n", ": the row has 2 cells"), ("1,oops,x\n", ", column 'x'")])
def test_an_error_on_the_last_rank_has_its_true_line(roughcut, last, cause):
    content = long_csv(13_500)
    line = content.count("\n") + 1
    name = save(roughcut, "t.csv", content + last)
    assert f"line {line}{cause}" in roughcut.error(65, "inspect", name, "--threads", 1, ranks=5)


@pytest.mark.parametrize(
    "content, cause",
    [
        (ARFF + "x,1,3,?\n", "line 12: '3' is not among the values declared for 'grade'"),
        (ARFF + "x,big,1,?\n", "line 12, column 'size': 'big' is not a number"),
        (ARFF + "x,1\n", "line 12: the row has 2 cells"),
        (ARFF + "{9 1}\n", "line 12: '9' is no index"),
        (ARFF + "x,1,1,?,{2}\n", "line 12: rows with weights"),
        ("1 1:2\n1 3:1 2:1\n", "line 2: indices must rise"),
        (CXT + "X.\n", "claims 3 objects, but has 4 rows"),
        (CXT.replace(".X", "-X"), "line 12: mark 1"),
        ("1 4000000000:1\n", "limit of 2000000 columns"),
        ("B\n\n999999999999\n5\n\na\n", "claims 999999999999 objects"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(roughcut, content, cause):
    assert cause in roughcut.error(65, "inspect", save(roughcut, "t", content))


def test_limits(roughcut):
    def refusal(content, *options):
        return roughcut.error(65, "inspect", save(roughcut, "t", content), *options)

    assert "line 3: a cell is longer than the limit of 1 MiB" in refusal("a,b\n1,x\n2," + "y" * 1_100_000)
    assert "limit of 64 MiB" in refusal(gzip.compress(b"x" * 70_000_000, 1))
    assert "limit of 2000000 columns" in refusal(("a," * 2_000_001 + "\n") * 2, "--separator", ",")
    sparse = save(roughcut, "t", "1 1999999:1\n" * 200_000)
    assert "does not fit in memory" in roughcut.error(65, "convert", sparse, "-o", "t.h5")
    assert "does not fit in memory" in refusal("a,b\n" + "1,2\n" * 100_000, "--memory", 1)
    assert "does not fit in memory" in refusal(gzip.compress(b"0,0,0,0\n" * 8_000_000), "--memory", 200)
    with h5py.File(roughcut.folder / "t.h5", "w") as file:
        file.create_dataset("x", (10**9, 10**5), "f8", chunks=(10, 10))[0, 0] = 1
    assert "does not fit in memory" in roughcut.error(65, "inspect", "t.h5")


def test_inspect_says_what_would_be_left_out(roughcut):
    name = roughcut.table({"id": range(1, 11), "same": ["x"] * 10, "x": [1.5, ""] * 5, "y": "ab" * 5})
    report = roughcut.json("inspect", name, "--target", "y")
    assert [(c["type"], c["missing"], c["distinct"], c["left_out"]) for c in report["columns"]] == [
        ("numeric", 0, 10, "identifier: a row counter"),
        ("categorical", 0, 1, "one value"),
        ("numeric", 5, 1, None),
        ("categorical", 0, 2, None),
    ]
    assert report["bytes_per_rank"] >= 320 and report["seconds"]["read"] > 0
    text = roughcut.run("inspect", name).stdout
    assert "1 to 10" in text and "would be left out: one value" in text and "MB a rank" in text
