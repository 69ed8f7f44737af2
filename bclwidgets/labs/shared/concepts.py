"""The settings and controls that the labs on concepts share."""

from typing import Any

import ipywidgets

from ...arguments import one_of
from ...concepts import SAMPLINGS
from ..controls import Choice, Slider, styled
from ..core.settings import same
from ..lab import Lab
from .source import Source

FLOOR = Slider("floor", [0.0, *(float(f"1e{n}") for n in range(-15, 0))], "Added to every in-ness")
# For each measure: its axis label, and the posterior's tables of means and of errors.
MEASURES = {
    "relative": ("in-ness (the best is 1)", "inness", "error"),
    "raw": ("raw in-ness", "raw_inness", "raw_error"),
    "predictive": ("chance of coming next", "predictive", "predictive_error"),
}
MEASURE = Choice("in-ness", list(MEASURES))
SAMPLING = Choice("sampling", SAMPLINGS, "Strong: examples are drawn from the concept")


class TableLab(Lab):
    """A lab that learns from examples among the rows of `objects`, with `label` held back."""

    objects: Any
    label: Any = None
    shown_examples: list[str]

    @property
    def source(self) -> Source:
        return self.prepared

    def prepare(self, earlier: Source | None) -> Source:
        if earlier and same([earlier.given, earlier.label], [self.objects, self.label]):
            return earlier
        return Source(self.objects, self.label)


def example_tags(lab: TableLab, _name: str) -> ipywidgets.Widget:
    """The examples of the concept on show. A tag can be deleted, or typed."""

    def write(names: list[str]) -> None:
        try:
            for name in set(names) - set(lab.shown_examples):
                one_of("object", name, lab.source.objects.index)
        except ValueError:
            refresh()
            raise
        lab.shown_examples = names

    def refresh() -> None:
        tags.value = [name for name in lab.shown_examples if name.strip()]

    tags = ipywidgets.TagsInput(placeholder="", tooltip="The examples of this concept")
    return styled(lab.bind(tags, refresh, write), "wide")
