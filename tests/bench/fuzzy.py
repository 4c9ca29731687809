"""The exact fuzzy methods against their targets: fuzzy.py [PARTS] [--tables FOLDER] [--weka CLASSPATH]."""

import argparse
import csv
import functools
import gzip
import random
import tempfile
from pathlib import Path
from typing import Any

from measure import BIN, Run, roughcut, timed, verdict


@functools.cache
def bare_rate(instruction_set: str) -> float:
    rate = float(timed(BIN / "bare_loops", instruction_set).json["pairs"])
    verdict(f"bare loop on one core, billion a second ({instruction_set})", rate / 1e9)
    return rate


def candidates_scored(result: Any) -> int:
    """Summed over the steps, one for each attribute that a step could add or strengthen."""
    picks = [step for step in result["steps"] if step["action"] != "remove" and step["weight"] > 0]
    if result["method"] == "loo":
        return int((len(picks) + 1) * result["candidates"])
    # A search that reaches the score of all attributes makes no further step.
    steps = len(picks) + result["stop"].startswith("no attribute gains")
    return sum(result["candidates"] - step for step in range(steps))


def against_limit(what: str, run: Run, at_least: float | None = None) -> None:
    result = run.json
    cores = result["ranks"] * result["threads"]
    limit = result["rows"] ** 2 * candidates_scored(result) / bare_rate(result["instruction_set"]) / cores
    verdict(f"{what}, {result['ranks']} x {result['threads']} cores, seconds", run.wall_seconds)
    verdict("  times as fast as the dense limit", limit / run.wall_seconds, at_least)


def exhaustive(folder: Path) -> None:
    table = folder / "generated.csv"
    made = roughcut("generate", "--rows", 20_000, "--columns", 100, "--like", "dense", "-o", table)
    select = ["select", table, "--target", made.json["target"], "--threads", 1]
    one, two = roughcut(*select, "--exhaustive"), roughcut(*select, "--exhaustive", ranks=2)
    against_limit("--exhaustive, 20,000 x 100", one, 1.3)
    ratio = one.json["seconds"]["total"] / two.json["seconds"]["total"]
    verdict("  two ranks against one, start-up aside", ratio, 1.9)


def dense(folder: Path) -> None:
    def hu(rows: int, columns: int) -> list[object]:
        table = folder / f"dense-{columns}.csv"
        roughcut("generate", "--rows", rows, "--columns", columns, "--like", "dense", "-o", table)
        return ["select", table, "--target", "target", "--method", "hu", "--threads"]

    against_limit("hu, 20,000 x 60", roughcut(*hu(20_000, 60), 1), 0.8)
    wide = hu(200, 20_000)
    ratio = roughcut(*wide, 1, ranks=2).wall_seconds / roughcut(*wide, 2).wall_seconds
    verdict("hu, 200 x 20,000, two ranks' time over two threads'", ratio, at_most=1.1)


def public(tables: Path) -> None:
    for method in ("hu", "quickreduct"):
        for threads in (1, 2):
            select = ["select", tables / "adult.csv.gz", "--target", "income", "--method", method]
            runs = sorted(
                (roughcut(*select, "--threads", threads) for _ in range(5)), key=lambda r: r.wall_seconds
            )
            against_limit(f"{method}, Adult, median of 5", runs[2], 10)


def against_weka(folder: Path, tables: Path, classpath: str) -> None:
    with gzip.open(tables / "dry_bean.csv.gz", "rt") as file:
        header, *rows = csv.reader(file)
    rows = random.Random(1).sample(rows, 3000)
    lines = "".join(",".join(row) + "\n" for row in rows)
    (folder / "beans.csv").write_text(",".join(header) + "\n" + lines)
    attributes = "".join(f"@attribute {name} numeric\n" for name in header[:-1])
    classes = ",".join(sorted({row[-1] for row in rows}))
    (folder / "beans.arff").write_text(
        f"@relation beans\n{attributes}@attribute Class {{{classes}}}\n@data\n{lines}"
    )
    runs = [
        roughcut("select", folder / "beans.csv", "--target", "Class", "--method", "quickreduct")
        for _ in range(5)
    ]
    ours = sorted(run.cpu_seconds for run in runs)[2]
    package = "weka.attributeSelection"
    peer = timed(
        *["java", "-cp", classpath, f"{package}.FuzzyRoughSubsetEval"],
        *["-s", f"{package}.HillClimber", "-i", folder / "beans.arff"],
    )
    print(
        f"roughcut keeps {len(runs[0].json['selected'])}; Weka:",
        peer.output.split("Selected attributes:")[1].splitlines()[0],
    )
    verdict("quickreduct, 3,000 beans, CPU seconds, median of 5", ours)
    verdict("  fuzzy-rough Weka, CPU seconds", peer.cpu_seconds)
    verdict("  ratio", peer.cpu_seconds / ours, 200)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="of exhaustive, dense, public and weka; all by default")
    parser.add_argument("--tables", type=Path, help="holds adult and dry_bean as .csv.gz")
    parser.add_argument("--weka", help="class path of Jensen's fuzzy-rough Weka")
    arguments = parser.parse_args()
    parts = arguments.parts or ["exhaustive", "dense", "public", "weka"]
    with tempfile.TemporaryDirectory() as folder:
        if "exhaustive" in parts:
            exhaustive(Path(folder))
        if "dense" in parts:
            dense(Path(folder))
        if "public" in parts and arguments.tables:
            public(arguments.tables)
        if "weka" in parts and arguments.tables and arguments.weka:
            against_weka(Path(folder), arguments.tables, arguments.weka)


if __name__ == "__main__":
    main()
