"""Stopping and resuming: a job in pieces, on changing ranks, gives the bits of an unbroken one."""

import json
import os
import signal
import subprocess

import pytest

from jobs import LONG, Running, answer, make_table, wait_for

SELECT = ("select", "t.csv", "--target", "target")
JOBS = {
    "loo": SELECT,
    "thresholds": (*SELECT, "--method", "hu", "--threshold", "0.05,0.01"),
    "cebarknc": (*SELECT, "--method", "cebarknc"),
    "subset closure": (*SELECT, "--method", "hu", "--closure", "subset", "--count", 3),
    "pawlak": (*SELECT, "--method", "pawlak"),
    "mear": (*SELECT, "--method", "mear"),
    "mrmr": (*SELECT, "--method", "mrmr", "--count", 5),
    "cmim": (*SELECT, "--method", "cmim"),
    "fcbf": (*SELECT, "--method", "fcbf", "--require", "x1,x2"),
    "mfsc": ("select", "t.csv", "--method", "mfsc"),
    "fsfc": ("select", "t.csv", "--method", "fsfc"),
    "term-strength": ("select", "words.csv", "--method", "term-strength", "--text", "text"),
    "evaluate": ("evaluate", *SELECT[1:], "--methods", "jmi,hu", "--count", 2, "--folds", 2, "--trees", 5),
}


@pytest.fixture(autouse=True)
def table(roughcut):
    make_table(roughcut)


def in_pieces(roughcut, *words):
    """Runs a job one step at a time. Returns its answer, and how often it stopped."""
    for stops in range(500):
        ranks = {1: 3, 3: 2}.get(stops, 0)
        limit = ["--time-limit", 0] if stops < 12 else []
        settings = "--checkpoint", "c", "--json", "--threads", 1 + stops % 2
        done = Running(roughcut, *words, *settings, *limit, ranks=ranks).wait()
        if done.returncode == 0:
            return answer(json.loads(done.stdout)), stops
        assert done.returncode == 75 and done.stdout == "", done.stderr
        assert done.stderr.count("stopped by --time-limit; the same command resumes from c\n") == 1


@pytest.mark.parametrize("name", JOBS)
def test_a_job_in_pieces_gives_the_same_bits(roughcut, name):
    roughcut.table({"text": [f"a{row % 7} b{row % 5} c{row % 35}" for row in range(600)]}, "words.csv")
    resumed, stops = in_pieces(roughcut, *JOBS[name])
    assert resumed == answer(roughcut.json(*JOBS[name])) and stops >= 2
    # A limit of 0 stops at the first new work, so this shows that all of it was stored.
    again = roughcut.json(*JOBS[name], "--checkpoint", "c", "--time-limit", 0, "--threads", 3)
    assert answer(again) == resumed


def test_a_large_context_stops_within_a_pass(roughcut):
    roughcut.run(
        "generate", "--like", "dense", "--rows", 36000, "--columns", 40, "-o", "t.csv", "--overwrite"
    )
    resumed, stops = in_pieces(roughcut, *JOBS["mear"])
    assert resumed == answer(roughcut.json(*JOBS["mear"])) and resumed["distinct_objects"] > 32768
    (roughcut.folder / "c").unlink()
    roughcut.run(*JOBS["mear"], "--checkpoint", "c", "--time-limit", 0, code=75)
    first = (roughcut.folder / "c").read_bytes()
    assert b"granules " in first and b"scores " not in first and stops == 12


def test_an_update_resumes(roughcut):
    roughcut.run(*JOBS["mear"], "-o", "old.h5")
    update = "update", "old.h5", "--drop-rows", "1-300", "--write-reduced", "r.cxt"
    resumed, stops = in_pieces(roughcut, *update, "-o", "new.h5")
    reduced = (roughcut.folder / "r.cxt").read_bytes()
    assert resumed == answer(roughcut.json(*update, "--overwrite")) and stops >= 2
    assert (roughcut.folder / "r.cxt").read_bytes() == reduced
    make_table(roughcut, "other.csv", seed=2)
    roughcut.run("select", "other.csv", *JOBS["mear"][2:], "-o", "old.h5", "--overwrite")
    assert "other data" in roughcut.error(65, *update, "--overwrite", "--checkpoint", "c")


def test_finished_fits_are_kept_with_their_predictions(roughcut):
    job = "evaluate", *SELECT[1:], "--methods", "all", "--models", "tree,forest", "--trees", 200, "--folds", 3
    resumed, stops = in_pieces(roughcut, *job, "--predictions", "resumed.csv")
    assert resumed == answer(roughcut.json(*job, "--predictions", "whole.csv"))
    assert stops > 3, "three stops come before the first fit"
    assert (roughcut.folder / "resumed.csv").read_text() == (roughcut.folder / "whole.csv").read_text()


@pytest.mark.parametrize(
    "number, ranks, who",
    [
        (signal.SIGUSR1, 0, "job"),
        (signal.SIGTERM, 0, "job"),
        (signal.SIGINT, 0, "job"),
        (signal.SIGUSR1, 3, "job"),
        (signal.SIGUSR1, 3, 2),
        (signal.SIGTERM, 2, 1),
    ],
)
def test_a_signal_to_any_rank_stops_them_all(roughcut, number, ranks, who):
    make_table(roughcut, "long.csv", rows=6000, columns=40)
    job = Running(roughcut, *LONG, "--checkpoint", "c", "-o", "r.h5", ranks=ranks)
    wait_for((roughcut.folder / "c").exists)
    os.kill(job.process.pid if who == "job" else job.rank(who), number)
    done = job.wait()
    assert done.returncode == 75 and done.stderr.count(f"stopped by {number.name}; the same") == 1
    assert sorted(os.listdir(roughcut.folder)) == ["c", "long.csv", "t.csv"]
    assert "resuming from c" in roughcut.run(*LONG, "--checkpoint", "c", "--time-limit", 0, code=75).stderr


def test_a_job_that_is_stuck_reading_still_stops(roughcut):
    words = "select", "-", "--target", "target", "--checkpoint", "c"
    job = Running(roughcut, *words, "--time-limit", 0, stdin=subprocess.PIPE)
    assert job.process.wait(timeout=60) == 75
    assert "before the table was read" in job.wait().stderr
    resumed = roughcut.json(*words, input=(roughcut.folder / "t.csv").read_text())
    assert resumed["steps"] == roughcut.json(*SELECT)["steps"]


def test_without_a_checkpoint_a_stop_says_that_nothing_is_kept(roughcut):
    done = roughcut.run(*SELECT, "--time-limit", 0, "-o", "r.h5", code=75)
    assert "nothing is kept without --checkpoint" in done.stderr
    assert os.listdir(roughcut.folder) == ["t.csv"]


def test_a_checkpoint_from_another_run_is_refused_by_name_and_kept(roughcut):
    roughcut.run(*SELECT, "--checkpoint", "c", "--time-limit", 0, "--instruction-set", "sse4", code=75)
    saved = (roughcut.folder / "c").read_bytes()
    make_table(roughcut, "other.csv", seed=2)
    same = "--instruction-set", "sse4"
    for words, reason in [
        (("select", "other.csv", *SELECT[2:], *same), "from other data"),
        ((*SELECT, *same, "--method", "hu"), "--method loo, where this run has --method hu"),
        ((*SELECT, *same, "--seed", 2), "--seed 1, where this run has --seed 2"),
        ((*SELECT, *same, "--count", 2), "no --count, where this run has --count 2"),
        (("evaluate", *SELECT[1:], *same), "from 'select', not 'evaluate'"),
        (
            (*SELECT, "--instruction-set", roughcut.json(*SELECT)["instruction_set"]),
            "needs --instruction-set sse4",
        ),
    ]:
        message = roughcut.error(65, *words, "--checkpoint", "c", "--overwrite", ranks=2 * ("data" in reason))
        assert "checkpoint c " in message and reason in message
        assert (roughcut.folder / "c").read_bytes() == saved
    # What counts is the table's content, not its name or format.
    roughcut.run("convert", "t.csv", "-o", "t.h5")
    resumed = roughcut.json(
        "select", "t.h5", *SELECT[2:], *same, "--checkpoint", "c", "--quiet", "-o", "r.h5"
    )
    assert resumed["steps"] == roughcut.json(*SELECT, *same)["steps"]


def test_whole_number_engines_resume_under_any_instruction_set(roughcut):
    words = *JOBS["mear"], "--checkpoint", "c"
    roughcut.run(*words, "--time-limit", 0, "--instruction-set", "sse4", code=75)
    assert answer(roughcut.json(*words)) == answer(roughcut.json(*JOBS["mear"]))


def test_a_checkpoint_never_takes_another_files_place(roughcut):
    (roughcut.folder / "notes.txt").write_text("keep me")
    (roughcut.folder / "job.conf").write_text("seed = 1")
    (roughcut.folder / "link").symlink_to("t.csv")
    before = {path: path.read_bytes() for path in roughcut.folder.iterdir()}
    for code, words, reason in [
        (65, ["notes.txt"], "notes.txt is not a roughcut checkpoint"),
        (73, ["t.csv"], "is an input"),
        (73, ["link"], "is an input"),
        (73, ["job.conf", "--config", "job.conf"], "is an input"),
        (64, ["r.h5", "-o", "./r.h5"], "name the same file"),
        (73, ["."], "not a plain file"),
        (73, ["absent/c"], "cannot write absent/c"),
        (64, ["c", "--ignore", "nothing"], "nothing"),
    ]:
        assert reason in roughcut.error(code, *SELECT, "--overwrite", "--checkpoint", *words)
    assert {path: path.read_bytes() for path in roughcut.folder.iterdir()} == before
