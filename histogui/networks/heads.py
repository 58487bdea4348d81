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
        self.feature_count = sum(_early(channels)) + channels[-1]

    def pool(self, maps: Sequence[Tensor], pictures: Tensor) -> Tensor:
        return torch.cat([*map(_mean, _early(maps)), _mean(self.taps[0](maps[-1]))], dim=1)

    def decide(self, features: Tensor) -> Tensor:
        outputs: Tensor = self.out(self.norm(features[:, -self.out.in_features :]))
        return outputs


class PeakHead(nn.Module):
    """The last map's mean and its peak, each channel standardised, into a linear layer.

    The peak keeps one crypt or one cell from being averaged away. A few channels have offsets so
    large that LayerNorm would flatten the rest, and a short training would stall.
    """

    def __init__(self, channels: Sequence[int], outputs: int) -> None:
        super().__init__()
        self.taps = nn.ModuleList([nn.Identity()])
        self.norm = nn.BatchNorm1d(2 * channels[-1])
        self.out = nn.Linear(2 * channels[-1], outputs)
        nn.init.normal_(self.out.weight, std=0.002)
        self.feature_count = sum(_early(channels)) + 2 * channels[-1]

    def pool(self, maps: Sequence[Tensor], pictures: Tensor) -> Tensor:
        assert self.norm.running_mean is not None
        centre = self.norm.running_mean[: maps[-1].shape[1]].clone()
        # Centred, so that a heatmap shows where this picture departs from the usual one.
        last = self.taps[0](maps[-1] - centre[:, None, None])
        own = _mean(last) + centre, last.amax(dim=(2, 3)) + centre
        return torch.cat([*map(_mean, _early(maps)), *own], dim=1)

    def decide(self, features: Tensor) -> Tensor:
        outputs: Tensor = self.out(self.norm(features[:, -self.out.in_features :]))
        return outputs

    def standardise_on(self, features: Tensor) -> None:
        """Take the norm's statistics from plain pictures, whose peaks are not those of crops."""
        variance, mean = torch.var_mean(features[:, -self.out.in_features :], dim=0)
        self.norm.load_state_dict({"running_mean": mean, "running_var": variance}, strict=False)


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


def _early[T](stages: Sequence[T]) -> Sequence[T]:
    """Two stages that decide nothing, but know a stain, and so join the features."""
    return stages[:-1][:2]


def _mean(maps: Tensor) -> Tensor:
    return maps.mean(dim=(2, 3), dtype=torch.float32)
