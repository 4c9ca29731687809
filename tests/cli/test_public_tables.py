"""Extra tests on public tables and their expected values."""

import json
from pathlib import Path

import pytest

MADELON = "29 49 65 106 129 154 242 282 319 337 339 379 434 443 452 454 456 473 476 494"


@pytest.fixture
def tables(public):
    return public / "data" / "clean"


@pytest.fixture
def expected(public):
    return json.loads((public / "expected.json").read_text())


def test_expected_scores(roughcut, tables, expected):
    checked = 0
    for entry in expected["scores"]:
        words = [tables / entry["table"], "--target", entry["target"], "--attributes", entry["attributes"]]
        closed = "--closure none" not in entry["options"]
        for measure in entry.keys() - {"table", "target", "attributes", "options"}:
            for engine in ["auto", "blocks"] if closed else ["auto"]:
                result = roughcut.json(
                    "score", *words, *entry["options"].split(), "--measure", measure, "--engine", engine
                )
                tolerance = 1e-9 if closed and engine == "auto" else 1e-6
                assert result["value"] == pytest.approx(entry[measure], abs=tolerance), (
                    entry,
                    measure,
                    engine,
                )
                checked += 1
    assert checked > 100


@pytest.mark.parametrize("ranks", [0, 3])
def test_expected_selections(roughcut, tables, expected, ranks):
    assert expected["selections"]
    for entry in expected["selections"]:
        words = [tables / entry["table"], "--target", entry["target"], *entry["options"].split()]
        result = roughcut.json("select", *words, ranks=ranks)
        assert result["selected"] == entry["selected"], entry
        if "values" in entry:
            assert [step["value"] for step in result["steps"]] == pytest.approx(entry["values"], abs=1e-6)


def test_default_method_on_known_tables(roughcut, tables):
    def selected(name, target):
        return roughcut.json("select", tables / name, "--target", target)["selected"]

    assert sorted(selected("monks1.csv", "class")) == ["a1", "a2", "a5"]
    assert "customerID" not in selected("telco_churn.csv.gz", "Churn")
    assert set() < set(selected("madelon.csv.gz", "Class")) <= {f"V{number}" for number in MADELON.split()}


def test_kdd_churn(roughcut, tables):
    words = [tables / "kdd2009_union.csv.gz", "--target", "churn", "-o", "churn.h5"]
    done = roughcut.run("select", *words, ranks=2)
    selected = roughcut.json("show", "churn.h5")["selected"]
    assert len(selected) <= 15 and "Var126" in selected
    assert "\r" not in done.stderr and "\x1b" not in done.stderr


def test_the_cebarknc_study(roughcut, tables):
    config = Path(__file__).parents[2] / "docs" / "examples" / "cebarknc-churn.conf"
    result = roughcut.json("select", tables / "kdd2009_union.csv.gz", "--config", config, ranks=3)
    assert (result["candidates"], len(result["trials"])) == (76, 76)
    assert result["full_value"] == pytest.approx(0, abs=1e-9)
    assert result["selected"] and result["value"] <= 5e-6
