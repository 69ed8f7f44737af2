"""The widgets of one lab, laid out: controls above, plots between, and buttons below."""

import functools
import html
from collections.abc import Callable

import ipywidgets

from ..controls import box, button, dispose, hide, styled
from ..core.controller import Controller
from ..core.definition import InputNeeded, Snapshot
from ..core.runner import Report, Show
from ..core.settings import same
from .canvas import Canvas


class Frame:
    """Controls and pages of plots are built when they are first shown."""

    def __init__(self, lab: Controller, make_canvas: Callable[[str], Canvas]) -> None:
        self._lab, self._make_canvas, self._view = lab, make_canvas, lab.VIEWS[0]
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
        """Show the page, the controls and the code that the lab's settings call for."""
        self._turn_page()
        self._lay_out()
        self._write_code()

    def refuse(self, error: Exception | None) -> None:
        self._refusal.value = html.escape(_explain(error)) if error else ""
        hide(self._refusal, not error)

    def painter(self, snapshot: Snapshot) -> Show:
        return functools.partial(_paint, self._canvases[self._view], snapshot)

    def close(self) -> None:
        for widget in (*self.parts, *self._controls.values()):
            dispose(widget)

    def _turn_page(self) -> None:
        lab = self._lab
        view = next((view for view in lab.VIEWS if same(view, lab.view)), lab.VIEWS[0])
        if view != self._view and self._view in self._canvases:
            hide(self._canvases[self._view], True)
            self._canvases[self._view].state = "waiting"  # it is not kept up to date while hidden
        if view not in self._canvases:
            self._canvases[view] = self._make_canvas(view)
            self._pages.children = tuple(self._canvases.values())
        hide(self._canvases[view], False)
        self._view = view

    def _lay_out(self) -> None:
        lab = self._lab
        main: list[str] = []
        extra: list[str] = []
        for name in lab.setting_names():
            about = getattr(type(lab), name).metadata
            wanted = lab.controls is None or name in lab.controls
            if about["control"] and wanted and self._view in (about["views"] or lab.VIEWS):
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


def _paint(canvas: Canvas, snapshot: Snapshot, report: Report) -> None:
    state, result, error = report
    if error is not None:
        canvas.show({}, state=state, sentence=_explain(error))
    elif result is None and state == "stopped":
        canvas.show({}, state="empty", sentence="Stopped before there was anything to show.")
    elif result is None:
        canvas.show({}, state=state, sentence="Working…", progress=0.0)
    else:
        try:
            scene, sentence = snapshot.picture(result)
        except InputNeeded as request:
            canvas.show({}, state="input-needed", sentence=str(request))
            return
        sentence = "Stopped early. " * (state == "stopped") + sentence
        progress = getattr(result, "progress", 0.0) if state == "working" else 1.0
        canvas.show(scene, state=state, sentence=sentence, progress=progress)


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
