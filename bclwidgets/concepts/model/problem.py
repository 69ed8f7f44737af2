"""A table, its examples and a prior: checked, and laid out as the kernels take them."""

import math
import reprlib
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ...tables import as_objects
from .examples import Examples, checked_examples
from .prior import Prior
from .units import Units, blocks, units_of

MAX_RESULTS = 1_000_000  # objects × concepts, and features × concepts; about 800 bytes each
LANES = 16  # float32 numbers in the widest vector register
# A feature's range, standard deviation and count of known cells, and its prototype's prior mean.
FEATURE = np.dtype([(name, float) for name in ("low", "high", "sd", "known", "origin")])


class Model(NamedTuple):
    """Arrays and numbers only. Features that never vary are left out."""

    columns: np.ndarray  # features × objects, float32, centred, padded with NaN to whole vectors
    n_objects: int
    features: np.ndarray  # a FEATURE for each
    examples: np.ndarray  # the rows of every concept's examples, end to end
    starts: np.ndarray  # where each concept's examples start, and where the last ones end
    spike_probability: float  # negative if it is learned
    shape: float
    scale: float
    sd: float
    floor_distance: float  # -log floor: beyond it, the floor is most of an in-ness
    squared: bool
    strong: bool


class Problem(NamedTuple):
    """What is to be learned, in the user's terms and in the kernels'."""

    objects: pd.DataFrame
    examples: dict[str, list[str]]
    prior: Prior
    units: Units
    model: Model


# Units belong to one table, whose layout is so shared by all the problems that are set on it.
_SCALED: WeakKeyDictionary[Units, tuple[np.ndarray, ...]] = WeakKeyDictionary()


def make_problem(objects: pd.DataFrame, examples: Examples, prior: Prior) -> Problem:
    if not isinstance(prior, Prior):
        raise ValueError(f"prior must be a Prior, such as Prior(), not {reprlib.repr(prior)}.")
    objects = as_objects(objects).copy(deep=False)
    named = checked_examples(examples, objects)
    units = units_of(objects, standardize=prior.standardize)
    if max(objects.shape) * len(named) > MAX_RESULTS:
        raise ValueError(
            f"{max(objects.shape):,} objects or features × {len(named):,} concepts is more than "
            f"the limit of {MAX_RESULTS:,}. Learn fewer concepts at once, or use a smaller table."
        )
    if units not in _SCALED:
        _SCALED[units] = _scaled(objects, units, prior.standardize)
    columns, features = _SCALED[units]
    rows = [objects.index.get_indexer(pd.Index(names)) for names in named.values()]
    model = Model(
        columns=columns,
        n_objects=len(objects),
        features=features,
        examples=np.concatenate(rows).astype(np.uint32),
        starts=np.cumsum([0, *map(len, rows)], dtype=np.int64),
        spike_probability=float(-1 if prior.spike_probability is None else prior.spike_probability),
        shape=float(prior.precision_shape),
        scale=float(prior.slab_scale(len(features))),
        sd=float(prior.prototype_sd),
        floor_distance=-math.log(prior.floor) if prior.floor else math.inf,
        squared=prior.distance == "squared",
        strong=prior.sampling == "strong",
    )
    return Problem(objects, named, prior.resolved(len(features)), units, model)


def _scaled(objects: pd.DataFrame, units: Units, standardize: bool) -> tuple[np.ndarray, ...]:
    """The model's `columns` and `features`."""
    n_objects, used = len(objects), np.flatnonzero(units.used)
    values = objects.to_numpy()
    columns = np.full((len(used), LANES * math.ceil(n_objects / LANES)), np.nan, np.float32)
    features = np.zeros(len(used), FEATURE)
    for block in blocks(np.arange(len(used)), n_objects):
        centred = units.to_model(values[:, used[block]], used[block])
        columns[block, :n_objects] = centred.T
        features["sd"][block] = 1 if standardize else np.nanstd(centred, axis=0).clip(1e-30)
    features["low"], features["high"] = np.fmin.reduce(columns, 1), np.fmax.reduce(columns, 1)
    features["known"] = np.count_nonzero(columns == columns, axis=1)
    features["origin"] = 0 if standardize else -units.centre[used]
    return columns, features
