"""The toolbar: every action that has an icon, in one section for each menu."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from histogui.gui.shell.actions import Action, Actions
from histogui.gui.theme import icon
from histogui.gui.widgets import row, styled

_LEFT = ("File", "Edit", "Tools", "View")
_RIGHT = ("Gallery", "Analyse", "Help")


class Toolbar(QFrame):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._shown = 0
        self._sections = {menu: row(gap=2) for menu in _LEFT + _RIGHT}
        left, right = ([self._sections[menu] for menu in side] for side in (_LEFT, _RIGHT))
        styled(self, "toolbar").setLayout(row(*left, None, *right, gap=12, margin=(8, 5)))
        actions.table.watch(self._catch_up)

    def add_control(self, menu: str, control: QWidget) -> None:
        self._sections[menu].addWidget(control)

    def _catch_up(self, table: tuple[tuple[str, Action], ...]) -> None:
        for menu, action in table[self._shown :]:
            if action.icon:
                self.add_control(menu, self._button(action))
        self._shown = len(table)

    def _button(self, action: Action) -> QToolButton:
        command = self._actions[action.title]
        command.setIcon(icon(action.icon, "on_accent" if action.primary else "text"))
        command.setIconText(action.caption)
        button = styled(QToolButton(), "primary" if action.primary else "")
        button.setDefaultAction(command)
        button.setIconSize(QSize(20, 20))
        if action.caption:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return button
