"""Models that must not be used."""

import json
import pickle
import shutil
import zipfile
from pathlib import Path

import pytest

from histogui.catalog import library
from histogui.catalog.archive import export_model
from histogui.catalog.model import CARD_FILE, WEIGHTS_FILE, read_model, seal
from histogui.domain.errors import HistoGUIError
from histogui.networks.backbones import architecture_of
from histogui.networks.classifier import load_classifier
from histogui.networks.importing import import_model
from tests.catalog.shelved import loadable


@pytest.fixture
def model(tmp_path):
    return loadable(tmp_path / "model")


def edit(model, part, **changes):
    fields = json.loads((model.folder / CARD_FILE).read_bytes())
    fields[part] |= changes
    (model.folder / CARD_FILE).write_text(json.dumps(fields))


def packed(model):
    return Path(shutil.make_archive(model.folder, "zip", model.folder))


@pytest.mark.parametrize(
    ("part", "changes", "cause"),
    [
        ("architecture", {"backbone": "hf-hub:someone/net"}, "known architecture"),
        ("architecture", {"backbone": "local-dir:../net"}, "known architecture"),
        ("architecture", {"backbone": "os.system"}, "known architecture"),
        ("preprocessing", {"input_px": 100_000}, "2,048 pixels"),
        ("task", {"size_px": 10**9}, "8,192 pixels"),
        ("task", {"mpp": 1e-9}, "scale outside"),
        ("task", {"labels": []}, "no labels"),
        ("task", {"kind": "outlines"}, "no known architecture"),
        ("calibration", {"slopes": [1]}, "does not fit"),
    ],
)
def test_an_absurd_card_is_refused_on_reading(model, part, changes, cause):
    edit(model, part, **changes)
    with pytest.raises(HistoGUIError, match=cause):
        read_model(model.folder)


def test_a_card_of_deep_json_is_refused(model):
    (model.folder / CARD_FILE).write_text('{"format":' * 100_000)
    with pytest.raises(HistoGUIError, match="not a model card"):
        read_model(model.folder)


@pytest.mark.parametrize(
    ("backbone", "cause"),
    [
        ("no_such_net", "not an architecture"),
        ("vit_gigantic_patch14_224", "700 million"),
        ("test_resnet", "not the network that its card describes"),
    ],
)
def test_only_a_model_that_loads_is_imported(model, backbone, cause):
    edit(model, "architecture", backbone=backbone)
    with pytest.raises(HistoGUIError, match=cause):
        import_model(packed(model))
    assert library.lab_models() == []


@pytest.mark.parametrize("name", ["weights.pt", "pytorch_model.bin", WEIGHTS_FILE])
def test_a_model_that_holds_a_pickle_is_refused(model, name):
    (model.folder / name).write_bytes(pickle.dumps({"weight": [1.0]}))
    with pytest.raises(HistoGUIError, match="pickle"):
        load_classifier(read_model(model.folder))
    with pytest.raises(HistoGUIError, match=r"model\.zip.*pickle"):
        import_model(packed(model))


def test_a_backbone_folder_without_safetensors_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"architecture": "test_resnet"}')
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(HistoGUIError, match=r"model\.safetensors"):
        architecture_of(str(tmp_path))


def test_a_model_file_with_a_path_that_leads_outside_is_refused(model):
    with zipfile.ZipFile(path := packed(model), "a") as archive:
        archive.writestr("../notes.txt", "")
    with pytest.raises(HistoGUIError, match="outside itself"):
        import_model(path)


def test_one_wrong_bit_in_the_weights_is_noticed(model, tmp_path):
    load_classifier(model)
    weights = bytearray(model.weights.read_bytes())
    weights[-1000] ^= 1
    model.weights.write_bytes(weights)
    with pytest.raises(HistoGUIError, match="damaged"):
        load_classifier(model)
    with pytest.raises(HistoGUIError, match="damaged"):
        export_model(model, tmp_path / "a.histomodel")


def test_a_model_that_could_not_be_read_again_is_not_sealed(model):
    absurd = model.card.preprocessing.model_copy(update={"input_px": 4})
    with pytest.raises(HistoGUIError, match="pixels"):
        seal(model.card.model_copy(update={"preprocessing": absurd}), model.folder)
