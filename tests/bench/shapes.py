"""Seeded tables of six shapes. Each has a target that follows its first few columns, with noise."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

TARGET = "label"
Random = np.random.Generator


def classes_of(signal: Any, classes: int, random: Random) -> Any:
    noisy = signal / signal.std() + random.normal(0, 0.6 / classes, len(signal))
    return np.argsort(np.argsort(noisy)) * classes // len(signal)


def write_mixed(path: Path, rows: int, columns: int, classes: int = 2, levels: int = 6) -> list[str]:
    """Of every four columns, two hold measurements, one counts with gaps, and one categories."""
    random = np.random.default_rng(1)
    hidden = random.normal(size=(columns, rows))
    table: dict[str, Any] = {}
    for place, values in enumerate(hidden):
        if place % 4 == 2:
            cells = np.where(random.random(rows) < 0.1, np.nan, np.floor(np.exp(values + 1)))
        elif place % 4 == 3:
            # The first levels are the commonest, as with towns or products.
            shares = np.argsort(np.argsort(values)) / rows
            cells = np.char.add("k", (shares**2 * levels).astype(int).astype(str))
        else:
            cells = np.round(50 + 10 * values, 3)
        table[f"V{place + 1}"] = cells
    signal = hidden[0] + hidden[1] * hidden[2] + hidden[3]
    table[TARGET] = np.char.add("c", classes_of(signal, classes, random).astype(str))
    pd.DataFrame(table).to_csv(path, index=False, float_format="%g")
    return list(table)[3:-1:4]


def write_sparse(path: Path, rows: int, columns: int) -> list[str]:
    """LIBSVM: documents of 40 terms, drawn by Zipf's law."""
    random = np.random.default_rng(1)
    odds = 1 / np.arange(10, columns + 10)
    documents = random.choice(columns, (rows, 40), p=odds / odds.sum())
    labels = classes_of((documents < 10).sum(1) - ((documents >= 10) & (documents < 30)).sum(1), 2, random)
    with path.open("w") as file:
        for label, terms in zip(labels, documents):
            cells = (f"{term + 1}:{count}" for term, count in zip(*np.unique(terms, return_counts=True)))
            print(label, *cells, file=file)
    return []


@dataclass
class Shape:
    rows: int
    columns: int
    write: Callable[[Path, int, int], list[str]] = write_mixed
    """Returns the names of the columns of categories."""
    ending: str = ".csv"


SHAPES = {
    "small": Shape(200, 12),
    "tall": Shape(100_000, 12),
    "wide": Shape(200, 5_000),
    "sparse": Shape(3_000, 2_000, write_sparse, ".svm"),
    "many-class": Shape(8_000, 20, partial(write_mixed, classes=300)),
    "high-cardinality": Shape(8_000, 20, lambda path, n, m: write_mixed(path, n, m, levels=n // 4)),
}
