"""What a function returned, read as numbers whatever container or type they came in."""

import copy
import itertools
import warnings
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from .exercise import Case, Function

RELATIVE_TOLERANCE = 1e-6
# Terms that cancel leave about this much. Only a right answer of 0 gets it as slack, since slack
# for every answer would pass anything in place of a small one.
ROUNDING = 1e-13
# A generator may never end.
MOST_ENTRIES = 1000


@dataclass(frozen=True)
class Answer:
    """`numbers` is None if `value` is not numbers, or if the function raised `error`."""

    value: Any = None
    numbers: np.ndarray | None = None
    error: Exception | None = None

    def agrees_with(self, wanted: "Answer") -> bool:
        ours, theirs = self.numbers, wanted.numbers
        if ours is None or theirs is None or ours.shape != theirs.shape:
            return False
        slack = ROUNDING * (np.abs(theirs) < ROUNDING)
        # NaN can be wanted only of a usual mistake.
        return np.allclose(ours, theirs, RELATIVE_TOLERANCE, slack, equal_nan=True)


def answer(function: Function, case: Case) -> Answer:
    """The function gets copies of the arguments, so it is free to change them."""
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            value = _unpacked(function(*copy.deepcopy(case)))
    except Exception as error:
        return Answer(error=error)
    try:
        return Answer(value, _numbers(value))
    except (TypeError, ValueError, OverflowError):
        return Answer(value)


def _unpacked(value: Any) -> Any:
    """Any ordered container as a list. A generator runs here, so its errors are the function's."""
    if hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set):
        return [_unpacked(entry) for entry in itertools.islice(value, MOST_ENTRIES)]
    return value


def _numbers(value: Any) -> np.ndarray:
    if isinstance(value, list):
        return np.array([_numbers(entry) for entry in value])
    # complex() reads every type of number, but also text.
    if isinstance(value, str) or (number := complex(value)).imag:
        raise TypeError("not a real number")
    return np.array(number.real)
