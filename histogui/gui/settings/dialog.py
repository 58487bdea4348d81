"""The Settings dialog."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame

from histogui import storage
from histogui.domain.errors import HistoGUIError, sentence
from histogui.gui.library.library import Library
from histogui.gui.paths import choose_folder
from histogui.gui.question import Question, text_field, typed_number
from histogui.gui.settings.moving import is_taken, place_within
from histogui.gui.settings.restart import move_and_restart
from histogui.gui.state.observable import Value, follow
from histogui.gui.widgets import Part, button, column, frame, label, row, styled
from histogui.gui.workbench import Workbench
from histogui.project.store import default_folder
from histogui.results import trimming
from histogui.storage import Kind

_PROJECTS = "The default project is here. Each other project stays in the folder that you gave it."
_RESULTS = (
    "Past that, the slides that were opened longest ago lose their results, and can be analysed "
    "again. Votes, drawings and whatever was used in the last hour always stay."
)
_MODELS = "The models that your lab has trained or imported, and their approvals."
_MOVES = "What is in {} will be moved here."
_TAKEN = "What is here already will be used. What is in {} stays there."
_ABSENT = "Nothing was found in {}, so nothing will be moved."
_RESTARTS = "HistoGUI closes to move its files, and opens again. Work that is running is stopped."


class Place(QFrame):
    """One folder, and the wish to have it elsewhere."""

    def __init__(self, bench: Workbench, kind: Kind, title: str, *about: Part) -> None:
        super().__init__()
        self._background, self._kind, self._title = bench.background, kind, title
        self.present = storage.in_force().folder(kind)
        self.wanted = Value(self.present)
        self.note = Value("")
        """What the wish would do, or why it cannot be granted."""
        path, note = label(role="strong", wrap=True), label(role="caution", wrap=True)
        path.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.wanted.watch(lambda folder: path.setText(str(folder)))
        links = [button("Show", self._show, "link"), button("Change…", self._choose, "link")]
        if kind in storage.in_force().moved:
            standard = partial(self.wish, storage.Storage().folder(kind))
            links.append(button("Move back", standard, "link"))
        heading = row(label(title.upper(), "heading"), None, *links, gap=0)
        self.setLayout(column(heading, path, note, *about, gap=4, margin=(14, 10)))
        styled(self, "card")
        self.note.watch(note.setText)
        self.note.watch(lambda text: note.setVisible(bool(text)))

    def wish(self, chosen: Path) -> None:
        target = place_within(chosen, self._kind)

        def consider() -> tuple[Path, str]:
            if target == self.present:
                return target, ""
            try:
                stays = is_taken(target) and self._kind != "results"
            except HistoGUIError as error:
                return self.present, sentence(error)
            except OSError:
                return self.present, f"{chosen} cannot be written to; choose another folder."
            note = _TAKEN if stays else _MOVES if self.present.is_dir() else _ABSENT
            return target, note.format(self.present)

        self._background.read(consider, lambda verdict: self._settle(*verdict), topic=self)

    def _settle(self, target: Path, note: str) -> None:
        self.wanted.set(target)
        self.note.set(note)

    def _choose(self) -> None:
        if chosen := choose_folder(self, f"{self._title}: choose a folder"):
            self.wish(chosen)

    def _show(self) -> None:
        def nearest() -> Path:
            return next(p for p in (self.present, *self.present.parents, Path.home()) if p.is_dir())

        self._background.read(nearest, lambda p: QDesktopServices.openUrl(QUrl.fromLocalFile(p)))


class SettingsDialog(Question):
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.cap = text_field(f"{storage.in_force().results_cap_gb:g}")
        self.cap.setAccessibleName("The most disk for results, in GB")
        self.cap.setFixedWidth(70)
        used, restarts = label(role="muted"), label(_RESTARTS, "muted", wrap=True)
        cap = row(label("Keep at most"), self.cap, label("GB"), None, used)
        projects = _PROJECTS
        if (here := bench.part(Library).folder.value) not in (None, default_folder()):
            projects += f" The open one is {here}."
        self.places: dict[Kind, Place] = {
            "project": Place(bench, "project", "Projects", _said(projects)),
            "results": Place(bench, "results", "Results", frame(cap), _said(_RESULTS)),
            "models": Place(bench, "models", "Trained models", _said(_MODELS)),
        }
        parts = column(*self.places.values(), gap=8), restarts
        super().__init__(
            bench.window, "Settings", *parts, confirm="Save", answer=self._save, width=640
        )

        def show_moves() -> None:
            self.confirm.setText("Move and restart" if self._moves() else "Save")
            restarts.setVisible(bool(self._moves()))
            QTimer.singleShot(0, self, self._fit)  # once the layouts have taken the change in

        for place in self.places.values():
            follow(show_moves, place.wanted, place.note)
        bench.background.read(
            trimming.size_gb, lambda gb: used.setText(f"{gb:.2f} GB in use"), topic=self
        )
        self.finished.connect(self._drop_requests)

    def _moves(self) -> dict[Kind, Path]:
        places = self.places.items()
        return {kind: p.wanted.value for kind, p in places if p.wanted.value != p.present}

    def _save(self) -> None:
        bench, moves, cap_gb = self._bench, self._moves(), typed_number(self.cap)
        if not 0 < cap_gb < math.inf:
            raise HistoGUIError("Give the results’ limit as a number of GB above 0, such as 20.")

        def keep() -> None:
            storage.save(replace(storage.read(), results_cap_gb=cap_gb))

        def kept(_: None) -> None:
            if moves:
                move_and_restart(bench, moves)
            else:
                bench.background.read(trimming.trim)

        bench.background.write(keep, kept)

    def _drop_requests(self) -> None:
        for topic in (self, *self.places.values()):
            self._bench.background.drop(topic)


def _said(text: str) -> Part:
    return label(text, "muted", wrap=True)
