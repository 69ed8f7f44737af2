"""The marks that mean the same in every lab. Each has a shape of its own as well as a colour."""

from typing import Any

from bokeh.models import Line, Scatter

from .palette import GIVEN, INK, LEARNED, PAPER, RIVAL


def learned(**columns: Any) -> Line:
    return Line(line_color=LEARNED, line_width=3, **columns)


def rival(**columns: Any) -> Line:
    return Line(line_color=RIVAL, line_width=3, line_dash="dashed", **columns)


def reference(**columns: Any) -> Line:
    """A truth or a prior."""
    return Line(line_color=INK, line_width=2, line_dash="dashed", **columns)


def given(size: int = 14) -> Scatter:
    """An example, a label, or a place that the student chose."""
    return Scatter(marker="diamond", size=size, fill_color=GIVEN, line_color=INK)


def here() -> Scatter:
    """Where things stand now."""
    return Scatter(size=13, fill_color=INK, line_color=PAPER)
