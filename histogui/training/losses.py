"""The losses of Huy et al. (2025), per label, on outputs v and targets y in [0, 1]."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from histogui.domain.arrays import Floats
from histogui.networks import spa as constants
from histogui.networks.spa import spa_logit
from histogui.training.recipe import Loss

_LPR_WEIGHT = 0.1
_RELATED_NATS = 0.5


def bce(v: Tensor, y: Tensor) -> Tensor:
    return -y * logsigmoid(v) - (1 - y) * logsigmoid(-v)


def focal(v: Tensor, y: Tensor) -> Tensor:
    q = v.sigmoid()
    return -y * (1 - q) ** 2 * logsigmoid(v) - (1 - y) * q**2 * logsigmoid(-v)


def asl(v: Tensor, y: Tensor) -> Tensor:
    r = (v.sigmoid() - 0.05).clamp(min=0)
    return -y * logsigmoid(v) - (1 - y) * r**4 * torch.log1p(-r)


def spa(v: Tensor, y: Tensor) -> Tensor:
    present = logsigmoid(constants.K_PRESENT * (v - constants.B_PRESENT)) / constants.ZETA_PRESENT
    absent = logsigmoid(-constants.K_ABSENT * (v - constants.B_ABSENT)) / constants.ZETA_ABSENT
    return -y * present - (1 - y) * absent


def related_pairs(truth: Floats) -> Floats:
    """The pointwise mutual information of each pair i < j of labels where it is high, else 0."""
    present, known = (truth == 1) * 1.0, ~np.isnan(truth) * 1.0
    alone = present.T @ known
    lift = (present.T @ present) * (known.T @ known) / np.maximum(alone * alone.T, 1)
    pmi = np.log(np.maximum(lift, 1))
    return np.triu(np.where(pmi > _RELATED_NATS, pmi, 0), k=1)


def lpr(v: Tensor, pmi: Tensor) -> Tensor:
    eta = spa_logit(v).sigmoid()
    gaps = (eta[..., :, None] - eta[..., None, :]) ** 2
    return (pmi * gaps).sum(dim=(-2, -1)).mean() / (pmi > 0).sum().clamp(min=1)


def criterion(
    loss: Loss, multi_label: bool, pmi: Tensor
) -> Callable[[Tensor, Tensor, Tensor], Tensor]:
    """The mean loss of (outputs, targets, weights). An unanswered label weighs nothing."""
    per_label = {"bce": bce, "focal": focal, "asl": asl, "spa": spa, "spa-lpr": spa}[loss]

    def among_classes(v: Tensor, y: Tensor) -> Tensor:
        log_q = v.log_softmax(dim=-1)
        return -y * (1 - log_q.exp()) ** (2 if loss == "focal" else 0) * log_q * v.shape[-1]

    def mean_loss(v: Tensor, y: Tensor, usable: Tensor) -> Tensor:
        losses = (per_label if multi_label else among_classes)(v, y)
        total = (losses * usable).mean() / usable.mean().clamp(min=1e-6)
        return total + _LPR_WEIGHT * lpr(v, pmi) if loss == "spa-lpr" else total

    return mean_loss
