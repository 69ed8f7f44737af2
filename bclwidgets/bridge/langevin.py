"""Kernels that follow μ dv = -(βμv + ∇V) dt + √(2βμΘ) dB.

A step is half a push, half a drift, friction and heat solved exactly, half a drift and half a push:
Leimkuhler and Matthews' BAOAB splitting. No step is rejected, so the path is the motion itself.
"""

import math
from typing import NamedTuple

import numpy as np

from .forces import Field, feel
from bclwidgets.concepts.model.likelihood import INNER
from bclwidgets.concepts.model.problem import Model
from bclwidgets.jit import kernel


class Bath(NamedTuple):
    beta: float
    mass: float
    heat: float
    stride: float  # the length of a step, for a stiffness of 1


class Particle(NamedTuple):
    position: np.ndarray  # 2 × features
    velocity: np.ndarray
    time: np.ndarray  # one number


class Record(NamedTuple):
    """One row for each time. A sum is an integral over the time since the row before."""

    time: np.ndarray
    position: np.ndarray
    kinetic: np.ndarray
    potential: np.ndarray
    inness: np.ndarray
    kinetic_sum: np.ndarray
    inness_sum: np.ndarray


@kernel(**INNER)
def _stiffness(model: Model, bath: Bath, particle: Particle, field: Field, ahead: float) -> float:
    """About the largest curvature of V here. In m, V is a crease of slope nτ, and 1/nτ wide."""
    n, worst = len(model.examples), 0.0
    for j in range(len(field.precision)):
        tau = field.precision[j] * (1 + ahead * particle.velocity[1, j])
        crease, wall = (n * tau) ** 2, tau / model.scale + abs(field.gradient[1, j])
        # A fast particle must not leap into the wall, which rises as e^s.
        worst = max(worst, crease + wall + bath.mass * particle.velocity[1, j] ** 2)
    return worst + n + 1 / model.sd**2


@kernel(**INNER)
def _move(
    bath: Bath, particle: Particle, field: Field, noise: np.ndarray, dt: float, h: float
) -> float:
    """All of a step but its last push. Returns the kinetic energy in mid-step."""
    position, velocity, kinetic = particle.position, particle.velocity, 0.0
    kept = math.exp(-bath.beta * dt)
    jolt = math.sqrt((1 - kept * kept) * bath.heat / bath.mass)
    for row in range(2):
        for j in range(position.shape[1]):
            before = velocity[row, j] - 0.5 * h * field.gradient[row, j] / bath.mass
            after = kept * before + jolt * noise[row, j]
            position[row, j] += 0.5 * h * (before + after)
            velocity[row, j] = after
            kinetic += 0.25 * bath.mass * (before * before + after * after)
    return kinetic


@kernel(**INNER)
def _write(record: Record, row: int, bath: Bath, particle: Particle, field: Field) -> None:
    for part in range(2):
        for j in range(particle.position.shape[1]):
            record.position[row, part, j] = particle.position[part, j]
            record.kinetic[row] += 0.5 * bath.mass * particle.velocity[part, j] ** 2
    for i in range(record.inness.shape[1]):
        record.inness[row, i] = field.inness[i]


@kernel(_nrt=False)
def advance(
    model: Model,
    bath: Bath,
    particle: Particle,
    field: Field,
    noise: np.ndarray,
    record: Record,
    row: int,
) -> int:
    """Take a step for each row of `noise`, filling `record` from `row`. Returns the next row."""
    potential, step = feel(model, particle.position, field), 0
    while row < len(record.time):
        left = record.time[row] - particle.time[0]
        if left <= 0:
            _write(record, row, bath, particle, field)
            record.potential[row] = potential
            row += 1
            continue
        if step == len(noise):
            break
        safe = 0.0
        for _ in range(2):
            safe = bath.stride / math.sqrt(_stiffness(model, bath, particle, field, safe / 2))
        steps = np.ceil(left / (safe * math.sqrt(1 + (0.5 * bath.beta * safe) ** 2)))
        dt = left / steps
        # Pushing and drifting for h ≤ dt keeps the speed of creeping and of diffusion exact at any
        # friction, so strong friction needs no short steps.
        half = 0.5 * bath.beta * dt
        h = dt * math.sqrt(math.tanh(half) / half) if half > 1e-8 else dt
        sums = record.inness_sum[row]
        for i in range(len(sums)):
            sums[i] += dt * field.inness[i]
        record.kinetic_sum[row] += dt * _move(bath, particle, field, noise[step], dt, h)
        potential = feel(model, particle.position, field)
        for part in range(2):
            for j in range(len(field.precision)):
                particle.velocity[part, j] -= 0.5 * h * field.gradient[part, j] / bath.mass
        particle.time[0] = particle.time[0] + dt if steps > 1 else record.time[row]
        step += 1
    return row
