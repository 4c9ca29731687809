"""select --method pawlak and cebarkcc, --kernel equal, and reducts."""

import itertools
import json

import numpy as np
import pytest

RUN_KEYS = ("seconds", "per_rank", "ranks", "threads", "options")

# Rows 1 and 2 clash, and so do rows 3 to 7; class z has no block to itself.
ROUGH = {
    "a": list("ppqqqqqrrs"),
    "b": list("uuuuuuuuvv"),
    "class": list("xzyyyyxxyx"),
}


def answer(result):
    return {key: value for key, value in result.items() if key not in RUN_KEYS}


def parity(bits):
    rows = list(itertools.product((0, 1), repeat=bits + 1))
    columns = {f"b{place}": [row[place] for row in rows] for place in range(bits + 1)}
    return {**columns, "class": [sum(row[:bits]) % 2 for row in rows]}


def mixed(rows=400):
    random = np.random.default_rng(3)
    x, y = random.normal(size=(2, rows)).round(2)
    columns = {"x": x, "y": [cell if cell < 1.2 else "" for cell in y]}
    columns |= {f"c{place}": random.choice(list("pqr"), rows) for place in range(6)}
    return {**columns, "class": np.digitize(x + y + random.normal(0, 0.4, rows), [-0.7, 0.7])}


@pytest.mark.parametrize("method", ["pawlak", "cebarkcc"])
def test_parity_needs_every_bit_but_the_spare(roughcut, method):
    result = roughcut.json("select", roughcut.table(parity(4)), "--target", "class", "--method", method)
    assert result["selected"] == result["core"] == ["b0", "b1", "b2", "b3"]
    assert result["dependency"] == 1


def test_interchangeable_columns_give_two_reducts_and_the_earlier_is_selected(roughcut):
    columns = parity(2)
    table = roughcut.table({**columns, "twin": ["no" if bit else "yes" for bit in columns["b1"]]})
    found = roughcut.json("reducts", table, "--target", "class")
    assert (found["reducts"], found["core"], found["complete"]) == (
        [["b0", "b1"], ["b0", "twin"]],
        ["b0"],
        True,
    )
    assert roughcut.json("select", table, "--target", "class", "--method", "pawlak")["selected"] == [
        "b0",
        "b1",
    ]


def test_a_tie_goes_to_the_column_with_fewest_blocks(roughcut):
    table = roughcut.table({"fine": list("pqrspqrs"), "coarse": list("uuvvuuvv"), "class": list("xxyyxxyy")})
    assert roughcut.json("select", table, "--target", "class", "--method", "cebarkcc")["selected"] == [
        "coarse"
    ]


def test_approximations_of_an_inconsistent_table(roughcut):
    words = "select", roughcut.table(ROUGH), "--target", "class", "--method", "pawlak", "--list-rows"
    result = roughcut.json(*words, "-o", "r.h5")
    assert result["dependency"] == result["value"] == 0.3
    assert [(one["class"], one["lower_rows"], one["upper_rows"]) for one in result["approximations"]] == [
        ("x", [8, 10], [1, 2, 3, 4, 5, 6, 7, 8, 10]),
        ("z", [], [1, 2]),
        ("y", [9], [3, 4, 5, 6, 7, 9]),
    ]
    assert roughcut.json("show", "r.h5") == result
    text = roughcut.run("show", "r.h5").stdout
    assert "Core: a, b" in text and "Dependency: 0.300000" in text

    ziarko = roughcut.json(*words, "--precision", 0.8)
    assert ziarko["dependency"] == ziarko["value"] == 0.8
    assert [(one["lower"], one["upper"]) for one in ziarko["approximations"]] == [(2, 4), (0, 2), (6, 6)]


def test_without_a_target_a_reduct_keeps_the_partition(roughcut):
    table = roughcut.table(parity(2))
    result = roughcut.json("select", table, "--method", "pawlak")
    assert (result["selected"], result["core"], result["blocks"]) == (["b2", "b0", "b1"], ["b2"], 8)
    assert len(roughcut.json("reducts", table)["reducts"]) == 3


def test_what_is_preserved_decides_the_reducts(roughcut):
    table = roughcut.table({"a": list("ppqqqr"), "b": list("uuuuuv"), "class": list("xyxyyx")})
    words = "reducts", table, "--target", "class"
    assert roughcut.json(*words)["reducts"] == [["a"], ["b"]]
    assert roughcut.json(*words, "--preserve", "distribution")["reducts"] == [["a"]]


def test_reducts_stop_at_their_limits_and_say_so(roughcut):
    random = np.random.default_rng(1)
    table = roughcut.table({f"c{place}": random.integers(0, 2, 200) for place in range(80)})
    text = roughcut.run("reducts", table, "--target", "c0", "--max-reducts", 5, "-o", "r.h5").stdout
    assert text.startswith("Found 5 reducts. The list is incomplete")
    assert roughcut.json("show", "r.h5")["complete"] is False
    timed = roughcut.run("reducts", table, "--max-reducts", 10**8, "--time-limit", 0.01).stdout
    assert "incomplete: the search reached --time-limit" in timed


@pytest.mark.parametrize(
    "words",
    [
        ("select", "--method", "cebarkcc"),
        ("select", "--method", "pawlak", "--precision", 0.7, "--list-rows", "--discretize", "width"),
        ("select", "--kernel", "equal", "--floor", 0, "--group", "c5"),
        ("reducts", "--missing", "mean"),
    ],
)
def test_three_ranks_give_the_same_bits(roughcut, words):
    words = words[0], roughcut.table(mixed()), "--target", "class", *words[1:]
    assert answer(roughcut.json(*words, ranks=3)) == answer(roughcut.json(*words, "--threads", 2))


@pytest.mark.parametrize("target", ["class", "x"])
@pytest.mark.parametrize("measure", ["conditional-entropy", "monotone-entropy", "dependency", "loo-entropy"])
def test_the_equal_kernel_scores_as_blocks_do(roughcut, target, measure):
    words = "score", roughcut.table(mixed()), "--target", target, "--attributes", "c0,c1,c2,c3"
    words += "--measure", measure, "--kernel", "equal", "--floor", 0
    expected = roughcut.json(*words, "--engine", "blocks")["value"]
    assert roughcut.json(*words)["value"] == pytest.approx(expected, abs=1e-6)


def test_other_searches_and_relations_see_the_same_intervals(roughcut):
    words = "select", roughcut.table(mixed()), "--target", "class", "--method", "cebarkcc"
    crisp = roughcut.json(*words, "--search", "backward")
    blocks = roughcut.json(*words, "--search", "backward", "--engine", "blocks")
    assert crisp["selected"] == blocks["selected"] and crisp["cuts"] == blocks["cuts"]
    assert crisp["value"] == pytest.approx(blocks["value"], abs=1e-6)
    tolerant = roughcut.json(*words, "--missing", "any")
    assert "approximations" not in tolerant and tolerant["value"] != crisp["value"]


@pytest.mark.parametrize(
    "words, complaint",
    [
        (("select", "--method", "pawlak", "--target", "class", "--precision", 0.2), "above 0.5"),
        (("select", "--method", "pawlak", "--precision", 0.9), "needs a target"),
        (("select", "--method", "pawlak", "--discretize", "mdl"), "needs --target"),
        (("select", "--target", "class", "--discretize", "mdl"), "does not apply"),
        (("reducts", "--missing", "any"), "one of value, mean"),
        (("reducts", "--attributes", "aa"), "did you mean 'a'"),
    ],
)
def test_mistakes_are_refused(roughcut, words, complaint):
    assert complaint in roughcut.error(64, words[0], roughcut.table(ROUGH), *words[1:])


def test_all_reducts_of_public_tables(roughcut, public):
    for case in json.loads((public / "expected.json").read_text())["all_reducts"]:
        for ranks in (0, 3):
            table = public / "data/clean" / case["table"]
            found = roughcut.json("reducts", table, "--target", case["target"], ranks=ranks)
            assert found["complete"] and sorted(found["reducts"]) == sorted(case["reducts"])


def test_mdl_cuts_of_wine_are_wekas(roughcut, public):
    # From weka.filters.supervised.attribute.Discretize, version 3.6.14.
    weka = [[12.185, 12.78], [1.42, 2.235], [2.03], [17.9], [88.5], [1.84, 2.335], [0.975, 1.575, 2.31]]
    weka += [[0.395], [1.27], [3.46, 7.55], [0.785, 0.975, 1.295], [2.115, 2.475], [468, 755, 987.5]]
    words = "select", public / "data/clean/wine.csv", "--target", "class", "--method", "pawlak"
    for ranks in (0, 3):
        assert [cut["points"] for cut in roughcut.json(*words, ranks=ranks)["cuts"]] == weka
