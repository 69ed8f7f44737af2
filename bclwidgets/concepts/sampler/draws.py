"""The stored draws, in the user's terms."""

from typing import NamedTuple

import numpy as np

from ..model.prior import SPIKE_PSEUDOCOUNT
from ..model.problem import Problem
from .chains import Summary
from .sweeps import LEAST_DISTANCE, LOG_LIKELIHOOD


class Draws(NamedTuple):
    sweep: np.ndarray  # when each draw was made
    precision: np.ndarray  # chains × draws × concepts × features; 0 in the spike
    prototype: np.ndarray  # the same, in the table's own units; NaN if the feature never varies
    least_distance: np.ndarray  # chains × draws × concepts: that of the best member
    log_likelihood: np.ndarray  # the same
    spike_probability: np.ndarray  # chains × draws


def unpack_draws(problem: Problem, summary: Summary) -> Draws:
    packed = np.stack(list(summary.draws.values()), axis=1)
    used = problem.units.used
    n_used = int(used.sum())
    precision = np.zeros((*packed.shape[:3], len(used)))
    precision[..., used] = packed[..., :n_used]
    prototype = np.full_like(precision, np.nan)
    # The chains integrate out p, and the prototypes of ignored features. They are drawn here.
    generator = np.random.default_rng(summary.seed)
    ignored = packed[..., :n_used] == 0
    anywhere = generator.normal(problem.model.features["origin"], problem.model.sd, ignored.shape)
    centred = np.where(ignored, anywhere, packed[..., n_used:LEAST_DISTANCE])
    prototype[..., used] = problem.units.to_table(centred, np.flatnonzero(used))
    if problem.prior.spike_probability is None:
        in_slab = np.count_nonzero(precision, axis=(2, 3))
        in_spike = n_used * len(problem.examples) - in_slab
        spike = generator.beta(SPIKE_PSEUDOCOUNT + in_spike, SPIKE_PSEUDOCOUNT + in_slab)
    else:
        spike = np.full(packed.shape[:2], float(problem.prior.spike_probability))
    sweep = np.array(list(summary.draws)) + 1
    least, fit = packed[..., LEAST_DISTANCE], packed[..., LOG_LIKELIHOOD]
    return Draws(sweep, precision, prototype, least, fit, spike)
