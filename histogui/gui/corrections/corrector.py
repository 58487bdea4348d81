"""Makes the reader's corrections, and says how each went. No widgets."""

from collections.abc import Callable

from histogui.domain.corrections import Slip
from histogui.domain.drawing import Correction, Points
from histogui.gui.library.library import Library
from histogui.gui.state.observable import Value
from histogui.gui.workbench import Workbench
from histogui.project.patches import Patch
from histogui.project.store import Project
from histogui.results import correcting, wording
from histogui.results.results import Results

_DONE = {
    "add": "Added",
    "delete": "Deleted",
    "redraw": "Redrew",
    "split": "Split",
    "merge": "Merged",
}


class Corrector:
    def __init__(self, bench: Workbench) -> None:
        self._session, self._background = bench.session, bench.background
        self._library = bench.part(Library)
        self.outcome = Value[str | Slip]("")
        """Of the last attempt."""
        self._new: Points | None = None
        self._session.results.watch(self._select_new)
        self._session.slide.on_change(self._forget)

    def correct[T](self, how: Callable[[Project, Results, T], Correction], what: T) -> None:
        """`how` is one of the functions in `results.correcting`."""
        if results := self._session.results.value:
            self._session.detections_shown.set(True)
            self._library.use(
                lambda project: _or_slip(lambda: how(project, results, what)), self._tell
            )

    def vouch(self) -> None:
        """For the outlines that are now in the marked rectangle."""
        session = self._session
        results, slide, region = session.results.value, session.slide.value, session.marked.value
        if not (results and slide and region):
            self.outcome.set(Slip("First press R and draw a rectangle around what you corrected."))
            return

        def save(patch: Patch | Slip) -> None:
            if isinstance(patch, Slip):
                self.outcome.set(patch)
            else:
                self._library.use(
                    lambda project: len(correcting.vouch(project, results, patch).outlines),
                    lambda count: self.outcome.set(
                        f"Kept for training, with {wording.nuclei(count)}."
                    ),
                )

        session.detections_shown.set(True)
        self._background.read(
            lambda: _or_slip(lambda: correcting.read_region(results, slide, region)), save
        )

    def _tell(self, made: Correction | Slip) -> None:
        if isinstance(made, Slip):
            self.outcome.set(made)
        else:
            self._new = made.added[0] if len(made.added) == 1 else None  # rings would hide a cut
            count = wording.nuclei(len(made.removed or made.added))
            self.outcome.set(f"{_DONE[made.kind]} {count}. Ctrl+Z takes that back.")

    def _select_new(self, results: Results | None) -> None:
        for id, ring in results.drawn.items() if results else ():
            if ring == self._new:
                self._new = None
                self._session.selection.set((id,))

    def _forget(self) -> None:
        self._new = None
        self.outcome.set("")


def _or_slip[T](work: Callable[[], T]) -> T | Slip:
    """A slip is told beside the tools. Any other failure goes the usual, louder way."""
    try:
        return work()
    except Slip as slip:
        return slip
