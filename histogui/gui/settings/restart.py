"""Moving folders between two runs of the window, when nothing has their files open."""

import sys
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from PySide6.QtCore import QProcess, Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QProgressDialog

from histogui import storage
from histogui.domain.errors import Cancelled
from histogui.domain.progress import Progress
from histogui.gui.settings.moving import move
from histogui.gui.single_launch import stop_listening
from histogui.gui.widgets import label
from histogui.gui.workbench import Workbench
from histogui.log import explain
from histogui.storage import Kind


def move_and_restart(bench: Workbench, moves: Mapping[Kind, Path]) -> None:
    if target := moves.get("project"):
        _follow_project(bench, str(storage.in_force().folder("project")), str(target))

    def finish(_: None) -> None:
        try:
            _move_in_view(moves)
        except Cancelled:
            pass
        except Exception as error:
            box = QMessageBox(QMessageBox.Icon.Warning, "HistoGUI", explain(error))
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.setInformativeText("Nothing is lost. Settings shows where everything is.")
            box.exec()
        stop_listening(bench.window)
        start_again()

    bench.closed.listen(finish)
    bench.window.close()


def start_again() -> None:
    QProcess.startDetached(sys.executable, [*["-I"] * sys.flags.isolated, "-m", "histogui"])


def _follow_project(bench: Workbench, source: str, target: str) -> None:
    """Adapt what is remembered by the project's path, in a way that holds if the move fails."""
    last = bench.settings.remembered("project", "")
    if last.value == source:
        last.set("")
    shared = bench.settings.remembered("shared_folders", dict[str, str]())
    if source in shared.value:
        shared.set({target: shared.value[source]} | shared.value)


def _move_in_view(moves: Mapping[Kind, Path]) -> None:
    latest, stop = Progress("Moving", 0, 0), threading.Event()

    def report(progress: Progress) -> None:
        nonlocal latest
        if stop.is_set():
            raise Cancelled
        latest = progress

    def work() -> None:
        for kind, target in moves.items():
            move(kind, target, report)

    bar = QProgressDialog()
    bar.setWindowTitle("HistoGUI")
    bar.setLabel(label())
    bar.canceled.connect(stop.set)
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(work)
        while not wait([outcome], 0.05).done:
            bar.setLabelText(latest.stage)
            bar.setMaximum(latest.total)
            bar.setValue(latest.done)
            bar.setVisible(not stop.is_set())
            QApplication.processEvents()
    bar.hide()
    outcome.result()
