"""How memory and counted work divide among ranks: ranks.py [--rows N] [-- OPTIONS OF SELECT]."""

import argparse
import tempfile
from pathlib import Path

from measure import roughcut, verdict

RANKS = 8


def per_rank(table: Path, ranks: int, options: list[str]) -> tuple[float, list[int]]:
    """The largest rank's peak megabytes, and each rank's counted work."""
    run = roughcut("select", table, "--target", "churn", "--threads", 1, *options, ranks=ranks)
    return max(run.peak_megabytes), [rank["work"] for rank in run.json["per_rank"]]


def idle_megabytes(table: Path, ranks: int) -> float:
    """Of a rank that starts MPI and is given nothing to do."""
    return min(roughcut("generate", "--rows", 1, "-o", table, "--overwrite", ranks=ranks).peak_megabytes)


def sort_by_class(table: Path) -> None:
    header, *lines = table.read_bytes().splitlines(keepends=True)
    lines.sort(key=lambda line: line.rpartition(b",")[2])
    table.write_bytes(b"".join([header, *lines]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--columns", type=int, default=230)
    parser.add_argument("options", nargs="*", help="passed on to select")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "churn.csv"
        idle = {ranks: idle_megabytes(Path(folder) / "row.csv", ranks) for ranks in (1, RANKS)}
        roughcut(
            "generate",
            "--rows",
            arguments.rows,
            "--columns",
            arguments.columns,
            "--like",
            "churn",
            "-o",
            table,
        )
        alone = per_rank(table, 1, arguments.options)[0] - idle[1]
        verdict(f"like churn, {arguments.rows:,} x {arguments.columns}: MB of an idle rank", idle[RANKS])
        verdict("one rank, MB above idle", alone)
        for order in ("as generated", "sorted by class"):
            if order == "sorted by class":
                sort_by_class(table)
            peak, work = per_rank(table, RANKS, arguments.options)
            verdict(f"{RANKS} ranks, {order}: the largest rank's MB above idle", peak - idle[RANKS])
            verdict("  against one rank", (peak - idle[RANKS]) / alone, at_most=0.2)
            verdict(
                "  counted work, per cent more on the most than the least",
                100 * (max(work) / min(work) - 1),
                at_most=5,
            )


if __name__ == "__main__":
    main()
