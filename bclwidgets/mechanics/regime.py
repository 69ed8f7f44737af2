"""How a particle settles: the minimum that it is heading for, and the damping of each mode."""

from dataclasses import dataclass

import numpy as np

from bclwidgets.mechanics.potential import Potential

CRITICAL_BAND = 0.01  # β this close to critical, relatively, counts as critical
_MAX_WEIGHTS = 300
_LENGTHS = np.append(0.5 ** np.arange(31), 0)[:, None]  # of a Newton step, tried all at once


@dataclass(frozen=True, eq=False)
class Regime:
    """The normal modes at a minimum, slowest first."""

    minimum: np.ndarray
    frequencies: np.ndarray  # ω = √(k/μ), without friction
    directions: np.ndarray  # modes × weights, each of unit length
    beta: float

    @property
    def critical_frictions(self) -> np.ndarray:
        return 2 * self.frequencies

    @property
    def names(self) -> tuple[str, ...]:
        """For each mode: under-damped, critically damped or over-damped."""
        excess = self.beta / self.critical_frictions - 1
        sides = np.sign(excess).astype(int) * (abs(excess) > CRITICAL_BAND)
        return tuple(
            ("under-damped", "critically damped", "over-damped")[side + 1] for side in sides
        )

    def __str__(self) -> str:
        slowest, fastest = self.names[0], self.names[-1]
        if slowest == fastest:
            return slowest
        return f"{slowest} in the slowest mode, {fastest} in the fastest"


def minimum_below(potential: Potential, position: np.ndarray, fallen: float) -> np.ndarray | None:
    """The minimum downhill of `position`, by damped Newton steps. None if there seems to be none.

    The search ends once a step gains next to nothing beside the energy `fallen` so far.
    """
    if potential.depends_on_time or len(position) > _MAX_WEIGHTS:
        return None
    for _ in range(100):
        hessian, gradient = potential.hessian(position), potential.gradient(position)
        if not (np.isfinite(hessian).all() and np.isfinite(gradient).all()):
            return None
        curvatures, axes = np.linalg.eigh(hessian)
        size = 1 + abs(position).max()
        # The floor keeps a step short where V is flat, so that it stays in its own basin.
        floor = abs(gradient @ axes) / (0.2 * size) + 1e-300
        step = axes @ (gradient @ axes / np.maximum(abs(curvatures), floor))
        trials = position - _LENGTHS * step
        values = potential(trials)
        best = np.nanargmin(values)
        position, gain = trials[best], values[-1] - values[best]
        fallen += gain
        if gain <= 1e-15 * fallen or abs(step).max() < 1e-7 * size:
            break
    on_ridge = curvatures[0] < -1e-3 * abs(curvatures[-1])
    return None if on_ridge or not gain <= 1e-5 * fallen else position


def regime_at(
    potential: Potential, minimum: np.ndarray, mass: np.ndarray, beta: float
) -> Regime | None:
    """None unless V is a bowl at `minimum`: neither flat in some direction nor a corner."""
    root = np.sqrt(mass)
    fine, coarse = potential.hessian(minimum), potential.hessian(minimum, nudge=3e-5)
    if not np.isfinite([fine, coarse]).all():
        return None
    curvatures, check = np.linalg.eigvalsh([fine, coarse])
    if curvatures[0] <= 1e-12 * curvatures[-1] or not np.allclose(curvatures, check, 1e-2, 0):
        return None
    if abs(np.linalg.solve(fine, potential.gradient(minimum))).max() > 1e-4 * (
        1 + abs(minimum).max()
    ):
        return None  # V only flattens out, as e^-x does
    squares, axes = np.linalg.eigh(fine / np.outer(root, root))
    if squares[0] <= 0:
        return None
    directions = axes.T / root
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return Regime(minimum, np.sqrt(squares), directions, beta)
