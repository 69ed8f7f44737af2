"""The slides' agent beside the peers, which are restarted at every kick.

Each runs at the loosest tolerance that keeps the ledger within 1e-6 of the energy that passed.
"""

import functools
from typing import Any

import diffrax
import jax
import jax.numpy as jnp
import numba
import numbalsoda
import numpy as np
from scipy import integrate

from bclwidgets.mechanics import Agent, IntervalWorld
from benchmarks.ode import ENERGY_ERROR, LADDER
from benchmarks.ode_problems import compiled
from benchmarks.timing import seconds

DURATION, BETA, MASS, C1 = 500, 1.0, 1.5, 1.5
STIMULUS = {"x": "2*sin(0.6*t)", "y": "2*sin(0.85*t + 1)"}

WORLD = IntervalWorld()
AGENT = Agent(WORLD.tasks, WORLD.rule, rule_loss="linear")
SIZE, B = len(AGENT.weights), AGENT.slices["B"].start
FIRST = np.concatenate([AGENT.weights, np.zeros(SIZE + 2)])  # w, ẇ, D, W
(POINTS, TRUTHS), (PAIRS, _) = WORLD.labels.values()
POINTS[:2], TRUTHS[:2] = [[-2], [2]], 0  # the networks then see their inputs unscaled
PAIRS[:2] = [[-2, -2], [2, 2]]
# With times, the labels come in the order in which the peers take them.
LABELS = {task: (x, y, 1 + np.arange(len(y))) for task, (x, y) in WORLD.labels.items()}


@compiled
def _truth(w: np.ndarray, inputs: Any, units: np.ndarray) -> float:
    width, logit = len(inputs) + 2, w[8 * (len(inputs) + 2)]
    for j in range(8):
        drive = w[j * width + width - 2]
        for k in range(len(inputs)):
            drive += w[j * width + k] * inputs[k]
        units[j] = np.tanh(drive)
        logit += w[j * width + width - 1] * units[j]
    return 1 / (1 + np.exp(-logit))


@compiled
def _blame(w: Any, inputs: Any, rates: Any, units: Any, slope: float, out: Any) -> float:
    """Add slope × ∂logit/∂w to `out`, and return slope × ∂logit/∂t."""
    width, power = len(inputs) + 2, 0.0
    out[8 * width] += slope
    for j in range(8):
        blame = slope * w[j * width + width - 1] * (1 - units[j] ** 2)
        for k in range(len(inputs)):
            out[j * width + k] += blame * inputs[k]
            power += blame * w[j * width + k] * rates[k]
        out[j * width + width - 2] += blame
        out[j * width + width - 1] += slope * units[j]
    return power


@compiled
def _fill(t: float, state: np.ndarray, out: np.ndarray) -> np.ndarray:
    x, y = 2 * np.sin(0.6 * t), 2 * np.sin(0.85 * t + 1)
    dx, dy = 1.2 * np.cos(0.6 * t), 1.7 * np.cos(0.85 * t + 1)
    units, push = np.empty((3, 8)), out[SIZE:]
    p, q = _truth(state, (x,), units[0]), _truth(state, (y,), units[1])
    b = _truth(state[B:], (x, y), units[2])
    penalty = C1 * p * q * (1 - b)
    push[:] = 0
    out[-1] += _blame(state, (x,), (dx,), units[0], penalty * (1 - p), push)
    out[-1] += _blame(state, (y,), (dy,), units[1], penalty * (1 - q), push)
    out[-1] += _blame(state[B:], (x, y), (dx, dy), units[2], -penalty * b, push[B:])
    for i in range(SIZE):
        out[i] = state[SIZE + i]
        push[i] = -BETA * out[i] - push[i] / MASS
        out[-2] += BETA * MASS * out[i] ** 2
    return out


@compiled
def _kicked(state: np.ndarray, k: int) -> np.ndarray:
    state, units, gradient = state.copy(), np.empty(8), np.zeros(SIZE)
    a = _truth(state, POINTS[k], units)
    _blame(state, POINTS[k], POINTS[k], units, (a - TRUTHS[k]) * a * (1 - a), gradient)
    b = _truth(state[B:], PAIRS[k], units)
    _blame(state[B:], PAIRS[k], PAIRS[k], units, b * b * (1 - b), gradient[B:])
    for i in range(SIZE):
        state[-1] -= gradient[i] * (state[SIZE + i] - gradient[i] / (2 * MASS))
        state[SIZE + i] -= gradient[i] / MASS
    return state


@numba.cfunc(numbalsoda.lsoda_sig)
def _pointer(t: float, state: Any, out: Any, _: Any) -> None:
    _fill(t, numba.carray(state, len(FIRST)), numba.carray(out, len(FIRST)))


_rate = compiled(lambda t, state: _fill(t, state, np.empty(len(state))))


def _restarted(advance: Any, tol: float) -> np.ndarray:
    states = [FIRST]
    for k in range(DURATION):
        states.append(_kicked(advance(states[-1], np.array([k, k + 1.0]), tol)[-1], k))
    return np.array(states)


def _odeint(state: np.ndarray, span: np.ndarray, tol: float) -> np.ndarray:
    return integrate.odeint(_rate, state, span, tfirst=True, rtol=tol, atol=tol)


def _numbalsoda(method: Any, state: np.ndarray, span: np.ndarray, tol: float) -> np.ndarray:
    return method(_pointer.address, state, span, rtol=tol, atol=tol)[0]


def _jax_truth(w: Any, *inputs: Any) -> Any:
    units = w[:-1].reshape(8, -1)
    return jax.nn.sigmoid(
        jnp.tanh(units[:, :-2] @ jnp.array(inputs) + units[:, -2]) @ units[:, -1] + w[-1]
    )


def _jax_life(solver: Any, tol: Any) -> Any:
    def penalty(w: Any, t: Any) -> Any:
        x, y = 2 * jnp.sin(0.6 * t), 2 * jnp.sin(0.85 * t + 1)
        return C1 * _jax_truth(w[:B], x) * _jax_truth(w[:B], y) * (1 - _jax_truth(w[B:], x, y))

    def loss(w: Any, point: Any, truth: Any, pair: Any) -> Any:
        return ((_jax_truth(w[:B], *point) - truth) ** 2 + _jax_truth(w[B:], *pair) ** 2) / 2

    def field(t: Any, state: Any, _: Any) -> Any:
        v = state[SIZE:-2]
        gradient, power = jax.grad(penalty, (0, 1))(state[:SIZE], t)
        flows = jnp.array([BETA * MASS * v @ v, power])
        return jnp.concatenate([v, -BETA * v - gradient / MASS, flows])

    def interval(state: Any, event: Any) -> Any:
        t, *label = event
        state = diffrax.diffeqsolve(
            *(diffrax.ODETerm(field), solver, t, t + 1, 0.3, state),
            stepsize_controller=diffrax.PIDController(rtol=tol, atol=tol),
            adjoint=diffrax.ForwardMode(),
            throw=False,
        ).ys[0]
        impulse = -jax.grad(loss)(state[:SIZE], *label)
        work = impulse @ (state[SIZE:-2] + impulse / (2 * MASS))
        state = state.at[SIZE:-2].add(impulse / MASS).at[-1].add(work)
        return state, state

    events = np.arange(float(DURATION)), POINTS[:DURATION], TRUTHS[:DURATION], PAIRS[:DURATION]
    return jnp.vstack([FIRST, jax.lax.scan(interval, jnp.asarray(FIRST), events)[1]])


def main() -> None:
    live = functools.partial(
        AGENT.live,
        LABELS,
        beta=BETA,
        mass=MASS,
        c1=C1,
        trust=1,
        duration=DURATION,
        stimulus=STIMULUS,
    )
    life, reference = live(), _restarted(_odeint, 1e-12)[:, :SIZE]

    def energy_error(states: np.ndarray) -> float:
        spent = MASS * (states[:, SIZE:-2] ** 2).sum(axis=1) / 2 + states[:, -2]
        books = spent + life.potential(states[:, :SIZE], life.time) - states[:, -1]
        return abs(books - books[0]).max() / spent.max()

    def row(name: str, cost: float, error: float, weights: np.ndarray) -> None:
        print(f"| {name} | {1e3 * cost:.3g} | {error:.0e} | {abs(weights - reference).max():.0e} |")

    solvers = {"SciPy odeint": functools.partial(_restarted, _odeint)}
    for name in ("lsoda", "dop853"):
        advance = functools.partial(_numbalsoda, getattr(numbalsoda, name))
        solvers[f"numbalsoda {name}"] = functools.partial(_restarted, advance)
    for name in ("Tsit5", "Dopri8"):
        solve = jax.jit(functools.partial(_jax_life, getattr(diffrax, name)()))
        solvers[f"Diffrax {name}"] = lambda tol, solve=solve: np.asarray(solve(tol))

    print(f"| {DURATION} time units | ms | energy error | path error |\n|---|---|---|---|")
    for name, solve in solvers.items():
        tol = next(tol for tol in LADDER if energy_error(solve(tol)) <= ENERGY_ERROR)
        states = solve(tol)
        row(name, seconds(functools.partial(solve, tol)), energy_error(states), states[:, :SIZE])
    spent = life.energy["kinetic"] + life.energy["dissipated"]
    books = (spent + life.energy["potential"] - life.energy["supplied"]).to_numpy()
    row("**Agent.live**", seconds(live), abs(books - books[0]).max() / spent.max(), life.weights)


if __name__ == "__main__":
    main()
