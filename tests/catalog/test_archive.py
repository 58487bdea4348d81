import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from histogui.catalog import library
from histogui.catalog.archive import export_model, import_model
from histogui.catalog.card import Calibration, Material
from histogui.catalog.model import CARD_FILE, WEIGHTS_FILE
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import THYROID
from tests.catalog.shelved import staged


@pytest.fixture
def model(tmp_path):
    return staged(tmp_path / "model", 1, limits=("One stain only.",))


def exported(model):
    export_model(model, path := model.folder.with_suffix(".histomodel"))
    return path


def edit_card(model, **changes):
    card = model.folder / CARD_FILE
    card.write_text(json.dumps(json.loads(card.read_bytes()) | changes))


def test_an_imported_model_is_the_same_version_and_not_in_use(model):
    imported = import_model(exported(model))
    assert imported.card == model.card.model_copy(update={"name": "thyroid-lab-1"})
    assert imported.weights.read_bytes() == model.weights.read_bytes()
    assert import_model(exported(model)) == imported
    assert library.lab_models() == [imported]
    assert library.model_in_use("thyroid") != imported


@pytest.mark.parametrize("own_lab", [False, True])
def test_another_labs_check_is_not_ours(tmp_path, own_lab):
    material = Material(items=40, groups=2, local=True)
    calibration = Calibration(slopes=(1,) * 9, intercepts=(0,) * 9, material=material)
    model = staged(tmp_path / "model", 1, calibration=calibration)
    card = import_model(exported(model), own_lab).card
    assert (card.checked_locally, card.version) == (own_lab, model.card.version)


def test_a_bundled_model_is_known_again():
    for model in library.all_models():
        export_model(model, path := library.folder() / "bundled.histomodel")
        assert import_model(path) == model


def test_only_the_card_and_the_weights_are_taken(model):
    path = exported(model)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("notes/readme.txt", "hello")
    assert {file.name for file in import_model(path).folder.iterdir()} == {CARD_FILE, WEIGHTS_FILE}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda model: edit_card(model, thresholds={"grooves": 0.1}), "changed after its training"),
        (lambda model: edit_card(model, format=99), "newer HistoGUI"),
        (lambda model: edit_card(model, task=None), "not a model card"),
        (lambda model: model.weights.write_bytes(b"not weights"), "damaged"),
    ],
)
def test_a_spoilt_model_is_refused_by_its_files_name(model, spoil, cause):
    spoil(model)
    path = Path(shutil.make_archive(model.folder, "zip", model.folder))
    with pytest.raises(HistoGUIError, match=rf"model\.zip.*{cause}"):
        import_model(path)
    assert list(library.folder().iterdir()) == []


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_file_that_was_cut_short_is_refused(model, kept):
    path = exported(model)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(HistoGUIError, match="damaged"):
        import_model(path)


def test_a_tasks_name_cannot_come_to_mean_other_labels(tmp_path):
    other = staged(tmp_path / "other", 1, replace(THYROID, labels=THYROID.labels[:2]))
    with pytest.raises(HistoGUIError, match="other labels"):
        import_model(exported(other))
