import json

from PySide6.QtWidgets import QLineEdit

from histogui import files
from histogui.domain.vote import Vote
from histogui.gui.analysis.feed import request_in
from histogui.gui.cases.tree import CaseTree
from histogui.gui.library.library import Library
from histogui.gui.projects.reading_as import ReadingAs
from histogui.project import cases
from histogui.project.lock import login_name
from histogui.project.store import Project, create_project, default_folder
from tests.gui.driving import answer_scale, open_slide, words
from tests.gui.lab.choosing import asked, choose, click_row, photographs, tick
from tests.project.work import vote


def test_a_new_project_keeps_the_reader_and_is_reopened(
    bench, library, use, pick, start, qtbot, pink_slide, tmp_path
):
    open_slide(bench, qtbot, pink_slide)
    use(lambda project: project.read_as("Reader B"))
    pick(tmp_path / "Study")
    bench.actions["New project…"].trigger()
    qtbot.waitUntil(
        lambda: library.folder.value == tmp_path / "Study" and not library.entries.value
    )
    assert bench.session.slide.value is None
    assert library.reader.value.name == "Reader B"

    bench = start()
    qtbot.waitUntil(lambda: bench.part(Library).folder.value == tmp_path / "Study")
    assert "Study" in words(bench.window)


def test_a_project_and_a_slide_are_opened_together(bench, library, qtbot, pink_slide, tmp_path):
    create_project(tmp_path / "Study")
    bench.session.asked_to_open.emit([pink_slide, tmp_path / "Study" / "project.sqlite"])
    qtbot.waitUntil(lambda: bool(library.entries.value))
    assert bench.window.windowTitle() == "pink – Study – HistoGUI"


def test_a_project_that_cannot_be_opened_changes_nothing(
    bench, library, pick, told, qtbot, pink_slide, tmp_path
):
    open_slide(bench, qtbot, pink_slide)
    with Project.open(tmp_path / "Busy"):
        pick(tmp_path / "Busy")
        bench.actions["Open project…"].trigger()
        told(f"in use by {login_name()} on")
    pick(tmp_path / "Gone")
    bench.actions["Open project…"].trigger()
    told("holds no HistoGUI project")
    assert not (tmp_path / "Gone").exists()
    assert library.folder.value == default_folder()
    assert bench.session.slide.value.info.path == pink_slide


def test_the_reader_is_switched_and_each_undoes_their_own(bench, library, use, qtbot):
    button, undo, redo = bench.part(ReadingAs), bench.actions["Undo"], bench.actions["Redo"]
    use(lambda project: cases.add_case(project, "C-1"))
    assert (button.text(), undo.text()) == (f"Reading as {login_name()}", "Undo add case")
    choose(button.menu(), "New reader")
    dialog = asked(bench, qtbot)
    qtbot.keyClicks(dialog.findChild(QLineEdit), "Reader B")
    dialog.confirm.click()
    qtbot.waitUntil(lambda: button.text() == "Reading as Reader B")
    assert not undo.isEnabled()
    choose(button.menu(), login_name())
    qtbot.waitUntil(undo.isEnabled)
    undo.trigger()
    qtbot.waitUntil(lambda: not library.cases.value)
    assert redo.text() == "Redo add case"
    redo.trigger()
    qtbot.waitUntil(lambda: len(library.cases.value) == 1)


def test_undoing_a_scale_takes_it_from_the_slide_in_view(bench, use, qtbot, tmp_path):
    open_slide(bench, qtbot, *photographs(tmp_path / "one", 1))
    bench.actions["Set the scale…"].trigger()
    answer_scale(bench, qtbot, "0.3")
    use(bool)
    bench.actions["Undo"].trigger()
    qtbot.waitUntil(lambda: bench.session.mpp.value is None)


def test_a_moved_slide_is_found_though_another_took_its_name(bench, library, pick, qtbot, tmp_path):
    first, second = photographs(tmp_path / "old", 2)
    open_slide(bench, qtbot, first)
    wanted = bench.session.slide.value.info.fingerprint
    open_slide(bench, qtbot, second)
    qtbot.waitUntil(lambda: len(library.entries.value) == 2)
    moved = first.rename(tmp_path / "renamed.png")
    first.write_bytes(second.read_bytes())
    click_row(bench, qtbot, wanted)
    pick(tmp_path)
    asked(bench, qtbot).confirm.click()
    qtbot.waitUntil(lambda: bench.session.slide.value.info.path == moved)


def test_a_backup_is_restored_into_a_new_folder(bench, library, use, pick, qtbot, tmp_path):
    use(lambda project: (cases.add_case(project, "Early"), project.backups.wait()))
    use(lambda project: cases.add_case(project, "Late"))
    bench.actions["Backups…"].trigger()
    pick(tmp_path / "Restored")
    asked(bench, qtbot).confirm.click()
    qtbot.waitUntil(lambda: [case.name for case in library.cases.value] == ["Early"])
    assert library.folder.value == tmp_path / "Restored"


def test_the_audit_trail_names_the_vote_but_not_its_answer(bench, use, qtbot):
    use(lambda project: vote(project, reader="Reader B"))
    bench.actions["Audit trail…"].trigger()
    listing = asked(bench, qtbot).listing
    qtbot.waitUntil(lambda: listing.topLevelItemCount() > 0)
    cells = [listing.topLevelItem(0).text(column) for column in range(1, 5)]
    assert cells == ["Reader B", "vote", "vote", "v1"]


def test_erasing_a_case_leaves_no_trace_on_the_workstation(
    bench, library, plant, use, told, qtbot, pink_slide
):
    plant(0, [(100, 100)], [0.5])
    request, panel = request_in(bench.session), bench.part(CaseTree)
    use(lambda project: vote(project, slide=request.fingerprint))
    choose(panel.menu, "New case with the slide")
    dialog = asked(bench, qtbot)
    dialog.name.setText("Secret-17")
    dialog.stain.setText("Giemsa")
    dialog.confirm.click()
    use(bool)
    assert panel.rows[request.fingerprint].parent().text(0) == "Secret-17 · Giemsa"

    choose(panel.menu, "Take the slide off")
    use(bool)
    click_row(bench, qtbot, library.cases.value[0].id)
    choose(panel.menu, "Erase Secret-17")
    dialog = asked(bench, qtbot)
    assert not dialog.confirm.isEnabled()
    tick(dialog, "cannot be undone")
    dialog.confirm.click()
    told("Erased")
    assert use(lambda project: project.all(Vote)) == []
    assert (panel.rows, bench.session.slide.value, request.path.exists()) == ({}, None, False)
    kept = b"".join(path.read_bytes() for path in files.home().rglob("*") if path.is_file())
    assert b"Secret-17" not in kept
    assert pink_slide.name.encode() not in kept


def test_a_project_in_use_at_the_start_is_tried_again_at_the_next(jobs, start, qtbot, tmp_path):
    def opened(bench, folder):
        qtbot.waitUntil(lambda: bench.part(Library).folder.value == folder)
        return bench

    create_project(study := tmp_path / "Study")
    files.home().mkdir(exist_ok=True)
    (files.home() / "settings.json").write_text(json.dumps({"format": 1, "project": str(study)}))
    with Project.open(study):
        assert "in use by" in opened(start(), default_folder()).window.messages.text
    opened(start(), study)
