from PySide6.QtWidgets import QApplication

from histogui.gui.selftest import SelfTest
from tests.gui.driving import words


def test_the_help_menu_shows_each_finding_and_copies_them(bench, qtbot, monkeypatch):
    checks = {name: f"tests.test_selftest:{name}" for name in ("passes", "lacks_a_library")}
    monkeypatch.setattr("histogui.gui.selftest.CHECKS", checks)
    bench.actions["Self-test"].trigger()
    dialog = bench.window.findChild(SelfTest)
    qtbot.waitUntil(dialog.confirm.isEnabled, timeout=30_000)
    assert all(word in words(dialog) for word in ("Passed", "Failed: lacks_a_library", "libfoo"))
    dialog.confirm.click()
    assert "FAILED lacks_a_library" in QApplication.clipboard().text()
