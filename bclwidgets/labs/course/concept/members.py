"""The view of in-ness as bars, beside the features that matter."""

import numpy as np
import pandas as pd

from bclwidgets.arguments import one_of
from bclwidgets.concepts import object_name

from ... import marks
from ...palette import INK
from ...plot import Plot
from ...scene import Axes, Scene, round_up, spread
from ...shared import bars
from ...shared.concepts import MEASURES
from .answer import Answer, containing


def plots() -> list[Plot]:
    best = bars.bar_plot("best", "Best members", x="", picks=True)
    rest = bars.bar_plot("rest", "The rest", x="", picks=True)
    best.add("best_marks", marks.given(), "example (tap a bar to change)")
    rest.add("rest_marks", marks.given())
    rest.key("± 2 standard errors", INK, "solid")
    features = bars.bar_plot("features", "What matters", x="relevance")
    features.add("precisions", bars.text_glyph(x=1.42, text="text", text_align="right"))
    features.key("the numbers are mean precisions τ", INK, "none")
    features.ticks([0, 0.5, 1])
    return [best, rest, features]


def draw(answer: Answer) -> Scene:
    posterior, concept = answer.posterior, answer.concept
    label, *tables = MEASURES[one_of("measure", answer.settings.measure, MEASURES)]
    values, errors = (getattr(posterior, table)[concept].to_numpy() for table in tables)
    end = 1.0 if answer.settings.measure == "relative" else round_up(values.max())
    order = np.argsort(-values, kind="stable")
    scene: Scene = {}
    panels = {"best": ("Best members", order[: bars.ROWS]), "rest": _second_panel(answer, order)}
    for plot, (title, rows) in panels.items():
        marked = np.flatnonzero(answer.is_example[rows])
        scene |= bars.bar_scene(plot, posterior.objects.index[rows], values[rows], errors[rows])
        scene[f"{plot}_marks"] = {"x": np.full(len(marked), 0.06 * end), "y": marked}
        scene[plot] = Axes((0, 1.03 * end), bars.rows_range(len(rows)), title=title, x_label=label)

    shown = answer.features()
    relevance, error, precision = (
        table[concept].to_numpy()[shown]
        for table in (posterior.relevance, posterior.relevance_error, posterior.precision)
    )
    count = posterior.objects.shape[1]
    title = "What matters" + f" most ({len(shown)} of {count})" * (len(shown) < count)
    numbers = [f"{float(f'{tau:.2g}'):g}" for tau in precision]
    return scene | {
        **bars.bar_scene("features", posterior.objects.columns[shown], relevance, error),
        "precisions": {"y": np.arange(len(shown)), "text": numbers},
        "features": Axes((0, 1.45), bars.rows_range(len(shown)), title=title),
    }


def describe(answer: Answer) -> str:
    unseen = answer.ranking[~answer.is_example[answer.ranking]]
    if not len(unseen):
        return f"Every object is an example of “{answer.concept}”."
    best = answer.inness.iloc[unseen[:3]]
    leaders = ", ".join(f"{name} ({value:.2f})" for name, value in best.items())
    relevance = answer.posterior.relevance[answer.concept]
    return (
        f"The best new members of “{answer.concept}” are {leaders}. "
        f"The feature most likely to matter is {relevance.idxmax()} ({relevance.max():.0%})."
    )


def _second_panel(answer: Answer, order: np.ndarray) -> tuple[str, np.ndarray]:
    """What the student searched for, else what the lesson chose, else a spread of the rest."""
    names, settings = answer.posterior.objects.index, answer.settings
    if settings.search:
        found = order[containing(names, settings.search)[order]]
        return f"Found {len(found):,}: “{settings.search}”", found[: bars.ROWS]
    if settings.show:
        given = np.ravel(settings.show).tolist()[: bars.ROWS]
        chosen = [object_name(name, names) for name in given]
        return "Chosen objects", names.get_indexer(pd.Index(chosen))
    rest = order[bars.ROWS :]
    title = f"{bars.ROWS} of the other {len(rest):,}" if len(rest) > bars.ROWS else "The rest"
    return title, spread(rest, bars.ROWS)
