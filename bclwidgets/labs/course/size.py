"""The size principle on a number line."""

import contextlib
import re
from collections import Counter
from typing import Any, NamedTuple

import ipywidgets
import numpy as np
from bokeh.models import Quad

from ...concepts import HIGHEST, IntervalPosterior, learn_interval, read_numbers
from .. import marks
from ..controls import Slider, Text, log_steps, setting
from ..core.settings import Settings
from ..lab import Lab
from ..palette import GIVEN, LEARNED, RIVAL
from ..plot import Plot
from ..scene import Axes, Scene
from ..shared.concepts import SAMPLING

LINE = (0.0, HIGHEST + 1.0)
SHOWN = 25  # intervals
SIZES = log_steps(2, 100)
SIZE = Slider("prior size", SIZES, "The prior favours intervals shorter than this", "any")


class Learners(NamedTuple):
    """The learner that the settings describe, and one that makes the other assumption."""

    chosen: IntervalPosterior
    other: IntervalPosterior
    samplings: tuple[str, str]


def _examples_box(lab: "SizeLab", _name: str) -> ipywidgets.Widget:
    def write(text: str) -> None:
        words = re.findall(r"[^\s,;]+", text)
        lab.examples = [int(word) if word.isdecimal() else word for word in words]

    def read() -> str:
        return ", ".join(map(str, lab.shown_examples))

    box = Text("examples", f"Whole numbers from 1 to {HIGHEST}; repeats count. Or tap the line.")
    return box.bound(lab, read, write)


class SizeLab(Lab):
    """Which other numbers belong, given a few that do? Tap the line to add or remove one."""

    title = "The size principle"

    examples = setting([47, 52, 55], _examples_box)
    sampling = setting("strong", SAMPLING)
    size_scale = setting(None, SIZE)

    @property
    def shown_examples(self) -> list[Any]:
        """`examples` as a list, for the controls, however wrong it is."""
        with contextlib.suppress(ValueError):
            return list(read_numbers(self.examples))
        return self.examples if isinstance(self.examples, list) else []

    def portable_settings(self) -> Settings:
        return self.settings | {"examples": self.shown_examples}

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        line = Plot("line", "Does it belong?", x="number", y="probability", width=2)
        line.add("chosen", Quad(top="y", bottom=0, fill_color=LEARNED, line_color=None))
        line.add("other", marks.rival())
        line.add("examples", marks.given())
        line.report_taps()
        best = Plot("best", f"The {SHOWN} likeliest intervals", x="number", y=None, left=12)
        best.add("intervals", Quad(fill_color=LEARNED, line_color=None), "thickness is probability")
        return [line, best]

    def compute(self, settings: Settings) -> Learners:
        samplings = (settings.sampling, "weak" if settings.sampling == "strong" else "strong")
        chosen, other = (
            learn_interval(settings.examples, sampling=sampling, size_scale=settings.size_scale)
            for sampling in samplings
        )
        return Learners(chosen, other, samplings)

    def draw(self, result: Learners, view: str) -> Scene:
        belief, counts = result.chosen.membership, Counter(result.chosen.examples)
        numbers = belief.index.to_numpy()
        x, row = np.array([(x, row) for x, count in counts.items() for row in range(count)]).T
        best = result.chosen.hypotheses.head(SHOWN)
        probability = best["probability"].to_numpy()
        depth = probability.cumsum()
        title = f"The {len(best)} likeliest intervals hold {depth[-1]:.0%}"
        keys = [
            (f"{result.samplings[0]} sampling", LEARNED, "block"),
            (f"{result.samplings[1]} sampling", RIVAL, "dashed"),
            ("example", GIVEN, "diamond"),
        ]
        return {
            "line": Axes(LINE, (0, 1.05), keys=keys),
            "chosen": {"left": numbers - 0.42, "right": numbers + 0.42, "y": belief.to_numpy()},
            "other": {"x": numbers, "y": result.other.membership.to_numpy()},
            "examples": {"x": x, "y": 0.04 + 0.06 * row},
            "best": Axes(LINE, (depth[-1], 0), title=title),
            "intervals": {
                "left": best["low"].to_numpy() - 0.5,
                "right": best["high"].to_numpy() + 0.5,
                "top": depth - probability,
                "bottom": depth - 0.2 * probability,
            },
        }

    def describe(self, result: Learners, view: str) -> str:
        def reach(posterior: IntervalPosterior) -> str:
            likely = posterior.membership.index[posterior.membership > 0.5 + 1e-9]
            return f"{likely[0]} to {likely[-1]}" if len(likely) > 1 else f"{likely[0]} alone"

        return (
            f"More likely in than out under {result.samplings[0]} sampling: "
            f"{reach(result.chosen)}. "
            f"Under {result.samplings[1]} sampling: {reach(result.other)}. "
            "Tap the line to add or remove an example."
        )

    def tapped(self, plot: str, x: float, y: float) -> None:
        number = min(max(round(x), 1), HIGHEST)
        examples = self.shown_examples
        others = [example for example in examples if example != number]
        self.examples = others if len(others) < len(examples) else [*others, number]
