import numpy as np
import pytest
import torch

from histogui.networks.spa import spa_logit
from histogui.training import augment, losses

NO_PAIRS = torch.zeros(2, 2)


def test_spas_probability_is_not_the_sigmoid():
    eta = spa_logit(torch.tensor([0.0, 1.0])).sigmoid()
    assert eta.tolist() == pytest.approx([0.05385, 0.52730], abs=1e-5)


@pytest.mark.parametrize("truth", [0.03, 0.3, 0.5, 0.9])
def test_minimising_the_expected_spa_loss_gives_back_the_probability(truth):
    outputs = torch.linspace(-5, 8, 200_001, dtype=torch.float64)
    best = outputs[losses.spa(outputs, torch.tensor(truth)).argmin()]
    assert spa_logit(best).sigmoid().item() == pytest.approx(truth, abs=1e-3)


def test_each_loss_follows_its_formula():
    v, y, log_half = torch.zeros(2), torch.tensor([1.0, 0.0]), np.log(0.5)
    assert losses.bce(v, y).tolist() == pytest.approx([-log_half] * 2)
    assert losses.focal(v, y).tolist() == pytest.approx([-log_half / 4] * 2)
    assert losses.asl(v, y).tolist() == pytest.approx([-log_half, -(0.45**4) * np.log(0.55)])


@pytest.mark.parametrize("loss", ["bce", "focal", "asl", "spa"])
def test_an_unanswered_label_has_no_gradient(loss):
    outputs = torch.ones(3, 2, requires_grad=True)
    usable = torch.tensor([[1.0, 0.0]] * 3)
    losses.criterion(loss, True, NO_PAIRS)(outputs, torch.zeros(3, 2), usable).backward()
    assert outputs.grad[:, 0].all()
    assert not outputs.grad[:, 1].any()


def test_among_classes_bce_is_cross_entropy():
    outputs, targets = torch.randn(5, 3), torch.randn(5, 3).softmax(1)
    found = losses.criterion("bce", False, NO_PAIRS)(outputs, targets, torch.ones(5, 1))
    assert found.item() == pytest.approx(torch.nn.functional.cross_entropy(outputs, targets).item())


def test_lpr_pulls_together_only_labels_that_go_together():
    truth = np.array([[1, 1, 0], [0, 0, 1], [0, 0, 1], [0, 0, 1.0]])
    pmi = torch.tensor(losses.related_pairs(truth))
    assert pmi.nonzero().tolist() == [[0, 1]]
    expected = np.log(4) * (0.52730 - 0.05385) ** 2
    assert losses.lpr(torch.tensor([[0.0, 1, 9]]), pmi).item() == pytest.approx(expected, abs=1e-4)


def test_cutmix_mixes_only_rare_pictures_and_labels_by_the_ink_pasted():
    torch.manual_seed(0)
    targets = (torch.arange(64) % 2).float()[:, None]
    pictures = torch.ones(64, 3, 32, 32)
    pictures[:, :, 10:22, 10:22] = targets[..., None, None] / 2
    rare = torch.arange(64) < 32
    mixed, labels, _ = augment.cutmix(pictures, targets, torch.ones(64, 1), rare, on_white=True)
    assert torch.equal(mixed[~rare], pictures[~rare])
    assert ((labels > 0) & (labels < 1)).any()
    assert torch.allclose(labels[:, 0], mixed[:, 0, 10:22, 10:22].mean(dim=(1, 2)) * 2, atol=1e-5)


def test_augmentation_keeps_a_nucleus_its_size_and_the_canvas_white():
    torch.manual_seed(0)
    pictures = torch.ones(32, 3, 64, 64)
    pictures[:, :, 22:42, 22:42] = 0.3
    changed = augment.restain(augment.turn(pictures), 1.0, on_white=True)
    assert changed[:, :, :8].min() > 0.999
    areas = (changed.mean(dim=1) < 0.7).sum(dim=(1, 2)) / 400
    assert (areas == 1).all()
