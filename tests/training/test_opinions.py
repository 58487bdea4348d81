from dataclasses import replace

from histogui.catalog.library import find_model
from histogui.project.store import Project
from histogui.training.opinions import opinions
from tests.project.work import vote


def test_the_model_answers_for_each_voted_item_from_its_kept_picture(tmp_path):
    with Project.open(tmp_path / "project") as project:
        voted = {vote(project, x).item for x in (100, 200)}
    model = find_model("thyroid")
    certain = {"inclusion": 0.0, "grooves": 1.1}
    changes = {"unfamiliar_above": None, "thresholds": certain, "not_validated": ("glassy",)}
    found = opinions(project.folder, replace(model, card=model.card.model_copy(update=changes)))
    assert found.keys() == voted
    for answers in found.values():
        assert (answers["inclusion"], answers["grooves"]) == ("present", "absent")
        assert "glassy" not in answers
