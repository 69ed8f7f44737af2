"""Bounds on what a formula may hide between the eight stages of a step.

A pulse or a wall that falls between two stages leaves no trace in their values. It does show in the
argument of the function that makes it: -(x/0.003)² sweeps through 0, however flat exp looks. So in
each of the eight gaps that end at a stage, every register has a bound u on the part of it that the
polynomial through its stage values does not show:

    u(input) = 0
    u(ab + c) = |a| u(b) + |b| u(a) + u(c)
    u(f(a)) = the span of f over the range of a     if a sweeps further than f is smooth
            = u(a) × span of f / range of a         otherwise

Ranges come from those polynomials. Plain interval arithmetic would take x - t to be wide whenever x
follows t, and would never let a step grow.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from bclwidgets.jit import INNER, LARGE, kernel

from .. import elementary, lanes
from ..lanes import Lanes, dot, if_less, load, spread, store, total
from ..solver.radau import NODES, TO_SERIES
from . import tape

# A function is smooth in a gap while its size changes by less than this factor (exp, by its
# square). Then the stages see enough of any peak for the defect to do the rest.
_STEEP = 8.0
_TINY = 1e-300

_STARTS = np.append(0, NODES[:-1])
GAPS = NODES - _STARTS
_TO_STARTS, _TO_MIDDLES = (
    legendre.legval(2 * at - 1, TO_SERIES).copy() for at in (_STARTS, _STARTS + GAPS / 2)
)
LAST_TERMS = TO_SERIES[-2:].copy()  # their size stands for the terms that are left out


class Range(NamedTuple):
    """Of a register, in each gap."""

    low: Lanes
    high: Lanes
    least: Lanes  # of its absolute value
    most: Lanes


@kernel(**INNER)
def _larger(a: Lanes, b: Lanes) -> Lanes:
    return if_less(a, b, b, a)


@kernel(**INNER)
def _smaller(a: Lanes, b: Lanes) -> Lanes:
    return if_less(b, a, b, a)


@kernel(**LARGE)
def range_of(formula: tape.Tape, register: int) -> Range:
    end = load(formula.registers, register)
    start = dot(end, _TO_STARTS)
    bulge = 2.0 * dot(end, _TO_MIDDLES) - start - end
    left_out = abs(total(end * load(LAST_TERMS, 0))) + abs(total(end * load(LAST_TERMS, 1)))
    margin = load(formula.unseen, register) + left_out
    low = _smaller(start, end) + _smaller(bulge, 0.0) - margin
    high = _larger(start, end) + _larger(bulge, 0.0) + margin
    return Range(low, high, _larger(_larger(low, 0.0 - high), 0.0), _larger(0.0 - low, high))


@kernel(**INNER)
def _through(span: Lanes, sweep: Lanes, smooth: Lanes, unseen: Lanes) -> Lanes:
    """u(f(a)), where f is smooth while a sweeps no further than `smooth`."""
    passed_on = if_less(0.0, unseen, span * unseen / sweep, 0.0)
    return if_less(smooth, sweep, span, passed_on)


@kernel(**INNER)
def _function(operation: int, a: Range, b: Lanes, unseen: Lanes) -> Lanes:
    sweep, near_zero = a.high - a.low, (_STEEP - 1) * a.least
    if operation == tape.EXP:
        smooth = spread(2 * math.log(_STEEP))
        if not total(if_less(smooth, sweep, 1.0, unseen)):
            return spread(0.0)
        span = elementary.exp(a.high) * _smaller(sweep, 1.0)
    elif operation in (tape.SIN, tape.COS):
        span, smooth = _smaller(sweep, 2.0), spread(1.0)
    elif operation == tape.TANH:
        span, smooth = elementary.tanh(a.high) - elementary.tanh(a.low), 1.0 + a.least
    elif operation == tape.ATAN:
        span, smooth = _smaller(sweep / (1.0 + a.least * a.least), math.pi), 1.0 + a.least
    elif operation == tape.SOFTPLUS:
        span, smooth = sweep * elementary.exp(_smaller(a.high, 0.0)), 1.0 + a.least
    elif operation == tape.LOG:
        span, smooth = sweep / a.least, near_zero
    elif operation == tape.SQRT:
        span, smooth = lanes.sqrt(a.most) - lanes.sqrt(a.least), near_zero
        span = if_less(a.low, 0.0, math.inf, span)  # it may be undefined in between
    else:  # b is 1 / the width of the corner, beyond which both are straight lines
        smooth = if_less(a.least * b, 1.0, 0.5 / b, math.inf)
        slopes = if_less(a.least * b, 1.0, _smaller(4.0 * sweep * b, 3.0), 0.0)
        span = sweep if operation == tape.ABS else slopes
    return _through(span, sweep, smooth, unseen)


@kernel(**INNER)
def _product(formula: tape.Tape, a: int, b: int, high_degree: bool) -> Lanes:
    by_a, by_b = load(formula.unseen, a), load(formula.unseen, b)
    if not (high_degree or total(by_a + by_b)):
        return spread(0.0)
    most_a, most_b = range_of(formula, a).most, range_of(formula, b).most
    result = if_less(0.0, by_b, most_a * by_b, 0.0) + if_less(0.0, by_a, most_b * by_a, 0.0)
    if high_degree:  # as in sin(t)^64, which is a train of pulses
        end = load(formula.registers, a) * load(formula.registers, b)
        start, most = dot(end, _TO_STARTS), most_a * most_b
        seen = _larger(start * start, end * end)
        result += if_less(_STEEP * seen, most * most, most, 0.0)
    return result


@kernel(**INNER)
def _quotient(a: Range, b: Range, by_a: Lanes, by_b: Lanes) -> Lanes:
    least = b.least + _TINY
    span = a.most * ((b.high - b.low) / (b.most + _TINY)) / least
    return by_a / least + _through(span, b.high - b.low, (_STEEP - 1) * b.least, by_b)


@kernel(**INNER)
def _power(a: Range, b: Range, by_a: Lanes, by_b: Lanes) -> Lanes:
    least, most = spread(math.inf), spread(0.0)
    for base in (a.least, a.most):
        for exponent in (b.low, b.high):
            corner = lanes.power(base, exponent)
            least, most = _smaller(least, corner), _larger(most, corner)
    share = by_a / (a.high - a.low + _TINY) + by_b / (b.high - b.low + _TINY)
    return if_less(_STEEP * least, most, most, (most - least) * share)


@kernel(**LARGE)
def bound_unseen(formula: tape.Tape) -> None:
    """Fill in `formula.unseen`, once it has been played at the stages of a step."""
    code, unseen = formula.code, formula.unseen
    first, hiding = len(unseen) - len(code), False
    for i in range(len(code)):
        operation, a, b, c = code[i, 0], code[i, 1], code[i, 2], code[i, 3]
        if not (hiding or formula.sharp[i]):
            store(unseen, first + i, spread(0.0))
            continue
        by_a, by_b = load(unseen, a), load(unseen, b)
        if operation == tape.MULTIPLY_ADD:
            result = _product(formula, a, b, formula.sharp[i]) + load(unseen, c)
        elif operation == tape.DIVIDE:
            result = _quotient(range_of(formula, a), range_of(formula, b), by_a, by_b)
        elif operation == tape.POWER:
            result = _power(range_of(formula, a), range_of(formula, b), by_a, by_b)
        else:
            result = _function(operation, range_of(formula, a), load(formula.registers, b), by_a)
        store(unseen, first + i, if_less(result, math.inf, result, math.inf))
        hiding = hiding or total(result) != 0


@kernel(**INNER)
def mean_over_step(by_gap: Lanes) -> float:
    return total(by_gap * load(GAPS, 0))
