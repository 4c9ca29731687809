"""Improved CEBARKNC against one matrix squaring, and its growth with the rows."""

import tempfile
from pathlib import Path

from measure import BIN, Run, roughcut, timed, verdict


def select(folder: Path, rows: int, like: str) -> Run:
    table = folder / "table.csv"
    truth = roughcut(
        "generate", "--rows", rows, "--columns", 77, "--like", like, "-o", table, "--overwrite"
    ).json
    return roughcut(
        "select",
        table,
        "--target",
        truth["target"],
        "--method",
        "cebarknc",
        "--max-missing",
        1,
        "--threads",
        1,
    )


def main() -> None:
    squaring = 43704**3 / timed(BIN / "bare_loops").json["squaring"]
    verdict("one squaring at 43,704 rows, scaled from 128, seconds", squaring)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # No category splits a dense table's rows apart, so every meet costs its most.
        for like in ("churn", "dense"):
            run = select(folder, 43704, like)
            verdict(f"{like}, 43,704 x 77, one core, whole process, seconds", run.wall_seconds)
            verdict(
                "  times as fast as one squaring",
                squaring / run.wall_seconds,
                500 if like == "churn" else None,
            )
        small, large = select(folder, 100_000, "churn"), select(folder, 1_000_000, "churn")
        verdict("churn, 1,000,000 x 77, seconds", large.wall_seconds)
        verdict("  time against 100,000 rows", large.wall_seconds / small.wall_seconds, at_most=25)
        verdict(
            "  memory against 100,000 rows", large.peak_megabytes[0] / small.peak_megabytes[0], at_most=11
        )
        verdict("  MB in all", large.peak_megabytes[0], at_most=4000)


if __name__ == "__main__":
    main()
