"""`histogui [PATH...]`: the window."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from histogui.domain.errors import HistoGUIError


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
        from histogui.gui.app import run
    except ImportError as error:
        raise HistoGUIError(
            f"The window cannot start ({error}); install the system library or package named."
        ) from error
    sys.exit(run(paths, sample=sample))
