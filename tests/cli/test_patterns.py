"""Patterns, wherever columns are named."""

import numpy as np
import pytest

from jobs import answer

NAMES = ["StreamingTV", "StreamingMovies", "a_id", "b_id", "rate*", "rate[%]", "aba"]


@pytest.fixture
def table(roughcut):
    cells = np.random.default_rng(1).integers(4, size=(len(NAMES), 200))
    return roughcut.table(dict(zip(NAMES, cells)) | {"Churn": (cells[0] + cells[2]) % 2})


@pytest.mark.parametrize(
    "pattern, names",
    [
        ("Streaming*", NAMES[:2]),
        ("*_id", NAMES[2:4]),
        ("S*i*s", ["StreamingMovies"]),
        ("a*a,a*", ["a_id", "aba"]),
        ("*[%]", ["rate[%]"]),
        ("rate*", ["rate*"]),
    ],
)
def test_a_star_stands_for_any_text_unless_it_is_in_a_header(roughcut, table, pattern, names):
    assert list(roughcut.json("select", table, "--target", "Churn", "--ignore", pattern)["dropped"]) == names


@pytest.mark.parametrize(
    "words",
    [
        ("select", "--require"),
        ("select", "--categorical"),
        ("select", "--method", "jmi", "--count", 3, "--require"),
        ("select", "--method", "mear", "--ignore"),
        ("score", "--attributes"),
        ("rules", "--attributes"),
    ],
)
def test_a_pattern_equals_the_list_that_it_fits(roughcut, table, words):
    by_pattern = roughcut.json(*words, "Stream*", table, "--target", "Ch*", ranks=2)
    assert answer(by_pattern) == answer(
        roughcut.json(*words, ",".join(NAMES[:2]), table, "--target", "Churn")
    )


def test_a_pattern_takes_a_weight(roughcut, table):
    words = "score", table, "--target", "Churn", "--attributes"
    assert answer(roughcut.json(*words, "*_id:2")) == answer(roughcut.json(*words, "a_id:2,b_id:2"))


def test_a_pattern_that_fits_too_few_or_too_many_is_an_error(roughcut, table):
    assert "no column fits the pattern 'ab*ba'" in roughcut.error(64, "inspect", table, "--ignore", "ab*ba")
    assert "fits both 'a_id' and 'b_id'" in roughcut.error(64, "select", table, "--target", "*_id")
