"""Selector.fit beside the program less its reading, on one thread: python_fit.py TABLE...

The tables are CSV files with the target last. build/python must be on PYTHONPATH.
"""

import json
import statistics
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pandas as pd
from measure import BIN, verdict
from public_tables import print_head, print_row
from roughcut import Selector

REPEATS = 5


def seconds_of(path: Path) -> tuple[float, float]:
    """The least of several turns, for the program less its reading, and for the fit."""
    table = pd.read_csv(path, low_memory=False)
    target = table.pop(table.columns[-1])
    words = [BIN / "roughcut", "select", path, "--target", target.name, "--threads", "1", "--json", "--quiet"]
    program, fit = [], []
    for _ in range(REPEATS):
        start = time.perf_counter()
        printed = subprocess.run(words, capture_output=True, check=True).stdout
        program.append(time.perf_counter() - start - json.loads(printed)["seconds"]["read"])
        start = time.perf_counter()
        Selector(n_jobs=1).fit(table, target)
        fit.append(time.perf_counter() - start)
    return min(program), min(fit)


def main() -> None:
    warnings.simplefilter("ignore")
    print_head("table", "program less reading, s", "fit, s", "ratio")
    ratios = []
    for path in map(Path, sys.argv[1:]):
        program, fit = seconds_of(path)
        ratios.append(fit / program)
        print_row(path.name.split(".")[0], program, fit, ratios[-1])
    verdict(
        "fit over the program less its reading, geometric mean", statistics.geometric_mean(ratios), at_most=1
    )
    verdict("the same, at most", max(ratios), at_most=1)


if __name__ == "__main__":
    main()
