"""A particle on a landscape, with mass and friction."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import ipywidgets
import numpy as np
from bokeh.models import Line

from ...mechanics import LANDSCAPES, Potential, Run, simulate_in_pieces
from ...pieces import Pieces
from .. import marks
from ..controls import FRICTION, MASS, Slider, box, button, evenly, hide, log_steps, setting
from ..core.settings import Settings
from ..palette import GREY, LEARNED
from ..plot import Plot
from ..scene import FINE, FRAMES, Axes, Film, Scene, contours, padded, round_up, thin
from ..shared import motion
from ..shared.lines import add_series, series, series_keys

Window = tuple[tuple[float, float], tuple[float, float]]

START = Slider("start", evenly(-4, 4, 0.1), "Where the particle is let go. Or tap the landscape.")
DURATION = Slider("duration", log_steps(1, 500), "How long the run lasts")


@dataclass(frozen=True)
class PerWeight:
    """A slider for each weight of the landscape, for a setting that is one number or a list."""

    slider: Slider
    read: Callable[[Any], Any]

    def __call__(self, lab: "MechanicsLab", name: str) -> ipywidgets.Widget:
        group = box([], "group")

        def values() -> list[Any]:
            with contextlib.suppress(ValueError):  # the lab's sentence says what is wrong
                return np.broadcast_to(self.read(lab), len(lab.weights)).tolist()
            return [1.0] * len(lab.weights)

        def read(index: int) -> Any:
            return dict(enumerate(values())).get(index)

        def write(index: int, value: float) -> None:
            setattr(lab, name, [value if at == index else old for at, old in enumerate(values())])

        def refresh() -> None:
            for index in range(len(group.children), len(lab.weights)):
                pair = functools.partial(read, index), functools.partial(write, index)
                group.children += (self.slider.bound(lab, *pair),)
            for slider, weight in zip_longest(group.children, lab.weights):
                slider.description = f"{self.slider.label} of {weight}"
                hide(slider, weight is None)

        return lab.bind(group, refresh)


def _friction_control(lab: "MechanicsLab", name: str) -> ipywidgets.Widget:
    def critical() -> None:
        regime = lab.finished().regime
        if regime is None:
            raise ValueError("There is no critical friction: this run does not end in a bowl.")
        lab.beta = float(f"{regime.critical_frictions[0]:.4g}")

    slider = FRICTION(lab, name)
    help = "Set β to damp the slowest mode critically"
    return box([slider, button(lab, "Critical", help, critical)], "row", "wide")


class MechanicsLab(motion.LandscapeLab):
    """`landscape` is "bowl", "narrow valley", "two wells", a formula or a `Potential`.

    `mass` is one number or one for each weight. `wait` returns the `Run`.
    """

    title = "Learning as motion"

    landscape = setting("two wells", motion.landscape_control)
    beta = setting(0.4, _friction_control)
    mass = setting(1.0, PerWeight(MASS, lambda lab: lab.mass))
    position = setting(None, PerWeight(START, lambda lab: lab.start), more=True)
    duration = setting(20.0, DURATION, more=True)

    @property
    def weights(self) -> Sequence[str]:
        try:
            return motion.potential_of(self.landscape).weights
        except ValueError:
            return ("x", "y")

    @property
    def start(self) -> Any:
        return motion.start_on(self.landscape) if self.position is None else self.position

    def move_to(self, landscape: str) -> None:
        """Change the landscape, and drop the settings that belonged to the last one's weights."""
        before = self.weights
        with self.hold_trait_notifications():
            self.landscape, self.position = landscape, None
            if self.weights != before and np.ndim(self.mass):
                self.mass = 1.0

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        land = Plot("landscape", "The path", width=1.15, left=36)
        land.add("contours", Line(line_color=GREY, line_alpha=0.7), still=True)
        land.add("path", Line(line_color=LEARNED, line_width=2, line_join="bevel"))
        land.add("start", marks.given(), "start (tap to move it)")
        land.add("particle", marks.here(), "particle")
        land.report_taps()
        weights = Plot("weights", "The weights", x="time", left=36)
        add_series(weights, "histories")
        motion.cursor(weights)
        return [land, weights, motion.ledger_plot("ledger", "Energy", width=1.2)]

    def compute(self, settings: Settings) -> Pieces[Run]:
        for run in simulate_in_pieces(  # noqa: B007 - the last is the whole run
            motion.potential_of(settings.landscape),
            self.start,
            beta=settings.beta,
            mass=settings.mass,
            duration=settings.duration,
            dense=True,
        ):
            yield None  # half a path would only flicker
        return run

    def draw(self, result: Run, view: str) -> Scene:
        time, position, potential = result.time, result.position, result.potential
        # One weight rides on the curve of V. More than two are seen from above the first two.
        on_curve = len(potential.weights) == 1
        points = np.c_[position, result.energy["potential"]] if on_curve else position[:, :2]
        reach = max(3.0, round_up(abs(position).max(), FINE))
        # A built-in has a window of its own.
        windows = (known.window for known in LANDSCAPES.values() if known.potential is potential)
        window = next(windows, ((-reach, reach), (-reach, reach)))
        window, lines = _backdrop(potential, window, tuple(position[0, 2:]))
        frames = np.linspace(0, time[-1], FRAMES)
        x, y = (np.interp(frames, time, column) for column in points.T)
        across, up, *_ = *potential.weights, "V"
        path = points[thin(points, 400)]
        ends = max(abs(end) for span in window[: len(potential.weights)] for end in span)
        ends = ends if abs(position).max() <= ends else reach
        return {
            "landscape": Axes(*window, x_label=across, y_label=up),
            "contours": lines,
            "path": {"x": path[:, 0], "y": path[:, 1]},
            "start": {"x": points[:1, 0], "y": points[:1, 1]},
            "particle": Film(x=x, y=y),
            "clock": Film(time=frames),
            "weights": Axes((0, time[-1]), (-ends, ends), keys=series_keys(potential.weights)),
            "histories": series(time, position),
            **motion.ledger_scene("ledger", result.energy, time[-1]),
        }

    def describe(self, result: Run, view: str) -> str:
        place = ", ".join(f"{value:.3g}" for value in result.position[-1].round(3) + 0.0)
        lost = result.energy["dissipated"].iloc[-1]
        end = result.time[-1]
        sentence = f"By t = {end:g} the particle is at ({place}) and friction has taken {lost:.3g}."
        if result.beta == 0:
            return f"Undamped. {sentence}"
        if (regime := result.regime) is None:
            return sentence
        critical = dict.fromkeys(f"{value:.3g}" for value in regime.critical_frictions[[0, -1]])
        return f"{str(regime).capitalize()} (critical β: {' and '.join(critical)}). {sentence}"

    def tapped(self, plot: str, x: float, y: float) -> None:
        self.position = [round(x, 2), round(y, 2), *self.start[2:]][: len(self.weights)]


@functools.lru_cache(maxsize=8)
def _backdrop(potential: Potential, window: Window, others: tuple) -> tuple[Window, Scene]:
    """The window to show, and the lines that show V in it, with further weights at `others`."""
    x, y = (np.linspace(*span, 121) for span in window)
    if len(potential.weights) == 1:
        heights = potential(x[:, None])
        return (window[0], padded(heights)), {"x": x, "y": heights}
    heights = potential(np.stack(np.broadcast_arrays(x, y[:, None], *others), axis=-1))
    finite = heights[np.isfinite(heights)]
    # Levels crowd towards the bottom, where the particle spends its time.
    levels = np.quantile(finite, np.linspace(0.08, 0.95, 10) ** 2) if finite.size else []
    return window, contours(x, y, heights, levels)
