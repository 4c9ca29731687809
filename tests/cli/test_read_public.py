"""Public tables as they were published, against their clean copies."""

import csv
import gzip
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

# The clean copy, the published files, and the place of the class among their columns if it is not last.
PUBLISHED = [
    ("abalone.csv", ["abalone/abalone.data"], -1),
    ("adult.csv.gz", ["adult/adult.data", "adult/adult.test"], -1),
    ("bank_marketing.csv.gz", ["bank_marketing/bank-full.csv"], -1),
    ("car.csv", ["car/car.data"], -1),
    ("crx.csv", ["crx/crx.data"], -1),
    ("dry_bean.csv.gz", ["dry_bean/Dry_Bean_Dataset.arff"], -1),
    ("heart_cleveland.csv", ["heart_cleveland/processed.cleveland.data"], -1),
    ("heart_statlog.csv", ["heart_statlog/heart.dat"], -1),
    ("hepatitis.csv", ["hepatitis/hepatitis.data"], 0),
    ("horse_colic.csv", ["horse_colic/horse-colic.data", "horse_colic/horse-colic.test"], 23),
    ("ionosphere.csv", ["ionosphere/ionosphere.data"], -1),
    ("led7.csv", ["led/led7.tsv.gz"], -1),
    ("led24.csv", ["led/led24.tsv.gz"], -1),
    *((f"monks{n}.csv", [f"monks/monks-{n}.test"], 0) for n in (1, 2, 3)),
    *((f"monks{n}_train.csv", [f"monks/monks-{n}.train"], 0) for n in (1, 2, 3)),
    ("mushroom.csv", ["mushroom/agaricus-lepiota.data"], 0),
    ("sonar.csv", ["sonar/sonar.all-data"], -1),
    ("soybean_large.csv", ["soybean_large/soybean.arff"], -1),
    ("telco_churn.csv.gz", ["telco_churn/Telco-Customer-Churn.csv"], -1),
    ("tic_tac_toe.csv", ["tic_tac_toe/tic-tac-toe.data"], -1),
    ("vote.csv", ["vote/house-votes-84.data"], 0),
    ("wdbc.csv", ["wdbc/wdbc.data"], 1),
    ("wine.csv", ["wine/wine.data"], 0),
    ("wpbc.csv", ["wpbc/wpbc.data"], 1),
    ("zoo.csv", ["zoo/zoo.data"], -1),
]


def frame(path):
    return pd.read_csv(path, keep_default_na=False, na_values=[""], float_precision="round_trip")


def understood(roughcut, *words):
    roughcut.run("convert", *words, "-o", "out.csv", "--overwrite")
    return frame(roughcut.folder / "out.csv")


def assert_same_cells(found, clean):
    pd.testing.assert_frame_equal(
        found.set_axis(clean.columns, axis=1), clean, check_dtype=False, check_exact=True
    )


@pytest.mark.parametrize("clean, files, target", PUBLISHED, ids=[row[0] for row in PUBLISHED])
def test_a_published_table_agrees_with_its_clean_copy(roughcut, public, clean, files, target):
    # The second part of adult ends each class with a full stop.
    options = ["--spellings", "merge"] if clean.startswith("adult") else []
    found = understood(roughcut, *(public / "data/raw" / name for name in files), *options)
    if clean.startswith("monks"):
        found = found.drop(columns="V8")
    found["class, last"] = found.pop(found.columns[target])
    assert_same_cells(found, frame(public / "data/clean" / clean))


def test_madelon_in_parts_with_its_labels(roughcut, public):
    stems = [public / "data/raw/madelon" / f"madelon_{part}" for part in ("train", "valid")]
    words = [word for stem in stems for word in (f"{stem}.data", "--labels", f"{stem}.labels")]
    assert_same_cells(understood(roughcut, *words), frame(public / "data/clean/madelon.csv.gz"))


def test_kdd_as_tabs_and_a_file_of_labels(roughcut, public):
    clean = public / "data/clean/kdd2009_allrows_41cols.csv.gz"
    with gzip.open(clean, "rt") as file:
        lines = ["\t".join(row[:-1]) + "\r\n" for row in csv.reader(file)]
    (roughcut.folder / "train.data").write_text("".join(lines))
    labels = public / "data/raw/kdd2009/orange_small_train_churn.labels"
    assert_same_cells(understood(roughcut, "train.data", "--labels", labels), frame(clean))


def test_the_zipped_kdd_sample_is_read_once_unzipped(roughcut, public):
    archive = public / "data/raw/kdd2009/orange_small_churn_test_data.csv.zip"
    assert "unzip it" in roughcut.error(65, "inspect", archive)
    zipfile.ZipFile(archive).extractall(roughcut.folder)
    clean = frame(public / "data/clean/kdd2009_sample10k.csv.gz").drop(columns="churn")
    assert_same_cells(understood(roughcut, archive.stem).drop(columns="ID"), clean)


def test_clave_is_refused_at_its_first_stray_text(roughcut, public):
    path = public / "data/raw/clave/ClaveVectors_Firm-Teacher_Model.txt"
    assert "line 963: the row has 22 cells where the table has 20: 'error'" in roughcut.error(
        65, "inspect", path
    )


def test_arff_files_have_their_declared_shape(roughcut, public):
    for path in sorted((public / "data/raw/arff").iterdir()):
        lines = [line.strip().lower() for line in path.read_text(errors="replace").split("\n")]
        rows = [line for line in lines[lines.index("@data") + 1 :] if line and line[0] != "%"]  # noqa: E203
        report = roughcut.json("inspect", path)
        assert report["rows"] == len(rows), path
        assert len(report["columns"]) == sum(line.startswith("@attribute") for line in lines), path


def test_libsvm_files_and_contexts_hold_their_cells(roughcut, public):
    for path in sorted((public / "data/raw/libsvm").iterdir()):
        rows = [line.split() for line in path.read_text().splitlines()]
        cells = [{f"V{p.split(':')[0]}": float(p.split(":")[1]) for p in row[1:]} for row in rows]
        found = understood(roughcut, path)
        assert list(found.pop("label")) == [float(row[0]) for row in rows]
        assert_same_cells(found, pd.DataFrame(cells).reindex(columns=found.columns).fillna(0))
    for path in sorted((public / "data/raw/cxt").iterdir()):
        found = understood(roughcut, path)
        marks = path.read_text(encoding="utf-8").split()[-len(found) :]  # noqa: E203
        np.testing.assert_array_equal(found, [[mark == "X" for mark in row] for row in marks])


def test_csv_spectrum(roughcut, public):
    folder = public / "data/raw/csv_spectrum"
    for path in sorted((folder / "csvs").iterdir()):
        if path.stem == "location_coordinates":
            continue
        expected = json.loads((folder / "json" / f"{path.stem}.json").read_text(encoding="utf-8"))
        roughcut.run("convert", path, "-o", "out.csv", "--overwrite")
        with open(roughcut.folder / "out.csv", newline="", encoding="utf-8") as file:
            assert list(csv.DictReader(file)) == expected, path
