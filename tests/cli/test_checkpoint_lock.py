"""One job at a time on a checkpoint: a second is refused, and a dead one keeps nobody out."""

import os
import signal
import subprocess

import pytest

from jobs import LONG, Running, make_table, wait_for

pytestmark = pytest.mark.parametrize("ranks", [0, 3])

JOB = *LONG, "--threads", 1, "--checkpoint", "c"
ONE_STEP = *JOB, "--time-limit", 0


@pytest.fixture
def other_host():
    """Words that run a command under another host name, so that other jobs cannot look up its process."""
    wrapper = "unshare", "-r", "--uts", "sh", "-c", 'hostname elsewhere && exec "$@"', "sh"
    if subprocess.run([*wrapper, "true"]).returncode != 0:
        pytest.skip("this user cannot name a host")
    return wrapper


@pytest.fixture
def start(roughcut, ranks):
    """Starts the long job, and returns it and its coordinator's process once it has saved."""
    make_table(roughcut, "long.csv", rows=6000, columns=40)
    started = []

    def run(wrapper=()):
        job = Running(roughcut, *JOB, ranks=ranks, wrapper=wrapper)
        started.append((job, job.rank(0) if ranks else job.process.pid))
        wait_for((roughcut.folder / "c").exists)
        return started[-1]

    yield run
    for job, coordinator in started:
        if job.process.poll() is None:
            os.kill(coordinator, signal.SIGKILL)
            job.wait()


def resumes(roughcut):
    """Whether a new job takes up the saved work, and leaves no lock."""
    done = roughcut.run(*ONE_STEP, code=75)
    return "resuming from c" in done.stderr and not list(roughcut.folder.glob(".roughcut-*.lock"))


def test_a_second_job_is_refused_and_the_first_goes_on(roughcut, start, ranks):
    job, coordinator = start()
    (roughcut.folder / "link").symlink_to("c")
    message = roughcut.error(73, *LONG, "--checkpoint", "link", "--overwrite", ranks=ranks)
    assert f"checkpoint link is in use by another job, process {coordinator} on " in message
    (roughcut.folder / "link").unlink()
    os.kill(coordinator, signal.SIGUSR1)
    assert job.wait().returncode == 75 and resumes(roughcut)


def test_a_suspended_job_keeps_its_checkpoint_and_a_killed_one_does_not(roughcut, start):
    job, coordinator = start()
    os.kill(coordinator, signal.SIGSTOP)
    assert "in use" in roughcut.error(73, *ONE_STEP)
    os.kill(coordinator, signal.SIGKILL)
    job.wait()
    assert resumes(roughcut)


def test_a_job_on_another_host_keeps_its_checkpoint_until_it_is_killed(roughcut, start, other_host):
    job, coordinator = start(other_host)
    assert "on elsewhere" in roughcut.error(73, *ONE_STEP)
    os.kill(coordinator, signal.SIGKILL)
    job.wait()
    assert resumes(roughcut)


def test_of_jobs_that_start_together_one_runs(roughcut, ranks):
    make_table(roughcut, "long.csv", rows=6000, columns=40)
    jobs = [Running(roughcut, *JOB, ranks=ranks) for _ in range(3)]
    try:
        wait_for(lambda: sum(job.process.poll() is not None for job in jobs) >= 2)
    finally:
        for job in jobs:
            job.process.send_signal(signal.SIGUSR1)
        codes = sorted(job.wait().returncode for job in jobs)
    assert codes == [73, 73, 75] and resumes(roughcut)


def test_a_lock_that_a_crash_left_empty_keeps_nobody_out(roughcut, start):
    job, coordinator = start()
    os.kill(coordinator, signal.SIGKILL)
    job.wait()
    (lock,) = roughcut.folder.glob(".roughcut-*.lock")
    lock.write_text("")
    assert resumes(roughcut)


def test_a_job_that_was_taken_for_dead_saves_no_more(roughcut, start, other_host):
    job, coordinator = start(other_host)
    # Just after a save, so that none is under way.
    first = (roughcut.folder / "c").stat().st_mtime_ns
    wait_for(lambda: (roughcut.folder / "c").stat().st_mtime_ns != first)
    os.kill(coordinator, signal.SIGSTOP)
    assert resumes(roughcut)
    saved = (roughcut.folder / "c").read_bytes()
    os.kill(coordinator, signal.SIGCONT)
    done = job.wait()
    assert done.returncode == 73 and "taken over by another job" in done.stderr
    assert (roughcut.folder / "c").read_bytes() == saved
