"""Previous and Next, for a page that shows one item at a time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QWidget

from histogui.gui.widgets import button, label, row

_KEYS = {"Return": 1, "Enter": 1, "Right": 1, "Shift+Return": -1, "Left": -1}


class Stepper(QFrame):
    """Its keys work while `page` is in view."""

    def __init__(self, page: QWidget, step: Callable[[int], object]) -> None:
        super().__init__()
        self._place = label(role="muted")
        self._back, self._on = (
            button("Previous", partial(step, -1)),
            button("Next", partial(step, 1)),
        )
        self._back.setToolTip("Shift+Enter")
        self._on.setToolTip("Enter")
        self.setLayout(row(self._back, self._place, self._on, gap=12))
        for key, places in _KEYS.items():
            QShortcut(QKeySequence(key), page).activated.connect(partial(step, places))

    def show_place(self, place: int, count: int) -> None:
        self._place.setText(f"{place + 1:,} of {count:,}" if place < count else "End")
        self._back.setEnabled(place > 0)
        self._on.setEnabled(place < count)
