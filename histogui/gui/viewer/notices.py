"""The session's notices, over the slide."""

from PySide6.QtWidgets import QFrame, QWidget

from histogui.gui.state.session import Notice, Session
from histogui.gui.widgets import button, column, frame, label, refill, row

_WIDEST_PX = 380


class Notices(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._stack = column(gap=4)
        self.setLayout(self._stack)
        session.notices.watch(lambda notices: refill(self._stack, *map(_chip, notices.values())))


def _chip(notice: Notice) -> QFrame:
    text = label(notice.text, wrap=True)
    text.setFixedWidth(min(_WIDEST_PX, text.fontMetrics().horizontalAdvance(notice.text) + 8))
    layout = row(text, None, gap=4, margin=(10, 5))
    if notice.run:
        layout.addWidget(button(notice.remedy, notice.run, "link"))
    return frame(layout, "notice")
