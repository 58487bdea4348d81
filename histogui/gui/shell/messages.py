"""How the window tells of a failure or of something done."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QMessageBox

from histogui.gui.widgets import button, label, row, styled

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

    def warn(self, failure: str) -> None:
        self._show(failure, "failure")
        self._fading.stop()

    def own_up(self, sentence: str, details: str) -> None:
        """Of a bug. There is one dialog, however often it repeats."""
        if self._dialog is None:
            self._dialog = QMessageBox(
                QMessageBox.Icon.Warning, "HistoGUI", "", parent=self.window()
            )
            self._dialog.setTextFormat(Qt.TextFormat.PlainText)
            self._dialog.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._dialog.setInformativeText("The log holds no patient’s name or slide’s path.")
            self._dialog.addButton("Close", QMessageBox.ButtonRole.RejectRole)
        self._dialog.setText(sentence)
        self._dialog.setDetailedText(details)
        self._dialog.open()

    def _show(self, text: str, role: str) -> None:
        self._text.setText(text)
        styled(self._text, role)
        styled(self, role).show()
