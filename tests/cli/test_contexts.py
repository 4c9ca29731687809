"""select --method mear and update, against brute force on the stored context."""

import json
import random

import h5py
import numpy as np
import pytest

MEAR = ("--method", "mear", "--threads", 1)
ANIMALS = {
    "name": ["ant", "bat", "cat", "dog", "eel", "fox", "gnu", "hen"],
    "legs": [6, 2, 4, 4, 0, 4, 4, 2],
    "flies": [0, 1, 0, 0, 0, 0, 0, 1],
    "pet": ["", "", "x", "x", "", "", "", "x"],
    "home": ["nest", "cave", "house", "house", "sea", "cave", "plain", "nest"],
    "kind": ["other", "mammal", "mammal", "mammal", "other", "mammal", "mammal", "other"],
}


class Stored:
    """A result's context, read with h5py alone as docs/contexts.md describes it."""

    def __init__(self, path):
        with h5py.File(path) as file:
            state = file["state"]
            self.names = list(state["attributes/name"].asstr()[:])
            bits = np.unpackbits(state["incidence"][:], axis=1, count=len(self.names), bitorder="little")
            self.incidence = bits.astype(bool)
            self.classes = state["classes"][:]
            self.counts = list(state["other_class_counts" if len(self.classes) else "granule_sizes"][:])
            self.three_way = state["three_way"][()]
            self.selected = list(file["selected"].asstr()[:])

    def holders(self, name):
        return list(np.flatnonzero(self.incidence[:, self.names.index(name)]))

    def conflicts(self, names):
        part = self.incidence[:, [self.names.index(name) for name in names]]
        apart = part[:, None] != part[None] if self.three_way else part[:, None] & ~part[None]
        related = ~apart.any(axis=2)
        if len(self.classes):
            related &= self.classes[:, None] != self.classes[None]
        return list(related.sum(axis=1))

    def score(self, names):
        counts = np.array(self.conflicts(names))
        return -counts.sum() if len(self.classes) else -np.log2(counts / len(counts)).mean()

    def check(self):
        assert self.counts == self.conflicts(self.names) == self.conflicts(self.selected)
        for name in self.selected:
            assert self.conflicts(set(self.selected) - {name}) != self.counts


def select(roughcut, columns, *words, output="old.h5", **settings):
    result = roughcut.json("select", roughcut.table(columns), *MEAR, *words, "-o", output, **settings)
    return result, Stored(roughcut.folder / output)


def update(roughcut, *words, source="old.h5", output="new.h5", **settings):
    result = roughcut.json("update", source, *words, "-o", output, "--threads", 1, **settings)
    return result, Stored(roughcut.folder / output)


def answer(result):
    return {
        key: value
        for key, value in result.items()
        if key not in ("seconds", "per_rank", "ranks", "options", "input")
    }


def cxt(objects, attributes, rows):
    return "\n".join(["B", "", str(len(objects)), str(len(attributes)), "", *objects, *attributes, *rows, ""])


def test_published_contexts(roughcut, public):
    for expected in json.loads((public / "expected.json").read_text())["contexts"]:
        result = roughcut.json(
            "select", public / "data" / expected["context"], *MEAR, "-o", "r.h5", "--overwrite"
        )
        assert result["value"] == pytest.approx(expected["entropy"], abs=1e-9)
        assert result["core"] == expected["core"]
        Stored(roughcut.folder / "r.h5").check()


def test_each_kind_of_column_is_scaled(roughcut):
    columns = {
        "id": [1, 2, 3, 4, 5, 6, 7, 8],
        "size": [0, 0.1, 0.2, 0.3, 0.25, "", 0.05, 0.3],
        "bit": [0, 1, 0, "", 0, 0, 0, 1],
        "truth": ["True", "false"] * 4,
        "tick": ["", "x", "", "", "", "", "", ""],
        "colour": ["red"] * 7 + ["blue"],
        "never": [0] * 8,
        "always": [1] * 8,
    }
    result, stored = select(roughcut, columns, "--bins", 3)
    assert {name: stored.holders(name) for name in stored.names} == {
        "size=..0.1": [0, 1, 6],
        "size=0.1..0.2": [2],
        "size=0.2..": [3, 4, 7],
        "size=?": [5],
        "bit": [1, 7],
        "bit=?": [3],
        "truth": [0, 2, 4, 6],
        "tick": [1],
        "colour=red": [0, 1, 2, 3, 4, 5, 6],
        "colour=blue": [7],
        "never": [],
        "always": list(range(8)),
    }
    assert list(result["dropped"]) == ["id"]
    assert result["selected_columns"] == list(
        dict.fromkeys(name.split("=")[0] for name in result["selected"])
    )
    filled = select(roughcut, columns, "--bins", 3, "--missing", "mean", output="mean.h5")[1]
    assert filled.holders("size=0.1..0.2") == [2, 5] and "size=?" not in filled.names


@pytest.mark.parametrize("words", [(), ("--three-way",), ("--target", "kind")])
def test_significances_follow_their_definitions(roughcut, words):
    result, stored = select(roughcut, ANIMALS, *words)
    stored.check()
    names, core = set(stored.names), set(result["core"])
    assert [entry["attribute"] for entry in result["significance"]] == stored.names
    for entry in result["significance"]:
        alone = {entry["attribute"]}
        assert entry["inner"] == pytest.approx(stored.score(names) - stored.score(names - alone), abs=1e-9)
        assert entry["outer"] == pytest.approx(stored.score(core | alone) - stored.score(core), abs=1e-9)
        assert (entry["inner"] > 0) == (entry["attribute"] in core)
    assert roughcut.json("show", "old.h5") == result


def test_require_and_count(roughcut):
    result, _ = select(roughcut, ANIMALS, "--target", "kind", "--require", "flies,home=sea")
    assert result["selected"][:2] == ["flies", "home=sea"]
    assert "flies" in update(roughcut, "--drop-attributes", "home")[0]["selected"]
    short, stored = select(roughcut, ANIMALS, "--count", 2, output="short.h5")
    assert len(short["selected"]) == 2 and "short of a reduct" in short["stop"]
    update(roughcut, "--drop-rows", 1, source="short.h5", output="whole.h5")[1].check()
    long, _ = select(roughcut, ANIMALS, "--count", len(stored.names), output="long.h5")
    assert long["steps"][-1]["past_rule"] and sorted(long["selected"]) == sorted(stored.names)


def test_contexts_are_written_and_read_as_cxt(roughcut):
    result, stored = select(roughcut, ANIMALS, "--write-context", "all.cxt", "--write-reduced", "few.cxt")
    for name, attributes in ("all.cxt", stored.names), (
        "few.cxt",
        [a for a in stored.names if a in stored.selected],
    ):
        cells = stored.incidence[:, [stored.names.index(a) for a in attributes]]
        rows = ["".join(".X"[int(cell)] for cell in row) for row in cells]
        assert (roughcut.folder / name).read_text() == cxt(ANIMALS["name"], attributes, rows)
    again = roughcut.json("select", "all.cxt", *MEAR, "--write-context", "again.cxt")
    assert (again["selected"], again["value"]) == (result["selected"], result["value"])
    assert (roughcut.folder / "again.cxt").read_text() == (roughcut.folder / "all.cxt").read_text()


def test_cxt_files_line_up_by_their_objects(roughcut):
    (roughcut.folder / "a.cxt").write_text(cxt("pq", "ab", ["X.", "XX"]))
    (roughcut.folder / "more.cxt").write_text(cxt("r", "ba", ["X."]))
    (roughcut.folder / "swapped.cxt").write_text(cxt("qp", "c", ["X", "."]))
    roughcut.run("select", "a.cxt", *MEAR, "-o", "old.h5")
    assert "row 1 is 'q', and not 'p'" in roughcut.error(
        65, "update", "old.h5", "--add-attributes", "swapped.cxt"
    )
    assert update(roughcut, "--add-attributes", "swapped.cxt", "--by-position")[1].holders("c") == [0]
    roughcut.run("update", "old.h5", "--add-rows", "more.cxt", "--drop-rows", 1, "--write-context", "b.cxt")
    assert (roughcut.folder / "b.cxt").read_text() == cxt("qr", "ab", ["XX", ".X"])


def test_new_rows_are_scaled_as_the_old_were(roughcut):
    old = {
        "size": [0, 4, 10],
        "code": ["007", "a", "b"],
        "flag": [0, 0, 0],
        "same": [7, 7, 7],
        "y": list("pqp"),
    }
    select(roughcut, old, "--bins", 2, "--target", "y")
    (roughcut.folder / "table.csv").unlink()
    before = (roughcut.folder / "old.h5").read_bytes()
    new = {
        "y": ["r", "", "p"],
        "flag": [1, 1, 0],
        "code": ["007", 1, 7],
        "same": [7, 7, 8],
        "size": [-50, 1, 99],
    }
    result, stored = update(roughcut, "--add-rows", roughcut.table(new, "new.csv"))
    stored.check()
    assert stored.holders("size=..5") == [0, 1, 3] and stored.holders("size=5..") == [2, 4]
    assert stored.holders("code=007") == [0, 3] and stored.holders("code=7") == [4]
    assert stored.holders("flag") == [3] and stored.holders("same=7..") == [4]
    assert list(stored.classes) == [0, 1, 0, 2, 0]
    assert result["update"]["added_attributes"] == ["code=7"] and result["rows_without_target"] == 1
    assert (roughcut.folder / "old.h5").read_bytes() == before
    # Rows keep the numbers of the table's lines, and a dropped category does not come back.
    words = "--drop-rows", "5-6", "--drop-attributes", "code=007", "--add-rows", "new.csv"
    stored = update(roughcut, *words, source="new.h5", output="last.h5")[1]
    assert list(stored.classes) == [0, 1, 0, 2, 2, 0] and "code=007" not in stored.names


def test_a_numeric_target_keeps_its_intervals(roughcut):
    select(roughcut, {"a": list("pqrs"), "y": [0.5, 1.5, 2.5, 3.5]}, "--target", "y", "--bins", 2)
    new = roughcut.table({"a": list("ppp"), "y": [-9, 1.5, 70]}, "new.csv")
    assert list(update(roughcut, "--add-rows", new)[1].classes) == [0, 0, 1, 1, 0, 0, 1]


def test_text_says_what_entered_and_left(roughcut):
    select(roughcut, {"a": [1, 0, 0], "copy": [1, 0, 0], "b": [0, 1, 0]})
    text = roughcut.run("update", "old.h5", "--drop-attributes", "a", "-o", "new.h5").stdout
    assert "Entered the reduct: copy\nLeft the reduct: a\n" in text
    assert roughcut.run("show", "new.h5").stdout == text


@pytest.mark.parametrize("seed", range(4))
def test_seeded_updates_match_a_fresh_run(roughcut, seed):
    draw = random.Random(seed)
    words = ["--three-way"] * (seed % 2) + ["--target", "y"] * (seed // 2)

    def cells(name, count):
        return draw.choices({"b": [0, 0, 1], "c": "ppqqrst", "y": "uvw"}[name[0]], k=count)

    table = {name: cells(name, 25) for name in ["y", "b0", "c0", "b1", "c1"]}
    earlier = select(roughcut, table, *words, output="0.h5")[0]
    for step in range(1, 6):
        changes = draw.sample(range(4), 4 if step == 3 else draw.randint(1, 2))
        asked = []
        if 0 in changes and len(table) > 2:
            asked += ["--drop-attributes", name := draw.choice(list(table)[1:])]
            del table[name]
        if 1 in changes:
            more = {name: cells(name, len(table["y"])) for name in (f"b{step + 1}", f"c{step + 1}")}
            asked += ["--add-attributes", roughcut.table(more, "columns.csv")]
            table |= more
        if 2 in changes:
            first = draw.randint(2, len(table["y"]) - 3)
            asked += ["--drop-rows", f"{first}-{first + 2},1"]
            table = {name: values[1:][: first - 2] + values[first:][2:] for name, values in table.items()}
        if 3 in changes:
            more = {name: cells(name, 6) for name in table}
            asked += ["--add-rows", roughcut.table(more, "rows.csv"), "--header", "yes"]
            table = {name: values + more[name] for name, values in table.items()}
        result, stored = update(roughcut, *asked, source=f"{step - 1}.h5", output=f"{step}.h5")
        stored.check()
        assert stored.counts == select(roughcut, table, *words, output=f"fresh{step}.h5")[1].counts
        assert set(result["update"]["entered"]) == set(result["selected"]) - set(earlier["selected"])
        assert set(result["update"]["left"]) == set(earlier["selected"]) - set(result["selected"])
        earlier = result


def test_ranks_give_the_same_bits(roughcut):
    draw = np.random.default_rng(1)

    def columns(names, rows):
        return {name: draw.normal(size=rows).round(2) for name in names}

    table = columns("abcdefgh", 900)
    words = ["--add-attributes", roughcut.table(columns("ij", 900), "columns.csv"), "--drop-attributes", "b"]
    words += ["--add-rows", roughcut.table(columns("acdefghij", 200), "rows.csv"), "--drop-rows", "5-99"]
    answers = []
    for ranks in 0, 3:
        first, _ = select(roughcut, table, output=f"old{ranks}.h5", ranks=ranks)
        second, stored = update(
            roughcut, *words, source=f"old{ranks}.h5", output=f"new{ranks}.h5", ranks=ranks
        )
        answers.append((answer(first), answer(second), stored.counts))
    assert answers[0] == answers[1]
    fresh, stored = update(roughcut, *words, "--fresh", source="old0.h5")
    assert stored.counts == answers[0][2] and set(fresh["core"]) <= set(answers[0][1]["selected"])


def test_bad_updates_get_one_error_and_write_nothing(roughcut):
    select(roughcut, ANIMALS, "--target", "kind")
    extra = {"extra": [1, 0] * 4}
    rows = {name: values[:2] for name, values in ANIMALS.items()}
    for code, message, option, value in [
        (65, "has 2 rows, and needs one for each of the 8", "--add-attributes", {"extra": [1, 0]}),
        (65, "row 1 is 'hen', and not 'ant'", "--add-attributes", {"name": ANIMALS["name"][::-1], **extra}),
        (65, "row 2 has another 'kind'", "--add-attributes", {"kind": ["other"] * 8, **extra}),
        (65, "duplicate name: the context has a column 'legs'", "--add-attributes", {"legs": [1, 0] * 4}),
        (65, "duplicate name: 'home=sea'", "--add-attributes", {"home=sea": [1, 0] * 4}),
        (65, "lacks the stored context's column 'flies'", "--add-rows", {"legs": [1, 2]}),
        (65, "column 'extra' that the stored context lacks", "--add-rows", {**rows, "extra": [1, 0]}),
        (65, "'legs' held numbers", "--add-rows", {**rows, "legs": ["many", "few"]}),
        (64, "no attribute or column 'leg'; did you mean 'legs'?", "--drop-attributes", "leg"),
        (64, "rows from 1 to 8", "--drop-rows", "3,9"),
        (64, "runs backwards", "--drop-rows", "3-2"),
        (64, "no object", "--drop-rows", "1-8"),
    ]:
        value = roughcut.table(value, "bad.csv") if isinstance(value, dict) else value
        ranks = 3 if "lacks the" in message else 0
        assert message in roughcut.error(code, "update", "old.h5", option, value, "-o", "new.h5", ranks=ranks)
        assert not (roughcut.folder / "new.h5").exists()
    assert "name a change" in roughcut.error(64, "update", "old.h5")
    assert "is an input" in roughcut.error(
        73, "update", "old.h5", "--drop-rows", 1, "-o", "old.h5", "--overwrite"
    )
    assert "same file" in roughcut.error(64, "update", "old.h5", "-o", "x", "--write-context", "./x")
    with h5py.File(roughcut.folder / "old.h5", "r+") as file:
        file["state/selected"][0] = 99
    assert "damaged" in roughcut.error(65, "update", "old.h5", "--drop-rows", 1, ranks=3)
    roughcut.run("select", "table.csv", "--target", "kind", "--method", "hu", "-o", "hu.h5")
    assert "holds no context" in roughcut.error(65, "update", "hu.h5", "--drop-rows", 1)


def test_a_column_can_be_replaced_and_all_can_go(roughcut):
    select(roughcut, {"a": [1, 0, 0], "b": list("pqq")})
    new = roughcut.table({"a": [0, 0, 1]}, "new.csv")
    result, stored = update(roughcut, "--drop-attributes", "a", "--add-attributes", new)
    assert stored.holders("a") == [2] and result["dropped"] == {}
    result, stored = update(roughcut, "--drop-attributes", "a,b", output="none.h5")
    assert (result["selected"], result["value"], stored.counts) == ([], 0, [3, 3, 3])


def test_a_context_past_the_limit_is_refused(roughcut):
    table = roughcut.table({"a": np.arange(410_000) / 2})
    assert "4000000000 cells" in roughcut.error(65, "select", table, *MEAR, "--bins", 10_000)


def test_chained_updates_read_cells_as_the_first_run_did(roughcut):
    first = {
        "v": [1.5, -999, 8.5, 9.5] * 5,
        "city": ["Paris", "Paris", "paris", "Rome"] * 5,
        "w": [f"{7 * i} kg" for i in range(1, 21)],
        "y": list("prqq") * 5,
    }
    options = ["--target", "y", "--method", "mear", "--na-also=-999", "--spellings", "merge"]
    roughcut.run("select", roughcut.table(first), *options, "-o", "0.h5")
    later = roughcut.table({"v": [-999], "city": ["PARIS"], "w": ["14 kg"], "y": ["R"]}, "later.csv")
    for step, words in enumerate([[], ["--na-also", "gone"], []]):
        words += ["--add-rows", later, "--header", "yes", "-o", f"{step + 1}.h5"]
        assert roughcut.json("update", f"{step}.h5", *words)["update"]["added_attributes"] == []
    with h5py.File(roughcut.folder / "3.h5") as file:
        for name in ["incidence", "classes"]:
            assert (file["state"][name][-3:] == file["state"][name][1]).all()
    later = roughcut.table({"v": [1], "city": ["Rome"], "w": ["14 lb"], "y": ["q"]}, "later.csv")
    assert "is in lb" in roughcut.error(65, "update", "3.h5", "--add-rows", later, "--header", "yes")


def test_a_piped_context_keeps_its_object_names(roughcut):
    context = "B\n\n2\n2\n\nant\nbat\nsmall\nflies\nX.\n.X\n"
    roughcut.run("select", "-", *MEAR, "--write-context", "c.cxt", "-o", "r.h5", input=context, ranks=2)
    assert (roughcut.folder / "c.cxt").read_text() == context
    words = "update", "r.h5", "--add-attributes", "-", "-o", "new.h5"
    assert "'cat', and not 'bat'" in roughcut.error(65, *words, input="B\n\n2\n1\n\nant\ncat\npet\n.\nX\n")


def test_intervals_of_dates_and_times_are_named_so(roughcut):
    columns = {
        "day": ["2024-01-01", "2024-01-02", "2024-01-04"],
        "seen": ["2024-01-01 08:00", "2024-01-01 09:00", "2024-01-01 11:00"],
        "at": ["08:00", "09:00", "11:00"],
    }
    roughcut.run("select", roughcut.table(columns), *MEAR, "--bins", 2, "-o", "r.h5")
    cuts = {"day": "2024-01-02", "seen": "2024-01-01T09:30:00", "at": "09:30:00"}
    stored = Stored(roughcut.folder / "r.h5")
    assert stored.names == [name for c, cut in cuts.items() for name in (f"{c}=..{cut}", f"{c}={cut}..")]
    assert stored.holders("day=..2024-01-02") == [0, 1]


@pytest.mark.parametrize("kind", ["class", "number"])
@pytest.mark.parametrize("first", [["1970-01-02", "1970-01-03"], [86400, 172800]])
def test_later_rows_find_their_class_among_dates(roughcut, first, kind):
    words = "--target", "due", "--target-type", kind, "--bins", 2, "-o", "r.h5"
    roughcut.run("select", roughcut.table({"x": [0, 1], "due": first}), *MEAR, *words)
    later = roughcut.table({"x": [1, 0], "due": ["1970-01-03", "1970-01-02"]}, "later.csv")
    roughcut.run("update", "r.h5", "--add-rows", later, "-o", "new.h5")
    assert list(Stored(roughcut.folder / "new.h5").classes) == [0, 1, 1, 0]
