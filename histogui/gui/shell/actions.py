"""The one table of actions, which feeds the menus, the toolbar and the list of shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from histogui.gui.state.observable import Value
from histogui.gui.widgets import tooltip

MENUS = ("File", "Project", "Edit", "View", "Tools", "Analyse", "Gallery", "Help")


@dataclass(frozen=True)
class Action:
    title: str
    """Unique in the window."""
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    enabled: Value[bool] | None = None
    checked: Value[bool] | None = None
    """Shown as a tick; `run` is what changes it."""
    icon: str = ""
    """An action with an icon is also on the toolbar."""
    caption: str = ""
    """Written beside the icon."""
    primary: bool = False
    """Stands out on the toolbar as the next thing to do."""


def switch(
    title: str,
    value: Value[bool],
    keys: tuple[str, ...] = (),
    enabled: Value[bool] | None = None,
    icon: str = "",
) -> Action:
    """The action that turns `value` on and off."""
    return Action(title, lambda: value.set(not value.value), keys, enabled, value, icon)


@dataclass(frozen=True)
class Shortcut:
    menu: str
    keys: str
    effect: str


class Actions:
    def __init__(self, window: QWidget, menu_bar: QMenuBar) -> None:
        self._window = window
        self._menus = {name: menu_bar.addMenu(f"&{name}") for name in MENUS}
        for menu in self._menus.values():
            menu.menuAction().setVisible(False)
        self._taken: set[str] = set()
        self._commands: dict[str, QAction] = {}
        self.table = Value[tuple[tuple[str, Action], ...]](())
        """Every action, with the name of its menu."""
        self.shortcuts: list[Shortcut] = []

    def __getitem__(self, title: str) -> QAction:
        return self._commands[title]

    def add(self, menu: str, *group: Action, submenu: str = "", separate: bool = True) -> None:
        """Append a group of actions to a menu. A title or key that is taken is a bug."""
        holder = self.submenu(menu, submenu) if submenu else self._menus[menu]
        self._menus[menu].menuAction().setVisible(True)
        if separate:
            holder.addSeparator()
        for action in group:
            for name in (action.title, *action.keys):
                if name in self._taken:
                    raise ValueError(f"Two actions claim {name}")
                self._taken.add(name)
            command = self._commands[action.title] = self._command(action)
            holder.addAction(command)
            if action.keys:
                self.describe(menu, _written(command), action.title.rstrip("…"))
        self.table.set((*self.table.value, *((menu, action) for action in group)))

    def submenu(self, menu: str, title: str) -> QMenu:
        if title not in self._menus:
            self._menus[title] = self._menus[menu].addMenu(title)
        return self._menus[title]

    def describe(self, menu: str, keys: str, effect: str) -> None:
        """List among the shortcuts a key or gesture that a widget handles itself."""
        self.shortcuts.append(Shortcut(menu, keys, effect))

    def _command(self, action: Action) -> QAction:
        command = QAction(action.title, self._window)
        command.setShortcuts([QKeySequence(key) for key in action.keys])
        command.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        command.setIconVisibleInMenu(False)
        keys = f" ({_written(command)})" if action.keys else ""
        command.setToolTip(tooltip(action.title.rstrip("…") + keys))
        command.triggered.connect(lambda: action.run())
        if action.enabled:
            action.enabled.watch(command.setEnabled)
        if checked := action.checked:
            command.setCheckable(True)
            checked.watch(command.setChecked)
            # Qt flips the tick by itself, also when `run` leaves the value as it was.
            command.triggered.connect(lambda: command.setChecked(checked.value))
        return command


def _written(command: QAction) -> str:
    return command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
