"""At the defaults, the agent loses no class for being rare, or for skew or an outlier."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats
from sklearn import datasets

from bclwidgets.mechanics import LOSSES, Agent, IntervalWorld, compare_with_backpropagation
from bclwidgets.mechanics.agent import equations, labels, stimulus
from bclwidgets.tables import read_table

EVERY_LOSS = pytest.mark.parametrize("loss", LOSSES)
SEEDED = settings(derandomize=True, deadline=None, max_examples=20)
LINE = np.linspace(0, 1, 200)
NORMAL = stats.norm.ppf((np.arange(300) + 0.5) / 300)
MASSES, GRAMS = np.exp(3 * NORMAL), np.append(4200 + 800 * NORMAL, 999_999)
CANCER = datasets.load_breast_cancer(return_X_y=True)
RARE = {
    "top": (LINE, LINE > 0.95),
    "bottom": (LINE, LINE < 0.02),
    "band": (LINE, abs(LINE - 0.4) < 0.025),
    "rare no": (LINE, LINE <= 0.95),
}
SKEWED = {
    "masses": (MASSES, MASSES > 3),
    "mirrored": (-MASSES, MASSES > 3),
    "wages": (np.exp(0.6 * NORMAL), NORMAL < -0.8),
    "outlier": (GRAMS, GRAMS > 4500),
    "cancer": (CANCER[0], CANCER[1] == 1),
}


def recall(life, task, inputs, holds):
    """The lesser of the shares of yes and of no that the task gets right."""
    right = (life.truth(task, inputs) > 0.5) == holds
    return min(right[holds].mean(), right[~holds].mean())


def recall_alone(inputs, holds, **newborn):
    life = Agent({"A": inputs[0].size}, **newborn).live({"A": (inputs, holds)})
    return recall(life, "A", inputs, holds)


@EVERY_LOSS
@pytest.mark.parametrize("name", [*RARE, *SKEWED])
def test_a_class_is_found(name, loss):
    for seed in range(10):
        assert recall_alone(*(RARE | SKEWED)[name], loss=loss, seed=seed) >= 0.9


def test_the_same_check_notices_no_repeats_and_no_warps(monkeypatch):
    monkeypatch.setattr(labels, "LEAST_SHARE", 0)
    monkeypatch.setattr(stimulus, "fit_warp", lambda *_: None)
    for table in RARE["bottom"], SKEWED["masses"], SKEWED["outlier"]:
        assert recall_alone(*table) < 0.5


@SEEDED
@given(
    st.floats(0.03, 0.97),
    st.floats(0.1, 4),
    st.sampled_from([1e-6, -1, 1e9]),
    st.integers(0, 2),
    st.sampled_from(LOSSES),
    st.integers(0, 1000),
)
def test_generated_thresholds_are_found(share, skew, unit, outliers, loss, seed):
    values = np.random.default_rng(seed).lognormal(0, skew, 300)
    values[:outliers] = 1e4 * values.max()
    holds = values > np.quantile(values, share)
    assert recall_alone(unit * values, holds, loss=loss, seed=seed) > 0.8


@EVERY_LOSS
@pytest.mark.parametrize("ruled", [False, True])
def test_every_class_of_animal_is_found(loss, ruled):
    table = read_table("animals")
    inputs, kinds = table.objects.to_numpy(), table.labels.to_numpy()
    told = {kind: (inputs, kinds == kind) for kind in sorted(set(kinds))}
    row = f"({', '.join(table.objects)})"
    rules = [f"not ({a}{row} & {b}{row})" for a, b in itertools.combinations(told, 2) if ruled]
    for seed in range(3):
        life = Agent(dict.fromkeys(told, 12), rules, loss=loss, seed=seed).live(told)
        assert min(recall(life, kind, *told[kind]) for kind in told) >= 0.8


@EVERY_LOSS
def test_rules_teach_tasks_with_no_labels_on_a_skewed_input(loss):
    rules = ["not Light(x) & not Heavy(x) <-> Middling(x)", "Light(y) | Heavy(y) <-> Extreme(y)"]
    told = {"Light": (MASSES, MASSES < 0.2), "Heavy": (MASSES[::2], MASSES[::2] > 5)}
    life = Agent(dict.fromkeys([*told, "Middling", "Extreme"], 1), rules, loss=loss).live(told)
    middling = (MASSES > 0.2) & (MASSES < 5)
    assert recall(life, "Middling", MASSES, middling) > 0.9
    assert recall(life, "Extreme", MASSES, ~middling) > 0.9


def test_a_variable_that_no_label_reaches_tours_the_warped_range():
    agent = Agent(dict.fromkeys("ABC", 1), ["A(x) -> B(x)", "B(y) -> C(y)"])
    stops = agent.live({"A": SKEWED["masses"]}, duration=1).stimulus(2 * np.arange(1000))["y"]
    assert np.mean(stops < 1) == pytest.approx(0.5, abs=0.1)


@EVERY_LOSS
@pytest.mark.parametrize("share", [0.05, 0.4])
@pytest.mark.parametrize("apart", [0, 1.5])
def test_where_classes_overlap_truth_follows_bayes_with_a_floor_on_the_prior(share, apart, loss):
    holds = np.arange(2000) < 2000 * share
    inputs = np.random.default_rng(0).normal(apart * holds)
    prior = max(share, 0.3)
    yes, no = prior * stats.norm.pdf(inputs, apart), (1 - prior) * stats.norm.pdf(inputs)
    truths = Agent({"A": 1}, loss=loss).live({"A": (inputs, holds)}).truth("A", inputs)
    assert abs(truths - yes / (yes + no)).mean() < 0.08


@SEEDED
@given(st.integers(1, 6000), st.integers(1, 40))
def test_every_label_arrives_although_some_are_repeated(common, rare):
    rows = np.arange(common + rare)
    life = Agent({"A": 1}, hidden=1).live({"A": (rows, rows < rare)}, points=2)
    inputs, truths, _ = life.labels("A")
    assert set(inputs.ravel()) == set(rows) and (truths == (inputs.ravel() < rare)).all()


def test_labels_with_times_are_not_repeated():
    life = Agent({"A": 1}).live({"A": (*RARE["top"], np.arange(200))})
    assert life.labels("A").inputs.ravel().tolist() == LINE.tolist()


def test_repeats_earn_no_trust():
    agent, told = Agent({"A": 1}, "A(x)"), {"A": RARE["top"]}
    earned, ten = (agent.live(told, duration=50, trust=trust) for trust in (None, 10))
    np.testing.assert_array_equal(earned.weights, ten.weights)


def test_the_labels_reported_are_those_that_moved_the_weights(differences):
    agent, told = Agent({"A": 1}, hidden=2), {"A": (MASSES, MASSES > 200)}
    both = compare_with_backpropagation(agent, told, beta=1, mass=2, duration=40)
    inputs, truths, _ = both.agent.labels("A")
    weights, step, sgd = agent.weights, 0, equations.momentum_and_rate(1, 2, 1, 1)
    for seen, truth in zip(both.agent.stimulus.seen("A", inputs[:-1]), truths, strict=False):
        slopes = differences(
            lambda w, x=seen, y=truth: (equations.network_truth(w, x) - y) ** 2 / 2, weights
        )
        weights, step = equations.momentum_step(weights, step, slopes, *sgd)
    np.testing.assert_allclose(both.agent.weights[-1], weights, atol=1e-7)


def test_neither_units_nor_order_change_a_life_on_rare_and_skewed_labels():
    agent, holds = Agent({"A": 1, "B": 1}, "A(x) -> B(x)"), MASSES > 200
    order = np.random.default_rng(0).permutation(len(MASSES))
    plain, shuffled, moved = (
        agent.live({"A": told}, duration=100)
        for told in [(MASSES, holds), (MASSES[order], holds[order]), (1000 * MASSES - 7, holds)]
    )
    np.testing.assert_array_equal(shuffled.weights, plain.weights)
    np.testing.assert_allclose(moved.weights, plain.weights, atol=1e-5)


@pytest.mark.parametrize("path", [None, "exp(11*sin(t)) - 0.001", 2.5])
def test_a_warped_stimulus_is_in_the_users_units(path, imbalance):
    agent = Agent({"A": 1, "B": 1}, "A(x) -> B(x)", rule_loss="linear")
    told = {"A": (MASSES, MASSES > 3), "B": (5 * MASSES[::3], MASSES[::3] > 1)}
    life = agent.live(told, c1=1, duration=20, points=60, stimulus=path and {"x": path})
    shown = life.stimulus(life.time)["x"]
    a, b = (np.diag(life.truth(task, shown, life.time)) for task in "AB")
    assert life.potential(life.weights, life.time) == pytest.approx(a * (1 - b), abs=1e-6)
    assert imbalance(life.energy) < 1e-6 * life.energy.dissipated.iloc[-1]
    if path is None:
        stops = life.stimulus(2 * np.arange(50))["x"]
        assert np.isclose(stops[:, None], np.r_[MASSES, 5 * MASSES], atol=0).any(axis=1).all()


@pytest.mark.parametrize("centre", [6.1, 9.7, 13.3])
def test_a_pulse_that_only_the_warp_makes_large_is_felt(centre):
    agent, path = Agent({"A": 1}, "A(x)", hidden=2), f"0.001 + 5*exp(-((t - {centre})/0.02)^2)"
    told = {"A": (MASSES, MASSES > 3)}
    life = agent.live(told, label_rate=0, stimulus={"x": path}, duration=20, points=2, c1=1)

    def rates(t, state):
        weights, velocity = np.split(state, 2)
        return np.append(velocity, -velocity - life.potential.gradient(weights, t))

    state = np.append(agent.weights, 0 * agent.weights)
    spans = itertools.pairwise([0, centre - 0.2, centre + 0.2, 20])
    for span, step in zip(spans, [1, 0.005, 1], strict=True):
        state = integrate.odeint(
            rates, state, span, tfirst=True, hmax=step, rtol=1e-9, atol=1e-9, mxstep=10**5
        )[-1]
    np.testing.assert_allclose(life.weights[-1], state[: len(agent.weights)], atol=1e-5)


def test_the_slides_world_is_neither_warped_nor_repeated():
    for world in map(IntervalWorld, range(20)):
        life = Agent(world.tasks, world.rule).live(world.labels, duration=1000, points=2)
        for task, (inputs, _) in world.labels.items():
            assert len(np.unique(life.labels(task).inputs, axis=0)) == 1000
            np.testing.assert_allclose(life.stimulus.seen(task, inputs), inputs, atol=0.03)
