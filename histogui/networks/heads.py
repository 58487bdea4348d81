"""From a backbone's feature maps to a classifier's outputs."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from histogui.networks import measurements


class LinearHead(nn.Module):
    """The papers' head: the last map's mean, LayerNorm and a linear layer.

    In a backbone that is `cut_short`, a few channels have offsets so large that LayerNorm would
    flatten the rest and training would stall. There each channel is standardised on its own.
    """

    def __init__(self, channels: Sequence[int], outputs: int, cut_short: bool) -> None:
        super().__init__()
        self.taps = nn.ModuleList([nn.Identity()])
        """Each map that the head reads passes through one, where Grad-CAM can listen."""
        self.norm = (nn.BatchNorm1d if cut_short else nn.LayerNorm)(channels[-1])
        self.out = nn.Linear(channels[-1], outputs)
        nn.init.normal_(self.out.weight, std=0.002)
        self.feature_count = sum(channels[:-1][:2]) + channels[-1]

    def pool(self, maps: Sequence[Tensor], pictures: Tensor) -> Tensor:
        """The means of the last map, and before it of two early ones, which know a stain."""
        read = (*maps[:-1][:2], self.taps[0](maps[-1]))
        return torch.cat([each.mean(dim=(2, 3), dtype=torch.float32) for each in read], dim=1)

    def decide(self, features: Tensor) -> Tensor:
        outputs: Tensor = self.out(self.norm(features[:, -self.out.in_features :]))
        return outputs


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

    def pool(self, maps: Sequence[Tensor], pictures: Tensor) -> Tensor:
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
        return torch.cat([*pooled, measurements.measure(pictures, inside)], dim=1)

    def decide(self, features: Tensor) -> Tensor:
        outputs: Tensor = self.out(self.hidden(self.norm(features)))
        return outputs
