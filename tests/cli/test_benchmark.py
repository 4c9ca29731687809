"""The benchmark of everything keeps up with the program. No time is judged."""

import os
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[1] / "bench" / "everything.py"


def table_rows(roughcut, *words):
    environment = {**os.environ, "ROUGHCUT_BIN": str(Path(roughcut.path).parent)}
    command = [sys.executable, "-B", SCRIPT, "--tables", "small", "--ranks", "0", *words]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return dict(line.strip("| ").split(" | ") for line in done.stdout.splitlines() if line.startswith("| `"))


def test_every_command_and_method_has_a_recipe_that_runs(roughcut):
    rows = table_rows(roughcut, "--timeout", "300")
    assert {"`select` loo", "`select` term-strength", "`rules` id3", "`update`"} <= set(rows)
    assert "(1×)" in rows["`inspect`"] and all("×)" in cell for cell in rows.values())


def test_a_timeout_is_reported_as_one(roughcut):
    assert table_rows(roughcut, "--methods", "lem2", "--timeout", "0.001") == {"`rules` lem2": "over 0.001 s"}
