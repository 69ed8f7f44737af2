"""The example of the slides, as a world for an agent to live in."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import one_of, whole_number

from .labels import task_inputs
from .life import History

_FRESH_POINTS = 1000  # on each side of the truth


class IntervalWorld:
    """A(x) holds where |x| < 1, and B(x, y) where both are in A. B is only ever told "no"."""

    tasks: Mapping[str, int] = MappingProxyType({"A": 1, "B": 2})
    rule = "A(x) & A(y) -> B(x, y)"
    window = (-2.0, 2.0)
    # For `Agent.live`: with these, the rule teaches B where it holds.
    settings: Mapping[str, Any] = MappingProxyType(
        {"beta": 1.0, "mass": 3.0, "c1": 2.5, "c2": 1.0, "label_rate": 1.0, "duration": 12_000.0}
    )

    def __init__(self, seed: int = 0, *, examples: int = 1000) -> None:
        random = np.random.default_rng([whole_number("seed", seed), 1])
        examples = whole_number("examples", examples, at_least=1, at_most=1_000_000)
        points = random.uniform(*self.window, (examples, 1))
        self.labels = {
            "A": (points, self.truth("A", points)),
            "B": (self._draw("B", False, examples, random), np.zeros(examples)),
        }
        self._fresh = {
            task: np.array(
                [self._draw(task, holds, _FRESH_POINTS, random) for holds in (False, True)]
            )
            for task in self.tasks
        }

    def truth(self, task: str, inputs: ArrayLike) -> np.ndarray:
        """1 where the task really holds, and 0 elsewhere."""
        inputs = task_inputs(one_of("task", task, self.tasks), self.tasks[task], inputs)
        return (abs(inputs) < 1).all(axis=-1).astype(float)

    def accuracy(self, life: History, task: str = "B", time: ArrayLike | None = None) -> np.ndarray:
        """Balanced accuracy on fresh points, at the end or at `time`, which may be an array."""
        says_yes = life.truth(task, self._fresh[one_of("task", task, self.tasks)], time) > 0.5
        return (says_yes == np.array([[False], [True]])).mean(axis=(-2, -1))

    def _draw(self, task: str, holds: bool, count: int, random: np.random.Generator) -> np.ndarray:
        # At least a quarter of the window is on either side, so these are all but surely enough.
        points = random.uniform(*self.window, (5 * count + 200, self.tasks[task]))
        return points[self.truth(task, points) == holds][:count]
