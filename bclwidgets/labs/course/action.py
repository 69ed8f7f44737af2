"""Bending the true path between fixed ends, and what that does to the action."""

from typing import NamedTuple

import numpy as np
from bokeh.models import Line

from ...arguments import number
from ...mechanics import Path, saddle_horizon, true_path
from .. import marks
from ..controls import MASS, Slider, evenly, setting
from ..core.settings import Settings
from ..palette import INK
from ..plot import Plot
from ..scene import Axes, Scene, round_up, thin
from ..shared import bars, motion

AMPLITUDES = np.linspace(-1, 1, 21)
MODES = range(1, 5)

BEND = Slider("bend", evenly(-1, 1, 0.05), "How far the path is bent. Or tap the curve of ΔS.")
MODE = Slider("half-waves", MODES, "The shape of the bend")
HORIZON = Slider("horizon", evenly(0.5, 10, 0.1), "The time at which the path ends")
FRICTION = Slider("friction β", evenly(0, 3, 0.1), "How fast motion dies away")


class Bending(NamedTuple):
    """The true path, the bent one, and S's change; `saddle` is the horizon at which S turns."""

    path: Path
    bent: Path
    amplitude: float
    mode: int
    change: float
    saddle: float | None


class ActionLab(motion.LandscapeLab):
    """The bend is in the first weight of `landscape`, which is a formula or a built-in's name."""

    title = "Stationary action"

    amplitude = setting(0.5, BEND)
    horizon = setting(2.0, HORIZON)
    mode = setting(1, MODE)
    beta = setting(0.0, FRICTION)
    mass = setting(1.0, MASS)
    landscape = setting("x^2 / 2", motion.landscape_control, more=True)

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        paths = Plot("paths", "Paths with the same ends", x="time", left=32)
        paths.add("true", Line(line_color=INK, line_width=2), "true")
        paths.add("bent", marks.learned(), "bent")
        paths.add("straight", marks.rival(), "straight")
        paths.add("ends", marks.given())
        change = Plot("change", "The change in S", x="bend", y="ΔS")
        change.add("changes", marks.learned(y="true"), "from true")
        change.add("changes", marks.rival(y="straight"), "from straight")
        change.add("here", marks.here())
        change.report_taps()
        modes = bars.bar_plot("modes", "Does a bend raise S?", x="curvature of S")
        modes.key("below 0, it lowers S", INK, "none")
        return [paths, change, modes]

    def compute(self, settings: Settings) -> Bending:
        beta, mass, landscape = settings.beta, settings.mass, settings.landscape
        potential, start = motion.potential_of(landscape), motion.start_on(landscape)
        path = true_path(potential, start, beta=beta, mass=mass, horizon=settings.horizon)
        bend = number("amplitude", settings.amplitude, at_least=-100, at_most=100), settings.mode
        change = float(path.action_change(*bend))
        return Bending(path, path.bent(*bend), *bend, change, saddle_horizon(path))

    def draw(self, result: Bending, view: str) -> Scene:
        path, straight = result.path, result.path.straightened()
        true, other = (
            one.action_change(AMPLITUDES, result.mode, undefined=np.nan) for one in (path, straight)
        )
        curvatures = np.array([path.second_variation(mode) for mode in MODES])
        reach, rise, steepest = (
            round_up(np.nanmax(abs(values)))
            for values in (path.position[:, 0], np.r_[true, other], curvatures)
        )
        times = -0.04 * path.time[-1], 1.04 * path.time[-1]
        shapes = [f"{mode} half-wave{'s' * (mode > 1)}" for mode in MODES]

        def line(one: Path) -> Scene:
            kept = thin(one.position[:, 0])
            return {"x": one.time[kept], "y": one.position[kept, 0]}

        return {
            "paths": Axes(times, (-1.6 * reach, 1.6 * reach), y_label=path.potential.weights[0]),
            "true": line(path),
            "bent": line(result.bent),
            "straight": line(straight),
            "ends": {"x": path.time[[0, -1]], "y": path.position[[0, -1], 0]},
            "change": Axes((-1.05, 1.05), (-rise, rise)),
            "changes": {"x": AMPLITUDES, "true": true, "straight": other},
            "here": {"x": np.array([result.amplitude]), "y": np.array([result.change])},
            "modes": Axes((-steepest / 2, steepest), (len(MODES) - 0.4, -0.6)),
            **bars.bar_scene("modes", shapes, curvatures, edge=-steepest / 2),
        }

    def describe(self, result: Bending, view: str) -> str:
        sentence = f"This bend changes S by {result.change:+.3g}."
        if result.saddle is None:
            return f"{sentence} The true path is a minimum: every small bend raises S."
        return (
            f"{sentence} The true path is a saddle, as it is for every horizon beyond "
            f"{result.saddle:.3g}: some bends lower S."
        )

    def tapped(self, plot: str, x: float, y: float) -> None:
        self.amplitude = min(BEND.values, key=lambda value: abs(value - x))
