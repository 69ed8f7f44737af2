"""Kernels for the potential V = -log posterior of one concept, and its gradient.

A position is 2 × features: the prototype m, then s = log τ. With n examples e, up to a constant,

    V = Σ_e d_e + n log Σ_k exp(-d_k) + Σ_j (m_j² / 2 sd² + τ_j / scale - shape · s_j)

The Gamma density has shape - 1 where this has shape. The 1 is the Jacobian, dτ/ds = τ.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32

from bclwidgets.concepts.model.likelihood import INNER, Term, add_term, clear, fast_exp, make_term, nearest, share, with_empty_cells
from bclwidgets.concepts.model.problem import Model
from bclwidgets.jit import kernel

FAINTEST = float32(-40)  # log in-ness; products of anything less would be subnormal, and slow


class Field(NamedTuple):
    """What `feel` finds at a position, and the room that it works in."""

    gradient: np.ndarray  # 2 × features
    precision: np.ndarray  # for each feature
    empty: np.ndarray  # each feature's share of the distance, for an empty cell
    inness: np.ndarray  # for each object, padded as the model's columns are
    pulls: np.ndarray  # ∂V/∂d_i: how often object i is an example, less how often it should be
    spare: np.ndarray


def empty_field(model: Model) -> Field:
    features, width = model.columns.shape
    by_feature = np.zeros((2, features)), np.zeros(features), np.zeros(features, float32)
    return Field(*by_feature, *np.zeros((3, width), float32))


@kernel(**INNER)
def _slopes(
    column: np.ndarray, pulls: np.ndarray, term: Term, m: float32
) -> tuple[float32, float32]:
    """Σ_i pull_i ∂d_i/∂m and Σ_i pull_i ∂d_i/∂s, over the known cells of one feature."""
    sideways, upwards = float32(0), float32(0)
    for i in range(len(column)):
        x = column[i]
        sideways += (pulls[i] if x < m else float32(0)) - (pulls[i] if x > m else float32(0))
        upwards += pulls[i] * share(term, x) if x == x else float32(0)
    return term.linear * sideways, upwards


@kernel(**INNER)
def _pass_on(
    column: np.ndarray, pulls: np.ndarray, term: Term, known: float, out: np.ndarray
) -> None:
    """An empty cell stands for a mean over the known cells, so its pull falls on them."""
    loose = float32(0)
    for i in range(len(column)):
        loose += float32(0) if column[i] == column[i] else pulls[i]
    loose /= float32(known)
    for i in range(len(column)):
        out[i] = pulls[i] + loose * fast_exp(max(term.empty - share(term, column[i]), FAINTEST))


@kernel(**{**INNER, "forceinline": False})
def feel(model: Model, position: np.ndarray, field: Field) -> float:
    """V at `position`. Its gradient, and the in-ness of every object, are left in `field`."""
    gradient, precision, empty, inness, pulls, spare = field
    limits, examples, distances = model.limits, model.examples, inness
    clear(distances, model.n_objects)
    # A term's offset is the same for every object, so strong sampling cannot see it.
    for j in range(len(precision)):
        precision[j] = math.exp(position[1, j])
        term = make_term(precision[j], position[0, j], limits[j, 0], limits[j, 1], False)
        if limits[j, 2] < model.n_objects:
            term = with_empty_cells(term, model.columns[j], limits[j, 2], spare)
        empty[j] = term.empty
        add_term(distances, model.columns[j], term, float32(1))

    least, potential, size = nearest(distances), 0.0, float32(0)
    for e in range(len(examples)):
        potential += distances[examples[e]] - least
    for i in range(len(inness)):
        inness[i] = fast_exp(max(least - distances[i], FAINTEST))
        size += inness[i]
    potential += len(examples) * math.log(size)
    expected = float32(len(examples)) / size
    for i in range(len(pulls)):
        pulls[i] = -expected * inness[i]
    for e in range(len(examples)):
        pulls[examples[e]] += float32(1)

    for j in range(len(precision)):
        m, s, column, felt = position[0, j], position[1, j], model.columns[j], pulls
        term = make_term(precision[j], m, limits[j, 0], limits[j, 1], False)
        term = Term(term.edge, term.linear, term.quadratic, empty[j], 0.0)
        if limits[j, 2] < model.n_objects:
            _pass_on(column, pulls, term, limits[j, 2], spare)
            felt = spare
        by_m, by_s = _slopes(column, felt, term, float32(m))
        potential += 0.5 * (m / model.sd) ** 2 + precision[j] / model.scale - model.shape * s
        gradient[0, j] = by_m + m / model.sd**2
        gradient[1, j] = by_s + precision[j] / model.scale - model.shape
    return potential


@kernel(_nrt=False)
def survey(
    model: Model, positions: np.ndarray, field: Field, heights: np.ndarray, slopes: np.ndarray
) -> None:
    """V and its gradient at each of `positions`."""
    for k in range(len(positions)):
        heights[k] = feel(model, positions[k], field)
        for row in range(2):
            for j in range(positions.shape[2]):
                slopes[k, row, j] = field.gradient[row, j]
