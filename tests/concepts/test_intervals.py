from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bclwidgets as bcl


def by_hand(examples, number, power):
    """In exact fractions, one interval at a time."""
    inside = total = 0
    for low in range(1, min(examples) + 1):
        for high in range(max(examples), 101):
            weight = Fraction(1, (high - low + 1) ** power)
            total += weight
            inside += weight * (low <= number <= high)
    return float(inside / total)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.integers(1, 100), min_size=1, max_size=4), st.integers(1, 100))
def test_membership_is_the_exact_sum(examples, number):
    posterior = bcl.learn_interval(examples)
    assert posterior.membership[number] == pytest.approx(by_hand(examples, number, len(examples)))
    assert posterior.size.sum() == pytest.approx(1)


def test_one_example_too_few_in_the_likelihood_would_be_seen():
    assert bcl.learn_interval([47, 52]).membership[60] != pytest.approx(
        by_hand([47, 52], 60, 1), 0.1
    )


def test_weak_sampling_falls_in_straight_lines_however_many_examples():
    membership = bcl.learn_interval([40, 60] * 50, sampling="weak").membership
    assert membership[[10, 50, 90]].tolist() == pytest.approx([10 / 40, 1, 11 / 41])


def test_an_exponential_prior_gives_exponential_generalisation():
    membership = bcl.learn_interval([50], sampling="weak", size_scale=2).membership
    assert membership[54] == pytest.approx(2.718281828**-2, rel=1e-6)


@pytest.mark.parametrize("examples", [[], [0], [101], [1.5], "12", 7, [float("nan")]])
def test_bad_examples_are_refused(examples):
    with pytest.raises(ValueError, match="example"):
        bcl.learn_interval(examples)
