"""The built-in landscapes."""

import re
from typing import NamedTuple

from bclwidgets.arguments import one_of

from .potential import Potential


class Landscape(NamedTuple):
    potential: Potential
    start: tuple[float, float]
    window: tuple[tuple[float, float], tuple[float, float]]  # the ranges of x and y worth plotting


LANDSCAPES = {
    "bowl": Landscape(
        Potential.from_formula("(x^2 + 4*y^2) / 2"), (-2.0, 1.0), ((-3.0, 3.0), (-2.0, 2.0))
    ),
    "narrow valley": Landscape(
        Potential.from_formula("(1 - x)^2 + 100*(y - x^2)^2"),
        (-1.2, 1.0),
        ((-2.0, 2.5), (-1.0, 4.0)),
    ),
    "two wells": Landscape(
        Potential.from_formula("(x^2 - 1)^2 + 0.3*(x + 1.1) + y^2"),
        (1.6, 0.9),
        ((-2.0, 2.0), (-2.0, 2.0)),
    ),
}


def landscape_name(text: object) -> str | None:
    """The built-in that `text` names, however it is spaced or capitalised. None for a formula.

    Words alone, such as "double-well", are a wrong name and not a difference of two weights.
    """
    if not (isinstance(text, str) and re.fullmatch(r"[\w\s-]+", text)):
        return None
    words = re.findall(r"[^\W_]+", text.casefold())
    for name in LANDSCAPES:
        if "".join(words) == name.replace(" ", ""):
            return name
    wordy = any(re.match(r"[^\W\d]{3}", word) for word in words)
    return one_of("landscape", text, LANDSCAPES) if wordy else None
