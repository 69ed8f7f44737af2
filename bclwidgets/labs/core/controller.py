"""Keeps a lab's result and its controls in step with settings that change."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import traitlets

from ...arguments import one_of
from .definition import Definition, Snapshot
from .runner import Runner, Show
from .sharing import as_code, as_link


class Display(Protocol):
    def refresh(self) -> None: ...
    def refuse(self, error: Exception | None) -> None: ...
    def painter(self, snapshot: Snapshot) -> Show: ...
    def close(self) -> None: ...


class Controller(Definition):
    """Takes a snapshot at each change, runs it, and has the display paint it."""

    open: Callable[[], None]  # gives it a display, if it has none
    _display: Display | None = None

    def __init__(self, *, controls: Sequence[str] | None = None, **settings: Any) -> None:
        self._initial = self.with_defaults(settings)
        if controls is not None:
            names = controls if isinstance(controls, list | tuple) else [controls]
            controls = [one_of("control", name, self.setting_names()) for name in names]
        self.controls = controls
        self._runner = Runner()
        self._refreshers: list[Callable[[], None]] = []
        self._refreshing: set[int] = set()
        self._refusal: Exception | None = None
        self._submitted: object = None
        super().__init__(**self._initial)
        self.observe(lambda _: self._update(), self.setting_names())

    # What users call

    def set(self, **settings: Any) -> None:
        """Change several settings, and compute once."""
        with self.hold_trait_notifications():
            for name, value in settings.items():
                setattr(self, one_of("setting", name, self.setting_names()), value)

    def reset(self) -> None:
        """Return to the settings with which the lab was made."""
        self.set(**self._initial)

    def snapshot(self) -> Snapshot:
        """The lab as it is now, which no later change affects."""
        snapshot = Snapshot(type(self), self.settings, self.prepared)
        self.prepared = snapshot.prepared
        return snapshot

    def wait(self, timeout: float | None = None) -> Any:
        """The finished result, or the error raised. After `stop`, the last draft, if any."""
        self.open()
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
        self._submitted = None
        self._update()

    def code(self) -> str:
        """The call that recreates the lab as it is now."""
        return as_code(self, self.controls)

    def link(self) -> str:
        """The query that opens the lab as it is now in `bclwidgets app`."""
        return as_link(self, self.controls)

    # What controls call

    def bind(
        self,
        widget: Any,
        refresh: Callable[[], None],
        write: Callable[[Any], object] | None = None,
        trait: str = "value",
    ) -> Any:
        """`refresh` makes `widget` agree with the settings; `write` gets what the user enters."""

        def entered(change: traitlets.Bunch) -> None:
            if write is not None and threading.get_ident() not in self._refreshing:
                self.attempt(lambda: write(change.new))

        self._refreshers.append(refresh)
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

    def _update(self) -> None:
        if self._display is None:
            return
        self._refuse(None)
        snapshot = self.snapshot()
        self._refreshing.add(threading.get_ident())
        try:
            for refresh in (*self._refreshers, self._display.refresh):
                refresh()
        finally:
            self._refreshing.discard(threading.get_ident())
        show = self._display.painter(snapshot)
        if self._submitted == (snapshot.inputs, snapshot.prepared):
            self._runner.redraw(show)
        else:
            self._submitted = snapshot.inputs, snapshot.prepared
            self._runner.submit(snapshot.steps, show)

    def _refuse(self, error: Exception | None) -> None:
        self._refusal = error
        if self._display is not None:
            self._display.refuse(error)
