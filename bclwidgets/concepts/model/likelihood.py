"""Kernels for the one compiled form of the model that `concepts/equations.py` states:

    d_i = Σ_j τ_j |x_ij - m_j|, or Σ_j τ_j (x_ij - m_j)²            g_i = floor + exp(-d_i)
    log likelihood = Σ_e log g_e over the n examples, less n log Σ_k g_k if sampling is strong

Each d_i is kept as `distances[i] + offset`. The loops over objects run in float32 and vectorise.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import float32

from ...jit import INNER, LARGE, kernel
from .problem import Model

# Sums may be reordered, but NaN and infinity keep their meaning.
FASTMATH = {"reassoc", "contract", "nsz", "arcp"}
FAR = float32(1e36)  # the distance of the padding that fills the last vector of objects
NEGLIGIBLE_GAP = 14  # exp(-14) is less than the error of `fast_exp`


class Term(NamedTuple):
    """One feature's share of the distance: `offset + u (linear + quadratic u)`, u = |x - edge|.

    `edge` is the prototype, moved into the feature's range. What that move takes from every
    object alike is kept in float64 as `offset`, so a remote prototype costs no accuracy.
    An empty cell has the share `offset + empty`.
    """

    edge: float32
    linear: float32
    quadratic: float32
    empty: float32
    offset: float


NO_TERM = Term(float32(0), float32(0), float32(0), float32(0), 0.0)
NO_FEATURE: Any = np.int64(-1)  # for a plain int, numba would compile each kernel again


class Scratch(NamedTuple):
    """Working space in float32, since kernels allocate nothing."""

    distances: np.ndarray  # for each object, padded as the model's columns are
    spare: np.ndarray  # the same size
    empty: np.ndarray  # each feature's `Term.empty`, as `compute_distances` found it


def new_scratch(model: Model) -> Scratch:
    n_features, padded = model.columns.shape
    return Scratch(*(np.zeros(size, float32) for size in (padded, padded, n_features)))


@kernel(**INNER, fastmath=FASTMATH)
def fast_exp(x: float32) -> float32:
    """e^x to 1e-5 of its value for |x| ≤ 80, and level beyond. The library's is not vectorised."""
    x = min(max(x, float32(-80)), float32(80))
    twos = x * float32(1.442695041) + float32(127)
    whole = np.int32(twos)
    f = twos - float32(whole)
    high = float32(0.24144275) + f * (float32(0.05201146) + f * float32(0.01353417))
    return (float32(1) + f * (float32(0.69300383) + f * high)) * np.int32(whole << 23).view(float32)


@kernel(**INNER, fastmath=FASTMATH)
def share(term: Term, x: float32) -> float32:
    u = abs(x - term.edge)
    return u * (term.linear + term.quadratic * u) if x == x else term.empty


@kernel(**INNER, fastmath=FASTMATH)
def add_term(distances: np.ndarray, column: np.ndarray, term: Term, sign: float32) -> None:
    for i in range(len(distances)):
        distances[i] += sign * share(term, column[i])


@kernel(**INNER, fastmath=FASTMATH)
def nearest(distances: np.ndarray) -> float32:
    """The least distance. Positive floats sort as their bits do, and integer minima vectorise."""
    least = np.int32(2**31 - 1)
    for i in range(len(distances)):
        bits = float32(distances[i]).view(np.int32)
        least = bits if bits < least else least
    return np.int32(least).view(float32)


@kernel(**INNER, fastmath=FASTMATH)
def make_term(model: Model, j: int, precision: float, prototype: float, empty: float32) -> Term:
    """τ|x - m| or τ(x - m)² for feature j."""
    low, high, squared = model.features[j].low, model.features[j].high, model.squared
    edge = low if prototype < low else high if prototype > high else prototype
    beyond = abs(prototype - edge)
    linear = 2 * precision * beyond if squared else precision
    quadratic = precision if squared else 0.0
    offset = precision * beyond * (beyond if squared else 1.0)
    return Term(float32(edge), float32(linear), float32(quadratic), empty, offset)


@kernel(**LARGE, fastmath=FASTMATH)
def empty_share(term: Term, column: np.ndarray, known: float, spare: np.ndarray) -> float32:
    """-log of the mean of exp(-share) over the `known` cells. `term` must put the rest FAR away."""
    for i in range(len(spare)):
        spare[i] = share(term, column[i])
    least = nearest(spare)
    total = float32(0)
    for i in range(len(spare)):
        total += fast_exp(least - spare[i])
    return float32(least - math.log(total / known))


@kernel(**INNER, fastmath=FASTMATH)
def term_of(model: Model, j: int, precision: float, prototype: float, spare: np.ndarray) -> Term:
    """`make_term`, working out the share of an empty cell if the column has any."""
    term, known = make_term(model, j, precision, prototype, FAR), model.features[j].known
    needed = known < model.n_objects and precision > 0
    empty = empty_share(term, model.columns[j], known, spare) if needed else float32(0)
    return Term(term.edge, term.linear, term.quadratic, empty, term.offset)


@kernel(**INNER, fastmath=FASTMATH)
def compute_distances(
    model: Model, precisions: np.ndarray, prototypes: np.ndarray, skipping: int, scratch: Scratch
) -> float:
    """Work out the distances afresh, without the feature `skipping`. Returns their offset."""
    distances, offset = scratch.distances, 0.0
    for i in range(len(distances)):
        distances[i] = float32(0) if i < model.n_objects else FAR
    for j in range(len(precisions)):
        if j != skipping and precisions[j] > 0:
            term = term_of(model, j, precisions[j], prototypes[j], scratch.spare)
            add_term(distances, model.columns[j], term, float32(1))
            scratch.empty[j] = term.empty
            offset += term.offset
    return offset


@kernel(**INNER, fastmath=FASTMATH)
def floored(distance: float, floor_distance: float) -> float:
    """-log g = -log(exp(-distance) + exp(-floor_distance))."""
    gap = abs(distance - floor_distance)
    least = distance if distance < floor_distance else floor_distance
    return least if gap > NEGLIGIBLE_GAP else least - math.log(1.0 + fast_exp(float32(-gap)))


@kernel(**INNER, fastmath=FASTMATH)
def relative_inness(
    model: Model, distances: np.ndarray, offset: float, out: np.ndarray
) -> tuple[float, float32, float]:
    """Put exp(-d_i) in `out`. Returns the least of `distances`, the floor and Σ_k g_k.

    All but the distance are divided by max_k g_k, so an in-ness is `out[i]` plus that floor.
    """
    least = np.float64(nearest(distances))
    best = floored(least, model.floor_distance - offset)
    floor = fast_exp(float32(best - (model.floor_distance - offset)))
    total = float32(0)
    for i in range(len(distances)):
        out[i] = fast_exp(float32(best) - distances[i])
        total += out[i]
    return least, floor, np.float64(total + model.n_objects * floor)


@kernel(**INNER, fastmath=FASTMATH)
def log_likelihood(
    model: Model, c: int, distances: np.ndarray, offset: float, j: int, term: Term, least: float
) -> float:
    """That of concept c's examples, with `term` added to the distances for feature j.

    Σ_k g_k is measured from the best example, so it cannot underflow. It is cut short only where
    another object is e^80 times better, which leaves no likelihood anyway. To be exact there too,
    give the `least` distance of any object. Otherwise give infinity.
    """
    examples = model.examples[model.starts[c] : model.starts[c + 1]]
    offset += term.offset
    column, floor_distance = model.columns[j], model.floor_distance - offset
    total, shift = 0.0, least
    for e in range(len(examples)):
        i = examples[e]
        distance = floored(np.float64(distances[i] + share(term, column[i])), floor_distance)
        total += distance
        shift = distance if distance < shift else shift
    if not model.strong:
        return -total - len(examples) * offset
    size = float32(0)
    for i in range(len(distances)):
        size += fast_exp(float32(shift) - (distances[i] + share(term, column[i])))
    size += float32(model.n_objects) * fast_exp(float32(shift - floor_distance))
    return len(examples) * (shift - math.log(size)) - total
