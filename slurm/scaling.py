#!/usr/bin/python3
"""Draws the results of scaling.sbatch as FOLDER/scaling.png, fits a cost model, and prints its tables."""

import argparse
import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.optimize import nnls

TIMES = ("compute", "communication", "waiting")
FIGURES = ("cpu_seconds", "bytes_sent", "messages")
# Of the job in scaling.sbatch.
COLUMNS = 50
# Of the projection. A node has the bandwidth of all its ranks.
RANKS_A_NODE = 32


@dataclass
class Run:
    name: str
    ranks: int
    rows: int
    seconds: float
    per_rank: dict[str, list[float]]

    def most(self, figure: str) -> float:
        return max(self.per_rank[figure])

    def overhead(self, base: "Run") -> float:
        """The busiest rank's CPU time for a pair of rows, times the ranks, over the base's."""
        ours, theirs = (run.most("cpu_seconds") * run.ranks / run.rows**2 for run in (self, base))
        return ours / theirs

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
    if len(runs) < 2 and name != "weak":
        raise FileNotFoundError(f"{folder} needs {name}-*.h5 for two rank counts; scaling.sbatch writes them")
    return sorted(runs, key=lambda run: run.ranks)


class Model:
    """The busiest rank's FIGURES from the rows and ranks alone. docs/cluster.md has the formula."""

    def __init__(self, runs: list[Run]) -> None:
        self.constants = {}
        for figure in FIGURES:
            # Dividing each equation by its figure weighs small runs like large ones.
            known = [run for run in runs if run.most(figure) > 0]
            terms = [self.terms(figure, run.rows, run.ranks) / run.most(figure) for run in known]
            self.constants[figure] = nnls(np.array(terms), np.ones(len(known)))[0]

    @staticmethod
    def terms(figure: str, rows: int, ranks: int) -> NDArray[np.float64]:
        terms = np.array([rows**2 / ranks, rows / ranks, rows * math.ceil(COLUMNS / ranks), rows, ranks, 1])
        return terms * (1.0 if figure == "cpu_seconds" or ranks > 1 else 0.0)

    def most(self, figure: str, rows: int, ranks: int) -> float:
        return float(self.constants[figure] @ self.terms(figure, rows, ranks))

    def seconds(self, rows: int, ranks: int, bytes_a_second: float, latency: float) -> float:
        """Nothing overlaps, and what a rank sends travels down a tree."""
        moved = self.most("bytes_sent", rows, ranks) * math.log2(ranks)
        # Each node receives the table once, at 4 bytes a cell, which runs on one node do not show.
        moved += 4 * COLUMNS * rows / RANKS_A_NODE if ranks > RANKS_A_NODE else 0
        delay = self.most("messages", rows, ranks) * math.log2(ranks) * latency
        return self.most("cpu_seconds", rows, ranks) + moved / bytes_a_second + delay


def print_table(heading: str, rows: Iterable[Sequence[object]]) -> None:
    print(f"| {heading} |\n{'|---' * (heading.count('|') + 1)}|")
    for row in rows:
        print("|", " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row), "|")
    print()


def print_measurements(series: list[list[Run]]) -> None:
    print_table(
        "scaling | ranks | rows | seconds | efficiency | CPU seconds"
        " | times the ranks, over one rank's | MB sent",
        (
            [run.name, run.ranks, run.rows]
            + [
                f"{value:.2f}"
                for value in (
                    run.seconds,
                    run.efficiency(runs[0]),
                    run.most("cpu_seconds"),
                    run.overhead(runs[0]),
                    run.most("bytes_sent") / 1e6,
                )
            ]
            for runs in series
            for run in runs
        ),
    )


def print_check(model: Model, run: Run) -> None:
    print_table(
        f"{run.rows:,} rows on {run.ranks:,} ranks | measured | the model's | its error",
        (
            [
                f"`{figure}`",
                f"{run.most(figure):.3g}",
                f"{expected:.3g}",
                f"{expected / run.most(figure) - 1:+.0%}",
            ]
            for figure in FIGURES
            for expected in [model.most(figure, run.rows, run.ranks)]
        ),
    )


def print_projection(model: Model, rows: int, gigabytes_a_second: float, microseconds: float) -> None:
    print_table(
        f"ranks | CPU seconds for {rows:,} rows"
        f" | seconds at {gigabytes_a_second:g} GB/s and {microseconds:g} µs | efficiency",
        (
            [ranks, f"{model.most('cpu_seconds', rows, ranks):,.1f}", f"{seconds:,.1f}"]
            + [f"{model.most('cpu_seconds', rows, 1) / seconds / ranks:.2f}"]
            for ranks in (1, 4, 16, 64, 256, 1024)
            for seconds in [model.seconds(rows, ranks, gigabytes_a_second * 1e9, microseconds / 1e6)]
        ),
    )


def draw(series: list[list[Run]], path: Path) -> None:
    figure = Figure(figsize=(11, 7), layout="constrained")
    top, bottom = figure.subfigures(2, 1)
    speed_up, efficiency = top.subplots(1, 2)
    by_rank = bottom.subplots(1, len(series))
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
    parser.add_argument("--latency", type=float, default=5, help="of one message, in microseconds")
    arguments = parser.parse_args()
    if min(arguments.rows, arguments.bandwidth, arguments.latency) <= 0:
        parser.error("--rows, --bandwidth and --latency must be positive")
    try:
        small, large, strong, weak, default = (
            read_runs(arguments.folder, name)
            for name in ("fit-small", "fit-large", "strong", "weak", "default")
        )
    except OSError as error:
        print(f"scaling.py: {error}", file=sys.stderr)
        sys.exit(66)
    # With two rank counts, the model needs both, and is checked on the largest table alone.
    unseen = strong[-1]
    model = Model(
        [run for run in small + large + strong[:-1] if run.ranks < unseen.ranks or len(strong) == 2]
    )
    series = [runs for runs in (strong, weak, default) if len(runs) > 1]
    print_measurements(series)
    print_check(model, unseen)
    print_projection(model, arguments.rows, arguments.bandwidth, arguments.latency)
    draw(series, arguments.folder / "scaling.png")


if __name__ == "__main__":
    main()
