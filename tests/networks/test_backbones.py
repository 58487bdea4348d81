import numpy as np
import pytest
import timm
import torch
from timm.models import save_for_hf

from histogui.catalog.card import Architecture
from histogui.domain.errors import HistoGUIError
from histogui.networks.backbones import PRESETS, architecture_of, create_backbone
from histogui.networks.classifier import ClassifierNetwork
from histogui.networks.gradcam import grad_cam


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_trains_a_step_and_draws_a_grad_cam(preset):
    torch.manual_seed(0)
    side = 128 if preset in ("swin", "vit", "deit") else 64
    network = ClassifierNetwork(Architecture(backbone=architecture_of(preset)), side, 3).train()
    pictures = torch.rand(2, 3, side, side)
    first = next(network.parameters())
    before = first.detach().clone()
    network(pictures).square().mean().backward()
    torch.optim.SGD(network.parameters(), lr=0.01).step()
    assert not torch.equal(first, before)
    maps = grad_cam(network.eval(), pictures[:1], [0, 1, 2], multi_label=False)
    assert maps.shape == (3, side, side)
    assert np.ptp(maps) > 0.5


def test_a_backbone_loads_from_a_folder(tmp_path):
    saved = timm.create_model("test_resnet")
    save_for_hf(saved, tmp_path, safe_serialization=True)
    loaded = create_backbone(architecture_of(str(tmp_path)), 64, str(tmp_path))
    assert torch.equal(next(loaded.parameters()), next(saved.parameters()))


@pytest.mark.parametrize("name", ["hf-hub:someone/model", "local-dir:.", "os.system"])
def test_a_card_can_name_nothing_but_a_known_architecture(name):
    with pytest.raises(HistoGUIError, match="not an architecture"):
        create_backbone(name, 64)
