"""Whether racing picks what --exhaustive picks, on whole public tables: racing.py FOLDER [NAMES]."""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import roughcut
from public_tables import Table, cut_table, print_head, print_row, table_names


def exact_score(table: Table, result: Any) -> float:
    if not result["estimated"]:
        return float(result["value"])
    members = [f"--attributes={name}:{weight}" for name, weight in zip(result["selected"], result["weights"])]
    return float(roughcut("score", table.path, "--target", table.target, *members).json["value"])


def compare(table: Table) -> bool:
    select = ["select", table.path, "--target", table.target, "--threads", 1]
    raced, exhaustive = roughcut(*select), roughcut(*select, "--exhaustive")
    same = all(raced.json[key] == exhaustive.json[key] for key in ("selected", "weights"))
    behind = (exact_score(table, raced.json) - exhaustive.json["value"]) / exhaustive.json["threshold"]
    speed_up = f"{exhaustive.cpu_seconds / raced.cpu_seconds:.1f}"
    print_row(table.name, raced.json["rows"], "the same" if same else f"{behind:+.2f} λ", speed_up)
    return bool(same or behind <= 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="CSV files with the class last")
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()
    print_head("table", "rows", "picks, or how far behind", "CPU time, exhaustive over raced")
    with tempfile.TemporaryDirectory() as scratch:
        names = arguments.names or table_names(arguments.folder)
        missed = [
            name
            for name in names
            if not compare(cut_table(arguments.folder, name, Path(scratch), sys.maxsize))
        ]
    print(f"\nWithin λ on {len(names) - len(missed)} of {len(names)} tables.", *missed)


if __name__ == "__main__":
    main()
