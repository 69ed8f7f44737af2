"""What an exercise is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Exercise:
    """An exercise has the name and the arguments of its solution.

    `case` draws one small set of arguments. `mistakes` maps advice to a function that makes the
    mistake: a student whose answers all agree with that function's is given the advice.
    """

    solution: Callable[..., Any]
    case: Callable[[np.random.Generator], tuple[Any, ...]]
    hint: str
    mistakes: Mapping[str, Callable[..., Any]]

    @property
    def name(self) -> str:
        return self.solution.__name__

    def cases(self) -> list[tuple[Any, ...]]:
        """The same cases each time, but new arrays, since a student's code may change them."""
        return [self.case(np.random.default_rng(seed)) for seed in range(6)]
