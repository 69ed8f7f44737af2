"""Kernels that propose a new precision and prototype for one feature of one concept.

Each move returns them with the log of every factor in the Metropolis-Hastings ratio but the
likelihood. Their randomness is passed in.
"""

import math
from typing import NamedTuple

from numpy import float32

from bclwidgets.concepts.likelihood import INNER, fast_exp
from bclwidgets.jit import kernel

Proposal = tuple[float, float, float]


class Slab(NamedTuple):
    """The prior of a feature that matters, and where a concept's examples lie on it."""

    shape: float
    scale: float
    origin: float
    sd: float
    squared: bool
    centre: float
    spread: float
    stride: float  # 1/√(number of examples), as the posterior narrows at that rate


@kernel(**INNER)
def heavy_tailed(uniform: float) -> float:
    """Student's t with two degrees of freedom, so that a walk tries steps of many lengths."""
    u = uniform + 2.0**-25  # the middle of its float32 step, which is never 0 or 1
    return (2 * u - 1) / math.sqrt(2 * u * (1 - u))


@kernel(**INNER)
def width(slab: Slab, precision: float) -> float:
    """About how far the examples let the prototype stray."""
    reach = 1 / (math.sqrt(precision) if slab.squared else precision)
    return 1 / (1 / (slab.stride * (slab.spread + 1.5 * reach)) + 1 / slab.sd)


@kernel(**INNER)
def fresh_prototype(slab: Slab, precision: float, uniform: float, normal: float) -> float:
    """A draw from the prior half of the time, and otherwise from near the examples."""
    if uniform < 0.5:
        return slab.origin + slab.sd * normal
    return slab.centre + width(slab, precision) * heavy_tailed(2 * uniform - 1)


@kernel(**INNER)
def log_weight(slab: Slab, precision: float, prototype: float) -> float:
    """The log of the prototype's prior density over its density under `fresh_prototype`."""
    scale = width(slab, precision)
    t, z = (prototype - slab.centre) / scale, (prototype - slab.origin) / slab.sd
    near = 2.506628275 * slab.sd / (scale * (2 + t * t) * math.sqrt(2 + t * t))
    return -0.5 * z * z - math.log(0.5 * (near + fast_exp(float32(-0.5 * z * z))))


@kernel(**INNER)
def walk_precision(slab: Slab, precision: float, prototype: float, uniform: float) -> Proposal:
    """A step in log τ."""
    step = heavy_tailed(uniform) * 1.5 / math.sqrt(slab.shape + 0.3 / slab.stride**2)
    proposed = precision * math.exp(step)
    return proposed, prototype, slab.shape * step - (proposed - precision) / slab.scale


@kernel(**INNER)
def walk_prototype(slab: Slab, precision: float, prototype: float, uniform: float) -> Proposal:
    """A step in m, shorter where the precision is high."""
    proposed = prototype + width(slab, precision) * heavy_tailed(uniform)
    before, after = (prototype - slab.origin) / slab.sd, (proposed - slab.origin) / slab.sd
    return precision, proposed, 0.5 * (before * before - after * after)
