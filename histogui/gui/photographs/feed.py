"""Keeps the session's album in step with the case in view, and analyses all of it in one go."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from histogui.analysis.listed import request_of
from histogui.catalog.model import Model
from histogui.domain.drawing import CorrectedRegion, Correction
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Case
from histogui.domain.progress import Progress
from histogui.domain.vote import Adjudication, Vote
from histogui.gui.analysis.runs import Analyses
from histogui.gui.library.library import Library
from histogui.gui.library.opener import Opener
from histogui.gui.library.project_state import ProjectState
from histogui.gui.library.shelf import Shelf, read_shelf
from histogui.gui.state.album import Album
from histogui.gui.state.observable import Value
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.jobs.worker import WorkerLost
from histogui.project.cases import SlideEntry
from histogui.project.store import Project
from histogui.results import wording
from histogui.results.human import Overlaid, human_work, read_overlaid
from histogui.results.request import Request

_ANALYSE_EACH = "histogui.analysis.batch:analyse_each"


@dataclass(frozen=True)
class _Subject:
    project: Path
    case: Case
    entries: tuple[SlideEntry, ...]
    model: Model
    models: tuple[Model, ...]


@dataclass(frozen=True)
class Page:
    """Of one photograph. It has no request while it is missing or has no scale."""

    request: Request | None
    reading: Overlaid | None = None


class AlbumFeed:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._session = bench, bench.session
        self._library, session = bench.part(Library), bench.session
        self._subject = Value[_Subject | None](None)
        self._pages: dict[str, Page] = {}
        self._stale: set[str] = set()
        self._reading = False
        self._subject.watch(self._start_afresh)
        for source in (self._library.shelf, session.model, session.models):
            source.on_change(self._choose)
        session.slide.on_change(self._follow_slide)
        session.results.watch(lambda r: self._refresh([r.request.fingerprint] if r else []))
        session.asked_to_turn.listen(self._turn)
        self._library.state.watch(self._follow_project)
        bench.part(Analyses).ended.listen(self._refresh)
        bench.part(Analyses).asked_for_album.listen(lambda _: self._analyse())

    def _follow_slide(self) -> None:
        if self._session.slide.value:
            self._choose()
        else:  # which may be only for the moment between two photographs
            self._bench.background.post(self._choose)

    def _choose(self) -> None:
        session, library = self._session, self._library
        shelf, folder = library.shelf.value, library.folder.value
        slide, model, subject = session.slide.value, session.model.value, None
        case = shelf.case_of(slide.info.fingerprint) if slide else None
        if case and case.pooled and model and folder:
            subject = _Subject(
                folder, case, tuple(shelf.slides_of(case)), model, session.models.value
            )
        self._subject.set(subject)

    def _start_afresh(self, subject: _Subject | None) -> None:
        self._pages, self._stale = {}, set()
        if subject is None:
            self._session.album.set(None)
            return
        fingerprints = tuple(entry.fingerprint for entry in subject.entries)
        self._session.album.set(Album(subject.case.name, fingerprints, (None,) * len(fingerprints)))
        self._refresh(fingerprints)

    def _follow_project(self, state: ProjectState | None) -> None:
        album = self._session.album.value
        if album and state and state.touches(Vote, Adjudication, Correction, CorrectedRegion):
            self._refresh([slide for slide in album.fingerprints if state.touches_slide(slide)])

    def _refresh(self, fingerprints: Collection[str] = ()) -> None:
        subject, before = self._subject.value, self._pages
        self._stale.update(fingerprints)
        if self._reading or not (subject and self._stale):
            return
        stale, self._stale, self._reading = self._stale, set(), True

        def show(pages: dict[str, Page]) -> None:
            if self._pages is before and (album := self._session.album.value):
                self._pages = before | pages
                read = (self._pages.get(slide, Page(None)).reading for slide in album.fingerprints)
                found = (reading.results if reading else None for reading in read)
                self._session.album.set(replace(album, results=tuple(found)))

        def go_on() -> None:
            self._reading = False
            self._refresh()

        self._bench.background.read(partial(_read, subject, stale, before), show, ended=go_on)

    def _turn(self, fingerprint: str) -> None:
        if entry := self._library.shelf.value.entry(fingerprint):
            self._bench.part(Opener).open_listed(entry)

    def _analyse(self) -> None:
        subject = self._subject.value
        assert subject is not None

        def plan(shelf: Shelf) -> None:
            entries, models = shelf.slides_of(subject.case), (subject.model, subject.models)
            self._bench.background.read(
                lambda: [request_of(entry, *models) for entry in entries],
                partial(self._run, entries),
            )

        self._library.use(read_shelf, plan)  # afresh, since a scale may only just have been given

    def _run(self, entries: list[SlideEntry], planned: list[Request | None]) -> None:
        requests = [request for request in planned if request]
        unscaled = [
            f"{entry.name} is missing or has no scale; choose it in the list to put that right."
            for entry, request in zip(entries, planned, strict=True)
            if request is None
        ]
        self._run_each(requests, unscaled)

    def _run_each(self, requests: list[Request], earlier_failures: list[str]) -> None:
        slides, in_hand = [request.fingerprint for request in requests], 0

        def step(progress: Progress) -> None:
            nonlocal in_hand
            in_hand = progress.done
            self._refresh(slides[max(0, in_hand - 1) : in_hand])

        def go_on(error: BaseException) -> None:
            if isinstance(error, WorkerLost) and requests:
                lost = f"The analysis of {requests[in_hand].slide.name} ended abruptly; try again."
                # From the start: what is finished is passed over, and what failed is told again.
                others = requests[:in_hand] + requests[in_hand + 1 :]
                self._run_each(others, [*earlier_failures, lost])
            else:
                self._bench.fail(error)

        def done(failures: list[str]) -> None:
            if failures := earlier_failures + failures:
                count = wording.counted(len(failures), "photograph")
                self._bench.fail(HistoGUIError(f"{count} could not be analysed: {failures[0]}"))

        job = Job("The analysis of the case", _ANALYSE_EACH, {"requests": requests})
        self._bench.part(Analyses).run(job, slides, done, progress=step, failed=go_on)


def _read(subject: _Subject, stale: set[str], before: dict[str, Page]) -> dict[str, Page]:
    def page(project: Project, entry: SlideEntry) -> Page:
        known = before.get(entry.fingerprint)
        known = known or Page(request_of(entry, subject.model, subject.models))
        if (request := known.request) is None:
            return known
        work = partial(human_work, project, request)
        return Page(request, read_overlaid(request, work, known.reading))

    with Project.read(subject.project) as project:
        return {e.fingerprint: page(project, e) for e in subject.entries if e.fingerprint in stale}
