"""The filters against R's praznik, MFSC on public tables, and growth with the rows.

Usage: filters.py FOLDER_OF_CLEAN_TABLES [RSCRIPT]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import Run, roughcut, timed, verdict

# Prints each method's least time, picks and scores. praznik's scores are in nats.
PRAZNIK = """
table <- read.csv(commandArgs(TRUE)[1], colClasses = "factor", check.names = FALSE)
x <- table[-ncol(table)]
for (method in list(praznik::MRMR, praznik::JMI, praznik::CMIM)) {
  pick <- function() method(x, table[[ncol(table)]], as.integer(commandArgs(TRUE)[2]), threads = 1)
  seconds <- min(replicate(7, {
    start <- Sys.time()
    pick()
    as.numeric(Sys.time() - start, units = "secs")
  }))
  picks <- pick()
  cat(seconds, "\\n", picks$selection, "\\n", sprintf("%.12f", picks$score / log(2)), "\\n")
}
"""
TARGETS = {"madelon": "Class", "kdd2009_union": "churn", "mushroom": "class"}


def select(table: Path, method: str, *words: object) -> Run:
    return roughcut("select", table, "--method", method, "--threads", 1, *words)


def discrete_copy(source: Path, target: str, path: Path) -> list[str]:
    """Writes the table with numbers cut in five and the target last, and returns the columns' names."""
    table = pd.read_csv(source, low_memory=False)
    codes = {}
    for name, column in table.items():
        if column.dtype != object and column.nunique() > 10:
            column = pd.qcut(column, 5, labels=False, duplicates="drop")
        if column.nunique(dropna=False) > 1:
            codes[name] = pd.factorize(column)[0]
    codes["y"] = codes.pop(target)
    pd.DataFrame(codes).to_csv(path, index=False)
    return list(codes)


def against_praznik(tables: Path, rscript: str, path: Path) -> None:
    for name, target in TARGETS.items():
        columns = discrete_copy(next(tables.glob(f"{name}.csv*")), target, path)
        lines = timed(rscript, "-e", PRAZNIK, path, 20).output.splitlines()
        for method, seconds, places, scores in zip(
            ("mrmr", "jmi", "cmim"), lines[::3], lines[1::3], lines[2::3]
        ):
            words = ("--target", "y", "--count", 20, "--discretize", "none")
            results = [select(path, method, *words).json for _ in range(7)]
            search = min(result["seconds"]["search"] for result in results)
            ours = min(result["seconds"]["prepare"] + result["seconds"]["search"] for result in results)
            verdict(f"{name}, {method}: praznik, seconds", float(seconds))
            verdict("  preparing and searching, seconds", ours)
            verdict("  searching, seconds", search)
            verdict("  times as fast", float(seconds) / ours, at_least=None if method == "cmim" else 2)
            steps = results[0]["steps"]
            same = [
                step["attribute"] == columns[int(place) - 1] for step, place in zip(steps, places.split())
            ]
            # After a tie that each breaks its own way, the later scores may differ too.
            compared = same.index(False) + 1 if False in same else len(same)
            gap = max(
                abs(step["value"] - float(score)) for step, score in zip(steps[:compared], scores.split())
            )
            verdict(f"  of praznik's {len(same)} picks, the same", sum(same))
            verdict("  largest gap in score, up to the first pick that differs", gap, at_most=1e-9)


def growth(path: Path) -> None:
    runs = {}
    for rows in (20_000, 200_000):
        truth = roughcut("generate", "--rows", rows, "--columns", 50, "-o", path, "--overwrite").json
        for method in ("mrmr", "jmi", "cmim", "fcbf", "ufs-mi", "fsfc", "mfsc"):
            seconds = select(path, method, "--target", truth["target"]).json["seconds"]
            runs[method, rows] = seconds["prepare"] + seconds["search"]
            if rows > 20_000:
                verdict(f"{method}, 200,000 x 50, seconds", runs[method, rows])
                verdict("  against 20,000 rows", runs[method, rows] / runs[method, 20_000], at_most=15)


def write_documents(rows: int, path: Path) -> None:
    """Counts of 20,000 terms as LIBSVM: 50 words a document by Zipf's law, and 10 from one of 20 topics."""
    random = np.random.default_rng(1)
    with open(path, "w") as file:
        for topic in random.integers(0, 20, rows):
            words = np.append(20_000 ** random.random(50), 1000 + 30 * topic + random.integers(0, 30, 10))
            pairs = zip(*np.unique(words.astype(int) + 1, return_counts=True))
            print(topic, *(f"{term}:{count}" for term, count in pairs), file=file)


def sparse(path: Path) -> None:
    seconds = {}
    for rows in (5_000, 50_000):
        write_documents(rows, path)
        for method in ("jmi", "fcbf", "mfsc", "term-strength"):
            run = select(path, method, "--target", "label")
            seconds[method, rows] = run.cpu_seconds
            if rows > 5_000:
                verdict(
                    f"{method}, 50,000 documents x 20,000 terms, whole process, CPU seconds", run.cpu_seconds
                )
                verdict("  against 5,000 documents", run.cpu_seconds / seconds[method, 5_000], at_most=15)
                verdict("  MB, where dense cells would take 8,000", run.peak_megabytes[0])


def main() -> None:
    tables = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as name:
        if len(sys.argv) > 2:
            against_praznik(tables, sys.argv[2], Path(name, "discrete.csv"))
        for table in ("madelon", "kdd2009_union"):
            run = select(tables / f"{table}.csv.gz", "mfsc", "--ignore", TARGETS[table])
            verdict(f"mfsc, {table}, whole process, CPU seconds", run.cpu_seconds, at_most=10)
        growth(Path(name, "generated.csv"))
        sparse(Path(name, "documents.libsvm"))


if __name__ == "__main__":
    main()
