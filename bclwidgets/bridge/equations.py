"""The concept as a particle, in plain NumPy. The bridge's kernels are tested against these."""

import numpy as np


def precision_potential(s: float, shape: float, scale: float) -> float:
    """-log of the prior density of s = log τ, up to a constant, where τ is Gamma(shape, scale)."""
    return np.exp(s) / scale - shape * s


def jostle(
    velocity: np.ndarray, noise: np.ndarray, beta: float, mass: float, heat: float, dt: float
) -> np.ndarray:
    """The velocity after a time `dt` of friction and heat alone. `noise` is standard normal."""
    kept = np.exp(-beta * dt)
    return kept * velocity + np.sqrt((1 - kept**2) * heat / mass) * noise
