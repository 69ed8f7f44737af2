"""The problems of `benchmarks.ode`, each written for us, for numba and for JAX."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax.numpy as jnp
import numba
import numpy as np

from bclwidgets.mechanics import Potential
from bclwidgets.mechanics.elementary import tanh
from bclwidgets.mechanics.lanes import load, spread, store, total

TIMES = np.linspace(0, 50, 1000)
HIDDEN = 8

_random = np.random.default_rng(0)
_POINTS = _random.uniform(-1, 1, (64, 2))
_TARGETS = np.sin(3 * _POINTS[:, 0]) * _POINTS[:, 1]
_WEIGHTS = 0.5 * _random.normal(size=4 * HIDDEN + 1)
_X, _Y = _POINTS.T.copy()

compiled = numba.njit(fastmath=True, error_model="numpy")


class Problem(NamedTuple):
    name: str
    potential: Potential
    start: np.ndarray
    beta: float
    mass: float
    gradient: Callable[..., None]  # compiled: (w, out)
    jax_potential: Callable[..., Any]


@compiled
def _valley_gradient(w: np.ndarray, out: np.ndarray) -> None:
    height = w[1] - w[0] ** 2
    out[0], out[1] = 2 * (w[0] - 1) - 400 * w[0] * height, 200 * height


@compiled
def _pendulums_gradient(w: np.ndarray, out: np.ndarray) -> None:
    pull = w[0] - w[1]
    out[0] = 9 * np.sin(w[0]) + pull - 2 * w[0] * np.exp(-(w[0] ** 2))
    out[1] = 4 * np.sin(w[1]) - pull


@compiled
def _network_gradient(w: np.ndarray, out: np.ndarray) -> None:
    """Plain loops, as a user of numba writes them."""
    out[:] = 0
    units = np.empty(HIDDEN)
    for k in range(len(_X)):
        miss = w[4 * HIDDEN] - _TARGETS[k]
        for j in range(HIDDEN):
            units[j] = np.tanh(w[4 * j] * _X[k] + w[4 * j + 1] * _Y[k] + w[4 * j + 2])
            miss += w[4 * j + 3] * units[j]
        miss /= len(_X)
        out[4 * HIDDEN] += miss
        for j in range(HIDDEN):
            blame = miss * w[4 * j + 3] * (1 - units[j] ** 2)
            out[4 * j] += blame * _X[k]
            out[4 * j + 1] += blame * _Y[k]
            out[4 * j + 2] += blame
            out[4 * j + 3] += miss * units[j]


@compiled
def _network_gradient_in_lanes(w: np.ndarray, out: np.ndarray) -> None:
    """Eight points at a time with our own tanh, so that only the integrators differ."""
    batches = len(_X) // 8
    room = np.empty(((HIDDEN + 1) * batches, 8))
    misses, all_misses = room[HIDDEN * batches :], spread(0.0)
    for k in range(batches):
        miss = w[4 * HIDDEN] - load(_TARGETS, k)
        for j in range(HIDDEN):
            unit = tanh(w[4 * j] * load(_X, k) + w[4 * j + 1] * load(_Y, k) + w[4 * j + 2])
            store(room, j * batches + k, unit)
            miss += w[4 * j + 3] * unit
        store(misses, k, miss * (1 / len(_X)))
        all_misses += load(misses, k)
    out[4 * HIDDEN] = total(all_misses)
    for j in range(HIDDEN):
        by_x = by_y = by_bias = by_out = spread(0.0)
        for k in range(batches):
            unit, miss = load(room, j * batches + k), load(misses, k)
            blame = miss * w[4 * j + 3] * (1.0 - unit * unit)
            by_x, by_y = by_x + blame * load(_X, k), by_y + blame * load(_Y, k)
            by_bias, by_out = by_bias + blame, by_out + miss * unit
        out[4 * j], out[4 * j + 1] = total(by_x), total(by_y)
        out[4 * j + 2], out[4 * j + 3] = total(by_bias), total(by_out)


def _valley(w: Any) -> Any:
    return (1 - w[0]) ** 2 + 100 * (w[1] - w[0] ** 2) ** 2


def _pendulums(w: Any) -> Any:
    swing = 13 - 9 * jnp.cos(w[0]) - 4 * jnp.cos(w[1])
    return swing + (w[0] - w[1]) ** 2 / 2 + jnp.exp(-(w[0] ** 2))


def _network(w: Any) -> Any:
    units = w[:-1].reshape(HIDDEN, 4)
    output = jnp.tanh(_POINTS @ units[:, :2].T + units[:, 2]) @ units[:, 3] + w[-1]
    return jnp.mean((output - _TARGETS) ** 2) / 2


_VALLEY = Potential.from_formula("(1 - x)^2 + 100*(y - x^2)^2"), np.array([-1.2, 1])
_NETWORK = Potential.from_network(_POINTS, _TARGETS, hidden=HIDDEN), _WEIGHTS, 0.5, 1.0
_PENDULUMS = Potential.from_formula("13 - 9*cos(x) - 4*cos(y) + (x - y)^2/2 + exp(-x^2)")

MAIN = [
    Problem("Rosenbrock, β 0.5, μ 1", *_VALLEY, 0.5, 1.0, _valley_gradient, _valley),
    Problem("2-8-1 network, β 0.5, μ 1", *_NETWORK, _network_gradient, _network),
    Problem("Rosenbrock, β 1000, μ 0.001", *_VALLEY, 1000.0, 0.001, _valley_gradient, _valley),
]
FURTHER = [
    Problem("the network, peers lent our SIMD", *_NETWORK, _network_gradient_in_lanes, _network),
    Problem(
        "typed pendulums, β 0.1, μ 1",
        *(_PENDULUMS, np.array([2.5, -1.0]), 0.1, 1.0, _pendulums_gradient, _pendulums),
    ),
    Problem("Rosenbrock, β 20, μ 0.1", *_VALLEY, 20.0, 0.1, _valley_gradient, _valley),
]
