"""The library against the solutions of the exercises that no kernel test uses."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import bclwidgets as bcl
from bclwidgets.concepts.analyses import equations as plain
from bclwidgets.concepts.intervals import equations as intervals
from bclwidgets.concepts.sampler import chains
from bclwidgets.concepts.sampler.equations import standard_error
from tests.concepts.cases import EXAMPLES, LINE, PLANE


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.lists(st.integers(1, 100), min_size=1, max_size=5), st.integers(1, 100))
def test_intervals(examples, number):
    lows, highs = np.add(np.triu_indices(100), 1)
    likelihood = np.vectorize(lambda a, b: intervals.interval_likelihood(a, b, examples))(
        lows, highs
    )
    posterior = intervals.bayes_rule(np.exp((lows - highs) / 30), likelihood)
    assert bcl.learn_interval(examples, size_scale=30).membership[number] == pytest.approx(
        intervals.membership(number, lows, highs, posterior), abs=1e-12
    )


def test_similarity(toy):
    pair = toy.loc[["dog1", "Theft"]].to_numpy()
    assert bcl.similarity(toy, "dog1", "Theft") == pytest.approx(plain.cosine(*pair))


def test_one_evidence_gives_the_relevance_under_every_spike_probability():
    even, sparse = (
        bcl.learn_concepts(LINE, {"c": EXAMPLES}, prior=bcl.Prior(p), tolerance=0.002).relevance
        for p in (0.5, 0.8)
    )
    evidence = (even / (1 - even)).iloc[0, 0]
    assert sparse.iloc[0, 0] == pytest.approx(plain.relevance(0.8, evidence), abs=0.012)


def test_the_mean_spike_probability():
    posterior = bcl.learn_concepts(PLANE, {"c": EXAMPLES}, tolerance=0.003)
    p, _, density = posterior.spike_distribution()
    assert posterior.spike_probability == pytest.approx(np.trapezoid(p * density, p), abs=1e-4)
    assert posterior.spike_probability != pytest.approx(0.5, abs=0.01)
    assert plain.mean_spike_probability(7, 3) == pytest.approx(stats.beta(2 + 7, 2 + 3).mean())


def test_the_standard_error():
    means = np.random.default_rng(0).random(chains.CHAINS)
    error = chains._estimate(5 * means, 5).error
    assert error == pytest.approx(chains.WIDENING * standard_error(means))


def test_the_share_on_the_floor():
    posterior = bcl.learn_concepts(LINE, {"c": EXAMPLES}, prior=bcl.Prior(0.2, 2, 6, 8, 1e-13))
    share = plain.on_floor(posterior.draws.least_distance, 1e-13)
    assert 0.05 < share == posterior.on_floor["c"]


def test_intervals_and_exercises_do_not_wait_for_numba():
    script = "import sys, bclwidgets as bcl; bcl.learn_interval([5]); bcl.check(max, 'jostle')"
    subprocess.run(
        [sys.executable, "-c", f"{script}; assert 'numba' not in sys.modules"], check=True
    )
