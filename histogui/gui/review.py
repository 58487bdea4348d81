"""The Review page: a toolbar, and four places for panels whose sizes are remembered."""

from typing import Literal

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from histogui.gui.shell.actions import Action, switch
from histogui.gui.shell.toolbar import Toolbar
from histogui.gui.state.observable import derived
from histogui.gui.widgets import column, frame
from histogui.gui.workbench import Workbench

Place = Literal["left", "centre", "bottom", "right"]
REVIEW = "Review"

_SIDES: dict[Place, tuple[str, str]] = {
    "left": ("Slides and summary", "F2"),
    "bottom": ("Gallery", "F3"),
    "right": ("Inspector", "F4"),
}


class ReviewPage(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        session, window = bench.session, bench.window
        self.active = derived(
            lambda: session.has_slide.value and window.page.value == REVIEW,
            session.has_slide,
            window.page,
        )
        """Whether a slide is in view: what an action on the slide is enabled by."""
        self.toolbar = Toolbar(bench.actions)
        self._places = {place: _splitter(Qt.Orientation.Vertical) for place in ("centre", *_SIDES)}
        self._middle = _splitter(Qt.Orientation.Vertical, *self._of("centre", "bottom"))
        self._left = column(gap=0)
        self._left.addWidget(self._places["left"], 1)
        sides: dict[Place, QWidget] = {**self._places, "left": frame(self._left)}
        self._across = _splitter(Qt.Orientation.Horizontal, sides["left"], self._middle)
        self._across.addWidget(self._places["right"])
        self._middle.setStretchFactor(0, 1)
        self._across.setStretchFactor(1, 1)
        layout = column(self.toolbar, self._across, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        self._sizes = bench.settings.remembered("panel_sizes", dict[str, str]())
        self._remembered = {"across": self._across, "middle": self._middle}
        self._remembered.update(self._places.items())
        for splitter in self._remembered.values():
            splitter.splitterMoved.connect(self._note_move)
        self._moved = False
        window.closing.listen(lambda _: self._remember())
        self._shown = {place: bench.settings.remembered(f"show_{place}", True) for place in _SIDES}
        for place, shown in self._shown.items():
            shown.watch(sides[place].setVisible)
        switches = (switch(title, self._shown[p], (key,)) for p, (title, key) in _SIDES.items())
        bench.actions.add(
            "View", *switches, Action("Reset the layout", self._reset), submenu="Panels"
        )
        window.add_page(REVIEW, self._arranged)

    def add(self, place: Place, panel: QWidget, stretch: int = 1) -> None:
        """Put a panel under those already in that place."""
        self._places[place].addWidget(panel)
        self._places[place].setStretchFactor(self._places[place].count() - 1, stretch)

    def pin(self, panel: QWidget) -> None:
        """Put a panel that sets its own height at the foot of the left side."""
        self._left.addWidget(panel)

    def _of(self, *places: Place) -> list[QSplitter]:
        return [self._places[place] for place in places]

    def _arranged(self) -> QWidget:
        self._default_sizes()
        for name, splitter in self._remembered.items():
            if state := self._sizes.value.get(name):
                splitter.restoreState(QByteArray.fromHex(str(state).encode()))
        return self

    def _default_sizes(self) -> None:
        self._across.setSizes([250, max(400, self.width() - 590), 340])
        self._places["left"].setSizes([190] + [450] * (self._places["left"].count() - 1))
        self._middle.setSizes([max(200, self._middle.height() - 172), 172])

    def _reset(self) -> None:
        for shown in self._shown.values():
            shown.set(True)
        self._default_sizes()
        self._moved = False
        self._sizes.set({})

    def _note_move(self) -> None:
        self._moved = True

    def _remember(self) -> None:
        if self._moved:
            states = {name: splitter.saveState() for name, splitter in self._remembered.items()}
            self._sizes.set({name: bytes(state.data()).hex() for name, state in states.items()})


def _splitter(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for part in parts:
        splitter.addWidget(part)
    return splitter
