"""Delimited text as people save it: the clean table, or a message that names the cause."""

import csv
import random

import pytest

NAMES = ["colour", "weight", "price", "kind"]


def clean_rows():
    draw = random.Random(4)
    colours = ["red", "dark green", "crème"]
    return [
        [colours[i % 3], f"{draw.uniform(-9, 99):.2f}", f"{draw.uniform(1000, 9000):.1f}", "ab"[i % 2]]
        for i in range(30)
    ]


ROWS = clean_rows()


def text(separator=",", end="\n", names=NAMES, rows=ROWS, cell=str):
    return "".join(separator.join(map(cell, row)) + end for row in ([names] if names else []) + rows)


def numbers(respell):
    return [[row[0], respell(row[1]), respell(row[2]), row[3]] for row in ROWS]


def with_cell(row, column, value):
    rows = [list(cells) for cells in ROWS]
    rows[row][column] = value
    return text(rows=rows)


def grouped(number, thousands, decimal):
    return f"{float(number):,}".translate({ord(","): thousands, ord("."): decimal})


def sums(label):
    return ",".join([label, *(f"{sum(float(row[c]) for row in ROWS):.2f}" for c in (1, 2)), ""]) + "\n"


def quoted(cell):
    return f'"{cell}"'


def save(roughcut, content, name="t.csv"):
    (roughcut.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def inspect(roughcut, content, *options):
    return roughcut.json("inspect", save(roughcut, content), *options)


def cells(roughcut, content, *options):
    """The table as it was understood, header first."""
    roughcut.run("convert", save(roughcut, content), "-o", "out.csv", "--overwrite", *options)
    with open(roughcut.folder / "out.csv", newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


CLEAN = [NAMES] + numbers(lambda number: f"{float(number):g}")

SAME = {
    "plain": text(),
    "semicolons": text(";"),
    "tabs": text("\t"),
    "bars": text("|"),
    "runs of spaces": text("   ", cell=lambda cell: quoted(cell) if " " in cell else cell),
    "byte-order mark": "\ufeff" + text(),
    "crlf": text(end="\r\n"),
    "cr": text(end="\r"),
    "no final line end": text()[:-1],
    "all quoted": text(cell=quoted),
    "single quotes": text(cell=lambda cell: f"'{cell}'"),
    "spaces round values": text(cell=lambda cell: f" {cell}\u00a0"),
    "empty rows": text(end="\n\n ,,,\n"),
    "trailing separators": text(end=",,\n"),
    "trailing separators below the header": text(rows=[]) + text(names=None, end=",\n"),
    "sep line": "sep=;\n" + text(";"),
    "title": "Sales report\n\n" + text(),
    "padded title": "Sales report,,,\n,,,\n" + text(),
    "export details": "Saved on:,2024-01-31\n# Source: shop\n" + text(),
    "group names": "About,Figures,,\n" + text(),
    "code fence": "```csv\n" + text() + "```\n",
    "commented header": "# " + text(),
    "units row": text(rows=[["", "kg", "EUR", ""]] + ROWS),
    "totals row": text() + sums("Total"),
    "joined files": text(rows=ROWS[:20]) + text(rows=ROWS[20:]),
    "decimal commas": text(";", rows=numbers(lambda n: grouped(n, "", ","))),
    "quoted decimal commas": text(rows=numbers(lambda n: quoted(grouped(n, "", ",")))),
    "thousands points": text(";", rows=numbers(lambda n: grouped(n, ".", ","))),
    "thousands spaces": text(";", rows=numbers(lambda n: grouped(n, "\u202f", ","))),
    "thousands commas": text(rows=numbers(lambda n: quoted(grouped(n, ",", ".")))),
    "exponents and signs": text(rows=numbers(lambda n: f"{float(n):+.6E}")),
    "money": text(rows=numbers(lambda n: f"(${n[1:]})" if n[0] == "-" else f"${n}")),
    "percentages": text(rows=numbers(lambda n: f"{100 * float(n):.0f}%")),
    "units in cells": text(rows=numbers(lambda n: f"{n} kg")),
    "other digits": text(rows=numbers(lambda n: n.translate({45: "−", 49: "１", 50: "٢"}))),
    "a separate accent": with_cell(5, 0, "cre\u0300me"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_saved_form_gives_the_clean_table(roughcut, form):
    assert cells(roughcut, SAME[form]) == CLEAN


# The file, what its message must say, and options that then give the clean table.
DOUBTFUL = {
    "windows-1252": (text().encode("cp1252"), "line 4: the text is not UTF-8", "--encoding windows-1252"),
    "utf-16": (text("\t").encode("utf-16"), "line 1: a NUL byte", "--encoding utf-16"),
    "letter case": (with_cell(6, 0, "RED"), "line 8, column 'colour': 'RED'", "--spellings merge"),
    "full stop": (with_cell(6, 0, "red."), "line 8, column 'colour': 'red.'", "--spellings merge"),
    "totals with no label": (text() + sums(""), "line 32: the last row looks like totals", "--skip-footer 1"),
    "footer": (text() + "Source: shop\n\n", "line 32: the row has 1 cell", "--skip-footer 1"),
}


@pytest.mark.parametrize("form", DOUBTFUL)
def test_a_doubtful_form_names_the_option_that_settles_it(roughcut, form):
    content, cause, options = DOUBTFUL[form]
    message = roughcut.error(65, "inspect", save(roughcut, content))
    assert cause in message and options in message.replace("leaves", "1")
    assert cells(roughcut, content, *options.split()) == CLEAN


@pytest.mark.parametrize("stray", ["inf", "-1e999", "#DIV/0!", "about 5", "-"])
def test_a_stray_word_never_retypes_a_column(roughcut, stray):
    content = with_cell(0, 1, stray)
    message = roughcut.error(65, "inspect", save(roughcut, content))
    assert f"line 2, column 'weight': '{stray}'" in message and "--na-also" in message
    column = inspect(roughcut, content, f"--na-also={stray}")["columns"][1]
    assert (column["type"], column["missing"]) == ("numeric", 1)


def test_the_type_can_be_set_and_an_ignored_column_may_hold_anything(roughcut):
    content = with_cell(3, 1, "heavy")
    assert inspect(roughcut, content, "--numeric", "weight")["columns"][1]["missing"] == 1
    assert inspect(roughcut, content, "--categorical", "2")["columns"][1]["type"] == "categorical"
    assert inspect(roughcut, content, "--ignore", "weight")["columns"][1]["left_out"] == "ignored"


def test_numbers_among_categories_keep_their_spelling(roughcut):
    doors = ["02", "3.0", "02", "4"] * 100 + ["5more"] * 200
    content = "doors\n" + "".join(f"{door}\n" for door in doors[::-1])
    assert cells(roughcut, content) == [["doors"]] + [[door] for door in doors[::-1]]


def test_gap_marks(roughcut):
    marks = ["", "?", "NA", "NaN", "null", "#N/A"]
    content = "x,region\n" + "".join(f"{mark},{mark}\n1.5,EU\n-999,AS\n" for mark in marks[1:]) + ",EU\n"
    assert [column["missing"] for column in inspect(roughcut, content)["columns"]] == [6, 5]
    assert inspect(roughcut, content, "--na-also=-999")["columns"][0]["missing"] == 11
    assert cells(roughcut, "x,region\n1,NA\n?,EU\n", "--na", "?")[1:] == [["1", "NA"], ["", "EU"]]


@pytest.mark.parametrize(
    "content, decimal, value",
    [('a,b\n"1,234",x\n7,y\n', "point", "1234"), ("a;b\n1.234;x\n7;y\n", "comma", "1234")],
)
def test_a_mark_that_may_be_either_is_asked_about(roughcut, content, decimal, value):
    message = roughcut.error(65, "inspect", save(roughcut, content))
    assert "line 2" in message and "--decimal" in message
    assert cells(roughcut, content, "--decimal", decimal)[1][0] == value


def test_columns_with_both_decimal_marks_leave_a_third_in_doubt(roughcut):
    content = "a;b;c\n1,5;2.5;1.065\n2,5;3.5;990\n"
    assert "'1.065'" in roughcut.error(65, "inspect", save(roughcut, content))


def test_dates_and_times_are_ordered_values(roughcut):
    content = (
        "iso;german;american;named;clock\n"
        "2024-01-31T23:30:00-01:00;31.01.2024;1/31/24 1:05 PM;5 Jan 2020;9:05\n"
        "1969-12-31;01.02.2024;2/1/24;March 1, 1999;23:59:59.5\n"
    )
    assert cells(roughcut, content)[1:] == [
        ["2024-02-01 00:30:00", "2024-01-31", "2024-01-31 13:05:00", "2020-01-05", "09:05:00"],
        ["1969-12-31", "2024-02-01", "2024-02-01", "1999-03-01", "23:59:59.500000"],
    ]
    column = inspect(roughcut, content)["columns"][0]
    assert (column["type"], column["quantity"], column["min"]) == ("numeric", "date", -86400)


def test_an_unclear_order_of_day_and_month_is_asked_about(roughcut):
    content = "day,x\n01/02/2024,1\n03/04/2024,2\n"
    assert "--dates" in roughcut.error(65, "inspect", save(roughcut, content))
    assert cells(roughcut, content, "--dates", "mdy")[1][0] == "2024-01-02"


@pytest.mark.parametrize(
    "content, names, rows",
    [
        (text(names=None), ["V1", "V2", "V3", "V4"], 30),
        ("x,p,u\ny,q,u\nx,q,v\ny,p,v\n", ["V1", "V2", "V3"], 4),
        ("a,b\nb,a\na,b\nb,b\n", ["a", "b"], 3),
        ("one,two\n" + "x,p\ny,q\n" * 3, ["one", "two"], 6),
        ("1,2,3\n4,5,6\n", ["V1", "V2", "V3"], 2),
        ("0,1,2\n0.5,0.25,3.5\n1.5,0.75,1.5\n", ["0", "1", "2"], 2),
        ("land,2019,2020\nPeru,5,7\nChad,3,1\n", ["land", "2019", "2020"], 2),
        ("a,a,,a.1\n1,2,3,4\n", ["a", "a.2", "V3", "a.1"], 1),
        ('"a" "b"\n"r1" 1.5 2\n"r2" 2.5 3\n', ["V1", "a", "b"], 2),
        ("name\nAnn Lee\nBo Day\nCy Ray\n", ["name"], 3),
    ],
)
def test_the_header_is_told_from_data(roughcut, content, names, rows):
    report = inspect(roughcut, content)
    assert ([column["name"] for column in report["columns"]], report["rows"]) == (names, rows)


def test_inferences_can_be_overridden(roughcut):
    assert cells(roughcut, "1,2\n3,4\n", "--header", "yes") == [["1", "2"], ["3", "4"]]
    assert cells(roughcut, "a,b\nc,d\n", "--header", "no")[0] == ["V1", "V2"]
    assert cells(roughcut, "p,q\na,b\n1,2\n", "--skip-lines", "1") == [["a", "b"], ["1", "2"]]
    assert cells(roughcut, 'a~b\n"x~y,z\n', "--separator", "~", "--quote", "none")[1] == ['"x', "y,z"]
    assert cells(roughcut, "a,b\n10,20\n1,2\n", "--skip-units", "1")[1:] == [["1", "2"]]
    assert inspect(roughcut, SAME["totals row"], "--skip-footer", "0")["rows"] == 31


def test_a_shuffled_pandas_index_is_no_attribute(roughcut):
    content = ",x\n" + "".join(f"{(7 * i) % 20},{i % 3}\n" for i in range(20))
    assert "identifier" in inspect(roughcut, content)["columns"][0]["left_out"]


def test_quotes(roughcut):
    assert cells(roughcut, 'a,b\n"x\r\n""y"", z",5" disk\n')[1] == ['x\r\n"y", z', '5" disk']
    assert cells(roughcut, 'a,b\n"say \\"hi\\"",1\n')[1] == ['say "hi"', "1"]


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "is empty"),
        ("a,b\n", "is empty"),
        ("a,b,c\n1,2\n3,4\n", "line 2: the row has 2 cells where the table has 3"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2: the row has 3 cells where the table has 2"),
        ("a,b\n1,2\n3,4,oops\n5,6\n", "line 3: the row has 3 cells where the table has 2: 'oops'"),
        ('a,b\n1,2\n3,"x\n5,6\n', "line 3: a quote opens here and never closes"),
        ("x,5\n1,2\n3,4\n", "--header yes"),
        ("a,b\n5%,1\n7,2\n", "another unit"),
        ("id,b\n90071992547409921,1\n90071992547409922,2\n", "too many digits"),
        (b"PK\x03\x04\0\0", "Excel workbook"),
    ],
)
def test_bad_text_is_refused_with_its_cause(roughcut, content, cause):
    assert cause in roughcut.error(65, "inspect", save(roughcut, content))


def test_a_missing_file_is_no_input(roughcut):
    assert "absent.csv" in roughcut.error(66, "inspect", "absent.csv")


@pytest.mark.parametrize("separator", ",\t")
def test_addresses_are_no_numbers_and_show_no_decimal_mark(roughcut, separator):
    rows = [["ip", "secs"], ["192.168.100.101", "1.250"], ["192.168.100.102", "2.500"]]
    read = cells(roughcut, text(separator, names=None, rows=rows))
    assert read[1:] == [["192.168.100.101", "1.25"], ["192.168.100.102", "2.5"]]


@pytest.mark.parametrize("separator, whole_rows", [(",", 0), (",", 400), ("\t", 0)])
def test_a_column_of_lists_makes_no_thousands_of_another(roughcut, separator, whole_rows):
    rows = [['"1,2"', "7"]] * whole_rows + [['"1,2"', "1.250"], ['"2,3"', "2.500"]]
    content = text(separator, names=["opts", "secs"], rows=rows)
    message = roughcut.error(65, "inspect", save(roughcut, content))
    assert f"line {whole_rows + 2}" in message and "'1.250'" in message and "--decimal" in message
    assert cells(roughcut, content, "--decimal", "point")[-1] == ["2,3", "2.5"]


def test_the_formula_guard_is_undone_by_reading(roughcut):
    written = "'+delta,y\n'-cold,1\n''-cold,2\n'=x,3\n'tis,4\n'-5,5\n"
    assert cells(roughcut, written) == list(csv.reader(written.splitlines()))
    column = inspect(roughcut, written + "-cold,6\n")["columns"][0]
    assert (column["name"], column["distinct"]) == ("+delta", 5)


def test_a_number_sign_in_the_header_is_kept_or_noted(roughcut):
    rows = "1,2.5,p\n2,3.5,q\n"
    assert cells(roughcut, "# of rooms,price,y\n" + rows)[0][0] == "# of rooms"
    assert "--skip-lines 0" in inspect(roughcut, "# rooms,price,y\n" + rows)["notes"][0]
    assert cells(roughcut, "# rooms,price,y\n" + rows, "--skip-lines", "0")[0][0] == "# rooms"


def test_free_text_may_differ_in_case(roughcut):
    table = roughcut.table({"t": ["bad", "Bad", "good corn", "good"] * 5, "y": [0, 0, 1, 1] * 5})
    roughcut.run("select", table, "--target", "y", "--text", "t", "--method", "jmi")
