"""How close --dry-run comes to real runs. Each estimate is made on one rank, from a small part of the job.

Usage: dry_run.py [WORD...] runs the jobs whose names hold one of the words, or all.
"""

import sys
import tempfile
from pathlib import Path

from measure import roughcut

# Name, the table's kind, rows and columns, and the command.
JOBS = [
    ("loo, wide", "churn", 1_500_000, 230, "select"),
    ("loo, narrow", "mixed", 8_000_000, 12, "select"),
    ("exhaustive", "mixed", 16_000, 40, "select --exhaustive"),
    ("hu", "dense", 26_000, 40, "select --method hu"),
    ("cebarknc", "churn", 800_000, 77, "select --method cebarknc"),
    ("pawlak", "mixed", 3_000_000, 30, "select --method pawlak --discretize frequency"),
    ("mear", "dense", 600_000, 30, "select --method mear"),
    ("jmi", "mixed", 3_000_000, 30, "select --method jmi"),
    ("evaluate", "mixed", 24_000, 20, "evaluate --methods jmi"),
]


def compare(name: str, words: list[object]) -> None:
    real = {ranks: roughcut(*words, "--threads", 1, ranks=ranks) for ranks in (1, 2)}
    dry = roughcut(
        *words, "--threads", 1, "--dry-run", "--ranks", "1,2", "--sample-time", real[1].wall_seconds / 5
    )
    sample = dry.json["samples"][-1]["rows"]
    for estimate in dry.json["estimates"]:
        run = real[estimate["ranks"]]
        # A waiting rank spins, so this is the time on cores of the job's own.
        seconds = run.cpu_seconds / estimate["ranks"]
        megabytes = max(run.peak_megabytes) * 1e6 / 2**20
        print(
            f"{name:<16}{sample:>8}{estimate['ranks']:>6}{seconds:>9.1f}{estimate['seconds'] / seconds:>8.2f}"
            f"{megabytes:>9.0f}{estimate['megabytes'] / megabytes:>8.2f}",
            flush=True,
        )


def main() -> None:
    print(f"{'job':<16}{'sample':>8}{'ranks':>6}{'seconds':>9}{'ratio':>8}{'MB':>9}{'ratio':>8}")
    for name, like, rows, columns, command in JOBS:
        if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
            continue
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder) / "table.csv"
            roughcut("generate", "--like", like, "--rows", rows, "--columns", columns, "-o", table)
            with table.open() as file:
                target = file.readline().strip().split(",")[-1]
            compare(name, [*command.split(), table, "--target", target])


if __name__ == "__main__":
    main()
