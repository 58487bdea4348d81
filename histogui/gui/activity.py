"""Jobs that the reader can watch and cancel, in the status bar."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from histogui.domain.errors import Cancelled
from histogui.domain.progress import Progress, Report, silent
from histogui.gui.background import Cancel, Failed
from histogui.gui.widgets import Elided, button, label, row
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.jobs.pace import Pace
from histogui.results import wording

_BAR_STEPS = 1000


@dataclass(eq=False)
class _Activity:
    progress: Progress
    cancel: Cancel = lambda: None
    pace: Pace = field(default_factory=Pace)
    seconds_left: float | None = None
    cancelled: bool = False


class Activities(QFrame):
    """Shows the newest of the jobs that are running."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._background = bench.background
        self._running: list[_Activity] = []
        self._stage, self._left, self._bar = Elided(), label(), QProgressBar(textVisible=False)
        self._stage.setFixedWidth(290)
        self._stage.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._stage.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar.setFixedWidth(140)
        cancel = button("Cancel", lambda: self._cancel(self._running[-1]), "link")
        self.setLayout(row(self._stage, self._left, self._bar, cancel, gap=6))
        bench.window.statusBar().addPermanentWidget(self)
        bench.window.closing.listen(lambda _: self._cancel_all())
        self.hide()

    def run[T](
        self,
        job: Job,
        then: Callable[[T], object],
        *,
        lane: str,
        progress: Report = silent,
        failed: Failed | None = None,
        ended: Callable[[], object] = lambda: None,
    ) -> Cancel:
        """As `Background.run`, with a bar, the time left and a Cancel button."""
        activity = _Activity(Progress(job.title, 0, 0))

        def step(latest: Progress) -> None:
            self._step(activity, latest)
            progress(latest)

        def end() -> None:
            self._end(activity)
            ended()

        activity.cancel = self._background.run(
            job, then, lane=lane, progress=step, failed=failed, ended=end
        )
        self._running.append(activity)
        self._show()
        return lambda: self._cancel(activity)

    def watch(self, title: str) -> tuple[Report, Callable[[], None]]:
        """For work in a thread: the report that it is to call, and what to call when it ends."""
        stop = threading.Event()
        activity = _Activity(Progress(title, 0, 0), stop.set)

        def report(latest: Progress) -> None:
            if stop.is_set():
                raise Cancelled
            self._background.post(partial(self._step, activity, latest))

        self._running.append(activity)
        self._show()
        return report, partial(self._end, activity)

    def _step(self, activity: _Activity, latest: Progress) -> None:
        activity.progress = latest
        activity.seconds_left = activity.pace.seconds_left(latest, time.monotonic())
        self._show()

    def _end(self, activity: _Activity) -> None:
        self._running.remove(activity)
        self._show()

    def _cancel_all(self) -> None:
        for activity in self._running:
            activity.cancel()

    def _cancel(self, activity: _Activity) -> None:
        activity.cancelled = True
        activity.cancel()
        self._show()

    def _show(self) -> None:
        self.setVisible(bool(self._running))
        if self._running:
            *others, newest = self._running
            progress, left = newest.progress, newest.seconds_left
            self._stage.setText(f"(+{len(others)}) " * bool(others) + progress.stage)
            self._bar.setRange(0, _BAR_STEPS if progress.total else 0)
            self._bar.setValue(_BAR_STEPS * progress.done // max(1, progress.total))
            timing = "" if left is None else wording.time_left(left)
            self._left.setText("stopping…" if newest.cancelled else timing)
