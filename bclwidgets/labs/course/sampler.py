"""The source notebook's sampler beside ours, on the notebook's own three questions."""

import dataclasses
import functools
import math
from itertools import chain, zip_longest
from typing import NamedTuple

import ipywidgets
import numpy as np
import pandas as pd
from bokeh.models import Quad, Scatter, VSpan
from numpy.typing import ArrayLike

from ...arguments import one_of, whole_number
from ...concepts import (
    DRAWS,
    PUBLISHED_PRIOR,
    THIN,
    Posterior,
    SingleSiteRun,
    refine_concepts,
    single_site_metropolis,
)
from ...pieces import Pieces, in_pieces
from ...tables import load_objects, published_is_here
from .. import marks
from ..controls import SEED, Choice, Slider, setting, view_setting
from ..core.settings import Settings
from ..lab import Lab
from ..palette import INK, LEARNED, PAPER, RIVAL
from ..plot import Plot
from ..scene import Axes, Scene, round_up
from ..shared import bars
from ..shared.concepts import FLOOR, MEASURE, MEASURES
from ..shared.source import OPENING_EXAMPLES

CONCEPTS = tuple(OPENING_EXAMPLES["toy"])
QUERIES = ["dog4", "dog3", "dog13", "person3", "person13", "theft1", "giveEvt2", "subPropertyOf"]
ROWS = {"toy": QUERIES, "published": [*(f"toy_{q}" for q in QUERIES[:-1]), "rdfs_subPropertyOf"]}
# The raw in-ness in the three bar charts of Stromsten's notebook.
PRINTED = {
    "dog": [0.233, 0.233, 0.233, 0.033, 0.039, 0.003, 0.003, 0.001],
    "person": [0.094, 0.094, 0.094, 0.079, 0.080, 0.058, 0.056, 0.043],
    "transfer": [0.158, 0.158, 0.158, 0.158, 0.158, 0.160, 0.160, 0.155],
}
WORLDS = {
    "toy": "This is our toy world, not the notebook’s.",
    "published": "These are the notebook’s own vectors.",
}
EDGES = np.geomspace(0.3, 3000, 41)  # of the histogram of distances; the end bins take the rest
MAX_RUNS = 40

LENGTHS = [5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000]
LENGTH = Slider("draws a run", LENGTHS, f"One every {THIN:,} steps")
RUNS = Slider("runs", [1, 2, 4, 8, 12, 20, MAX_RUNS], "Each starts from another seed")


def _table_name(objects: object) -> str:
    if objects is None:
        return "published" if published_is_here() else "toy"
    return one_of("table", objects, WORLDS)


def _table_control(lab: "SamplerLab", _name: str) -> ipywidgets.Widget:
    def options(_lab: Lab) -> dict[str, str]:
        return {"toy": "toy", "published" + " (download)" * (not published_is_here()): "published"}

    menu = Choice("table", options, "Our toy world, or the vectors of the source notebook")
    return menu.bound(lab, lambda: lab.objects or _table_name(None), lambda n: lab.set(objects=n))


class Samplers(NamedTuple):
    """Our posterior, and the single-site runs that have ended."""

    posterior: Posterior
    runs: tuple[SingleSiteRun, ...]
    table: str
    progress: float

    def answers(self, measure: str = "raw") -> np.ndarray:
        """Runs × queries × concepts."""
        name = MEASURES[measure][1]
        rows = self.posterior.objects.index.get_indexer(pd.Index(ROWS[self.table]))
        means = [getattr(run, name).to_numpy()[rows] for run in self.runs]
        return np.reshape(means, (len(means), len(rows), len(CONCEPTS)))

    def __repr__(self) -> str:
        return f"<Samplers: ours, and {len(self.runs)} runs of single-site Metropolis>"


class SamplerLab(Lab):
    """`objects` is "toy" or "published". By default it is "published" if that needs no download."""

    title = "Trusting the sampler"
    VIEWS = ("answers", "floor")

    draws = setting(DRAWS, LENGTH)
    floor = setting(PUBLISHED_PRIOR.floor, FLOOR)
    seed = setting(0, SEED)
    view = view_setting(VIEWS)
    objects = setting(None, _table_control)
    measure = setting("raw", MEASURE, views=["answers"], redraws=True)
    runs = setting(8, RUNS, more=True)

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        return [(_answers_plot if view == "answers" else _floor_plot)(name) for name in CONCEPTS]

    def compute(self, settings: Settings) -> Pieces[Samplers | None]:
        table = _table_name(settings.objects)
        objects, examples = _objects(table), OPENING_EXAMPLES[table]
        prior = dataclasses.replace(PUBLISHED_PRIOR, floor=settings.floor)
        count = whole_number("runs", settings.runs, at_least=1, at_most=MAX_RUNS)
        seed = whole_number("seed", settings.seed, at_most=2**32)
        single_site = functools.partial(in_pieces(single_site_metropolis), objects, examples)
        theirs = chain.from_iterable(
            single_site(prior=prior, draws=settings.draws, seed=seed * MAX_RUNS + k)
            for k in range(count)
        )
        ours = refine_concepts(objects, examples, prior=prior, seed=seed)
        draft, posterior = None, None
        runs: list[SingleSiteRun] = []
        for piece, sharper in zip_longest(theirs, ours):
            posterior = sharper or posterior
            runs += [piece] if piece and piece.progress == 1 else []
            if posterior:
                done = len(runs) + (piece.progress % 1 if piece else 0)
                draft = Samplers(
                    posterior, tuple(runs), table, (posterior.progress + done / count) / 2
                )
            yield draft
        return draft

    def draw(self, result: Samplers, view: str) -> Scene:
        measure = one_of("measure", self.measure, MEASURES)
        return _answers_scene(result, measure) if view == "answers" else _floor_scene(result)

    def describe(self, result: Samplers, view: str) -> str:
        world, floor = WORLDS[result.table], result.posterior.prior.floor
        if view == "floor" and not floor:
            return f"{world} With no floor, objects can be told apart at any distance."
        if view == "floor":
            return (
                f"{world} Beyond a distance of {-math.log(floor):.0f}, the floor of {floor:g} "
                "outweighs every object’s own in-ness, and all the objects tie."
            )
        if not result.runs:
            return world
        row, (_, name, error) = ROWS[result.table][1], MEASURES[self.measure]
        answers = result.answers(self.measure)[:, 1, 0]
        mean, error = (getattr(result.posterior, one).loc[row, "dog"] for one in (name, error))
        return (
            f"{world} Is dog3 a dog? Single-site runs say from {answers.min():.2g} to "
            f"{answers.max():.2g}, and our sampler says {mean:.2g} ± {2 * error:.1g}."
        )


_objects = functools.cache(load_objects)


def _answers_plot(concept: str) -> Plot:
    plot = bars.bar_plot(concept, f"Is it a {concept}?", x="")
    plot.add(f"{concept}_runs", Scatter(size=8, fill_color=RIVAL, line_color=PAPER))
    plot.add(f"{concept}_printed", Scatter(marker="x", size=13, line_color=INK, line_width=2.5))
    return plot


def _answers_scene(result: Samplers, measure: str) -> Scene:
    label, *tables = MEASURES[measure]
    ours, errors = (getattr(result.posterior, name).loc[ROWS[result.table]] for name in tables)
    theirs, rows = result.answers(measure), np.arange(len(QUERIES))
    as_printed = result.table == "published" and measure == "raw"
    as_printed &= result.posterior.prior.floor == PUBLISHED_PRIOR.floor
    # There is room for the runs' scatter from the start, so that the axis seldom moves.
    end = min(1.0, round_up(max(2 * ours.to_numpy().max(), theirs.max(initial=0)), (1, 3, 5, 10)))
    lanes = np.linspace(-0.28, 0.28, len(theirs))[:, None]
    keys = [
        [("our sampler, ± 2 standard errors", LEARNED, "block")],
        [("one single-site run", RIVAL, "circle")],
        [("printed in the notebook", INK, "cross")] * as_printed,
    ]
    scene: Scene = {}
    for c, concept in enumerate(CONCEPTS):
        scene |= bars.bar_scene(concept, QUERIES, ours[concept], errors[concept])
        printed = np.array(PRINTED[concept] * as_printed)
        scene |= {
            concept: Axes((0, 1.03 * end), bars.rows_range(len(rows)), x_label=label, keys=keys[c]),
            f"{concept}_runs": {"x": theirs[..., c].ravel(), "y": (rows + lanes).ravel()},
            f"{concept}_printed": {"x": printed, "y": rows[: len(printed)]},
        }
    return scene


def _floor_plot(concept: str) -> Plot:
    plot = Plot(concept, "", x="distance of the best member", y="share of draws", log="x")
    plot.add(f"{concept}_ours", Quad(bottom=0, fill_color=LEARNED, line_color=None), "ours")
    plot.add(f"{concept}_theirs", marks.rival(), "single-site")
    plot.add("floor_distance", VSpan(line_color=INK, line_width=2), "floor")
    return plot


def _floor_scene(result: Samplers) -> Scene:
    def shares(distances: ArrayLike) -> np.ndarray:
        inside = np.clip(np.ravel(distances), EDGES[0], EDGES[-1])
        return np.histogram(inside, EDGES)[0] / max(len(inside), 1)

    posterior = result.posterior
    floor = posterior.prior.floor
    scene: Scene = {"floor_distance": {"x": -np.log([floor] if floor else [])}}
    for c, concept in enumerate(CONCEPTS):
        title = f"{concept}: {posterior.on_floor[concept]:.0%} on the floor"
        ours = shares(posterior.draws.least_distance[..., c])
        theirs = shares([run.least_distance[concept] for run in result.runs])
        scene |= {
            concept: Axes((EDGES[0], EDGES[-1]), (0, max(0.3, round_up(ours.max()))), title=title),
            f"{concept}_ours": {"left": EDGES[:-1], "right": EDGES[1:], "top": ours},
            f"{concept}_theirs": {"x": np.sqrt(EDGES[:-1] * EDGES[1:]), "y": theirs},
        }
    return scene
