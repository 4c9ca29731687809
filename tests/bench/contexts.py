"""MEAR against NumPy, and updates against fresh runs as 10% to 50% of the attributes come and go."""

import argparse
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.figure
import numpy as np
from matrix_mear import Incidence, matrix_mear
from measure import Run, roughcut, verdict

SHARES = [10, 20, 30, 40, 50]
TABLES = {
    "Zoo": ("zoo.csv", "type"),
    "Car": ("car.csv", "class"),
    "Wine": ("wine.csv", "class"),
    "Abalone": ("abalone.csv", "Rings"),
    "Clave": ("clave.csv", "class"),
    "Dry Bean": ("dry_bean.csv.gz", "Class"),
}
LARGE = ["Abalone", "Clave", "Dry Bean"]
GENERATED = "Generated"


@dataclass
class Timing:
    """Seconds: the least of the repeats."""

    compute: float
    whole: float
    run: Run


@dataclass
class Comparison:
    update: Timing
    fresh: Timing

    @property
    def ratio(self) -> float:
        return self.fresh.compute / self.update.compute


Experiment = dict[tuple[str, int], Comparison]


def best_of(repeats: int, *words: object) -> Timing:
    runs = [roughcut(*words, "--threads", 1, "--overwrite") for _ in range(repeats)]
    seconds = [run.json["seconds"] for run in runs]
    return Timing(min(s["reduce"] for s in seconds), min(s["total"] for s in seconds), runs[0])


def write_context(path: Path, incidence: Incidence, attributes: Any) -> Path:
    cells = np.full((len(incidence), len(attributes) + 1), ord("\n"), np.uint8)
    cells[:, :-1] = np.where(incidence[:, attributes], np.uint8(ord("X")), np.uint8(ord(".")))
    names = [f"o{i}" for i in range(len(incidence))] + [f"a{j}" for j in attributes]
    head = "\n".join(["B", "", str(len(incidence)), str(len(attributes)), "", *names, ""])
    path.write_bytes(head.encode() + cells.tobytes())
    return path


def scaled(table: Path, label: str, folder: Path) -> Incidence:
    path = folder / "scaled.cxt"
    words = ["--method", "mear", "--ignore", label, "--write-context", path, "--overwrite"]
    first_row = -roughcut("select", table, *words).json["rows"]
    return np.array([[cell == "X" for cell in line] for line in path.read_text().splitlines()[first_row:]])


def experiment(incidence: Incidence, repeats: int, folder: Path) -> Experiment:
    """At each share, a seeded choice of attributes is added to the rest, and deleted from the whole."""

    def select(attributes: Any, result: Path) -> Timing:
        context = write_context(folder / "context.cxt", incidence, attributes)
        return best_of(repeats, "select", context, "--method", "mear", "-o", result)

    def update(result: Path, *words: object) -> Timing:
        return best_of(repeats, "update", result, *words, "-o", folder / "new.h5")

    order = np.random.default_rng(1).permutation(incidence.shape[1])
    whole = select(np.sort(order), folder / "whole.h5")
    results = {}
    for share in SHARES:
        moved, rest = map(np.sort, np.split(order, [round(len(order) * share / 100)]))
        part = select(rest, folder / "part.h5")
        more = write_context(folder / "more.cxt", incidence, moved)
        results["add", share] = Comparison(update(folder / "part.h5", "--add-attributes", more), whole)
        names = ",".join(f"a{j}" for j in moved)
        results["delete", share] = Comparison(update(folder / "whole.h5", "--drop-attributes", names), part)
    for result in results.values():
        assert result.update.run.json["value"] == result.fresh.run.json["value"]
    return dict(sorted(results.items()))


def print_table(name: str, incidence: Incidence, results: Experiment) -> None:
    print(f"\n{name}: {len(incidence)} objects, {incidence.shape[1]} attributes")
    print("change  share   fresh ms  update ms    ratio  with input  reduct: fresh, update")
    for (change, share), result in results.items():
        fresh, update = result.fresh, result.update
        print(
            f"{change:<7}{share:>5}%{1e3 * fresh.compute:>11.3f}{1e3 * update.compute:>11.3f}"
            f"{result.ratio:>9.2f}{fresh.whole / update.whole:>12.2f}"
            f"{len(fresh.run.json['selected']):>15}, {len(update.run.json['selected'])}",
            flush=True,
        )


def plot(experiments: dict[str, Experiment], path: Path) -> None:
    figure = matplotlib.figure.Figure(figsize=(2.6 * len(experiments), 5), layout="constrained")
    grid: Any = figure.subplots(2, len(experiments), squeeze=False)
    for row, change in zip(grid, ["add", "delete"]):
        for axes, (name, results) in zip(row, experiments.items()):
            chosen = [results[change, share] for share in SHARES]
            axes.plot(SHARES, [1e3 * result.fresh.compute for result in chosen], "o-", label="fresh run")
            axes.plot(SHARES, [1e3 * result.update.compute for result in chosen], "s-", label="update")
            axes.set(title=f"{name}: {change}", xlabel="% of attributes", xticks=SHARES, ylim=(0, None))
        row[0].set_ylabel("compute time, ms")
    grid[0][0].legend()
    figure.savefig(path)


def against_numpy(name: str, incidence: Incidence, ours: Timing) -> None:
    start = time.perf_counter()
    reduct = matrix_mear(incidence)
    seconds = time.perf_counter() - start
    assert [f"a{j}" for j in reduct] == ours.run.json["selected"]
    what = f"{name}: NumPy's {seconds:.3g} s over MEAR's {1e3 * ours.compute:.3g} ms"
    verdict(what, seconds / ours.compute, at_least=100)


def judge_updates(name: str, results: Experiment) -> None:
    for change in ["add", "delete"]:
        verdict(f"{name}, {change} 10%: fresh over update", results[change, 10].ratio, at_least=3)
        least = min(results[change, share].ratio for share in SHARES)
        verdict(f"{name}, {change}: the least ratio at any share", least, at_least=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="a folder with " + ", ".join(f for f, _ in TABLES.values()))
    parser.add_argument("--plot", type=Path, default=Path("contexts.png"))
    parser.add_argument("--only", nargs="+", choices=[*TABLES, GENERATED], default=[*TABLES, GENERATED])
    parser.add_argument("--repeats", type=int, default=3, help="of each run on a public table")
    parser.add_argument("--density", type=float, default=0.2, help="of the generated context")
    parser.add_argument("--no-numpy", action="store_true")
    arguments = parser.parse_args()

    experiments = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only:
            if name == GENERATED:
                incidence = np.random.default_rng(1).random((200_000, 200), np.float32) < arguments.density
            else:
                incidence = scaled(arguments.tables / TABLES[name][0], TABLES[name][1], Path(scratch))
            repeats = 1 if name == GENERATED else arguments.repeats
            results = experiments[name] = experiment(incidence, repeats, Path(scratch))
            print_table(name, incidence, results)
            if name in LARGE and not arguments.no_numpy:
                against_numpy(name, incidence, results["add", 10].fresh)
            if name in ["Dry Bean", GENERATED]:
                judge_updates(name, results)
            if name == GENERATED:
                runs = [timing.run for result in results.values() for timing in (result.fresh, result.update)]
                verdict(
                    f"{name}: peak MB of any run", max(run.peak_megabytes[0] for run in runs), at_most=500
                )
    plot(experiments, arguments.plot)
    print(f"\nThe plot is {arguments.plot}.")


if __name__ == "__main__":
    main()
