import os
import shutil

import pytest

from histogui import slides, storage
from histogui.catalog import library
from histogui.catalog.model import bundled_models
from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.gui.library.library import Library
from histogui.gui.settings import restart
from histogui.gui.settings.dialog import SettingsDialog
from histogui.gui.settings.moving import move
from histogui.project.store import Project, default_folder
from histogui.results.request import results_folder
from histogui.storage import Storage
from tests.gui.driving import open_slide, words
from tests.results.kept import keep


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def settings_of(bench):
    bench.actions["Settings…"].trigger()
    return bench.window.findChild(SettingsDialog)


def test_all_three_folders_move_and_the_work_is_there_at_the_next_start(
    bench, start, qtbot, home, tmp_path, pink_slide, monkeypatch
):
    restarts = []
    monkeypatch.setattr(restart, "start_again", lambda: restarts.append(1))
    bench.part(Library).open(default_folder())
    open_slide(bench, qtbot, pink_slide)
    library.approve(bundled_models()[0], "Reader A")
    keep("slide", 10, 0)
    dialog = settings_of(bench)
    assert str(home / "results") in words(dialog)
    for place in dialog.places.values():
        place.wish(tmp_path)
    qtbot.waitUntil(lambda: words(dialog).count("will be moved here") == 3)
    dialog.confirm.click()
    qtbot.waitUntil(bench.window.isHidden)

    bench = start()
    qtbot.waitUntil(lambda: len(bench.part(Library).entries.value) == 1)
    assert bench.part(Library).folder.value == tmp_path / "Default project"
    assert (restarts, bench.window.messages.text) == ([1], "")
    assert library.approvals()[0].reader == "Reader A"
    assert contents(tmp_path / "HistoGUI results" / results_folder("slide").name)
    assert not any((home / kind).exists() for kind in storage.KINDS)


def test_the_cap_spares_the_open_slide(bench, qtbot, pink_slide):
    with slides.open_slide(pink_slide) as slide:
        shown, idle = keep(slide.info.fingerprint, 2000, 9), keep("idle", 2000, 5)
    open_slide(bench, qtbot, pink_slide)
    qtbot.waitUntil(lambda: shown.stat().st_mtime > idle.stat().st_mtime)
    dialog = settings_of(bench)
    dialog.cap.setText("none")
    dialog.confirm.click()
    assert "a number of GB" in words(dialog)
    dialog.cap.setText("0,000001")
    dialog.confirm.click()
    qtbot.waitUntil(lambda: not idle.exists())
    assert (shown.exists(), storage.read().results_cap_gb) == (True, 1e-6)


def test_the_window_opens_on_damaged_settings(jobs, start, home):
    (home / "settings.json").write_text("{")
    assert "settings-damaged" in start().window.messages.text


def test_a_default_project_on_a_missing_drive_is_not_begun_afresh(jobs, start, qtbot, tmp_path):
    storage.save(Storage({"project": tmp_path / "drive"}))
    bench = start()
    qtbot.waitUntil(lambda: "connect its drive" in bench.window.messages.text)
    assert not (tmp_path / "drive").exists()


@pytest.mark.parametrize("mishap", ["cancelled", "disk full", "bad copy", "written to"])
def test_a_move_that_fails_changes_nothing(home, tmp_path, monkeypatch, mishap):
    keep("one", 10, 0), keep("two", 10, 0)
    before = contents(home)

    def full(source, target):
        raise OSError(28, "No space left on device")

    def report(progress):
        if progress.done == 1:
            if mishap == "cancelled":
                raise Cancelled
            if mishap == "written to":
                os.utime(results_folder("one") / "results.sqlite", (1, 1))
            else:
                copy = full if mishap == "disk full" else lambda _, to: to.write_bytes(b"1" * 10)
                monkeypatch.setattr(shutil, "copyfile", copy)

    with pytest.raises((Cancelled, OSError, HistoGUIError)):
        move("results", tmp_path / "there", report)
    assert (contents(home), list(tmp_path.iterdir())) == (before, [])


def test_a_project_is_not_moved_while_open_nor_into_itself_nor_over_another(home, tmp_path):
    with Project.open(default_folder()), pytest.raises(HistoGUIError, match="in use"):
        move("project", tmp_path / "there")
    with pytest.raises(HistoGUIError, match="within"):
        move("project", default_folder() / "inside")
    Project.open(tmp_path / "there").close()
    before = contents(home / "project"), contents(tmp_path)
    move("project", tmp_path / "there")
    assert default_folder() == tmp_path / "there"
    assert (contents(home / "project"), contents(tmp_path)) == before


def test_results_are_pooled_with_those_that_are_there(home, tmp_path):
    keep("there", 10, 0)
    (home / "results").rename(tmp_path / "there")
    keep("here", 10, 0)
    move("results", tmp_path / "there")
    assert all(contents(results_folder(slide)) for slide in ("here", "there"))
    move("results", home / "results")
    assert (storage.read(), len(contents(home / "results"))) == (Storage(), 2)
