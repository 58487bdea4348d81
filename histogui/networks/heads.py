"""From a backbone's feature maps to a classifier's outputs."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from histogui.networks import measurements


class LinearHead(nn.Module):
    """The papers' head: the last map's mean, LayerNorm and a linear layer."""

    def __init__(self, channels: Sequence[int], outputs: int) -> None:
        super().__init__()
        self.taps = nn.ModuleList([nn.Identity()])
        """Each map that the head reads passes through one, where Grad-CAM can listen."""
        self.norm = nn.LayerNorm(channels[-1])
        self.out = nn.Linear(channels[-1], outputs)
        self.feature_count = sum(channels[:3])

    def forward(self, maps: Sequence[Tensor], pictures: Tensor) -> tuple[Tensor, Tensor]:
        """The outputs, and the features by which material is recognised."""
        last = self.taps[0](maps[-1]).mean(dim=(2, 3), dtype=torch.float32)
        early = [each.detach().mean(dim=(2, 3), dtype=torch.float32) for each in maps[:3]]
        return self.out(self.norm(last)), torch.cat(early, dim=1)


class NucleusHead(nn.Module):
    """Every stage's mean over the nucleus alone, beside its measurements, into a hidden layer.

    The white canvas, which is most of a crop, would otherwise drown the nucleus.
    """

    def __init__(self, channels: Sequence[int], outputs: int) -> None:
        super().__init__()
        self.taps = nn.ModuleList(nn.Identity() for _ in channels)
        self.feature_count = sum(channels) + measurements.COUNT
        self.norm = nn.BatchNorm1d(self.feature_count, affine=False)
        self.hidden = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(self.feature_count, 256), nn.GELU(), nn.Dropout(0.3)
        )
        self.out = nn.Linear(256, outputs)

    def forward(self, maps: Sequence[Tensor], pictures: Tensor) -> tuple[Tensor, Tensor]:
        inside = measurements.inside_nucleus(pictures)
        assert self.norm.running_mean is not None
        widths = [each.shape[1] for each in maps]
        usual = self.norm.running_mean[: sum(widths)].clone().split(widths)
        pooled = []
        for tap, own, centre in zip(self.taps, maps, usual, strict=True):
            cover = F.adaptive_avg_pool2d(inside[:, None], own.shape[-1])
            cover = cover / (cover.sum(dim=(2, 3), keepdim=True) + 1e-6)
            # Centred, so that a heatmap shows how this nucleus departs from the usual one.
            pooled.append(tap((own - centre[:, None, None]) * cover).sum(dim=(2, 3)) + centre)
        features = torch.cat([*pooled, measurements.measure(pictures, inside)], dim=1)
        return self.out(self.hidden(self.norm(features))), features.detach()
