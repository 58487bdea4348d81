"""The strip over the slide with the ways to correct, and a line that says what to do."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QToolButton

from histogui.domain.corrections import Slip
from histogui.gui.state.observable import Value
from histogui.gui.theme import icon
from histogui.gui.widgets import column, label, row, styled


class CorrectionBar(QFrame):
    def __init__(
        self, commands: Mapping[tuple[str, str], QAction], line: Value[str | Slip]
    ) -> None:
        """`commands` are by caption and icon."""
        super().__init__()
        buttons = [_button(command, *face) for face, command in commands.items()]
        self._line = label(wrap=True)
        line_row = row(self._line, margin=(6, 2))
        styled(self, "floating").setLayout(column(row(*buttons, gap=0), line_row, gap=0, margin=4))
        line.watch(self._say)

    def _say(self, line: str | Slip) -> None:
        self._line.setText(str(line))
        styled(self._line, "called" if isinstance(line, Slip) else "small")


def _button(command: QAction, caption: str, picture: str) -> QToolButton:
    command.setIcon(icon(picture))
    command.setIconText(caption)
    button = QToolButton()
    button.setDefaultAction(command)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button
