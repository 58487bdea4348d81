"""Has the model look at each nucleus that a reader drew. Until then its outline is dashed."""

import numpy as np
from PySide6.QtGui import QPainter

from histogui.domain.drawing import Points
from histogui.gui.analysis.feed import ResultsFeed
from histogui.gui.drawing.painting import WHITE
from histogui.gui.state.camera import Camera
from histogui.gui.state.session import Notice
from histogui.gui.viewer.parts import stroke
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.results.results import Results

_TOPIC = "unclassified"


class Classifying:
    def __init__(self, bench: Workbench) -> None:
        self._session, self._background = bench.session, bench.background
        self._feed = bench.part(ResultsFeed)
        self._asked: set[Points] = set()
        """Each is asked about once, so that a failure is not repeated at every reading."""
        self._session.results.watch(self._ask)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        results = self._session.results.value
        if results and self._session.detections_shown.value:
            for ring in results.awaiting:
                if camera.region.contains(*ring[0]):
                    stroke(painter, np.array(ring), camera, WHITE, 1.5, dashed=True)

    def _ask(self, results: Results | None) -> None:
        self._asked &= set(results.awaiting if results else ())
        if not self._asked:
            self._session.notify(_TOPIC, None)
        new = [ring for ring in results.awaiting if ring not in self._asked] if results else []
        if not (results and new):
            return
        self._asked.update(new)
        answers: list[None] = []

        def ended() -> None:
            if answers:
                self._feed.refresh(at_once=True)
            elif self._asked.intersection(new):
                text = "The dashed nuclei could not be classified, and are not counted."
                self._session.notify(_TOPIC, Notice(text, "Try again", self._retry))

        arguments = {"request": results.request, "drawn": new}
        job = Job("Classifying the drawn nuclei", "histogui.analysis.explain:classify", arguments)
        self._background.run(job, answers.append, ended=ended)

    def _retry(self) -> None:
        self._asked.clear()
        self._ask(self._session.results.value)
