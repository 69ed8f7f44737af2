"""The concept model in plain NumPy. The kernels are tested against it, and lessons set parts of it.

    τ_j = 0 with the spike probability p, and otherwise ~ Gamma(shape, scale)      precision
    m_j ~ Normal(0, sd)                                                            prototype
    g_i = floor + exp(-Σ_j τ_j |x_ij - m_j|)                                       in-ness
    P(an example is object i) = g_i / Σ_k g_k

`points` is x, objects × features, and `examples` lists some of its rows.
"""

import math

import numpy as np

from .model.prior import Prior


def log_prior(prototype: np.ndarray, precision: np.ndarray, p: float, prior: Prior) -> float:
    """The log prior of one hypothesis, given the spike probability."""
    shape, scale, sd = prior.precision_shape, prior.slab_scale(len(precision)), prior.prototype_sd
    normal = -0.5 * (prototype / sd) ** 2 - math.log(sd * math.sqrt(2 * math.pi))
    x = precision[precision > 0] / scale
    gamma = (shape - 1) * np.log(x) - x - math.lgamma(shape) - math.log(scale)
    return normal.sum() + gamma.sum() + np.log(np.where(precision > 0, 1 - p, p)).sum()


def city_block(points: np.ndarray, prototype: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """Σ_j τ_j |x_ij - m_j| for each object i."""
    return np.abs(points - prototype) @ precision


def squared_distance(
    points: np.ndarray, prototype: np.ndarray, precision: np.ndarray
) -> np.ndarray:
    """Σ_j τ_j (x_ij - m_j)² for each object i."""
    return (points - prototype) ** 2 @ precision


def share(x: np.ndarray, prototype: np.ndarray, precision: np.ndarray, prior: Prior) -> np.ndarray:
    """One feature's term in whichever of those sums the prior chooses."""
    return ((x - prototype) ** 2 if prior.distance == "squared" else abs(x - prototype)) * precision


def empty_share(known: np.ndarray) -> np.ndarray:
    """An empty cell's factor in g is the mean of the known cells', given along the last axis."""
    least = known.min(axis=-1, keepdims=True)
    return least - np.log(np.exp(least - known).mean(axis=-1, keepdims=True))


def raw_inness(distance: np.ndarray, floor: float | np.ndarray) -> np.ndarray:
    """g = floor + exp(-distance)."""
    return floor + np.exp(-distance)


def relative_inness(raw: np.ndarray) -> np.ndarray:
    """In-ness on a scale where the best member is 1."""
    return raw / raw.max()


def predictive(raw: np.ndarray) -> np.ndarray:
    """Each object's chance of being the next example."""
    return raw / raw.sum()


def strong_log_likelihood(raw: np.ndarray, examples: list[int]) -> float:
    """The log chance of drawing these examples from the concept."""
    return np.log(raw[examples] / raw.sum()).sum()


def weak_log_likelihood(raw: np.ndarray, examples: list[int]) -> float:
    """The log chance that these objects, picked for other reasons, all turn out to belong."""
    return np.log(raw[examples]).sum()


def log_likelihood(
    points: np.ndarray, examples: list[int], prototype: np.ndarray, tau: np.ndarray, prior: Prior
) -> float:
    """The whole model, from one hypothesis to the log chance of the examples."""
    distance = np.zeros(len(points))
    for x, m, precision in zip(points.T, prototype, tau, strict=True):
        shares = share(x, m, precision, prior)
        distance += np.where(np.isnan(x), empty_share(shares[~np.isnan(x)]), shares)
    sampling = strong_log_likelihood if prior.sampling == "strong" else weak_log_likelihood
    return sampling(raw_inness(distance, prior.floor), examples)
