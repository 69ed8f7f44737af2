"""The exercises of lessons 2 to 4: fuzzy concepts, features and the sampler."""

import numpy as np

from ...concepts.analyses.equations import (
    cosine,
    mean_spike_probability,
    on_floor,
    relevance,
    standardize,
)
from ...concepts.equations import (
    city_block,
    squared_distance,
    strong_log_likelihood,
    weak_log_likelihood,
)
from ...concepts.sampler.equations import acceptance, standard_error
from ..cases import Draw, floats
from ..exercise import Exercise


def _objects(draw: Draw) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    features = draw.integer(2, 3 if draw.by_hand else 12)
    return draw.points(draw.size, features), draw.signed(features) / 2, draw.positives(features)


def _examples(draw: Draw) -> tuple[np.ndarray, list[int]]:
    objects = draw.integer(3, 4 if draw.by_hand else 14)
    return draw.truths(objects), draw.random.integers(objects, size=draw.size).tolist()


def _depths(draw: Draw) -> tuple[np.ndarray, float]:
    return 3 * draw.positives(draw.size + 1), 10.0 ** -draw.integer(1, 5)


EXERCISES = [
    Exercise(
        cosine,
        lambda draw: (draw.signed(), draw.signed()),
        [
            (floats(2), floats(-3)),
            (floats(1, 0, 1, 1), floats(1, 1, 0, 1)),
            (floats(3, 0), floats(0, 2)),
            (floats(3, 4), floats(3, 4)),
            (floats(3e-9, 4e-9), floats(2e-9, -1e-9)),
            (floats(300, 4000), floats(-2000, 500)),
            (floats(1, 0), floats(1e-7, 1)),
        ],
        "a @ b is the dot product, and np.linalg.norm(a) is the length of a.",
        {
            "That is the dot product. Divide it by both lengths.": lambda a, b: a @ b,
            "Put the two lengths in brackets: as written, the second one multiplies.": (
                lambda a, b: a @ b / np.linalg.norm(a) * np.linalg.norm(b)
            ),
            "Those are the squares of the lengths. Take the square root.": (
                lambda a, b: a @ b / ((a @ a) * (b @ b))
            ),
            "a * b multiplies entry by entry. Add the products up, or write a @ b.": (
                lambda a, b: a * b / (np.linalg.norm(a) * np.linalg.norm(b))
            ),
        },
    ),
    Exercise(
        city_block,
        _objects,
        [
            (floats([2, -3]), floats(1, 1), floats(0.5, 2)),
            (floats([2], [-3], [2]), floats(2), floats(3)),
            (floats([1, 0, 1], [0, 1, 1]), floats(0, 1, 1), floats(2, 0, 2)),
            (floats([2e-7, 0], [0, 3e-7]), floats(1e-7, 0), floats(0.5, 2)),
            (floats([4000, 2], [3000, 5]), floats(3200, 2), floats(2e-7, 300)),
        ],
        "np.abs(points - prototype) has a row for each object. Multiply it by the precisions, and "
        "sum each row with .sum(axis=1).",
        {
            "Take absolute values, or a difference one way cancels a difference the other way.": (
                lambda x, m, tau: (x - m) @ tau
            ),
            "The precisions are missing: they say how much each feature counts.": (
                lambda x, m, tau: np.abs(x - m).sum(axis=1)
            ),
            "Multiply by the precisions: a high one makes a small difference count for much.": (
                lambda x, m, tau: np.abs(x - m) @ (1 / tau)
            ),
            "That is the squared distance. The city-block one takes absolute values.": (
                squared_distance
            ),
            "That adds over the objects. Add over the features, with axis=1.": (
                lambda x, m, tau: (np.abs(x - m) * tau).sum(axis=0)
            ),
            "That adds everything up. Keep one distance for each object, with axis=1.": (
                lambda x, m, tau: city_block(x, m, tau).sum()
            ),
        },
    ),
    Exercise(
        strong_log_likelihood,
        _examples,
        [
            (floats(0.4), [0]),
            (floats(1, 0.5, 0.5), [2]),
            (floats(0.2, 0.3, 0.9), [2, 0, 1]),
            (floats(2e-20, 3e-20), [0, 0, 0]),
            (floats(1, 1e-7), [0]),
        ],
        "raw / raw.sum() is each object's chance of being drawn. Index it with the examples, take "
        "logarithms, and add.",
        {
            "The normaliser is missing: divide by the total in-ness of all the objects.": (
                weak_log_likelihood
            ),
            "Divide by the total of all the objects, not of the examples alone.": (
                lambda raw, e: np.log(raw[e] / raw[e].sum()).sum()
            ),
            "Each example is a draw, so the normaliser counts once for each of them.": (
                lambda raw, e: np.log(raw[e]).sum() - np.log(raw.sum())
            ),
            "That is the likelihood itself. Return its logarithm.": (
                lambda raw, e: np.exp(strong_log_likelihood(raw, e))
            ),
            "Chances multiply, so take the logarithms first and then add.": (
                lambda raw, e: np.log((raw[e] / raw.sum()).sum())
            ),
        },
        {
            "A product of chances can be too small for a computer. Add their logarithms instead.": (
                floats(0.5, 1e-200),
                [1, 1],
            )
        },
    ),
    Exercise(
        relevance,
        lambda draw: (draw.truths(1).item(), draw.positive()),
        [(0.5, 1.0), (0.3, 1.0), (0.5, 1e-7), (1e-7, 2e-7), (0.99, 5e4)],
        "There are two hypotheses. The slab has the prior 1 - spike_probability and the likelihood "
        "`evidence`. The spike has the rest of the prior and the likelihood 1. Use Bayes' rule.",
        {
            "spike_probability is the chance of being ignored. The slab's prior is 1 minus it.": (
                lambda p, evidence: relevance(1 - p, evidence)
            ),
            "The normaliser is missing: divide by the weights of slab and spike together.": (
                lambda p, evidence: (1 - p) * evidence
            ),
            "Those are the odds. Turn them into a chance with odds / (1 + odds).": (
                lambda p, evidence: (1 - p) * evidence / p
            ),
            "The prior is missing: it weighs the slab by 1 - p and the spike by p.": (
                lambda p, evidence: relevance(0.5, evidence)
            ),
            "That is the chance that the feature is ignored.": (
                lambda p, evidence: 1 - relevance(p, evidence)
            ),
        },
    ),
    Exercise(
        mean_spike_probability,
        lambda draw: (draw.integer(2, 4 * draw.size), draw.integer(2, 4 * draw.size)),
        [(0, 0), (0, 5), (5, 0), (1, 1), (1, 4), (300, 2000)],
        "Beta(2, 2) counts as two ignored features and two used ones. Add those to the real "
        "counts, and take the share that is ignored.",
        {
            "The prior is missing: it counts as two more features of each kind.": (
                lambda ignored, used: ignored / (ignored + used)
            ),
            "That is the chance of being used. p is the chance of being ignored.": (
                lambda ignored, used: mean_spike_probability(used, ignored)
            ),
            "The prior adds two of each kind, so four to the total.": (
                lambda ignored, used: (2 + ignored) / (2 + ignored + used)
            ),
        },
    ),
    Exercise(
        standardize,
        lambda draw: (draw.points(draw.size + 1, draw.integer(2, 3 if draw.by_hand else 12)),),
        [
            (floats([1], [1], [4]),),
            (floats([0, 5, 1], [2, 3, 0]),),
            (floats([4000, 2e-9], [3000, 7e-9], [5500, 1e-9]),),
            (floats([-1], [2e-7], [1]),),
            (floats(*[[0.0]] * 19, [1]),),
        ],
        "points.mean(axis=0) and points.std(axis=0) have one entry for each feature. Subtract the "
        "first, and divide by the second.",
        {
            "That uses one mean and one spread for the whole table. Give both axis=0.": (
                lambda x: (x - x.mean()) / x.std()
            ),
            "The features are centred. Now divide each by its standard deviation.": (
                lambda x: x - x.mean(axis=0)
            ),
            "Subtract each feature's mean first.": lambda x: x / x.std(axis=0),
            "Divide by the standard deviation, not by the variance.": (
                lambda x: (x - x.mean(axis=0)) / x.var(axis=0)
            ),
            "Use NumPy's plain standard deviation, without ddof=1.": (
                lambda x: (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
            ),
        },
    ),
    Exercise(
        acceptance,
        lambda draw: tuple((draw.signed(2) - 4).tolist()),
        [
            (-3.0, -3.0),
            (0.0, -2.0),
            (2.0, 0.0),
            (3.0, 2.0),
            (-2.0, -2.001),
            (-2.0, -22.0),
            (-300.0, -2.0),
            (300.0, 299.0),
            (-2.0, -np.inf),
        ],
        "A ratio of two posteriors is np.exp of the difference of their logarithms. A chance "
        "cannot be more than 1.",
        {
            "A chance cannot be more than 1. Cap it with min.": lambda now, new: np.exp(new - now),
            "The sign is reversed: a better proposal should always be accepted.": (
                lambda now, new: acceptance(new, now)
            ),
            "These are logarithms. Subtract them and use np.exp, instead of dividing them.": (
                lambda now, new: min(1, new / now)
            ),
            "That is the logarithm of the chance. Use np.exp.": lambda now, new: min(0, new - now),
            "That only ever climbs. A worse proposal must have some chance too.": (
                lambda now, new: float(new > now)
            ),
        },
        {
            "Such posteriors are too small for a computer. Subtract the logarithms first.": (
                -1000.0,
                -1002.0,
            )
        },
    ),
    Exercise(
        standard_error,
        lambda draw: (draw.truths(draw.size + 1),),
        [
            (floats(0, 1),),
            (floats(0.5, 0.5, 0.5),),
            (floats(0.2, 0.6, 0.2, 0.2),),
            (floats(-300, 200, 700),),
            (floats(2e-9, 7e-9, 3e-9),),
        ],
        "Take np.std(means, ddof=1), and divide by the square root of the number of chains.",
        {
            "That is the scatter of one chain. Their mean scatters less: divide by √(chains).": (
                lambda means: np.std(means, ddof=1)
            ),
            "Nearly. Give np.std ddof=1, as the mean was estimated from the same numbers.": (
                lambda means: np.std(means) / np.sqrt(len(means))
            ),
            "Divide by the square root of the number of chains, not by the number.": (
                lambda means: np.std(means, ddof=1) / len(means)
            ),
        },
    ),
    Exercise(
        on_floor,
        _depths,
        [
            (floats(9), 0.01),
            (floats(0, 2), 0.01),
            (floats(2e-7, 3), 1.0),
            (floats(9, 2, 9, 9), 0.01),
            (floats(4.604, 4.6051, 4.606), 0.01),
            (floats(800, 40, 20, 150), 1e-50),
            (floats(*[9] * 11, 2), 0.01),
        ],
        "np.exp(-least_distances) < floor is True for each draw on the floor. np.mean of that is "
        "the share.",
        {
            "That is the share of draws above the floor.": lambda d, floor: 1 - on_floor(d, floor),
            "That counts the draws. Return their share, with np.mean.": (
                lambda d, floor: len(d) * on_floor(d, floor)
            ),
            "The floor is an in-ness, so compare it with exp(-distance). Mind the minus sign.": (
                lambda d, floor: np.mean(d < floor)
            ),
        },
        {"A draw exactly at the floor is not below it: use <.": (floats(0, 2), 1.0)},
    ),
]
