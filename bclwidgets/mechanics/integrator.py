"""Error control: find the longest step that keeps both the path and the energy ledger right.

An error δv of the velocities is measured as √((1 + hβ) Σμ δv²), which is the root of an energy:
what δv adds to T, and to D over a step h. `motion` is the same measure of the velocities.
"""

import math
from typing import Any

import numpy as np

from bclwidgets.jit import kernel
from bclwidgets.mechanics.collocation import (
    SPECTRAL_RADIUS,
    Stages,
    begin,
    improve,
    measure_hessian,
)
from bclwidgets.mechanics.field import Field, forces, unseen
from bclwidgets.mechanics.lanes import INNER, LARGE, last, load, spread, total
from bclwidgets.mechanics.particle import STUCK, Particle
from bclwidgets.mechanics.radau import AT_START, NODES, QUADRATURE

ROUNDING = 1e-15
HIDDEN_ROUNDING = 1e-9  # V may be a small difference of large terms, as in x² - 2000x + 1e6

_MAX_ITERATIONS = 14
_BRIEFEST = 1e-12  # a pulse shorter than this share of the time so far is lost in its rounding
_HIDDEN = 1e3  # the error of a step that may have missed something: it cuts the step to a third
_TINY = 1e-300


@kernel(**INNER)
def imbalance(ledger: Any, initial: float) -> float:
    """T + V + D - W - E(0). It steers the steps, and is never used to correct an entry."""
    return ledger.kinetic + ledger.potential + ledger.dissipated - ledger.supplied - initial


@kernel(**INNER)
def budget(now: Any, scale: float) -> float:
    """The imbalance allowed in all: relative to E(0), unless far more energy is in play."""
    return now.tolerance * min(scale, max(abs(now.initial) + abs(now.supplied), 1e-3 * scale))


@kernel(**INNER)
def _allowances(particle: Particle, h: float, motion: float) -> tuple[float, float, float]:
    """What this step may have: an error of velocity, a leak of energy, and an unmade correction."""
    now = particle.state[0]
    scale = max(now.turnover, 0.5 * motion * motion)
    energy = budget(now, scale)
    blur = 0.5 * min(now.tolerance * math.sqrt(scale), energy / (motion + _TINY))
    # The shares of all steps add up to under a half, however many there turn out to be. Leaks
    # mostly cancel, so a step may also draw on what the ledger has to spare.
    share = 0.25 * h / now.duration + 0.02 / (now.steps + 50)
    leak = energy * share + 0.03 * max(0.2 * energy - abs(imbalance(now, now.initial)), 0.0)
    # Rounding blurs each weight and the time, and with them the velocities and V.
    extent, blur_of_v = 0.0, abs(now.potential) + abs(now.power) * now.time + scale
    for i in range(len(particle.mass)):
        extent += particle.mass[i] * particle.position[i] ** 2
        blur_of_v += abs(particle.gradient[i] * particle.position[i])
    noise = ROUNDING * (10 * math.sqrt((1 + h * now.beta) * extent) / h + 1e3 * motion) + _TINY
    leak += 3 * ROUNDING * blur_of_v + _TINY
    return blur + noise, leak, noise + min(0.2 * blur, 0.3 * leak / (motion + _TINY))


@kernel(**INNER)
def _defect(particle: Particle, stages: Stages, h: float) -> float:
    """The polynomials obey the equations at the stages. How badly do they at the step's start?"""
    beta, mass, squares = particle.state[0].beta, particle.mass, 0.0
    for i in range(len(mass)):
        slip = total(load(stages.boost, i) * load(AT_START, 0))
        jolt = total((load(stages.gradient, i) - particle.gradient[i]) * load(AT_START, 0))
        miss = h * (beta * slip + jolt / mass[i]) / (1 + 0.3 * h * beta)
        squares += mass[i] * (miss * miss + 6 * slip * slip)
    return math.sqrt((1 + h * beta) * squares)


@kernel(**INNER)
def _attempt(field: Field, particle: Particle, stages: Stages, h: float) -> tuple[float, float]:
    """Solve for the stages of a step h, and fill in the ledger at its end.

    Returns its error over what is allowed, infinite if the iteration failed, and the factor by
    which the iteration was converging.
    """
    now, end = particle.state[0], particle.state[1]
    beta, coupled, quadrature = now.beta, now.coupled > 0, load(QUADRATURE, 0)
    times = now.time + h * load(NODES, 0)
    drag = begin(particle, stages, beta, h, coupled)
    change = rate = motion = blur = allowed_leak = settled = 0.0
    for iteration in range(_MAX_ITERATIONS + 1):
        previous = change
        change = math.sqrt((1 + h * beta) * improve(particle, stages, beta, h, drag, coupled))
        value, power = forces(field, times, stages.position, stages.gradient)
        now.work += now.cost * (1 + now.price if coupled else 1.0)
        if iteration == 0:  # it only replaced the guess, so it tells nothing of convergence
            continue
        twice_kinetic = spread(0.0)
        for i in range(len(particle.mass)):
            velocity = particle.velocity[i] + load(stages.boost, i)
            twice_kinetic += particle.mass[i] * velocity * velocity
        if iteration <= 2:
            motion = math.sqrt((1 + h * beta) * total(twice_kinetic * quadrature))
            blur, allowed_leak, settled = _allowances(particle, h, motion)
        rate = change / (previous + _TINY) if iteration > 1 else 0.0
        left = change * (0.3 if iteration == 1 else min(2 * rate, 1.0))
        if left <= settled:
            break
        if not (rate < 0.7 and change < math.inf) or iteration == _MAX_ITERATIONS:
            return math.inf, 1.0

    end.kinetic, end.potential, end.power = 0.5 * last(twice_kinetic), last(value), last(power)
    end.dissipated = now.dissipated + h * beta * total(twice_kinetic * quadrature)
    end.supplied = now.supplied + h * total(power * quadrature)

    defect, drift = _defect(particle, stages, h), imbalance(end, now.initial)
    leak = abs(drift - imbalance(now, now.initial))
    if not leak + defect < math.inf:
        return math.inf, 1.0
    # While the ledger balances, a leak that the defects cannot explain is rounding inside V.
    if abs(drift) < max(0.15 * budget(now, now.turnover), HIDDEN_ROUNDING):
        leak = min(leak, defect * motion + h * abs(total(power * load(AT_START, 0)) - now.power))
    error = max(now.strictness * defect / blur, leak / allowed_leak)
    if error <= 1 and h > _BRIEFEST * now.time + 1e-30:
        push, height = unseen(field, particle.mass)
        if not (h * push <= blur * math.sqrt(1 + h * beta) and height <= allowed_leak):
            return _HIDDEN, rate
    return error, rate


@kernel(**INNER)
def shorten(particle: Particle, factor: float) -> None:
    """Give up the step being tried, for a shorter one."""
    now = particle.state[0]
    now.next_step = now.step * factor
    if not now.next_step > ROUNDING * now.time + 1e-100:
        now.status = STUCK


@kernel(**INNER)
def _choose_method(now: Any, held_back: bool, stiffness: float) -> None:
    """Try the Hessian once slow convergence has cost as much as it would. Keep it while it pays."""
    if now.price == 0:
        return
    if now.coupled:
        reach = now.step * SPECTRAL_RADIUS
        pays = stiffness * reach * reach / (1 + now.beta * reach) > 0.3 * now.price
        now.strain = 8 * now.price if pays else now.strain - now.price
        now.coupled = now.strain > 0
    else:
        now.strain = now.strain + 1 if held_back else 0.9 * now.strain
        now.coupled = now.strain > 8 * now.price


@kernel(**LARGE)
def propose(field: Field, particle: Particle, stages: Stages, until: float) -> bool:
    """Find a step that is accurate enough and ends by `until`, for `accept`. Is there one?"""
    now, end = particle.state[0], particle.state[1]
    stiffness = measure_hessian(field, particle, stages, now.time) if now.coupled else 0.0
    remaining, growth = until - now.time, 4.0
    while True:
        steps_left = np.ceil(remaining / now.next_step)
        now.step = remaining / steps_left if steps_left <= 3 else now.next_step
        error, rate = _attempt(field, particle, stages, now.step)
        if error <= 1:
            break
        growth = 1.0
        now.strain += 2 * (error == math.inf)
        shorten(particle, 0.4 if error == math.inf else max(0.8 * error**-0.125, 0.2))
        if now.status == STUCK:
            return False
    end.time = until if steps_left == 1 else now.time + now.step

    for_accuracy = 0.85 / math.sqrt(math.sqrt(math.sqrt(error + 1e-12)))
    for_convergence = math.sqrt(0.15 / (rate + 1e-12))
    # Growth is measured from the step that was planned, which `until` may have cut short.
    factor = min(for_accuracy, max(for_convergence, 0.8))
    now.next_step = min(now.step * factor, growth * now.next_step)
    _choose_method(now, for_convergence < 0.8 * for_accuracy, stiffness)
    return True
