"""Starting and stopping analyses. One goes on while the reader turns to another slide."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import TypeVar

from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report, silent
from histogui.domain.region import Region
from histogui.gui.activity import Activities
from histogui.gui.analysis.feed import ResultsFeed, request_in
from histogui.gui.analysis.scale import ask_scale
from histogui.gui.background import QUICK, Cancel
from histogui.gui.state.observable import Event, Value, derived
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.slides import ScaleNeeded

T = TypeVar("T")

_QUICK_MM2 = 1.5
"""More than this would keep heatmaps waiting, and gets a worker of its own."""


class Analyses:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._session = bench, bench.session
        self.running = Value[dict[str, Cancel]]({})
        """By the slide's fingerprint."""
        self.busy = derived(lambda: bool(self._run_here()), self.running, self._session.slide)
        """Whether the slide in view is being analysed."""
        self.asked_for_album = Event[None]()

    def start(self, region: Region | None) -> None:
        """Analyse a region of the slide in view, or with None all of it or of its album."""
        slide = self._session.slide.value
        if slide is None or self.busy.value:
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
        mm2 = ((region or bounds).intersection(bounds) or bounds).area * (request.mpp / 1000) ** 2
        title = f"The analysis of {request.slide.name}"
        job = Job(title, "histogui.analysis.run:analyse", {"request": request})
        self.run(job, [request.fingerprint], lambda _: None, quick=mm2 <= _QUICK_MM2)

    def run(
        self,
        job: Job,
        fingerprints: Collection[str],
        then: Callable[[T], object],
        *,
        quick: bool = False,
        progress: Report = silent,
        ended: Callable[[], object] = lambda: None,
    ) -> None:
        """Run a job that adds to the results of these slides."""
        feed = self._bench.part(ResultsFeed)

        def step(latest: Progress) -> None:
            feed.refresh()
            progress(latest)

        def end() -> None:
            feed.refresh(at_once=True)
            ended()
            self.running.set({k: v for k, v in self.running.value.items() if v is not cancel})

        lane = QUICK if quick else "analysis"
        cancel = self._bench.part(Activities).run(job, then, lane=lane, progress=step, ended=end)
        self.running.set(self.running.value | dict.fromkeys(fingerprints, cancel))

    def cancel_on(self, fingerprints: Collection[str]) -> None:
        for fingerprint, cancel in self.running.value.items():
            if fingerprint in fingerprints:
                cancel()

    def cancel(self) -> None:
        if cancel := self._run_here():
            cancel()

    def _run_here(self) -> Cancel | None:
        slide = self._session.slide.value
        return self.running.value.get(slide.info.fingerprint) if slide else None
