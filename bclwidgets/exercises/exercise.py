"""What an exercise is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .cases import Draw, draws

Function = Callable[..., Any]
Case = tuple[Any, ...]


@dataclass(frozen=True)
class Exercise:
    """An exercise has the name and the arguments of its solution.

    `case` draws one ordinary set of arguments. `edges` are those that a draw would miss: zeros,
    ties, repeats, single entries, and very small and large numbers. They keep to what the lesson
    states, and to where every right formula is defined.

    `mistakes` maps advice to a function that makes the mistake: a student whose answers to the
    ordinary cases agree with that function's is given the advice. `traps` maps advice to a case,
    for a student who gets everything before that case right.
    """

    solution: Function
    case: Callable[[Draw], Case]
    edges: Sequence[Case]
    hint: str
    mistakes: Mapping[str, Function]
    traps: Mapping[str, Case] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.solution.__name__

    @cached_property
    def ordinary_cases(self) -> list[Case]:
        return [self.case(draw) for draw in draws()]

    @property
    def cases(self) -> list[Case]:
        return [*self.ordinary_cases, *self.edges, *self.traps.values()]
