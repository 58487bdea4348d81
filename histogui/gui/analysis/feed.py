"""Keeps the session's results in step with the file of its slide, scale and model, and with
what readers have done to them."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from histogui.allocator import return_freed_memory
from histogui.analysis.listed import segmenter
from histogui.analysis.scan import request_for
from histogui.domain.drawing import CorrectedRegion, Correction
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Sameness
from histogui.domain.vote import Adjudication, Vote
from histogui.gui.library.library import Library
from histogui.gui.library.project_state import ProjectState
from histogui.gui.state.observable import derived, follow
from histogui.gui.state.session import Session
from histogui.gui.workbench import Workbench
from histogui.project.store import Project
from histogui.results.human import HumanWork, Overlaid, human_work, read_overlaid
from histogui.results.request import Request
from histogui.results.screening import screener_among
from histogui.results.store import DamagedResults

_SETTLING_MS = 1500
"""By then the panels have taken up a new reading, and the one before it is freed."""
_LEAST_REST_S = 0.2
_REST_PER_WORK = 6
"""A reading costs more as results grow, and must leave the cores to the analysis."""


def request_in(session: Session) -> Request:
    """For the whole of the session's slide. Raises what stands in the way."""
    slide, model, models = session.slide.value, session.model.value, session.models.value
    outliner = segmenter(models)
    assert slide is not None
    if model is None or (model.card.task.unit == "nucleus" and outliner is None):
        raise HistoGUIError("A model is missing from this installation; install HistoGUI again.")
    screener = screener_among(models, model.card.task)
    request = request_for(slide.info, model, outliner, session.entered_mpp.value, screener)
    return replace(request, stain=session.stain.value)


class ResultsFeed(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.window)
        self._session = session = bench.session
        self._background = bench.background
        self._library = bench.part(Library)
        self._last: Overlaid | None = None
        self._edition = self._last_edition = 0
        """Of the project's work: now, and in the last reading."""
        self._resting = QTimer(self, singleShot=True)
        self._resting.timeout.connect(self._catch_up)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self._work_ahead)
        self._reading = self._behind = self._hurried = False
        follow(self._find_stain, session.slide, self._library.shelf)
        sources = session.slide, session.entered_mpp, session.stain, session.model, session.models
        self._request = derived(self._possible_request, *sources)
        self._request.on_change(self._start_afresh)
        self._library.state.watch(self._follow_project)
        self._background.failed.listen(self._forget_if_damaged)

    @property
    def settled(self) -> bool:
        return not (self._reading or self._behind)

    def refresh(self, *, at_once: bool = False) -> None:
        """Say that the file may have grown."""
        self._behind = True
        self._hurried |= at_once
        self._catch_up()

    def _find_stain(self) -> None:
        slide, shelf = self._session.slide.value, self._library.shelf.value
        entry = shelf.entry(slide.info.fingerprint) if slide else None
        self._session.stain.set(entry.stain if entry else "")

    def _possible_request(self) -> Request | None:
        with suppress(HistoGUIError):  # Analyse says why, if it is asked
            return request_in(self._session) if self._session.slide.value else None
        return None

    def _follow_project(self, state: ProjectState | None) -> None:
        corrected = state is None or state.touches(Correction, CorrectedRegion)
        if corrected or (state and state.touches(Vote, Adjudication, Sameness)):
            self._edition += 1
            self.refresh(at_once=corrected)

    def _forget_if_damaged(self, error: BaseException) -> None:
        if isinstance(error, DamagedResults):
            self._last = None
            self._session.forget_results()

    def _start_afresh(self) -> None:
        self._background.drop(self)
        self._last = None
        self._session.forget_results()
        self.refresh(at_once=True)

    def _catch_up(self) -> None:
        if self._reading or not self._behind or (self._resting.isActive() and not self._hurried):
            return
        self._behind = self._hurried = False
        request, folder = self._request.value, self._library.folder.value
        if request is None:
            return
        self._reading, started = True, time.monotonic()

        def rest() -> None:
            self._reading = False
            rest_s = _REST_PER_WORK * (time.monotonic() - started) * _recurs(last, self._last)
            self._resting.start(round(1000 * max(_LEAST_REST_S, rest_s)))
            self._catch_up()

        last, edition = self._last, self._edition
        unchanged = last.work if last and self._last_edition == edition else None
        read = partial(read_overlaid, request, lambda: unchanged or _work_in(folder, request), last)
        self._background.read(read, partial(self._show, edition), topic=self, ended=rest)

    def _show(self, edition: int, reading: Overlaid | None) -> None:
        self._last, self._last_edition, session = reading, edition, self._session
        results = reading.results if reading else None
        chosen = session.selection.value if results is not session.results.value else ()
        if gone := {id for id in chosen if not results or results.row_of(id) is None}:
            session.selection.set(tuple(id for id in chosen if id not in gone))
        session.results.set(results)
        self._settling.start()

    def _work_ahead(self) -> None:
        """A second's work for a million nuclei, which sorting by it would otherwise wait for."""
        results = self._session.results.value
        if results and results.card.task.unit == "nucleus" and self.settled:
            self._background.read(lambda: results.nearest_um)
            self._background.read(return_freed_memory)  # of the reading before


def _recurs(before: Overlaid | None, after: Overlaid | None) -> bool:
    """Whether a reading was of a file that is growing, or of one more vote that changed nothing."""
    return bool(before and after and (after is before or after.found is not before.found))


def _work_in(folder: Path | None, request: Request) -> HumanWork:
    if folder is None:
        return HumanWork()
    # Not through the library, where a vote would queue behind.
    with Project.read(folder) as project:
        return human_work(project, request)
