"""The widget that shows a row of Bokeh plots and keeps them in step with a scene."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import bokeh
import ipywidgets
import traitlets

from ..controls import comm_id
from ..palette import INK, PAPER
from ..plot import Plot
from ..scene import Scene, encode

_HERE = Path(__file__).parent


class _BokehJS(ipywidgets.Widget):
    """BokehJS from the installed package. All canvases share one, so it travels once."""

    source = traitlets.Bytes().tag(sync=True)


@functools.cache
def _bokeh_js() -> _BokehJS:
    script = Path(bokeh.__file__).parent / "server" / "static" / "js" / "bokeh.min.js"
    return _BokehJS(source=script.read_bytes())


@functools.cache
def blueprint(plots_of: Callable[[str], list[Plot]], view: str) -> dict[str, Any]:
    """All that the browser needs to build a view's plots, and the names that a scene may fill."""
    plots = plots_of(view)
    names = {"clock", *(name for plot in plots for name in (plot.name, *plot.sources))}
    return {
        "plots": [plot.to_json() for plot in plots],
        "names": sorted(names),
        "version": bokeh.__version__,
        "ink": INK,
        "paper": PAPER,
    }


class Canvas(anywidget.AnyWidget):
    """Each entry of the scene is a synced trait of its own.

    So one message carries just the entries that changed, and a reloaded page or a second view
    finds the whole scene in the widget's state.
    """

    _esm = "".join((_HERE / name).read_text("utf-8") for name in ("bokeh.js", "canvas.js"))
    _css = (_HERE / "lab.css").read_text("utf-8")

    blueprint = traitlets.Dict().tag(sync=True)
    library = traitlets.Unicode().tag(sync=True)
    state = traitlets.Unicode("waiting").tag(sync=True)
    sentence = traitlets.Unicode("Getting ready…").tag(sync=True)
    progress = traitlets.Float(0.0).tag(sync=True)

    def __init__(self, blueprint: dict[str, Any], gesture: Callable[[dict[str, Any]], None]):
        library = _bokeh_js()
        library.open()
        super().__init__(blueprint=blueprint, library=library.model_id, model_id=comm_id())
        self.on_msg(lambda _widget, content, _buffers: gesture(content))

    def open(self) -> None:
        # Added before the comm opens, the traits travel with it and not one message each.
        names = self.blueprint["names"]
        entries = {f"scene_{name}": traitlets.Any().tag(sync=True) for name in names}
        traitlets.HasTraits.add_traits(self, **entries)
        self.keys = list(self.traits(sync=True))
        super().open()

    def show(self, scene: Scene, **status: Any) -> None:
        """Entries that `scene` leaves out stay as they are."""
        changes = {f"scene_{name}": encode(value) for name, value in scene.items()}
        with self.hold_sync():
            for name, value in (changes | status).items():
                self.set_trait(name, value)
