"""The state of a particle, with its energy ledger and what the integrator remembers about it.

T = ½ Σ μẇ²,    D = ∫ β Σ μẇ² dt,    W = ∫ ∂V/∂t dt,    T + V + D = E(0) + W
"""

import math
from typing import NamedTuple

import numpy as np

from bclwidgets.jit import INNER, LARGE, kernel

from ..lanes import WIDTH, last, rows, spread, store
from .collocation import Stages
from .field import Field, forces

MOVING, DIVERGED, STUCK = range(3)

WORK_PER_PIECE = 3e7  # work is counted in vector operations, of under a nanosecond each

_MAX_COUPLED = 200  # weights: factorising the Hessian of more would not fit in one piece
_RUNAWAY = 1e9  # a run diverges when both its reach and its energy have grown this many times

_DEFECT_SHARES = 2e-4, 0.02  # empirical: the error at a step's end, and inside it
_ENERGY_AT_REST = 1e-14  # errors need a scale, should a force set in later

_SETTINGS = (
    "beta",
    "duration",
    "tolerance",
    "defect_share",  # the error that matters in a step, as a share of its defect
    "cost",  # the work of one iteration without the Hessian
    "hessian_cost",  # how many times dearer an iteration is with it, or 0 if it always pays
)
_LEDGER = ("time", "kinetic", "potential", "dissipated", "supplied", "power")
_MEMORY = (
    "initial",  # E(0)
    "energy_scale",  # the most energy that has been in play
    "runaway",  # a weight beyond this has run away
    "step",  # the length of the step being tried, or just taken
    "next_step",
    "step_after_kick",
    "just_kicked",
    "uses_hessian",
    "stiffness_score",  # the evidence that it should use it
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
    state: np.ndarray  # two records of _STATE: now, and at the end of the step being tried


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
    coupled_size, hessian_cost = size, 1 + size / 50 + (size**3 / 6 + 3 * size**2) / cost
    if size <= WIDTH:
        hessian_cost = 0
    elif size > _MAX_COUPLED:
        coupled_size, hessian_cost = 0, math.inf
    settings = beta, duration, tolerance, _DEFECT_SHARES[interpolated], cost, hessian_cost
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
        now.runaway = max(now.runaway, _RUNAWAY * (1 + abs(particle.position[i])))
        push += particle.gradient[i] ** 2 / particle.mass[i]
    now.initial, now.energy_scale = now.kinetic + now.potential, max(now.energy_scale, now.kinetic)
    if now.energy_scale + push == 0:
        now.energy_scale = _ENERGY_AT_REST
    if not abs(now.initial) + push < math.inf:
        now.status = DIVERGED
    rate = now.beta + math.sqrt(push / (abs(now.initial) + 1e-300))
    now.next_step = max(1 / (rate + 10 / now.duration), 1e-12 * now.duration)
    now.uses_hessian = now.hessian_cost == 0


@kernel(**INNER)
def accept(particle: Particle, stages: Stages) -> None:
    """Move to the end of the step being tried."""
    now, end = particle.state[0], particle.state[1]
    now.time, now.kinetic, now.potential = end.time, end.kinetic, end.potential
    now.dissipated, now.supplied, now.power = end.dissipated, end.supplied, end.power
    now.energy_scale = max(now.energy_scale, now.kinetic + now.dissipated, abs(now.supplied))
    now.steps += 1
    energy_has_grown = now.energy_scale > _RUNAWAY * abs(now.initial)
    for i in range(len(particle.mass)):
        particle.position[i] = stages.position[i, WIDTH - 1]
        particle.velocity[i] += stages.increment[i, WIDTH - 1]
        particle.gradient[i] = stages.gradient[i, WIDTH - 1]
        if energy_has_grown and abs(particle.position[i]) > now.runaway:
            now.status = DIVERGED
