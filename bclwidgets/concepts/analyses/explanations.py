"""Views of a posterior that show why it generalises as it does."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..sampler.draws import Draws
from ..model.problem import Problem
from ..model.prior import SPIKE_PSEUDOCOUNT

MAX_DRAWS = 1024
MAX_GRID_POINTS = 1_000_000
QUANTILES = 256  # stand in for a long column when an empty cell is averaged over it
MESH = 40  # cells along each side, where a crowded plane is thinned
BLOCK = 2**17  # numbers in a temporary array: small enough to stay in the processor's cache


class SpikeAndSlab(NamedTuple):
    """Probabilities. The end bins take what lies beyond, so a spike and its slab sum to 1."""

    edges: np.ndarray  # of the bins, log-spaced; they depend on the prior alone
    prior_spike: float
    prior_slab: np.ndarray  # by bin
    spike: np.ndarray  # by feature
    slab: np.ndarray  # features × bins


class SpikeDensity(NamedTuple):
    probability: np.ndarray
    prior: np.ndarray
    posterior: np.ndarray


class _Axis:
    """One feature's share of the distance from one concept, under a spread of the draws.

    Its cells, its prototypes and the values that it takes are in the model's units.
    """

    def __init__(self, problem: Problem, draws: Draws, concept: int, feature: int) -> None:
        step = math.ceil(draws.spike_probability.size / MAX_DRAWS)
        self.rescaled = functools.partial(problem.units.to_model, features=feature)
        self._column = problem.objects.to_numpy()[:, feature]
        self.precision = draws.precision[:, ::step, concept, feature].reshape(-1, 1)
        self.prototype = self.rescaled(draws.prototype[:, ::step, concept, feature]).reshape(-1, 1)
        self.squared = problem.model.squared
        self.used = problem.units.used[feature]

    def cells(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.rescaled(self._column[rows])

    def shares(self, values: np.ndarray) -> np.ndarray:
        """Draws × values."""
        if not self.used:
            return np.zeros((len(self.precision), len(values)))
        shares = np.abs(values - self.prototype)
        shares *= self.precision * shares if self.squared else self.precision
        if np.isnan(values).any():
            shares[:, np.isnan(values)] = self.empty_share()
        return shares

    def empty_share(self) -> np.ndarray:
        known = self.cells(~np.isnan(self._column))
        if len(known) > QUANTILES:
            known = np.sort(known)[
                ((np.arange(QUANTILES) + 0.5) * len(known) / QUANTILES).astype(int)
            ]
        shares = self.shares(known)
        least = shares.min(axis=1, keepdims=True)
        return least - np.log(np.exp(least - shares).mean(axis=1, keepdims=True))


def excess(problem: Problem, draws: Draws, concept: int, row: int) -> np.ndarray:
    """By feature, the posterior mean of an object's share of the distance less the examples'."""
    start, end = problem.model.starts[concept : concept + 2]
    rows = np.append(problem.model.examples[start:end], row)
    result = np.zeros(problem.objects.shape[1])
    for feature in range(len(result)):
        axis = _Axis(problem, draws, concept, feature)
        shares = axis.shares(axis.cells(rows)).mean(axis=0)
        result[feature] = shares[-1] - shares[:-1].mean()
    return result


def plane(
    problem: Problem,
    draws: Draws,
    concept: int,
    features: tuple[int, int],
    x: ArrayLike,
    y: ArrayLike,
) -> np.ndarray:
    """The mean of min(1, g(point) / max_k g_k) on a grid, with g made of two features alone."""
    x, y = _coordinates("x", x), _coordinates("y", y)
    if len(x) * len(y) > MAX_GRID_POINTS:
        raise ValueError(
            f"The grid may have at most {MAX_GRID_POINTS:,} points. Use a coarser one."
        )
    across, up = (_Axis(problem, draws, concept, feature) for feature in features)
    # A feature set against itself is still one feature.
    weight = 0.5 if features[0] == features[1] else 1.0
    best = weight * _least_distance(across, up)
    along_x, along_y = (
        weight * across.shares(across.rescaled(x)),
        weight * up.shares(up.rescaled(y)),
    )
    top = -np.logaddexp(-best, -problem.model.horizon)
    floor = np.exp(top - problem.model.horizon).astype(np.float32)[:, :, None]
    # Moving each axis's minimum into float64 keeps a remote prototype from costing accuracy.
    least_y = along_y.min(axis=1, keepdims=True)
    log_x = np.clip(top - along_x - least_y, -1e30, 1e30).astype(np.float32)[:, None, :]
    log_y = np.maximum(least_y - along_y, -1e30).astype(np.float32)[:, :, None]
    total = np.zeros((len(y), len(x)))
    step = max(1, BLOCK // total.size)
    for start in range(0, len(best), step):
        some = slice(start, start + step)
        inness = np.exp(np.clip(log_x[some] + log_y[some], -80, 0))
        if problem.prior.floor:
            inness = np.minimum(inness + floor[some], 1)
        total += inness.sum(axis=0)
    return total / len(best)


def _least_distance(across: _Axis, up: _Axis) -> np.ndarray:
    """The nearest object's distance under each draw."""
    points = np.column_stack([across.cells(), up.cells()])
    if len(points) > MESH**2:
        # One object stands for each cell of a mesh, with a row and a column for empty cells.
        low, high = np.fmin.reduce(points), np.fmax.reduce(points)
        position = (points - low) / np.where(high > low, high - low, 1)
        cell = np.nan_to_num(np.round(MESH * position), nan=MESH + 1)
        points = points[np.unique(cell @ [1, MESH + 2], return_index=True)[1]]
    return (across.shares(points[:, 0]) + up.shares(points[:, 1])).min(axis=1, keepdims=True)


def _coordinates(name: str, values: ArrayLike) -> np.ndarray:
    array = np.atleast_1d(np.asarray(values, float))
    if array.ndim != 1 or not len(array) or not np.isfinite(array).all():
        raise ValueError(
            f"{name} must be a flat list of finite numbers, such as np.linspace gives."
        )
    return array


def spike_and_slab(problem: Problem, precisions: np.ndarray, relevance: np.ndarray) -> SpikeAndSlab:
    """Histograms of `precisions`, chains × draws × features, scaled to each `relevance`."""
    from scipy.special import gammainc

    model = problem.model
    edges = model.shape * model.scale * np.logspace(-3, 2, 41)
    prior = np.diff(gammainc(model.shape, edges[1:-1] / model.scale), prepend=0, append=1)

    slab = np.zeros((len(relevance), len(prior)))
    positive = precisions > 0
    np.add.at(slab, (positive.nonzero()[-1], np.searchsorted(edges[1:-1], precisions[positive])), 1)
    slab[~slab.any(axis=1)] = prior  # no draw was in the slab, so its mass is next to nothing
    slab *= (relevance / slab.sum(axis=1))[:, None]
    spike = 0.5 if model.spike_probability < 0 else model.spike_probability
    return SpikeAndSlab(edges, spike, (1 - spike) * prior, 1 - relevance, slab)


def mean_spike_probability(by_count: np.ndarray) -> float:
    """Given how many precisions are in the spike, p is Beta; this averages its mean."""
    in_spike = by_count @ np.arange(len(by_count))[::-1]
    return float((SPIKE_PSEUDOCOUNT + in_spike) / (2 * SPIKE_PSEUDOCOUNT + len(by_count) - 1))


def spike_density(by_count: np.ndarray) -> SpikeDensity:
    """The mixture of those Betas, on a grid."""
    p = np.linspace(0, 1, 201)
    total = len(by_count) - 1
    posterior = np.zeros_like(p)
    for in_slab in np.flatnonzero(by_count).tolist():
        posterior += by_count[in_slab] * _beta_density(p, total - in_slab, in_slab)
    return SpikeDensity(p, _beta_density(p, 0, 0), posterior)


def _beta_density(p: np.ndarray, in_spike: float, in_slab: float) -> np.ndarray:
    a, b = SPIKE_PSEUDOCOUNT + in_spike, SPIKE_PSEUDOCOUNT + in_slab
    constant = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    with np.errstate(divide="ignore"):
        return np.exp(constant + (a - 1) * np.log(p) + (b - 1) * np.log1p(-p))
