"""Kernels that advance one Markov chain, feature by feature, and tally what it visits."""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32
from numpy.random import Generator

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
    with_empty_cells,
)
from bclwidgets.concepts.model import Model
from bclwidgets.concepts.moves import (
    Slab,
    heavy_tailed,
    log_weight,
    redraw,
    walk_precision,
    walk_prototype,
)
from bclwidgets.concepts.prior import SPIKE_PSEUDOCOUNT
from bclwidgets.jit import kernel

SWITCH, REDRAW, WALK_PRECISION, WALK_PROTOTYPE = MOVES = range(4)
N_MOVES = len(MOVES)
HOPELESS = -1e6  # a log prior ratio that no likelihood makes up for
LARGE_SHARE = 2000.0  # subtracting more than this would leave rounding error that matters


class Chain(NamedTuple):
    """One chain's state, its running sums and its working space."""

    precision: np.ndarray  # concepts × features; 0 in the spike
    prototype: np.ndarray  # means nothing in the spike, where it is integrated out
    by_object: np.ndarray  # concepts × (in-ness, raw in-ness, predictive) × padded objects
    by_feature: np.ndarray  # concepts × (relevance, precision) × features
    by_count: np.ndarray  # how often each number of precisions was in the slab
    distances: np.ndarray
    spare: np.ndarray


@kernel(**INNER)
def term_of(model: Model, j: int, precision: float, prototype: float, spare: np.ndarray) -> Term:
    term = make_term(precision, prototype, model.limits[j, 0], model.limits[j, 1], model.squared)
    if model.limits[j, 2] < model.n_objects and precision > 0:
        return with_empty_cells(term, model.columns[j], model.limits[j, 2], spare)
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
    """Add in-ness, raw in-ness and predictive to their sums. This uses up the distances."""
    inness = distances = chain.distances
    least = np.float64(nearest(distances))
    best = floored(least, model.horizon - offset)
    floor = fast_exp(float32(best - (model.horizon - offset)))
    total = float32(0)
    for i in range(len(distances)):
        inness[i] = fast_exp(float32(best) - distances[i])
        total += inness[i]
    raw = math.exp(-floored(least + offset, model.horizon))
    factors = (1.0, raw, 1 / (total + model.n_objects * floor))
    for k in range(3):
        sums, factor = chain.by_object[c, k], factors[k]
        for i in range(len(inness)):
            sums[i] += factor * (inness[i] + floor)


@kernel(_nrt=False, fastmath=INNER["fastmath"])
def run_sweeps(model: Model, chain: Chain, generator: Generator, path: np.ndarray) -> None:
    """Visit every feature of every concept once a sweep, and write the states into `path`:
    sweeps × concepts × (precisions, prototypes, log likelihood).

    A visit takes the feature out of the distances, tries each move that applies, and puts it back.
    """
    n_concepts, n_features = chain.precision.shape
    in_slab = 0
    for c in range(n_concepts):
        for j in range(n_features):
            in_slab += chain.precision[c, j] > 0
    for s in range(len(path)):
        for c in range(n_concepts):
            examples = model.examples[model.starts[c] : model.starts[c + 1]]
            offset = measure(model, chain, c, n_features)
            nothing = make_term(0.0, 0.0, 0.0, 0.0, model.squared)
            current = log_likelihood(model, examples, chain.distances, offset, np.int64(0), nothing)
            for j in range(n_features):
                guide = model.guides[c, j]
                slab = Slab(
                    model.shape, model.scale, model.log_gamma, model.limits[j, 3], model.sd,
                    model.squared, guide[0], guide[1], guide[2], guide[3], guide[4], guide[5],
                )  # fmt: skip
                precision, prototype = chain.precision[c, j], chain.prototype[c, j]
                term, weight = term_of(model, j, precision, prototype, chain.spare), 0.0
                if precision > 0:
                    in_slab -= 1
                    weight = log_weight(slab, precision, prototype)
                    span = model.limits[j, 1] - model.limits[j, 0]
                    if span * (term.linear + span * term.quadratic) + term.offset > LARGE_SHARE:
                        offset = measure(model, chain, c, j)
                    else:
                        add_term(chain.distances, model.columns[j], term, float32(-1))
                        offset -= term.offset

                for move in range(N_MOVES):
                    if move == SWITCH and precision > 0:
                        proposal = 0.0, prototype, 0.0
                    elif move == SWITCH or (move == REDRAW and precision > 0):
                        proposal = redraw(slab, generator)
                    elif precision < slab.faint:
                        break
                    elif move == WALK_PRECISION:
                        proposal = walk_precision(
                            slab, precision, prototype, heavy_tailed(generator)
                        )
                    else:
                        proposal = walk_prototype(
                            slab, precision, prototype, heavy_tailed(generator)
                        )
                    if move > REDRAW and not proposal[2] > HOPELESS:
                        continue
                    trial = term_of(model, j, proposal[0], proposal[1], chain.spare)
                    score = log_likelihood(model, examples, chain.distances, offset, j, trial)
                    gain = score - current + proposal[2] - (weight if move <= REDRAW else 0.0)
                    ratio = np.float64(fast_exp(float32(gain)))
                    if move == SWITCH:
                        odds = slab_odds(model, in_slab, n_concepts * n_features)
                        ratio *= 1 / odds if precision > 0 else odds
                        # Tallying the chance of the slab, given both states, beats tallying 0 or 1.
                        relevance = 1 / (1 + (ratio if precision > 0 else 1 / ratio))
                        chain.by_feature[c, 0, j] += relevance
                        chain.by_feature[c, 1, j] += relevance * (precision + proposal[0])
                    if generator.random() < ratio:
                        precision, prototype, weight = proposal
                        term, current = trial, score

                if precision > 0:
                    in_slab += 1
                    add_term(chain.distances, model.columns[j], term, float32(1))
                    offset += term.offset
                chain.precision[c, j] = path[s, c, j] = precision
                chain.prototype[c, j] = path[s, c, n_features + j] = prototype
            path[s, c, 2 * n_features] = current
            tally(model, chain, c, offset)
        chain.by_count[in_slab] += 1
