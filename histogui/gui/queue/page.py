"""The Queue page: adding slides, their order, and what became of each."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from histogui.gui.analysis.models import ModelChoice
from histogui.gui.analysis.scale import ScaleQuestion
from histogui.gui.library.choosing import choose_slide_folder, choose_slides
from histogui.gui.library.library import Library
from histogui.gui.library.opener import Opener
from histogui.gui.queue.entries import Key, State
from histogui.gui.queue.keeping import SlideQueue
from histogui.gui.queue.listing import Listing
from histogui.gui.queue.runner import QueueRunner
from histogui.gui.queue.standing import tally
from histogui.gui.shell.window import files_in
from histogui.gui.state.observable import follow
from histogui.gui.widgets import Elided, button, caption, column, frame, hint, label, row, styled
from histogui.gui.workbench import Workbench
from histogui.results import wording

_EMPTY = (
    "Slides that you add or drop here are analysed one after another, while you go on working. "
    "If you close HistoGUI, the queue goes on from there when you next open it."
)


class QueuePage(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._shelf = bench, bench.part(Library).shelf
        self._queue, self._runner = queue, runner = bench.part(SlideQueue), bench.part(QueueRunner)
        self.listing = Listing(bench)
        self.listing.itemActivated.connect(lambda: self._open())
        self._tally = Elided(role="muted")
        self._pause = button("Pause", lambda: queue.pause(not queue.line.value.paused))
        self._case, self.cases = QPushButton("Add a case"), QMenu(self)
        self._case.setMenu(self.cases)
        styled(self._case, "menu")
        self.cases.aboutToShow.connect(self._list_cases)
        model = ModelChoice(bench)
        model.wanted.listen(bench.part(ModelChoice).wanted.emit)
        top = row(
            column(label("Queue", "figure"), self._tally, gap=0),
            label("Analyse with", "muted"),
            model,
            button("Add slides…", self._add_slides),
            button("Add a folder…", self._add_folder),
            self._case,
        )
        top.setStretch(0, 1)
        self._offers: dict[QPushButton, Callable[[], object]] = {}
        chosen = self.listing.chosen
        below = row(
            self._offer("Open", self._open, lambda: len(chosen.value) == 1),
            self._offer("To the top", partial(self._move, None), lambda: chosen.value),
            self._offer("Up", partial(self._move, -1), lambda: chosen.value),
            self._offer("Down", partial(self._move, 1), lambda: chosen.value),
            self._offer("Remove", lambda: self._remove(chosen.value), lambda: chosen.value),
            None,
            self._offer("Set the scale…", self._ask_scale, self._unscaled, "primary"),
            self._offer("Try again", self._try_again, self._to_try_again),
            self._offer("Clear finished", lambda: self._remove(self._finished()), self._finished),
            self._pause,
        )
        self._full = frame(column(frame(column(self.listing, margin=8), "card"), below, gap=10))
        start = button("Add a folder of slides…", self._add_folder, "primary")
        self._empty = frame(column(None, hint(_EMPTY), row(None, start, None), None))
        layout = column(top, self._full, self._empty, gap=12, margin=(20, 16))
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.setAcceptDrops(True)
        follow(self._show, queue.line, runner.unscaled, chosen, self._shelf)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(files_in(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self._queue.add(files_in(event))

    def _offer(
        self, text: str, act: Callable[[], object], possible: Callable[[], object], role: str = ""
    ) -> QPushButton:
        made = button(text, act, role)
        self._offers[made] = possible
        return made

    def _show(self) -> None:
        line = self._queue.line.value
        self._full.setVisible(bool(line.entries))
        self._empty.setVisible(not line.entries)
        counts = tally(line, self._runner.unscaled.value) or "No slides"
        self._tally.setText(f"Paused · {counts}" if line.paused else counts)
        self._pause.setText("Resume" if line.paused else "Pause")
        self._pause.setEnabled(line.paused or bool(line.having(State.WAITING)))
        styled(self._pause, "primary" if line.paused else "")
        self._case.setEnabled(bool(self._shelf.value.cases))
        for offer, possible in self._offers.items():
            offer.setEnabled(bool(possible()))

    def _add_slides(self) -> None:
        if paths := choose_slides(self._bench, "Add slides to the queue"):
            self._queue.add(paths)

    def _add_folder(self) -> None:
        if folder := choose_slide_folder(self._bench, "Add a folder to the queue"):
            self._queue.add([folder])

    def _list_cases(self) -> None:
        shelf = self._shelf.value
        self.cases.clear()
        for case in shelf.cases:
            slides = shelf.slides_of(case)
            title = caption(f"{case.name} ({wording.counted(len(slides), 'slide')})")
            entry = self.cases.addAction(title, partial(self._queue.add_listed, slides))
            entry.setEnabled(bool(slides))

    def _open(self) -> None:
        for key in self.listing.chosen.value[:1]:
            self._bench.session.choose_task(key.task)
            self._bench.part(Opener).open([key.path])

    def _move(self, places: int | None) -> None:
        line = self._queue.line.value
        keys = set(self.listing.chosen.value)
        self._queue.line.set(line.with_moved(keys, places or -len(line.entries)))

    def _remove(self, keys: Collection[Key]) -> None:
        self._queue.line.set(self._queue.line.value.without(set(keys)))

    def _finished(self) -> list[Key]:
        return self._queue.line.value.having(State.FINISHED)

    def _to_try_again(self) -> list[Key]:
        """The chosen slides that have ended; if there are none, all that failed."""
        line = self._queue.line.value
        waiting = set(line.having(State.WAITING))
        ended = [key for key in self.listing.chosen.value if key not in waiting]
        return ended or line.having(State.FAILED)

    def _try_again(self) -> None:
        self._queue.line.set(self._queue.line.value.with_added(self._to_try_again()))

    def _unscaled(self) -> list[Key]:
        """The chosen slides that wait for a scale; if there are none, the first that does."""
        unscaled = self._runner.unscaled.value
        every = [
            key for key in self._queue.line.value.having(State.WAITING) if key.path in unscaled
        ]
        chosen = set(self.listing.chosen.value)
        return [key for key in every if key in chosen] or every[:1]

    def _ask_scale(self) -> None:
        first, *others = (self._runner.infos.value[key.path] for key in self._unscaled())
        also = {info.fingerprint for info in others}
        ScaleQuestion(self._bench, first, None, also, "that you selected").open()
