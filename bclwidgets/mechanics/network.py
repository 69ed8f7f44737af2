"""A network with one layer of tanh units and one output.

Its weights lie unit by unit (input weights, bias, output weight), and the output's bias is last.
"""

import numpy as np

from bclwidgets.jit import kernel
from bclwidgets.mechanics.elementary import tanh
from bclwidgets.mechanics.lanes import INNER, Lanes, load, store

_STEEPNESS = 3.0


def weight_names(arity: int, hidden: int) -> list[str]:
    parts = [*(f"in{k + 1}" for k in range(arity)), "bias", "out"]
    return [f"unit{unit + 1}.{part}" for unit in range(hidden) for part in parts] + ["bias"]


def newborn(arity: int, hidden: int, random: np.random.Generator) -> np.ndarray:
    """Random weights for inputs in [-2, 2]: each unit is an edge, somewhere across that range."""
    normals = random.normal(size=(hidden, arity))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    edges = _STEEPNESS * np.column_stack([normals, random.uniform(-1.5, 1.5, hidden)])
    return np.append(np.column_stack([edges, random.normal(size=hidden) / hidden**0.5]), 0.0)


def output(weights: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """The output for each row of `inputs`."""
    units = weights[:-1].reshape(-1, inputs.shape[1] + 2)
    return np.tanh(inputs @ units[:, :-2].T + units[:, -2]) @ units[:, -1] + weights[-1]


@kernel(**INNER)
def forward(weights: np.ndarray, first: int, inputs: np.ndarray, units: np.ndarray) -> Lanes:
    """The output of the network whose weights begin at `first`. `units` keeps the activities."""
    arity = len(inputs)
    for unit in range(len(units)):
        at = first + unit * (arity + 2)
        drive = load(weights, at + arity)
        for k in range(arity):
            drive += load(weights, at + k) * load(inputs, k)
        store(units, unit, drive)
    result = load(weights, first + len(units) * (arity + 2))
    for unit in range(len(units)):
        activity = tanh(load(units, unit))
        store(units, unit, activity)
        result += load(weights, first + unit * (arity + 2) + arity + 1) * activity
    return result


@kernel(**INNER)
def backward(
    weights: np.ndarray,
    first: int,
    inputs: np.ndarray,
    units: np.ndarray,
    slope: Lanes,
    gradient: np.ndarray,
) -> None:
    """After `forward`: add slope × ∂output/∂w to `gradient`.

    `units` is left holding slope × ∂output/∂(each unit's drive).
    """
    arity = len(inputs)
    for unit in range(len(units)):
        at, activity = first + unit * (arity + 2), load(units, unit)
        blame = slope * load(weights, at + arity + 1) * (1.0 - activity * activity)
        for k in range(arity):
            store(gradient, at + k, load(gradient, at + k) + blame * load(inputs, k))
        store(gradient, at + arity, load(gradient, at + arity) + blame)
        store(gradient, at + arity + 1, load(gradient, at + arity + 1) + slope * activity)
        store(units, unit, blame)
    at = first + len(units) * (arity + 2)
    store(gradient, at, load(gradient, at) + slope)
