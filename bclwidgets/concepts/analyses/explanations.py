"""Views of a posterior that show why it generalises as it does."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import equations
from ..model.prior import SPIKE_PSEUDOCOUNT
from ..model.problem import Problem
from ..sampler.draws import Draws

MAX_DRAWS = 1024
MAX_GRID_POINTS = 1_000_000
QUANTILES = 256  # stand in for a long column when an empty cell is averaged over it
MESH = 40  # cells along each side, where a crowded plane is thinned
MAX_DISTANCE = 80  # the in-ness of anything further would be subnormal in float32, and slow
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
        self.prior, self.used = problem.prior, problem.units.used[feature]

    def cells(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.rescaled(self._column[rows])

    def shares(self, values: np.ndarray) -> np.ndarray:
        """Draws × values."""
        if not self.used:
            return np.zeros((len(self.precision), len(values)))
        shares = equations.share(values, self.prototype, self.precision, self.prior)
        if np.isnan(values).any():
            known = np.sort(self.cells(~np.isnan(self._column)))
            count = min(len(known), QUANTILES)
            known = known[((np.arange(count) + 0.5) * len(known) / count).astype(int)]
            shares[:, np.isnan(values)] = equations.empty_share(self.shares(known))
        return shares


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
    problem: Problem, draws: Draws, concept: int, pair: tuple[int, int], x: ArrayLike, y: ArrayLike
) -> np.ndarray:
    """The mean of min(1, g(point) / max_k g_k) on a grid, with g made of two features alone."""
    x, y = _coordinates("x", x), _coordinates("y", y)
    if len(x) * len(y) > MAX_GRID_POINTS:
        raise ValueError(
            f"The grid may have at most {MAX_GRID_POINTS:,} points. Use a coarser one."
        )
    across, up = (_Axis(problem, draws, concept, feature) for feature in pair)
    # A feature set against itself is still one feature.
    weight = 0.5 if pair[0] == pair[1] else 1.0
    best = weight * _least_distance(across, up)
    along_x, along_y = across.shares(across.rescaled(x)), up.shares(up.rescaled(y))
    # Distances and the floor are measured from the best object, whose in-ness is then 1.
    top = -np.logaddexp(-best, -problem.model.floor_distance)
    floor = np.exp(top - problem.model.floor_distance).astype(np.float32)[:, :, None]
    # Moving each axis's minimum into float64 keeps a remote prototype from costing accuracy.
    least_y = along_y.min(axis=1, keepdims=True)
    by_x = np.clip(weight * (along_x + least_y) - top, -1e30, 1e30).astype(np.float32)[:, None, :]
    by_y = np.minimum(weight * (along_y - least_y), 1e30).astype(np.float32)[:, :, None]
    total = np.zeros((len(y), len(x)))
    step = max(1, BLOCK // total.size)
    for start in range(0, len(best), step):
        some = slice(start, start + step)
        distance = np.clip(by_x[some] + by_y[some], 0, MAX_DISTANCE)
        inness = equations.raw_inness(distance, floor[some])
        total += (np.minimum(inness, 1) if problem.prior.floor else inness).sum(axis=0)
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


def spike_density(by_count: np.ndarray) -> SpikeDensity:
    """Given how many precisions are in the slab, p is Beta. This is their mixture, on a grid."""
    p, in_slab = np.linspace(0, 1, 201), np.flatnonzero(by_count)[:, None]
    betas = _beta_density(p, len(by_count) - 1 - in_slab, in_slab)
    return SpikeDensity(p, _beta_density(p, 0, 0), by_count[by_count != 0] @ betas)


def _beta_density(p: np.ndarray, in_spike: ArrayLike, in_slab: ArrayLike) -> np.ndarray:
    from scipy.special import betaln, xlog1py, xlogy  # scipy.stats takes 0.6 s to import

    a, b = np.add(SPIKE_PSEUDOCOUNT, in_spike), np.add(SPIKE_PSEUDOCOUNT, in_slab)
    return np.exp(xlogy(a - 1, p) + xlog1py(b - 1, -p) - betaln(a, b))
