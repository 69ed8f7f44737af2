"""Checks of the arguments that users pass, with messages that name the cause and the remedy."""

import difflib
import math
import numbers
import reprlib
from collections.abc import Collection


def number(
    name: str,
    value: object,
    *,
    above: float = -math.inf,
    at_least: float = -math.inf,
    at_most: float = math.inf,
) -> float:
    """`value` as a finite float within the bounds."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise ValueError(f"{name} must be a number, not {reprlib.repr(value)}.")
    try:
        result = float(value)
    except OverflowError:
        result = math.inf
    if not math.isfinite(result):
        raise ValueError(f"{name} must be a finite number, not {result}.")
    if result <= above:
        raise ValueError(f"{name} must be greater than {above:g}, not {result:g}.")
    if result < at_least:
        raise ValueError(f"{name} must be at least {at_least:g}, not {result:g}.")
    if result > at_most:
        raise ValueError(f"{name} must be at most {at_most:g}, not {result:g}.")
    return result


def whole_number(name: str, value: object, *, at_least: int = 0, at_most: int = 2**63 - 1) -> int:
    """`value` as an int within the bounds."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise ValueError(f"{name} must be a whole number, not {reprlib.repr(value)}.")
    if not at_least <= int(value) <= at_most:
        raise ValueError(f"{name} must be from {at_least:,} to {at_most:,}, not {value}.")
    return int(value)


def one_of(kind: str, value: object, known: Collection[str]) -> str:
    """`value` if it is among `known`; otherwise an error that suggests the nearest names."""
    if isinstance(value, str) and value in known:
        return value
    folded = {name.casefold(): name for name in known}
    typed = str(value)[:100].casefold()
    nearest = difflib.get_close_matches(typed, folded) or [
        name for name in folded if typed and typed in name
    ]
    if nearest:
        remedy = f"Did you mean {' or '.join(repr(folded[name]) for name in nearest[:3])}?"
    else:
        names = [repr(name) for name in list(known)[:8]] + ["…"] * (len(known) > 8)
        remedy = f"Choose from {', '.join(names)}."
    raise ValueError(f"There is no {kind} {reprlib.repr(value)}. {remedy}")
