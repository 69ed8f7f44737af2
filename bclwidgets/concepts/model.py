"""A table, its examples and a prior: checked, and laid out as the kernels take them."""

import math
import numbers
import reprlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from bclwidgets.arguments import one_of
from bclwidgets.concepts.prior import Prior
from bclwidgets.tables import as_objects

Examples = Mapping[str, Iterable[object]]

MAX_CONCEPTS = 1_000
MAX_RESULTS = 1_000_000  # objects × concepts, and features × concepts; about 800 bytes each
LARGEST_RAW_VALUE = 1e12  # its square, times a precision, still fits a float32
LANES = 16  # float32 numbers in the widest vector register


class Model(NamedTuple):
    """Arrays and numbers only. Features that never vary are left out."""

    columns: np.ndarray  # features × objects, float32, centred, padded with NaN to whole vectors
    n_objects: int
    limits: np.ndarray  # features × (lowest, highest, cells known, mean of the prototype's prior)
    examples: np.ndarray  # the rows of every concept's examples, end to end
    starts: np.ndarray  # where each concept's examples start, and where the last ones end
    guides: np.ndarray  # concepts × features × what the examples suggest; see `_guide`
    spike_probability: float  # negative if it is learned
    shape: float
    log_gamma: float  # log Γ(shape)
    scale: float
    sd: float
    horizon: float  # -log floor
    squared: bool
    strong: bool


class Units(NamedTuple):
    """How the user's features map to the model's: `(x - centre) / scale`, where `used`."""

    used: np.ndarray
    centre: np.ndarray
    scale: np.ndarray


class Problem(NamedTuple):
    """What is to be learned, in the user's terms and in the kernels'."""

    objects: pd.DataFrame
    examples: dict[str, list[str]]
    prior: Prior
    units: Units
    model: Model


def pose(objects: pd.DataFrame, examples: Examples, prior: Prior) -> Problem:
    if not isinstance(prior, Prior):
        raise ValueError(f"prior must be a Prior, such as Prior(), not {reprlib.repr(prior)}.")
    objects = as_objects(objects).copy(deep=False)
    named = _checked_examples(examples, objects.index)
    units = units_of(objects, standardize=prior.standardize)
    prior = prior.resolved(int(units.used.sum()))
    return Problem(objects, named, prior, units, _lay_out(objects, named, prior, units))


def _checked_examples(examples: Examples, names: pd.Index) -> dict[str, list[str]]:
    """Each concept's examples as a list of names that are in the table."""
    if not isinstance(examples, Mapping) or not examples:
        raise ValueError(
            "examples must name at least one concept and list its examples, such as "
            f"{{'my concept': [{names[0]!r}]}}, not {reprlib.repr(examples)}."
        )
    if len(examples) > MAX_CONCEPTS:
        raise ValueError(f"Learn at most {MAX_CONCEPTS:,} concepts at once, not {len(examples):,}.")
    checked = {}
    for concept, given in examples.items():
        if str(concept) in checked:
            raise ValueError(f"Two concepts are called {str(concept)!r}. Rename one.")
        if isinstance(given, str) or not isinstance(given, Iterable):
            given = [] if given is None else [given]
        listed = [object_name(example, names) for example in given]
        if not listed:
            raise ValueError(f"The concept {concept!r} has no examples. Give it at least one.")
        # A set's order changes from process to process, and with it the rounding of sums.
        checked[str(concept)] = sorted(listed) if isinstance(given, set | frozenset) else listed
    return checked


def object_name(example: object, names: pd.Index) -> str:
    """The name in the table that the user means. The number 7, or 7.0, means "7"."""
    name = str(example)
    if name not in names and isinstance(example, numbers.Real) and float(example).is_integer():
        name = f"{float(example):.0f}"
    return name if name in names else one_of("object", name, names)


def units_of(objects: pd.DataFrame, *, standardize: bool) -> Units:
    """Which features vary, their means, and their standard deviations if standardising."""
    values = objects.to_numpy()
    used = np.fmin.reduce(values) < np.fmax.reduce(values)
    if not used.any():
        raise ValueError(
            "No feature differs between the objects, so nothing tells them apart. "
            "Give at least two objects and a column that varies."
        )
    centre, scale = np.zeros(len(used)), np.ones(len(used))
    for block in _blocks(np.flatnonzero(used), len(values)):
        largest = np.nanmax(np.abs(values[:, block]), axis=0)
        if not standardize and largest.max() > LARGEST_RAW_VALUE:
            raise ValueError(
                f"The feature {objects.columns[block[largest.argmax()]]!r} reaches "
                f"{largest.max():g}, which is too large to use raw. Rescale it, or use a prior "
                "with standardize=True."
            )
        shrunk = values[:, block] / largest  # so that squares neither overflow nor vanish
        centre[block] = np.nanmean(shrunk, axis=0) * largest
        if standardize:
            scale[block] = np.nanstd(shrunk, axis=0) * largest
    return Units(used, centre, scale)


def _blocks(columns: np.ndarray, n_objects: int) -> list[np.ndarray]:
    """Groups of columns with about a million cells, so that no copy of a large table is made."""
    step = max(1, 2**20 // n_objects)
    return [columns[start : start + step] for start in range(0, len(columns), step)]


def _lay_out(
    objects: pd.DataFrame, examples: dict[str, list[str]], prior: Prior, units: Units
) -> Model:
    n_objects, used = len(objects), np.flatnonzero(units.used)
    if max(objects.shape) * len(examples) > MAX_RESULTS:
        raise ValueError(
            f"{max(objects.shape):,} objects or features × {len(examples):,} concepts is more than "
            f"the limit of {MAX_RESULTS:,}. Learn fewer concepts at once, or use a smaller table."
        )
    values = objects.to_numpy()
    columns = np.full((len(used), LANES * math.ceil(n_objects / LANES)), np.nan, np.float32)
    typical = np.empty(len(used))  # standard deviations, in the model's units
    for block in _blocks(np.arange(len(used)), n_objects):
        j = used[block]
        centred = (values[:, j] - units.centre[j]) / units.scale[j]
        columns[block, :n_objects] = centred.T
        typical[block] = 1 if prior.standardize else np.maximum(np.nanstd(centred, axis=0), 1e-30)
    limits = np.column_stack([
        np.fmin.reduce(columns, axis=1),
        np.fmax.reduce(columns, axis=1),
        np.count_nonzero(columns == columns, axis=1),
        np.zeros(len(used)) if prior.standardize else -units.centre[used],
    ])  # fmt: skip
    rows = [objects.index.get_indexer(pd.Index(names)) for names in examples.values()]
    return Model(
        columns=columns,
        n_objects=n_objects,
        limits=np.ascontiguousarray(limits, float),
        examples=np.concatenate(rows).astype(np.uint32),
        starts=np.cumsum([0, *map(len, rows)], dtype=np.int64),
        guides=np.ascontiguousarray(
            [_guide(columns[:, some], typical, prior) for some in rows], float
        ),
        spike_probability=float(-1 if prior.spike_probability is None else prior.spike_probability),
        shape=float(prior.precision_shape),
        log_gamma=math.lgamma(prior.precision_shape),
        scale=float(prior.slab_scale(len(used))),
        sd=float(prior.prototype_sd),
        horizon=-math.log(prior.floor) if prior.floor else math.inf,
        squared=prior.distance == "squared",
        strong=prior.sampling == "strong",
    )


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
