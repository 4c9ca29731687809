"""The models of `evaluate` against scikit-learn's and LightGBM's, on all attributes and the same folds.

Usage: models.py FOLDER [--rows N] [--models A,B] [TABLE...]. Each fit has one thread.
"""

import argparse
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from measure import verdict
from public_tables import Table, by_method, cut_table, print_head, print_row, score, table_names
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

MODELS = ["tree", "forest", "boosting", "logistic", "network", "bayes", "kmeans"]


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
        if pd.api.types.is_numeric_dtype(column) and column[train].nunique() > 10:
            cuts = np.unique(column[train].quantile([0.2, 0.4, 0.6, 0.8]))
            column = pd.Series(np.searchsorted(cuts, column)).where(column.notna())
        columns.append(pd.factorize(column)[0] + 1)
    return np.column_stack(columns)


def learner_for(model: str, x: Any, training_rows: int, is_number: bool) -> Any:
    tree = {"min_samples_split": max(1, training_rows // 400) + 1, "random_state": 1}
    if model == "tree":
        return (DecisionTreeRegressor if is_number else DecisionTreeClassifier)(**tree)
    if model == "forest":
        return (RandomForestRegressor if is_number else RandomForestClassifier)(100, **tree)
    if model == "boosting":
        return (LGBMRegressor if is_number else LGBMClassifier)(n_jobs=1, verbose=-1)
    if model == "logistic":
        return Ridge() if is_number else LogisticRegression()
    if model == "network":
        return (MLPRegressor if is_number else MLPClassifier)(
            hidden_layer_sizes=(16,), activation="tanh", random_state=1
        )
    return CategoricalNB(min_categories=x.max(axis=0).astype(int) + 1)


def peers_score(model: str, frame: Any, y: Any, train: Any, is_number: bool) -> float:
    """On the test rows: R², AUC for two classes, and else accuracy."""
    x = codes(frame, train) if model == "bayes" else features(frame, train)
    if is_number:
        return float(
            learner_for(model, x, train.sum(), True).fit(x[train], y[train]).score(x[~train], y[~train])
        )
    classes = y.max() + 1
    if model == "kmeans":
        clusters = KMeans(classes, n_init=10, random_state=1).fit(x[train]).predict(x)
        counts = np.zeros((classes, classes))
        np.add.at(counts, (clusters[train], y[train]), 1)
        chances = (counts / counts.sum(axis=1, keepdims=True).clip(1))[clusters[~train]]
    else:
        learner = learner_for(model, x, train.sum(), False).fit(x[train], y[train])
        chances = np.zeros(((~train).sum(), classes))
        chances[:, learner.classes_] = learner.predict_proba(x[~train])
    truth = y[~train]
    return float(
        roc_auc_score(truth, chances[:, 1]) if classes == 2 else np.mean(chances.argmax(axis=1) == truth)
    )


def compare(table: Table, models: list[str], scratch: Path) -> Any:
    """For each model: our score, the peer's, our seconds and the peer's. NaN where it does not apply."""
    words = "--methods", "all", "--independent-rows", "--predictions", scratch / "p.csv", "--overwrite"
    ours = table.evaluate(*words, "--models", ",".join(models))
    predictions = pd.read_csv(scratch / "p.csv")
    folds = predictions.groupby("row")["split"].first().to_numpy()
    frame = pd.read_csv(table.path, na_values=["", " ", "?", "NA"], keep_default_na=False)
    frame = frame.drop(columns=list(ours["dropped"]))
    is_number = ours["target_type"] == "number"
    target = frame.pop(table.target)
    y = ((target - target.mean()) / target.std()).to_numpy() if is_number else pd.factorize(target)[0]
    figures = np.full((len(models), 4), np.nan)
    for place, model in enumerate(models):
        if result := by_method(ours, model).get("all"):
            start = time.perf_counter()
            peer = np.mean(
                [peers_score(model, frame, y, folds != fold, is_number) for fold in np.unique(folds)]
            )
            own = result["r2"] if is_number else score(result)
            figures[place] = own, peer, result["fit_seconds"], time.perf_counter() - start
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--rows", type=int, default=1500, help="tables are cut to so many")
    parser.add_argument("--models", default=",".join(MODELS))
    arguments = parser.parse_intermixed_args()
    models = arguments.models.split(",")
    warnings.simplefilter("ignore")
    tables = []
    print_head("ours less the peer's", *models)
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        for name in arguments.tables or table_names(arguments.folder):
            table = cut_table(arguments.folder, name, Path(scratch), arguments.rows)
            tables.append(compare(table, models, Path(scratch)))
            print_row(name, *(tables[-1][:, 0] - tables[-1][:, 1]))
    means = np.nanmean(tables, axis=0)
    print_head("model", "ours", "the peer's", "ratio of times")
    for model, (ours, theirs, our_time, their_time) in zip(models, means):
        print_row(model, ours, theirs, f"{our_time / their_time:.2f}")
    verdict("most that a mean score is behind the peer's", (means[:, 1] - means[:, 0]).max(), at_most=0.01)
    verdict("largest ratio of times", (means[:, 2] / means[:, 3]).max(), at_most=1)


if __name__ == "__main__":
    main()
