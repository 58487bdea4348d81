"""Voting in the gallery and the inspector."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt

from histogui.domain.region import Region
from histogui.domain.task import SERRATED, THYROID
from histogui.domain.vote import Circumstances, Item
from histogui.gui.analysis.feed import ResultsFeed, request_in
from histogui.gui.gallery.panel import Gallery
from histogui.gui.inspector.panel import Inspector
from histogui.gui.summary import SummaryPanel
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.chips import Chip
from histogui.gui.voting.on_slide import SlideVoting
from histogui.project.database import Database
from tests.gui.driving import click_card, open_slide, words
from tests.gui.voting.reading import (
    THREE,
    begin_blind,
    choose_order,
    on_disk,
    press,
    read_as,
    use,
)
from tests.results import planted

ALL_ABSENT = dict.fromkeys(THYROID.keys, "absent")


def chips(bench):
    return [chip.answer for chip in bench.part(Inspector).findChildren(Chip) if chip.isVisible()]


def ids(bench):
    return bench.part(Gallery).items.lineup.value.ids.tolist()


def test_keys_answer_only_what_they_name(bench, plant, qtbot):
    plant(0, THREE, [0.2, 0.6, 0.4])
    press(bench, qtbot, " 1223334444 30 1s")
    first, second, third = on_disk(bench)
    assert first.answers == {
        "elongation": "present", "grooves": "absent", "inclusion": "cannot assess",
    }  # fmt: skip
    assert second.answers == ALL_ABSENT | {"inclusion": "present"}
    suggested = {key: "absent" for key in THYROID.keys if key != "grooves"}  # not validated
    assert third.answers == suggested | {"elongation": "present"}
    assert first.circumstances == Circumstances("most suspicious", True, False, "v1")
    assert chips(bench)[:3] == ["present", None, "absent"]
    assert ids(bench) == [1, 2, 0]

    use(bench, qtbot, lambda project: project.undo())
    qtbot.waitUntil(lambda: chips(bench)[:3] == ["present", None, None])


def test_several_are_one_edit_and_what_is_no_target_leaves_the_counts(bench, plant, qtbot):
    plant(0, THREE, [0.2, 0.6, 0.4])
    click_card(bench, qtbot, 0)
    click_card(bench, qtbot, 1, Qt.KeyboardModifier.ShiftModifier)
    press(bench, qtbot, "t")
    assert [vote.answers for vote in on_disk(bench)] == [{"not_target": "present"}] * 2
    qtbot.waitUntil(lambda: "not target cells | 2" in words(bench.part(SummaryPanel)))
    assert bench.part(SummaryPanel).summary.value.count == 1
    assert ids(bench) == [1, 2, 0]
    use(bench, qtbot, lambda project: project.undo())
    qtbot.waitUntil(lambda: bench.part(SummaryPanel).summary.value.count == 3)


def test_a_failed_write_is_not_shown_as_saved(bench, plant, qtbot, monkeypatch):
    plant(0, THREE, [0.2, 0.6, 0.4])
    press(bench, qtbot, " ")
    use(bench, qtbot, lambda project: project.database.query("PRAGMA query_only=ON"))
    press(bench, qtbot, "1")
    assert "cannot be written to" in bench.window.messages.text
    assert (on_disk(bench), chips(bench)[0]) == ([], None)
    assert "Saved" not in words(bench.part(Inspector))

    use(bench, qtbot, lambda project: project.database.query("PRAGMA query_only=OFF"))
    meanwhile, insert = [], Database.insert

    def watched(database, records):
        meanwhile.append(bench.part(Booth).poll.value.subjects[0].ballot)
        return insert(database, records)

    monkeypatch.setattr(Database, "insert", watched)
    qtbot.keyClick(bench.window, "1")
    assert "Saving…" in words(bench.part(Inspector))
    qtbot.waitUntil(lambda: "Saved" in words(bench.part(Inspector)))
    assert chips(bench)[0] == "present"
    assert set(meanwhile) == {None}


def test_analysing_again_changes_no_vote(bench, plant, qtbot):
    plant(0, THREE, [0.2, 0.6, 0.4])
    press(bench, qtbot, " 10 3")
    before, session = (on_disk(bench), on_disk(bench, Item)), bench.session
    same = session.model.value
    other = replace(same, card=same.card.model_copy(update={"version": "v2"}))
    for model, shift in ((other, 1), (same, 0)):
        for path in session.results.value.path.parent.glob("*.sqlite"):
            path.unlink()
        session.model.set(model)
        request, moved = request_in(session), np.add(THREE[::-1], shift)
        planted.store(request, planted.area(request, 0, moved, [[0.9], [0.1], [0.5]]))
        bench.part(ResultsFeed).refresh(at_once=True)
        qtbot.waitUntil(lambda: len(bench.part(SlideVoting).ledger.value.links) == 2)
        session.selection.set((0,))  # what was the last is now the first
        assert chips(bench)[:3] == [None, None, "present"]
        assert (on_disk(bench), on_disk(bench, Item)) == before


def test_only_what_was_never_in_sight_and_came_by_chance_is_a_check_vote(bench, plant, qtbot):
    bench.session.model_shown.set(False)
    plant(0, planted.row(100, 100, 6, apart=150), np.linspace(0.1, 0.9, 6))
    begin_blind(bench, qtbot)
    reveal = bench.actions["Reveal the other opinions"]
    press(bench, qtbot, "s1")
    assert not reveal.isEnabled()
    press(bench, qtbot, "0")
    assert "%" not in words(bench.part(Inspector))
    press(bench, qtbot, "v")
    assert "%" in words(bench.part(Inspector))
    press(bench, qtbot, "1 ")
    assert "%" not in words(bench.part(Inspector))
    press(bench, qtbot, "0")
    click_card(bench, qtbot, 4)
    press(bench, qtbot, "0")
    corrected, drawn, picked = on_disk(bench)
    assert (corrected.blind["elongation"], corrected.answers["elongation"]) == ("present", "absent")
    assert (corrected.check, corrected.circumstances.model_visible) == (True, True)
    assert (drawn.check, drawn.circumstances) == (True, Circumstances("random", False, False, "v1"))
    assert (picked.check, picked.circumstances.queue, picked.blind) == (
        False,
        "browsing",
        ALL_ABSENT,
    )

    press(bench, qtbot, "h")
    bench.window.grab()
    press(bench, qtbot, "h")
    click_card(bench, qtbot, 2)
    press(bench, qtbot, "0")
    peeked = on_disk(bench)[-1]
    assert (peeked.circumstances.model_visible, peeked.blind, peeked.check) == (True, {}, False)


def test_a_blind_reader_sees_the_same_whatever_the_others_said(bench, plant, qtbot):
    plant(0, THREE, [0.2, 0.6, 0.4])

    def seen_by(name):
        bench.session.model_shown.set(False)
        read_as(bench, qtbot, name)
        begin_blind(bench, qtbot)
        qtbot.waitUntil(lambda: "Area" in words(bench.part(Inspector)))
        offered = [order.title for order in bench.part(Gallery).items.orders.value]
        panels = words(bench.part(Gallery)), words(bench.part(SummaryPanel))
        return ids(bench), chips(bench), offered, panels

    first = seen_by("Reader A")
    press(bench, qtbot, "10 t 30")
    qtbot.waitUntil(lambda: len(bench.session.results.value.counted) == 2)
    assert seen_by("Reader B") == first
    assert first[2] == ["Place on the slide", "Random"]
    assert "Reader A" not in words(bench.part(Inspector))
    press(bench, qtbot, "0v")
    press(bench, qtbot, "v")
    assert "Reader A: Elongation" in words(bench.part(Inspector))


def test_the_queues_of_doubt_and_dissent(bench, plant, qtbot):
    plant(0, THREE, [0.1, 0.9, 0.45])
    choose_order(bench, qtbot, "Least certain")
    assert ids(bench)[0] == 2
    choose_order(bench, qtbot, "Place on the slide")
    press(bench, qtbot, " 11 11")
    read_as(bench, qtbot, "Reader B")
    press(bench, qtbot, " 1")
    assert on_disk(bench)[-1].circumstances.others_visible
    for title, expected in (("Readers disagree", [0]), ("Model disagrees", [1])):
        choose_order(bench, qtbot, title)
        assert ids(bench) == expected
        press(bench, qtbot, " 2")
        assert on_disk(bench)[-1].circumstances.queue == title.lower()


def test_a_region_is_classed_for_a_task_with_no_model(bench, qtbot, pink_slide):
    open_slide(bench, qtbot, pink_slide)
    session, voting = bench.session, bench.part(SlideVoting)
    session.region.set(((0, 0), (700, 0), (700, 600), (0, 600)))
    assert SERRATED in voting.tasks.value
    voting.chosen.set("serrated")
    press(bench, qtbot, "12")
    (vote,), (item,) = on_disk(bench), on_disk(bench, Item)
    assert (vote.blind, item.task) == ({"label": "SSA"}, "serrated")
    assert item.patch.intersection(Region(0, 0, 700, 600)) == Region(0, 0, 700, 600)
    assert chips(bench) == [None, "present"]


def test_outlines_alone_are_enough_to_vote_on_features(bench, plant, qtbot):
    session = bench.session
    session.model.set(next(model for model in session.models.value if model.card.name == "nuclei"))
    plant(0, THREE, [])
    press(bench, qtbot, " 3")
    (vote,) = on_disk(bench)
    assert (vote.blind, vote.circumstances.model) == ({"inclusion": "present"}, "")
    assert chips(bench)[2] == "present"


def test_a_tile_gets_one_class_and_a_suggestion_only_once_accepted(bench, plant, qtbot):
    session = bench.session
    session.model.set(next(m for m in session.models.value if m.card.name == "colorectal"))
    plant(0, [(500, 500), (800, 500)], [0, 0, 0.8, 0.2, 0, 0, 0, 0.4, 0.3, 0.3, 0, 0, 0, 0])
    press(bench, qtbot, " ")
    assert on_disk(bench) == []
    press(bench, qtbot, "s s")  # of the second, the model is too unsure to suggest anything
    assert [vote.answers for vote in on_disk(bench)] == [{"label": "Serrated adenoma"}]
    press(bench, qtbot, "q")
    assert on_disk(bench)[-1].answers == {"label": "cannot assess"}
    press(bench, qtbot, "u")
    assert set(chips(bench)) == {None}
