"""What the examples suggest to the moves. It changes how fast chains mix, and not where they go."""

from math import lgamma
from typing import NamedTuple

import numpy as np

from ..model.problem import Model

# These fit proposals to the examples.
MIN_SCATTER = 0.1  # in standard deviations; keeps identical examples from suggesting τ = ∞
EXAMPLE_WEIGHT = 0.8  # what an example counts for in `fitted_precision`, a Gamma posterior's mean
CHANCE_SPREAD = 0.8  # the mean distance of a normal feature from its centre
FITTED_SLOPE, FITTED_RANGE = 0.7, (0.05, 0.5)  # of `fitted_chance`, as the examples agree
NEGLIGIBLE = 1.5  # for one example, in inverse standard deviations

# Rivals are two features so alike that either could do the other's work.
MIN_EXAMPLES = 20  # with fewer, one feature at a time can take over from another
MIN_CORRELATION = 0.8
SLACK = 1 / 1500  # by how much each example lowers the correlation at which rivals stick
MAX_FEATURES = 512
MAX_OBJECTS = 512
SIGN = 2  # the column of `rivals` that follows the two features


class Slab(NamedTuple):
    """The prior of a feature that matters, and what a concept's examples suggest about it."""

    shape: float
    scale: float
    log_gamma: float  # log Γ(shape)
    origin: float
    sd: float
    squared: bool
    step_scale: float  # 1/√(number of examples), as the posterior narrows at that rate
    centre: float  # of the examples
    spread: float
    fitted_precision: float  # one that fits the examples closely
    fitted_chance: float  # how often to propose such a precision
    negligible_precision: float  # one that the examples can hardly tell from none


SLAB = np.dtype(list(Slab.__annotations__.items()), align=True)


class Tuning(NamedTuple):
    slabs: np.ndarray  # concepts × features, of SLAB records, which kernels read as a `Slab`
    rivals: np.ndarray  # pairs × (feature, feature, sign of their correlation)


def tune(model: Model) -> Tuning:
    examples = np.split(model.examples, model.starts[1:-1])
    slabs = np.empty((len(examples), len(model.features)), SLAB)
    for row, some in zip(slabs, examples, strict=True):
        _fill(row, model, model.columns[:, some])
    precisions = slabs["fitted_precision"].max(axis=0)
    return Tuning(slabs, rival_pairs(model, max(map(len, examples)), precisions))


def _fill(slab: np.ndarray, model: Model, cells: np.ndarray) -> None:
    """Every feature's slab, from one concept's `cells`, features × examples."""
    slab["shape"], slab["scale"], slab["log_gamma"] = model.shape, model.scale, lgamma(model.shape)
    slab["origin"], slab["sd"], slab["squared"] = model.features["origin"], model.sd, model.squared
    power, sd = 1 + model.squared, model.features["sd"]
    n = np.count_nonzero(cells == cells, axis=1)
    at_least_one = np.maximum(n, 1)
    slab["step_scale"] = at_least_one**-0.5
    slab["centre"] = centre = np.nansum(cells, axis=1, dtype=float) / at_least_one
    scatter = np.nansum(np.abs(cells - centre[:, None]) ** power, axis=1)
    slab["spread"] = spread = (scatter / at_least_one) ** (1 / power)
    rate = 1 / model.scale + scatter + MIN_SCATTER * sd**power
    slab["fitted_precision"] = (model.shape + EXAMPLE_WEIGHT * n / power) / rate
    slab["fitted_chance"] = (FITTED_SLOPE * (1 - spread / (CHANCE_SPREAD * sd))).clip(*FITTED_RANGE)
    slab["negligible_precision"] = NEGLIGIBLE * slab["step_scale"] / sd**power


def rival_pairs(model: Model, n_examples: int, precisions: np.ndarray) -> np.ndarray:
    """A wide table is searched where the examples suggest the highest `precisions`."""
    if n_examples < MIN_EXAMPLES:
        return np.empty((0, 3), np.int64)
    features = np.sort(np.argsort(-precisions, kind="stable")[:MAX_FEATURES])
    rows = np.linspace(0, model.n_objects - 1, min(model.n_objects, MAX_OBJECTS)).astype(int)
    cells = np.nan_to_num(model.columns[np.ix_(features, rows)].astype(float))
    cells /= np.maximum(np.linalg.norm(cells, axis=1, keepdims=True), 1e-300)
    correlation = np.triu(cells @ cells.T, 1)
    first, second = np.nonzero(np.abs(correlation) > max(MIN_CORRELATION, 1 - SLACK * n_examples))
    signs = np.sign(correlation[first, second])
    return np.column_stack([features[first], features[second], signs]).astype(np.int64)
