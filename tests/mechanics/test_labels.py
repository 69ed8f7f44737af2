"""By default every label is seen, in an order that owes nothing to that of the rows."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets

from bclwidgets.mechanics import LOSSES, Agent, compare_with_backpropagation

SEEDS = st.integers(0, 1000)


def numbered(count):
    """Labels whose inputs are 0, 1, 2…, with every "no" first."""
    return np.arange(count), np.arange(count) >= count // 2


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(1, 60), SEEDS)
def test_any_order_of_the_rows_gives_the_same_life(count, seed):
    random = np.random.default_rng(seed)
    # Few values, so that rows repeat, and with different truths.
    labels = {
        task: (random.integers(4, size=(count, arity)), random.integers(3, size=count) / 2)
        for task, arity in [("A", 1), ("B", 2), ("C", 2)]
    }
    shuffled = {
        task: (inputs[order], truths[order])
        for task, (inputs, truths) in labels.items()
        for order in [random.permutation(count)]
    }
    agent = Agent({"A": 1, "B": 2, "C": 2}, "A(x) & C(x, y) -> B(y, z)", hidden=2, seed=seed)
    one, other = (agent.live(rows, duration=70, points=5) for rows in (labels, shuffled))
    np.testing.assert_array_equal(one.weights, other.weights)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(st.integers(1, 2500), min_size=2, max_size=2),
    st.sampled_from([0.003, 0.7, 1, 9]),
    st.floats(0, 5000),
)
def test_by_default_every_label_arrives(counts, rate, late):
    labels = {"A": numbered(counts[0]), "B": numbered(counts[1]), "C": ([0, 1], [0, 1], [0, late])}
    agent = Agent(dict.fromkeys(labels, 1), hidden=1)
    both = compare_with_backpropagation(agent, labels, beta=1, mass=1, label_rate=rate)
    for life in agent.live(labels, label_rate=rate, points=2), both.agent:
        for task, (inputs, *_) in labels.items():
            assert set(life.labels(task).inputs.ravel()) == set(inputs)


@pytest.mark.parametrize("beta", [0.2, 1, 30])
def test_the_last_label_has_time_to_act(beta):
    agent, labels = Agent({"A": 1}), {"A": ([0.5], [1], [3000])}
    moved, in_the_end = (
        agent.live(labels, beta=beta, duration=duration).weights[-1] - agent.weights
        for duration in (None, 4000)
    )
    assert moved == pytest.approx(in_the_end, rel=0.01) and moved.any()


def test_a_given_duration_is_obeyed():
    agent, labels = Agent({"A": 1}), {"A": numbered(3000)}
    both = compare_with_backpropagation(agent, labels, beta=50, mass=0.1, duration=2003)
    for life in agent.live(labels, duration=2003), both.agent:
        assert life.time[-1] == len(life.labels("A").times) == 2003
    assert both.distance.max() < 1e-9
    *_, whole = agent.live_in_pieces(labels)
    assert whole.time[-1] > 3000


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(100, 1000), st.floats(0.05, 0.95))
def test_every_stretch_of_labels_is_a_fair_sample_with_enough_of_each_kind(count, share):
    truths = np.arange(count) < share * count
    life = Agent({"A": 1}, hidden=1).live({"A": (np.arange(count), truths)}, duration=count)
    yes = np.convolve(life.labels("A").truths, np.ones(50), "valid")
    assert abs(yes - 50 * np.clip(truths.mean(), 0.3, 0.7)).max() < 4


def test_labels_with_times_keep_their_order():
    life = Agent({"A": 1}).live({"A": ([5, 3, 4, 1], [1, 1, 0, 0], [2, 2, 2, 1])})
    assert life.labels("A").inputs.ravel().tolist() == [1, 5, 3, 4]


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("seed", range(3))
def test_tables_sorted_by_class_are_learned(loss, seed):
    moons = datasets.make_moons(4000, shuffle=False)
    for (inputs, classes), least in (moons, 0.97), (datasets.load_iris(return_X_y=True), 0.95):
        labels = {f"T{k}": (inputs, classes == k) for k in range(classes.max() + 1)}
        life = Agent(dict.fromkeys(labels, inputs.shape[1]), loss=loss, seed=seed).live(labels)
        guesses = np.argmax([life.truth(task, inputs) for task in labels], axis=0)
        assert (guesses == classes).mean() > least
