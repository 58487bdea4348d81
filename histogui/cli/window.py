"""`histogui [PATH...]`: the window."""

import ctypes
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from histogui import system_libraries
from histogui.domain.errors import HistoGUIError
from histogui.log import explain

_ERROR_ICON = 0x10


def has_display() -> bool:
    """Qt aborts the process where there is none, so it has to be known beforehand."""
    names = ("DISPLAY", "WAYLAND_DISPLAY")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))


def open_window(arguments: list[str]) -> None:
    if not (has_display() or os.environ.get("QT_QPA_PLATFORM")):
        raise HistoGUIError(
            "There is no display to open the window on; start it from a desktop, or use "
            "`histogui analyze`."
        )
    show([Path(argument) for argument in arguments])


def show(paths: Sequence[Path], *, sample: bool = False) -> None:
    try:
        run = _window()
        sys.exit(run(paths, sample=sample))
    except Exception as error:
        _alert(error)
        raise


def _window() -> Callable[..., int]:
    # Qt would abort the process, with advice that names the wrong library as often as not.
    on_x11 = not any(map(os.environ.get, ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY")))
    if (lacking := system_libraries.missing()) and on_x11:
        raise HistoGUIError(system_libraries.complaint(lacking))
    try:
        from histogui.gui.app import run
    except ImportError as error:
        raise HistoGUIError(
            f"The window cannot start ({error}); install the system library or package named."
        ) from error
    return run


def _alert(error: Exception) -> None:
    """Started from a menu on Windows, HistoGUI has no console in which to say why it ends."""
    if sys.platform == "win32" and sys.__stderr__ is None:
        ctypes.windll.user32.MessageBoxW(None, explain(error), "HistoGUI", _ERROR_ICON)
