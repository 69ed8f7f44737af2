"""Dense output: follow a particle, and read its path at any time off the steps' polynomials.

    w(t + τh) = w + Σ_s ℓ_s(τ) (W_s - w),    and ẇ likewise from U

ℓ_s is the polynomial of degree 8 that is 1 at stage s, and 0 at the others and at τ = 0.
"""

from typing import NamedTuple

import numpy as np

from bclwidgets.jit import ENTRY, INNER, kernel

from ..lanes import WIDTH, Lanes, dot, last, load, spread, store, total
from .collocation import Stages
from .field import Field, forces
from .particle import MOVING, Particle, accept, start
from .radau import NODES, QUADRATURE
from .step_control import propose

TIME, DISSIPATED, SUPPLIED, WEIGHTS = range(4)  # the columns of `Output.table`
WRITTEN, ON_GRID = range(2)  # of `Output.counts`
SHIFTS, INCREMENTS, POSITIONS, GRADIENTS = range(4)  # of `Output.curves`
_SAMPLES_PER_STEP = 8
_GOLDEN = (5**0.5 - 1) / 2

# From a change at each stage to the coefficients of change/τ in powers of 2τ - 1.
_TO_POWERS = (np.linalg.inv(np.vander(2 * NODES - 1)) / NODES).T.copy()


class Output(NamedTuple):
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
def _write(field: Field, particle: Particle, output: Output, time: float) -> None:
    """Add a row. D and W are integrated from the step's start to `time`, like a step of its own."""
    now, size = particle.state[0], len(particle.mass)
    row, elapsed = output.table[output.counts[WRITTEN]], time - now.time
    curves, fractions = output.curves, load(NODES, 0) * (elapsed / now.step)
    twice_kinetic, power = spread(0.0), spread(0.0)
    for i in range(size):
        position = particle.position[i] + _change(curves[SHIFTS], i, fractions)
        velocity = particle.velocity[i] + _change(curves[INCREMENTS], i, fractions)
        twice_kinetic += particle.mass[i] * velocity * velocity
        store(curves[POSITIONS], i, position)
        row[WEIGHTS + i], row[WEIGHTS + size + i] = last(position), last(velocity)
    if output.driven:
        times = now.time + elapsed * load(NODES, 0)
        power = forces(field, times, curves[POSITIONS], curves[GRADIENTS])[1]
    weights = elapsed * load(QUADRATURE, 0)
    row[TIME], row[SUPPLIED] = time, now.supplied + total(power * weights)
    row[DISSIPATED] = now.dissipated + now.beta * total(twice_kinetic * weights)
    output.counts[WRITTEN] += 1
    now.work += now.cost if output.driven else 8 * size


@kernel(**INNER)
def _next_time(output: Output, step: float, step_start: float) -> float:
    written, on_grid = output.counts[WRITTEN], output.counts[ON_GRID]
    if on_grid == len(output.grid):
        return np.inf
    extra = written - on_grid
    if written == 0 or extra >= output.spare:
        return output.grid[on_grid]
    gap = step / _SAMPLES_PER_STEP
    if 2 * extra > output.spare:
        # Too many swings to follow. Uneven gaps cannot lock on to them, so their envelope shows.
        gap = max(gap, output.grid[-1] / output.spare * (1.5 + 2 * (extra * _GOLDEN % 1)))
    return min(output.grid[on_grid], max(output.table[written - 1, TIME] + gap, step_start))


@kernel(**ENTRY)
def integrate(
    field: Field, particle: Particle, stages: Stages, output: Output, work: float
) -> bool:
    """Go on for about `work`. Returns whether the grid's end has been reached."""
    now, end, counts = particle.state[0], particle.state[1], output.counts
    if now.work == 0:
        start(field, particle, stages)
    work += now.work
    while now.status == MOVING and now.time < now.duration and now.work < work:
        if not propose(field, particle, stages, now.duration):
            break
        time = _next_time(output, now.step, now.time)
        for i in range(len(particle.mass) if time <= end.time else 0):
            shift = load(stages.position, i) - particle.position[i]
            store(output.curves[SHIFTS], i, dot(shift, _TO_POWERS))
            store(output.curves[INCREMENTS], i, dot(load(stages.increment, i), _TO_POWERS))
        while time <= end.time:
            _write(field, particle, output, time)
            counts[ON_GRID] += time == output.grid[counts[ON_GRID]]
            time = _next_time(output, now.step, now.time)
        accept(particle, stages)
    return now.time == now.duration and now.status == MOVING
