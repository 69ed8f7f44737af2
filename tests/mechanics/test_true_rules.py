"""At the defaults, true rules lose no class, and teach one that has no labels."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets

from bclwidgets.mechanics import LOGICS, LOSSES, Agent, IntervalWorld
from bclwidgets.mechanics.agent import stimulus

DEGREES = np.random.default_rng(0).uniform(-10, 40, (200, 1))
TABLES = {
    "iris": datasets.load_iris(return_X_y=True),
    "wine": datasets.load_wine(return_X_y=True),
    "rare": datasets.make_blobs(
        [300, 12, 300], centers=[[0, 0], [3, 3], [6, 0]], cluster_std=0.8, random_state=0
    ),
    "mild": (DEGREES, np.digitize(DEGREES[:, 0], [8, 24])),
    "narrow": (DEGREES, np.digitize(DEGREES[:, 0], [12, 18])),
}
CHAIN = ["S -> not C", "C -> not V"]
PARTITION = [*CHAIN, "S -> not V", "S | C | V"]
THE_REST = ["not S & not V <-> C"]
IFF = "A(x) & A(y) <-> B(x, y)"
MANY = [IntervalWorld.rule, "B(x, y) -> A(x)", "B(x, y) -> A(y)", "B(x, y) -> B(y, x)", IFF]
EVERY_AGENT = pytest.mark.parametrize(("logic", "loss"), list(itertools.product(LOGICS, LOSSES)))


def worst_recall(table, rules, labelled="SCV", living=None, **newborn):
    """The least share that any of the tasks S, C and V gets right, of its yes or of its no."""
    inputs, classes = table
    row = f"({', '.join(f'x{k}' for k in range(inputs.shape[1]))})"
    rules = [rule.translate({ord(task): task + row for task in "SCV"}) for rule in rules]
    truths = {task: classes == k for k, task in enumerate("SCV")}
    agent = Agent(dict.fromkeys(truths, inputs.shape[1]), rules, **newborn)
    life = agent.live({task: (inputs, truths[task]) for task in labelled}, **living or {})
    return min(
        ((life.truth(task, inputs[holds == answer]) > 0.5) == answer).mean()
        for task, holds in truths.items()
        for answer in (False, True)
    )


@EVERY_AGENT
def test_exclusions_keep_the_versicolors(logic, loss):
    for seed in range(10):
        assert worst_recall(TABLES["iris"], CHAIN, logic=logic, loss=loss, seed=seed) >= 44 / 50


@EVERY_AGENT
@pytest.mark.parametrize("table", ["wine", "rare"])
def test_several_rules_keep_every_class(table, logic, loss):
    for seed in range(2):
        assert worst_recall(TABLES[table], PARTITION, logic=logic, loss=loss, seed=seed) > 0.8


@EVERY_AGENT
@pytest.mark.parametrize("table", ["iris", "wine", "mild"])
def test_a_class_with_no_labels_is_found(table, logic, loss):
    for seed in range(2):
        assert worst_recall(TABLES[table], THE_REST, "SV", logic=logic, loss=loss, seed=seed) > 0.85


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("table", ["rare", "narrow"])
def test_a_rare_class_with_no_labels_is_found(table, loss):
    for seed in range(5):
        assert worst_recall(TABLES[table], THE_REST, "SV", loss=loss, seed=seed) > 0.8


@pytest.mark.parametrize("rate", [0.01, 0.1, 10])
def test_the_rules_keep_pace_with_the_labels(rate):
    assert worst_recall(TABLES["iris"], THE_REST, "SV", {"label_rate": rate}) > 0.8


@settings(derandomize=True, deadline=None, max_examples=20)
@given(
    st.lists(st.integers(8, 150), min_size=3, max_size=3),
    st.integers(2, 6),
    st.lists(st.sampled_from(PARTITION + THE_REST), min_size=1, max_size=5),
    st.sampled_from(list(LOGICS)),
    st.sampled_from(LOSSES),
    st.integers(0, 1000),
)
def test_true_rules_do_no_harm_on_generated_tables(sizes, width, rules, logic, loss, seed):
    centres = 8 * np.eye(3, width)
    inputs, classes = datasets.make_blobs(sizes, centers=centres, random_state=seed)
    table = inputs * 10.0 ** np.random.default_rng(seed).integers(-4, 5, width), classes
    with_rules, without = (
        worst_recall(table, known, logic=logic, loss=loss, seed=seed) for known in (rules, [])
    )
    assert with_rules >= without - 0.13  # one example of the smallest class


def test_the_same_check_notices_the_slides_agent_losing_a_class():
    living = {"c1": 3, "trust": 1}
    assert worst_recall(TABLES["iris"], CHAIN, living=living, rule_loss="linear") == 0


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("logic", ["product", "lukasiewicz"])
@pytest.mark.parametrize("rules", [IntervalWorld.rule, IFF, MANY], ids=["if", "iff", "many"])
def test_true_rules_teach_b(rules, logic, loss):
    for seed in range(2):
        world = IntervalWorld(seed)
        agent = Agent(world.tasks, rules, logic=logic, loss=loss, seed=seed)
        life = agent.live(world.labels, **world.settings, tolerance=1e-4)
        assert min(world.accuracy(life, task) for task in "AB") > 0.88


def test_a_rule_still_teaches_a_task_that_has_a_few_labels_of_each_kind():
    world = IntervalWorld()
    pairs = np.array([[0, 0], [0.2, -0.1], [2, 2], [-2, -2]])
    agent = Agent(world.tasks, IFF)
    labels = {"A": world.labels["A"], "B": (pairs, world.truth("B", pairs))}
    lives = [one.live(labels, **world.settings) for one in (agent, agent.without_rules())]
    assert world.accuracy(lives[0]) > 0.9 > 0.8 > world.accuracy(lives[1])


@pytest.mark.parametrize("silence", [{"c2": 0}, {"label_rate": 0}])
def test_labels_that_never_act_earn_no_trust(world, silence):
    agent = Agent(world.tasks, world.rule)
    earned, none = (agent.live(world.labels, **silence, duration=20, trust=t) for t in (None, 1))
    np.testing.assert_array_equal(earned.weights, none.weights)


def test_the_tour_stops_at_whole_rows_and_as_often_at_each_kind():
    inputs, classes = TABLES["rare"]
    agent = Agent(dict.fromkeys("SCV", 2), "not S(x, y) & not V(x, y) <-> C(x, y)")
    life = agent.live({"S": (inputs, classes == 0), "V": (inputs, classes == 2)}, duration=1)
    stops = np.column_stack(list(life.stimulus(2 * np.arange(3000)).values()))
    stop, row = np.nonzero((stops[:, None] == inputs).all(axis=2))
    assert stop.tolist() == list(range(3000))
    assert np.bincount(classes[row]) == pytest.approx([1000] * 3, rel=0.1)


@pytest.mark.parametrize("rate", [0.37, 1])
def test_the_ledger_balances_where_the_tour_begins_again(world, imbalance, rate):
    energy = (
        Agent(world.tasks, world.rule).live(world.labels, label_rate=rate, duration=23e3).energy
    )
    assert imbalance(energy) < 1e-6 * energy.dissipated.iloc[-1]


def test_a_tour_faster_than_the_one_shown_is_noticed(world, monkeypatch):
    def mismatch():
        life = Agent(world.tasks, "A(x)", rule_loss="linear").live(world.labels, c1=1, duration=9)
        times = life.time[1::50]
        shown = life.stimulus(times)["x"]
        expected = [1 - life.truth("A", x, time)[0] for x, time in zip(shown, times, strict=True)]
        return abs(life.potential(life.weights[1::50], times) - expected).max()

    assert mismatch() < 1e-12
    tour = stimulus.Stimulus.tour
    monkeypatch.setattr(stimulus.Stimulus, "tour", lambda self: tour(self)[:, ::2].copy())
    assert mismatch() > 0.01


@pytest.mark.parametrize("loss", LOSSES)
def test_unlabelled_tasks_that_are_tied_to_each_other_are_taught_in_turn(loss):
    low, high = DEGREES[:, 0] < 8, DEGREES[:, 0] > 24
    truths = {"M": ~low & ~high, "E": low | high, "N": ~low & ~high}
    rules = ["N(x) <-> not E(x)", "not L(x) & not H(x) <-> M(x)", "M(x) <-> not E(x)"]
    for seed in range(5):
        agent = Agent(dict.fromkeys("LHMEN", 1), rules, loss=loss, seed=seed)
        life = agent.live({"L": (DEGREES, low), "H": (DEGREES, high)})
        for task, holds in truths.items():
            assert ((life.truth(task, DEGREES) > 0.5) == holds).mean() > 0.9
