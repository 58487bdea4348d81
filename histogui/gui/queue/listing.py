"""The queue's slides in a list, each with how it stands."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from histogui.gui.queue.entries import Entry, Key, State
from histogui.gui.queue.keeping import SlideQueue
from histogui.gui.queue.runner import QueueRunner
from histogui.gui.queue.standing import NEEDS_SCALE, standing
from histogui.gui.state.observable import Value, follow
from histogui.gui.theme import colour
from histogui.gui.widgets import tooltip
from histogui.gui.workbench import Workbench

_COLUMNS = {"Slide": 230, "Model": 215, "Status": 115, "": 0}
_TONES = {"Waiting": "muted", "Finished": "text", "Failed": "danger", NEEDS_SCALE: "warning"}


class Listing(QTreeWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session = session = bench.session
        self._line, self._runner = bench.part(SlideQueue).line, bench.part(QueueRunner)
        self._rows: dict[Key, QTreeWidgetItem] = {}
        self._shown: dict[Key, tuple[str, ...]] = {}
        self.chosen = Value[tuple[Key, ...]](())
        self.setAccessibleName("Queue of slides")
        self.setHeaderLabels(list(_COLUMNS))
        for number, width in enumerate(_COLUMNS.values()):
            self.setColumnWidth(number, width)
        self.header().setSectionsMovable(False)
        self.header().setSectionResizeMode(len(_COLUMNS) - 1, QHeaderView.ResizeMode.Stretch)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemSelectionChanged.connect(self._note_choice)
        runner = self._runner
        sources = self._line, runner.running, runner.unscaled, session.models, session.model_shown
        follow(self._show, *sources)

    def choose(self, keys: tuple[Key, ...]) -> None:
        self.blockSignals(True)  # else each row would set off all that depends on the choice
        self.clearSelection()
        rows = [self._rows[key] for key in keys if key in self._rows]
        if rows:
            self.setCurrentItem(rows[0])
        for each in rows:
            each.setSelected(True)
        self.blockSignals(False)
        self._note_choice()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.topLevelItemCount():
            self._shown = {}  # a row keeps a copy of its colour
            self._show()

    def _note_choice(self) -> None:
        self.chosen.set(tuple(key for key, each in self._rows.items() if each.isSelected()))

    def _show(self) -> None:
        entries = dict(self._line.value.entries)
        if list(entries) != list(self._rows):
            self._lay_out(list(entries))
        for key, entry in entries.items():
            texts = self._texts(key, entry)
            if self._shown.get(key) != texts:
                self._shown[key], each = texts, self._rows[key]
                for number, text in enumerate(texts):
                    each.setText(number, text)
                each.setToolTip(0, tooltip(str(key.path)))
                each.setToolTip(3, tooltip(texts[3]) if texts[3] else "")
                each.setForeground(2, colour(_TONES.get(texts[2], "accent")))

    def _lay_out(self, keys: list[Key]) -> None:
        chosen, scrolled = self.chosen.value, self.verticalScrollBar().value()
        self._rows, self._shown = {}, {}
        self.clear()
        self._rows = {key: QTreeWidgetItem(self) for key in keys}
        self.verticalScrollBar().setValue(scrolled)
        self.choose(chosen)

    def _texts(self, key: Key, entry: Entry) -> tuple[str, ...]:
        runner, session = self._runner, self._session
        titles = {model.card.task.name: model.card.task.title for model in session.models.value}
        status, note = standing(key, entry, runner.unscaled.value), entry.note
        if runner.running.value and runner.running.value[0] == key:
            status = f"Analysing, {runner.running.value[1]}%"
        elif status == NEEDS_SCALE:
            note = f"It {runner.infos.value[key.path].scale_problem}. The others go on meanwhile."
        elif entry.state == State.FINISHED and not session.model_shown.value:
            note = ""  # it may tell what the model thinks
        return key.path.name, titles.get(key.task, key.task), status, _short(note, key)


def _short(note: str, key: Key) -> str:
    return note.replace(str(key.path), key.path.name)
