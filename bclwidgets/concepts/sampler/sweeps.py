"""Kernels that advance one Markov chain, feature by feature, and tally what it visits.

A proposal is accepted with the chance min(1, likelihood ratio × the move's own ratio), so the
chain keeps the posterior of the model in `concepts/equations.py`.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32
from numpy.random import Generator

from ...jit import INNER, LARGE, kernel
from ..model import likelihood
from ..model.likelihood import FASTMATH, Term, add_term, fast_exp, log_likelihood, term_of
from ..model.prior import SPIKE_PSEUDOCOUNT
from ..model.problem import Model
from . import moves
from .tuning import SIGN, Slab, Tuning

INNESS, RAW_INNESS, PREDICTIVE = BY_OBJECT = range(3)
RELEVANCE, PRECISION = BY_FEATURE = range(2)
LEAST_DISTANCE, LOG_LIKELIHOOD = -2, -1  # in a draw, these follow the precisions and prototypes
HOPELESS = -1e6  # a log prior ratio that no likelihood makes up for
LARGE_SHARE = 2000.0  # subtracting more than this would leave rounding error that matters

Fit = tuple[float, float]  # the offset of the present distances, and their log likelihood


class Chain(NamedTuple):
    """One chain's state, its running sums and its working space."""

    precision: np.ndarray  # concepts × features; 0 in the spike
    prototype: np.ndarray  # means nothing in the spike, where it is integrated out
    by_object: np.ndarray  # concepts × BY_OBJECT × padded objects
    by_feature: np.ndarray  # concepts × BY_FEATURE × features
    by_count: np.ndarray  # how often each number of precisions was in the slab
    scratch: likelihood.Scratch


@kernel(**LARGE, fastmath=FASTMATH)
def reset_distances(model: Model, chain: Chain, c: int, skipping: int) -> float:
    precisions, prototypes = chain.precision[c], chain.prototype[c]
    return likelihood.compute_distances(model, precisions, prototypes, skipping, chain.scratch)


@kernel(**INNER, fastmath=FASTMATH)
def slab_odds(model: Model, others_in_slab: int, total: int) -> float:
    """The prior odds that a precision is in the slab, with a learned p integrated out."""
    if model.spike_probability >= 0:
        return (1 - model.spike_probability) / model.spike_probability
    return (SPIKE_PSEUDOCOUNT + others_in_slab) / (SPIKE_PSEUDOCOUNT + (total - 1 - others_in_slab))


@kernel(**INNER, fastmath=FASTMATH)
def tally(model: Model, chain: Chain, c: int, offset: float) -> float:
    """Add the present distances to the sums by object. Returns the nearest object's distance."""
    distances, inness, _ = chain.scratch
    least, floor, total = likelihood.relative_inness(model, distances, offset, inness)
    best = math.exp(-likelihood.floored(least + offset, model.floor_distance))
    for row, factor in enumerate((1.0, best, 1 / total)):  # in the order of BY_OBJECT
        sums = chain.by_object[c, row]
        for i in range(len(inness)):
            sums[i] += factor * (inness[i] + floor)
    return least + offset


@kernel(**INNER, fastmath=FASTMATH)
def tally_switch(sums: np.ndarray, j: int, precision: float, proposed: float, ratio: float) -> None:
    """Add the chance of the slab given both states of a switch. It varies less than 0 or 1 do."""
    relevance = 1 / (1 + (ratio if precision > 0 else 1 / ratio))
    sums[RELEVANCE, j] += relevance
    sums[PRECISION, j] += relevance * (precision + proposed)


@kernel(**INNER, fastmath=FASTMATH)
def any_in_slab(precisions: np.ndarray, generator: Generator) -> int:
    """One of the features in the slab, each with the same chance, or the first if there is none."""
    chosen = seen = 0
    for j in range(len(precisions)):
        if precisions[j] > 0:
            seen += 1
            chosen = j if generator.random() * seen < 1 else chosen
    return chosen


@kernel(**INNER, fastmath=FASTMATH)
def exchange(model: Model, slabs: np.ndarray, chain: Chain, generator: Generator, c: int) -> Fit:
    """Let ignored features try to take the place of one that matters, chosen at random.

    Rival features that each explain the examples would otherwise have to pass through a state with
    both or neither. It also works the distances out afresh, so that rounding cannot build up.
    """
    precisions, prototypes = chain.precision[c], chain.prototype[c]
    distances, spare = chain.scratch.distances, chain.scratch.spare
    j = any_in_slab(precisions, generator)
    offset = reset_distances(model, chain, c, j)
    term = term_of(model, j, precisions[j], prototypes[j], spare)
    current = log_likelihood(model, c, distances, offset, j, term, math.inf)
    if precisions[j] >= slabs[j].negligible_precision:
        weight = moves.log_weight(slabs[j], precisions[j], prototypes[j])
        for _ in range(len(precisions)):
            k = int(generator.random() * len(precisions))
            if precisions[k] > 0:
                continue
            precision, prototype, trial_weight = moves.redraw(slabs[k], generator)
            if precision < slabs[k].negligible_precision:
                continue
            trial = term_of(model, k, precision, prototype, spare)
            score = log_likelihood(model, c, distances, offset, k, trial, math.inf)
            if generator.random() < fast_exp(float32(score - current + trial_weight - weight)):
                precisions[j], precisions[k], prototypes[k] = 0.0, precision, prototype
                j, term, current, weight = k, trial, score, trial_weight
    add_term(distances, model.columns[j], term, float32(1))
    return offset + term.offset, current


@kernel(**INNER, fastmath=FASTMATH)
def remove_term(model: Model, chain: Chain, c: int, j: int, term: Term, offset: float) -> float:
    """Take feature j's `term` out of the distances. Returns their new offset."""
    span = model.features[j].high - model.features[j].low
    if span * (term.linear + span * term.quadratic) + term.offset > LARGE_SHARE:
        return reset_distances(model, chain, c, j)
    add_term(chain.scratch.distances, model.columns[j], term, float32(-1))
    return offset - term.offset


@kernel(**INNER, fastmath=FASTMATH)
def acceptance_ratio(move: int, gain: float, weight: float, odds: float, in_spike: bool) -> float:
    """`gain` is the log likelihood ratio plus the move's. `weight` is the present `log_weight`."""
    ratio = np.float64(fast_exp(float32(gain - weight if move <= moves.REDRAW else gain)))
    return ratio * (odds if in_spike else 1 / odds) if move == moves.SWITCH else ratio


@kernel(**INNER, fastmath=FASTMATH)
def visit(
    model: Model, slab: Slab, chain: Chain, random: Generator, c: int, j: int, odds: float, fit: Fit
) -> Fit:
    """Try each move that applies to feature j, whose prior odds of the slab are `odds`."""
    (offset, current), (distances, spare, _) = fit, chain.scratch
    precision, prototype = chain.precision[c, j], chain.prototype[c, j]
    term, weight = term_of(model, j, precision, prototype, spare), 0.0
    if precision > 0:
        offset = remove_term(model, chain, c, j, term, offset)
        weight = moves.log_weight(slab, precision, prototype)
    for move in range(moves.N_MOVES):
        walk, in_spike = move > moves.REDRAW, precision == 0
        if (in_spike and move != moves.SWITCH) or (walk and precision < slab.negligible_precision):
            break
        new_precision, new_prototype, own = moves.propose(move, slab, precision, prototype, random)
        if walk and not own > HOPELESS:
            continue
        trial = term_of(model, j, new_precision, new_prototype, spare)
        score = log_likelihood(model, c, distances, offset, j, trial, math.inf)
        ratio = acceptance_ratio(move, score - current + own, weight, odds, in_spike)
        if move == moves.SWITCH:
            tally_switch(chain.by_feature[c], j, precision, new_precision, ratio)
        if random.random() < ratio:
            precision, prototype, weight = new_precision, new_prototype, own
            term, current = trial, score
    chain.precision[c, j], chain.prototype[c, j] = precision, prototype
    if precision > 0:
        add_term(distances, model.columns[j], term, float32(1))
    return offset + term.offset, current


@kernel(**LARGE, fastmath=FASTMATH)
def set_feature(
    model: Model, chain: Chain, c: int, j: int, state: tuple[float, float], offset: float
) -> float:
    """Give feature j a new precision and prototype, and update the distances and their offset."""
    (precision, prototype), (distances, spare, _) = state, chain.scratch
    old = term_of(model, j, chain.precision[c, j], chain.prototype[c, j], spare)
    offset = remove_term(model, chain, c, j, old, offset)
    chain.precision[c, j], chain.prototype[c, j] = state
    term = term_of(model, j, precision, prototype, spare)
    add_term(distances, model.columns[j], term, float32(1))
    return offset + term.offset


@kernel(**LARGE, fastmath=FASTMATH)
def visit_rivals(
    model: Model, tuning: Tuning, chain: Chain, generator: Generator, c: int, in_slab: int, fit: Fit
) -> tuple[Fit, int]:
    """Try each move of two features on a random pair of rivals. Also returns the new `in_slab`.

    Many examples fix the sum or the difference of their precisions, so neither can move alone.
    """
    (slabs, rivals), (offset, current), distances = tuning, fit, chain.scratch.distances
    pick, side = divmod(int(generator.random() * 2 * len(rivals)), 2)
    j, k, sign = rivals[pick, side], rivals[pick, 1 - side], rivals[pick, SIGN]
    for move in range(moves.N_PAIR_MOVES):
        a, b = chain.precision[c, j], chain.precision[c, k]
        pair = a, chain.prototype[c, j], b, chain.prototype[c, k]
        # A move applies wherever its reverse does.
        if (move != moves.SWAP and a == 0) or (move >= moves.TRADE and b == 0):
            continue
        if move == moves.SPLIT:
            odds = slab_odds(model, in_slab - (b > 0), chain.precision.size)
            new, ratio = moves.split(slabs[c, k], pair, sign, odds, generator)
        elif move == moves.TRADE:
            new, ratio = moves.trade(slabs[c, j], pair, moves.heavy_tailed(generator))
        elif move == moves.STIFFEN:
            new, ratio = moves.stiffen(slabs[c, j], pair, moves.heavy_tailed(generator))
        else:
            new, ratio = moves.swap(slabs[c, j], slabs[c, k], pair, sign)
        new_a, _, new_b, _ = new
        if not HOPELESS < ratio < math.inf or new_a == a:
            continue
        offset = set_feature(model, chain, c, j, new[:2], offset)
        offset = set_feature(model, chain, c, k, new[2:], offset)
        score = log_likelihood(model, c, distances, offset, j, likelihood.NO_TERM, math.inf)
        if math.log(generator.random()) < score - current + ratio:
            current = score
            in_slab += (new_a > 0) + (new_b > 0) - (a > 0) - (b > 0)
        else:
            offset = set_feature(model, chain, c, j, pair[:2], offset)
            offset = set_feature(model, chain, c, k, pair[2:], offset)
    return (offset, current), in_slab


# With numba's reference counting off, as in the inner kernels, it would never release `generator`.
@kernel(fastmath=FASTMATH)
def run_sweeps(
    model: Model, tuning: Tuning, chain: Chain, generator: Generator, path: np.ndarray
) -> None:
    """Visit every feature of every concept once a sweep. `path` gets sweeps × concepts × draw."""
    n_concepts, n_features = chain.precision.shape
    in_slab = int(np.count_nonzero(chain.precision))
    for s in range(len(path)):
        for c in range(n_concepts):
            fit = exchange(model, tuning.slabs[c], chain, generator, c)
            for _ in range(min(len(tuning.rivals), n_features)):
                fit, in_slab = visit_rivals(model, tuning, chain, generator, c, in_slab, fit)
            for j in range(n_features):
                in_slab -= chain.precision[c, j] > 0
                odds = slab_odds(model, in_slab, n_concepts * n_features)
                fit = visit(model, tuning.slabs[c, j], chain, generator, c, j, odds, fit)
                in_slab += chain.precision[c, j] > 0
                path[s, c, j] = chain.precision[c, j]
                path[s, c, n_features + j] = chain.prototype[c, j]
            offset, path[s, c, LOG_LIKELIHOOD] = fit
            path[s, c, LEAST_DISTANCE] = tally(model, chain, c, offset)
        chain.by_count[in_slab] += 1
