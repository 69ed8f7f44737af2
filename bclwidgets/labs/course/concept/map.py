"""The view of the objects as a map, beside what keeps one of them out."""

import numpy as np
import pandas as pd
from bokeh.models import Line, Scatter
from bokeh.transform import linear_cmap

from bclwidgets.arguments import one_of
from bclwidgets.concepts import object_name

from ... import marks
from ...palette import GIVEN, GREY, INK, SHADES
from ...plot import Plot
from ...scene import Axes, Scene, contours, round_up, spread
from ...shared import bars
from ...shared.rulers import Ruler, add_ticks, tick_scene
from .answer import Answer

MOST_POINTS = 2_500
LEVELS = (0.2, 0.4, 0.6, 0.8)
GRID = 48


def plots() -> list[Plot]:
    chart = Plot("map", "Tap an object, or draw round several", width=1.7, left=56)
    shade = linear_cmap("value", SHADES, 0, 1)
    dots = Scatter(size="size", fill_color=shade, line_color=GREY, line_width=0.7)
    points = chart.add("points", dots)
    chart.add("contours", Line(line_color=INK, line_width=1.5))
    chart.add("marks", marks.given())
    square = Scatter(marker="square", size=18, fill_color=None, line_color=INK, line_width=2)
    chart.add("focus", square)
    add_ticks(chart)
    chart.report_picks(points, lasso=True)
    chart.hover(points)
    why = bars.bar_plot("why", "", x="further out than the examples")
    why.key("1 divides in-ness by e", INK, "none")
    return [chart, why]


def draw(answer: Answer) -> Scene:
    across, up, on_features = _coordinates(answer)
    rulers = [Ruler.of(axis, answer.posterior) for axis in (across, up)]
    x, y = (ruler.places for ruler in rulers)
    window = rulers[0].window, rulers[1].window
    rows = _shown(answer)
    inness = answer.inness.to_numpy()[rows]
    keys = [("in-ness (larger, stronger)", SHADES[-1], "circle"), ("example", GIVEN, "diamond")]
    lines = {"x": x[:0], "y": y[:0]}
    if on_features:
        xs, ys = (np.linspace(*ruler.window, GRID) for ruler in rulers)
        values = rulers[0].value_at(xs), rulers[1].value_at(ys)
        names = str(across.name), str(up.name)
        plane = answer.posterior.inness_on_plane(answer.concept, *names, *values)
        lines = contours(xs, ys, plane, LEVELS)
        keys.append(("0.2, 0.4, … on these two", INK, "solid"))
    focus, excess = _why(answer)
    excess = excess.iloc[np.sort(np.argsort(-excess.abs().to_numpy())[: bars.ROWS])]
    end = round_up(max(excess.abs().max(), 1))
    start = -end / 4 if excess.min() >= -end / 4 else -end
    return {
        "map": Axes(*window, x_label=rulers[0].label, y_label=rulers[1].label, keys=keys),
        **tick_scene(*rulers),
        "points": {
            "name": across.index[rows].tolist(),
            "x": x[rows],
            "y": y[rows],
            "value": inness.astype(np.float32),
            "size": (3 + 11 * inness).astype(np.float32),
        },
        "contours": lines,
        "marks": {"x": x[answer.is_example], "y": y[answer.is_example]},
        "focus": {"x": x[across.index == focus], "y": y[across.index == focus]},
        "why": Axes((start, end), bars.rows_range(len(excess)), title=f"□ What keeps {focus} out"),
        **bars.bar_scene("why", excess.index, excess, edge=start),
    }


def describe(answer: Answer) -> str:
    focus, excess = _why(answer)
    sentence = f"{focus} has in-ness {answer.inness[focus]:.2f} for “{answer.concept}”"
    if excess.max() > 0.1:
        sentence += f"; {excess.idxmax()} counts most against it."
    else:
        sentence += "; no feature counts much against it."
    across, up, _ = _coordinates(answer)
    if unplaced := int((across.isna() | up.isna()).sum()):
        sentence += f" {unplaced:,} with an empty cell cannot be placed on this map."
    if len(across) > MOST_POINTS:
        sentence += f" The map shows {MOST_POINTS:,} of {len(across):,}: the best, and a spread."
    return sentence


def _coordinates(answer: Answer) -> tuple[pd.Series, pd.Series, bool]:
    """Each axis is a feature or, if none is chosen, a principal component."""
    objects = answer.posterior.objects
    chosen = [answer.settings.x_feature, answer.settings.y_feature]
    if objects.shape[1] == 2 and not any(chosen):
        chosen = objects.columns.tolist()

    def axis(index: int) -> pd.Series:
        if chosen[index] is not None:
            return objects[one_of("feature", chosen[index], objects.columns)]
        scores, _, explained = answer.source.components
        label = f"principal component {index + 1} ({explained.iloc[index]:.0%})"
        return scores.iloc[:, index].rename(label)

    return axis(0), axis(1), None not in chosen


def _shown(answer: Answer) -> np.ndarray:
    """The rows to draw, with the best members last, on top."""
    best, rest = np.split(answer.ranking, [MOST_POINTS // 2])
    return np.r_[best, spread(rest, MOST_POINTS // 2)][::-1]


def _why(answer: Answer) -> tuple[str, pd.Series]:
    """The object to explain: the one chosen, or else the one that is halfway down the ranking."""
    focus = answer.settings.explain or answer.inness.index[answer.ranking[len(answer.ranking) // 2]]
    return object_name(focus, answer.inness.index), answer.posterior.why(focus, answer.concept)
