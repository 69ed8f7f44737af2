"""The potential of a network fitted to many examples at once: V = ½ mean (output - target)²."""

from typing import NamedTuple

import numpy as np

from bclwidgets.jit import INNER, LARGE, kernel

from ..lanes import Lanes, load, rows, spread, store
from ..solver.field import Field, forces, implements, unseen
from .network import backward, forward

_BLOCK = 32  # examples at a time: long enough loops, whose arrays stay in the fastest cache


class RegressionField(NamedTuple):
    """The weights lie as in `network`."""

    features: np.ndarray  # features × examples
    targets: np.ndarray
    inputs: np.ndarray  # room for `forward`
    units: np.ndarray

    @classmethod
    def of(cls, features: np.ndarray, targets: np.ndarray, hidden: int) -> "RegressionField":
        return cls(features, targets, rows(len(features) * _BLOCK), rows((hidden + 1) * _BLOCK))

    def private(self) -> "RegressionField":
        return self._replace(inputs=rows(len(self.inputs)), units=rows(len(self.units)))

    def cost(self) -> int:
        return len(self.targets) * len(self.units) // _BLOCK * (6 + len(self.features))


@implements(forces, RegressionField)
@kernel(**LARGE)
def _forces(field: Field, time: Lanes, position: np.ndarray, gradient: np.ndarray) -> Lanes:
    features, targets = field.features, field.targets
    hidden, value, share = len(field.units) // _BLOCK - 1, spread(0.0), 1 / len(targets)
    for i in range(len(gradient)):
        store(gradient, i, spread(0.0))
    for first in range(0, len(targets), _BLOCK):
        count = min(_BLOCK, len(targets) - first)
        inputs, units = field.inputs[: len(features) * count], field.units[: (hidden + 1) * count]
        for k in range(len(features)):
            for row in range(count):
                store(inputs, k * count + row, spread(features[k, first + row]))
        forward(position, 0, inputs, units, count)
        for row in range(count):
            residual = load(units, hidden * count + row) - targets[first + row]
            value += residual * residual
            store(units, hidden * count + row, share * residual)
        backward(position, 0, inputs, units, count, gradient)
    return value * (0.5 * share), spread(0.0)


@implements(unseen, RegressionField)
@kernel(**INNER)
def _unseen(field: Field, mass: np.ndarray) -> tuple[float, float]:
    """A unit is an edge that rises once, so the stages on either side of it differ."""
    return 0.0, 0.0
