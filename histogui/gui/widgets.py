"""The window's small parts. A `role` names a look in the style sheet."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QWidget,
)

from histogui.gui.state.observable import Value

type Part = QWidget | QLayout | None
"""In a row or column, None is the space that stretches."""


def styled[W: QWidget](widget: W, role: str) -> W:
    if widget.property("role") == role:
        return widget
    widget.setProperty("role", role)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().polish(widget)
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """A label whose text is never taken for markup. Make every label with this."""
    made = styled(QLabel(), role)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setText(text)
    return made


def hint(text: str = "") -> QLabel:
    """What an empty panel says to do next."""
    made = label(text, "muted", wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setMargin(16)
    return made


class Elided(QLabel):
    """One line of plain text that is cut short, rather than widening its panel."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        styled(self, role).setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def tooltip(text: str) -> str:
    """Tooltips are always read as markup; this makes `text` come out as it is, and wrap."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def caption(text: str) -> str:
    """Menus and buttons take & for a shortcut's mark; this makes `text` come out as it is."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    made = styled(QPushButton(caption(text)), role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space still pans after a click
    made.clicked.connect(lambda: clicked())
    return made


def slider(name: str, percent: Value[int]) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(0, 100)
    made.setSingleStep(10)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    percent.watch(made.setValue)
    made.valueChanged.connect(percent.set)
    return made


class Choice[T](QComboBox):
    """A drop-down list that shows and sets a value."""

    def __init__(self, name: str, value: Value[T], letters: int = 16) -> None:
        super().__init__()
        self._value = value
        self._options: list[T] = []
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # else it would swallow the one-letter keys
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setMaxVisibleItems(20)
        self.activated.connect(lambda index: value.set(self._options[index]))
        value.on_change(self._show)

    def offer(self, options: Sequence[tuple[str, T]]) -> None:
        """Each option's title and value."""
        self._options = [value for _, value in options]
        self.clear()
        self.addItems([title for title, _ in options])
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 16)
        self._show()

    def _show(self) -> None:
        chosen = self._value.value
        self.setCurrentIndex(self._options.index(chosen) if chosen in self._options else -1)


def row(*parts: Part, gap: int = 8, margin: int | tuple[int, int] = 0) -> QBoxLayout:
    """`margin` is one number, or (left and right, top and bottom)."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margin)


def column(*parts: Part, gap: int = 8, margin: int | tuple[int, int] = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margin)


def frame(layout: QLayout, role: str = "") -> QFrame:
    made = styled(QFrame(), role)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area


def refill(layout: QBoxLayout, *widgets: QWidget) -> None:
    """Put these widgets in place of those in `layout`, which are destroyed."""
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)


def _box(
    direction: QBoxLayout.Direction,
    parts: tuple[Part, ...],
    gap: int,
    margin: int | tuple[int, int],
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    across, down = margin if isinstance(margin, tuple) else (margin, margin)
    box.setContentsMargins(across, down, across, down)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QWidget):
            box.addWidget(part)
        else:
            box.addLayout(part)
    return box
