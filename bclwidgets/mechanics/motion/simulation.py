"""`simulate`: let a particle go on a potential."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.pieces import Pieces, at_once, in_pieces

from .. import checks
from ..lanes import WIDTH, rows
from ..potentials.potential import Potential, checked_potential
from ..solver.dense_output import WEIGHTS, WRITTEN, Output, integrate
from ..solver.failure import check_progress
from ..solver.field import Field, evaluate
from ..solver.particle import WORK_PER_PIECE, release
from .run import Run

DENSE_CELLS = 600_000


@at_once
def simulate(
    potential: Potential,
    position: ArrayLike,
    *,
    velocity: ArrayLike | None = None,
    beta: float = 1.0,
    mass: ArrayLike = 1.0,
    duration: float = 50.0,
    points: int = 1000,
    dense: bool = False,
    tolerance: float = 1e-6,
) -> Pieces[Run]:
    """Solve ẅ + βẇ + (1/μ) ∂V/∂w = 0 from `position`, at rest unless `velocity` is given.

    `mass` is one number, or one for each weight. The path is reported at `points` evenly spaced
    times; `dense` adds times between them wherever the motion is fast. The energy balance holds to
    `tolerance` times E(0). Raises `SimulationError` if the run diverges or cannot be resolved.
    """
    weights = checked_potential(potential).weights
    size = len(weights)
    position = checks.per_weight("position", position, weights)
    at_rest = velocity is None
    velocity = np.zeros(size) if at_rest else checks.per_weight("velocity", velocity, weights)
    beta, mass = checks.non_negative("beta", beta), checks.masses(mass, weights)
    grid, tolerance = checks.time_grid(duration, points, size), checks.tolerance(tolerance)

    field = potential.field.private()
    particle, stages = release(
        position,
        velocity,
        mass,
        beta=beta,
        duration=grid[-1],
        tolerance=tolerance,
        cost=potential.cost,
        interpolated=True,
    )
    if potential.depends_on_time:
        particle.state["energy_scale"] = _least_energy(field, position, mass, grid[-1])
    spare = DENSE_CELLS // size if dense else 0
    table = np.empty((points + spare, WEIGHTS + 2 * size))
    counts = np.zeros(2, np.int64)
    output = Output(table, grid, counts, rows(4, size), spare, potential.depends_on_time)
    again = functools.partial(simulate, potential, beta=beta, mass=mass, tolerance=tolerance)
    while not integrate(field, particle, stages, output, WORK_PER_PIECE):
        check_progress(particle)
        yield Run(potential, beta, mass, table[: counts[WRITTEN]], again)
    run = Run(potential, beta, mass, table[: counts[WRITTEN]].copy() if dense else table, again)
    yield run
    return run


simulate_in_pieces = in_pieces(simulate)  # yields the run so far; the last is complete


def _least_energy(field: Field, position: np.ndarray, mass: np.ndarray, duration: float) -> float:
    """The energy by which errors are judged until more is in play.

    Long before sigmoid(t - 30) rises, its force is rounding error, which no step can follow to a
    millionth. Shaking the formula's constants shows how large the terms are that cancel in it.
    """
    shaken, times = field.private(), np.linspace(0, duration, WIDTH)
    shaken.tape.registers[:] *= 1 + 1e-7 * np.cos(np.arange(len(field.tape.registers)))[:, None]
    points = np.broadcast_to(position, (WIDTH, len(position)))
    with np.errstate(all="ignore"):
        change = evaluate(shaken, points, times)[1] - evaluate(field, points, times)[1]
        return float(np.nan_to_num(change**2 @ (1 / mass)).max().clip(1e-60, 1e-10))
