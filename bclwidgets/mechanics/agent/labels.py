"""Supervised examples, and when each arrives."""

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import one_of

from ..checks import finite_array
from .kicks import SAME_TIME

MAX_KICKS = 10_000_000
MAX_TRUST = 100.0
# With less, "never" fits so well that a rare class is lost. With a half, noise would look like one.
LEAST_SHARE = 0.3  # of the turns, for the rarer kind of label

_GOLDEN = (math.sqrt(5) - 1) / 2

Labelled = Mapping[str, Sequence[ArrayLike]]  # task: (inputs, truths) or (inputs, truths, times)


class Labels(NamedTuple):
    inputs: np.ndarray  # examples × arity
    truths: np.ndarray
    times: np.ndarray  # empty for labels that recur in turn

    @property
    def recurs(self) -> bool:
        return len(self.truths) > len(self.times)

    def trust(self) -> float:
        """The number of labels of the rarer kind, yes or no, kept from 1 to `MAX_TRUST`.

        Labels of one kind alone are fitted by a constant, so they say nothing of a boundary.
        """
        rarer = np.minimum(self.truths.sum(), (1 - self.truths).sum())
        return float(np.clip(rarer, 1, MAX_TRUST))

    def in_turn(self) -> "Labels":
        """One round of arrivals, in which the rarer kind is repeated up to `LEAST_SHARE`."""
        rare, common = sorted(map(np.flatnonzero, (self.truths > 0.5, self.truths <= 0.5)), key=len)
        turns = int(len(common) * LEAST_SHARE / (1 - LEAST_SHARE))
        if not self.recurs or not 0 < len(rare) < turns:
            return self
        rows = np.append(common, np.resize(rare, turns))
        return _evenly_ordered(self.inputs[rows], self.truths[rows])

    def arrived(self, rate: float, until: float) -> int:
        """How many have arrived by `until`."""
        if len(self.times):
            return int(np.searchsorted(self.times, until * SAME_TIME, "right"))
        return math.floor(until * SAME_TIME * rate) if len(self.truths) else 0

    def arrivals(self, rate: float, until: float, last: int) -> "Labels":
        """The `last` to have arrived by `until`, in order and with their times."""
        count = self.arrived(rate, until)
        turns = np.arange(max(count - last, 0), count)
        which = turns % max(len(self.truths), 1)
        times = self.times[turns] if len(self.times) else (turns + 1) / rate
        return Labels(self.inputs[which], self.truths[which], times)


def task_inputs(task: str, arity: int, inputs: ArrayLike) -> np.ndarray:
    """`inputs` with a last axis that runs over the task's arguments."""
    array = np.atleast_1d(finite_array(f"The inputs of {task}", inputs))
    if array.ndim == 1 and (arity == 1 or not array.size):
        return array.reshape(-1, arity)
    if array.shape[-1] != arity:
        raise ValueError(
            f"The inputs of {task} must be examples × {arity}, but their shape is {array.shape}."
        )
    return array


def read_labels(labelled: Labelled | None, tasks: Mapping[str, int]) -> dict[str, Labels]:
    """The labels of every task, checked. A task may have none."""
    labelled = {} if labelled is None else labelled
    if not isinstance(labelled, Mapping):
        raise ValueError(
            f'labels must be like {{"A": (inputs, truths)}}, not {reprlib.repr(labelled)}.'
        )
    for task in labelled:
        one_of("task", task, tasks)
    return {task: _read(task, tasks[task], labelled.get(task, ([], []))) for task in tasks}


def _read(task: str, arity: int, given: Sequence[ArrayLike]) -> Labels:
    if not isinstance(given, tuple | list) or len(given) not in (2, 3):
        raise ValueError(
            f"The labels of {task} must be (inputs, truths) or (inputs, truths, times)."
        )
    inputs = task_inputs(task, arity, given[0]).reshape(-1, arity)
    truths, *timed = (
        finite_array(f"The {name} of {task}", column).ravel()
        for name, column in zip(("truths", "times"), given[1:], strict=False)
    )
    for name, column in zip(("truths", "times"), (truths, *timed), strict=False):
        if len(column) != len(inputs):
            raise ValueError(
                f"{task} has {len(inputs)} inputs but {len(column)} {name}. Give one for each."
            )
    if ((truths < 0) | (truths > 1)).any():
        raise ValueError(f"The truths of {task} must be from 0 (no) to 1 (yes).")
    if not timed:
        return _evenly_ordered(inputs, truths)
    if (timed[0] < 0).any():
        raise ValueError(f"The times of {task} must be 0 or later.")
    order = np.argsort(timed[0], kind="stable")
    return Labels(inputs[order], truths[order], timed[0][order])


def _evenly_ordered(inputs: np.ndarray, truths: np.ndarray) -> Labels:
    """In an order that owes nothing to the given one, and in which every stretch is a fair sample.

    The examples are sorted, and then taken in strides of the golden ratio of their number.
    """
    ranks = np.argsort(np.argsort(np.arange(len(truths)) * _GOLDEN % 1))
    order = np.lexsort([*inputs.T[::-1], truths])[ranks]
    return Labels(inputs[order], truths[order], np.empty(0))


def time_to_learn(
    labels: Iterable[Labels], rate: float, beta: float, least: int, turns: int
) -> float:
    """The default duration: every label arrives, and the last has time to move the weights.

    It is `least` or more, and labels that recur have `turns` or more.
    """
    # A kick has done all but e⁻⁵ of its work after 5/β. With little friction it is never done.
    coasting, ends = 5 / max(beta, 0.05), [float(least)]
    for given in labels:
        if len(given.times):
            ends.append(given.times[-1] + coasting)
        elif given.recurs and rate:
            ends += [turns / rate, len(given.in_turn().truths) / rate + coasting]
    return float(max(ends))
