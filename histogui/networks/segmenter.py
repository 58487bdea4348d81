"""From pixels to the outlines of nuclei."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from histogui.catalog.model import Model
from histogui.domain.arrays import Floats, Pixels
from histogui.domain.errors import HistoGUIError
from histogui.networks.device import Device
from histogui.networks.maskrcnn import STRIDE, NucleiNetwork
from histogui.networks.weights import load_weights


class Segmenter:
    def __init__(self, model: Model, device: Device) -> None:
        self.card, self.device = model.card, device
        self.network = load_segmenter(model).eval()
        _fold_batch_norms(self.network)
        device.place(self.network)

    @property
    def mpp(self) -> float:
        assert self.card.task.mpp is not None
        return self.card.task.mpp

    def outline(self, pixels: Pixels) -> Floats:
        """The nuclei of a picture of any size at `mpp`, as (n, vertices, 2) in its pixels."""
        return detect(self.network, self.device, pixels, self.card.min_confidence)[0]


def load_segmenter(model: Model) -> NucleiNetwork:
    if model.card.task.kind != "outlines":
        raise HistoGUIError(f"{model.folder} does not outline nuclei; give a model such as nuclei.")
    network = NucleiNetwork()
    load_weights(network, model)
    return network


@torch.inference_mode()
def detect(
    network: NucleiNetwork, device: Device, pixels: Pixels, min_score: float
) -> tuple[Floats, Floats]:
    """Outlines, clipped to the picture, and their scores, highest first."""
    height, width = pixels.shape[:2]
    padding = ((0, -height % STRIDE), (0, -width % STRIDE), (0, 0))
    picture = device.pictures(np.pad(pixels, padding, constant_values=255)[None]) / 255
    with device.mixed_precision():
        outlines, scores = (part.cpu().numpy() for part in network.detect(picture, min_score))
    outlines = np.clip(outlines, 0, np.array([width, height], np.float32))
    visible = (np.ptp(outlines, axis=1) > 2).all(axis=1)
    return outlines[visible], scores[visible]


def _fold_batch_norms(network: nn.Module) -> None:
    """Merge each batch norm into the convolution that is declared just before it."""
    for parent in list(network.modules()):
        for (conv_name, conv), (norm_name, norm) in pairwise(list(parent.named_children())):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(parent, conv_name, fuse_conv_bn_eval(conv, norm))
                setattr(parent, norm_name, nn.Identity())
