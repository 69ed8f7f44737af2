"""The end of learning: how long the energy takes to go, against the friction."""

import functools
import math
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from bokeh.models import HSpan, Scatter

from ..arguments import number
from ..mechanics import LearningTimes, Potential, Run, learning_times, simulate
from ..mechanics.motion.run import REMAINDER
from . import marks, motion
from .controls import Slider, ladder, setting
from .palette import INK, LEARNED
from .plot import Plot
from .scene import Axes, Scene, round_up, thin

FRICTION = Slider("friction β", ladder(0.1, 100), "How fast motion dies away. Or tap the curve.")
MASS = Slider("mass μ", ladder(0.1, 10), "How hard a weight is to move")


class Settling(NamedTuple):
    """The run at the chosen β, and the learning time at every β."""

    run: Run
    times: LearningTimes


class SettlingLab(motion.LandscapeLab):
    """Learning has ended when friction has taken 99% of the energy that it can take."""

    title = "The end of learning"

    landscape = setting("x^2 / 2", motion.landscape_control)
    beta = setting(0.4, FRICTION)
    mass = setting(1.0, MASS)

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        left = Plot("left", "The energy that is left", x="time", y="share", log="y")
        left.add(
            "end", HSpan(y="y", line_color=INK, line_dash="dashed"), f"{REMAINDER:.0%}: the end"
        )
        left.add("remaining", marks.learned())
        left.add("moment", marks.here())
        times = Plot("times", "How long learning takes", x="friction β", y="time", log="xy")
        times.add("curve", marks.learned())
        times.add(
            "best", Scatter(marker="star", size=24, fill_color=LEARNED, line_color=INK), "quickest"
        )
        times.add("here", marks.here(), "this β")
        times.report_taps()
        return [left, times]

    def compute(self, settings: SimpleNamespace) -> Settling:
        potential, start = (
            motion.potential_of(settings.landscape),
            tuple(motion.start_on(settings.landscape)),
        )
        times = _times(potential, start, number("mass", settings.mass, above=0))
        if math.isnan(times.best_beta):
            raise ValueError(
                "Learning has no end here, or no beginning. Choose a landscape with a minimum "
                "away from the start."
            )
        needed = learning_times(potential, start, [settings.beta], mass=settings.mass).best_time
        duration = max(_time_axis(times), 1.5 * needed if needed < math.inf else 0)
        run = simulate(
            potential, start, beta=settings.beta, mass=settings.mass, duration=duration, dense=True
        )
        return Settling(run, times)

    def draw(self, result: Settling, view: str) -> Scene:
        run, times = result
        end, moment = _time_axis(times), run.learning_time or math.nan
        share = 1 - run.energy["dissipated"].to_numpy() / (run.available_energy or math.nan)
        kept = thin(share[: np.searchsorted(run.time, end) + 1])
        shortest = 10.0 ** math.floor(math.log10(0.8 * times.best_time))
        return {
            "left": Axes((0, end), (1e-4, 1.5)),
            "end": {"y": np.array([REMAINDER])},
            "remaining": {"x": run.time[kept], "y": share[kept].clip(1e-6)},
            "moment": {"x": np.array([moment]), "y": np.array([REMAINDER])},
            "times": Axes(
                (0.8 * times.betas[0], 1.25 * times.betas[-1]), (shortest, 1000 * shortest)
            ),
            "curve": {"x": times.betas, "y": times.times},
            "best": {"x": np.array([times.best_beta]), "y": np.array([times.best_time])},
            "here": {"x": np.array([run.beta]), "y": np.array([moment])},
        }

    def describe(self, result: Settling, view: str) -> str:
        run, times = result
        ending = (
            "never ends" if run.learning_time is None else f"ends at t = {run.learning_time:.3g}"
        )
        sentence = (
            f"With β = {run.beta:g} learning {ending}. The quickest is t = "
            f"{times.best_time:.3g}, at β = {float(f'{times.best_beta:.2g}'):g}."
        )
        if run.regime is None:
            return sentence
        return (
            f"{sentence} The slowest mode is critically damped at β = "
            f"{run.regime.critical_frictions[0]:.3g}."
        )

    def tapped(self, plot: str, x: float, y: float) -> None:
        self.beta = float(f"{x:.2g}")


@functools.lru_cache(maxsize=16)
def _times(potential: Potential, start: tuple[float, ...], mass: float) -> LearningTimes:
    return learning_times(potential, start, mass=mass)


def _time_axis(times: LearningTimes) -> float:
    return round_up(5 * times.best_time)
