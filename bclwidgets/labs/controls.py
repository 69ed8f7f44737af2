"""How a lab's settings are declared, and the controls that most of them use."""

import math
import numbers
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import ipywidgets

from . import COMM_PREFIX
from .core.controller import Controller
from .core.definition import Setting
from .core.settings import same

# Builds the widget for the setting of that name.
Control = Callable[[Any, str], ipywidgets.Widget]
Read = Callable[[], Any]
Write = Callable[[Any], None]


def setting(
    default: Any,
    control: Control | None = None,
    *,
    more: bool = False,
    views: Sequence[str] = (),
    redraws: bool = False,
) -> Any:
    """A trait of a lab, with its control.

    `more` puts the control behind the More button, and `views` shows it on those views alone.
    A setting that only `redraws` changes the picture and not the result. The trait takes any
    value: the models check it, so that a lab and the API give the same message.
    """
    return Setting(default).tag(control=control, more=more, views=views, redraws=redraws)


def log_steps(low: float, high: float) -> list[float]:
    """Round numbers from `low` to `high`, evenly spaced on a log scale, ten to a decade."""
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps = (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)
    values = (float(f"{step}e{decade}") for decade in decades for step in steps)
    return [value for value in values if low <= value <= high]


def evenly(low: float, high: float, step: float) -> list[float]:
    return [round(low + step * index, 10) for index in range(round((high - low) / step) + 1)]


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and abs(float(value)) < math.inf


def comm_id() -> str:
    """The `model_id` of a widget whose messages need no busy sign, as the lab shows its own."""
    return COMM_PREFIX + uuid.uuid4().hex


class BoundControl(ABC):
    """A control of one widget, bound to a setting or to any pair of functions."""

    def __call__(self, lab: Controller, name: str) -> ipywidgets.Widget:
        return self.bound(lab, lambda: getattr(lab, name), lambda value: setattr(lab, name, value))

    @abstractmethod
    def bound(self, lab: Controller, read: Read, write: Write) -> ipywidgets.Widget: ...


@dataclass(frozen=True)
class Slider(BoundControl):
    """A slider over `values`. While the value is not among them, it stands in for the nearest."""

    label: str
    values: Sequence[float]
    help: str
    # What the value None means, if it is allowed. It is the leftmost stop.
    none: str = ""

    def bound(self, lab: Controller, read: Read, write: Write) -> ipywidgets.Widget:
        first: list[float | None] = [None] if self.none else []
        stops: list[float | None] = []
        slider = ipywidgets.SelectionSlider(
            options=[self.none], description=self.label, tooltip=self.help, model_id=comm_id()
        )

        def refresh() -> None:
            value = read()
            # The browser would clamp the index, and write it back, if the stops grew in number.
            wanted: list[Any] = list(self.values)
            if _is_number(value):
                wanted[min(range(len(wanted)), key=lambda at: abs(wanted[at] - value))] = value
            with slider.hold_sync():
                if stops != first + wanted:
                    stops[:] = first + wanted
                    slider.options = [*map(self._readout, stops)]
                if (_is_number(value) or value is None) and value in stops:
                    slider.index = stops.index(value)

        return lab.bind(slider, refresh, lambda index: write(stops[index]), "index")

    def _readout(self, value: float | None) -> str:
        if value is None:
            return self.none
        rounded = float(f"{value:.3g}")
        return f"{rounded:,g}" if rounded == value else f"≈{rounded:,g}"


@dataclass(frozen=True)
class Choice(BoundControl):
    """A menu, or a row of `buttons`. `options` map labels to values, and may depend on the lab."""

    label: str
    options: Mapping[str, Any] | Sequence[str] | Callable[[Any], Mapping[str, Any] | Sequence[str]]
    help: str = ""
    buttons: bool = False

    def bound(self, lab: Controller, read: Read, write: Write) -> ipywidgets.Widget:
        kind = ipywidgets.ToggleButtons if self.buttons else ipywidgets.Dropdown
        menu = kind(description=self.label, tooltip=self.help, model_id=comm_id())
        values: list[Any] = []

        def refresh() -> None:
            options = self.options(lab) if callable(self.options) else self.options
            values[:] = options.values() if isinstance(options, Mapping) else options
            current = read()
            with menu.hold_sync():
                menu.options = tuple(options)
                menu.index = next((i for i, one in enumerate(values) if same(one, current)), None)

        return lab.bind(menu, refresh, lambda index: write(values[index]), "index")


@dataclass(frozen=True)
class Text(BoundControl):
    """A box for a formula or rules. It takes effect on Enter, or on leaving it."""

    label: str
    help: str
    rows: int = 1
    code: bool = True  # wide, and in a fixed-width font

    def bound(self, lab: Controller, read: Read, write: Write) -> ipywidgets.Widget:
        kind = partial(ipywidgets.Textarea, rows=self.rows) if self.rows > 1 else ipywidgets.Text
        box = kind(description=self.label, tooltip=self.help, continuous_update=False)
        if self.code:
            styled(box, "double", "code")
        return lab.bind(box, lambda: setattr(box, "value", str(read())), write)


def view_setting(views: Sequence[str]) -> Any:
    """The setting that turns the pages of a lab's plots."""
    tabs = Choice("", {view.capitalize(): view for view in views}, buttons=True)
    styles = ["double"] if len(views) > 3 else []
    return setting(views[0], lambda lab, name: styled(tabs(lab, name), *styles), redraws=True)


def button(lab: Controller, label: str, help: str, action: Callable[[], Any]) -> ipywidgets.Widget:
    widget = ipywidgets.Button(description=label, tooltip=help)
    widget.on_click(lambda _: lab.attempt(action))
    return widget


def styled(widget: ipywidgets.Widget, *styles: str) -> ipywidgets.Widget:
    """`widget` with classes from lab.css."""
    widget._dom_classes = (*widget._dom_classes, *(f"bcl-{style}" for style in styles))
    return widget


def box(children: Sequence[ipywidgets.Widget], *styles: str) -> ipywidgets.Widget:
    return ipywidgets.Box(children, _dom_classes=[f"bcl-{style}" for style in styles])


def hide(widget: ipywidgets.Widget, hidden: bool) -> None:
    (widget.add_class if hidden else widget.remove_class)("bcl-hidden")


def dispose(widget: ipywidgets.Widget) -> None:
    """Close `widget` and all that it holds, which ipywidgets would otherwise keep for ever."""
    for child in getattr(widget, "children", ()):
        dispose(child)
    widget.close()
    for part in ("layout", "style"):
        if widget.has_trait(part):
            getattr(widget, part).close()


# Settings that mean the same in every lab.
FRICTION = Slider("friction β", [0.0, *log_steps(0.01, 1000)], "How fast motion dies away")
MASS = Slider("mass μ", log_steps(0.001, 1000), "How hard a weight is to move")
SEED = Slider("seed", range(100), "Another seed gives other random numbers")
