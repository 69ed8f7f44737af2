"""The view of the whole ranking, against the labels that were held back."""

import numpy as np
from bokeh.models import Scatter, VArea

from ...palette import INK, LEARNED
from ...plot import Plot
from ...scene import Axes, Scene, spread
from .answer import Answer

MOST_POINTS = 600


def plots() -> list[Plot]:
    title = "Every object, from the best member down"
    plot = Plot("ranking", title, x="rank", y="in-ness", height=170)
    plot.add("curve", VArea(y1=0, y2="y", fill_color=LEARNED))
    plot.add("truth", Scatter(marker="triangle", size=7, fill_color=INK, line_color=None))
    return [plot]


def draw(answer: Answer) -> Scene:
    ranked = answer.inness.iloc[answer.ranking]
    ranks = spread(np.arange(len(ranked)), MOST_POINTS)
    members, keys = ranks[:0], []
    if (labels := answer.source.table.labels) is not None:
        label = answer.posterior.score(labels).loc[answer.concept, "label"]
        members = spread(np.flatnonzero(labels.reindex(ranked.index) == label), MOST_POINTS)
        keys = [(f"{labels.name} is {label!s}", INK, "triangle")]
    return {
        "ranking": Axes((0, len(ranked) + 1), (-0.12, 1.02), keys=keys),
        "curve": {"x": ranks + 1, "y": ranked.to_numpy()[ranks]},
        "truth": {"x": members + 1, "y": np.full(len(members), -0.06)},
    }


def describe(answer: Answer) -> str:
    likely = (answer.inness > 0.5).sum()
    sentence = f"{likely:,} of {len(answer.inness):,} objects have in-ness above 0.5."
    if (labels := answer.source.table.labels) is None:
        return sentence
    score = answer.posterior.score(labels).loc[answer.concept]
    if not score["members"]:
        return f"{sentence} No unseen object shares the examples’ {labels.name}."
    return (
        f"{sentence} On the {score['members']:,} unseen objects whose {labels.name} is "
        f"{score['label']}, average precision is {score['average_precision']:.2f}; "
        f"guessing would give {score['chance']:.2f}."
    )
