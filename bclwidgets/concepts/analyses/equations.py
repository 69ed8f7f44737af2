"""The analyses in plain NumPy. The library is tested against them, and lessons set them."""

import numpy as np


def cosine(a: np.ndarray, b: np.ndarray) -> float:
    """The cosine of the angle between two vectors."""
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


def standardize(points: np.ndarray) -> np.ndarray:
    """Each feature with mean 0 and standard deviation 1."""
    return (points - points.mean(axis=0)) / points.std(axis=0)


def relevance(spike_probability: float, evidence: float) -> float:
    """The chance that a feature matters, if that makes the examples `evidence` times as likely."""
    slab = (1 - spike_probability) * evidence
    return slab / (slab + spike_probability)


def mean_spike_probability(ignored: int, used: int) -> float:
    """The mean of p, which is Beta(2, 2) at first, after so many features of each kind."""
    return (2 + ignored) / (4 + ignored + used)


def on_floor(least_distances: np.ndarray, floor: float) -> float:
    """The share of draws in which even the best member's exp(-distance) is below the floor."""
    return np.mean(np.exp(-least_distances) < floor)
