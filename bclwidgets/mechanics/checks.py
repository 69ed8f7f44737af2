"""Checks of the arrays that users pass to the mechanics."""

import reprlib
from collections.abc import Sequence

import numpy as np

from bclwidgets.arguments import number, whole_number

LARGEST = 1e12  # for friction, mass, duration and the weights of constraints
MAX_CELLS = 20_000_000  # points × weights


def finite_array(name: str, values: object) -> np.ndarray:
    """`values` as a new array of finite floats."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError
        array = array.astype(float, order="C")
    except (TypeError, ValueError, OverflowError):
        raise ValueError(
            f"{name} must be an array of numbers, not {reprlib.repr(values)}."
        ) from None
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise ValueError(f"{name} must be finite, but has NaN or infinity at index {place}.")
    return array


def per_weight(name: str, values: object, weights: Sequence[str]) -> np.ndarray:
    """`values` as one finite float for each of `weights`."""
    array = np.atleast_1d(finite_array(name, values))
    if array.shape != (len(weights),):
        names = ", ".join([*weights[:8], *["…"] * (len(weights) > 8)])
        raise ValueError(
            f"{name} must have one number for each of the {len(weights)} weights ({names}), "
            f"but its shape is {array.shape}."
        )
    return array


def positive(name: str, value: object) -> float:
    return number(name, value, above=0, at_least=1 / LARGEST, at_most=LARGEST)


def non_negative(name: str, value: object) -> float:
    return number(name, value, at_least=0, at_most=LARGEST)


def tolerance(value: object) -> float:
    return number("tolerance", value, at_least=1e-11, at_most=1e-2)


def time_grid(duration: object, points: object, weights: int) -> np.ndarray:
    count = whole_number("points", points, at_least=2, at_most=MAX_CELLS // weights)
    grid = np.arange(count) * positive("duration", duration) / (count - 1)
    grid[-1] = duration
    return grid


def masses(mass: object, weights: Sequence[str]) -> np.ndarray:
    """One mass for all the weights, or one for each."""
    if np.isscalar(mass) or mass is None:
        return np.full(len(weights), positive("mass", mass))
    array = per_weight("mass", mass, weights)
    positive("mass", array.min())
    positive("mass", array.max())
    return array
