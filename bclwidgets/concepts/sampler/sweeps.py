"""Kernels that advance one Markov chain, feature by feature, and tally what it visits."""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32
from numpy.random import Generator

from ..model.likelihood import INNER, Term, add_term, clear, fast_exp, floored, log_likelihood, make_term, nearest, no_term, with_empty_cells
from ..model.problem import Model
from .moves import Slab, heavy_tailed, log_weight, redraw, split, stiffen, swap, trade, walk_precision, walk_prototype
from ..model.prior import SPIKE_PSEUDOCOUNT
from bclwidgets.jit import kernel

N_MOVES = 4
SWITCH, REDRAW, WALK_PRECISION, WALK_PROTOTYPE = range(N_MOVES)
N_PAIR_MOVES = 4
SWAP, SPLIT, TRADE, STIFFEN = range(N_PAIR_MOVES)
HOPELESS = -1e6  # a log prior ratio that no likelihood makes up for
LARGE_SHARE = 2000.0  # subtracting more than this would leave rounding error that matters

Fit = tuple[float, float]  # the offset of the present distances, and their log likelihood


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
def tally(model: Model, chain: Chain, c: int, offset: float) -> float:
    """Add in-ness, raw in-ness and predictive to their sums, which uses up the distances.

    Returns the distance of the nearest object.
    """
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
    return least + offset


@kernel(**INNER)
def slab_of(model: Model, c: int, j: int) -> Slab:
    guide = model.guides[c, j]
    return Slab(
        model.shape, model.scale, model.log_gamma, model.limits[j, 3], model.sd, model.squared,
        guide[0], guide[1], guide[2], guide[3], guide[4], guide[5],
    )  # fmt: skip


@kernel(**INNER)
def any_in_slab(precisions: np.ndarray, generator: Generator) -> int:
    """One of the features in the slab, each with the same chance, or the first if there is none."""
    chosen = seen = 0
    for j in range(len(precisions)):
        if precisions[j] > 0:
            seen += 1
            chosen = j if generator.random() * seen < 1 else chosen
    return chosen


@kernel(**INNER)
def exchange(model: Model, chain: Chain, generator: Generator, c: int) -> Fit:
    """Let ignored features try to take the place of one that matters, chosen at random.

    Rival features that each explain the examples would otherwise have to pass through a state with
    both or neither. It also works the distances out afresh, so that rounding cannot build up.
    """
    precisions, prototypes = chain.precision[c], chain.prototype[c]
    j = any_in_slab(precisions, generator)
    offset = measure(model, chain, c, j)
    term = term_of(model, j, precisions[j], prototypes[j], chain.spare)
    current = log_likelihood(model, c, chain.distances, offset, j, term)
    if precisions[j] >= slab_of(model, c, j).faint:
        weight = log_weight(slab_of(model, c, j), precisions[j], prototypes[j])
        for _ in range(len(precisions)):
            k = int(generator.random() * len(precisions))
            if precisions[k] > 0:
                continue
            slab = slab_of(model, c, k)
            precision, prototype, trial_weight = redraw(slab, generator)
            if precision < slab.faint:
                continue
            trial = term_of(model, k, precision, prototype, chain.spare)
            score = log_likelihood(model, c, chain.distances, offset, k, trial)
            if generator.random() < fast_exp(float32(score - current + trial_weight - weight)):
                precisions[j], precisions[k], prototypes[k] = 0.0, precision, prototype
                j, term, current, weight = k, trial, score, trial_weight
    add_term(chain.distances, model.columns[j], term, float32(1))
    return offset + term.offset, current


@kernel(**INNER)
def lift_out(model: Model, chain: Chain, c: int, j: int, term: Term, offset: float) -> float:
    """Take feature j's `term` out of the distances. Returns their new offset."""
    span = model.limits[j, 1] - model.limits[j, 0]
    if span * (term.linear + span * term.quadratic) + term.offset > LARGE_SHARE:
        return measure(model, chain, c, j)
    add_term(chain.distances, model.columns[j], term, float32(-1))
    return offset - term.offset


@kernel(**INNER)
def visit(
    model: Model, chain: Chain, generator: Generator, c: int, j: int, odds: float, fit: Fit
) -> Fit:
    """Try each move that applies to feature j, whose prior odds of the slab are `odds`."""
    offset, current = fit
    slab, precision, prototype = slab_of(model, c, j), chain.precision[c, j], chain.prototype[c, j]
    term, weight = term_of(model, j, precision, prototype, chain.spare), 0.0
    if precision > 0:
        offset = lift_out(model, chain, c, j, term, offset)
        weight = log_weight(slab, precision, prototype)
    for move in range(N_MOVES):
        if move == SWITCH and precision > 0:
            proposal = 0.0, prototype, 0.0
        elif move == SWITCH or (move == REDRAW and precision > 0):
            proposal = redraw(slab, generator)
        elif precision < slab.faint:
            break
        else:
            step = heavy_tailed(generator)
            if move == WALK_PRECISION:
                proposal = walk_precision(slab, precision, prototype, step)
            else:
                proposal = walk_prototype(slab, precision, prototype, step)
            if not proposal[2] > HOPELESS:
                continue
        trial = term_of(model, j, proposal[0], proposal[1], chain.spare)
        score = log_likelihood(model, c, chain.distances, offset, j, trial)
        gain = score - current + proposal[2] - (weight if move <= REDRAW else 0.0)
        ratio = np.float64(fast_exp(float32(gain)))
        if move == SWITCH:
            ratio *= 1 / odds if precision > 0 else odds
            # The chance of the slab, given both states, varies less than a 0 or a 1 would.
            relevance = 1 / (1 + (ratio if precision > 0 else 1 / ratio))
            chain.by_feature[c, 0, j] += relevance
            chain.by_feature[c, 1, j] += relevance * (precision + proposal[0])
        if generator.random() < ratio:
            precision, prototype, weight = proposal
            term, current = trial, score
    chain.precision[c, j], chain.prototype[c, j] = precision, prototype
    if precision > 0:
        add_term(chain.distances, model.columns[j], term, float32(1))
    return offset + term.offset, current


@kernel(**{**INNER, "forceinline": False})
def put(
    model: Model, chain: Chain, c: int, j: int, precision: float, prototype: float, offset: float
) -> float:
    """Give feature j a new state, and bring the distances up to date. Returns their offset."""
    old = term_of(model, j, chain.precision[c, j], chain.prototype[c, j], chain.spare)
    offset = lift_out(model, chain, c, j, old, offset)
    chain.precision[c, j], chain.prototype[c, j] = precision, prototype
    term = term_of(model, j, precision, prototype, chain.spare)
    add_term(chain.distances, model.columns[j], term, float32(1))
    return offset + term.offset


@kernel(**{**INNER, "forceinline": False})
def visit_rivals(
    model: Model, chain: Chain, generator: Generator, c: int, in_slab: int, fit: Fit
) -> tuple[Fit, int]:
    """Try each move of two features on a random pair of rivals. Also returns the new `in_slab`.

    Many examples fix the sum or the difference of their precisions, so neither can move alone.
    """
    pick, side = divmod(int(generator.random() * 2 * len(model.rivals)), 2)
    j, k, sign = model.rivals[pick, side], model.rivals[pick, 1 - side], model.rivals[pick, 2]
    slab, rival = slab_of(model, c, j), slab_of(model, c, k)
    precisions, prototypes, (offset, current) = chain.precision[c], chain.prototype[c], fit
    for move in range(N_PAIR_MOVES):
        pair = precisions[j], prototypes[j], precisions[k], prototypes[k]
        # A move applies wherever its reverse does.
        if (move != SWAP and pair[0] == 0) or (move >= TRADE and pair[2] == 0):
            continue
        if move == SPLIT:
            odds = slab_odds(model, in_slab - (pair[2] > 0), chain.precision.size)
            new, ratio = split(rival, pair, sign, odds, generator)
        elif move == TRADE:
            new, ratio = trade(slab, pair, heavy_tailed(generator))
        elif move == STIFFEN:
            new, ratio = stiffen(slab, pair, heavy_tailed(generator))
        else:
            new, ratio = swap(slab, rival, pair, sign)
        if not HOPELESS < ratio < math.inf or new[0] == pair[0]:
            continue
        offset = put(model, chain, c, j, new[0], new[1], offset)
        offset = put(model, chain, c, k, new[2], new[3], offset)
        score = log_likelihood(model, c, chain.distances, offset, 0, no_term())
        if math.log(generator.random()) < score - current + ratio:
            current = score
            in_slab += (new[0] > 0) + (new[2] > 0) - (pair[0] > 0) - (pair[2] > 0)
        else:
            offset = put(model, chain, c, j, pair[0], pair[1], offset)
            offset = put(model, chain, c, k, pair[2], pair[3], offset)
    return (offset, current), in_slab


# With numba's reference counting off, as in the inner kernels, it would never release `generator`.
@kernel(fastmath=INNER["fastmath"])
def run_sweeps(model: Model, chain: Chain, generator: Generator, path: np.ndarray) -> None:
    """Visit every feature of every concept once a sweep, and write the states into `path`:
    sweeps × concepts × (precisions, prototypes, least distance, log likelihood)."""
    n_concepts, n_features = chain.precision.shape
    in_slab = 0
    for c in range(n_concepts):
        for j in range(n_features):
            in_slab += chain.precision[c, j] > 0
    for s in range(len(path)):
        for c in range(n_concepts):
            fit = exchange(model, chain, generator, c)
            for _ in range(min(len(model.rivals), n_features)):
                fit, in_slab = visit_rivals(model, chain, generator, c, in_slab, fit)
            for j in range(n_features):
                in_slab -= chain.precision[c, j] > 0
                odds = slab_odds(model, in_slab, n_concepts * n_features)
                fit = visit(model, chain, generator, c, j, odds, fit)
                in_slab += chain.precision[c, j] > 0
                path[s, c, j] = chain.precision[c, j]
                path[s, c, n_features + j] = chain.prototype[c, j]
            offset, path[s, c, 2 * n_features + 1] = fit
            path[s, c, 2 * n_features] = tally(model, chain, c, offset)
        chain.by_count[in_slab] += 1
