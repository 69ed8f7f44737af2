"""What every lab shares: settings, controls, running, status, reset and copy as code."""

import contextlib
import functools
import inspect
import threading
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, ClassVar

import ipywidgets
import traitlets

from ..arguments import one_of
from . import cells
from .canvas import Canvas, blueprint
from .controls import same
from .frame import Frame
from .plot import Plot
from .runner import Report, Runner, Steps
from .scene import Scene
from .sharing import as_code, as_link, plain


class Wanting(Exception):
    """Raised by `draw` when there is a result, but the student has more to do before it shows."""


class Lab(ipywidgets.VBox):
    """A lab is its settings, `compute` from settings to a result, and `draw` from that to plots.

    Every setting is a keyword of the constructor and a trait: `lab.beta = 2` moves the slider
    and the plots. `controls` names the settings whose controls are shown; all are by default.
    """

    # A lab with several pages of plots names them here, and declares `view = view_setting(VIEWS)`.
    VIEWS: ClassVar[tuple[str, ...]] = ("",)
    view: Any = ""
    # Shown in the lecture app.
    title: ClassVar[str]
    children: tuple[ipywidgets.Widget, ...]

    def __init__(self, *, controls: Sequence[str] | None = None, **settings: Any) -> None:
        self._frame: Frame | None = None
        for name in settings:
            one_of("setting", name, self.setting_names())
        if controls is not None:
            names = controls if isinstance(controls, list | tuple) else [controls]
            controls = [one_of("control", name, self.setting_names()) for name in names]
        self.controls = controls
        self._refreshing: set[int] = set()
        self._refusal: Exception | None = None
        self._submitted: dict[str, Any] | None = None
        self._initial = plain(self.settings | settings)
        super().__init__(_dom_classes=["bcl-lab"], **plain(self._initial))
        self._come_alive()
        self.observe(self._setting_changed, self.setting_names())

    # What a lab defines

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        raise NotImplementedError

    def compute(self, settings: SimpleNamespace) -> Any:
        """The result. A slow lab is a generator that yields drafts or None, and returns it."""
        raise NotImplementedError

    def draw(self, result: Any, view: str) -> Scene:
        raise NotImplementedError

    def describe(self, result: Any, view: str) -> str:
        """A plain sentence on what the plots show now."""
        raise NotImplementedError

    def prepare(self) -> None:
        """Called after any setting changes, before the controls are brought up to date."""

    def progress(self, draft: Any) -> float:
        return 0.0

    def portable_settings(self) -> dict[str, Any]:
        """The settings as plain values, for `code` and `link`."""
        return self.settings

    def tapped(self, plot: str, x: float, y: float) -> None:
        """See `Plot.report_taps`."""

    def picked(self, plot: str, names: list[str], lasso: bool) -> None:
        """See `Plot.report_picks`."""

    # What users call

    @classmethod
    @functools.cache
    def setting_names(cls) -> list[str]:
        """In the order of their declaration, which is that of their controls."""
        declared = {
            name: item
            for base in reversed(cls.__mro__)
            for name, item in vars(base).items()
            if _is_setting(item)
        }
        return list(declared)

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.setting_names()}

    def set(self, **settings: Any) -> None:
        """Change several settings, and compute once."""
        with self.hold_trait_notifications():
            for name, value in settings.items():
                setattr(self, one_of("setting", name, self.setting_names()), value)

    def reset(self) -> None:
        """Return to the settings with which the lab was made."""
        self.set(**plain(self._initial))

    def wait(self, timeout: float | None = None) -> Any:
        """The finished result, or the error raised. After `stop`, the last draft, if any."""
        self._come_alive()
        try:
            report = self._runner.wait(timeout)
        except KeyboardInterrupt:
            self.stop()
            raise
        error, self._refusal = self._refusal or report.error, None
        if error is not None:
            raise error
        return report.result

    def stop(self) -> None:
        self._runner.stop()

    def run(self) -> None:
        """Compute afresh from the current settings."""
        self._submitted = self._inputs()
        settings = SimpleNamespace(**self._submitted)

        def job() -> Steps:
            result = self.compute(settings)
            return (yield from result) if inspect.isgenerator(result) else result

        self._runner.submit(job)

    def code(self) -> str:
        """The call that recreates the lab as it is now."""
        return as_code(self)

    def link(self) -> str:
        """The query that opens the lab as it is now in `bclwidgets app`."""
        return as_link(self)

    def close(self) -> None:
        """Free the widgets and the result. The settings stay, and the lab can be shown again."""
        frame, self._frame = self._frame, None
        if frame is not None:
            self.stop()
            self._runner = Runner(self._show)
            self.children = ()
            frame.close()
        super().close()
        self.layout.close()
        self.__dict__.pop("_repr_mimebundle_", None)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell in Jupyter to use it>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        self._come_alive()
        cells.hold(self)
        return super()._repr_mimebundle_(**options)

    # What controls call

    def bind(
        self,
        widget: ipywidgets.Widget,
        refresh: Callable[[], None],
        write: Callable[[Any], object] | None = None,
        trait: str = "value",
    ) -> ipywidgets.Widget:
        """`refresh` makes `widget` agree with the settings; `write` gets what the user enters."""

        def entered(change: traitlets.Bunch) -> None:
            if write is not None and threading.get_ident() not in self._refreshing:
                self.attempt(lambda: write(change.new))

        if self._frame is not None:
            self._frame.refreshers.append(refresh)
        refresh()
        widget.observe(entered, trait)
        return widget

    def finished(self) -> Any:
        """The result, for a button. It does not wait long, since that would block Stop."""
        with contextlib.suppress(TimeoutError):
            if (result := self.wait(timeout=2)) is not None:
                return result
        raise ValueError("There is no result yet. Let the run finish, and press again.")

    def attempt(self, action: Callable[[], object]) -> None:
        """Jupyter hides an error in a callback. This shows it in the lab, and `wait` raises it."""
        self._refuse(None)
        try:
            action()
        except Exception as error:
            self._refuse(error)

    # The machinery

    def _come_alive(self) -> None:
        if self._frame is None:
            self.layout.open()
            self.open()
            self._runner = Runner(self._show)
            self._frame = Frame(self)
            self._refresh()
            self.children = self._frame.parts
            cells.hold(self)
            self.run()

    def _inputs(self) -> dict[str, Any]:
        settings = plain(self.settings).items()
        return {name: value for name, value in settings if not self.trait_metadata(name, "redraws")}

    def _setting_changed(self, _change: traitlets.Bunch) -> None:
        if self._frame is None:
            return
        self._refuse(None)
        try:
            self.prepare()
        except ValueError as error:
            self._submitted = None
            self._runner.submit(functools.partial(_fail, error))
            return
        self._refresh()
        last = self._submitted
        if last and all(same(value, last[name]) for name, value in self._inputs().items()):
            self._runner.redraw()
        else:
            self.run()

    def _refresh(self) -> None:
        self._refreshing.add(threading.get_ident())
        try:
            if self._frame is not None:
                self._frame.refresh()
        finally:
            self._refreshing.discard(threading.get_ident())

    def _refuse(self, error: Exception | None) -> None:
        self._refusal = error
        if self._frame is not None:
            self._frame.refuse(_explain(error) if error else "")

    def make_canvas(self, view: str) -> Canvas:
        def gesture(content: dict[str, Any]) -> None:
            self.attempt(lambda: (self.picked if "names" in content else self.tapped)(**content))

        return Canvas(_blueprint(self.plots, view), gesture)

    def _show(self, report: Report) -> None:
        frame = self._frame
        if frame is None:
            return
        view, canvas = frame.page
        state, result = report.state, report.result
        if report.error is not None:
            canvas.show({}, state=state, sentence=_explain(report.error))
        elif result is None and state == "stopped":
            canvas.show({}, state="empty", sentence="Stopped before there was anything to show.")
        elif result is None:
            canvas.show({}, state=state, sentence="Working…", progress=0.0)
        else:
            one_of("view", self.view, self.VIEWS)
            try:
                scene, sentence = self.draw(result, view), self.describe(result, view)
            except Wanting as wanting:
                canvas.show({}, state="wanting", sentence=str(wanting))
                return
            sentence = "Stopped early. " * (state == "stopped") + sentence
            progress = self.progress(result) if state == "working" else 1.0
            canvas.show(scene, state=state, sentence=sentence, progress=progress)


def _is_setting(trait: object) -> bool:
    return isinstance(trait, traitlets.TraitType) and "setting" in trait.metadata


@functools.cache
def _blueprint(plots: Callable[[str], list[Plot]], view: str) -> dict[str, Any]:
    return blueprint(plots(view))


def _fail(error: Exception) -> Steps:
    raise error


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
