"""The concept model in plain NumPy. The fast kernels are tested against these functions.

`points` is objects × features. `prototype` and `precision` have one number for each feature.
`examples` lists rows of `points`.
"""

import math

import numpy as np


def cosine(a: np.ndarray, b: np.ndarray) -> float:
    """The cosine of the angle between two vectors."""
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


def standardize(points: np.ndarray) -> np.ndarray:
    """Each feature with mean 0 and standard deviation 1."""
    return (points - points.mean(axis=0)) / points.std(axis=0)


def city_block(points: np.ndarray, prototype: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """Σ_j τ_j |x_ij - m_j| for each object i."""
    return np.abs(points - prototype) @ precision


def squared_distance(
    points: np.ndarray, prototype: np.ndarray, precision: np.ndarray
) -> np.ndarray:
    """Σ_j τ_j (x_ij - m_j)² for each object i."""
    return (points - prototype) ** 2 @ precision


def raw_inness(
    points: np.ndarray, prototype: np.ndarray, precision: np.ndarray, floor: float = 0.0
) -> np.ndarray:
    """g_i = floor + exp(-city-block distance) for each object i, under one hypothesis."""
    return floor + np.exp(-city_block(points, prototype, precision))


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


def log_prior(
    prototype: np.ndarray,
    precision: np.ndarray,
    spike_probability: float,
    shape: float,
    scale: float,
    sd: float,
) -> float:
    """The log prior of one hypothesis: normal prototypes, and precisions from spike or slab."""
    total = np.sum(-0.5 * (prototype / sd) ** 2 - math.log(sd * math.sqrt(2 * math.pi)))
    for tau in precision:
        if tau == 0:
            total += np.log(spike_probability)
        else:
            gamma = (shape - 1) * math.log(tau / scale) - tau / scale - math.lgamma(shape)
            total += np.log(1 - spike_probability) + gamma - math.log(scale)
    return total


def relevance(spike_probability: float, evidence: float) -> float:
    """The chance that a feature matters, if that makes the examples `evidence` times as likely."""
    slab = (1 - spike_probability) * evidence
    return slab / (slab + spike_probability)


def mean_spike_probability(ignored: int, used: int) -> float:
    """The mean of p, which is Beta(2, 2) at first, after so many features of each kind."""
    return (2 + ignored) / (4 + ignored + used)


def standard_error(means: np.ndarray) -> float:
    """The standard error of the mean of several independent chains' means."""
    return np.std(means, ddof=1) / np.sqrt(len(means))


def on_floor(least_distances: np.ndarray, floor: float) -> float:
    """The share of draws in which even the best member's exp(-distance) is below the floor."""
    return np.mean(np.exp(-least_distances) < floor)


def acceptance(log_current: float, log_proposed: float) -> float:
    """Metropolis' chance of moving to a symmetric proposal, from two log posteriors."""
    return np.exp(min(0.0, log_proposed - log_current))
