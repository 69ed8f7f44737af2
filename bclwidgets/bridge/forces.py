"""Kernels for the potential V of `bridge/equations.py`, and its gradient.

A position is 2 × features: the prototype m, then s = log τ. Up to a constant,

    V = -log likelihood + Σ_j (m_j² / 2 sd² + τ_j / scale - shape · s_j)

The Gamma density has shape - 1 where this has shape. The 1 is the Jacobian, dτ/ds = τ. The
likelihood is the sampler's own, and the gradient is the chain rule through each distance d_i:

    ∂V/∂d_i = exp(-d_i) (times that i is an example / g_i - n / Σ_k g_k if sampling is strong)
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import float32

from ..concepts.model import likelihood
from ..concepts.model.likelihood import FASTMATH, NO_FEATURE, Term, fast_exp, log_likelihood, share
from ..concepts.model.problem import Model
from ..jit import ENTRY, INNER, LARGE, kernel

M, S = range(2)  # the rows of a position
CONCEPT: Any = np.int64(0)  # the only one; typed as NO_FEATURE is, to share compiled kernels
TINY = float32(1e-17)  # products of any smaller in-ness would be subnormal, and slow


class Forces(NamedTuple):
    """What `compute_forces` finds at a position, and the room that it works in."""

    gradient: np.ndarray  # 2 × features
    precision: np.ndarray  # for each feature
    inness: np.ndarray  # for each object, padded as the model's columns are
    by_distance: np.ndarray  # ∂V/∂d_i
    scratch: likelihood.Scratch


def new_forces(model: Model) -> Forces:
    features, padded = model.columns.shape
    gradient, precision = np.zeros((2, features)), np.zeros(features)
    inness, by_distance = np.zeros((2, padded), float32)
    return Forces(gradient, precision, inness, by_distance, likelihood.new_scratch(model))


@kernel(**INNER, fastmath=FASTMATH)
def _differentiate(model: Model, forces: Forces, offset: float) -> float:
    """Fill `inness` and `by_distance`. Returns Σ_i ∂V/∂d_i, which float32 would not sum to 0."""
    inness, by_distance, distances = forces.inness, forces.by_distance, forces.scratch.distances
    _, floor, total = likelihood.relative_inness(model, distances, offset, inness)
    expected = len(model.examples) / total if model.strong else 0.0
    for i in range(len(inness)):
        by_distance[i] = float32(-expected) * max(inness[i], TINY)
    for e in range(len(model.examples)):
        by_distance[model.examples[e]] += float32(1)
    net = expected * model.n_objects * np.float64(floor) if model.strong else len(model.examples)
    if model.floor_distance < math.inf:
        for i in range(len(inness)):
            inness[i] += floor
        for i in model.examples:  # the share of g that is floor does not change with distance
            odds = fast_exp(float32(model.floor_distance - offset - distances[i]))
            on_floor = 1 / (1 + np.float64(odds))
            by_distance[i] -= on_floor
            net -= on_floor
    return net


@kernel(**INNER, fastmath=FASTMATH)
def _spread_empty_cells(column: np.ndarray, term: Term, known: float, forces: Forces) -> None:
    """Copy `by_distance` to the spare, with the empty cells' passed on to the known cells."""
    by_distance, out, empty = forces.by_distance, forces.scratch.spare, float32(0)
    for i in range(len(column)):
        empty += float32(0) if column[i] == column[i] else by_distance[i]
    empty /= float32(known)
    for i in range(len(column)):
        out[i] = by_distance[i] + empty * max(fast_exp(term.empty - share(term, column[i])), TINY)


@kernel(**INNER, fastmath=FASTMATH)
def _slopes(column: np.ndarray, weights: np.ndarray, term: Term, m: float32) -> tuple[float32, ...]:
    """Σ_i weight_i ∂share_i/∂m and Σ_i weight_i ∂share_i/∂s, over the known cells of a feature."""
    signs = gaps = by_s = float32(0)
    for i in range(len(column)):
        x, weight = column[i], weights[i]
        signs += (weight if x < m else float32(0)) - (weight if x > m else float32(0))
        by_s += weight * share(term, x) if x == x else float32(0)
    for i in range(len(column) if term.quadratic else 0):
        gaps += weights[i] * (term.edge - column[i]) if column[i] == column[i] else float32(0)
    return term.linear * signs + float32(2) * term.quadratic * gaps, by_s


@kernel(**LARGE, fastmath=FASTMATH)
def compute_forces(model: Model, position: np.ndarray, forces: Forces) -> float:
    """Fill `forces` for `position`. Returns the offset of the distances in its scratch."""
    gradient, precision, _, by_distance, scratch = forces
    for j in range(len(precision)):
        precision[j] = math.exp(position[S, j])
    offset = likelihood.compute_distances(model, precision, position[M], NO_FEATURE, scratch)
    net = _differentiate(model, forces, offset)
    for j in range(len(precision)):
        m, column, known = position[M, j], model.columns[j], model.features[j].known
        term = likelihood.make_term(model, j, precision[j], m, scratch.empty[j])
        has_empty = known < model.n_objects
        if has_empty:
            _spread_empty_cells(column, term, known, forces)
        by_m, by_s = _slopes(column, scratch.spare if has_empty else by_distance, term, float32(m))
        gradient[M, j] = by_m + m / model.sd**2
        gradient[S, j] = by_s + net * term.offset + precision[j] / model.scale - model.shape
    return offset


@kernel(**LARGE, fastmath=FASTMATH)
def potential(model: Model, position: np.ndarray, forces: Forces, offset: float) -> float:
    """V, from what `compute_forces` has left for this position. A step does not need it."""
    distances, prior = forces.scratch.distances, 0.0
    for j in range(len(forces.precision)):
        m, s = position[M, j], position[S, j]
        prior += 0.5 * (m / model.sd) ** 2 + forces.precision[j] / model.scale - model.shape * s
    no_term, least = likelihood.NO_TERM, np.float64(likelihood.nearest(distances))
    return prior - log_likelihood(model, CONCEPT, distances, offset, NO_FEATURE, no_term, least)


@kernel(**ENTRY)
def evaluate(
    model: Model, positions: np.ndarray, forces: Forces, heights: np.ndarray, slopes: np.ndarray
) -> None:
    """V and its gradient at each of `positions`."""
    for k in range(len(positions)):
        offset = compute_forces(model, positions[k], forces)
        heights[k] = potential(model, positions[k], forces, offset)
        for j in range(len(forces.precision)):
            slopes[k, M, j], slopes[k, S, j] = forces.gradient[M, j], forces.gradient[S, j]
