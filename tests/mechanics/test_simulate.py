import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, linalg

from bclwidgets.mechanics import (
    LANDSCAPES,
    Potential,
    SimulationError,
    equations,
    simulate,
    simulate_in_pieces,
)
from bclwidgets.mechanics.motion import simulation
from bclwidgets.mechanics.solver import dense_output, failure, particle

formula = Potential.from_formula
SPRING = formula("2*x^2")  # k = 4
VALLEY = LANDSCAPES["narrow valley"].potential
BETAS, MASSES = [0, 0.01, 0.5, 4, 60, 1000], [0.001, 0.03, 1, 1000]


def oscillator(time, beta, mass):
    """The closed form for k = 4, from 1 at rest."""
    excess = beta**2 / 4 - 4 / mass
    if excess == 0:
        return np.exp(-beta * time / 2) * (1 + beta * time / 2)
    fast = -beta / 2 - np.sqrt(complex(excess))
    slow = 4 / mass / fast
    return ((fast * np.exp(slow * time) - slow * np.exp(fast * time)) / (fast - slow)).real


@pytest.mark.parametrize(("beta", "mass"), list(itertools.product(BETAS, MASSES)))
def test_the_damped_oscillator_in_every_regime(beta, mass):
    run = simulate(SPRING, [1], beta=beta, mass=mass)
    assert abs(run.position[:, 0] - oscillator(run.time, beta, mass)).max() < 1e-6


def test_the_closed_form_notices_a_slightly_wrong_mass():
    run = simulate(SPRING, [1], beta=0.5, mass=1.0001)
    assert abs(run.position[:, 0] - oscillator(run.time, 0.5, 1)).max() > 1e-5


@pytest.mark.parametrize("name", LANDSCAPES)
def test_energy_balances_at_the_corners_and_between(name, imbalance):
    potential, start, _ = LANDSCAPES[name]
    for beta, mass in itertools.product(BETAS, MASSES):
        energy = simulate(potential, start, beta=beta, mass=mass).energy
        assert imbalance(energy) < 1e-6 * energy.potential.iloc[0], (beta, mass)


def powers(low, high):
    return st.floats(low, high).map(lambda exponent: 10**exponent)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(
        [
            *(landscape.potential for landscape in LANDSCAPES.values()),
            formula("x^2 + y^2 + 5*exp(-400*(x - 0.5)^2)"),
            formula("x^2 + y^2 + 100*max(x + y - 0.5, 0)"),
            formula("2 - cos(3*x) - cos(x - y)"),
        ]
    ),
    st.tuples(st.floats(-2, 2), st.floats(0.1, 2)),
    st.just(0) | powers(-2, 3),
    st.tuples(powers(-3, 3), powers(-3, 3)),
    st.booleans(),
)
def test_energy_balances_anywhere(imbalance, potential, start, beta, mass, dense):
    energy = simulate(potential, start, beta=beta, mass=mass, duration=5, dense=dense).energy
    assert imbalance(energy) < 1e-6 * energy.potential.iloc[0] + 1e-13


def test_a_planted_error_cannot_pass_for_a_run(monkeypatch):
    monkeypatch.setattr(failure, "MAX_STEPS", 10_000)
    wrong = formula("2*x^2")
    wrong.field.tape.outputs[-1] = wrong.field.tape.outputs[0]  # the same motion, but V = 4x
    with pytest.raises(SimulationError):
        simulate(wrong, [1])


@pytest.mark.parametrize("beta", [0, 0.7, 200])
def test_path_and_ledger_match_scipy_on_a_driven_potential(beta):
    potential, mass = formula("(x - sin(2*t))^2 + (x*y - 1)^2 + y^2/4"), np.array([0.5, 2.0])

    def rates(t, state):
        (x, y), velocity = state[:2], state[2:4]
        stretch, twist = 2 * (x - np.sin(2 * t)), 2 * (x * y - 1)
        gradient = np.array([stretch + twist * y, twist * x + y / 2])
        flows = equations.dissipation_rate(velocity, beta, mass), -stretch * 2 * np.cos(2 * t)
        return [*velocity, *equations.acceleration(velocity, gradient, beta, mass), *flows]

    run = simulate(potential, [1, -1], velocity=[0.5, 0], beta=beta, mass=mass, duration=8)
    first = [1, -1, 0.5, 0, 0, 0]
    expected = integrate.odeint(rates, first, run.time, tfirst=True, rtol=1e-12, atol=1e-12)
    ours = np.column_stack([run.position, run.velocity, run.energy[["dissipated", "supplied"]]])
    np.testing.assert_allclose(ours, expected, atol=5e-6)
    assert run.energy.kinetic.iloc[-1] == pytest.approx(
        equations.kinetic_energy(run.velocity[-1], mass)
    )


@pytest.mark.parametrize(("size", "stiffness"), [(5, 1), (30, 1), (30, 1e7), (250, 1)])
def test_chains_of_springs_match_the_matrix_exponential(size, stiffness):
    """The stiff chain would take millions of steps if the Hessian were not brought in."""
    links = " + ".join(f"(w{k} - w{k + 1})^2" for k in range(size - 1))
    potential = formula(f"w0^2 + {stiffness}*({links})")
    gaps = np.diff(np.eye(size), axis=0)
    hessian = 2 * stiffness * gaps.T @ gaps + np.diag([2] + [0] * (size - 1))
    mass, zero, one = np.linspace(0.5, 2, size), np.zeros((size, size)), np.eye(size)
    flow = np.block([[zero, one], [-hessian / mass[:, None], -20 * one]])
    pieces = list(simulate_in_pieces(potential, np.ones(size), beta=20, mass=mass, duration=500))
    expected = linalg.expm(500 * flow)[:size, :size].sum(axis=1)
    np.testing.assert_allclose(pieces[-1].position[-1], expected, atol=1e-5)
    assert len(pieces) < 20


def test_the_order_of_convergence_is_fifteen():
    def error(steps):
        one, field = np.ones(1), SPRING.field.private()
        point, stages = particle.release(
            one, 0 * one, one, beta=0.1, duration=60, tolerance=1e9, cost=1, interpolated=True
        )
        table, grid, counts = np.empty((2, 5)), np.array([0, 60.0]), np.zeros(2, np.int64)
        samples = dense_output.Output(table, grid, counts, np.zeros((4, 1, 8)), 0, False)
        dense_output.integrate(field, point, stages, samples, 0.0)  # opens the ledger
        now = point.state[0]
        now["work"] = 1
        for k in range(steps):
            now["next_step"], now["duration"] = 61 / steps, (k + 1) * 60 / steps
            dense_output.integrate(field, point, stages, samples, 1.0)
        assert now["steps"] == steps
        exact = linalg.expm(60 * np.array([[0, 1], [-4, -0.1]]))[:, 0]
        return np.hypot(2 * (point.position[0] - exact[0]), point.velocity[0] - exact[1])

    steps = np.array([24, 30, 36, 44])
    order = -np.polyfit(np.log(steps), np.log([error(count) for count in steps]), 1)[0]
    assert 14 < order < 15.5


def test_a_tighter_tolerance_gives_a_better_path():
    for tolerance in 1e-4, 1e-7, 1e-10:
        run = simulate(SPRING, [1], beta=0.3, tolerance=tolerance)
        assert (
            tolerance / 1e3
            < abs(run.position[:, 0] - oscillator(run.time, 0.3, 1)).max()
            < tolerance
        )


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_units_and_offsets_change_nothing(scale):
    run = simulate(formula(f"2*x^2 + {scale**2}*100"), [scale], beta=0.5)
    assert abs(run.position[:, 0] / scale - oscillator(run.time, 0.5, 1)).max() < 1e-6


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("abs(x)", 1.3, 0),
        ("x^2", 0, 0),
        ("0*x", 1, 1),
        ("x^2 - 2000*x + 1e6", 1001, 1000),
        ("1 - cos(x)", 1e-7, 0),
        ("x^4 - x^2", 1e-9, 0.5**0.5),
        ("x", 0, -49),
        ("(x - max(t - 10.3, 0))^2/2", 0, 38.7),
        ("(x - 1e10)^2", 0, 1e10),
    ],
)
def test_awkward_potentials_run_to_the_right_end(text, start, end):
    assert simulate(formula(text), [start]).position[-1, 0] == pytest.approx(end, 1e-4, 1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-x^2", "diverges"),
        ("x^3", "diverges"),
        ("-exp(x)", "diverges"),
        ("log(x)", "cannot be resolved"),
        ("sqrt(x - 2)", "at the start"),
        ("1e14*x^2", "too fast"),
    ],
)
def test_hopeless_runs_end_with_a_reason(text, message):
    with pytest.raises(SimulationError, match=message):
        simulate(formula(text), [1.3], beta=0.5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mass": 0}, "mass must be greater than 0"),
        ({"mass": [1, -1]}, "mass must be greater than 0"),
        ({"mass": [1, 1, 1]}, r"2 weights \(x, y\)"),
        ({"beta": -1}, "beta must be at least 0"),
        ({"beta": np.nan}, "finite"),
        ({"position": [np.nan, 1]}, "NaN"),
        ({"position": ["1", "2"]}, "array of numbers"),
        ({"velocity": [1]}, "velocity must have one number"),
        ({"duration": 0}, "duration"),
        ({"points": 10**9}, "points"),
        ({"potential": "x^2"}, "from_formula"),
    ],
)
def test_bad_arguments(change, message):
    with pytest.raises(ValueError, match=message):
        simulate(**{"potential": VALLEY, "position": [0, 0], **change})


@pytest.mark.parametrize("cells", [simulation.DENSE_CELLS, 20_000])
def test_dense_output_shows_the_envelope_of_a_fast_swing(monkeypatch, cells):
    monkeypatch.setattr(simulation, "DENSE_CELLS", cells)
    mass = 4 / (2 * np.pi * 5 * 999 / 50) ** 2  # five whole swings between two even times
    assert simulate(SPRING, [1], beta=0, mass=mass).position.min() > 0.99
    run = simulate(SPRING, [1], beta=0, mass=mass, dense=True)
    assert len(run.time) <= cells + 1000 and (np.diff(run.time) > 0).all() and run.time[-1] == 50
    for part in np.split(run.position[:, 0], np.searchsorted(run.time, np.arange(1, 50))):
        assert part.min() < -0.95 and part.max() > 0.95


def test_a_slow_run_comes_in_pieces_that_grow_into_the_whole():
    settings = {"beta": 0, "mass": 0.001, "duration": 100}
    pieces = list(simulate_in_pieces(VALLEY, [-1.2, 1], **settings))
    whole = simulate(VALLEY, [-1.2, 1], **settings)
    assert len(pieces) >= 3 and pieces[0].time[-1] < 50
    for piece in pieces:
        np.testing.assert_array_equal(piece.position, whole.position[: len(piece.time)])


def test_threads_may_share_a_potential():
    def end(beta):
        return simulate(VALLEY, [-1.2, 1], beta=beta, mass=0.01).position[-1].tolist()

    betas = np.linspace(0, 0.1, 8)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(end, betas)) == [end(beta) for beta in betas]


def test_formulas_need_no_compilation_and_a_second_process_finds_the_cache():
    for text in "x^2", "sin(x)*t":
        simulate(formula(text), [1])
    script = (
        "from bclwidgets import Potential, simulate;"
        "from bclwidgets.mechanics.solver.dense_output import integrate;"
        "[simulate(Potential.from_formula(text), [1]) for text in ('cosh(x)', 'x^4')];"
        "print(len(integrate.stats.cache_hits), len(integrate.stats.cache_misses))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["1", "0"]
