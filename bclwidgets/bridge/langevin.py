"""Kernels that follow μ dv = -(βμv + ∇V) dt + √(2βμΘ) dB, as `bridge/equations.py` states it.

A step is half a push, half a drift, friction and heat solved exactly, half a drift and half a push:
Leimkuhler and Matthews' BAOAB splitting. No step is rejected, so the path is the motion itself.
"""

import math
from typing import NamedTuple

import numpy as np

from ..concepts.model.likelihood import FASTMATH
from ..concepts.model.problem import Model
from ..jit import ENTRY, INNER, kernel
from .forces import Forces, S, compute_forces, potential


class Bath(NamedTuple):
    beta: float
    mass: float
    heat: float
    step_scale: float  # the length of a step, for a stiffness of 1


class State(NamedTuple):
    position: np.ndarray  # 2 × features
    velocity: np.ndarray
    time: np.ndarray  # one number
    forces: Forces


class Record(NamedTuple):
    """One row for each time. A sum is an integral over the time since the row before."""

    time: np.ndarray
    position: np.ndarray
    kinetic: np.ndarray
    potential: np.ndarray
    inness: np.ndarray
    kinetic_sum: np.ndarray
    inness_sum: np.ndarray


@kernel(**INNER, fastmath=FASTMATH)
def _stiffness(model: Model, bath: Bath, state: State, ahead: float) -> float:
    """About the largest curvature of V here."""
    n, worst = len(model.examples), 0.0
    for j in range(len(state.forces.precision)):
        tau = state.forces.precision[j] * (1 + ahead * state.velocity[S, j])
        # In m, V is a crease of slope nτ and 1/nτ wide. If the distance is squared it is a bowl,
        # with ridges between objects that steepen as τ².
        across = 2 * n * tau * (1 + tau) if model.squared else (n * tau) ** 2
        wall = tau / model.scale + abs(state.forces.gradient[S, j])
        # A fast particle must not leap into the wall, which rises as e^s.
        worst = max(worst, across + wall + bath.mass * state.velocity[S, j] ** 2)
    return worst + n + 1 / model.sd**2


@kernel(**INNER, fastmath=FASTMATH)
def _move(bath: Bath, state: State, noise: np.ndarray, dt: float, h: float) -> float:
    """All of a step but its last push. Returns the kinetic energy in mid-step."""
    position, velocity, kinetic = state.position, state.velocity, 0.0
    kept = math.exp(-bath.beta * dt)
    noise_sd = math.sqrt((1 - kept * kept) * bath.heat / bath.mass)
    for row in range(2):
        for j in range(position.shape[1]):
            before = velocity[row, j] - 0.5 * h * state.forces.gradient[row, j] / bath.mass
            after = kept * before + noise_sd * noise[row, j]
            position[row, j] += 0.5 * h * (before + after)
            velocity[row, j] = after
            kinetic += 0.25 * bath.mass * (before * before + after * after)
    return kinetic


@kernel(**INNER, fastmath=FASTMATH)
def _write(record: Record, row: int, bath: Bath, state: State) -> None:
    for part in range(2):
        for j in range(state.position.shape[1]):
            record.position[row, part, j] = state.position[part, j]
            record.kinetic[row] += 0.5 * bath.mass * state.velocity[part, j] ** 2
    for i in range(record.inness.shape[1]):
        record.inness[row, i] = state.forces.inness[i]


@kernel(**ENTRY)
def advance(
    model: Model, bath: Bath, state: State, noise: np.ndarray, record: Record, row: int
) -> int:
    """Take a step for each row of `noise`, filling `record` from `row`. Returns the next row."""
    position, forces = state.position, state.forces
    offset, step = compute_forces(model, position, forces), 0
    while row < len(record.time):
        left = record.time[row] - state.time[0]
        if left <= 0:
            _write(record, row, bath, state)
            record.potential[row] = potential(model, position, forces, offset)
            row += 1
            continue
        if step == len(noise):
            break
        safe = 0.0
        for _ in range(2):
            safe = bath.step_scale / math.sqrt(_stiffness(model, bath, state, safe / 2))
        steps = np.ceil(left / (safe * math.sqrt(1 + (0.5 * bath.beta * safe) ** 2)))
        dt = left / steps
        # Pushing and drifting for h ≤ dt keeps the speed of creeping and of diffusion exact at any
        # friction, so strong friction needs no short steps.
        half = 0.5 * bath.beta * dt
        h = dt * math.sqrt(math.tanh(half) / half) if half > 1e-8 else dt
        sums = record.inness_sum[row]
        for i in range(len(sums)):
            sums[i] += dt * forces.inness[i]
        record.kinetic_sum[row] += dt * _move(bath, state, noise[step], dt, h)
        offset = compute_forces(model, position, forces)
        for part in range(2):
            for j in range(len(forces.precision)):
                state.velocity[part, j] -= 0.5 * h * forces.gradient[part, j] / bath.mass
        state.time[0] = state.time[0] + dt if steps > 1 else record.time[row]
        step += 1
    return row
