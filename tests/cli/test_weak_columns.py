"""What the default method owes to its score tests, and to finding near copies of rows."""

import numpy as np
import pytest


def select(roughcut, cells, y, *words, **settings):
    columns = {f"c{i}": cells[:, i].round(4) for i in range(cells.shape[1])}
    return roughcut.json("select", roughcut.table({**columns, "y": y}), "--target", "y", *words, **settings)


@pytest.mark.parametrize("classes", [2, 4, 0])
def test_keeps_thirty_weak_columns_among_fifty(roughcut, classes):
    random = np.random.default_rng(classes)
    cells = random.normal(size=(2000, 50))
    y = cells[:, :30].sum(axis=1) / 3 + random.logistic(size=2000)
    if classes:
        y = np.searchsorted(np.quantile(y, np.arange(1, classes) / classes), y)
    result = select(roughcut, cells, y)
    weak = sum(int(name[1:]) < 30 for name in result["selected"])
    assert weak >= 27 and len(result["selected"]) - weak <= 2 and 0 in result["weights"]


def test_weak_columns_obey_the_count_on_any_ranks(roughcut):
    random = np.random.default_rng(1)
    cells = random.normal(size=(700, 16))
    y = (cells[:, :14].sum(axis=1) / 2 + random.logistic(size=700) > 0).astype(int)
    for count in (12, 16):
        alone = select(roughcut, cells, y, "--count", count)
        assert len(alone["selected"]) == count and 0 in alone["weights"]
    assert select(roughcut, cells, y, "--count", 16, ranks=3)["steps"] == alone["steps"]


@pytest.mark.parametrize("copied", ["all rows", "one class"])
def test_near_copies_bring_no_noise(roughcut, copied):
    random = np.random.default_rng(2)
    cells = random.normal(size=(500, 20))
    y = (cells[:, 0] + 0.7 * random.normal(size=500) > 0.8).astype(int)
    again = np.arange(500) if copied == "all rows" else np.tile(np.flatnonzero(y), 2)
    cells = np.vstack([cells, cells[again] + 0.1 * random.normal(size=(len(again), 20))])
    result = select(roughcut, cells, np.append(y, y[again]), ranks=2)
    assert result["selected"] == ["c0"] and "nearly repeat" in result["notes"][0]


def test_a_look_alike_is_named_as_runner_up(roughcut):
    random = np.random.default_rng(3)
    cells = random.normal(size=(800, 6))
    cells[:, 4] = cells[:, 1] + 0.3 * cells[:, 4]
    result = select(roughcut, cells, (cells[:, 1] + 0.3 * random.normal(size=800) > 0).astype(int))
    assert result["selected"] == ["c1"]
    assert [(one["pick"], one["runner_up"]) for one in result["runners_up"]] == [("c1", "c4")]
