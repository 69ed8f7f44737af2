"""The library against the solutions of the exercises that no kernel test uses."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bclwidgets as bcl
from bclwidgets.concepts.sampler import chains
from bclwidgets.concepts.analyses import explanations
from bclwidgets.concepts import equations as plain
from bclwidgets.concepts.intervals import equations as intervals
from tests.concepts.cases import EXAMPLES, LINE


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
    three_of_ten_in_the_slab = np.eye(11)[3]
    assert explanations.mean_spike_probability(three_of_ten_in_the_slab) == pytest.approx(
        plain.mean_spike_probability(7, 3)
    )


def test_the_standard_error():
    means = np.random.default_rng(0).random(chains.CHAINS)
    error = chains._estimate(5 * means, 5).error
    assert error == pytest.approx(chains.WIDENING * plain.standard_error(means))


def test_the_share_on_the_floor():
    posterior = bcl.learn_concepts(LINE, {"c": EXAMPLES}, prior=bcl.Prior(0.2, 2, 6, 8, 1e-13))
    share = plain.on_floor(posterior.draws.least_distance, 1e-13)
    assert 0.05 < share == posterior.on_floor["c"]
