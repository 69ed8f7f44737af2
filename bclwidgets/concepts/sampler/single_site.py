"""Single-site Metropolis, the general-purpose sampler of the source notebook, to compare with.

A step picks one of the model's random choices, draws it again from its prior, and keeps it with
the chance min(1, likelihood ratio × choices before / choices after). The model is that of
`concepts/equations.py`. The likelihood and tallies are our sampler's: only the moves differ.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from ...arguments import whole_number
from ...jit import INNER, LARGE, kernel
from ...pieces import Pieces, at_once
from ..model.examples import Examples
from ..model.likelihood import FASTMATH, NO_FEATURE, NO_TERM, log_likelihood, new_scratch
from ..model.prior import PUBLISHED_PRIOR, SPIKE_PSEUDOCOUNT, Prior
from ..model.problem import Model, Problem, make_problem
from .sweeps import BY_OBJECT, Chain, reset_distances, tally

DRAWS, BURN, THIN = 50, 10_000, 2_000  # as in the notebook
MAX_DRAWS = 100_000
PIECE_WORK = 20_000_000  # cells between two chances to stop: a few milliseconds
SWITCH, PROTOTYPE, PRECISION = range(3)


class SingleSiteRun(NamedTuple):
    """Means over the draws so far, with no word on their error. Each has a column a concept."""

    inness: pd.DataFrame
    raw_inness: pd.DataFrame
    predictive: pd.DataFrame
    least_distance: pd.DataFrame  # of the best member, in each draw
    progress: float  # from 0 to 1, where 1 means that the run has ended

    def __repr__(self) -> str:
        return f"<SingleSiteRun of {len(self.least_distance):,} draws>"


@at_once
def single_site_metropolis(
    objects: pd.DataFrame,
    examples: Examples,
    *,
    prior: Prior = PUBLISHED_PRIOR,
    draws: int = DRAWS,
    burn: int = BURN,
    thin: int = THIN,
    seed: int = 0,
) -> Pieces[SingleSiteRun]:
    """One chain from a draw of the prior: `burn` steps, then a draw after every `thin` steps."""
    problem = make_problem(objects, examples, prior)
    draws = whole_number("draws", draws, at_least=1, at_most=MAX_DRAWS)
    burn, thin = whole_number("burn", burn), whole_number("thin", thin, at_least=1)
    generator = np.random.Generator(np.random.SFC64(whole_number("seed", seed)))
    model = problem.model
    chain, spike = _start(model, generator)
    least = np.empty((draws, len(problem.examples)))
    piece, end = max(1, PIECE_WORK // model.columns.size), draws * thin
    for first in range(-burn, end, piece):
        last = min(first + piece, end)
        spike = _walk(model, chain, generator, spike, (first, last, thin), least)
        yield _so_far(problem, chain, least[: last // thin], last / end) if last >= thin else None
    return _so_far(problem, chain, least, 1.0)


def _so_far(problem: Problem, chain: Chain, least: np.ndarray, progress: float) -> SingleSiteRun:
    names, concepts = problem.objects.index, pd.Index(problem.examples)
    means = chain.by_object[..., : len(names)].T / len(least)
    inness, raw, predictive = (pd.DataFrame(means[:, k], names, concepts) for k in BY_OBJECT)
    return SingleSiteRun(inness, raw, predictive, pd.DataFrame(least, columns=concepts), progress)


def _start(model: Model, generator: Generator) -> tuple[Chain, float]:
    shape, padded = (len(model.starts) - 1, len(model.features)), model.columns.shape[1]
    spike = model.spike_probability
    if spike < 0:
        spike = generator.beta(SPIKE_PSEUDOCOUNT, SPIKE_PSEUDOCOUNT)
    precision = generator.gamma(model.shape, model.scale, shape) * (generator.random(shape) > spike)
    prototype = generator.normal(model.features["origin"], model.sd, shape)
    sums = np.zeros((shape[0], len(BY_OBJECT), padded)), np.zeros((0, 0, 0)), np.zeros(0)
    return Chain(precision, prototype, *sums, new_scratch(model)), spike


@kernel(**LARGE, fastmath=FASTMATH)
def _fit(model: Model, chain: Chain, c: int) -> float:
    offset = reset_distances(model, chain, c, NO_FEATURE)
    return log_likelihood(model, c, chain.scratch.distances, offset, NO_FEATURE, NO_TERM, math.inf)


@kernel(**INNER, fastmath=FASTMATH)
def _redraw_spike(generator: Generator, spike: float, in_spike: int, in_slab: int) -> float:
    proposed = generator.beta(SPIKE_PSEUDOCOUNT, SPIKE_PSEUDOCOUNT)
    gain = in_spike * math.log(proposed / spike) + in_slab * math.log((1 - proposed) / (1 - spike))
    return proposed if math.log(generator.random()) < gain else spike


@kernel(fastmath=FASTMATH)
def _walk(
    model: Model, chain: Chain, generator: Generator, spike: float, steps: tuple, least: np.ndarray
) -> float:
    """`steps` is (first, last, thin), and the burn-in ends at 0. Returns the spike probability."""
    precisions, prototypes, (step, last, thin) = chain.precision, chain.prototype, steps
    n_concepts, n_features = precisions.shape
    fits, in_slab = np.empty(n_concepts), int(np.count_nonzero(precisions))
    for c in range(n_concepts):
        fits[c] = _fit(model, chain, c)
    learned = model.spike_probability < 0
    while step < last:
        pair, site = divmod(int(generator.random() * (3 * precisions.size + learned)), 3)
        c, j = divmod(pair, n_features)
        if c == n_concepts:
            spike = _redraw_spike(generator, spike, precisions.size - in_slab, in_slab)
        else:
            precision, prototype = precisions[c, j], prototypes[c, j]
            if site == PRECISION and precision == 0:
                continue  # in the spike there is no such choice to make
            if site == PROTOTYPE:
                prototypes[c, j] = model.features[j].origin + model.sd * generator.standard_normal()
            elif site == SWITCH and generator.random() < spike:
                precisions[c, j] = 0.0
            elif site == PRECISION or precision == 0:
                precisions[c, j] = model.scale * generator.standard_gamma(model.shape)
            changed = precisions[c, j] != precision or (site == PROTOTYPE and precision > 0)
            fit = _fit(model, chain, c) if changed else fits[c]
            # A switch changes how many choices there are, and so the chance of picking it again.
            change = int(precisions[c, j] > 0) - int(precision > 0)
            choices = 2 * precisions.size + in_slab + learned
            if generator.random() * (choices + change) < choices * math.exp(fit - fits[c]):
                fits[c], in_slab = fit, in_slab + change
            else:
                precisions[c, j], prototypes[c, j] = precision, prototype
        step += 1
        if step > 0 and step % thin == 0:
            for c in range(n_concepts):
                offset = reset_distances(model, chain, c, NO_FEATURE)
                least[step // thin - 1, c] = tally(model, chain, c, offset)
    return spike
