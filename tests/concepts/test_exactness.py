"""The sampler against answers that owe nothing to it."""

import dataclasses
import itertools

import numpy as np
import pytest
from scipy import stats

from bclwidgets.concepts import DISTANCES, SAMPLINGS, Prior, learn_concepts
from bclwidgets.concepts import equations as plain
from tests.concepts.cases import CALIBRATION, EXAMPLES, LINE, PLANE, standard_scores, worst_gap
from tests.concepts.quadrature import exact_posterior

BASE = Prior(precision_shape=1.5, precision_scale=1.2, prototype_sd=1.5, standardize=False)
TOLERANCE, ALLOWED = 0.002, 0.008


def check(objects, prior, examples=EXAMPLES):
    posterior = learn_concepts(objects, {"c": examples}, prior=prior, tolerance=TOLERANCE)
    exact = exact_posterior(objects, examples, prior)
    assert worst_gap(posterior, exact) < ALLOWED
    np.testing.assert_allclose(posterior.precision["c"], exact["precision"], rtol=0.04, atol=0.005)


@pytest.mark.parametrize("objects", [LINE, PLANE], ids=["one feature", "two features"])
@pytest.mark.parametrize(
    ("distance", "sampling", "floor"), list(itertools.product(DISTANCES, SAMPLINGS, [0, 0.02]))
)
def test_quadrature(objects, distance, sampling, floor):
    check(objects, dataclasses.replace(BASE, distance=distance, sampling=sampling, floor=floor))


@pytest.mark.parametrize("spike_probability", [0, 0.8, 1])
def test_quadrature_with_a_fixed_spike_probability(spike_probability):
    check(PLANE, dataclasses.replace(BASE, spike_probability=spike_probability))


@pytest.mark.parametrize(
    "prior",
    [
        Prior(),
        Prior(None, 0.05, 20),
        Prior(None, 1000, 0.003),
        Prior(None, 0.6, 12, 8, floor=1e-13, standardize=False),
        Prior(None, 0.6, 12, 8, floor=1e-13, standardize=False, distance="squared"),
    ],
)
def test_quadrature_under_very_different_priors(prior):
    check(3 * LINE + 2, prior)


@pytest.mark.parametrize("distance", DISTANCES)
def test_quadrature_with_empty_cells_in_and_out_of_the_examples(distance):
    objects = PLANE.copy()
    objects.iloc[3, 0] = objects.iloc[1] = np.nan
    check(objects, dataclasses.replace(BASE, distance=distance, standardize=True))


@pytest.mark.parametrize(
    "slip",
    [{"sampling": "weak"}, {"distance": "squared"}, {"precision_scale": 1 / 1.2}, {"floor": 0.02}],
)
def test_quadrature_catches_a_wrong_model(slip):
    wrong = dataclasses.replace(BASE, **slip)
    posterior = learn_concepts(LINE, {"c": EXAMPLES}, prior=wrong, tolerance=TOLERANCE)
    assert worst_gap(posterior, exact_posterior(LINE, EXAMPLES, BASE)) > 2 * ALLOWED


def calibration_p_values(sampled_prior, runs):
    """Draw two concepts and their examples from BASE; is the truth's rank among draws uniform?"""
    generator = np.random.default_rng(0)
    objects = PLANE.assign(z=generator.normal(size=len(PLANE)))
    points, ranks = objects.to_numpy(), []
    for seed in range(runs):
        p = generator.beta(2, 2)
        slab = generator.gamma(BASE.precision_shape, BASE.precision_scale, (2, 3))
        precision = np.where(generator.random((2, 3)) < p, 0, slab)
        prototype = generator.normal(0, BASE.prototype_sd, (2, 3))
        raw = [
            plain.raw_inness(plain.city_block(points, m, tau), 0)
            for m, tau in zip(prototype, precision, strict=True)
        ]
        examples = [generator.choice(len(points), 5, p=plain.predictive(g)) for g in raw]
        draws = learn_concepts(
            objects,
            dict(zip("ab", examples, strict=True)),
            prior=sampled_prior,
            tolerance=1,
            seed=seed,
        ).draws
        pairs = [
            (p, draws.spike_probability),
            (precision[0, 0], draws.precision[..., 0, 0]),
            (prototype[1, 2], draws.prototype[..., 1, 2]),
            (precision.sum(), draws.precision.sum(axis=(2, 3))),
            (plain.strong_log_likelihood(raw[0], examples[0]), draws.log_likelihood[..., 0]),
        ]
        ties = [np.isclose(values, truth, rtol=0, atol=1e-4) for truth, values in pairs]
        ranks.append([
            np.mean((values < truth) & ~tied) + generator.random() * tied.mean()
            for (truth, values), tied in zip(pairs, ties, strict=True)
        ])  # fmt: skip
    return stats.ks_1samp(ranks, stats.uniform.cdf).pvalue


def test_simulation_based_calibration():
    assert calibration_p_values(BASE, 1000).min() > 0.002


def test_calibration_catches_a_wrong_prior():
    assert calibration_p_values(dataclasses.replace(BASE, precision_scale=3), 150).min() < 1e-4


@pytest.mark.parametrize("case", CALIBRATION)
def test_the_truth_lies_within_two_errors_about_95_times_in_100(case):
    scores = np.abs(standard_scores(case, seeds=100, tolerance=0.02))
    assert 0.9 < np.mean(scores < 2) < 0.99
    assert np.mean(scores < 1) < 0.8  # errors twice too large would give 0.95
