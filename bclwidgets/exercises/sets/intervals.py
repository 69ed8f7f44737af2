"""The exercises of lesson 1: the size principle."""

import numpy as np

from ...concepts.intervals.equations import bayes_rule, interval_likelihood, membership
from ..cases import Draw, floats
from ..exercise import Exercise


def _interval(draw: Draw) -> tuple[int, int, list[int]]:
    """Examples in an interval, in any order, and now and then one just beyond it."""
    low = draw.integer(10, 80)
    high = low + draw.integer(2, 4 if draw.by_hand else 9)
    examples = [draw.integer(low, high) for _ in range(draw.size)]
    if draw.integer(1, 3) == 1:
        examples[draw.integer(0, draw.size - 1)] = (low - 1, high + 1)[draw.integer(0, 1)]
    return low, high, examples


def _hypotheses(draw: Draw) -> tuple[int, np.ndarray, np.ndarray, np.ndarray]:
    """Intervals so near the number that it is often at an end, or just beyond one."""
    number, count = draw.integer(20, 80), draw.size + 1
    lows = number + draw.random.integers(-4, 2, count)
    return number, lows, lows + draw.random.integers(1, 6, count), draw.shares(count)


def _holds(low: int, high: int, examples: list[int]) -> bool:
    return interval_likelihood(low, high, examples) > 0


EXERCISES = [
    Exercise(
        interval_likelihood,
        _interval,
        [
            (10, 14, [12]),
            (10, 14, [15]),
            (7, 7, [7, 7]),
            (10, 14, [12, 12, 12]),
            (1, 100, [100, 1, 50, 2, 99]),
            *(
                (10, 14, np.roll([outside, 11, 13], at).tolist())
                for outside in (9, 15)
                for at in range(3)
            ),
            (10, 14, [2, 90]),
            (10, 14, [12] * 11 + [15]),
            (10, 14, [12] * 11 + [9]),
            (1, 2, [1, 2] * 15),
        ],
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
        lambda draw: (draw.shares(draw.size), draw.truths()),
        [
            (floats(1), floats(0.3)),
            (floats(0.5, 0, 0.5), floats(0.2, 1, 0.2)),
            (floats(0.2, 0.3, 0.5), floats(0, 0.4, 0.1)),
            (floats(0.25, 0.75), floats(3e-20, 2e-20)),
            (floats(1e-7, 1 - 1e-7), floats(0.2, 0.5)),
        ],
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
        [
            (7, np.array([7]), np.array([7]), floats(1)),
            (50, np.array([1, 60]), np.array([40, 100]), floats(0.3, 0.7)),
            (1, np.array([1, 2, 1]), np.array([100, 9, 1]), floats(0.25, 0.5, 0.25)),
            (100, np.array([1, 90, 95]), np.array([99, 100, 100]), floats(1 - 1e-7, 1e-7, 0)),
            (50, np.arange(30, 50), np.arange(50, 70), np.full(20, 0.05)),
        ],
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
