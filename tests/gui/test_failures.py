"""After each of these, the window has said why and goes on."""

import sys
import threading

from PySide6.QtWidgets import QMessageBox

from histogui import log
from histogui.gui.analysis.feed import ResultsFeed, request_in
from histogui.gui.analysis.runs import Analyses
from histogui.gui.failures import catch_strays
from histogui.gui.workbench import Workbench
from histogui.jobs.worker import WorkerLost
from tests.gui.driving import open_slide


def test_a_bug_in_any_thread_reaches_one_dialog_and_the_log(qtbot, monkeypatch):
    for module in sys, threading:
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    bench = Workbench()
    qtbot.addWidget(bench.window)
    catch_strays(bench.background)

    def bug():
        return {}["Patient Example"]

    def in_a_stray_thread():
        threading.Thread(target=bug).start()

    def dialog():
        return next(filter(QMessageBox.isVisible, bench.window.findChildren(QMessageBox)), None)

    background = bench.background
    for meet in in_a_stray_thread, lambda: background.read(bug), lambda: background.post(bug):
        meet()
        qtbot.waitUntil(lambda: dialog() is not None)
        assert str(log.path()) in dialog().text()
        assert "KeyError" in dialog().detailedText()
        assert "Patient" not in dialog().detailedText()
        dialog().close()
    in_a_stray_thread()
    qtbot.waitUntil(lambda: "happened again" in bench.window.messages.text)
    assert dialog() is None
    bench.close()
    entries = log.path().read_text("utf-8")
    assert (entries.count("KeyError"), "Patient" in entries) == (3, False)


def test_after_a_lost_worker_the_analysis_can_start_again(bench, jobs, qtbot, pink_slide):
    open_slide(bench, qtbot, pink_slide)
    for _ in range(2):
        bench.actions["Analyse the whole slide"].trigger()
        job, ticket = jobs[-1]
        assert "request" in job.arguments
        ticket.outcome.set_exception(WorkerLost("It ended abruptly."))
        qtbot.waitUntil(lambda: not bench.part(Analyses).busy.value)
        assert bench.window.messages.text == "It ended abruptly."


def test_damaged_results_are_dropped_and_found_again(bench, plant, qtbot):
    plant(0, [(100, 100)], [0.5] * 9)
    path, feed = request_in(bench.session).path, bench.part(ResultsFeed)
    qtbot.waitUntil(lambda: feed.settled)
    path.write_bytes(path.read_bytes()[:5000])
    feed.refresh(at_once=True)
    qtbot.waitUntil(lambda: "analyse" in bench.window.messages.text and not path.exists())
    plant(0, [(100, 100), (200, 200)], [0.5] * 18)
    assert len(bench.session.results.value.ids) == 2
