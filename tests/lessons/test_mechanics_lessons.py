"""What the prose of lessons 5 to 7 claims, tested on the labs that their own cells open."""

import functools
import math

import numpy as np
import pytest
from pytest import approx

import bclwidgets as bcl
from bclwidgets.mechanics.agent.equations import penalty_slopes
from bclwidgets.mechanics.agent.labels import read_labels
from tests.lessons.lesson import Lesson

LINE = np.linspace(-2, 2, 81)
PLANE = np.stack(np.meshgrid(LINE, LINE), axis=-1)
CONVERSE = "B(x, y) -> A(x) & A(y)"


motion, action, logic = map(Lesson, (5, 6, 7))


def test_the_fitted_line_keeps_the_loss_that_no_line_can_lose():
    run = motion.run("fit")["run"]
    line, (squares,), *_ = np.polyfit([-1, 0, 1], [0, 2, 3], 1, full=True)
    assert run.position[-1] == approx(line, abs=1e-3)
    first, last = run.energy["potential"].iloc[[0, -1]]
    assert last == approx(squares / 2, abs=1e-5)
    motion.says(
        "exercise-dissipation", f"a loss of {first:g}, and friction takes all but {last:.2f}"
    )


def test_without_friction_the_particle_swings_for_ever():
    run = motion.shows("ledger-lab")
    assert run.position[:, 0] == approx(2 * np.cos(run.time), abs=1e-4)


def test_the_loss_can_rise_but_not_with_the_kinetic_energy_added():
    energy = motion.shows("ledger-lab", beta=0.5).energy
    assert (energy["potential"] - energy["potential"].cummin()).max() > 0.3
    assert np.diff(energy["potential"] + energy["kinetic"]).max() < 1e-6


@pytest.mark.parametrize(
    ("beta", "mass", "overshoots"),
    [
        (1.6, 1, [True, True]),
        (2, 1, [False, True]),
        (4, 1, [False, False]),
        (2, [1, 4], [False] * 2),
    ],
)
def test_which_weights_overshoot_in_the_bowl(beta, mass, overshoots):
    position = motion.shows("bowl-lab", beta=beta, mass=mass).position
    assert ((position / position[0]).min(axis=0) < -1e-4).tolist() == overshoots


def test_a_heavier_y_makes_the_path_straight():
    assert motion.shows("bowl-lab").regime.critical_frictions == approx([2, 4])
    run = motion.shows("bowl-lab", beta=2, mass=[1, 4])
    assert str(run.regime) == "critically damped"
    assert run.position[:, 0] == approx(-2 * run.position[:, 1], abs=1e-5)


def test_learning_is_slow_at_both_ends_and_quickest_below_critical():
    for beta, estimate in [(0.1, 4.6 / 0.1), (20, 2.3 * 20)]:
        time = motion.shows("settling-lab", beta=beta).run.learning_time
        assert time == approx(estimate, rel=0.01)
        motion.says("settling-answer", f"about {time:.0f} units")
    run, times = motion.shows("settling-lab", beta=2)
    motion.says(
        "settling-answer",
        f"β ≈ {times.best_beta:.1f}, which ends at $t \\approx {times.best_time:.1f}$, "
        f"where critical damping needs {run.learning_time:.1f}",
    )
    quickest = motion.shows("settling-lab", beta=times.best_beta).run.position[:, 0]
    assert 0 < -quickest.min() < math.sqrt(0.01) * quickest[0]


@pytest.mark.parametrize("beta", [2, 1, 0.8, 0.63, 0.5, 0.4, 0.32, 0.25])
def test_which_well_catches_the_particle(beta):
    run = motion.shows("wells-lab", beta=beta)
    assert (run.position[-1, 0] < 0) == (0.32 <= beta <= 0.8)
    assert (run.position[:, 0].min() < -0.5) == (beta <= 0.8)
    assert run.potential([-1, 0]) < run.potential([1, 0])


def test_x_settles_slowly_on_a_flat_bottom():
    x, y = abs(motion.shows("wells-lab", landscape="x^4 + y^2").position[-1])
    assert x > 0.05 > 1000 * y


def test_the_action_changes_as_the_square_of_the_bend():
    opening = action.shows("bend-lab")
    double, opposite = (action.shows("bend-lab", amplitude=size).change for size in (0.4, -0.2))
    assert (double, opposite) == approx((4 * opening.change, opening.change))
    action.says("bend", f"by {opening.change:.3f}")
    action.says("bend-answer", f"by {double:.3f}")
    assert opening.path.straightened().action_change([-0.2, 0.2]).prod() < 0


@pytest.mark.parametrize(
    ("horizon", "beta", "lowering"),
    [(3.1, 0, 0), (3.2, 0, 1), (6.2, 0, 1), (6.3, 0, 2), (5, 1.5, 1), (5, 1.6, 0), (10, 2, 0)],
)
def test_which_bends_lower_the_action(horizon, beta, lowering):
    for mode in range(1, 5):
        bending = action.shows("saddle-lab", horizon=horizon, beta=beta, mode=mode)
        assert (bending.change < 0) == (mode <= lowering)
        assert (bending.saddle is None) == (lowering == 0)


@pytest.mark.parametrize("mode", [1, 3])
def test_the_formula_for_the_change_in_action(mode):
    stiffness, mass, beta, horizon, size = 3, 2, 0.7, 4, 0.3
    bowl = bcl.Potential.from_formula(f"{stiffness} * w^2 / 2")
    path = bcl.true_path(bowl, [2], beta=beta, mass=mass, horizon=horizon)
    shape = np.exp(-beta * path.time / 2) * np.sin(mode * np.pi * path.time / horizon)
    change = path.action_change(size * shape.max(), mode) * math.exp(beta * horizon)
    bracket = (mode * np.pi / horizon) ** 2 + beta**2 / 4 - stiffness / mass
    assert change == approx(size**2 * mass * horizon / 4 * bracket, rel=1e-3)
    assert bcl.saddle_horizon(path) == approx(np.pi / (stiffness / mass - beta**2 / 4) ** 0.5, 1e-3)


def test_the_kicked_particle_and_the_optimiser_agree():
    assert action.run("particle")["w"] == approx(action.run("particle", "optimiser")["w"], 1e-6)


def test_the_agent_is_smoother_than_backpropagation_and_tends_to_it():
    opening = action.shows("limit-lab").comparison
    agent, rival = (abs(np.diff(one.weights, 2, axis=0)).sum(axis=0) for one in opening[:2])
    assert (agent < rival / 3).all()
    action.says("limit-answer", f"momentum of {opening.optimiser.momentum:.2f}")
    for beta in (0.2, 2):
        distance = action.shows("limit-lab", beta=beta).comparison.distance.max()
        action.says("limit-answer", f"{distance:.2f} at β = {beta}")
    assert round(math.log10(action.shows("limit-lab", beta=10).comparison.distance.max())) == -5


def test_with_friction_alone_both_learn_less():
    usual, slow = (
        action.shows("limit-lab", beta=10, beta_times_mass=drag).comparison for drag in (2, 20)
    )
    assert slow.distance.max() < 1e-4
    errors = [abs(one.agent.truth("A", LINE) - (abs(LINE) < 1)).mean() for one in (usual, slow)]
    assert errors[1] > 1.5 * errors[0]


lives = functools.cache(logic.shows)


def scores(result, time=None):
    return [result.world.accuracy(result.life, task, time) for task in "AB"]


def denies(result, task):
    return result.life.truth(task, {"A": LINE, "B": PLANE}[task]).max() < 0.5


def test_b_learns_yes_only_from_the_rule_and_after_a():
    result, without = lives("world-lab"), lives("world-lab", c1=0)
    assert not result.world.labels["B"][1].any()
    assert denies(without, "B") and scores(without)[1] == 0.5
    a, b = (score > 0.9 for score in scores(result, result.life.time))
    assert b[-1] and 0 < a.argmax() < b.argmax()


def test_a_rule_can_be_too_weak_or_too_strong():
    assert scores(lives("strength-lab"))[0] > 0.9 and denies(lives("strength-lab"), "B")
    assert min(scores(lives("strength-lab", c1=0.5))) > 0.9
    for seed in range(3):
        strong = lives("strength-lab", c1=10, seed=seed)
        assert denies(strong, "A") and denies(strong, "B")
        assert strong.life.energy["potential"].iloc[-100:].mean() < 0.05


@pytest.mark.parametrize("defence", [{"trust": None}, {"rule_loss": None}])
def test_each_defence_alone_withstands_the_strong_rule(defence):
    assert min(scores(lives("strength-lab", c1=10, **defence))) > 0.9
    labels = read_labels(lives("world-lab").world.labels, bcl.IntervalWorld.tasks)
    logic.says("defences", f"{labels['A'].trust():g} times the mass")
    assert labels["B"].trust() == 1


def test_the_converse_does_not_teach_b_nor_godel_logic_without_trust():
    assert scores(lives("logics-lab")) == approx(scores(lives("world-lab")), abs=0.05)
    converse, godel = lives("logics-lab", rules=CONVERSE), lives("logics-lab", logic="godel")
    assert denies(converse, "B") and scores(converse)[0] > 0.9
    assert denies(godel, "B") and scores(godel)[0] < 0.8
    assert min(scores(lives("logics-lab", logic="godel", trust=None))) > 0.9


@pytest.mark.parametrize("seed", range(4))
def test_the_table_of_logics_and_the_slopes_are_the_agents_own(seed):
    world, stimulus = bcl.IntervalWorld(seed), {"x": 0.3, "y": -0.6}
    formulas = {
        "lukasiewicz": lambda a_x, a_y, b: max(0, a_x + a_y - 1 - b),
        "godel": lambda a_x, a_y, b: min(a_x, a_y, 1 - b),
        "product": lambda a_x, a_y, b: a_x * a_y * (1 - b),
    }
    for name, falsity in formulas.items():
        agent = bcl.Agent(world.tasks, world.rule, logic=name, rule_loss="linear", seed=seed)
        life = agent.live(world.labels, c1=2, duration=30, stimulus=stimulus)
        truths = np.r_[life.truth("A", [0.3, -0.6]), life.truth("B", [[0.3, -0.6]])]
        assert life.energy["potential"].iloc[-1] == approx(2 * falsity(*truths), abs=2e-3)
    # A truth value p has the slope p(1 - p) along its network's output bias.
    along_x, along_y, along_b = penalty_slopes(*truths, 2) * truths * (1 - truths)
    gradient = life.potential.gradient(life.weights[-1], 30)
    biases = [agent.weight_names.index(f"{task}.bias") for task in "AB"]
    assert gradient[biases] == approx([along_x + along_y, along_b])


def test_the_world_never_stops_supplying_energy():
    energy = lives("ledger-lab").life.energy
    kicks = energy["kinetic"][:30.0].groupby("time").agg(lambda pair: pair.iloc[-1] - pair.iloc[0])
    assert kicks[17.0] < -0.01 and (kicks < 0).sum() < (kicks > 0).sum()
    first, late, last = (energy.iloc[at] for at in (0, -len(energy) // 10, -1))
    assert last["dissipated"] > 2000 * first["potential"]
    assert last["dissipated"] > 1.05 * late["dissipated"]
    assert last["dissipated"] == approx(last["supplied"], rel=0.01)


def test_mild_needs_both_directions():
    names = logic.run("own-agent")
    one_way, both_ways = (eval(logic.cells[cell], names) for cell in ("one-way", "both-ways"))
    assert one_way["Mild"].all()
    assert (both_ways.to_numpy() == np.eye(3)).all()

    rules = ["not Cold(x) and not Hot(x) <-> Mild(x)", "Cold(x) or Hot(x) <-> Harsh(x)"]
    agent = bcl.Agent(dict.fromkeys(["Cold", "Mild", "Hot", "Harsh"], 1), rules)
    life = agent.live(names["labels"])
    assert life.truth("Harsh", [0, 16, 32]).round().tolist() == [1, 0, 1]
    assert life.truth("Mild", [0, 16, 32]).round().tolist() == [0, 1, 0]
