"""The concept as a particle, against the NumPy twins, quadrature and the sampler."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

import bclwidgets as bcl
from bclwidgets.bridge import BRIDGE_PRIOR, langevin, simulation
from bclwidgets.bridge.forces import empty_field
from bclwidgets.bridge import equations as twin
from bclwidgets.concepts import equations as plain
from tests.concepts.cases import EXAMPLES, LINE, PLANE, warped
from tests.concepts.quadrature import exact_posterior

seeded = settings(derandomize=True, deadline=None, max_examples=40)
PRIOR = bcl.Prior(0, precision_shape=1.5, precision_scale=0.8, prototype_sd=1.7)


def potential(points, examples, position):
    m, s = position
    raw = plain.raw_inness(plain.standardize(warped(points)), m, np.exp(s))
    prior = twin.precision_potential(s, 1.5, 0.8) + 0.5 * (m / 1.7) ** 2
    return prior.sum() - plain.strong_log_likelihood(raw, examples)


def differences(function, position):
    nudges = 1e-6 * np.eye(position.size).reshape(-1, *position.shape)
    slopes = [(function(position + d) - function(position - d)) / 2e-6 for d in nudges]
    return np.reshape(slopes, position.shape)


@seeded
@given(st.integers(2, 60), st.integers(1, 4), st.integers(0, 999))
def test_the_potential_and_its_gradient_match_the_twins(n_objects, n_features, seed):
    random = np.random.default_rng(seed)
    points, position = (
        random.normal(3, 2, (n_objects, n_features)),
        random.normal(size=(2, n_features)),
    )
    examples = list(random.integers(n_objects, size=3))
    landscape = bcl.ConceptLandscape(pd.DataFrame(points), map(str, examples), PRIOR)
    assert landscape(position) == pytest.approx(potential(points, examples, position), abs=1e-3)
    slopes = differences(lambda at: potential(points, examples, at), position)
    np.testing.assert_allclose(landscape.gradient(position), slopes, atol=2e-3)


def test_the_twin_of_the_prior_has_its_jacobian():
    s = np.linspace(-3, 2, 6)
    density = stats.loggamma(1.5, loc=np.log(0.8)).logpdf(s)
    assert np.ptp(twin.precision_potential(s, 1.5, 0.8) + density) < 1e-12
    assert np.ptp(twin.precision_potential(s, 0.5, 0.8) + density) > 1


def test_a_step_is_a_push_the_twins_jostle_and_a_push():
    landscape, random = bcl.ConceptLandscape(PLANE, EXAMPLES), np.random.default_rng(0)
    (start, velocity, noise), dt = random.normal(size=(3, 2, 2)), 0.02
    particle = langevin.Particle(start.copy(), velocity.copy(), np.zeros(1))
    record = simulation._blank_record(landscape, dt)._replace(time=np.array([dt]))
    bath, field = langevin.Bath(0.7, 2.0, 1.5, 1.0), empty_field(landscape.model)
    langevin.advance(landscape.model, bath, particle, field, noise[None], record, 0)

    before = velocity - dt / 2 * landscape.gradient(start) / 2
    after = twin.jostle(before, noise, 0.7, 2, 1.5, dt)
    end = start + dt * (before + after) / 2
    np.testing.assert_allclose(particle.position, end, atol=1e-5)
    np.testing.assert_allclose(
        particle.velocity, after - dt / 4 * landscape.gradient(end), atol=1e-5
    )


@pytest.mark.parametrize("objects", [LINE, PLANE, PLANE.mask(np.eye(7, 2, -2, bool))])
def test_at_heat_one_it_agrees_with_quadrature(objects):
    run = bcl.simulate_concept(objects, EXAMPLES)
    exact = exact_posterior(objects, EXAMPLES, BRIDGE_PRIOR)["inness"]
    assert np.abs(run.inness - exact).max() < 0.015


def test_with_no_jacobian_or_the_wrong_heat_it_does_not():
    exact = exact_posterior(LINE, EXAMPLES, PRIOR)["inness"]
    no_jacobian = bcl.Prior(0, precision_shape=0.5, precision_scale=0.8, prototype_sd=1.7)
    runs = [(PRIOR, 1), (no_jacobian, 1), (PRIOR, 2)]
    right, *wrong = (
        np.abs(bcl.simulate_concept(LINE, EXAMPLES, prior=prior, heat=heat).inness - exact).max()
        for prior, heat in runs
    )
    assert right < 0.015 and min(wrong) > 0.06


@pytest.mark.parametrize(
    ("table", "examples"),
    [
        ("toy", [f"dog{n}" for n in (1, 2, 11, 12, 4, 14)]),
        ("penguins", [f"Gentoo {n}" for n in range(1, 7)]),
        ("animals", ["bat", "owl", "bee"]),
    ],
)
def test_at_heat_one_it_agrees_with_learn_concepts(table, examples):
    objects = bcl.load_objects(table)
    posterior = bcl.learn_concepts(objects, {"c": examples}, prior=BRIDGE_PRIOR, tolerance=0.004)
    assert bcl.simulate_concept(objects, examples, duration=30_000).gap(posterior) < 0.03


@pytest.mark.parametrize(("beta", "mass", "heat"), [(0.2, 1, 1), (5, 0.3, 2), (1, 10, 0.5)])
def test_equipartition(beta, mass, heat):
    run = bcl.simulate_concept(PLANE, EXAMPLES, beta=beta, mass=mass, heat=heat, duration=40_000)
    assert run.temperature == pytest.approx(heat, rel=0.05)


def test_cold_it_settles_on_the_most_probable_concept():
    def height(position):
        return potential(LINE.to_numpy(), EXAMPLES, position.reshape(2, 1))

    best = optimize.minimize(height, [0, 0], method="Nelder-Mead").x
    run = bcl.simulate_concept(LINE, EXAMPLES, prior=PRIOR, heat=0)
    np.testing.assert_allclose(run.position[-1, :, 0], best, atol=0.02)
    assert run.temperature < 1e-3


def test_a_seed_gives_one_path():
    paths = [bcl.simulate_concept(LINE, EXAMPLES, duration=60, seed=s).position for s in (1, 1, 2)]
    assert (paths[0] == paths[1]).all() and (paths[0] != paths[2]).any()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"heat": -1}, "heat must be at least 0"),
        ({"mass": 0}, "mass must be greater than 0"),
        ({"start": [1, 2, 3]}, r"start must be \(m, log τ\)"),
        ({"prior": bcl.Prior()}, "spike_probability=0"),
        ({"mass": 1e-9}, "too many steps"),
    ],
)
def test_bad_arguments_get_a_message(arguments, words):
    with pytest.raises(ValueError, match=words):
        bcl.simulate_concept(LINE, EXAMPLES, **arguments)
