"""Kernels for the distances of all objects from a prototype, and the likelihood they give.

The loops over objects run in float32 and are written so that they vectorise.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import float32

from .problem import Model
from bclwidgets.jit import kernel

# Kernels that only other kernels call need no Python wrapper, and none of them allocates.
# Both save compilation. Sums may be reordered, but NaN and infinity keep their meaning.
INNER: dict[str, Any] = {
    "_nrt": False,
    "no_cpython_wrapper": True,
    "forceinline": True,
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}

FAR = float32(1e36)  # the distance of the padding that fills the last vector of objects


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


@kernel(**INNER)
def fast_exp(x: float32) -> float32:
    """e^x to 1e-5 of its value for |x| ≤ 80, and level beyond. The library's is not vectorised."""
    x = min(max(x, float32(-80)), float32(80))
    twos = x * float32(1.442695041) + float32(127)
    whole = np.int32(twos)
    f = twos - float32(whole)
    high = float32(0.24144275) + f * (float32(0.05201146) + f * float32(0.01353417))
    return (float32(1) + f * (float32(0.69300383) + f * high)) * np.int32(whole << 23).view(float32)


@kernel(**INNER)
def share(term: Term, x: float32) -> float32:
    u = abs(x - term.edge)
    return u * (term.linear + term.quadratic * u) if x == x else term.empty


@kernel(**INNER)
def add_term(distances: np.ndarray, column: np.ndarray, term: Term, sign: float32) -> None:
    for i in range(len(distances)):
        distances[i] += sign * share(term, column[i])


@kernel(**INNER)
def clear(distances: np.ndarray, n_objects: int) -> None:
    for i in range(len(distances)):
        distances[i] = float32(0) if i < n_objects else FAR


@kernel(**INNER)
def nearest(distances: np.ndarray) -> float32:
    """The least distance. Positive floats sort as their bits do, and integer minima vectorise."""
    least = np.int32(2**31 - 1)
    for i in range(len(distances)):
        bits = float32(distances[i]).view(np.int32)
        least = bits if bits < least else least
    return np.int32(least).view(float32)


@kernel(**INNER)
def size(distances: np.ndarray, column: np.ndarray, term: Term, shift: float32) -> float32:
    """Σ_i exp(shift - distance_i), with `term` added to the distances."""
    total = float32(0)
    for i in range(len(distances)):
        total += fast_exp(shift - (distances[i] + share(term, column[i])))
    return total


@kernel(**INNER)
def make_term(precision: float, prototype: float, low: float, high: float, squared: bool) -> Term:
    """τ|x - m| or τ(x - m)² for a feature whose values lie between `low` and `high`."""
    edge = low if prototype < low else high if prototype > high else prototype
    beyond = abs(prototype - edge)
    linear = 2 * precision * beyond if squared else precision
    quadratic = precision if squared else 0.0
    offset = precision * beyond * (beyond if squared else 1.0)
    return Term(float32(edge), float32(linear), float32(quadratic), float32(0), offset)


@kernel(**INNER)
def no_term() -> Term:
    return make_term(0.0, 0.0, 0.0, 0.0, False)


@kernel(**{**INNER, "forceinline": False})
def with_empty_cells(term: Term, column: np.ndarray, known: float, spare: np.ndarray) -> Term:
    """`term`, giving an empty cell the mean of exp(-share) over the `known` cells."""
    skipping = Term(term.edge, term.linear, term.quadratic, FAR, 0.0)
    for i in range(len(spare)):
        spare[i] = share(skipping, column[i])
    least = nearest(spare)
    total = float32(0)
    for i in range(len(spare)):
        total += fast_exp(least - spare[i])
    empty = float32(least - math.log(total / known))
    return Term(term.edge, term.linear, term.quadratic, empty, term.offset)


@kernel(**INNER)
def floored(distance: float, horizon: float) -> float:
    """-log(exp(-distance) + exp(-horizon)): the floor is the in-ness at the horizon."""
    gap = abs(distance - horizon)
    least = distance if distance < horizon else horizon
    return least if gap > 14 else least - math.log(1.0 + fast_exp(float32(-gap)))


@kernel(**INNER)
def log_likelihood(
    model: Model, c: int, distances: np.ndarray, offset: float, j: int, term: Term
) -> float:
    """Σ_e log g_e, less n log Σ_k g_k if sampling is strong, with `term` added for feature j."""
    examples = model.examples[model.starts[c] : model.starts[c + 1]]
    offset += term.offset
    column, horizon = model.columns[j], model.horizon - offset
    total, shift = 0.0, math.inf
    for e in range(len(examples)):
        i = examples[e]
        distance = floored(np.float64(distances[i] + share(term, column[i])), horizon)
        total += distance
        shift = distance if distance < shift else shift
    if not model.strong:
        return -total - len(examples) * offset
    # Measured from the best example the sum is at least 1, so it cannot underflow. It is cut
    # short only if another object is e^80 times better, which leaves no likelihood anyway.
    everything = size(distances, column, term, float32(shift))
    everything += float32(model.n_objects) * fast_exp(float32(shift - horizon))
    return len(examples) * (shift - math.log(everything)) - total
