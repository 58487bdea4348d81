"""Reading lists, agreement and adjudication."""

import pytest
from PySide6.QtWidgets import QLineEdit

from histogui.domain.vote import Adjudication, Item
from histogui.gui.agreement.page import AgreementPage
from histogui.gui.library.library import Library
from histogui.gui.question import Question
from histogui.gui.voting.deck import Deck
from histogui.gui.voting.read_page import ReadPage
from histogui.project import merging
from histogui.project.store import Project
from tests.gui.driving import words
from tests.gui.voting.reading import on_disk, press, read_as, use
from tests.results import planted


@pytest.fixture
def deck(bench, plant, qtbot):
    """Four nuclei drawn at random, of which nobody has seen the model's opinion."""
    bench.session.model_shown.set(False)
    plant(0, planted.row(100, 100, 4, apart=150), [0.2, 0.4, 0.6, 0.8])
    bench.actions["New reading list…"].trigger()
    question = bench.window.findChild(Question)
    question.findChild(QLineEdit).setText("<b>Smears</b>")
    question.confirm.click()
    with qtbot.waitActive(bench.window):
        bench.window.activateWindow()
    deck = bench.part(Deck)
    qtbot.waitUntil(lambda: deck.chosen.value is not None)
    bench.window.page.set("Read")
    bench.session.model_shown.set(True)
    return deck


def cells(table):
    lines = map(table.topLevelItem, range(table.topLevelItemCount()))
    return [tuple(map(line.text, range(table.columnCount()))) for line in lines]


def read(bench, qtbot, name, keys):
    read_as(bench, qtbot, name)
    qtbot.waitUntil(lambda: bench.part(Deck).poll.value is not None)
    for one in keys.split():
        press(bench, qtbot, one)
        assert "Reader" not in words(bench.part(ReadPage))
        press(bench, qtbot, " ")


def test_three_readers_vote_blind_disagree_and_adjudicate(bench, deck, jobs, qtbot):
    read(bench, qtbot, "Reader A", "30 30 0 0")
    read(bench, qtbot, "Reader B", "30 0 0 0")
    read(bench, qtbot, "Reader C", "30 30 30 0")
    assert "You have read this list" in words(bench.window)
    votes = on_disk(bench)
    assert len(votes) == 12
    assert all(vote.check and vote.circumstances.blind for vote in votes)

    bench.window.page.set("Agreement")
    page = bench.part(AgreementPage)
    qtbot.waitUntil(lambda: page.docket.current.value is not None)
    # Items agree by 1, 1/3, 1/3 and 1, and half of all answers are "present".
    title, fleiss, interval, items, differ = cells(page.labels)[2]
    assert (title, fleiss, items, differ) == ("Intranuclear inclusion", "0.33", "4", "2")
    assert " to " in interval
    assert [row[:2] for row in cells(page.pairs)] == [
        ("Reader A and Reader B", "0.50"),
        ("Reader A and Reader C", "0.50"),
        ("Reader B and Reader C", "0.20"),
    ]
    qtbot.waitUntil(lambda: "Reader B | Absent | blind | Reader C | Present" in words(page.hearing))

    press(bench, qtbot, "2 1")
    finals = [final.answers["inclusion"] for final in on_disk(bench, Adjudication)]
    assert finals == ["absent", "present"]
    assert on_disk(bench) == votes
    press(bench, qtbot, " ")
    assert "0 disagreements left open" in words(page.hearing)

    pairs = page.pairs
    page.compare.click()
    calls = {v.item: v.answers for v in votes if v.reader == votes[0].reader}
    jobs[-1][1].outcome.set_result(calls)
    qtbot.waitUntil(lambda: ("Reader A and the model", "1.00") in [r[:2] for r in cells(pairs)])
    assert cells(page.labels)[2][1] == "0.33"


def test_disagreements_are_held_back_from_one_who_has_yet_to_read_them(bench, deck, qtbot):
    read(bench, qtbot, "Reader A", "30")
    read(bench, qtbot, "Reader B", "0")
    read_as(bench, qtbot, "Reader C")
    bench.window.page.set("Agreement")
    page = bench.part(AgreementPage)
    qtbot.waitUntil(lambda: page.docket.held_back.value == 1)
    assert page.docket.current.value is None
    page.hearing.show_unread.click()
    qtbot.waitUntil(lambda: "Reader A | Present" in words(page.hearing))

    bench.window.page.set("Read")
    read(bench, qtbot, "Reader C", "0 0")
    assert [vote.circumstances.others_visible for vote in on_disk(bench)[-2:]] == [True, False]


def test_readers_settle_whether_it_is_a_target_at_all(bench, deck, qtbot):
    read(bench, qtbot, "Reader A", "t")
    read(bench, qtbot, "Reader B", "0")
    bench.window.page.set("Agreement")
    docket = bench.part(AgreementPage).docket
    qtbot.waitUntil(lambda: docket.current.value is not None)
    press(bench, qtbot, "2")
    assert docket.current.value.consensus("not_target") == "absent"


def test_a_list_is_read_where_there_is_no_slide(bench, deck, qtbot, tmp_path):
    file = tmp_path / "work.histogui"
    use(bench, qtbot, lambda project: merging.export_work(project, file))
    Project.open(tmp_path / "elsewhere").close()
    bench.part(Library).open(tmp_path / "elsewhere")
    qtbot.waitUntil(lambda: deck.chosen.value is None)
    use(bench, qtbot, lambda project: merging.merge_work(project, file))
    page = bench.part(ReadPage)
    qtbot.waitUntil(lambda: page.picture.picture is not None and deck.poll.value is not None)
    assert page.picture.picture.width() > 60
    read(bench, qtbot, "Reader B", "30")
    assert (on_disk(bench)[0].check, len(on_disk(bench, Item))) == (True, 4)
    assert "<b>Smears</b> | 1 of 4 answered" in words(page)
