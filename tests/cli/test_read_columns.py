"""What a column's cells mean: codes, versions, ranges, spellings, dates and gaps. And how a run asks."""

import csv
import random
import re
import shlex

import pytest

both_rank_counts = pytest.mark.parametrize("ranks", [0, 3])


def one_column(roughcut, values, **more):
    return roughcut.table({"v": values, "y": [row % 2 for row in range(len(values))], **more})


def understood(roughcut, name, *options, **settings):
    """The cells of the first column, as `convert` writes them."""
    roughcut.run("convert", name, "-o", "out.csv", "--overwrite", *options, **settings)
    with open(roughcut.folder / "out.csv", newline="", encoding="utf-8") as file:
        return [row[0] for row in csv.reader(file)][1:]


def first_advice(message):
    return shlex.split(re.search(r"; (--\S+ ('[^']*'|\S+))", message)[1])


def late(usual, last):
    """The last cells lie far beyond the rows that the layout is inferred from."""
    return usual * (40_000 // len(usual)) + last + usual * 30


NAMES = {
    "codes that differ in padding": ["01", "001", "02", "002"] * 5,
    "postcodes": ["00501", "02134", "90210"] * 5,
    "postcodes, some of them long": ["02134", "90210", "10001"] * 30 + ["02134-1234"],
    "codes from zero": [f"{code:03}" for code in range(20)] * 5,
    "zeros of two widths": ["00", "00", "00", "0", "1"] * 9,
    "postcodes and a placeholder": ["02134", "90210", "-1"] * 5,
    "a late postcode": late(["90210", "10001"], ["00501"]),
    "a late long code": late(["1234567890", "9876543210"], ["0123456789"]),
    "two digits beside one": late(["1", "2"], ["01"]),
    "one digit beside two": late(["01", "12"], ["1"]),
    "lists": ["1,2", "1,10", "1,1", "2,3"],
    "late lists": late(["1", "2"], ["1,10", "1,1"]),
    "house styles": ["1Story", "2Story", "1.5Fin", "1.5Unf", "2.5Fin", "2.5Unf", "SFoyer", "SLvl"] * 3,
    "engines": ["1.2L", "1.6L", "2.4L", "3.5L"] * 9 + ["Electric"],
    "bands of percentages": ["0%"] * 80 + ["100%"] * 9 + ["1 - 10%", "11 - 20%"] * 2,
    "capped years": [str(year) for year in range(1, 21)] * 9 + [">20", "<1"],
    "years in words": [str(year) for year in range(1, 51)] * 9 + ["Less than 1 year"] * 2,
    "vowels": ["hid", "hId", "hEd", "hed", "hAd", "had"] * 9,
    "genotypes": ["AaBb", "aabb", "AABB", "Aabb"] * 9,
    "periods": ["30 days", "60 days"] * 9 + ["never"],
}


@pytest.mark.parametrize("kind", NAMES)
def test_names_that_look_like_numbers_are_kept(roughcut, kind):
    name = one_column(roughcut, NAMES[kind])
    assert understood(roughcut, name) == NAMES[kind]
    assert roughcut.json("inspect", name, ranks=3)["columns"][0]["type"] == "categorical"


@pytest.mark.parametrize(
    "values, distinct",
    [
        (["1", "1.0", "2.5", "3"], 3),
        (["2.5", "2.50", "3.25"], 2),
        (["38.1", "38.10", "38.00"], 2),
        (["3.10", "3.25", "3.20"], 3),
        (["007.5", "012", "100.0"], 3),
        (["00000", "00000", "00000", "00202", "00043"], 3),
        ([f"{month:02}" for month in range(1, 13)], 12),
        (["1.5 kg", "2.5 kg", "3.5 kg"], 3),
    ],
)
def test_padded_measurements_are_numbers(roughcut, values, distinct):
    column = roughcut.json("inspect", one_column(roughcut, values * 4))["columns"][0]
    assert (column["type"], column["distinct"]) == ("numeric", distinct)


def test_two_spellings_of_a_measurement_are_noted(roughcut):
    notes = roughcut.json("inspect", one_column(roughcut, ["38.1", "38.10", "38.05"]))["notes"]
    assert "'38.1' and '38.10' in 'v' are read as one number" in notes[0]


DOUBTFUL = {
    "versions": ["3.1", "3.10"] * 9,
    "late versions": late(["3.1", "3.9"], ["3.10"]),
    "a limit of detection": [f"{row / 7:.4f}" for row in range(200)] + ["<0.01"] * 3,
    "mixed units": [f"{row}.5 {'kg' if row % 2 else 'g'}" for row in range(20)],
    "letter case": ["Male", "male", "Female", "female"] * 9,
    "answers": ["Y", "Yes", "N", "No"] * 9,
}


@pytest.mark.parametrize("kind", DOUBTFUL)
def test_the_first_advice_works_and_loses_nothing(roughcut, kind):
    name = roughcut.table({"v": DOUBTFUL[kind], "same": ["x"] * len(DOUBTFUL[kind])})
    message = roughcut.error(65, "inspect", name)
    assert roughcut.error(65, "inspect", name, ranks=3) == message
    assert understood(roughcut, name, *first_advice(message)) == DOUBTFUL[kind]


@both_rank_counts
def test_one_message_lists_all_questions(roughcut, ranks):
    rows = [
        f"{row}.25;{'-' if row == 3 else row};0{row % 9 + 1}/02/2024;"
        f"{'Red' if row == 5 else 'red'};3.1{'0' * (row % 2)}\n"
        for row in range(1, 21)
    ]
    (roughcut.folder / "t.csv").write_text("x;it's odd;day;colour;version\n" + "".join(rows) + "Total;7;;;\n")
    message = roughcut.error(65, "inspect", "t.csv", ranks=ranks)
    assert all(f"column '{name}'" in message for name in ("it's odd", "day", "colour", "version"))
    assert "5 questions" in message and "looks like totals" in message
    options = shlex.split(re.search(r"questions; (.*) takes the first advice", message)[1])
    report = roughcut.json("inspect", "t.csv", *options, ranks=ranks)
    assert [column["distinct"] for column in report["columns"]] == [20, 19, 9, 2, 2]


def test_the_advised_order_of_dates_suits_the_other_columns(roughcut):
    name = roughcut.table({"ordered": ["01/02/2024", "03/04/2024"], "sent": ["01/13/2024", "03/20/2024"]})
    assert first_advice(roughcut.error(65, "inspect", name)) == ["--dates", "mdy"]


@pytest.mark.parametrize("follows_spelling", [True, False])
def test_common_spellings_stay_apart_if_another_column_tells_them_apart(roughcut, follows_spelling):
    draw = random.Random(1)
    words = draw.choices(["Polish", "polish"], k=100)
    x = [round(draw.random() + (follows_spelling and word == "Polish"), 3) for word in words]
    name = roughcut.table({"v": words, "x": x})
    if follows_spelling:
        assert understood(roughcut, name) == words
    else:
        assert "--spellings merge" in roughcut.error(65, "inspect", name)


def test_answers_merge_into_two(roughcut):
    name = one_column(roughcut, ["Y", "Yes", "Yes", "TRUE", "n", "No", "No", "false"])
    assert understood(roughcut, name, "--spellings", "merge") == ["Yes"] * 4 + ["No"] * 4
    assert understood(roughcut, one_column(roughcut, list("YNT") * 20 + ["T"]))[:3] == ["Y", "N", "T"]


@both_rank_counts
def test_na_as_a_class_is_asked_about(roughcut, ranks):
    regions = ["NA", "EMEA", "APAC", "Japan"] * 10
    name = roughcut.table({"region": regions, "x": ["?", 1.5, 2.5, 3.5] * 10})
    message = roughcut.error(65, "inspect", name, "--target", "region", ranks=ranks)
    report = roughcut.json("inspect", name, "--target", "region", *first_advice(message))
    assert [(column["distinct"], column["missing"]) for column in report["columns"]] == [(4, 0), (3, 10)]
    assert roughcut.json("inspect", name, "--target", "region", "--na-also", "NA")["rows_left_out"] == 10


@pytest.mark.parametrize("classes, x", [(["EU", "US"], "NA"), (["cat", "dog"], 1), (["YES", "NO"], 1)])
def test_na_as_a_gap_in_the_target_is_noted(roughcut, classes, x):
    name = roughcut.table({"x": [2.5, 3.5, x] * 5, "y": [*classes, "NA"] * 5})
    report = roughcut.json("inspect", name, "--target", "y")
    assert report["rows_left_out"] == 5 and "NA in 'y' is read as a gap" in report["notes"][0]


@pytest.mark.parametrize("mark, top, is_named", [(-999, 5000, True), (9999, 90, True), (999, 900, False)])
def test_a_number_that_may_mark_gaps_is_named(roughcut, mark, top, is_named):
    draw = random.Random(2)
    values = [mark if draw.random() < 0.05 else draw.randrange(top) for _ in range(5000)]
    notes = roughcut.json("inspect", one_column(roughcut, values), ranks=3)["notes"]
    assert [note.startswith(f"{mark} in 'v'") and "--na-also" in note for note in notes] == [True] * is_named


@pytest.mark.parametrize(
    "written, meant",
    [
        (["20200302T160000", "20200121T0130Z"], ["2020-03-02 16:00:00", "2020-01-21 01:30:00"]),
        (["20200302T160000.5+0100"], ["2020-03-02 15:00:00.500000"]),
        (["3 days 04:00:00", "1 day, 0:30:00", "50 days"], ["76:00:00", "24:30:00", "1200:00:00"]),
        (["-1 days +23:00:00", "P1DT2H", "PT90S"], ["'-01:00:00", "26:00:00", "00:01:30"]),
        (["03/15/1951", "04/20/55", "05/25/68"], ["1951-03-15", "1955-04-20", "1968-05-25"]),
        (["04/20/45", "06/30/72", "01/13/03"], ["1945-04-20", "1972-06-30", "2003-01-13"]),
        (["04/20/24", "06/30/54"], ["2024-04-20", "2054-06-30"]),
    ],
)
def test_dates_and_durations(roughcut, written, meant):
    assert understood(roughcut, one_column(roughcut, written), ranks=3) == meant
    assert understood(roughcut, one_column(roughcut, meant)) == meant


@both_rank_counts
def test_apply_writes_lists_and_versions_as_they_were(roughcut, ranks):
    columns = {"a": ["1,2", "2,3"] * 4, "b": ["1,10", "1,1"] * 4, "c": [1.5, 2.5] * 4, "y": list("pq") * 4}
    name = roughcut.table(columns)
    roughcut.run("select", name, "--target", "y", "--require", "a,b,c", "--count", 3, "-o", "r.h5")
    later = roughcut.table({**columns, "c": ["3.1", "3.10"] * 3 + ["oops", "007"]}, "later.csv")
    roughcut.run("apply", "r.h5", later, "-o", "out.csv", ranks=ranks)
    assert (roughcut.folder / "out.csv").read_text() == (roughcut.folder / later).read_text()


def test_a_later_table_keeps_numbers_that_it_pads(roughcut):
    roughcut.run(
        "rules",
        roughcut.table({"x": range(0, 200, 5), "y": "a" * 20 + "b" * 20}),
        "--target",
        "y",
        "-o",
        "r.h5",
    )
    later = roughcut.table({"x": ["007", "150"]}, "later.csv")
    assert roughcut.json("predict", "r.h5", later)["predictions"] == ["a", "b"]


def test_every_renaming_is_noted(roughcut):
    (roughcut.folder / "t.csv").write_text("x,x,,x,y,y\n1,2,3,4,5,6\n7,8,9,1,2,3\n")
    notes = " ".join(roughcut.json("inspect", "t.csv")["notes"])
    assert all(f"'{name}'" in notes for name in ("x.1", "x.2", "y.1", "V3"))
