"""From the pictures of nuclei or tiles to calibrated probabilities."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from histogui.catalog.card import Architecture, ModelCard
from histogui.catalog.model import Model
from histogui.domain.arrays import Floats, Pixels
from histogui.domain.errors import HistoGUIError
from histogui.networks.backbones import create_backbone, takes_one_size
from histogui.networks.device import Device
from histogui.networks.familiarity import Reference
from histogui.networks.heads import LinearHead, NucleusHead, PeakHead
from histogui.networks.measurements import inside_nucleus
from histogui.networks.spa import spa_logit
from histogui.networks.weights import load_weights
from histogui.stats.calibration import probabilities

_IMAGENET_MEAN, _IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
# Pixels per batch: on a CPU, few enough that a layer's activations stay in the cache.
_CPU_BATCH_PX, _GPU_BATCH_PX = 2**18, 2**24


class ClassifierNetwork(nn.Module):
    """A backbone and a head. Takes (n, 3, side, side) in [0, 1]."""

    mean: Tensor
    std: Tensor

    def __init__(
        self,
        architecture: Architecture,
        input_px: int,
        outputs: int,
        weights_from: str | None = None,
        drop_path: float = 0,
    ) -> None:
        super().__init__()
        self.backbone = create_backbone(architecture.backbone, input_px, weights_from, drop_path)
        stages = self.backbone.feature_info[: architecture.stages]  # type: ignore[index]
        self.backbone.prune_intermediate_layers([len(stages) - 1], prune_norm=True)  # type: ignore[operator]
        self.turns = range(4 if architecture.four_turns else 1)
        trims = architecture.trim and not takes_one_size(architecture.backbone)
        self.trim_px = input_px // 8 if trims else 0
        self.stage_names = [str(stage["module"]) for stage in stages]
        self.register_buffer("mean", torch.tensor(_IMAGENET_MEAN)[:, None, None], persistent=False)
        self.register_buffer("std", torch.tensor(_IMAGENET_STD)[:, None, None], persistent=False)
        self.backbone.eval()
        with torch.no_grad():
            self.map_shapes = [
                m.shape[1:] for m in self._maps(torch.ones(1, 3, input_px, input_px))
            ]
        self.head = _head(architecture, [shape[0] for shape in self.map_shapes], outputs)
        deep = 0 if architecture.measurements else self.head.out.in_features
        self.reference = Reference(self.head.feature_count, deep)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.look(pictures)[0]

    def look(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """The outputs, and the features by which material is recognised."""
        features = self._features_by_size(pictures) if self.trim_px else self._features(pictures)
        with torch.autocast(pictures.device.type, enabled=False):
            return self.head.decide(features), features

    def trims_px(self, pictures: Tensor) -> Tensor:
        """What each picture loses on every side: `trim_px` if that is all white, else nothing."""
        ink, end = inside_nucleus(pictures), pictures.shape[-1] - self.trim_px
        ink[:, self.trim_px : end, self.trim_px : end] = 0
        return (ink.amax(dim=(1, 2)) == 0) * self.trim_px

    def _features_by_size(self, pictures: Tensor) -> Tensor:
        """Most nuclei are small, and trimming nearly halves their cost. The others stay whole."""
        trims_px = self.trims_px(pictures)
        features = pictures.new_empty(len(pictures), self.head.feature_count)
        for trim_px in set(trims_px.tolist()):
            rows = trims_px == trim_px
            alike = F.pad(pictures[rows], [-trim_px] * 4)
            features[rows] = self._features(alike.contiguous(memory_format=torch.channels_last))
        return features

    def _features(self, pictures: Tensor) -> Tensor:
        maps = self._maps(pictures)
        with torch.autocast(pictures.device.type, enabled=False):
            return self.head.pool(maps, pictures)

    def _maps(self, pictures: Tensor) -> list[Tensor]:
        maps: list[Tensor] = self.backbone.forward_intermediates(  # type: ignore[operator]
            (pictures - self.mean) / self.std,
            indices=list(range(len(self.stage_names))),
            intermediates_only=True,
        )
        return maps


def _head(
    architecture: Architecture, channels: list[int], outputs: int
) -> LinearHead | NucleusHead | PeakHead:
    if architecture.measurements:
        return NucleusHead(channels, outputs)
    return (LinearHead if architecture.papers_head else PeakHead)(channels, outputs)


def load_classifier(model: Model) -> ClassifierNetwork:
    card = model.card
    if card.preprocessing is None:
        raise HistoGUIError(f"{model.folder} only outlines nuclei; give a model such as thyroid.")
    network = ClassifierNetwork(card.architecture, card.preprocessing.input_px, len(card.outputs))
    load_weights(network, model)
    return network


@torch.inference_mode()
def run(network: ClassifierNetwork, device: Device, pictures: Pixels) -> tuple[Tensor, Tensor]:
    """`look` at a stack of pictures, in batches."""
    if not len(pictures):
        of_one = run(network, device, np.zeros((1, *pictures.shape[1:]), np.uint8))
        return of_one[0][:0], of_one[1][:0]
    budget = _CPU_BATCH_PX if device.name == "cpu" else _GPU_BATCH_PX
    step = max(budget // pictures.shape[1] ** 2, 4)
    outputs, features = [], []
    for start in range(0, len(pictures), step):
        batch = device.pictures(pictures[start : start + step]) / 255
        with device.mixed_precision():
            seen = [network.look(_turned(batch, turns)) for turns in network.turns]
        outputs.append(torch.stack([each[0] for each in seen]).mean(dim=0))
        features.append(seen[0][1])
    return torch.cat(outputs), torch.cat(features)


def _turned(batch: Tensor, turns: int) -> Tensor:
    turned = batch.rot90(turns, (2, 3)) if turns else batch
    return turned.contiguous(memory_format=torch.channels_last)


@dataclass(frozen=True)
class Prediction:
    probabilities: Floats
    """(pictures, card.outputs)"""
    strangeness: Floats
    """To be judged over a region, against `card.unfamiliar_above`."""


class Classifier:
    """Safe to call from several threads. Pictures are as `crop.network_view(card)` sees them."""

    def __init__(self, model: Model, device: Device) -> None:
        self.card, self.device = model.card, device
        self.network = load_classifier(model).eval()
        device.place(self.network)

    def predict(self, pictures: Pixels) -> Prediction:
        logits, strangeness = self.logits(pictures)
        return Prediction(calibrated(logits, self.card).astype(np.float32), strangeness)

    def logits(self, pictures: Pixels) -> tuple[Floats, Floats]:
        """Before calibration; and the strangeness."""
        outputs, features = run(self.network, self.device, pictures)
        logits = spa_logit(outputs) if self.card.link == "spa" else outputs
        return logits.cpu().numpy(), self.network.reference.strangeness(features).cpu().numpy()


def calibrated(logits: Floats, card: ModelCard) -> Floats:
    if card.calibration is None:
        return probabilities(logits, card.task.multi_label)
    slopes, intercepts = np.array(card.calibration.slopes), np.array(card.calibration.intercepts)
    return probabilities(logits, card.task.multi_label, slopes, intercepts)
