"""Step control: find the longest step that keeps both the path and the energy ledger right.

    error = max(defect / velocity tolerance, drift of T + V + D - W / its allowance)
    next step = step × safety × error^(-1/8),    and a step stands if error ≤ 1

An error δv of the velocities is measured as √((1 + hβ) Σμ δv²), which is the root of an energy:
what δv adds to T, and to D over a step h. `speed` is the same measure of the velocities.
"""

import math
from typing import Any

import numpy as np

from bclwidgets.jit import INNER, LARGE, kernel

from ..lanes import last, load, spread, total
from .collocation import SPECTRAL_RADIUS, Stages, begin, improve, measure_hessian
from .field import Field, forces, unseen
from .particle import STUCK, Particle
from .radau import AT_START, NODES, QUADRATURE

# The usual controller, as in SciPy's solve_ivp, which has 0.9, 0.2 and 10. The defect goes as h⁸.
SAFETY, RETRY_SAFETY, MIN_FACTOR, MAX_FACTOR = 0.85, 0.8, 0.2, 4.0
AFTER_FAILURE = 0.4  # the factor where there is no error to go by
MAY_HAVE_MISSED = 1e3  # the error given to a step that fails `unseen`: it is cut to a third

# Newton's method. These are empirical, and change the cost of a run but not its accuracy.
MAX_ITERATIONS, MAX_RATE, TARGET_RATE = 14, 0.7, 0.15  # a rate is the ratio of two corrections
FIRST_REMAINDER = 0.3  # of a correction, taken to be still to come while no rate is known
NEWTON_SHARE, NEWTON_DRIFT_SHARE = 0.2, 0.3  # of the two tolerances, for stopping early
HESSIAN_PAYS, HESSIAN_PATIENCE, FORGETTING = 0.3, 8.0, 0.9

# The ledger's budget. Shares by time sum to 0.25, and by step to 0.02 ln(steps / 50) < 0.22.
SHARE_BY_TIME, SHARE_BY_STEP, FIRST_STEPS = 0.25, 0.02, 50
RESERVE, DRAW_ON_RESERVE = 0.2, 0.03  # drifts mostly cancel, so a step may use some of what is left
LEAST_BUDGET = 1e-3  # of the energy in play, where E(0) is near 0
BALANCED = 0.15  # of the budget: below it, drift that no defect explains is taken for rounding

# Rounding, from float64's 2e-16 with room for sums of many terms.
ROUNDING = 1e-15
POSITION_ULPS, SPEED_ULPS, POTENTIAL_ULPS = 10, 1e3, 3
HIDDEN_ROUNDING = 1e-9  # V may be a small difference of large terms, as in x² - 2000x + 1e6
BRIEFEST = 1e-12  # a pulse shorter than this share of the time so far is lost in its rounding
TINY = 1e-300

# Empirical weights in the defect: of friction in damping it, and of a jump in velocity.
DAMPING_WEIGHT, JUMP_WEIGHT = 0.3, 6.0


@kernel(**INNER)
def _imbalance(ledger: Any, initial: float) -> float:
    """T + V + D - W - E(0). It steers the steps, and is never used to correct an entry."""
    return ledger.kinetic + ledger.potential + ledger.dissipated - ledger.supplied - initial


@kernel(**INNER)
def _budget(now: Any, scale: float) -> float:
    """The imbalance allowed in all: relative to E(0), unless far more energy is in play."""
    return now.tolerance * min(
        scale, max(abs(now.initial) + abs(now.supplied), LEAST_BUDGET * scale)
    )


@kernel(**INNER)
def _tolerances(particle: Particle, h: float, speed: float) -> tuple[float, float, float]:
    """For this step's error of velocity, its drift of energy, and Newton's unmade correction."""
    now = particle.state[0]
    scale = max(now.energy_scale, 0.5 * speed * speed)
    budget = _budget(now, scale)
    velocity = 0.5 * min(now.tolerance * math.sqrt(scale), budget / (speed + TINY))
    share = SHARE_BY_TIME * h / now.duration + SHARE_BY_STEP / (now.steps + FIRST_STEPS)
    reserve = max(RESERVE * budget - abs(_imbalance(now, now.initial)), 0.0)
    # Each weight and the time are rounded, and with them the velocities and V.
    extent, terms_of_v = 0.0, abs(now.potential) + abs(now.power) * now.time + scale
    for i in range(len(particle.mass)):
        extent += particle.mass[i] * particle.position[i] ** 2
        terms_of_v += abs(particle.gradient[i] * particle.position[i])
    ulps = POSITION_ULPS * math.sqrt((1 + h * now.beta) * extent) / h + SPEED_ULPS * speed
    noise = ROUNDING * ulps + TINY
    drift = budget * share + DRAW_ON_RESERVE * reserve + POTENTIAL_ULPS * ROUNDING * terms_of_v
    newton = min(NEWTON_SHARE * velocity, NEWTON_DRIFT_SHARE * drift / (speed + TINY))
    return velocity + noise, drift + TINY, newton + noise


@kernel(**INNER)
def _defect(particle: Particle, stages: Stages, h: float) -> float:
    """The polynomials obey the equations at the stages. How badly do they at the step's start?"""
    beta, mass, squares = particle.state[0].beta, particle.mass, 0.0
    for i in range(len(mass)):
        velocity_jump = total(load(stages.increment, i) * load(AT_START, 0))
        force_jump = total((load(stages.gradient, i) - particle.gradient[i]) * load(AT_START, 0))
        residual = (
            h * (beta * velocity_jump + force_jump / mass[i]) / (1 + DAMPING_WEIGHT * h * beta)
        )
        squares += mass[i] * (residual**2 + JUMP_WEIGHT * velocity_jump**2)
    return math.sqrt((1 + h * beta) * squares)


@kernel(**INNER)
def _attempt(field: Field, particle: Particle, stages: Stages, h: float) -> tuple[float, float]:
    """Solve for the stages of a step h, and fill in the ledger at its end.

    Returns its error, infinite if Newton's method failed, and that method's rate.
    """
    now, end = particle.state[0], particle.state[1]
    beta, coupled, quadrature = now.beta, now.uses_hessian > 0, load(QUADRATURE, 0)
    times = now.time + h * load(NODES, 0)
    drag = begin(particle, stages, beta, h, coupled)
    change = rate = speed = for_velocity = for_drift = for_newton = 0.0
    for iteration in range(MAX_ITERATIONS + 1):
        previous = change
        change = math.sqrt((1 + h * beta) * improve(particle, stages, beta, h, drag, coupled))
        value, power = forces(field, times, stages.position, stages.gradient)
        now.work += now.cost * (1 + now.hessian_cost if coupled else 1.0)
        if iteration == 0:  # it only replaced the guess, so it tells nothing of convergence
            continue
        twice_kinetic = spread(0.0)
        for i in range(len(particle.mass)):
            velocity = particle.velocity[i] + load(stages.increment, i)
            twice_kinetic += particle.mass[i] * velocity * velocity
        if iteration <= 2:
            speed = math.sqrt((1 + h * beta) * total(twice_kinetic * quadrature))
            for_velocity, for_drift, for_newton = _tolerances(particle, h, speed)
        rate = change / (previous + TINY) if iteration > 1 else 0.0
        if change * (FIRST_REMAINDER if iteration == 1 else min(2 * rate, 1.0)) <= for_newton:
            break
        if not (rate < MAX_RATE and change < math.inf) or iteration == MAX_ITERATIONS:
            return math.inf, 1.0

    end.kinetic, end.potential, end.power = 0.5 * last(twice_kinetic), last(value), last(power)
    end.dissipated = now.dissipated + h * beta * total(twice_kinetic * quadrature)
    end.supplied = now.supplied + h * total(power * quadrature)

    defect, imbalance = _defect(particle, stages, h), _imbalance(end, now.initial)
    drift = abs(imbalance - _imbalance(now, now.initial))
    if not drift + defect < math.inf:
        return math.inf, 1.0
    if abs(imbalance) < max(BALANCED * _budget(now, now.energy_scale), HIDDEN_ROUNDING):
        drift = min(drift, defect * speed + h * abs(total(power * load(AT_START, 0)) - now.power))
    error = max(now.defect_share * defect / for_velocity, drift / for_drift)
    if error <= 1 and h > BRIEFEST * now.time + 1e-30:
        force, height = unseen(field, particle.mass)
        if not (h * force <= for_velocity * math.sqrt(1 + h * beta) and height <= for_drift):
            return MAY_HAVE_MISSED, rate
    return error, rate


@kernel(**INNER)
def _choose_method(now: Any, held_back: bool, stiffness: float) -> None:
    """Try the Hessian once slow convergence has cost as much as it would. Keep it while it pays."""
    cost, score = now.hessian_cost, now.stiffness_score
    if cost == 0:
        return
    if now.uses_hessian:
        reach = now.step * SPECTRAL_RADIUS
        pays = stiffness * reach * reach / (1 + now.beta * reach) > HESSIAN_PAYS * cost
        now.stiffness_score = HESSIAN_PATIENCE * cost if pays else score - cost
        now.uses_hessian = now.stiffness_score > 0
    else:
        now.stiffness_score = score + 1 if held_back else FORGETTING * score
        now.uses_hessian = now.stiffness_score > HESSIAN_PATIENCE * cost


@kernel(**LARGE)
def propose(field: Field, particle: Particle, stages: Stages, until: float) -> bool:
    """Find a step that is accurate enough and ends by `until`, for `accept`. Is there one?"""
    now, end = particle.state[0], particle.state[1]
    stiffness = measure_hessian(field, particle, stages, now.time) if now.uses_hessian else 0.0
    remaining, growth = until - now.time, MAX_FACTOR
    while True:
        steps_left = np.ceil(remaining / now.next_step)  # the last few are made equal
        now.step = remaining / steps_left if steps_left <= 3 else now.next_step
        error, rate = _attempt(field, particle, stages, now.step)
        if error <= 1:
            break
        growth, failed = 1.0, error == math.inf
        now.stiffness_score += 2 * failed
        factor = AFTER_FAILURE if failed else max(RETRY_SAFETY * error ** (-1 / 8), MIN_FACTOR)
        now.next_step = now.step * factor
        if not now.next_step > ROUNDING * now.time + 1e-100:
            now.status = STUCK
            return False
    end.time = until if steps_left == 1 else now.time + now.step

    for_accuracy = SAFETY / math.sqrt(math.sqrt(math.sqrt(error + 1e-12)))
    for_convergence = math.sqrt(TARGET_RATE / (rate + 1e-12))
    # Growth is measured from the step that was planned, which `until` may have cut short.
    factor = min(for_accuracy, max(for_convergence, RETRY_SAFETY))
    now.next_step = min(now.step * factor, growth * now.next_step)
    _choose_method(now, for_convergence < RETRY_SAFETY * for_accuracy, stiffness)
    return True
