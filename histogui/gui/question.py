"""The window's dialogs: a title, something to read or fill in, and one button that acts."""

import math
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from histogui.domain.errors import HistoGUIError
from histogui.gui.widgets import Part, button, column, label, row


class Question(QDialog):
    """Show it with `open()`. If `answer` raises a `HistoGUIError`, it stays open and says why."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        *parts: Part,
        confirm: str,
        answer: Callable[[], object] = lambda: None,
        cancel: str | None = "Cancel",
        width: int = 470,
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("HistoGUI")
        self.setFixedWidth(width)
        self._answer = answer
        self._complaint = label(role="caution", wrap=True)
        self._complaint.hide()
        self.confirm = button(confirm, self._submit, "primary")
        self.confirm.setDefault(True)
        buttons = row(None, *([button(cancel, self.reject)] if cancel else []), self.confirm)
        heading = label(title, "title", wrap=True)
        self.setLayout(column(heading, *parts, self._complaint, buttons, gap=12, margin=22))
        self._fit()

    def _submit(self) -> None:
        try:
            self._answer()
        except HistoGUIError as error:
            self._complaint.setText(str(error))
            self._complaint.show()
            self._fit()
        else:
            self.accept()

    def _fit(self) -> None:
        self.resize(self.width(), self.heightForWidth(self.width()))


def form(fields: Mapping[str, QWidget]) -> QGridLayout:
    """Each field beside its title."""
    grid = QGridLayout()
    grid.setSpacing(8)
    grid.setColumnStretch(1, 1)
    for line, (title, field) in enumerate(fields.items()):
        field.setAccessibleName(title)
        name = label(title)
        if isinstance(field, QPlainTextEdit):  # beside its first line
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
            name.setContentsMargins(0, 8, 0, 0)
        grid.addWidget(name, line, 0)
        grid.addWidget(field, line, 1)
    return grid


def text_field(text: str = "", example: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setPlaceholderText(example)
    return field


def typed_number(field: QLineEdit) -> float:
    """With a decimal point or comma. NaN, which is in no range, for anything else."""
    try:
        return float(field.text().replace(",", "."))
    except ValueError:
        return math.nan
