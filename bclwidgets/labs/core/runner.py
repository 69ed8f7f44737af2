"""Runs a lab's newest job off the kernel's thread, and reports on it. Written once for all labs."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ...pieces import Pieces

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


Show = Callable[[Report], None]


@dataclass
class _Job:
    """Each job has its own `show`, so that no result is drawn with another job's settings."""

    steps: Callable[[], Pieces[Any]]
    show: Show
    report: Report | None = None


class Runner:
    """One job at a time, on a thread that lives only while there is work."""

    _newest: _Job

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._busy = self._stop = self._redraw = self._dragging = False
        self._last_asked = -math.inf

    def submit(self, steps: Callable[[], Pieces[Any]], show: Show) -> None:
        """Run `steps` in place of whatever runs now."""
        with self._changed:
            self._newest = job = _Job(steps, show)
            self._stop, now = False, time.monotonic()
            self._dragging, self._last_asked = now - self._last_asked < DRAG_SECONDS, now
            self._wake()
            if not self._changed.wait_for(lambda: job.report, FIRST_PICTURE_SECONDS):
                show(Report("waiting"))

    def redraw(self, show: Show) -> None:
        """Show the newest job in another way, without computing it again."""
        with self._changed:
            self._newest.show, self._redraw = show, True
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
            return self._newest.report or Report("waiting")

    def _wake(self) -> None:
        self._changed.notify_all()
        if not self._busy:
            self._busy = True
            threading.Thread(target=self._work, name="bclwidgets-lab", daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._changed:
                job = self._newest
                if job.report is not None:
                    if self._redraw:
                        self._publish(job, job.report)
                    self._busy = False
                    self._changed.notify_all()
                    return
            try:
                self._run(job)
            except Exception as error:
                self._publish(job, Report("failed", error=error))

    def _run(self, job: _Job) -> None:
        draft, shown = None, None
        due = time.monotonic() + FIRST_DRAFT_SECONDS
        with closing(job.steps()) as steps:
            while not self._stop:
                try:
                    step = next(steps)
                except StopIteration as end:
                    self._publish(job, Report("done", end.value))
                    return
                draft = draft if step is None else step
                # Even an overtaken job shows a first draft, or a drag would show nothing.
                last_chance = job is not self._newest and shown is None
                if draft is not shown and (time.monotonic() >= due or self._redraw or last_chance):
                    self._publish(job, Report("working", draft))
                    if shown is None:
                        self._pause(job)
                    shown, due = draft, time.monotonic() + DRAFT_SECONDS
                if job is not self._newest:
                    return
        self._publish(job, Report("stopped", draft))

    def _pause(self, job: _Job) -> None:
        """Leave the cores to the browser while it paints. In a drag, sharpening is also wasted."""
        seconds = DRAG_SECONDS if self._dragging else PAINT_SECONDS
        with self._changed:
            self._changed.wait_for(lambda: job is not self._newest or self._redraw, seconds)

    def _publish(self, job: _Job, report: Report) -> None:
        with self._changed:
            overtaken = job is not self._newest
            if overtaken and report.result is None:
                return
            job.report, self._redraw = report, False
            try:
                job.show(report._replace(state="working") if overtaken else report)
            except Exception as error:
                job.report = Report("failed", error=error)
                job.show(Report("waiting") if overtaken else job.report)
            self._changed.notify_all()
