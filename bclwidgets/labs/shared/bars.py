"""Rows of named bars. The names are a text glyph, which, unlike an axis, never reads TeX."""

from collections.abc import Collection
from typing import Any

import numpy as np
from bokeh.models import HBar, Segment, Text
from numpy.typing import ArrayLike

from ..palette import INK, LEARNED
from ..plot import Plot
from ..scene import Scene

ROWS = 16
NAME_WIDTH = 130  # pixels
NAME_LENGTH = 17  # characters


def bar_plot(name: str, title: str, *, x: str, width: float = 1, picks: bool = False) -> Plot:
    """Bars with names down their left side, from `bar_scene`. With `picks`, a row can be tapped."""
    plot, source = Plot(name, title, x=x, y=None, width=width, left=NAME_WIDTH), f"{name}_bars"
    plot.ticks(3)
    plot.add(f"{name}_names", text_glyph(x="edge", text="label", x_offset=-6, text_align="right"))
    plot.add(source, HBar(right="value", height=0.74, fill_color=LEARNED, line_color=None))
    plot.add(source, Segment(x0="low", x1="high", y0="y", y1="y", line_color=INK, line_width=2))
    # Whole rows, unseen, so that a short bar can be pointed at too.
    rows = plot.add(source, HBar(left=-1e9, right=1e9, height=1, fill_color=None, line_color=None))
    plot.hover(rows)
    if picks:
        plot.report_picks(rows)
    return plot


def text_glyph(**place: Any) -> Text:
    return Text(text_color=INK, text_font_size="13px", text_baseline="middle", **place)


def bar_scene(
    plot: str, names: Collection[str], values: ArrayLike, errors: ArrayLike = 0, edge: float = 0
) -> Scene:
    """Whiskers reach two `errors` to each side, and the names end at `edge`."""
    value, reach, y = np.asarray(values), 2 * np.asarray(errors), np.arange(len(names))
    labels = [" ".join(str(name).split()) for name in names]
    labels = [text if len(text) <= NAME_LENGTH else f"{text[:9]}…{text[-7:]}" for text in labels]
    whiskers = {"low": value - reach, "high": value + reach}
    return {
        f"{plot}_names": {"edge": np.full(len(y), edge), "y": y, "label": labels},
        f"{plot}_bars": {"name": list(names), "y": y, "value": value, **whiskers},
    }


def rows_range(count: int) -> tuple[float, float]:
    """From the top down, with room for at least eight rows."""
    return max(count, 8) - 0.4, -0.6
