"""Keeps the session's results in step with the file of its slide, scale and model."""

import time
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer

from histogui.analysis.scan import request_for
from histogui.domain.errors import HistoGUIError
from histogui.gui.analysis.models import segmenter
from histogui.gui.state.observable import derived
from histogui.gui.state.session import Session
from histogui.gui.workbench import Workbench
from histogui.results.reader import Results, read_results
from histogui.results.request import Request

_LEAST_REST_S = 0.2
_REST_PER_WORK = 6
"""A reading costs more as results grow, and must leave the cores to the analysis."""


def request_in(session: Session) -> Request:
    """For the whole of the session's slide. Raises what stands in the way."""
    slide, model, outliner = session.slide.value, session.model.value, segmenter(session)
    assert slide is not None
    if model is None or (model.card.task.unit == "nucleus" and outliner is None):
        raise HistoGUIError("A model is missing from this installation; install HistoGUI again.")
    return request_for(slide.info, model, outliner, session.entered_mpp.value)


class ResultsFeed(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.window)
        self._session = session = bench.session
        self._background = bench.background
        self._resting = QTimer(self, singleShot=True)
        self._resting.timeout.connect(self._catch_up)
        self._reading = self._behind = self._hurried = False
        sources = session.slide, session.entered_mpp, session.model, session.models
        self._request = derived(self._possible_request, *sources)
        self._request.on_change(self._start_afresh)

    @property
    def settled(self) -> bool:
        return not (self._reading or self._behind)

    def refresh(self, *, at_once: bool = False) -> None:
        """Say that the file may have grown."""
        self._behind = True
        self._hurried |= at_once
        self._catch_up()

    def _possible_request(self) -> Request | None:
        with suppress(HistoGUIError):  # Analyse says why, if it is asked
            return request_in(self._session) if self._session.slide.value else None
        return None

    def _start_afresh(self) -> None:
        self._background.drop(self)
        self._session.forget_results()
        self.refresh(at_once=True)

    def _catch_up(self) -> None:
        if self._reading or not self._behind or (self._resting.isActive() and not self._hurried):
            return
        self._behind = self._hurried = False
        request, earlier = self._request.value, self._session.results.value
        if request is None:
            return
        self._reading, started = True, time.monotonic()

        def rest() -> None:
            self._reading = False
            rest_s = max(_LEAST_REST_S, _REST_PER_WORK * (time.monotonic() - started))
            self._resting.start(round(1000 * rest_s))
            self._catch_up()

        show = self._session.results.set
        self._background.read(lambda: _read(request, earlier), show, topic=self, ended=rest)


def _read(request: Request, earlier: Results | None) -> Results | None:
    results = read_results(request, earlier)
    if results is None or not results.areas:
        return None
    _ = results.calls, results.groups  # worked out here, so that the UI thread only looks them up
    return results
