"""The fuzzy methods against their targets: fuzzy.py [PARTS] [--tables FOLDER] [--weka CLASSPATH]."""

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


def select_generated(
    folder: Path, like: str, rows: int, columns: int, threads: int = 1
) -> tuple[list[object], set[str]]:
    """The words that select from a new table with one thread a rank, and its planted columns."""
    table = folder / "generated.csv"
    made = roughcut(
        "generate", "--rows", rows, "--columns", columns, "--like", like, "-o", table, "--overwrite"
    )
    return ["select", table, "--target", made.json["target"], "--threads", threads], set(
        made.json["relevant"]
    )


def report_finds(run: Run, planted: set[str]) -> None:
    verdict(
        f"  planted columns found, of {len(planted)}", len(planted & set(run.json["selected"])), len(planted)
    )
    verdict("  other columns selected", len(set(run.json["selected"]) - planted))


def exhaustive(folder: Path) -> None:
    select, _ = select_generated(folder, "dense", 20_000, 100)
    one, two = roughcut(*select, "--exhaustive"), roughcut(*select, "--exhaustive", ranks=2)
    against_limit("--exhaustive, 20,000 x 100", one, 1.3)
    ratio = one.json["seconds"]["total"] / two.json["seconds"]["total"]
    verdict("  two ranks against one, start-up aside", ratio, 1.9)
    one, two = roughcut(*select), roughcut(*select, ranks=2)
    against_limit("default, 20,000 x 100", one)
    verdict(
        "  two ranks against one, start-up aside", one.json["seconds"]["total"] / two.json["seconds"]["total"]
    )


def churn(folder: Path) -> None:
    select, planted = select_generated(folder, "churn", 50_000, 230)
    run = roughcut(*select, ranks=2)
    against_limit("default, like churn, 50,000 x 230", run, 20)
    verdict("  MB on the larger rank", max(run.peak_megabytes), at_most=300)
    report_finds(run, planted)


def million(folder: Path) -> None:
    tenth = roughcut(*select_generated(folder, "dense", 100_000, 100)[0], ranks=2)
    against_limit("default, 100,000 x 100", tenth)
    select, planted = select_generated(folder, "dense", 1_000_000, 100)
    run = roughcut(*select, ranks=2)
    against_limit("default, 1,000,000 x 100", run, 200)
    verdict("  times the time of 100,000 rows", run.wall_seconds / tenth.wall_seconds, at_most=15)
    verdict("  MB in all", sum(run.peak_megabytes), at_most=1500)
    report_finds(run, planted)


def wide(folder: Path) -> None:
    run = roughcut(*select_generated(folder, "dense", 200, 20_000, threads=2)[0])
    verdict("default, 200 x 20,000, two threads, seconds", run.wall_seconds)
    verdict("  MB", run.peak_megabytes[0], at_most=500)


def public(tables: Path) -> None:
    for method in ("hu", "quickreduct"):
        for threads in (1, 2):
            select = ["select", tables / "adult.csv.gz", "--target", "income", "--method", method]
            runs = sorted(
                (roughcut(*select, "--threads", threads) for _ in range(5)), key=lambda r: r.wall_seconds
            )
            against_limit(f"{method}, Adult, median of 5", runs[2], 10)
    run = roughcut("select", tables / "kdd2009_union.csv.gz", "--target", "churn", ranks=2)
    against_limit("default, KDD churn", run)
    verdict("  MB on the larger rank", max(run.peak_megabytes), at_most=200)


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
    generated = {part.__name__: part for part in (exhaustive, churn, million, wide)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"of {', '.join(generated)}, public and weka; all by default"
    )
    parser.add_argument("--tables", type=Path, help="holds adult, kdd2009_union and dry_bean as .csv.gz")
    parser.add_argument("--weka", help="class path of Jensen's fuzzy-rough Weka")
    arguments = parser.parse_args()
    parts = arguments.parts or [*generated, "public", "weka"]
    with tempfile.TemporaryDirectory() as folder:
        for name, part in generated.items():
            if name in parts:
                part(Path(folder))
        if "public" in parts and arguments.tables:
            public(arguments.tables)
        if "weka" in parts and arguments.tables and arguments.weka:
            against_weka(Path(folder), arguments.tables, arguments.weka)


if __name__ == "__main__":
    main()
