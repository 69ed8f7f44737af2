"""Runs a lab's newest job off the kernel's thread, and reports on it. Written once for all labs."""

import math
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, Literal, NamedTuple

# A job yields drafts (None where it has nothing new) in short steps, and returns its result.
Steps = Generator[Any, None, Any]
State = Literal["waiting", "working", "done", "stopped", "failed"]

# The browser sends a slider's next value once the callback for the last has returned. Holding
# the callback until there is a picture therefore paces a drag to what can be computed.
FIRST_PICTURE_SECONDS = 0.05
# Later drafts are pushed unasked, so they are spaced out to build no backlog.
DRAFT_SECONDS = 0.1
FIRST_DRAFT_SECONDS = 0.005
PAINT_SECONDS = 0.03
DRAG_SECONDS = 0.15  # changes closer together than this are one gesture


class Report(NamedTuple):
    """How a job stands. While it is "waiting", the plots still show the job before."""

    state: State
    result: Any = None
    error: Exception | None = None


class Runner:
    """One job at a time, on a thread that lives only while there is work."""

    def __init__(self, show: Callable[[Report], None]) -> None:
        self._show = show
        self._changed = threading.Condition()
        self._next: Callable[[], Steps] | None = None
        self._busy = self._stop = self._redraw = self._dragging = False
        self._last_asked = -math.inf
        self._asked = self._started = self._answered = 0
        self._report = Report("waiting")

    def submit(self, job: Callable[[], Steps]) -> None:
        """Run `job` in place of whatever runs now."""
        with self._changed:
            self._next, self._stop = job, False
            self._asked += 1
            now = time.monotonic()
            self._dragging, self._last_asked = now - self._last_asked < DRAG_SECONDS, now
            self._wake()
            if not self._changed.wait_for(self._is_answered, FIRST_PICTURE_SECONDS):
                self._show(Report("waiting"))

    def redraw(self) -> None:
        """Show the current result again, without computing it again."""
        with self._changed:
            self._redraw = True
            self._wake()
            self._changed.wait_for(lambda: not self._redraw, FIRST_PICTURE_SECONDS)

    def stop(self) -> None:
        """End the job at its next step, and keep its latest draft."""
        with self._changed:
            self._stop = True

    def wait(self, timeout: float | None = None) -> Report:
        """The report on the newest job, once that has ended."""
        with self._changed:
            if not self._changed.wait_for(lambda: not self._busy, timeout):
                raise TimeoutError(f"The lab is still working after {timeout} seconds.")
            return self._report

    def _is_answered(self) -> bool:
        return self._answered == self._asked

    def _wake(self) -> None:
        self._changed.notify_all()
        if not self._busy:
            self._busy = True
            threading.Thread(target=self._work, name="bclwidgets-lab", daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._changed:
                job, self._next, self._started = self._next, None, self._asked
                if job is None and self._redraw:
                    self._publish(self._report)
                if job is None:
                    self._busy = False
                    self._changed.notify_all()
                    return
            try:
                self._run(job)
            except Exception as error:
                self._publish(Report("failed", error=error))

    def _run(self, job: Callable[[], Steps]) -> None:
        draft, shown = None, None
        due = time.monotonic() + FIRST_DRAFT_SECONDS
        with closing(job()) as steps:
            while not self._stop:
                try:
                    step = next(steps)
                except StopIteration as end:
                    self._publish(Report("done", end.value))
                    return
                draft = draft if step is None else step
                # Even an overtaken job shows a first draft, or a drag would show nothing.
                last_chance = self._next is not None and shown is None
                if draft is not shown and (time.monotonic() >= due or self._redraw or last_chance):
                    self._publish(Report("working", draft))
                    if shown is None:
                        self._rest()
                    shown, due = draft, time.monotonic() + DRAFT_SECONDS
                if self._next is not None:
                    return
        self._publish(Report("stopped", draft))

    def _rest(self) -> None:
        """Leave the cores to the browser while it paints. In a drag, sharpening is also wasted."""
        seconds = DRAG_SECONDS if self._dragging else PAINT_SECONDS
        with self._changed:
            self._changed.wait_for(lambda: self._next or self._redraw, seconds)

    def _publish(self, report: Report) -> None:
        with self._changed:
            overtaken = self._next is not None
            if overtaken and report.result is None:
                return
            self._report, self._answered, self._redraw = report, self._started, False
            try:
                self._show(report._replace(state="working") if overtaken else report)
            except Exception as error:
                self._report = Report("failed", error=error)
                self._show(Report("waiting") if overtaken else self._report)
            self._changed.notify_all()
