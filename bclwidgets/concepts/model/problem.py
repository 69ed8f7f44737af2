"""A table, its examples and a prior: checked, and laid out as the kernels take them."""

import math
import reprlib
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from .examples import Examples, checked_examples
from .prior import Prior
from ..sampler.tuning import rival_pairs
from .units import Units, blocks, units_of
from bclwidgets.tables import as_objects

MAX_RESULTS = 1_000_000  # objects × concepts, and features × concepts; about 800 bytes each
LANES = 16  # float32 numbers in the widest vector register


class Model(NamedTuple):
    """Arrays and numbers only. Features that never vary are left out."""

    columns: np.ndarray  # features × objects, float32, centred, padded with NaN to whole vectors
    n_objects: int
    limits: np.ndarray  # features × (lowest, highest, cells known, mean of the prototype's prior)
    examples: np.ndarray  # the rows of every concept's examples, end to end
    starts: np.ndarray  # where each concept's examples start, and where the last ones end
    guides: np.ndarray  # concepts × features × what the examples suggest; see `_guide`
    rivals: np.ndarray  # see `rival_pairs`
    spike_probability: float  # negative if it is learned
    shape: float
    log_gamma: float  # log Γ(shape)
    scale: float
    sd: float
    horizon: float  # -log floor
    squared: bool
    strong: bool


class Problem(NamedTuple):
    """What is to be learned, in the user's terms and in the kernels'."""

    objects: pd.DataFrame
    examples: dict[str, list[str]]
    prior: Prior
    units: Units
    model: Model


# Units belong to one table, whose layout is so shared by all the problems that are posed on it.
_SCALED: WeakKeyDictionary[Units, tuple[np.ndarray, ...]] = WeakKeyDictionary()


def pose(objects: pd.DataFrame, examples: Examples, prior: Prior) -> Problem:
    if not isinstance(prior, Prior):
        raise ValueError(f"prior must be a Prior, such as Prior(), not {reprlib.repr(prior)}.")
    objects = as_objects(objects).copy(deep=False)
    named = checked_examples(examples, objects)
    units = units_of(objects, standardize=prior.standardize)
    prior = prior.resolved(int(units.used.sum()))
    return Problem(objects, named, prior, units, _lay_out(objects, named, prior, units))


def _lay_out(
    objects: pd.DataFrame, examples: dict[str, list[str]], prior: Prior, units: Units
) -> Model:
    n_objects, used = len(objects), np.flatnonzero(units.used)
    if max(objects.shape) * len(examples) > MAX_RESULTS:
        raise ValueError(
            f"{max(objects.shape):,} objects or features × {len(examples):,} concepts is more than "
            f"the limit of {MAX_RESULTS:,}. Learn fewer concepts at once, or use a smaller table."
        )
    if units not in _SCALED:
        _SCALED[units] = _scaled(objects, units, prior.standardize)
    columns, limits, typical = _SCALED[units]
    rows = [objects.index.get_indexer(pd.Index(names)) for names in examples.values()]
    guides = np.ascontiguousarray(
        [_guide(columns[:, some], typical, prior) for some in rows], float
    )
    return Model(
        columns=columns,
        n_objects=n_objects,
        limits=limits,
        examples=np.concatenate(rows).astype(np.uint32),
        starts=np.cumsum([0, *map(len, rows)], dtype=np.int64),
        guides=guides,
        rivals=rival_pairs(columns, n_objects, max(map(len, rows)), guides[..., 3].max(axis=0)),
        spike_probability=float(-1 if prior.spike_probability is None else prior.spike_probability),
        shape=float(prior.precision_shape),
        log_gamma=math.lgamma(prior.precision_shape),
        scale=float(prior.slab_scale(len(used))),
        sd=float(prior.prototype_sd),
        horizon=-math.log(prior.floor) if prior.floor else math.inf,
        squared=prior.distance == "squared",
        strong=prior.sampling == "strong",
    )


def _scaled(objects: pd.DataFrame, units: Units, standardize: bool) -> tuple[np.ndarray, ...]:
    """The model's `columns` and `limits`, and each feature's standard deviation in its units."""
    n_objects, used = len(objects), np.flatnonzero(units.used)
    values = objects.to_numpy()
    columns = np.full((len(used), LANES * math.ceil(n_objects / LANES)), np.nan, np.float32)
    typical = np.empty(len(used))
    for block in blocks(np.arange(len(used)), n_objects):
        j = used[block]
        centred = units.to_model(values[:, j], j)
        columns[block, :n_objects] = centred.T
        typical[block] = 1 if standardize else np.maximum(np.nanstd(centred, axis=0), 1e-30)
    limits = np.column_stack([
        np.fmin.reduce(columns, axis=1),
        np.fmax.reduce(columns, axis=1),
        np.count_nonzero(columns == columns, axis=1),
        np.zeros(len(used)) if standardize else -units.centre[used],
    ])  # fmt: skip
    return columns, np.ascontiguousarray(limits, float), typical


def _guide(cells: np.ndarray, typical: np.ndarray, prior: Prior) -> np.ndarray:
    """What the examples' `cells` suggest about each feature: the last six fields of a `Slab`.

    These only steer proposals, so they change how fast the chains mix and not where they go.
    """
    power = 2 if prior.distance == "squared" else 1
    n = np.count_nonzero(cells == cells, axis=1)
    at_least_one = np.maximum(n, 1)
    stride = at_least_one**-0.5
    centre = np.nansum(cells, axis=1, dtype=float) / at_least_one
    scatter = np.nansum(np.abs(cells - centre[:, None]) ** power, axis=1)
    spread = (scatter / at_least_one) ** (1 / power)
    rate = 1 / prior.slab_scale(len(cells)) + scatter + 0.1 * typical**power
    snug = (prior.precision_shape + 0.8 * n / power) / rate
    promise = np.clip(0.7 * (1 - spread / (0.8 * typical)), 0.05, 0.5)
    return np.column_stack([stride, centre, spread, snug, promise, 1.5 * stride / typical**power])
