import numpy as np
import pytest

from histogui.domain.drawing import Annotation
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import NUCLEI, THYROID
from histogui.project import annotations, voting
from histogui.project.ballots import ballots, of_list, on_outlines, refreshed
from histogui.project.concordance import concordance
from histogui.project.patches import Patch, plan_patch
from tests.project.work import BLIND, CHECK, INFORMED, item, square, vote


def test_only_blind_votes_on_random_items_are_check_votes(project):
    hows = (CHECK, BLIND, INFORMED)
    assert [vote(project, 50 * i, how).check for i, how in enumerate(hows)] == [True, False, False]
    assert vote(project, 100, CHECK, glassy="absent").blind == {}


def test_a_slip_can_be_put_right_but_a_change_of_mind_leaves_the_blind_vote(project):
    vote(project, grooves="present")
    assert vote(project, grooves="absent").blind == {"grooves": "absent"}
    vote(project, 500)
    later = vote(project, grooves="present", glassy="absent")
    assert later.blind == {"grooves": "absent", "glassy": "absent"}
    assert vote(project, how=INFORMED, glassy=None).answers == {"grooves": "present"}


def test_a_tie_stands_until_adjudicated_and_the_votes_stay(project):
    for reader, answer in zip("ABC", ("present", "absent", "cannot assess"), strict=True):
        vote(project, reader=f"Reader {reader}", grooves=answer)
    [ballot] = ballots(project, THYROID)
    assert ballot.tied("grooves")
    assert ballot.disputes(THYROID) == ["grooves"]

    voting.adjudicate(project, THYROID, [ballot.item], {"grooves": "absent"})
    final = refreshed(project, ballot)
    assert (final.consensus("grooves"), final.votes) == ("absent", ballot.votes)
    found = concordance(project, THYROID, [final], {ballot.item.id: {"grooves": "present"}})
    assert found["grooves"].disagreements == [final]
    assert list(found["grooves"].readers.cohen) == [("Reader A", "Reader B")]
    assert found["grooves"].with_model["Reader B"].value == 0


def test_not_a_target_replaces_the_features(project):
    vote(project)
    vote(project, not_target="present")
    [ballot] = ballots(project, THYROID)
    assert ballot.not_target
    assert ballot.consensus("grooves") is None


def test_votes_meet_across_analyses_at_half_overlap(project):
    vote(project, 100)
    vote(project, 104, reader="Reader B", analysis="another")
    vote(project, 300)
    vote(project, 310, analysis="another")
    found = ballots(project, THYROID)
    assert sorted(len(ballot.votes) for ballot in found) == [1, 1, 2]
    [(row, ballot)] = on_outlines(found, [square(700), square(102)]).items()
    assert (row, refreshed(project, ballot)) == (1, ballot)


def test_after_a_split_the_votes_are_kept_and_the_pieces_are_asked_again(project):
    vote(project)
    split = annotations.split_nucleus(project, "s", square(100), [(116, 90), (116, 130)])
    pieces = [np.array(piece) for piece in split.added]
    assert on_outlines(ballots(project, THYROID), pieces) == {}

    new = item(project, outline=pieces[0], analysis="drawn")
    voting.cast(project, THYROID, [new], {"glassy": "absent"}, BLIND)
    assert [ballot.retired for ballot in ballots(project, THYROID)] == [False, True]
    assert on_outlines(ballots(project, THYROID), pieces)[0].item == new.item


def test_a_reading_list_keeps_its_order(project):
    items = [item(project, x) for x in (300, 100, 200)]
    listed = voting.make_reading_list(project, "Monday", THYROID, items, "random")
    assert [b.item for b in of_list(ballots(project, THYROID), listed)] == [i.item for i in items]


def test_corrections_fit_another_analysis(project):
    annotations.delete_nuclei(project, "s", [square(0)])
    merged = annotations.merge_nuclei(project, "s", [square(100), square(122)]).added[0]
    drawn = annotations.add_nucleus(project, "s", square(300)).added[0]
    redrawn = annotations.redraw_nucleus(project, "s", drawn, square(300, side=12)).added[0]

    result = annotations.corrected(project, "s", [square(x) for x in (2, 101, 123, 200)])
    assert result.hidden.tolist() == [True, True, True, False]
    assert result.added == [merged, redrawn]
    with pytest.raises(HistoGUIError, match="too far apart"):
        annotations.merge_nuclei(project, "s", [square(0), square(500)])
    with pytest.raises(HistoGUIError, match="right across"):
        annotations.split_nucleus(project, "s", square(0), [(5, 90), (5, 110)])


def test_a_fully_corrected_region_overrules_a_later_analysis(project):
    region = plan_patch(NUCLEI, square(0, 0, 200), 0.5).region
    patch = Patch.of(region, np.zeros((200, 200, 3), np.uint8))
    annotations.mark_corrected(project, "s", patch, 0.5, [square(10), square(50), square(400)])
    result = annotations.corrected(project, "s", [square(10), square(150), square(400)])
    assert result.hidden.tolist() == [False, True, False]
    assert np.array_equal(result.added, [square(50)])


def test_the_deletion_of_a_ruler_is_undone(project):
    ruler = Annotation("r", "s", "ruler", ((0, 0), (30, 40)))
    annotations.draw(project, ruler)
    project.delete([ruler])
    assert project.all(Annotation, "s") == []
    project.undo()
    assert project.all(Annotation, "s") == [ruler]
