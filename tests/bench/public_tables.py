"""The public classification tables that the studies use, from a folder of CSV files with the class last."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from measure import roughcut

# Identifiers that look like data, and columns that give the answer away.
IGNORED = {
    "bank_marketing": ["duration"],
    "horse_colic": ["Hospital_Number", "lesion_1", "lesion_2", "lesion_3", "cp_data"],
    "wdbc": ["ID"],
    "wpbc": ["ID", "Time"],
}


@dataclass
class Table:
    name: str
    path: Path
    target: str

    def evaluate(self, *words: object) -> Any:
        return roughcut("evaluate", self.path, "--target", self.target, "--threads", 1, *words).json


def table_names(folder: Path) -> list[str]:
    return sorted(path.name.split(".")[0] for path in folder.glob("*.csv*"))


def cut_table(folder: Path, name: str, scratch: Path, most_rows: int) -> Table:
    """Writes a seeded sample of the rows, in their order."""
    frame = pd.read_csv(next(folder.glob(f"{name}.csv*")), dtype=str, keep_default_na=False)
    frame = frame.drop(columns=IGNORED.get(name, []))
    frame = frame.sample(min(most_rows, len(frame)), random_state=1).sort_index()
    frame.to_csv(scratch / f"{name}.csv", index=False)
    return Table(name, scratch / f"{name}.csv", frame.columns[-1])


def by_method(evaluation: Any, model: str) -> dict[str, Any]:
    return {result["method"]: result for result in evaluation["results"] if result["model"] == model}


def score(result: Any) -> float:
    """AUC for two classes, and else accuracy."""
    return float(result.get("auc", result["accuracy"]))


def print_row(*cells: object) -> None:
    """One line of a Markdown table."""
    print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))
