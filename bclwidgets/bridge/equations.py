"""A concept as a particle in plain NumPy. The kernels are tested against it.

μ dv = -(βμv + ∇V) dt + √(2βμΘ) dB,    where V = -log posterior over m and s = log τ.
"""

import numpy as np

from ..concepts import Prior
from ..concepts.equations import log_likelihood


def potential(points: np.ndarray, examples: list[int], position: np.ndarray, prior: Prior) -> float:
    """V at the position (m, s), up to a constant."""
    m, s = position
    by_precision = precision_potential(s, prior.precision_shape, prior.slab_scale(len(s)))
    by_prior = np.sum(0.5 * (m / prior.prototype_sd) ** 2 + by_precision)
    return by_prior - log_likelihood(points, examples, m, np.exp(s), prior)


def precision_potential(s: float, shape: float, scale: float) -> float:
    """-log of the prior density of s = log τ, up to a constant, where τ is Gamma(shape, scale)."""
    return np.exp(s) / scale - shape * s


def jostle(
    velocity: np.ndarray, noise: np.ndarray, beta: float, mass: float, heat: float, dt: float
) -> np.ndarray:
    """The velocity after a time `dt` of friction and heat alone. `noise` is standard normal."""
    kept = np.exp(-beta * dt)
    return kept * velocity + np.sqrt((1 - kept**2) * heat / mass) * noise
