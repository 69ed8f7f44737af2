import numpy as np
import pytest
from scipy import integrate, optimize

from bclwidgets.mechanics import (
    LANDSCAPES,
    Agent,
    Path,
    Potential,
    action,
    compare_with_backpropagation,
    distance_to_backpropagation,
    equations,
    equivalent_optimiser,
    learning_times,
    saddle_horizon,
    simulate,
    true_path,
)
from bclwidgets.mechanics.agent import equations as agent_equations

formula = Potential.from_formula
SPRING = formula("2*x^2")  # k = 4


def test_backpropagation_matches_a_plain_loop(world, differences):
    agent = Agent({"A": 1}, "A(x)", hidden=3)
    labels = {"A": world.labels["A"]}
    both = compare_with_backpropagation(agent, labels, beta=2, mass=3, duration=30)
    points, truths, _ = both.agent.labels("A")
    weights = agent.weights
    for x, label in zip(points[:29], truths, strict=False):
        gradient = differences(
            lambda w, x=x, d=label: (agent_equations.network_truth(w, x) - d) ** 2 / 2, weights
        )
        weights = weights - gradient / 6
    np.testing.assert_allclose(both.backpropagation.weights[-1], weights, atol=1e-9)
    assert both.distance[-1] == pytest.approx(np.linalg.norm(both.agent.weights[-1] - weights))


@pytest.mark.parametrize("label_rate", [1, 1.7])
def test_the_distance_falls_to_zero_as_friction_grows(world, label_rate):
    betas = [0.5, 1, 2, 4, 8, 16, 64, 1000]
    agent = Agent(world.tasks, world.rule)
    distance = distance_to_backpropagation(agent, world.labels, betas, label_rate=label_rate)
    assert distance[0] > 0.1 and (np.diff(distance[:-1]) < 0).all() and distance[-2:].max() < 1e-9


def test_the_equivalent_optimiser():
    optimiser = equivalent_optimiser(beta=0.5, mass=3, c2=2, label_rate=4)
    assert optimiser == pytest.approx(
        (*agent_equations.momentum_and_rate(0.5, 3, 2, 0.25), 2 / 1.5)
    )
    free, nearly = (equivalent_optimiser(beta=beta, mass=3) for beta in (0, 1e-12))
    assert free[:2] == pytest.approx(nearly[:2])
    with pytest.raises(ValueError, match="no friction"):
        compare_with_backpropagation(Agent({"A": 1}), {}, beta=0, mass=1)


@pytest.mark.parametrize("beta", [0, 0.7, 1000])
def test_the_action_of_any_path_matches_quadrature(beta):
    def weighted(t):
        return np.exp(beta * (t - 3)) * (1.5 * np.cos(t) ** 2 - 2 * np.sin(t) ** 2)

    expected = integrate.quad(weighted, 0, 3, points=[2.9, 2.99], epsabs=1e-13)[0]
    time = np.linspace(0, 3, 300)
    given = SPRING, time, np.sin(time)
    assert action(*given, np.cos(time), beta=beta, mass=3) == pytest.approx(expected, rel=1e-7)
    assert action(*given, beta=beta, mass=3) == pytest.approx(expected, rel=1e-3)


def test_the_action_matches_its_twin():
    run = simulate(LANDSCAPES["two wells"].potential, [1, 1], beta=0.3, duration=4, points=20_000)
    kinetic, potential = run.energy[["kinetic", "potential"]].to_numpy().T
    ours = action(run.potential, run.time, run.position, run.velocity, beta=0.3)
    assert ours == pytest.approx(equations.path_action(run.time, kinetic, potential, 0.3), rel=1e-5)


@pytest.mark.parametrize("name", LANDSCAPES)
@pytest.mark.parametrize(("mode", "direction"), [(1, None), (3, "y"), (2, [1, -2])])
def test_only_the_true_path_is_stationary(name, mode, direction):
    potential, start, _ = LANDSCAPES[name]
    path, bend = true_path(potential, start, beta=0.8, mass=[1, 2], horizon=3), (mode, direction)
    small, double = path.action_change([1e-3, 2e-3], *bend)
    assert double / small == pytest.approx(4, rel=0.02)
    assert small == pytest.approx(path.second_variation(*bend) * 1e-6 / 2, rel=0.02)

    wrong_friction = Path(potential, path.time, path.position, path.velocity, beta=0.7, mass=[1, 2])
    for false in path.straightened(), wrong_friction:
        assert abs(false.first_variation(*bend)) > 300 * abs(path.first_variation(*bend))
        slope = np.diff(false.action_change([-1e-6, 1e-6], *bend))[0] / 2e-6
        assert slope == pytest.approx(false.first_variation(*bend), rel=1e-4)

    bent = path.bent(0.3, *bend)
    np.testing.assert_allclose(bent.position[[0, -1]], path.position[[0, -1]], atol=1e-14)
    assert np.linalg.norm(bent.position - path.position, axis=1).max() == pytest.approx(0.3, 1e-3)
    assert bent.action - path.action == pytest.approx(path.action_change(0.3, *bend), rel=1e-5)


@pytest.mark.parametrize(("beta", "mass"), [(0, 1), (1, 0.5), (3.5, 1)])
def test_a_minimum_turns_into_a_saddle_at_the_known_horizon(beta, mass):
    horizon = np.pi / np.sqrt(4 / mass - beta**2 / 4)
    before, after, long = (
        true_path(SPRING, [1], beta=beta, mass=mass, horizon=k * horizon) for k in (0.99, 1.01, 9)
    )
    assert before.second_variation() > 0 > after.second_variation()
    assert after.second_variation(mode=2) > 0
    assert saddle_horizon(before) is None
    assert saddle_horizon(long) == pytest.approx(horizon, rel=1e-5)


@pytest.mark.parametrize("beta", [4.001, 30, 1000])
def test_from_critical_damping_on_it_stays_a_minimum(beta):
    path = true_path(SPRING, [1], beta=beta, horizon=20)
    assert saddle_horizon(path) is None
    assert np.isfinite(path.action) and (path.action_change([-0.5, 0.5]) > 0).all()


def test_the_saddle_begins_where_neighbouring_paths_meet_again():
    pendulum = formula("1 - cos(x)")
    ahead, behind = (
        simulate(pendulum, [2.5], velocity=[v], beta=0.2, duration=10) for v in (1e-3, -1e-3)
    )
    gap = (ahead.position - behind.position)[:, 0]
    k = np.argmax(gap < 0)
    meeting = np.interp(0, gap[[k, k - 1]], ahead.time[[k, k - 1]])
    assert saddle_horizon(true_path(pendulum, [2.5], beta=0.2, horizon=10)) == pytest.approx(
        meeting, 1e-3
    )


def test_regimes_by_normal_mode():
    bowl, critical = (
        formula("(x - 1)^2/2 + 8*y^2 + 3"),
        equations.critical_friction(np.array([1, 16]), 4),
    )
    expected = {0: "under-damped", 1: "critically damped", 2: "over-damped", 9: "over-damped"}
    for beta, name in expected.items():
        regime = simulate(bowl, [3, 1], beta=beta, mass=4, duration=1).regime
        assert regime.names == (name, "over-damped" if beta > 4 else "under-damped")
        assert name in str(regime)
        np.testing.assert_allclose(regime.critical_frictions, critical, rtol=1e-8)
        np.testing.assert_allclose(regime.minimum, [1, 0], atol=1e-8)


@pytest.mark.parametrize(
    "text", ["x^4", "abs(x)", "x", "exp(-x)", "(x - t)^2", "-(x - 1)^2", "0*x"]
)
def test_there_is_no_regime_without_a_bowl(text):
    assert simulate(formula(text), [1]).regime is None


@pytest.mark.parametrize("floor", [0, 50, -50])
def test_the_end_of_learning_at_critical_damping(floor):
    """The energy left is e^-4t ((1 + 2t)² + 4t²) of what there was."""
    expected = optimize.brentq(
        lambda t: np.exp(-4 * t) * ((1 + 2 * t) ** 2 + 4 * t**2) - 0.01, 0, 9
    )
    run = simulate(formula(f"2*x^2 + {floor}"), [1], beta=4, duration=10)
    assert run.available_energy == pytest.approx(2)
    assert run.learning_time == pytest.approx(expected, rel=1e-4)


def test_learning_may_not_end_or_not_begin():
    assert simulate(SPRING, [1], beta=0).learning_time is None
    assert simulate(SPRING, [1], beta=4, duration=1).learning_time is None
    assert simulate(SPRING, [0]).learning_time == 0


def test_learning_is_slow_at_both_ends_and_fastest_short_of_critical():
    curve = learning_times(SPRING, [1], [0, *np.geomspace(0.01, 1000, 21)])
    assert curve.times[0] == np.inf
    assert curve.times[1] == pytest.approx(np.log(100) / 0.01, rel=0.01)
    assert curve.times[-1] == pytest.approx(np.log(100) * 1000 / 8, rel=0.01)
    fine = [
        simulate(SPRING, [1], beta=b, duration=9).learning_time for b in np.linspace(1.5, 5, 200)
    ]
    assert curve.best_time == pytest.approx(min(fine), rel=0.02)
    assert 2 < curve.best_beta < 4
