"""Kinds of table that fool a search by nearest neighbours. Columns named good* tell, and bad* do not."""

import numpy as np
import pandas as pd
import pytest

from jobs import answer


def draw(random, logit):
    return np.where(logit + random.logistic(size=len(logit)) > 0, "yes", "no")


def frame(y, good, bad):
    columns = {f"bad{i}": cells for i, cells in enumerate(bad)}
    return pd.DataFrame(columns | {f"good{i}": cells for i, cells in enumerate(good)} | {"y": y})


def letters(numbers):
    return np.array([f"k{number}" for number in numbers])


def shuffled(table):
    return table.sample(frac=1, random_state=1)


def rare_labels(random):
    x = random.normal(size=(9, 2500))
    y = np.where(random.random(2500) < 0.1, letters(range(2500)), draw(random, 2 * x[0]))
    return frame(y, x[:1], x[1:])


def duplicated_minority(random):
    x = random.integers(5, size=(9, 3000))
    table = frame(draw(random, 0.8 * x[0] - 4.5), x[:1], map(letters, x[1:]))
    return shuffled(pd.concat([table, *[table[table.y == "yes"]] * 8]))


def repeated_measurements(random, units=120, times=50, width=12):
    x = random.lognormal(size=(width, units))
    y = np.repeat(3 * np.log(x[0]) + random.normal(size=units), times)
    x = np.repeat(x, times, axis=1) * random.normal(1, 0.01, size=(width, units * times))
    return shuffled(frame(y, x[:1], x[1:]))


def jittered_pairs_in_a_tall_table(random):
    return repeated_measurements(random, 40_000, 2, 10)


def measured_hundreds_of_times(random):
    return repeated_measurements(random, 80, 400, 40)


def with_gaps(random, table, share=0.06):
    return table.mask((random.random(table.shape) < share) & (table.columns != "y"))


def measured_with_gaps(random):
    return with_gaps(random, repeated_measurements(random, 300, 12, 9))


def measured_roughly(random, width=16, noise=0.2):
    unit = random.permutation(np.repeat(np.arange(250), 15))
    x = random.normal(size=(width, 250))
    y = draw(random, 2.5 * x[0])[unit]
    x = x[:, unit] + noise * random.normal(size=(width, len(unit)))
    return frame(y, x[:1], x[1:])


def measured_in_three_columns(random):
    return measured_roughly(random, 3, 0.005)


def measured_beside_other_columns(random):
    table = measured_roughly(random, 6, 0.03)
    return table.assign(**{f"bad_free{i}": random.normal(size=len(table)) for i in range(9)})


def patients(random):
    """Each has a few visits. No one fixed column tells who a row is."""
    who = np.repeat(np.arange(900), random.integers(1, 12, 900))
    age, height, weight = random.integers(18, 90, (3, 900))
    town, job = (letters(random.integers(size, size=900)) for size in (30, 12))
    visits = random.normal(size=(5, len(who)))
    fixed = [column[who] for column in (height, weight, town, job)]
    return shuffled(frame(draw(random, (age - 50) / 12)[who], [age[who]], [*fixed, *visits]))


def patients_with_gaps(random):
    return with_gaps(random, patients(random), 0.04)


def members(random):
    """The fixed columns have only a dozen times as many combinations as there are members."""
    who = np.repeat(np.arange(300), 12)
    age, *codes = (random.integers(size, size=300) for size in (45, 4, 4, 3, 2))
    y = draw(random, (age - 22) / 6)[who]
    return shuffled(frame(y, [age[who]], [*(letters(c)[who] for c in codes), *random.normal(size=(3, 3600))]))


def accounts(random):
    """Every column that varies from month to month repeats less than those that stay."""
    who = np.repeat(np.arange(500), 8)
    fixed = random.integers(40, size=(7, 500))
    y = draw(random, (fixed[0] - 20) / 6)[who]
    return shuffled(frame(y, fixed[:1, who], [*fixed[1:, who], *random.integers(900, size=(20, 4000))]))


def subscribers(random):
    """No column has more than five values, and two of those change from month to month."""
    who = np.repeat(np.arange(400), 10)
    fixed = random.integers(5, size=(10, 400))
    y = draw(random, fixed[0] - 2.0)[who]
    varying = [*random.integers(5, size=(2, 4000)), *random.normal(size=(3, 4000))]
    return shuffled(frame(y, fixed[:1, who], [*map(letters, fixed[1:, who]), *varying]))


def shops_with_their_addresses(random):
    shop = random.integers(50, size=5000)
    x = random.normal(size=(5, 5000))
    return frame(2 * random.normal(size=50)[shop] + x[0] + x[1] / 3, [letters(shop), x[0]], x[2:]).assign(
        **{f"bad_about{i}": letters(random.integers(6, size=50))[shop] for i in range(8)}
    )


def sorted_by_region(random):
    region = np.sort(random.integers(10, size=3000))
    x = random.normal(size=(6, 3000))
    follower = random.normal(size=10)[region] + 0.2 * x[1]
    return frame(3 * np.sin(region * 2.0) + x[0] + x[2], [letters(region), x[0]], [follower, *x[3:]])


def interpolated_minority(random, rows=4000, width=7):
    x = random.normal(size=(rows, width))
    y = draw(random, 1.5 * x[:, 0] - 3)
    rare = x[y == "yes"]
    near = np.argsort(np.linalg.norm(rare[:, None] - rare, axis=2), axis=1)[:, 1:4]
    start = random.integers(len(rare), size=rows - 2 * len(rare))
    end = rare[near[start, random.integers(3, size=len(start))]]
    x = np.vstack([x, end + random.random((len(start), 1)) * (rare[start] - end)]).T
    return shuffled(frame(np.append(y, ["yes"] * len(start)), x[:1], x[1:]))


def interpolated_and_wide(random):
    return interpolated_minority(random, 1500, 90)


def interpolated_whole_numbers(random):
    table = interpolated_minority(random, 2000, 20)
    return table.assign(**(15 * table.drop(columns="y")).astype(int))


def interpolated_and_partly_rounded(random):
    table = interpolated_minority(random, 3000, 9)
    return table.assign(**(8 * table.iloc[:, :4]).round())


def drifting(random, memory=1.0, rows=3000):
    x = random.normal(size=(10, rows))
    for row in range(1, rows):
        x[:, row] += memory * x[:, row - 1]
    return frame(x[0] + x[1], x[:1], x[2:])


def drifting_classes(random):
    table = drifting(random, 0.97, 6000)
    return table.assign(y=np.where(table.y > 0, "up", "down"))


def series_that_take_turns(random):
    shops = [drifting(random, rows=200) for _ in range(17)]
    return pd.concat(shops).sort_index(kind="stable")


def shuffled_days(random):
    return shuffled(drifting(random).assign(bad_day=pd.date_range("2011-01-01", periods=3000)))


def running_total(random):
    table = drifting(random).drop(columns="good0")
    return table.assign(y=random.exponential(size=3000).cumsum())


def triple_of_categories(random):
    x = random.integers(4, size=(14, 5000))
    y = draw(random, x[3] + 4 * (x[:3].sum(axis=0) % 2) - 3.5)
    return frame(y, map(letters, x[:4]), map(letters, x[4:]))


def crossed_categories(random):
    x = random.normal(size=(26, 5000))
    a, b = random.integers(6, size=(2, 5000))
    y = draw(random, x[:6].sum(axis=0) + 2.5 * ((a + b) % 3 == 0))
    return frame(y, [*x[:6], letters(a), letters(b)], x[6:])


def triple_among_a_hundred(random):
    x = random.normal(size=(100, 3000))
    return frame(x[0] + np.sign(x[1] * x[2] * x[3]) + random.normal(size=3000), x[:4], x[4:])


def pair_among_thousands(random):
    x = random.integers(2, size=(3000, 600))
    return frame(draw(random, 6 * (x[0] ^ x[1]) - 3), x[:2], x[2:])


def fine_stripes(random):
    x = random.random((12, 6000))
    return frame(draw(random, 3 * np.sin(25 * x[0]) * np.sin(19 * x[1])), x[:2], x[2:])


def lowest_percent(random):
    x = random.normal(size=(14, 5000))
    return frame(x[0] + random.normal(size=5000) + 4 * (x[1] < -2.5), x[:2], x[2:])


def rare_deep_losses(random):
    x = random.normal(size=(12, 6000))
    y = x[0] + 0.5 * random.normal(size=6000)
    return frame(np.where((y < -2) & (x[1] > 0.3), 40 * y, y), x[:2], x[2:])


def shop_numbers(random):
    x = random.normal(size=(8, 5000))
    shop, other = random.choice(random.integers(10**8, size=700), size=(2, 5000))
    return frame(x[0] + np.sin(shop) + random.normal(size=5000), [x[0], shop], [other, *x[1:]])


def serial_numbers(random):
    x = random.normal(size=(6, 3000))
    table = frame(draw(random, x[0]), x[:1], x[1:]).sort_values("y")
    return shuffled(table.assign(bad_serial=50_000 + np.cumsum(random.integers(1, 4, 3000))))


def blank_references(random):
    blank = random.random(3000) < 0.03
    good = np.where(blank, "", letters(range(3000)))
    return frame(draw(random, 4.0 * blank - 2), [good], random.normal(size=(4, 3000)))


def references_in_a_tall_table(random):
    """The references are all unlike each other, so noise would gain by leaving a row fewer neighbours."""
    unknown = random.random(20_000) < 0.04
    good = np.where(unknown, "unknown", letters(range(20_000)))
    return frame(draw(random, 7.0 * unknown - 4), [good], random.normal(size=(12, 20_000)))


KINDS = [
    rare_labels,
    duplicated_minority,
    repeated_measurements,
    jittered_pairs_in_a_tall_table,
    measured_hundreds_of_times,
    measured_with_gaps,
    measured_roughly,
    measured_in_three_columns,
    measured_beside_other_columns,
    patients,
    patients_with_gaps,
    members,
    accounts,
    subscribers,
    sorted_by_region,
    interpolated_minority,
    interpolated_and_wide,
    drifting,
    drifting_classes,
    series_that_take_turns,
    shuffled_days,
    running_total,
    triple_of_categories,
    crossed_categories,
    triple_among_a_hundred,
    pair_among_thousands,
    fine_stripes,
    lowest_percent,
    rare_deep_losses,
    shop_numbers,
    serial_numbers,
    blank_references,
    references_in_a_tall_table,
]


def write(roughcut, table, name="t.csv"):
    table.to_csv(roughcut.folder / name, index=False, float_format="%.6g")
    return name, "--target", "y"


@pytest.mark.parametrize("kind", KINDS)
def test_just_the_telling_columns_are_selected_on_any_ranks(roughcut, kind):
    results = []
    for seed in range(3):
        table = kind(np.random.default_rng(seed))
        results.append(roughcut.json("select", *write(roughcut, table)))
    good = {name for name in table if name.startswith("good")}
    # Chance may bring in one column on one seed.
    assert sum(len(good ^ set(result["selected"])) for result in results) <= 1
    assert all(good <= set(result["selected"]) for result in results)
    assert answer(roughcut.json("select", "t.csv", "--target", "y", ranks=3)) == answer(results[-1])


@pytest.mark.parametrize(
    "kind, note",
    [
        (duplicated_minority, "repeat an earlier row"),
        (repeated_measurements, "nearly repeat"),
        (patients, "like the months of one customer"),
        (interpolated_minority, "SMOTE"),
        (drifting, "time series"),
        (shuffled_days, "time series"),
        (measured_beside_other_columns, "like the months of one customer"),
    ],
)
def test_related_rows_are_named_and_do_not_flatter_an_evaluation(roughcut, kind, note):
    table = kind(np.random.default_rng(4)).drop(columns="good0")
    words = "--methods", "all,loo", "--models", "forest", "--trees", 30
    evaluation = roughcut.json("evaluate", *write(roughcut, table), *words)
    assert note in " ".join(evaluation["notes"])
    assert note in " ".join(roughcut.json("select", "t.csv", "--target", "y")["notes"])
    for result in evaluation["results"]:
        assert result["auc"] < 0.58 if "auc" in result else result["r2"] < 0.05
    assert evaluation["results"][1]["stability"] < 0.2


@pytest.mark.parametrize(
    "kind, rows", [(interpolated_whole_numbers, 2000), (interpolated_and_partly_rounded, 3000)]
)
def test_interpolated_rows_are_found_after_rounding(roughcut, kind, rows):
    for seed in range(3):
        result = roughcut.json("select", *write(roughcut, kind(np.random.default_rng(seed))))
        assert result["input"]["rows"] > 1.6 * rows and abs(result["rows"] - rows) < 25
        assert result["selected"][0] == "good0" and not any(result["weights"][1:])


@pytest.mark.parametrize("factors", [2, 4])
def test_a_class_of_dependent_columns_is_not_taken_for_interpolated(roughcut, factors):
    random = np.random.default_rng(13)
    y = random.integers(2, size=400)
    x = random.normal(size=(30, factors)) @ random.normal(size=(factors, 400))
    x += np.where(y, 0.1, 1) * random.normal(size=(30, 400))
    for digits in (0, 1, 3):
        assert roughcut.json("select", *write(roughcut, frame(y, (3 * x).round(digits), [])))["rows"] == 400


def test_a_class_of_three_rows_gives_no_evidence(roughcut):
    for seed in range(10):
        random = np.random.default_rng(seed)
        table = frame(np.arange(2000) < 3, [], map(letters, random.zipf(1.5, (6, 2000))))
        assert roughcut.json("select", *write(roughcut, table))["selected"] == []


def test_a_table_sorted_by_its_target_is_no_series(roughcut):
    random = np.random.default_rng(5)
    x = random.normal(size=(6, 2000))
    for y in (draw(random, 3 * x[0]), x[0] + 0.1 * x[1]):
        result = roughcut.json("select", *write(roughcut, frame(y, x[:1], x[2:]).sort_values(["y", "good0"])))
        assert result["selected"] == ["good0"] and result["notes"] == []


def test_test_rows_that_were_trained_on_are_left_out(roughcut):
    x = np.random.default_rng(6).normal(size=(9, 900))
    table = frame(np.where(x[0] > 0, "a", "b"), [], x[1:])
    write(roughcut, table[300:], "test.csv")
    words = "evaluate", *write(roughcut, table[:600]), "--methods", "all", "--models", "forest", "--test"
    result = roughcut.json(*words, "test.csv")
    assert "Left out 300 rows of test.csv" in " ".join(result["notes"]) and result["results"][0]["auc"] < 0.6
    assert "--group" in roughcut.error(65, *words, "t.csv", ranks=2)


def test_a_join_is_an_ordinary_category_and_rows_can_be_declared_independent(roughcut):
    random = np.random.default_rng(15)
    result = roughcut.json("select", *write(roughcut, shops_with_their_addresses(random)))
    assert {"good0", "good1"} <= set(result["selected"]) and result["notes"] == []
    words = *write(roughcut, patients(random)), "--independent-rows"
    result = roughcut.json("select", *words, ranks=2)
    assert len(result["selected"]) > 1 and result["notes"] == []
    evaluation = roughcut.json("evaluate", *words, "--models", "tree", "--folds", 2)
    assert evaluation["notes"] == [] and evaluation["results"][1]["attributes"] > 1
    assert "contradict" in roughcut.error(64, "select", *words, "--group", "bad0")


def test_a_few_subjects_stop_the_run_until_the_user_says_what_they_are(roughcut):
    random = np.random.default_rng(17)
    subject = random.integers(16, size=1600)
    x = random.normal(size=(8, 16))[:, subject] + 0.01 * random.normal(size=(8, 1600))
    table = frame(subject % 2, [], x)
    for command in ("select", "evaluate"):
        message = roughcut.error(65, command, *write(roughcut, table), ranks=2)
        assert "16 sets" in message and "--group" in message and "--split-by" in message
    assert roughcut.json("select", *write(roughcut, table), "--independent-rows")["selected"]
    assert not roughcut.json("select", *write(roughcut, table.assign(s=subject)), "--group", "s")["selected"]
    # Clusters that are the classes themselves leave no doubt.
    assert roughcut.json("select", *write(roughcut, table.assign(y=letters(subject))))["selected"]


def test_a_count_is_filled_with_drifting_columns_last(roughcut):
    random = np.random.default_rng(18)
    table = drifting(random).assign(plain=random.normal(size=3000))
    assert roughcut.json("select", *write(roughcut, table), "--count", 2)["selected"] == ["good0", "plain"]


def test_copies_in_a_series_neither_straddle_folds_nor_are_tested_on(roughcut):
    table = drifting(np.random.default_rng(16)).drop(columns="good0")
    write(roughcut, table[1000:1300], "test.csv")
    models = "--methods", "all", "--models", "tree"
    assert (
        roughcut.json("evaluate", *write(roughcut, pd.concat([table, table])), *models)["results"][0]["r2"]
        < 0.05
    )
    assert "repeats a training row" in roughcut.error(
        65, "evaluate", *write(roughcut, table), *models, "--test", "test.csv"
    )


def test_rows_without_classmates_give_no_column_a_gain(roughcut):
    table = rare_labels(np.random.default_rng(7))[:800]
    assert roughcut.json("select", *write(roughcut, table), "--exhaustive")["selected"] == ["good0"]
    roughcut.run("score", "t.csv", "--target", "y", "--attributes", "bad0:4", "--row-terms", "rows.csv")
    rows = pd.read_csv(roughcut.folder / "rows.csv")
    assert list(rows.term[rows["class"].str.startswith("k")].unique()) == [pytest.approx(np.log2(800))]


@pytest.mark.parametrize("y", [letters(range(200)), np.random.default_rng(8).permutation(200)])
def test_an_identifier_is_no_target(roughcut, y):
    words = write(roughcut, frame(y, [], np.random.default_rng(8).normal(size=(2, 200))))
    assert "'y' is an identifier" in roughcut.error(65, "select", *words, ranks=2)


def test_a_placeholder_that_tells_nothing_leaves_an_identifier(roughcut):
    table = blank_references(np.random.default_rng(9))
    result = roughcut.json("select", *write(roughcut, table.assign(y=table.y.to_numpy()[::-1])))
    assert result["dropped"]["good0"].startswith("identifier")


def test_near_copies_of_a_chosen_column_stay_out(roughcut):
    random = np.random.default_rng(10)
    x = random.normal(size=(2, 6000))
    copies = {
        f"x{k}_{i}": np.exp(x[k] + 0.15 * random.normal(size=6000)) for k in range(2) for i in range(15)
    }
    table = pd.DataFrame(copies | {"x0": x[0], "x1": x[1], "y": draw(random, 2 * x[0] - x[1])})
    selected = roughcut.json("select", *write(roughcut, table))["selected"]
    assert {name[:2] for name in selected} == {"x0", "x1"} and len(selected) <= 3


@pytest.mark.parametrize("sign", [1, -1])
def test_a_difference_between_near_copies_is_found_on_few_rows(roughcut, sign):
    for seed in range(3):
        level, margin, *noise = np.random.default_rng(seed).normal(size=(12, 120))
        table = frame(
            level + 0.4 * margin + 0.3 * noise[0], [level, sign * (level + 0.15 * margin)], noise[1:]
        )
        result = roughcut.json("select", *write(roughcut, table), ranks=1 + seed)
        assert set(result["selected"]) == {"good0", "good1"}


def test_a_wide_table_is_screened_for_what_tells_only_beside_a_chosen_column(roughcut):
    random = np.random.default_rng(14)
    x = random.normal(size=(200, 6000))
    table = frame(draw(random, x[0] + 2 * np.sin(3 * x[1]) * (x[0] > 0) * np.sign(x[2])), x[:3], x[3:])
    result = roughcut.json("select", *write(roughcut, table))
    assert set(result["selected"]) == {"good0", "good1", "good2"}
    # Less than three screenings of every column on the whole sample.
    assert result["per_rank"][0]["work"] < 3 * 200 * 4096 * 256


@pytest.mark.parametrize("rows", [400, 30_000])
def test_a_value_that_gives_away_a_class_is_flagged(roughcut, rows):
    random = np.random.default_rng(11)
    x = random.normal(size=(3, rows))
    y = draw(random, 1.5 * x[0] - 2)
    marked = (y == "yes") & (random.random(rows) < 0.85)
    leaks = {
        "refund": np.where(marked, x[1], np.nan),
        "flag": (marked & (x[1] < 0.8)).astype(int),
        "desk": np.where(marked, "exit", letters(np.arange(rows) % 7)),
    }
    result = roughcut.json("select", *write(roughcut, frame(y, x[:1], x[2:]).assign(**leaks)))
    assert result["possible_leaks"] == ["refund", "flag", "desk"]


def test_a_short_wide_table_keeps_many_of_its_weak_columns(roughcut):
    random = np.random.default_rng(12)
    y = random.integers(2, size=120)
    x = random.normal(size=(1000, 120))
    selected = roughcut.json("select", *write(roughcut, frame(y, x[:60] + 0.6 * y, x[60:])))["selected"]
    assert sum(name.startswith("good") for name in selected) >= max(12, 0.8 * len(selected))
