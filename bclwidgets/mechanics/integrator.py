"""The integrator behind `simulate` and the agent: steps with error control, and the ledger."""

import math
from typing import NamedTuple

import numpy as np

from bclwidgets.jit import kernel
from bclwidgets.mechanics.collocation import (
    AT_START,
    NODES,
    QUADRATURE,
    SPECTRAL_RADIUS,
    Stages,
    begin,
    improve,
    measure_hessian,
)
from bclwidgets.mechanics.field import Field, forces
from bclwidgets.mechanics.lanes import INNER, WIDTH, last, load, rows, spread, total

MOVING, DIVERGED, STUCK = range(3)

# Work is counted in vector operations, which take a nanosecond or so each.
WORK_PER_PIECE = 3e7

_MAX_ITERATIONS = 14
_MAX_COUPLED = 200  # weights: factorising the Hessian of more would not fit in one piece
_ROUNDING = 1e-15
_RUNAWAY = 1e9  # a run diverges when both its reach and its energy have grown this many times

_STATE = np.dtype(
    [
        (name, float)
        for name in (
            *("beta", "duration", "tolerance", "cost", "price", "strictness"),  # settings
            *("time", "kinetic", "potential", "dissipated", "supplied"),  # the ledger
            *("initial", "turnover", "far"),  # E(0), the most energy yet in play, a runaway
            *("step", "next_step", "power", "next_power", "strain", "coupled"),
            *("just_kicked", "step_after_kick"),
            *("steps", "work", "status"),
        )
    ]
)


class Particle(NamedTuple):
    position: np.ndarray
    velocity: np.ndarray
    gradient: np.ndarray
    mass: np.ndarray
    state: np.ndarray  # one record of _STATE


def release(
    position: np.ndarray,
    velocity: np.ndarray,
    mass: np.ndarray,
    *,
    beta: float,
    duration: float,
    tolerance: float,
    cost: float,
    interpolated: bool,
) -> tuple[Particle, Stages]:
    """A particle at time 0, and room for its steps. `cost` is the work of one call of `forces`."""
    size = len(position)
    cost += 30 * size + 50
    coupled_size = size if size <= _MAX_COUPLED else 0
    # How many times dearer a step is with the Hessian. With few weights it is cheaper.
    price = 0 if size <= WIDTH else 1 + size / 50 + (size**3 / 6 + 3 * size**2) / cost
    price = price if coupled_size else math.inf
    state = np.zeros(1, _STATE)
    # The error inside a step is about this share of the defect. That at its end is far smaller.
    strictness = 0.02 if interpolated else 2e-4
    state.view(float)[:6] = beta, duration, tolerance / 2, cost, price, strictness
    room = rows(5 * size + coupled_size**2)
    per_weight = room[: 5 * size].reshape(5, size, WIDTH)
    stages = Stages(*per_weight, np.zeros((coupled_size, coupled_size)), room[5 * size :])
    return Particle(position.copy(), velocity.copy(), np.zeros(size), mass, state), stages


@kernel(**INNER)
def start(field: Field, particle: Particle, stages: Stages) -> None:
    """Open the ledger."""
    now = particle.state[0]
    for i in range(len(particle.mass)):
        for k in range(WIDTH):
            stages.position[i, k] = particle.position[i]
    value, power = forces(field, spread(0.0), stages.position, stages.gradient)
    now.potential, now.power = last(value), last(power)
    push = 0.0
    for i in range(len(particle.mass)):
        particle.gradient[i] = stages.gradient[i, 0]
        now.kinetic += 0.5 * particle.mass[i] * particle.velocity[i] ** 2
        now.far = max(now.far, _RUNAWAY * (1 + abs(particle.position[i])))
        push += particle.gradient[i] ** 2 / particle.mass[i]
    now.initial, now.turnover = now.kinetic + now.potential, now.kinetic
    if not abs(now.initial) + push < math.inf:
        now.status = DIVERGED
    rate = now.beta + math.sqrt(push / (abs(now.initial) + 1e-300))
    now.next_step = max(1 / (rate + 10 / now.duration), 1e-12 * now.duration)
    now.coupled = now.price == 0


@kernel(**INNER)
def _attempt(field: Field, particle: Particle, stages: Stages, h: float) -> tuple[float, ...]:
    """Solve for the stages of a step h.

    Returns the error over what is allowed (infinite if the iteration failed), the iteration's rate
    of convergence, and T, V, ΔD and ΔW at the step's end.
    """
    now, mass = particle.state[0], particle.mass
    beta, coupled = now.beta, now.coupled > 0
    quadrature = load(QUADRATURE, 0)
    # Errors of velocity are weighed as energy: what they add to T, and to D over the step.
    weight = 1 + h * beta
    # The shares of all steps add up to about 1, however many there turn out to be.
    share = 0.5 * h / now.duration + 0.06 / (now.steps + 50)
    drift = abs(now.kinetic + now.potential + now.dissipated - now.supplied - now.initial)

    drag = begin(particle, stages, beta, h, coupled)
    change = rate = noise = 0.0
    vigour = motion = balance = allowed = blur = 0.0
    for iteration in range(_MAX_ITERATIONS):
        previous, change = (
            change,
            math.sqrt(weight * improve(particle, stages, beta, h, drag, coupled)),
        )
        value, power = forces(
            field, now.time + h * load(NODES, 0), stages.position, stages.gradient
        )
        now.work += now.cost * (1 + now.price * coupled)
        twice_kinetic, extent = spread(0.0), 0.0
        for i in range(len(mass)):
            velocity = particle.velocity[i] + load(stages.boost, i)
            twice_kinetic += mass[i] * velocity * velocity
            extent += mass[i] * particle.position[i] ** 2
        vigour = total(twice_kinetic * quadrature)
        if iteration == 0:
            continue
        motion = math.sqrt(weight * vigour)
        scale = max(now.turnover, 0.5 * motion * motion) + 1e-300
        # Velocities that would move no weight by more than its rounding are noise.
        noise = 10 * _ROUNDING * math.sqrt(weight * extent) / h + 1e3 * _ROUNDING * motion
        balance = now.tolerance * min(
            scale, max(abs(now.initial) + abs(now.supplied), 1e-3 * scale)
        )
        # Leaks mostly cancel, so a step may also draw on what the books have to spare.
        allowed = balance * share + 0.03 * max(0.4 * balance - drift, 0.0)
        blur = min(now.tolerance * math.sqrt(scale), balance / (motion + 1e-300))
        # The first correction only undid the guess, so it tells nothing of the rate.
        rate = change / (previous + 1e-300) if iteration > 1 else 0.0
        left = change * (0.3 if iteration == 1 else min(2 * rate, 1.0))
        if left <= noise + min(0.03 * blur, 0.3 * allowed / (motion + 1e-300)):
            break
        if not (rate < 0.7 and change < math.inf) or iteration == _MAX_ITERATIONS - 1:
            return math.inf, 1.0, 0.0, 0.0, 0.0, 0.0

    # The polynomials obey the equations at the stages. How badly do they at the step's start?
    defect = 0.0
    for i in range(len(mass)):
        slip = total(load(stages.boost, i) * load(AT_START, 0))
        jolt = total((load(stages.gradient, i) - particle.gradient[i]) * load(AT_START, 0))
        miss = h * (beta * slip + jolt / mass[i]) / (1 + 0.3 * h * beta)
        defect += mass[i] * (miss * miss + 6 * slip * slip)
    defect = math.sqrt(weight * defect)
    kinetic, potential = 0.5 * last(twice_kinetic), last(value)
    dissipated, supplied = h * beta * vigour, h * total(power * quadrature)
    leak = abs(kinetic - now.kinetic + (potential - now.potential) + dissipated - supplied)
    if not leak + defect < math.inf:
        return math.inf, 1.0, 0.0, 0.0, 0.0, 0.0
    # While the books balance, a leak that the defects cannot explain is taken for rounding
    # inside V, which no step size would cure.
    unsteady = h * abs(total(power * load(AT_START, 0)) - now.power)
    if drift + leak < max(0.3 * balance, 1e-9):
        leak = min(leak, defect * motion + unsteady)
    rounding = noise * motion + 10 * _ROUNDING * abs(potential)
    error = max(
        now.strictness * defect / (blur + noise + 1e-300), leak / (allowed + rounding + 1e-300)
    )
    now.next_power = last(power)
    return error, rate, kinetic, potential, dissipated, supplied


@kernel(**INNER)
def propose(field: Field, particle: Particle, stages: Stages, until: float) -> tuple[float, ...]:
    """Find a step that is accurate enough and ends by `until`, and leave it in `stages`.

    Returns its end time and T, V, ΔD, ΔW, for `accept`. If there is none, sets the status.
    """
    now = particle.state[0]
    stiffness = 0.0
    if now.coupled:
        stiffness = measure_hessian(field, particle, stages, now.time)
    remaining, growth = until - now.time, 4.0
    while True:
        h = (
            remaining / np.ceil(remaining / now.next_step)
            if remaining < 3 * now.next_step
            else now.next_step
        )
        error, rate, kinetic, potential, dissipated, supplied = _attempt(field, particle, stages, h)
        if error <= 1:
            break
        now.strain += 2 * (error == math.inf)
        now.next_step, growth = (
            h * (0.4 if error == math.inf else max(0.8 * error**-0.125, 0.2)),
            1.0,
        )
        if not now.next_step > _ROUNDING * now.time + 1e-100:
            now.status = STUCK
            return now.time, 0.0, 0.0, 0.0, 0.0

    for_accuracy = 0.85 / math.sqrt(math.sqrt(math.sqrt(error + 1e-12)))
    for_convergence = math.sqrt(0.15 / (rate + 1e-12))
    factor = min(for_accuracy, max(for_convergence, 0.8))
    # A step cut short by `until` says nothing against the longer one that was planned.
    now.step, now.next_step = h, min(h * factor, growth * now.next_step)

    # The Hessian is tried once slow convergence has cost as much as it would, and kept while it pays.
    if not now.coupled:
        now.strain = now.strain + 1 if for_convergence < 0.8 * for_accuracy else 0.9 * now.strain
    elif now.price > 0:
        reach = h * SPECTRAL_RADIUS
        pays = stiffness * reach * reach / (1 + now.beta * reach) > 0.3 * now.price
        now.strain = 8 * now.price if pays else now.strain - now.price
    now.coupled = now.price == 0 or now.strain > (0 if now.coupled else 8 * now.price)
    return until if h == remaining else now.time + h, kinetic, potential, dissipated, supplied


@kernel(**INNER)
def accept(particle: Particle, stages: Stages, step: tuple[float, ...]) -> None:
    """Move to the end of the step that `propose` found."""
    now = particle.state[0]
    now.time, now.kinetic, now.potential, dissipated, supplied = step
    now.dissipated += dissipated
    now.supplied += supplied
    now.power = now.next_power
    now.turnover = max(now.turnover, now.kinetic + now.dissipated, abs(now.supplied))
    now.steps += 1
    for i in range(len(particle.mass)):
        particle.position[i] = stages.position[i, WIDTH - 1]
        particle.velocity[i] += stages.boost[i, WIDTH - 1]
        particle.gradient[i] = stages.gradient[i, WIDTH - 1]
        if abs(particle.position[i]) > now.far and now.turnover > _RUNAWAY * abs(now.initial):
            now.status = DIVERGED
