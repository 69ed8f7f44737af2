"""The concept as a particle, against its NumPy statement, quadrature and the sampler."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

import bclwidgets as bcl
from bclwidgets.bridge import BRIDGE_PRIOR, equations, langevin, simulation
from bclwidgets.bridge.forces import new_forces
from bclwidgets.concepts import DISTANCES, SAMPLINGS
from bclwidgets.pieces import finish
from tests.concepts.cases import EXAMPLES, LINE, PLANE
from tests.concepts.quadrature import exact_posterior

seeded = settings(derandomize=True, deadline=None, max_examples=200)
PRIOR = bcl.Prior(0, precision_shape=1.5, precision_scale=0.8, prototype_sd=1.7)
GAPPY = PLANE.mask(np.eye(7, 2, -2, bool))
VARIANTS = [
    {"floor": 0.05},
    {"distance": "squared"},
    {"sampling": "weak"},
    {"floor": 0.05, "distance": "squared", "sampling": "weak"},
]


def stated_potential(landscape):
    """The statement's V for the landscape's table, examples and prior."""
    objects = landscape.objects
    points = landscape.units.to_model(objects.to_numpy(), np.arange(objects.shape[1]))
    examples = objects.index.get_indexer(landscape.examples)
    return lambda position: equations.potential(points, examples, position, landscape.prior)


def differences(function, position):
    nudges = 1e-6 * np.eye(position.size).reshape(-1, *position.shape)
    slopes = [(function(position + d) - function(position - d)) / 2e-6 for d in nudges]
    return np.reshape(slopes, position.shape)


@pytest.mark.filterwarnings("ignore:Kept")
@seeded
@given(
    shape=st.tuples(st.integers(4, 60), st.integers(1, 4)),
    floor=st.sampled_from([0, 1e-13, 1e-3, 0.5]),
    distance=st.sampled_from(DISTANCES),
    sampling=st.sampled_from(SAMPLINGS),
    empty_cells=st.integers(0, 2),
    reach=st.sampled_from([1, 3]),  # at 3 the prototype is often beyond the data
    seed=st.integers(0, 999),
)
def test_the_potential_and_its_gradient_match_the_statement(
    shape, floor, distance, sampling, empty_cells, reach, seed
):
    random = np.random.default_rng(seed)
    points, position = random.normal(3, 2, shape), random.normal(size=(2, shape[1]))
    points[:empty_cells, 0] = np.nan
    position[0] *= reach
    position[1] -= np.log(reach)
    prior = dataclasses.replace(PRIOR, floor=floor, distance=distance, sampling=sampling)
    examples = map(str, random.integers(shape[0], size=3))
    landscape = bcl.ConceptLandscape(pd.DataFrame(points), examples, prior)
    stated = stated_potential(landscape)
    assert landscape(position) == pytest.approx(stated(position), abs=1e-3)
    slopes = differences(stated, position)
    np.testing.assert_allclose(landscape.gradient(position), slopes, atol=2e-3)


@pytest.mark.parametrize("floor", [0, 1e-200])
def test_the_potential_is_exact_where_the_examples_are_far_out(floor):
    landscape = bcl.ConceptLandscape(LINE, EXAMPLES, dataclasses.replace(PRIOR, floor=floor))
    position, stated = np.array([[-1.5], [4.8]]), stated_potential(landscape)
    assert stated(position) > 150 * len(EXAMPLES)  # well past the range of float32's exp
    assert landscape(position) == pytest.approx(stated(position), rel=1e-5)
    np.testing.assert_allclose(landscape.gradient(position), differences(stated, position), 1e-4)


def test_the_stated_prior_has_its_jacobian():
    s = np.linspace(-3, 2, 6)
    density = stats.loggamma(1.5, loc=np.log(0.8)).logpdf(s)
    assert np.ptp(equations.precision_potential(s, 1.5, 0.8) + density) < 1e-12
    assert np.ptp(equations.precision_potential(s, 0.5, 0.8) + density) > 1


def test_a_step_is_a_push_the_stated_jostle_and_a_push():
    landscape, random = bcl.ConceptLandscape(PLANE, EXAMPLES), np.random.default_rng(0)
    (start, velocity, noise), dt = random.normal(size=(3, 2, 2)), 0.02
    state = langevin.State(start.copy(), velocity.copy(), np.zeros(1), new_forces(landscape.model))
    record = simulation._blank_record(landscape, dt)._replace(time=np.array([dt]))
    bath = langevin.Bath(0.7, 2.0, 1.5, 1.0)
    langevin.advance(landscape.model, bath, state, noise[None], record, 0)

    before = velocity - dt / 2 * landscape.gradient(start) / 2
    after = equations.jostle(before, noise, 0.7, 2, 1.5, dt)
    end = start + dt * (before + after) / 2
    np.testing.assert_allclose(state.position, end, atol=1e-5)
    np.testing.assert_allclose(state.velocity, after - dt / 4 * landscape.gradient(end), atol=1e-5)


@pytest.mark.parametrize("objects", [LINE, PLANE, GAPPY])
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


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.parametrize("objects", [LINE, GAPPY], ids=["line", "empty cells"])
def test_at_heat_one_it_agrees_with_learn_concepts_under_its_own_prior_only(objects, variant):
    prior = dataclasses.replace(PRIOR, **variant)
    run = bcl.simulate_concept(objects, EXAMPLES, prior=prior)
    own, other = (
        run.gap(bcl.learn_concepts(objects, {"c": EXAMPLES}, prior=each, tolerance=0.002))
        for each in (prior, PRIOR)
    )
    assert own < 0.015 and other > 0.03


@pytest.mark.parametrize(("beta", "mass", "heat"), [(0.2, 1, 1), (5, 0.3, 2), (1, 10, 0.5)])
def test_equipartition(beta, mass, heat):
    run = bcl.simulate_concept(PLANE, EXAMPLES, beta=beta, mass=mass, heat=heat, duration=40_000)
    assert run.temperature == pytest.approx(heat, rel=0.05)


def test_cold_it_settles_on_the_most_probable_concept():
    stated = stated_potential(bcl.ConceptLandscape(LINE, EXAMPLES, PRIOR))
    best = optimize.minimize(lambda at: stated(at[:, None]), [0, 0], method="Nelder-Mead").x
    run = bcl.simulate_concept(LINE, EXAMPLES, prior=PRIOR, heat=0)
    np.testing.assert_allclose(run.position[-1, :, 0], best, atol=0.02)
    assert run.temperature < 1e-3


def test_the_pieces_end_with_the_run_that_they_return():
    arguments = bcl.ConceptLandscape(LINE, EXAMPLES), 0.5, 1, 1, 20_000, (0, 0), 0
    first, *_, last = filter(None, simulation.simulate_concept_in_pieces(*arguments))
    assert first.progress < last.progress == 1
    assert last.inness.equals(finish(simulation.simulate_concept_in_pieces(*arguments)).inness)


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
        ({"prior": bcl.Prior(0, standardize=False)}, "standardize=True"),
        ({"mass": 1e-9}, "too many steps"),
    ],
)
def test_bad_arguments_get_a_message(arguments, words):
    with pytest.raises(ValueError, match=words):
        bcl.simulate_concept(LINE, EXAMPLES, **arguments)
