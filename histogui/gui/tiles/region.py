"""What the model says of the region that the reader drew, as it arrives. No widgets."""

from contextlib import suppress

import numpy as np
from PySide6.QtCore import QTimer

from histogui.domain.drawing import Points
from histogui.domain.errors import HistoGUIError
from histogui.gui.analysis.feed import request_in
from histogui.gui.state.observable import Value, derived
from histogui.gui.voting.on_slide import SlideVoting
from histogui.gui.voting.witness import Witness
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.results.explanation import RegionOpinion
from histogui.results.request import Request

_PATIENCE_S = 120
_REST_MS = 200
"""A shape that is being dragged is not asked about."""


class DrawnRegion:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._region = bench, bench.part(SlideVoting).region
        self._session = session = bench.session
        sources = session.slide, session.entered_mpp, session.stain, session.model, session.models
        self.subject = derived(self._subject, self._region, session.model_shown, *sources)
        """None unless a region is selected, and a model of tiles may speak of it."""
        self.opinion = Value[RegionOpinion | str | None](None)
        """In words, why there is none; None while it is awaited."""
        self._asked: Job | None = None
        self._resting = QTimer(bench.window, singleShot=True, interval=_REST_MS)
        self._resting.timeout.connect(lambda: self.explain(None))
        self.subject.on_change(self._start_afresh)

    def explain(self, key: str | None) -> None:
        """Turn to the tile that is likeliest to be that label, with that label's heatmap."""
        if self.subject.value is None:
            return
        request, outline = self.subject.value

        def show(opinion: RegionOpinion | str) -> None:
            if isinstance(opinion, RegionOpinion):
                seen = opinion.heat.region if opinion.heat else opinion.place
                self._bench.part(Witness).saw("model", request.fingerprint, "tile", seen)
            self.opinion.set(opinion)

        def end() -> None:
            if self.opinion.value is None and self._asked is job:  # it failed, and has said why
                self.opinion.set("The model could not read this region.")

        arguments = {"request": request, "outline": np.array(outline), "key": key}
        job = Job("The heatmap", "histogui.analysis.regions:explain_region", arguments, _PATIENCE_S)
        self._asked = job
        self._bench.background.run(job, show, topic=self, ended=end)

    def _subject(self) -> tuple[Request, Points] | None:
        session, region, model = self._session, self._region.value, self._session.model.value
        tiled = model is not None and model.card.task.unit == "tile"
        if region and tiled and session.slide.value and session.model_shown.value:
            with suppress(HistoGUIError):  # Analyse says why, if it is asked
                return request_in(session), region
        return None

    def _start_afresh(self) -> None:
        self._bench.background.drop(self)
        self._asked = None
        self.opinion.set(None)
        self._resting.start()
