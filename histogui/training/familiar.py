"""Teaching a classifier which material is its own."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from histogui.domain.arrays import Ints, Pixels
from histogui.domain.task import Task
from histogui.networks.classifier import ClassifierNetwork, run
from histogui.networks.device import Device
from histogui.networks.familiarity import Reference
from histogui.training.origin import shows_one_cell

_PARTS = 5
_LIMITS = {"tile": (0.9, 1.3), "nucleus": (0.95, 1.5)}
"""A quantile of the groups' strangeness, and the margin on it."""
_EDGED_ONE_IN = 3


def learn_material(
    network: ClassifierNetwork, device: Device, task: Task, chunks: Iterable[Pixels], groups: Ints
) -> float:
    """From pictures of two groups or more. Returns the card's `unfamiliar_above`.

    Most tiles of a small biopsy show its edge, and chosen pictures seldom do. So some are also
    seen beside glass, which would otherwise be the strangest thing on any slide.
    """
    has_edges = task.unit == "tile" and not shows_one_cell(task)
    chance, features, rows, done = np.random.default_rng(0), [], [], 0
    for pictures in chunks:
        own = np.arange(len(pictures))
        edged = own[::_EDGED_ONE_IN] if has_edges else own[:0]
        for views in (pictures, _beside_glass(pictures[edged], chance)):
            features.append(run(network, device, views)[1])
        rows += [done + own, done + edged]
        done += len(pictures)
    medians = _fit(network.reference, torch.cat(features), groups[np.concatenate(rows)])
    quantile, margin = _LIMITS[task.unit]
    return round(float(np.quantile(medians, quantile)) * margin, 3)


def _beside_glass(pictures: Pixels, chance: np.random.Generator) -> Pixels:
    """Up to seven tenths of each, beyond a straight edge."""
    angle, edge, shade = chance.uniform((0, -0.4, 228), (2 * np.pi, 0.6, 255), (len(pictures), 3)).T
    axis = np.linspace(-1, 1, pictures.shape[1])
    x, y = np.multiply.outer(np.cos(angle), axis), np.multiply.outer(np.sin(angle), axis)
    beyond = x[:, None] + y[:, :, None] > edge[:, None, None]
    return np.where(beyond[..., None], shade.astype(np.uint8)[:, None, None, None], pictures)


def _fit(reference: Reference, features: Tensor, groups: Ints) -> list[float]:
    """Returns how strange each group looks when it is left out."""
    _, groups = np.unique(groups, return_inverse=True)
    strangeness = np.empty(len(groups))
    for part in np.unique(groups % _PARTS):
        own = groups % _PARTS == part
        reference.fit(features[torch.from_numpy(~own)])
        strangeness[own] = reference.strangeness(features[torch.from_numpy(own)]).cpu().numpy()
    reference.fit(features)
    return [float(np.median(strangeness[groups == group])) for group in np.unique(groups)]
