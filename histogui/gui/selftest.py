"""Help > Self-test, and the command line's check that a window can open."""

import threading
from functools import partial
from importlib import import_module

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QApplication, QGridLayout

from histogui import system_libraries
from histogui.domain.errors import HistoGUIError
from histogui.gui.question import Question
from histogui.gui.theme import logo
from histogui.gui.widgets import column, frame, label, scrolling, styled
from histogui.gui.workbench import Workbench
from histogui.selftest import CHECKS, Finding, Trial, run_checks, verdict


class SelfTest(Question):
    def __init__(self, bench: Workbench) -> None:
        self.findings: list[Finding] = []
        self._marks = {title: label(role="muted") for title in CHECKS}
        self._texts = {title: label(role="muted", wrap=True) for title in CHECKS}
        self._verdict = label(
            "Trying each part on a drawn slide. Your work is not touched.", wrap=True
        )
        grid = QGridLayout()
        grid.setSpacing(10)
        grid.setColumnMinimumWidth(1, 70)
        grid.setColumnStretch(2, 1)
        for line, title in enumerate(CHECKS):
            cells = label(title, "strong"), self._marks[title], self._texts[title]
            for place, cell in enumerate(cells):
                cell.setAlignment(Qt.AlignmentFlag.AlignTop)
                grid.addWidget(cell, line, place)
        listing = scrolling(frame(column(grid, None)))
        listing.setFixedHeight(300)
        super().__init__(
            bench.window, "Self-test", self._verdict, listing,
            confirm="Copy and close", answer=self._copy, cancel="Close", width=720,
        )  # fmt: skip
        self._show_next()

        self._stop = stop = threading.Event()
        self.finished.connect(stop.set)
        bench.window.closing.listen(lambda _: stop.set())

        def work() -> None:
            for finding in run_checks(CHECKS, stop):
                bench.background.post(partial(self._add, finding))

        bench.background.read(work)

    def _add(self, finding: Finding) -> None:
        if not self._stop.is_set():  # else the dialog is gone
            self.findings.append(finding)
            mark = styled(self._marks[finding.title], "" if finding.passed else "caution")
            mark.setText("Passed" if finding.passed else "Failed")
            self._texts[finding.title].setText(finding.text)
            self._show_next()

    def _show_next(self) -> None:
        waiting = list(CHECKS)[len(self.findings) :]
        self.confirm.setEnabled(not waiting)
        if waiting:
            self._marks[waiting[0]].setText("Running…")
        else:
            self._verdict.setText(verdict(self.findings))

    def _copy(self) -> None:
        QApplication.clipboard().setText("\n".join(map(str, self.findings)))


def probe(trial: Trial) -> str:
    """Starts Qt on the display, without showing anything."""
    if lacking := system_libraries.missing():
        raise HistoGUIError(system_libraries.complaint(lacking))
    application = QApplication(["histogui"])
    assembly = import_module("histogui.gui.assembly")
    for feature in (*assembly.FIRST_SCREEN, *assembly.THE_REST):
        import_module(f"histogui.gui.{feature}")
    if logo().pixmap(16, 16).isNull():
        raise HistoGUIError("Qt cannot draw the window's icons.")
    return f"Qt {qVersion()} on {application.platformName()}"
