"""Single-site Metropolis, the general-purpose sampler of the source notebook, to compare with.

A step picks one of the model's random choices, draws it again from its prior, and keeps it or not.
The likelihood and the tallies are those of our own sampler, so only the moves differ.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from bclwidgets.arguments import whole_number
from ..model.examples import Examples
from ..model.likelihood import INNER, log_likelihood, no_term
from ..model.problem import Model, Problem, pose
from ..model.prior import PUBLISHED_PRIOR, SPIKE_PSEUDOCOUNT, Prior
from .sweeps import Chain, measure, tally
from bclwidgets.jit import kernel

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

    def __repr__(self) -> str:
        return f"<SingleSiteRun of {len(self.least_distance):,} draws>"


def single_site_metropolis(
    objects: pd.DataFrame,
    examples: Examples,
    *,
    prior: Prior = PUBLISHED_PRIOR,
    draws: int = DRAWS,
    burn: int = BURN,
    thin: int = THIN,
    seed: int = 0,
) -> SingleSiteRun:
    """One chain from a draw of the prior: `burn` steps, then a draw after every `thin` steps."""
    pieces = single_site_in_pieces(pose(objects, examples, prior), draws, burn, thin, seed)
    return next(piece for piece in pieces if isinstance(piece, SingleSiteRun))


def single_site_in_pieces(
    problem: Problem, draws: int, burn: int, thin: int, seed: int
) -> Iterator[SingleSiteRun | float]:
    """The share that is done, after each short piece of work, and at last the run."""
    draws = whole_number("draws", draws, at_least=1, at_most=MAX_DRAWS)
    burn, thin = whole_number("burn", burn), whole_number("thin", thin, at_least=1)
    generator = np.random.Generator(np.random.SFC64(whole_number("seed", seed)))
    model = problem.model
    chain, spike = _start(model, generator)
    least = np.empty((draws, len(model.guides)))
    piece = max(1, PIECE_WORK // model.columns.size)
    for first in range(0, burn + draws * thin, piece):
        last = min(first + piece, burn + draws * thin)
        spike = _walk(model, chain, generator, spike, first - burn, last - burn, thin, least)
        yield last / (burn + draws * thin)
    means, concepts = chain.by_object[..., : model.n_objects].T / draws, list(problem.examples)
    inness, raw, predictive = (
        pd.DataFrame(means[:, k], problem.objects.index, concepts) for k in range(3)
    )
    yield SingleSiteRun(inness, raw, predictive, pd.DataFrame(least, columns=concepts))


def _start(model: Model, generator: Generator) -> tuple[Chain, float]:
    shape, padded = model.guides.shape[:2], model.columns.shape[1]
    spike = model.spike_probability
    if spike < 0:
        spike = generator.beta(SPIKE_PSEUDOCOUNT, SPIKE_PSEUDOCOUNT)
    precision = generator.gamma(model.shape, model.scale, shape) * (generator.random(shape) > spike)
    prototype = generator.normal(model.limits[:, 3], model.sd, shape)
    sums = np.zeros((shape[0], 3, padded)), np.zeros((0, 0, 0)), np.zeros(0)
    return Chain(precision, prototype, *sums, *np.zeros((2, padded), np.float32)), spike


@kernel(**{**INNER, "forceinline": False})
def _fit(model: Model, chain: Chain, c: int) -> float:
    offset = measure(model, chain, c, len(model.columns))
    return log_likelihood(model, c, chain.distances, offset, 0, no_term())


@kernel(**INNER)
def _redraw_spike(generator: Generator, spike: float, in_spike: int, in_slab: int) -> float:
    proposed = generator.beta(SPIKE_PSEUDOCOUNT, SPIKE_PSEUDOCOUNT)
    gain = in_spike * math.log(proposed / spike) + in_slab * math.log((1 - proposed) / (1 - spike))
    return proposed if math.log(generator.random()) < gain else spike


@kernel(fastmath=INNER["fastmath"])
def _walk(
    model: Model,
    chain: Chain,
    generator: Generator,
    spike: float,
    step: int,
    last: int,
    thin: int,
    least: np.ndarray,
) -> float:
    """Go from `step` to `last`, where the burn-in ends at 0. Returns the spike probability."""
    precisions, prototypes = chain.precision, chain.prototype
    n_concepts, n_features = precisions.shape
    fits, in_slab = np.empty(n_concepts), 0
    for c in range(n_concepts):
        fits[c] = _fit(model, chain, c)
        for j in range(n_features):
            in_slab += precisions[c, j] > 0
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
                prototypes[c, j] = model.limits[j, 3] + model.sd * generator.standard_normal()
            elif site == SWITCH and generator.random() < spike:
                precisions[c, j] = 0.0
            elif site == PRECISION or precision == 0:
                precisions[c, j] = model.scale * generator.standard_gamma(model.shape)
            felt = precisions[c, j] != precision or (site == PROTOTYPE and precision > 0)
            fit = _fit(model, chain, c) if felt else fits[c]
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
                offset = measure(model, chain, c, len(model.columns))
                least[step // thin - 1, c] = tally(model, chain, c, offset)
    return spike
