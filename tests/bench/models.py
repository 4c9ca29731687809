"""The models of `evaluate` against scikit-learn's, on all attributes and the same folds, one thread each.

Usage: models.py FOLDER [TABLE...]. Tables are cut to 1,500 rows.
"""

import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from measure import verdict
from public_tables import Table, by_method, cut_table, print_head, print_row, score, table_names
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

MODELS = ["tree", "forest", "logistic", "network", "bayes", "kmeans"]


def features(frame: Any, train: Any) -> Any:
    """The usual recipe: standardised numbers with flags for gaps, and indicators of common categories."""
    numbers, words = frame.select_dtypes("number"), frame.select_dtypes(exclude="number").fillna("").astype(
        str
    )
    parts = [numbers.isna().loc[:, numbers[train].isna().any()].to_numpy(float)]
    if numbers.shape[1]:
        parts.append(np.nan_to_num(StandardScaler().fit(numbers[train]).transform(numbers)))
    if words.shape[1]:
        encoder = OneHotEncoder(drop="if_binary", handle_unknown="ignore", max_categories=17)
        parts.append(encoder.fit(words[train]).transform(words).toarray())
    return np.hstack(parts)


def codes(frame: Any, train: Any) -> Any:
    """Categories, and for numbers with many values the training rows' quintiles."""
    columns = []
    for _, column in frame.items():
        if column.dtype != object and column[train].nunique() > 10:
            cuts = np.unique(column[train].quantile([0.2, 0.4, 0.6, 0.8]))
            column = pd.Series(np.searchsorted(cuts, column)).where(column.notna())
        columns.append(pd.factorize(column)[0] + 1)
    return np.column_stack(columns)


def probabilities(model: str, frame: Any, y: Any, train: Any) -> Any:
    """For the test rows, a column for each class."""
    x = codes(frame, train) if model == "bayes" else features(frame, train)
    classes = y.max() + 1
    if model == "kmeans":
        clusters = KMeans(classes, n_init=10, random_state=1).fit(x[train]).predict(x)
        counts = np.zeros((classes, classes))
        np.add.at(counts, (clusters[train], y[train]), 1)
        return (counts / counts.sum(axis=1, keepdims=True).clip(1))[clusters[~train]]
    smallest_split = max(1, train.sum() // 400) + 1
    learner = {
        "tree": DecisionTreeClassifier(min_samples_split=smallest_split, random_state=1),
        "forest": RandomForestClassifier(100, min_samples_split=smallest_split, random_state=1),
        "logistic": LogisticRegression(solver="liblinear"),
        "network": MLPClassifier((16,), activation="tanh", random_state=1),
        "bayes": CategoricalNB(min_categories=x.max(axis=0).astype(int) + 1),
    }[model].fit(x[train], y[train])
    chances = np.zeros(((~train).sum(), classes))
    chances[:, learner.classes_] = learner.predict_proba(x[~train])
    return chances


def compare(table: Table, scratch: Path) -> Any:
    """For each model: our score, theirs, our seconds and theirs."""
    words = [
        "--methods",
        "all",
        "--models",
        ",".join(MODELS),
        "--predictions",
        scratch / "p.csv",
        "--overwrite",
    ]
    start = time.perf_counter()
    ours = table.evaluate(*words)
    overhead = time.perf_counter() - start - sum(result["fit_seconds"] for result in ours["results"])
    folds = pd.read_csv(scratch / "p.csv").groupby("row")["split"].first().to_numpy()
    frame = pd.read_csv(table.path, na_values=["", " "], keep_default_na=False).drop(
        columns=list(ours["dropped"])
    )
    y = pd.factorize(frame.pop(table.target))[0]
    figures = []
    for model in MODELS:
        start, scores = time.perf_counter(), []
        for fold in np.unique(folds):
            chances, truth = probabilities(model, frame, y, folds != fold), y[folds == fold]
            two = chances.shape[1] == 2
            scores.append(
                roc_auc_score(truth, chances[:, 1]) if two else np.mean(chances.argmax(axis=1) == truth)
            )
        result = by_method(ours, model)["all"]
        seconds = result["fit_seconds"] + overhead / len(MODELS)
        figures.append([score(result), np.mean(scores), seconds, time.perf_counter() - start])
    return np.array(figures)


def main(folder: Path, names: list[str]) -> None:
    warnings.simplefilter("ignore")
    tables = []
    print_head("ours less theirs", *MODELS)
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        for name in names or table_names(folder):
            tables.append(compare(cut_table(folder, name, Path(scratch), 1500), Path(scratch)))
            print_row(name, *(tables[-1][:, 0] - tables[-1][:, 1]))
    means = np.mean(tables, axis=0)
    print_head("model", "ours", "scikit-learn", "ratio of times")
    for model, (ours, theirs, our_time, their_time) in zip(MODELS, means):
        print_row(model, ours, theirs, f"{our_time / their_time:.2f}")
    verdict("largest gap between mean scores", np.abs(means[:, 0] - means[:, 1]).max(), at_most=0.02)
    verdict("our time over scikit-learn's", means[:, 2].sum() / means[:, 3].sum(), at_most=1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
