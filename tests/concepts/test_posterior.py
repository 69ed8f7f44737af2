"""The views of a posterior, and the geometry and scoring beside them."""

import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal, stats
from scipy.spatial.distance import cosine

from bclwidgets.concepts import (
    Prior,
    average_precision,
    learn_concepts,
    principal_components,
    refine_concepts,
    similarity,
)
from bclwidgets.concepts.analyses import diagnostics, equations
from tests.concepts.cases import EXAMPLES, LINE, PLANE

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning:arviz", "ignore:Kept 1 empty cell")


@pytest.mark.parametrize("prior", [Prior(), Prior(distance="squared"), Prior(floor=0.1)])
def test_on_two_features_the_plane_passes_through_the_objects(prior):
    objects = PLANE * [1000, 0.01] + [5000, -3]
    posterior = learn_concepts(objects, {"c": EXAMPLES}, prior=prior, tolerance=0.005)
    plane = posterior.inness_on_plane("c", "x", "y", objects["x"], objects["y"])
    np.testing.assert_allclose(np.diag(plane), posterior.inness["c"], atol=0.04)
    assert posterior.inness_on_plane("c", "x", "y", [1, 2, 3], [0, 1]).shape == (2, 3)


def test_contours_tighten_as_examples_are_added():
    points = np.random.default_rng(0).uniform(-1, 1, (3000, 2))
    closest = np.argsort(np.abs(points).max(axis=1))[:200:10]
    objects, grid = pd.DataFrame(points, columns=["x", "y"]), np.linspace(-1, 1, 40)
    areas = []
    for n in (2, 6, 20):
        posterior = learn_concepts(objects, {"c": closest[-n:]}, tolerance=0.03)
        areas.append(np.mean(posterior.inness_on_plane("c", "x", "y", grid, grid) > 0.4))
    assert areas[0] > 1.3 * areas[1] > 1.3**2 * areas[2] > 0


def test_why_blames_the_right_feature_and_adds_up_to_the_log_ratio():
    objects = pd.concat([PLANE, pd.DataFrame({"x": [0.5], "y": [3.0]}, ["odd"])])
    posterior = learn_concepts(objects, {"c": EXAMPLES}, tolerance=0.005)
    why = posterior.why("odd", "c")
    assert why["y"] > 10 * abs(why["x"])
    draws, points = posterior.draws, objects.to_numpy()
    offsets = (points[:, None, None, None] - draws.prototype) / points.std(axis=0)
    distance = (draws.precision * np.abs(offsets)).sum(axis=-1).mean(axis=(1, 2, 3))
    assert why.sum() == pytest.approx(distance[-1] - distance[EXAMPLES].mean(), rel=0.1)


def test_without_evidence_the_posterior_densities_are_the_priors():
    # One example of each object is no evidence when the slab is too faint to tell them apart.
    prior = Prior(precision_shape=0.7, precision_scale=1e-4)
    posterior = learn_concepts(PLANE, {"c": PLANE.index}, prior=prior, tolerance=0.003)
    precisions = posterior.precision_distribution("c")
    below = 0.5 * stats.gamma(0.7, scale=1e-4).cdf(precisions.edges[1:-1])
    np.testing.assert_allclose(precisions.prior_slab.cumsum()[:-1], below)
    np.testing.assert_allclose(precisions.slab.cumsum(axis=1)[:, :-1], [below] * 2, atol=0.03)
    np.testing.assert_allclose(precisions.spike + precisions.slab.sum(axis=1), 1)
    spike = posterior.spike_distribution()
    np.testing.assert_allclose(spike.prior, stats.beta(2, 2).pdf(spike.probability))
    np.testing.assert_allclose(spike.posterior, spike.prior, atol=0.03)


def test_the_spike_probability_agrees_with_its_density_and_its_draws(toy_posterior):
    p, _, density = toy_posterior.spike_distribution()
    mean = toy_posterior.spike_probability
    assert np.trapezoid(p * density, p) == pytest.approx(mean, abs=1e-3)
    assert toy_posterior.draws.spike_probability.mean() == pytest.approx(mean, abs=0.02)
    assert learn_concepts(LINE, {"c": [0]}, prior=Prior(0.3)).spike_distribution() is None


@pytest.mark.parametrize(("memory", "drift"), [(0, 0), (0.8, 0), (0.5, 1)])
def test_effective_draws_against_arviz(memory, drift):
    arviz = pytest.importorskip("arviz")
    noise = np.random.default_rng(0).normal(size=(16, 201))
    trace = signal.lfilter([1], [1, -memory], noise) + drift * (np.arange(16) % 2)[:, None]
    trace = np.maximum(trace, 0)  # ties, as in the spike
    folded = np.abs(trace - np.median(np.delete(trace, 100, axis=1)))
    expected = min(float(arviz.ess(one, method="bulk")) for one in (trace, folded))
    assert diagnostics.diagnose(trace)[1] == pytest.approx(expected, rel=0.05)


@settings(derandomize=True, deadline=None)
@given(
    chains=st.integers(2, 16),
    length=st.integers(8, 101),
    drift=st.sampled_from([0, 1]),
    spread=st.sampled_from([0, 0.2, 1, 5]),
    ties=st.sampled_from([np.positive, np.round, lambda trace: np.maximum(trace, 0)]),
    seed=st.integers(0, 999),
)
def test_r_hat_is_arvizs_default(chains, length, drift, spread, ties, seed):
    arviz = pytest.importorskip("arviz")
    trace = np.random.default_rng(seed).normal(size=(chains, length))
    trace[0] = spread * trace[0] + drift
    assert diagnostics.diagnose(ties(trace))[0] == pytest.approx(float(arviz.rhat(ties(trace))))


def test_a_chain_frozen_at_the_centre_is_seen():
    trace = np.random.default_rng(0).normal(size=(4, 1000))
    trace[0] = 0
    assert diagnostics.diagnose(trace)[0] == pytest.approx(1.52, abs=0.02)
    assert diagnostics.diagnose(trace)[1] < 50
    table = pd.concat({"c": diagnostics.judge({"x": trace})})
    assert "do not agree" in diagnostics.verdict(table)


def test_the_verdict(toy, toy_examples, toy_posterior):
    assert toy_posterior.verdict.startswith("The chains agree: R-hat is at most 1.0")
    steps = refine_concepts(toy, toy_examples)
    assert "nothing to judge" in diagnostics.verdict(diagnostics.judge({"flat": np.ones((16, 9))}))
    assert "do not agree" in next(steps).verdict
    assert toy_posterior.traces("dog")["log likelihood"].shape == (
        16,
        len(toy_posterior.draws.sweep),
    )


def test_to_arviz(toy_posterior):
    pytest.importorskip("arviz")
    draws = toy_posterior.to_arviz().posterior
    assert draws["precision"].dims == ("chain", "draw", "concept", "feature")
    mean = draws["precision"].sel(concept="dog").mean(["chain", "draw"])
    np.testing.assert_allclose(mean, toy_posterior.precision["dog"], rtol=0.25)


def test_to_arviz_says_what_to_install(toy_posterior, monkeypatch):
    monkeypatch.setitem(sys.modules, "arviz", None)
    with pytest.raises(ImportError, match="pip install arviz"):
        toy_posterior.to_arviz()


def test_to_frame_and_repr(toy, toy_posterior):
    frame = toy_posterior.to_frame()
    assert len(frame) == 3 * len(toy) and frame["example"].sum() == 16
    dogs = frame[frame["concept"] == "dog"].set_index("object")
    assert dogs["inness"].is_monotonic_decreasing
    assert dogs["raw_error"].to_dict() == toy_posterior.raw_error["dog"].to_dict()
    assert repr(toy_posterior) == (
        "<Posterior of dog, person, transfer: 96 objects × 11 features, converged>"
    )


def test_views_suggest_near_names(toy_posterior):
    with pytest.raises(ValueError, match="Did you mean 'dog'"):
        toy_posterior.why("dog1", "dogs")
    with pytest.raises(ValueError, match="Did you mean 'feature 1'"):
        toy_posterior.inness_on_plane("dog", "feature1", "feature 2", [0], [0])
    with pytest.raises(ValueError, match="finite numbers"):
        toy_posterior.inness_on_plane("dog", "feature 1", "feature 2", [np.nan], [0])


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=30))
def test_average_precision_follows_its_definition_through_ties(pairs):
    scores, members = np.array([*pairs, (2, True)]).T
    expected = np.mean([members[scores >= score].mean() for score in scores[members == 1]])
    assert average_precision(scores, members) == pytest.approx(expected)


def test_score_leaves_out_the_examples_and_the_unlabelled():
    posterior = learn_concepts(LINE, {"c": [4, 5]})
    labels = pd.Series(["far", "far", "near", "far", "near", "near", None])
    rank = posterior.inness["c"].iloc[:4].rank(ascending=False)["2"]
    assert list(posterior.score(labels).loc["c"]) == ["near", 1, 1 / rank, 0.25]
    with pytest.raises(ValueError, match="objects' names"):
        posterior.score({"stranger": "far"})


def test_similarity_keeps_constant_columns_and_skips_empty_cells():
    objects = pd.DataFrame({"x": [1, 2, 0], "k": 3.0, "y": [np.nan, 5, 1]})
    assert similarity(objects, 1, 2) == pytest.approx(1 - cosine([2, 3, 5], [0, 3, 1]))
    expected = equations.cosine(np.array([1, 3]), np.array([2, 3]))
    assert similarity(objects * 1e200, 0, 1) == pytest.approx(expected)
    with pytest.raises(ValueError, match="no angle"):
        similarity(objects[["x"]], 1, 2)


@pytest.mark.parametrize("shape", [(50, 4), (30, 500), (450, 420)])
def test_principal_components_against_the_svd(shape):
    generator = np.random.default_rng(0)
    points = generator.normal(size=(shape[0], 2)) * [2, 1] @ generator.normal(size=(2, shape[1]))
    points += generator.normal(size=shape)
    left, singular, _ = np.linalg.svd(equations.standardize(points), full_matrices=False)
    components = principal_components(pd.DataFrame(points))
    np.testing.assert_allclose(components.scores.abs(), abs(left * singular)[:, :2], atol=1e-6)
    np.testing.assert_allclose(components.explained, (singular**2 / np.sum(singular**2))[:2])


def test_one_feature_has_a_flat_second_component():
    assert list(principal_components(LINE).explained) == pytest.approx([1, 0])


@pytest.mark.parametrize("n_objects", [2, 3])
def test_a_few_objects_with_many_features(n_objects):
    points = np.random.default_rng(0).normal(size=(n_objects, 500))
    components = principal_components(pd.DataFrame(points), standardize=False)
    singular = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    np.testing.assert_allclose(np.linalg.norm(components.scores, axis=0), singular[:2], atol=1e-6)
