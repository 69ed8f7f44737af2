"""Follow a particle and write down its path, from the polynomials that the steps leave behind."""

from typing import NamedTuple

import numpy as np

from bclwidgets.jit import kernel
from bclwidgets.mechanics.collocation import Stages
from bclwidgets.mechanics.field import Field, forces
from bclwidgets.mechanics.integrator import propose
from bclwidgets.mechanics.lanes import (
    ENTRY,
    INNER,
    WIDTH,
    Lanes,
    dot,
    last,
    load,
    spread,
    store,
    total,
)
from bclwidgets.mechanics.particle import MOVING, Particle, accept, start
from bclwidgets.mechanics.radau import NODES, QUADRATURE

_SAMPLES_PER_STEP = 8
_GOLDEN = (5**0.5 - 1) / 2

# From a change at each stage to the coefficients of change/τ in powers of 2τ - 1.
_TO_POWERS = (np.linalg.inv(np.vander(2 * NODES - 1)) / NODES).T.copy()


class Samples(NamedTuple):
    table: np.ndarray  # rows × (time, dissipated, supplied, positions, velocities)
    grid: np.ndarray  # the times that must be sampled
    counts: np.ndarray  # rows written, times of the grid among them
    curves: np.ndarray  # 4 × weights × 8: polynomials of w and ẇ, and room to call `forces`
    spare: int  # how many rows may go to times between those of the grid
    driven: bool  # does V depend on time?


@kernel(**INNER)
def _change(curves: np.ndarray, i: int, fraction: Lanes) -> Lanes:
    centred = 2.0 * fraction - 1.0
    result = spread(curves[i, 0])
    for k in range(1, WIDTH):
        result = result * centred + curves[i, k]
    return result * fraction


@kernel(**INNER)
def _write(field: Field, particle: Particle, samples: Samples, time: float) -> None:
    """Add a row. D and W are integrated from the step's start to `time`, like a step of its own."""
    now, size = particle.state[0], len(particle.mass)
    row, elapsed = samples.table[samples.counts[0]], time - now.time
    shifts, boosts, positions = samples.curves[0], samples.curves[1], samples.curves[2]
    fractions = load(NODES, 0) * (elapsed / now.step)
    twice_kinetic, power = spread(0.0), spread(0.0)
    for i in range(size):
        position = particle.position[i] + _change(shifts, i, fractions)
        velocity = particle.velocity[i] + _change(boosts, i, fractions)
        twice_kinetic += particle.mass[i] * velocity * velocity
        store(positions, i, position)
        row[3 + i], row[3 + size + i] = last(position), last(velocity)
    if samples.driven:
        power = forces(field, now.time + elapsed * load(NODES, 0), positions, samples.curves[3])[1]
    row[0] = time
    row[1] = now.dissipated + elapsed * now.beta * total(twice_kinetic * load(QUADRATURE, 0))
    row[2] = now.supplied + elapsed * total(power * load(QUADRATURE, 0))
    samples.counts[0] += 1
    now.work += now.cost if samples.driven else 8 * size


@kernel(**INNER)
def _next_time(samples: Samples, step: float, step_start: float) -> float:
    written, on_grid = samples.counts[0], samples.counts[1]
    if on_grid == len(samples.grid):
        return np.inf
    extra = written - on_grid
    if written == 0 or extra >= samples.spare:
        return samples.grid[on_grid]
    gap = step / _SAMPLES_PER_STEP
    if 2 * extra > samples.spare:
        # Too many swings to follow. Uneven gaps cannot lock on to them, so their envelope shows.
        gap = max(gap, samples.grid[-1] / samples.spare * (1.5 + 2 * (extra * _GOLDEN % 1)))
    return min(samples.grid[on_grid], max(samples.table[written - 1, 0] + gap, step_start))


@kernel(**ENTRY)
def travel(field: Field, particle: Particle, stages: Stages, samples: Samples, work: float) -> bool:
    """Go on for about `work`. Returns whether the grid's end has been reached."""
    now, end, counts = particle.state[0], particle.state[1], samples.counts
    if now.work == 0:
        start(field, particle, stages)
    work += now.work
    while now.status == MOVING and now.time < now.duration and now.work < work:
        if not propose(field, particle, stages, now.duration):
            break
        time = _next_time(samples, now.step, now.time)
        for i in range(len(particle.mass) if time <= end.time else 0):
            shift = load(stages.position, i) - particle.position[i]
            store(samples.curves[0], i, dot(shift, _TO_POWERS))
            store(samples.curves[1], i, dot(load(stages.boost, i), _TO_POWERS))
        while time <= end.time:
            _write(field, particle, samples, time)
            counts[1] += time == samples.grid[counts[1]]
            time = _next_time(samples, now.step, now.time)
        accept(particle, stages)
    return now.time == now.duration and now.status == MOVING
