"""Metropolis' rule and the error of a mean, in plain NumPy. Lesson 4 sets them as exercises."""

import numpy as np


def acceptance(log_current: float, log_proposed: float) -> float:
    """Metropolis' chance of moving to a symmetric proposal, from two log posteriors."""
    return np.exp(min(0.0, log_proposed - log_current))


def standard_error(means: np.ndarray) -> float:
    """The standard error of the mean of several independent chains' means."""
    return np.std(means, ddof=1) / np.sqrt(len(means))
