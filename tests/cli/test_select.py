"""What the default method must find and must not, on tables made here."""

import numpy as np
import pytest

RUN_KEYS = ("seconds", "per_rank", "ranks", "threads", "options")


def answer(result):
    return {key: value for key, value in result.items() if key not in RUN_KEYS}


def noise(seed, rows, count):
    random = np.random.default_rng(seed)
    return random, {f"n{i}": random.normal(size=rows).round(5) for i in range(count)}


def select(roughcut, columns, *words, **settings):
    return roughcut.json("select", roughcut.table(columns), "--target", "y", *words, **settings)


def one_signal(seed, rows, noise_columns):
    random, columns = noise(seed, rows, noise_columns)
    x = random.normal(size=rows).round(5)
    return {**columns, "x": x, "y": (x + 0.7 * random.normal(size=rows) > 0).astype(int)}


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--group", "x3"],
        ["--method", "quickreduct"],
        ["--method", "cebarknc", "--threshold", "5e-6,0.01"],
        ["--method", "hu", "--closure", "subset", "--count", "2"],
    ],
)
def test_same_bits_on_any_ranks_and_threads(roughcut, words):
    roughcut.run("generate", "--rows", 1300, "--columns", 9, "--classes", 3, "-o", "t.csv")
    command = ["select", "t.csv", "--target", "target", *words]
    alone = roughcut.json(*command, "--threads", 1)
    assert alone["selected"]
    for ranks, threads in [(0, 2), (2, 2), (3, 1), (7, 1)]:
        assert answer(roughcut.json(*command, "--threads", threads, ranks=ranks)) == answer(alone)


@pytest.mark.parametrize("method", ["loo", "hu", "cebarknc"])
def test_more_ranks_than_rows(roughcut, method):
    columns = {"a": [1, 1, 5, 6], "b": ["u", "v", "u", ""], "y": [0, 0, 1, 1]}
    alone = select(roughcut, columns, "--method", method)
    assert answer(select(roughcut, columns, "--method", method, ranks=7)) == answer(alone)


def test_finds_the_planted_columns(roughcut):
    for words in (["--columns", 30], ["--columns", 30, "--classes", 0], ["--like", "dense", "--classes", 4]):
        truth = roughcut.json("generate", "--rows", 3000, *words, "-o", "t.csv.gz", "--overwrite")
        assert len(truth["relevant"]) == 5 and len(truth["redundant"]) == 2
        assert set(roughcut.json("select", "t.csv.gz", "--target", "target")["selected"]) == set(
            truth["relevant"]
        )


def weighted(result):
    return ",".join(f"{name}:{weight}" for name, weight in zip(result["selected"], result["weights"]))


@pytest.mark.parametrize("words", [[], ["--group", "x8"]])
def test_local_blocks_pick_what_an_exhaustive_search_picks(roughcut, words):
    roughcut.run("generate", "--rows", 4000, "--columns", 12, "--relevant", 3, "-o", "t.csv")
    table = ["t.csv", "--target", "target", *words]
    local, exhaustive = roughcut.json("select", *table), roughcut.json("select", *table, "--exhaustive")
    assert set(local["selected"]) == set(exhaustive["selected"]) and not local["estimated"]
    assert answer(roughcut.json("select", *table, ranks=3)) == answer(local)
    exact = ["score", *table, "--attributes", weighted(exhaustive)]
    for more in ([], ["--block-rows", 4000]):
        assert roughcut.json(*exact, *more)["value"] == pytest.approx(exhaustive["value"], abs=1e-6)


@pytest.mark.parametrize("words", [[], ["--block-rows", 100]])
def test_a_large_table_is_sampled_and_score_repeats_its_value(roughcut, words):
    truth = roughcut.json("generate", "--rows", 31000, "--like", "churn", "--relevant", 2, "-o", "t.csv")
    table = ["t.csv", "--target", "churn"]
    result = roughcut.json("select", *table, *words, ranks=2)
    assert result["estimated"] and set(result["selected"]) == set(truth["relevant"])
    assert answer(roughcut.json("select", *table, *words)) == answer(result)
    assert result["options"]["block-rows"] == ("100" if words else "256")
    score = ["score", *table, "--attributes", weighted(result)]
    local = roughcut.json(*score, "--block-rows", result["options"]["block-rows"], ranks=3)
    assert local["value"] == result["value"] == result["steps"][-1]["value"]
    assert (
        0 < abs(result["value"] - roughcut.json(*score)["value"]) < 0.06 and 0 < result["value_error"] < 0.025
    )


def test_block_rows_is_refused_where_it_means_nothing(roughcut):
    table = roughcut.table(one_signal(1, 50, 1)), "--target", "y", "--block-rows"
    for words in (["--exhaustive"], ["--method", "hu"], ["--closure", "subset"]):
        assert "--block-rows" in roughcut.error(64, "select", *table, 64, *words)
    assert "--block-rows" in roughcut.error(64, "select", *table, 1)
    assert "--row-terms" in roughcut.error(
        64, "score", *table, 64, "--attributes", "x", "--row-terms", "r.csv"
    )


def test_explains_a_class_of_100_rows_in_200_000(roughcut):
    _, columns = noise(2, 200_000, 6)
    closeness = -np.hypot(columns["n1"] - 0.5, columns["n4"])
    result = select(roughcut, {**columns, "y": (closeness > np.sort(closeness)[-101]).astype(int)})
    assert sorted(result["selected"]) == ["n1", "n4"] and result["value"] < result["empty_value"] / 2


def test_what_a_rank_sends_falls_with_the_ranks(roughcut):
    roughcut.run("generate", "--rows", 60000, "--columns", 48, "-o", "t.csv")
    few, many = (roughcut.json("select", "t.csv", "--target", "target", ranks=ranks) for ranks in (4, 16))
    assert answer(few) == answer(many)
    assert (
        sum(rank["bytes_sent"] for rank in many["per_rank"]) / 16
        < 0.4 * sum(rank["bytes_sent"] for rank in few["per_rank"]) / 4
    )


def test_finds_an_xor_among_noise(roughcut):
    _, columns = noise(1, 1000, 52)
    columns["y"] = ((columns["n17"] > 0) ^ (columns["n40"] > 0)).astype(int)
    result = select(roughcut, columns)
    assert sorted(result["selected"]) == ["n17", "n40"]
    assert result["pairs"]["covered"] == result["pairs"]["possible"]


def test_finds_parity(roughcut):
    bits = (np.arange(512)[:, None] >> np.arange(4)) & 1
    columns = {**{f"b{i}": bits[:, i] for i in range(4)}, "y": bits.sum(axis=1) % 2}
    for method in ("loo", "quickreduct"):
        assert len(select(roughcut, columns, "--method", method)["selected"]) == 4
    assert "stopped short" in select(roughcut, columns, "--method", "hu")["stop"]


def test_takes_the_first_of_two_identical_columns(roughcut):
    columns = one_signal(2, 1000, 5)
    assert select(roughcut, {**columns, "copy": columns["x"]})["selected"] == ["x"]


def test_doubled_rows_bring_no_noise(roughcut):
    columns = one_signal(3, 600, 20)
    doubled = select(roughcut, {name: np.tile(values, 2) for name, values in columns.items()})
    assert doubled["selected"] == select(roughcut, columns)["selected"] == ["x"]
    assert "600 rows repeat" in doubled["notes"][0]


@pytest.mark.parametrize("rows, width", [(500, 3), (500, 10), (200, 150)])
def test_pure_noise_gives_nothing(roughcut, rows, width):
    empty = 0
    for seed in range(20):
        random, columns = noise(seed, rows, width)
        result = select(roughcut, {**columns, "y": random.integers(2, size=rows)})
        empty += result["selected"] == [] and "no column beats chance" in result["stop"]
    assert empty >= 18


@pytest.mark.parametrize("rows", [500, 2000])
def test_one_relevant_column_comes_alone(roughcut, rows):
    assert sum(select(roughcut, one_signal(seed, rows, 49))["selected"] == ["x"] for seed in range(20)) >= 15


@pytest.mark.parametrize("method", ["loo", "hu", "quickreduct", "cebarknc"])
def test_form_of_the_table_does_not_matter(roughcut, method):
    columns = one_signal(4, 700, 4)
    columns["x"] = (columns["x"] * 100).round()
    y = columns.pop("y")
    plain = select(roughcut, {**columns, "y": y + 1}, "--method", method)
    for variant in (
        {"y": y + 1, **columns},
        {**columns, "y": np.array(["b", "a"])[y]},
        {**columns, "x": columns["x"] * 1e12, "y": y},
        {**columns, "x": columns["x"] + 1e9, "y": y},
    ):
        result = select(roughcut, variant, "--method", method)
        assert (result["selected"], result["weights"]) == (plain["selected"], plain["weights"])
        assert result["value"] == pytest.approx(plain["value"], abs=1e-7)


def test_useless_columns_and_rows_are_reported(roughcut):
    columns = one_signal(5, 200, 1)
    columns["y"] = ["", *columns["y"][1:]]
    extra = {"id": [f"k{i}" for i in range(200)], "n": range(200), "same": [7] * 200, "blank": [""] * 200}
    result = select(roughcut, {**extra, **columns}, "--ignore", "n0")
    assert {name: reason.split(":")[0] for name, reason in result["dropped"].items()} == {
        "id": "identifier",
        "n": "identifier",
        "same": "one value",
        "blank": "no values",
        "n0": "ignored",
    }
    assert (result["rows"], result["rows_without_target"]) == (199, 1)
    assert list(select(roughcut, {**extra, **columns}, "--keep", "id,n,3")["dropped"]) == ["blank"]


def test_the_papers_cleaning_is_reported(roughcut):
    columns = {
        "a": [1, 2, "", 4, ""],
        "b": [5, "", 7, 9, ""],
        "gappy": [1, "", "", "", 2],
        "y": [0, 0, 1, 1, 1],
    }
    result = select(roughcut, columns, "--method", "cebarknc", "--max-missing", 0.5, "--max-row-missing", 0.5)
    assert result["dropped"] == {"gappy": "missing in over 50% of rows"}
    assert (result["rows"], result["rows_too_gappy"], result["filled_cells"]) == (4, 1, 2)


def test_count_and_require(roughcut):
    result = select(roughcut, one_signal(6, 500, 6), "--count", 3, "--require", "n4", "--threshold", 0.05)
    assert result["selected"][:2] == ["n4", "x"] and len(result["selected"]) == 3
    assert [step["past_rule"] for step in result["steps"] if step["action"] == "add"] == [False, True]


def test_a_leak_is_pointed_out(roughcut):
    columns = one_signal(7, 400, 2)
    assert "possible_leaks" not in select(roughcut, columns)
    assert select(roughcut, {**columns, "outcome": columns["y"]})["possible_leaks"] == ["outcome"]


def test_few_rows_say_so(roughcut):
    assert "too few" in select(roughcut, {"a": [1, 2, 2, 1], "y": [0, 1, 0, 1]})["stop"]


def test_hu_needs_no_target(roughcut):
    table = roughcut.table({"a": list("aabbccdd"), "b": list("xxxxyyyy"), "c": list("pqpqpqpq")})
    result = roughcut.json("select", table, "--method", "hu")
    assert (result["selected"], result["value"]) == (["a", "c"], pytest.approx(3))


def test_a_list_of_thresholds_gives_what_each_gives_alone(roughcut):
    columns = one_signal(8, 300, 8)
    thresholds = ["5e-6", "0.01", "0.2"]
    together = select(roughcut, columns, "--method", "cebarknc", "--threshold", ",".join(thresholds))
    alone = [select(roughcut, columns, "--method", "cebarknc", "--threshold", value) for value in thresholds]
    assert [run["selected"] for run in together["thresholds"]] == [run["selected"] for run in alone]
    assert len(alone[0]["selected"]) > len(alone[2]["selected"])
    for trial in alone[1]["trials"]:
        assert trial["kept"] == (trial["significance"] > 0.01) == (trial["attribute"] in alone[1]["selected"])


@pytest.mark.parametrize("closure", ["attribute", "subset"])
@pytest.mark.parametrize("search", ["forward", "backward", "forward-backward"])
def test_blocks_and_hierarchies_select_alike(roughcut, closure, search):
    columns = one_signal(9, 150, 4)
    words = ["--method", "cebarknc", "--closure", closure, "--search", search, "--threshold", 0.003]
    fast, blocks = select(roughcut, columns, *words), select(roughcut, columns, *words, "--engine", "blocks")
    assert fast["selected"] == blocks["selected"] != []
    assert fast["value"] == pytest.approx(blocks["value"], abs=1e-6)


@pytest.mark.parametrize("method", ["hu", "quickreduct"])
def test_point_trees_give_the_blocks_score_and_the_same_bits_on_any_cores(roughcut, method):
    roughcut.run("generate", "--rows", 14000, "--columns", 8, "--like", "dense", "-o", "t.csv")
    words = "t.csv", "--target", "target", "--method", method
    alone = roughcut.json("select", *words, "--count", 3, "--threads", 1)
    shared = roughcut.json("select", *words, "--count", 3, "--threads", 2, ranks=3)
    assert alone["steps"] == shared["steps"]
    # Rows' terms always come from blocks over all pairs.
    roughcut.run("score", *words, "--attributes", ",".join(alone["selected"]), "--row-terms", "rows.csv")
    terms = [
        float(line.split(",")[1]) for line in (roughcut.folder / "rows.csv").read_text().splitlines()[1:]
    ]
    assert sum(terms) / len(terms) == pytest.approx(alone["value"], abs=2e-6)
