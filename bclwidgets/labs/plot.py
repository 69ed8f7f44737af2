"""The fixed part of a plot: its glyphs, axes and words. What changes is in `scene`."""

from typing import Any

from bokeh import models
from bokeh.core.property.vectorization import Field
from bokeh.embed import json_item
from bokeh.models.glyph import Glyph
from bokeh.models.renderers.glyph_renderer import GlyphRenderer

from .palette import GREY, INK, PAPER


class Plot:
    """A Bokeh plot whose sources are named, and filled from a lab's scene.

    Titles, axis labels and keys are page text beside the canvas. They cost nothing to repaint,
    and users' names in them cannot be read as TeX.
    """

    def __init__(
        self,
        name: str,
        title: str,
        *,
        x: str = "",
        y: str | None = "",
        width: float = 1,
        height: int = 280,
        left: int = 44,
        log: str = "",
    ) -> None:
        """`y=None` leaves that axis out, `width` is a share of the row, and `log` names axes."""
        self.name = name
        self.sources: dict[str, models.ColumnDataSource] = {}
        self._words: dict[str, Any] = {"title": title, "x_label": x, "y_label": y or "", "keys": []}
        self._box = {"width": width, "height": height}
        self.figure = models.Plot(
            x_range=models.Range1d(start=1, end=10),
            y_range=models.Range1d(start=1, end=10),
            x_scale=models.LogScale() if "x" in log else models.LinearScale(),
            y_scale=models.LogScale() if "y" in log else models.LinearScale(),
            sizing_mode="stretch_both",
            toolbar_location=None,
            context_menu=None,
            background_fill_color=PAPER,
            border_fill_color=PAPER,
            outline_line_color=GREY,
            outline_line_alpha=0.4,
            min_border_left=left,
            min_border_right=22,
            min_border_top=8,
            lod_threshold=None,
        )
        self.figure.add_layout(_axis("x" in log), "below")
        if y is not None:
            self.figure.add_layout(_axis("y" in log), "left")

    def add(
        self, source: str, glyph: Glyph, key: str = "", *, still: bool = False
    ) -> GlyphRenderer:
        """Draw `glyph` from the scene's entry `source`, with `key` in the legend.

        Glyphs go on a layer of their own, so that a change does not repaint the axes. A `still`
        glyph is one that sliders do not move: it goes beneath, with the axes.
        """
        data: Any = self.sources.setdefault(source, models.ColumnDataSource(name=source))
        specs = glyph.properties_with_values().values()
        data.data.update({spec.field: [] for spec in specs if isinstance(spec, Field)})
        renderer = GlyphRenderer(
            data_source=data,
            glyph=glyph,
            selection_glyph=None,
            nonselection_glyph=None,
            level="glyph" if still else "overlay",
        )
        self.figure.renderers.append(renderer)
        if key:
            self._words["keys"].append([key, *_swatch(glyph)])
        return renderer

    def key(self, label: str, color: str, mark: str = "block") -> None:
        """Add to the legend by hand. `mark` is "block", a dash such as "solid", or a marker."""
        self._words["keys"].append([label, color, mark])

    def ticks(self, x: int | list[float]) -> None:
        """About so many ticks on the x axis, or ticks at these places."""
        axis: Any = self.figure.below[0]
        if isinstance(x, int):
            axis.ticker.desired_num_ticks = x
        else:
            axis.ticker = models.FixedTicker(ticks=x)

    def report_taps(self) -> None:
        """Call the lab's `tapped` with the place of each tap."""
        self.figure.tags = ["taps"]

    def report_picks(self, renderer: GlyphRenderer, *, lasso: bool = False) -> None:
        """Call the lab's `picked` with the `name` column of the glyphs tapped or lassoed."""
        self.figure.add_tools(models.TapTool(renderers=[renderer]))
        if lasso:
            self.figure.add_tools(models.LassoSelectTool(renderers=[renderer], continuous=False))

    def hover(self, renderer: GlyphRenderer) -> None:
        """Show the `name` and `value` columns of the glyph under the pointer."""
        tip = "@name: @value{0.000}"
        self.figure.add_tools(models.HoverTool(renderers=[renderer], tooltips=tip, limit=3))

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "item": json_item(self.figure), **self._words, **self._box}


def _axis(log: bool) -> models.Axis:
    plain_numbers = models.LogTickFormatter(min_exponent=4)
    axis = models.LogAxis(formatter=plain_numbers) if log else models.LinearAxis()
    axis.ticker.update(desired_num_ticks=4 if log else 5, num_minor_ticks=0)
    axis.update(
        axis_line_color=None,
        major_tick_line_color=GREY,
        major_tick_in=0,
        major_tick_out=4,
        minor_tick_line_color=None,
        major_label_text_color=INK,
        major_label_text_font_size="13px",
    )
    return axis


def _swatch(glyph: Any) -> tuple[str, str]:
    """The colour and the mark that stand for `glyph` in a legend."""
    if hasattr(glyph, "marker"):
        return glyph.fill_color or glyph.line_color, glyph.marker
    if hasattr(glyph, "fill_color"):
        return glyph.fill_color, "block"
    return glyph.line_color, "dashed" if glyph.line_dash else "solid"
