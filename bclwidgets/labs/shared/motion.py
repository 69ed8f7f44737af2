"""The plots and settings that the labs on moving weights share."""

import contextlib
import functools
import itertools
from collections.abc import Sequence
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd
from bokeh.models import Line, VArea, VSpan

from ...mechanics import LANDSCAPES, Potential, landscape_name
from ..controls import Choice, Text, box
from ..core.settings import Settings
from ..lab import Lab
from ..palette import DISSIPATED, INK, KINETIC, POTENTIAL, SERIES, SUPPLIED
from ..plot import Plot
from ..scene import FINE, Axes, Scene, round_up, thin

MAX_WEIGHTS = len(SERIES)
ENERGIES = {"potential": POTENTIAL, "kinetic": KINETIC, "dissipated": DISSIPATED}


class LandscapeLab(Lab):
    """A lab with a `landscape` setting."""

    landscape: Any

    def move_to(self, landscape: str) -> None:
        self.landscape = landscape

    def portable_settings(self) -> Settings:
        return self.settings | {"landscape": getattr(self.landscape, "formula", self.landscape)}


def potential_of(landscape: object) -> Potential:
    """The potential that a `landscape` setting names: a built-in, a formula or a Potential."""
    if name := landscape_name(landscape):
        return LANDSCAPES[name].potential
    if not isinstance(landscape, str | Potential):
        raise ValueError(f"landscape must be a formula, or one of {', '.join(LANDSCAPES)}.")
    potential = _parsed(landscape) if isinstance(landscape, str) else landscape
    if len(potential.weights) > MAX_WEIGHTS:
        raise ValueError(
            f"A lab can show {MAX_WEIGHTS} weights, and this has {len(potential.weights)}. "
            "Use fewer, or call simulate, which has no such limit."
        )
    return potential


_parsed = functools.lru_cache(maxsize=16)(Potential.from_formula)


def start_on(landscape: object) -> Sequence[float]:
    """Where the particle starts until it is put elsewhere."""
    if name := landscape_name(landscape):
        return LANDSCAPES[name].start
    return [2.0, *[1.0] * (len(potential_of(landscape).weights) - 1)]


def landscape_control(lab: LandscapeLab, _name: str) -> ipywidgets.Widget:
    """A menu of the built-in landscapes, and the formula, which the student can edit."""

    def chosen() -> Any:
        with contextlib.suppress(ValueError):  # the lab's sentence says what is wrong
            return landscape_name(lab.landscape) or lab.landscape
        return lab.landscape

    def formula() -> str:
        built_in = isinstance(lab.landscape, str) and LANDSCAPES.get(chosen())
        shown: Any = built_in.potential if built_in else lab.landscape
        return getattr(shown, "formula", shown)

    choices: dict[str, Any] = {name: name for name in LANDSCAPES}

    def options(_lab: Lab) -> dict[str, Any]:
        if not (isinstance(lab.landscape, str) and chosen() in LANDSCAPES):
            choices["the formula"] = lab.landscape  # it stays, so that the student can come back
        return choices

    menu = Choice("landscape", options, "A built-in landscape")
    text = Text("V =", "Type a formula, such as x^2 + 5*y^2, and press Enter")
    move = lab.move_to
    return box([menu.bound(lab, chosen, move), text.bound(lab, formula, move)], "group")


def cursor(plot: Plot) -> None:
    """A line at the player's time."""
    plot.add("clock", VSpan(x="time", line_color=INK, line_alpha=0.6))


def ledger_plot(name: str, title: str, **box: Any) -> Plot:
    plot = Plot(name, title, x="time", **box)
    edges = itertools.pairwise(["floor", "V", "VT", "total"])
    for (below, above), color in zip(edges, ENERGIES.values(), strict=True):
        plot.add(f"{name}_stack", VArea(x="time", y1=below, y2=above, fill_color=color))
    plot.add(f"{name}_stack", Line(x="time", y="total", line_color=INK, line_width=2))
    plot.add(f"{name}_budget", Line(line_color=SUPPLIED, line_width=3, line_dash="dashed"))
    plot.ticks(4)
    cursor(plot)
    return plot


def ledger_scene(name: str, energy: pd.DataFrame, duration: float) -> Scene:
    """Potential, kinetic and dissipated energy, stacked in that order from below."""
    kinetic, potential, dissipated, supplied = energy.to_numpy().T
    stack = np.column_stack([potential, potential + kinetic, potential + kinetic + dissipated])
    kept = thin(stack[:, :2], 120)
    time, (low, middle, total) = energy.index.to_numpy()[kept], stack[kept].T
    floor = -round_up(-low.min()) if low.min() < 0 else 0.0
    keys = [(kind, color, "block") for kind, color in ENERGIES.items()]
    keys.append(("total", INK, "solid"))
    budget = {"x": time[:0], "y": time[:0]}
    if supplied.any():
        keys.append(("start + supplied", SUPPLIED, "dashed"))
        budget = {"x": time, "y": total[0] + supplied[kept]}
    height = round_up(1.02 * (total.max() - floor), FINE)
    edges = {"floor": np.full(len(time), floor), "V": low, "VT": middle, "total": total}
    return {
        name: Axes((0, duration), (floor, floor + height), keys=keys),
        f"{name}_stack": {"time": time, **edges},
        f"{name}_budget": budget,
    }
