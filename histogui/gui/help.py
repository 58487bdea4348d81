"""The list of shortcuts, the self-test, the version, and Quit."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout

from histogui import __version__
from histogui.gui.question import Question
from histogui.gui.shell.actions import MENUS, Action, Shortcut
from histogui.gui.theme import logo
from histogui.gui.widgets import button, column, frame, label, row, scrolling
from histogui.gui.workbench import Workbench

_ABOUT = (
    "For research use only. HistoGUI assists; the pathologist diagnoses. "
    "Slides, results and votes stay on this workstation."
)


def plug_in(bench: Workbench) -> None:
    bench.actions.add("File", Action("Quit", bench.window.close, ("Ctrl+Q",)))
    bench.actions.add(
        "Help",
        Action("Keyboard shortcuts", lambda: ShortcutList(bench).open(), ("F1",)),
        Action("Self-test", lambda: _self_test(bench)),
        Action("About HistoGUI", lambda: _about(bench)),
    )


class ShortcutList(QDialog):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Keyboard shortcuts")
        shortcuts, halves, placed = bench.actions.shortcuts, (column(gap=18), column(gap=18)), 0
        for menu in sorted(MENUS, key=lambda menu: menu != "View"):  # the longest first
            if group := [shortcut for shortcut in shortcuts if shortcut.menu == menu]:
                halves[2 * placed + len(group) > len(shortcuts)].addLayout(_section(menu, group))
                placed += len(group)
        for half in halves:
            half.addStretch()
        close = row(None, button("Close", self.accept, "primary"))
        listed = frame(row(*halves, gap=32, margin=(12, 0)))
        self.setLayout(column(scrolling(listed), close, margin=20))
        self.resize(listed.sizeHint().width() + 60, 620)


def _section(menu: str, shortcuts: list[Shortcut]) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(4)
    grid.addWidget(label(menu.upper(), "heading"), 0, 0)
    for line, shortcut in enumerate(shortcuts, 1):
        grid.addWidget(label(shortcut.effect), line, 0)
        grid.addWidget(label(shortcut.keys, "key"), line, 1, Qt.AlignmentFlag.AlignRight)
    return grid


def _self_test(bench: Workbench) -> None:
    from histogui.gui.selftest import SelfTest

    SelfTest(bench).open()


def _about(bench: Workbench) -> None:
    mark = label()
    mark.setPixmap(logo().pixmap(56, 56))
    about = row(mark, label(_ABOUT, wrap=True), gap=16)
    about.setStretch(1, 1)
    Question(bench.window, f"HistoGUI {__version__}", about, confirm="Close", cancel=None).open()
