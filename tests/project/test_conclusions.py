"""Verdicts on groups, and conclusions, are human work like any other."""

import pytest

from histogui.domain.adequacy import GroupVerdict
from histogui.domain.conclusion import Conclusion
from histogui.domain.drawing import as_points
from histogui.domain.errors import HistoGUIError
from histogui.project import cases, identity
from histogui.project.adequacy import judge_group, own_verdicts, verdicts
from histogui.project.conclusions import conclude, conclusions, own_conclusion
from histogui.project.erasing import erase_case
from histogui.project.history import audit_trail
from histogui.project.merging import export_work, merge_work, synchronise
from histogui.project.store import Project
from tests.project.work import square


def judge(project, x, confirm=True):
    judge_group(project, "s", as_points(square(x, side=100)), 12, confirm)


def confirmed(project):
    return [verdict.confirmed for verdict in own_verdicts(project, "s")]


@pytest.fixture
def case(project, tmp_path):
    return cases.add_case(project, "C-1", slides={"s": tmp_path / "s.svs"})


@pytest.fixture
def other(tmp_path):
    with Project.open(tmp_path / "other") as other:
        other.read_as("Reader A")
        yield other


def test_each_is_one_readers_and_can_be_undone(project, case):
    judge(project, 0)
    judge(project, 0, confirm=False)
    conclude(project, case, "Bethesda II: Benign", " Colloid nodule. ")
    conclude(project, case, "", "")
    assert (confirmed(project), own_conclusion(project, case)) == ([False], None)
    actions = [revision.action for revision in audit_trail(project, limit=4)]
    assert actions == ["withdraw conclusion", "conclude", "judge group", "judge group"]
    project.undo()
    assert own_conclusion(project, case).comment == "Colloid nodule."
    project.undo()
    project.undo()
    assert confirmed(project) == [True]
    project.read_as("Reader B")
    assert confirmed(project) == []


def test_a_group_judged_on_two_workstations_counts_once(project, case, other, tmp_path):
    judge(project, 0)
    judge(project, 500)
    conclude(project, case, "Bethesda II: Benign", "")
    judge(other, 6, confirm=False)
    conclude(other, cases.add_case(other, "C-1"), "Bethesda VI: Malignant", "")
    export_work(other, tmp_path / "work.histowork")
    merge_work(project, tmp_path / "work.histowork")
    assert len(verdicts(project, "s")) == 2
    for question in identity.namesakes(project):
        identity.answer_namesakes(project, question, same=True)
    (joined,) = cases.cases(project)
    assert confirmed(project) == [True, False]
    assert [each.category for each in conclusions(project, joined).values()] == [
        "Bethesda VI: Malignant"
    ]
    conclude(project, joined, "", "")
    assert conclusions(project, joined) == {}


def test_both_are_erased_with_the_case_and_no_merge_brings_them_back(
    project, case, other, tmp_path
):
    judge(project, 0)
    conclude(project, case, "", "A patient's secret")
    erase_case(project, case)
    (shared := tmp_path / "shared").mkdir()
    theirs = cases.add_case(other, "C-1", slides={"s": tmp_path / "s.svs"})
    synchronise(other, shared)
    conclude(other, theirs, "", "A patient's secret")
    synchronise(other, shared)
    synchronise(project, shared)
    assert project.all(Conclusion) == project.all(GroupVerdict) == []
    assert b"secret" not in project.database.path.read_bytes()
    with pytest.raises(HistoGUIError, match="no longer in the project"):
        conclude(project, case, "", "Too late")
