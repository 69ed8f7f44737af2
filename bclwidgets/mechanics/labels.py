"""Supervised examples, and when each arrives."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import one_of
from bclwidgets.mechanics.checks import finite_array
from bclwidgets.mechanics.kicks import SAME_TIME

MAX_KICKS = 10_000_000

Labelled = Mapping[str, Sequence[ArrayLike]]  # task: (inputs, truths) or (inputs, truths, times)


class Labels(NamedTuple):
    inputs: np.ndarray  # examples × arity
    truths: np.ndarray
    times: np.ndarray  # empty for labels that recur in turn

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
        return Labels(inputs, truths, np.empty(0))
    if (timed[0] < 0).any():
        raise ValueError(f"The times of {task} must be 0 or later.")
    order = np.argsort(timed[0], kind="stable")
    return Labels(inputs[order], truths[order], timed[0][order])
