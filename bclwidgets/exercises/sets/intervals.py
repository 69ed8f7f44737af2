"""The exercises of lesson 1: the size principle."""

import numpy as np

from ..cases import Random, truths
from ..exercise import Exercise
from ..solutions.intervals import bayes_rule, interval_likelihood, membership


def _interval(random: Random) -> tuple[int, int, list[int]]:
    """Examples inside an interval and at both its ends, and now and then one beyond."""
    low, size = int(random.integers(10, 50)), int(random.choice([4, 5, 10]))
    high = low + size - 1
    last = [high, high + 1, low - 1][random.integers(5) % 3]
    return low, high, [low, low + 2, last][int(random.integers(2)) * (last != high) :]


def _hypotheses(random: Random) -> tuple[int, np.ndarray, np.ndarray, np.ndarray]:
    number = int(random.integers(20, 80))
    lows, highs = number + np.array([[0, -5, -9, -8, 2], [4, 0, 6, -3, 7]])
    return number, lows, highs, random.permutation([0.05, 0.1, 0.15, 0.3, 0.4])


def _holds(low: int, high: int, examples: list[int]) -> bool:
    return interval_likelihood(low, high, examples) > 0


EXERCISES = [
    Exercise(
        interval_likelihood,
        _interval,
        "If any example is outside the interval, return 0. Otherwise each example has the chance "
        "1 / size, and the chances multiply. From 10 to 12 there are three numbers.",
        {
            "Count both ends: from 10 to 12 there are three numbers, so size is high - low + 1.": (
                lambda low, high, xs: _holds(low, high, xs) / (high - low) ** len(xs)
            ),
            "That is the chance of one example. Multiply it in once for each of them.": (
                lambda low, high, xs: _holds(low, high, xs) / (high - low + 1)
            ),
            "An interval cannot give an example that lies outside it. Return 0 in that case.": (
                lambda low, high, xs: 1 / (high - low + 1) ** len(xs)
            ),
            "That favours large intervals. Each example has the chance 1 / size.": (
                lambda low, high, xs: _holds(low, high, xs) * (high - low + 1) ** len(xs)
            ),
            "That is weak sampling, which asks only whether they fit. Bring in the size.": _holds,
            "The ends belong to the interval: use <= and >=.": (
                lambda low, high, xs: _holds(low + 1, high - 1, xs) / (high - low + 1) ** len(xs)
            ),
        },
    ),
    Exercise(
        bayes_rule,
        lambda random: (random.permutation([0.2, 0.3, 0.5]), truths(random)),
        "Multiply the two arrays, and divide the result by its sum.",
        {
            "The normaliser is missing: divide by the sum, so that the probabilities add to 1.": (
                lambda prior, likelihood: prior * likelihood
            ),
            "The prior is missing. Multiply by it before you normalise.": (
                lambda prior, likelihood: likelihood / likelihood.sum()
            ),
            "Divide by the sum of prior × likelihood, not of the likelihood alone.": (
                lambda prior, likelihood: prior * likelihood / likelihood.sum()
            ),
        },
    ),
    Exercise(
        membership,
        _hypotheses,
        "(lows <= number) & (number <= highs) is True for the intervals that hold the number. Use "
        "it to pick their probabilities, and add those up.",
        {
            "The ends belong to an interval: use <= on both sides.": (
                lambda n, lows, highs, p: membership(n, lows + 1, highs - 1, p)
            ),
            "An interval's top end belongs to it: use number <= highs.": (
                lambda n, lows, highs, p: membership(n, lows, highs - 1, p)
            ),
            "That gives every interval the same vote. Weigh each by its posterior.": (
                lambda n, lows, highs, p: np.mean((lows <= n) & (n <= highs))
            ),
            "Add the probabilities up. Their mean would shrink as more intervals agree.": (
                lambda n, lows, highs, p: p[(lows <= n) & (n <= highs)].mean()
            ),
        },
    ),
]
