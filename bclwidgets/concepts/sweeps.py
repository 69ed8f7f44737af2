"""Kernels that advance one Markov chain, feature by feature, and tally what it visits."""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32

from bclwidgets.concepts.likelihood import (
    INNER,
    Term,
    add_term,
    clear,
    fast_exp,
    floored,
    log_likelihood,
    make_term,
    nearest,
    size,
    with_empty_cells,
)
from bclwidgets.concepts.model import Model
from bclwidgets.concepts.moves import (
    Slab,
    fresh_prototype,
    log_weight,
    walk_precision,
    walk_prototype,
)
from bclwidgets.concepts.prior import SPIKE_PSEUDOCOUNT
from bclwidgets.jit import kernel

LARGE_SHARE = 2000.0  # subtracting more than this would leave rounding error that matters
HALF_STEP = 2.0**-25  # moves a float32 uniform off zero


class Chain(NamedTuple):
    """One chain's state, its running sums and its working space."""

    precision: np.ndarray  # concepts × features; 0 in the spike
    prototype: np.ndarray
    by_object: np.ndarray  # concepts × (in-ness, raw in-ness, predictive) × padded objects
    by_feature: np.ndarray  # concepts × (relevance, precision) × features
    by_count: np.ndarray  # how often each number of precisions was in the slab
    distances: np.ndarray
    spare: np.ndarray


class Noise(NamedTuple):
    """Standard random numbers: sweeps × concepts × features (× 2 normals, × 6 uniforms)."""

    gamma: np.ndarray
    normal: np.ndarray
    uniform: np.ndarray


@kernel(**INNER)
def term_of(model: Model, j: int, precision: float, prototype: float, spare: np.ndarray) -> Term:
    low, high, known = model.limits[j, 0], model.limits[j, 1], model.limits[j, 2]
    term = make_term(precision, prototype, low, high, model.squared)
    if known < model.n_objects and precision > 0:
        return with_empty_cells(term, model.columns[j], known, spare)
    return term


@kernel(**{**INNER, "forceinline": False})
def measure(model: Model, chain: Chain, c: int, skipping: int) -> float:
    """Work out the distances for concept `c` afresh, without one feature. Returns their offset."""
    clear(chain.distances, model.n_objects)
    offset = 0.0
    for j in range(len(model.columns)):
        if j != skipping and chain.precision[c, j] > 0:
            term = term_of(model, j, chain.precision[c, j], chain.prototype[c, j], chain.spare)
            add_term(chain.distances, model.columns[j], term, float32(1))
            offset += term.offset
    return offset


@kernel(**INNER)
def slab_odds(model: Model, others_in_slab: int, total: int) -> float:
    """The prior odds that a precision is in the slab, with a learned p integrated out."""
    if model.spike_probability >= 0:
        return (1 - model.spike_probability) / model.spike_probability
    return (SPIKE_PSEUDOCOUNT + others_in_slab) / (SPIKE_PSEUDOCOUNT + (total - 1 - others_in_slab))


@kernel(**INNER)
def tally(model: Model, chain: Chain, c: int, offset: float) -> None:
    """Add in-ness, raw in-ness and predictive under the present state to their sums."""
    distances, horizon = chain.distances, model.horizon - offset
    best = float32(floored(np.float64(nearest(distances)), horizon))
    floor = fast_exp(float32(floored(np.float64(nearest(distances)), horizon) - horizon))
    nothing = make_term(0.0, 0.0, 0.0, 0.0, False)
    total = size(distances, model.columns[0], nothing, best) + model.n_objects * floor
    raw, predictive = math.exp(-floored(nearest(distances) + offset, model.horizon)), 1 / total
    sums = chain.by_object[c]
    for i in range(len(distances)):
        inness = fast_exp(best - distances[i]) + floor
        sums[0, i] += inness
        sums[1, i] += inness * raw
        sums[2, i] += inness * predictive


@kernel(_nrt=False, fastmath=INNER["fastmath"])
def run_sweeps(model: Model, chain: Chain, noise: Noise, path: np.ndarray) -> None:
    """Visit every feature of every concept, once a sweep, for as long as the noise lasts.

    A visit tries to switch the feature between spike and slab, and then, in the slab, to move its
    precision and its prototype. `path`, sweeps × concepts × (precisions, prototypes, log
    likelihood), receives the state after each sweep.
    """
    n_concepts, n_features = chain.precision.shape
    in_slab = 0
    for c in range(n_concepts):
        for j in range(n_features):
            in_slab += chain.precision[c, j] > 0
    for s in range(len(path)):
        for c in range(n_concepts):
            examples = model.examples[model.starts[c] : model.starts[c + 1]]
            stride = 1 / math.sqrt(len(examples))
            offset = measure(model, chain, c, np.int64(-1))
            current = math.nan
            for j in range(n_features):
                column, uniform = model.columns[j], noise.uniform[s, c, j]
                slab = Slab(
                    model.shape, model.scale, model.limits[j, 3], model.sd, model.squared,
                    model.guides[c, j, 0], model.guides[c, j, 1], stride,
                )  # fmt: skip
                precision, prototype = chain.precision[c, j], chain.prototype[c, j]
                term = term_of(model, j, precision, prototype, chain.spare)
                if precision > 0:
                    in_slab -= 1
                    span = model.limits[j, 1] - model.limits[j, 0]
                    if span * (term.linear + span * term.quadratic) + term.offset > LARGE_SHARE:
                        offset = measure(model, chain, c, j)
                    else:
                        add_term(chain.distances, column, term, float32(-1))
                        offset -= term.offset
                odds = slab_odds(model, in_slab, n_concepts * n_features)

                for move in range(-1 if j == 0 else 0, 3):
                    if move == -1:
                        proposal = precision, prototype, 0.0
                    elif move == 0 and precision > 0:
                        proposal = 0.0, prototype, -log_weight(slab, precision, prototype)
                    elif move == 0:
                        born = model.scale * noise.gamma[s, c, j]
                        at = fresh_prototype(slab, born, uniform[3], noise.normal[s, c, j, 0])
                        proposal = born, at, log_weight(slab, born, at)
                    elif precision == 0:
                        break
                    elif move == 1:
                        proposal = walk_precision(slab, precision, prototype, uniform[4])
                    elif (s + j) % 2:
                        proposal = walk_prototype(slab, precision, prototype, uniform[5])
                    else:
                        at = fresh_prototype(slab, precision, uniform[5], noise.normal[s, c, j, 1])
                        ratio = log_weight(slab, precision, at)
                        proposal = precision, at, ratio - log_weight(slab, precision, prototype)
                    trial = term_of(model, j, proposal[0], proposal[1], chain.spare)
                    score = log_likelihood(
                        chain.distances, column, trial, offset, examples,
                        model.n_objects, model.horizon, model.strong,
                    )  # fmt: skip
                    if move == -1:
                        current = score
                        continue
                    ratio = np.float64(fast_exp(float32(score - current + proposal[2])))
                    if move == 0:
                        ratio *= 1 / odds if precision > 0 else odds
                        leaving = 1 - 1 / (1 + ratio)
                        relevance = 1 - leaving if precision > 0 else leaving
                        chain.by_feature[c, 0, j] += relevance
                        chain.by_feature[c, 1, j] += relevance * (precision + proposal[0])
                    if uniform[move] + HALF_STEP < ratio:
                        precision, prototype, term, current = proposal[0], proposal[1], trial, score

                if precision > 0:
                    in_slab += 1
                    add_term(chain.distances, column, term, float32(1))
                    offset += term.offset
                else:
                    prototype = slab.origin + slab.sd * noise.normal[s, c, j, 1]
                chain.precision[c, j] = path[s, c, j] = precision
                chain.prototype[c, j] = path[s, c, n_features + j] = prototype
            path[s, c, 2 * n_features] = current
            tally(model, chain, c, offset)
        chain.by_count[in_slab] += 1
