"""The potential of a network fitted to many examples at once: V = ½ mean (output - target)²."""

from typing import NamedTuple

import numpy as np

from bclwidgets.jit import kernel
from bclwidgets.mechanics.elementary import tanh
from bclwidgets.mechanics.field import Field, forces, implements, unseen
from bclwidgets.mechanics.lanes import INNER, LARGE, Lanes, load, rows, spread, store

_BLOCK = 32  # examples at a time: long enough loops, whose arrays stay in the fastest cache


class RegressionField(NamedTuple):
    """The weights lie as in `network`."""

    features: np.ndarray  # features × examples
    targets: np.ndarray
    room: np.ndarray  # (hidden + 1) × _BLOCK × 8: each unit's activities, then the misses

    @classmethod
    def of(cls, features: np.ndarray, targets: np.ndarray, hidden: int) -> "RegressionField":
        return cls(features, targets, rows(hidden + 1, _BLOCK))

    def private(self) -> "RegressionField":
        return self.of(self.features, self.targets, len(self.room) - 1)

    def cost(self) -> int:
        return len(self.targets) * len(self.room) * (6 + len(self.features))


@implements(forces, RegressionField)
@kernel(**LARGE)
def _forces(field: Field, time: Lanes, position: np.ndarray, gradient: np.ndarray) -> Lanes:
    features, targets, room = field
    arity, hidden, bias = len(features), len(room) - 1, len(position) - 1
    misses, value, share = room[hidden], spread(0.0), 1 / len(targets)
    for i in range(len(gradient)):
        store(gradient, i, spread(0.0))
    for first in range(0, len(targets), _BLOCK):
        count = min(_BLOCK, len(targets) - first)
        block = targets[first:]
        for row in range(count):
            store(misses, row, load(position, bias) - block[row])
        for unit in range(hidden):
            at, activities = unit * (arity + 2), room[unit]
            for k in range(arity):
                weight, block = load(position, at + k), features[k, first:]
                for row in range(count):
                    drive = load(activities, row) if k else load(position, at + arity)
                    store(activities, row, drive + weight * block[row])
            weight = load(position, at + arity + 1)
            for row in range(count):
                activity = tanh(load(activities, row))
                store(activities, row, activity)
                store(misses, row, load(misses, row) + weight * activity)

        by_bias = spread(0.0)
        for row in range(count):
            value += load(misses, row) * load(misses, row)
            by_bias += load(misses, row)
        store(gradient, bias, load(gradient, bias) + share * by_bias)
        for unit in range(hidden):
            at, activities = unit * (arity + 2), room[unit]
            by_bias, by_output, weight = (
                spread(0.0),
                spread(0.0),
                share * load(position, at + arity + 1),
            )
            for row in range(count):
                miss, activity = load(misses, row), load(activities, row)
                blame = miss * (1.0 - activity * activity)
                by_bias, by_output = by_bias + blame, by_output + miss * activity
                store(activities, row, blame)
            store(gradient, at + arity, load(gradient, at + arity) + weight * by_bias)
            store(gradient, at + arity + 1, load(gradient, at + arity + 1) + share * by_output)
            for k in range(arity):
                by_input, block = spread(0.0), features[k, first:]
                for row in range(count):
                    by_input += load(activities, row) * block[row]
                store(gradient, at + k, load(gradient, at + k) + weight * by_input)
    return value * (0.5 * share), spread(0.0)


@implements(unseen, RegressionField)
@kernel(**INNER)
def _unseen(field: Field, mass: np.ndarray) -> tuple[float, float]:
    """A unit is an edge that rises once, so the stages on either side of it differ."""
    return 0.0, 0.0
