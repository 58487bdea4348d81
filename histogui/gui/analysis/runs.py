"""Starting and stopping analyses. One goes on while the reader turns to another slide."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial

from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report, silent
from histogui.domain.region import Region
from histogui.gui.activity import Activities
from histogui.gui.analysis.feed import ResultsFeed, request_in
from histogui.gui.analysis.scale import ask_scale
from histogui.gui.background import QUICK, Cancel, Failed
from histogui.gui.state.observable import Event, Value, derived
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.slides import ScaleNeeded

_QUICK_MM2 = 1.5
"""More than this would keep heatmaps waiting, and gets a worker of its own."""
_UNWATCHED_S = 1.0
"""A field is done by then, and sooner if the window does not show its parts meanwhile."""
_LANE = "analysis"
_UNDER_WAY = "This slide is being analysed. Zoom in, and a smaller field is done at once."


@dataclass(frozen=True, eq=False)
class Run:
    fingerprints: frozenset[str]
    lane: str
    cancel: Cancel


class Analyses:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._session = bench, bench.session
        self.running = Value[tuple[Run, ...]](())
        self.ended = Event[Collection[str]]()
        """With the fingerprints of the slides whose results may have grown."""
        self._here = derived(self._runs_here, self.running, self._session.slide)
        self.busy = derived(lambda: bool(self._here.value), self._here)
        """Whether the slide in view is being analysed."""
        self.field_busy = derived(lambda: QUICK in (r.lane for r in self._here.value), self._here)
        """A small field need not wait for the whole slide, but only for the field before."""
        self.asked_for_album = Event[None]()

    def start(self, region: Region | None) -> None:
        """Analyse a region of the slide in view, or with None all of it or of its album."""
        slide = self._session.slide.value
        if slide is None or self.field_busy.value or (region is None and self.busy.value):
            return
        try:
            whole = request_in(self._session)
        except ScaleNeeded:
            ask_scale(self._bench, then=partial(self.start, region))
            return
        except HistoGUIError as error:
            self._bench.fail(error)
            return
        if region is None and self._session.album.value:
            self.asked_for_album.emit(None)
            return
        request = replace(whole, region=region, first=self._session.camera.value.region)
        bounds = slide.info.bounds
        mm2 = ((region or bounds).intersection(bounds) or bounds).mm2(request.mpp)
        if mm2 > _QUICK_MM2 and self.busy.value:
            self._bench.window.messages.tell(_UNDER_WAY)
            return
        title = f"The analysis of {request.slide.name}"
        lane, function = (QUICK, "analyse_field") if mm2 <= _QUICK_MM2 else (_LANE, "analyse")
        job = Job(title, f"histogui.analysis.run:{function}", {"request": request})
        self.run(job, [request.fingerprint], lambda _: None, lane=lane)

    def run[T](
        self,
        job: Job,
        fingerprints: Collection[str],
        then: Callable[[T], object],
        *,
        lane: str = _LANE,
        progress: Report = silent,
        failed: Failed | None = None,
        ended: Callable[[], object] = lambda: None,
    ) -> Cancel:
        """Run a job that adds to the results of these slides."""
        feed, began_s = self._bench.part(ResultsFeed), time.monotonic()

        def step(latest: Progress) -> None:
            if run in self._here.value and time.monotonic() > began_s + _UNWATCHED_S:
                feed.refresh()
            progress(latest)

        def end() -> None:
            feed.refresh(at_once=True)
            ended()
            self.running.set(tuple(other for other in self.running.value if other is not run))
            self.ended.emit(fingerprints)

        activities = self._bench.part(Activities)
        cancel = activities.run(job, then, lane=lane, progress=step, failed=failed, ended=end)
        run = Run(frozenset(fingerprints), lane, cancel)
        self.running.set((*self.running.value, run))
        return cancel

    def on(self, fingerprints: Collection[str]) -> tuple[Run, ...]:
        """The runs on any of these slides."""
        return tuple(r for r in self.running.value if not r.fingerprints.isdisjoint(fingerprints))

    def cancel_on(self, fingerprints: Collection[str]) -> None:
        for run in self.on(fingerprints):
            run.cancel()

    def cancel(self) -> None:
        for run in self._here.value:
            run.cancel()

    def _runs_here(self) -> tuple[Run, ...]:
        slide = self._session.slide.value
        return self.on([slide.info.fingerprint]) if slide else ()
