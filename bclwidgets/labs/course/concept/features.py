"""The view of each precision as a spike and a slab, and of the spike probability."""

from collections.abc import Iterable

import numpy as np
from bokeh.models.glyphs import MultiLine, Patches, Segment, VArea

from ... import marks
from ...palette import INK, LEARNED
from ...plot import Plot
from ...scene import Axes, Scene, round_up
from ...shared import bars
from .answer import Answer, containing

ROWS = 13


def plots() -> list[Plot]:
    spikes = bars.bar_plot("spikes", "The spike: τ = 0", x="chance that it is ignored", width=1.1)
    spikes.key("posterior", LEARNED)
    prior = Segment(
        x0="x", x1="x", y0=-1, y1=ROWS, line_color=INK, line_width=2, line_dash="dashed"
    )
    spikes.add("prior_spike", prior, "prior")
    slabs = Plot("slabs", "The slab: τ > 0", x="precision τ", y=None, left=10, log="x")
    slabs.add("slab", Patches(fill_color=LEARNED, line_color=None), "posterior")
    slabs.add("prior_slab", MultiLine(line_color=INK, line_dash="dashed"), "prior")
    shared = Plot("shared", "The spike probability", x="p, for all concepts", y="density", left=30)
    shared.add("density", VArea(y1=0, y2="posterior", fill_color=LEARNED), "posterior")
    shared.add("density", marks.reference(y="prior"), "prior")
    return [spikes, slabs, shared]


def draw(answer: Answer) -> Scene:
    shown = _shown(answer)
    parts = answer.posterior.precision_distribution(answer.concept)
    rows = bars.rows_range(len(shown))
    edges = np.repeat(parts.edges, 2)
    # All rows share one scale, so that a slab's area is the chance that its feature matters.
    tallest = max(parts.slab[shown].max(initial=0), parts.prior_slab.max())
    scale = 0.95 / round_up(tallest, (1, 1.5, 2.5, 4, 6, 10))

    def outlines(slabs: Iterable[np.ndarray]) -> Scene:
        heights = [np.r_[0, np.repeat(masses, 2), 0] for masses in slabs]
        ys = [row + 0.45 - scale * height for row, height in enumerate(heights)]
        return {"xs": [edges] * len(ys), "ys": ys}

    needle = np.array([0, 5, 5, 0])  # stands for a probability that is fixed
    fixed = answer.posterior.spike_probability + np.array([-1, -1, 1, 1]) / 200, needle, needle
    probability, prior, posterior = answer.posterior.spike_distribution() or fixed
    return {
        "spikes": Axes((0, 1), rows),
        **bars.bar_scene("spikes", answer.posterior.objects.columns[shown], parts.spike[shown]),
        "prior_spike": {"x": np.array([parts.prior_spike])},
        "slabs": Axes((parts.edges[0], parts.edges[-1]), rows),
        "slab": outlines(parts.slab[shown]),
        "prior_slab": outlines([parts.prior_slab] * len(shown)),
        "shared": Axes((0, 1), (0, max(5, round_up(posterior.max())))),
        "density": {"x": probability, "prior": prior, "posterior": posterior},
    }


def describe(answer: Answer) -> str:
    posterior = answer.posterior
    relevance, chance = posterior.relevance[answer.concept], posterior.spike_probability
    how = "learned to be about" if posterior.prior.spike_probability is None else "fixed at"
    sentence = (
        f"“{answer.concept}” is expected to use {relevance.sum():.1f} of {len(relevance):,} "
        f"features. The chance that a feature is ignored is {how} {chance:.2f}."
    )
    if (shown := len(_shown(answer))) < len(relevance):
        sentence += f" {shown} features are shown; find others by name."
    return sentence


def _shown(answer: Answer) -> np.ndarray:
    found = containing(answer.posterior.objects.columns, answer.settings.feature)
    return answer.features(found, ROWS)
