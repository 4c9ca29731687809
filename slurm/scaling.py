#!/usr/bin/python3
"""Draws the results of scaling.sbatch as FOLDER/scaling.png, fits a cost model, and prints its tables."""

import argparse
import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import h5py
import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import nnls

TIMES = ("compute", "communication", "waiting")
TILE_ROWS = 128


@dataclass
class Run:
    name: str
    ranks: int
    rows: int
    seconds: float
    per_rank: dict[str, list[float]]

    def mean(self, figure: str) -> float:
        return fmean(self.per_rank[figure])

    def speed_up(self, base: "Run") -> float:
        """By pairs of rows a second, which serves for weak scaling too."""
        return (self.rows / base.rows) ** 2 * base.seconds / self.seconds

    def efficiency(self, base: "Run") -> float:
        return self.speed_up(base) * base.ranks / self.ranks


def read_runs(folder: Path, name: str) -> list[Run]:
    runs = []
    for path in folder.glob(f"{name}-*.h5"):
        with h5py.File(path, locking=False) as file:
            per_rank = {key: values[:].tolist() for key, values in file["per_rank"].items() if key != "host"}
            runs.append(
                Run(name, int(file["ranks"][()]), int(file["rows"][()]), file["seconds/total"][()], per_rank)
            )
    if len(runs) < 2:
        raise FileNotFoundError(f"{folder} needs {name}-*.h5 for two rank counts; scaling.sbatch writes them")
    return sorted(runs, key=lambda run: run.ranks)


class Model:
    """A run's seconds from its rows and ranks alone. docs/cluster.md has the formula."""

    def __init__(self, runs: list[Run]) -> None:
        # Dividing each equation by its time weighs small runs like large ones.
        costs = [
            np.array([run.rows**2 / run.ranks, run.rows]) / run.mean("compute_seconds") for run in runs
        ]
        self.seconds_a_pair, self.seconds_a_row = nnls(np.array(costs), np.ones(len(runs)))[0]
        shared = [run for run in runs if run.ranks > 1]
        self.seconds_a_byte = sum(run.mean("communication_seconds") for run in shared) / sum(
            run.mean("bytes_sent") * math.log2(run.ranks) for run in shared
        )
        self.waiting_share = sum(run.mean("waiting_seconds") for run in shared) / sum(
            run.mean("compute_seconds") for run in shared
        )
        largest = max(shared, key=lambda run: (run.rows, run.ranks))
        self.bytes_a_row = largest.mean("bytes_sent") / largest.rows / (1 - 1 / largest.ranks)

    def seconds(self, rows: int, ranks: int, bytes_a_second: float = math.inf) -> float:
        most_rows = min(rows, math.ceil(rows / TILE_ROWS / ranks) * TILE_ROWS)
        compute = rows * most_rows * self.seconds_a_pair + rows * self.seconds_a_row
        moved = self.bytes_a_row * rows * (1 - 1 / ranks) * math.log2(ranks)
        waiting = compute * self.waiting_share if ranks > 1 else 0
        return float(compute + waiting + moved * max(self.seconds_a_byte, 1 / bytes_a_second))


def print_table(heading: str, rows: Iterable[Sequence[object]]) -> None:
    print(f"| {heading} |\n{'|---' * (heading.count('|') + 1)}|")
    for row in rows:
        print("|", " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row), "|")
    print()


def print_measurements(series: list[list[Run]], model: Model) -> None:
    print_table(
        "scaling | ranks | rows | seconds | speed-up | efficiency | compute | communication | waiting"
        " | MB sent | model's seconds | its error",
        (
            [run.name, run.ranks, run.rows]
            + [f"{value:.2f}" for value in (run.seconds, run.speed_up(runs[0]), run.efficiency(runs[0]))]
            + [f"{run.mean(f'{time}_seconds'):.2f}" for time in TIMES]
            + [f"{run.mean('bytes_sent') / 1e6:.0f}", f"{expected:.2f}", f"{expected / run.seconds - 1:+.0%}"]
            for runs in series
            for run in runs
            for expected in [model.seconds(run.rows, run.ranks)]
        ),
    )
    print_table(
        "constant | meaning | fitted",
        [
            [
                "a",
                "nanoseconds of blocks for each pair of rows, over all steps",
                f"{model.seconds_a_pair * 1e9:.1f}",
            ],
            ["c", "microseconds that every rank spends on each row", f"{model.seconds_a_row * 1e6:.1f}"],
            ["s", "waiting, as a share of compute", f"{model.waiting_share:.3f}"],
            ["k", "bytes that a rank sends for each row", f"{model.bytes_a_row:.0f}"],
            ["b", "nanoseconds for a byte", f"{model.seconds_a_byte * 1e9:.2f}"],
        ],
    )


def print_projection(model: Model, rows: int, gigabytes_a_second: float) -> None:
    print_table(
        f"ranks | projected seconds for {rows:,} rows | efficiency"
        f" | at {gigabytes_a_second:g} GB/s a rank | efficiency",
        (
            [ranks]
            + [
                cell
                for seconds in (
                    model.seconds(rows, ranks),
                    model.seconds(rows, ranks, gigabytes_a_second * 1e9),
                )
                for cell in (round(seconds), f"{model.seconds(rows, 1) / seconds / ranks:.2f}")
            ]
            for ranks in (1, 4, 16, 64, 256, 1024)
        ),
    )


def draw(series: list[list[Run]], path: Path) -> None:
    figure = Figure(figsize=(11, 7), layout="constrained")
    (speed_up, efficiency), by_rank = figure.subplots(2, 2)
    counts = [run.ranks for run in series[0]]
    speed_up.plot(counts, [count / counts[0] for count in counts], "k:", label="ideal")
    efficiency.axhline(1, color="k", linestyle=":", label="ideal")
    for runs, axes in zip(series, by_rank):
        name, ranks = runs[0].name, [run.ranks for run in runs]
        speed_up.plot(ranks, [run.speed_up(runs[0]) for run in runs], "o-", label=name)
        efficiency.plot(ranks, [run.efficiency(runs[0]) for run in runs], "o-", label=name)
        # Each run has one slot, which its ranks share.
        places = [
            slot + 0.8 * ((rank + 0.5) / count - 0.5)
            for slot, count in enumerate(ranks)
            for rank in range(count)
        ]
        widths = [0.75 / count for count in ranks for _ in range(count)]
        below = np.zeros(len(places))
        for time in TIMES:
            seconds = np.concatenate([run.per_rank[f"{time}_seconds"] for run in runs])
            axes.bar(places, seconds, widths, below, label=time)
            below += seconds
        axes.set_xticks(range(len(runs)), ranks)
        axes.set(title=f"Each rank's time, {name} scaling", ylabel="seconds", ylim=(0, 1.35 * below.max()))
    speed_up.set(title="Speed-up", yscale="log")
    speed_up.set_yticks(
        [count / counts[0] for count in counts], [f"{count / counts[0]:g}" for count in counts]
    )
    efficiency.set(title="Efficiency", ylim=(0, None))
    for axes in (speed_up, efficiency):
        axes.set_xscale("log")
        axes.set_xticks(counts, counts)
        axes.minorticks_off()
    for axes in figure.axes:
        axes.set_xlabel("ranks")
        axes.legend(ncols=3)
    figure.savefig(path, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000, help="of the projection's table")
    parser.add_argument("--bandwidth", type=float, default=0.25, help="a rank's share of a network, in GB/s")
    arguments = parser.parse_args()
    if min(arguments.rows, arguments.bandwidth) <= 0:
        parser.error("--rows and --bandwidth must be positive")
    try:
        small, large, *series = (
            read_runs(arguments.folder, name) for name in ("fit-small", "fit-large", "strong", "weak")
        )
    except OSError as error:
        print(f"scaling.py: {error}", file=sys.stderr)
        sys.exit(66)
    model = Model(small + large)
    print_measurements(series, model)
    print_projection(model, arguments.rows, arguments.bandwidth)
    draw(series, arguments.folder / "scaling.png")


if __name__ == "__main__":
    main()
