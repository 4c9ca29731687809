"""Runs under the limits that clusters set, and on tables that are far wider than their content."""

import resource

import h5py
import numpy as np
import pytest

from jobs import answer

TABLE = ("t.csv", "--target", "target")
MODELS = "tree,forest,boosting,logistic,network,bayes,kmeans,id3"


def limit_address_space():
    """As ulimit -v 2000000 does."""
    resource.setrlimit(resource.RLIMIT_AS, (2_048_000_000, 2_048_000_000))


@pytest.mark.parametrize("ranks, threads", [(0, 64), (2, 2)])
def test_every_command_runs_in_2_gb_of_address_space(roughcut, ranks, threads):
    for words in [
        ("generate", "--rows", 300, "--columns", 8, "-o", "t.csv"),
        ("inspect", *TABLE),
        ("convert", "t.csv", "-o", "t.h5"),
        ("select", *TABLE, "-o", "selection.h5"),
        ("show", "selection.h5", "--html", "selection.html"),
        ("apply", "selection.h5", "t.csv", "-o", "reduced.csv"),
        ("score", *TABLE, "--attributes", "x1,x2"),
        ("evaluate", *TABLE, "--models", MODELS, "--folds", 10),
        ("reducts", *TABLE),
        ("rules", *TABLE, "-o", "rules.h5"),
        ("predict", "rules.h5", "t.csv"),
        ("select", *TABLE, "--method", "mear", "-o", "context.h5"),
        ("update", "context.h5", "--add-rows", "t.csv", "-o", "updated.h5"),
    ]:
        roughcut.run(*words, "--threads", threads, ranks=ranks, preexec_fn=limit_address_space)


@pytest.fixture
def wide(roughcut):
    """Of two million columns, the rows list about 3,600. V7 and V9 tell the label."""
    random = np.random.default_rng(1)
    with open(roughcut.folder / "wide.svm", "w") as file:
        for row in range(400):
            indices = {7 + 2 * (row % 2), *random.integers(10, 1_999_999, 9)} | (
                {1_999_999} if row == 0 else set()
            )
            print(row % 2, *(f"{index}:1" for index in sorted(indices)), file=file)
    return "wide.svm", "--target", "label", "--method", "jmi", "--count", 2


def test_columns_that_no_row_lists_are_left_out_of_a_very_wide_table(roughcut, wide):
    result = roughcut.json("select", *wide, "--ignore", "V7,V8", "-o", "r.h5")
    assert result["selected"][0] == "V9" and result["dropped"].keys() == {"V7", "V8"}
    assert f"left out {1_999_999 - result['candidates'] - 2} columns that no row lists" in result["notes"]
    assert answer(roughcut.json("select", *wide, "--ignore", "V7,V8", ranks=3)) == answer(result)
    with h5py.File(roughcut.folder / "r.h5") as file:
        assert file["state/table_columns"].shape == (2_000_000,)


def test_positions_count_the_columns_that_no_row_lists(roughcut):
    rows = [f"{row % 2} {7 + 2 * (row % 2)}:1 150000:{row % 3}" for row in range(30)]
    (roughcut.folder / "t.svm").write_text("\n".join(rows))
    words = "select", "t.svm", "--target", "label", "--method", "jmi", "--count", 1
    assert roughcut.json(*words, "--ignore", 7)["selected"] == ["V9"]
