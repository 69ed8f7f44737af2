"""A network with one layer of tanh units and one output: `equations.network_output`.

    activity_j = tanh(Σ_k w_jk x_k + b_j),    output = Σ_j v_j activity_j + b
    δ_j = ∂V/∂output · (1 - activity_j²),    ∂V/∂w_jk = v_j δ_j x_k

Its weights lie unit by unit (input weights, bias, output weight), and the output's bias is last.
"""

import numpy as np

from bclwidgets.jit import INNER, kernel

from ..elementary import tanh
from ..lanes import load, spread, store

_STEEPNESS = 3.0


def weight_names(arity: int, hidden: int) -> list[str]:
    parts = [*(f"in{k + 1}" for k in range(arity)), "bias", "out"]
    return [f"unit{unit + 1}.{part}" for unit in range(hidden) for part in parts] + ["bias"]


def initial_weights(arity: int, hidden: int, random: np.random.Generator) -> np.ndarray:
    """Random weights for inputs in [-2, 2]: each unit is an edge, somewhere across that range."""
    normals = random.normal(size=(hidden, arity))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    edges = _STEEPNESS * np.column_stack([normals, random.uniform(-1.5, 1.5, hidden)])
    return np.append(np.column_stack([edges, random.normal(size=hidden) / hidden**0.5]), 0.0)


@kernel(**INNER)
def forward(
    weights: np.ndarray, first: int, inputs: np.ndarray, units: np.ndarray, count: int
) -> None:
    """Fill `units` with the activities, and then the outputs, of `count` examples.

    The network's weights begin at `first`. Each input and each unit has `count` rows in a run.
    """
    arity, hidden = len(inputs) // count, len(units) // count - 1
    outputs = hidden * count
    for row in range(count):
        store(units, outputs + row, load(weights, first + hidden * (arity + 2)))
    for unit in range(hidden):
        at, own = first + unit * (arity + 2), unit * count
        bias, weight = load(weights, at + arity), load(weights, at)
        for row in range(count):
            store(units, own + row, bias + weight * load(inputs, row))
        for k in range(1, arity):
            weight, run = load(weights, at + k), k * count
            for row in range(count):
                store(units, own + row, load(units, own + row) + weight * load(inputs, run + row))
    for unit in range(hidden):
        weight, own = load(weights, first + unit * (arity + 2) + arity + 1), unit * count
        for row in range(count):
            activity = tanh(load(units, own + row))
            store(units, own + row, activity)
            store(units, outputs + row, load(units, outputs + row) + weight * activity)


@kernel(**INNER)
def backward(
    weights: np.ndarray,
    first: int,
    inputs: np.ndarray,
    units: np.ndarray,
    count: int,
    gradient: np.ndarray,
) -> None:
    """Add ∂V/∂w to `gradient`, once each output of `forward` is replaced with ∂V/∂output.

    Each activity in `units` is replaced with the unit's δ.
    """
    arity, hidden = len(inputs) // count, len(units) // count - 1
    outputs, bias = hidden * count, first + hidden * (arity + 2)
    by_bias = load(gradient, bias)
    for row in range(count):
        by_bias += load(units, outputs + row)
    store(gradient, bias, by_bias)
    for unit in range(hidden):
        at, own = first + unit * (arity + 2), unit * count
        weight = load(weights, at + arity + 1)
        by_bias, by_output = spread(0.0), load(gradient, at + arity + 1)
        for row in range(count):
            slope, activity = load(units, outputs + row), load(units, own + row)
            delta = slope * (1.0 - activity * activity)
            by_bias, by_output = by_bias + delta, by_output + slope * activity
            store(units, own + row, delta)
        store(gradient, at + arity, load(gradient, at + arity) + weight * by_bias)
        store(gradient, at + arity + 1, by_output)
        for k in range(arity):
            by_input = spread(0.0)
            for row in range(count):
                by_input += load(units, own + row) * load(inputs, k * count + row)
            store(gradient, at + k, load(gradient, at + k) + weight * by_input)
