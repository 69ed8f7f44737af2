"""Any lab with its plots wired through jupyter_bokeh, for `benchmarks.browser` to compare with.

The controls, the computation and the figures are the lab's own. As in the lab, only the sources
that changed are sent.
"""

from typing import Any

import ipywidgets
import numpy as np
from bokeh.io import output_notebook
from bokeh.models import Row
from bokeh.resources import Resources
from jupyter_bokeh import BokehModel

from bclwidgets.labs import Lab
from bclwidgets.labs.plot import Plot
from bclwidgets.labs.scene import Axes, Film, Scene, encode


class PeerCanvas(ipywidgets.VBox):
    def __init__(self, plots: list[Plot]) -> None:
        self._plots, self._sent = plots, {}
        for plot in plots:
            plot.figure.update(sizing_mode="fixed", width=880 // len(plots), height=280)
        self._sentence = ipywidgets.HTML()
        model = BokehModel(Row(children=[plot.figure for plot in plots]))
        super().__init__([model, self._sentence], _dom_classes=["peer"])

    def show(self, scene: Scene, sentence: str, **_status: Any) -> None:
        for name, value in scene.items():
            if self._sent.get(name) != (encoded := encode(value)):
                self._sent[name] = encoded
                for plot in self._plots:
                    _apply(plot, name, value)
        self._sentence.value = sentence


def _apply(plot: Plot, name: str, value: Any) -> None:
    if isinstance(value, Axes) and name == plot.name:
        plot.figure.x_range.update(start=value.x[0], end=value.x[1])
        plot.figure.y_range.update(start=value.y[0], end=value.y[1])
    elif name in plot.sources and isinstance(value, Film):
        last = {key: np.atleast_1d(column[-1]) for key, column in value.items()}
        plot.sources[name].data = {key: [c] if c.ndim == 2 else c for key, c in last.items()}
    elif name in plot.sources:
        plot.sources[name].data = dict(value)


def through_jupyter_bokeh(lab: type[Lab]) -> type[Lab]:
    output_notebook(Resources("inline", components=["bokeh"]), hide_banner=True)

    def make_canvas(self: Lab, view: str) -> PeerCanvas:
        return PeerCanvas(self.plots(view))

    return type(lab.__name__, (lab,), {"make_canvas": make_canvas})
