"""The exercises of lessons 2 to 4: fuzzy concepts, features and the sampler."""

import numpy as np

from ..cases import Random, constant, masses, points, truths, vector
from ..exercise import Exercise
from ..solutions.concepts import (
    acceptance,
    city_block,
    cosine,
    mean_spike_probability,
    on_floor,
    relevance,
    squared_distance,
    standard_error,
    standardize,
    strong_log_likelihood,
    weak_log_likelihood,
)


def _depths(random: Random) -> tuple[np.ndarray, float]:
    distances = random.choice([0.5, 2.0, 4.0, 6.0, 9.0, 12.0, 40.0], 5, replace=False)
    return distances, float(random.choice([1e-2, 1e-3, 1e-5]))


_FUZZY = [
    Exercise(
        cosine,
        lambda random: (vector(random, 3), vector(random, 3)),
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
        lambda random: (points(random), vector(random) / 2, masses(random)),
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
        lambda random: (truths(random, 4), random.integers(4, size=3).tolist()),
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
    ),
]

_FEATURES = [
    Exercise(
        relevance,
        lambda random: (float(truths(random)[0]), 4 * constant(random)),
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
        lambda random: tuple(random.choice([2, 3, 5, 8, 11], 2, replace=False).tolist()),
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
        lambda random: (points(random),),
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
]

_SAMPLER = [
    Exercise(
        acceptance,
        lambda random: tuple((vector(random) - 6).tolist()),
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
    ),
    Exercise(
        standard_error,
        lambda random: (truths(random, 4),),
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
    ),
]

EXERCISES = [*_FUZZY, *_FEATURES, *_SAMPLER]
