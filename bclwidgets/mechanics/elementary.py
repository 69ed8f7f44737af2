"""Elementary functions of `Lanes`, to about 1e-15. The C library takes one number at a time."""

import math

from bclwidgets.jit import INNER, kernel

from . import lanes
from .lanes import Lanes, if_less, power_of_two, spread, total

# Taylor coefficients, the highest first, in powers of x²
_SINE = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(10, -1, -1))
_COSINE = tuple((-1) ** k / math.factorial(2 * k) for k in range(10, -1, -1))

# A constant is split in two so that its multiples can be taken off x without rounding.
_PI = round(math.pi * 2**28) / 2**28
_PI_REST = (math.pi - _PI) + math.sin(math.pi)
_LN2 = round(math.log(2) * 2**40) / 2**40
_LN2_REST = (math.log(2) - _LN2) + 2.3190468138462996e-17
_ROUNDER = 1.5 * 2.0**52  # adding this and taking it off again rounds to a whole number


@kernel(**INNER)
def clip(x: Lanes, bound: float) -> Lanes:
    return if_less(bound, x, bound, if_less(x, -bound, -bound, x))


@kernel(**INNER)
def _exp_parts(x: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """e^x = scale (even + odd)/(even - odd): a power of two times a Padé approximant."""
    k = (x * (1 / math.log(2)) + _ROUNDER) - _ROUNDER
    r = x - k * _LN2 - k * _LN2_REST
    square = r * r
    even = 30240.0 + square * (3360.0 + square * 30.0)
    return power_of_two(k), even, r * (15120.0 + square * (420.0 + square))


@kernel(**INNER)
def exp(x: Lanes) -> Lanes:
    if not total(x * x) < 700**2:
        return lanes.c_exp(x)
    scale, even, odd = _exp_parts(x)
    return scale * ((even + odd) / (even - odd))


@kernel(**INNER)
def tanh(x: Lanes) -> Lanes:
    scale, even, odd = _exp_parts(clip(2.0 * x, 40.0))
    below, above = scale - 1.0, scale + 1.0
    return (below * even + above * odd) / (above * even + below * odd)


@kernel(**INNER)
def sigmoid(x: Lanes) -> Lanes:
    return 0.5 + 0.5 * tanh(0.5 * x)


@kernel(**INNER)
def softplus(x: Lanes) -> Lanes:
    """log(1 + eˣ). The last term restores what the sum with 1 rounds off."""
    small = exp(if_less(x, 0.0, x, 0.0 - x))
    rounded = 1.0 + small
    return if_less(x, 0.0, 0.0, x) + lanes.log(rounded) + (small - (rounded - 1.0)) / rounded


@kernel(**INNER)
def sinusoid(x: Lanes, sine: bool) -> Lanes:
    """sin x or cos x, from the series at the nearest multiple of π."""
    if not total(x * x) < 1e13:
        return lanes.c_sin(x) if sine else lanes.c_cos(x)
    k = (x * (1 / math.pi) + _ROUNDER) - _ROUNDER
    r = x - k * _PI - k * _PI_REST
    parity = k - 2.0 * ((0.5 * k + _ROUNDER) - _ROUNDER)
    series = spread(0.0)
    for coefficient in _SINE if sine else _COSINE:
        series = series * (r * r) + coefficient
    return (1.0 - 2.0 * parity * parity) * (r * series if sine else series)
