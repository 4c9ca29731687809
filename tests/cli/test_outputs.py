"""Where outputs go: standard output, pipes, devices and links, and what is never replaced."""

import gzip
import json
import os
import select
import shutil
import stat
import subprocess
from pathlib import Path

import h5py
import numpy
import pytest

from jobs import answer, make_table

pytestmark = pytest.mark.parametrize("ranks", [0, 3])

TABLE = "t.csv --target target"
# Each ends with the option that takes the output's name.
TEXT_WRITERS = [
    "apply r.h5 t.csv -o",
    "convert t.csv -o",
    "generate --rows 9000 -o",
    "predict rules.h5 t.csv -o",
    "show r.h5 --html",
    f"rules {TABLE} --csv",
    f"score {TABLE} --method hu --attributes 1 --row-terms",
    f"select {TABLE} --method mear --write-reduced",
    f"evaluate {TABLE} --methods all --models tree --folds 2 --predictions",
]


@pytest.fixture
def shell(roughcut, ranks):
    """Runs a line of bash, in which `roughcut` starts the ranks. The folder has a table and its selection."""
    make_table(roughcut, rows=120)
    roughcut.run("select", *TABLE.split(), "--method", "jmi", "--count", 2, "-o", "r.h5")
    roughcut.run("apply", "r.h5", "t.csv", "-o", "cut.csv")
    launcher = f"mpirun -q -n {ranks}" if ranks else ""

    def run(line, code=0):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", f'roughcut() {{ {launcher} "$ROUGHCUT" "$@"; }}; {line}'],
            cwd=roughcut.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            env={**os.environ, "OMPI_MCA_odls_base_sigkill_timeout": "0"},
        )
        assert done.returncode == code, done.stderr
        assert not list(roughcut.folder.glob(".roughcut*"))
        return done

    return run


def text(roughcut, name):
    return (roughcut.folder / name).read_text()


@pytest.mark.parametrize("words", TEXT_WRITERS)
def test_standard_output_gets_the_file_and_nothing_else(roughcut, shell, words):
    roughcut.run("rules", *TABLE.split(), "-o", "rules.h5")
    roughcut.run(*words.split(), "file.csv")
    assert shell(f"roughcut {words} - | cat").stdout == text(roughcut, "file.csv")
    assert not (roughcut.folder / "-").exists()
    roughcut.run(*words.split(), "file.csv.gz")
    assert gzip.decompress((roughcut.folder / "file.csv.gz").read_bytes()).decode() == text(
        roughcut, "file.csv"
    )


def test_a_result_goes_through_a_pipe_and_its_summary_to_standard_error(roughcut, shell):
    command = f"roughcut select {TABLE} --method jmi --count 2"
    assert "Selected 2" in shell(f"{command} -o - | cat > piped.h5").stderr
    assert answer(roughcut.json("show", "piped.h5")) == answer(roughcut.json("show", "r.h5"))
    assert shell(f"{command} -o - --quiet > quiet.h5").stderr == ""
    assert "cannot share standard output" in shell(f"{command} -o - --json", 64).stderr
    assert "the same file" in shell(f"roughcut rules {TABLE} -o - --csv /dev/stdout", 64).stderr
    for name in "-", "/dev/null":
        assert "not a plain file" in shell(f"{command} --checkpoint {name}", 73).stderr


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/stdout --overwrite", "/dev/fd/1", "link"])
def test_a_log_is_appended_to(roughcut, shell, name):
    apply = f"roughcut apply r.h5 t.csv -o {name}"
    shell(f"ln -s /dev/stdout link; echo first > log; {apply} >> log; (echo a; {apply}; echo z) > framed")
    assert text(roughcut, "log") == "first\n" + text(roughcut, "cut.csv")
    assert text(roughcut, "framed") == f"a\n{text(roughcut, 'cut.csv')}z\n"


def test_an_input_is_never_changed(roughcut, shell):
    before = text(roughcut, "t.csv")
    shell("ln t.csv hard.csv; ln -s t.csv soft.csv")
    for words in (
        "apply r.h5 - -o t.csv < t.csv",
        "convert /dev/stdin -o hard.csv < t.csv",
        "select - --target target -o t.csv < soft.csv",
        "apply r.h5 hard.csv -o soft.csv",
        "apply r.h5 t.csv -o - >> hard.csv",
        "show r.h5 --html r.h5",
    ):
        assert "is an input" in shell(f"roughcut {words} --overwrite", 73).stderr
    assert text(roughcut, "t.csv") == before
    assert shell("roughcut apply r.h5 - -o - < t.csv").stdout == text(roughcut, "cut.csv")


def test_the_summary_keeps_out_of_the_data(roughcut, shell, ranks):
    shell("roughcut apply r.h5 t.csv -o out.csv --overwrite > out.csv")
    assert text(roughcut, "out.csv") == text(roughcut, "cut.csv")
    if ranks == 0:
        assert shell("roughcut apply r.h5 t.csv -o /dev/fd/3 3>&1").stdout == text(roughcut, "cut.csv")
        assert "standard output" in shell("roughcut apply r.h5 t.csv -o closed.csv >&-", 73).stderr
        assert text(roughcut, "closed.csv") == text(roughcut, "cut.csv")


def test_a_named_pipe_is_written_and_stays_a_pipe(roughcut, shell):
    shell("mkfifo p.csv.gz p.h5; cat p.csv.gz > got.gz & roughcut apply r.h5 t.csv -o p.csv.gz && wait")
    assert gzip.decompress((roughcut.folder / "got.gz").read_bytes()).decode() == text(roughcut, "cut.csv")
    shell("cat p.h5 > got.h5 & roughcut convert t.csv -o p.h5 --overwrite && wait")
    assert roughcut.json("inspect", "got.h5")["columns"] == roughcut.json("inspect", "t.csv")["columns"]
    assert stat.S_ISFIFO((roughcut.folder / "p.h5").stat().st_mode)


def test_the_reader_of_a_named_pipe_is_told_when_the_run_fails(roughcut, shell):
    os.mkfifo(roughcut.folder / "p")
    with open(os.open(roughcut.folder / "p", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert select.select([pipe], [], [], 0)[0] == []
        shell("roughcut convert absent.csv -o p", 66)
        assert select.select([pipe], [], [], 0)[0] == [pipe] and pipe.read() == b""


def test_devices_and_other_descriptors(roughcut, shell, ranks):
    assert json.loads(shell(f"roughcut rules {TABLE} -o /dev/null --csv /dev/null --json").stdout)["rules"]
    assert "No space left" in shell("roughcut apply r.h5 t.csv -o /dev/full", 73).stderr
    assert shell("roughcut apply r.h5 t.csv -o /dev/stderr --quiet").stderr == text(roughcut, "cut.csv")
    assert "cannot write /dev/fd/9" in shell("roughcut apply r.h5 t.csv -o /dev/fd/9", 73).stderr
    done = shell("roughcut apply r.h5 t.csv -o /dev/fd/5 5> five", 73 if ranks else 0)
    assert (
        "does not pass it on" in done.stderr if ranks else text(roughcut, "five") == text(roughcut, "cut.csv")
    )


def test_symbolic_links_are_followed_and_stay(roughcut, shell):
    apply = "roughcut apply r.h5 t.csv -o"
    shell(f"mkdir a; ln -s a/second first; ln -s ../a/end.csv a/second; {apply} first")
    assert text(roughcut, "a/end.csv") == text(roughcut, "cut.csv")
    assert "exists" in shell(f"echo old > a/end.csv; {apply} first", 73).stderr
    shell(f"{apply} first --overwrite && test -L first -a -L a/second && cmp a/end.csv cut.csv")
    assert "symbolic links" in shell(f"ln -s loop loop; {apply} loop --overwrite", 73).stderr
    assert "No such file" in shell(f"ln -s absent/x astray; {apply} astray", 73).stderr
    command = f"roughcut select {TABLE} --method jmi --checkpoint c"
    assert "the same file" in shell(f"ln -s a/saved c; {command} -o a/saved", 64).stderr
    shell(f"{command} && test -L c -a -s a/saved")


def test_a_changed_bit_in_a_zstd_file_is_noticed(roughcut, shell):
    shell("roughcut generate --rows 9000 -o big.csv.zst; roughcut generate --rows 9000 -o big.csv")
    assert len({roughcut.json("inspect", name)["fingerprint"] for name in ("big.csv", "big.csv.zst")}) == 1
    sound = (roughcut.folder / "big.csv.zst").read_bytes()
    assert sound[4] & 4, "the frame's header promises a checksum"
    for place in range(1000, len(sound), len(sound) // 8):
        changed = bytearray(sound)
        changed[place] ^= 1
        (roughcut.folder / "changed.csv.zst").write_bytes(changed)
        roughcut.error(65, "inspect", "changed.csv.zst")


def add_own_objects(group):
    """What no result holds."""
    group.attrs["author"] = "me"
    group["mine/deeper/values"] = [1, 2]
    group["matrix"] = numpy.eye(3)
    group["pairs"] = numpy.zeros(2, "i4,f8")
    group["fixed"] = numpy.bytes_("text")
    group["kind of mine"] = numpy.dtype("f4")
    group["elsewhere"] = h5py.ExternalLink("absent.h5", "/x")
    group["nowhere"] = h5py.SoftLink("/absent")


def test_a_users_own_additions_to_a_result_are_passed_over(roughcut, shell):
    whole = roughcut.json("select", *TABLE.split(), "--method", "mear", "-o", "context.h5")
    with h5py.File(roughcut.folder / "context.h5", "r+") as file:
        file["selected"].attrs["checked"] = "yes"
    assert roughcut.json("show", "context.h5") == whole
    with h5py.File(roughcut.folder / "context.h5", "r+") as file:
        for group in file, file["steps"], file["options"], file["state"]:
            add_own_objects(group)
            # These look like roughcut's own.
            group["remark"] = "good"
            group.create_dataset("packed", data=numpy.arange(500.0), compression="lzf")
            group.create_group("plot").attrs["layout"] = "grid"
        file.copy("steps", "backup")
        file["units"] = "metres"
    assert json.loads(shell("roughcut show context.h5 --json").stdout) == whole
    shell("roughcut apply context.h5 t.csv -o again.csv && roughcut update context.h5 --drop-rows 1")
    with h5py.File(roughcut.folder / "context.h5", "r+") as file:
        del file["steps"]
    assert "damaged" in shell("roughcut show context.h5 --json", 65).stderr


def test_additions_to_a_result_without_lists_of_members_are_passed_over(roughcut, ranks):
    stored = Path(__file__).parent.parent / "stored"
    shutil.copy(stored / "sealed.h5", roughcut.folder)
    with h5py.File(roughcut.folder / "sealed.h5", "r+") as file:
        for group in file, file["options"]:
            add_own_objects(group)
    assert roughcut.json("show", "sealed.h5", ranks=ranks) == json.loads((stored / "sealed.json").read_text())
