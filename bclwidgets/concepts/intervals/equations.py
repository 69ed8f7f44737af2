"""The size principle in plain NumPy. `learn_interval` is tested against it, and lesson 1 sets it.

P(h | examples) ∝ P(h) / size(h)^n for each interval h that holds all n examples.
"""

import numpy as np


def interval_likelihood(low: int, high: int, examples: list[int]) -> float:
    """The chance of drawing these examples, one by one, from the numbers `low` to `high`."""
    if min(examples) < low or max(examples) > high:
        return 0.0
    return (1 / (high - low + 1)) ** len(examples)


def bayes_rule(prior: np.ndarray, likelihood: np.ndarray) -> np.ndarray:
    """The posterior probability of each hypothesis."""
    weight = prior * likelihood
    return weight / weight.sum()


def membership(number: int, lows: np.ndarray, highs: np.ndarray, posterior: np.ndarray) -> float:
    """The chance that `number` belongs: the posterior of all the intervals that hold it."""
    return posterior[(lows <= number) & (number <= highs)].sum()
