"""Runs the built program as a user would. CTest sets the environment."""

import csv
import json
import os
import subprocess
from pathlib import Path

import pytest


class Program:
    def __init__(self, folder):
        self.folder = folder
        self.path = os.environ["ROUGHCUT"]

    def run(self, *words, ranks=0, code=0, **settings):
        """With ranks=0 there is no launcher."""
        launcher = ["mpirun", "-n", str(ranks)] if ranks else []
        if "input" not in settings:
            settings.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run(
            [*launcher, self.path, *map(str, words)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=600,
            **settings,
        )
        assert done.returncode == code, done.stderr
        return done

    def json(self, *words, **settings):
        return json.loads(self.run(*words, "--json", **settings).stdout)

    def error(self, code, *words, **settings):
        """The one error line of a run that must fail with this code."""
        done = self.run(*words, code=code, **settings)
        lines = [line for line in done.stderr.splitlines() if line.startswith("roughcut: error:")]
        assert len(lines) == 1 and done.stdout == "", done.stderr
        return lines[0]

    def table(self, columns, name="table.csv"):
        """Writes a dict of columns as CSV, and returns the file's name."""
        with open(self.folder / name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([list(columns), *zip(*columns.values())])
        return name


@pytest.fixture
def roughcut(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def public():
    """The folder of public tables and expected values. Tests that ask for it are skipped without it."""
    folder = Path(os.environ.get("ROUGHCUT_TEST_DATA", "absent"))
    if not (folder / "expected.json").exists():
        pytest.skip("no public test data")
    return folder


@pytest.fixture(scope="session")
def namespaces():
    """Tests that ask for it are skipped where they cannot make hosts and networks of their own."""
    probe = "unshare --net --uts --pid --mount-proc --fork ip link add type veth"
    done = subprocess.run(probe, shell=True, capture_output=True, text=True)
    if done.returncode != 0:
        pytest.skip(f"needs root, namespaces and iproute2: {done.stderr.strip()}")
