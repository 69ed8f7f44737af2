import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bclwidgets as bcl
from bclwidgets.labs import Snapshot, controls
from bclwidgets.labs.course import logic
from bclwidgets.mechanics import SimulationError
from tests.labs.hands import canvas, control, gesture, shown


def test_the_plots_follow_the_closed_form():
    lab = bcl.MechanicsLab(landscape="bowl", beta=0.0, mass=[4, 1], duration=10)
    gesture(lab, plot="landscape", x=1.0, y=-0.5)
    lines = shown(lab, "histories")
    assert lines["ys"][0] == pytest.approx(np.cos(lines["xs"][0] / 2), abs=1e-4)
    assert lines["ys"][1] == pytest.approx(-0.5 * np.cos(2 * lines["xs"][1]), abs=1e-4)
    assert shown(lab, "particle")["x"] == pytest.approx(
        np.cos(shown(lab, "clock")["time"] / 2), abs=1e-3
    )
    stack = shown(lab, "ledger_stack")
    potential = (np.cos(stack["time"] / 2) ** 2 + np.cos(2 * stack["time"]) ** 2) / 2
    assert stack["V"] == pytest.approx(potential, abs=1e-4)
    assert stack["total"] == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("beta", "regime"), [(0, "Undamped"), (1, "Under-"), (2, "Critically"), (3, "Over-")]
)
def test_the_regime_is_named(beta, regime):
    lab = bcl.MechanicsLab(landscape="x^2/2", beta=beta)
    lab.wait()
    assert canvas(lab).sentence.startswith(regime)


def test_the_critical_button():
    lab = bcl.MechanicsLab(landscape="2*x^2", mass=0.25)
    lab.wait()
    control(lab, "Critical").click()
    assert lab.beta == 8


def test_each_weight_has_a_mass_and_a_new_formula_keeps_working():
    lab = bcl.MechanicsLab()
    control(lab, "mass μ of y").label = "10"
    assert lab.wait().mass.tolist() == [1, 10]
    control(lab, "V =").value = "a^2 + b^2 +"
    with pytest.raises(ValueError, match="formula"):
        lab.wait()
    control(lab, "V =").value = "a^2 + b^2 + c^4"
    control(lab, "mass μ of c").label = "2"
    assert lab.wait().mass.tolist() == [1, 1, 2]


def test_a_run_that_diverges_says_so():
    lab = bcl.MechanicsLab(landscape="-x^4")
    with pytest.raises(ValueError, match="diverge"):
        lab.wait()
    assert canvas(lab).state == "failed"


def test_axes_hold_still_while_friction_moves():
    lab, axes = bcl.MechanicsLab(), set()
    for beta in controls.FRICTION.values:
        lab.beta = beta
        axes.add(str([shown(lab, plot) for plot in ("landscape", "weights", "ledger")]))
    assert len(axes) == 1


@pytest.mark.parametrize("horizon", [2.0, 5.0])
def test_the_action_lab_shows_a_parabola_that_turns_over(horizon):
    lab = bcl.ActionLab(horizon=horizon)
    changes = shown(lab, "changes")
    exact = changes["x"] ** 2 * horizon / 4 * ((np.pi / horizon) ** 2 - 1)
    assert changes["true"] == pytest.approx(exact, abs=1e-5)
    assert ("is a saddle" in canvas(lab).sentence) == (horizon > np.pi)
    assert shown(lab, "bent")["y"][[0, -1]] == pytest.approx([2, 2 * np.cos(horizon)], abs=1e-5)


def test_the_backpropagation_lab_closes_the_gap():
    lab = bcl.BackpropLab(beta=1.0, beta_times_mass=4.0)
    distances = shown(lab, "distances")
    assert (np.diff(distances["y"]) <= 0).all()
    assert distances["y"][-1] < 1e-8
    assert shown(lab, "here")["y"] == pytest.approx(distances["y"][distances["x"] == 1])
    assert "momentum 0.368 and learning rate 0.158" in canvas(lab).sentence


def test_the_settling_lab_follows_the_overdamped_limit():
    lab = bcl.SettlingLab()
    gesture(lab, plot="times", x=50.2, y=1.0)
    assert shown(lab, "here")["y"] == pytest.approx([50 * np.log(100) / 2], rel=0.01)
    assert shown(lab, "best")["y"] == pytest.approx([shown(lab, "curve")["y"].min()])


def test_the_settling_lab_shows_both_the_best_friction_and_one_far_from_it():
    lab = bcl.SettlingLab(landscape="500000*x^2")
    axes = lab.snapshot().picture(lab.wait())[0]["times"]
    assert shown(lab, "best")["x"] == pytest.approx([1340], rel=0.01)
    for mark in shown(lab, "best"), shown(lab, "here"):
        assert axes.x[0] < mark["x"][0] < axes.x[1] and axes.y[0] < mark["y"][0] < axes.y[1]


def test_the_logic_lab_shows_the_life_of_the_api():
    lab = bcl.LogicLab(seed=3)
    world = bcl.IntervalWorld(3)
    life = bcl.Agent(world.tasks, [world.rule], seed=3).live(world.labels, **world.settings)
    assert shown(lab, "a_belief")["y"][-1] == pytest.approx(life.truth("A", logic.LINE), abs=1e-6)
    image = shown(lab, "b_belief")["image"][-1] / 255
    assert image[5, 20] == pytest.approx(life.truth("B", [0.05, -1.45]), abs=0.003)
    assert image[20, 20] > 0.9 > 0.1 > image[0, 0]
    assert shown(lab, "accuracy")["with"][-1] == pytest.approx(world.accuracy(life))
    assert shown(lab, "accuracy")["without"][-1] == pytest.approx(0.5, abs=0.02)
    lab.view = "energy"
    assert shown(lab, "kicks_stack")["total"] == pytest.approx(
        shown(lab, "kicks_budget")["y"], abs=1e-5
    )


@pytest.mark.parametrize("loss", ["squared", "cross-entropy"])
@pytest.mark.parametrize("rules", ["A(x) & A(y) -> B(x, y)", "A(x) & A(y) <-> B(x, y)"])
def test_a_true_rule_teaches_b_in_the_logic_lab_with_either_loss(rules, loss):
    with_rules, without = bcl.LogicLab(rules=rules, loss=loss).wait().accuracy()
    assert with_rules > 0.9 and without == 0.5


def test_a_bad_rule_is_pointed_at():
    lab = bcl.LogicLab(duration=10)
    control(lab, "rules").value = "A(x) & -> B(x, y)"
    with pytest.raises(ValueError, match=r"\^"):
        lab.wait()
    control(lab, "rules").value = ""
    with_rules, without = lab.wait().accuracy()
    assert with_rules == without


def ends(slider):
    return st.sampled_from(
        [slider.values[0], slider.values[len(slider.values) // 2], slider.values[-1]]
    )


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    beta=ends(controls.FRICTION),
    mass=ends(controls.MASS),
    c1=ends(logic.RULE_WEIGHT),
    c2=ends(logic.LABEL_WEIGHT),
    label_rate=ends(logic.LABEL_RATE),
    duration=ends(logic.DURATION),
    logic=st.sampled_from(["product", "lukasiewicz", "godel"]),
    loss=st.sampled_from(["squared", "cross-entropy"]),
    rule_loss=st.sampled_from(list(logic.RULE_LOSS.options.values())),
    trust=st.none() | ends(logic.TRUST),
)
def test_no_position_of_the_logic_controls_stalls_or_gives_nan(**position):
    snapshot = Snapshot(bcl.LogicLab, position)
    steps = snapshot.steps()
    try:
        *_, lives = [next(steps) for _ in range(logic.UNDRAWN_PIECES + 4)]
    except SimulationError as error:
        # Only with no friction can the hardest kicks throw the lightest weights out of bounds.
        assert (position["beta"], position["mass"], position["c2"]) == (0, 0.001, 100)
        assert "run away" in str(error)
        return
    except StopIteration as end:
        lives = end.value
        assert lives.life.time[-1] == pytest.approx(position["duration"])
    for life in (lives.life, lives.without_rules):
        assert life.time[-1] > 0
        assert np.isfinite(life.weights).all() and np.isfinite(life.energy.to_numpy()).all()
    scene, sentence = snapshot.picture(lives)
    assert np.isfinite(scene["a_belief"]["y"]).all()
    assert all(0 <= accuracy <= 1 for accuracy in lives.accuracy()) and "nan" not in sentence


def test_the_corner_in_which_the_weights_run_away_says_so():
    lab = bcl.LogicLab(beta=0, mass=0.001, c2=100, trust=100, loss="cross-entropy")
    with pytest.raises(SimulationError, match=r"run away.*more friction") as error:
        lab.wait()
    assert (canvas(lab).state, canvas(lab).sentence) == ("failed", str(error.value))
