"""The reader's own answer to each label, as it stands on disk."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from histogui.domain.answering import on_label
from histogui.domain.task import NOT_TARGET, Label, Task
from histogui.domain.vote import ABSENT, CANNOT_ASSESS, PRESENT
from histogui.gui.theme import colour, icon
from histogui.gui.voting.booth import Booth
from histogui.gui.widgets import tooltip

MIXED = "mixed"
NOT_TARGET_KEY = "T"
_LOOKS = {  # icon, ink, ground
    PRESENT: ("check-bold", "on_accent", "accent"),
    ABSENT: ("minus-bold", "text", "line"),
    CANNOT_ASSESS: ("question-bold", "warning", "warning_wash"),
    MIXED: ("dots-three-bold", "text", "hover"),
    None: ("", "muted", "panel"),
}


def key_of(task: Task, label: Label) -> str:
    """Empty beyond the ninth label."""
    if label not in task.labels:
        return NOT_TARGET_KEY if label == NOT_TARGET else ""
    number = task.labels.index(label) + 1
    return str(number) if number <= 9 else ""


class Chip(QAbstractButton):
    """Shows a label's key and answer; a click does what the key does."""

    def __init__(self, booth: Booth, label: Label) -> None:
        super().__init__()
        self._booth, self._label = booth, label
        self.setFixedSize(36, 19)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(f"Your answer: {label.title}")
        self.setToolTip(tooltip(f"Your answer: {label.title}. Click to change it."))
        self.clicked.connect(lambda: booth.press(label))

    @property
    def answer(self) -> str | None:
        poll, me = self._booth.poll.value, self._booth.roster.value.me
        if poll is None:
            return None
        found = {on_label(poll.task, one.answers_of(me), self._label) for one in poll.subjects}
        return found.pop() if len(found) == 1 else MIXED

    def paintEvent(self, event: QPaintEvent) -> None:
        poll, answer = self._booth.poll.value, self.answer
        mark, ink, ground = _LOOKS[answer]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour(ground if answer else "faint"))
            painter.setBrush(colour(ground))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            painter.setPen(colour(ink))
            key = key_of(poll.task, self._label) if poll else ""
            painter.drawText(QRectF(2, 0, 14, self.height()), Qt.AlignmentFlag.AlignCenter, key)
            if mark:
                icon(mark, ink).paint(painter, 17, 3, 14, 14)
