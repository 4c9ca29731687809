"""Speed and memory of the block engine: fuzzy.py [--tables FOLDER] [--weka CLASSPATH]."""

import argparse
import csv
import gzip
import random
import tempfile
from pathlib import Path

from measure import BIN, Run, roughcut, timed, verdict


def candidates_scored(run: Run) -> tuple[int, int]:
    """Over the search's steps; and with the rounds at weights 4 and 16 that follow a step without a pick."""
    result = run.json
    picks = [step for step in result["steps"] if step["action"] != "remove"]
    after_no_pick = 1 + sum(step["note"] != "" for step in picks)
    in_steps = (len(picks) + 1) * result["candidates"]
    return in_steps, in_steps + 2 * after_no_pick * result["candidates"]


def dense(folder: Path) -> None:
    table = folder / "dense.csv"
    roughcut("generate", "--rows", 20000, "--columns", 100, "--like", "dense", "-o", table)
    select = ["select", table, "--target", "target", "--threads", 1, "--exhaustive"]
    bare = timed(BIN / "bare_loops").json["pairs"]
    one, two = roughcut(*select), roughcut(*select, ranks=2)
    in_steps, in_all = candidates_scored(one)
    verdict(f"bare loop, billion a second ({one.json['instruction_set']})", bare / 1e9)
    verdict("20,000 x 100, one core, whole process, seconds", one.wall_seconds)
    verdict(
        "  share of the bare loop, by the steps' candidates", 4e8 * in_steps / one.wall_seconds / bare, 0.6
    )
    verdict("  the same, counting those at weights 4 and 16 too", 4e8 * in_all / one.wall_seconds / bare)
    verdict(
        "  two ranks against one, start-up aside",
        one.json["seconds"]["total"] / two.json["seconds"]["total"],
        1.8,
    )


def kdd(tables: Path) -> None:
    run = roughcut("select", tables / "kdd2009_union.csv.gz", "--target", "churn", ranks=2)
    verdict("KDD churn, two ranks, seconds", run.wall_seconds)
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
    verdict("  ratio", peer.cpu_seconds / ours, 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, help="holds kdd2009_union.csv.gz and dry_bean.csv.gz")
    parser.add_argument("--weka", help="class path of Jensen's fuzzy-rough Weka")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        dense(Path(folder))
        if arguments.tables:
            kdd(arguments.tables)
        if arguments.tables and arguments.weka:
            against_weka(Path(folder), arguments.tables, arguments.weka)


if __name__ == "__main__":
    main()
