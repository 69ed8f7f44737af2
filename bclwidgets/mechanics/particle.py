"""The state of a particle, with its energy ledger and what the integrator remembers about it."""

import math
from typing import NamedTuple

import numpy as np

from bclwidgets.jit import kernel
from bclwidgets.mechanics.collocation import Stages
from bclwidgets.mechanics.field import Field, forces
from bclwidgets.mechanics.lanes import INNER, LARGE, WIDTH, last, rows, spread, store

MOVING, DIVERGED, STUCK = range(3)

WORK_PER_PIECE = 3e7  # work is counted in vector operations, of under a nanosecond each

_MAX_COUPLED = 200  # weights: factorising the Hessian of more would not fit in one piece
_RUNAWAY = 1e9  # a run diverges when both its reach and its energy have grown this many times

_SETTINGS = (
    "beta",
    "duration",
    "tolerance",
    "strictness",  # the error that matters in a step, as a share of its defect
    "cost",  # the work of one iteration without the Hessian
    "price",  # how many times dearer an iteration is with it, or 0 if it is always worth having
)
_LEDGER = ("time", "kinetic", "potential", "dissipated", "supplied", "power")
_MEMORY = (
    "initial",  # E(0)
    "turnover",  # the most energy that has been in play
    "far",  # a weight beyond this has run away
    "step",  # the length of the step being tried, or just taken
    "next_step",
    "step_after_kick",
    "just_kicked",
    "coupled",  # is the Hessian in use?
    "strain",  # the evidence that it should be
    "steps",
    "work",
    "status",
)
_STATE = np.dtype([(name, float) for name in _SETTINGS + _LEDGER + _MEMORY])


class Particle(NamedTuple):
    position: np.ndarray
    velocity: np.ndarray
    gradient: np.ndarray
    mass: np.ndarray
    state: (
        np.ndarray
    )  # two records of _STATE: now, and the ledger at the end of the step being tried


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
    """A particle at time 0, and room for its steps.

    `cost` is the work of one call of `forces`. A path that is `interpolated` must be right inside
    each step, where the error is far greater than at its end.
    """
    size = len(position)
    cost += 30 * size + 50
    coupled_size, price = size, 1 + size / 50 + (size**3 / 6 + 3 * size**2) / cost
    if size <= WIDTH:
        price = 0
    elif size > _MAX_COUPLED:
        coupled_size, price = 0, math.inf
    settings = beta, duration, tolerance, 0.02 if interpolated else 2e-4, cost, price
    state = np.zeros(2, _STATE)
    state.view(float)[: len(settings)] = settings
    room = rows(5 * size + coupled_size**2)
    per_weight = room[: 5 * size].reshape(5, size, WIDTH)
    stages = Stages(*per_weight, np.zeros((coupled_size, coupled_size)), room[5 * size :])  # type: ignore[call-arg]
    return Particle(position.copy(), velocity.copy(), np.zeros(size), mass, state), stages


@kernel(**LARGE)
def start(field: Field, particle: Particle, stages: Stages) -> None:
    """Open the ledger, and guess a first step."""
    now = particle.state[0]
    for i in range(len(particle.mass)):
        store(stages.position, i, spread(particle.position[i]))
    value, power = forces(field, spread(0.0), stages.position, stages.gradient)
    now.potential, now.power = last(value), last(power)
    push = 0.0
    for i in range(len(particle.mass)):
        particle.gradient[i] = stages.gradient[i, 0]
        now.kinetic += 0.5 * particle.mass[i] * particle.velocity[i] ** 2
        now.far = max(now.far, _RUNAWAY * (1 + abs(particle.position[i])))
        push += particle.gradient[i] ** 2 / particle.mass[i]
    now.initial, now.turnover = now.kinetic + now.potential, max(now.turnover, now.kinetic)
    if now.turnover + push == 0:  # errors need a scale, should a force set in later
        now.turnover = 1e-14
    if not abs(now.initial) + push < math.inf:
        now.status = DIVERGED
    rate = now.beta + math.sqrt(push / (abs(now.initial) + 1e-300))
    now.next_step = max(1 / (rate + 10 / now.duration), 1e-12 * now.duration)
    now.coupled = now.price == 0


@kernel(**INNER)
def accept(particle: Particle, stages: Stages) -> None:
    """Move to the end of the step being tried."""
    now, end = particle.state[0], particle.state[1]
    now.time, now.kinetic, now.potential = end.time, end.kinetic, end.potential
    now.dissipated, now.supplied, now.power = end.dissipated, end.supplied, end.power
    now.turnover = max(now.turnover, now.kinetic + now.dissipated, abs(now.supplied))
    now.steps += 1
    for i in range(len(particle.mass)):
        particle.position[i] = stages.position[i, WIDTH - 1]
        particle.velocity[i] += stages.boost[i, WIDTH - 1]
        particle.gradient[i] = stages.gradient[i, WIDTH - 1]
        if abs(particle.position[i]) > now.far and now.turnover > _RUNAWAY * abs(now.initial):
            now.status = DIVERGED
