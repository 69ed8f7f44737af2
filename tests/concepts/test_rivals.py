"""Features so alike that many examples fix only the sum of their precisions."""

import io

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, special, stats

from bclwidgets.concepts import Prior, learn_concepts, learning, refine_concepts
from bclwidgets.concepts.model.problem import make_problem
from bclwidgets.concepts.sampler.tuning import tune


def copies(signs, noise, kind="band"):
    """Near copies of one column, and 500 examples among 2,000 objects."""
    generator = np.random.default_rng(0)
    x = generator.normal(size=2000)
    objects = pd.DataFrame(np.outer(x, signs) + noise * generator.normal(size=(2000, len(signs))))
    return objects, {"c": np.argsort(np.abs(x - 0.5) if kind == "band" else -x)[:500]}


@pytest.mark.parametrize("kind", ["band", "tail"])
@pytest.mark.parametrize(
    ("signs", "noise"), [([1, 1, 1], 0.001), ([1, 1, 1], 0.03), ([1, -1, 9, -1, 1], 0.01)]
)
def test_near_copies_converge_soon(signs, noise, kind):
    assert learn_concepts(*copies(signs, noise, kind), max_sweeps=4096, progress=False).converged


def test_exact_copies_share_alike():
    posterior = learn_concepts(*copies([1, -1, 1], 0), tolerance=0.005, progress=False)
    for values, allowed in ((posterior.relevance["c"], 0.02), (posterior.precision["c"], 1)):
        assert values.to_numpy() == approx(values.mean(), abs=allowed)


@pytest.mark.parametrize("kind", ["band", "tail"])
def test_the_chains_reach_the_top_of_the_ridge_before_they_stop(kind):
    """Two copies that pull against each other make a sharp edge. Chains can agree on the way up."""
    objects, examples = copies([1, 1, 1], 0, kind)
    x = stats.zscore(objects[0].to_numpy())

    def minus_log_posterior(state):
        precisions, prototypes = np.exp(state[:2]), state[2:]
        log_g = -np.abs(x[:, None] - prototypes) @ precisions
        return precisions.sum() / 1.5 - special.log_softmax(log_g)[examples["c"]].sum()

    start = [2, 2, x[examples["c"]].min(), x[examples["c"]].max()]
    best = optimize.minimize(minus_log_posterior, start, method="Nelder-Mead").x
    posterior = learn_concepts(objects, examples, progress=False)
    assert posterior.precision["c"].sum() == approx(np.exp(best[:2]).sum(), rel=0.15)


def test_only_features_that_would_stick_are_paired():
    objects, examples = copies([1, 0, -1], 0.01)
    assert tune(make_problem(objects, examples, Prior()).model).rivals.tolist() == [[0, 2, -1]]
    assert not len(tune(make_problem(objects, {"c": examples["c"][:8]}, Prior()).model).rivals)


@pytest.mark.parametrize("stuck", [False, True])
def test_progress_moves_at_every_step_and_does_not_run_ahead(monkeypatch, stuck):
    if stuck:
        monkeypatch.setattr("bclwidgets.concepts.sampler.tuning.MIN_EXAMPLES", 10**6)
    steps = list(refine_concepts(*copies([1, 1, 1], 0.001), max_sweeps=2048))
    progress, sweeps = np.array([(step.progress, step.sweeps) for step in steps]).T
    assert steps[-1].converged != stuck
    assert (np.diff(progress) > 0).all() and progress[-1] == 1
    assert (progress - sweeps / sweeps[-1]).max() < 0.2


def test_the_bar_is_redrawn_however_much_the_pace_drops(monkeypatch):
    monkeypatch.setattr("sys.stderr", screen := io.StringIO())
    with learning._progress_bar() as bar:
        bar.mininterval = 0
        bar.update(0.5)
        before = screen.getvalue()
        bar.update(1e-6)
        assert screen.getvalue() != before
