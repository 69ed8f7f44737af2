"""`Lab`: a controller that is also a widget, and so can be shown, closed and shown again."""

from typing import Any

import ipywidgets

from .core.controller import Controller
from .core.runner import Runner
from .display import cells
from .display.canvas import Canvas, blueprint
from .display.frame import Frame


class Lab(Controller, ipywidgets.VBox):
    """A lab is its settings, `compute` from settings to a result, and `draw` from that to plots.

    Every setting is a keyword of the constructor and a trait: `lab.beta = 2` moves the slider
    and the plots. `controls` names the settings whose controls are shown; all are by default.
    """

    def tapped(self, plot: str, x: float, y: float) -> None:
        """See `Plot.report_taps`."""

    def picked(self, plot: str, names: list[str], lasso: bool) -> None:
        """See `Plot.report_picks`."""

    def make_canvas(self, view: str) -> Canvas:
        def gesture(content: dict[str, Any]) -> None:
            self.attempt(lambda: (self.picked if "names" in content else self.tapped)(**content))

        return Canvas(blueprint(self.plots, view), gesture)

    def open(self) -> None:
        """Build the widgets and compute, unless the lab is open already."""
        if self._display is None:
            self.add_class("bcl-lab").layout.open()
            ipywidgets.VBox.open(self)
            self._display = frame = Frame(self, self.make_canvas)
            cells.hold(self)
            self.run()
            self.children: tuple[ipywidgets.Widget, ...] = frame.parts

    def close(self) -> None:
        """Free the widgets and the result. The settings stay, and the lab can be shown again."""
        display, self._display = self._display, None
        if display is not None:
            self.stop()
            self._runner, self._refreshers, self.children = Runner(), [], ()
            display.close()
            super().close()
            self.layout.close()
            del self._repr_mimebundle_  # which ipywidgets has just set to None

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell in Jupyter to use it>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        self.open()
        cells.hold(self)
        return super()._repr_mimebundle_(**options)
