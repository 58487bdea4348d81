"""How far a picture's features lie from those of a model's training data."""

import torch
from torch import Tensor, nn

_AXES = 48
_DEEP_WEIGHT = 0.03
"""A last stage is trained to ignore stain and tissue of origin, and would drown what the early ones
know of them."""


class Reference(nn.Module):
    """A Gaussian with its main axes in full and one variance for the rest (probabilistic PCA)."""

    mean: Tensor
    scale: Tensor
    axes: Tensor
    variances: Tensor

    def __init__(self, width: int, deep: int = 0) -> None:
        """The last `deep` of the features are from a backbone's last stage."""
        super().__init__()
        self._early = width - deep or width
        axes = min(_AXES, width // 2)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))
        self.register_buffer("axes", torch.zeros(axes, width))
        self.register_buffer("variances", torch.ones(axes + 1))

    def fit(self, features: Tensor) -> None:
        features = features.float().cpu()
        mean, scale = features.mean(dim=0), features.std(dim=0, correction=0) + 1e-3
        scale[self._early :] /= _DEEP_WEIGHT
        standard = (features - mean) / scale
        variances, axes = torch.linalg.eigh(standard.T @ standard / len(standard))
        kept = len(self.axes)
        rest = variances[:-kept].mean(dim=0, keepdim=True)
        self.mean.copy_(mean)
        self.scale.copy_(scale)
        self.axes.copy_(axes[:, -kept:].T)
        self.variances.copy_(torch.cat([variances[-kept:], rest]).clamp(min=1e-3))

    def strangeness(self, features: Tensor) -> Tensor:
        """The squared Mahalanobis distance per dimension: about 1 on the training data."""
        standard = (features.float() - self.mean) / self.scale
        along = standard @ self.axes.T
        across = (standard - along @ self.axes).square().sum(dim=1)
        distance = (along.square() / self.variances[:-1]).sum(dim=1) + across / self.variances[-1]
        return distance / len(self.mean)
