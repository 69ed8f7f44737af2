"""Rows of named bars. The names are a text glyph, which, unlike an axis, never reads TeX."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh.models import HBar, Segment, Text
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from numpy.typing import ArrayLike

from .palette import INK, LEARNED
from .plot import Plot
from .scene import Scene

ROWS = 16
NAME_WIDTH = 130  # pixels
NAME_LENGTH = 17  # characters


def named_plot(name: str, title: str, *, x: str, width: float = 1, log: str = "") -> Plot:
    """A plot with names down its left side, which `name_scene` fills."""
    plot = Plot(name, title, x=x, y=None, width=width, left=NAME_WIDTH, log=log)
    plot.ticks(3)
    plot.add(f"{name}_names", writing(x="edge", text="label", x_offset=-6, text_align="right"))
    return plot


def writing(**place: Any) -> Text:
    return Text(text_color=INK, text_font_size="13px", text_baseline="middle", **place)


def add_bars(plot: Plot) -> GlyphRenderer:
    """Bars from `bar_scene`. Returns whole rows, unseen, so that a short bar can be tapped too."""
    source = f"{plot.name}_bars"
    plot.add(source, HBar(right="value", height=0.74, fill_color=LEARNED, line_color=None))
    plot.add(source, Segment(x0="low", x1="high", y0="y", y1="y", line_color=INK, line_width=2))
    row = HBar(left=-1e9, right=1e9, height=1, fill_color=None, line_color=None)
    rows = plot.add(source, row)
    plot.hover(rows)
    return rows


def name_scene(plot: str, names: Sequence[str], edge: float = 0) -> Scene:
    count = len(names)
    labels = [" ".join(str(name).split()) for name in names]
    labels = [text if len(text) <= NAME_LENGTH else f"{text[:9]}…{text[-7:]}" for text in labels]
    return {f"{plot}_names": {"edge": np.full(count, edge), "y": np.arange(count), "label": labels}}


def bar_scene(
    plot: str, names: Sequence[str], values: ArrayLike, errors: ArrayLike = 0, edge: float = 0
) -> Scene:
    """Whiskers reach two `errors` to each side."""
    value, reach = np.asarray(values), 2 * np.asarray(errors)
    columns = {"name": list(names), "y": np.arange(len(names)), "value": value}
    bars = columns | {"low": value - reach, "high": value + reach}
    return name_scene(plot, names, edge) | {f"{plot}_bars": bars}


def rows_range(count: int) -> tuple[float, float]:
    """From the top down, with room for at least eight rows."""
    return max(count, 8) - 0.4, -0.6
