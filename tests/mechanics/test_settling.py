"""Where and when learning ends, and when there is no such place or time."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, optimize

from bclwidgets.mechanics import Potential, learning_times, simulate

formula = Potential.from_formula
BOWL = formula("x^2/2")


def exact_time(beta, frequency=1.0):
    """When 1% of the energy is left in a bowl, from the matrix exponential."""
    flow = np.array([[0, frequency], [-frequency, -beta]])
    end = 10 * max(1 / beta, beta / frequency**2)
    return optimize.brentq(
        lambda t: (linalg.expm(t * flow)[:, 0] ** 2).sum() - 0.01, 0, end, xtol=1e-14
    )


@pytest.mark.parametrize("duration", [5, 50, 1e4, 1e5, 1e9])
@pytest.mark.parametrize("points", [2, 1000])
def test_learning_time_does_not_depend_on_what_is_reported(duration, points):
    run = simulate(BOWL, [1], beta=2, duration=duration, points=points)
    assert run.learning_time == pytest.approx(4.203, abs=1e-3)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(-1.5, 2), st.floats(-3, 3), st.floats(0.1, 3), st.integers(2, 500))
def test_learning_time_matches_the_closed_form(damping, speed, excess, points):
    frequency = 10**speed
    beta = frequency * 10**damping
    expected = exact_time(beta, frequency)
    bowl = formula(f"{frequency**2}*(x - 3)^2/2")
    run = simulate(bowl, [4], beta=beta, duration=expected * 10**excess, points=points)
    assert run.learning_time == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("size", [51, 301, 700])
def test_many_weights(size):
    bowl = formula("+".join(f"(w{k}-{k % 3})^2/2" for k in range(size)))
    run = simulate(bowl, np.full(size, 5), beta=2, duration=6, points=50)
    assert run.learning_time == pytest.approx(exact_time(2), rel=1e-4)
    np.testing.assert_allclose(run.minimum, np.arange(size) % 3, atol=1e-6)
    assert str(run.regime) == "critically damped"


@pytest.mark.parametrize("hidden", [4, 100])
def test_a_network_that_can_fit_its_examples_ends_at_a_hundredth_of_its_energy(hidden):
    network = Potential.from_network([[-1], [0.2], [1]], [1, -1, 0.5], hidden=hidden)
    start = np.random.default_rng(0).normal(size=3 * hidden + 1)
    run = simulate(network, start, duration=200, points=4001)
    left = (run.energy.kinetic + run.energy.potential) / run.energy.potential.iloc[0]
    assert run.learning_time == pytest.approx(left.index[np.argmax(left < 0.01)], abs=0.05)


@pytest.mark.parametrize("stiffness", [1e-8, 0.002, 0.5, 4e4, 500_000, 1e11])
def test_the_best_friction_is_found_at_any_scale(stiffness):
    frequency = np.sqrt(2 * stiffness)
    fine = np.linspace(1.2, 1.5, 61)
    best = fine[np.argmin([exact_time(beta) for beta in fine])]
    curve = learning_times(formula(f"{stiffness}*x^2"), [1])
    assert curve.best_beta == pytest.approx(best * frequency, rel=0.01)
    assert curve.best_time == pytest.approx(exact_time(curve.best_beta, frequency), rel=1e-3)


@pytest.mark.parametrize(
    ("text", "start", "speed"), [("exp(-x)", 0, 0), ("x^2", 0, 0), ("0*x", 0, 1)]
)
def test_there_may_be_no_best_friction(text, start, speed):
    assert np.isnan(learning_times(formula(text), [start], velocity=[speed]).best_beta)


NO_MINIMUM = [
    ("x^3", [0.1]),
    ("x^3 + 1000", [0.1]),
    ("x^3", [0]),
    ("x^5", [0.1]),
    ("-x^4", [0]),
    ("exp(-x)", [0]),
    ("exp(-x)", [-12]),
    ("exp(-x) + 1e6", [0]),
    ("exp(-x^2)", [1]),
    ("log(1 + exp(-x))", [0]),
    ("tanh(x)", [0]),
    ("tanh(x)", [-40]),
    ("1/x", [1]),
    ("1000*x^2 - 0.5*y^2", [1, 0]),
    ("1e6*x^2 - 1e-6*y^2", [1e-3, 0]),
    ("x^2 + (y^2 - 1)^2", [1, 0]),
    ("x^2 - y^4", [1, 0]),
    ("x^2 + y^3", [1, 0.1]),
    ("x^2 + exp(-y)", [1, 0]),
    ("x^2 + 1e-9*y", [1, 0]),
    ("(x - y)^2 + exp(-x - y)", [1, 0]),
    ("(x*y - 1)^2 + x^2", [1, 1]),
    ("(y - x^2)*(y - 2*x^2)", [0, 0]),
    ("x^3 - 3*x*y^2", [0, 0]),
    ("x*y*z", [0, 0, 0]),
]
NO_BOWL = [
    ("x^4", [1], 0),
    ("x^4 + y^2", [1, 1], 0),
    ("x^4 + y^2 + 1000", [1, 1], 1000),
    ("x^4 + y^2", [0, 1], 0),
    ("(x + y)^4 + (x - y)^2", [1, 0.3], 0),
    ("x^20", [1], 0),
    ("abs(x) + y^2", [1, 1], 0),
    ("max(0, x)^2", [1], 0),
    ("(x - y)^2", [1, 0], 0),
    ("(x^2 + y^2 - 1)^2", [1, 1], 0),
    ("(x*y - 1)^2", [1, 2], 0),
    ("x^2 + 0*y", [1, 1], 0),
    ("x^4 + exp(-((x - 5)/0.003)^2)", [1], 0),
]


@pytest.mark.parametrize("duration", [0.5, 50, 1e4])
@pytest.mark.parametrize(("text", "start"), NO_MINIMUM)
def test_no_minimum_is_reported_where_there_is_none(text, start, duration):
    run = simulate(formula(text), start, duration=duration)
    assert run.minimum is run.regime is run.available_energy is run.learning_time is None


@pytest.mark.parametrize("duration", [0.5, 50, 1e4])
@pytest.mark.parametrize(("text", "start", "lowest"), NO_BOWL)
def test_a_flat_or_sharp_minimum_has_no_critical_friction(text, start, lowest, duration):
    run = simulate(formula(text), start, duration=duration)
    assert run.regime is None
    assert run.potential(run.minimum) == pytest.approx(lowest, abs=1e-9)


@pytest.mark.parametrize(
    ("last", "is_minimum"), [("z^3", False), ("-z^2", False), ("exp(-z)", False), ("z^4", True)]
)
def test_the_same_among_many_weights(last, is_minimum):
    text = "+".join(f"w{k}^2" for k in range(80)) + f" + {last}"
    run = simulate(formula(text), [*np.ones(80), 0.1 * (last != "-z^2")])
    assert (run.minimum is not None, run.regime) == (is_minimum, None)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(-4, 4), st.floats(-3, 3), st.floats(0, 3), st.sampled_from([0, 7, -1e5]))
def test_a_true_bowl_is_still_found(stiff, soft, angle, offset):
    curvatures, c, s = 10 ** np.array([stiff, soft]), np.cos(angle), np.sin(angle)
    u, v = f"({c}*(x - 1) + {s}*y)", f"({c}*y - {s}*(x - 1))"
    bowl = formula(f"{curvatures[0]}*{u}^2/2 + {curvatures[1]}*({v}^2/2 + {v}^4) + {offset}")
    regime = simulate(bowl, [2, 1], duration=1).regime
    np.testing.assert_allclose(regime.frequencies, np.sort(curvatures) ** 0.5, rtol=1e-3)
    np.testing.assert_allclose(regime.minimum, [1, 0], atol=1e-5)


VALLEYS = [
    "(2*w + b - 3)^2",
    "(x + y + z - 1)^2",
    "x^2 - 2*x*y + y^2",
    "x^2*y^2",
    "(a - b)^2 + (b - c)^2 + 5",
    "(a + 2*b - c - 1)^2 + (0.3*a - b + 0.7*c + d)^2",
    "1 - cos(x - y)",
    "log(cosh(x + y))",
    "max(0, 1 - x - y)",
    " + ".join(f"(w{k} - w{k + 1})^2" for k in range(60)),
]


@pytest.mark.parametrize("text", VALLEYS, ids=lambda text: text[:30])
def test_the_floor_of_a_valley_is_a_minimum_from_every_start(text):
    valley, random = formula(text), np.random.default_rng(0)
    for _ in range(25):
        start = random.uniform(-2, 2, len(valley.weights))
        run = simulate(valley, start, duration=10 ** random.uniform(0, 2), points=9)
        assert run.regime is None
        assert abs(valley.gradient(run.minimum)).max() < 1e-6


def test_a_valley_has_the_best_friction_of_its_cross_section():
    valley = learning_times(formula("(2*w + b - 3)^2"), [0, 0])
    bowl = learning_times(formula("5*x^2"), [1])
    np.testing.assert_allclose(valley.times, bowl.times, rtol=1e-3)


@pytest.mark.parametrize(("text", "start"), NO_MINIMUM[5:12] + NO_MINIMUM[18:22])
def test_a_slope_that_flattens_out_has_no_minimum_from_any_start(text, start):
    random = np.random.default_rng(0)
    for _ in range(8):
        moved = start + random.uniform(0, 1, len(start))
        assert simulate(formula(text), moved, duration=10 ** random.uniform(0, 3)).minimum is None
