"""The widgets of one lab, laid out: controls above, plots between, and buttons below."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import TYPE_CHECKING

import ipywidgets

from .canvas import Canvas
from .controls import box, button, dispose, hide, same, styled

if TYPE_CHECKING:
    from .lab import Lab


class Frame:
    """Controls and pages of plots are built when they are first shown."""

    page: tuple[str, Canvas]

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self.refreshers: list[Callable[[], None]] = []
        self._controls: dict[str, ipywidgets.Widget] = {}
        self._canvases: dict[str, Canvas] = {}
        self._main, self._extra = box([], "controls"), box([], "controls")
        self._pages = ipywidgets.VBox()
        self._refusal = styled(ipywidgets.HTML(), "refusal", "hidden")
        self._code = styled(ipywidgets.Textarea(rows=5, tooltip="Select and copy"), "hidden")
        self._more = ipywidgets.ToggleButton(description="More", tooltip="Further settings")
        self._copy = ipywidgets.ToggleButton(
            description="Copy as code", tooltip="The call that recreates this lab as it is now"
        )
        self._more.observe(lambda _: lab.attempt(self._lay_out), "value")
        self._copy.observe(lambda _: lab.attempt(self._write_code), "value")
        buttons = [
            self._more,
            button(lab, "Reset", "Return to the opening settings", lab.reset),
            self._copy,
            styled(button(lab, "Run again", "Start the stopped run afresh", lab.run), "again"),
            styled(button(lab, "Stop", "Keep what there is so far", lab.stop), "stop"),
        ]
        footer = box(buttons, "row")
        self.parts = (self._main, self._refusal, self._pages, footer, self._extra, self._code)

    def refresh(self) -> None:
        """Make every widget agree with the lab's settings."""
        self._turn_page()
        for refresh in list(self.refreshers):
            refresh()
        self._lay_out()
        self._write_code()

    def refuse(self, message: str) -> None:
        self._refusal.value = html.escape(message)
        hide(self._refusal, not message)

    def close(self) -> None:
        for widget in (*self.parts, *self._controls.values()):
            dispose(widget)

    def _turn_page(self) -> None:
        lab = self._lab
        view = next((view for view in lab.VIEWS if same(view, lab.view)), lab.VIEWS[0])
        for name, canvas in self._canvases.items():
            if name != view:
                hide(canvas, True)
                canvas.state = "waiting"  # it is not kept up to date while it is hidden
        if view not in self._canvases:
            self._canvases[view] = lab.make_canvas(view)
            self._pages.children = tuple(self._canvases.values())
        hide(self._canvases[view], False)
        self.page = view, self._canvases[view]

    def _lay_out(self) -> None:
        lab = self._lab
        main: list[str] = []
        extra: list[str] = []
        for name in lab.setting_names():
            about = getattr(type(lab), name).metadata
            wanted = lab.controls is None or name in lab.controls
            if about["control"] and wanted and self.page[0] in (about["views"] or lab.VIEWS):
                # A control that the instructor asked for by name is never tucked away.
                (extra if about["more"] and lab.controls is None else main).append(name)
        self._main.children = [self._control(name) for name in main]
        self._extra.children = [self._control(name) for name in extra if self._more.value]
        hide(self._more, not extra)

    def _control(self, name: str) -> ipywidgets.Widget:
        if name not in self._controls:
            build = self._lab.trait_metadata(name, "control")
            self._controls[name] = styled(build(self._lab, name), f"setting-{name}")
        return self._controls[name]

    def _write_code(self) -> None:
        hide(self._code, not self._copy.value)
        if self._copy.value:
            self._code.value = self._lab.code()
