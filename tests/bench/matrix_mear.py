"""MEAR on n x n NumPy matrices: the baseline of contexts.py."""

import numpy as np
from numpy.typing import NDArray

Incidence = NDArray[np.bool_]
Matrix = NDArray[np.uint8]


def matrix_mear(incidence: Incidence) -> list[int]:
    """The granular reduct of a context of at most 255 attributes, in order of choice."""
    objects, attributes = incidence.shape

    def misses(subset: list[int]) -> Matrix:
        """For each pair, how many of these attributes the first object has and the second lacks."""
        part = incidence[:, subset].astype(np.float32)
        matrix = np.empty((objects, objects), np.uint8)
        for top in range(0, objects, 1024):
            rows = slice(top, top + 1024)
            matrix[rows] = part[rows] @ (1 - part).T
        return matrix

    def separates(attribute: int) -> Incidence:
        return np.outer(incidence[:, attribute], ~incidence[:, attribute])

    def sizes(related: Incidence) -> NDArray[np.int64]:
        return np.asarray(np.count_nonzero(related, axis=1))

    def entropy(related: Incidence) -> float:
        return float(-np.log2(sizes(related) / objects).mean())

    matrix = misses(list(range(attributes)))
    full = sizes(matrix == 0)
    core = [a for a in range(attributes) if (sizes(matrix == separates(a)) != full).any()]
    chosen = list(core)
    matrix = misses(chosen)
    while (sizes(related := matrix == 0) != full).any():
        scores = {a: entropy(related & ~separates(a)) for a in range(attributes) if a not in chosen}
        chosen.append(next(a for a, score in scores.items() if score >= max(scores.values()) - 1e-9))
        matrix += separates(chosen[-1])
    for a in reversed(chosen.copy()):
        if a not in core and (sizes(matrix == separates(a)) == full).all():
            chosen.remove(a)
            matrix -= separates(a)
    return chosen
