"""How long learning takes, against the friction."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..motion.run import REMAINDER, Run
from ..motion.simulation import simulate
from ..potentials.potential import Potential, checked_potential

_LONGER_TRIES = 12
_FURTHER_DECADES = 6
_DECADE = np.geomspace(1, 10, 11)[1:]


class LearningTimes(NamedTuple):
    betas: np.ndarray  # those given, and more around the best
    times: np.ndarray  # infinite where learning does not end
    best_beta: float  # NaN if no β is best: learning never ends, or more friction always helps
    best_time: float


def learning_times(
    potential: Potential,
    position: ArrayLike,
    betas: ArrayLike | None = None,
    *,
    velocity: ArrayLike | None = None,
    mass: ArrayLike = 1.0,
) -> LearningTimes:
    """`Run.learning_time` for each β, and the best β in their range.

    By default they cover three decades that suit the landscape, and more until the best is inside.
    """
    if checked_potential(potential).depends_on_time:
        raise ValueError("Learning ends only on a fixed potential. Take t out of the formula.")
    let_go = functools.partial(simulate, potential, position, velocity=velocity, mass=mass)
    times: dict[float, float] = {}

    def measure(frictions: np.ndarray, guess: float) -> float:
        """Add these to `times`, and return the best β so far."""
        for beta in frictions.tolist():
            times[beta] = guess = _time_at(let_go, beta, guess)
        return min(times, key=times.__getitem__)

    given = _usual_betas(let_go) if betas is None else checks.finite_array("betas", betas)
    if not 1 <= given.size <= 1000:
        raise ValueError(f"betas must have from 1 to 1,000 values, not {given.size:,}.")
    best = measure(np.unique(given), 0.0)
    found = 0 < times[best] < math.inf
    if found and betas is None:
        for _ in range(_FURTHER_DECADES):
            if found := min(times) < best < max(times):
                break
            best = measure(best * _DECADE if best == max(times) else best / _DECADE, times[best])
    for _ in range(3 if found else 0):
        below = max((beta for beta in times if beta < best), default=best)
        above = min((beta for beta in times if beta > best), default=best)
        between = np.linspace([below, best], [best, above], 5)[1:-1]
        best = measure(np.setdiff1d(between, list(times)), times[best])
    known = np.array(sorted(times.items()))
    return LearningTimes(known[:, 0], known[:, 1], best if found else math.nan, times[best])


def _time_at(let_go: Callable[..., Run], beta: float, guess: float) -> float:
    if checks.non_negative("beta", beta) == 0:
        return math.inf
    # Friction takes at most 2β times the energy in a unit of time, and on average half that.
    duration = 1.5 * max(-math.log(REMAINDER) / beta, guess if guess < math.inf else 0)
    for _ in range(_LONGER_TRIES):
        duration = min(max(duration, 1 / checks.LARGEST), checks.LARGEST)
        run = let_go(beta=beta, duration=duration, points=400, tolerance=1e-5)
        if run.learning_time is not None:
            return run.learning_time
        if run.available_energy is None:
            break
        duration *= 4
    return math.inf


def _usual_betas(let_go: Callable[..., Run]) -> np.ndarray:
    """0.1 to 100, unless the motion is so fast or slow that other decades suit it better."""
    start = let_go(beta=0.0, duration=1 / checks.LARGEST, points=2)
    push = start.potential.gradient(start.position[0]) ** 2 @ (1 / start.mass)
    # In a bowl, from rest, this is the angular frequency.
    rate = math.sqrt(push / (2 * start.available_energy)) if start.available_energy else 0
    decades = round(math.log10(rate)) if 0 < rate < math.inf else 0
    return np.geomspace(0.1, 100, 31) * 10.0 ** (0 if -1 < decades < 3 else np.clip(decades, -6, 6))
