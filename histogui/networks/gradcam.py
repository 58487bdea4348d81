"""Where in a picture a classifier sees each label."""

from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import compress
from threading import Lock

import numpy as np
from pytorch_grad_cam import GradCAM
from torch import Tensor, nn
from torch.nn import functional as F

from histogui.domain.arrays import Floats, Pixels
from histogui.networks.classifier import Classifier, ClassifierNetwork

MIN_CELLS = 7
_ONE_AT_A_TIME = Lock()


def heatmaps(classifier: Classifier, picture: Pixels, keys: Sequence[str]) -> Floats:
    """Grad-CAM for each label, (len(keys), side, side), from 0 to 1 where it is hottest."""
    card = classifier.card
    columns = [[label.key for label in card.outputs].index(key) for key in keys]
    pixels = classifier.device.pictures(picture[None]) / 255
    # Trimmed here, since the library stretches each map over the picture that it was given.
    trim_px = int(classifier.network.trims_px(pixels))
    trimmed = F.pad(pixels, [-trim_px] * 4)
    with _ONE_AT_A_TIME:
        maps = grad_cam(_copy_of(classifier), trimmed, columns, card.task.multi_label)
    return np.pad(maps, [(0, 0), *[(trim_px, trim_px)] * 2], "linear_ramp")  # no edge of its own


@lru_cache(1)
def _copy_of(classifier: Classifier) -> ClassifierNetwork:
    """The library hooks the network, so it gets one that no other thread is running.

    Its gradients reach back only as far as the maps that are shown.
    """
    network = deepcopy(classifier.network).requires_grad_(False)
    network.trim_px = 0
    for layer in _layers(network):
        layer.register_forward_hook(lambda _layer, _given, maps: maps.detach().requires_grad_())
    return network


def grad_cam(
    network: ClassifierNetwork, picture: Tensor, columns: Sequence[int], multi_label: bool
) -> Floats:
    targets = [_Evidence(column, multi_label) for column in columns]
    with GradCAM(network, _layers(network)) as cam:
        maps: Floats = cam(picture.expand(len(columns), -1, -1, -1), targets)
    return maps


def _layers(network: ClassifierNetwork) -> list[nn.Module]:
    """Those of the head's maps that are fine enough to point with, else a stage that is."""
    fine = [shape[-1] >= MIN_CELLS for shape in network.map_shapes]
    taps = network.head.taps
    deepest = network.stage_names[max(sum(fine) - 1, 0)]
    return list(compress(taps, fine[-len(taps) :])) or [network.backbone.get_submodule(deepest)]


class _Evidence:
    """A label's output; among classes, its lead over the others, which is what decides."""

    def __init__(self, column: int, multi_label: bool) -> None:
        self.column, self.multi_label = column, multi_label

    def __call__(self, outputs: Tensor) -> Tensor:
        return outputs[self.column] - (0 if self.multi_label else outputs.mean())
