"""The table as points in space, before any concept is learned."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...tables import as_objects
from ..model.examples import object_name
from ..model.units import units_of

EXACT_COMPONENTS = 400  # up to so many objects or features, the components are solved exactly
ROUGH_TOLERANCE = 0.01  # on larger tables, whose leading components may be all but tied


class Components(NamedTuple):
    scores: pd.DataFrame  # objects × (PC1, PC2)
    loadings: pd.DataFrame  # features × (PC1, PC2)
    explained: pd.Series  # the share of all variance along each


def similarity(objects: pd.DataFrame, first: str, second: str) -> float:
    """The cosine of the angle between two objects, on the raw features known for both."""
    objects = as_objects(objects, keep_constant=True)
    names = [object_name(name, objects.index) for name in (first, second)]
    pair = objects.loc[names].to_numpy()
    pair = pair[:, ~np.isnan(pair).any(axis=0)]
    largest = np.abs(pair).max(axis=1, initial=0)
    if not largest.all():
        raise ValueError(
            f"{names[largest.argmin()]!r} has no value but 0 among the features known for both "
            "objects, so there is no angle between them. Compare other objects."
        )
    a, b = pair / largest[:, None]
    return float(np.clip(a @ b / np.sqrt((a @ a) * (b @ b)), -1, 1))


def principal_components(objects: pd.DataFrame, *, standardize: bool = True) -> Components:
    """The two directions of greatest variance, with features scaled as the learner scales them.

    An empty cell counts as its column's mean.
    """
    objects = as_objects(objects)
    units = units_of(objects, standardize=standardize)
    points = units.to_model(objects.to_numpy(), np.arange(objects.shape[1]))
    points[np.isnan(points) | ~units.used] = 0
    directions = _leading_directions(points)
    # The sign of a direction is arbitrary; fixing it keeps the map the same everywhere.
    largest = np.abs(directions).round(9).argmax(axis=0)
    directions *= np.sign(directions[largest, [0, 1]])
    scores, names = points @ directions, ["PC1", "PC2"]
    return Components(
        pd.DataFrame(scores, objects.index, names),
        pd.DataFrame(directions, objects.columns, names),
        pd.Series((scores**2).sum(axis=0) / np.einsum("ij,ij", points, points), names),
    )


def _leading_directions(points: np.ndarray) -> np.ndarray:
    """Features × 2."""
    n_objects, n_features = points.shape
    if n_features <= EXACT_COMPONENTS:  # svds takes 40 times as long on a tall table
        leading = np.linalg.eigh(points.T @ points).eigenvectors[:, :-3:-1]
        return np.pad(leading, [(0, 0), (0, 2 - leading.shape[1])])
    from scipy.sparse.linalg import svds

    rows = points if n_objects > 2 else np.tile(points, (2, 1))  # svds needs a third row
    tolerance = 0 if n_objects <= EXACT_COMPONENTS else ROUGH_TOLERANCE
    _, values, directions = svds(rows, 2, tol=tolerance, random_state=0)
    return directions[np.argsort(-values)].T
