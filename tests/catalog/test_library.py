import shutil

import pytest

from histogui.catalog import library
from histogui.catalog.model import CARD_FILE
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import SERRATED
from histogui.project.history import audit_trail
from histogui.project.store import Project
from histogui.training.approval import put_in_use
from tests.catalog.shelved import shelved


def test_a_model_is_used_or_found_only_once_it_is_approved():
    bundled, model = library.model_in_use("thyroid"), shelved(1)
    assert library.model_in_use("thyroid") == bundled
    with pytest.raises(HistoGUIError, match="no model called thyroid-lab-1"):
        library.find_model("thyroid-lab-1")
    library.approve(model, "Reader A")
    assert library.model_in_use("thyroid") == library.find_model("thyroid-lab-1") == model
    assert library.find_model("thyroid") == bundled
    assert library.model_in_use(SERRATED.name) is None


def test_each_version_is_added_once_under_a_name_of_its_own():
    names = [shelved(weight).card.name for weight in (1, 2, 1)]
    assert names == ["thyroid-lab-1", "thyroid-lab-2", "thyroid-lab-1"]
    assert len(library.lab_models()) == 2


def test_a_model_that_was_rolled_back_is_not_the_one_to_go_back_to():
    bundled, first, second, third = library.model_in_use("thyroid"), *map(shelved, (1, 2, 3))
    for model in (first, second, first, third):
        library.approve(model, "Reader A")
    assert library.succession("thyroid") == [m.card.version for m in (bundled, first, third)]
    assert len(library.approvals()) == 4


def test_no_other_model_stands_in_for_a_missing_one():
    model = shelved(1)
    library.approve(model, "Reader A")
    (model.folder / CARD_FILE).write_text("{")
    with pytest.raises(HistoGUIError, match=f"{model.card.version} is missing"):
        library.model_in_use("thyroid")
    shutil.rmtree(model.folder)
    shelved(1)
    assert library.model_in_use("thyroid").card.version == model.card.version


def test_an_approval_is_in_the_audit_trail_under_the_approvers_name(tmp_path):
    bundled, model = library.model_in_use("thyroid"), shelved(1)
    with Project.open(tmp_path) as project:
        voting = project.read_as("Reader A")
        put_in_use(project, model, " Reader B ")
        put_in_use(project, bundled, "Reader A")
        lines = [line for line in audit_trail(project) if line.kind == "ModelApproval"]
        assert (project.reader, project.next_undo) == (voting, None)
    assert [(n.action, n.reader, n.thing.version, n.thing.replaced) for n in lines] == [
        ("roll back model", "Reader A", bundled.card.version, model.card.version),
        ("approve model", "Reader B", model.card.version, bundled.card.version),
    ]


def test_a_refused_approval_changes_nothing(tmp_path):
    model, newer = shelved(1), '{"format": 2}'
    with Project.open(tmp_path) as project:
        with pytest.raises(HistoGUIError, match="needs a name"):
            put_in_use(project, model, " ")
        assert library.approvals() == ()
        (library.folder() / "approvals.json").write_text(newer)
        with pytest.raises(HistoGUIError, match="newer HistoGUI"):
            put_in_use(project, model, "Reader A")
        assert audit_trail(project) == []
    assert (library.folder() / "approvals.json").read_text() == newer
