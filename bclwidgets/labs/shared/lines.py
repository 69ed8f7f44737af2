"""Several lines on one plot, told apart by colour and by dash."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import MultiLine

from ..palette import SERIES
from ..plot import Plot
from ..scene import Scene, thin


def add_series(plot: Plot, source: str, width: float = 2) -> None:
    """`series` gives the columns of `source`."""
    plot.add(source, MultiLine(line_color="color", line_dash="dash", line_width=width))


def series(time: np.ndarray, values: np.ndarray) -> Scene:
    """Columns for `add_series`: a line for each column of `values`."""
    rows = [thin(column) for column in values.T]
    colors, dashes = zip(*SERIES[: len(rows)], strict=True)
    return {
        "xs": [time[kept] for kept in rows],
        "ys": [column[kept] for column, kept in zip(values.T, rows, strict=True)],
        "color": colors,
        "dash": dashes,
    }


def series_keys(names: Sequence[str]) -> list[tuple[str, str, str]]:
    return [(name, *style) for name, style in zip(names, SERIES, strict=False)]
