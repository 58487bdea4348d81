"""How unsure the chosen model is of each slide of the project. No widgets."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from histogui.analysis.listed import request_of
from histogui.catalog.model import Model
from histogui.domain.errors import HistoGUIError
from histogui.gui.analysis.runs import Analyses
from histogui.gui.library.library import Library
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.workbench import Workbench
from histogui.project.cases import SlideEntry
from histogui.results.doubt import doubt
from histogui.results.reader import read_results
from histogui.results.request import Request, results_folder

_Known = dict[SlideEntry, tuple[Request, int, float | None]]
"""With when the results file was last written, so that only a changed one is read again."""


class Doubts:
    def __init__(self, bench: Workbench) -> None:
        self._background, self._shelf = bench.background, bench.part(Library).shelf
        self._session = session = bench.session
        self.wanted = bench.settings.remembered("uncertain_first", False)
        self.in_force = derived(
            lambda: self.wanted.value and session.model_shown.value,
            self.wanted,
            session.model_shown,
        )
        self.shares = Value[dict[str, float]]({})
        """By fingerprint, for the slides that have been analysed; empty unless `in_force`."""
        self._known: _Known = {}
        for source in (session.model, session.models, self.in_force):
            source.on_change(self._start_afresh)
        follow(self._read, self._shelf, bench.part(Analyses).running)

    def _start_afresh(self) -> None:
        self._known = {}
        self.shares.set({})
        self._read()

    def _read(self) -> None:
        model, models = self._session.model.value, self._session.models.value
        self._background.drop(self)
        if model and self.in_force.value:
            work = partial(_read, self._shelf.value.slides, model, models, self._known)
            self._background.read(work, self._show, topic=self)

    def _show(self, known: _Known) -> None:
        self._known = known
        shares = {entry.fingerprint: share for entry, (_, _, share) in known.items()}
        self.shares.set({slide: share for slide, share in shares.items() if share is not None})


def _read(
    entries: Iterable[SlideEntry], model: Model, models: tuple[Model, ...], before: _Known
) -> _Known:
    known: _Known = {}
    for entry in (entry for entry in entries if results_folder(entry.fingerprint).exists()):
        earlier = before.get(entry)
        request = earlier[0] if earlier else request_of(entry, model, models)
        with suppress(HistoGUIError, OSError):  # opening that slide says what is wrong
            if request:
                written = request.path.stat().st_mtime_ns
                if earlier and earlier[1] == written:
                    known[entry] = earlier
                elif results := read_results(request):
                    known[entry] = request, written, doubt(results)
    return known
