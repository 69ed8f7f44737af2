"""Pulses, steps and walls that fit between two stages, beside SciPy with a small `max_step`."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, optimize

from bclwidgets.mechanics import Agent, Path, Potential, action, simulate

formula = Potential.from_formula
SEEDED = settings(derandomize=True, deadline=None, max_examples=6)


def logistic(s):
    return (1 + math.tanh(s / 2)) / 2


# Each is about 1 wide in s: (text, the same function in Python).
BUMPS = {
    "exp(-({s})^2)": lambda s: math.exp(-s * s),
    "2^(-({s})^2)": lambda s: 2 ** (-s * s),
    "exp(-({s})^8)": lambda s: math.exp(-(s**8)),
    "1/(1 + ({s})^2)^4": lambda s: (1 + s * s) ** -4,
    "(1 + ({s})^2)^-5.5": lambda s: (1 + s * s) ** -5.5,
    "max(0, 1 - abs({s}))": lambda s: max(0, 1 - abs(s)),
    "max(0, 1 - ({s})^2)^2": lambda s: max(0, 1 - s * s) ** 2,
    "max(0, min({s} + 1, 1 - {s}))": lambda s: max(0, 1 - abs(s)),
    "(tanh(3*({s} + 1)) - tanh(3*({s} - 1)))/2": lambda s: (
        (math.tanh(3 * s + 3) - math.tanh(3 * s - 3)) / 2
    ),
    "sigmoid(5*({s} + 1))*sigmoid(5*(1 - {s}))": lambda s: (
        logistic(5 + 5 * s) * logistic(5 - 5 * s)
    ),
    "(atan(9*({s} + 1)) - atan(9*({s} - 1)))/3": lambda s: (
        (math.atan(9 * s + 9) - math.atan(9 * s - 9)) / 3
    ),
    "1/cosh({s})^2": lambda s: 4 * logistic(2 * s) * logistic(-2 * s),
    "log(1 + 1/(1 + ({s})^6))": lambda s: math.log(1 + 1 / (1 + s**6)),
}
STEPS = {
    "sigmoid(4*({s}))": lambda s: logistic(4 * s),
    "1/(1 + exp(-4*({s})))": lambda s: logistic(4 * s),
    "e^({s})/(1 + e^({s}))": logistic,
    "min(1, max(0, {s}))": lambda s: min(1, max(0, s)),
}
SHAPES = BUMPS | STEPS


def powers(low, high):
    return st.floats(low, high).map(lambda exponent: float(f"{10**exponent:.3g}"))


def scipy_path(force, run, max_step):
    def rates(t, state):  # LSODA gives NaN on a force that underflows
        return state[1], (force(state[0], t) + 1e-30) / run.mass[0] - run.beta * state[1]

    first = run.position[0, 0], run.velocity[0, 0]
    options = {"hmax": max_step, "rtol": 1e-11, "atol": 1e-13, "mxstep": 10**6}
    return integrate.odeint(rates, first, run.time, tfirst=True, **options)[:, 0]


def test_a_pulse_is_felt_wherever_it_comes():
    for centre in np.linspace(5, 45, 41):
        run = simulate(formula(f"x^2/2 - x*max(0, 1-abs(t-{centre}))"), [0], points=2001)
        assert run.position.max() == pytest.approx(0.503, abs=1e-3)


@pytest.mark.parametrize("points", [2, 1000])
def test_a_wall_turns_the_particle_back_from_every_start(points):
    wall = formula("x^2/2 + 10*exp(-(x/0.003)^2)")
    for start in np.linspace(0.1, 4, 60):
        assert simulate(wall, [start], points=points).position.min() > 0


@pytest.mark.parametrize("shape", SHAPES)
@SEEDED
@given(
    st.floats(2, 18),
    powers(-2, 0),
    powers(-2, 1),
    st.sampled_from([0, 1e-3, 1]),
    powers(-1, 1.5),
    st.sampled_from([7, 200]),
)
def test_pulses_and_steps_in_time(imbalance, shape, centre, width, height, start, beta, points):
    text = f"x^2/2 - {height}*x*({shape.format(s=f'(t - {centre})/{width}')})"
    run = simulate(formula(text), [start], beta=beta, duration=20, points=points)
    expected = scipy_path(
        lambda x, t: height * SHAPES[shape]((t - centre) / width) - x, run, width / 4
    )
    size = start + height * (1 if shape in STEPS else width)
    np.testing.assert_allclose(run.position[:, 0], expected, rtol=0, atol=1e-5 * size)
    assert imbalance(run.energy) < 1e-6 * run.energy.abs().max(axis=None) + 1e-9


@pytest.mark.parametrize("shape", BUMPS)
@SEEDED
@given(st.floats(-0.5, 0.5), powers(-4, -1), powers(0.7, 2), st.floats(1, 2), powers(-2, 0))
def test_high_walls_are_never_passed(imbalance, shape, place, width, height, start, beta):
    text = f"x^2/2 + {height}*({shape.format(s=f'(x - {place})/{width}')})"
    run = simulate(formula(text), [start], beta=beta, duration=10, points=40)
    assert run.position.min() > place
    assert imbalance(run.energy) < 1e-6 * run.energy.potential.iloc[0]


@SEEDED
@given(st.floats(-0.5, 0.5), powers(-2.5, -1.5), st.sampled_from([-3, -0.01, 0.01, 0.3, 5]))
def test_walls_and_pits_of_any_height(place, width, height):
    def force(x, t):
        s = (x - place) / width
        return 2 * height * s / width * math.exp(-s * s) - x

    text = f"x^2/2 + {height}*exp(-((x - {place})/{width})^2)"
    run = simulate(formula(text), [2], beta=0.1, duration=8)
    np.testing.assert_allclose(run.position[:, 0], scipy_path(force, run, width / 8), atol=1e-4)


@pytest.mark.parametrize("power", [16, 64, 3000])
def test_a_train_of_pulses_made_by_a_power(power):
    run = simulate(formula(f"x^2/2 - x*sin(t/9)^{power}"), [0], beta=3, duration=100, points=30)
    expected = scipy_path(lambda x, t: math.sin(t / 9) ** power - x, run, 0.05)
    np.testing.assert_allclose(run.position[:, 0], expected, atol=1e-6)


def test_a_pulse_early_in_a_very_long_run():
    run = simulate(formula("-x*exp(-((t - 30)/1e-3)^2)"), [0], duration=1e9)
    assert run.position[-1, 0] == pytest.approx(1e-3 * math.sqrt(math.pi), rel=1e-6)


def test_without_the_bounds_the_pulse_is_missed():
    blind = formula("x^2/2 - x*max(0, 1-abs(t-30))")
    blind.field.tape.sharp[:] = False
    assert not simulate(blind, [0]).position.any()


@pytest.mark.parametrize("shape", BUMPS)
@SEEDED
@given(st.floats(0.2, 1.8), powers(-6, -2))
def test_the_action_counts_a_narrow_wall(shape, place, width):
    wall = formula(f"({shape.format(s=f'(x - {place})/{width}')})/{width}")

    def expected(bend):
        """T is the same with the wall and without, and x(t) = t + bend·sin(πt/2) rises."""

        def time_in_wall(s):
            x = place + s * width
            t = optimize.brentq(lambda t: t + bend * math.sin(math.pi * t / 2) - x, 0, 2)
            return BUMPS[shape](s) / (1 + bend * math.pi / 2 * math.cos(math.pi * t / 2))

        edges = [-place / width * 0.999999, -15, -1, 0, 1, 15, (2 - place) / width * 0.999999]
        far = np.geomspace(15, -edges[0], 9), np.geomspace(15, edges[-1], 9)
        parts = itertools.pairwise(np.unique([*edges, *-far[0], *far[1]]))
        kinetic = 1 + (bend * math.pi / 2) ** 2 / 2
        return kinetic - sum(integrate.quad(time_in_wall, *part)[0] for part in parts)

    path = Path(wall, [0, 2], [0, 2], beta=0)
    assert path.action == pytest.approx(expected(0), abs=2e-5)
    assert path.action_change(0.3) == pytest.approx(expected(0.3) - expected(0), abs=2e-5)


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("log(x)", [1, -1]),
        ("sqrt(x)", [-1, -2]),
        ("1/x", [1, -1.3]),
        ("1/x^2", [1, -1.3]),
        ("sqrt(x^2 - 1e-12)", [1, -1.3]),
        ("exp(x)", [0, 1000]),
    ],
)
def test_a_path_outside_the_domain_has_no_action(text, position):
    with pytest.raises(ValueError, match=r"Near t = .* undefined or infinite"):
        action(formula(text), [0, 1], position)


def test_nor_has_a_bend_that_leaves_it():
    path = Path(formula("x - log(x)"), [0, 1], [0.5, 0.5])
    with pytest.raises(ValueError, match="domain"):
        path.action_change([0.1, -1])
    changes = path.action_change([0.1, -1], undefined=np.nan)
    assert changes[0] == path.action_change(0.1) and np.isnan(changes[1])


@pytest.mark.parametrize("shape", [*list(BUMPS)[::3], "dash"])
@settings(SEEDED, max_examples=3)
@given(st.floats(5, 15), powers(-2, -0.5))
def test_the_agent_feels_a_pulse_in_its_stimulus(shape, centre, width):
    """The stimulus is so far out that every unit is saturated, but for a moment."""
    s = f"(t - {centre})/{width}"
    path = f"4*{s}" if shape == "dash" else f"12 - 12*({shape.format(s=s)})"
    agent = Agent({"A": 1}, "A(x)", hidden=2)
    life = agent.live(stimulus={"x": path}, duration=20, points=2, c1=1)

    def rates(t, state):
        weights, velocity = np.split(state, 2)
        return np.append(velocity, -velocity - life.potential.gradient(weights, t))

    state = np.append(agent.weights, 0 * agent.weights)
    times = [0, max(centre - 12 * width, 0.1), centre + 12 * width, 20]
    for span, step in zip(itertools.pairwise(times), [1, width / 3, 1], strict=True):
        state = integrate.odeint(
            rates, state, span, tfirst=True, hmax=step, rtol=1e-9, atol=1e-9, mxstep=10**5
        )[-1]
    np.testing.assert_allclose(life.weights[-1], state[: len(agent.weights)], atol=1e-5)


@pytest.mark.parametrize("height", [1e-9, 1e-20])
@pytest.mark.parametrize("shape", ["exp(-({s})^2)", "max(0, 1 - abs({s}))", "sigmoid(4*({s}))"])
def test_a_faint_pulse_is_followed_as_closely_as_a_strong_one(shape, height):
    pulse = shape.format(s="10*(t - 30)")
    faint, strong = (simulate(formula(f"x^2/2 - {k}*x*{pulse}"), [0]) for k in (height, 1))
    np.testing.assert_allclose(faint.position / height, strong.position, atol=2e-6)
