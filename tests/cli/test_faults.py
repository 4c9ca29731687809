"""Kills, full disks and damaged files: no hang, no damaged file, and the right answer or a clear error."""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from jobs import LONG, Running, answer, make_table, wait_for

SELECT = "select", "t.csv", "--target", "target", "--method", "hu", "--count", 6
# Root writes anywhere, unless it gives that right up.
OBEYING_MODES = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def is_watching_signals(pid):
    """True once the rank has opened its checkpoint, when it starts to catch SIGTERM."""
    caught = Path(f"/proc/{pid}/status").read_text().split("SigCgt:")[1].split()[0]
    return int(caught, 16) >> (signal.SIGTERM - 1) & 1


def test_a_kill_at_any_moment_harms_nothing(roughcut):
    make_table(roughcut, rows=2500)
    words = *SELECT, "--threads", 1, "--checkpoint", "c", "-o", "r.h5", "--overwrite"
    checkpoint, result = roughcut.folder / "c", roughcut.folder / "r.h5"
    whole = roughcut.json(*words, ranks=2)
    earlier_result = result.read_bytes()
    checkpoint.unlink()
    roughcut.run(*words, "--time-limit", 0, code=75)
    earlier_checkpoint = checkpoint.read_bytes()

    moments = random.Random(1)
    kills = 0
    while kills < 50:
        checkpoint.unlink()
        if resumes := moments.random() < 0.5:
            checkpoint.write_bytes(earlier_checkpoint)
        result.write_bytes(earlier_result)
        job = Running(roughcut, *words, ranks=2)
        try:
            victim = job.rank(kills % 2)
            wait_for(lambda: job.process.poll() is not None or is_watching_signals(victim))
            time.sleep(moments.uniform(0, 1.2 * whole["seconds"]["total"]))
            os.kill(victim, signal.SIGKILL)
        except (FileNotFoundError, ProcessLookupError):
            pass  # It has finished already.
        done = job.wait()
        assert done.returncode in (0, 128 + signal.SIGKILL), done.stderr
        kills += done.returncode != 0
        assert checkpoint.exists() or not resumes
        if result.read_bytes() != earlier_result:
            assert answer(roughcut.json("show", "r.h5")) == answer(whole)
        assert answer(roughcut.json(*words)) == answer(whole)


def test_a_failed_save_stops_the_job_and_keeps_the_earlier_checkpoint(roughcut):
    make_table(roughcut, "long.csv", rows=6000, columns=40)
    roughcut.run(*LONG, "--checkpoint", "c", "--time-limit", 0, code=75)
    saved = (roughcut.folder / "c").read_bytes()
    limit = len(saved), len(saved)
    message = roughcut.error(
        73, *LONG, "--checkpoint", "c", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    assert "cannot write c: File too large" in message
    assert (roughcut.folder / "c").read_bytes() == saved
    assert sorted(os.listdir(roughcut.folder)) == ["c", "long.csv"]


def test_a_full_disk(roughcut):
    make_table(roughcut)
    (roughcut.folder / "disk").mkdir()
    mount = "mount -t tmpfs -o size=256k none disk"
    if subprocess.run(["unshare", "-rm", "sh", "-c", mount], cwd=roughcut.folder).returncode != 0:
        pytest.skip("this user cannot mount a small disk")
    script = f"""{mount}
        "$@" -o disk/r.h5 > first; "$@" --checkpoint disk/c --time-limit 0; cp -r disk before
        cat /dev/zero > disk/filler
        mpirun -q -n 2 "$@" --checkpoint disk/c --time-limit 0 2> stopped; echo $? >> stopped
        "$@" --checkpoint disk/c -o disk/r.h5 --overwrite > second 2> finished; echo $? >> finished
        rm disk/filler; cp -r disk after
        "$@" --checkpoint disk/c > third"""
    command = ["unshare", "-rm", "sh", "-c", script, "sh", roughcut.path, *map(str, SELECT), "--json"]
    subprocess.run(command, cwd=roughcut.folder, check=True, capture_output=True, timeout=120)

    def text(name):
        return (roughcut.folder / name).read_text()

    def files(name):
        return {path.name: path.read_bytes() for path in (roughcut.folder / name).iterdir()}

    assert text("stopped").endswith("error: cannot write disk/c: No space left on device\n73\n")
    assert "error: cannot write disk/" in text("finished") and text("finished").endswith("\n73\n")
    assert files("after") == files("before") and len(files("before")) == 2
    assert answer(json.loads(text("third"))) == answer(json.loads(text("first")))


def test_an_unwritable_folder(roughcut):
    make_table(roughcut, "long.csv", rows=6000, columns=40)
    folder = roughcut.folder / "locked"
    folder.mkdir()
    job = Running(roughcut, *LONG, "--checkpoint", "locked/c", ranks=2, wrapper=OBEYING_MODES)
    wait_for((folder / "c").exists)
    folder.chmod(0o555)
    runs = [job.wait()]
    for option in "--checkpoint", "-o":
        runs.append(Running(roughcut, *LONG, option, "locked/new", wrapper=OBEYING_MODES).wait())
    for done in runs:
        assert done.returncode == 73 and done.stderr.count("Permission denied") == 1, done.stderr
    folder.chmod(0o755)
    assert not (folder / "new").exists()
    assert "resuming" in roughcut.run(*LONG, "--checkpoint", "locked/c", "--time-limit", 0, code=75).stderr


def damaged_copies(roughcut, name, places):
    """Runs of the file cut short, grown, or with one bit changed. Yields each one's name and bytes."""
    sound = (roughcut.folder / name).read_bytes()
    copies = [sound[:length] for length in (0, 9, 28, len(sound) // 2, len(sound) - 40, len(sound) - 1)]
    copies.append(sound + b"\0" * 8)
    for place in [0, 20, -1, -20, *places, *random.Random(1).sample(range(len(sound)), 25)]:
        copies.append(bytearray(sound))
        copies[-1][place] ^= 1 << place % 8
    for number, copy in enumerate(copies):
        (roughcut.folder / f"{name}{number}").write_bytes(copy)
    return [(f"{name}{number}", copy) for number, copy in enumerate(copies)]


def test_a_damaged_checkpoint_is_refused_and_kept(roughcut):
    make_table(roughcut)
    roughcut.run(*SELECT, "--checkpoint", "c")

    def check(name, content):
        message = roughcut.error(65, *SELECT, "--checkpoint", name, ranks=2 * (name == "c3"))
        assert name in message and "damaged" in message
        assert (roughcut.folder / name).read_bytes() == content

    with ThreadPoolExecutor(2) as pool:
        assert len(list(pool.map(lambda copy: check(*copy), damaged_copies(roughcut, "c", [])))) > 30


def test_a_damaged_result_gives_its_answer_or_an_error(roughcut):
    make_table(roughcut)
    whole = roughcut.json(*SELECT[:4], "--method", "mear", "-o", "r")
    content = (roughcut.folder / "r").read_bytes()
    # HDF5 itself checks neither of these: a name, and the length of a string, on which it can loop.
    places = [content.index(whole["selected"][0].encode()), content.index(b"GCOL") + 24]

    def is_refused(name):
        done = Running(roughcut, "show", name, "--json").wait()
        if done.returncode == 0:
            assert json.loads(done.stdout) == whole
        else:
            assert done.returncode == 65 and f"{name} is not a roughcut result, or is damaged" in done.stderr
        return done.returncode != 0

    copies = [name for name, _ in damaged_copies(roughcut, "r", places)]
    with ThreadPoolExecutor(2) as pool:
        # Only harm to the checksum's own mark leaves the file sound.
        assert sum(pool.map(is_refused, copies)) == len(copies) - 3
    for words in ("update", copies[-1], "--drop-rows", 1), ("apply", copies[-1], "t.csv", "-o", "cut.csv"):
        assert "its checksum is wrong" in roughcut.error(65, *words, ranks=2)


def test_a_result_that_its_owner_has_annotated_still_opens(roughcut):
    make_table(roughcut)
    whole = roughcut.json(*SELECT, "-o", "r.h5")
    edit = "import h5py; f = h5py.File('r.h5', 'r+'); f['rows'][()] = 7; f.close()"
    subprocess.run([sys.executable, "-c", edit], cwd=roughcut.folder, check=True)
    assert roughcut.json("show", "r.h5") == {**whole, "rows": 7}


def test_files_are_written_and_read_where_locking_fails(roughcut):
    make_table(roughcut)
    shim = "#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }"
    library = roughcut.folder / "no_locks.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", library], input=shim, text=True, check=True)
    env = {**os.environ, "LD_PRELOAD": str(library)}
    env.pop("HDF5_USE_FILE_LOCKING", None)
    plain_hdf5 = [sys.executable, "-c", "import h5py; h5py.File('plain.h5', 'w')"]
    refusal = subprocess.run(plain_hdf5, cwd=roughcut.folder, env=env, capture_output=True, text=True)
    assert "No locks available" in refusal.stderr
    roughcut.run("convert", "t.csv", "-o", "t.h5", env=env)
    result = roughcut.json("select", "t.h5", *SELECT[2:], "--checkpoint", "c", "-o", "r.h5", env=env, ranks=2)
    assert roughcut.json("show", "r.h5", env=env) == result
