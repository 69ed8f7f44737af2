"""The end of learning: how long the energy takes to go, against the friction."""

import functools
import math
from typing import NamedTuple

import numpy as np
from bokeh.models import HSpan, Scatter

from ...arguments import number
from ...mechanics import REMAINDER, LearningTimes, Run, learning_times, simulate
from .. import marks
from ..controls import Slider, log_steps, setting
from ..core.settings import Settings
from ..palette import INK, LEARNED
from ..plot import Plot
from ..scene import Axes, Scene, round_up, thin
from ..shared import motion

FRICTION = Slider("friction β", log_steps(0.1, 100), "How fast motion dies away. Or tap the curve.")
MASS = Slider("mass μ", log_steps(0.1, 10), "How hard a weight is to move")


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
        end = HSpan(y="y", line_color=INK, line_dash="dashed")
        left.add("end", end, f"{REMAINDER:.0%}: the end")
        left.add("remaining", marks.learned())
        left.add("moment", marks.here())
        times = Plot("times", "How long learning takes", x="friction β", y="time", log="xy")
        times.add("curve", marks.learned())
        star = Scatter(marker="star", size=24, fill_color=LEARNED, line_color=INK)
        times.add("best", star, "quickest")
        times.add("here", marks.here(), "this β")
        times.report_taps()
        return [left, times]

    def compute(self, settings: Settings) -> Settling:
        beta, mass, landscape = settings.beta, settings.mass, settings.landscape
        potential, start = motion.potential_of(landscape), tuple(motion.start_on(landscape))
        times = _cached_learning_times(potential, start, mass=number("mass", mass, above=0))
        if math.isnan(times.best_beta):
            raise ValueError(
                "Learning has no end here, or no beginning. Choose a landscape with a minimum "
                "away from the start."
            )
        needed = learning_times(potential, start, [beta], mass=mass).best_time
        duration = max(_time_axis(times), 1.5 * needed if needed < math.inf else 0)
        run = simulate(potential, start, beta=beta, mass=mass, duration=duration, dense=True)
        return Settling(run, times)

    def draw(self, result: Settling, view: str) -> Scene:
        run, times = result
        end, moment = _time_axis(times), run.learning_time or math.nan
        share = 1 - run.energy["dissipated"].to_numpy() / (run.available_energy or math.nan)
        kept = thin(share[: np.searchsorted(run.time, end) + 1])
        betas = np.append(times.betas, run.beta or times.best_beta)  # it may be far off the curve
        shortest = 10.0 ** math.floor(math.log10(0.8 * times.best_time))
        longest = max(1000 * shortest, round_up(1.5 * (run.learning_time or shortest)))
        return {
            "left": Axes((0, end), (1e-4, 1.5)),
            "end": {"y": np.array([REMAINDER])},
            "remaining": {"x": run.time[kept], "y": share[kept].clip(1e-6)},
            "moment": {"x": np.array([moment]), "y": np.array([REMAINDER])},
            "times": Axes((0.8 * betas.min(), 1.25 * betas.max()), (shortest, longest)),
            "curve": {"x": times.betas, "y": times.times},
            "best": {"x": np.array([times.best_beta]), "y": np.array([times.best_time])},
            "here": {"x": np.array([run.beta]), "y": np.array([moment])},
        }

    def describe(self, result: Settling, view: str) -> str:
        run, times = result
        end = run.learning_time
        ending = "never ends" if end is None else f"ends at t = {end:.3g}"
        sentence = (
            f"With β = {run.beta:g} learning {ending}. The quickest is t = "
            f"{times.best_time:.3g}, at β = {float(f'{times.best_beta:.2g}'):g}."
        )
        if run.regime is None:
            return sentence
        critical = run.regime.critical_frictions[0]
        return f"{sentence} The slowest mode is critically damped at β = {critical:.3g}."

    def tapped(self, plot: str, x: float, y: float) -> None:
        self.beta = float(f"{x:.2g}")


_cached_learning_times = functools.lru_cache(maxsize=16)(learning_times)


def _time_axis(times: LearningTimes) -> float:
    return round_up(5 * times.best_time)
