"""The built-in landscapes."""

from typing import NamedTuple

from bclwidgets.mechanics.potential import Potential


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
