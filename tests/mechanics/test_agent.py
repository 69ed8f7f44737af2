import itertools
import math
import re

import numpy as np
import pytest
from scipy import integrate

from bclwidgets.mechanics import LOGICS, LOSSES, Agent, IntervalWorld, SimulationError, equations
from bclwidgets.mechanics.agent import equations as agent_equations
from bclwidgets.mechanics.agent import kicks, stimulus, training
from bclwidgets.mechanics.solver import failure


def loss_gradient(agent, weights, task, inputs, label):
    """∂h/∂w by complex steps, which are exact, through the plain NumPy network."""
    own, gradient = agent.slices[task], np.zeros(len(weights))
    for i, step in enumerate(1e-30j * np.eye(own.stop - own.start), own.start):
        truth = agent_equations.network_truth(weights[own] + step, inputs)
        gradient[i] = agent_equations.label_loss(truth, label, agent.loss).imag / 1e-30
    return gradient


def round_gradient(agent, weights, life, k):
    """Of the labels that arrive in round k."""
    return sum(
        loss_gradient(
            agent, weights, task, life.labels(task).inputs[k], life.labels(task).truths[k]
        )
        for task in agent.tasks
    )


def passed(energy):
    return (energy.kinetic + energy.dissipated).max() + energy.potential.iloc[0]


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("beta", [0.05, 1, 7, 1000])
@pytest.mark.parametrize("rules", [(), IntervalWorld.rule], ids=["no rule", "trusted"])
def test_with_kicks_only_it_is_sgd_with_momentum(world, loss, beta, rules):
    agent = Agent(world.tasks, rules, loss=loss, hidden=3)
    mass = np.linspace(8, 20, len(agent.weights)) / beta
    life = agent.live(
        world.labels, beta=beta, mass=mass, c1=0, c2=0.7, label_rate=2, duration=40, points=81
    )

    def descend(momentum, rate):
        path, step = [agent.weights] * 2, 0
        for k in range(79):
            gradient = round_gradient(agent, path[-1], life, k)
            weights, step = agent_equations.momentum_step(path[-1], step, gradient, momentum, rate)
            path.append(weights)
        return path

    momentum, rate = agent_equations.momentum_and_rate(beta, mass, 0.7, 0.5)
    assert abs(life.weights - descend(momentum, rate)).max() < 1e-8
    assert abs(life.weights - descend(momentum, rate * 1.0001)).max() > 1e-7


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("slides", [True, False], ids=["as in the slides", "by default"])
def test_a_life_with_rule_and_kicks_matches_scipy(world, loss, slides):
    agent = Agent(
        world.tasks, world.rule, loss=loss, rule_loss="linear" if slides else None, hidden=2
    )
    settings = {"beta": 0.4, "mass": {"A": 0.5, "B": 2}, "c2": 2, "duration": 4, "points": 2}
    if slides:
        settings |= {"c1": 3, "trust": 1, "stimulus": {"x": "2*sin(t)", "y": "cos(2*t)"}}
    else:
        settings |= {"stimulus": {"y": "cos(2*t)"}, "tolerance": 1e-8}
    life = agent.live(world.labels, **settings)

    yes = world.labels["A"][1].sum()
    trust = np.repeat([1 if slides else min(yes, 50 - yes), 1], [7, 9])
    size, mass = len(agent.weights), trust * np.repeat([0.5, 2.0], [7, 9])
    a, b = agent.slices.values()
    stops = life.stimulus([0, 2, 4, 6])["x"]

    def penalty(point):
        weights, time = point[:-1], point[-1]
        leg = int(time.real // 2)
        u = time / 2 - leg
        toured = stops[leg] * (1 - 3 * u**2 + 2 * u**3) + stops[leg + 1] * (3 * u**2 - 2 * u**3)
        x, y = 2 * np.sin(time) if slides else toured, np.cos(2 * time)
        a_x, a_y = (
            agent_equations.network_truth(weights[a], np.array([value])) for value in (x, y)
        )
        b_xy = agent_equations.network_truth(weights[b], np.array([x, y]))
        if slides:
            return agent_equations.rule_penalty(a_x, a_y, b_xy, 3)
        return np.tanh(time / (0.3 * 4)) ** 2 * agent_equations.rule_loss(
            a_x * a_y * (1 - b_xy), loss
        )

    def rates(state, time):
        point, velocity = np.append(state[:size], time), state[size:-2]
        *slopes, power = (penalty(point + step).imag / 1e-30 for step in 1e-30j * np.eye(size + 1))
        push = equations.acceleration(velocity, np.array(slopes), 0.4, mass)
        return [*velocity, *push, equations.dissipation_rate(velocity, 0.4, mass), power]

    state = np.append(agent.weights, np.zeros(size + 2))
    for k in range(4):
        state = integrate.odeint(rates, state, [k, k + 1], rtol=1e-10, atol=1e-10)[-1]
        before = state[size:-2].copy()
        after = agent_equations.kick(
            before, trust * round_gradient(agent, state[:size], life, k), 2, mass
        )
        state[size:-2] = after
        state[-1] += equations.kinetic_energy(after, mass) - equations.kinetic_energy(before, mass)

    np.testing.assert_allclose(life.weights[-1], state[:size], atol=1e-6)
    expected = (
        equations.kinetic_energy(after, mass),
        penalty(np.append(state[:size], 4)),
        *state[-2:],
    )
    np.testing.assert_allclose(life.energy.iloc[-1], expected, atol=1e-6)


@pytest.mark.parametrize(("logic", "loss"), list(itertools.product(LOGICS, LOSSES)))
def test_the_ledger_balances_at_the_ends_of_every_setting(world, imbalance, logic, loss):
    # This newborn breaks the rule in every logic, so there is energy to count even with no kicks.
    agent = Agent(world.tasks, world.rule, logic=logic, loss=loss, seed=1)
    for beta, mass, c1, c2 in itertools.product([0, 1, 1000], [0.001, 1, 1000], [0.1, 10], [0, 10]):
        corner = {"beta": beta, "mass": mass, "c1": c1, "c2": c2}
        try:
            life = agent.live(world.labels, **corner, duration=20, points=21)
        except SimulationError as error:
            # With no friction, hard kicks can fling light weights past 1e9. The books must still
            # balance until just before that.
            assert (beta, mass, c2) == (0, 0.001, 10)
            end = math.ceil(float(re.search(r"diverges near t = ([\d.]+)", str(error))[1])) - 2
            life = agent.live(world.labels, **corner, duration=end, points=end + 1)
        assert np.isfinite(life.weights).all()
        assert imbalance(life.energy) <= 1e-6 * passed(life.energy), (beta, mass, c1, c2)


def test_a_sign_error_in_the_supplied_power_breaks_the_balance(world, imbalance, monkeypatch):
    agent, record = Agent(world.tasks, world.rule), stimulus.Stimulus.record
    settings = {"duration": 20, "c1": 1, "stimulus": {"x": "2*sin(t)"}}
    energy = agent.live(world.labels, **settings).energy
    assert imbalance(energy.assign(supplied=-energy.supplied)) > 0.1 * passed(energy)

    def with_rates_reversed(self):
        gradient = self._graph.gradient
        self._graph.gradient = lambda *given: [self._graph.scale(-1.0, gradient(*given)[0])]
        return record(self)

    monkeypatch.setattr(stimulus.Stimulus, "record", with_rates_reversed)
    monkeypatch.setattr(failure, "MAX_STEPS", 10_000)
    with pytest.raises(SimulationError):  # no step is short enough to make the books agree
        agent.live(world.labels, **settings)


def test_the_rule_teaches_b_what_no_label_says(imbalance):
    scores = []
    for seed in range(10):
        world = IntervalWorld(seed)
        assert not world.labels["B"][1].any() and not world.truth("B", world.labels["B"][0]).any()
        agent = Agent(world.tasks, world.rule, seed=seed)
        lives = [one.live(world.labels, **world.settings) for one in (agent, agent.without_rules())]
        assert imbalance(lives[0].energy) < 1e-6 * passed(lives[0].energy)
        scores.append([world.accuracy(life) for life in lives])
    with_rule, without = np.median(scores, axis=0)
    assert with_rule >= 0.95
    assert without == pytest.approx(0.5, abs=0.02)


def test_accuracy_is_balanced_and_follows_time(world):
    life = Agent(world.tasks, world.rule).live(world.labels, duration=300)
    points = np.random.default_rng(5).uniform(-2, 2, 40_000)
    holds = abs(points) < 1
    for time, score in zip([0, 300], world.accuracy(life, "A", [0, 300]), strict=True):
        says = life.truth("A", points, time) > 0.5
        assert score == pytest.approx((says[holds].mean() + 1 - says[~holds].mean()) / 2, abs=0.03)


def test_a_kick_is_a_jump_in_kinetic_and_supplied_alone(world):
    energy = Agent(world.tasks, world.rule).live(world.labels, duration=5).energy
    jump = energy.loc[3.0].diff().iloc[1]
    assert jump.kinetic == pytest.approx(jump.supplied) and jump.kinetic != 0
    assert jump.potential == jump.dissipated == 0


def test_labels_recur_in_turn_or_arrive_when_told():
    labels = {"A": ([0, 1, 2], [1, 0, 1]), "B": ([[0, 1], [2, 3]], [0, 1], [2.25, 0])}
    life = Agent({"A": 1, "B": 2}).live(labels, duration=2.5, label_rate=2)
    assert life.labels("A").inputs.ravel().tolist() == [1, 2, 0, 1, 2]
    assert life.labels("A", 2.1, last=2).times.tolist() == [1.5, 2]
    assert life.labels("B").truths.tolist() == [1, 0]
    jumps = life.energy.index[life.energy.index.duplicated()]
    assert jumps.tolist() == [0, 0.5, 1, 1.5, 2, 2.25, 2.5]


def test_the_units_of_the_inputs_change_nothing(world):
    agent, grid = Agent(world.tasks, world.rule), np.linspace(-2, 2, 18).reshape(3, 3, 2)
    moved = {task: (1000 * x + 5e4, truths) for task, (x, truths) in world.labels.items()}
    plain, other = agent.live(world.labels, duration=50), agent.live(moved, duration=50)
    np.testing.assert_allclose(
        other.truth("B", 1000 * grid + 5e4), plain.truth("B", grid), atol=1e-5
    )


def test_the_default_stimulus_covers_every_pair(world):
    shown = Agent(world.tasks, world.rule).live(world.labels, duration=1).stimulus(np.arange(5000))
    counts = np.histogram2d(shown["x"], shown["y"], 4, [[-2, 2]] * 2)[0]
    assert counts.sum() == 5000 and counts.min() > 5000 / 16 / 2


def test_a_task_with_no_labels_is_learned_from_a_rule():
    heights = np.random.default_rng(0).uniform(150, 200, 100)
    agent = Agent({"Tall": 1, "Short": 1}, "Short(h) <-> ~Tall(h)")
    life = agent.live(
        {"Tall": (heights, heights > 175)},
    )
    assert life.truth("Short", [155, 195]) == pytest.approx([1, 0], abs=0.1)


def test_a_long_life_streams_in_bounded_memory(world, monkeypatch):
    monkeypatch.setattr(training, "LEDGER_KICKS", 100)
    agent = Agent(world.tasks, world.rule)
    pieces = list(agent.live_in_pieces(world.labels, duration=3000))
    assert len(pieces) > 2 and len(pieces[-1].energy) <= 501 + 2 * 101
    np.testing.assert_array_equal(
        pieces[-1].weights, agent.live(world.labels, duration=3000).weights
    )
    assert np.shares_memory(pieces[0].weights, pieces[-1].weights)
    assert next(agent.live_in_pieces(world.labels, duration=4e6)).energy.index[-1] < 4e4


def test_new_rules_need_no_compilation(world):
    for logic, rule in zip(LOGICS, ["", "A(x) | B(y, x)", "2: A(z)\nA(x) <-> A(y)"], strict=True):
        Agent(world.tasks, rule, logic=logic, hidden=len(rule) + 1).live(world.labels, duration=2)
    assert len(kicks.integrate_life.signatures) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": {"C": ([0], [1])}}, "no task 'C'"),
        ({"labels": {"B": ([[0, 1, 2]], [1])}}, "examples × 2"),
        ({"labels": {"A": ([0, 1], [1])}}, "2 inputs but 1 truths"),
        ({"labels": {"A": ([0], [-1])}}, r"from 0 \(no\)"),
        ({"labels": {"A": ([np.nan], [1])}}, "NaN"),
        ({"labels": {"A": np.zeros(4)}}, r"\(inputs, truths\)"),
        ({"labels": [1]}, "labels must be like"),
        ({"mass": {"A": 0}}, "greater than 0"),
        ({"mass": [1, 2]}, "58 weights"),
        ({"beta": -1}, "beta"),
        ({"c1": np.nan}, "c1"),
        ({"trust": 0}, "trust must"),
        ({"trust": {"C": 2}}, "no task 'C'"),
        ({"duration": 1e9}, "Lower label_rate"),
        ({"stimulus": {"z": "t"}}, "no variable 'z'"),
        ({"stimulus": {"x": "sin(u)"}}, "only on the time"),
        ({"stimulus": {"x": "log(t - 1)"}}, "undefined"),
    ],
)
def test_bad_lives(world, change, message):
    with pytest.raises(ValueError, match=message):
        Agent(world.tasks, world.rule).live(**{"labels": world.labels, **change})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tasks": ["A"]}, "number of arguments"),
        ({"tasks": {"A": 0}}, "number of arguments of A"),
        ({"tasks": {"is big": 1}}, "cannot be called"),
        ({"tasks": {"Or": 1}}, "cannot be called"),
        ({"logic": "goedel"}, "Did you mean 'godel'"),
        ({"rule_loss": "liner"}, "Did you mean 'linear'"),
        ({"rules": [3]}, "must be text"),
        ({"tasks": {"A": 1000}, "hidden": 1000}, "fewer"),
    ],
)
def test_bad_agents(change, message):
    with pytest.raises(ValueError, match=message):
        Agent(**{"tasks": {"A": 1}, **change})


def test_logics_may_be_spelt_properly():
    names = [Agent({"A": 1}, logic=name).logic for name in ("Łukasiewicz", "Gödel")]
    assert names == ["lukasiewicz", "godel"]
