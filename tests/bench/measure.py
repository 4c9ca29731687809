"""What every benchmark script needs: timed runs of the program, and a table of ratios."""

import json
import os
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BIN = Path(os.environ.get("ROUGHCUT_BIN", Path(__file__).resolve().parents[2] / "build" / "bin"))
ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", **os.environ}
TIMED_OUT = 124


@dataclass
class Run:
    output: str
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: list[float]
    """One figure for each rank."""

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def timed(*command: object, ranks: int = 0, timeout: float = 0) -> Run:
    """Runs any command under GNU time, with mpirun unless ranks is 0. A timeout exits with TIMED_OUT."""
    launcher = ["timeout", str(timeout)] if timeout else []
    launcher += ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks else []
    with tempfile.NamedTemporaryFile("r") as usage:
        words = [*launcher, "/usr/bin/time", "-a", "-o", usage.name, "-f", "%M", *map(str, command)]
        start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        output = subprocess.run(words, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE, text=True).stdout
        wall = time.perf_counter() - start
        # GNU time gives processor time only in hundredths of a second.
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return Run(output, wall, cpu, [float(line) * 1024 / 1e6 for line in usage])


def roughcut(*words: object, ranks: int = 0) -> Run:
    return timed(BIN / "roughcut", *words, "--json", "--quiet", ranks=ranks)


def verdict(what: str, value: float, at_least: float | None = None, at_most: float | None = None) -> None:
    """Prints one figure beside its target."""
    target = ""
    if at_least is not None:
        target = f"target at least {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    if at_most is not None:
        target = f"target at most {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    print(f"{what:<72}{value:>10.4g}  {target}".rstrip(), flush=True)
