"""Numbers for the exercises' cases: short, to be worked by hand, and never 0 or 1, which would
hide a lost factor."""

import numpy as np

Random = np.random.Generator


def constant(random: Random) -> float:
    return float(random.choice([0.2, 0.5, 1.5, 2.0, 3.0]))


def masses(random: Random) -> np.ndarray:
    return random.choice([0.5, 2.0, 4.0, 5.0], 2, replace=False)


def vector(random: Random, size: int = 2) -> np.ndarray:
    return random.choice([-4.0, -3.0, -2.0, 2.0, 3.0, 5.0], size, replace=False)


def truths(random: Random, size: int = 3) -> np.ndarray:
    return random.choice([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9], size, replace=False)


def points(random: Random) -> np.ndarray:
    """Three objects with two features."""
    return vector(random, 6).reshape(3, 2)
