"""The filters' definitions, written plainly. A table is a dict of columns."""

from collections import Counter
from math import log2

import numpy as np


def entropy(*columns):
    rows = len(columns[0])
    return -sum(count / rows * log2(count / rows) for count in Counter(zip(*columns)).values())


def information(x, y):
    return entropy(x) + entropy(y) - entropy(x, y)


def uncertainty(x, y):
    both = entropy(x) + entropy(y)
    return 2 * information(x, y) / both if both else 0


def first_best(scores):
    return next(name for name, score in scores.items() if score >= max(scores.values()) - 1e-9)


def forward(method, table, y, count):
    """The picks with their scores."""
    if method == "ufs-mi":
        worth = {f: np.mean([information(table[f], g) for g in table.values()]) for f in table}
    else:
        worth = {f: information(table[f], y) for f in table}

    def score(f, chosen):
        x = table[f]
        if not chosen:
            return worth[f]
        if method == "mrmr":
            return worth[f] - np.mean([information(x, table[g]) for g in chosen])
        if method == "jmi":
            return sum(information(list(zip(x, table[g])), y) for g in chosen)
        if method == "cmim":
            given = [table[g] for g in chosen]
            return min(
                worth[f], *(entropy(x, w) + entropy(y, w) - entropy(x, y, w) - entropy(w) for w in given)
            )
        left = {g: (entropy(x, table[g]) - entropy(x)) / entropy(table[g]) for g in chosen}
        return worth[f] - max((1 - left[g]) * worth[g] for g in chosen)

    picks = {}
    while len(picks) < count:
        scores = {f: score(f, picks) for f in table if f not in picks}
        picks[first_best(scores)] = max(scores.values())
    return picks


def fcbf(table, y):
    left = {f: uncertainty(x, y) for f, x in table.items() if uncertainty(x, y) > 1e-9}
    picks = {}
    while left:
        p = first_best(left)
        picks[p] = left.pop(p)
        left = {q: su for q, su in left.items() if uncertainty(table[p], table[q]) < su - 1e-9}
    return picks


def term_strengths(present, cosine):
    """For a matrix of rows by terms: each term's strength, and the number of related pairs."""
    lengths = np.sqrt(present.sum(axis=1))
    related = present @ present.T >= np.maximum(cosine * np.outer(lengths, lengths) - 1e-9, 0.5)
    np.fill_diagonal(related, False)
    first, second = np.nonzero(related)
    both = (present[first] * present[second]).sum(axis=0)
    return both / np.maximum(present[first].sum(axis=0), 1), len(first)
