"""A concept as a particle on its own posterior, beside the sampler's answer."""

import contextlib
import functools
import weakref
from itertools import zip_longest
from typing import Any, NamedTuple

import ipywidgets
import numpy as np
import pandas as pd
from bokeh.models import HSpan, Line, Scatter

from ...arguments import one_of
from ...bridge import (
    BRIDGE_PRIOR,
    DURATION,
    OPENING,
    START,
    ConceptLandscape,
    ConceptRun,
    simulate_concept_in_pieces,
)
from ...concepts import Posterior, names_concepts, refine_concepts
from ...pieces import Pieces
from .. import marks
from ..controls import SEED, Choice, Slider, evenly, log_steps, setting
from ..core.settings import Settings, same
from ..palette import GREY, INK, LEARNED, PAPER, RIVAL
from ..plot import Plot
from ..scene import Axes, Film, Scene, contours, spread
from ..shared import bars
from ..shared.concepts import TableLab, example_tags
from ..shared.rulers import roundest, written
from ..shared.source import Source

TABLES = ("animals", "penguins", "toy")
ANIMALS = ["dog", "goat", "sheep", "wolf"]
WINDOW = (-4.0, 4.0), (-7.0, 3.0)
HEIGHTS = (0.5, 1, 2, 3, 4, 5, 6, 8, 11, 15)  # of the contours, above the lowest point
GAPS = (0.001, 1.0)
AGREEMENT = 0.03
TOLERANCE = 0.003  # the sampler's, so that the gap is mostly the particle's
ROWS = 14

# Narrower than in the other labs: a light or an undamped particle needs very short steps here.
FRICTION = Slider("friction β", log_steps(0.1, 100), "How fast motion dies away")
MASS = Slider("mass μ", log_steps(0.1, 100), "How hard the concept is to move")
HEAT = Slider("heat Θ", evenly(0, 3, 0.1), "How hard the particle is jostled. At 1 it samples.")
USING = Choice("learn from", {"that feature alone": True, "all features": False})
START_M = Slider("start m", evenly(*WINDOW[0], 0.1), "The first prototype. Or tap the landscape.")
START_S = Slider("start log τ", evenly(*WINDOW[1], 0.1), "The first precision, as its logarithm")
LENGTH = Slider("duration", log_steps(50, 500_000), "How long the particle moves")


def _table_control(lab: "BridgeLab", _name: str) -> ipywidgets.Widget:
    def options(_lab: TableLab) -> dict[str, Any]:
        own = not any(same(lab.objects, name) for name in TABLES)
        return {name: name for name in TABLES} | ({lab.source.name: lab.objects} if own else {})

    def move(objects: Any) -> None:
        lab.set(objects=objects, examples=None, feature=None)

    return Choice("table", options).bound(lab, lambda: lab.objects, move)


def _feature_control(lab: "BridgeLab", _name: str) -> ipywidgets.Widget:
    menu = Choice("feature", lambda lab: list(lab.source.objects.columns), "The one on show")
    return menu.bound(lab, lambda: lab.shown_feature, lambda name: lab.set(feature=name))


class Learners(NamedTuple):
    """The particle's run, and what the sampler makes of the same examples."""

    run: ConceptRun
    posterior: Posterior

    @property
    def gap(self) -> float:
        """The largest difference between their in-ness."""
        return self.run.gap(self.posterior)

    @property
    def progress(self) -> float:
        return (self.run.progress + self.posterior.progress) / 2

    def __repr__(self) -> str:
        return f"<Learners: a particle at heat {self.run.heat:g}, and the sampler>"


class Sampling:
    """A landscape and the sampler's work on it, which outlast a change of friction or heat."""

    def __init__(self, key: object, landscape: ConceptLandscape) -> None:
        self.key, self.landscape = key, landscape
        self.posterior: Posterior | None = None
        objects, examples = landscape.objects, {"concept": landscape.examples}
        self.sampler = refine_concepts(objects, examples, prior=BRIDGE_PRIOR, tolerance=TOLERANCE)


# The last on each table. A run takes it out while it works, so that no two threads share one.
_samplings: weakref.WeakKeyDictionary[Source, Sampling] = weakref.WeakKeyDictionary()


class BridgeLab(TableLab):
    """`objects` is anything that `load_objects` takes, and `examples` is a list of its names.

    The landscape is that of `feature`. With `alone=False` the particle moves in every feature.
    """

    title = "One equation, two learners"

    heat = setting(1.0, HEAT)
    beta = setting(0.5, FRICTION)
    mass = setting(1.0, MASS)
    objects = setting("animals", _table_control)
    feature = setting(None, _feature_control)
    alone = setting(True, USING)
    examples = setting(None, example_tags)
    start_prototype = setting(START[0], START_M, more=True)
    start_log_precision = setting(START[1], START_S, more=True)
    duration = setting(DURATION, LENGTH, more=True)
    seed = setting(0, SEED, more=True)

    def __init__(self, objects: Any = "animals", examples: Any = None, **settings: Any) -> None:
        self.prepared = Source(objects, None)
        super().__init__(objects=objects, examples=examples, **settings)

    @property
    def shown_feature(self) -> str:
        return self.source.objects.columns[0] if self.feature is None else self.feature

    @property
    def given_examples(self) -> Any:
        if self.examples is not None:
            return self.examples
        opening = next(iter(self.source.opening_examples().values()))
        return list(ANIMALS if same(self.source.portable, "animals") else opening)

    @property
    def shown_examples(self) -> list[str]:
        """`examples` as text, for the controls, however wrong it is."""
        given = self.given_examples
        return self.source.names(next(iter(given.values())) if names_concepts(given) else given)

    @shown_examples.setter
    def shown_examples(self, names: list[str]) -> None:
        self.examples = list(names)

    def portable_settings(self) -> Settings:
        examples = None if self.examples is None else self.shown_examples
        return self.settings | {"objects": self.source.portable, "examples": examples}

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        land = Plot("landscape", "", y="log τ", left=30)
        land.add("contours", Line(line_color=GREY, line_alpha=0.7), still=True)
        land.add("later", Scatter(size=3, fill_color=LEARNED, fill_alpha=0.5, line_color=None))
        path = Line(line_color=LEARNED, line_width=2, line_join="bevel")
        land.add("path", path, f"path to t = {OPENING:g}")
        land.key("later", LEARNED, "circle")
        land.add("examples", marks.given(11), "examples")
        land.add("particle", marks.here())
        land.report_taps()
        members = bars.bar_plot("members", "In-ness", x="the best is 1", width=1.05)
        members.key("time average", LEARNED)
        sampler = Scatter(marker="triangle", size=13, fill_color=RIVAL, line_color=PAPER)
        members.add("sampler", sampler, "sampler")
        members.add("now", Scatter(size=8, fill_color=INK, line_color=PAPER), "now")
        members.ticks([0, 0.5, 1])
        gap = Plot("gap", "Gap between them", x="time", width=0.75, left=44, log="xy")
        gap.add("agreement", HSpan(line_color=INK, line_width=2, line_dash="dashed"), still=True)
        gap.add("gaps", marks.learned(), "largest")
        gap.key(f"{AGREEMENT}", INK, "dashed")
        gap.ticks(3)
        return [land, members, gap]

    def compute(self, settings: Settings) -> Pieces[Learners | None]:
        sampling = self._take_sampling(settings)
        motion = {name: settings[name] for name in ("beta", "mass", "heat", "duration", "seed")}
        start = settings.start_prototype, settings.start_log_precision
        pieces = simulate_concept_in_pieces(sampling.landscape, start=start, **motion)
        run = learners = None
        with contextlib.suppress(GeneratorExit):  # an overtaken run hands its sampler on too
            for piece, sampled in zip_longest(pieces, sampling.sampler):
                run, sampling.posterior = piece or run, sampled or sampling.posterior
                if run and sampling.posterior and (piece or sampled):
                    learners = Learners(run, sampling.posterior)
                yield learners
        _samplings[self.source] = sampling
        return learners

    def draw(self, result: Learners, view: str) -> Scene:
        run, sampled = result.run, result.posterior.inness.iloc[:, 0].to_numpy()
        landscape, opening = run.landscape, run.time <= OPENING
        # A feature that never varies is not in the landscape.
        j = max(0, landscape.features.get_indexer(pd.Index([self.shown_feature]))[0])
        (m, s), given = run.position[:, :, j].T, landscape.example_values[:, j]
        rows = spread(np.argsort(-sampled, kind="stable"), ROWS)
        names, places = landscape.objects.index[rows].tolist(), np.arange(len(rows))
        now = run.momentary_inness.to_numpy()[opening][:, rows]
        gaps = run.gaps(result.posterior)
        alone = len(landscape.features) == 1
        title = f"{'The landscape of' if alone else 'Its shadow on'} {landscape.features[j]}"
        return {
            "landscape": Axes(*WINDOW, title=title, x_label=_axis_words(landscape, j)),
            "contours": _contours(landscape) if alone else {"x": m[:0], "y": s[:0]},
            "path": {"x": m[opening], "y": s[opening]},
            "later": {"x": m[~opening], "y": s[~opening]},
            "examples": {"x": given, "y": np.full(len(given), WINDOW[1][0] + 0.3)},
            "particle": Film(x=m[opening], y=s[opening]),
            "clock": Film(time=run.time[opening]),
            "members": Axes((0, 1.05), bars.rows_range(len(rows))),
            **bars.bar_scene("members", names, run.inness.iloc[rows], run.error.iloc[rows]),
            "sampler": {"x": sampled[rows], "y": places},
            "now": Film(x=now, y=np.tile(places.astype(np.uint8), (len(now), 1))),
            "gap": Axes((min(10, run.duration / 10), run.duration), GAPS),
            "agreement": {"y": np.array([AGREEMENT])},
            "gaps": {"x": gaps.index.to_numpy(), "y": gaps.to_numpy().clip(*GAPS)},
        }

    def describe(self, result: Learners, view: str) -> str:
        run = result.run
        if run.heat == 0:
            state = "Cold, the particle only runs downhill, towards one concept."
        elif run.heat == 1:
            state = "At heat 1 the particle samples the posterior."
        elif run.heat < 1:
            state = "Below heat 1 the particle clings to the best concepts."
        else:
            state = "Above heat 1 the particle strays among poor concepts."
        return (
            f"{state} By t = {run.time[-1]:,.0f} its mean in-ness is at most {result.gap:.3f} "
            f"from the sampler’s, and its mean μv² is {run.temperature:.2f}."
        )

    def tapped(self, plot: str, x: float, y: float) -> None:
        self.set(start_prototype=round(x, 1), start_log_precision=round(y, 1))

    def _take_sampling(self, settings: Settings) -> Sampling:
        table = self.source.objects
        feature = one_of("feature", self.shown_feature, table.columns)
        if settings.alone not in (True, False):
            raise ValueError(f"alone must be True or False, not {settings.alone!r}.")
        key = self.given_examples, settings.alone and feature
        if (last := _samplings.pop(self.source, None)) and same(last.key, key):
            return last
        table = table[[feature]] if settings.alone else table
        return Sampling(key, ConceptLandscape(table, self.given_examples))


def _axis_words(landscape: ConceptLandscape, j: int) -> str:
    """A step along a warped feature has no one size in the table's units, so two are given."""
    feature = int(np.flatnonzero(landscape.units.used)[j])
    if feature not in landscape.units.warps:
        return "prototype m (standard deviations)"
    spans = landscape.units.to_table(np.add.outer([0, 1], [-0.03, 0.03]), feature)
    return "m (0 is {}, 1 is {})".format(*(written(roundest(*span)) for span in spans))


@functools.lru_cache(maxsize=2)
def _contours(landscape: ConceptLandscape) -> Scene:
    m, s = np.linspace(*WINDOW[0], 161), np.linspace(*WINDOW[1], 51)
    heights = landscape(np.stack(np.meshgrid(m, s), axis=-1)[..., None])
    return contours(m, s, heights - heights.min(), HEIGHTS)
