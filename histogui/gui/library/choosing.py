"""Asking which slides, starting where the last one was."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from histogui.gui.home import recent_paths
from histogui.gui.paths import choose_folder
from histogui.gui.workbench import Workbench
from histogui.slides import SUFFIXES


def choose_slides(bench: Workbench, title: str) -> list[Path]:
    kinds = f"Slides and photographs ({' '.join(f'*{x}' for x in SUFFIXES)});;All files (*)"
    brief = QFileDialog.Option.HideNameFilterDetails
    names, _ = QFileDialog.getOpenFileNames(bench.window, title, _last(bench), kinds, options=brief)
    return [Path(name) for name in names]


def choose_slide_folder(bench: Workbench, title: str) -> Path | None:
    return choose_folder(bench.window, title, _last(bench))


def _last(bench: Workbench) -> str:
    recent = recent_paths(bench).value
    return str(Path(recent[0]).parent) if recent else ""
