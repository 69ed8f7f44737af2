"""The map's axes: spaced as the learner sees a feature, and numbered in the table's own units."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from bokeh.models import Scatter

from ...concepts import Posterior
from ...scaling import Warp
from ..palette import GREY
from ..plot import Plot
from ..scene import Scene, padded, round_up
from . import bars

TICKS = 6


class Ruler(NamedTuple):
    """Where the objects lie along one axis. With no warp, a place is the value itself."""

    label: str
    places: np.ndarray
    warp: Warp | None

    @classmethod
    def of(cls, values: pd.Series, posterior: Posterior) -> "Ruler":
        feature = posterior.objects.columns.get_indexer(pd.Index([values.name]))[0]
        if warp := posterior.units.warps.get(int(feature)):
            return cls(f"{values.name} (uneven scale)", warp(values.to_numpy()), warp)
        return cls(str(values.name), values.to_numpy(), None)

    @property
    def window(self) -> tuple[float, float]:
        return padded(self.places)

    def value_at(self, places: np.ndarray) -> np.ndarray:
        return self.warp.inverse(places) if self.warp else places

    def ticks(self) -> tuple[np.ndarray, list[str]]:
        """Places at about even steps whose values are round, and those values in writing."""
        low, high = self.window
        if self.warp:
            middles, reach = np.linspace(0, 1, TICKS), 0.2 / (TICKS - 1)
            lows, highs = (self.value_at((middles + side).clip(0, 1)) for side in (-reach, reach))
            values = np.array([roundest(*span) for span in zip(lows, highs, strict=True)])
        else:
            step = round_up((high - low) / (TICKS + 1))
            values = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1.0)
        return self.warp(values) if self.warp else values, [written(value) for value in values]


def add_ticks(plot: Plot) -> None:
    """Ticks from `tick_scene`, in place of Bokeh's, which a scene cannot move."""
    figure: Any = plot.figure
    figure.min_border_bottom = 26
    for axis in (*figure.below, *figure.left):
        axis.update(major_tick_line_color=None, major_label_text_alpha=0)
    words: dict[str, dict[str, Any]] = {
        "x_ticks": {"y_offset": 16, "text_align": "center"},
        "y_ticks": {"x_offset": -6, "text_align": "right"},
    }
    for source, place in words.items():
        plot.add(source, Scatter(marker="cross", size=10, line_color=GREY))
        plot.add(source, bars.text_glyph(text="text", **place))


def tick_scene(across: Ruler, up: Ruler) -> Scene:
    (x, x_text), (y, y_text) = across.ticks(), up.ticks()
    return {
        "x_ticks": {"x": x, "y": np.full(len(x), up.window[0]), "text": x_text},
        "y_ticks": {"x": np.full(len(y), across.window[0]), "y": y, "text": y_text},
    }


def roundest(low: float, high: float) -> float:
    """A number between the two, with as few digits as can be."""
    if low <= 0 <= high:
        return 0.0
    first = math.floor(math.log10(max(-low, high)))
    steps = (10.0**power for power in range(first, first - 16, -1))
    rounded = (step * math.ceil(low / step) for step in steps)
    return next((value for value in rounded if value <= high), low)


def written(value: float) -> str:
    short, full = np.format_float_scientific(value, 11, trim="-", exp_digits=1), f"{value:.12g}"
    short = short.replace("+", "").replace(".e", "e")
    return (short if len(full) > max(6, len(short)) else full).replace("-", "−")
