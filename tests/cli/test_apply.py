"""Handing the reduced table back."""

import h5py
import pytest

TABLE = """Export
noise;zip;note;y
1;08123;=1+1;a
2;1.50;-cmd;b
1;-3e2;"say ""x"", y";c
2;NA;+;d
"""
REDUCED = 'zip,note,y\n08123,\'=1+1,a\n1.50,\'-cmd,b\n-3e2,"say ""x"", y",c\nNA,+,d\n'


@pytest.fixture
def selected(roughcut):
    (roughcut.folder / "t.csv").write_text(TABLE)
    roughcut.run("select", "t.csv", "--target", "y", "--require", "zip,note", "--count", 2, "-o", "r.h5")
    return roughcut


def reduced(roughcut, *words, **settings):
    roughcut.run("apply", "r.h5", *words, "-o", "out.csv", "--overwrite", **settings)
    return (roughcut.folder / "out.csv").read_text()


def test_values_stay_as_they_were_and_formulas_stay_text(selected):
    assert reduced(selected, "t.csv") == reduced(selected, "t.csv", ranks=3) == REDUCED


def test_hdf5_holds_typed_columns(selected):
    selected.run("apply", "r.h5", "t.csv", "-o", "out.h5")
    with h5py.File(selected.folder / "out.h5") as file:
        assert list(file["names"].asstr()) == ["zip", "note", "y"]
        assert list(file["numbers"][0, :3]) == [8123, 1.5, -300] and file["levels/2"][0] == b"=1+1"


def test_a_later_table_may_lack_the_target_and_hold_anything_elsewhere(selected):
    later = selected.table({"note": ["p", "q", "p"], "noise": [1.5, "inf", 2.5], "zip": ["007", "", "1.0"]})
    assert reduced(selected, later) == "zip,note\n007,p\n,q\n1.0,p\n"


def test_a_missing_column_is_refused_and_nothing_is_written(selected):
    later = selected.table({"notes": ["p"], "zip": [1]})
    assert "'note'; did you mean 'notes'" in selected.error(65, "apply", "r.h5", later, "-o", "out.csv")
    assert "not compressed" in selected.error(64, "apply", "r.h5", "t.csv", "-o", "out.h5.gz")
    assert "exists" in selected.error(73, "apply", "r.h5", "t.csv", "-o", later)
    assert sorted(path.name for path in selected.folder.iterdir()) == ["r.h5", "t.csv", later]


def test_options_on_layout_hold_for_the_same_file_alone(roughcut):
    (roughcut.folder / "t.csv").write_text("x,w\n1.5,a\n2.5,a\n3.5,b\ngone,b\nend\n")
    (roughcut.folder / "l").write_text("0\n0\n1\n1\n")
    options = ["--labels", "l", "--skip-footer", 1, "--na-also", "gone", "--categorical", "w"]
    roughcut.run("select", "t.csv", *options, "--require", "x", "--count", 1, "-o", "r.h5")
    assert reduced(roughcut, "t.csv") == "x,label\n1.5,0\n2.5,0\n3.5,1\ngone,1\n"
    assert reduced(roughcut, roughcut.table({"x": [0.5, "gone", 7.5]})) == "x\n0.5\ngone\n7.5\n"


def test_cells_that_need_their_files_layout_are_written_plainly(roughcut):
    (roughcut.folder / "t.csv").write_text(
        "v;w;zip;day;y\n1.500;0,5;007;01/02/2024;p\n2.500;2;008;03/04/2024;q\n"
    )
    options = ["--target", "y", "--decimal", "comma", "--dates", "dmy"]
    roughcut.run("select", "t.csv", *options, "--require", "v,w,zip,day", "--count", 4, "-o", "r.h5")
    plain = "v,w,zip,day,y\n1500,0.5,007,2024-02-01,p\n2500,2,008,2024-04-03,q\n"
    assert reduced(roughcut, "t.csv") == reduced(roughcut, "t.csv", ranks=2) == plain
    (roughcut.folder / "again.csv").write_text(plain)
    assert reduced(roughcut, "again.csv") == plain


@pytest.mark.parametrize("name", ["out.cxt", "out.ARFF.gz", "out.xlsx"])
def test_a_name_that_promises_another_format_is_refused(selected, name):
    for words in ("apply", "r.h5", "t.csv"), ("convert", "t.csv"), ("generate", "--rows", 5):
        assert "is not written as" in selected.error(64, *words, "-o", name)
    assert sorted(path.name for path in selected.folder.iterdir()) == ["r.h5", "t.csv"]
