"""The size principle, exactly: a concept is an interval of the whole numbers from 1 to 100."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arguments import number, one_of, whole_number
from ..model.examples import listed
from ..model.prior import SAMPLINGS

HIGHEST = 100
_LINE = {str(n): n for n in range(1, HIGHEST + 1)}
_OBJECTS = pd.DataFrame({"number": _LINE})


@dataclass(frozen=True, repr=False)
class IntervalPosterior:
    """`hypotheses` has a row for each interval that holds the examples, the likeliest first.

    `membership` is the chance that each number belongs; `size` is the chance of each size.
    """

    examples: tuple[int, ...]
    hypotheses: pd.DataFrame
    membership: pd.Series
    size: pd.Series

    def __repr__(self) -> str:
        return f"<IntervalPosterior over {len(self.hypotheses):,} intervals>"


def read_numbers(examples: object) -> tuple[int, ...]:
    """The examples, from a list of numbers or a mask of the number line."""
    if isinstance(examples, str) or not np.iterable(examples):
        raise ValueError("examples must be a list of whole numbers, such as [48, 52].")
    # A mask gives names, and the name of a number stands for it.
    items = (_LINE.get(x, x) if isinstance(x, str) else x for x in listed(examples, _OBJECTS))
    return tuple(whole_number("An example", x, at_least=1, at_most=HIGHEST) for x in items)


def learn_interval(
    examples: Iterable[int], *, sampling: str = "strong", size_scale: float | None = None
) -> IntervalPosterior:
    """Sum over every interval that holds the examples, which may repeat.

    An interval's likelihood is size^-n under "strong" sampling and 1 under "weak". Its prior is
    proportional to exp(-size / size_scale); without a scale, all intervals are equally likely.
    """
    seen = read_numbers(examples)
    if not seen:
        raise ValueError(f"There are no examples. Give at least one number from 1 to {HIGHEST}.")

    low, high = (ends.ravel() for ends in np.mgrid[1 : min(seen) + 1, max(seen) : HIGHEST + 1])
    size = high - low + 1
    log_weight = np.zeros(len(size))
    if one_of("sampling", sampling, SAMPLINGS) == "strong":
        log_weight -= len(seen) * np.log(size)
    if size_scale is not None:
        log_weight -= size / number("size_scale", size_scale, at_least=0.01)
    weight = np.exp(log_weight - log_weight.max())
    weight /= weight.sum()

    def total(by: np.ndarray) -> np.ndarray:
        return np.bincount(by, weight, minlength=HIGHEST + 2)[1:-1]

    # A number is inside the intervals that have begun by then and have not yet ended.
    membership = np.cumsum(total(low) - total(high + 1)).clip(0, 1)
    order = np.argsort(-weight, kind="stable")
    columns = {"low": low, "high": high, "size": size, "probability": weight}
    numbers = pd.RangeIndex(1, HIGHEST + 1)
    return IntervalPosterior(
        seen,
        pd.DataFrame({name: column[order] for name, column in columns.items()}),
        pd.Series(membership, numbers.rename("number"), name="membership"),
        pd.Series(total(size), numbers.rename("size"), name="probability"),
    )
