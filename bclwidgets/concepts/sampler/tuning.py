"""Pairs of features so alike that either could do the other's work."""

import numpy as np

MIN_EXAMPLES = 20  # with fewer, one feature at a time can take over from another
MIN_CORRELATION = 0.8
SLACK = 1 / 1500  # by how much each example lowers the correlation at which rivals stick
MAX_FEATURES = 512
MAX_OBJECTS = 512


def rival_pairs(
    columns: np.ndarray, n_objects: int, n_examples: int, snug: np.ndarray
) -> np.ndarray:
    """Pairs × (feature, feature, sign of their correlation), from the model's centred `columns`.

    A wide table is searched where the examples suggest the highest precisions, `snug`. The pairs
    only steer proposals, so they change how fast the chains mix and not where they go.
    """
    if n_examples < MIN_EXAMPLES:
        return np.empty((0, 3), np.int64)
    features = np.sort(np.argsort(-snug, kind="stable")[:MAX_FEATURES])
    rows = np.linspace(0, n_objects - 1, min(n_objects, MAX_OBJECTS)).astype(int)
    cells = np.nan_to_num(columns[np.ix_(features, rows)].astype(float))
    cells /= np.maximum(np.linalg.norm(cells, axis=1, keepdims=True), 1e-300)
    correlation = np.triu(cells @ cells.T, 1)
    first, second = np.nonzero(np.abs(correlation) > max(MIN_CORRELATION, 1 - SLACK * n_examples))
    signs = np.sign(correlation[first, second])
    return np.column_stack([features[first], features[second], signs]).astype(np.int64)
