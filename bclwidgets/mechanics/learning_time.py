"""How long learning takes, against the friction."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.mechanics import checks
from bclwidgets.mechanics.potential import Potential, checked_potential
from bclwidgets.mechanics.run import REMAINDER
from bclwidgets.mechanics.simulation import simulate

_LONGER_TRIES = 12


class LearningTimes(NamedTuple):
    betas: np.ndarray  # those given, and more around the best
    times: np.ndarray  # infinite where learning does not end
    best_beta: float
    best_time: float


def learning_times(
    potential: Potential,
    position: ArrayLike,
    betas: ArrayLike | None = None,
    *,
    velocity: ArrayLike | None = None,
    mass: ArrayLike = 1.0,
) -> LearningTimes:
    """`Run.learning_time` for each β (by default from 0.1 to 100), and the best β."""
    if checked_potential(potential).depends_on_time:
        raise ValueError("Learning ends only on a fixed potential. Take t out of the formula.")
    betas = np.geomspace(0.1, 100, 31) if betas is None else checks.finite_array("betas", betas)
    if not 1 <= betas.size <= 1000:
        raise ValueError(f"betas must have from 1 to 1,000 values, not {betas.size:,}.")
    times: dict[float, float] = {}

    def time_at(beta: float, guess: float) -> float:
        if checks.non_negative("beta", beta) == 0:
            return math.inf
        # Friction takes at most 2β times the energy in a unit of time, and on average half that.
        duration = 1.5 * max(-math.log(REMAINDER) / beta, guess if guess < math.inf else 0)
        for _ in range(_LONGER_TRIES):
            run = simulate(
                potential,
                position,
                velocity=velocity,
                beta=beta,
                mass=mass,
                duration=min(duration, checks.LARGEST),
                points=400,
                tolerance=1e-5,
            )
            if run.learning_time is None and run.minimum is None:
                break
            if run.learning_time is None:
                duration *= 4
            elif 0 < run.learning_time < duration / 8:  # too few points before it to be exact
                duration = 2 * run.learning_time
            else:
                return run.learning_time
        return math.inf

    def measure(frictions: np.ndarray, guess: float) -> None:
        for beta in frictions.tolist():
            times[beta] = guess = time_at(beta, guess)

    measure(np.unique(betas), 0.0)
    for _ in range(2):
        best = min(times, key=times.__getitem__)
        below = max((beta for beta in times if beta < best), default=best)
        above = min((beta for beta in times if beta > best), default=best)
        between = np.linspace([below, best], [best, above], 5)[1:-1]
        measure(np.setdiff1d(between, list(times)), times[best])
    best = min(times, key=times.__getitem__)
    known = sorted(times)
    return LearningTimes(
        np.array(known), np.array([times[beta] for beta in known]), best, times[best]
    )
