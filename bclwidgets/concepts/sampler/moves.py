"""Kernels that propose a new precision and prototype for one feature of one concept, or for two.

A move returns them with the log of every factor in the Metropolis-Hastings ratio,
prior(new) q(old | new) / prior(old) q(new | old), but the prior odds of slab against spike.
The prior is `log_prior` in `concepts/equations.py`.
"""

import math

from numpy import float32
from numpy.random import Generator

from ...jit import INNER, kernel
from ..model.likelihood import FASTMATH, fast_exp
from .tuning import Slab

N_MOVES = N_PAIR_MOVES = 4
SWITCH, REDRAW, WALK_PRECISION, WALK_PROTOTYPE = range(N_MOVES)
SWAP, SPLIT, TRADE, STIFFEN = range(N_PAIR_MOVES)
STEP = 1.5  # a walk's step, in about the posterior's standard deviations
INFORMATION = 0.3  # what an example adds to the curvature of the log posterior in log τ

Proposal = tuple[float, float, float]
Pair = tuple[float, float, float, float]  # one feature's precision and prototype, then its rival's


@kernel(**INNER, fastmath=FASTMATH)
def heavy_tailed(generator: Generator) -> float:
    """Student's t with two degrees of freedom, so that a walk tries steps of many lengths."""
    u = generator.random()
    return (2 * u - 1) / math.sqrt(2 * u * (1 - u))


@kernel(**INNER, fastmath=FASTMATH)
def width(slab: Slab, precision: float) -> float:
    """About how far the examples let the prototype stray."""
    reach = STEP / (math.sqrt(precision) if slab.squared else precision)
    stray = slab.step_scale * (slab.spread + reach)
    return stray if stray < slab.sd else slab.sd


@kernel(**INNER, fastmath=FASTMATH)
def log_weight(slab: Slab, precision: float, prototype: float) -> float:
    """The log of the slab's prior density over the density with which `redraw` proposes."""
    scale, x = width(slab, precision), precision / slab.scale
    t, z = (prototype - slab.centre) / scale, (prototype - slab.origin) / slab.sd
    near = math.sqrt(2 * math.pi) * slab.sd / (scale * (2 + t * t) * math.sqrt(2 + t * t))
    # The proposal's density is in proportion to `by_prior + by_fit * e^tilt`.
    by_prior = 0.5 * (1 - slab.fitted_chance) * (near + fast_exp(float32(-0.5 * z * z)))
    by_fit = slab.fitted_chance * near * slab.scale / slab.fitted_precision
    tilt = x - (slab.shape - 1) * math.log(x) + slab.log_gamma - precision / slab.fitted_precision
    lesser = fast_exp(float32(-abs(tilt)))
    density = by_prior * lesser + by_fit if tilt > 0 else by_prior + by_fit * lesser
    return -0.5 * z * z - math.log(density) - (tilt if tilt > 0 else 0.0)


@kernel(**INNER, fastmath=FASTMATH)
def redraw(slab: Slab, generator: Generator) -> Proposal:
    """A draw with no memory: a fitted precision or the prior's, near the examples or anywhere."""
    u = generator.random()
    if u < slab.fitted_chance:
        precision = -slab.fitted_precision * math.log(u / slab.fitted_chance)
    else:
        precision = slab.scale * generator.standard_gamma(slab.shape)
    if u < 0.5 * (1 + slab.fitted_chance):
        prototype = slab.centre + width(slab, precision) * heavy_tailed(generator)
    else:
        prototype = slab.origin + slab.sd * generator.standard_normal()
    return precision, prototype, log_weight(slab, precision, prototype)


@kernel(**INNER, fastmath=FASTMATH)
def walk_precision(slab: Slab, precision: float, prototype: float, step: float) -> Proposal:
    """A step in log τ. A negligible precision does not walk, so none may walk to be one."""
    step *= STEP / math.sqrt(slab.shape + INFORMATION / (slab.step_scale * slab.step_scale))
    proposed = precision * math.exp(step)
    ratio = slab.shape * step - (proposed - precision) / slab.scale
    return proposed, prototype, ratio if proposed >= slab.negligible_precision else -math.inf


@kernel(**INNER, fastmath=FASTMATH)
def walk_prototype(slab: Slab, precision: float, prototype: float, step: float) -> Proposal:
    """A step in m, shorter where the precision is high."""
    proposed = prototype + width(slab, precision) * step
    before, after = (prototype - slab.origin) / slab.sd, (proposed - slab.origin) / slab.sd
    return precision, proposed, 0.5 * (before * before - after * after)


@kernel(**INNER, fastmath=FASTMATH)
def propose(
    move: int, slab: Slab, precision: float, prototype: float, generator: Generator
) -> Proposal:
    if move == SWITCH and precision > 0:
        return 0.0, prototype, 0.0
    if move <= REDRAW:
        return redraw(slab, generator)
    step = heavy_tailed(generator)
    if move == WALK_PRECISION:
        return walk_precision(slab, precision, prototype, step)
    return walk_prototype(slab, precision, prototype, step)


@kernel(**INNER, fastmath=FASTMATH)
def log_prototype_prior(slab: Slab, precision: float, prototype: float) -> float:
    """Up to a constant, and 0 in the spike, which has no prototype."""
    return -0.5 * ((prototype - slab.origin) / slab.sd) ** 2 if precision > 0 else 0.0


@kernel(**INNER, fastmath=FASTMATH)
def swap(slab: Slab, rival: Slab, pair: Pair, sign: float) -> tuple[Pair, float]:
    """Two features change places: (τ, m, τ', m') → (τ', ±m', τ, ±m)."""
    a, m, b, n = pair
    before = log_prototype_prior(slab, a, m) + log_prototype_prior(rival, b, n)
    after = log_prototype_prior(slab, b, sign * n) + log_prototype_prior(rival, a, sign * m)
    return (b, sign * n, a, sign * m), after - before


@kernel(**INNER, fastmath=FASTMATH)
def trade(slab: Slab, pair: Pair, step: float) -> tuple[Pair, float]:
    """A step in log(τ/τ') that keeps τ + τ'. There the prior's density is as (ττ')^shape."""
    a, m, b, n = pair
    tilt = math.exp(2 * math.sqrt(slab.step_scale) * step)
    new_a, new_b = (a + b) * a * tilt / (a * tilt + b), (a + b) * b / (a * tilt + b)
    return (new_a, m, new_b, n), slab.shape * math.log(new_a / a * new_b / b)


@kernel(**INNER, fastmath=FASTMATH)
def stiffen(slab: Slab, pair: Pair, step: float) -> tuple[Pair, float]:
    """A step in the log of the lesser precision that keeps τ - τ'.

    Between their prototypes rivals pull against each other, and only that difference counts.
    """
    a, m, b, n = pair
    step *= math.sqrt(slab.step_scale)
    lesser = a if a < b else b
    moved = lesser * math.exp(step)
    new_a, new_b = (a - lesser) + moved, (b - lesser) + moved
    powers = (slab.shape - 1) * math.log(new_a / a * new_b / b)
    return (new_a, m, new_b, n), powers - 2 * (moved - lesser) / slab.scale + step


@kernel(**INNER, fastmath=FASTMATH)
def log_split_weight(rival: Slab, pair: Pair, sign: float, odds: float) -> float:
    """The log of the pair's prior density, given τ + τ' and m, over that of `split`'s proposal.

    With T = τ + τ' and f = τ'/T, the prior's is 1 for the spike, and for the slab
    odds (T/scale)^shape (f(1 - f))^(shape - 1) Normal(m') / Γ(shape).
    """
    a, m, b, n = pair
    if b == 0:
        return -math.log(odds)
    total, scale = a + b, width(rival, b)
    shares = (rival.shape - 1) * math.log(a / total * b / total)
    precisions = rival.shape * math.log(total / rival.scale) + shares - rival.log_gamma
    t = (n - sign * m) / scale
    spread = scale * (2 + t * t) * math.sqrt(2 + t * t) / (math.sqrt(2 * math.pi) * rival.sd)
    return precisions + log_prototype_prior(rival, b, n) + math.log(spread)


@kernel(**INNER, fastmath=FASTMATH)
def split(
    rival: Slab, pair: Pair, sign: float, odds: float, generator: Generator
) -> tuple[Pair, float]:
    """The rival gets none of τ + τ', or a uniform share with a prototype near ±m.

    This ratio includes the rival's prior `odds` of the slab.
    """
    a, m, b, n = pair
    given = (a + b) * max(0.0, 2 * generator.random() - 1)
    near = sign * m + width(rival, given) * heavy_tailed(generator) if given > 0 else n
    proposed = a + b - given, m, given, near
    before = log_split_weight(rival, pair, sign, odds)
    return proposed, log_split_weight(rival, proposed, sign, odds) - before
