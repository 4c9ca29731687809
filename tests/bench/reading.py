"""Reading speed and memory: CSV against pandas.read_csv, and the HDF5 table and Parquet against CSV.

Needs two idle cores, and 3 GB of temporary space for the default sizes.
"""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from measure import roughcut, timed, verdict

SHAPES = {"narrow": 10, "wide": 2000}
PANDAS = (
    "import pandas, sys, time; start = time.perf_counter(); pandas.read_csv(sys.argv[1]); "
    "print(time.perf_counter() - start)"
)
BLOCK_BYTES = 10**7


@dataclass
class Figures:
    csv_seconds: float
    megabytes: float


def write_table(path: Path, columns: int, megabytes: int) -> None:
    """Of every ten columns, seven hold six-digit measurements, two counts with gaps and one categories."""
    random = np.random.default_rng(1)
    rows = BLOCK_BYTES // (7 * columns)
    cells = []
    for column in range(columns):
        if column % 10 == 9:
            cells.append([f"kind{code}" for code in random.integers(0, 20, rows)])
        elif column % 10 >= 7:
            cells.append([str(count) if count < 900 else "" for count in random.integers(0, 1000, rows)])
        else:
            cells.append([f"{value:.6g}" for value in random.normal(0, 50, rows)])
    block = "".join(",".join(row) + "\n" for row in zip(*cells))
    with path.open("w") as file:
        file.write(",".join(f"c{column}" for column in range(columns)) + "\n")
        for _ in range(max(1, round(megabytes * 1e6 / len(block)))):
            file.write(block)


def load(path: Path, repeats: int, ranks: int = 0) -> tuple[float, float]:
    """The best seconds to a typed table on two cores, and the largest peak memory of a rank."""
    runs = [roughcut("inspect", path, "--threads", 1 if ranks else 2, ranks=ranks) for _ in range(repeats)]
    return min(run.json["seconds"]["read"] for run in runs), max(runs[0].peak_megabytes)


def measure(folder: Path, shape: str, megabytes: int, repeats: int, parquet: bool) -> Figures:
    csv, table = folder / "table.csv", folder / "table.h5"
    write_table(csv, SHAPES[shape], megabytes)
    roughcut("convert", csv, "-o", table, "--overwrite")
    pandas = min(float(timed(sys.executable, "-c", PANDAS, csv).output) for _ in range(repeats))
    threads, one_rank_megabytes = load(csv, repeats)
    ranks, two_rank_megabytes = load(csv, repeats, ranks=2)
    hdf5, _ = load(table, repeats)
    name = f"{shape}, {megabytes} MB"
    print(
        f"{name}: pandas {pandas:.2f} s; CSV {threads:.2f} s on two threads and {ranks:.2f} s on two ranks; "
        f"HDF5 {hdf5:.3f} s; peak {one_rank_megabytes:.0f} MB on one rank, {two_rank_megabytes:.0f} MB on two"
    )
    verdict(f"{name}: CSV on two threads, times as fast as pandas", pandas / threads, at_least=2)
    verdict(f"{name}: CSV on two ranks, times as fast as pandas", pandas / ranks, at_least=2)
    verdict(f"{name}: HDF5, times as fast as CSV", threads / hdf5, at_least=5)
    if parquet:
        pandas_script = "import pandas, sys; pandas.read_csv(sys.argv[1]).to_parquet(sys.argv[2])"
        timed(sys.executable, "-c", pandas_script, csv, folder / "table.parquet")
        seconds, _ = load(folder / "table.parquet", repeats)
        verdict(f"{name}: Parquet from pandas, seconds", seconds)
        verdict(f"{name}: Parquet, times as fast as CSV", threads / seconds, at_least=3)
    verdict(f"{name}: a rank's share of the memory on two ranks", two_rank_megabytes / one_rank_megabytes)
    return Figures(threads, one_rank_megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, nargs=2, default=[100, 1000], help="the two file sizes")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--parquet", action="store_true", help="needs a build with Arrow, and pyarrow")
    arguments = parser.parse_args()
    sizes = arguments.megabytes
    with tempfile.TemporaryDirectory() as folder:
        for shape in SHAPES:
            small, large = (
                measure(Path(folder), shape, size, arguments.repeats, arguments.parquet) for size in sizes
            )
            growth = sizes[1] / sizes[0]
            verdict(
                f"{shape}: seconds a byte, large over small", large.csv_seconds / small.csv_seconds / growth
            )
            verdict(f"{shape}: memory a byte, large over small", large.megabytes / small.megabytes / growth)


if __name__ == "__main__":
    main()
