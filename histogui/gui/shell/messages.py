"""How the window tells of a failure or of something done."""

import logging
import traceback

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QMessageBox

from histogui.domain.errors import HistoGUIError, sentence
from histogui.gui.widgets import button, label, row, styled

_log = logging.getLogger(__name__)
_NEWS_MS = 8000


class MessageBar(QFrame):
    """One sentence across the top of the window. A failure stays until it is dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(self._text, button("Dismiss", self.hide, "link"), margin=(16, 6))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._fading = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._fading.timeout.connect(self.hide)
        self._dialog: QMessageBox | None = None
        self.hide()

    @property
    def text(self) -> str:
        return "" if self.isHidden() else self._text.text()

    def tell(self, news: str) -> None:
        self._show(news, "news")
        self._fading.start()

    def fail(self, error: BaseException) -> None:
        if isinstance(error, HistoGUIError | OSError):
            self._show(sentence(error), "failure")
            self._fading.stop()
        else:
            _log.error("Unexpected error", exc_info=error)
            self._own_up(error)

    def _show(self, text: str, role: str) -> None:
        self._text.setText(text)
        styled(self._text, role)
        styled(self, role).show()

    def _own_up(self, bug: BaseException) -> None:
        if self._dialog is None:  # one dialog, however often a bug repeats
            self._dialog = QMessageBox(
                QMessageBox.Icon.Warning, "HistoGUI", "", parent=self.window()
            )
            self._dialog.setTextFormat(Qt.TextFormat.PlainText)
            self._dialog.setText(
                "HistoGUI met an unexpected error and could not finish that step; "
                "if it happens again, send the details to your IT support."
            )
        self._dialog.setDetailedText("".join(traceback.format_exception(bug)))
        self._dialog.open()
