"""Light or dark, and the window's size and place, as they were left."""

from functools import partial

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QGuiApplication

from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import Value, derived
from histogui.gui.theme import apply_theme
from histogui.gui.workbench import Workbench

_THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}
_FIRST_SIZE = QSize(1560, 960)


def plug_in(bench: Workbench) -> None:
    theme = bench.settings.remembered("theme", "system")
    theme.watch(_apply)
    QGuiApplication.styleHints().colorSchemeChanged.connect(lambda _: _apply(theme.value))
    bench.actions.add("View", *(_choice(theme, name) for name in _THEMES), submenu="Appearance")

    window, geometry = bench.window, bench.settings.remembered("geometry", "")
    if not window.restoreGeometry(QByteArray.fromHex(geometry.value.encode())):
        room = window.screen().availableSize()
        window.resize(_FIRST_SIZE.boundedTo(room))
        if room.width() < _FIRST_SIZE.width():
            window.setWindowState(Qt.WindowState.WindowMaximized)
    window.closing.listen(lambda _: geometry.set(bytes(window.saveGeometry().data()).hex()))


def _choice(theme: Value[str], name: str) -> Action:
    chosen = derived(lambda: theme.value == name, theme)
    return Action(_THEMES[name], partial(theme.set, name), checked=chosen)


def _apply(theme: str) -> None:
    system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    apply_theme(dark=system_dark if theme == "system" else theme == "dark")
