"""`Life`: what `Agent.live` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import number, one_of, whole_number

from ..checks import finite_array
from ..motion.run import ledger
from ..potentials.potential import Potential
from .equations import network_truth
from .kicks import SAME_TIME
from .labels import MAX_KICKS, Labels, task_inputs
from .stimulus import Stimulus

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """The weights of an agent's networks (times × weights) at the recorded times."""

    tasks: Mapping[str, int]
    slices: Mapping[str, slice]  # the columns of `weights` that belong to each task
    stimulus: Stimulus
    time: np.ndarray
    weights: np.ndarray

    def truth(self, task: str, inputs: ArrayLike, time: ArrayLike | None = None) -> np.ndarray:
        """The task's truth values at `inputs`, whose last axis runs over its arguments.

        They are those at the end, or at the last recorded time up to `time`. An array of times
        adds a first axis.
        """
        inputs = task_inputs(one_of("task", task, self.tasks), self.tasks[task], inputs)
        seen = self.stimulus.seen(task, inputs.reshape(-1, self.tasks[task]))
        when = self.time[-1] if time is None else finite_array("time", time)
        frames = np.maximum(np.searchsorted(self.time, when * SAME_TIME, "right") - 1, 0)
        truths = [network_truth(self.weights[k, self.slices[task]], seen) for k in frames.flat]
        return np.reshape(truths, frames.shape + inputs.shape[:-1])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {', '.join(self.tasks)} to t = {self.time[-1]:g}>"


@dataclass(frozen=True, eq=False, repr=False)
class Life(History):
    """An agent's life, so far or in full."""

    potential: Potential  # V(w, t)
    _labels: Mapping[str, Labels]
    _label_rate: float
    _ledger: np.ndarray

    @cached_property
    def energy(self) -> "pd.DataFrame":
        """The ledger. A kick's time appears twice: just before the jump, and just after it."""
        return ledger(self._ledger[:, 0], self._ledger[:, 1:])

    def labels(self, task: str, time: float | None = None, *, last: int = MAX_KICKS) -> Labels:
        """The `inputs`, `truths` and `times` of the `last` labels to have arrived by `time`."""
        until = self.time[-1] if time is None else min(number("time", time), self.time[-1])
        labels = self._labels[one_of("task", task, self.tasks)]
        return labels.arrivals(self._label_rate, until, whole_number("last", last))
