"""How a particle settles in a bowl: the damping of each normal mode."""

from dataclasses import dataclass

import numpy as np

CRITICAL_BAND = 0.01  # β this close to critical, relatively, counts as critical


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


def regime_at(minimum: np.ndarray, hessian: np.ndarray, mass: np.ndarray, beta: float) -> Regime:
    root = np.sqrt(mass)
    # The singular values of H's root keep the slowest mode right, however unequal the masses.
    axes, frequencies, _ = np.linalg.svd(np.linalg.cholesky(hessian) / root[:, None])
    directions = axes.T[::-1] / root
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return Regime(minimum, frequencies[::-1], directions, beta)
