"""The default method against pandas and LightGBM: default.py PYTHON [PARTS] [--tables FOLDER...].

PYTHON runs baseline.py. Times are processor time unless they say otherwise. Ours are of the whole process.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from measure import Run, roughcut, timed, verdict
from public_tables import print_head, print_row

FEWEST_TALL_ROWS = 7000


def median_run(run: Callable[[], Run], seconds: Callable[[Run], float]) -> Run:
    """Of five runs, or of one that is long."""
    runs = [run()]
    runs += [run() for _ in range(4 if seconds(runs[0]) < 10 else 0)]
    return sorted(runs, key=seconds)[len(runs) // 2]


@dataclass
class Bench:
    python: str
    threads: int
    tables: list[Path]
    scratch: Path

    def select(self, table: Path, target: str, threads: int = 0, ranks: int = 0) -> Run:
        words = ["select", table, "--target", target, "--threads", threads or self.threads]
        return median_run(
            lambda: roughcut(*words, ranks=ranks), lambda run: run.wall_seconds if ranks else run.cpu_seconds
        )

    def compare(self, name: str, table: Path, target: str) -> tuple[float, float]:
        """Prints a row, and returns our share of the baseline's time and of its memory."""
        ours = self.select(table, target)
        command = [self.python, "-W", "ignore", Path(__file__).with_name("baseline.py"), table, target]
        peer = median_run(lambda: timed(*command, self.threads), lambda run: float(run.json["cpu_seconds"]))
        ratio = ours.cpu_seconds / peer.json["cpu_seconds"]
        result = ours.json
        print_row(
            name,
            f"{result['input']['rows']:,} × {result['input']['columns'] - 1:,}",
            len(result["selected"]),
            ours.cpu_seconds,
            peer.json["cpu_seconds"],
            f"{ratio:.2f}",
            f"{ours.peak_megabytes[0]:,.0f}",
            f"{peer.peak_megabytes[0]:,.0f}",
        )
        return ratio, ours.peak_megabytes[0] / peer.peak_megabytes[0]

    def generated(self, like: str, rows: int, columns: int, *words: object) -> tuple[Path, str]:
        table = self.scratch / "generated.csv"
        recipe = ["--like", like, "--rows", rows, "--columns", columns, *words]
        return table, roughcut("generate", *recipe, "-o", table, "--overwrite").json["target"]

    def written(self, cells: object, answers: object) -> tuple[Path, str]:
        frame = pd.DataFrame(cells).add_prefix("x").assign(y=answers)
        frame.to_csv(self.scratch / "written.csv", index=False, float_format="%.5g")
        return self.scratch / "written.csv", "y"


def head() -> None:
    print_head("table", "size", "kept", "seconds", "baseline", "ratio", "MB", "baseline's MB")


def public(bench: Bench) -> None:
    for folder in bench.tables:
        head()
        ratios = []
        for table in sorted(folder.glob("*.csv*")):
            frame = pd.read_csv(table, dtype=str, nrows=FEWEST_TALL_ROWS)
            if len(frame) == FEWEST_TALL_ROWS:
                ratios.append(bench.compare(table.name.split(".")[0], table, frame.columns[-1])[0])
        verdict("geometric mean of the ratios", statistics.geometric_mean(ratios), at_most=0.4)
        verdict("the largest", max(ratios), at_most=1.2)


def million(bench: Bench) -> None:
    head()
    shares = [
        bench.compare(like, *bench.generated(like, 1_000_000, columns))
        for like, columns in [("dense", 100), ("churn", 230)]
    ]
    verdict("the larger ratio of time", max(time for time, _ in shares), at_most=0.3)
    verdict("the larger ratio of memory", max(memory for _, memory in shares), at_most=1)


def awkward(bench: Bench) -> None:
    random = np.random.default_rng(1)
    head()
    ratios = [
        bench.compare(
            "noise", *bench.written(random.normal(size=(60_000, 60)), random.integers(2, size=60_000))
        )
    ]
    ratios.append(bench.compare("100 classes", *bench.generated("mixed", 20_000, 20, "--classes", 100)))
    ratios.append(bench.compare("wide", *bench.generated("dense", 200, 20_000)))
    flags = (random.random((8000, 1500)) < random.uniform(0.01, 0.3, 1500)).astype(int)
    answers = flags[:, :40] @ random.normal(size=40) + random.logistic(size=8000) > 0
    ratios.append(bench.compare("mostly 0/1", *bench.written(flags, answers.astype(int))))
    cells = random.normal(size=(200_000, 20))
    rare = cells[:, 0] + cells[:, 1] > np.sort(cells[:, 0] + cells[:, 1])[-101]
    ratios.append(bench.compare("a class of 100 rows", *bench.written(cells, rare.astype(int))))
    verdict("the largest ratio", max(time for time, _ in ratios), at_most=1)


def growth(bench: Bench) -> None:
    print_head("rows × 30", "seconds", "MB", "times a tenth's seconds", "times its MB")
    runs: dict[int, Run] = {}
    steps = []
    for rows in [size * 10**power for power in range(3, 7) for size in (2, 5)]:
        run = runs[rows] = bench.select(*bench.generated("mixed", rows, 30))
        tenth = runs.get(rows // 10)
        step = (
            [run.cpu_seconds / tenth.cpu_seconds, run.peak_megabytes[0] / tenth.peak_megabytes[0]]
            if tenth
            else []
        )
        steps += step
        print_row(
            f"{rows:,}",
            run.cpu_seconds,
            f"{run.peak_megabytes[0]:,.0f}",
            *([f"{s:.1f}" for s in step] or ["", ""]),
        )
    verdict("the most that ten times the rows cost", max(steps), at_most=11)


def ranks(bench: Bench) -> None:
    for like, columns in [("dense", 100), ("churn", 230)]:
        table = bench.generated(like, 1_000_000, columns)
        one, two = (bench.select(*table, threads=1, ranks=count) for count in (1, 2))
        verdict(f"{like}, two ranks against one, by the clock", one.wall_seconds / two.wall_seconds, 1.8)
        verdict(
            "  the same without mpirun's start-up",
            one.json["seconds"]["total"] / two.json["seconds"]["total"],
        )
        words = "select", table[0], "--target", table[1], "--threads", 1
        sent = [
            max(rank["bytes_sent"] for rank in roughcut(*words, ranks=n).json["per_rank"]) for n in (4, 16)
        ]
        verdict("  the most bytes that a rank sends, on 16 ranks against 4", sent[1] / sent[0], at_most=0.4)


def main() -> None:
    parts = {part.__name__: part for part in (public, million, awkward, growth, ranks)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="a Python that has LightGBM, scikit-learn and pandas")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--tables", type=Path, nargs="+", default=[], help="CSV files with the target last")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or parts:
            parts[name](Bench(arguments.python, arguments.threads, arguments.tables, Path(scratch)))


if __name__ == "__main__":
    main()
